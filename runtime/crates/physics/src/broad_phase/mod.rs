//! The broad phase: finds the pairs of bodies whose bounding boxes overlap.
//!
//! There are four methods: a tree of fat bounds, a spatial hash grid, sweep and prune, and brute force. Each only
//! proposes pairs. Those are tested against the bodies' own bounds and sorted, so the result depends neither on the
//! method nor on what it kept from earlier ticks. `budget` bounds their number.
//!
//! A method only sorts out the live bodies. They find the rest in the tree that `dormant` keeps.

mod budget;
mod dormant;
mod fat_bounds;
mod grid;
mod sweep_and_prune;

use feelwright_math::Vec3;

pub use self::budget::max_contacts;
use self::budget::pair_budget;
pub(crate) use self::budget::{MAX_PAIRS, OverBudget};
use self::dormant::DormantBodies;
use self::fat_bounds::FatBoundsTree;
use self::grid::HashGrid;
use crate::BroadPhase;
use crate::aabb::Aabb;
use crate::body::Slot;
use crate::parallel::Parallelism;

/// A method may list this many pairs for each one in the budget, since the tree lists pairs that are only near, and the
/// grid lists a pair once for each cell. Chosen by trial.
const PROPOSALS_PER_PAIR: usize = 4;

/// Takes a pair that may overlap, and fails once there are too many.
trait Propose: FnMut(&Proxy, &Proxy) -> Result<(), OverBudget> {}

impl<F: FnMut(&Proxy, &Proxy) -> Result<(), OverBudget>> Propose for F {}

/// All that the broad phase knows of one body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub slot: Slot,
    /// The box around all that the body may cover in this tick.
    pub bounds: Aabb,
    /// How far the body is expected to move in this tick.
    pub displacement: Vec3,
    /// Whether the body moves, or has just been edited. Two that are not active are never a pair.
    pub is_active: bool,
}

impl Proxy {
    #[inline]
    fn pairs_with(&self, other: &Self) -> bool {
        (self.is_active | other.is_active) & self.bounds.overlaps(&other.bounds)
    }
}

/// Every body's proxy, and the slots in which it may differ from the last tick's.
#[derive(Clone, Copy)]
pub(crate) struct Proxies<'a> {
    /// A body that has been removed or set aside has none.
    pub by_slot: &'a [Option<Proxy>],
    pub live: &'a [Slot],
    /// The bodies that have become dormant since the last tick.
    pub retired: &'a [Slot],
}

impl<'a> Proxies<'a> {
    #[inline]
    fn get(&self, slot: Slot) -> Option<&'a Proxy> {
        self.by_slot[slot.index()].as_ref()
    }
}

/// What the methods keep between ticks, for speed alone.
#[derive(Debug, Default)]
pub(crate) struct BroadPhaseCache {
    dormant: DormantBodies,
    /// There is only one while the tree is the method.
    tree: Option<FatBoundsTree>,
    grid: HashGrid,
    /// Some of the proxies, without gaps.
    dense_proxies: Vec<Proxy>,
}

impl BroadPhaseCache {
    /// Replaces `pairs` with each overlapping pair that has an active body, once, lower slot first, and sorted.
    ///
    /// # Errors
    /// If there are more pairs than the budget allows, `pairs` holds only some of them.
    pub fn find_pairs(
        &mut self,
        method: BroadPhase,
        proxies: Proxies,
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) -> Result<(), OverBudget> {
        self.dormant.update(proxies);
        let budget = pair_budget(proxies.by_slot.len());
        let outcome = self.run_method(method, proxies, budget * PROPOSALS_PER_PAIR, pairs, parallel);
        if outcome.is_ok() && pairs.len() <= budget {
            return Ok(());
        }

        self.dense_proxies.clear();
        self.dense_proxies.extend(proxies.by_slot.iter().flatten());
        budget::find_pairs(&self.dense_proxies, budget, pairs)
    }

    /// Finds the pairs by one method, which gives up if it has to list more than `max_listed`.
    fn run_method(
        &mut self,
        method: BroadPhase,
        proxies: Proxies,
        max_listed: usize,
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) -> Result<(), OverBudget> {
        pairs.clear();
        if method != BroadPhase::Tree {
            self.tree = None;
        }
        let mut propose = |a: &Proxy, b: &Proxy| {
            if a.pairs_with(b) {
                if pairs.len() == max_listed {
                    return Err(OverBudget);
                }
                pairs.push(Slot::ordered_pair(a.slot, b.slot));
            }
            Ok(())
        };

        let dense = &mut self.dense_proxies;
        match method {
            // The tree keeps its pairs sorted from tick to tick.
            BroadPhase::Tree => {
                let tree = self.tree.get_or_insert_default();
                return tree.find_pairs(proxies, &self.dormant, max_listed, pairs, parallel);
            }
            BroadPhase::Grid => self.grid.propose_pairs(copy_live(proxies, dense), &mut propose)?,
            BroadPhase::Sweep => sweep_and_prune::propose_pairs(copy_live(proxies, dense), &mut propose)?,
            BroadPhase::BruteForce => propose_every_pair(copy_live(proxies, dense), &mut propose)?,
        }
        self.dormant.propose_pairs(dense, proxies, propose)?;

        // The others start afresh each tick, and may propose a pair in any order and more than once.
        pairs.sort_unstable();
        pairs.dedup();
        Ok(())
    }
}

/// Copies the live bodies' proxies into a buffer.
fn copy_live<'a>(proxies: Proxies, buffer: &'a mut Vec<Proxy>) -> &'a mut [Proxy] {
    buffer.clear();
    buffer.extend(proxies.live.iter().filter_map(|&slot| proxies.get(slot)));
    buffer
}

/// The brute-force method, which proposes all `n (n - 1) / 2` pairs.
fn propose_every_pair(proxies: &[Proxy], mut propose: impl Propose) -> Result<(), OverBudget> {
    for (index, a) in proxies.iter().enumerate() {
        for b in &proxies[index + 1..] {
            propose(a, b)?;
        }
    }
    Ok(())
}
