//! The tree broad phase: a dynamic AABB tree of fat bounds, and a cache of the pairs whose fat bounds overlap.
//!
//! A body's fat bounds are its own with room to move in. While it stays inside them, it can only touch the bodies that
//! it is already paired with. So only a body that has left its fat bounds is reinserted and queried again.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{OverBudget, Proxy};
use crate::aabb::Aabb;
use crate::aabb_tree::{AabbTree, NodeId};
use crate::body::Slot;
use crate::parallel::Parallelism;

// Fatter bounds are left less often, and make more pairs to test in every tick. These were chosen by trial.
/// The room on every side of a body, in metres.
const MARGIN: f32 = 0.1;
/// The room ahead of a body, in ticks of its present displacement.
const PREDICTED_TICKS: f32 = 4.0;
/// Fat bounds are made again once they reach this far beyond the body, in metres, as when it has slowed down.
const MAX_MARGIN: f32 = 4.0 * MARGIN;
/// A moving body is allowed this many ticks of its displacement on top of that.
const MAX_PREDICTED_TICKS: f32 = 2.0 * PREDICTED_TICKS;

// The least work that is worth handing to another thread, chosen by trial.
const MIN_CHECKS_PER_TASK: usize = 512;
const MIN_QUERIES_PER_TASK: usize = 32;

/// A thread adds its pairs to the shared count once it has this many. Any number well under the budget would do.
const MIN_PAIRS_PER_COUNT: usize = 4096;

/// The tree and its pairs. It checks itself against the proxies in every tick, so it need not be told of a removed body
/// or a restored snapshot.
#[derive(Debug, Default)]
pub(super) struct FatBoundsTree {
    leaves: Leaves,
    moved: MovedSet,
    /// The pairs whose fat bounds overlap, sorted.
    fat_pairs: Vec<[Slot; 2]>,
    /// Those among them that this tick's queries found.
    new_pairs: Vec<[Slot; 2]>,
    task_buffers: Vec<Vec<[Slot; 2]>>,
}

#[derive(Debug, Default)]
struct Leaves {
    tree: AabbTree<Slot>,
    by_slot: Vec<Option<Leaf>>,
}

#[derive(Clone, Copy, Debug)]
struct Leaf {
    node: NodeId,
    fat_bounds: Aabb,
}

/// The slots whose leaves are inserted, reinserted or removed in this tick.
#[derive(Debug, Default)]
struct MovedSet {
    slots: Vec<Slot>,
    /// Whether each slot is among them.
    by_slot: Vec<bool>,
}

impl FatBoundsTree {
    /// Replaces `pairs` with those whose own bounds overlap, sorted. If more than `max_listed` pairs of fat bounds
    /// overlap, it gives up, and starts afresh in the next tick.
    pub fn find_pairs(
        &mut self,
        proxies: &[Option<Proxy>],
        max_listed: usize,
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) -> Result<(), OverBudget> {
        self.find_moved(proxies, parallel);
        let moved = &self.moved;

        // Only one thread can change the tree, so another sees to the pairs that are already known.
        let find_new_pairs = || {
            self.leaves.reinsert(moved, proxies);

            let listed = AtomicUsize::new(0);
            let query = |range, found: &mut Vec<_>| self.leaves.query_pairs(moved, range, &listed, max_listed, found);
            let found = parallel.for_each_range(moved.slots.len(), MIN_QUERIES_PER_TASK, &mut self.task_buffers, query);
            self.new_pairs.clear();
            for buffer in found {
                self.new_pairs.extend_from_slice(buffer);
            }
            // One integer is quicker to compare than two slots.
            self.new_pairs
                .sort_unstable_by_key(|[Slot(a), Slot(b)]| u64::from(*a) << 32 | u64::from(*b));
        };
        let test_known_pairs = || {
            if !moved.slots.is_empty() {
                self.fat_pairs
                    .retain(|&[a, b]| !(moved.contains(a) | moved.contains(b)));
            }
            copy_overlapping(&self.fat_pairs, proxies, pairs);
        };
        parallel.join(find_new_pairs, test_known_pairs);
        if self.fat_pairs.len() + self.new_pairs.len() > max_listed {
            *self = Self::default();
            return Err(OverBudget);
        }

        // Merge the new pairs into both lists. The queries have finished with their buffers, and there is always one.
        let new_overlapping = &mut self.task_buffers[0];
        new_overlapping.clear();
        new_overlapping.extend(self.new_pairs.iter().filter(|pair| overlaps(**pair, proxies)));
        parallel.join(
            || merge_sorted(pairs, new_overlapping),
            || merge_sorted(&mut self.fat_pairs, &self.new_pairs),
        );
        Ok(())
    }

    /// Finds the slots whose leaves no longer suit their proxies.
    fn find_moved(&mut self, proxies: &[Option<Proxy>], parallel: Parallelism) {
        // A restored snapshot may have fewer slots than there are leaves, and those leaves must still be removed.
        let slot_count = self.leaves.by_slot.len().max(proxies.len());
        self.leaves.by_slot.resize(slot_count, None);
        self.moved.by_slot.resize(slot_count, false);

        let leaves = &self.leaves.by_slot;
        parallel.for_each_chunk(&mut self.moved.by_slot, MIN_CHECKS_PER_TASK, |first, chunk| {
            for (index, has_moved) in (first..).zip(chunk) {
                let proxy = proxies.get(index).and_then(Option::as_ref);
                *has_moved = match (&leaves[index], proxy) {
                    (Some(leaf), Some(proxy)) => !leaf.suits(proxy),
                    (Some(_), None) | (None, Some(_)) => true,
                    (None, None) => false,
                };
            }
        });

        self.moved.slots.clear();
        for (slot, &has_moved) in (0..).map(Slot).zip(&self.moved.by_slot) {
            if has_moved {
                self.moved.slots.push(slot);
            }
        }
    }
}

impl MovedSet {
    #[inline]
    fn contains(&self, slot: Slot) -> bool {
        self.by_slot[slot.index()]
    }
}

impl Leaf {
    /// Whether the fat bounds still hold the body, and are not far larger than it needs.
    #[inline]
    fn suits(&self, proxy: &Proxy) -> bool {
        if !self.fat_bounds.contains(&proxy.bounds) {
            return false;
        }
        let max_room = MAX_MARGIN + MAX_PREDICTED_TICKS * proxy.displacement.length();
        proxy.bounds.grown(max_room).contains(&self.fat_bounds)
    }
}

impl Leaves {
    /// Removes the leaf of each moved slot, and inserts a new one if a body is there.
    fn reinsert(&mut self, moved: &MovedSet, proxies: &[Option<Proxy>]) {
        for &slot in &moved.slots {
            let leaf = &mut self.by_slot[slot.index()];
            if let Some(old) = leaf.take() {
                self.tree.remove(old.node);
            }
            if let Some(Some(proxy)) = proxies.get(slot.index()) {
                let fat_bounds = proxy.bounds.grown(MARGIN).swept(proxy.displacement * PREDICTED_TICKS);
                let node = self.tree.insert(slot, fat_bounds);
                *leaf = Some(Leaf { node, fat_bounds });
            }
        }
    }

    /// Replaces `found` with the pairs of overlapping fat bounds that a range of the moved slots are in. It stops
    /// early once `listed`, which counts the pairs of every range, is over `max_listed`.
    fn query_pairs(
        &self,
        moved: &MovedSet,
        range: Range<usize>,
        listed: &AtomicUsize,
        max_listed: usize,
        found: &mut Vec<[Slot; 2]>,
    ) {
        found.clear();
        let mut counted = 0;
        for &slot in &moved.slots[range] {
            let Some(leaf) = self.by_slot[slot.index()] else {
                continue;
            };

            // Of two that both moved, only the lower reports the pair. That also keeps a body from finding itself.
            let report = |other: Slot| {
                if slot < other || !moved.contains(other) {
                    found.push(Slot::ordered_pair(slot, other));
                }
            };
            self.tree.query(|bounds| bounds.overlaps(&leaf.fat_bounds), report);

            // Counting in bulk keeps the threads from contending.
            let uncounted = found.len() - counted;
            if uncounted >= MIN_PAIRS_PER_COUNT {
                counted = found.len();
                if listed.fetch_add(uncounted, Ordering::Relaxed) + uncounted > max_listed {
                    return;
                }
            }
        }
    }
}

/// Whether a pair's own bounds overlap, and one of its bodies is active.
#[inline]
fn overlaps([a, b]: [Slot; 2], proxies: &[Option<Proxy>]) -> bool {
    match (&proxies[a.index()], &proxies[b.index()]) {
        (Some(a), Some(b)) => a.pairs_with(b),
        _ => false,
    }
}

/// Replaces `pairs` with the candidates whose own bounds overlap.
fn copy_overlapping(candidates: &[[Slot; 2]], proxies: &[Option<Proxy>], pairs: &mut Vec<[Slot; 2]>) {
    // Every candidate is written, and is kept by counting it, since the answers are too random to branch on.
    pairs.resize(candidates.len(), Default::default());
    let mut count = 0;
    for &pair in candidates {
        pairs[count] = pair;
        count += usize::from(overlaps(pair, proxies));
    }
    pairs.truncate(count);
}

/// Merges one sorted list into another, in place. It works from the back, so that each old pair moves only once.
fn merge_sorted(pairs: &mut Vec<[Slot; 2]>, new_pairs: &[[Slot; 2]]) {
    let mut unmoved_count = pairs.len();
    pairs.resize(unmoved_count + new_pairs.len(), Default::default());

    for (new_index, new_pair) in new_pairs.iter().enumerate().rev() {
        // The old pairs that sort after this one make room for it, and for the new pairs before it.
        let last_lower = pairs[..unmoved_count].iter().rposition(|old_pair| old_pair < new_pair);
        let first_higher = last_lower.map_or(0, |index| index + 1);
        pairs.copy_within(first_higher..unmoved_count, first_higher + new_index + 1);
        pairs[first_higher + new_index] = *new_pair;
        unmoved_count = first_higher;
    }
}
