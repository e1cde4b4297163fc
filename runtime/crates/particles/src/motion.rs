//! The parts of a step that go one particle at a time: force fields, speed over life, and collision with the scene.

use feelwright_math::Vec3;

use crate::collision::{CollisionPlane, PlaneContact};
use crate::extras::{Attachment, Extra};
use crate::force_fields::ForceFields;
use crate::pool::Particle;
use crate::scene_collision::{Fate, Flight, Impact, OnHit, SceneCollider};
use crate::step::{StepContext, StepForces};
use crate::transform::{RigidTransform, rotation_facing};
use crate::{CollisionResponse, Emitter, RenderMode, Space};

/// Speed over life is kept above this, so that it can be divided out again.
const MIN_SPEED_FACTOR: f32 = 1e-6;

/// Everything that moves the particles of an emitter that has extras through one step.
pub(crate) struct Motion<'a> {
    /// What the wide integrator applies. It has no plane, since that must come after speed over life.
    pub forces: StepForces,
    emitter: &'a Emitter,
    fields: ForceFields<'a>,
    plane: Option<CollisionPlane>,
    collider: Option<SceneCollider<'a>>,
}

impl<'a> Motion<'a> {
    pub fn new(emitter: &'a Emitter, step: &StepContext<'a>) -> Self {
        let mut forces = StepForces::new(emitter, step);
        let plane = forces.space.plane.take();

        // `Effect::check` reports collision in local space.
        let collision = emitter.collision.scene().filter(|_| emitter.space == Space::World);
        Self {
            forces,
            emitter,
            fields: ForceFields::new(emitter, step),
            plane,
            collider: collision.map(|settings| SceneCollider {
                settings,
                scene: step.scene,
            }),
        }
    }

    /// The change of velocity that the force fields give a particle as the step begins.
    pub fn kick(&self, position: Vec3) -> Vec3 {
        self.fields.acceleration(position) * self.forces.seconds
    }

    /// Finishes the step of a particle that the integrator has moved on from `before`.
    pub fn finish_step(&self, before: &Particle, particle: &mut Particle, extra: &mut Extra) {
        // A section of a blade's arc only ages.
        if self.emitter.form == RenderMode::Blade {
            particle.position = before.position;
            particle.velocity = Vec3::ZERO;
            return;
        }

        let seconds = self.forces.seconds;
        let mut before = *before;
        let speed_factor = self.apply_speed_over_life(&mut before, particle);

        // An attractor kills as old age does: the life ends there, and the particle overshoots.
        if let Some(fraction) = self.fields.fraction_to_kill(before.position, particle.position) {
            end_life(particle, seconds * (1.0 - fraction));
        }

        if !self.follow_surface(&before, particle, extra) {
            self.collide(&before, particle, extra, seconds, OnHit::Respond);
        }

        // The plane comes after the scene, which would take the plane's rebound for an acceleration.
        if let Some(plane) = self.plane
            && extra.attachment.is_none()
            && let PlaneContact::Killed { seconds_since_impact } =
                plane.collide(&mut particle.position, &mut particle.velocity, seconds)
        {
            particle.position += particle.velocity * seconds_since_impact;
            end_life(particle, seconds_since_impact);
        }

        // The dead keep their true velocity, by which they are wound back to where they died.
        if !particle.has_expired() {
            particle.velocity = particle.velocity * (1.0 / speed_factor);
        }
    }

    /// Finishes the first part of a step for a particle that has caught up from its launch. The force fields start to
    /// act in the next step, and so does any surface that it has reached.
    pub fn finish_birth(&self, launched: &Particle, particle: &mut Particle, extra: &mut Extra) {
        let seconds = particle.age;
        let mut launched = *launched;
        let speed_factor = self.apply_speed_over_life(&mut launched, particle);

        self.collide(&launched, particle, extra, seconds, OnHit::Wait);
        if let Some(plane) = self.plane {
            plane.collide(&mut particle.position, &mut particle.velocity, seconds);
        }
        particle.velocity = particle.velocity * (1.0 / speed_factor);
    }

    /// Scales a particle's displacement and both its velocities, and returns the factor. A pool holds velocities
    /// without the factor, so that a curve which dips to zero can rise again.
    fn apply_speed_over_life(&self, before: &mut Particle, particle: &mut Particle) -> f32 {
        if self.emitter.speed_over_life.is_empty() {
            return 1.0;
        }

        let mean_age = 0.5 * (before.age + particle.age);
        let factor = self
            .emitter
            .speed_at(mean_age / particle.lifetime)
            .max(MIN_SPEED_FACTOR);
        particle.position = before.position.lerp(particle.position, factor);
        particle.velocity = particle.velocity * factor;
        before.velocity = before.velocity * factor;
        factor
    }

    /// Carries an attached particle along with its body, or lets it go. Returns whether it is attached now.
    fn follow_surface(&self, before: &Particle, particle: &mut Particle, extra: &mut Extra) -> bool {
        let (Some(attachment), Some(collider)) = (extra.attachment.take(), self.collider) else {
            return false;
        };
        let Some(body_to_world) = collider.scene.pose(attachment.surface).map(RigidTransform::from) else {
            return false;
        };

        let per_second = 1.0 / self.forces.seconds;
        let acceleration = (particle.velocity - before.velocity) * per_second;
        if !collider.holds(body_to_world.transform_vector(attachment.normal), acceleration) {
            return false;
        }

        particle.position = body_to_world.transform_point(attachment.position);
        particle.velocity = (particle.position - before.position) * per_second;
        extra.orientation = body_to_world.rotation * attachment.orientation;
        extra.attachment = Some(attachment);

        // A particle has turned by its spin times its age, so keeping that product holds it still.
        particle.attributes.spin *= before.age / particle.age;
        true
    }

    /// Casts a particle along the path that it has taken from `before` in some seconds.
    fn collide(&self, before: &Particle, particle: &mut Particle, extra: &mut Extra, seconds: f32, on_hit: OnHit) {
        // Only the part of the path that it lived through can hit anything.
        let seconds_dead = particle.seconds_since_death().max(0.0);
        let seconds_alive = seconds - seconds_dead;
        let Some(collider) = self.collider.filter(|_| seconds_alive > 0.0) else {
            return;
        };
        let flight = Flight {
            position: before.position,
            velocity: before.velocity,
            acceleration: (particle.velocity - before.velocity) * (1.0 / seconds),
            travel: (particle.position - before.position) * (seconds_alive / seconds),
            seconds: seconds_alive,
        };
        let Some(landing) = collider.fly(flight, particle.attributes.size, on_hit) else {
            return;
        };

        particle.position = landing.flight.position;
        particle.velocity = landing.flight.velocity;
        extra.impact = landing.impact.map(|impact| Impact {
            seconds_ago: impact.seconds_ago + seconds_dead,
            ..impact
        });

        match landing.fate {
            Fate::Free => {}
            Fate::Dead => end_life(particle, landing.flight.seconds + seconds_dead),
            Fate::Attached { surface, normal } => {
                // A flat sprite that sticks lies on its surface, as a splash of paint does.
                if let RenderMode::Flat(flat) = self.emitter.form
                    && collider.settings.response == CollisionResponse::Stick
                {
                    extra.orientation = rotation_facing(normal) * flat.rotation().inverse();
                }
                extra.attachment = collider.scene.pose(surface).map(|pose| {
                    let world_to_body = RigidTransform::from(pose).inverse();
                    Attachment {
                        surface,
                        position: world_to_body.transform_point(particle.position),
                        normal: world_to_body.transform_vector(normal),
                        orientation: world_to_body.rotation * extra.orientation,
                    }
                });
            }
        }

        // Overshoot as the integrator does, so that every kind of death is wound back in one way.
        if particle.has_expired() {
            particle.position += particle.velocity * particle.seconds_since_death();
        }
    }
}

/// Ends a particle's life some seconds before the end of the step, unless it ended earlier.
fn end_life(particle: &mut Particle, seconds_ago: f32) {
    particle.lifetime = particle.lifetime.min(particle.age - seconds_ago);
}
