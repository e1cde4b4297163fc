//! Collision geometry: how far apart two convex shapes are, when they would meet, and at which points.
//!
//! [`separation`] picks a closed form from `primitives`, `sat` or `triangle` where there is one, and otherwise runs
//! `gjk`, which hands overlapping shapes to `epa`. `manifold` widens that one point into the few that hold a body steady, and `cast`
//! finds when a moving shape first comes near another. `triangle_cull` first drops the triangles of a mesh that cannot matter.
//! Nothing here knows of bodies or keeps any state.

mod cast;
mod collider;
mod convex;
mod double;
mod epa;
mod gjk;
mod hull;
mod incline;
mod manifold;
mod mesh;
mod polytope;
mod primitives;
mod sat;
#[cfg(test)]
mod tests;
mod triangle;
mod triangle_cull;

use feelwright_math::Vec3;

use cast::keep_least_of_parts;
pub(crate) use cast::{
    CAST_TOLERANCE, TimeOfImpact, cast_collider, cast_ray, cast_sphere, conservative_advancement, keep_least,
};
pub(crate) use collider::{Collider, PartId, PosedCollider};
pub(crate) use convex::{Convex, PosedConvex};
pub(crate) use manifold::{MAX_MANIFOLD_POINTS, Manifold};
pub use mesh::TriangleMesh;
use triangle::Triangle;
pub(crate) use triangle_cull::TriangleCull;

/// The signed distance between two shapes, and where it is measured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// A unit vector from the first shape towards the second.
    pub normal: Vec3,
    /// The distance along the normal, which is negative when the shapes penetrate.
    pub distance: f32,
    /// The closest or deepest point on the first shape's surface.
    pub point: Vec3,
}

impl Separation {
    /// The same separation with the two shapes exchanged.
    fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            distance: self.distance,
            point: self.point + self.normal * self.distance,
        }
    }
}

/// Finds the separation of two convex shapes, by the cheapest method that suits the pair.
pub(crate) fn separation(a: &PosedConvex, b: &PosedConvex) -> Separation {
    use Convex::{Box, Capsule, Hull, Sphere};
    match (a.convex, b.convex) {
        (&Sphere { radius: radius_a }, &Sphere { radius: radius_b }) => {
            primitives::sphere_sphere(a.position, radius_a, b.position, radius_b)
        }
        (Sphere { .. } | Capsule { .. }, Sphere { .. } | Capsule { .. }) => primitives::capsule_capsule(a, b),
        (&Box { half_extents }, &Sphere { radius }) => primitives::box_sphere(a, half_extents, b.position, radius),
        (Sphere { .. }, Box { .. }) => separation(b, a).flipped(),
        (&Box { half_extents: half_a }, &Box { half_extents: half_b }) => sat::box_box(a, half_a, b, half_b),
        (Convex::Triangle(_), _) => from_triangle(a, b).unwrap_or_else(|| gjk::separation(a, b)),
        (_, Convex::Triangle(_)) => from_triangle(b, a).map_or_else(|| gjk::separation(a, b), Separation::flipped),
        (Box { .. }, Capsule { .. }) | (Capsule { .. }, Box { .. }) | (Hull(_), _) | (_, Hull(_)) => {
            gjk::separation(a, b)
        }
    }
}

fn from_triangle(triangle: &PosedConvex, other: &PosedConvex) -> Option<Separation> {
    Triangle::of(triangle)?.separation(other)
}

/// Finds the deepest penetration between any part of one collider and any part of another, if they overlap.
pub(crate) fn deepest_penetration(a: PosedCollider, b: PosedCollider) -> Option<Separation> {
    let mut deepest = None;
    for part_b in b.parts() {
        let mut for_part = None;
        a.visit_parts_hit_by(part_b.bounds(), Vec3::ZERO, |id| {
            let found = separation(&a.part(id), &part_b);
            if found.distance <= 0.0 {
                keep_least_of_parts(&mut for_part, id, found, |separation| separation.distance);
            }
        });
        if let Some((_, found)) = for_part {
            keep_least(&mut deepest, found, |separation| separation.distance);
        }
    }
    deepest
}
