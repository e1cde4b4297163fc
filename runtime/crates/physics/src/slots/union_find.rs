//! Disjoint sets of slots, by union-find with path halving.

use super::grow_to;
use crate::body::Slot;

/// A partition of slots into sets. The lowest slot of a set is its root, so the order of the unions does not matter.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnionFind {
    /// The parent of each slot. A root is its own parent.
    parents: Vec<u32>,
}

impl UnionFind {
    /// Puts each of the first `count` slots in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// Puts each of some slots in a set of its own. No other slot may be named until the next reset.
    pub fn reset_only(&mut self, slots: &[Slot]) {
        for slot in slots {
            *grow_to(&mut self.parents, slot.index()) = slot.0;
        }
    }

    /// Returns the root of the set that holds a slot.
    pub fn find(&mut self, Slot(mut slot): Slot) -> Slot {
        while self.parents[slot as usize] != slot {
            // Pointing each visited slot at its grandparent halves the path for the next search.
            let grandparent = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = grandparent;
            slot = grandparent;
        }
        Slot(slot)
    }

    /// Merges the sets that hold two slots.
    pub fn union(&mut self, [a, b]: [Slot; 2]) {
        let root_a = self.find(a);
        let root_b = self.find(b);
        self.parents[root_a.max(root_b).index()] = root_a.min(root_b).0;
    }
}
