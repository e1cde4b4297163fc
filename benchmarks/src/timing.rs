//! Times work, and sets the number of threads that it may use.

use std::time::Instant;

/// Runs some work in a Rayon pool of `count` threads, which is where Feelwright looks for its own.
pub fn with_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .build()
        .expect("threads can be started");
    pool.install(work)
}

pub fn elapsed_seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Returns the least seconds that each of several workloads takes, over some repeats. The workloads take turns, so that
/// a slow spell of the machine falls on them all.
pub fn best_seconds<const N: usize>(repeats: usize, mut workloads: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..repeats {
        for (workload, best) in workloads.iter_mut().zip(&mut best) {
            *best = best.min(elapsed_seconds(workload));
        }
    }
    best
}

/// Does some work a number of times.
pub fn repeat(count: usize, mut work: impl FnMut()) {
    for _ in 0..count {
        work();
    }
}
