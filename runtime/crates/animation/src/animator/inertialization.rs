//! Inertialization, with a cubic Hermite decay: a transition that switches to its target at once and hides the jump.
//!
//! When the transition fires, each joint's offset `x₀` from the target's pose to the source's is measured, and its
//! velocity `v₀` by a forward difference over one step. From then on only the target is evaluated, and the decaying
//! offset is added to it. With duration `T` and progress `u = t / T`:
//!
//! ```text
//! x(u) = (x₀·(1 + 2u) + v₀·T·u) · (1 − u)²
//! ```
//!
//! This is the cubic with `x = x₀` and `dx/dt = v₀` at the start, and with both 0 at the end. So the pose leaves with
//! the source's position and velocity, and arrives with the target's. A rotation's offset is the rotation vector (axis
//! times angle) of `source · target⁻¹`, and is applied through the exponential map.

use feelwright_math::{Digest, State, Transform, Unhashed, Vec3};

use crate::Pose;
use crate::pose::rotation_from_vector;

/// When two rotations are about half a turn apart, the shorter arc between them can change sides, and the rotation
/// vector then jumps by nearly 2π. A change of more than this many radians in one step, just under π, is such a jump.
const MAX_ROTATION_CHANGE: f32 = 3.0;

/// The difference between two transforms of one joint, or the rate at which it changes.
#[derive(Clone, Copy, Debug, Digest)]
struct TransformDelta {
    translation: Vec3,
    /// A rotation vector: the axis times the angle in radians.
    rotation: Vec3,
    scale: Vec3,
}

impl TransformDelta {
    fn between(source: Transform, target: Transform) -> Self {
        Self {
            translation: source.translation - target.translation,
            rotation: (source.rotation * target.rotation.inverse()).logarithm(),
            scale: source.scale - target.scale,
        }
    }
}

/// How one joint differed between the source and the target when the transition fired.
#[derive(Clone, Copy, Debug, Digest)]
struct JointOffset {
    /// `x₀`: the source's transform less the target's.
    initial: TransformDelta,
    /// `v₀`: how much that was changing in a second.
    velocity: TransformDelta,
}

/// The same for the weight of one morph target.
#[derive(Clone, Copy, Debug, Digest)]
struct MorphOffset {
    initial: f32,
    velocity: f32,
}

/// How the whole pose differed when the transition fired. It is empty except during an inertial fade.
#[derive(Debug, Default, State)]
pub(super) struct InertialOffsets {
    joints: Vec<JointOffset>,
    /// Morph targets are only drawn, so a model has the same hashes with them as without.
    morphs: Unhashed<Vec<MorphOffset>>,
}

impl InertialOffsets {
    pub fn is_empty(&self) -> bool {
        self.joints.is_empty()
    }

    pub fn clear(&mut self) {
        self.joints.clear();
        self.morphs.clear();
    }
}

/// A pose now and one step later, which together give its velocity.
pub(super) struct MovingPose {
    pub now: Pose,
    pub later: Pose,
}

/// Measures the offsets. `seconds` is the length of the step between the poses `now` and `later`.
pub(super) fn measure(source: &MovingPose, target: &MovingPose, seconds: f32) -> InertialOffsets {
    let per_second = 1.0 / seconds;
    let measure_joint = |joint: usize| {
        let now = TransformDelta::between(source.now.get(joint), target.now.get(joint));
        let later = TransformDelta::between(source.later.get(joint), target.later.get(joint));

        // A change of sides is no real movement, and would fling the joint if it counted as a velocity.
        let mut rotation_change = later.rotation - now.rotation;
        if rotation_change.length() > MAX_ROTATION_CHANGE {
            rotation_change = Vec3::ZERO;
        }

        JointOffset {
            initial: now,
            velocity: TransformDelta {
                translation: (later.translation - now.translation) * per_second,
                rotation: rotation_change * per_second,
                scale: (later.scale - now.scale) * per_second,
            },
        }
    };

    let morphs_now = morph_differences(&source.now, &target.now);
    let morphs_later = morph_differences(&source.later, &target.later);
    let morphs = morphs_now.zip(morphs_later).map(|(now, later)| MorphOffset {
        initial: now,
        velocity: (later - now) * per_second,
    });

    InertialOffsets {
        joints: (0..source.now.joint_count()).map(measure_joint).collect(),
        morphs: Unhashed(morphs.collect()),
    }
}

fn morph_differences(source: &Pose, target: &Pose) -> impl Iterator<Item = f32> {
    let pairs = source.morph_weights().zip(target.morph_weights());
    pairs.map(|(source, target)| source - target)
}

/// Adds to the target's pose what remains of the offsets, at `progress` from 0 to 1 through a fade of `duration`
/// seconds.
pub(super) fn apply(offsets: &InertialOffsets, progress: f32, duration: f32, pose: &mut Pose) {
    let offset_factor = 1.0 + 2.0 * progress;
    let elapsed = progress * duration;
    let falloff = (1.0 - progress) * (1.0 - progress);
    let decayed = |initial: Vec3, velocity: Vec3| (initial * offset_factor + velocity * elapsed) * falloff;

    for (joint, JointOffset { initial, velocity }) in (0..pose.joint_count()).zip(&offsets.joints) {
        let target = pose.get(joint);
        let offset_target = Transform {
            translation: target.translation + decayed(initial.translation, velocity.translation),
            rotation: rotation_from_vector(decayed(initial.rotation, velocity.rotation)) * target.rotation,
            scale: target.scale + decayed(initial.scale, velocity.scale),
        };
        pose.set(joint, offset_target);
    }

    for (weight, MorphOffset { initial, velocity }) in pose.morph_weights_mut().zip(offsets.morphs.iter()) {
        *weight += (initial * offset_factor + velocity * elapsed) * falloff;
    }
}
