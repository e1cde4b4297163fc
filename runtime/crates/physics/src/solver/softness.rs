//! Soft constraints: a constraint that acts as a damped spring, tuned by frequency and so the same on any mass.
//!
//! A spring of angular frequency `ω` and damping ratio `ζ` acts on an effective mass `m`, with the position error `C`.
//! Implicit Euler over a substep `h` gives its impulse in terms of the velocity `v'` that follows:
//!
//! ```text
//! λ = -h m (ω² (C + h v') + 2 ζ ω v')
//! ```
//!
//! Substituting `v' = v + λ / m`, and writing `d = 2 ζ + h ω`, turns that into a scaled rigid constraint:
//!
//! ```text
//! λ = -mass_scale · m (v + bias_rate · C)      bias_rate = ω / d      mass_scale = h ω d / (1 + h ω d)
//! ```

use std::f32::consts::TAU;

/// The least share of implicit Euler's own damping that a spring keeps. It stops `d` from being zero when `ζ` is.
const MIN_IMPLICIT_DAMPING_SHARE: f32 = 1e-3;

/// The coefficients of a soft constraint.
#[derive(Clone, Copy)]
pub(super) struct Softness {
    /// The corrective speed for each metre or radian of position error.
    pub bias_rate: f32,
    /// The share of a rigid constraint's impulse that is applied.
    pub mass_scale: f32,
}

impl Softness {
    /// Corrects the velocity fully, and the position not at all.
    pub const RIGID: Self = Self {
        bias_rate: 0.0,
        mass_scale: 1.0,
    };

    /// A spring integrated by implicit Euler. It is stable at any stiffness, and adds the damping `h ω` of its own.
    pub fn implicit(hertz: f32, damping_ratio: f32, substep_seconds: f32) -> Self {
        let angular_frequency = TAU * hertz;
        let damping = 2.0 * damping_ratio + substep_seconds * angular_frequency;
        Self::new(angular_frequency, damping, substep_seconds)
    }

    /// A spring with no more damping than was asked for, so that an authored spring bounces as tuned. The damping of
    /// implicit Euler fades back in as the spring becomes too stiff for the substep: `d = max(2 ζ, h ω min((h ω)², 1))`.
    pub fn with_exact_damping(hertz: f32, damping_ratio: f32, substep_seconds: f32) -> Self {
        let angular_frequency = TAU * hertz;
        let phase_step = angular_frequency * substep_seconds;
        let implicit_share = (phase_step * phase_step).clamp(MIN_IMPLICIT_DAMPING_SHARE, 1.0);
        let damping = (2.0 * damping_ratio).max(phase_step * implicit_share);
        Self::new(angular_frequency, damping, substep_seconds)
    }

    /// `damping` is the `d` of the equations above.
    fn new(angular_frequency: f32, damping: f32, substep_seconds: f32) -> Self {
        let stiffness = substep_seconds * angular_frequency * damping;
        Self {
            bias_rate: angular_frequency / damping,
            mass_scale: stiffness / (1.0 + stiffness),
        }
    }
}
