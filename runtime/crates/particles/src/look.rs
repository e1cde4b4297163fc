//! What a particle looks like.

use feelwright_math::{Vec3, lerp};

use crate::pool::Particle;
use crate::{Blending, Emitter};

/// One particle, ready to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// In world space, at the end of the tick.
    pub position: [f32; 3],
    /// In metres a second.
    pub velocity: [f32; 3],
    /// Its width, in metres.
    pub size: f32,
    /// Red, green and blue in sRGB, and opacity.
    pub color: [f32; 4],
    /// Multiplies the colour once that is linear.
    pub brightness: f32,
    /// How it mixes with what is behind it.
    pub blending: Blending,
    /// Seconds since its birth.
    pub age: f32,
    /// The share of its life that is left: 1 at birth and 0 at death.
    pub remaining: f32,
}

impl Sprite {
    pub(crate) fn new(emitter: &Emitter, particle: Particle) -> Self {
        let Particle { position, velocity, age, lifetime, size } = particle;
        let spent = age / lifetime;
        let [scale] = curve(emitter.size_over_life.iter().map(|key| (key.at, [key.value])), spent);
        Self {
            position: position.into(),
            velocity: velocity.into(),
            size: size * scale,
            color: curve(emitter.color_over_life.iter().map(|key| (key.at, key.color.0)), spent),
            brightness: emitter.brightness,
            blending: emitter.blending,
            age,
            remaining: 1.0 - spent,
        }
    }

    /// Where it was a moment before the end of the tick, for drawing between ticks.
    pub fn position_before(&self, seconds: f32) -> [f32; 3] {
        (Vec3::from(self.position) - Vec3::from(self.velocity) * seconds.min(self.age)).into()
    }
}

/// The value between the nearest keys on either side, which may be in any order. With no keys it is all ones.
fn curve<const N: usize>(keys: impl Iterator<Item = (f32, [f32; N])> + Clone, at: f32) -> [f32; N] {
    let before = keys.clone().filter(|key| key.0 <= at).max_by(|a, b| a.0.total_cmp(&b.0));
    let after = keys.filter(|key| key.0 > at).min_by(|a, b| a.0.total_cmp(&b.0));
    match (before, after) {
        (Some(from), Some(to)) => std::array::from_fn(|i| lerp(from.1[i], to.1[i], (at - from.0) / (to.0 - from.0))),
        (one, other) => one.or(other).map_or([1.0; N], |key| key.1),
    }
}
