//! The camera's angles, in degrees.

use feelwright_math::{Quat, Vec3};

/// The same angle, from -180 to 180.
pub(super) fn wrap(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees / 360.0).round()
}

/// The rotation from the camera's level axes to the world's. Those are right, up, and back along the ground.
pub(super) fn level_rotation(yaw: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Y, yaw.to_radians())
}

/// The rotation from view space to the world. In view space the camera looks along -Z, with Y up.
pub(super) fn view_rotation(yaw: f32, pitch: f32) -> Quat {
    level_rotation(yaw) * Quat::from_axis_angle(Vec3::X, -pitch.to_radians())
}
