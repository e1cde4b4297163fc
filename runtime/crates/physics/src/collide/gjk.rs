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
#[derive(Clone, Copy)]
struct ClosestPoint {
    difference: DVec3,
    /// The barycentric coordinate of each vertex.
    weights: [f64; 4],
    /// A bit for each of the fewest vertices whose simplex still holds the point.
    members: u8,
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
    let mut vertices = [support(first_direction); 4];
    let mut count = 1;
    let mut closest = closest_to_origin(&vertices[..count]);
    let mut distance = length(closest.difference);
    for _ in 0..MAX_ITERATIONS {
        if distance < TOLERANCE {
            break;
        }

        // Stop when nothing in the difference is nearer to the origin, along this direction, than the simplex is.
        let towards_origin = closest.difference * (-1.0 / distance);
        let next = support(towards_origin);
        if distance + next.difference.dot(towards_origin) < TOLERANCE {
            break;
        }

        // All four vertices are only needed if the origin is inside their tetrahedron.
        vertices[count] = next;
        let candidate = ClosestPoint::of(&vertices[..=count]);
        let candidate_distance = if candidate.members.count_ones() == 4 {
            0.0
        } else {
            length(candidate.difference)
        };

        // In exact arithmetic every iteration gets closer, so one that does not has met the limit of precision.
        if candidate_distance >= distance {
            break;
        }
        closest = candidate.point(&vertices);
        distance = candidate_distance;

        // Drop the vertices that the new point does not need.
        count = 0;
        for member in candidate.member_indices() {
            vertices[count] = vertices[member];
            count += 1;
        }
    }

    if distance < TOLERANCE {
        return epa::penetration(vertices[..count].iter().copied().collect(), closest, support);
    }
    CoreSeparation {
        normal: normalize_or_zero(-closest.difference),
        distance,
        on_a: closest.on_a,
    }
}

/// Finds the point of a simplex that is closest to the origin.
#[inline]
pub(super) fn closest_to_origin(vertices: &[MinkowskiPoint]) -> MinkowskiPoint {
    ClosestPoint::of(vertices).point(vertices)
}

/// The closest point is found by signed volumes. A vertex's weight is the signed length, area or volume of the simplex
/// with the origin in place of that vertex. All the weights are zero if the simplex is degenerate.
///
/// Each of these functions takes all the vertices, and the indices of those that make its simplex.
impl ClosestPoint {
    #[inline]
    fn of(vertices: &[MinkowskiPoint]) -> Self {
        match vertices.len() {
            1 => Self::inside(vertices, [0], [1.0]),
            2 => Self::on_segment(vertices, [0, 1]),
            3 => Self::on_triangle(vertices, [0, 1, 2]),
            _ => Self::on_tetrahedron(vertices),
        }
    }

    #[inline(always)]
    fn on_segment(vertices: &[MinkowskiPoint], indices @ [i, j]: [usize; 2]) -> Self {
        let [a, b] = [vertices[i].difference, vertices[j].difference];
        let weights = [b.dot(b - a), a.dot(a - b)];
        Self::inside_or_on_side(vertices, indices, weights, |dropped| {
            Self::inside(vertices, [[j, i][dropped]], [1.0])
        })
    }

    fn on_triangle(vertices: &[MinkowskiPoint], indices @ [i, j, k]: [usize; 3]) -> Self {
        let [a, b, c] = [vertices[i].difference, vertices[j].difference, vertices[k].difference];
        let normal = (b - a).cross(c - a);
        let weights = [b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal)];
        let sides = [[j, k], [i, k], [i, j]];
        Self::inside_or_on_side(vertices, indices, weights, |dropped| {
            Self::on_segment(vertices, sides[dropped])
        })
    }

    fn on_tetrahedron(vertices: &[MinkowskiPoint]) -> Self {
        let at = |index: usize| vertices[index].difference;
        let volume = |a: usize, b: usize, c: usize| at(a).cross(at(b)).dot(at(c));
        let parts = [volume(1, 2, 3), volume(0, 3, 2), volume(0, 1, 3), volume(0, 2, 1)];
        let whole: f64 = parts.iter().sum();
        let size: f64 = parts.iter().map(|part| part.abs()).sum();

        // The sign of the whole volume takes out the winding of the vertices.
        let is_flat = whole.abs() <= DEGENERATE_VOLUME_SHARE * size;
        let weights = if is_flat {
            [0.0; 4]
        } else {
            parts.map(|part| part * whole.signum())
        };
        let sides = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];
        Self::inside_or_on_side(vertices, [0, 1, 2, 3], weights, |dropped| {
            Self::on_triangle(vertices, sides[dropped])
        })
    }

    /// With every weight positive, the origin projects inside the simplex. Otherwise the point is on a side opposite
    /// a vertex whose weight is not, and `on_side` is tried with each of those vertices.
    #[inline(always)]
    fn inside_or_on_side<const N: usize>(
        vertices: &[MinkowskiPoint],
        indices: [usize; N],
        weights: [f64; N],
        on_side: impl Fn(usize) -> Self,
    ) -> Self {
        let mut closest: Option<Self> = None;
        for dropped in (0..N).filter(|&index| weights[index] <= 0.0 || weights[index].is_nan()) {
            let side = on_side(dropped);
            let distance_squared = side.difference.length_squared();
            if closest.is_none_or(|kept| distance_squared.total_cmp(&kept.difference.length_squared()).is_lt()) {
                closest = Some(side);
            }
        }
        closest.unwrap_or_else(|| Self::inside(vertices, indices, weights))
    }

    /// The point Σ wᵢ vᵢ / Σ wᵢ.
    #[inline(always)]
    fn inside<const N: usize>(vertices: &[MinkowskiPoint], indices: [usize; N], weights: [f64; N]) -> Self {
        let total: f64 = weights.iter().sum();
        let mut closest = Self {
            difference: DVec3::default(),
            weights: [0.0; 4],
            members: 0,
        };
        for (index, weight) in indices.into_iter().zip(weights) {
            closest.weights[index] = weight / total;
            closest.difference += vertices[index].difference * (weight / total);
            closest.members |= 1 << index;
        }
        closest
    }

    #[inline]
    fn member_indices(&self) -> impl Iterator<Item = usize> {
        (0..4).filter(|index| self.members & (1 << index) != 0)
    }

    #[inline]
    fn point(&self, vertices: &[MinkowskiPoint]) -> MinkowskiPoint {
        let mut on_a = DVec3::default();
        for member in self.member_indices() {
            on_a += vertices[member].on_a * self.weights[member];
        }
        MinkowskiPoint {
            difference: self.difference,
            on_a,
        }
    }
}
