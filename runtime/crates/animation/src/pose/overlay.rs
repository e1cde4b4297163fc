//! Laying one pose over another, as layers, mask nodes and additive nodes do.
//!
//! With base rotation `b`, overlay rotation `o`, reference rotation `r` and weight `w`, a joint's rotation becomes:
//!
//! ```text
//!              local space          model space
//! override     nlerp(b, o, w)       nlerp(P·b, O, w)
//! additive     b · (r⁻¹·o)^w        (O·R⁻¹)^w · B
//! ```
//!
//! Capitals are in model space, and `P` is the rotation that the joint's parent has already been given. Translation
//! and scale are always blended in local space: `lerp(b, o, w)` to override, and `b + (o − r)·w` to add.

use feelwright_math::{Quat, Transform, Vec3};

use crate::{Pose, PoseScratch, Skeleton, Space};

/// How strongly, on which joints and in which space a pose is laid over another.
#[derive(Clone, Copy)]
pub(crate) struct LayerBlend<'a> {
    pub weight: f32,
    /// A factor on the weight for each joint. With none, every joint has the full weight.
    pub mask: Option<&'a [f32]>,
    pub space: Space,
}

/// One joint's model-space rotation in each of the poses that take part in an overlay.
#[derive(Clone, Copy, Debug)]
pub(super) struct ModelRotations {
    result: Quat,
    base: Quat,
    overlay: Quat,
    reference: Quat,
}

impl ModelRotations {
    /// Stands in for the parent of a root joint.
    const IDENTITY: Self = Self {
        result: Quat::IDENTITY,
        base: Quat::IDENTITY,
        overlay: Quat::IDENTITY,
        reference: Quat::IDENTITY,
    };
}

impl PoseScratch {
    /// Lays `overlay` over `base`. With a `reference` the blend is additive: it adds the overlay's difference from the
    /// reference. The overlay and the reference are released.
    pub(crate) fn overlay(
        &mut self,
        base: &mut Pose,
        overlay: Pose,
        reference: Option<Pose>,
        blend: LayerBlend,
        skeleton: &Skeleton,
    ) {
        // An override in local space is an ordinary blend, which runs on eight joints at a time.
        if reference.is_none() && blend.space == Space::Local {
            base.blend(&overlay, blend.weight, blend.mask);
        } else {
            self.overlay_joint_by_joint(base, &overlay, reference.as_ref(), blend, skeleton);
            match &reference {
                Some(reference) => base.add_morph_weights(&overlay, reference, blend.weight, blend.mask),
                None => base.blend_morph_weights(&overlay, blend.weight, blend.mask),
            }
        }

        self.release(overlay);
        if let Some(reference) = reference {
            self.release(reference);
        }
    }

    fn overlay_joint_by_joint(
        &mut self,
        base_pose: &mut Pose,
        overlay_pose: &Pose,
        reference_pose: Option<&Pose>,
        blend: LayerBlend,
        skeleton: &Skeleton,
    ) {
        self.model_rotations.clear();
        for joint in 0..base_pose.joint_count() {
            let weight = blend.weight * blend.mask.map_or(1.0, |mask| mask[joint]);
            let base = base_pose.get(joint);
            let overlay = overlay_pose.get(joint);
            let reference = reference_pose.map(|pose| pose.get(joint));
            let mut result = overlay_in_local_space(base, overlay, reference, weight);

            if blend.space == Space::Model {
                // Joints with no weight are carried into model space too, because their children may have some.
                let parent = match skeleton.parents()[joint] {
                    Some(parent) => self.model_rotations[parent.index()],
                    None => ModelRotations::IDENTITY,
                };
                let model_base = parent.base * base.rotation;
                let model_overlay = parent.overlay * overlay.rotation;
                let model_reference = parent.reference * reference.unwrap_or(overlay).rotation;

                // Blend the rotation there, and express it relative to the parent's blended rotation.
                if weight > 0.0 {
                    let model_result = if reference.is_some() {
                        scale_rotation(model_overlay * model_reference.inverse(), weight) * model_base
                    } else {
                        (parent.result * base.rotation).nlerp(model_overlay, weight)
                    };
                    result.rotation = (parent.result.inverse() * model_result).normalized();
                }

                self.model_rotations.push(ModelRotations {
                    result: parent.result * result.rotation,
                    base: model_base,
                    overlay: model_overlay,
                    reference: model_reference,
                });
            }

            base_pose.set(joint, result);
        }
    }
}

#[inline]
fn overlay_in_local_space(base: Transform, overlay: Transform, reference: Option<Transform>, weight: f32) -> Transform {
    if weight <= 0.0 {
        return base;
    }
    let Some(reference) = reference else {
        return base.lerp(overlay, weight);
    };

    let added_rotation = scale_rotation(reference.rotation.inverse() * overlay.rotation, weight);
    Transform {
        translation: base.translation + (overlay.translation - reference.translation) * weight,
        rotation: (base.rotation * added_rotation).normalized(),
        scale: base.scale + (overlay.scale - reference.scale) * weight,
    }
}

/// The rotation about the same axis by `factor` times the angle: the quaternion raised to the power `factor`.
fn scale_rotation(rotation: Quat, factor: f32) -> Quat {
    if factor == 1.0 {
        rotation
    } else {
        rotation_from_vector(rotation.logarithm() * factor)
    }
}

/// The exponential map: the rotation about a vector's direction by its length in radians.
pub(crate) fn rotation_from_vector(vector: Vec3) -> Quat {
    match vector.normalized() {
        Some(axis) => Quat::from_axis_angle(axis, vector.length()),
        None => Quat::IDENTITY,
    }
}
