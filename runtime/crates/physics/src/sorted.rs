//! Merging of sorted lists.

/// Merges one list into another, in place. Both are sorted by `key`. It works from the back, so that each old item
/// moves only once.
pub(crate) fn merge_sorted<T: Copy, K: Ord>(items: &mut Vec<T>, new_items: &[T], key: impl Fn(&T) -> K) {
    let mut unmoved_count = items.len();
    items.extend_from_slice(new_items);

    for (new_index, new_item) in new_items.iter().enumerate().rev() {
        // The old items that sort after this one make room for it, and for the new items before it.
        let new_key = key(new_item);
        let last_lower = items[..unmoved_count].iter().rposition(|old| key(old) < new_key);
        let first_higher = last_lower.map_or(0, |index| index + 1);
        items.copy_within(first_higher..unmoved_count, first_higher + new_index + 1);
        items[first_higher + new_index] = *new_item;
        unmoved_count = first_higher;
    }
}
