//! The contact cache: what two bodies remember of each other from one tick to the next.

use feelwright_math::{Digest, Vec3};

use crate::body::{BodyState, Slot};
use crate::collide::{self, Gap, MAX_MANIFOLD_POINTS, Manifold, PartId, Placed};

/// Shapes this close get a contact even when they are not approaching.
pub(crate) const SPECULATIVE_MARGIN: f32 = 0.02;
/// Shapes this close count as touching.
pub(crate) const LINEAR_SLOP: f32 = 0.002;
/// A point that has moved less than this on its body is the same point.
const SAME_POINT: f32 = 0.03;

/// The distance of a point that a contact does not have.
pub(crate) const UNUSED_POINT_DISTANCE: f32 = 1e6;

#[derive(Clone, Copy, Debug, Digest)]
#[repr(C)]
pub(crate) struct Point {
    /// From the first body's centre of mass, along the world's axes.
    pub arm: Vec3,
    /// At the start of the tick. Negative when they overlap.
    pub distance: f32,
}

impl Default for Point {
    fn default() -> Self {
        Self {
            arm: Vec3::ZERO,
            distance: UNUSED_POINT_DISTANCE,
        }
    }
}

/// What contacts are ordered by.
pub(crate) type Key = ([Slot; 2], [PartId; 2]);

/// Between one convex part of each of two bodies. Its numbers are in fours, as the solver loads them.
#[derive(Clone, Copy, Debug, Default, Digest)]
#[repr(C)]
pub(crate) struct Contact {
    pub bodies: [Slot; 2],
    pub parts: [PartId; 2],
    pub point_count: u32,
    /// How far the bodies may have moved since its points were found, in metres.
    pub wear: f32,
    /// Along the normal, over the last tick that it was solved in.
    pub total_impulse: f32,
    /// From the first body towards the second.
    pub normal: Vec3,
    /// What is added to a point's distance for the gap where the bodies were expected to meet.
    pub advance_distance: f32,
    /// Added to an arm from the first body, with that gap, it gives the arm from the second.
    pub arm_offset: Vec3,
    /// Impulses of the last substep: about the normal, at each point, along the surface, and against rolling.
    pub twist_impulse: f32,
    pub normal_impulses: [f32; MAX_MANIFOLD_POINTS],
    pub friction_impulse: Vec3,
    pub rolling_impulse: Vec3,
    pub points: [Point; MAX_MANIFOLD_POINTS],
}

impl Contact {
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..self.point_count as usize]
    }

    /// From each body's centre of mass to a point.
    #[inline]
    pub fn arms(&self, point: &Point) -> [Vec3; 2] {
        [
            point.arm,
            point.arm + self.arm_offset + self.normal * (point.distance + self.advance_distance).max(0.0),
        ]
    }

    #[inline]
    pub fn body_states<'a>(&self, bodies: &'a [BodyState]) -> [&'a BodyState; 2] {
        self.bodies.map(|slot| &bodies[slot.index()])
    }

    #[inline]
    pub fn key(&self) -> Key {
        (self.bodies, self.parts)
    }

    #[inline]
    pub fn parts_of<'a>(&self, [a, b]: [&'a BodyState; 2]) -> [Placed<'a>; 2] {
        [a.part(self.parts[0]), b.part(self.parts[1])]
    }

    #[inline]
    pub fn least_distance(&self) -> f32 {
        self.points()
            .iter()
            .map(|point| point.distance)
            .fold(f32::MAX, f32::min)
    }

    /// Finds the points for a tick in which the second body moves by `travel` more than the first, and in which
    /// anything within `slack` may touch. Returns how far apart the bodies are, or less.
    pub fn update(&mut self, bodies: [&BodyState; 2], travel: Vec3, slack: f32) -> f32 {
        let parts = self.parts_of(bodies);
        let now = collide::gap(&parts[0], &parts[1]);
        (self.total_impulse, self.wear) = (0.0, 0.0);
        self.adopt(bodies, self.find(bodies, (parts, now), travel, slack));
        now.distance
    }

    /// Keeps its points, and follows the distances by how each body has moved and turned.
    #[inline]
    pub fn follow(&mut self, moved: [Vec3; 2], turned: [Vec3; 2]) {
        let (normal, levers) = (
            self.normal,
            [self.normal.cross(turned[0]), self.normal.cross(turned[1])],
        );
        let (shift, tilt) = (
            normal.dot(moved[1] - moved[0]) + levers[1].dot(self.arm_offset),
            levers[1] - levers[0],
        );
        self.points[..self.point_count as usize]
            .iter_mut()
            .for_each(|point| point.distance += shift + tilt.dot(point.arm));
        self.total_impulse = 0.0;
    }

    /// A manifold, and how far along the travel the second body was taken to be for it.
    fn find(
        &self,
        bodies: [&BodyState; 2],
        ([first, second], now): ([Placed; 2], Gap),
        travel: Vec3,
        slack: f32,
    ) -> Option<(Manifold, Vec3)> {
        // The contact is made where they would meet, so that a near miss is not stopped by the plane of the gap.
        let (share, gap) = collide::advance(&first, &second, now, travel, slack)?;
        let margin = |normal: Vec3, share: f32| slack + (-travel.dot(normal)).max(0.0) * (1.0 - share);
        let in_plane = bodies.iter().all(|body| body.blueprint.inverse_mass.z == 0.0);
        if in_plane && gap.normal.z.abs() > 0.99 {
            return None;
        }
        let Some(normal) = self.face_instead(bodies, gap, travel * share) else {
            let ahead = travel * share;
            return Some((
                Manifold::around(gap, &first, &second.shifted(ahead), margin(gap.normal, share)),
                ahead,
            ));
        };
        [share, 1.0].into_iter().find_map(|share| {
            let ahead = travel * share;
            let manifold = Manifold::along(normal, &first, &second.shifted(ahead), margin(normal, share))?;
            // The plane of a face beyond a ridge passes over what is still climbing to it.
            let above = manifold
                .points
                .iter()
                .all(|it| it.distance - ahead.dot(normal) >= now.distance.min(0.0) - LINEAR_SLOP);
            above.then_some((manifold, ahead))
        })
    }

    /// If the gap ends on an edge that lies inside a mesh, the normal of its triangle's face.
    fn face_instead(&self, bodies: [&BodyState; 2], gap: Gap, ahead: Vec3) -> Option<Vec3> {
        let (side, topology) =
            (0..2).find_map(|side| Some((side, bodies[side].blueprint.collider.topology.as_ref()?)))?;
        let (mesh, parts) = (bodies[side], self.parts_of(bodies));
        let (sign, point) = if side == 0 {
            (1.0, gap.point)
        } else {
            (-1.0, gap.point + gap.normal * gap.distance - ahead)
        };
        let face = parts[side].side(parts[1 - side].position - parts[side].position).1 * sign;
        let (back, on_face) = (mesh.rotation.inverse(), face.dot(gap.normal) > 0.999_999);
        (!on_face
            && topology.hides(
                self.parts[side],
                back.rotate(point - mesh.position),
                back.rotate(gap.normal * sign),
            ))
        .then_some(face)
    }

    /// Takes a manifold's points, and carries over the impulses of those that were there before.
    pub fn adopt(&mut self, [a, b]: [&BodyState; 2], found: Option<(Manifold, Vec3)>) {
        let (before, pushes, count, normal, offset) = (
            self.points,
            self.normal_impulses,
            self.point_count,
            self.normal,
            self.arm_offset,
        );
        (self.point_count, self.points, self.normal_impulses) = Default::default();
        let Some((manifold, ahead)) = found else { return };
        (self.normal, self.arm_offset, self.advance_distance) = (
            manifold.normal,
            a.position - b.position - ahead,
            ahead.dot(manifold.normal),
        );
        let mut unclaimed = if normal.dot(self.normal) > 0.9 {
            (1u8 << count) - 1
        } else {
            0
        };
        for (place, found) in manifold.points.iter().enumerate() {
            // While they overlap, both take the point midway, so that friction turns neither about a false lever.
            let arm = found.point + self.normal * (0.5 * found.distance.min(0.0)) - a.position;
            let mut nearest = (if count == 1 { f32::MAX } else { SAME_POINT * SAME_POINT }, None);
            for old in (0..MAX_MANIFOLD_POINTS).filter(|old| unclaimed & (1 << old) != 0) {
                let on_first = before[old].arm - arm;
                let moved = on_first
                    .length_squared()
                    .min((on_first + offset - self.arm_offset).length_squared());
                nearest = if moved < nearest.0 { (moved, Some(old)) } else { nearest };
            }
            unclaimed &= !nearest.1.map_or(0, |old| 1 << old);
            self.normal_impulses[place] = nearest.1.map_or(0.0, |old| pushes[old]);
            self.points[place] = Point {
                arm,
                distance: found.distance - self.advance_distance,
            };
            self.point_count += 1;
        }
    }

    /// The middle of its points, nearer to those that touch, as an arm from each body.
    pub fn centre_arms(&self) -> [Vec3; 2] {
        let nearest = self.least_distance().max(0.0);
        let (mut sums, mut total) = ([Vec3::ZERO; 2], 0.0);
        for point in self.points() {
            let weight = (2.0 - (point.distance - nearest) / LINEAR_SLOP).clamp(1e-4, 1.0);
            let arms = self.arms(point);
            sums = [sums[0] + arms[0] * weight, sums[1] + arms[1] * weight];
            total += weight;
        }
        sums.map(|sum| sum * (1.0 / total.max(1e-4)))
    }
}
