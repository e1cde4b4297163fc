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
//! Where there are many islands, each thread solves some of them by itself ([`island_shares`]).

mod body_gather;
mod constraint_graph;
mod constraints;
mod contact_batch;
mod contact_prepare;
mod contact_solver;
mod disjoint_slice;
mod group;
mod integrate;
mod island_shares;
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

use self::group::{Group, SolveSettings};
use self::island_shares::{IslandShares, ShareId};
pub(crate) use self::joint_rows::joint_is_finite;
use self::mass_ratio::{HighRatioIslands, fine_substeps, scale_cached_impulses};
use self::paired_materials::PairedMaterials;
use self::residual::merge_fine_passes;
pub use self::residual::{Pass, PassKind};
use self::solver_bodies::Members;
use self::step_params::StepParams;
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
    island_shares: IslandShares,
    /// One for each thread that has islands of its own.
    shares: Vec<Share>,
}

/// The islands that one thread solves by itself.
#[derive(Debug)]
struct Share {
    group: Group,
    /// The bodies whose motion stopped being finite.
    diverged: Vec<Slot>,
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
        for share in &mut self.shares {
            share.group.bodies.note_retired(state, live);
        }
        self.materials.update(state, live);
        let settings = SolveSettings {
            solver,
            materials: &self.materials,
        };

        // Find the islands that need shorter substeps.
        let step = &StepParams::new(solver, solver.substeps, seconds, parallel);
        let fine_substeps = fine_substeps(seconds);
        let is_fine = if fine_substeps > step.substeps {
            self.high_ratio_islands.find(state, live, step)
        } else {
            None
        };

        // Give each thread islands of its own, unless some need shorter substeps, or the passes are being measured.
        if is_fine.is_none()
            && passes.is_none()
            && let Some((count, share_of)) = self.island_shares.deal(state, live, parallel.threads())
        {
            if self.shares.len() < count {
                self.shares.resize_with(count, || Share {
                    group: self.ordinary.with_same_infos(),
                    diverged: Vec::new(),
                });
            }
            let shares = &mut self.shares[..count];
            solve_shares(shares, share_of, state, live, settings, step)?;

            // Callers read the outcome from the ordinary group.
            self.ordinary.constraints.is_over_budget = false;
            self.ordinary.paths.clear();
            for share in shares {
                self.ordinary.paths.append(&mut share.group.paths);
            }
            self.sort_paths();
            return Ok(());
        }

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
        self.sort_paths();
        Ok(())
    }

    fn sort_paths(&mut self) {
        self.ordinary
            .paths
            .sort_unstable_by_key(|point| (point.slot, point.substep));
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

/// Solves each share on one thread, and then writes them all back to the world, unless some bodies diverged.
fn solve_shares(
    shares: &mut [Share],
    share_of: &[ShareId],
    state: &mut State,
    live: &LiveSet,
    settings: SolveSettings,
    step: &StepParams,
) -> Result<(), Vec<Slot>> {
    let members = |index: usize| Members::Share(share_of, ShareId(index as u8));
    let on_one_thread = &StepParams {
        parallel: Parallelism::default(),
        ..*step
    };
    step.parallel.for_each_chunk(shares, 1, |first, chunk| {
        for (index, share) in (first..).zip(chunk) {
            let outcome = share
                .group
                .simulate(state, live, settings, members(index), on_one_thread, None);
            share.diverged = outcome.err().unwrap_or_default();
        }
    });

    // Every share follows the kinematic bodies, so several may report the same one.
    let mut diverged: Vec<Slot> = shares.iter().flat_map(|share| &share.diverged).copied().collect();
    if !diverged.is_empty() {
        diverged.sort_unstable();
        diverged.dedup();
        return Err(diverged);
    }

    for (index, share) in shares.iter_mut().enumerate() {
        share.group.store(state, live, members(index), on_one_thread);
    }
    Ok(())
}
