//! Values that two particular materials have together, in place of what the combining rules give.

use feelwright_params::Param;

use crate::Surface;

/// Values that hold where two particular materials touch. Whatever is left unset follows the combining rules.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct MaterialPair {
    /// One of the two materials. Their order makes no difference.
    #[param(names = Materials)]
    pub first: String,
    /// The other material, which may be the same one.
    #[param(names = Materials)]
    pub second: String,
    /// Share of the approach speed kept after a bounce. Set it to 0 so that metal does not bounce on mud.
    #[param(range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub restitution: Option<f32>,
    /// Grip while at rest: the tangent of the steepest slope on which one material stays still on the other.
    #[param(range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub static_friction: Option<f32>,
    /// Friction while one material slides on the other. Lower it for longer skids.
    #[param(range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub kinetic_friction: Option<f32>,
    /// Drag on spheres and capsules of one material as they roll on the other. Raise it to stop them sooner.
    #[param(range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub rolling_resistance: Option<f32>,
}

impl MaterialPair {
    /// A pair of the materials of these names, with no values of its own yet.
    pub fn new(first: &str, second: &str) -> Self {
        Self {
            first: first.to_owned(),
            second: second.to_owned(),
            ..Self::default()
        }
    }

    /// Whether this is the pair of two materials, in either order.
    #[doc(hidden)]
    pub fn is_between(&self, one: &str, other: &str) -> bool {
        (self.first == one && self.second == other) || (self.first == other && self.second == one)
    }

    /// Lays the pair's own values over those that the combining rules gave.
    pub fn apply(&self, combined: Surface) -> Surface {
        self.values().apply(combined)
    }

    pub(crate) fn values(&self) -> PairValues {
        PairValues {
            restitution: self.restitution,
            static_friction: self.static_friction,
            kinetic_friction: self.kinetic_friction,
            rolling_resistance: self.rolling_resistance,
        }
    }
}

/// The values of a [`MaterialPair`], without its names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PairValues {
    pub restitution: Option<f32>,
    pub static_friction: Option<f32>,
    pub kinetic_friction: Option<f32>,
    pub rolling_resistance: Option<f32>,
}

impl PairValues {
    #[inline]
    pub fn apply(&self, combined: Surface) -> Surface {
        Surface {
            restitution: self.restitution.unwrap_or(combined.restitution),
            static_friction: self.static_friction.unwrap_or(combined.static_friction),
            kinetic_friction: self.kinetic_friction.unwrap_or(combined.kinetic_friction),
            rolling_resistance: self.rolling_resistance.unwrap_or(combined.rolling_resistance),
        }
    }
}
