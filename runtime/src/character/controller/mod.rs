//! The character controller: a kinematic capsule that is moved by shape casts, with collide and slide.
//!
//! The physics solver never moves the capsule. Each tick, `step` works out where the character gets to, and then
//! gives the capsule's body the velocity that takes it there, so that other bodies feel it.
//!
//! | Stage | File | Method |
//! | --- | --- | --- |
//! | 1 | `carry` | Moving with the `platform` underfoot, in substeps, while the world moves too |
//! | 2 | `depenetration` | Being pushed by whatever moves into the capsule. With no way out, that is a `crush` |
//! | 3 | `moves` | Starting the moves that are due, and asking the movement mode for a displacement |
//! | 4 | `run` | Constant acceleration towards the stick's velocity |
//! | 5 | `arc` | A parabola from height and time to apex. `jump` has coyote time and the jump buffer |
//! | 6 | `travel` | `collide_and_slide` along the displacement, with `corner_correction` in the air |
//! | 7 | `step_up` | Casting up, forward and down, when a wall may be a ledge |
//! | 8 | `ground` | Snapping down onto walkable ground |
//! | 9 | `push` | An impulse on a dynamic body in the way |
//! | 10 | `turn` | Turning towards the stick, an aim or a wall |
//! | 11 | `glide` | Letting the drawn character trail behind steps |
//!
//! Positions are those of the character's origin, at its feet, and +Y is up.

mod arc;
mod binding;
mod capsule;
mod carry;
mod collide_and_slide;
mod corner_correction;
mod crush;
mod depenetration;
mod glide;
mod ground;
mod jump;
mod motion;
pub(super) mod moves;
mod platform;
mod push;
mod region;
mod room;
mod run;
mod settings;
mod shape_cast;
mod state;
mod step;
mod step_up;
mod travel;
mod turn;

pub use arc::JumpArc;
pub use binding::{Binding, Signal};
pub(super) use capsule::Capsule;
pub(super) use motion::horizontal;
pub(super) use platform::belt_velocity;
pub(super) use region::QueriedRegion;
pub use settings::{Controller, Drive};
pub(super) use shape_cast::is_firm;
pub(super) use state::ControllerState;
pub(super) use step::{BodyChanges, ControllerStep};
