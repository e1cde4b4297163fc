//! Capsules in the world, and the first touch of two that move, by conservative advancement.
//!
//! Each end of each capsule moves in a straight line. No point of one then closes on a point of the other by more than
//! `L`, the sum of their longest end-moves. So with a gap `d`, the time can go on by `d / L` without a touch being missed.

use feelwright_math::{Persist, Vec3};

/// Capsules that are this near, in metres, touch.
const TOUCH_DISTANCE: f32 = 1e-3;

/// The least share of the way that one advance covers, which bounds the cost of a graze.
const MIN_ADVANCE: f32 = 1.0 / 64.0;

/// An axis whose squared length is below this, in square metres, is a point.
const MIN_LENGTH_SQUARED: f32 = 1e-10;

/// All the points within a radius of a line segment.
#[derive(Clone, Copy, Debug, Persist)]
pub(crate) struct WorldCapsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

/// Where a hitbox first touches something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// How much of the way the hitbox had come, from 0 to 1.
    pub share: f32,
    /// The point on the surface of what was hit.
    pub point: Vec3,
    /// A unit vector out of that surface.
    pub normal: Vec3,
    /// The way that the hitbox was moving there, as a unit vector.
    pub direction: Vec3,
}

impl WorldCapsule {
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            ends: [0, 1].map(|end| self.ends[end].lerp(other.ends[end], amount)),
            radius: self.radius,
        }
    }

    /// The point of its axis at a share of the way from one end to the other.
    pub fn point_at(self, share: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], share)
    }

    /// Where a hitbox that moves from one place to another first touches a hurt shape that does the same.
    pub fn first_touch([from, to]: [Self; 2], [hurt_from, hurt_to]: [Self; 2]) -> Option<Touch> {
        let closing = from.longest_move_to(to) + hurt_from.longest_move_to(hurt_to);
        let mut share = 0.0;
        loop {
            let hitbox = from.lerp(to, share);
            let hurt = hurt_from.lerp(hurt_to, share);
            let [along_hitbox, along_hurt] = hitbox.closest_shares(hurt);
            let on_axis = hurt.point_at(along_hurt);
            let offset = hitbox.point_at(along_hitbox) - on_axis;
            let gap = offset.length() - hitbox.radius - hurt.radius;

            // A hitbox that stands still, or that starts on the other's axis, lacks one of the two directions.
            if gap <= TOUCH_DISTANCE {
                let direction = (to.point_at(along_hitbox) - from.point_at(along_hitbox)).normalized();
                let normal = offset.normalized().or(direction.map(|way| -way)).unwrap_or(Vec3::Y);
                return Some(Touch {
                    share,
                    point: on_axis + normal * hurt.radius,
                    normal,
                    direction: direction.unwrap_or(-normal),
                });
            }
            if share >= 1.0 || gap > closing * (1.0 - share) + TOUCH_DISTANCE || !gap.is_finite() {
                return None;
            }
            share = (share + (gap / closing).max(MIN_ADVANCE)).min(1.0);
        }
    }

    fn longest_move_to(self, other: Self) -> f32 {
        let [first, second] = [0, 1].map(|end| (other.ends[end] - self.ends[end]).length());
        first.max(second)
    }

    /// The shares along this axis and along another at which the two are nearest.
    fn closest_shares(self, other: Self) -> [f32; 2] {
        let own_axis = self.ends[1] - self.ends[0];
        let other_axis = other.ends[1] - other.ends[0];
        let project = |point: Vec3, start: Vec3, axis: Vec3| {
            ((point - start).dot(axis) / axis.length_squared().max(MIN_LENGTH_SQUARED)).clamp(0.0, 1.0)
        };

        // Start from where the two lines are nearest, and then project onto each segment in turn.
        let across = own_axis.cross(other_axis);
        let on_line = (other.ends[0] - self.ends[0]).cross(other_axis).dot(across)
            / across.length_squared().max(MIN_LENGTH_SQUARED);
        let along_other = project(self.point_at(on_line.clamp(0.0, 1.0)), other.ends[0], other_axis);
        [
            project(other.point_at(along_other), self.ends[0], own_axis),
            along_other,
        ]
    }
}
