//! Walking up a step, by three casts: up, forward and down.
//!
//! The capsule is raised by `step_height`, slid along the displacement, and lowered again. The step is taken if
//! the capsule ends higher than it began, on walkable ground, with `contact.y ≤ ground.y + step_height`. Heights are
//! those of the points of contact, since the capsule's round end can rest on an edge well above its lowest point.

use feelwright_math::Vec3;

use super::capsule::SKIN;
use super::collide_and_slide::{Slide, Support, collide_and_slide};
use super::ground::{GroundSnap, snap_to_ground};
use super::motion::horizontal;
use super::shape_cast::CapsuleCaster;

/// The least distance ahead at which a ledge is looked for. However slowly the capsule walks, a cast must get past its
/// skin to find the ledge under it. The factor is chosen by trial.
const MIN_FORWARD_DISTANCE: f32 = 2.5 * SKIN;

/// Heights that differ by less than this, in metres, count as equal.
const HEIGHT_TOLERANCE: f32 = 1e-3;

/// A move over a ledge.
pub(super) struct Step {
    /// The move forward, at the raised height.
    pub slide: Slide,
    pub snap: GroundSnap,
}

/// Tries to make a horizontal displacement over a ledge. `ground_height` is the Y of the contact underfoot.
pub(super) fn step_up(
    caster: &CapsuleCaster,
    start: Vec3,
    displacement: Vec3,
    velocity: Vec3,
    ground_height: f32,
    step_height: f32,
) -> Option<Step> {
    // Go up, as far as any ceiling allows.
    let rise = caster.cast(start, Vec3::Y, step_height + SKIN).distance.max(0.0);
    let raised = start + Vec3::Y * rise;

    // Go forward, and then down.
    let direction = displacement.normalized()?;
    let land_at = |distance: f32| {
        let slide = collide_and_slide(caster, raised, direction * distance, velocity, Support::Grounded);
        let snap = snap_to_ground(caster, slide.position, rise + SKIN)?;
        Some(Step { slide, snap })
    };
    let has_climbed = |step: &Step| step.snap.position.y > start.y + HEIGHT_TOLERANCE;

    // A move that ends within the skin of an edge is blocked by it, and yet comes down short of it. Look a little further.
    let asked = displacement.length();
    let mut distance = asked.max(MIN_FORWARD_DISTANCE);
    let mut step = land_at(distance)?;
    if !has_climbed(&step) && distance == asked {
        distance += MIN_FORWARD_DISTANCE;
        step = land_at(distance)?;
    }

    let is_low_enough = step.snap.contact.point[1] <= ground_height + step_height + HEIGHT_TOLERANCE;
    if !is_low_enough || !has_climbed(&step) {
        return None;
    }
    if distance == asked {
        return Some(step);
    }

    // The ledge was found further on than the character asked to go, so it gets only part of the way over the edge.
    let snap = step.snap;
    let slide = collide_and_slide(caster, raised, displacement, velocity, Support::Grounded);
    let height = height_on_edge(caster, slide.position, &snap).clamp(start.y, snap.position.y);
    let drop = caster
        .cast(slide.position, -Vec3::Y, slide.position.y - height)
        .distance;
    let position = slide.position - Vec3::Y * drop.max(0.0);
    Some(Step {
        slide,
        snap: GroundSnap { position, ..snap },
    })
}

/// The Y at which the capsule, over `position`, has its skin on the edge of a ledge. With `R` the radius and the skin,
/// and `d` the horizontal distance to the edge, the feet are `R − √(R² − d²)` below the edge.
fn height_on_edge(caster: &CapsuleCaster, position: Vec3, ledge: &GroundSnap) -> f32 {
    let edge = Vec3::from(ledge.contact.point);
    let outwards = horizontal(ledge.contact.normal.into()).normalized();
    let radius = caster.capsule.radius + SKIN;
    let distance = outwards.map_or(0.0, |outwards| (position - edge).dot(outwards).clamp(0.0, radius));
    edge.y - radius + (radius * radius - distance * distance).sqrt()
}
