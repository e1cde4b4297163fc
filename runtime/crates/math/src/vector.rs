//! Three-dimensional vectors, of scalars or of SIMD lanes.

use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub, SubAssign};

/// A vector or a quaternion no longer than this has no direction. Its square is still well clear of `f32`'s underflow.
pub(crate) const MIN_LENGTH: f32 = 1e-12;

/// A scalar, or several side by side in SIMD lanes.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self> {}

impl Real for f32 {}
impl Real for f64 {}

/// A point or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vec3<T = f32> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// Makes a [`Vec3`].
#[cfg_attr(optimised, inline(always))]
pub const fn vec3<T>(x: T, y: T, z: T) -> Vec3<T> {
    Vec3 { x, y, z }
}

impl<T: Real> Vec3<T> {
    /// The dot product, summed from x to z.
    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The right-handed cross product.
    #[cfg_attr(optimised, inline(always))]
    pub fn cross(self, other: Self) -> Self {
        vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Multiplies component by component.
    #[cfg_attr(optimised, inline(always))]
    pub fn scale(self, other: Self) -> Self {
        vec3(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// The square of the length.
    #[cfg_attr(optimised, inline(always))]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    /// Interpolates linearly, from `self` at 0 to `other` at 1.
    #[cfg_attr(optimised, inline(always))]
    pub fn lerp(self, other: Self, amount: T) -> Self {
        self + (other - self) * amount
    }
}

impl Vec3 {
    /// The zero vector.
    pub const ZERO: Self = Self::splat(0.0);
    /// The vector whose components are all 1.
    pub const ONE: Self = Self::splat(1.0);
    /// The unit vector along X.
    pub const X: Self = vec3(1.0, 0.0, 0.0);
    /// The unit vector along Y, which is up.
    pub const Y: Self = vec3(0.0, 1.0, 0.0);
    /// The unit vector along Z.
    pub const Z: Self = vec3(0.0, 0.0, 1.0);

    /// Makes a vector whose components are all `value`.
    #[inline]
    pub const fn splat(value: f32) -> Self {
        vec3(value, value, value)
    }

    /// The Euclidean length.
    #[inline]
    pub fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    /// The unit vector in the same direction, or `None` if the vector is too short to have one, or is not finite.
    #[inline]
    pub fn normalized(self) -> Option<Self> {
        let length = self.length();
        if length > MIN_LENGTH && length.is_finite() {
            Some(self * (1.0 / length))
        } else {
            None
        }
    }

    /// A unit vector at right angles to this unit vector.
    #[inline]
    pub fn perpendicular(self) -> Self {
        // Both candidates are perpendicular. Comparing with 1 / √3 picks one that is certain not to be short.
        let candidate = if self.x.abs() > 0.577 {
            vec3(self.y, -self.x, 0.0)
        } else {
            vec3(0.0, self.z, -self.y)
        };
        candidate.normalized().unwrap_or(Self::X)
    }

    /// Applies a function to each component.
    #[inline]
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        vec3(function(self.x), function(self.y), function(self.z))
    }

    /// The absolute value of each component.
    #[inline]
    pub fn abs(self) -> Self {
        self.map(f32::abs)
    }

    /// The lesser of each pair of components.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        vec3(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    /// The greater of each pair of components.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        vec3(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    /// Appends a fourth number, to make a [`Quad`](crate::wide::Quad).
    #[doc(alias = "extend")]
    #[cfg_attr(optimised, inline(always))]
    pub fn quad(self, fourth: f32) -> [f32; 4] {
        [self.x, self.y, self.z, fourth]
    }

    /// Takes the first three numbers of a [`Quad`](crate::wide::Quad).
    #[doc(alias = "truncate")]
    #[cfg_attr(optimised, inline(always))]
    pub fn of_quad([x, y, z, _]: [f32; 4]) -> Self {
        vec3(x, y, z)
    }

    /// Whether no component is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }
}

impl<T: Real> Add for Vec3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Real> Sub for Vec3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        vec3(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Real> Mul<T> for Vec3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn mul(self, factor: T) -> Self {
        vec3(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<T: Real> Neg for Vec3<T> {
    type Output = Self;
    #[cfg_attr(optimised, inline(always))]
    fn neg(self) -> Self {
        vec3(-self.x, -self.y, -self.z)
    }
}

impl<T: Real> AddAssign for Vec3<T> {
    #[cfg_attr(optimised, inline(always))]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Real> SubAssign for Vec3<T> {
    #[cfg_attr(optimised, inline(always))]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Index<usize> for Vec3 {
    type Output = f32;
    #[inline]
    fn index(&self, axis: usize) -> &f32 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl IndexMut<usize> for Vec3 {
    #[inline]
    fn index_mut(&mut self, axis: usize) -> &mut f32 {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}
