//! The values that are worked out once for a step, and are the same for all of an emitter's particles.

use feelwright_math::Vec3;

use crate::collision::CollisionPlane;
use crate::integrator::Ballistic;
use crate::queries::SceneQuery;
use crate::transform::RigidTransform;
use crate::turbulence::Turbulence;
use crate::{Emitter, Space};

/// One step of an effect, as each of its emitters sees it.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    /// Seconds from the start of the effect to the start of the step.
    pub start_time: f64,
    /// The length of the step, which is above zero.
    pub seconds: f32,
    /// The effect's transform in the world at the start of the step.
    pub start_transform: RigidTransform,
    /// The effect's transform in the world at the end of the step.
    pub end_transform: RigidTransform,
    /// Multiplies rates and bursts. It combines the instance's strength with its level of detail.
    pub emission_scale: f32,
    /// Multiplies each new particle's offset, speed and size.
    pub size_scale: f32,
    /// The bodies that particles collide with.
    pub scene: &'a dyn SceneQuery,
}

impl StepContext<'_> {
    /// The effect's mean velocity over the step.
    pub fn effect_velocity(&self) -> Vec3 {
        (self.end_transform.position - self.start_transform.position) * (1.0 / self.seconds)
    }

    /// The effect's transform some seconds before the end of the step.
    #[inline]
    pub fn transform_before_end(&self, seconds: f32) -> RigidTransform {
        if self.start_transform == self.end_transform {
            self.end_transform
        } else {
            self.end_transform.lerp(self.start_transform, seconds / self.seconds)
        }
    }

    /// The transform from the space in which an emitter's particles are stored to world space.
    pub fn simulation_to_world(&self, emitter: &Emitter) -> RigidTransform {
        match emitter.space {
            Space::World => RigidTransform::default(),
            Space::Local => self.end_transform,
        }
    }
}

/// An emitter's gravity and collision plane, brought from world space into the space of its particles.
#[derive(Clone, Copy)]
pub(crate) struct SimulationSpace {
    pub gravity: Vec3,
    pub plane: Option<CollisionPlane>,
}

impl SimulationSpace {
    pub fn new(emitter: &Emitter, step: &StepContext) -> Self {
        let simulation_to_world = step.simulation_to_world(emitter);
        Self {
            gravity: simulation_to_world.rotation.inverse().rotate(emitter.gravity.into()),
            plane: CollisionPlane::new(emitter.bounce, simulation_to_world),
        }
    }
}

/// Everything that moves an emitter's live particles through one step.
#[derive(Clone, Copy)]
pub(crate) struct StepForces {
    pub space: SimulationSpace,
    pub ballistic: Ballistic,
    pub turbulence: Turbulence,
    /// The length of the step.
    pub seconds: f32,
}

impl StepForces {
    pub fn new(emitter: &Emitter, step: &StepContext) -> Self {
        Self {
            space: SimulationSpace::new(emitter, step),
            ballistic: Ballistic::new(emitter.drag, step.seconds),
            turbulence: Turbulence::new(emitter, step.start_time),
            seconds: step.seconds,
        }
    }
}
