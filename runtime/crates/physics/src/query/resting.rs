//! The query index's tree of bodies that are static or asleep. It is built whole, and a body can only leave it.

use crate::aabb::Aabb;
use crate::body::Slot;
use crate::box_sweep::BoxSweep;
use crate::slots::grow_to;
use crate::wide_tree::WideTree;

#[derive(Debug, Default)]
pub(super) struct RestingBodies {
    /// It still has the leaves of the bodies that have left.
    tree: WideTree,
    /// The box of each body that is a member, by slot.
    bounds: Vec<Option<Aabb>>,
    /// The buffer that the tree is built from.
    leaves: Vec<(u32, Aabb)>,
}

impl RestingBodies {
    pub fn rebuild(&mut self, members: impl Iterator<Item = (Slot, Aabb)>) {
        self.bounds.clear();
        self.leaves.clear();
        for (slot, bounds) in members {
            *grow_to(&mut self.bounds, slot.index()) = Some(bounds);
            self.leaves.push((slot.0, bounds));
        }
        self.tree.build(&mut self.leaves);
    }

    /// Whether a slot is a member, with exactly this box.
    #[inline]
    pub fn has(&self, slot: Slot, bounds: &Aabb) -> bool {
        self.bounds.get(slot.index()) == Some(&Some(*bounds))
    }

    #[inline]
    pub fn remove(&mut self, slot: Slot) {
        if let Some(bounds) = self.bounds.get_mut(slot.index()) {
            *bounds = None;
        }
    }

    /// Removes the members from a number of slots on.
    pub fn truncate(&mut self, slot_count: usize) {
        self.bounds.truncate(slot_count);
    }

    /// Visits the members as [`WideTree::cast`] does its items.
    #[inline]
    pub fn cast(&self, sweep: &BoxSweep, mut max_fraction: f32, mut visit: impl FnMut(Slot) -> f32) {
        self.tree.cast(sweep, max_fraction, &mut |item| {
            if self.bounds.get(item as usize).is_some_and(Option::is_some) {
                max_fraction = visit(Slot(item));
            }
            max_fraction
        });
    }
}
