//! Boxes along the world's axes.

use feelwright_math::{Mat3, Vec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - Vec3::splat(margin),
            max: self.max + Vec3::splat(margin),
        }
    }

    /// All that it covers while moving by `travel`.
    pub fn swept(self, travel: Vec3) -> Self {
        Self {
            min: self.min + travel.min(Vec3::ZERO),
            max: self.max + travel.max(Vec3::ZERO),
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// In proportion to its surface.
    #[inline]
    pub fn area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    /// The box around this one once it has been turned and then moved.
    #[inline]
    pub fn placed(self, axes: Mat3, position: Vec3) -> Self {
        let half = self.half();
        Self::around(
            position + axes * self.centre(),
            axes.x.abs() * half.x + axes.y.abs() * half.y + axes.z.abs() * half.z,
        )
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.union(*other) == *self
    }

    /// Whether another box meets this one anywhere along its travel.
    pub fn meets(&self, moving: &Self, travel: Vec3) -> bool {
        let (low, high, mut span) = (self.min - moving.max, self.max - moving.min, (0.0_f32, 1.0_f32));
        for axis in (0..3).filter(|axis| travel[*axis] != 0.0) {
            let (one, other) = (low[axis] / travel[axis], high[axis] / travel[axis]);
            span = (span.0.max(one.min(other)), span.1.min(one.max(other)));
        }
        span.0 <= span.1 && self.overlaps(&moving.swept(travel))
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x && other.min.x <= self.max.x)
            & (self.min.y <= other.max.y && other.min.y <= self.max.y)
            & (self.min.z <= other.max.z && other.min.z <= self.max.z)
    }
}
