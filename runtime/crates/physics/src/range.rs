//! How far from the origin the simulation can be trusted.
//!
//! A position is an `f32`, so it moves in steps that grow with its distance from the origin. A body that would move by
//! less than half a step in a tick does not move at all.

/// The range along each axis, in metres. Within it, a step is at most a quarter of a millimetre.
const RANGE: f32 = 4000.0;

/// Describes a position that is beyond the range, in words that follow "is".
#[doc(hidden)]
pub fn range_warning(position: [f32; 3]) -> Option<String> {
    let distance = position.into_iter().map(f32::abs).fold(0.0, f32::max);
    (distance > RANGE).then(|| {
        let step_millimetres = (distance.next_up() - distance) * 1000.0;
        format!(
            "more than {RANGE} m from the origin, where positions move in steps of {step_millimetres:.1} mm and slow \
             motion is lost"
        )
    })
}
