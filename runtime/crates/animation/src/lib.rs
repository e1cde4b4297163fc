//! Feelwright's skeletal animation: clips, blend trees and state machines. It knows nothing of files, physics or a
//! GPU.
//!
//! A [`Graph`] is what a designer authors. Bound to a [`Rig`] it becomes an immutable [`Machine`], which any number
//! of [`Animator`]s play.

mod animator;
mod clip;
mod graph;
mod machine;
mod pose;
mod rig;
mod tree;

pub use animator::{Animator, Input};
pub use clip::{Channel, Clip, Interpolation, Property};
pub use graph::{Condition, Graph, Node, NodeKind, Parameter, Sample, State, Transition};
pub use machine::Machine;
pub use pose::{Matrix, Pose, Poser};
pub use rig::{JointId, Rig, Skeleton, Skin};
