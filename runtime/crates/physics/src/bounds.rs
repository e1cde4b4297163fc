//! Boxes along the world's axes.

use feelwright_math::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - Vec3::splat(margin), max: self.max + Vec3::splat(margin) }
    }

    /// All that it covers while moving by `travel`.
    pub fn swept(self, travel: Vec3) -> Self {
        Self { min: self.min + travel.min(Vec3::ZERO), max: self.max + travel.max(Vec3::ZERO) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x && other.min.x <= self.max.x)
            & (self.min.y <= other.max.y && other.min.y <= self.max.y)
            & (self.min.z <= other.max.z && other.min.z <= self.max.z)
    }
}
