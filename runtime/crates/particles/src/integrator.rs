//! The particle integrator: exponential Euler, which is exact for a constant acceleration and linear drag.
//!
//! A particle with acceleration `a` and drag `k` obeys
//!
//! ```text
//! dx/dt = v
//! dv/dt = a - k v
//! ```
//!
//! Holding `a` constant over a step of length `h`, and writing `u = k h`, the solution is
//!
//! ```text
//! x(h) = x + v h φ₁ + a h² φ₂        φ₁ = (1 - exp(-u)) / u  =  1 - u/2 + u²/6 - u³/24 + ...
//! v(h) = v exp(-u) + a h φ₁          φ₂ = (1 - φ₁) / u       =  1/2 - u/6 + u²/24 - ...
//! ```
//!
//! Without drag this is the usual `x + v h + a h² / 2`. Under gravity and drag alone a particle follows the same path
//! at any tick rate, and no drag is too strong to be stable. Turbulence depends on position and is sampled once, at the
//! start of the step, so its part of the motion is accurate to first order.

use feelwright_math::wide::{Simd, Wide};
use feelwright_math::{Vec3, exp};

/// Below this value of `u`, φ₁ and φ₂ come from their Taylor series, since the closed forms tend to 0 / 0.
///
/// The errors of the two ways to compute φ₂ cross near here, at about 1e-5: the series leaves out `u³ / 120`, and the
/// closed form divides the rounding error of an `f32` by `u²`.
const SERIES_LIMIT: f32 = 0.1;

/// The coefficients that advance a particle by one length of time under one drag.
#[derive(Clone, Copy)]
pub(crate) struct Ballistic {
    /// The share of the velocity that survives the drag: `exp(-u)`.
    decay: f32,
    /// The decay integrated once over the step: `h φ₁`, in seconds.
    first_integral: f32,
    /// The decay integrated twice over the step: `h² φ₂`, in seconds squared.
    second_integral: f32,
}

impl Ballistic {
    pub fn new(drag: f32, seconds: f32) -> Self {
        let u = drag * seconds;
        let decay = exp(-drag * seconds);

        let phi_1;
        let phi_2;
        if u < SERIES_LIMIT {
            phi_2 = 0.5 - u * (1.0 / 6.0 - u / 24.0);
            phi_1 = 1.0 - u * phi_2;
        } else {
            phi_1 = (1.0 - decay) / u;
            phi_2 = (1.0 - phi_1) / u;
        }

        Self {
            decay,
            first_integral: phi_1 * seconds,
            second_integral: phi_2 * seconds * seconds,
        }
    }

    /// Advances one particle.
    #[inline]
    pub fn integrate(self, position: &mut Vec3, velocity: &mut Vec3, acceleration: Vec3) {
        *position += *velocity * self.first_integral + acceleration * self.second_integral;
        *velocity = *velocity * self.decay + acceleration * self.first_integral;
    }

    /// Advances one particle in each SIMD lane.
    #[inline(always)]
    pub fn integrate_wide<S: Simd>(
        self,
        simd: S,
        position: &mut Vec3<Wide<S>>,
        velocity: &mut Vec3<Wide<S>>,
        acceleration: Vec3<Wide<S>>,
    ) {
        let decay = Wide::splat(simd, self.decay);
        let first_integral = Wide::splat(simd, self.first_integral);
        let second_integral = Wide::splat(simd, self.second_integral);

        *position += *velocity * first_integral + acceleration * second_integral;
        // Drag alone would decay a velocity into subnormal numbers, which are very slow to compute with.
        *velocity = (*velocity * decay + acceleration * first_integral).flushed();
    }
}
