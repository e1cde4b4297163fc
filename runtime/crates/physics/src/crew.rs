//! Sharing work between threads. No result depends on how many there are.

use std::marker::PhantomData;

use rayon::prelude::*;

/// Whether work is worth handing to other threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Crew(bool);

impl Crew {
    /// For a tick with so many bodies and constraints. Below this, waking a thread costs more than it saves.
    pub fn for_load(load: usize) -> Self {
        Self(load >= 1500 && rayon::current_num_threads() > 1)
    }

    pub fn has_help(self) -> bool {
        self.0
    }

    /// Runs some work on a thread of the pool, where sharing out its parts is cheap.
    pub fn host<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        if self.0 { rayon::scope(|_| work()) } else { work() }
    }

    /// Calls `work` with parts of a list, of at least `least` items, and with where each starts.
    pub fn share<T: Send>(self, items: &mut [T], least: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        if !self.0 || items.len() < 2 * least {
            return work(0, items);
        }
        let length = items.len().div_ceil((items.len() / least).min(2 * rayon::current_num_threads()));
        items.par_chunks_mut(length).enumerate().for_each(|(part, items)| work(part * length, items));
    }

    pub fn both(self, one: impl FnOnce() + Send, other: impl FnOnce() + Send) {
        if self.0 { _ = rayon::join(one, other) } else { _ = (one(), other()) }
    }
}

/// A list that several threads write to at scattered places, which no safe type allows without a copy or a lock for
/// each item. Colouring is what keeps them apart.
pub(crate) struct Scattered<'a, T> {
    first: *mut T,
    count: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it only gives access through `read` and `change`, whose callers promise that no item is raced for.
#[allow(unsafe_code)]
unsafe impl<T: Send + Sync> Sync for Scattered<'_, T> {}

#[allow(unsafe_code)]
impl<'a, T> Scattered<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { first: items.as_mut_ptr(), count: items.len(), borrow: PhantomData }
    }

    /// # Safety
    /// Nothing may change that item while the reference lives.
    #[inline(always)]
    pub unsafe fn read(&self, place: usize) -> &T {
        assert!(place < self.count);
        // SAFETY: it is inside the borrowed list, and the caller promises the rest.
        unsafe { &*self.first.add(place) }
    }

    /// # Safety
    /// Nothing else may read or change that item while the reference lives.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn change(&self, place: usize) -> &mut T {
        assert!(place < self.count);
        // SAFETY: it is inside the borrowed list, and the caller promises the rest.
        unsafe { &mut *self.first.add(place) }
    }
}
