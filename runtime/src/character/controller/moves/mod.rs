//! The moves beyond running and one jump.
//!
//! A character is in one movement `mode` at a time, which says how it moves. Each move's file has its settings, its
//! state, and the conditions for starting it. `order` calls them in a tick.
//!
//! | File | Holds |
//! | --- | --- |
//! | `free` | Running and falling under the player's control, on the ground or in the air |
//! | `take_off` | Jumps from the ground, a wall and the air, bounce pads, and drops through one-way platforms |
//! | `dash`, `pound` | Timed moves that take control from the player |
//! | `wall` | Finding a wall, sliding down it, and the steering lock |
//! | `ledge`, `ledge_search` | Hanging from a ledge and climbing it; finding one |
//! | `stance` | Crouching, sprinting and strafing, which are laid over any mode |
//! | `buttons`, `attempts`, `kind` | What the player asks for, what came of it, and what is reported |
//! | `saved` | All of that in a save game |

mod attempts;
mod buttons;
mod countdown;
mod dash;
mod free;
mod kind;
mod ledge;
mod ledge_search;
mod mode;
mod order;
mod pound;
mod saved;
mod stance;
mod take_off;
mod wall;

use feelwright_math::Digest;

pub(super) use self::attempts::Attempts;
pub use self::attempts::{ButtonMove, MoveAttempt, MoveRefusal};
pub(in crate::character) use self::buttons::{ButtonState, MoveButtons};
use self::countdown::Countdown;
use self::dash::DashReadiness;
pub use self::dash::{Dash, Ease};
pub use self::kind::MoveKind;
pub(in crate::character) use self::kind::MoveSet;
pub use self::ledge::Ledge;
pub(super) use self::mode::Mode;
pub(in crate::character) use self::mode::MoveStatus;
pub use self::mode::MovementMode;
pub use self::pound::Pound;
pub(in crate::character) use self::saved::SavedMoves;
pub(super) use self::stance::Stance;
pub use self::stance::{Crouch, Sprint, Strafe};
use self::take_off::DropThrough;
pub use self::wall::Wall;
use self::wall::WallState;
use super::glide::Glide;

/// All of the moves that carries over a tick. It stays at its default while none of them is in use.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(super) struct MoveState {
    pub mode: Mode,
    pub stance: Stance,
    pub wall: WallState,
    pub drop: DropThrough,
    pub glide: Glide,
    /// What happened in the last tick.
    pub made: MoveSet,
    dash: DashReadiness,
    /// Runs while a press of the ground pound's button is waiting.
    pound_press: Countdown,
    /// Runs after letting go of a ledge, so that it is not grabbed again at once.
    regrab_delay: Countdown,
    air_jumps_used: u32,
    /// Whether the character is in a jump whose button is still held, so that it hangs at the start of its fall.
    hangs_falling: bool,
}

impl MoveState {
    /// Ends whatever has taken control of the character, which has been thrown.
    pub fn interrupt(&mut self) {
        self.mode = Mode::Free;
        self.wall = WallState::default();
        self.hangs_falling = false;
    }

    /// Whether a dash has any part of the present tick.
    pub fn has_dashed(&self) -> bool {
        self.mode.is_dash() || self.made.contains(MoveKind::DashEnd)
    }

    /// Gives back the air jumps and the air dashes.
    fn refill(&mut self) {
        self.air_jumps_used = 0;
        self.dash.air_charges_used = 0;
    }
}
