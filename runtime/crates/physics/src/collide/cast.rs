//! Shape casts and ray casts, by conservative advancement. A cast shape translates and never rotates.

use feelwright_math::{Quat, Vec3};

use super::{Convex, PartId, PosedCollider, PosedConvex, Separation, Triangle, separation};

/// A cast advances until the shapes are this close, in metres, and then extrapolates to the touch. A smaller value
/// takes more iterations near curved surfaces. Chosen by trial.
pub(crate) const CAST_TOLERANCE: f32 = 1e-3;

/// Bounds the cost of a grazing approach, which converges slowly. The advance so far is still safe to use.
const MAX_ITERATIONS: usize = 32;

/// Each iteration aims for this share of the tolerance. Aiming well inside it ends the search in few iterations, and
/// aiming above zero keeps the shapes from penetrating. Chosen by trial.
const TARGET_SHARE: f32 = 0.02;

/// The moment at which a moving shape reaches another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeOfImpact {
    /// How much of its displacement the shape has covered, from 0 to 1.
    pub fraction: f32,
    /// The separation at that moment, from the still shape to the moving one.
    pub separation: Separation,
}

/// Moves `moving` along `displacement` until it is within `tolerance` of `still`, or returns `None` if it never is.
/// `initial` is their separation before it moves.
///
/// Two convex shapes at distance `d` along the normal `n` have a separating plane between them, which a displacement
/// `Δ` cannot cross before the fraction `d / (-Δ · n)`. Each iteration advances nearly that far, and measures again.
pub(crate) fn conservative_advancement(
    still: &PosedConvex,
    moving: &PosedConvex,
    initial: Separation,
    displacement: Vec3,
    tolerance: f32,
) -> Option<TimeOfImpact> {
    let mut fraction = 0.0;
    let mut current = initial;
    for _ in 0..MAX_ITERATIONS {
        if current.distance <= tolerance {
            break;
        }

        // If the rest of the displacement does not reach the separating plane, it is a miss.
        let approach = -displacement.dot(current.normal);
        if approach * (1.0 - fraction) < current.distance - tolerance {
            return None;
        }

        fraction = (fraction + (current.distance - TARGET_SHARE * tolerance) / approach).min(1.0);
        current = separation(still, &moving.translated(displacement * fraction));
    }

    Some(TimeOfImpact {
        fraction,
        separation: current,
    })
}

/// Finds when any part of a moving collider first touches a still one.
pub(crate) fn cast_collider(still: PosedCollider, moving: PosedCollider, displacement: Vec3) -> Option<TimeOfImpact> {
    moving
        .parts()
        .filter_map(|part| cast_convex(still, &part, displacement))
        .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

/// Finds where the segment from `origin` to `origin + displacement` first touches a collider.
pub(crate) fn cast_ray(target: PosedCollider, origin: Vec3, displacement: Vec3) -> Option<TimeOfImpact> {
    // A ray is the cast of a sphere with no radius.
    let point = PosedConvex {
        convex: &Convex::Sphere { radius: 0.0 },
        position: origin,
        axes: Quat::IDENTITY.into(),
        scale: 1.0,
    };
    let mut impact = first_impact(target, &point, displacement, |part| match Triangle::of(part) {
        Some(triangle) => triangle.cast_ray(origin, displacement),
        None => cast_at_part(part, &point, displacement),
    })?;
    impact.separation.point = origin + displacement * impact.fraction;
    Some(impact)
}

/// Finds when a moving sphere first touches a collider.
pub(crate) fn cast_sphere(target: PosedCollider, centre: Vec3, radius: f32, travel: Vec3) -> Option<TimeOfImpact> {
    let sphere = PosedConvex {
        convex: &Convex::Sphere { radius },
        position: centre,
        axes: Quat::IDENTITY.into(),
        scale: 1.0,
    };
    cast_convex(target, &sphere, travel)
}

/// Finds when a moving convex shape first touches any part of a still collider.
fn cast_convex(still: PosedCollider, moving: &PosedConvex, displacement: Vec3) -> Option<TimeOfImpact> {
    first_impact(still, moving, displacement, |part| {
        cast_at_part(part, moving, displacement)
    })
}

/// The earliest of the impacts that `cast` finds with the parts that are in a moving shape's way.
#[inline]
fn first_impact(
    still: PosedCollider,
    moving: &PosedConvex,
    displacement: Vec3,
    cast: impl Fn(&PosedConvex) -> Option<TimeOfImpact>,
) -> Option<TimeOfImpact> {
    let mut earliest = None;
    still.cast_at_parts(moving.bounds().grown(CAST_TOLERANCE), displacement, |id| {
        if let Some(impact) = cast(&still.part(id)) {
            keep_least_of_parts(&mut earliest, id, impact, |impact| impact.fraction);
        }
        earliest.map_or(1.0, |(_, impact)| impact.fraction)
    });
    earliest.map(|(_, impact)| impact)
}

fn cast_at_part(still: &PosedConvex, moving: &PosedConvex, displacement: Vec3) -> Option<TimeOfImpact> {
    let initial = separation(still, moving);
    let mut impact = conservative_advancement(still, moving, initial, displacement, CAST_TOLERANCE)?;

    // Close the last of the distance in a straight line. A shape that is not approaching gets an infinite fraction.
    if impact.separation.distance > 0.0 {
        let approach = -displacement.dot(impact.separation.normal);
        impact.fraction += impact.separation.distance / approach.max(0.0);
    }
    (impact.fraction <= 1.0).then_some(impact)
}

/// As [`keep_least`], for what is found on a collider's parts. The lower part wins a tie, whatever the tree's order.
#[inline]
pub(super) fn keep_least_of_parts<T>(
    least: &mut Option<(PartId, T)>,
    id: PartId,
    candidate: T,
    key: impl Fn(&T) -> f32,
) {
    let is_lower = |(kept_id, kept): &(PartId, T)| key(&candidate).total_cmp(&key(kept)).then(id.cmp(kept_id)).is_lt();
    if least.as_ref().is_none_or(is_lower) {
        *least = Some((id, candidate));
    }
}

/// Replaces `least` with `candidate` if that has a lower key. The earlier one wins a tie.
#[inline]
pub(crate) fn keep_least<T>(least: &mut Option<T>, candidate: T, key: impl Fn(&T) -> f32) {
    let is_lower = |kept: &T| key(&candidate).total_cmp(&key(kept)).is_lt();
    if least.as_ref().is_none_or(is_lower) {
        *least = Some(candidate);
    }
}
