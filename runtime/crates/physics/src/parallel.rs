//! Sharing work between threads. No result depends on how many there are.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

/// Whether work is worth handing to other threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parallelism(bool);

impl Parallelism {
    /// For a tick with so many bodies and constraints. Below this, waking a thread costs more than it saves.
    pub fn for_load(load: usize) -> Self {
        Self(load >= 2000 && rayon::current_num_threads() > 1)
    }

    pub fn is_enabled(self) -> bool {
        self.0
    }

    /// Runs some work on a thread of the pool, and keeps others awake for it. The parts that it shares out are too
    /// short to wait for a sleeping thread.
    pub fn with_workers<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        const MOST_WAITING: usize = 3;
        if !self.0 {
            return work();
        }
        let is_done = &AtomicBool::new(false);
        attended((rayon::current_num_threads() - 1).min(MOST_WAITING), is_done, || {
            let result = work();
            is_done.store(true, Ordering::Relaxed);
            result
        })
    }

    /// Calls `work` with ranges of at least `least` places that cover `0..count`, each with a buffer of its own. Returns
    /// those buffers, in order.
    pub fn for_each_range<B: Default + Send>(
        self,
        count: usize,
        least: usize,
        buffers: &mut Vec<B>,
        work: impl Fn(Range<usize>, &mut B) + Sync,
    ) -> &mut [B] {
        let parts = if self.0 {
            (count / least).clamp(1, 2 * rayon::current_num_threads())
        } else {
            1
        };
        buffers.resize_with(buffers.len().max(parts), B::default);
        let work = |(part, buffer): (usize, &mut B)| work(count * part / parts..count * (part + 1) / parts, buffer);
        match &mut buffers[..parts] {
            [only] => work((0, only)),
            all => all.par_iter_mut().enumerate().for_each(work),
        }
        &mut buffers[..parts]
    }

    /// Calls `work` with parts of a list, of at least `least` items, and with where each starts.
    pub fn for_each_chunk<T: Send>(self, items: &mut [T], least: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        if !self.0 || items.len() < 2 * least {
            return work(0, items);
        }
        let length = items
            .len()
            .div_ceil((items.len() / least).min(rayon::current_num_threads()));
        items
            .par_chunks_mut(length)
            .enumerate()
            .for_each(|(part, items)| work(part * length, items));
    }

    /// Replaces a list with those of some buffers, end to end. A lone one changes places with it, which saves a copy.
    pub fn concatenate<B: Send, T: Copy + Send>(
        self,
        whole: &mut Vec<T>,
        buffers: &mut [B],
        list: fn(&mut B) -> &mut Vec<T>,
    ) {
        if let [only] = buffers {
            return std::mem::swap(whole, list(only));
        }
        let Some(filler) = buffers.iter_mut().find_map(|it| list(it).first().copied()) else {
            return whole.clear();
        };
        whole.resize(buffers.iter_mut().map(|it| list(it).len()).sum(), filler);
        self.copy(whole, buffers, list);
    }

    fn copy<B: Send, T: Copy + Send>(self, whole: &mut [T], buffers: &mut [B], list: fn(&mut B) -> &mut Vec<T>) {
        if let [only] = buffers {
            return whole.copy_from_slice(list(only));
        }
        let (low, high) = buffers.split_at_mut(buffers.len() / 2);
        let (start, end) = whole.split_at_mut(low.iter_mut().map(|it| list(it).len()).sum());
        self.join(|| self.copy(start, low, list), || self.copy(end, high, list));
    }

    pub fn join(self, one: impl FnOnce() + Send, other: impl FnOnce() + Send) {
        if self.0 {
            _ = rayon::join(one, other)
        } else {
            _ = (one(), other())
        }
    }
}

/// Offers so many other threads the job of waiting for parts of some work. Each gives up if none comes for long, since
/// it may have work of its own underneath.
fn attended<R: Send>(waiting: usize, is_done: &AtomicBool, work: impl FnOnce() -> R + Send) -> R {
    const PATIENCE: u32 = 20_000;
    let wait = || {
        let mut idle = 0;
        while idle < PATIENCE && !is_done.load(Ordering::Relaxed) {
            idle = if rayon::yield_now() == Some(rayon::Yield::Executed) {
                0
            } else {
                idle + 1
            };
            std::hint::spin_loop();
        }
    };
    if waiting == 0 {
        work()
    } else {
        rayon::join(|| attended(waiting - 1, is_done, work), wait).0
    }
}

/// A list that several threads write to at scattered places, which no safe type allows without a copy or a lock for
/// each item. Colouring is what keeps them apart.
pub(crate) struct DisjointSlice<'a, T> {
    first: *mut T,
    count: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it only gives access through `read` and `change`, whose callers promise that no item is raced for.
#[allow(unsafe_code)]
unsafe impl<T: Send + Sync> Sync for DisjointSlice<'_, T> {}

#[allow(unsafe_code)]
impl<'a, T> DisjointSlice<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self {
            first: items.as_mut_ptr(),
            count: items.len(),
            borrow: PhantomData,
        }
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
