//! The narrow phase: how far apart two convex shapes are, and where they would touch.

mod collider;
mod convex;
mod epa;
mod gjk;
mod hull;
mod manifold;
mod mesh;
mod polytope;
mod primitives;
#[cfg(test)]
mod tests;

use feelwright_math::Vec3;

pub(crate) use collider::{Collider, PartId};
pub(crate) use convex::{Convex, Placed};
pub(crate) use manifold::{MAX_MANIFOLD_POINTS, Manifold};
pub use mesh::TriangleMesh;

/// The gap between two shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// A unit vector from the first shape towards the second.
    pub normal: Vec3,
    /// Along the normal. Negative when they overlap.
    pub distance: f32,
    /// The nearest or deepest point, on the first shape's surface.
    pub point: Vec3,
}

impl Gap {
    fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            distance: self.distance,
            point: self.point + self.normal * self.distance,
        }
    }
}

pub(crate) fn gap(a: &Placed, b: &Placed) -> Gap {
    use Convex::{Box, Capsule, Sphere};
    match (a.convex, b.convex) {
        (&Sphere { radius: first }, &Sphere { radius: second }) => {
            primitives::spheres(a.position, first, b.position, second)
        }
        (Sphere { .. } | Capsule { .. }, Sphere { .. } | Capsule { .. }) => primitives::capsules(a, b),
        (&Box { half }, &Sphere { radius }) => primitives::box_and_sphere(a, half, b.position, radius),
        (Sphere { .. }, Box { .. }) => gap(b, a).flipped(),
        (&Box { half: first }, &Box { half: second }) => primitives::boxes(a, first, b, second),
        _ => gjk::gap(a, b),
    }
}

/// Moves `b` along `travel` until it is within `slack` of `a`. Returns the share of the way and the gap there.
pub(crate) fn advance(a: &Placed, b: &Placed, mut found: Gap, travel: Vec3, slack: f32) -> Option<(f32, Gap)> {
    const MOST_STEPS: usize = 32;
    let mut share = 0.0;
    for _ in 0..MOST_STEPS {
        if found.distance <= slack {
            break;
        }
        // The plane of the gap separates the shapes, so they cannot meet before it has been crossed.
        let closing = -travel.dot(found.normal);
        if closing * (1.0 - share) < found.distance - slack {
            return None;
        }
        share = (share + (found.distance - 0.02 * slack) / closing).min(1.0);
        found = gap(a, &b.shifted(travel * share));
    }
    Some((share, found))
}
