//! The distance between any two convex shapes, by the Gilbert-Johnson-Keerthi algorithm (GJK).
//!
//! The distance between shapes `A` and `B` is that from the origin to their Minkowski difference `A - B`, whose
//! furthest point along a direction `d` is `support_A(d) - support_B(-d)`. GJK keeps a simplex of up to four such
//! points, and the point `v` of the simplex that is closest to the origin. Each iteration adds the support point `w`
//! along `-v`, and drops the vertices that the new `v` does not need. The true distance is between `v · w / |v|` and
//! `|v|`, so the search ends when those agree.
//!
//! It runs on each shape's core, which is the shape without its radius: a sphere's centre, or a capsule's segment. The
//! radii are subtracted afterwards, so that it never iterates on a curved surface.

use feelwright_math::Vec3;

use super::double::{DVec3, length, matrix_to_f64, normalize_or_zero, to_f32, to_f64};
use super::{PosedConvex, Separation, epa};
use crate::array_vec::ArrayVec;

/// GJK on polyhedra ends by itself. This only bounds its cost, and the closest point so far is used if it runs out.
const MAX_ITERATIONS: usize = 32;

/// The accuracy of a distance, in metres. Cores that are closer than this count as penetrating. It is about the
/// rounding of an `f32` near one metre, which is what the shapes are given in.
pub(super) const TOLERANCE: f64 = 1e-7;

/// A tetrahedron is flat if its volume is under this share of the sizes of its signed parts, because the sign of the
/// volume is then left to rounding.
const DEGENERATE_VOLUME_SHARE: f64 = 1e-12;

/// A point of the Minkowski difference of two cores.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MinkowskiPoint {
    /// A point of the first core minus a point of the second.
    pub difference: DVec3,
    /// That point of the first core, relative to the first shape's position.
    pub on_a: DVec3,
}

/// A point, a segment, a triangle or a tetrahedron.
pub(super) type Simplex = ArrayVec<MinkowskiPoint, 4>;

/// The point of a simplex that is closest to the origin.
#[derive(Default)]
pub(super) struct ClosestPoint {
    /// The fewest vertices whose simplex still holds the point.
    pub simplex: Simplex,
    pub point: MinkowskiPoint,
}

/// The signed distance between two cores, before their radii are taken off.
#[derive(Default)]
pub(super) struct CoreSeparation {
    /// A unit vector from the first core towards the second, or zero if none was found.
    pub normal: DVec3,
    pub distance: f64,
    /// The closest or deepest point of the first core, relative to the first shape's position.
    pub on_a: DVec3,
}

/// Finds the separation of any two convex shapes.
pub(super) fn separation(a: &PosedConvex, b: &PosedConvex) -> Separation {
    // Working relative to the first shape keeps the precision the same anywhere in the world.
    let axes_a = matrix_to_f64(a.axes);
    let axes_b = matrix_to_f64(b.axes);
    let offset = to_f64(b.position) - to_f64(a.position);
    let support = |direction: DVec3| {
        let on_a = axes_a * to_f64(a.core_support(to_f32(axes_a.transposed() * direction)));
        let on_b = axes_b * to_f64(b.core_support(to_f32(axes_b.transposed() * -direction)));
        MinkowskiPoint {
            difference: on_a - on_b - offset,
            on_a,
        }
    };

    let cores = core_separation(support, offset);

    // Grow the cores back into the shapes.
    let normal = to_f32(cores.normal).normalized().unwrap_or(Vec3::Y);
    let radius_a = a.convex.radius();
    Separation {
        normal,
        distance: cores.distance as f32 - radius_a - b.convex.radius(),
        point: to_f32(to_f64(a.position) + cores.on_a) + normal * radius_a,
    }
}

/// Runs GJK on the Minkowski difference that `support` describes, and then EPA if that holds the origin.
#[inline]
fn core_separation(support: impl Fn(DVec3) -> MinkowskiPoint, first_direction: DVec3) -> CoreSeparation {
    let mut closest = closest_to_origin(&[support(first_direction)]);
    let mut distance = length(closest.point.difference);
    for _ in 0..MAX_ITERATIONS {
        if distance < TOLERANCE {
            break;
        }

        // Stop when nothing in the difference is nearer to the origin, along this direction, than the simplex is.
        let towards_origin = closest.point.difference * (-1.0 / distance);
        let next = support(towards_origin);
        if distance + next.difference.dot(towards_origin) < TOLERANCE {
            break;
        }

        // All four vertices are only needed if the origin is inside their tetrahedron.
        let grown: Simplex = closest.simplex.iter().copied().chain([next]).collect();
        let candidate = closest_to_origin(&grown);
        let candidate_distance = if candidate.simplex.len() == 4 {
            0.0
        } else {
            length(candidate.point.difference)
        };

        // In exact arithmetic every iteration gets closer, so one that does not has met the limit of precision.
        if candidate_distance >= distance {
            break;
        }
        closest = candidate;
        distance = candidate_distance;
    }

    if distance < TOLERANCE {
        return epa::penetration(closest.simplex, closest.point, support);
    }
    CoreSeparation {
        normal: normalize_or_zero(-closest.point.difference),
        distance,
        on_a: closest.point.on_a,
    }
}

/// Finds the point of a simplex that is closest to the origin, by signed volumes.
pub(super) fn closest_to_origin(vertices: &[MinkowskiPoint]) -> ClosestPoint {
    let weights = barycentric_weights(vertices);

    // With every weight positive, the origin projects inside the simplex, and the point is Σ wᵢ vᵢ / Σ wᵢ.
    if vertices.len() == 1 || weights[..vertices.len()].iter().all(|weight| *weight > 0.0) {
        let total: f64 = weights.iter().sum();
        let mut point = MinkowskiPoint::default();
        for (vertex, weight) in vertices.iter().zip(weights) {
            point.difference += vertex.difference * (weight / total);
            point.on_a += vertex.on_a * (weight / total);
        }
        return ClosestPoint {
            simplex: vertices.iter().copied().collect(),
            point,
        };
    }

    // Otherwise it is on a side opposite a vertex whose weight is not positive. Try each of those sides.
    let closest_without = |dropped: usize| {
        let others = vertices.iter().enumerate().filter(|(index, _)| *index != dropped);
        closest_to_origin(&others.map(|(_, vertex)| *vertex).collect::<Simplex>())
    };
    let distance_squared = |closest: &ClosestPoint| closest.point.difference.length_squared();
    (0..vertices.len())
        .filter(|index| weights[*index] <= 0.0 || weights[*index].is_nan())
        .map(closest_without)
        .min_by(|a, b| distance_squared(a).total_cmp(&distance_squared(b)))
        .unwrap_or_default()
}

/// The barycentric coordinates of the origin's projection on a simplex, not normalised. All are zero if the simplex is
/// degenerate.
///
/// A vertex's weight is the signed length, area or volume of the simplex with the origin in place of that vertex.
fn barycentric_weights(vertices: &[MinkowskiPoint]) -> [f64; 4] {
    let at = |index: usize| vertices[index].difference;
    match vertices.len() {
        1 => [1.0, 0.0, 0.0, 0.0],
        2 => [at(1).dot(at(1) - at(0)), at(0).dot(at(0) - at(1)), 0.0, 0.0],
        3 => {
            let normal = (at(1) - at(0)).cross(at(2) - at(0));
            let area = |from: usize, to: usize| at(from).cross(at(to)).dot(normal);
            [area(1, 2), area(2, 0), area(0, 1), 0.0]
        }
        _ => {
            let volume = |a: usize, b: usize, c: usize| at(a).cross(at(b)).dot(at(c));
            let parts = [volume(1, 2, 3), volume(0, 3, 2), volume(0, 1, 3), volume(0, 2, 1)];
            let whole: f64 = parts.iter().sum();
            let size: f64 = parts.iter().map(|part| part.abs()).sum();
            if whole.abs() <= DEGENERATE_VOLUME_SHARE * size {
                return [0.0; 4];
            }

            // The sign of the whole volume takes out the winding of the vertices.
            parts.map(|part| part * whole.signum())
        }
    }
}
