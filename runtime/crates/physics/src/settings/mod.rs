//! What a designer authors.

mod body;
mod joint;
mod material;
mod solver;

pub use body::{Body, BodyKind, Mask, Part, Shape};
pub use joint::{BallMotor, HingeMotor, Joint, JointKind, LinearMotor};
pub use material::{Combine, Material, Surface};
pub use solver::{BroadPhase, Sleep, Solver};
