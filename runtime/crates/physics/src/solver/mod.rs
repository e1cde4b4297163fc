//! The constraint solver: projected Gauss-Seidel (sequential impulses) with substepping, soft constraints, warm
//! starting and relaxation.
//!
//! Contacts are found once a tick. The tick is then cut into substeps of length `h`, and each substep does this:
//!
//! | Step | What happens | Where |
//! | --- | --- | --- |
//! | Restitution | Bodies that will hit within the substep bounce | [`restitution`] |
//! | Integrate velocities | Gravity, forces and damping act | [`integrate`] |
//! | Warm start | The impulses of the last substep are applied again | The three solvers |
//! | Solve | Each constraint corrects its velocity, with a bias that removes position error | The three solvers |
//! | Integrate positions | Bodies move, and joints are linearised at the new poses | [`integrate`], [`joint_prepare`] |
//! | Relax | One more pass without the bias, so that it leaves no velocity behind | The three solvers |
//!
//! The three solvers are [`contact_solver`], [`joint_solver`], and [`point_joint`] for plain ball joints.
//!
//! A constraint with Jacobian `J` has the response `K = J M⁻¹ Jᵀ`, and the effective mass `K⁻¹`. A pass updates the
//! impulse `λ` that the constraint has accumulated, and applies the change to the velocities `v` at once:
//!
//! ```text
//! λ' = clamp(mass_scale · (λ - K⁻¹ (J v + bias)))
//! v' = v + M⁻¹ Jᵀ (λ' - λ)
//! ```
//!
//! [`softness`] derives `mass_scale` and the bias from a spring's frequency and damping.
//!
//! Constraints are solved eight at a time, in a *batch* with one constraint in each SIMD lane. Graph colouring
//! ([`constraint_graph`]) makes sure that constraints solved together share no dynamic body, so neither the lanes nor
//! the number of threads change a result. [`constraints`] holds a tick's batches, and [`solver_bodies`] its bodies.
//!
//! Islands in which a light body bears a heavy one ([`mass_ratio`]) are solved apart from the rest, in shorter substeps.

mod body_gather;
mod constraint_graph;
mod constraints;
mod contact_batch;
mod contact_prepare;
mod contact_solver;
mod disjoint_slice;
mod integrate;
mod joint_batch;
mod joint_prepare;
mod joint_rows;
mod joint_solver;
mod mass_ratio;
mod paired_materials;
mod pivot_rows;
mod point_joint;
mod residual;
mod restitution;
mod restitution_solver;
mod softness;
mod solver_bodies;
mod step_params;
mod symmetric;

use feelwright_math::Vec3;

use self::constraints::Constraints;
pub(crate) use self::joint_rows::joint_is_finite;
use self::mass_ratio::{HighRatioIslands, fine_substeps, scale_cached_impulses};
use self::paired_materials::PairedMaterials;
use self::residual::merge_fine_passes;
pub use self::residual::{Pass, PassKind};
use self::restitution::Restitution;
use self::solver_bodies::{Members, SolverBodies};
use self::step_params::{Stage, StepParams};
use crate::body::Slot;
use crate::live_set::LiveSet;
use crate::parallel::Parallelism;
use crate::{Solver, State};

/// Where a body with continuous collision had got to after one substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathPoint {
    pub slot: Slot,
    substep: u32,
    /// How far the body had moved since the start of the tick.
    pub displacement: Vec3,
}

/// The solver's scratch memory. All that carries over to the next tick is what it knows of the dormant bodies, and of
/// the pairs of materials.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    pub materials: PairedMaterials,
    ordinary: Group,
    /// The islands with a high mass ratio, which have shorter substeps.
    fine: Group,
    high_ratio_islands: HighRatioIslands,
}

impl Workspace {
    /// Moves the bodies through a tick. If `passes` is given, the residual of every pass is added to it.
    ///
    /// # Errors
    /// If the motion of some bodies stops being finite, no body is moved, and their slots are returned.
    pub fn solve(
        &mut self,
        state: &mut State,
        live: &LiveSet,
        solver: &Solver,
        seconds: f32,
        parallel: Parallelism,
        mut passes: Option<&mut Vec<Pass>>,
    ) -> Result<(), Vec<Slot>> {
        self.ordinary.bodies.note_retired(state, live);
        self.fine.bodies.note_retired(state, live);
        self.materials.update(state, live);
        let settings = SolveSettings {
            solver,
            materials: &self.materials,
        };

        let step = &StepParams::new(solver, solver.substeps, seconds, parallel);
        let fine_substeps = fine_substeps(seconds);
        let is_fine = if fine_substeps > step.substeps {
            self.high_ratio_islands.find(state, live, step)
        } else {
            None
        };

        // Nothing moves in the world until both groups have succeeded, so the caller can set a body aside and retry.
        let members = is_fine.map_or(Members::All, Members::Except);
        self.ordinary
            .simulate(state, live, settings, members, step, passes.as_deref_mut())?;

        if let Some(is_fine) = is_fine {
            let fine_step = &StepParams::new(solver, fine_substeps, seconds, parallel);
            let refinement = fine_substeps as f32 / step.substeps as f32;
            let mut fine_passes = Vec::new();
            let measured = passes.is_some().then_some(&mut fine_passes);

            scale_cached_impulses(state, live, is_fine, 1.0 / refinement);
            let outcome = self
                .fine
                .simulate(state, live, settings, Members::Only(is_fine), fine_step, measured);
            if outcome.is_ok() {
                self.fine.store(state, live, Members::Only(is_fine), fine_step);
            }
            scale_cached_impulses(state, live, is_fine, refinement);
            outcome?;

            self.ordinary.constraints.is_over_budget |= self.fine.constraints.is_over_budget;
            self.ordinary.paths.append(&mut self.fine.paths);
            if let Some(passes) = passes {
                merge_fine_passes(passes, &fine_passes, step.iterations as usize + 1);
            }
        }

        self.ordinary.store(state, live, members, step);
        self.ordinary
            .paths
            .sort_unstable_by_key(|point| (point.slot, point.substep));
        Ok(())
    }

    /// Whether the last solve left out some contacts, because too many shared their bodies.
    pub fn is_over_budget(&self) -> bool {
        self.ordinary.constraints.is_over_budget
    }

    /// The paths that bodies with continuous collision took in the last solve, ordered by body and then by substep.
    pub fn paths(&self) -> &[PathPoint] {
        &self.ordinary.paths
    }
}

/// What a designer has set for a solve.
#[derive(Clone, Copy)]
struct SolveSettings<'a> {
    solver: &'a Solver,
    materials: &'a PairedMaterials,
}

/// Islands that are solved together, with one length of substep.
#[derive(Debug, Default)]
struct Group {
    bodies: SolverBodies,
    constraints: Constraints,
    restitution: Restitution,
    paths: Vec<PathPoint>,
}

impl Group {
    /// Takes copies of the bodies through a tick. It fails with the slots of those whose motion stopped being finite.
    fn simulate(
        &mut self,
        state: &mut State,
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
    fn store(&mut self, state: &mut State, live: &LiveSet, members: Members, step: &StepParams) {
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
