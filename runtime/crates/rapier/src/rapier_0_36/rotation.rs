//! Converts authored rotations.

use rapier3d::prelude::*;

/// The rotation for Euler angles in degrees, which turn about X, then Y, then Z.
pub(super) fn from_euler_degrees(degrees: [f32; 3]) -> Rotation {
    let [x, y, z] = degrees.map(f32::to_radians);
    Rotation::from_rotation_z(z) * Rotation::from_rotation_y(y) * Rotation::from_rotation_x(x)
}
