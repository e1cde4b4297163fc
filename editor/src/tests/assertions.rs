//! Assertions about numbers and pictures, which say what they got when they fail.

use std::fmt::Debug;

/// A picture's pixels, as RGBA.
pub type Picture = Vec<[u8; 4]>;

/// Two pixels clearly differ if a channel differs by more than this.
const PIXEL_TOLERANCE: u8 = 24;

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() < tolerance,
        "got {actual}, which is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_above<T: Debug + PartialOrd>(actual: T, bound: T) {
    assert!(actual > bound, "got {actual:?}, which is not above {bound:?}");
}

#[track_caller]
pub fn assert_below<T: Debug + PartialOrd>(actual: T, bound: T) {
    assert!(actual < bound, "got {actual:?}, which is not below {bound:?}");
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// How many pixels clearly differ between two pictures.
pub fn changed_pixels(one: &Picture, other: &Picture) -> usize {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > PIXEL_TOLERANCE);
    one.iter().zip(other).filter(differs).count()
}
