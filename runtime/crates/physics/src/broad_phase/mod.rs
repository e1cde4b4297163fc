//! The broad phase: finds the pairs of bodies whose bounding boxes overlap.
//!
//! There are four methods: a tree of fat bounds, a spatial hash grid, sweep and prune, and brute force. Each only
//! proposes pairs. Those are tested against the bodies' own bounds and sorted, so the result depends neither on the
//! method nor on what it kept from earlier ticks. `budget` bounds their number.

mod budget;
mod fat_bounds;
mod grid;
mod sweep_and_prune;

use feelwright_math::Vec3;

pub use self::budget::max_contacts;
use self::budget::pair_budget;
pub(crate) use self::budget::{MAX_PAIRS, OverBudget};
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

/// What the methods keep between ticks, for speed alone.
#[derive(Debug, Default)]
pub(crate) struct BroadPhaseCache {
    tree: FatBoundsTree,
    grid: HashGrid,
    /// The proxies without the gaps of empty slots.
    dense_proxies: Vec<Proxy>,
}

impl BroadPhaseCache {
    /// Replaces `pairs` with each overlapping pair that has an active body, once, lower slot first, and sorted.
    /// `proxies` is indexed by slot.
    ///
    /// # Errors
    /// If there are more pairs than the budget allows, `pairs` holds only some of them.
    pub fn find_pairs(
        &mut self,
        method: BroadPhase,
        proxies: &[Option<Proxy>],
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) -> Result<(), OverBudget> {
        let budget = pair_budget(proxies.len());
        let outcome = self.run_method(method, proxies, budget * PROPOSALS_PER_PAIR, pairs, parallel);
        if outcome.is_ok() && pairs.len() <= budget {
            return Ok(());
        }
        budget::find_pairs(compact(proxies, &mut self.dense_proxies), budget, pairs)
    }

    /// Finds the pairs by one method, which gives up if it has to list more than `max_listed`.
    fn run_method(
        &mut self,
        method: BroadPhase,
        proxies: &[Option<Proxy>],
        max_listed: usize,
        pairs: &mut Vec<[Slot; 2]>,
        parallel: Parallelism,
    ) -> Result<(), OverBudget> {
        pairs.clear();
        let propose = |a: &Proxy, b: &Proxy| {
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
            BroadPhase::Tree => return self.tree.find_pairs(proxies, max_listed, pairs, parallel),
            BroadPhase::Grid => self.grid.propose_pairs(compact(proxies, dense), propose)?,
            BroadPhase::Sweep => sweep_and_prune::propose_pairs(compact(proxies, dense), propose)?,
            BroadPhase::BruteForce => propose_every_pair(compact(proxies, dense), propose)?,
        }

        // The others start afresh each tick, and may propose a pair in any order and more than once.
        pairs.sort_unstable();
        pairs.dedup();
        Ok(())
    }
}

/// Copies the proxies that exist into a buffer.
fn compact<'a>(proxies: &[Option<Proxy>], buffer: &'a mut Vec<Proxy>) -> &'a mut [Proxy] {
    buffer.clear();
    buffer.extend(proxies.iter().flatten());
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
