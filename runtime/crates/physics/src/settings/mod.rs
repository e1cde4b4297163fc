//! The settings that a designer authors. The doc comments of their fields and variants are the editor's tooltips.

mod body;
mod incline;
mod joint;
mod material;
mod material_pair;
mod solver;

pub use body::{Body, BodyKind, Mask, Part, Shape};
pub use incline::{Ramp, Stairs};
pub use joint::{BallMotor, HingeMotor, Joint, JointKind, LinearMotor};
pub use material::{Combine, Material, Surface};
pub use material_pair::MaterialPair;
pub(crate) use material_pair::PairValues;
pub use solver::{BroadPhase, Sleep, Solver};
