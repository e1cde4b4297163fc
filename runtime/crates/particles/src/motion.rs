//! What moves a particle.

use feelwright_math::wide::{Simd, Wide};
use feelwright_math::{Digest, Quat, Vec3, exp, vec3};

use crate::Bounce;

/// Where something is, and how it is turned.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(crate) struct Place {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Place {
    #[inline]
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(local)
    }

    pub fn inverse(self) -> Self {
        Self {
            position: self.rotation.inverse().rotate(-self.position),
            rotation: self.rotation.inverse(),
        }
    }

    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.nlerp(other.rotation, amount),
        }
    }
}

/// A plane to bounce off, in the space that the particles are in.
#[derive(Clone, Copy)]
pub(crate) struct Plane {
    normal: Vec3,
    height: f32,
    restitution: f32,
    friction: f32,
    kills: bool,
}

impl Plane {
    /// `space` is where the particles' space is in the world.
    pub fn new(bounce: Bounce, space: Place) -> Option<Self> {
        let Bounce::Plane {
            normal,
            height,
            restitution,
            friction,
            kills,
        } = bounce
        else {
            return None;
        };
        let normal = Vec3::from(normal).normalized()?;
        let height = height - normal.dot(space.position);
        Some(Self {
            normal: space.rotation.inverse().rotate(normal),
            height,
            restitution,
            friction,
            kills,
        })
    }

    /// A bit for each lane that is below it.
    #[inline(always)]
    pub fn holds<S: Simd>(self, simd: S, positions: Vec3<Wide<S>>) -> u8 {
        Wide::splat(simd, self.height).above(positions.dot(Vec3::all(simd, self.normal)))
    }

    /// Turns back a particle that has gone through within some seconds. If that kills it, returns how long ago.
    #[inline]
    pub fn meet(self, position: &mut Vec3, velocity: &mut Vec3, seconds: f32) -> Option<f32> {
        let (depth, approach) = (self.height - position.dot(self.normal), -velocity.dot(self.normal));
        if depth <= 0.0 || approach <= 0.0 {
            return None;
        }
        let (ago, along) = ((depth / approach).min(seconds), *velocity + self.normal * approach);
        *position += self.normal * depth - along * ago;
        if self.kills {
            return Some(ago);
        }
        let lost = self.friction * (1.0 + self.restitution) * approach / along.length().max(f32::MIN_POSITIVE);
        *velocity = along * (1.0 - lost).max(0.0) + self.normal * (approach * self.restitution);
        *position += *velocity * ago;
        None
    }
}

/// The exact motion under a steady pull and drag, so that a particle reaches as far at any tick rate.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    decay: f32,
    /// The integral of the decay over the time, and the integral of that.
    once: f32,
    twice: f32,
}

impl Flight {
    pub fn new(drag: f32, seconds: f32) -> Self {
        let (lost, decay) = (drag * seconds, exp(-drag * seconds));
        // The closed forms divide nothing by nothing as the drag goes to zero.
        let (once, twice) = match lost < 0.1 {
            true => (
                1.0 - lost * (0.5 - lost * (1.0 / 6.0 - lost / 24.0)),
                0.5 - lost * (1.0 / 6.0 - lost / 24.0),
            ),
            false => ((1.0 - decay) / lost, (1.0 - (1.0 - decay) / lost) / lost),
        };
        Self {
            decay,
            once: once * seconds,
            twice: twice * seconds * seconds,
        }
    }

    #[inline]
    pub fn apply(self, position: &mut Vec3, velocity: &mut Vec3, pull: Vec3) {
        *position += *velocity * self.once + pull * self.twice;
        *velocity = *velocity * self.decay + pull * self.once;
    }

    /// The same in lanes: the new positions and velocities.
    #[inline(always)]
    pub fn of_lanes<S: Simd>(self, [position, velocity, pull]: [Vec3<Wide<S>>; 3]) -> [Vec3<Wide<S>>; 2] {
        let (decay, once, twice) = (pull.x.like(self.decay), pull.x.like(self.once), pull.x.like(self.twice));
        [
            position + (velocity * once + pull * twice),
            (velocity * decay + pull * once).flushed(),
        ]
    }
}

/// Like a sine with a period of 1, from two parabolas.
#[inline(always)]
fn wave<S: Simd>(turns: Wide<S>) -> Wide<S> {
    let centred = turns - turns.floor() - 0.5;
    centred * 8.0 * (centred.abs() * 2.0 - 1.0)
}

/// A swirling field. No component depends on its own axis, so it neither gathers particles nor scatters them.
#[inline(always)]
pub(crate) fn swirl<S: Simd>(Vec3 { x, y, z }: Vec3<Wide<S>>, drift: f32) -> Vec3<Wide<S>> {
    vec3(
        wave(y - drift) + wave(z * 1.3 + y * 0.4 + 2.0 * drift + 0.3),
        wave(z + drift + 0.6) + wave(x * 1.3 + z * 0.4 - 2.0 * drift),
        wave(x + drift + 0.1) + wave(y * 1.3 + x * 0.4 - 3.0 * drift + 0.7),
    ) * x.like(0.5)
}
