//! The tint and the scale that one playing of an effect is given.

use feelwright_math::{Digest, Hasher, Persist};

/// How one playing differs from its effect's settings.
#[derive(Clone, Copy, Debug, PartialEq, Persist)]
pub(crate) struct Style {
    /// Multiplies each sprite's sRGB colour and opacity.
    pub tint: [f32; 4],
    /// Multiplies each new particle's offset, speed and size.
    pub scale: f32,
}

impl Style {
    /// The effect as it is authored.
    pub const PLAIN: Self = Self {
        tint: [1.0; 4],
        scale: 1.0,
    };

    #[inline]
    pub fn tinted(&self, color: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|channel| color[channel] * self.tint[channel])
    }
}

impl Digest for Style {
    /// The plain style adds nothing to the hash, so a run that uses no other matches the takes of every release.
    fn digest(&self, hasher: &mut Hasher) {
        if *self != Self::PLAIN {
            self.tint.digest(hasher);
            self.scale.digest(hasher);
        }
    }
}
