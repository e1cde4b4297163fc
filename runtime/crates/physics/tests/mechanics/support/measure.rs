//! Measurements of recorded values, and assertions with a tolerance.

use super::DEFAULT_TICK_RATE;

/// The local maxima of a recording, in order.
pub fn peaks(values: &[f32]) -> Vec<f32> {
    let mut peaks = Vec::new();
    for &[before, value, after] in values.array_windows() {
        if before < value && value >= after {
            peaks.push(value);
        }
    }
    peaks
}

/// The period of an oscillation that was recorded at the default tick rate, in seconds. It is the mean time between
/// downward crossings of `level`.
pub fn period(values: &[f32], level: f32) -> f32 {
    let mut crossing_times = Vec::new();
    for (tick, &[before, after]) in values.array_windows().enumerate() {
        if before > level && after <= level {
            // Interpolate within the tick, since the tolerances are shorter than a tick.
            let fraction = (before - level) / (before - after);
            crossing_times.push((tick as f32 + fraction) / DEFAULT_TICK_RATE);
        }
    }

    let cycles = crossing_times.len() - 1;
    (crossing_times[cycles] - crossing_times[0]) / cycles as f32
}

pub fn maximum(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}

pub fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    length(std::array::from_fn(|axis| from[axis] - to[axis]))
}

pub fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|component| component * component).sum::<f32>().sqrt()
}

#[track_caller]
pub fn assert_near(got: f32, expected: f32, tolerance: f32) {
    assert!(
        (got - expected).abs() <= tolerance,
        "got {got}, expected {expected} ± {tolerance}"
    );
}

/// Asserts that two points or vectors are no more than `tolerance` apart.
#[track_caller]
pub fn assert_vector_near(got: [f32; 3], expected: [f32; 3], tolerance: f32) {
    assert!(
        distance(got, expected) <= tolerance,
        "got {got:?}, expected {expected:?} ± {tolerance}"
    );
}
