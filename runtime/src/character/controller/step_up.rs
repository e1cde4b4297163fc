//! Walking up a step, by three casts: up, forward and down.
//!
//! The capsule is raised by `step_height`, slid along the displacement, and lowered again. The step is taken if
//! the capsule ends higher than it began, on walkable ground, with `contact.y ≤ ground.y + step_height`. Heights are
//! those of the points of contact, since the capsule's round end can rest on an edge well above its lowest point.

use feelwright_math::Vec3;

use super::capsule::SKIN;
use super::collide_and_slide::{Slide, Support, collide_and_slide};
use super::ground::snap_to_ground;
use super::shape_cast::CapsuleCaster;

/// The least distance that the raised capsule goes forward. However slowly it walks, it must get past its skin to
/// find the ledge under it. The factor is chosen by trial.
const MIN_FORWARD_DISTANCE: f32 = 2.5 * SKIN;

/// Heights that differ by less than this, in metres, count as equal.
const HEIGHT_TOLERANCE: f32 = 1e-3;

/// Tries to make a horizontal displacement over a ledge. `ground_height` is the Y of the contact underfoot.
pub(super) fn step_up(
    caster: &CapsuleCaster,
    start: Vec3,
    displacement: Vec3,
    velocity: Vec3,
    ground_height: f32,
    step_height: f32,
) -> Option<Slide> {
    // Go up, as far as any ceiling allows.
    let rise = caster.cast(start, Vec3::Y, step_height + SKIN).distance.max(0.0);
    let raised = start + Vec3::Y * rise;

    // Go forward, and then down.
    let forward = displacement.normalized()? * displacement.length().max(MIN_FORWARD_DISTANCE);
    let slide = collide_and_slide(caster, raised, forward, velocity, Support::Grounded);
    let snap = snap_to_ground(caster, slide.position, rise + SKIN)?;

    let is_low_enough = snap.ground.height <= ground_height + step_height + HEIGHT_TOLERANCE;
    let has_climbed = snap.position.y > start.y + HEIGHT_TOLERANCE;
    (is_low_enough && has_climbed).then_some(Slide {
        position: snap.position,
        ..slide
    })
}
