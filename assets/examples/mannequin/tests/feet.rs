//! Checks that the soles neither slide over the ground nor sink into it.

use glam::DVec3;

use super::{FIGURE, clip, play};
use crate::clips::ClipId::{self, *};
use crate::clips::directional_gait::LIFT_OFF_PHASE;
use crate::clips::locomotion::{BACKPEDAL, RUN, SPRINT, STRAFE, WALK};
use crate::clips::strafing_run::REVERSED_RUN;
use crate::clips::{crouch, forward_roll, get_up_back, get_up_front, ground_pound, jump, uppercut};
use crate::figure::SkinnedVertex;
use crate::figure::skinning::{ground_clearance, skin};
use crate::skeleton::Side;

/// A vertex within this many metres of the ground is touching it.
const CONTACT_TOLERANCE: f64 = 0.001;
/// The vertices below this height in the bind pose are the soles, in metres.
const SOLE_HEIGHT: f64 = 0.03;

/// The skinned vertices of one sole at one time.
struct SoleSample {
    time: f64,
    points: Vec<DVec3>,
}

impl SoleSample {
    fn clearance(&self) -> f64 {
        ground_clearance(&self.points)
    }
}

/// Follows one sole through a clip.
fn sole_samples(id: ClipId, side: Side) -> Vec<SoleSample> {
    let is_on_sole = |vertex: &&SkinnedVertex| vertex.position.y < SOLE_HEIGHT && vertex.position.x * side.sign() > 0.0;
    let sole: Vec<_> = FIGURE.vertices.iter().filter(is_on_sole).collect();

    play(clip(id))
        .into_iter()
        .map(|sample| SoleSample {
            time: sample.time,
            points: skin(&sample.pose, sole.iter().copied()),
        })
        .collect()
}

/// The furthest that any vertex drifts over the ground while it touches it, in metres, when the figure is carried at
/// `velocity`. It also asserts that the sole is on the ground in every sample.
fn slide_distance(stance: &[SoleSample], velocity: DVec3) -> f64 {
    let mut touchdowns = vec![None; stance[0].points.len()];
    let mut furthest: f64 = 0.0;
    for sample in stance {
        let clearance = sample.clearance();
        assert!(
            clearance.abs() < CONTACT_TOLERANCE,
            "{clearance} m off the ground at {} s",
            sample.time
        );

        // Measure each vertex from where it came down, and forget that place when it lifts.
        for (point, touchdown) in sample.points.iter().zip(&mut touchdowns) {
            if point.y < CONTACT_TOLERANCE {
                let on_ground = (point + velocity * sample.time).with_y(0.0);
                let came_down_at = *touchdown.get_or_insert(on_ground);
                furthest = furthest.max(came_down_at.distance(on_ground));
            } else {
                *touchdown = None;
            }
        }
    }
    furthest
}

#[test]
fn the_stance_foot_stays_planted() {
    for (id, duration, lift_off_phase, velocity) in [
        (Walk, WALK.duration, WALK.stance.toe_off, DVec3::Z * 1.4),
        (Run, RUN.duration, RUN.stance.toe_off, DVec3::Z * 4.0),
        (StrafeLeft, STRAFE.duration, LIFT_OFF_PHASE, DVec3::X * 1.4),
        (StrafeRight, STRAFE.duration, LIFT_OFF_PHASE, DVec3::NEG_X * 1.4),
        (Backpedal, BACKPEDAL.duration, LIFT_OFF_PHASE, DVec3::NEG_Z * 1.4),
        (Sprint, SPRINT.duration, SPRINT.stance.toe_off, DVec3::Z * 7.0),
        (RunLeft, RUN.duration, RUN.stance.toe_off, DVec3::X * 4.0),
        (RunRight, RUN.duration, RUN.stance.toe_off, DVec3::NEG_X * 4.0),
        (
            RunBack,
            REVERSED_RUN.duration,
            REVERSED_RUN.stance.toe_off,
            DVec3::NEG_Z * 4.0,
        ),
        (CrouchWalk, crouch::WALK.duration, LIFT_OFF_PHASE, DVec3::Z * 1.5),
    ] {
        for (side, landing_phase) in [(Side::Left, 0.0), (Side::Right, 0.5)] {
            // Count time from this foot's landing, since its stance may wrap around the end of the loop.
            let mut stance = sole_samples(id, side);
            for sample in &mut stance {
                sample.time = (sample.time - landing_phase * duration).rem_euclid(duration);
            }
            stance.retain(|sample| sample.time <= lift_off_phase * duration);
            stance.sort_by(|left, right| left.time.total_cmp(&right.time));

            let slide = slide_distance(&stance, velocity);

            println!("{id:?}, {side:?}: slides {:.2} mm", slide * 1e3);
            assert!(slide < 0.003, "{id:?}, {side:?}: slides {slide} m");
        }
    }
}

#[test]
fn standing_feet_are_fixed() {
    for id in [Idle, Aim, Hit, Attack, CrouchIdle, Jab] {
        for side in Side::BOTH {
            let slide = slide_distance(&sole_samples(id, side), DVec3::ZERO);
            assert!(slide < 0.0001, "{id:?}, {side:?}: slides {slide} m");
        }
    }
}

#[test]
fn feet_stay_planted_around_a_jump_and_a_roll() {
    for (id, planted_times) in [
        (Jump, 0.0..=jump::LIFT_OFF_TIME),
        (Land, jump::TOUCHDOWN_TIME..=f64::MAX),
        (PoundLand, ground_pound::TOUCHDOWN_TIME..=f64::MAX),
        (Roll, 0.0..=forward_roll::DIVE_TIME),
        (Roll, forward_roll::TOUCHDOWN_TIME..=f64::MAX),
    ] {
        for side in Side::BOTH {
            let mut stance = sole_samples(id, side);
            stance.retain(|sample| planted_times.contains(&sample.time));

            let slide = slide_distance(&stance, DVec3::ZERO);

            assert!(slide < 0.003, "{id:?}, {side:?}: slides {slide} m");
        }
    }
}

#[test]
fn each_foot_stays_planted_between_its_steps() {
    use Side::{Left, Right};

    for (id, side, planted_times) in [
        (Uppercut, Left, 0.0..=uppercut::LUNGE_TIME),
        (Uppercut, Left, uppercut::LUNGE_END_TIME..=f64::MAX),
        (Uppercut, Right, 0.0..=uppercut::FOLLOW_TIME),
        (Uppercut, Right, uppercut::FOLLOW_END_TIME..=f64::MAX),
        (GetUpFront, Left, 0.0..=get_up_front::ALL_FOURS_TIME),
        (GetUpFront, Left, get_up_front::KNEEL_TIME..=f64::MAX),
        (GetUpFront, Right, 0.0..=get_up_front::STEP_TIME),
        (GetUpFront, Right, get_up_front::STEP_END_TIME..=f64::MAX),
        (GetUpBack, Left, get_up_back::SEATED_TIME..=get_up_back::STEP_TIME),
        (GetUpBack, Left, get_up_back::STEP_END_TIME..=f64::MAX),
        (GetUpBack, Right, get_up_back::SQUAT_TIME..=f64::MAX),
    ] {
        let mut stance = sole_samples(id, side);
        stance.retain(|sample| planted_times.contains(&sample.time));

        let slide = slide_distance(&stance, DVec3::ZERO);

        assert!(slide < 0.003, "{id:?}, {side:?}, {planted_times:?}: slides {slide} m");
    }
}

#[test]
fn no_foot_goes_below_the_ground() {
    for id in ClipId::ALL {
        for side in Side::BOTH {
            for sample in sole_samples(id, side) {
                let clearance = sample.clearance();
                assert!(
                    clearance > -0.0005,
                    "{id:?}, {side:?} at {} s: {clearance} m",
                    sample.time
                );
            }
        }
    }
}

#[test]
fn the_run_has_a_flight_phase() {
    let [left, right] = Side::BOTH.map(|side| sole_samples(Run, side));

    let lower_sole = left
        .iter()
        .zip(&right)
        .map(|(left, right)| left.clearance().min(right.clearance()));
    let highest = lower_sole.fold(f64::MIN, f64::max);

    assert!(highest > 0.05, "the lower sole rises only {highest} m");
}
