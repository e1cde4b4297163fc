//! What a character hits with and is hit on, and how it reacts. `world/hits` finds the hits between characters.
//!
//! | File | Holds |
//! | --- | --- |
//! | `settings`, `asset` | Hitboxes, hurtboxes and warps: as authored, and bound to the skeleton |
//! | `capsule` | The one shape that they all have, and the first touch of two that move |
//! | `swing` | Who has been hit in the present swing, and its trail |
//! | `reactions` | A freeze, a knock-back and a waiting strike |
//! | `looks` | The flash and the squash, which are only drawn |

mod asset;
mod capsule;
mod looks;
mod reactions;
mod settings;
mod swing;

pub(super) use asset::BoneCapsule;
pub(crate) use asset::HitAsset;
pub(crate) use capsule::{Touch, WorldCapsule};
pub(super) use looks::Looks;
pub(crate) use reactions::RagdollStrike;
pub(super) use reactions::{MotionOverride, Reactions};
pub use settings::{HitBodies, Hitbox, Hurtbox, Warp};
pub(crate) use swing::{Swing, Victim};
