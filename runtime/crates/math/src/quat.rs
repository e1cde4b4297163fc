use std::ops::Mul;

use crate::{Real, Vec3, acos, cos, sin, vec3};

/// A rotation, when its length is 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quat<T = f32> {
    /// The axis, times the sine of half the angle.
    pub v: Vec3<T>,
    /// The cosine of half the angle.
    pub w: T,
}

impl<T: Real> Quat<T> {
    /// Turns a vector.
    #[cfg_attr(optimised, inline(always))]
    pub fn rotate(self, vector: Vec3<T>) -> Vec3<T> {
        let half = self.v.cross(vector);
        let twice = half + half;
        vector + twice * self.w + self.v.cross(twice)
    }

    /// The opposite rotation.
    #[cfg_attr(optimised, inline(always))]
    pub fn inverse(self) -> Self {
        Self { v: -self.v, w: self.w }
    }

    /// The dot product of the four components.
    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> T {
        self.v.dot(other.v) + self.w * other.w
    }

    /// Every component times `factor`.
    #[cfg_attr(optimised, inline(always))]
    pub fn scaled(self, factor: T) -> Self {
        Self {
            v: self.v * factor,
            w: self.w * factor,
        }
    }

    /// The sum of each pair of components.
    #[cfg_attr(optimised, inline(always))]
    pub fn plus(self, other: Self) -> Self {
        Self {
            v: self.v + other.v,
            w: self.w + other.w,
        }
    }
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self { v: Vec3::ZERO, w: 1.0 };

    /// A turn of `radians` about a unit axis.
    pub fn from_axis_angle(axis: Vec3, radians: f32) -> Self {
        Self {
            v: axis * sin(radians * 0.5),
            w: cos(radians * 0.5),
        }
    }

    /// Turns in degrees about the world's X, then Y, then Z.
    pub fn from_degrees([x, y, z]: [f32; 3]) -> Self {
        let about = |axis, degrees: f32| Self::from_axis_angle(axis, degrees.to_radians());
        about(Vec3::Z, z) * about(Vec3::Y, y) * about(Vec3::X, x)
    }

    /// The same rotation at length 1; the identity when it has no length.
    #[inline]
    pub fn normalized(self) -> Self {
        let length = self.dot(self).sqrt();
        if length > 1e-12 {
            self.scaled(1.0 / length)
        } else {
            Self::IDENTITY
        }
    }

    /// `self` at 0 and `other` at 1, by the shorter way round, at slightly uneven speed.
    #[inline]
    pub fn nlerp(self, other: Self, amount: f32) -> Self {
        let towards = if self.dot(other) < 0.0 { -amount } else { amount };
        self.scaled(1.0 - amount).plus(other.scaled(towards)).normalized()
    }

    /// `self` at 0 and `other` at 1, by the shorter way round, at even speed.
    pub fn slerp(self, other: Self, amount: f32) -> Self {
        let cosine = self.dot(other);
        if cosine.abs() > 0.9995 {
            return self.nlerp(other, amount);
        }
        let angle = acos(cosine.abs());
        let towards = sin(amount * angle).copysign(cosine);
        self.scaled(sin((1.0 - amount) * angle))
            .plus(other.scaled(towards))
            .normalized()
    }

    /// Its axis times its angle, by the shorter way round.
    pub fn logarithm(self) -> Vec3 {
        let sine = self.v.length();
        self.v
            * (if sine > 1e-3 {
                2.0 * crate::atan2(sine, self.w.abs()) / sine
            } else {
                2.0
            } * self.w.signum())
    }

    /// This rotation followed by a small turn, given as a world axis times radians.
    #[inline]
    pub fn turned(self, turn: Vec3) -> Self {
        // tan(a / 2) / a to second order, so that the turn's angle is right and not only its axis.
        let half = 0.5 + turn.length_squared() * (1.0 / 24.0);
        (Self { v: turn * half, w: 1.0 } * self).normalized()
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Real> Mul for Quat<T> {
    type Output = Self;

    /// `other` first, then `self`.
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
