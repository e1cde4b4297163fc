//! The penetration depth of two convex cores, by the expanding polytope algorithm (EPA).
//!
//! When the cores overlap, the origin is inside their Minkowski difference, and the shortest translation that parts
//! them leads to the nearest point of its surface. EPA grows a polytope inside the difference, starting from GJK's last
//! simplex. Each iteration takes the facet `n · x = d` with the least `d`, and adds the support point `w` along `n`.
//! The depth is between `d` and `n · w`, so the search ends when those agree.

use super::double::DVec3;
use super::gjk::{CoreSeparation, MinkowskiPoint, Simplex, TOLERANCE, closest_to_origin};
use super::polytope::{Facet, Polytope, complete_tetrahedron};
use crate::array_vec::ArrayVec;

/// Each iteration adds a vertex, so this bounds both the time and the stack. When they run out, the nearest facet so
/// far is used.
const MAX_VERTICES: usize = 48;

// These three are multiples of GJK's tolerance, chosen by trial.
/// A facet is on the surface of the difference if no support point is this far beyond it.
const DEPTH_TOLERANCE: f64 = 10.0 * TOLERANCE;
/// A new vertex replaces only the facets that it is this far in front of.
const VISIBILITY_TOLERANCE: f64 = 1e-3 * TOLERANCE;
/// Facets whose distances from the origin differ by less than this may be pieces of one face.
const SAME_FACE_TOLERANCE: f64 = 100.0 * TOLERANCE;

/// Finds how deeply two cores penetrate. `simplex` holds the origin, and `origin` is that point of it.
pub(super) fn penetration(
    mut simplex: Simplex,
    origin: MinkowskiPoint,
    support: impl Fn(DVec3) -> MinkowskiPoint,
) -> CoreSeparation {
    // A flat difference, such as that of two coplanar triangles, has no depth across its plane.
    if let Err(flat) = complete_tetrahedron(&mut simplex, |vertex| vertex.difference, &support, TOLERANCE) {
        return CoreSeparation {
            normal: flat.normal,
            distance: 0.0,
            on_a: origin.on_a,
        };
    }

    // The polytope holds only the differences. This list has the whole points, at the same indices.
    let mut vertices: ArrayVec<_, MAX_VERTICES> = simplex.iter().copied().collect();
    let tetrahedron = [0, 1, 2, 3].map(|index| simplex[index].difference);
    let mut polytope = Polytope::<MAX_VERTICES, { 2 * MAX_VERTICES }>::new(tetrahedron);

    // Push the nearest facet outwards until it lies on the surface.
    let nearest = loop {
        let facets = polytope.facets().iter().copied();
        let Some(nearest) = facets.min_by(|a, b| a.offset.total_cmp(&b.offset)) else {
            return CoreSeparation::default();
        };
        let next = support(nearest.normal);
        if nearest.signed_distance(next.difference) < DEPTH_TOLERANCE || polytope.is_full() {
            break nearest;
        }
        vertices.push(next);
        polytope.add_vertex(next.difference, VISIBILITY_TOLERANCE);
    };

    // A face may be split into several facets, and only one of them holds the origin's projection.
    let projection = nearest.normal * nearest.offset;
    let error = |point: &MinkowskiPoint| (point.difference - projection).length_squared();
    let closest_on = |facet: &Facet| closest_to_origin(&facet.vertices.map(|index| vertices[usize::from(index)]));
    let deepest = polytope
        .facets()
        .iter()
        .filter(|facet| facet.offset <= nearest.offset + SAME_FACE_TOLERANCE)
        .map(closest_on)
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .unwrap_or(origin);

    CoreSeparation {
        normal: nearest.normal,
        distance: -nearest.offset,
        on_a: deepest.on_a,
    }
}
