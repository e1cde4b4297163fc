//! The curve that a spline channel follows from one key to the next.

use feelwright_math::lerp;

/// A cubic Hermite curve between two keys. Tangents are in units a second.
pub(super) struct HermiteSegment {
    pub from: [f32; 4],
    pub from_tangent: [f32; 4],
    pub to: [f32; 4],
    pub to_tangent: [f32; 4],
    pub duration: f32,
}

impl HermiteSegment {
    /// Evaluates the curve at a fraction `t`, with values `p`, tangents `m` and duration `T`:
    ///
    /// ```text
    /// p(t) = lerp(p₀, p₁, t²·(3 − 2t)) + (m₀·(1 − t) − m₁·t) · t·(1 − t) · T
    /// ```
    #[inline]
    pub fn at(&self, fraction: f32) -> [f32; 4] {
        let smoothstep = fraction * fraction * (3.0 - 2.0 * fraction);
        let remaining = 1.0 - fraction;
        std::array::from_fn(|component| {
            let tangents = self.from_tangent[component] * remaining - self.to_tangent[component] * fraction;
            lerp(self.from[component], self.to[component], smoothstep) + tangents * fraction * remaining * self.duration
        })
    }
}
