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

mod array_vec;
mod blueprint;
mod body;
mod bounds;
mod broad;
mod collide;
mod contact;
mod event;
mod former_names;
mod inspect;
mod island;
mod joint;
mod parallel;
mod query;
mod settings;
mod solver;
mod step;
mod union_find;
mod world;

pub use blueprint::{Blueprint, Solid};
pub use body::{BodyHandle, BodyStatus, Pose};
pub use collide::TriangleMesh;
pub use event::{ContactEvent, Event};
pub use former_names::{Probe, Touch};
pub use inspect::{ContactPoint, JointStatus, Totals};
pub use joint::{JointHandle, Placement};
pub use query::{Filter, Hit, QueryShape};
pub use settings::{
    BallMotor, Body, BodyKind, BroadPhase, Combine, HingeMotor, Joint, JointKind, LinearMotor, Mask, Material, Part,
    Shape, Sleep, Solver, Surface,
};
pub use solver::{Pass, PassKind};
pub use step::Phase;
pub use world::{State, World};
