//! Checks the skinned mesh as a player would show it, between keys as well as on them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::DVec3;

use crate::clips::{Clip, Motion, RUN, WALK};
use crate::mesh::edges;
use crate::paint::{Figure, SkinVertex};
use crate::pose::Pose;
use crate::skeleton::{Joint, PerJoint, Side};

static FIGURE: LazyLock<Figure> = LazyLock::new(crate::figure);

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
        self.shoe.iter().map(|p| p.y).fold(f64::MAX, f64::min)
    }
}

fn play(clip: &Clip) -> impl Iterator<Item = (f64, Pose)> {
    clip.keys.array_windows().flat_map(|[(start, a), (end, b)]| {
        (0..SAMPLES_PER_KEY).map(move |sample| {
            let t = f64::from(sample) / f64::from(SAMPLES_PER_KEY);
            let rotations = PerJoint(Joint::ALL.map(|joint| a.rotations[joint].slerp(b.rotations[joint], t)));
            (start + (end - start) * t, Pose { hips: a.hips.lerp(b.hips, t), rotations })
        })
    })
}

fn frames(motion: Motion, side: Side) -> Vec<Frame> {
    let on_sole = |v: &&SkinVertex| v.position.y < 0.03 && v.position.x * side.sign() > 0.0;
    let sole: Vec<_> = FIGURE.vertices.iter().filter(on_sole).collect();
    let frame = |(time, pose): (f64, Pose)| {
        let joints = PerJoint(Joint::ALL.map(|joint| (pose.position(joint), pose.orientation(joint), joint.rest())));
        let skin = |vertex: &&SkinVertex| {
            let pulls = vertex.influences.iter().map(|&(joint, weight)| {
                let (position, orientation, rest) = joints[joint];
                (position + orientation * (vertex.position - rest)) * f64::from(weight)
            });
            pulls.sum::<DVec3>() / f64::from(u16::MAX)
        };
        Frame { time, shoe: sole.iter().map(skin).collect() }
    };
    play(&motion.bake()).map(frame).collect()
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
    for (motion, gait) in [(Motion::Walk, WALK), (Motion::Run, RUN)] {
        for (side, strike) in [(Side::Left, 0.0), (Side::Right, 0.5)] {
            let mut stance = frames(motion, side);
            for frame in &mut stance {
                frame.time = (frame.time - strike * gait.duration).rem_euclid(gait.duration);
            }
            stance.retain(|frame| frame.time <= gait.stance.toe_off * gait.duration);
            stance.sort_by(|a, b| a.time.total_cmp(&b.time));
            let slide = slide(&stance, gait.velocity);
            println!("{motion:?}, {side:?}: slides {:.2} mm", slide * 1e3);
            assert!(slide < 0.003);
        }
    }
}

#[test]
fn idle_feet_are_fixed() {
    for side in Side::BOTH {
        assert!(slide(&frames(Motion::Idle, side), DVec3::ZERO) < 0.0001);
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
fn the_run_has_a_flight_phase() {
    let [left, right] = Side::BOTH.map(|side| frames(Motion::Run, side));
    assert!(left.iter().zip(&right).any(|(l, r)| l.clearance().min(r.clearance()) > 0.05));
}

#[test]
fn cycles_loop_without_a_seam_or_a_snap() {
    // The most that a joint's turn may differ from one key to the next, in degrees.
    for (motion, limit) in [(Motion::Idle, 0.1), (Motion::Walk, 2.0), (Motion::Run, 4.0)] {
        let keys = motion.bake().keys;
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
            assert!(allowed.contains(&joint) || weight < u16::MAX / 100, "{joint:?} pulls {p}");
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
        assert_eq!((count, uses.get(&[b, a])), (1, Some(&1)), "at {:?}", a.map(f64::from_bits));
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
    let generated = crate::glb::encode(&FIGURE, &Motion::ALL.map(Motion::bake));
    assert!(generated == feelwright_assets::MANNEQUIN, "run `cargo run -p feelwright-assets --example mannequin`");
}
