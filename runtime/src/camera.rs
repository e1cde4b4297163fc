//! How a character is followed, and how the picture shakes.

use feelwright_math::{Digest, sin};
use feelwright_params::Param;

/// The camera that follows a character that is being played.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FollowCamera {
    /// From the character.
    #[param(default = 7.0, unit = "m", range = 0.1..=1e4, slider = 2.0..=20.0)]
    pub distance: f32,
    /// Of the point that it looks at, over the character's feet.
    #[param(default = 1.1, unit = "m", range = -100.0..=100.0, slider = 0.0..=3.0)]
    pub height: f32,
    /// How far it trails behind. At 0 it is bolted on.
    #[param(default = 0.15, unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub lag: f32,
    /// Look squarely along -Z, with little perspective.
    pub side_view: bool,
}

#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Shake {
    pub size: f32,
    pub frequency: f32,
    pub duration: f32,
    pub elapsed: f32,
}

impl Shake {
    /// How far it moves the camera now, as it dies away.
    pub fn reach(self, early: f32) -> f32 {
        let left = 1.0 - (self.elapsed - early).max(0.0) / self.duration.max(1e-6);
        if self.elapsed < self.duration {
            self.size * left * left
        } else {
            0.0
        }
    }

    /// To the right and up, some seconds before the end of the tick.
    pub fn offset(self, early: f32) -> [f32; 2] {
        let turns = (self.elapsed - early).max(0.0) * self.frequency * std::f32::consts::TAU;
        [sin(turns * 0.77), sin(turns)].map(|it| it * self.reach(early))
    }
}
