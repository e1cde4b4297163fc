//! Random sampling of an emitter's shape: where a particle starts, and in which direction.
//!
//! The order of the random draws decides every particle of a seeded effect, so it must not change.

use std::f32::consts::{PI, TAU};

use feelwright_math::{Quat, Rng, Vec3, cbrt, cos, sin, vec3};

use crate::{Emitter, EmitterShape};

/// A starting point and a unit direction, in the shape's own space.
pub(crate) struct ShapeSample {
    pub point: Vec3,
    pub direction: Vec3,
}

/// Picks a point uniformly from the emitter's shape, and a direction within its spread.
pub(crate) fn sample(emitter: &Emitter, rng: &mut Rng) -> ShapeSample {
    // The spread scatters the direction about +Y. A cone or a ring then tilts it outwards.
    let direction = rng.direction(emitter.spread.to_radians());

    match emitter.shape {
        EmitterShape::Point => ShapeSample {
            point: Vec3::ZERO,
            direction,
        },
        EmitterShape::Sphere { radius } => {
            // Volume grows with the cube of the radius, so the cube root gives an even density.
            let outward = rng.direction(PI);
            let distance = radius * cbrt(rng.unit());
            ShapeSample {
                point: outward * distance,
                direction,
            }
        }
        EmitterShape::Box { size } => {
            let in_unit_cube = vec3(rng.unit() - 0.5, rng.unit() - 0.5, rng.unit() - 0.5);
            ShapeSample {
                point: in_unit_cube.scale(size.into()),
                direction,
            }
        }
        EmitterShape::Cone { radius, angle } => {
            // Area grows with the square of the radius, so the square root gives an even density.
            let share_of_radius = rng.unit().sqrt();
            sample_circle(radius * share_of_radius, angle * share_of_radius, direction, rng)
        }
        EmitterShape::Ring { radius, angle } => sample_circle(radius, angle, direction, rng),
    }
}

/// Picks a point on a circle about the Y axis, and tilts `direction` away from the axis towards that point.
#[inline]
fn sample_circle(radius: f32, tilt_degrees: f32, direction: Vec3, rng: &mut Rng) -> ShapeSample {
    let azimuth = rng.unit() * TAU;
    let outward = vec3(cos(azimuth), 0.0, sin(azimuth));
    let tilt = Quat::from_axis_angle(Vec3::Y.cross(outward), tilt_degrees.to_radians());
    ShapeSample {
        point: outward * radius,
        direction: tilt.rotate(direction),
    }
}
