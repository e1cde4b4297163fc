//! Finds out whether sharing a tick between threads pays on this machine, as it is loaded now.
//!
//! A tick's threads wait for each other hundreds of times. If another program has a core, one of them is often
//! interrupted, all the others wait, and one thread alone is faster. So the governor times a few ticks the other way
//! now and then, and keeps the faster way. It reads a clock, but no result depends on the number of threads.

use std::time::Duration;

// These were chosen by trial.
/// Ticks are timed in spells of so many, since only some of them are interrupted.
const SPELL_TICKS: u32 = 6;
/// After a trial that loses, the next waits this many times as long.
const BACKOFF: u32 = 5;
/// The most spells between two trials, which is about twelve seconds at 60 Hz.
const MAX_INTERVAL: u32 = 125;

/// Chooses for each tick whether some work uses threads.
#[derive(Debug)]
pub struct Governor {
    /// Whether the way that won the last trial uses threads.
    prefers_threads: bool,
    /// The spells between two trials, and how many of them are left. With none left, this spell is a trial.
    interval: u32,
    spells_to_trial: u32,
    spell: Spell,
    /// The cost of the last spell on one thread, and of the last with threads. It is infinite until there has been one.
    costs: [f32; 2],
}

/// The ticks so far of a spell.
#[derive(Debug, Default)]
struct Spell {
    ticks: u32,
    /// The sum of their seconds for each unit of their load.
    cost: f32,
}

impl Default for Governor {
    fn default() -> Self {
        Self {
            prefers_threads: true,
            interval: 1,
            spells_to_trial: 1,
            spell: Spell::default(),
            costs: [f32::INFINITY; 2],
        }
    }
}

impl Governor {
    /// Whether the next tick should use threads.
    pub fn uses_threads(&self) -> bool {
        self.prefers_threads != self.is_in_trial()
    }

    fn is_in_trial(&self) -> bool {
        self.spells_to_trial == 0
    }

    /// Takes in how long a tick of some load took, the way that [`Self::uses_threads`] said.
    pub fn record_tick(&mut self, duration: Duration, load: usize) {
        self.spell.ticks += 1;
        self.spell.cost += duration.as_secs_f32() / load as f32;

        // A trial ends as soon as it can no longer win.
        let preferred_cost = self.costs[usize::from(self.prefers_threads)];
        let has_lost = self.is_in_trial() && self.spell.cost >= preferred_cost;
        if self.spell.ticks < SPELL_TICKS && !has_lost {
            return;
        }
        let Spell { ticks, cost } = std::mem::take(&mut self.spell);
        self.costs[usize::from(self.uses_threads())] = cost * SPELL_TICKS as f32 / ticks as f32;

        if self.is_in_trial() {
            self.prefers_threads ^= !has_lost;
            self.interval = if has_lost {
                (self.interval * BACKOFF).min(MAX_INTERVAL)
            } else {
                1
            };
            self.spells_to_trial = self.interval;
        } else {
            // Threads that have become slower than one thread was are put on trial at once.
            let [on_one_thread, with_threads] = self.costs;
            let is_suspect = self.prefers_threads && with_threads > on_one_thread;
            self.spells_to_trial = if is_suspect { 0 } else { self.spells_to_trial - 1 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs ticks that take 1,000 µs on one thread, and returns their mean in microseconds.
    fn mean_tick(governor: &mut Governor, ticks: u64, with_threads: impl Fn(u64) -> u64) -> u64 {
        let mut total = 0;
        for tick in 0..ticks {
            let microseconds = if governor.uses_threads() {
                with_threads(tick)
            } else {
                1000
            };
            governor.record_tick(Duration::from_micros(microseconds), 5000);
            total += microseconds;
        }
        total / ticks
    }

    #[test]
    fn it_follows_whichever_way_is_faster_at_little_cost() {
        let mut governor = Governor::default();
        let on_idle_cores = |_| 600;
        let with_interruptions = |tick| if tick % 3 == 0 { 4000 } else { 600 };

        assert!(mean_tick(&mut governor, 2000, on_idle_cores) < 610);
        assert!(mean_tick(&mut governor, 2000, with_interruptions) < 1020);

        // It takes up threads again at its next trial.
        mean_tick(&mut governor, 800, on_idle_cores);
        assert!(mean_tick(&mut governor, 2000, on_idle_cores) < 610);
    }
}
