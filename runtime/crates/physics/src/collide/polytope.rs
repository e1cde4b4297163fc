//! A convex solid that grows a corner at a time. Hulls are built this way, and EPA searches this way.

use feelwright_math::{Vec3, vec3};

use crate::array_vec::ArrayVec;

/// Doubles, because a gap of microns is found between shapes that may be hundreds of metres wide.
pub(super) type Exact = Vec3<f64>;

#[inline]
pub(super) fn widen(Vec3 { x, y, z }: Vec3) -> Exact {
    vec3(x.into(), y.into(), z.into())
}

#[inline]
pub(super) fn narrow(Vec3 { x, y, z }: Exact) -> Vec3 {
    vec3(x as f32, y as f32, z as f32)
}

/// Zero for a vector with no direction.
#[inline]
pub(super) fn unit(vector: Exact) -> Exact {
    let length = vector.length_squared().sqrt();
    vector * if length > 0.0 { 1.0 / length } else { 0.0 }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facet {
    /// Places among the corners, anticlockwise seen from outside.
    pub corners: [u16; 3],
    pub normal: Exact,
    /// From the origin to its plane, along the normal.
    pub offset: f64,
}

impl Facet {
    #[inline]
    pub fn height(&self, point: Exact) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// `FACETS` must be twice `CORNERS`.
pub(super) struct Polytope<const CORNERS: usize, const FACETS: usize> {
    pub corners: ArrayVec<Exact, CORNERS>,
    pub facets: ArrayVec<Facet, FACETS>,
}

impl<const CORNERS: usize, const FACETS: usize> Polytope<CORNERS, FACETS> {
    /// The corners must not lie in one plane.
    pub fn new(corners @ [a, b, c, d]: [Exact; 4]) -> Self {
        let mut made = Self {
            corners: corners.into_iter().collect(),
            facets: ArrayVec::new(),
        };
        let mirrored = (b - a).cross(c - a).dot(d - a) > 0.0;
        for [first, second, third] in [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]] {
            made.add_facet(if mirrored {
                [first, third, second]
            } else {
                [first, second, third]
            });
        }
        made
    }

    fn add_facet(&mut self, corners: [u16; 3]) {
        let [a, b, c] = corners.map(|corner| self.corners[usize::from(corner)]);
        let normal = unit((b - a).cross(c - a));
        // Rounding can split the horizon into several loops, which asks for more facets than a convex solid has. The
        // callers only look for the nearest or the next facet, and make do with those that fit.
        _ = self.facets.try_push(Facet {
            corners,
            normal,
            offset: normal.dot(a),
        });
    }

    pub fn is_full(&self) -> bool {
        self.corners.len() == CORNERS
    }

    /// Takes in a point outside it. A facet that the point is within `flat` of stays.
    pub fn grow(&mut self, point: Exact, flat: f64) {
        let mut horizon = ArrayVec::<[u16; 2], FACETS>::new();
        for place in (0..self.facets.len()).rev() {
            let facet @ Facet { corners: [a, b, c], .. } = self.facets[place];
            if facet.height(point) > flat {
                self.facets.swap_remove(place);
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    match horizon.iter().position(|edge| *edge == [to, from]) {
                        Some(shared) => horizon.swap_remove(shared),
                        // An edge that does not fit would make a facet that does not fit either.
                        None => _ = horizon.try_push([from, to]),
                    }
                }
            }
        }
        let new = self.corners.len() as u16;
        self.corners.push(point);
        horizon.iter().for_each(|&[from, to]| self.add_facet([from, to, new]));
    }
}

/// Completes a point, a segment or a triangle to a tetrahedron with a shape's `support` points. If the shape is
/// thinner than `flat` along some direction, returns that.
pub(super) fn inflate<T: Copy + Default>(
    corners: &mut ArrayVec<T, 4>,
    position: impl Fn(&T) -> Exact,
    support: impl Fn(Exact) -> T,
    flat: f64,
) -> Result<(), Exact> {
    while corners.len() < 4 {
        let edge = |to: usize| position(&corners[to]) - position(&corners[0]);
        let direction = match corners.len() {
            1 => widen(Vec3::Y),
            2 => unit(edge(1).cross(widen(narrow(unit(edge(1))).perpendicular()))),
            _ => unit(edge(1).cross(edge(2))),
        };
        let height = |corner: &T| (position(corner) - position(&corners[0])).dot(direction).abs();
        let [one, other] = [direction, -direction].map(&support);
        let further = if height(&one) >= height(&other) { one } else { other };
        if height(&further) <= flat {
            return Err(direction);
        }
        corners.push(further);
    }
    Ok(())
}
