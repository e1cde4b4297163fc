//! Turbulence: a divergence-free acceleration field that is a sum of travelling waves.
//!
//! No component of the field depends on its own coordinate, so the divergence is zero and the field stirs particles
//! without gathering or scattering them.

use feelwright_math::wide::{Simd, Wide};
use feelwright_math::{Vec3, vec3};

use crate::Emitter;

/// How many times a second the field's pattern repeats. Chosen by trial.
const CYCLES_PER_SECOND: f64 = 0.4;

/// The frequencies of each component's second wave along its two axes, relative to the first wave's. They are not whole
/// numbers, so that the two waves do not line up into an obvious grid. Chosen by trial.
const MAJOR_FREQUENCY: f32 = 1.3;
const MINOR_FREQUENCY: f32 = 0.4;

/// An emitter's turbulence at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Turbulence {
    /// The greatest acceleration along each axis, in m/s².
    strength: f32,
    /// Waves per metre.
    frequency: f32,
    /// How far the pattern is through its cycle, from 0 to 1.
    phase: f32,
}

impl Turbulence {
    /// The emitter's field `time` seconds after its effect started.
    pub fn new(emitter: &Emitter, time: f64) -> Self {
        Self {
            strength: emitter.turbulence,
            frequency: 1.0 / emitter.swirl_size,
            // Wrapping before narrowing to `f32` keeps the phase precise however long the effect plays.
            phase: (time * CYCLES_PER_SECOND).fract() as f32,
        }
    }

    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.strength > 0.0
    }

    /// The acceleration at each lane's position.
    #[inline(always)]
    pub fn acceleration<S: Simd>(&self, simd: S, position: Vec3<Wide<S>>) -> Vec3<Wide<S>> {
        let Vec3 { x, y, z } = position * Wide::splat(simd, self.frequency);
        let phase = self.phase;

        // Each wave travels a whole number of periods in a cycle, so the field does not jump when the phase wraps.
        // The constant offsets are arbitrary, and only keep the waves out of step with each other.
        let first = vec3(wave(y - phase), wave(z + phase + 0.6), wave(x + phase + 0.1));
        let second = vec3(
            wave(z * MAJOR_FREQUENCY + y * MINOR_FREQUENCY + 2.0 * phase + 0.3),
            wave(x * MAJOR_FREQUENCY + z * MINOR_FREQUENCY - 2.0 * phase),
            wave(y * MAJOR_FREQUENCY + x * MINOR_FREQUENCY - 3.0 * phase + 0.7),
        );

        let average = (first + second) * Wide::splat(simd, 0.5);
        average * Wide::splat(simd, self.strength)
    }
}

/// Approximates `sin(2π turns)` with one parabola for each half of the period.
#[inline(always)]
fn wave<S: Simd>(turns: Wide<S>) -> Wide<S> {
    let centred = turns - turns.floor() - 0.5;
    centred * 8.0 * (centred.abs() * 2.0 - 1.0)
}
