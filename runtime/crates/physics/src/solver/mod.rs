//! The constraint solver: warm-started projected Gauss-Seidel, in substeps.
//!
//! Each substep bounces what is about to hit, applies gravity, solves with soft contacts that push overlap out,
//! moves the bodies, and relaxes: it solves once more without the push, so that the push leaves no velocity behind.
//! Constraints are coloured so that those of one colour share no body, and are solved in lanes.

mod body_gather;
mod constraint_graph;
mod constraints;
mod contact_prepare;
mod contact_solver;
mod integrate;
mod joint_rows;
mod joint_solver;
mod lanes;
mod pairs;
mod point_joint;
mod restitution;
mod solver_bodies;
mod symmetric;

use std::f32::consts::TAU;

use feelwright_math::Vec3;

use self::constraints::Constraints;
pub(crate) use self::joint_rows::joint_is_finite;
use self::restitution::Impacts;
use self::solver_bodies::Movers;
use crate::body::Slot;
use crate::parallel::Parallelism;
use crate::{BodyHandle, Solver, State};

const CONTACT_DAMPING: f32 = 4.0;
const JOINT_DAMPING: f32 = 2.0;

/// What a solver pass is for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum PassKind {
    /// One of a substep's iterations, which also push overlap out.
    Solve,
    /// The pass that ends a substep and takes the push back out of the velocities.
    Relax,
}

/// One pass of the solver over every constraint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pass {
    /// Counted from 0.
    pub substep: u32,
    /// What it is for.
    pub kind: PassKind,
    /// The largest change of velocity that it had to make at any constraint, in metres a second.
    pub residual: f32,
    /// Where that constraint is, in world space.
    pub worst_point: [f32; 3],
    /// Its bodies. `None` is the world, for a joint to that, and both are `None` if nothing had to change.
    pub worst_bodies: [Option<BodyHandle>; 2],
}

/// What is done to every constraint in turn.
enum Sweep {
    /// Applies the impulses of the last substep again.
    Warm,
    /// Or drops them.
    Forget,
    /// With the softness of joints, and of contacts.
    Solve(Timing, [Softness; 2]),
    Relax(Timing),
}

#[derive(Clone, Copy)]
struct Timing {
    per_substep: f32,
    push_speed: f32,
}

/// A constraint as a damped spring.
#[derive(Clone, Copy)]
struct Softness {
    /// The speed asked for, for each metre of error.
    rate: f32,
    /// The share of a rigid constraint's impulse that it gives.
    firmness: f32,
}

impl Softness {
    const RIGID: Self = Self {
        rate: 0.0,
        firmness: 1.0,
    };

    /// Integrated implicitly, which is steady at any stiffness and adds damping of its own.
    fn spring(hertz: f32, damping: f32, substep: f32) -> Self {
        let angular = TAU * hertz;
        Self::resisting(angular, 2.0 * damping + substep * angular, substep)
    }

    /// With no more damping than was asked for, unless it is too stiff for the substep to follow.
    fn lively(hertz: f32, damping: f32, substep: f32) -> Self {
        let (angular, turn) = (TAU * hertz, TAU * hertz * substep);
        Self::resisting(
            angular,
            (2.0 * damping).max(turn * (turn * turn).clamp(1e-3, 1.0)),
            substep,
        )
    }

    fn resisting(angular: f32, resistance: f32, substep: f32) -> Self {
        let stiffness = substep * angular * resistance;
        Self {
            rate: angular / resistance,
            firmness: stiffness / (1.0 + stiffness),
        }
    }
}

/// Where a body with continuous collision had got to after one substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathPoint {
    pub slot: Slot,
    substep: u32,
    /// How far the body had moved since the start of the tick.
    pub displacement: Vec3,
}

#[derive(Debug, Default)]
pub(crate) struct Workspace {
    movers: Movers,
    constraints: Constraints,
    impacts: Impacts,
    /// For continuous collision: a body, a substep, and how far the body had moved after that.
    paths: Vec<PathPoint>,
}

impl Workspace {
    /// Moves the bodies through a tick. If some would go non-finite, it moves none, and returns those.
    pub fn solve(
        &mut self,
        state: &mut State,
        solver: &Solver,
        seconds: f32,
        parallel: Parallelism,
        mut passes: Option<&mut Vec<Pass>>,
    ) -> Result<(), Vec<Slot>> {
        let (substeps, iterations) = (solver.substeps.max(1), solver.iterations.max(1));
        let substep = seconds / substeps as f32;
        let timing = Timing {
            per_substep: 1.0 / substep,
            push_speed: solver.push_speed,
        };
        // A stiffer spring than this would ring, because so few passes cannot converge on it.
        let stiffest = 0.165 * (iterations as f32 + 1.0).sqrt() / substep;
        let springs = [
            (solver.joint_stiffness, JOINT_DAMPING),
            (solver.contact_stiffness, CONTACT_DAMPING),
        ];
        let soft = springs.map(|(hertz, damping)| Softness::spring(hertz.min(stiffest), damping, substep));
        let Self {
            movers,
            constraints,
            impacts,
            paths,
        } = self;
        movers.seat(state);
        let count = movers.motions.len();
        movers.load(
            state,
            (solver.gravity.into(), [seconds, substep]),
            parallel,
            |parties| constraints.colour_contacts(state, solver, parties, count),
        );
        constraints.pack(state, solver, movers, substep, parallel);
        constraints.prepare_joints(state, movers, substep, parallel);
        impacts.begin(state, solver, movers);
        paths.clear();
        for count in 0..substeps {
            impacts.resolve(state, movers, substep, solver.bounce_threshold);
            movers.accelerate(substep, parallel);
            constraints.sweep(
                movers,
                if solver.warm_start {
                    &Sweep::Warm
                } else {
                    &Sweep::Forget
                },
                parallel,
            );
            let mut pass = |constraints: &mut Constraints, movers: &mut Movers, kind, sweep: Sweep| match &mut passes {
                Some(passes) => passes.push(Pass {
                    substep: count,
                    kind,
                    ..constraints.measured_sweep(state, movers, &sweep)
                }),
                None => constraints.sweep(movers, &sweep, parallel),
            };
            (0..iterations).for_each(|_| pass(constraints, movers, PassKind::Solve, Sweep::Solve(timing, soft)));
            movers.advance(substep, parallel);
            constraints.prepare_joints(state, movers, substep, parallel);
            pass(constraints, movers, PassKind::Relax, Sweep::Relax(timing));
            let tracked = movers
                .tracked
                .iter()
                .map(|it| (movers.seats[it.index()].slot, movers.motions[it.index()].moved));
            paths.extend(tracked.filter_map(|(slot, moved)| {
                Some(PathPoint {
                    slot: slot?,
                    substep: count,
                    displacement: Vec3::of_quad(moved),
                })
            }));
        }
        if movers.failures().next().is_some() {
            return Err(movers.failures().collect());
        }
        paths.sort_unstable_by_key(|point| (point.slot, point.substep));
        constraints.unpack(state, &timing, parallel);
        movers.store(&mut state.bodies, parallel);
        Ok(())
    }

    pub fn paths(&self) -> &[PathPoint] {
        &self.paths
    }
}
