//! Checks the skinned mesh as a player would show it, between keys as well as on them.

mod actions;
mod legs;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::DVec3;

use crate::clips::{BACKPEDAL, Clip, Motion, RUN, STRAFE, WALK};
use crate::mesh::edges;
use crate::paint::{Figure, SkinVertex};
use crate::pose::Pose;
use crate::skeleton::{Joint, PerJoint, Side};
use crate::skin::{clearance, skin};
use crate::stride::LIFT_OFF;

static FIGURE: LazyLock<Figure> = LazyLock::new(crate::figure);
static CLIPS: LazyLock<[Clip; Motion::ALL.len()]> = LazyLock::new(|| Motion::ALL.map(|motion| motion.bake(&FIGURE)));

/// Metres from the ground within which a vertex touches it.
const CONTACT: f64 = 0.001;
const SAMPLES_PER_KEY: u32 = 3;

/// One foot at one time.
struct Frame {
    time: f64,
    shoe: Vec<DVec3>,
}

impl Frame {
    fn clearance(&self) -> f64 {
        clearance(&self.shoe)
    }
}

fn clip(motion: Motion) -> &'static Clip {
    &CLIPS[motion as usize]
}

fn play(clip: &Clip) -> impl Iterator<Item = (f64, Pose)> {
    clip.keys.array_windows().flat_map(|[(start, a), (end, b)]| {
        (0..SAMPLES_PER_KEY).map(move |sample| {
            let t = f64::from(sample) / f64::from(SAMPLES_PER_KEY);
            let rotations = PerJoint(Joint::ALL.map(|joint| a.rotations[joint].slerp(b.rotations[joint], t)));
            (
                start + (end - start) * t,
                Pose {
                    root: a.root.lerp(b.root, t),
                    hips: a.hips.lerp(b.hips, t),
                    rotations,
                },
            )
        })
    })
}

fn frames(motion: Motion, side: Side) -> Vec<Frame> {
    let on_sole = |v: &&SkinVertex| v.position.y < 0.03 && v.position.x * side.sign() > 0.0;
    let sole: Vec<_> = FIGURE.vertices.iter().filter(on_sole).collect();
    play(clip(motion))
        .map(|(time, pose)| Frame {
            time,
            shoe: skin(&pose, sole.iter().copied()),
        })
        .collect()
}

/// The furthest that any vertex drifts over the ground while it touches it, in metres.
fn slide(stance: &[Frame], velocity: DVec3) -> f64 {
    let mut landed = vec![None; stance[0].shoe.len()];
    let mut furthest: f64 = 0.0;
    for frame in stance {
        assert!(frame.clearance().abs() < CONTACT, "off the ground at {} s", frame.time);
        for (point, landed) in frame.shoe.iter().zip(&mut landed) {
            let on_ground = (point + velocity * frame.time).with_y(0.0);
            if point.y < CONTACT {
                furthest = furthest.max(landed.get_or_insert(on_ground).distance(on_ground));
            } else {
                *landed = None;
            }
        }
    }
    furthest
}

#[test]
fn the_stance_foot_stays_planted() {
    for (motion, duration, lift_off, velocity) in [
        (Motion::Walk, WALK.duration, WALK.stance.toe_off, DVec3::Z * 1.4),
        (Motion::Run, RUN.duration, RUN.stance.toe_off, DVec3::Z * 4.0),
        (Motion::StrafeLeft, STRAFE.duration, LIFT_OFF, DVec3::X * 1.4),
        (Motion::StrafeRight, STRAFE.duration, LIFT_OFF, DVec3::NEG_X * 1.4),
        (Motion::Backpedal, BACKPEDAL.duration, LIFT_OFF, DVec3::NEG_Z * 1.4),
    ] {
        for (side, strike) in [(Side::Left, 0.0), (Side::Right, 0.5)] {
            let mut stance = frames(motion, side);
            for frame in &mut stance {
                frame.time = (frame.time - strike * duration).rem_euclid(duration);
            }
            stance.retain(|frame| frame.time <= lift_off * duration);
            stance.sort_by(|a, b| a.time.total_cmp(&b.time));
            let slide = slide(&stance, velocity);
            println!("{motion:?}, {side:?}: slides {:.2} mm", slide * 1e3);
            assert!(slide < 0.003);
        }
    }
}

#[test]
fn standing_feet_are_fixed() {
    for motion in [Motion::Idle, Motion::Aim, Motion::Hit, Motion::Attack] {
        for side in Side::BOTH {
            let slide = slide(&frames(motion, side), DVec3::ZERO);
            assert!(slide < 0.0001, "{motion:?}, {side:?}: {slide} m");
        }
    }
}

#[test]
fn no_foot_goes_below_the_ground() {
    for motion in Motion::ALL {
        for frame in Side::BOTH.into_iter().flat_map(|side| frames(motion, side)) {
            let clearance = frame.clearance();
            assert!(clearance > -0.0005, "{motion:?} at {} s: {clearance} m", frame.time);
        }
    }
}

#[test]
fn no_part_of_the_body_sinks() {
    for clip in &*CLIPS {
        for (time, pose) in play(clip) {
            let clearance = clearance(&skin(&pose, &FIGURE.vertices));
            assert!(clearance > -0.002, "{} at {time} s: {clearance} m", clip.name);
        }
    }
}

#[test]
fn the_clips_have_their_documented_names_and_durations() {
    let documented = include_str!("../../src/lib.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("/// | `"));
    let documented: Vec<_> = documented
        .map(|row| row.split(['`', '|']).map(str::trim).collect::<Vec<_>>())
        .collect();
    assert_eq!(documented.len(), CLIPS.len());
    for (row, clip) in documented.iter().zip(&*CLIPS) {
        assert_eq!(
            [row[0], row[2]],
            [&clip.name, &format!("{} s", clip.keys[clip.keys.len() - 1].0)]
        );
    }
}

#[test]
fn the_run_has_a_flight_phase() {
    let [left, right] = Side::BOTH.map(|side| frames(Motion::Run, side));
    assert!(
        left.iter()
            .zip(&right)
            .any(|(l, r)| l.clearance().min(r.clearance()) > 0.05)
    );
}

#[test]
fn cycles_loop_without_a_seam_or_a_snap() {
    // The most that a joint's turn may differ from one key to the next, in degrees.
    for (motion, limit) in [
        (Motion::Idle, 0.1),
        (Motion::Walk, 2.0),
        (Motion::Run, 4.0),
        (Motion::StrafeLeft, 2.0),
        (Motion::StrafeRight, 2.0),
        (Motion::Backpedal, 2.0),
        (Motion::Fall, 0.1),
        (Motion::Aim, 0.1),
    ] {
        let keys = &clip(motion).keys;
        let mut poses: Vec<_> = keys.iter().map(|&(_, pose)| pose).collect();
        let (first, last) = (poses[0], poses[poses.len() - 1]);
        assert_eq!(keys[0].0, 0.0);
        assert_eq!((first.hips, first.rotations.0), (last.hips, last.rotations.0));
        poses.push(poses[1]);
        for (key, window) in poses.array_windows::<3>().enumerate() {
            for joint in Joint::ALL {
                let [a, b, c] = window.map(|pose| pose.rotations[joint]);
                let jolt = (a.inverse() * b).angle_between(b.inverse() * c).to_degrees();
                assert!(jolt < limit, "{motion:?}: {joint:?} jolts {jolt}° after key {key}");
            }
        }
    }
}

#[test]
fn weights_sum_to_one() {
    for vertex in &FIGURE.vertices {
        let total: u32 = vertex.influences.iter().map(|&(_, weight)| u32::from(weight)).sum();
        assert_eq!(total, u32::from(u16::MAX));
    }
}

#[test]
fn limbs_follow_only_their_own_joints() {
    use Joint::*;
    for vertex in &FIGURE.vertices {
        let p = vertex.position;
        let side = if p.x < 0.0 { Side::Right } else { Side::Left };
        let allowed: &[Joint] = if p.x.abs() > 0.33 {
            &[UpperArm(side), Forearm(side), Hand(side)]
        } else if p.y < 0.72 {
            &[Thigh(side), Shin(side), Foot(side), Toe(side)]
        } else if p.x.abs() < 0.2 && (1.1..1.22).contains(&p.y) {
            &[Hips, Spine, Chest]
        } else {
            continue;
        };
        for (joint, weight) in vertex.influences {
            assert!(
                allowed.contains(&joint) || weight < u16::MAX / 100,
                "{joint:?} pulls {p}"
            );
        }
    }
}

#[test]
fn the_surface_is_closed() {
    let mut uses = BTreeMap::new();
    for (a, b) in FIGURE.triangles.iter().copied().flat_map(edges) {
        // By position, since the vertices on colour borders are doubled.
        let ends = [a, b].map(|id| FIGURE.vertices[id.index()].position.to_array().map(f64::to_bits));
        *uses.entry(ends).or_insert(0) += 1;
    }
    for (&[a, b], &count) in &uses {
        assert_eq!(
            (count, uses.get(&[b, a])),
            (1, Some(&1)),
            "at {:?}",
            a.map(f64::from_bits)
        );
    }
}

#[test]
fn the_figure_has_its_documented_size() {
    let heights = || FIGURE.vertices.iter().map(|vertex| vertex.position.y);
    assert!(heights().fold(f64::MAX, f64::min).abs() < 0.0001);
    assert!((heights().fold(f64::MIN, f64::max) - 1.8).abs() < 0.001);
    assert!(FIGURE.triangles.len() <= 30_000);
}

#[test]
fn the_committed_file_is_current() {
    let generated = crate::glb::encode(&FIGURE, &*CLIPS);
    assert!(
        generated == feelwright_assets::MANNEQUIN,
        "run `cargo run -p feelwright-assets --example mannequin`"
    );
}
