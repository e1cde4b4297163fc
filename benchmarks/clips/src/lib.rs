//! A skeleton and two clips, described apart from any engine, and how an engine is timed as it plays them.

mod clip;
mod run;
mod skeleton;

pub use clip::{Clip, Key, KeyTimes};
pub use run::{BLEND_WEIGHT, CHARACTERS, Crowd, FRAME_BLEND, Output, Run, Sampling, Timing, head_start};
pub use skeleton::{JOINT_OFFSET, JOINTS, bind_position, parent_of};
