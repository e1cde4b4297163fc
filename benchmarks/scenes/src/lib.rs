//! The physics scenes, described apart from any engine, and how an engine is timed on them.

mod engine;
mod games;
mod joint;
mod ragdolls;
mod random;
mod run;
mod scene;
mod stacks;
pub mod terrain;

pub use engine::{Caster, Engine, Hit, Spawner, Walkers};
pub use games::{DEBRIS, WALK_SPEED, WALKER_HALF_LENGTH, WALKER_RADIUS, WALKER_STEP_HEIGHT};
pub use glam;
pub use joint::{Joint, JointKind};
pub use random::Lcg;
pub use run::{Run, STEP_SECONDS, STEPS};
pub use scene::{Body, Cast, DENSITY, FRICTION, Pose, Scene, SceneName, Shape};
