//! One character: a model, the graph that animates it, a controller, pose modifiers and a ragdoll.
//!
//! A character, its controller and its ragdoll each come in three forms:
//!
//! | Form | Holds | Changes |
//! | --- | --- | --- |
//! | Settings | What the designer authors | When a preset is edited |
//! | Asset | What is checked and computed from the settings, such as collision shapes | Never |
//! | State | All that carries over a tick | Every tick |
//!
//! Nothing here knows of scenes, files or other characters. The world calls the phases in `state/step.rs`.

mod asset;
mod attachment;
mod context;
mod controller;
mod handle;
mod hit_view;
mod hits;
mod host;
mod input;
mod locomotion;
mod meshes;
mod modifiers;
mod named_buttons;
mod pose_view;
mod ragdoll;
mod respawn;
mod rigid_transform;
mod root_transform;
mod saved;
mod settings;
mod signals;
mod sparse;
mod sparse_list;
mod state;
mod teleport_count;
mod tick_pair;
mod view;

pub(crate) use asset::CharacterAsset;
pub(crate) use attachment::Attachment;
pub(crate) use context::{CharacterScratch, FacedTargets, StepContext};
pub use controller::moves::{
    ButtonMove, Crouch, Dash, Ease, Ledge, MoveAttempt, MoveKind, MoveRefusal, MovementMode, Pound, Sprint, Strafe,
    Wall,
};
pub use controller::{Binding, Controller, Drive, JumpArc, Signal};
pub use handle::CharacterHandle;
pub(crate) use handle::CharacterIdentity;
pub use hit_view::{HitShape, SwingTrail};
pub use hits::{HitBodies, Hitbox, Hurtbox, Warp};
pub(crate) use hits::{RagdollStrike, Touch, Victim, WorldCapsule};
pub use host::HostMotion;
pub use input::Button;
pub use meshes::{Morph, MorphMode, Prop, PropView};
pub use modifiers::{
    BodyTarget, BoneTarget, FootIk, LookAt, PointTarget, PoseTarget, SpringChain, SpringCollider, TwoBoneIk,
};
pub(crate) use modifiers::{subtree, transform_joints};
pub use ragdoll::{GetUp, Limb, LimbJoint, Muscles, Ragdoll};
pub(crate) use rigid_transform::RigidTransform;
pub(crate) use root_transform::RootTransform;
pub(crate) use saved::{SavedActivity, SavedMotion};
pub use settings::{Character, Forward, Palette, Skinning};
pub(crate) use sparse::Sparse;
pub(crate) use state::{CharacterState, EarlyMove, MoveContext};
pub(crate) use teleport_count::TeleportCount;
pub use view::{CharacterView, LocalTransform};
