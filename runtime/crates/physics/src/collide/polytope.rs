//! A convex polytope that grows a vertex at a time, which both EPA and hull building use.

use feelwright_math::Vec3;

use super::double::{DVec3, normalize_or_zero, to_f32, to_f64};
use crate::array_vec::ArrayVec;

/// One triangle of a polytope's surface, in the plane `normal · x = offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facet {
    /// Indices of the polytope's vertices, anticlockwise seen from outside.
    pub vertices: [u16; 3],
    pub normal: DVec3,
    pub offset: f64,
}

impl Facet {
    /// How far a point is in front of the facet's plane.
    #[inline]
    pub fn signed_distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// A convex solid with triangular facets, stored inline.
///
/// `FACETS` must be twice `VERTICES`: by Euler's formula, such a solid with `V` vertices has `2V - 4` facets.
pub(super) struct Polytope<const VERTICES: usize, const FACETS: usize> {
    vertices: ArrayVec<DVec3, VERTICES>,
    facets: ArrayVec<Facet, FACETS>,
}

impl<const VERTICES: usize, const FACETS: usize> Polytope<VERTICES, FACETS> {
    /// Starts from a tetrahedron, whose vertices must not lie in one plane.
    pub fn new(tetrahedron @ [a, b, c, d]: [DVec3; 4]) -> Self {
        let mut polytope = Self {
            vertices: tetrahedron.into_iter().collect(),
            facets: ArrayVec::new(),
        };

        // The facets below face outwards if `d` is behind the triangle `abc`. Otherwise each is reversed.
        let is_inside_out = (b - a).cross(c - a).dot(d - a) > 0.0;
        for [first, second, third] in [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]] {
            if is_inside_out {
                polytope.add_facet([first, third, second]);
            } else {
                polytope.add_facet([first, second, third]);
            }
        }
        polytope
    }

    #[inline]
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    #[inline]
    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    pub fn is_full(&self) -> bool {
        self.vertices.len() == VERTICES
    }

    /// Extends the polytope to a point outside it. It must not be full. A facet stays unless the point is more than
    /// `tolerance` in front of it.
    pub fn add_vertex(&mut self, point: DVec3, tolerance: f64) {
        // Remove the facets that the point can see. An edge between two of them comes up once in each direction and
        // cancels, which leaves the horizon: the loop of edges around the hole.
        let mut horizon = ArrayVec::<[u16; 2], FACETS>::new();
        for index in (0..self.facets.len()).rev() {
            let facet = self.facets[index];
            if facet.signed_distance(point) > tolerance {
                self.facets.swap_remove(index);
                let [a, b, c] = facet.vertices;
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    match horizon.iter().position(|edge| *edge == [to, from]) {
                        Some(shared) => horizon.swap_remove(shared),
                        // An edge that does not fit would make a facet that does not fit either.
                        None => _ = horizon.try_push([from, to]),
                    }
                }
            }
        }

        // Close the hole with a fan from the horizon to the point.
        let apex = self.vertices.len() as u16;
        self.vertices.push(point);
        for &[from, to] in horizon.iter() {
            self.add_facet([from, to, apex]);
        }
    }

    fn add_facet(&mut self, vertices: [u16; 3]) {
        let [a, b, c] = vertices.map(|index| self.vertices[usize::from(index)]);
        let normal = normalize_or_zero((b - a).cross(c - a));

        // Rounding can split the horizon into several loops, which asks for more facets than a convex solid has. The
        // callers only look for the nearest or the next facet, and make do with those that fit.
        _ = self.facets.try_push(Facet {
            vertices,
            normal,
            offset: normal.dot(a),
        });
    }
}

/// The error of looking for a tetrahedron in a shape that has no thickness.
pub(super) struct FlatShape {
    /// A direction along which the shape is flat.
    pub normal: DVec3,
}

/// Completes a point, a segment or a triangle to a tetrahedron, with the `support` points of a convex shape. It fails
/// if the shape is no thicker than `min_thickness`.
pub(super) fn complete_tetrahedron<T: Copy + Default>(
    simplex: &mut ArrayVec<T, 4>,
    position: impl Fn(&T) -> DVec3,
    support: impl Fn(DVec3) -> T,
    min_thickness: f64,
) -> Result<(), FlatShape> {
    while simplex.len() < 4 {
        // Any direction that is perpendicular to the simplex so far adds a dimension.
        let edge = |to: usize| position(&simplex[to]) - position(&simplex[0]);
        let direction = match simplex.len() {
            1 => to_f64(Vec3::Y),
            2 => {
                let perpendicular = to_f32(normalize_or_zero(edge(1))).perpendicular();
                normalize_or_zero(edge(1).cross(to_f64(perpendicular)))
            }
            _ => normalize_or_zero(edge(1).cross(edge(2))),
        };

        // The simplex may be on the shape's surface, so look on both sides of it.
        let height = |vertex: &T| (position(vertex) - position(&simplex[0])).dot(direction).abs();
        let ahead = support(direction);
        let behind = support(-direction);
        let further = if height(&ahead) >= height(&behind) {
            ahead
        } else {
            behind
        };
        if height(&further) <= min_thickness {
            return Err(FlatShape { normal: direction });
        }
        simplex.push(further);
    }
    Ok(())
}
