//! Runs the broad phase, and sorts its pairs into those that may collide, those with a sensor, and those to drop.

use super::MotionBounds;
use super::filter::CollisionFilter;
use super::motion_bounds::MIN_BODIES_PER_TASK;
use crate::body::{BodyState, Slot};
use crate::broad_phase::{BroadPhaseCache, Proxies, Proxy};
use crate::live_set::LiveSet;
use crate::parallel::Parallelism;
use crate::{BodyKind, BroadPhase, State};

/// The fewest pairs that are worth filtering on another thread. Chosen by trial.
const MIN_PAIRS_PER_TASK: usize = 2048;

/// Finds the pairs of bodies that the rest of a tick has to look at.
#[derive(Debug, Default)]
pub(super) struct PairFinder {
    broad_phase: BroadPhaseCache,
    /// Indexed by slot. A body that has been removed or set aside has none.
    proxies: Vec<Option<Proxy>>,
    filter: CollisionFilter,
    contact_pairs: Vec<[Slot; 2]>,
    sensor_pairs: Vec<[Slot; 2]>,
    filtered: Vec<FilteredPairs>,
    is_over_budget: bool,
    /// Whether a sensor or a body with a mask has ever been dormant.
    has_dormant_exceptions: bool,
}

/// The wanted pairs among one task's range of those that the broad phase found.
#[derive(Debug, Default)]
struct FilteredPairs {
    contact_pairs: Vec<[Slot; 2]>,
    sensor_pairs: Vec<[Slot; 2]>,
}

impl PairFinder {
    pub fn update(
        &mut self,
        state: &State,
        live: &LiveSet,
        motions: &[MotionBounds],
        method: BroadPhase,
        parallel: Parallelism,
    ) {
        self.update_proxies(&state.bodies, live, motions, parallel);
        let proxies = Proxies {
            by_slot: &self.proxies,
            live: live.bodies(),
            retired: live.retired(),
        };
        let outcome = self
            .broad_phase
            .find_pairs(method, proxies, &mut self.contact_pairs, parallel);
        self.is_over_budget = outcome.is_err();

        // In a plain pile, every pair has an active dynamic body and no filter applies, so all can be kept unseen.
        self.update_filter(state, live);
        self.sensor_pairs.clear();
        let is_exception = |slot: &Slot| may_be_in_unwanted_pair(&motions[slot.index()]);
        self.has_dormant_exceptions |= live.retired().iter().any(is_exception);
        let has_exceptions = !state.ignored.is_empty()
            || !self.filter.jointed_pairs().is_empty()
            || self.has_dormant_exceptions
            || live.bodies().iter().any(is_exception);
        if has_exceptions {
            self.filter_pairs(state, motions, parallel);
        }
    }

    /// Gives the filter the joints of the bodies that are live now, which may have woken since the pairs were found.
    pub fn update_filter(&mut self, state: &State, live: &LiveSet) {
        self.filter.update(state, live);
    }

    /// The pairs that may collide, sorted, each with its lower slot first.
    pub fn contact_pairs(&self) -> &[[Slot; 2]] {
        &self.contact_pairs
    }

    /// The pairs of a sensor and a body that may be in it, in the same order.
    pub fn sensor_pairs(&self) -> &[[Slot; 2]] {
        &self.sensor_pairs
    }

    /// The number of pairs of both sorts.
    pub fn count(&self) -> usize {
        self.contact_pairs.len() + self.sensor_pairs.len()
    }

    /// Whether some pairs were left out, because there were too many.
    pub fn is_over_budget(&self) -> bool {
        self.is_over_budget
    }

    pub fn filter(&self) -> &CollisionFilter {
        &self.filter
    }

    fn update_proxies(
        &mut self,
        bodies: &[BodyState],
        live: &LiveSet,
        motions: &[MotionBounds],
        parallel: Parallelism,
    ) {
        self.proxies.resize(bodies.len(), None);
        for &slot in live.retired() {
            self.proxies[slot.index()] = proxy_of(slot, bodies, motions);
        }
        parallel.for_each_slot(&mut self.proxies, live.bodies(), MIN_BODIES_PER_TASK, |slot, proxy| {
            *proxy = proxy_of(slot, bodies, motions);
        });
    }

    /// Drops the pairs that are not wanted, and moves those with a sensor to their own list.
    fn filter_pairs(&mut self, state: &State, motions: &[MotionBounds], parallel: Parallelism) {
        let found = &self.contact_pairs;
        let filtered = parallel.for_each_range(
            found.len(),
            MIN_PAIRS_PER_TASK,
            &mut self.filtered,
            |range, filtered| {
                filtered.replace(&found[range], &self.filter, state, motions);
            },
        );
        parallel.concatenate(&mut self.contact_pairs, filtered, |task| &mut task.contact_pairs);
        parallel.concatenate(&mut self.sensor_pairs, filtered, |task| &mut task.sensor_pairs);
    }
}

impl FilteredPairs {
    fn replace(&mut self, found: &[[Slot; 2]], filter: &CollisionFilter, state: &State, motions: &[MotionBounds]) {
        self.contact_pairs.clear();
        self.sensor_pairs.clear();

        // Both lists are sorted, so walking them together finds the jointed pairs without a search for each.
        let all_jointed = filter.jointed_pairs();
        let first_jointed = all_jointed.partition_point(|jointed| Some(jointed) < found.first());
        let mut jointed_pairs = all_jointed[first_jointed..].iter().peekable();

        for &pair in found {
            let [a, b] = pair.map(|slot| &motions[slot.index()]);
            while jointed_pairs.next_if(|jointed| **jointed < pair).is_some() {}
            if !kinds_interact(a, b) || jointed_pairs.peek() == Some(&&pair) {
                continue;
            }

            // The full filter reads both blueprints, so it is only asked when it could say no.
            let may_be_filtered = a.has_mask || b.has_mask || !state.ignored.is_empty();
            if may_be_filtered && !filter.allows(state, pair) {
                continue;
            }

            if a.is_sensor || b.is_sensor {
                self.sensor_pairs.push(pair);
            } else {
                self.contact_pairs.push(pair);
            }
        }
    }
}

#[inline]
fn proxy_of(slot: Slot, bodies: &[BodyState], motions: &[MotionBounds]) -> Option<Proxy> {
    let body = &bodies[slot.index()];
    let motion = &motions[slot.index()];
    body.is_enabled().then(|| Proxy {
        slot,
        bounds: motion.swept_aabb(body),
        displacement: motion.displacement,
        is_active: motion.is_active,
    })
}

/// Whether the broad phase may put a body in a pair that should not get a contact.
#[inline]
fn may_be_in_unwanted_pair(body: &MotionBounds) -> bool {
    body.is_sensor | body.has_mask | (body.is_active & (body.kind != BodyKind::Dynamic))
}

/// A contact needs a dynamic body. A sensor notices any body but another sensor, unless both are static.
#[inline]
fn kinds_interact(a: &MotionBounds, b: &MotionBounds) -> bool {
    if a.is_sensor && b.is_sensor {
        false
    } else if a.is_sensor || b.is_sensor {
        a.kind != BodyKind::Static || b.kind != BodyKind::Static
    } else {
        a.kind == BodyKind::Dynamic || b.kind == BodyKind::Dynamic
    }
}
