//! Quaternions, of scalars or of SIMD lanes.

use std::ops::Mul;

use crate::vector::MIN_LENGTH;
use crate::{Real, Vec3, acos, atan2, cos, sin, vec3};

/// Above this dot product, which is rotations under about 3.6° apart, `slerp` falls back on `nlerp`. The two agree
/// closely there, and the sines that `slerp` weights by are vanishing.
const NLERP_COSINE: f32 = 0.9995;
/// Below this sine of the half angle, an angle and its sine differ by about the rounding of an `f32`.
const SMALL_ANGLE_SINE: f32 = 1e-3;

/// A quaternion. It is a rotation when its length is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quat<T = f32> {
    /// The axis, times the sine of half the angle.
    pub v: Vec3<T>,
    /// The cosine of half the angle.
    pub w: T,
}

impl<T: Real> Quat<T> {
    /// Rotates a vector.
    #[cfg_attr(optimised, inline(always))]
    pub fn rotate(self, vector: Vec3<T>) -> Vec3<T> {
        // For a unit quaternion, q p q* = p + 2 w (v × p) + 2 v × (v × p).
        let cross = self.v.cross(vector);
        let twice_cross = cross + cross;
        vector + twice_cross * self.w + self.v.cross(twice_cross)
    }

    /// The conjugate, which is the opposite rotation.
    #[cfg_attr(optimised, inline(always))]
    pub fn inverse(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    /// The dot product of the four components.
    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> T {
        self.v.dot(other.v) + self.w * other.w
    }

    /// Multiplies every component by `factor`.
    #[cfg_attr(optimised, inline(always))]
    pub fn scaled(self, factor: T) -> Self {
        Self {
            v: self.v * factor,
            w: self.w * factor,
        }
    }

    /// Adds component by component.
    #[cfg_attr(optimised, inline(always))]
    pub fn plus(self, other: Self) -> Self {
        Self {
            v: self.v + other.v,
            w: self.w + other.w,
        }
    }
}

impl Quat {
    /// The rotation that changes nothing.
    pub const IDENTITY: Self = Self { v: Vec3::ZERO, w: 1.0 };

    /// Makes a rotation by `radians` about a unit axis.
    pub fn from_axis_angle(axis: Vec3, radians: f32) -> Self {
        Self {
            v: axis * sin(radians * 0.5),
            w: cos(radians * 0.5),
        }
    }

    /// Makes a rotation from Euler angles in degrees: about the world's X, then Y, then Z.
    pub fn from_degrees([x, y, z]: [f32; 3]) -> Self {
        let about = |axis, degrees: f32| Self::from_axis_angle(axis, degrees.to_radians());
        about(Vec3::Z, z) * about(Vec3::Y, y) * about(Vec3::X, x)
    }

    /// Scales to length 1, or returns the identity if the length is next to zero.
    #[inline]
    pub fn normalized(self) -> Self {
        let length = self.dot(self).sqrt();
        if length > MIN_LENGTH {
            self.scaled(1.0 / length)
        } else {
            Self::IDENTITY
        }
    }

    /// Interpolates from `self` at 0 to `other` at 1 by the shorter way round, at a slightly uneven speed.
    #[inline]
    pub fn nlerp(self, other: Self, amount: f32) -> Self {
        // A quaternion and its negative are the same rotation. The nearer of the two is the shorter way.
        let other_weight = if self.dot(other) < 0.0 { -amount } else { amount };
        self.scaled(1.0 - amount).plus(other.scaled(other_weight)).normalized()
    }

    /// Interpolates from `self` at 0 to `other` at 1 by the shorter way round, at an even speed.
    pub fn slerp(self, other: Self, amount: f32) -> Self {
        let cosine = self.dot(other);
        if cosine.abs() > NLERP_COSINE {
            return self.nlerp(other, amount);
        }

        // Normalising takes the place of the usual division by sin(angle).
        let angle = acos(cosine.abs());
        let other_weight = sin(amount * angle).copysign(cosine);
        self.scaled(sin((1.0 - amount) * angle))
            .plus(other.scaled(other_weight))
            .normalized()
    }

    /// The rotation vector: the axis times the angle in radians, by the shorter way round. It is twice the
    /// quaternion logarithm.
    pub fn logarithm(self) -> Vec3 {
        let sine = self.v.length();
        let angle_per_sine = if sine > SMALL_ANGLE_SINE {
            2.0 * atan2(sine, self.w.abs()) / sine
        } else {
            2.0
        };
        self.v * (angle_per_sine * self.w.signum())
    }

    /// Follows this rotation with a small one, given as a world axis times radians.
    #[inline]
    pub fn turned(self, turn: Vec3) -> Self {
        // A turn by θ is the quaternion (axis · tan(θ / 2), 1), normalised, and tan(θ / 2) / θ ≈ 1/2 + θ² / 24.
        let increment = Self {
            v: turn * (0.5 + turn.length_squared() * (1.0 / 24.0)),
            w: 1.0,
        };
        (increment * self).normalized()
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Real> Mul for Quat<T> {
    type Output = Self;

    /// Composes two rotations: `other` acts first, and then `self`.
    #[cfg_attr(optimised, inline(always))]
    fn mul(self, other: Self) -> Self {
        Self {
            v: other.v * self.w + self.v * other.w + self.v.cross(other.v),
            w: self.w * other.w - self.v.dot(other.v),
        }
    }
}

impl From<[f32; 4]> for Quat {
    #[inline]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self { v: vec3(x, y, z), w }
    }
}

impl From<Quat> for [f32; 4] {
    #[inline]
    fn from(Quat { v, w }: Quat) -> Self {
        [v.x, v.y, v.z, w]
    }
}
