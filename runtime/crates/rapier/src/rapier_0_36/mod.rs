//! The adapter for Rapier 0.36.
//!
//! [`add_scene`] builds a whole scene, and [`losses`] lists what that leaves out. For a game's own bodies,
//! [`configure`], [`rigid_body`], [`collider`] and [`with_material`] each convert one part.

mod bodies;
mod joints;
mod layers;
mod losses;
mod motors;
mod rotation;
mod scene;
mod shapes;

pub use bodies::{collider, rigid_body, rigid_body_for_step, with_material};
pub use losses::losses;
pub use rapier3d;
pub use scene::{Handles, add_scene, configure};
