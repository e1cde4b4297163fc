//! Collision filtering: the layers, joints and ignored pairs that keep two bodies from colliding.

use feelwright_math::State;

use crate::body::{BodyState, Slot};
use crate::joint::JointState;
use crate::live_set::LiveSet;
use crate::slots::grow_to;
use crate::{BodyHandle, State};

/// The pairs of bodies that a game has told to pass through each other.
#[derive(Debug, Default, State)]
pub(crate) struct IgnoredPairs {
    /// Sorted, each with its lower handle first.
    pairs: Vec<[BodyHandle; 2]>,
}

impl IgnoredPairs {
    /// Adds or removes a pair, and returns whether that changed anything.
    pub fn set(&mut self, [a, b]: [BodyHandle; 2], is_ignored: bool) -> bool {
        let pair = [a.min(b), a.max(b)];
        match self.pairs.binary_search(&pair) {
            Err(index) if is_ignored => self.pairs.insert(index, pair),
            Ok(index) if !is_ignored => _ = self.pairs.remove(index),
            Ok(_) | Err(_) => return false,
        }
        true
    }

    /// Drops the pairs of which a body has been removed.
    fn forget_removed(&mut self, bodies: &[BodyState]) {
        let exists = |handle: &BodyHandle| bodies[handle.slot.index()].matches(*handle);
        self.pairs.retain(|pair| pair.iter().all(exists));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    fn contains(&self, pair: [BodyHandle; 2]) -> bool {
        self.pairs.binary_search(&pair).is_ok()
    }
}

/// Knows which bodies may be in ignored pairs, so that removing any other body does not search the pairs.
#[derive(Debug, Default)]
pub(super) struct IgnoredBodies {
    /// Indexed by slot.
    may_be_ignored: Vec<bool>,
    has_lost_a_body: bool,
}

impl IgnoredBodies {
    pub fn rebuild(&mut self, ignored: &IgnoredPairs) {
        self.may_be_ignored.clear();
        for pair in &ignored.pairs {
            self.note_pair(pair.map(|body| body.slot));
        }
        self.has_lost_a_body = true;
    }

    pub fn note_pair(&mut self, pair: [Slot; 2]) {
        for slot in pair {
            *grow_to(&mut self.may_be_ignored, slot.index()) = true;
        }
    }

    pub fn note_removal(&mut self, slot: Slot) {
        if let Some(may_be_ignored) = self.may_be_ignored.get_mut(slot.index()) {
            self.has_lost_a_body |= std::mem::take(may_be_ignored);
        }
    }

    /// Drops the state's ignored pairs of which a body has been removed.
    pub fn forget_removed(&mut self, state: &mut State) {
        if std::mem::take(&mut self.has_lost_a_body) {
            state.ignored.forget_removed(&state.bodies);
        }
    }
}

/// Decides whether two bodies may collide in this tick.
#[derive(Debug, Default)]
pub(super) struct CollisionFilter {
    /// The pairs that a joint keeps from colliding, sorted.
    jointed_pairs: Vec<[Slot; 2]>,
    /// The revision of the live joints that those came from.
    joints_revision: u64,
}

impl CollisionFilter {
    /// Takes in the joints of the live bodies. It can then judge any pair that has one of those.
    pub fn update(&mut self, state: &State, live: &LiveSet) {
        if self.joints_revision == live.joints_revision() {
            return;
        }
        self.joints_revision = live.joints_revision();

        let non_colliding = live.joints(state).filter(|joint| !joint.settings.collide);
        self.jointed_pairs.clear();
        self.jointed_pairs
            .extend(non_colliding.filter_map(JointState::slot_pair));
        self.jointed_pairs.sort_unstable();
    }

    pub fn jointed_pairs(&self) -> &[[Slot; 2]] {
        &self.jointed_pairs
    }

    /// Whether no mask, joint or ignored pair stands between two bodies. The lower slot must be first.
    pub fn allows(&self, state: &State, pair: [Slot; 2]) -> bool {
        let [a, b] = state.body_pair(pair).map(|body| &body.blueprint.authored);
        a.mask.includes(&b.layer)
            && b.mask.includes(&a.layer)
            && self.jointed_pairs.binary_search(&pair).is_err()
            && !state.ignored.contains(pair.map(|slot| state.handle(slot)))
    }
}
