//! Ragdolls: rigid bodies that take over a character's bones.
//!
//! | A ragdoll that is | Has |
//! | --- | --- |
//! | Not spawned | No bodies. The character is only animated |
//! | Active | Servo motors that pull its dynamic limbs towards the animation, and kinematic limbs that hold them |
//! | Limp | Only dynamic limbs, with friction in their joints |
//! | Getting up | No bodies, and a pose that blends from where it lay back to the animation |
//!
//! A limb's transform is at its bone, and is turned as far as the bone has turned from the rest pose. So in the rest
//! pose every limb has the model's axes, and those are the axes that limbs are authored along.

mod asset;
mod fit;
mod get_up;
mod joint;
mod lying;
mod settings;
mod state;

pub(super) use asset::RagdollAsset;
pub(super) use lying::{Alignment, is_face_up};
pub use settings::{GetUp, Limb, LimbJoint, Muscles, Ragdoll};
pub(super) use state::RagdollState;
