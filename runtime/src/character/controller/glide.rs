//! Step smoothing: the drawn character trails the capsule's sudden moves, and catches up.
//!
//! Each sudden move is taken off an offset, which then decays exponentially. The drawn position is continuous, and so
//! is its velocity on a flight of stairs.

use feelwright_math::{Digest, Vec3, exp};

use super::settings::Controller;

/// The smoothing time is this many time constants, after which 5% of an offset is left.
const TIME_CONSTANTS: f32 = 3.0;

/// An offset shorter than this, in metres, cannot be seen and is dropped.
const MIN_OFFSET: f32 = 1e-4;

/// How far the drawn character is from the capsule's feet, at the last two ticks.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(super) struct Glide {
    previous: Vec3,
    current: Vec3,
}

impl Glide {
    /// Moves on by a tick in which the capsule made a sudden move, which may be zero.
    pub fn advance(&mut self, settings: &Controller, sudden_move: Vec3, seconds: f32) {
        self.previous = self.current;
        if settings.step_smoothing <= 0.0 {
            self.current = Vec3::ZERO;
            return;
        }

        // The model never trails by more than one sudden move, however fast it takes the stairs.
        let offset = (self.current - sudden_move) * exp(-TIME_CONSTANTS * seconds / settings.step_smoothing);
        let limits = [
            settings.step_height,
            settings.ground_snap,
            settings.foot_correction,
            settings.head_correction,
        ];
        let limit = limits.into_iter().fold(0.0, f32::max);
        let length = offset.length();
        self.current = if length > MIN_OFFSET {
            offset * (limit / length).min(1.0)
        } else {
            Vec3::ZERO
        };
    }

    /// The offset between the previous tick, at 0, and this one, at 1. `None` while there is none.
    pub fn offset(self, blend: f32) -> Option<Vec3> {
        (self != Self::default()).then(|| self.previous.lerp(self.current, blend))
    }
}
