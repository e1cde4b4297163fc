//! The world: settings, state and the step's pipeline, behind the interface that a game uses.
//!
//! This file makes, steps and restores a world. `bodies` and `joints` hold the changes that a game makes between steps.
//! The methods that only read a world are in `query` and `inspect`.

mod bodies;
mod joints;

use crate::body::Slot;
use crate::query::QueryIndex;
use crate::step::{Pipeline, StepOutput};
use crate::{Event, PairTable, Pass, Phase, Solver, State};

/// Rigid bodies and joints that are stepped together.
#[derive(Debug)]
pub struct World {
    solver: Solver,
    state: State,
    events: Vec<Event>,
    pipeline: Pipeline,
}

impl World {
    /// Makes a world with no bodies.
    pub fn new(solver: Solver) -> Self {
        Self {
            solver,
            state: State::default(),
            events: Vec::new(),
            pipeline: Pipeline::default(),
        }
    }

    /// Changes how the world is simulated, and wakes every body if that can make a difference.
    pub fn set_solver(&mut self, solver: &Solver) {
        // The choice of broad phase is the one setting that never changes a result.
        let with_same_broad_phase = Solver {
            broad_phase: self.solver.broad_phase,
            ..solver.clone()
        };
        if self.solver != with_same_broad_phase {
            self.state.wake_all();
            self.pipeline.rebuild_cache(&self.state);
        }
        self.solver.clone_from(solver);
    }

    /// The settings that the world is simulated with.
    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Gives pairs of materials values of their own, in place of any earlier ones, and wakes every body if they differ.
    pub fn set_material_pairs(&mut self, pairs: &PairTable) {
        if self.pipeline.material_pairs() != pairs {
            self.state.wake_all();
            self.pipeline.set_material_pairs(pairs, &self.state);
        }
    }

    /// The world's state. Clone it for a snapshot.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Goes back to a snapshot, which was taken under the given solver settings. If it was taken under other pairs of
    /// materials, call [`Self::set_material_pairs`] first.
    pub fn restore(&mut self, solver: &Solver, state: &State) {
        self.solver.clone_from(solver);
        self.state.clone_from(state);
        self.pipeline.rebuild_cache(&self.state);
        self.events.clear();
    }

    /// Advances the world by one tick. Give it the same length every time.
    pub fn step(&mut self, seconds: f32) {
        self.step_observed(seconds, &mut |_| {});
    }

    /// Steps, and calls `ended` after each phase, for a caller that times them. A tick with nothing awake has no
    /// phases.
    pub fn step_observed(&mut self, seconds: f32, ended: &mut dyn FnMut(Phase)) {
        self.run_pipeline(seconds, ended, None);
    }

    /// The events of the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Steps a copy of the world under some settings, with every body woken, and reports the residual of each solver
    /// pass: how far that pass had to correct the velocities.
    pub fn convergence(&self, solver: &Solver, seconds: f32) -> Vec<Pass> {
        let mut copy = Self {
            state: self.state.clone(),
            ..Self::new(solver.clone())
        };
        copy.state.wake_all();
        copy.pipeline
            .set_material_pairs(self.pipeline.material_pairs(), &copy.state);

        let mut passes = Vec::new();
        copy.run_pipeline(seconds, &mut |_| {}, Some(&mut passes));
        passes
    }

    pub(crate) fn query_index(&self) -> &QueryIndex {
        self.pipeline.query_index()
    }

    #[cfg(test)]
    pub(crate) fn live_set(&self) -> &crate::live_set::LiveSet {
        self.pipeline.live_set()
    }

    /// Tells the caches of a change to a body. Every change between two steps must end in this.
    fn note_body(&mut self, slot: Slot) {
        self.pipeline.note_body(slot, &self.state.bodies[slot.index()]);
    }

    fn run_pipeline(&mut self, seconds: f32, phase_ended: &mut dyn FnMut(Phase), passes: Option<&mut Vec<Pass>>) {
        self.events.clear();
        let output = StepOutput {
            events: &mut self.events,
            phase_ended,
            passes,
        };
        self.pipeline.step(&mut self.state, &self.solver, seconds, output);
    }
}
