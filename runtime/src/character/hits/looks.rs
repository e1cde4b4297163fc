//! A flash of colour, and squash and stretch. Both are only drawn, and go on through a character's freeze.

use std::f32::consts::PI;

use feelwright_math::{Persist, Vec3, cos, vec3};

/// A squash swings through this many half turns as it dies away: squashed, stretched, and a little squashed again.
const SQUASH_HALF_TURNS: f32 = 2.5;

/// The time through an effect that dies away.
#[derive(Clone, Copy, Debug, Default, Persist)]
struct Fade {
    /// The share of the duration that is left, at the previous tick and at this one.
    left: [f32; 2],
    duration: f32,
}

impl Fade {
    fn lasting(duration: f32) -> Self {
        Self {
            left: [1.0; 2],
            duration,
        }
    }

    fn advance(&mut self, seconds: f32) {
        let [_, left] = self.left;
        self.left = [
            left,
            if left > 0.0 {
                (left - seconds / self.duration).max(0.0)
            } else {
                0.0
            },
        ];
    }

    fn left_at(self, blend: f32) -> f32 {
        self.left[0] + (self.left[1] - self.left[0]) * blend
    }
}

#[derive(Clone, Copy, Debug, Default, Persist)]
pub(in crate::character) struct Looks {
    flash_color: [f32; 4],
    flash: Fade,
    squash_amount: f32,
    squash: Fade,
}

impl Looks {
    pub fn start_flash(&mut self, color: [f32; 4], duration: f32) {
        self.flash_color = color;
        self.flash = Fade::lasting(duration);
    }

    pub fn start_squash(&mut self, amount: f32, duration: f32) {
        self.squash_amount = amount;
        self.squash = Fade::lasting(duration);
    }

    pub fn advance(&mut self, seconds: f32) {
        self.flash.advance(seconds);
        self.squash.advance(seconds);
    }

    /// The flash's colour in sRGB, and the share of the character's own colour that it covers.
    pub fn flash(&self, blend: f32) -> [f32; 4] {
        let [red, green, blue, strength] = self.flash_color;
        [red, green, blue, strength * self.flash.left_at(blend)]
    }

    /// The scale along the world's axes, which keeps the character's volume. `None` while there is no squash.
    pub fn scale(&self, blend: f32) -> Option<Vec3> {
        let left = self.squash.left_at(blend);
        (left > 0.0).then(|| {
            let height = 1.0 - self.squash_amount * left * left * cos((1.0 - left) * SQUASH_HALF_TURNS * PI);
            let width = 1.0 / height.sqrt();
            vec3(width, height, width)
        })
    }
}
