//! The initial state of a new particle.

use feelwright_math::{Quat, Rng, Vec3};
use feelwright_params::Span;

use crate::integrator::Ballistic;
use crate::pool::{Particle, RenderAttributes};
use crate::scene_collision::Impact;
use crate::shape::{self, ShapeSample};
use crate::step::{SimulationSpace, StepContext};
use crate::transform::{RigidTransform, rotation_facing};
use crate::{Emitter, Space};

/// When and where a particle is born, in world space.
#[derive(Clone, Copy)]
pub(crate) struct Birth {
    /// Seconds from the birth to the end of the step.
    age: f32,
    /// The transform from which the emitter's offset and rotation are measured.
    origin: RigidTransform,
    /// The velocity of which the particle inherits a share.
    parent_velocity: Vec3,
    /// The transform to which the particle is relative, if its emitter simulates in local space.
    effect_transform: RigidTransform,
}

impl Birth {
    /// A birth from the effect itself, wherever it was `age` seconds before the end of the step.
    #[inline]
    pub fn from_effect(step: &StepContext, age: f64) -> Self {
        let age = age.max(0.0) as f32;
        let effect_transform = step.transform_before_end(age);
        Self {
            age,
            origin: effect_transform,
            parent_velocity: step.effect_velocity(),
            effect_transform,
        }
    }

    /// A birth from a sub-emitter, at the time and the place of a parent's death. The parent is in world space.
    pub fn from_dead_parent(step: &StepContext, parent: &Particle) -> Self {
        Self {
            age: parent.seconds_since_death(),
            // A particle has no orientation, so the effect's rotation aims the sub-emitter.
            origin: RigidTransform {
                position: parent.position,
                rotation: step.end_transform.rotation,
            },
            parent_velocity: parent.velocity,
            effect_transform: step.end_transform,
        }
    }

    /// A birth from a sub-emitter, at the time and the place of a parent's hit. The surface's normal is its Y axis.
    pub fn from_impact(step: &StepContext, impact: &Impact) -> Self {
        Self {
            age: impact.seconds_ago,
            origin: RigidTransform {
                position: impact.point,
                rotation: rotation_facing(impact.normal),
            },
            parent_velocity: impact.velocity,
            effect_transform: step.end_transform,
        }
    }
}

/// Creates the particles of one emitter during one step.
pub(crate) struct Spawner<'a> {
    emitter: &'a Emitter,
    /// The emitter's offset and rotation.
    shape_to_origin: RigidTransform,
    space: SimulationSpace,
    size_scale: f32,
}

impl<'a> Spawner<'a> {
    pub fn new(emitter: &'a Emitter, step: &StepContext) -> Self {
        Self {
            emitter,
            shape_to_origin: RigidTransform::from_degrees(emitter.offset, emitter.rotation),
            space: SimulationSpace::new(emitter, step),
            size_scale: step.size_scale,
        }
    }

    /// A new particle in simulation space, as it is at the end of the step. It may already be past its lifetime.
    #[inline(always)]
    pub fn create(&self, birth: Birth, rng: &mut Rng) -> Particle {
        let mut particle = self.catch_up(self.launch(birth, rng), birth);
        if let Some(plane) = self.space.plane {
            // A plane that kills leaves the particle at the impact, still approaching. The next step kills it, and so
            // triggers its sub-emitters.
            plane.collide(&mut particle.position, &mut particle.velocity, birth.age);
        }
        particle
    }

    /// A new particle in simulation space, as it is at the moment of its birth.
    #[inline(always)]
    pub fn launch(&self, birth: Birth, rng: &mut Rng) -> Particle {
        let emitter = self.emitter;

        // The order of these draws decides every particle of a seeded effect, so it must not change.
        let ShapeSample { point, direction } = shape::sample(emitter, rng);
        let speed = random_in(emitter.speed, rng) * self.size_scale;
        let lifetime = random_in(emitter.lifetime, rng);
        let size = random_in(emitter.size, rng) * self.size_scale;
        let angle = random_in(emitter.angle, rng);
        let spin = random_in(emitter.spin, rng);

        // Go from the shape's space to world space, and from there to simulation space.
        let point = self.shape_to_origin.transform_point(point) * self.size_scale;
        let direction = self.shape_to_origin.transform_vector(direction);
        let mut position = birth.origin.transform_point(point);
        let mut velocity = birth.origin.transform_vector(direction) * speed + birth.parent_velocity * emitter.inherit;
        match emitter.space {
            Space::World => {}
            Space::Local => {
                let world_to_effect = birth.effect_transform.inverse();
                position = world_to_effect.transform_point(position);
                velocity = world_to_effect.transform_vector(velocity);
            }
        }

        Particle {
            position,
            velocity,
            age: 0.0,
            lifetime,
            attributes: RenderAttributes { size, angle, spin },
        }
    }

    /// Moves a particle from the moment of its birth to the end of the step. Turbulence starts to act in the next one.
    #[inline(always)]
    pub fn catch_up(&self, mut particle: Particle, birth: Birth) -> Particle {
        let ballistic = Ballistic::new(self.emitter.drag, birth.age);
        ballistic.integrate(&mut particle.position, &mut particle.velocity, self.space.gravity);
        particle.age = birth.age;
        particle
    }

    /// The rotation of the emitter's shape at a birth, in simulation space.
    pub fn orientation(&self, birth: Birth) -> Quat {
        let in_world = birth.origin.rotation * self.shape_to_origin.rotation;
        match self.emitter.space {
            Space::World => in_world,
            Space::Local => birth.effect_transform.rotation.inverse() * in_world,
        }
    }
}

#[inline]
fn random_in(Span(low, high): Span, rng: &mut Rng) -> f32 {
    rng.between(low, high)
}
