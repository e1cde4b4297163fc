//! A controller's moves in a save game. Presses that wait in a buffer, and grace times, are not kept.

use feelwright_math::Vec3;
use feelwright_params::Param;

use super::MoveState;
use super::countdown::Countdown;
use super::dash::DashState;
use super::ledge::{Grip, HangState, MantleState};
use super::mode::Mode;
use super::pound::{PoundPhase, PoundState};
use super::stance::Stance;
use crate::character::controller::motion::horizontal;

/// What a character's moves are doing.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
pub(in crate::character) struct SavedMoves {
    /// The move that has control of the character.
    mode: SavedMode,
    /// Whether the character crouches.
    crouched: bool,
    /// Whether the character sprints.
    sprinting: bool,
    /// Whether the character strafes.
    strafing: bool,
    /// How many air jumps the character has made since it left the ground.
    air_jumps_used: u32,
    /// How many air dashes the character has made since it left the ground.
    air_dashes_used: u32,
    /// The time until the next dash can start.
    #[param(unit = "s", range = 0.0..=1e6)]
    dash_cooldown: f32,
    /// The time until the stick counts again after a wall jump.
    #[param(unit = "s", range = 0.0..=1e6)]
    steering_lock: f32,
    /// Whether the character is in a jump that hangs at the start of its fall.
    hangs_falling: bool,
}

/// The move that has control of a character.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
enum SavedMode {
    /// The player steers the character.
    Free,
    /// The character dashes.
    Dash {
        /// The way that the dash goes.
        #[param(range = -2.0..=2.0)]
        direction: [f32; 3],
        /// The share of the dash's time that has passed.
        #[param(range = 0.0..=1.0)]
        progress: f32,
        /// The downward speed that gravity has added.
        #[param(unit = "m/s", range = 0.0..=1e6)]
        fall_speed: f32,
    },
    /// The character hangs from a ledge.
    Hang {
        /// The way into the ledge's face.
        #[param(range = -2.0..=2.0)]
        direction: [f32; 3],
        /// What is left of the hang time.
        #[param(unit = "s", range = 0.0..=1e6)]
        wait: f32,
    },
    /// The character climbs onto a ledge.
    Mantle {
        /// The way into the ledge's face.
        #[param(range = -2.0..=2.0)]
        direction: [f32; 3],
        /// How far the whole climb goes up.
        #[param(unit = "m", range = -1e4..=1e4)]
        rise: f32,
        /// How far the whole climb goes forward.
        #[param(unit = "m", range = -1e4..=1e4)]
        advance: f32,
        /// The share of the climb's time that has passed.
        #[param(range = 0.0..=1.0)]
        progress: f32,
    },
    /// The character is in a ground pound.
    Pound {
        /// The part of the pound that it has got to.
        phase: PoundPhase,
        /// What is left of the wind-up or of the recovery.
        #[param(unit = "s", range = 0.0..=1e6)]
        pause: f32,
    },
}

impl MoveState {
    pub fn save(&self) -> SavedMoves {
        SavedMoves {
            mode: self.mode.into(),
            crouched: self.stance.is_crouched,
            sprinting: self.stance.is_sprinting,
            strafing: self.stance.is_strafing,
            air_jumps_used: self.air_jumps_used,
            air_dashes_used: self.dash.air_charges_used,
            dash_cooldown: self.dash.cooldown.seconds_left(),
            steering_lock: self.wall.locked_seconds(),
            hangs_falling: self.hangs_falling,
        }
    }

    pub fn load(saved: &SavedMoves) -> Self {
        let mut moves = Self {
            mode: saved.mode.resumed().unwrap_or_default(),
            stance: Stance {
                is_crouched: saved.crouched,
                is_sprinting: saved.sprinting,
                is_strafing: saved.strafing,
            },
            air_jumps_used: saved.air_jumps_used,
            hangs_falling: saved.hangs_falling,
            ..Self::default()
        };
        moves.dash.air_charges_used = saved.air_dashes_used;
        moves.dash.cooldown = Countdown::of(saved.dash_cooldown);
        moves.wall.steering_lock = Countdown::of(saved.steering_lock);
        moves
    }
}

impl From<Mode> for SavedMode {
    fn from(mode: Mode) -> Self {
        match mode {
            // A slide starts again by itself, once the wall is found.
            Mode::Free | Mode::WallSlide => Self::Free,
            Mode::Dash(dash) => Self::Dash {
                direction: dash.direction.into(),
                progress: dash.progress,
                fall_speed: dash.fall_speed,
            },
            Mode::Hang(hang) => Self::Hang {
                direction: hang.grip.direction.into(),
                wait: hang.wait.seconds_left(),
            },
            Mode::Mantle(mantle) => Self::Mantle {
                direction: mantle.grip.direction.into(),
                rise: mantle.rise,
                advance: mantle.advance,
                progress: mantle.progress,
            },
            Mode::Pound(pound) => Self::Pound {
                phase: pound.phase,
                pause: pound.pause.seconds_left(),
            },
        }
    }
}

impl SavedMode {
    /// `None` for a move that has no direction to go on in.
    fn resumed(self) -> Option<Mode> {
        let grip = |direction: [f32; 3]| {
            let direction = horizontal(direction.into()).normalized()?;
            Some(Grip { body: None, direction })
        };

        Some(match self {
            Self::Free => Mode::Free,
            Self::Dash {
                direction,
                progress,
                fall_speed,
            } => Mode::Dash(DashState {
                direction: Vec3::from(direction).normalized()?,
                progress,
                fall_speed,
            }),
            Self::Hang { direction, wait } => Mode::Hang(HangState {
                grip: grip(direction)?,
                wait: Countdown::of(wait),
            }),
            Self::Mantle {
                direction,
                rise,
                advance,
                progress,
            } => Mode::Mantle(MantleState {
                grip: grip(direction)?,
                rise,
                advance,
                progress,
            }),
            Self::Pound { phase, pause } => Mode::Pound(PoundState {
                phase,
                pause: Countdown::of(pause),
            }),
        })
    }
}
