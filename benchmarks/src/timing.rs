//! Clocks and threads.

use std::time::Instant;

/// Runs some work where Feelwright finds so many threads.
pub fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .build()
        .expect("threads can be started")
        .install(work)
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The least seconds that each of several pieces of work takes, when they take turns.
pub fn race<const N: usize>(repeats: usize, mut works: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut least = [f64::MAX; N];
    for _ in 0..repeats {
        works
            .iter_mut()
            .zip(&mut least)
            .for_each(|(work, least)| *least = least.min(seconds(work)));
    }
    least
}
