//! One tick, as a pipeline of stages. [`Pipeline::step`] puts them in order, and each has a file of its own.

mod contact_events;
mod continuous;
mod filter;
mod internal_edges;
mod islands;
mod mid_phase;
mod motion_bounds;
mod narrow_phase;
mod non_finite;
mod pairs;

use std::ops::Range;
use std::time::Instant;

use self::contact_events::ContactEvents;
pub(crate) use self::contact_events::TouchingPair;
use self::filter::IgnoredBodies;
pub(crate) use self::filter::IgnoredPairs;
use self::internal_edges::InternalEdges;
use self::islands::Islands;
pub(crate) use self::islands::{Coupling, max_point_speed};
pub(crate) use self::motion_bounds::MotionBounds;
use self::narrow_phase::NarrowPhase;
use self::pairs::PairFinder;
use crate::body::{BodyState, Slot};
use crate::governor::Governor;
use crate::joint::JointState;
use crate::live_set::LiveSet;
use crate::parallel::Parallelism;
use crate::query::QueryIndex;
use crate::solver::Workspace;
use crate::{Event, PairTable, Pass, Solver, State};

/// With fewer active bodies than this, a tick stays on one thread however many contacts they have. Chosen by trial.
const MIN_BODIES_FOR_THREADS: usize = 200;
/// In judging a tick's load, this many bodies count as one contact. Chosen by trial.
const BODIES_PER_CONTACT: usize = 4;

/// A part of a tick. The variants are in the order in which they run.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// Finding the bodies whose bounds overlap.
    BroadPhase,
    /// Finding their contact points.
    NarrowPhase,
    /// Solving contacts and joints, and moving the bodies.
    Solver,
    /// Continuous collision, events and sleep.
    Aftermath,
}

/// Where a step reports what it did.
pub(crate) struct StepOutput<'a> {
    pub events: &'a mut Vec<Event>,
    /// Called after each phase.
    pub phase_ended: &'a mut dyn FnMut(Phase),
    /// If there is a list here, the solver measures each of its passes into it.
    pub passes: Option<&'a mut Vec<Pass>>,
}

/// The stages of a step, with their caches and buffers. Apart from the pairs of materials, which are settings, nothing
/// that they keep between ticks changes a result, so none of it is in a snapshot.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    live: LiveSet,
    query_index: QueryIndex,
    ignored_bodies: IgnoredBodies,
    /// Indexed by slot.
    motions: Vec<MotionBounds>,
    pairs: PairFinder,
    narrow_phase: NarrowPhase,
    internal_edges: InternalEdges,
    solver: Workspace,
    contact_events: ContactEvents,
    islands: Islands,
    governor: Governor,
}

impl Pipeline {
    /// Starts again from a state that does not follow straight on from the last tick.
    pub fn rebuild_cache(&mut self, state: &State) {
        self.live.rebuild(state);
        self.query_index.mark_all_stale(state.bodies.len());
        self.ignored_bodies.rebuild(&state.ignored);
        self.narrow_phase.invalidate_cache();
    }

    /// Takes note of a change to a body between two ticks.
    pub fn note_body(&mut self, slot: Slot, body: &BodyState) {
        self.live.note_body(slot, body);
        self.query_index.mark_stale([slot]);
        if !body.present {
            self.ignored_bodies.note_removal(slot);
        }
    }

    /// Takes note that a joint has been added or removed between two ticks.
    pub fn note_joint(&mut self, index: u32, joint: &JointState) {
        self.live.note_joint(index, joint);
    }

    /// Takes note that two bodies may have been told to pass through each other.
    pub fn note_ignored_pair(&mut self, pair: [Slot; 2]) {
        self.ignored_bodies.note_pair(pair);
    }

    pub fn material_pairs(&self) -> &PairTable {
        &self.solver.materials.table
    }

    /// Takes another table of pairs, and looks every body up in it again.
    pub fn set_material_pairs(&mut self, pairs: &PairTable, state: &State) {
        self.solver.materials.table.clone_from(pairs);
        self.rebuild_cache(state);
    }

    pub fn query_index(&self) -> &QueryIndex {
        &self.query_index
    }

    #[cfg(test)]
    pub fn live_set(&self) -> &LiveSet {
        &self.live
    }

    /// Advances a state by one tick.
    pub fn step(&mut self, state: &mut State, settings: &Solver, seconds: f32, output: StepOutput) {
        let StepOutput {
            events,
            phase_ended,
            passes,
        } = output;

        // Take in what has happened since the last tick, and stop early if nothing can move.
        state.pair_count = 0;
        self.live.admit(state);
        let active_count = take_census(state, &self.live, events);
        let is_at_rest = active_count == 0 && !state.has_edits();
        if seconds.is_nan() || seconds <= 0.0 || is_at_rest {
            self.skip_tick(state);
            return;
        }
        if state.has_edits() {
            self.islands.wake_around_edits(state, &mut self.live);
            self.ignored_bodies.forget_removed(state);
        }
        self.live.retire_settled(&state.bodies);
        self.live.begin_tick();

        // Threads are only woken if the tick has enough work to pay for that, and if they have cores to run on.
        let load = estimate_load(state, &self.live, active_count);
        let parallel = Parallelism::for_load(load);
        let start = parallel.is_enabled().then(Instant::now);
        let parallel = parallel.only_if(self.governor.uses_threads());

        // Predict where each body may go, and find the pairs that may touch.
        parallel.with_workers(|| {
            profiling::scope!("Broad phase");
            motion_bounds::begin_tick(
                &mut state.bodies,
                &self.live,
                &mut self.motions,
                settings,
                seconds,
                parallel,
            );
            self.pairs
                .update(state, &self.live, &self.motions, settings.broad_phase, parallel);
        });
        state.pair_count = self.pairs.count() as u32;
        phase_ended(Phase::BroadPhase);

        // Give those pairs their contact points, and wake the islands that active bodies have reached.
        parallel.with_workers(|| {
            let pairs = self.pairs.contact_pairs();
            self.narrow_phase
                .update(state, &self.motions, pairs, settings, parallel);
            self.internal_edges.smooth(state, &self.motions, parallel);
        });
        self.islands.wake_touched(state, &mut self.live, &self.motions);
        phase_ended(Phase::NarrowPhase);

        // Solve the contacts and joints, and move the bodies.
        parallel.with_workers(|| self.solve(state, settings, seconds, parallel, events, passes));
        if self.pairs.is_over_budget() || self.narrow_phase.is_over_budget() || self.solver.is_over_budget() {
            events.push(Event::TooManyPairs);
        }
        phase_ended(Phase::Solver);

        // Pull back what tunnelled, report what began or ceased to touch, and let resting islands sleep.
        profiling::scope!("Aftermath");
        self.query_index.mark_stale(self.live.bodies().iter().copied());
        self.pairs.update_filter(state, &self.live);
        continuous::clamp_motion(state, self.solver.paths(), self.pairs.filter(), &mut self.query_index);
        parallel.with_workers(|| {
            let sensor_pairs = self.pairs.sensor_pairs();
            self.contact_events
                .update(state, &self.motions, sensor_pairs, events, parallel);
        });
        if settings.sleep.enabled {
            self.islands
                .update_sleep(state, &mut self.live, &settings.sleep, seconds);
        }
        self.live.end_tick(state);
        if let Some(start) = start {
            self.governor.record_tick(start.elapsed(), load);
        }
        phase_ended(Phase::Aftermath);
    }

    /// Passes a tick in which nothing moves.
    fn skip_tick(&mut self, state: &mut State) {
        for slot in self.live.bodies() {
            let body = &mut state.bodies[slot.index()];
            body.save_previous_pose();
            body.was_active = false;
        }

        // A removed body stays live until its contacts and joints have gone.
        if !state.has_edits() {
            self.live.retire_settled(&state.bodies);
        }

        // The last tick's motion has just been forgotten, and the cached distances have not been reduced by it.
        self.narrow_phase.invalidate_cache();
    }

    /// Runs the solver. A solve that goes non-finite moves nothing, and is tried again without the body to blame.
    fn solve(
        &mut self,
        state: &mut State,
        settings: &Solver,
        seconds: f32,
        parallel: Parallelism,
        events: &mut Vec<Event>,
        mut passes: Option<&mut Vec<Pass>>,
    ) {
        profiling::scope!("Solver");
        for attempt in 0.. {
            if let Some(passes) = &mut passes {
                passes.clear();
            }
            match self
                .solver
                .solve(state, &self.live, settings, seconds, parallel, passes.as_deref_mut())
            {
                Ok(()) => return,
                Err(failed) => non_finite::set_aside_culprits(state, &failed, attempt, events),
            }
        }
    }
}

/// Counts the active bodies. The same pass sets aside any that a game has given a motion too great to simulate.
fn take_census(state: &mut State, live: &LiveSet, events: &mut Vec<Event>) -> usize {
    let mut active_count = 0;
    for &slot in live.bodies() {
        let body = &state.bodies[slot.index()];
        active_count += usize::from(body.is_active());
        if (body.is_active() || (body.is_edited && body.is_enabled())) && !body.is_finite() {
            non_finite::set_aside(state, slot, events);
        }
    }
    active_count
}

/// Estimates the work in a tick, in contacts.
fn estimate_load(state: &State, live: &LiveSet, active_bodies: usize) -> usize {
    if active_bodies < MIN_BODIES_FOR_THREADS {
        return 0;
    }
    let joint_count = live.joint_indices().len();
    active_bodies / BODIES_PER_CONTACT + state.contacts.live.len() + joint_count
}

/// Moves each end of a range in a sorted list back to the first item with the same key. Ranges that cover the list then
/// still cover it, and no run of equal keys is split between two threads.
fn align_to_runs<T, K: Ord>(items: &[T], range: Range<usize>, key: impl Fn(&T) -> K) -> Range<usize> {
    let start_of_run = |index: usize| match items.get(index) {
        Some(item) => items.partition_point(|other| key(other) < key(item)),
        None => index,
    };
    start_of_run(range.start)..start_of_run(range.end)
}
