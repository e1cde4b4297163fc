//! Splits work between the threads of rayon's pool. No result depends on how many threads there are.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::body::Slot;

/// Below this load, waking a thread costs more than it saves. Chosen by trial.
const MIN_PARALLEL_LOAD: usize = 2000;
/// The most threads that spin while they wait for work. Each one occupies a core. Chosen by trial.
const MAX_SPINNING_WORKERS: usize = 3;
/// How many times in a row a spinning thread may find no work before it gives up. Chosen by trial.
const MAX_IDLE_SPINS: u32 = 20_000;

/// Says whether a tick's work is split between threads. When it is not, every method runs on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parallelism {
    is_enabled: bool,
}

impl Parallelism {
    /// Decides for a tick whose `load` is a weighted count of its bodies and constraints.
    pub fn for_load(load: usize) -> Self {
        Self {
            is_enabled: load >= MIN_PARALLEL_LOAD && rayon::current_num_threads() > 1,
        }
    }

    /// The same, or else one thread.
    pub fn only_if(self, is_wanted: bool) -> Self {
        Self {
            is_enabled: self.is_enabled && is_wanted,
        }
    }

    pub fn is_enabled(self) -> bool {
        self.is_enabled
    }

    /// How many threads the work may be split between.
    pub fn threads(self) -> usize {
        if self.is_enabled {
            rayon::current_num_threads()
        } else {
            1
        }
    }

    /// Runs `work` on a thread of the pool, and keeps other threads spinning until it ends. The tasks that it hands
    /// out are too short to wait for a sleeping thread to wake.
    pub fn with_workers<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        if !self.is_enabled {
            return work();
        }

        let workers = (rayon::current_num_threads() - 1).min(MAX_SPINNING_WORKERS);
        let is_done = AtomicBool::new(false);
        run_beside_spinning_workers(workers, &is_done, || {
            let result = work();
            is_done.store(true, Ordering::Relaxed);
            result
        })
    }

    /// Splits `0..count` into ranges of at least `min_len`, and calls `work` with each range and an output buffer of
    /// its own. Returns the buffers that were used, in the order of their ranges.
    pub fn for_each_range<B: Default + Send>(
        self,
        count: usize,
        min_len: usize,
        buffers: &mut Vec<B>,
        work: impl Fn(Range<usize>, &mut B) + Sync,
    ) -> &mut [B] {
        // With two ranges for each thread, a thread that finishes early has one to steal.
        let range_count = if self.is_enabled {
            (count / min_len).clamp(1, 2 * rayon::current_num_threads())
        } else {
            1
        };
        if buffers.len() < range_count {
            buffers.resize_with(range_count, B::default);
        }

        let range = |index: usize| count * index / range_count..count * (index + 1) / range_count;
        let used = &mut buffers[..range_count];
        if let [only] = used {
            work(range(0), only);
        } else {
            used.par_iter_mut()
                .enumerate()
                .for_each(|(index, buffer)| work(range(index), buffer));
        }
        used
    }

    /// Splits `items` into chunks of about `min_len` or more, at most one for each thread. Calls `work` with the index
    /// at which each chunk starts, and the chunk.
    pub fn for_each_chunk<T: Send>(self, items: &mut [T], min_len: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        if !self.is_enabled || items.len() < 2 * min_len {
            work(0, items);
            return;
        }

        let chunk_count = (items.len() / min_len).min(rayon::current_num_threads());
        let chunk_len = items.len().div_ceil(chunk_count);
        items
            .par_chunks_mut(chunk_len)
            .enumerate()
            .for_each(|(index, chunk)| work(index * chunk_len, chunk));
    }

    /// Calls `work` with each of some slots, which must be sorted, and with its item. A thread is given at least
    /// `min_len` of them.
    pub fn for_each_slot<T: Send>(
        self,
        items: &mut [T],
        slots: &[Slot],
        min_len: usize,
        work: impl Fn(Slot, &mut T) + Sync,
    ) {
        let task_count = if self.is_enabled {
            (slots.len() / min_len).min(rayon::current_num_threads())
        } else {
            1
        };
        split_slots(items, 0, slots, task_count, &work);
    }

    /// Replaces `output` with the lists that `list_of` finds in the buffers, end to end. What those lists hold
    /// afterwards is unspecified.
    pub fn concatenate<B: Send, T: Copy + Send>(
        self,
        output: &mut Vec<T>,
        buffers: &mut [B],
        list_of: fn(&mut B) -> &mut Vec<T>,
    ) {
        // A single list needs no copy.
        if let [only] = buffers {
            std::mem::swap(output, list_of(only));
            return;
        }

        // Growing the output needs a value to fill it with. Any item will do, since all are overwritten.
        let Some(filler) = buffers.iter_mut().find_map(|buffer| list_of(buffer).first().copied()) else {
            output.clear();
            return;
        };
        output.resize(total_len(buffers, list_of), filler);
        self.copy_lists(output, buffers, list_of);
    }

    /// Copies the buffers' lists into `output`, by halving until each task has one list.
    fn copy_lists<B: Send, T: Copy + Send>(
        self,
        output: &mut [T],
        buffers: &mut [B],
        list_of: fn(&mut B) -> &mut Vec<T>,
    ) {
        if let [only] = buffers {
            output.copy_from_slice(list_of(only));
            return;
        }

        let (left_buffers, right_buffers) = buffers.split_at_mut(buffers.len() / 2);
        let (left_output, right_output) = output.split_at_mut(total_len(left_buffers, list_of));
        self.join(
            || self.copy_lists(left_output, left_buffers, list_of),
            || self.copy_lists(right_output, right_buffers, list_of),
        );
    }

    /// Runs two tasks, possibly at the same time, and waits for both.
    pub fn join(self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        if self.is_enabled {
            rayon::join(first, second);
        } else {
            first();
            second();
        }
    }
}

/// Shares sorted slots out among some tasks, by halving. `items` starts at the slot with the index `first`.
fn split_slots<T: Send>(
    items: &mut [T],
    first: usize,
    slots: &[Slot],
    task_count: usize,
    work: &(impl Fn(Slot, &mut T) + Sync),
) {
    if task_count <= 1 {
        for &slot in slots {
            work(slot, &mut items[slot.index() - first]);
        }
        return;
    }

    let left_tasks = task_count / 2;
    let (left_slots, right_slots) = slots.split_at(slots.len() * left_tasks / task_count);
    let middle = right_slots[0].index();
    let (left_items, right_items) = items.split_at_mut(middle - first);
    rayon::join(
        || split_slots(left_items, first, left_slots, left_tasks, work),
        || split_slots(right_items, middle, right_slots, task_count - left_tasks, work),
    );
}

fn total_len<B, T>(buffers: &mut [B], list_of: fn(&mut B) -> &mut Vec<T>) -> usize {
    buffers.iter_mut().map(|buffer| list_of(buffer).len()).sum()
}

/// Runs `work`, and offers `workers` other threads the job of spinning until `is_done` is set.
fn run_beside_spinning_workers<R: Send>(workers: usize, is_done: &AtomicBool, work: impl FnOnce() -> R + Send) -> R {
    if workers == 0 {
        return work();
    }

    let (result, ()) = rayon::join(
        || run_beside_spinning_workers(workers - 1, is_done, work),
        || spin_for_tasks(is_done),
    );
    result
}

/// Runs the pool's tasks as they appear. It gives up after a long wait, because the thread may have interrupted work
/// of its own to come here.
fn spin_for_tasks(is_done: &AtomicBool) {
    let mut idle_spins = 0;
    while idle_spins < MAX_IDLE_SPINS && !is_done.load(Ordering::Relaxed) {
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            idle_spins = 0;
        } else {
            idle_spins += 1;
        }
        std::hint::spin_loop();
    }
}
