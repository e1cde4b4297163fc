//! All of a tick's contacts and joints: it colours them, and takes their batches through each stage in order.

use feelwright_math::{Rng, hash, vectorised};

use super::constraint_graph::{ConstraintGraph, MAX_OVERFLOW_CONTACTS, Run, UsedColours};
use super::contact_batch::ContactBatch;
use super::contact_prepare::ContactInputs;
use super::disjoint_slice::DisjointSlice;
use super::joint_batch::{JointBatch, JointClass};
use super::joint_prepare::current_rows;
use super::paired_materials::PairedMaterials;
use super::pivot_rows::PivotLayout;
use super::point_joint::{PointJointBatch, is_point_joint};
use super::residual::{ConstraintId, WorstConstraint};
use super::solver_bodies::{BodyInfo, SolverBodies, needs_solving};
use super::step_params::{Stage, StepParams};
use crate::body::Slot;
use crate::live_set::LiveSet;
use crate::{Solver, State};

/// The fewest batches of joints that are worth loading on another thread. Chosen by trial.
const MIN_LOADED_BATCHES_PER_TASK: usize = 32;
/// The same for linearising them, which costs much more for each batch. Chosen by trial.
const MIN_LINEARISED_BATCHES_PER_TASK: usize = 4;
/// Contacts are dealt into this many queues to scatter their order, at less cost than a sort. Chosen by trial.
const QUEUE_COUNT: usize = 4;

/// The three types of constraint are solved in the order of these fields. Contacts come last, so that a joint never
/// has the last word on a penetration.
#[derive(Debug, Default)]
pub(super) struct Constraints {
    point_joints: ConstraintGraph<(), PointJointBatch>,
    joints: ConstraintGraph<JointClass, JointBatch>,
    /// A contact's class is its number of points, rounded up to a power of two.
    contacts: ConstraintGraph<u32, ContactBatch>,
    /// The order in which constraints are given their colours.
    order: Vec<u32>,
    used_colours: UsedColours,
    queues: [Vec<QueuedContact>; QUEUE_COUNT],
    /// Whether some contacts go unsolved in this tick, because too many found no colour.
    pub is_over_budget: bool,
}

/// What colouring needs of a contact, copied so that the contacts are read only once, in order.
#[derive(Debug)]
struct QueuedContact {
    index: u32,
    class: u32,
    bodies: [Slot; 2],
}

/// Picks a queue that looks random, but is the same for a pair of bodies in every tick.
#[inline]
fn queue_for([Slot(a), Slot(b)]: [Slot; 2]) -> usize {
    Rng::new(u64::from(a) << 32 | u64::from(b)).below(QUEUE_COUNT)
}

impl Constraints {
    /// Sets `order` to some indices, shuffled if there is a seed. A constraint's `identity` keeps its rank in the
    /// shuffle the same from tick to tick.
    fn choose_order(&mut self, indices: impl Iterator<Item = u32>, seed: Option<u32>, identity: impl Fn(usize) -> u64) {
        self.order.clear();
        self.order.extend(indices);
        if let Some(seed) = seed {
            self.order
                .sort_unstable_by_key(|&index| (hash(&[seed.into(), identity(index as usize)]), index));
        }
    }

    #[allow(unsafe_code)]
    pub fn colour_contacts(&mut self, state: &State, solver: &Solver, infos: &[BodyInfo], body_count: usize) {
        self.choose_order(0..state.contacts.live.len() as u32, solver.shuffle, |index| {
            hash(&state.contacts.live[index].bodies)
        });

        // Taken in order, every brick of a wall would be solved on the same side first, and the wall would never rest.
        for &index in &self.order {
            let contact = &state.contacts.live[index as usize];
            let queue = if solver.shuffle.is_some() {
                0
            } else {
                queue_for(contact.bodies)
            };
            self.queues[queue].push(QueuedContact {
                index,
                class: contact.point_count.next_power_of_two(),
                bodies: contact.bodies,
            });
        }

        self.used_colours.reset(body_count);
        for queue in &mut self.queues {
            for QueuedContact { index, class, bodies } in queue.drain(..) {
                let pair = [&infos[bodies[0].index()], &infos[bodies[1].index()]];
                if needs_solving(pair) {
                    // SAFETY: the colours are reset only before this loop, a dynamic body has a solver index to itself
                    // and one `BodyInfo`, and `order` holds each contact once.
                    unsafe { self.contacts.add(index, class, pair, &mut self.used_colours) };
                }
            }
        }
        self.is_over_budget = self.contacts.truncate_overflow(MAX_OVERFLOW_CONTACTS);
        self.contacts.finish(|batch, class| batch.point_count = class as u8);
    }

    #[allow(unsafe_code)]
    pub fn colour_joints(
        &mut self,
        state: &State,
        live: &LiveSet,
        solver: &Solver,
        bodies: &SolverBodies,
        step: &StepParams,
    ) {
        self.choose_order(live.joint_indices().iter().copied(), solver.shuffle, |index| {
            index as u64
        });

        self.used_colours.reset(bodies.len());
        for &index in &self.order {
            let joint = &state.joints[index as usize];
            let infos = bodies.joint_infos(joint.bodies);
            let pair = infos.each_ref();
            if !needs_solving(pair) {
                continue;
            }

            if is_point_joint(joint, pair) {
                // SAFETY: the colours are reset only before this loop, a dynamic body has a solver index to itself
                // and one `BodyInfo`, and `order` holds each joint once.
                unsafe { self.point_joints.add(index, (), pair, &mut self.used_colours) };
            } else {
                let pivot = PivotLayout::of(joint);
                let counts = pivot.map_or_else(
                    || current_rows(joint, state, bodies, step).0.counts,
                    PivotLayout::counts,
                );
                let class = JointClass { counts, pivot };
                // SAFETY: the same holds as for a point joint.
                unsafe { self.joints.add(index, class, pair, &mut self.used_colours) };
            }
        }

        self.point_joints.finish(|_, ()| {});
        self.joints.finish(JointBatch::set_class);
    }

    /// Fills in the coloured batches with all that is constant through the tick, and with the cached impulses.
    pub fn prepare(
        &mut self,
        state: &State,
        solver: &Solver,
        materials: &PairedMaterials,
        bodies: &mut SolverBodies,
        step: &StepParams,
    ) {
        let inverse_masses = &bodies.inverse_masses;
        self.joints
            .for_each_batch(step.parallel, MIN_LOADED_BATCHES_PER_TASK, |batch, pairs| {
                batch.load(pairs, state, inverse_masses, step);
            });

        let inputs = &ContactInputs {
            state,
            solver,
            materials,
            infos: &bodies.infos,
            inverse_masses,
        };
        self.contacts.for_each_run(step.parallel, &mut bodies.motions, |run| {
            vectorised!(simd => for (batch, bodies) in run {
                batch.prepare(simd, &bodies, inputs);
            });
        });

        self.point_joints
            .for_each_run(step.parallel, &mut bodies.motions, |run| {
                vectorised!(simd => for (batch, bodies) in run {
                    batch.load(simd, bodies.pairs(), state, inverse_masses);
                });
            });
    }

    /// Works out the joints' Jacobians, errors and effective masses for the bodies' current poses.
    pub fn linearise_joints(&mut self, state: &State, bodies: &mut SolverBodies, step: &StepParams) {
        self.joints
            .for_each_batch(step.parallel, MIN_LINEARISED_BATCHES_PER_TASK, |batch, pairs| {
                vectorised!(simd => batch.linearise(simd, pairs, state, bodies, step));
            });

        let rotations = &bodies.rotations;
        self.point_joints
            .for_each_run(step.parallel, &mut bodies.motions, |run| {
                vectorised!(simd => for (batch, bodies) in run {
                    batch.linearise(simd, &bodies, rotations, step.substep_seconds);
                });
            });
    }

    /// Takes every constraint through one stage.
    pub fn run_stage(&mut self, stage: Stage, bodies: &mut SolverBodies, step: &StepParams) {
        let motions = &mut bodies.motions;
        self.point_joints
            .for_each_run(step.parallel, motions, |run| run_point_joints(run, stage, step));
        self.joints
            .for_each_run(step.parallel, motions, |run| run_joints(run, stage, step));
        self.contacts
            .for_each_run(step.parallel, motions, |run| run_contacts(run, stage, step));
    }

    /// Does what [`Self::run_stage`] does, and finds the constraint whose velocity had to change most.
    pub fn run_measured_stage(
        &mut self,
        stage: Stage,
        bodies: &mut SolverBodies,
        step: &StepParams,
    ) -> WorstConstraint {
        // No constraint keeps a residual, since that would slow every pass. Their impulses are compared.
        let joint_impulses: Vec<_> = self.joints.iter().map(|(batch, _)| batch.impulses()).collect();
        let point_joint_impulses: Vec<_> = self.point_joints.iter().map(|(batch, _)| batch.impulse()).collect();
        let contact_impulses: Vec<_> = self.contacts.iter().map(|(batch, _)| batch.normal_impulses()).collect();
        self.run_stage(stage, bodies, step);

        let mut worst = WorstConstraint::default();
        for ((batch, pairs), before) in self.point_joints.iter().zip(&point_joint_impulses) {
            worst.consider(pairs, ConstraintId::Joint, |lane| batch.residual(before, lane));
        }
        for ((batch, pairs), before) in self.joints.iter().zip(&joint_impulses) {
            worst.consider(pairs, ConstraintId::Joint, |lane| batch.residual(before, lane));
        }
        for ((batch, pairs), before) in self.contacts.iter().zip(&contact_impulses) {
            worst.consider(pairs, ConstraintId::Contact, |lane| batch.residual(before, lane));
        }
        worst
    }

    /// Writes the impulses back to the world's contacts and joints, to warm start the next tick.
    #[allow(unsafe_code)]
    pub fn store_impulses(&mut self, state: &mut State, bodies: &mut SolverBodies, step: &StepParams) {
        let contacts = &DisjointSlice::new(&mut state.contacts.live);
        self.contacts.for_each_run(step.parallel, &mut bodies.motions, |run| {
            vectorised!(simd => for (batch, bodies) in run {
                // SAFETY: by the contract of `ConstraintGraph::add`, a contact is in only one lane of one batch, and
                // each batch is in only one run.
                unsafe { batch.store_impulses(simd, &bodies, contacts) };
            });
        });

        for (batch, pairs) in self.point_joints.iter() {
            batch.store_impulses(pairs, &mut state.joints, step);
        }
        for (batch, pairs) in self.joints.iter() {
            batch.store_impulses(pairs, &mut state.joints, step);
        }
    }
}

// A whole solver is inlined into each of the next three functions, so they are kept from being copied into callers.

#[inline(never)]
fn run_point_joints(run: Run<PointJointBatch>, stage: Stage, step: &StepParams) {
    vectorised!(simd => for (batch, bodies) in run {
        batch.run_stage(simd, stage, &bodies, step);
    });
}

#[inline(never)]
fn run_contacts(run: Run<ContactBatch>, stage: Stage, step: &StepParams) {
    vectorised!(simd => for (batch, bodies) in run {
        batch.run_stage(simd, stage, &bodies, step);
    });
}

#[inline(never)]
fn run_joints(run: Run<JointBatch>, stage: Stage, step: &StepParams) {
    vectorised!(simd => for (batch, bodies) in run {
        batch.run_stage(simd, stage, &bodies, step);
    });
}
