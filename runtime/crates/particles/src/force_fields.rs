//! Attractors and vortices.
//!
//! A field changes a particle's velocity before the particle moves. That is semi-implicit Euler, under which an orbit
//! neither grows nor decays.

use feelwright_math::Vec3;

use crate::step::StepContext;
use crate::transform::RigidTransform;
use crate::{Attractor, Emitter, Space, Vortex};

/// An emitter's fields during one step. They are authored in the effect's space, and are evaluated there.
pub(crate) struct ForceFields<'a> {
    attractors: &'a [Attractor],
    vortices: &'a [Vortex],
    simulation_to_effect: RigidTransform,
    /// The playing's scale, which multiplies the fields' positions and distances.
    scale: f32,
}

impl<'a> ForceFields<'a> {
    pub fn new(emitter: &'a Emitter, step: &StepContext) -> Self {
        Self {
            attractors: &emitter.attractors,
            vortices: &emitter.vortices,
            simulation_to_effect: match emitter.space {
                Space::World => step.start_transform.inverse(),
                Space::Local => RigidTransform::default(),
            },
            scale: step.size_scale,
        }
    }

    /// The acceleration at a position. Both are in simulation space.
    pub fn acceleration(&self, position: Vec3) -> Vec3 {
        if self.attractors.is_empty() && self.vortices.is_empty() {
            return Vec3::ZERO;
        }
        let position = self.simulation_to_effect.transform_point(position);
        let mut total = Vec3::ZERO;

        // A particle that is exactly at an attractor or on an axis has no direction to go in, and feels nothing.
        for attractor in self.attractors {
            let offset = Vec3::from(attractor.position) * self.scale - position;
            if let Some(inwards) = offset.normalized() {
                total += inwards * (attractor.strength * self.falloff(offset, attractor.reach));
            }
        }
        for vortex in self.vortices {
            let Some(axis) = Vec3::from(vortex.axis).normalized() else {
                continue;
            };
            let from_centre = position - Vec3::from(vortex.position) * self.scale;
            let from_axis = from_centre - axis * from_centre.dot(axis);
            if let Some(outwards) = from_axis.normalized() {
                let full = axis.cross(outwards) * vortex.strength - outwards * vortex.pull;
                total += full * self.falloff(from_axis, vortex.reach);
            }
        }

        self.simulation_to_effect.rotation.inverse().rotate(total)
    }

    /// The share of a field's strength that is left at an offset from it.
    fn falloff(&self, offset: Vec3, reach: Option<f32>) -> f32 {
        reach.map_or(1.0, |reach| (1.0 - offset.length() / (reach * self.scale)).max(0.0))
    }

    /// The share of the way from `start` to `end` at which a particle first comes within an attractor's kill radius.
    /// The whole segment is tested, so that a fast particle cannot skip over it.
    pub fn fraction_to_kill(&self, start: Vec3, end: Vec3) -> Option<f32> {
        let killers = self.attractors.iter().filter(|attractor| attractor.kill_radius > 0.0);
        let fractions = killers.filter_map(|attractor| {
            let origin = self.simulation_to_effect.transform_point(start);
            let travel = self.simulation_to_effect.transform_vector(end - start);
            let from_centre = origin - Vec3::from(attractor.position) * self.scale;
            fraction_to_sphere(from_centre, travel, attractor.kill_radius * self.scale)
        });
        fractions.min_by(f32::total_cmp)
    }
}

/// The least `t` from 0 to 1 for which `|origin + t travel| ≤ radius`.
fn fraction_to_sphere(origin: Vec3, travel: Vec3, radius: f32) -> Option<f32> {
    let excess = origin.length_squared() - radius * radius;
    if excess <= 0.0 {
        return Some(0.0);
    }

    let approach = -origin.dot(travel);
    let discriminant = approach * approach - travel.length_squared() * excess;
    if approach <= 0.0 || discriminant < 0.0 {
        return None;
    }
    let fraction = excess / (approach + discriminant.sqrt());
    (fraction <= 1.0).then_some(fraction)
}
