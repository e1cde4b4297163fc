//! How deeply two convex cores overlap: the nearest way out of their Minkowski difference.

use super::gjk::{Simplex, TOLERANCE, Vertex, nearest};
use super::polytope::{Exact, Facet, Polytope, inflate};
use crate::array_vec::ArrayVec;

/// Each step adds one. When they run out, the best way out so far is taken.
const MOST_CORNERS: usize = 48;

/// From a simplex that holds the origin at `inside`: the normal, the distance, and the point on the first core.
pub(super) fn deepest(mut simplex: Simplex, inside: Vertex, support: impl Fn(Exact) -> Vertex) -> (Exact, f64, Exact) {
    if let Err(across) = inflate(&mut simplex, |corner| corner.difference, &support, TOLERANCE) {
        return (across, 0.0, inside.on_first);
    }
    let mut vertices: ArrayVec<_, MOST_CORNERS> = simplex.iter().copied().collect();
    let mut polytope =
        Polytope::<MOST_CORNERS, { 2 * MOST_CORNERS }>::new([0, 1, 2, 3].map(|it| simplex[it].difference));
    let closest = loop {
        let closest = polytope
            .facets
            .iter()
            .copied()
            .min_by(|one, other| one.offset.total_cmp(&other.offset));
        let Some(closest) = closest else {
            return Default::default();
        };
        let next = support(closest.normal);
        if closest.height(next.difference) < 10.0 * TOLERANCE || polytope.is_full() {
            break closest;
        }
        vertices.push(next);
        polytope.grow(next.difference, 1e-3 * TOLERANCE);
    };
    // A flat side is several facets, and only one of them is under the origin.
    let point = |facet: &Facet| nearest(&facet.corners.map(|corner| vertices[usize::from(corner)])).1;
    let points = polytope
        .facets
        .iter()
        .filter(|facet| facet.offset <= closest.offset + 100.0 * TOLERANCE)
        .map(point);
    let miss = |point: &Vertex| (point.difference - closest.normal * closest.offset).length_squared();
    let point = points
        .min_by(|one, other| miss(one).total_cmp(&miss(other)))
        .unwrap_or(inside);
    (closest.normal, -closest.offset, point.on_first)
}
