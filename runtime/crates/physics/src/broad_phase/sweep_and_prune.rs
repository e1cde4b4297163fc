//! The sweep-and-prune broad phase, on one axis.
//!
//! Once the boxes are sorted by their lower ends, a box `a` can only overlap the later boxes `b` for which
//! `min(b) ≤ max(a)`, and those come straight after it.

use feelwright_math::Vec3;

use super::{OverBudget, Propose, Proxy};
use crate::aabb::Aabb;

/// Proposes the pairs that overlap on the axis along which the bodies are most spread out.
pub(super) fn propose_pairs(proxies: &mut [Proxy], mut propose: impl Propose) -> Result<(), OverBudget> {
    let axis = widest_axis(proxies);
    proxies.sort_unstable_by(|a, b| a.bounds.min[axis].total_cmp(&b.bounds.min[axis]));

    for (index, a) in proxies.iter().enumerate() {
        let later = proxies[index + 1..].iter();
        for b in later.take_while(|b| b.bounds.min[axis] <= a.bounds.max[axis]) {
            propose(a, b)?;
        }
    }
    Ok(())
}

/// Only the centres count, so that one large body, such as the ground, does not choose the axis.
fn widest_axis(proxies: &[Proxy]) -> usize {
    let centres = proxies
        .iter()
        .map(|proxy| Aabb::around(proxy.bounds.centre(), Vec3::ZERO));
    let spread = centres.reduce(Aabb::union).unwrap_or_default().half_extents();
    (0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0)
}
