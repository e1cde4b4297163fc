//! Tests of the animation crate through its public API. Most play a graph on the one-joint rig in `support`.

mod blend_trees;
mod clips;
mod directions;
mod drawing;
mod figures;
mod humanoid_roles;
mod layers;
mod mirror;
mod playback;
mod retarget;
mod root_motion;
mod support;
mod sync_and_events;
mod transitions;
mod validation;
