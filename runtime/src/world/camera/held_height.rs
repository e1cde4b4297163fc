//! Holding the camera's height while its character is in the air. This is also known as platform snapping.

use feelwright_math::Persist;

use super::spring::Spring;
use super::subject::Subject;
use crate::scene::HoldHeight;

#[derive(Clone, Copy, Debug, Persist)]
pub(super) struct HeldHeight {
    /// The height of the last ground, or of where a long climb or fall has dragged that.
    level: f32,
    /// What the camera has still to make up of the changes of level at landings.
    remainder: Spring,
    was_holding: bool,
}

impl HeldHeight {
    pub fn at(level: f32) -> Self {
        Self {
            level,
            remainder: Spring::default(),
            was_holding: false,
        }
    }

    /// Advances by some seconds, and returns the height to follow in place of that of the character's feet.
    pub fn step(&mut self, settings: &HoldHeight, subject: &Subject, seconds: f32) -> f32 {
        let feet = subject.feet.y;
        let is_holding = settings.enabled && subject.is_airborne;
        if is_holding {
            self.level = self.level.max(feet - settings.max_rise).min(feet + settings.max_fall);
        } else {
            if self.was_holding {
                self.remainder.value += self.level - feet;
            }
            self.level = feet;
        }
        self.was_holding = is_holding;

        self.remainder.step(0.0, settings.ease_time, seconds);
        self.level + self.remainder.value
    }
}
