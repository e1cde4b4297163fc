//! A slice that several threads write to at once, each at indices of its own.

#![allow(unsafe_code)]

use std::marker::PhantomData;

/// A mutable slice that threads can share. Their indices are scattered, so the slice cannot be split between them,
/// and a safe type would need a copy or a lock for each item. Callers promise to keep to disjoint items instead.
pub(super) struct DisjointSlice<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: items are reached only through `get` and `get_mut`, whose callers promise that there is no race.
unsafe impl<T: Send + Sync> Sync for DisjointSlice<'_, T> {}

impl<T> Copy for DisjointSlice<'_, T> {}

impl<T> Clone for DisjointSlice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> DisjointSlice<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self {
            start: items.as_mut_ptr(),
            len: items.len(),
            borrow: PhantomData,
        }
    }

    /// Borrows an item, and panics if the index is out of bounds.
    ///
    /// # Safety
    /// Nothing may write to that item while the reference lives.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> &T {
        assert!(index < self.len);
        // SAFETY: the index is inside the borrowed slice, and the caller promises the rest.
        unsafe { &*self.start.add(index) }
    }

    /// Borrows an item mutably, and panics if the index is out of bounds.
    ///
    /// # Safety
    /// Nothing else may read or write that item while the reference lives.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn get_mut(&self, index: usize) -> &mut T {
        assert!(index < self.len);
        // SAFETY: the index is inside the borrowed slice, and the caller promises the rest.
        unsafe { &mut *self.start.add(index) }
    }
}
