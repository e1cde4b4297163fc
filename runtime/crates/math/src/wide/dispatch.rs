//! Chooses the instruction set at run time.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Level;

static FORCE_BASELINE: AtomicBool = AtomicBool::new(false);

/// Restricts the whole process to the instructions that every processor of its architecture has, so that a test can
/// compare their results with those of the best ones.
pub fn hold_to_baseline(on: bool) {
    FORCE_BASELINE.store(on, Ordering::Relaxed);
}

/// The instruction set that [`vectorised!`](crate::vectorised) uses.
#[doc(hidden)]
#[inline]
pub fn level() -> Level {
    if FORCE_BASELINE.load(Ordering::Relaxed) {
        Level::baseline()
    } else {
        Level::new()
    }
}

/// Runs an expression with a token for the best instruction set: `vectorised!(simd => work(simd))`.
#[macro_export]
macro_rules! vectorised {
    ($simd:pat => $work:expr) => {
        $crate::wide::dispatch!($crate::wide::level(), $simd => $work)
    };
}
