//! The tree broad phase: a dynamic AABB tree of the live bodies' fat bounds, and a cache of the pairs that overlap.
//!
//! A body's fat bounds are its own with room to move in. While it stays inside them, it can only touch the bodies that
//! it is already paired with. So only a body that has left its fat bounds is reinserted and queried again.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::dormant::DormantBodies;
use super::{OverBudget, Proxies, Proxy};
use crate::body::Slot;
use crate::parallel::Parallelism;
use crate::slots::{SlotSet, SlotTree};
use crate::sorted::merge_sorted;

// The least work that is worth handing to another thread, chosen by trial.
const MIN_CHECKS_PER_TASK: usize = 512;
const MIN_QUERIES_PER_TASK: usize = 32;
const MIN_TESTS_PER_TASK: usize = 4096;

/// A thread adds its pairs to the shared count once it has this many. Any number well under the budget would do.
const MIN_PAIRS_PER_COUNT: usize = 4096;

/// The tree and its pairs. It must be given every tick, or else be replaced by an empty one.
#[derive(Debug, Default)]
pub(super) struct FatBoundsTree {
    /// Holds the fat bounds of the live bodies.
    tree: SlotTree,
    /// The slots whose leaves are inserted, reinserted or removed in this tick, here or among the dormant bodies.
    moved: SlotSet,
    /// The live bodies among them that need new fat bounds, as each task found them.
    misfits: Vec<Vec<Slot>>,
    /// The pairs that have a live body and whose leaves overlap, sorted.
    fat_pairs: Vec<[Slot; 2]>,
    /// Those among them that this tick's queries found.
    new_pairs: Vec<[Slot; 2]>,
    task_buffers: Vec<Vec<[Slot; 2]>>,
    tested: Vec<TestedPairs>,
}

/// What one task has found out about a range of the last tick's fat pairs.
#[derive(Debug, Default)]
struct TestedPairs {
    /// The pairs of which neither leaf has moved.
    unmoved: Vec<[Slot; 2]>,
    /// Those among them whose own bounds overlap.
    overlapping: Vec<[Slot; 2]>,
}

impl FatBoundsTree {
    /// Replaces `pairs` with those whose own bounds overlap, sorted. If more than `max_listed` pairs of fat bounds
    /// overlap, it gives up, and starts afresh in the next tick.
    pub fn find_pairs(
        &mut self,
        proxies: Proxies,
        dormant: &DormantBodies,
        max_listed: usize,
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) -> Result<(), OverBudget> {
        self.find_moved(proxies, dormant, parallel);
        let moved = &self.moved;

        // Only one thread can change the tree, so another sees to the pairs that are already known.
        let find_new_pairs = || {
            for &slot in self.misfits.iter().flatten() {
                match proxies.get(slot) {
                    Some(proxy) => self.tree.insert_fat(slot, proxy.bounds, proxy.displacement),
                    None => _ = self.tree.remove(slot),
                }
            }

            let search = PairSearch {
                live: &self.tree,
                dormant: &dormant.tree,
                moved,
                listed: AtomicUsize::new(0),
                max_listed,
            };
            let query = |range, found: &mut Vec<_>| search.query_pairs(range, found);
            let moved_count = moved.as_slice().len();
            let found = parallel.for_each_range(moved_count, MIN_QUERIES_PER_TASK, &mut self.task_buffers, query);
            self.new_pairs.clear();
            for buffer in found {
                self.new_pairs.extend_from_slice(buffer);
            }
            self.new_pairs.sort_unstable_by_key(pair_key);
        };
        let test_known_pairs = || {
            let known = &self.fat_pairs;
            let tested = parallel.for_each_range(known.len(), MIN_TESTS_PER_TASK, &mut self.tested, |range, tested| {
                tested.replace(&known[range], moved, proxies.by_slot);
            });
            parallel.concatenate(&mut self.fat_pairs, tested, |tested| &mut tested.unmoved);
            parallel.concatenate(pairs, tested, |tested| &mut tested.overlapping);
        };
        parallel.join(find_new_pairs, test_known_pairs);
        if self.fat_pairs.len() + self.new_pairs.len() > max_listed {
            *self = Self::default();
            return Err(OverBudget);
        }

        // Merge the new pairs into both lists. The queries have finished with their buffers, and there is always one.
        let new_overlapping = &mut self.task_buffers[0];
        new_overlapping.clear();
        new_overlapping.extend(self.new_pairs.iter().filter(|pair| overlaps(**pair, proxies.by_slot)));
        parallel.join(
            || merge_sorted(pairs, new_overlapping, pair_key),
            || merge_sorted(&mut self.fat_pairs, &self.new_pairs, pair_key),
        );
        Ok(())
    }

    /// Finds the slots whose pairs have to be found again, and removes the leaves of those that are no longer live.
    fn find_moved(&mut self, proxies: Proxies, dormant: &DormantBodies, parallel: Parallelism) {
        self.moved.clear();
        self.tree
            .truncate(proxies.by_slot.len(), |slot| self.moved.insert(slot));
        for &slot in proxies.retired {
            if self.tree.remove(slot) {
                self.moved.insert(slot);
            }
        }

        let is_misfit = |slot: &Slot| match proxies.get(*slot) {
            Some(proxy) => !self.tree.still_fits(*slot, &proxy.bounds, proxy.displacement),
            None => self.tree.bounds(*slot).is_some(),
        };
        for misfits in &mut self.misfits {
            misfits.clear();
        }
        let live = proxies.live;
        parallel.for_each_range(live.len(), MIN_CHECKS_PER_TASK, &mut self.misfits, |range, misfits| {
            misfits.extend(live[range].iter().copied().filter(is_misfit));
        });

        for &slot in self.misfits.iter().flatten().chain(&dormant.changed) {
            self.moved.insert(slot);
        }
    }
}

/// What the threads that look for the pairs of the moved slots share.
struct PairSearch<'a> {
    live: &'a SlotTree,
    dormant: &'a SlotTree,
    moved: &'a SlotSet,
    /// The number of pairs that all of them have found.
    listed: AtomicUsize,
    max_listed: usize,
}

impl PairSearch<'_> {
    /// Replaces `found` with the pairs of overlapping leaves that a range of the moved slots are in. It stops early
    /// once too many have been listed.
    fn query_pairs(&self, range: Range<usize>, found: &mut Vec<[Slot; 2]>) {
        found.clear();
        let mut counted = 0;
        for &slot in &self.moved.as_slice()[range] {
            // Of two that both moved, only the lower reports the pair. That also keeps a body from finding itself.
            let mut report = |other: Slot| {
                if slot < other || !self.moved.contains(other) {
                    found.push(Slot::ordered_pair(slot, other));
                }
            };

            // Two dormant bodies are never a pair.
            if let Some(&own) = self.live.bounds(slot) {
                self.live.query(|bounds| bounds.overlaps(&own), &mut report);
                self.dormant.query(|bounds| bounds.overlaps(&own), &mut report);
            } else if let Some(&own) = self.dormant.bounds(slot) {
                self.live.query(|bounds| bounds.overlaps(&own), &mut report);
            }

            // Counting in bulk keeps the threads from contending.
            let uncounted = found.len() - counted;
            if uncounted >= MIN_PAIRS_PER_COUNT {
                counted = found.len();
                if self.listed.fetch_add(uncounted, Ordering::Relaxed) + uncounted > self.max_listed {
                    return;
                }
            }
        }
    }
}

/// Orders pairs as their slots do. One integer is quicker to compare than two slots.
#[inline]
fn pair_key([Slot(a), Slot(b)]: &[Slot; 2]) -> u64 {
    u64::from(*a) << 32 | u64::from(*b)
}

/// Whether a pair's own bounds overlap, and one of its bodies is active.
#[inline]
fn overlaps([a, b]: [Slot; 2], proxies: &[Option<Proxy>]) -> bool {
    match (&proxies[a.index()], &proxies[b.index()]) {
        (Some(a), Some(b)) => a.pairs_with(b),
        _ => false,
    }
}

impl TestedPairs {
    fn replace(&mut self, known: &[[Slot; 2]], moved: &SlotSet, proxies: &[Option<Proxy>]) {
        copy_where(known, &mut self.unmoved, |[a, b]| {
            !(moved.contains(a) | moved.contains(b))
        });
        copy_where(&self.unmoved, &mut self.overlapping, |pair| overlaps(pair, proxies));
    }
}

/// Replaces `pairs` with the candidates that pass a test.
#[inline]
fn copy_where(candidates: &[[Slot; 2]], pairs: &mut Vec<[Slot; 2]>, test: impl Fn([Slot; 2]) -> bool) {
    // Every candidate is written, and is kept by counting it, since the answers are too random to branch on.
    pairs.resize(candidates.len(), Default::default());
    let mut count = 0;
    for &pair in candidates {
        pairs[count] = pair;
        count += usize::from(test(pair));
    }
    pairs.truncate(count);
}
