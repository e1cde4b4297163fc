//! Answering the particles' questions about the scene from the physics world.

use feelwright_math::{Quat, Vec3};
use feelwright_particles::{SceneQuery, SphereCast, SurfaceHit, SurfaceId};
use feelwright_physics::{self as physics, Body, BodyHandle, Filter, Hit};

use crate::world::bodies::BodyRegistry;

/// A particle whose centre is no deeper than this in a body, in metres, is on its surface. An effect that is played at
/// a contact starts about this deep at worst.
const SURFACE_DEPTH: f32 = 0.03;

/// The bodies that particles collide with, where the tick has left them.
pub(super) struct ParticleScene<'a> {
    pub physics: &'a physics::World,
    pub bodies: &'a BodyRegistry,
    pub tick_seconds: f32,
}

impl ParticleScene<'_> {
    fn stops(&self, cast: &SphereCast, body: &Body, hit: &Hit) -> bool {
        // The registry has every body but the capsules and limbs of characters.
        let collision = cast.collision;
        if !collision.mask.includes(&body.layer) || !(collision.characters || self.bodies.name_of(hit.body).is_some()) {
            return false;
        }
        if hit.distance > 0.0 {
            return true;
        }

        // A particle that starts deep in a body flies out of it freely, unless the body has only just run over it.
        let normal = Vec3::from(hit.normal);
        let depth = (Vec3::from(hit.point) - cast.origin).dot(normal);
        let surface_advance = self.surface_velocity(hit).dot(normal).max(0.0) * self.tick_seconds;
        depth <= SURFACE_DEPTH + surface_advance
    }

    fn surface_velocity(&self, hit: &Hit) -> Vec3 {
        let (Some(status), Some(centre)) = (self.physics.body(hit.body), self.physics.centre_of_mass(hit.body)) else {
            return Vec3::ZERO;
        };
        let arm = Vec3::from(hit.point) - Vec3::from(centre);
        Vec3::from(status.velocity) + Vec3::from(status.angular_velocity).cross(arm)
    }
}

impl SceneQuery for ParticleScene<'_> {
    fn cast(&self, cast: &SphereCast) -> Option<SurfaceHit> {
        let hit = self.physics.cast_sphere_where(
            cast.origin.into(),
            cast.radius,
            cast.travel.into(),
            &Filter::default(),
            |body, hit| self.stops(cast, body, hit),
        )?;
        Some(SurfaceHit {
            surface: SurfaceId(hit.body.to_bits()),
            distance: hit.distance,
            point: hit.point.into(),
            normal: hit.normal.into(),
            velocity: self.surface_velocity(&hit),
        })
    }

    fn pose(&self, surface: SurfaceId) -> Option<(Vec3, Quat)> {
        let pose = self.physics.body(BodyHandle::from_bits(surface.0))?.pose;
        Some((pose.position.into(), pose.rotation.into()))
    }
}
