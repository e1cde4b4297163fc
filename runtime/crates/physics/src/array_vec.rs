//! A vector of fixed capacity that needs no allocation.

use std::ops::Deref;

/// A list of at most `CAPACITY` items, stored inline. Unlike the `arrayvec` crate's, it is `Copy`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrayVec<T, const CAPACITY: usize> {
    items: [T; CAPACITY],
    len: usize,
}

/// The error of pushing to an [`ArrayVec`] that is full.
#[derive(Debug, Eq, PartialEq)]
pub(crate) struct CapacityError;

impl<T: Copy + Default, const CAPACITY: usize> ArrayVec<T, CAPACITY> {
    #[inline]
    pub fn new() -> Self {
        Self {
            items: [T::default(); CAPACITY],
            len: 0,
        }
    }

    /// Appends an item. Use it where the number of items has a known bound, and [`Self::try_push`] elsewhere.
    ///
    /// # Panics
    /// Panics if the list is full.
    #[inline]
    #[track_caller]
    pub fn push(&mut self, item: T) {
        assert!(self.len < CAPACITY, "pushed to a full ArrayVec");
        self.items[self.len] = item;
        self.len += 1;
    }

    /// Appends an item if there is room. A caller that ignores the error says why the item can be dropped.
    #[inline]
    pub fn try_push(&mut self, item: T) -> Result<(), CapacityError> {
        if self.len >= CAPACITY {
            return Err(CapacityError);
        }
        self.push(item);
        Ok(())
    }

    /// Removes an item by moving the last one into its place.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) {
        debug_assert!(index < self.len, "no item {index} among {}", self.len);
        self.len -= 1;
        self.items[index] = self.items[self.len];
    }
}

impl<T, const CAPACITY: usize> Deref for ArrayVec<T, CAPACITY> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T: Copy + Default, const CAPACITY: usize> FromIterator<T> for ArrayVec<T, CAPACITY> {
    /// Panics if there are more than `CAPACITY` items.
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::new();
        for item in items {
            list.push(item);
        }
        list
    }
}

impl<T: Copy + Default, const CAPACITY: usize> Default for ArrayVec<T, CAPACITY> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::{ArrayVec, CapacityError};

    #[test]
    #[should_panic(expected = "pushed to a full ArrayVec")]
    fn collecting_too_many_items_panics() {
        let _: ArrayVec<u8, 2> = (1..=3).collect();
    }

    #[test]
    fn try_push_reports_a_full_list_and_leaves_it_unchanged() {
        let mut list: ArrayVec<u8, 2> = (1..=1).collect();

        assert_eq!(list.try_push(2), Ok(()));
        assert_eq!(list.try_push(3), Err(CapacityError));
        assert_eq!(*list, [1, 2]);
    }

    #[test]
    fn swap_remove_fills_the_gap_with_the_last_item() {
        let mut list: ArrayVec<u8, 4> = (1..=4).collect();

        list.swap_remove(1);

        assert_eq!(*list, [1, 4, 3]);
    }
}
