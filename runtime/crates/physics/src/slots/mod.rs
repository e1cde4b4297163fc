//! Collections that are keyed by the slots of bodies. What an operation costs depends on the slots that it names, and
//! not on how many others the world has.

mod lists;
mod set;
mod tree;
mod union_find;

pub(crate) use self::lists::SlotLists;
pub(crate) use self::set::SlotSet;
pub(crate) use self::tree::SlotTree;
pub(crate) use self::union_find::UnionFind;

/// Returns an item, after growing the list to hold it if need be.
#[inline]
pub(crate) fn grow_to<T: Clone + Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    grow(items, index + 1);
    &mut items[index]
}

/// Grows a list to at least a length, with default items.
#[inline]
pub(crate) fn grow<T: Clone + Default>(items: &mut Vec<T>, len: usize) {
    if items.len() < len {
        items.resize(len, T::default());
    }
}
