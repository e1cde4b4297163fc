//! Feelwright's deterministic rigid-body physics. It knows nothing of files, animation or a GPU.
//!
//! Units are metres, seconds and kilograms, with Y up. Authored settings give angles in degrees; running values
//! are in radians.
//!
//! ```
//! use feelwright_physics::{Blueprint, Body, Material, Solver, World};
//!
//! let mut world = World::new(Solver::default());
//! let cube = world.add(&Blueprint::new(&Body::default(), &Material::default())?);
//! (0..60).for_each(|_| world.step(1.0 / 60.0));
//! let height = world.body(cube).map_or(0.0, |body| body.pose.position[1]);
//! assert!((height + 9.81 / 2.0).abs() < 1e-3);
//! # Ok::<(), feelwright_params::Finding>(())
//! ```

mod blueprint;
mod body;
mod bounds;
mod broad;
mod collide;
mod contact;
mod event;
mod island;
mod settings;
mod solver;
mod step;
mod world;

pub use blueprint::Blueprint;
pub use body::{BodyHandle, BodyStatus, Pose};
pub use event::{Event, Touch};
pub use settings::{Body, BodyKind, Material, Shape, Sleep, Solver};
pub use solver::{Pass, PassKind};
pub use world::{State, World};
