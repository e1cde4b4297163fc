//! One tick, as a pipeline of stages. [`Pipeline::step`] puts them in order, and each has a file of its own.

mod contact_events;
mod continuous;
mod filter;
mod internal_edges;
mod islands;
mod motion_bounds;
mod narrow_phase;
mod non_finite;
mod pairs;

use std::ops::Range;

use self::contact_events::ContactEvents;
pub(crate) use self::contact_events::{TouchingPair, TouchingPairs};
pub(crate) use self::filter::IgnoredPairs;
use self::internal_edges::InternalEdges;
use self::islands::Islands;
pub(crate) use self::motion_bounds::MotionBounds;
use self::narrow_phase::NarrowPhase;
use self::pairs::PairFinder;
use crate::parallel::Parallelism;
use crate::solver::Workspace;
use crate::{Event, Pass, Solver, State};

/// With fewer active bodies than this, a tick stays on one thread however many contacts are asleep. Chosen by trial.
const MIN_BODIES_FOR_THREADS: usize = 200;
/// In judging a tick's load, this many bodies or joints count as one contact. Chosen by trial.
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

/// The stages of a step, with their caches and buffers. Nothing that they keep between ticks changes a result, so none
/// of it is in a snapshot.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    /// Indexed by slot.
    motions: Vec<MotionBounds>,
    pairs: PairFinder,
    narrow_phase: NarrowPhase,
    internal_edges: InternalEdges,
    solver: Workspace,
    contact_events: ContactEvents,
    islands: Islands,
}

impl Pipeline {
    /// Forgets what only holds if the next tick follows straight on from the last.
    pub fn invalidate_cache(&mut self) {
        self.narrow_phase.invalidate_cache();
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
        let census = take_census(state, events);
        let is_at_rest = census.active == 0 && !state.has_edits();
        if seconds.is_nan() || seconds <= 0.0 || is_at_rest {
            self.skip_tick(state);
            return;
        }
        if state.has_edits() {
            self.islands.wake_around_edits(state);
        }

        // Threads are only woken if the tick has enough work to pay for that.
        let parallel = Parallelism::for_load(estimate_load(state, census.active));

        // Predict where each body may go, and find the pairs that may touch.
        parallel.with_workers(|| {
            profiling::scope!("Broad phase");
            motion_bounds::begin_tick(&mut state.bodies, &mut self.motions, settings, seconds, parallel);
            self.pairs.update(state, &self.motions, settings.broad_phase, parallel);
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
        if census.asleep > 0 {
            self.islands.wake_touched(state, &self.motions);
        }
        phase_ended(Phase::NarrowPhase);

        // Solve the contacts and joints, and move the bodies.
        parallel.with_workers(|| self.solve(state, settings, seconds, parallel, events, passes));
        if self.pairs.is_over_budget() || self.narrow_phase.is_over_budget() || self.solver.is_over_budget() {
            events.push(Event::TooManyPairs);
        }
        phase_ended(Phase::Solver);

        // Pull back what tunnelled, report what began or ceased to touch, and let resting islands sleep.
        profiling::scope!("Aftermath");
        continuous::clamp_motion(state, self.solver.paths(), self.pairs.filter());
        parallel.with_workers(|| {
            let sensor_pairs = self.pairs.sensor_pairs();
            self.contact_events
                .update(state, &self.motions, sensor_pairs, events, parallel);
        });
        if settings.sleep.enabled {
            self.islands.update_sleep(state, &settings.sleep, seconds);
        }
        phase_ended(Phase::Aftermath);
    }

    /// Passes a tick in which nothing moves.
    fn skip_tick(&mut self, state: &mut State) {
        for body in &mut state.bodies {
            body.save_previous_pose();
            body.was_active = false;
        }

        // The last tick's motion has just been forgotten, and the cached distances have not been reduced by it.
        self.invalidate_cache();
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
                .solve(state, settings, seconds, parallel, passes.as_deref_mut())
            {
                Ok(()) => return,
                Err(failed) => non_finite::set_aside_culprits(state, &failed, attempt, events),
            }
        }
    }
}

/// How many bodies are active, and how many are asleep, at the start of a tick.
struct Census {
    active: usize,
    asleep: usize,
}

/// Counts the bodies. The same pass sets aside any that a game has given a motion too great to simulate.
fn take_census(state: &mut State, events: &mut Vec<Event>) -> Census {
    let mut census = Census { active: 0, asleep: 0 };
    for slot in state.slots() {
        let body = &state.bodies[slot.index()];
        census.active += usize::from(body.is_active());
        census.asleep += usize::from(body.is_asleep());
        if (body.is_active() || (body.is_edited && body.is_enabled())) && !body.is_finite() {
            non_finite::set_aside(state, slot, events);
        }
    }
    census
}

/// Estimates the work in a tick, in contacts.
fn estimate_load(state: &State, active_bodies: usize) -> usize {
    if active_bodies < MIN_BODIES_FOR_THREADS {
        return 0;
    }
    active_bodies / BODIES_PER_CONTACT + state.contacts.len() + state.joints.len() / BODIES_PER_CONTACT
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
