//! Speculative contacts: manifolds for parts that are still apart, but may touch within the tick.
//!
//! The solver lets such a contact close its gap and no more, so nothing tunnels on the course that it starts a tick
//! on. The manifold is built where conservative advancement says that the parts would meet, and not where they are now.
//! The plane between them now would also stop a body that is only going to pass close by.

use feelwright_math::Vec3;

use super::LINEAR_SLOP;
use crate::body::BodyState;
use crate::collide::{self, Manifold, PartId, PosedConvex, Separation, TimeOfImpact};

/// A normal whose Z is above this in size is along Z, to within about 8°. Chosen by trial.
const OUT_OF_PLANE_COSINE: f32 = 0.99;
/// A normal is a triangle's own if the cosine between them is above this, which is 1 but for rounding.
const FACE_NORMAL_COSINE: f32 = 0.999_999;

/// A manifold that was found with the second body moved ahead.
pub(crate) struct SpeculativeManifold {
    pub manifold: Manifold,
    /// How far the second body was moved, relative to the first.
    pub advance: Vec3,
}

/// Two parts at the start of a tick, and how they will move in it.
pub(super) struct Approach<'a> {
    pub bodies: [&'a BodyState; 2],
    pub part_ids: [PartId; 2],
    pub parts: &'a [PosedConvex<'a>; 2],
    /// Their separation at the start of the tick.
    pub initial: Separation,
    /// How far the second body will move relative to the first.
    pub displacement: Vec3,
    /// Parts that come this close may touch.
    pub margin: f32,
}

impl Approach<'_> {
    /// Finds the manifold for this tick, or `None` if the parts will not touch.
    #[inline]
    pub fn find_manifold(&self) -> Option<SpeculativeManifold> {
        let [a, b] = self.parts;
        let TimeOfImpact { fraction, separation } =
            collide::conservative_advancement(a, b, self.initial, self.displacement, self.margin)?;

        // Bodies that cannot move along Z could never resolve a contact along Z.
        let are_locked_in_z = self.bodies.iter().all(|body| body.blueprint.inverse_mass.z == 0.0);
        if are_locked_in_z && separation.normal.z.abs() > OUT_OF_PLANE_COSINE {
            return None;
        }

        // An internal edge of a mesh would snag a sliding body, so its triangle's face is used in its place. If the
        // body is not over that face when it arrives, it may be by the end of the tick.
        let advance = self.displacement * fraction;
        if let Some(normal) = self.face_normal_at_internal_edge(separation, advance) {
            let on_arrival = self.manifold_on_face(normal, fraction);
            return on_arrival.or_else(|| self.manifold_on_face(normal, 1.0));
        }

        let margin = self.point_margin(separation.normal, fraction);
        let manifold = Manifold::from_separation(separation, a, &b.translated(advance), margin);
        Some(SpeculativeManifold { manifold, advance })
    }

    /// How far apart a point may be at some fraction of the tick, and still touch in the rest of it.
    #[inline]
    fn point_margin(&self, normal: Vec3, fraction: f32) -> f32 {
        let approach = (-self.displacement.dot(normal)).max(0.0);
        self.margin + approach * (1.0 - fraction)
    }

    /// Builds the manifold along a triangle's normal, at some fraction of the tick.
    fn manifold_on_face(&self, normal: Vec3, fraction: f32) -> Option<SpeculativeManifold> {
        let [a, b] = self.parts;
        let advance = self.displacement * fraction;
        let manifold = Manifold::along_normal(normal, a, &b.translated(advance), self.point_margin(normal, fraction))?;

        // The plane of a face beyond a ridge passes over a body that is still climbing to it. That would look like a
        // penetration, so no point may start the tick deeper than the parts really are.
        let deepest_allowed = self.initial.distance.min(0.0) - LINEAR_SLOP;
        let mut initial_distances = manifold.points.iter().map(|point| point.distance - advance.dot(normal));
        if initial_distances.all(|distance| distance >= deepest_allowed) {
            Some(SpeculativeManifold { manifold, advance })
        } else {
            None
        }
    }

    /// If a separation ends on an internal edge or vertex of a mesh, returns the normal of that triangle's face,
    /// pointing from the first body towards the second.
    fn face_normal_at_internal_edge(&self, separation: Separation, advance: Vec3) -> Option<Vec3> {
        let topology_of = |side: usize| self.bodies[side].blueprint.collider.topology.as_ref();
        let (side, topology) = (0..2).find_map(|side| Some((side, topology_of(side)?)))?;
        let mesh = self.bodies[side];
        let triangle = &self.parts[side];
        let other = &self.parts[1 - side];

        // A separation is seen from the first body. `sign` turns its normal into the one that leaves the mesh.
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let face_normal = triangle.face_normal(other.position - triangle.position) * sign;
        if face_normal.dot(separation.normal) > FACE_NORMAL_COSINE {
            return None;
        }

        // On smooth ground, the angle alone mostly tells, and the neighbours need not be read.
        let bend_sine = topology.bend_sine(self.part_ids[side]);
        if bend_sine < 1.0 && face_normal.cross(separation.normal).length_squared() > bend_sine * bend_sine {
            return Some(face_normal);
        }

        let point_on_mesh = if side == 0 {
            separation.point
        } else {
            separation.point + separation.normal * separation.distance - advance
        };
        let to_local = mesh.rotation.inverse();
        let local_point = to_local.rotate(point_on_mesh - mesh.position);
        let local_outward = to_local.rotate(separation.normal * sign);
        let is_internal = topology.is_internal(self.part_ids[side], triangle.scale, local_point, local_outward);
        is_internal.then_some(face_normal)
    }
}
