//! A bounding volume hierarchy with at most one box for each slot.

use feelwright_math::Vec3;

use super::grow_to;
use crate::aabb::Aabb;
use crate::aabb_tree::{AabbTree, NodeId};
use crate::body::Slot;

/// The longest side of a box in each size class but the last, in metres. Each class has a tree to itself, because a
/// huge box, such as the ground's, would draw every later insertion to its own branch. Chosen by trial.
const SIZE_CLASSES: [f32; 3] = [8.0, 64.0, 512.0];

// Fatter bounds are left less often, and overlap more of their neighbours. These were chosen by trial.
/// The room on every side of a body, in metres.
const MARGIN: f32 = 0.1;
/// The room ahead of a body, in ticks of its present displacement.
const PREDICTED_TICKS: f32 = 4.0;
/// Fat bounds are made again once they reach this far beyond the body, in metres, as when it has slowed down.
const MAX_MARGIN: f32 = 4.0 * MARGIN;
/// A moving body is allowed this many ticks of its displacement on top of that.
const MAX_PREDICTED_TICKS: f32 = 2.0 * PREDICTED_TICKS;
/// A leaf that keeps moving is refitted where it hangs so many times, and then inserted again among its new neighbours.
const MAX_REFITS: u8 = 3;

/// The boxes of some slots, in dynamic AABB trees.
#[derive(Debug, Default)]
pub(crate) struct SlotTree {
    trees: [AabbTree<Slot>; SIZE_CLASSES.len() + 1],
    /// Indexed by slot.
    leaves: Vec<Option<Leaf>>,
}

#[derive(Clone, Copy, Debug)]
struct Leaf {
    node: NodeId,
    bounds: Aabb,
    /// How many times it has been refitted since it was inserted.
    refits: u8,
}

impl SlotTree {
    /// The box that a slot has, if it has one.
    #[inline]
    pub fn bounds(&self, slot: Slot) -> Option<&Aabb> {
        let leaf = self.leaves.get(slot.index())?.as_ref()?;
        Some(&leaf.bounds)
    }

    /// Gives a slot a box, in place of any that it had.
    pub fn insert(&mut self, slot: Slot, bounds: Aabb) {
        if let Some(Some(leaf)) = self.leaves.get_mut(slot.index())
            && leaf.refits < MAX_REFITS
            && leaf.bounds.overlaps(&bounds)
            && size_class(&leaf.bounds) == size_class(&bounds)
        {
            leaf.refits += 1;
            leaf.bounds = bounds;
            self.trees[size_class(&bounds)].refit(leaf.node, bounds);
            return;
        }

        self.remove(slot);
        let node = self.trees[size_class(&bounds)].insert(slot, bounds);
        *grow_to(&mut self.leaves, slot.index()) = Some(Leaf {
            node,
            bounds,
            refits: 0,
        });
    }

    /// Gives a slot fat bounds: those of its body, with room to go on moving by `displacement` in each tick.
    pub fn insert_fat(&mut self, slot: Slot, bounds: Aabb, displacement: Vec3) {
        self.insert(slot, bounds.grown(MARGIN).swept(displacement * PREDICTED_TICKS));
    }

    /// Whether a slot has fat bounds that still hold its body, and are not far larger than it needs.
    #[inline]
    pub fn still_fits(&self, slot: Slot, bounds: &Aabb, displacement: Vec3) -> bool {
        self.bounds(slot).is_some_and(|fat_bounds| {
            let max_room = || MAX_MARGIN + MAX_PREDICTED_TICKS * displacement.length();
            fat_bounds.contains(bounds) && bounds.grown(max_room()).contains(fat_bounds)
        })
    }

    /// Takes away a slot's box, and returns whether it had one.
    #[inline]
    pub fn remove(&mut self, slot: Slot) -> bool {
        let Some(leaf) = self.leaves.get_mut(slot.index()).and_then(Option::take) else {
            return false;
        };
        self.trees[size_class(&leaf.bounds)].remove(leaf.node);
        true
    }

    /// Takes away the boxes from a number of slots on, and calls `removed` with each slot that had one. A restored
    /// snapshot may have fewer slots than the world had before.
    pub fn truncate(&mut self, slot_count: usize, mut removed: impl FnMut(Slot)) {
        for slot in (slot_count as u32..self.leaves.len() as u32).map(Slot) {
            if self.remove(slot) {
                removed(slot);
            }
        }
        self.leaves.truncate(slot_count);
    }

    /// Calls `visit` with each slot whose box, and every box above it, passes `test`. The order means nothing.
    #[inline]
    pub fn query(&self, test: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(Slot)) {
        for tree in &self.trees {
            tree.query(&test, &mut visit);
        }
    }
}

fn size_class(bounds: &Aabb) -> usize {
    let size = bounds.max - bounds.min;
    let longest_side = size.x.max(size.y).max(size.z);
    SIZE_CLASSES.iter().filter(|&&limit| longest_side > limit).count()
}
