//! Takes some islands through the substeps of a tick, on copies of their bodies.

use super::PathPoint;
use super::constraints::Constraints;
use super::paired_materials::PairedMaterials;
use super::residual::{Pass, PassKind};
use super::restitution::Restitution;
use super::solver_bodies::{Members, SolverBodies};
use super::step_params::{Stage, StepParams};
use crate::body::Slot;
use crate::live_set::LiveSet;
use crate::{Solver, State};

/// What a designer has set for a solve.
#[derive(Clone, Copy)]
pub(super) struct SolveSettings<'a> {
    pub solver: &'a Solver,
    pub materials: &'a PairedMaterials,
}

/// Islands that are solved together, with one length of substep.
#[derive(Debug, Default)]
pub(super) struct Group {
    pub bodies: SolverBodies,
    pub constraints: Constraints,
    restitution: Restitution,
    pub paths: Vec<PathPoint>,
}

impl Group {
    /// An empty group that knows what this one knows of the dormant bodies.
    pub fn with_same_infos(&self) -> Self {
        Self {
            bodies: self.bodies.with_same_infos(),
            ..Self::default()
        }
    }

    /// Takes copies of the bodies through a tick. It fails with the slots of those whose motion stopped being finite.
    pub fn simulate(
        &mut self,
        state: &State,
        live: &LiveSet,
        settings: SolveSettings,
        members: Members,
        step: &StepParams,
        mut passes: Option<&mut Vec<Pass>>,
    ) -> Result<(), Vec<Slot>> {
        self.prepare(state, live, settings, members, step);

        for substep in 0..step.substeps {
            // Bounces go first, or the contact solver would stop the bodies that should rebound.
            self.restitution.resolve(state, &mut self.bodies, step);
            self.bodies.integrate_velocities(step);

            // Correct the velocities, starting from the impulses that did so last time.
            let start = if settings.solver.warm_start {
                Stage::WarmStart
            } else {
                Stage::ClearImpulses
            };
            self.constraints.run_stage(start, &mut self.bodies, step);
            for _ in 0..step.iterations {
                self.run_pass(PassKind::Solve, substep, state, step, passes.as_deref_mut());
            }

            // Move with the biased velocities, and then take the bias back out of them.
            self.bodies.integrate_positions(step);
            self.constraints.linearise_joints(state, &mut self.bodies, step);
            self.run_pass(PassKind::Relax, substep, state, step, passes.as_deref_mut());
            self.record_paths(substep);
        }

        let diverged: Vec<Slot> = self.bodies.diverged().collect();
        if diverged.is_empty() { Ok(()) } else { Err(diverged) }
    }

    /// Writes the impulses and the bodies back to the world.
    pub fn store(&mut self, state: &mut State, live: &LiveSet, members: Members, step: &StepParams) {
        self.restitution.store_impulses(&mut state.contacts.live);
        self.constraints.store_impulses(state, &mut self.bodies, step);
        self.bodies.store(&mut state.bodies, live, members, step.parallel);
    }

    /// Copies the tick's bodies and constraints into the solver's own layout.
    fn prepare(&mut self, state: &State, live: &LiveSet, settings: SolveSettings, members: Members, step: &StepParams) {
        let SolveSettings { solver, materials } = settings;
        self.bodies.assign_indices(state, live, members);

        // Colouring is serial and needs only the indices, so it runs while other threads load the bodies.
        let body_count = self.bodies.len();
        self.bodies.load(state, step, |infos| {
            self.constraints.colour_contacts(state, solver, infos, body_count);
        });
        self.constraints.colour_joints(state, live, solver, &self.bodies, step);

        self.constraints
            .prepare(state, solver, materials, &mut self.bodies, step);
        self.constraints.linearise_joints(state, &mut self.bodies, step);
        self.restitution.prepare(state, solver, materials, &self.bodies);
        self.paths.clear();
    }

    /// Makes one Gauss-Seidel pass over every constraint, and measures it if there is a list to report to.
    fn run_pass(
        &mut self,
        kind: PassKind,
        substep: u32,
        state: &State,
        step: &StepParams,
        passes: Option<&mut Vec<Pass>>,
    ) {
        let stage = match kind {
            PassKind::Solve => Stage::Solve,
            PassKind::Relax => Stage::Relax,
        };
        if let Some(passes) = passes {
            let worst = self.constraints.run_measured_stage(stage, &mut self.bodies, step);
            passes.push(worst.to_pass(kind, substep, state));
        } else {
            self.constraints.run_stage(stage, &mut self.bodies, step);
        }
    }

    fn record_paths(&mut self, substep: u32) {
        for (slot, displacement) in self.bodies.continuous_displacements() {
            self.paths.push(PathPoint {
                slot,
                substep,
                displacement,
            });
        }
    }
}
