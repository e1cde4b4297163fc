//! The space that the modifiers keep their state in.

use feelwright_math::{Affine, Mat3, Quat, Vec3};

use crate::character::settings::Character;

/// *Root space* has the world's axes and metres, and its origin at the drawn character's. State that is kept in it
/// goes along with a character that is frozen, and loses no precision far from the world's origin.
#[derive(Clone, Copy, Debug)]
pub(in crate::character) struct RootSpace {
    /// Where its origin is in the world.
    pub origin: Vec3,
    /// The rotation from the model's axes to the world's.
    pub model_rotation: Quat,
    /// Metres for each of the model's units.
    pub scale: f32,
}

impl RootSpace {
    /// Takes a point or a vector from model space to root space.
    pub(super) fn of_model(self, point: Vec3) -> Vec3 {
        self.model_rotation.rotate(point) * self.scale
    }

    /// Takes a point or a vector from root space to model space.
    pub(super) fn to_model(self, point: Vec3) -> Vec3 {
        self.model_rotation.inverse().rotate(point) * (1.0 / self.scale)
    }

    /// The same rotation along the model's axes, given one along the world's.
    pub(super) fn rotation_to_model(self, rotation: Quat) -> Quat {
        self.model_rotation.inverse() * rotation * self.model_rotation
    }

    /// The matrix from model space to root space.
    pub(super) fn model_to_root(self) -> Affine {
        Affine {
            linear: Mat3::from(self.model_rotation).scaled(Vec3::splat(self.scale)),
            translation: Vec3::ZERO,
        }
    }
}

/// Takes a vector in metres, with +Z ahead of the character, to model space.
pub(super) fn character_to_model(character: &Character, vector: Vec3) -> Vec3 {
    let turn = Quat::from_degrees([0.0, -character.forward.correction(), 0.0]);
    turn.rotate(vector) * (1.0 / character.scale)
}

/// The unit vector in model space that points ahead of the character.
pub(super) fn model_forward(character: &Character) -> Vec3 {
    character_to_model(character, Vec3::Z) * character.scale
}
