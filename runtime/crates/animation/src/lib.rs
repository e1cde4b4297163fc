//! Feelwright's skeletal animation: clips, blend trees and state machines. It knows nothing of files, physics or a
//! GPU.
//!
//! A [`Graph`] is what a designer authors. Compiled against a [`Rig`], it becomes an immutable [`Machine`], which any
//! number of [`Animator`]s play. A step only moves playheads; a pose is evaluated when it is asked for.
//!
//! The modules, from the data up:
//!
//! | Module | Holds |
//! | --- | --- |
//! | `graph` | The authored settings: states, transitions, nodes, masks and clip settings |
//! | `rig`, `pose` | Skeletons, their humanoid roles, and skins; poses, and the ways to blend them |
//! | `clip` | Keyframes, and their sampling, compression and retargeting |
//! | `baked_clip` | A clip with its settings applied: trim, events, root motion and gait |
//! | `machine`, `blend_tree` | The compiled graph; the weights and the pose of one state's nodes |
//! | `animator` | One character's playback: transitions, fades, sync groups and inertialization |
//! | `detail` | Level of detail for drawing, and what is kept from one drawn frame to the next |

mod animator;
mod baked_clip;
mod blend_tree;
mod clip;
mod detail;
mod former_names;
mod graph;
mod machine;
mod pose;
mod rig;

#[doc(hidden)]
pub use animator::SavedGraph;
pub use animator::{Animator, Event, Input, Playing, Reason, StateChange, Verdict, WindowStep};
pub use baked_clip::{BakedClip, Gait, RootMotionDelta};
pub use clip::{Channel, Clip, Compression, Interpolation, MorphChannel, Property};
#[doc(hidden)]
pub use clip::{Figure, RetargetError, Retargeting};
pub use detail::{Detail, DrawnPose, Level};
pub use former_names::{Poser, Reel, Travel};
pub use graph::{
    BoneMask, Branch, ClipEvent, ClipFile, ClipSettings, ClipValue, ClipWindow, Comment, Condition, Fade, Foot,
    Footfall, Graph, Layer, MoveLimits, Node, NodeKind, Parameter, PlayDirection, Retarget, RootMotion, Sample,
    Sample2d, Scope, Space, Spread, State, Transition,
};
pub use machine::Machine;
pub use pose::{Matrix, Pose, PoseScratch};
#[doc(hidden)]
pub use rig::JointRole;
pub use rig::{BodyPart, Humanoid, JointId, MorphTarget, Rig, Skeleton, Skin};
