//! Axis-aligned bounding boxes.

use feelwright_math::{Mat3, Vec3, vec3};

/// An axis-aligned bounding box, given by its lowest and highest corners.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    /// A box that holds nothing, and that adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: Vec3::splat(f32::INFINITY),
        max: Vec3::splat(f32::NEG_INFINITY),
    };

    pub fn around(centre: Vec3, half_extents: Vec3) -> Self {
        Self {
            min: centre - half_extents,
            max: centre + half_extents,
        }
    }

    /// The box with a margin added on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - Vec3::splat(margin),
            max: self.max + Vec3::splat(margin),
        }
    }

    /// The box around all that this one covers while it moves by `displacement`.
    pub fn swept(self, displacement: Vec3) -> Self {
        Self {
            min: self.min + displacement.min(Vec3::ZERO),
            max: self.max + displacement.max(Vec3::ZERO),
        }
    }

    /// The box around this one after it has been rotated and then translated.
    #[inline]
    pub fn transformed(self, rotation: Mat3, translation: Vec3) -> Self {
        let half = self.half_extents();

        // Each rotated axis adds its absolute projection to the extents: h′ = |R| h.
        let rotated_half = rotation.x.abs() * half.x + rotation.y.abs() * half.y + rotation.z.abs() * half.z;
        Self::around(translation + rotation * self.centre(), rotated_half)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The same as [`Self::union`] for boxes that have no NaN, in a third of the instructions.
    #[inline]
    pub fn union_without_nan(self, other: Self) -> Self {
        let min = |axis: usize| {
            if self.min[axis] < other.min[axis] {
                self.min[axis]
            } else {
                other.min[axis]
            }
        };
        let max = |axis: usize| {
            if self.max[axis] > other.max[axis] {
                self.max[axis]
            } else {
                other.max[axis]
            }
        };
        Self {
            min: vec3(min(0), min(1), min(2)),
            max: vec3(max(0), max(1), max(2)),
        }
    }

    /// The box itself, or if it has a NaN, one that holds nothing. Neither overlaps a finite box.
    #[inline]
    pub fn without_nan(self) -> Self {
        if (0..3).any(|axis| self.min[axis].is_nan() || self.max[axis].is_nan()) {
            return Self::EMPTY;
        }
        self
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// Half of the surface area, which is enough to compare boxes by.
    #[inline]
    pub fn half_area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x && other.min.x <= self.max.x)
            & (self.min.y <= other.max.y && other.min.y <= self.max.y)
            & (self.min.z <= other.max.z && other.min.z <= self.max.z)
    }
}
