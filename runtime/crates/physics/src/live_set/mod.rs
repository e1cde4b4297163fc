//! The live set: the bodies and joints that a tick has to look at.
//!
//! A body is *live* from when it is added, edited, removed or woken until it has settled, which means that a tick would
//! leave it exactly as it is. It is then *retired*, and stays *dormant* until one of those things happens again. Static
//! bodies, sleeping bodies and kinematic bodies that stand still are nearly always dormant.
//!
//! The stages of a tick loop over the live bodies, over their joints, and over their contacts, which
//! [`PairList`](crate::pair_list::PairList) keeps apart from the rest. What a stage caches for each slot, it brings up
//! to date for the live bodies, and once more for a body that has been retired.
//!
//! A tick would come to the same result if every body were live, so the set is a cache, and a restore rebuilds it.

#[cfg(test)]
mod tests;

use crate::State;
use crate::body::{BodyState, Slot};
use crate::contact::Contact;
use crate::joint::JointState;
use crate::slots::{SlotLists, SlotSet, grow_to};
use crate::sorted::merge_sorted;
use crate::step::TouchingPair;

#[derive(Debug, Default)]
pub(crate) struct LiveSet {
    /// Sorted.
    bodies: Vec<Slot>,
    /// The bodies that have become live, and that [`Self::admit`] has yet to list with the others.
    arrivals: Vec<Slot>,
    /// Whether each slot is in one of those two lists.
    is_live: Vec<bool>,
    /// The bodies that have been retired since the stages of a tick last ran.
    retired: SlotSet,

    /// The indices of the joints that have a live body, sorted.
    joints: Vec<u32>,
    are_joints_stale: bool,
    /// How many times the joints have been listed.
    joints_revision: u64,
    /// Each joint is listed under its bodies, as twice its index plus the side that the body is on.
    joints_by_body: SlotLists,
    /// The slots of the sleeping bodies, listed under the slot that names their island.
    sleepers_by_island: SlotLists,

    contact_buffer: Vec<Contact>,
    touching_buffer: Vec<TouchingPair>,
}

impl LiveSet {
    /// The live bodies, sorted.
    #[inline]
    pub fn bodies(&self) -> &[Slot] {
        &self.bodies
    }

    /// The dormant bodies whose cached values are out of date.
    pub fn retired(&self) -> &[Slot] {
        self.retired.as_slice()
    }

    /// The indices of the joints that have a live body, sorted.
    pub fn joint_indices(&self) -> &[u32] {
        &self.joints
    }

    /// A number that stays the same for as long as the live joints do.
    pub fn joints_revision(&self) -> u64 {
        self.joints_revision
    }

    /// The joints that have a live body, in the order of their indices.
    pub fn joints<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a JointState> {
        self.joints.iter().map(|&index| &state.joints[index as usize])
    }

    /// The pairs that a contact or a joint ties together, which are the edges of the island graph. Those of two dormant
    /// bodies may be left out.
    pub fn constrained_pairs<'a>(&'a self, state: &'a State) -> impl Iterator<Item = [Slot; 2]> {
        let in_contact = state.contacts.live.iter().map(|contact| contact.bodies);
        in_contact.chain(self.joints(state).filter_map(JointState::slot_pair))
    }

    pub fn has_sleepers(&self) -> bool {
        !self.sleepers_by_island.is_empty()
    }

    /// Starts again from a state that has nothing to do with the last.
    pub fn rebuild(&mut self, state: &State) {
        self.bodies.clear();
        self.arrivals.clear();
        self.is_live.clear();
        self.retired.clear();
        self.joints_by_body.clear();
        self.sleepers_by_island.clear();
        self.are_joints_stale = true;

        for (slot, body) in state.slots().zip(&state.bodies) {
            self.note_body(slot, body);
            if !self.contains(slot) {
                self.retired.insert(slot);
            }
            if let Some(island) = body.sleep_island {
                self.sleepers_by_island.insert(island, slot.0);
            }
        }
        for (index, joint) in (0..).zip(&state.joints) {
            self.note_joint(index, joint);
        }
    }

    /// Takes note of a change to a body.
    pub fn note_body(&mut self, slot: Slot, body: &BodyState) {
        if !body.is_asleep() {
            self.sleepers_by_island.remove(slot.0);
        }

        // A removed body has settled, but its contacts and joints have yet to go.
        let needs_a_tick = !body.present || !body.has_settled();
        if needs_a_tick && !self.contains(slot) {
            *grow_to(&mut self.is_live, slot.index()) = true;
            self.arrivals.push(slot);
        }
    }

    /// Takes note that a joint has been added or removed.
    pub fn note_joint(&mut self, index: u32, joint: &JointState) {
        self.are_joints_stale = true;
        for (side, body) in (0..).zip(joint.bodies) {
            match body {
                Some(body) if joint.present => self.joints_by_body.insert(body.slot, 2 * index + side),
                Some(_) | None => self.joints_by_body.remove(2 * index + side),
            }
        }
    }

    /// Puts a live body to sleep as part of an island.
    pub fn put_to_sleep(&mut self, slot: Slot, body: &mut BodyState, island: Slot) {
        body.sleep(island);
        self.sleepers_by_island.insert(island, slot.0);
    }

    /// Wakes every body that sleeps in an island.
    pub fn wake_island(&mut self, island: Slot, bodies: &mut [BodyState]) {
        while let Some(slot) = self.sleepers_by_island.first(island).map(Slot) {
            let body = &mut bodies[slot.index()];
            body.wake();
            self.note_body(slot, body);
        }
    }

    /// Brings the lists in line with all that has been noted, and revives the contacts of the bodies that became live.
    pub fn admit(&mut self, state: &mut State) {
        if !self.arrivals.is_empty() {
            state.contacts.revive(&self.arrivals, &mut self.contact_buffer);
            state.touching.revive(&self.arrivals, &mut self.touching_buffer);

            self.arrivals.sort_unstable();
            merge_sorted(&mut self.bodies, &self.arrivals, |slot| *slot);
            self.arrivals.clear();
            self.are_joints_stale = true;
        }
        self.list_joints();
    }

    /// Retires the bodies that have settled. The state's edits must have been applied.
    pub fn retire_settled(&mut self, bodies: &[BodyState]) {
        for slot in self.bodies.extract_if(.., |slot| bodies[slot.index()].has_settled()) {
            self.is_live[slot.index()] = false;
            self.retired.insert(slot);
            self.are_joints_stale = true;
        }
        self.list_joints();
    }

    /// Prepares for a tick whose stages will run. A body may have been retired in a skipped tick, and be live again.
    pub fn begin_tick(&mut self) {
        self.retired
            .retain(|slot| self.is_live.get(slot.index()) != Some(&true));
    }

    /// Ends a tick whose stages have run. They have seen the retired bodies at rest, so no later tick would change a
    /// pair of dormant bodies, and those are stored apart.
    pub fn end_tick(&mut self, state: &mut State) {
        if !self.retired.is_empty() {
            state.contacts.retire(|slot| self.contains(slot));
            state.touching.retire(|slot| self.contains(slot));
            self.retired.clear();
        }
    }

    #[inline]
    fn contains(&self, slot: Slot) -> bool {
        self.is_live.get(slot.index()) == Some(&true)
    }

    fn list_joints(&mut self) {
        if !std::mem::take(&mut self.are_joints_stale) {
            return;
        }

        self.joints_revision += 1;
        self.joints.clear();
        for &slot in &self.bodies {
            self.joints.extend(self.joints_by_body.iter(slot).map(|end| end / 2));
        }
        self.joints.sort_unstable();
        self.joints.dedup();
    }
}
