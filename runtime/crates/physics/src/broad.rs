//! Finds the pairs of bodies whose bounds overlap.

use crate::body::Slot;
use crate::bounds::Bounds;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub slot: Slot,
    /// All that the body may cover in this tick.
    pub bounds: Bounds,
    pub active: bool,
}

/// Sweeps along X. Gives each overlapping pair with an active body once, lower slot first, in order.
pub(crate) fn find_pairs(proxies: &mut [Proxy], pairs: &mut Vec<[Slot; 2]>) {
    proxies.sort_unstable_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
    pairs.clear();
    for (place, a) in proxies.iter().enumerate() {
        for b in proxies[place + 1..].iter().take_while(|b| b.bounds.min.x <= a.bounds.max.x) {
            if (a.active || b.active) && a.bounds.overlaps(&b.bounds) {
                pairs.push([a.slot.min(b.slot), a.slot.max(b.slot)]);
            }
        }
    }
    pairs.sort_unstable();
}
