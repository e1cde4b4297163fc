//! The contact cache: what two bodies remember of each other from one tick to the next.

use feelwright_math::{Digest, Vec3};

use crate::body::{Rigid, Slot};
use crate::collide::{self, Gap, MOST_POINTS, Manifold, PartId, Placed};

/// Shapes this close get a contact even when they are not approaching.
pub(crate) const MARGIN: f32 = 0.02;
/// Shapes this close count as touching.
pub(crate) const SLOP: f32 = 0.002;
/// A point that has moved less than this on its body is the same point.
const SAME_POINT: f32 = 0.03;

#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Point {
    /// From each body's centre of mass, along the world's axes.
    pub arms: [Vec3; 2],
    /// At the start of the tick. Negative when they overlap.
    pub distance: f32,
    /// Along the normal, in the last substep.
    pub impulse: f32,
}

/// What contacts are ordered by.
pub(crate) type Key = ([Slot; 2], [PartId; 2]);

/// Between one convex part of each of two bodies.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Contact {
    pub bodies: [Slot; 2],
    pub parts: [PartId; 2],
    /// From the first body towards the second.
    pub normal: Vec3,
    pub points: [Point; MOST_POINTS],
    pub count: u8,
    /// Impulses of the last substep: along the surface, about the normal, and against rolling.
    pub friction: Vec3,
    pub twist: f32,
    pub roll: Vec3,
    /// Along the normal, over the last tick that it was solved in.
    pub impulse: f32,
}

impl Contact {
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..usize::from(self.count)]
    }

    #[inline]
    pub fn of<'a>(&self, bodies: &'a [Rigid]) -> [&'a Rigid; 2] {
        self.bodies.map(|slot| &bodies[slot.index()])
    }

    #[inline]
    pub fn key(&self) -> Key {
        (self.bodies, self.parts)
    }

    #[inline]
    pub fn parts_of<'a>(&self, [a, b]: [&'a Rigid; 2]) -> [Placed<'a>; 2] {
        [a.part(self.parts[0]), b.part(self.parts[1])]
    }

    #[inline]
    pub fn least_distance(&self) -> f32 {
        self.points().iter().map(|point| point.distance).fold(f32::MAX, f32::min)
    }

    /// Finds the points for a tick in which the second body moves by `travel` more than the first, and in which
    /// anything within `slack` may touch.
    pub fn update(&mut self, bodies: [&Rigid; 2], travel: Vec3, slack: f32) {
        self.impulse = 0.0;
        self.adopt(bodies, self.find(bodies, travel, slack));
    }

    /// A manifold, and how far along the travel the second body was taken to be for it.
    fn find(&self, bodies: [&Rigid; 2], travel: Vec3, slack: f32) -> Option<(Manifold, Vec3)> {
        let [first, second] = self.parts_of(bodies);
        let now = collide::gap(&first, &second);
        // The contact is made where they would meet, so that a near miss is not stopped by the plane of the gap.
        let (share, gap) = collide::advance(&first, &second, now, travel, slack)?;
        let margin = |normal: Vec3, share: f32| slack + (-travel.dot(normal)).max(0.0) * (1.0 - share);
        let in_plane = bodies.iter().all(|body| body.built.inverse_mass.z == 0.0);
        if in_plane && gap.normal.z.abs() > 0.99 {
            return None;
        }
        let Some(normal) = self.face_instead(bodies, gap, travel * share) else {
            let ahead = travel * share;
            return Some((Manifold::around(gap, &first, &second.shifted(ahead), margin(gap.normal, share)), ahead));
        };
        [share, 1.0].into_iter().find_map(|share| {
            let ahead = travel * share;
            let manifold = Manifold::along(normal, &first, &second.shifted(ahead), margin(normal, share))?;
            // The plane of a face beyond a ridge passes over what is still climbing to it.
            let above =
                manifold.points.iter().all(|it| it.distance - ahead.dot(normal) >= now.distance.min(0.0) - SLOP);
            above.then_some((manifold, ahead))
        })
    }

    /// If the gap ends on an edge that lies inside a mesh, the normal of its triangle's face.
    fn face_instead(&self, bodies: [&Rigid; 2], gap: Gap, ahead: Vec3) -> Option<Vec3> {
        let (side, topology) = (0..2).find_map(|side| Some((side, bodies[side].built.collider.topology.as_ref()?)))?;
        let (mesh, parts) = (bodies[side], self.parts_of(bodies));
        let (sign, point) =
            if side == 0 { (1.0, gap.point) } else { (-1.0, gap.point + gap.normal * gap.distance - ahead) };
        let face = parts[side].side(parts[1 - side].position - parts[side].position).1 * sign;
        let (back, on_face) = (mesh.rotation.inverse(), face.dot(gap.normal) > 0.999_999);
        (!on_face
            && topology.hides(self.parts[side], back.rotate(point - mesh.position), back.rotate(gap.normal * sign)))
        .then_some(face)
    }

    /// Takes a manifold's points, and carries over the impulses of those that were there before.
    pub fn adopt(&mut self, [a, b]: [&Rigid; 2], found: Option<(Manifold, Vec3)>) {
        let old = *self;
        self.count = 0;
        let Some((manifold, ahead)) = found else { return };
        self.normal = manifold.normal;
        let mut unclaimed = if old.normal.dot(self.normal) > 0.9 { (1u8 << old.count) - 1 } else { 0 };
        for (point, found) in self.points.iter_mut().zip(manifold.points.iter()) {
            let on_b = found.point + self.normal * found.distance - ahead;
            // While they overlap, both take the point midway, so that friction turns neither about a false lever.
            let inset = self.normal * (0.5 * found.distance.min(0.0));
            let arms = [found.point + inset - a.position, on_b - inset - b.position];
            let moved =
                |old: &Point| (old.arms[0] - arms[0]).length_squared().min((old.arms[1] - arms[1]).length_squared());
            let nearest = (0..MOST_POINTS)
                .filter(|place| unclaimed & (1 << place) != 0)
                .min_by(|&one, &other| moved(&old.points[one]).total_cmp(&moved(&old.points[other])))
                .filter(|&place| old.count == 1 || moved(&old.points[place]) < SAME_POINT * SAME_POINT);
            unclaimed &= !nearest.map_or(0, |place| 1 << place);
            let impulse = nearest.map_or(0.0, |place| old.points[place].impulse);
            *point = Point { arms, distance: found.distance - ahead.dot(self.normal), impulse };
            self.count += 1;
        }
        self.points[usize::from(self.count)..].fill(Point::default());
    }

    /// The middle of its points, nearer to those that touch, as an arm from each body.
    pub fn centre(&self) -> [Vec3; 2] {
        let nearest = self.least_distance().max(0.0);
        let (mut sums, mut total) = ([Vec3::ZERO; 2], 0.0);
        for point in self.points() {
            let weight = (2.0 - (point.distance - nearest) / SLOP).clamp(1e-4, 1.0);
            sums = [sums[0] + point.arms[0] * weight, sums[1] + point.arms[1] * weight];
            total += weight;
        }
        sums.map(|sum| sum * (1.0 / total.max(1e-4)))
    }
}
