//! Finding the ground under a foot, and how that ground has moved.

use feelwright_math::{Digest, Quat, Vec3, cos};
use feelwright_physics::{self as physics, Body, BodyHandle, BodyKind, Filter, Hit};

use crate::character::controller::{belt_velocity, horizontal, is_firm};
use crate::character::modifiers::state::ModifierStep;

/// The world, as a character's feet see it.
pub(in crate::character) struct GroundProbe<'a> {
    pub physics: &'a physics::World,
    /// Finds what the character collides with.
    pub filter: &'a Filter,
    /// Whether the character is on its feet, and not in the air.
    pub is_standing: bool,
    /// The body that its controller stands on.
    pub carrier: Option<BodyHandle>,
}

/// The surface under a foot.
#[derive(Clone, Copy, Debug, Digest)]
pub(super) struct Surface {
    body: BodyHandle,
    pub normal: Vec3,
}

impl Surface {
    /// How far the surface rises under the horizontal part of a vector.
    pub fn rise_along(self, vector: Vec3) -> f32 {
        -horizontal(vector).dot(self.normal) / self.normal.y
    }
}

/// The ground under a point.
#[derive(Clone, Copy)]
pub(super) struct GroundHit {
    pub surface: Surface,
    /// Its height in root space.
    pub height: f32,
}

impl GroundProbe<'_> {
    /// The walkable ground that is above or below a point of root space, within foot IK's reach of the origin.
    pub(super) fn under(&self, point: Vec3, step: &ModifierStep) -> Option<GroundHit> {
        if !self.is_standing {
            return None;
        }
        let settings = step.character.settings;
        let reach = settings.foot_ik.reach;
        let start = step.space.origin + horizontal(point) + Vec3::Y * reach;

        // A foot does not climb on a ball that rolls by, but it does stand on the planks of a bridge.
        let carrier = self.carrier.and_then(|body| self.physics.authored(body));
        let is_on_loose_ground = carrier.is_some_and(|(body, _)| body.kind == BodyKind::Dynamic);
        let stops = |body: &Body, hit: &Hit| {
            is_firm(body) || Some(hit.body) == self.carrier || (is_on_loose_ground && body.kind == BodyKind::Dynamic)
        };
        let travel = [0.0, -2.0 * reach, 0.0];
        let hit = self.physics.cast_ray_where(start.into(), travel, self.filter, stops)?;

        // A distance of 0 means that the ray started inside a wall.
        let normal = Vec3::from(hit.normal);
        let is_walkable = normal.y >= cos(settings.controller.steepest_slope.to_radians());
        (hit.distance > 0.0 && is_walkable).then_some(GroundHit {
            surface: Surface { body: hit.body, normal },
            height: reach - hit.distance,
        })
    }

    /// How far a point that is stuck to a surface has moved in root space in this tick. `point` is where it was in the
    /// root space of the last tick. It is `None` if the surface's body has been removed.
    pub(super) fn drift(&self, surface: Surface, point: Vec3, step: &ModifierStep) -> Option<Vec3> {
        let status = self.physics.body(surface.body)?;
        let last_origin = step.space.origin - step.travel;
        let last_position = Vec3::from(status.previous.position);

        let arm = (last_origin - last_position) + point;
        let turn = Quat::from(status.pose.rotation) * Quat::from(status.previous.rotation).inverse();
        let carried = (Vec3::from(status.pose.position) - last_position) + (turn.rotate(arm) - arm);
        let belt = belt_velocity(self.physics, surface.body).unwrap_or(Vec3::ZERO);
        Some(carried + belt * step.seconds - step.travel)
    }
}
