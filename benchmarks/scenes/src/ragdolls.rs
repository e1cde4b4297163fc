//! Ragdolls with the mannequin's limbs and limits, dropped in heaps.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3, vec3};

use crate::{Joint, JointKind, Lcg, Pose, Scene, Shape};

/// A capsule, and the joint to its parent. All is in the frame of the standing mannequin.
struct Limb {
    /// The index of the limb that this one hangs from.
    parent: Option<usize>,
    /// Where the limb's bone starts, which is where its joint is.
    bone: [f32; 3],
    /// The centres of the capsule's caps, from the bone.
    ends: [[f32; 3]; 2],
    radius: f32,
    axis: [f32; 3],
    kind: JointKind,
}

const fn limb(
    parent: Option<usize>,
    bone: [f32; 3],
    ends: [[f32; 3]; 2],
    radius: f32,
    axis: [f32; 3],
    kind: JointKind,
) -> Limb {
    Limb {
        parent,
        bone,
        ends,
        radius,
        axis,
        kind,
    }
}

const fn cone(swing_degrees: f32, twist_degrees: f32) -> JointKind {
    JointKind::Cone {
        swing: swing_degrees.to_radians(),
        twist: twist_degrees.to_radians(),
    }
}

const fn hinge(low_degrees: f32, high_degrees: f32) -> JointKind {
    JointKind::Hinge {
        low: low_degrees.to_radians(),
        high: high_degrees.to_radians(),
    }
}

/// The hips, the spine, the chest, the head, each arm, and each leg, as `presets/characters/mannequin.ron` has them.
#[rustfmt::skip]
const LIMBS: [Limb; 14] = [
    limb(None, [0.0, 0.97, 0.0], [[-0.066, -0.029, -0.006], [0.066, -0.03, -0.006]], 0.107, [-0.004, -0.979, -0.203], cone(35.0, 20.0)),
    limb(Some(0), [0.0, 1.08, -0.005], [[-0.071, 0.055, 0.014], [0.07, 0.053, 0.015]], 0.082, [0.0, 0.999, -0.033], cone(20.0, 15.0)),
    limb(Some(1), [0.0, 1.23, -0.01], [[0.0, 0.084, 0.031], [-0.001, 0.215, -0.026]], 0.144, [0.0, 0.999, -0.053], cone(20.0, 15.0)),
    limb(Some(2), [0.0, 1.615, -0.005], [[0.0, 0.018, 0.047], [0.0, 0.109, -0.004]], 0.086, [-0.001, 0.947, 0.321], cone(40.0, 40.0)),
    limb(Some(2), [0.185, 1.44, -0.015], [[0.153, -0.181, -0.002], [-0.006, 0.011, 0.0]], 0.055, [0.643, -0.766, 0.0], cone(85.0, 45.0)),
    limb(Some(4), [0.375, 1.214, -0.015], [[0.197, -0.274, 0.164], [0.03, -0.03, 0.02]], 0.042, [-0.766, -0.643, 0.0], hinge(-5.0, 130.0)),
    limb(Some(2), [-0.185, 1.44, -0.015], [[-0.153, -0.182, -0.004], [0.006, 0.012, 0.0]], 0.055, [-0.643, -0.766, 0.0], cone(85.0, 45.0)),
    limb(Some(6), [-0.375, 1.214, -0.015], [[-0.198, -0.274, 0.164], [-0.03, -0.031, 0.02]], 0.042, [-0.766, 0.643, 0.0], hinge(-5.0, 130.0)),
    limb(Some(0), [0.09, 0.93, 0.0], [[0.002, -0.344, 0.005], [0.019, -0.072, 0.001]], 0.084, [0.035, -0.999, 0.0], cone(55.0, 25.0)),
    limb(Some(8), [0.105, 0.505, 0.0], [[0.013, -0.35, -0.014], [0.003, -0.055, -0.016]], 0.058, [0.999, 0.035, 0.0], hinge(-5.0, 130.0)),
    limb(Some(9), [0.12, 0.08, 0.0], [[0.0, -0.029, -0.02], [-0.001, -0.052, 0.17]], 0.048, [0.0, -0.395, 0.919], cone(30.0, 15.0)),
    limb(Some(0), [-0.09, 0.93, 0.0], [[0.0, -0.344, 0.005], [-0.02, -0.071, 0.002]], 0.084, [-0.035, -0.999, 0.0], cone(55.0, 25.0)),
    limb(Some(11), [-0.105, 0.505, 0.0], [[-0.013, -0.35, -0.015], [-0.003, -0.054, -0.015]], 0.058, [0.999, -0.035, 0.0], hinge(-5.0, 130.0)),
    limb(Some(12), [-0.12, 0.08, 0.0], [[0.001, -0.029, -0.021], [0.001, -0.051, 0.17]], 0.048, [0.0, -0.395, 0.919], cone(30.0, 15.0)),
];

/// Returns 20 heaps of ten ragdolls. Those of a heap start lying one above another, each turned its own way.
pub fn heaps() -> Scene {
    const HEAPS: u8 = 20;
    const RAGDOLLS_PER_HEAP: u8 = 10;
    const HEAP_SPACING: f32 = 6.0;
    const LEVEL_SPACING: f32 = 0.6;
    const HIP_HEIGHT: f32 = 0.97;

    let mut scene = Scene::with_ground(100.0);
    let mut random = Lcg::new(2);
    for heap in 0..HEAPS {
        for level in 0..RAGDOLLS_PER_HEAP {
            let hips = vec3(
                f32::from(heap % 5) * HEAP_SPACING + random.between(-0.3, 0.3),
                f32::from(level + 1) * LEVEL_SPACING,
                f32::from(heap / 5) * HEAP_SPACING + random.between(-0.3, 0.3),
            );
            let rotation = Quat::from_rotation_y(random.between(0.0, TAU)) * Quat::from_rotation_x(-FRAC_PI_2);
            let position = hips - rotation * Vec3::Y * HIP_HEIGHT;
            add_ragdoll(&mut scene, Pose { position, rotation });
        }
    }
    scene
}

fn add_ragdoll(scene: &mut Scene, feet: Pose) {
    let first_body = scene.bodies.len();
    for limb in &LIMBS {
        let anchor = feet.position + feet.rotation * Vec3::from(limb.bone);
        let [start, end] = limb.ends.map(|end| anchor + feet.rotation * Vec3::from(end));
        let capsule = Shape::Capsule {
            radius: limb.radius,
            half_length: start.distance(end) / 2.0,
        };
        let rotation = Quat::from_rotation_arc(Vec3::Y, (end - start).normalize());
        let child = scene.add(capsule, start.midpoint(end), rotation, false);

        if let Some(parent) = limb.parent {
            scene.joints.push(Joint {
                parent: Some(first_body + parent),
                child,
                anchor,
                axis: feet.rotation * Vec3::from(limb.axis).normalize(),
                kind: limb.kind,
            });
        }
    }
}
