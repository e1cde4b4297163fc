use std::f32::consts::TAU;

use crate::{Digest, Vec3, cos, lerp, sin, vec3};

/// A small random generator (SplitMix64). Its sequence is part of what a preset does, so it never changes.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub struct Rng(u64);

impl Rng {
    /// The same seed always gives the same sequence.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Evenly spread between two numbers.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        lerp(low, high, self.unit())
    }

    /// From 0 up to, but not including, `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    /// A unit vector, evenly spread over the directions within `radians` of +Y.
    pub fn direction(&mut self, radians: f32) -> Vec3 {
        let up = self.between(cos(radians), 1.0);
        let (out, around) = ((1.0 - up * up).max(0.0).sqrt(), self.unit() * TAU);
        vec3(out * cos(around), up, out * sin(around))
    }
}
