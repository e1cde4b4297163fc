//! Tests of the generated mannequin, and the fixtures that they share.
//!
//! They check the skinned mesh as a viewer would show it, between keys as well as on them.

mod actions;
mod clips;
mod feet;
mod figure;
mod get_ups;
mod legs;
mod moves;

use std::sync::LazyLock;

use glam::DVec3;

use crate::clips::{Clip, ClipId, PoseKey};
use crate::figure::Figure;
use crate::figure::skinning::{ground_clearance, skin};
use crate::posing::pose::Pose;
use crate::skeleton::{Joint, PerJoint};

/// Generating the figure is slow, so all of the tests share one.
static FIGURE: LazyLock<Figure> = LazyLock::new(Figure::generate);
static CLIPS: LazyLock<[Clip; ClipId::ALL.len()]> = LazyLock::new(|| ClipId::ALL.map(|id| id.bake(&FIGURE)));

/// How many poses [`play`] samples from one key up to the next.
const SAMPLES_PER_KEY: u32 = 3;

fn clip(id: ClipId) -> &'static Clip {
    &CLIPS[id as usize]
}

/// Samples a clip on its keys and between them, interpolating as glTF specifies.
fn play(clip: &Clip) -> Vec<PoseKey> {
    let mut samples = Vec::new();
    for [start, end] in clip.keys.array_windows() {
        for sample in 0..SAMPLES_PER_KEY {
            let fraction = f64::from(sample) / f64::from(SAMPLES_PER_KEY);
            samples.push(PoseKey {
                time: start.time + (end.time - start.time) * fraction,
                pose: interpolate(&start.pose, &end.pose, fraction),
            });
        }
    }
    samples
}

fn interpolate(start: &Pose, end: &Pose, fraction: f64) -> Pose {
    Pose {
        root: start.root.lerp(end.root, fraction),
        hips: start.hips.lerp(end.hips, fraction),
        rotations: PerJoint::from_fn(|joint| start.rotations[joint].slerp(end.rotations[joint], fraction)),
    }
}

/// The height of the whole skinned figure's lowest point above the ground, in metres.
fn figure_clearance(pose: &Pose) -> f64 {
    ground_clearance(&skin(pose, &FIGURE.vertices))
}

/// The skinned vertices that mostly follow any of some joints.
fn part(pose: &Pose, joints: &[Joint]) -> Vec<DVec3> {
    let vertices = FIGURE.vertices.iter().filter(|vertex| {
        let strongest = vertex.influences.iter().max_by_key(|influence| influence.weight);
        joints.contains(&strongest.unwrap().joint)
    });
    skin(pose, vertices)
}

#[test]
fn the_committed_file_is_current() {
    let generated = crate::glb::encode(&FIGURE, &*CLIPS);

    // `assert_eq!` would print both files.
    assert!(
        generated == feelwright_assets::MANNEQUIN,
        "run `cargo run -p feelwright-assets --example mannequin`"
    );
}
