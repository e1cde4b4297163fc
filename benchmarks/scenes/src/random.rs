//! Random numbers that are the same for every engine and every build.

/// A 32-bit linear congruential generator.
pub struct Lcg {
    state: u32,
}

impl Lcg {
    const MULTIPLIER: u32 = 1_664_525;
    const INCREMENT: u32 = 1_013_904_223;

    pub fn new(seed: u32) -> Self {
        Self { state: seed }
    }

    /// Returns a number from 0 up to 1, made of the high 24 bits, which are the most random.
    #[inline]
    pub fn next_unit(&mut self) -> f32 {
        self.state = self.state.wrapping_mul(Self::MULTIPLIER).wrapping_add(Self::INCREMENT);
        (self.state >> 8) as f32 / (1 << 24) as f32
    }

    /// Returns a number from `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.next_unit()
    }
}
