//! Greedy graph colouring of constraints, which decides what may be solved at the same time.
//!
//! Bodies are the graph's vertices, and constraints its edges. No two constraints of one colour share a dynamic body,
//! so a colour can be solved in any order, in SIMD lanes and on several threads, with the same result. Colours are
//! solved one after another, which keeps the method Gauss-Seidel.
//!
//! The threads write to one array of bodies without locks, so memory safety rests on the colouring too.
//! [`ConstraintGraph::add`] states what that needs from its caller, debug builds check the result, and
//! [`ConstraintGraph::for_each_run`] is the only source of the [`BatchBodies`] through which a body is reached.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use feelwright_math::wide::WIDTH;

use super::body_gather::{BatchBodies, BodyPairs};
use super::disjoint_slice::DisjointSlice;
use super::solver_bodies::{BodyInfo, Motion, SolverIndex};
use crate::parallel::Parallelism;
use crate::slots::grow_to;

/// The colour of the constraints that found every other colour taken. They may share bodies, so each has a batch to
/// itself, and one thread solves them in order.
const OVERFLOW_COLOUR: usize = u32::BITS as usize;
/// The most contacts in the overflow colour. Each takes a whole batch, of about two kilobytes.
pub(super) const MAX_OVERFLOW_CONTACTS: usize = 1 << 17;
/// The fewest batches that are worth solving on another thread. Chosen by trial.
const MIN_BATCHES_PER_TASK: usize = 12;
/// A colour's batches are ordered by blocks of this many constraints. Constraints follow the order of their bodies, so
/// each thread then keeps to much the same bodies from one colour to the next. Chosen by trial.
const LOCALITY_BLOCK: usize = 256;

/// For each solver body, a bit for each colour that already has one of its constraints.
#[derive(Debug, Default)]
pub(super) struct UsedColours(Vec<u32>);

impl UsedColours {
    pub fn reset(&mut self, body_count: usize) {
        self.0.clear();
        self.0.resize(body_count, 0);
    }

    /// Picks a colour that is free for both bodies, and marks it as used for those that are dynamic.
    #[inline]
    fn claim(&mut self, bodies: [&BodyInfo; 2]) -> usize {
        // A body that is never written can be shared, so it counts as the static one, which uses no colour.
        let [a, b] = bodies.map(|body| {
            if body.is_dynamic {
                body.index
            } else {
                SolverIndex::STATIC
            }
        });
        let free = !(self.0[a.index()] | self.0[b.index()]);
        if free == 0 {
            return OVERFLOW_COLOUR;
        }

        // Constraints with an immovable body are solved last, so that nothing is left pushed into the ground.
        let colour = if a == SolverIndex::STATIC || b == SolverIndex::STATIC {
            free.ilog2()
        } else {
            free.trailing_zeros()
        };
        self.0[a.index()] |= 1 << colour;
        self.0[b.index()] |= 1 << colour;
        self.0[SolverIndex::STATIC.index()] = 0;
        colour as usize
    }
}

/// Up to [`WIDTH`] constraints of one colour and one class: their bodies, and the numbers that solve them.
#[derive(Debug, Default)]
#[repr(C)]
struct Batch<Data> {
    pairs: BodyPairs,
    data: Data,
}

/// The batches of one colour and one class that are still being filled.
#[derive(Debug)]
struct Bucket<Class> {
    class: Class,
    batches: Vec<BodyPairs>,
}

/// Finds a batch among a colour's buckets, and sorts it into its place in the colour.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct BatchKey {
    locality_block: u32,
    bucket: u32,
    batch: u32,
}

/// Constraints of one type, coloured and grouped into batches. Only those of one `Class` share a batch, so that every
/// lane takes the same path through the code. `Data` is the solver's numbers for one batch.
#[derive(Debug)]
pub(super) struct ConstraintGraph<Class, Data> {
    /// For each colour, its buckets in order of class. [`Self::finish`] empties them.
    buckets: Vec<Vec<Bucket<Class>>>,
    /// These are in order of colour. Those beyond the last colour are spare, and are kept to save initialising them.
    batches: Vec<Batch<Data>>,
    /// For each colour, its range of `batches`.
    colours: Vec<Range<usize>>,
    keys: Vec<BatchKey>,
    checker: ColouringChecker,
}

impl<Class, Data> Default for ConstraintGraph<Class, Data> {
    fn default() -> Self {
        Self {
            buckets: (0..=OVERFLOW_COLOUR).map(|_| Vec::new()).collect(),
            batches: Vec::new(),
            colours: Vec::new(),
            keys: Vec::new(),
            checker: ColouringChecker::default(),
        }
    }
}

impl<Class: Copy + Ord, Data: Default + Send> ConstraintGraph<Class, Data> {
    /// Colours a constraint, and gives it a lane in a batch.
    ///
    /// # Safety
    /// Among all the calls since the last [`Self::finish`]:
    /// - `used` is the same value, and has not been reset;
    /// - a solver index is dynamic in every call or in none, and [`SolverIndex::STATIC`] in none;
    /// - no `constraint` is given twice.
    #[inline]
    pub unsafe fn add(&mut self, constraint: u32, class: Class, bodies: [&BodyInfo; 2], used: &mut UsedColours) {
        let colour = used.claim(bodies);

        let buckets = &mut self.buckets[colour];
        let bucket = match buckets.binary_search_by_key(&class, |bucket| bucket.class) {
            Ok(index) => &mut buckets[index],
            Err(index) => {
                let batches = Vec::new();
                buckets.insert(index, Bucket { class, batches });
                &mut buckets[index]
            }
        };

        let lanes = if colour == OVERFLOW_COLOUR { 1 } else { WIDTH };
        match bucket.batches.last_mut() {
            Some(last) if last.len() < lanes => last.push(constraint, bodies),
            Some(_) | None => bucket.batches.push_mut(BodyPairs::default()).push(constraint, bodies),
        }
    }

    /// Drops the constraints that were added to the overflow colour beyond `max_count`. Returns whether there were any.
    pub fn truncate_overflow(&mut self, max_count: usize) -> bool {
        let mut room = max_count;
        let mut has_dropped = false;
        for bucket in &mut self.buckets[OVERFLOW_COLOUR] {
            has_dropped |= bucket.batches.len() > room;
            bucket.batches.truncate(room);
            room -= bucket.batches.len();
        }
        has_dropped
    }

    /// Replaces the batches with those of the constraints that were added. Each batch's `Data` is left over from an
    /// earlier tick; `set_class` tells it its class.
    pub fn finish(&mut self, set_class: impl Fn(&mut Data, Class)) {
        self.colours.clear();
        let mut start = 0;
        for (colour, buckets) in self.buckets.iter_mut().enumerate() {
            // The order within a colour changes no result, except in the overflow colour.
            list_batches(buckets, &mut self.keys);
            if colour != OVERFLOW_COLOUR {
                self.keys.sort_unstable();
            }

            // Move the batches out of their buckets.
            let end = start + self.keys.len();
            if self.batches.len() < end {
                self.batches.resize_with(end, Batch::default);
            }
            for (batch, key) in self.batches[start..].iter_mut().zip(&self.keys) {
                let bucket = &buckets[key.bucket as usize];
                batch.pairs = bucket.batches[key.batch as usize];
                set_class(&mut batch.data, bucket.class);
            }
            for bucket in buckets {
                bucket.batches.clear();
            }

            self.colours.push(start..end);
            start = end;
        }

        if cfg!(debug_assertions) {
            self.checker.check(&self.batches, &self.colours);
        }
    }

    /// The number of batches in use.
    fn len(&self) -> usize {
        self.colours.last().map_or(0, |colour| colour.end)
    }

    /// Every batch, in the order of solving.
    pub fn iter(&self) -> impl Iterator<Item = (&Data, &BodyPairs)> {
        self.batches[..self.len()]
            .iter()
            .map(|batch| (&batch.data, &batch.pairs))
    }

    /// Calls `work` with every batch, regardless of colour. It is for work that writes to no body.
    pub fn for_each_batch(
        &mut self,
        parallel: Parallelism,
        min_batches_per_task: usize,
        work: impl Fn(&mut Data, &BodyPairs) + Sync,
    ) {
        let len = self.len();
        parallel.for_each_chunk(&mut self.batches[..len], min_batches_per_task, |_, chunk| {
            for batch in chunk {
                work(&mut batch.data, &batch.pairs);
            }
        });
    }

    /// Calls `work` with runs of batches that cover the graph, with access to their bodies. Runs of one colour may be
    /// on different threads, and each colour is complete before the next begins.
    pub fn for_each_run(&mut self, parallel: Parallelism, motions: &mut [Motion], work: impl Fn(Run<Data>) + Sync) {
        let motions = &DisjointSlice::new(motions);
        let run = |batches: &mut [Batch<Data>]| {
            if !batches.is_empty() {
                work(Run {
                    batches: batches.iter_mut(),
                    motions: *motions,
                    one_thread: PhantomData,
                });
            }
        };

        // On one thread the batches are already in order, and a single run saves a SIMD dispatch for each colour.
        if !parallel.is_enabled() {
            let len = self.len();
            run(&mut self.batches[..len]);
            return;
        }

        for (colour, range) in self.colours.iter().enumerate() {
            let batches = &mut self.batches[range.clone()];
            if colour == OVERFLOW_COLOUR {
                run(batches);
            } else {
                parallel.for_each_chunk(batches, MIN_BATCHES_PER_TASK, |_, chunk| run(chunk));
            }
        }
    }
}

/// Replaces `keys` with a key for every batch in a colour's buckets.
fn list_batches<Class>(buckets: &[Bucket<Class>], keys: &mut Vec<BatchKey>) {
    keys.clear();
    for (bucket_index, bucket) in buckets.iter().enumerate() {
        keys.extend(bucket.batches.iter().enumerate().map(|(batch_index, pairs)| BatchKey {
            locality_block: (pairs.constraint(0) / LOCALITY_BLOCK) as u32,
            bucket: bucket_index as u32,
            batch: batch_index as u32,
        }));
    }
}

/// Consecutive batches that one thread works through in order. Only [`ConstraintGraph::for_each_run`] makes one.
pub(super) struct Run<'a, Data> {
    batches: std::slice::IterMut<'a, Batch<Data>>,
    motions: DisjointSlice<'a, Motion>,
    /// A run may span colours, so it must not be shared out further: it is neither `Send` nor `Sync`.
    one_thread: PhantomData<*const ()>,
}

impl<'a, Data> Iterator for Run<'a, Data> {
    type Item = (&'a mut Data, BatchBodies<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.batches.next()?;
        // SAFETY: `for_each_run` borrows the motions exclusively, and neither a run nor its items outlive the call of
        // `work`. Any run on another thread is of the same colour as this one, and that is not the overflow colour.
        // By the contract of `add`, a body that one constraint of such a colour writes is used by no other.
        let bodies = unsafe { BatchBodies::new(&batch.pairs, self.motions) };
        Some((&mut batch.data, bodies))
    }
}

/// Checks the properties of a finished graph that memory safety rests on. It keeps its buffers between ticks.
#[derive(Debug, Default)]
struct ColouringChecker {
    /// For each body, the last constraint that was found to write it.
    writers: Vec<Option<Writer>>,
    /// For each constraint, whether it has been found in a lane.
    is_seen: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
struct Writer {
    colour: usize,
    constraint: usize,
}

impl ColouringChecker {
    /// Panics if a constraint is in two lanes, or if one writes a body that another of its colour uses.
    fn check<Data>(&mut self, batches: &[Batch<Data>], colours: &[Range<usize>]) {
        self.writers.clear();
        self.is_seen.clear();
        for (colour, range) in colours.iter().enumerate() {
            let batches = &batches[range.clone()];
            for batch in batches {
                self.record(colour, &batch.pairs);
            }
            if colour != OVERFLOW_COLOUR {
                for batch in batches {
                    self.assert_unshared(colour, &batch.pairs);
                }
            }
        }
    }

    /// Records a batch's constraints, and the bodies that they write.
    fn record(&mut self, colour: usize, pairs: &BodyPairs) {
        for (lane, constraint) in pairs.constraints().enumerate() {
            let is_seen = grow_to(&mut self.is_seen, constraint);
            assert!(!*is_seen, "constraint {constraint} is in two lanes");
            *is_seen = true;

            for side in (0..2).filter(|&side| pairs.is_writable(side, lane)) {
                let body = pairs.body(side, lane);
                assert_ne!(
                    body,
                    SolverIndex::STATIC,
                    "constraint {constraint} writes the static body"
                );
                *grow_to(&mut self.writers, body.index()) = Some(Writer { colour, constraint });
            }
        }
    }

    fn assert_unshared(&self, colour: usize, pairs: &BodyPairs) {
        for (lane, constraint) in pairs.constraints().enumerate() {
            for side in 0..2 {
                let body = pairs.body(side, lane).index();
                let Some(Some(writer)) = self.writers.get(body) else {
                    continue;
                };
                assert!(
                    writer.colour != colour || writer.constraint == constraint,
                    "constraints {constraint} and {} of colour {colour} share the writable body {body}",
                    writer.constraint
                );
            }
        }
    }
}

#[cfg(test)]
mod tests;
