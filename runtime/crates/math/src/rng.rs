//! The simulation's random numbers.

use std::f32::consts::TAU;

use crate::{Digest, Vec3, cos, lerp, sin, vec3};

/// A small random generator (SplitMix64). Its sequence is part of what a preset does, so it never changes.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub struct Rng(u64);

impl Rng {
    /// Makes a generator. The same seed always gives the same sequence.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Draws 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        // The constants are SplitMix64's: a step of 2⁶⁴ over the golden ratio, and then its mixing function.
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Draws a number uniformly from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        // An `f32` holds 24 bits exactly, so the result never rounds up to 1.
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Draws a number uniformly between two others.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        lerp(low, high, self.unit())
    }

    /// Draws an integer from 0 up to, but not including, `count`.
    pub fn below(&mut self, count: usize) -> usize {
        // Multiply by a 32-bit fraction, which needs no division.
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    /// Draws a unit vector uniformly from the cone within `radians` of +Y.
    pub fn direction(&mut self, radians: f32) -> Vec3 {
        // Equal slices of a sphere's height have equal areas, so a uniform height is uniform over the cap.
        let height = self.between(cos(radians), 1.0);
        let radius = (1.0 - height * height).max(0.0).sqrt();
        let azimuth = self.unit() * TAU;
        vec3(radius * cos(azimuth), height, radius * sin(azimuth))
    }
}
