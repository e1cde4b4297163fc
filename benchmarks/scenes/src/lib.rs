//! The physics scenes, described apart from any engine, and how an engine is timed on them.

mod random;
mod run;
mod scene;

pub use random::Lcg;
pub use run::{Engine, Pose, Run, STEP_SECONDS, STEPS};
pub use scene::{BallJoint, Body, DENSITY, FRICTION, LINK_HALF_LENGTH, Scene, Shape};
