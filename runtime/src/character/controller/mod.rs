//! The character controller: a kinematic capsule that is moved by shape casts, with collide and slide.
//!
//! The physics solver never moves the capsule. Each tick, `ControllerState::step` works out where the character
//! gets to, and then gives the capsule's body the velocity that takes it there, so that other bodies feel it.
//!
//! | Stage | File | Method |
//! | --- | --- | --- |
//! | 1 | `carry` | Moving with the `platform` underfoot, in substeps, while the world moves too |
//! | 2 | `depenetration` | Being pushed by whatever moves into the capsule. With no way out, that is a `crush` |
//! | 3 | `run` | Constant acceleration towards the stick's velocity |
//! | 4 | `jump` | A parabola from height and time to apex, with coyote time and a jump buffer |
//! | 5 | `collide_and_slide` | Casting along the displacement, and projecting the rest onto what is hit |
//! | 6 | `step_up` | Casting up, forward and down, when a wall may be a ledge |
//! | 7 | `ground` | Snapping down onto walkable ground |
//! | 8 | `push` | An impulse on a dynamic body in the way |
//! | 9 | `turn` | Turning towards the stick at a fixed rate |
//!
//! Positions are those of the character's origin, at its feet, and +Y is up.

mod binding;
mod capsule;
mod carry;
mod collide_and_slide;
mod crush;
mod depenetration;
mod ground;
mod jump;
mod motion;
mod platform;
mod push;
mod room;
mod run;
mod settings;
mod shape_cast;
mod state;
mod step_up;
mod turn;

pub use binding::{Binding, Signal};
pub(super) use capsule::Capsule;
pub(super) use motion::horizontal;
pub use settings::{Controller, Drive};
pub(super) use state::{ControllerState, ControllerStep};
