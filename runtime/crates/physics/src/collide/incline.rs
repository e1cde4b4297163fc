//! The convex pieces of ramps and stairs.

use feelwright_math::{Vec3, vec3};

use super::hull::Hull;
use crate::{Ramp, Stairs};

/// Each step is a part of the collider. This is also the end of the range of [`Stairs::steps`].
const MAX_STEPS: u32 = 256;

/// One step of a flight: a box that stands on the flight's base.
pub(super) struct Step {
    pub centre: Vec3,
    pub size: [f32; 3],
}

/// A ramp's hull, and where its centre of mass is from the ramp's origin.
pub(super) fn wedge(ramp: &Ramp) -> Result<(Hull, Vec3), String> {
    let Ramp { length, height, width } = *ramp;
    check_sizes([length, height, width])?;

    // The side view is a right triangle, with its upright at +X.
    let mut corners = Vec::new();
    for z in [-0.5 * width, 0.5 * width] {
        corners.push([-0.5 * length, 0.0, z]);
        corners.push([0.5 * length, 0.0, z]);
        corners.push([0.5 * length, height, z]);
    }
    Hull::new(&corners).map_err(|_| {
        format!(
            "a ramp {length} m long, {height} m high and {width} m wide is too thin; bring its sizes closer together"
        )
    })
}

/// The steps of a flight, from the lowest.
pub(super) fn steps(stairs: &Stairs) -> Result<impl Iterator<Item = Step>, String> {
    let Stairs {
        length,
        height,
        width,
        steps,
    } = *stairs;
    check_sizes([length, height, width])?;
    if !(1..=MAX_STEPS).contains(&steps) {
        return Err(format!("stairs take from 1 to {MAX_STEPS} steps, not {steps}"));
    }

    let tread = length / steps as f32;
    Ok((1..=steps).map(move |number| {
        let top = height * (number as f32 / steps as f32);
        Step {
            centre: vec3((number as f32 - 0.5) * tread - 0.5 * length, 0.5 * top, 0.0),
            size: [tread, top, width],
        }
    }))
}

fn check_sizes(sizes: [f32; 3]) -> Result<(), String> {
    if sizes.iter().all(|size| size.is_finite() && *size > 0.0) {
        Ok(())
    } else {
        Err("a shape's sizes must be finite and above zero".to_owned())
    }
}
