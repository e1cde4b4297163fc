//! Finds the pairs of bodies whose bounds overlap.
//!
//! Each method only proposes pairs. They are all filtered by the bodies' own bounds and put in order, so the result
//! depends neither on the method nor on what it kept from earlier ticks.

mod fat_bounds;
mod grid;
mod tree;

use fat_bounds::Margins;
use grid::Grid;
pub(crate) use tree::Tree;

use crate::BroadPhase;
use crate::body::Slot;
use crate::bounds::Bounds;
use crate::parallel::Parallelism;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub slot: Slot,
    /// All that the body may cover in this tick.
    pub bounds: Bounds,
    pub travel: feelwright_math::Vec3,
    pub active: bool,
}

impl Proxy {
    #[inline]
    fn meets(&self, other: &Self) -> bool {
        (self.active | other.active) & self.bounds.overlaps(&other.bounds)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Broad {
    margins: Margins,
    grid: Grid,
    sorted: Vec<Proxy>,
}

impl Broad {
    /// Gives each overlapping pair with an active body once, lower slot first, in order. `proxies` is by slot.
    pub fn find_pairs(
        &mut self,
        method: BroadPhase,
        proxies: &[Option<Proxy>],
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) {
        pairs.clear();
        let mut propose = |a: &Proxy, b: &Proxy| {
            if a.meets(b) {
                pairs.push([a.slot.min(b.slot), a.slot.max(b.slot)]);
            }
        };
        if method != BroadPhase::Tree {
            self.sorted.clear();
            self.sorted.extend(proxies.iter().flatten());
        }
        match method {
            BroadPhase::Tree => return self.margins.find_pairs(proxies, pairs, parallel),
            BroadPhase::Grid => self.grid.propose(&self.sorted, &mut propose),
            BroadPhase::Sweep => sweep(&mut self.sorted, &mut propose),
            BroadPhase::BruteForce => {
                let all = &self.sorted;
                all.iter()
                    .enumerate()
                    .for_each(|(place, a)| all[place + 1..].iter().for_each(|b| propose(a, b)));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
    }
}

/// Along the axis on which the bodies are most spread out.
fn sweep(proxies: &mut [Proxy], propose: &mut impl FnMut(&Proxy, &Proxy)) {
    let centres = proxies
        .iter()
        .map(|proxy| Bounds::around(proxy.bounds.centre(), Default::default()));
    let spread = centres.reduce(Bounds::union).unwrap_or_default().half();
    let axis = (0..3)
        .max_by(|one, other| spread[*one].total_cmp(&spread[*other]))
        .unwrap_or(0);
    proxies.sort_unstable_by(|a, b| a.bounds.min[axis].total_cmp(&b.bounds.min[axis]));
    for (place, a) in proxies.iter().enumerate() {
        proxies[place + 1..]
            .iter()
            .take_while(|b| b.bounds.min[axis] <= a.bounds.max[axis])
            .for_each(|b| propose(a, b));
    }
}
