//! A particle in the form that a renderer draws.

use feelwright_math::Vec3;

use crate::pool::{Particle, RenderAttributes};
use crate::style::Style;
use crate::transform::RigidTransform;
use crate::{Emitter, Picture, Space};

/// One particle, ready to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The position in world space, at the end of the tick.
    pub position: [f32; 3],
    /// The velocity in world space, in metres a second.
    pub velocity: [f32; 3],
    /// The width, in metres.
    pub size: f32,
    /// Red, green and blue in sRGB, and opacity.
    pub color: [f32; 4],
    /// The rotation in degrees anticlockwise, as the camera sees it.
    pub angle: f32,
    /// The frame of the emitter's flipbook to show, counted from 0.
    pub frame: u32,
    /// A number from 0 to 1 that differs between particles, and stays the same for each one's whole life.
    pub variation: f32,
    /// Seconds since the particle's birth.
    pub age: f32,
    /// The share of the particle's life that is left: 1 at birth and 0 at death.
    pub remaining: f32,
}

impl Sprite {
    /// The sprite of a particle that is in world space.
    #[inline]
    fn new(emitter: &Emitter, particle: Particle) -> Self {
        let RenderAttributes { size, angle, spin } = particle.attributes;
        let life_spent = (particle.age / particle.lifetime).min(1.0);
        Self {
            position: particle.position.into(),
            velocity: particle.velocity.into(),
            size: size * emitter.size_at(life_spent),
            color: emitter.color_at(life_spent),
            angle: angle + spin * particle.age,
            frame: flipbook_frame(&emitter.picture, particle.age, life_spent),
            variation: variation(&particle),
            age: particle.age,
            remaining: 1.0 - life_spent,
        }
    }

    /// The position some seconds before the end of the tick, for drawing between ticks. It is extrapolated back along
    /// the velocity, but never to before the particle's birth.
    pub fn position_before(&self, seconds: f32) -> [f32; 3] {
        let travelled = Vec3::from(self.velocity) * seconds.min(self.age);
        (Vec3::from(self.position) - travelled).into()
    }
}

/// What turns the particles of one instance into sprites, besides their emitter's settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpriteContext {
    /// The effect's transform at the start of the last step.
    pub previous_transform: RigidTransform,
    /// The effect's transform at the end of the last step.
    pub transform: RigidTransform,
    /// The length of the last step.
    pub step_seconds: f32,
    pub style: Style,
}

impl SpriteContext {
    /// The sprite of a particle that is in simulation space. The renderer's `particle_pools.wgsl` does the same.
    pub fn sprite(&self, emitter: &Emitter, mut particle: Particle) -> Sprite {
        if !emitter.speed_over_life.is_empty() {
            particle.velocity = particle.velocity * emitter.speed_at(particle.age / particle.lifetime);
        }
        let in_world = match emitter.space {
            Space::World => particle,
            Space::Local => self.local_to_world(particle),
        };
        let mut sprite = Sprite::new(emitter, in_world);
        sprite.color = self.style.tinted(sprite.color);
        sprite
    }

    /// Maps a particle from the effect's space into world space.
    #[inline]
    fn local_to_world(&self, particle: Particle) -> Particle {
        let position = self.transform.transform_point(particle.position);

        // The velocity includes the effect's own motion at this point, for stretching and for drawing between ticks.
        let displacement = position - self.previous_transform.transform_point(particle.position);
        let effect_velocity = displacement * (1.0 / self.step_seconds);
        Particle {
            position,
            velocity: self.transform.transform_vector(particle.velocity) + effect_velocity,
            ..particle
        }
    }
}

/// The frame to show for a particle that is `age` seconds old, which is the share `life_spent` of its life.
#[inline]
fn flipbook_frame(picture: &Picture, age: f32, life_spent: f32) -> u32 {
    match *picture {
        Picture::Round | Picture::Puff | Picture::Ring => 0,
        Picture::Image {
            columns,
            rows,
            frame_rate,
            ..
        } => {
            let frame_count = (columns * rows).max(1);
            match frame_rate {
                // A flipbook with a rate loops, and one without plays once over the particle's life.
                Some(rate) => (age * rate) as u32 % frame_count,
                None => ((life_spent * frame_count as f32) as u32).min(frame_count - 1),
            }
        }
    }
}

/// Hashes values that were drawn at random at a particle's birth into a number from 0 to 1, so that the pool need not
/// store one.
#[inline]
pub(crate) fn variation(particle: &Particle) -> f32 {
    /// 2³² divided by the golden ratio: the multiplier of Fibonacci hashing.
    const MULTIPLIER: u32 = 0x9e37_79b9;

    // Each value is rotated by a further third of the word, so that equal values do not cancel.
    let RenderAttributes { size, angle, .. } = particle.attributes;
    let combined = particle.lifetime.to_bits() ^ size.to_bits().rotate_left(11) ^ angle.to_bits().rotate_left(22);

    // The high bits of the product are the well mixed ones.
    let high_bits = combined.wrapping_mul(MULTIPLIER) >> 16;
    high_bits as f32 / 65536.0
}
