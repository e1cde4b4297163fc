//! One playing of an effect, which a game can go on steering after it has started it.

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist, Quat, Vec3, acos};
use feelwright_physics::BodyHandle;

use crate::character::{CharacterHandle, RigidTransform};
use crate::scene::EffectIndex;

/// Names one playing of an effect. Once a later playing has taken its copy of the effect, the handle names nothing.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Persist)]
#[doc(alias = "EffectHandle")]
pub struct PlayingHandle(pub(crate) u64);

/// Which instance of which effect a named playing has.
#[derive(Clone, Copy, Debug, Persist)]
pub(super) struct PlayingSlot {
    pub effect: EffectIndex,
    pub instance: usize,
}

/// What is particular to the playing that an instance now has.
#[derive(Clone, Debug, Default, Persist)]
pub(super) struct Playing {
    /// Only a playing that has a name has a handle.
    pub handle: Option<PlayingHandle>,
    pub anchor: Anchor,
    /// Whether it stopped because the character that its effect is mounted on was not in the world.
    pub awaits_character: bool,
}

/// What a playing follows.
#[derive(Clone, Debug, Default, Persist)]
pub(super) enum Anchor {
    /// It follows its effect's own mount, if that has one.
    #[default]
    Authored,
    /// It stays where it is put, even if its effect has a mount.
    Free,
    Body {
        body: BodyHandle,
        offset: RigidTransform,
    },
    Bone {
        character: CharacterHandle,
        /// An empty name means the character's origin.
        bone: Arc<str>,
        offset: RigidTransform,
    },
}

impl Digest for Playing {
    /// A playing that follows its effect's settings adds nothing, so its runs match the takes of every release.
    fn digest(&self, hasher: &mut Hasher) {
        match &self.anchor {
            Anchor::Authored => {}
            Anchor::Free => true.digest(hasher),
            Anchor::Body { body, offset } => {
                body.digest(hasher);
                offset.digest(hasher);
            }
            Anchor::Bone {
                character,
                bone,
                offset,
            } => {
                character.digest(hasher);
                bone.digest(hasher);
                offset.digest(hasher);
            }
        }
    }
}

/// The shortest rotation from +Y to a unit vector.
pub(in crate::world) fn rotation_from_up(direction: Vec3) -> Quat {
    // For straight up or straight down, any horizontal axis will do.
    let axis = Vec3::Y.cross(direction).normalized().unwrap_or(Vec3::X);
    let angle = acos(direction.y.clamp(-1.0, 1.0));
    Quat::from_axis_angle(axis, angle)
}
