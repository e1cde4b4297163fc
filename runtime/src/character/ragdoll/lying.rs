//! How a ragdoll lies: which way up, and where a clip must start in order to match it.
//!
//! Each list of transforms here has one for each limb of the asset, in the world.

use feelwright_math::{Quat, Vec3, atan2};

use super::asset::RagdollAsset;
use crate::character::controller::horizontal;
use crate::character::rigid_transform::RigidTransform;
use crate::character::root_transform::RootTransform;
use crate::character::settings::Character;

/// Whether the front of the root limb, which is usually the hips, points above the horizon.
pub(in crate::character) fn is_face_up(character: &Character, root_limb: RigidTransform) -> bool {
    let model_forward = Quat::from_degrees([0.0, -character.forward.correction(), 0.0]).rotate(Vec3::Z);
    root_limb.rotation.rotate(model_forward).y > 0.0
}

/// The turn about the vertical and the horizontal move that bring an animated pose closest to a fallen one.
pub(in crate::character) struct Alignment {
    degrees: f32,
    animated_centre: Vec3,
    fallen_centre: Vec3,
}

impl Alignment {
    /// Solves the Procrustes problem in the ground plane. With `a` and `f` as a limb's offsets from the two centres of
    /// mass, the angle that minimises `Σ m·|R·a − f|²` is `atan2(Σ m·(a × f)ᵧ, Σ m·a·f)`.
    pub fn new(asset: &RagdollAsset, animated: &[RigidTransform], fallen: &[RigidTransform]) -> Self {
        let animated_centre = centre_of_mass(asset, animated);
        let fallen_centre = centre_of_mass(asset, fallen);

        let mut sine_sum = 0.0;
        let mut cosine_sum = 0.0;
        for ((limb, animated), fallen) in asset.limbs().iter().zip(animated).zip(fallen) {
            let from = horizontal(limb.centre(*animated) - animated_centre);
            let to = horizontal(limb.centre(*fallen) - fallen_centre);
            sine_sum += limb.settings.mass * from.cross(to).y;
            cosine_sum += limb.settings.mass * from.dot(to);
        }

        Self {
            degrees: atan2(sine_sum, cosine_sum).to_degrees(),
            animated_centre,
            fallen_centre,
        }
    }

    /// Turns and moves the root under which the animated pose was measured. Its height stays.
    pub fn apply(&self, root: RootTransform) -> RootTransform {
        let turn = Quat::from_degrees([0.0, self.degrees, 0.0]);
        let position = self.fallen_centre + turn.rotate(root.position - self.animated_centre);
        RootTransform {
            position: Vec3 {
                y: root.position.y,
                ..position
            },
            facing: root.facing + f64::from(self.degrees),
        }
    }
}

fn centre_of_mass(asset: &RagdollAsset, transforms: &[RigidTransform]) -> Vec3 {
    let mut weighted_sum = Vec3::ZERO;
    let mut mass = 0.0;
    for (limb, transform) in asset.limbs().iter().zip(transforms) {
        weighted_sum += limb.centre(*transform) * limb.settings.mass;
        mass += limb.settings.mass;
    }
    weighted_sum * (1.0 / mass)
}
