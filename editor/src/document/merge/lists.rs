//! The three-way merge of lists, whose elements have no names to be known by.

use std::ops::Range;

use super::values::Versions;

/// Merges lists of one length place by place. Fails if both sides have changed one element differently.
pub(super) fn merge_elements<T: Clone + PartialEq>(base: &[T], ours: &[T], theirs: &[T]) -> Option<Vec<T>> {
    if base.len() != ours.len() || base.len() != theirs.len() {
        return None;
    }
    let places = base.iter().zip(ours).zip(theirs);
    places
        .map(|((base, ours), theirs)| Versions { base, ours, theirs }.agreed().cloned())
        .collect()
}

/// Merges lists whose sides have changed different elements, or different stretches.
pub(super) fn merge_lists<T: Clone + PartialEq>(base: &[T], ours: &[T], theirs: &[T]) -> Option<Vec<T>> {
    if let Some(merged) = merge_elements(base, ours, theirs) {
        return Some(merged);
    }

    let mut changes = [changed_stretch(base, ours), changed_stretch(base, theirs)];
    changes.sort_by_key(|(replaced, _)| (replaced.start, replaced.end));
    let [(first, first_elements), (second, second_elements)] = changes;

    // Nothing says which of two insertions at one place goes first.
    if first.end > second.start || first == second {
        return None;
    }
    let between = &base[first.end..second.start];
    Some(
        [
            &base[..first.start],
            first_elements,
            between,
            second_elements,
            &base[second.end..],
        ]
        .concat(),
    )
}

/// The shortest stretch of the base that must be replaced to give a side's list, and what replaces it.
fn changed_stretch<'a, T: PartialEq>(base: &[T], side: &'a [T]) -> (Range<usize>, &'a [T]) {
    let prefix = base.iter().zip(side).take_while(|(old, new)| old == new).count();
    let from_end = base[prefix..].iter().rev().zip(side[prefix..].iter().rev());
    let suffix = from_end.take_while(|(old, new)| old == new).count();
    (prefix..base.len() - suffix, &side[prefix..side.len() - suffix])
}
