//! Small functions for authoring: rotations in degrees, a wave and easing.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2};

/// A rotation about +X. A positive angle tips the top forward and the toes down.
pub fn pitch(degrees: f64) -> DQuat {
    DQuat::from_rotation_x(degrees.to_radians())
}

/// A rotation about +Y. A positive angle turns the front towards the figure's left.
pub fn yaw(degrees: f64) -> DQuat {
    DQuat::from_rotation_y(degrees.to_radians())
}

/// A rotation about +Z. A positive angle raises the figure's left.
pub fn roll(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

/// The cosine, computed by glam's `libm` backend. The last bit of `f64::cos` depends on the platform.
pub fn cos(radians: f64) -> f64 {
    DVec2::from_angle(radians).x
}

/// A cosine with a period of 1, so that it peaks at every whole `phase`.
pub fn cosine_wave(phase: f64) -> f64 {
    cos(phase * TAU)
}

/// Rises linearly from 0 at `from` to 1 at `to`, and is flat beyond them. `from` may be the greater.
pub fn linear_step(from: f64, to: f64, x: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

/// Rises as 3t² − 2t³ from 0 at `from` to 1 at `to`, and is flat beyond them. `from` may be the greater.
pub fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = linear_step(from, to, x);
    t * t * (3.0 - 2.0 * t)
}

pub fn square(x: f64) -> f64 {
    x * x
}
