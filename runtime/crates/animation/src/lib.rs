//! Feelwright's skeletal animation: clips, blend trees and state machines. It knows nothing of files, physics or a
//! GPU.
//!
//! A [`Graph`] is what a designer authors. Bound to a [`Rig`] it becomes an immutable [`Machine`], which any number
//! of [`Animator`]s play. A step only moves playheads; poses are worked out when they are asked for.

mod animator;
mod clip;
mod detail;
mod explain;
mod former_names;
mod gait;
mod graph;
mod inertia;
mod machine;
mod pose;
mod poser;
mod reel;
mod rig;
mod root;
mod track;
mod tree;

pub use animator::{Animator, Event, Input, Playing};
pub use clip::{Channel, Clip, Compression, Interpolation, Property};
pub use detail::{Detail, DrawnPose, Level};
pub use explain::{Reason, Verdict};
pub use former_names::{Poser, Reel, Travel};
pub use gait::Gait;
pub use graph::{
    BoneMask, Branch, ClipEvent, ClipFile, ClipSettings, Comment, Condition, Fade, Foot, Footfall, Graph, Layer, Node,
    NodeKind, Parameter, RootMotion, Sample, Sample2d, Scope, Space, Spread, State, Transition,
};
pub use machine::Machine;
pub use pose::{Matrix, Pose};
pub use poser::PoseScratch;
pub use reel::BakedClip;
pub use rig::{JointId, Rig, Skeleton, Skin};
pub use root::RootMotionDelta;
