//! Small tools that the whole editor uses.

mod cached_job;
mod job;
pub mod moves;
pub mod text;

pub use cached_job::{CachedJob, results_with_ghost};
pub use job::{Job, Poll, Progress, Waker};

/// The default of a type, with some fields changed.
///
/// Preset types are `#[non_exhaustive]`, so struct update syntax does not work on them outside their crates.
macro_rules! with {
    ($type:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut made = <$type>::default();
        $(made.$field = $value;)*
        made
    }};
}
pub(crate) use with;

/// A number, rounded to so many significant decimal digits.
pub fn round_to_digits(number: f32, digits: usize) -> f32 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
