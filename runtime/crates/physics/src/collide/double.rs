//! Double-precision vectors for GJK, EPA and hull building.
//!
//! These methods resolve microns between shapes that may be hundreds of metres wide, which `f32` cannot.

use feelwright_math::{Mat3, Vec3, vec3};

pub(super) type DVec3 = Vec3<f64>;

#[inline]
pub(super) fn to_f64(Vec3 { x, y, z }: Vec3) -> DVec3 {
    vec3(x.into(), y.into(), z.into())
}

#[inline]
pub(super) fn to_f32(Vec3 { x, y, z }: DVec3) -> Vec3 {
    vec3(x as f32, y as f32, z as f32)
}

#[inline]
pub(super) fn matrix_to_f64(matrix: Mat3) -> Mat3<f64> {
    Mat3 {
        x: to_f64(matrix.x),
        y: to_f64(matrix.y),
        z: to_f64(matrix.z),
    }
}

#[inline]
pub(super) fn length(vector: DVec3) -> f64 {
    vector.length_squared().sqrt()
}

#[inline]
pub(super) fn normalize_or_zero(vector: DVec3) -> DVec3 {
    let length = length(vector);
    let scale = if length > 0.0 { 1.0 / length } else { 0.0 };
    vector * scale
}
