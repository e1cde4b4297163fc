//! All that a world carries over from tick to tick, and the upkeep of its lists of bodies and joints.

use feelwright_math::State;

use crate::body::{BodyState, Slot};
use crate::contact::Contact;
use crate::joint::JointState;
use crate::live_set::LiveSet;
use crate::pair_list::PairList;
use crate::step::{IgnoredPairs, TouchingPair};
use crate::{Blueprint, BodyHandle, JointHandle};

/// All that carries over from one tick to the next. A clone of it is a snapshot.
#[derive(Debug, Default, State)]
pub struct State {
    /// Indexed by slot. A removed body stays until its slot is reused, so that the slot keeps its generation.
    pub(crate) bodies: Vec<BodyState>,
    free_slots: Vec<Slot>,
    /// A removed joint stays too.
    pub(crate) joints: Vec<JointState>,
    free_joints: Vec<u32>,
    /// Sorted by bodies and then by parts.
    pub(crate) contacts: PairList<Contact>,
    /// The pairs that touched at the end of the last tick, sorted by slots.
    pub(crate) touching: PairList<TouchingPair>,
    pub(crate) ignored: IgnoredPairs,
    /// Whether a body has been added, edited, removed or set aside since the last tick began.
    has_edits: bool,
    /// How many pairs the last tick's broad phase passed on.
    pub(crate) pair_count: u32,
}

impl State {
    /// Hashes every bit of the state.
    pub fn hash(&self) -> u64 {
        feelwright_math::hash(self)
    }

    /// Whether each contact and each joint is between bodies that have slots, as the solver takes for granted. A state
    /// that was read from bytes is checked with this.
    #[doc(hidden)]
    pub fn has_valid_constraints(&self) -> bool {
        let exists = |slot: Slot| slot.index() < self.bodies.len();
        let is_valid_contact = |contact: Contact| {
            let [one, other] = contact.bodies;
            exists(one) && exists(other) && one != other && contact.point_count as usize <= contact.points.len()
        };
        let is_valid_joint =
            |joint: &JointState| joint.slots().all(exists) && joint.slot_pair().is_none_or(|[one, other]| one != other);
        self.contacts.iter_unsorted().all(is_valid_contact) && self.joints.iter().all(is_valid_joint)
    }

    /// Every slot, whether or not a body is in it.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.bodies.len() as u32).map(Slot)
    }

    /// The handle of the body that is in a slot, or that was there last.
    pub(crate) fn handle(&self, slot: Slot) -> BodyHandle {
        BodyHandle {
            slot,
            generation: self.bodies[slot.index()].generation,
        }
    }

    pub(crate) fn body(&self, handle: BodyHandle) -> Option<&BodyState> {
        let body = self.bodies.get(handle.slot.index())?;
        body.matches(handle).then_some(body)
    }

    pub(crate) fn body_mut(&mut self, handle: BodyHandle) -> Option<&mut BodyState> {
        let body = self.bodies.get_mut(handle.slot.index())?;
        body.matches(handle).then_some(body)
    }

    #[inline]
    pub(crate) fn body_pair(&self, pair: [Slot; 2]) -> [&BodyState; 2] {
        pair.map(|slot| &self.bodies[slot.index()])
    }

    pub(crate) fn add_body(&mut self, blueprint: &Blueprint) -> BodyHandle {
        self.has_edits = true;
        let Some(slot) = self.free_slots.pop() else {
            let slot = Slot(self.bodies.len() as u32);
            self.bodies.push(BodyState::new(blueprint, 0));
            return self.handle(slot);
        };

        // A new generation keeps the handles of the slot's last body from naming this one.
        let body = &mut self.bodies[slot.index()];
        *body = BodyState::new(blueprint, body.generation.wrapping_add(1));
        self.handle(slot)
    }

    /// Returns whether the body was there. Its contacts and joints go at the start of the next tick.
    pub(crate) fn remove_body(&mut self, handle: BodyHandle) -> bool {
        let Some(body) = self.body_mut(handle) else {
            return false;
        };
        body.present = false;
        self.free_slots.push(handle.slot);
        self.has_edits = true;
        true
    }

    pub(crate) fn wake_all(&mut self) {
        for body in &mut self.bodies {
            body.wake();
        }
    }

    /// A joint, unless it or one of its bodies has been removed.
    pub(crate) fn joint(&self, handle: JointHandle) -> Option<&JointState> {
        let joint = self.joints.get(handle.index as usize)?;
        let is_valid = joint.present && joint.generation == handle.generation && self.has_bodies_of(joint);
        is_valid.then_some(joint)
    }

    pub(crate) fn joint_mut(&mut self, handle: JointHandle) -> Option<&mut JointState> {
        self.joint(handle)?;
        Some(&mut self.joints[handle.index as usize])
    }

    /// Stores a joint with its generation.
    pub(crate) fn add_joint(&mut self, mut joint: JointState) -> JointHandle {
        let index = self.free_joints.pop().unwrap_or(self.joints.len() as u32);

        // A reused index gets the next generation, so that old handles name nothing.
        let removed = self.joints.get_mut(index as usize);
        let generation = removed.as_ref().map_or(0, |old| old.generation.wrapping_add(1));
        joint.generation = generation;
        match removed {
            Some(removed) => *removed = joint,
            None => self.joints.push(joint),
        }

        JointHandle { index, generation }
    }

    /// Returns whether the joint was there.
    pub(crate) fn remove_joint(&mut self, handle: JointHandle) -> bool {
        let Some(joint) = self.joint_mut(handle) else {
            return false;
        };
        joint.present = false;
        self.free_joints.push(handle.index);
        true
    }

    fn has_bodies_of(&self, joint: &JointState) -> bool {
        joint.bodies.iter().flatten().all(|body| self.body(*body).is_some())
    }

    pub(crate) fn has_edits(&self) -> bool {
        self.has_edits
    }

    /// Makes the next tick look for bodies that have been edited or set aside.
    pub(crate) fn note_edit(&mut self) {
        self.has_edits = true;
    }

    /// Drops the contacts and joints that edits have made stale. Appends to `disturbed` the bodies that had a contact
    /// or a joint with an edited body, since they may have been resting on it. The live set must have admitted every
    /// edited body.
    pub(crate) fn apply_edits(&mut self, live: &mut LiveSet, disturbed: &mut Vec<Slot>) {
        self.has_edits = false;

        // A joint outlives an edit of its bodies, but not their removal.
        let first_freed = self.free_joints.len();
        for &index in live.joint_indices() {
            let joint = &self.joints[index as usize];
            if joint.slots().any(|slot| self.bodies[slot.index()].has_stale_contacts()) {
                disturbed.extend(joint.slots());
                if !self.has_bodies_of(joint) {
                    self.joints[index as usize].present = false;
                    self.free_joints.push(index);
                }
            }
        }
        for &index in &self.free_joints[first_freed..] {
            live.note_joint(index, &self.joints[index as usize]);
        }

        // An edited body's points and impulses may mean nothing now, so its contacts start again.
        for stale in self
            .contacts
            .live
            .extract_if(.., |contact| contact.is_stale(&self.bodies))
        {
            disturbed.extend(stale.bodies);
        }
    }
}
