//! The movement modes, of which a character is in one at a time.

use feelwright_math::{Digest, Hasher, Persist, Quat, Vec3};
use feelwright_physics::BodyHandle;

use super::attempts::{ButtonMove, MoveAttempt, MoveRefusal};
use super::dash::DashState;
use super::kind::{MoveKind, MoveSet};
use super::ledge::{HangState, MantleState};
use super::pound::{PoundPhase, PoundState};
use crate::character::controller::state::ControllerState;

/// What decides how a character moves.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, Persist)]
#[non_exhaustive]
pub enum MovementMode {
    /// It stands or runs on the ground.
    Ground,
    /// It jumps or falls.
    Air,
    /// It slides down a wall.
    WallSlide,
    /// It dashes.
    Dash,
    /// It hangs from a ledge.
    Hang,
    /// It climbs onto a ledge.
    Mantle,
    /// It is in a ground pound, from the wind-up to the end of the recovery.
    Pound,
}

/// A movement mode, with its state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Persist)]
pub(in crate::character::controller) enum Mode {
    /// On the ground or in the air, as the ground contact says.
    #[default]
    Free,
    WallSlide,
    Dash(DashState),
    Hang(HangState),
    Mantle(MantleState),
    Pound(PoundState),
}

impl Digest for Mode {
    fn digest(&self, hasher: &mut Hasher) {
        (self.public(false) as u8).digest(hasher);
        match self {
            Self::Free | Self::WallSlide => {}
            Self::Dash(dash) => dash.digest(hasher),
            Self::Hang(hang) => hang.digest(hasher),
            Self::Mantle(mantle) => mantle.digest(hasher),
            Self::Pound(pound) => pound.digest(hasher),
        }
    }
}

impl Mode {
    pub fn is_dash(self) -> bool {
        matches!(self, Self::Dash(_))
    }

    pub fn is_on_ledge(self) -> bool {
        matches!(self, Self::Hang(_) | Self::Mantle(_))
    }

    /// Whether the player steers the character.
    pub fn is_steered(self) -> bool {
        matches!(self, Self::Free | Self::WallSlide)
    }

    /// The body of the ledge that the character holds on to.
    pub fn held_body(self) -> Option<BodyHandle> {
        match self {
            Self::Hang(HangState { grip, .. }) | Self::Mantle(MantleState { grip, .. }) => grip.body,
            Self::Free | Self::WallSlide | Self::Dash(_) | Self::Pound(_) => None,
        }
    }

    /// Follows a turn of the ledge that the character holds on to.
    pub fn turn_with_ledge(&mut self, degrees: f64) {
        if let Self::Hang(HangState { grip, .. }) | Self::Mantle(MantleState { grip, .. }) = self
            && degrees != 0.0
        {
            let turn = Quat::from_axis_angle(Vec3::Y, degrees.to_radians() as f32);
            grip.direction = turn.rotate(grip.direction);
        }
    }

    /// Why a move cannot start while this mode has control.
    pub(super) fn busy(self) -> MoveRefusal {
        MoveRefusal::Busy(self.public(false))
    }

    fn public(self, is_grounded: bool) -> MovementMode {
        match self {
            Self::Free if is_grounded => MovementMode::Ground,
            Self::Free => MovementMode::Air,
            Self::WallSlide => MovementMode::WallSlide,
            Self::Dash(_) => MovementMode::Dash,
            Self::Hang(_) => MovementMode::Hang,
            Self::Mantle(_) => MovementMode::Mantle,
            Self::Pound(_) => MovementMode::Pound,
        }
    }
}

/// What a controller's moves are doing, for signals and for the view.
#[derive(Clone, Copy)]
pub(in crate::character) struct MoveStatus {
    pub mode: MovementMode,
    /// What happened in the last tick.
    pub made: MoveSet,
    pub is_crouched: bool,
    pub is_sprinting: bool,
    pub is_strafing: bool,
    pub is_diving: bool,
}

impl MoveStatus {
    /// The status of a character that has no controller, or that the game moves.
    pub fn without_moves(is_grounded: bool) -> Self {
        Self {
            mode: Mode::Free.public(is_grounded),
            made: MoveSet::default(),
            is_crouched: false,
            is_sprinting: false,
            is_strafing: false,
            is_diving: false,
        }
    }
}

impl ControllerState {
    pub(in crate::character) fn move_status(&self) -> MoveStatus {
        let moves = &self.moves;
        MoveStatus {
            mode: moves.mode.public(self.motion.ground.is_some()),
            made: moves.made,
            is_crouched: moves.stance.is_crouched,
            is_sprinting: moves.stance.is_sprinting,
            is_strafing: moves.stance.is_strafing,
            is_diving: matches!(moves.mode, Mode::Pound(pound) if pound.phase == PoundPhase::Dive),
        }
    }

    /// The moments of moves that the last tick had.
    pub fn moves_made(&self) -> impl Iterator<Item = MoveKind> + use<> {
        self.moves.made.iter()
    }

    /// What came of a move in the last tick, or `None` if no button asked for it.
    pub(in crate::character) fn attempt(&self, tried: ButtonMove) -> Option<MoveAttempt> {
        self.attempts.get(tried)
    }
}
