//! What a particle looks like.

use feelwright_math::{Vec3, lerp};

use crate::pool::{Particle, Traits};
use crate::{Emitter, Picture};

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
    /// Degrees anticlockwise, as the camera sees it.
    pub angle: f32,
    /// Of its emitter's flipbook, from 0.
    pub frame: u32,
    /// From 0 to 1. It differs between particles and never changes.
    pub variation: f32,
    /// Seconds since its birth.
    pub age: f32,
    /// The share of its life that is left: 1 at birth and 0 at death.
    pub remaining: f32,
}

impl Sprite {
    pub(crate) fn new(emitter: &Emitter, particle: Particle) -> Self {
        let Particle {
            position,
            velocity,
            age,
            lifetime,
            traits: Traits { size, angle, spin },
        } = particle;
        let spent = (age / lifetime).min(1.0);
        let frame = match emitter.picture {
            Picture::Image {
                columns,
                rows,
                frame_rate: Some(rate),
                ..
            } => (age * rate) as u32 % (columns * rows).max(1),
            Picture::Image { columns, rows, .. } => {
                ((spent * (columns * rows) as f32) as u32).min((columns * rows).max(1) - 1)
            }
            _ => 0,
        };
        let bits = (lifetime.to_bits() ^ size.to_bits().rotate_left(11) ^ angle.to_bits().rotate_left(22))
            .wrapping_mul(0x9e37_79b9);
        Self {
            position: position.into(),
            velocity: velocity.into(),
            size: size * emitter.size_at(spent),
            color: emitter.color_at(spent),
            angle: angle + spin * age,
            frame,
            variation: (bits >> 16) as f32 / 65536.0,
            age,
            remaining: 1.0 - spent,
        }
    }

    /// Where it was a moment before the end of the tick, for drawing between ticks.
    pub fn position_before(&self, seconds: f32) -> [f32; 3] {
        (Vec3::from(self.position) - Vec3::from(self.velocity) * seconds.min(self.age)).into()
    }
}

impl Emitter {
    /// The factor on a particle's size, when a share of its life is spent.
    pub fn size_at(&self, spent: f32) -> f32 {
        curve(self.size_over_life.iter().map(|key| (key.at, [key.value])), spent)[0]
    }

    /// A particle's colour in sRGB and its opacity, when a share of its life is spent.
    pub fn color_at(&self, spent: f32) -> [f32; 4] {
        curve(self.color_over_life.iter().map(|key| (key.at, key.color.0)), spent)
    }
}

/// The value between the nearest keys on either side, which may be in any order. With no keys it is all ones.
#[inline]
fn curve<const N: usize>(keys: impl Iterator<Item = (f32, [f32; N])>, at: f32) -> [f32; N] {
    let (mut from, mut to) = ((f32::MIN, [1.0; N]), (f32::MAX, [1.0; N]));
    for key in keys {
        match key.0 <= at {
            true if key.0 >= from.0 => from = key,
            false if key.0 < to.0 => to = key,
            _ => {}
        }
    }
    match (from.0 > f32::MIN, to.0 < f32::MAX) {
        (true, true) => std::array::from_fn(|i| lerp(from.1[i], to.1[i], (at - from.0) / (to.0 - from.0))),
        (true, false) => from.1,
        (false, _) => to.1,
    }
}
