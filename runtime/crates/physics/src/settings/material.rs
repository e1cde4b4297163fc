//! Materials, and how two of them behave together.

use feelwright_math::wide::{Simd, Wide};
use feelwright_params::{Color, Param};

use crate::Solver;

/// What a body is made of.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Material {
    /// The mass of each cubic metre: about 500 for wood, 1,000 for water and 7,800 for steel.
    #[param(default = 1000.0, unit = "kg/m³", range = 0.001..=1e7, slider = 10.0..=8000.0)]
    pub density: f32,
    /// Share of the approach speed kept after a bounce. Raise it for rubber, lower it for clay.
    #[param(default = 0.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub restitution: f32,
    /// Grip while at rest: the tangent of the steepest slope that a body stays still on. Raise it to make bodies harder
    /// to start sliding.
    #[param(default = 0.6, range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub static_friction: f32,
    /// Friction while sliding. Lower it for longer skids.
    #[param(default = 0.5, range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub kinetic_friction: f32,
    /// Drag on spheres and capsules as they roll: the tangent of the steepest slope that one stays still on. Raise it
    /// to stop them sooner.
    #[param(range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub rolling_resistance: f32,
    /// Multiplies how quickly a character on this material starts, stops and turns. Lower it for ice.
    #[param(default = 1.0, unit = "×", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub grip: f32,
    /// Multiplies the top speed of a character on this material. Lower it for mud.
    #[param(default = 1.0, unit = "×", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub speed: f32,
    /// The colour of this material's bodies in the editor. It changes nothing in the simulation.
    #[param(default = Color([0.62, 0.64, 0.68, 1.0]), range = 0.0..=1.0)]
    pub color: Color,
}

/// A rule for combining the values of two materials that touch.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Combine {
    /// Use the larger value, so that rubber bounces on anything.
    Maximum,
    /// Use the smaller value, so that nothing bounces on clay.
    Minimum,
    /// Use the value halfway between the two.
    Average,
    /// Use the square root of the two values' product, so that anything slides on ice, and a material on itself keeps
    /// its value.
    GeometricMean,
    /// Use the product of the two values.
    Multiply,
}

impl Combine {
    /// Combines two values in each SIMD lane, as [`Self::apply`] does.
    #[inline(always)]
    pub(crate) fn apply_wide<S: Simd>(self, a: Wide<S>, b: Wide<S>) -> Wide<S> {
        match self {
            Self::Maximum => a.max(b),
            Self::Minimum => a.min(b),
            Self::Average => (a + b) * 0.5,
            Self::GeometricMean => (a * b).sqrt(),
            Self::Multiply => a * b,
        }
    }

    /// Combines two values.
    #[inline]
    pub(crate) fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Maximum => a.max(b),
            Self::Minimum => a.min(b),
            Self::Average => 0.5 * (a + b),
            Self::GeometricMean => (a * b).sqrt(),
            Self::Multiply => a * b,
        }
    }
}

/// The values that hold where two materials touch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The share of the approach speed that is kept after a bounce.
    pub restitution: f32,
    /// The coefficient of friction while at rest.
    pub static_friction: f32,
    /// The coefficient of friction while sliding.
    pub kinetic_friction: f32,
    /// The rolling resistance. Its rule is always the larger of the two, so that it can be set on the ball alone or on
    /// the ground alone.
    pub rolling_resistance: f32,
}

impl Surface {
    /// Combines two materials by a solver's rules. [`MaterialPair::apply`](crate::MaterialPair::apply) lays a pair's own
    /// values over the result.
    #[inline]
    pub fn between(a: &Material, b: &Material, solver: &Solver) -> Self {
        Self {
            restitution: solver.restitution_rule.apply(a.restitution, b.restitution),
            static_friction: solver.friction_rule.apply(a.static_friction, b.static_friction),
            kinetic_friction: solver.friction_rule.apply(a.kinetic_friction, b.kinetic_friction),
            rolling_resistance: a.rolling_resistance.max(b.rolling_resistance),
        }
    }
}
