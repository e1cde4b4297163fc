//! Decides when two surfaces have broken away, so that static friction gives way to kinetic friction.
//!
//! Static friction is often at its limit for a moment while the solver catches up with a new load, and kinetic friction
//! would then let a stack go that should stand. So surfaces have only broken away once they slip plainly, or once their
//! slip has grown against all of static friction in two ticks running. They were really sliding in those ticks, and had
//! too much friction. The next ticks have that much less, which leaves the speed as if friction had been kinetic
//! throughout.

use feelwright_math::Digest;

/// Surfaces that slip faster than this, in metres a second, have kinetic friction whatever came before. Chosen by trial.
pub(crate) const SLIDING_SPEED: f32 = 0.02;

/// A slip that is slower than this, in metres a second, is not yet taken for a break-away. A box that is only settling
/// on a slope just under its friction angle slips at up to 0.16 mm/s, and this is about three times that.
const SETTLING_SPEED: f32 = 5e-4;

/// What a contact remembers of its friction. The default is for surfaces that stick.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct BreakAway {
    /// Whether the surfaces have broken away, and kinetic friction has not yet stopped them.
    pub is_sliding: bool,
    /// The sum of `μ - μ_kinetic` over the ticks since they began to slip.
    pub excess_friction: f32,
}

/// What friction did at a contact in one tick.
pub(crate) struct FrictionOutcome {
    /// The coefficient that was used, less the kinetic one.
    pub excess_friction: f32,
    /// Whether friction ended the tick at its limit.
    pub is_saturated: bool,
    /// The square of the slip at the start of the tick, and at its end.
    pub slips_squared: [f32; 2],
}

impl BreakAway {
    /// The memory after another tick.
    #[inline]
    pub fn after(self, outcome: &FrictionOutcome) -> Self {
        let [start, end] = outcome.slips_squared;
        let is_growing = end > start;
        let was_static = outcome.excess_friction > 0.0;
        let excess_friction = (self.excess_friction + outcome.excess_friction).max(0.0);

        if was_static && outcome.is_saturated && is_growing {
            let has_kept_growing = self.excess_friction > 0.0 && end > SETTLING_SPEED * SETTLING_SPEED;
            Self {
                is_sliding: has_kept_growing || end > SLIDING_SPEED * SLIDING_SPEED,
                excess_friction,
            }
        } else if !was_static && (outcome.is_saturated || (self.is_sliding && is_growing)) {
            Self {
                is_sliding: true,
                excess_friction,
            }
        } else {
            Self::default()
        }
    }
}
