//! Collision of particles with an infinite plane.
//!
//! A particle is tested after it has moved. If it is behind the plane, it is wound back along its velocity to the
//! moment of impact, given an impulse with restitution `e` and Coulomb friction `μ`, and moved on for the rest of the
//! step. With `s` its speed of approach and `vₜ` its velocity along the plane, it leaves with
//!
//! ```text
//! v = n e s + vₜ max(0, 1 - μ (1 + e) s / |vₜ|)
//! ```

use feelwright_math::Vec3;
use feelwright_math::wide::{Simd, Wide};

use crate::Bounce;
use crate::transform::RigidTransform;

/// The plane `normal · x = height`, in the space in which the particles are simulated.
#[derive(Clone, Copy)]
pub(crate) struct CollisionPlane {
    normal: Vec3,
    height: f32,
    restitution: f32,
    friction: f32,
    kills: bool,
}

/// What a plane did to a particle.
pub(crate) enum PlaneContact {
    Missed,
    Bounced,
    /// The plane kills. The particle is at the point of impact, with its velocity unchanged.
    Killed {
        seconds_since_impact: f32,
    },
}

impl CollisionPlane {
    /// Brings an authored plane from world space into simulation space. There is none if collision is off, or if the
    /// normal has no length.
    pub fn new(bounce: Bounce, simulation_to_world: RigidTransform) -> Option<Self> {
        match bounce {
            Bounce::Off => None,
            Bounce::Plane {
                normal,
                height,
                restitution,
                friction,
                kills,
            } => {
                let world_normal = Vec3::from(normal).normalized()?;
                Some(Self {
                    normal: simulation_to_world.rotation.inverse().rotate(world_normal),
                    height: height - world_normal.dot(simulation_to_world.position),
                    restitution,
                    friction,
                    kills,
                })
            }
        }
    }

    /// Whether the position in any lane is behind the plane.
    #[inline(always)]
    pub fn is_any_behind<S: Simd>(self, simd: S, positions: Vec3<Wide<S>>) -> bool {
        let heights = positions.dot(Vec3::all(simd, self.normal));
        Wide::splat(simd, self.height).above(heights) != 0
    }

    /// Resolves the collision, if there is one, of a particle that has just moved for `seconds`.
    #[inline]
    pub fn collide(self, position: &mut Vec3, velocity: &mut Vec3, seconds: f32) -> PlaneContact {
        let penetration = self.height - position.dot(self.normal);
        let approach_speed = -velocity.dot(self.normal);
        if penetration <= 0.0 || approach_speed <= 0.0 {
            return PlaneContact::Missed;
        }

        // Wind back to the impact. A particle that started behind the plane is taken to have hit it as the step began.
        let seconds_since_impact = (penetration / approach_speed).min(seconds);
        let tangent_velocity = *velocity + self.normal * approach_speed;
        *position += self.normal * penetration - tangent_velocity * seconds_since_impact;
        if self.kills {
            return PlaneContact::Killed { seconds_since_impact };
        }

        // Friction takes speed in proportion to the normal impulse. It can stop the slide, but never reverse it.
        let tangent_speed = tangent_velocity.length().max(f32::MIN_POSITIVE);
        let share_lost = self.friction * (1.0 + self.restitution) * approach_speed / tangent_speed;
        let rebound = self.normal * (approach_speed * self.restitution);
        *velocity = tangent_velocity * (1.0 - share_lost).max(0.0) + rebound;

        *position += *velocity * seconds_since_impact;
        PlaneContact::Bounced
    }
}
