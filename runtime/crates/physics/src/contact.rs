//! The contact cache: what two bodies remember of each other from one tick to the next.

use feelwright_math::{Digest, Vec3};

use crate::body::{Rigid, Slot};
use crate::collide::{self, MOST_POINTS, Manifold};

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

#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Contact {
    pub bodies: [Slot; 2],
    /// From the first body towards the second.
    pub normal: Vec3,
    pub points: [Point; MOST_POINTS],
    pub count: u8,
    /// Impulses of the last substep: along the surface, and about the normal.
    pub friction: Vec3,
    pub twist: f32,
    /// Along the normal, over the last tick that it was solved in.
    pub impulse: f32,
    /// Whether its beginning has been reported.
    pub touching: bool,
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

    /// Finds the points for a tick in which each body moves by its `travel`, and carries over the impulses of those
    /// that were there before.
    pub fn update(&mut self, [a, b]: [&Rigid; 2], travel: [Vec3; 2], swing: f32) {
        let old = *self;
        self.count = 0;
        let (first, second, travel) = (a.placed(), b.placed(), travel[1] - travel[0]);
        let gap = collide::gap(&first, &second);
        // The contact is made where they would meet, so that a near miss is not stopped by the plane of the gap.
        let Some((share, gap)) = collide::advance(&first, &second, gap, travel, MARGIN + swing) else { return };
        let (ahead, closing) = (travel * share, (-travel.dot(gap.normal)).max(0.0) * (1.0 - share));
        let manifold = Manifold::around(gap, &first, &second.shifted(ahead), MARGIN + swing + closing);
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

    /// Drops what a warm start would use.
    pub fn forget_impulses(&mut self) {
        self.points.iter_mut().for_each(|point| point.impulse = 0.0);
        (self.friction, self.twist) = (Vec3::ZERO, 0.0);
    }

    /// The middle of its points, nearer to those that touch, as an arm from each body.
    pub fn centre(&self) -> [Vec3; 2] {
        let nearest = self.points().iter().map(|point| point.distance).fold(f32::MAX, f32::min).max(0.0);
        let (mut sums, mut total) = ([Vec3::ZERO; 2], 0.0);
        for point in self.points() {
            let weight = (2.0 - (point.distance - nearest) / SLOP).clamp(1e-4, 1.0);
            sums = [sums[0] + point.arms[0] * weight, sums[1] + point.arms[1] * weight];
            total += weight;
        }
        sums.map(|sum| sum * (1.0 / total.max(1e-4)))
    }
}

/// How two materials behave together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surface {
    pub restitution: f32,
    pub static_friction: f32,
    pub kinetic_friction: f32,
}

impl Surface {
    pub fn between([a, b]: [&Rigid; 2]) -> Self {
        let (a, b) = (&a.built.material, &b.built.material);
        let kinetic_friction = (a.kinetic_friction * b.kinetic_friction).sqrt();
        Self {
            restitution: a.restitution.max(b.restitution),
            static_friction: (a.static_friction * b.static_friction).sqrt(),
            kinetic_friction,
        }
    }
}
