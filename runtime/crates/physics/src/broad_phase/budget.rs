//! The budget of pairs, and the choice of pairs in a tick that has too many.
//!
//! `n` bodies in one place make `n² / 2` pairs, so every method gives up once it has found more than the budget. The
//! pairs are then found here, from trees that are built afresh. The choice depends on nothing but the proxies.

use std::cell::Cell;

use super::Proxy;
use crate::aabb::Aabb;
use crate::aabb_tree::AabbTree;
use crate::body::Slot;

/// The pairs that any scene may have. It is enough for 362 bodies in one place.
const BASE_PAIRS: usize = 1 << 16;
/// What each body adds to that. Cubes that are packed solid make 13 pairs each.
const PAIRS_PER_BODY: usize = 32;
/// The most that any scene may have. It is enough for 100,000 cubes that are packed solid, whose contacts take 2 GB.
pub(crate) const MAX_PAIRS: usize = 1_400_000;

/// Says that there are more pairs than a budget allows.
#[derive(Debug)]
pub(crate) struct OverBudget;

/// The most contacts in a tick, among so many convex bodies, or with `None` among any bodies at all.
pub fn max_contacts(convex_body_count: Option<usize>) -> usize {
    convex_body_count.map_or(MAX_PAIRS, pair_budget)
}

/// The most pairs in a tick of a world with so many slots for bodies.
pub(super) fn pair_budget(slot_count: usize) -> usize {
    (BASE_PAIRS + PAIRS_PER_BODY * slot_count).min(MAX_PAIRS)
}

/// Replaces `pairs` with all that overlap, sorted. If they are over the budget, each active body keeps an equal share.
pub(super) fn find_pairs(proxies: &[Proxy], budget: usize, pairs: &mut Vec<[Slot; 2]>) -> Result<(), OverBudget> {
    let trees = Trees::new(proxies);
    let active = proxies.iter().filter(|proxy| proxy.is_active);

    // A method may have given up on pairs that it only proposed. Two active bodies find each other, so list up to twice
    // the budget before dropping the repeats.
    let max_listed = 2 * budget + 1;
    pairs.clear();
    for proxy in active.clone() {
        trees.add_pairs(proxy, max_listed - pairs.len(), pairs);
    }
    pairs.sort_unstable();
    pairs.dedup();
    if pairs.len() <= budget {
        return Ok(());
    }

    let share = budget / active.clone().count();
    pairs.clear();
    for proxy in active {
        trees.add_pairs(proxy, share, pairs);
    }
    pairs.sort_unstable();
    pairs.dedup();
    Err(OverBudget)
}

#[derive(Default)]
struct Trees {
    inactive: AabbTree<Slot>,
    active: AabbTree<Slot>,
}

impl Trees {
    fn new(proxies: &[Proxy]) -> Self {
        let mut trees = Self::default();
        for proxy in proxies {
            let tree = if proxy.is_active {
                &mut trees.active
            } else {
                &mut trees.inactive
            };
            tree.insert(proxy.slot, proxy.bounds);
        }
        trees
    }

    /// Appends up to `max_count` pairs of an active body. Inactive bodies come first, so that it keeps the ground.
    fn add_pairs(&self, proxy: &Proxy, max_count: usize, pairs: &mut Vec<[Slot; 2]>) {
        let room = Cell::new(max_count);
        for tree in [&self.inactive, &self.active] {
            let is_wanted = |bounds: &Aabb| room.get() > 0 && bounds.overlaps(&proxy.bounds);
            tree.query(is_wanted, |other| {
                if other != proxy.slot {
                    pairs.push(Slot::ordered_pair(proxy.slot, other));
                    room.set(room.get() - 1);
                }
            });
        }
    }
}
