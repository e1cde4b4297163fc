//! A sparse set of slots.

use super::grow_to;
use crate::body::Slot;

/// A set of slots that is listed and cleared in time proportional to its own size.
#[derive(Debug, Default)]
pub(crate) struct SlotSet {
    slots: Vec<Slot>,
    /// Indexed by slot.
    is_member: Vec<bool>,
}

impl SlotSet {
    #[inline]
    pub fn insert(&mut self, slot: Slot) {
        let is_member = grow_to(&mut self.is_member, slot.index());
        if !*is_member {
            *is_member = true;
            self.slots.push(slot);
        }
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.is_member.get(slot.index()) == Some(&true)
    }

    /// The members, in the order in which they were inserted.
    #[inline]
    pub fn as_slice(&self) -> &[Slot] {
        &self.slots
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn retain(&mut self, keep: impl Fn(Slot) -> bool) {
        for slot in self.slots.extract_if(.., |slot| !keep(*slot)) {
            self.is_member[slot.index()] = false;
        }
    }

    pub fn clear(&mut self) {
        for slot in self.slots.drain(..) {
            self.is_member[slot.index()] = false;
        }
    }
}
