//! How a cycle maps onto a clip that plays forwards, backwards or both.
//!
//! A *place* is a share of the trimmed clip, from 0 at its start to 1 at its end. A *fraction* is a share of a cycle.

use std::ops::Range;

use crate::PlayDirection;

impl PlayDirection {
    /// How many times a cycle goes through the clip.
    pub(super) fn passes(self) -> f32 {
        if self == Self::PingPong { 2.0 } else { 1.0 }
    }

    pub(super) fn place_at(self, fraction: f64) -> f64 {
        match self {
            Self::Forwards => fraction,
            Self::Backwards => 1.0 - fraction,
            Self::PingPong => 2.0 * fraction.min(1.0 - fraction),
        }
    }

    /// The fractions at which a cycle passes a place. A ping-pong passes each of its turning points only once.
    pub(super) fn fractions_at(self, place: f64) -> Vec<f64> {
        match self {
            Self::Forwards => vec![place],
            Self::Backwards => vec![1.0 - place],
            Self::PingPong if place == 0.0 || place == 1.0 => vec![place / 2.0],
            Self::PingPong => vec![place / 2.0, 1.0 - place / 2.0],
        }
    }

    /// The stretches of a cycle that are within a stretch of the clip.
    pub(super) fn fractions_in(self, places: Range<f64>) -> impl Iterator<Item = Range<f64>> {
        let Range { start, end } = places;
        let (first, second) = match self {
            Self::Forwards => (start..end, None),
            Self::Backwards => (1.0 - end..1.0 - start, None),
            Self::PingPong if end == 1.0 => (start / 2.0..1.0 - start / 2.0, None),
            Self::PingPong => (start / 2.0..end / 2.0, Some(1.0 - end / 2.0..1.0 - start / 2.0)),
        };
        std::iter::once(first).chain(second)
    }
}
