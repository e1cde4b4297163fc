//! Collision of particles with a scene's bodies.
//!
//! A particle is a sphere that is cast along its whole path, so no surface is too thin for it. At each contact it is
//! given an impulse as in `collision.rs`, relative to the surface's own velocity, and is cast again for the rest of the
//! step. A particle that friction has stopped is attached to its surface, and needs no more casts.

use feelwright_math::{Digest, Vec3};

use crate::queries::{SceneQuery, SphereCast, SurfaceHit, SurfaceId};
use crate::{CollisionResponse, SceneCollision};

/// The most casts for one particle in one step. A particle that needs more is in a corner, and waits there.
const MAX_CASTS: usize = 4;

/// The gap that is left between a particle and a surface, in metres, so that its next cast starts clear.
const SKIN: f32 = 1e-3;

/// The least radius of a particle, in metres. A point could slip between two triangles of a mesh.
const MIN_RADIUS: f32 = 2e-3;

/// A particle that is pressed on a surface does not rebound from an approach slower than this, in metres a second. It
/// is well above the speed of a fall through the skin.
const MIN_REBOUND_SPEED: f32 = 0.25;

/// What is left of a particle's motion in a step, in world space.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    pub position: Vec3,
    pub velocity: Vec3,
    pub acceleration: Vec3,
    /// The displacement that is still to come.
    pub travel: Vec3,
    /// The time that is still to come.
    pub seconds: f32,
}

impl Flight {
    /// Goes a share of the rest of the way.
    fn advance(&mut self, fraction: f32) {
        self.position += self.travel * fraction;
        self.velocity += self.acceleration * (self.seconds * fraction);
        self.travel = self.travel * (1.0 - fraction);
        self.seconds *= 1.0 - fraction;
    }
}

/// A hit that starts sub-emitters, in world space.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Impact {
    /// A point just clear of the surface.
    pub point: Vec3,
    pub normal: Vec3,
    /// The velocity with which the particle bounces off, or would have.
    pub velocity: Vec3,
    /// Seconds from the hit to the end of the flight.
    pub seconds_ago: f32,
}

/// What has become of a particle that touched the scene.
pub(crate) enum Fate {
    Free,
    Dead,
    Attached { surface: SurfaceId, normal: Vec3 },
}

/// The end of a flight that touched the scene.
pub(crate) struct Landing {
    /// The particle where it ended. Any time that is left is the time since it died or stopped.
    pub flight: Flight,
    pub fate: Fate,
    /// The first hit that was hard enough to start sub-emitters.
    pub impact: Option<Impact>,
}

/// Whether a flight goes on after a hit.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum OnHit {
    Respond,
    /// The particle stops at the surface, still approaching, and so hits it as the next step begins.
    Wait,
}

/// Collides the particles of one emitter.
#[derive(Clone, Copy)]
pub(crate) struct SceneCollider<'a> {
    pub settings: &'a SceneCollision,
    pub scene: &'a dyn SceneQuery,
}

impl SceneCollider<'_> {
    /// Follows the flight of a particle of some size. Returns `None` if it touches nothing.
    pub fn fly(self, mut flight: Flight, size: f32, on_hit: OnHit) -> Option<Landing> {
        let radius = (0.5 * size * self.settings.width).max(MIN_RADIUS);
        let rest_seconds = 2.0 * flight.seconds;
        let mut impact = None;
        let mut fate = Fate::Free;

        for cast_index in 0..MAX_CASTS {
            let Some(hit) = self.cast(&flight, radius) else {
                if cast_index == 0 {
                    return None;
                }
                flight.advance(1.0);
                break;
            };

            // Go to the contact, and from there straight out to the skin. That also frees a particle that overlaps.
            flight.advance((hit.distance / flight.travel.length().max(f32::MIN_POSITIVE)).min(1.0));
            let height = (flight.position - hit.point).dot(hit.normal);
            flight.position += hit.normal * (radius + SKIN - height);

            // A particle that is already leaving has not hit.
            let approach_speed = (hit.velocity - flight.velocity).dot(hit.normal);
            if approach_speed <= 0.0 {
                flight.travel -= hit.normal * flight.travel.dot(hit.normal).min(0.0);
                continue;
            }
            if on_hit == OnHit::Wait {
                break;
            }

            // A particle rests if it would fall back within about a step of any rebound.
            let pressure = -flight.acceleration.dot(hit.normal);
            let is_resting = pressure > 0.0 && approach_speed < MIN_REBOUND_SPEED.max(pressure * rest_seconds);
            let mut is_still = false;
            if is_resting {
                is_still = self.slide(&mut flight, &hit);
            } else {
                self.bounce(&mut flight, &hit);
            }

            let response = self.settings.response;
            let is_hard = !is_resting && approach_speed >= self.settings.min_hit_speed;
            if impact.is_none() && (is_hard || response != CollisionResponse::Bounce) {
                impact = Some(Impact {
                    point: flight.position - hit.normal * radius,
                    normal: hit.normal,
                    velocity: flight.velocity,
                    seconds_ago: flight.seconds,
                });
            }

            fate = match response {
                CollisionResponse::Bounce if !is_still => continue,
                CollisionResponse::Die => Fate::Dead,
                CollisionResponse::Bounce | CollisionResponse::Stick => {
                    flight.velocity = hit.velocity;
                    Fate::Attached {
                        surface: hit.surface,
                        normal: hit.normal,
                    }
                }
            };
            break;
        }

        Some(Landing { flight, fate, impact })
    }

    /// Whether a particle that is attached to a surface stays there under an acceleration.
    pub fn holds(self, normal: Vec3, acceleration: Vec3) -> bool {
        match self.settings.response {
            CollisionResponse::Stick => true,
            CollisionResponse::Die => false,
            CollisionResponse::Bounce => {
                // Static friction holds it while the acceleration is inside the friction cone.
                let pressure = -acceleration.dot(normal);
                let shear = (acceleration + normal * pressure).length();
                pressure > 0.0 && shear <= self.settings.friction * pressure
            }
        }
    }

    fn cast(self, flight: &Flight, radius: f32) -> Option<SurfaceHit> {
        self.scene.cast(&SphereCast {
            origin: flight.position,
            radius,
            travel: flight.travel,
            collision: self.settings,
        })
    }

    /// Rebounds from a surface, and flies freely for the rest of the step.
    fn bounce(self, flight: &mut Flight, hit: &SurfaceHit) {
        let relative = flight.velocity - hit.velocity;
        let rebound_speed = -relative.dot(hit.normal) * self.settings.restitution;
        flight.velocity = hit.velocity + self.after_impulse(relative, hit.normal, rebound_speed);

        let drop = flight.acceleration * (0.5 * flight.seconds * flight.seconds);
        flight.travel = travel_from(hit, flight) + drop;
    }

    /// Stays on a surface for the rest of the step. Returns whether friction has stopped the particle for good.
    fn slide(self, flight: &mut Flight, hit: &SurfaceHit) -> bool {
        let can_rest = self.holds(hit.normal, flight.acceleration);

        // All the acceleration that is still to come goes into this one impulse.
        let relative = flight.velocity - hit.velocity + flight.acceleration * flight.seconds;
        let sliding = self.after_impulse(relative, hit.normal, 0.0);
        flight.acceleration = Vec3::ZERO;
        flight.velocity = hit.velocity + sliding;
        flight.travel = travel_from(hit, flight);

        can_rest && sliding == Vec3::ZERO
    }

    /// The velocity relative to a surface after an impulse that leaves `rebound_speed` along its normal.
    fn after_impulse(self, relative: Vec3, normal: Vec3, rebound_speed: f32) -> Vec3 {
        let approach_speed = -relative.dot(normal);
        let tangent_velocity = relative + normal * approach_speed;

        // Friction takes speed in proportion to the normal impulse. It can stop the slide, but never reverse it.
        let speed_lost = self.settings.friction * (approach_speed + rebound_speed);
        let share_lost = speed_lost / tangent_velocity.length().max(f32::MIN_POSITIVE);
        tangent_velocity * (1.0 - share_lost).max(0.0) + normal * rebound_speed
    }
}

/// How far a particle goes at its velocity after a hit. The surface is already where the step leaves it, so its own
/// advance along the normal is taken off.
fn travel_from(hit: &SurfaceHit, flight: &Flight) -> Vec3 {
    (flight.velocity - hit.normal * hit.velocity.dot(hit.normal)) * flight.seconds
}
