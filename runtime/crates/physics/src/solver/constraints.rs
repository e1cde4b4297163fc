//! All of a tick's contacts and joints, in coloured bundles.

use feelwright_math::{Rng, hash, vectorised};

use super::body_gather::Members;
use super::constraint_graph::Colours;
use super::contact_prepare::Stock;
use super::contact_solver::Bundle;
use super::joint_rows::Form;
use super::joint_solver::{self, JointBundle};
use super::point_joint::{Pins, is_pin};
use super::solver_bodies::{Motion, Movers, Party};
use super::{Pass, PassKind, Sweep, Timing};
use crate::body::Slot;
use crate::parallel::{DisjointSlice, Parallelism};
use crate::{Solver, State};

/// The fewest bundles that are worth packing on another thread.
const LEAST: usize = 32;

/// They are solved in this order. Contacts come last, so that a joint never has the last word on an overlap.
#[derive(Debug, Default)]
pub(super) struct Constraints {
    pins: Colours<(), Pins>,
    joints: Colours<Form, JointBundle>,
    /// By their count of points, rounded up to a power of two.
    contacts: Colours<u32, Bundle>,
    /// The order in which constraints are given their colours.
    order: Vec<u32>,
    taken: Vec<u32>,
    /// Contacts waiting for their colours, each with its class.
    queues: [Vec<(u32, u32, [Slot; 2])>; QUEUES],
}

const QUEUES: usize = 4;

/// At random, but always the same for a pair.
#[inline]
fn queue([Slot(a), Slot(b)]: [Slot; 2]) -> usize {
    Rng::new(u64::from(a) << 32 | u64::from(b)).below(QUEUES)
}

#[inline]
pub(super) fn is_live([a, b]: [&Party; 2]) -> bool {
    (a.is_dynamic || b.is_dynamic) && a.is_solid && b.is_solid
}

impl Constraints {
    /// The places from 0 to `count`, shuffled if the solver asks. Each keeps its rank from tick to tick by its `identity`.
    fn arrange(&mut self, count: usize, solver: &Solver, movers: usize, identity: impl Fn(usize) -> u64) {
        self.taken.clear();
        self.taken.resize(movers, 0);
        self.order.clear();
        self.order.extend(0..count as u32);
        if let Some(seed) = solver.shuffle {
            self.order
                .sort_unstable_by_key(|place| (hash(&[seed.into(), identity(*place as usize)]), *place));
        }
    }

    /// `movers` is how many there are.
    pub fn colour_contacts(&mut self, state: &State, solver: &Solver, parties: &[Party], movers: usize) {
        self.arrange(state.contacts.len(), solver, movers, |place| {
            hash(&state.contacts[place].bodies)
        });
        // Taken in order, every brick of a wall would be solved on the same side first, and the wall would never rest.
        for (place, contact) in self
            .order
            .iter()
            .map(|place| (*place, &state.contacts[*place as usize]))
        {
            let queue = if solver.shuffle.is_some() {
                0
            } else {
                queue(contact.bodies)
            };
            self.queues[queue].push((place, contact.point_count.next_power_of_two(), contact.bodies));
        }
        for (place, class, bodies) in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            let pair = [&parties[bodies[0].index()], &parties[bodies[1].index()]];
            if is_live(pair) {
                self.contacts.add(place, class, pair, &mut self.taken);
            }
        }
        self.contacts.close(|bundle, _, members| bundle.members = members);
    }

    /// The contacts must have their colours.
    pub fn pack(&mut self, state: &State, solver: &Solver, movers: &mut Movers, substep: f32, parallel: Parallelism) {
        self.arrange(state.joints.len(), solver, movers.motions.len(), |place| place as u64);
        for (place, link) in self
            .order
            .iter()
            .map(|place| (*place, &state.joints[*place as usize]))
            .filter(|(_, it)| it.present)
        {
            match &movers.of_ends(link.bodies) {
                pair if !is_live(pair.each_ref()) => {}
                pair if is_pin(link, pair) => self.pins.add(place, (), pair.each_ref(), &mut self.taken),
                pair => self.joints.add(
                    place,
                    joint_solver::rows_of(link, state, movers, substep).0.form,
                    pair.each_ref(),
                    &mut self.taken,
                ),
            }
        }

        self.pins.close(|pins, (), members| pins.members = members);
        self.joints
            .close(|bundle, form, members| (bundle.members, bundle.form) = (members, form));
        parallel.for_each_chunk(self.joints.all(), LEAST, |_, part| {
            part.iter_mut().for_each(|it| it.pack(&state.joints, movers))
        });
        let stock = &Stock {
            state,
            solver,
            parties: &movers.parties,
            inertias: &movers.inertias,
            motions: &DisjointSlice::new(&mut movers.motions),
        };
        self.contacts.in_order(
            parallel,
            |part| vectorised!(simd => for bundle in part { bundle.pack(simd, stock) }),
        );
        self.pins.in_order(
            parallel,
            |part| vectorised!(simd => for pins in part { pins.pack(simd, state, stock.inertias) }),
        );
    }

    pub fn prepare_joints(&mut self, state: &State, movers: &mut Movers, substep: f32, parallel: Parallelism) {
        parallel.for_each_chunk(self.joints.all(), 4, |_, part| {
            part.iter_mut().for_each(|it| it.prepare(state, movers, substep))
        });
        let (motions, rotations) = (&DisjointSlice::new(&mut movers.motions), &movers.rotations);
        self.pins.in_order(
            parallel,
            |part| vectorised!(simd => for pins in part { pins.prepare(simd, motions, rotations, substep) }),
        );
    }

    pub fn sweep(&mut self, movers: &mut Movers, sweep: &Sweep, parallel: Parallelism) {
        let motions = &DisjointSlice::new(&mut movers.motions);
        self.pins.in_order(parallel, |part| sweep_pins(part, motions, sweep));
        self.joints
            .in_order(parallel, |part| part.iter_mut().for_each(|it| it.sweep(motions, sweep)));
        self.contacts
            .in_order(parallel, |part| sweep_contacts(part, motions, sweep));
    }

    /// The same, and what it had to change most.
    pub fn measured_sweep(&mut self, state: &State, movers: &mut Movers, sweep: &Sweep) -> Pass {
        let (motions, mut worst) = (&DisjointSlice::new(&mut movers.motions), (0.0, None));
        let mut note = |members: &Members, is_joint: bool, residual: &dyn Fn(usize) -> f32| {
            for (lane, place) in members.places().enumerate() {
                worst = if residual(lane) > worst.0 {
                    (residual(lane), Some((is_joint, place)))
                } else {
                    worst
                };
            }
        };
        for pins in self.pins.all().chunks_mut(1) {
            let before = pins[0];
            sweep_pins(pins, motions, sweep);
            note(&before.members, true, &|lane| pins[0].residual(&before, lane));
        }
        for bundle in self.joints.all() {
            bundle.sweep(motions, sweep);
            note(&bundle.members, true, &|lane| bundle.residual.0[lane]);
        }
        for bundle in self.contacts.all().chunks_mut(1) {
            let before = bundle[0];
            sweep_contacts(bundle, motions, sweep);
            note(&before.members, false, &|lane| bundle[0].residual(&before, lane));
        }
        let (point, worst_bodies) = match worst.1 {
            None => Default::default(),
            Some((true, place)) => {
                let ends = state.joints[place].ends(&state.bodies, |_, body| (body.position, body.rotation));
                (ends.centres[1] + ends.arms[1], state.joints[place].bodies)
            }
            Some((false, place)) => {
                let contact = &state.contacts[place];
                (
                    contact.body_states(&state.bodies)[0].position + contact.centre_arms()[0],
                    contact.bodies.map(|slot| Some(state.handle(slot))),
                )
            }
        };
        Pass {
            substep: 0,
            kind: PassKind::Solve,
            residual: worst.0,
            worst_point: point.into(),
            worst_bodies,
        }
    }

    pub fn unpack(&mut self, state: &mut State, timing: &Timing, parallel: Parallelism) {
        let contacts = &DisjointSlice::new(&mut state.contacts);
        self.contacts.in_order(
            parallel,
            |part| vectorised!(simd => for bundle in part { bundle.unpack(simd, contacts) }),
        );
        self.pins
            .all()
            .iter()
            .for_each(|it| it.unpack(&mut state.joints, timing));
        self.joints
            .all()
            .iter()
            .for_each(|it| it.unpack(&mut state.joints, timing));
    }
}

#[inline(never)]
fn sweep_pins(all: &mut [Pins], motions: &DisjointSlice<Motion>, sweep: &Sweep) {
    vectorised!(simd => for pins in all { pins.sweep(simd, motions, sweep) });
}

#[inline(never)]
fn sweep_contacts(all: &mut [Bundle], motions: &DisjointSlice<Motion>, sweep: &Sweep) {
    vectorised!(simd => for bundle in all { bundle.sweep(simd, motions, sweep) });
}
