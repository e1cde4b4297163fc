//! Where in its emitter's shape a particle is born, and which way it sets off.

use std::f32::consts::{PI, TAU};

use feelwright_math::{Quat, Rng, Vec3, cbrt, cos, sin, vec3};

use crate::{Emitter, EmitterShape};

/// A point and a unit direction, along the shape's own axes.
pub(crate) fn sample(emitter: &Emitter, rng: &mut Rng) -> [Vec3; 2] {
    let direction = rng.direction(emitter.spread.to_radians());
    let leaning = |rng: &mut Rng, radius: f32, degrees: f32| {
        let around = rng.unit() * TAU;
        let out = vec3(cos(around), 0.0, sin(around));
        [
            out * radius,
            Quat::from_axis_angle(Vec3::Y.cross(out), degrees.to_radians()).rotate(direction),
        ]
    };
    match emitter.shape {
        EmitterShape::Point => [Vec3::ZERO, direction],
        EmitterShape::Sphere { radius } => [rng.direction(PI) * (radius * cbrt(rng.unit())), direction],
        EmitterShape::Box { size } => [
            vec3(rng.unit() - 0.5, rng.unit() - 0.5, rng.unit() - 0.5).scale(size.into()),
            direction,
        ],
        EmitterShape::Cone { radius, angle } => {
            let share = rng.unit().sqrt();
            leaning(rng, radius * share, angle * share)
        }
        EmitterShape::Ring { radius, angle } => leaning(rng, radius, angle),
    }
}
