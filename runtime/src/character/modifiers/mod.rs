//! Pose modifiers: the stage between a character's graph and its ragdoll.
//!
//! They run in this order: foot IK, look-ats, two-bone IK, and spring bones. Each has two halves. Once a tick, its
//! *step* reads the world and keeps a small result for the last two ticks. Whenever a pose is asked for, that result
//! is interpolated and *applied* to the joints, which needs nothing but the character.
//!
//! | File | Job |
//! | --- | --- |
//! | `settings`, `asset`, `state` | The three forms of all the modifiers together |
//! | `bone`, `root_space`, `weight` | Moving a joint with all below it; the space that state is kept in; weights |
//! | `feet` | Foot IK |
//! | `goal` | The target that a look-at or a two-bone IK follows |
//! | `look_at`, `two_bone`, `springs` | One solver each |

mod asset;
mod bone;
mod feet;
mod goal;
mod look_at;
mod root_space;
mod settings;
mod springs;
mod state;
mod two_bone;
mod weight;

pub(crate) use asset::ModifierAsset;
pub(crate) use bone::{subtree, transform_joints};
pub(super) use feet::GroundProbe;
pub(super) use root_space::RootSpace;
pub use settings::{
    BodyTarget, BoneTarget, FootIk, LookAt, PointTarget, PoseTarget, SpringChain, SpringCollider, TwoBoneIk,
};
pub(super) use state::{ModifierState, ModifierStep};
