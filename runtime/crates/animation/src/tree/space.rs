//! The weights of a blend space's samples.

use super::NodeId;

pub(super) const MOST_SAMPLES: usize = 64;

/// The places on either side of a value, each with its weight. The places are in order.
pub(super) fn either_side(places: &[f32], value: f32) -> [(usize, f32); 2] {
    let next = places.partition_point(|at| *at <= value);
    let (low, high) = (next.saturating_sub(1), next.min(places.len() - 1));
    let amount = if high > low {
        (value - places[low]) / (places[high] - places[low])
    } else {
        0.0
    };
    [(low, 1.0 - amount), (high, amount)]
}

/// Gradient bands: a sample has all of the weight at its own place, and none past any other sample.
pub(super) fn scattered(samples: &[([f32; 2], NodeId)], at: [f32; 2], visit: &mut dyn FnMut(NodeId, f32)) {
    let mut weights = [0.0; MOST_SAMPLES];
    // So far out that the products would overflow, only the direction matters.
    let at = at.map(|it| it.clamp(-1e12, 1e12));
    for (weight, (own, _)) in weights.iter_mut().zip(samples) {
        let band = |other: &[f32; 2]| {
            let ([x, y], [u, v]) = ([other[0] - own[0], other[1] - own[1]], [at[0] - own[0], at[1] - own[1]]);
            1.0 - (x * u + y * v) / (x * x + y * y)
        };
        *weight = samples
            .iter()
            .map(|(other, _)| other)
            .filter(|other| *other != own)
            .map(band)
            .fold(1.0, f32::min)
            .max(0.0);
    }
    let total: f32 = weights.iter().sum();
    samples
        .iter()
        .zip(weights)
        .for_each(|((_, node), weight)| visit(*node, weight / total));
}
