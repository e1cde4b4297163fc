//! A world's clock.

use feelwright_math::Digest;

/// Counts ticks, both with and without those that a hit-stop held still.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct TickCounter {
    total: u64,
    simulated: u64,
}

impl TickCounter {
    pub fn at(total: u64, simulated: u64) -> Self {
        Self { total, simulated }
    }

    pub fn set_total(&mut self, total: u64) {
        self.total = total;
    }

    /// Every tick that has passed. Commands and takes are timed by this.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The ticks in which the world moved. Whatever must pause for a hit-stop is timed by this.
    pub fn simulated(&self) -> u64 {
        self.simulated
    }

    pub fn count_simulated_tick(&mut self) {
        self.total += 1;
        self.simulated += 1;
    }

    pub fn count_held_tick(&mut self) {
        self.total += 1;
    }
}
