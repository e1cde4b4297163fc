//! The constraint solver: warm-started projected Gauss-Seidel, in substeps.
//!
//! Each substep bounces what is about to hit, applies gravity, solves with soft contacts that push overlap out,
//! moves the bodies, and relaxes: it solves once more without the push, so that the push leaves no velocity behind.
//! Constraints are coloured so that those of one colour share no body, and are solved in lanes.

mod bundle;
mod colours;
mod impact;
mod joints;
mod lanes;
mod movers;
mod pairs;
mod rows;

use std::f32::consts::TAU;

use feelwright_math::{Vec3, hash};

use self::bundle::Bundle;
use self::colours::Colours;
use self::impact::{Impacts, Live};
use self::joints::{JointBundle, WideRow};
use self::lanes::Lanes;
use self::movers::Movers;
use self::pairs::Members;
use self::rows::Form;
pub(crate) use self::rows::is_finite;
use crate::body::Slot;
use crate::{BodyHandle, Solver, State, Surface};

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
    const RIGID: Self = Self { rate: 0.0, firmness: 1.0 };

    /// Integrated implicitly, which is steady at any stiffness and adds damping of its own.
    fn spring(hertz: f32, damping: f32, substep: f32) -> Self {
        let angular = TAU * hertz;
        Self::resisting(angular, 2.0 * damping + substep * angular, substep)
    }

    /// With no more damping than was asked for, unless it is too stiff for the substep to follow.
    fn lively(hertz: f32, damping: f32, substep: f32) -> Self {
        let (angular, turn) = (TAU * hertz, TAU * hertz * substep);
        Self::resisting(angular, (2.0 * damping).max(turn * (turn * turn).clamp(1e-3, 1.0)), substep)
    }

    fn resisting(angular: f32, resistance: f32, substep: f32) -> Self {
        let stiffness = substep * angular * resistance;
        Self { rate: angular / resistance, firmness: stiffness / (1.0 + stiffness) }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Workspace {
    movers: Movers,
    /// In the order of the contacts.
    lives: Vec<Live>,
    /// The order in which constraints are given their colours.
    order: Vec<u32>,
    /// Places in `lives`.
    contact_colours: Colours<u32>,
    joint_colours: Colours<(Form, u32)>,
    /// Both are in order of colour.
    bundles: Vec<Bundle>,
    joint_bundles: Vec<JointBundle>,
    /// Those of each joint bundle in turn.
    rows: Vec<WideRow>,
    impacts: Impacts,
    /// For continuous collision: a body, a substep, and how far the body had moved after that.
    paths: Vec<(Slot, u32, Vec3)>,
}

/// Each joint bundle with its rows.
fn with_rows<'a>(
    bundles: &'a mut [JointBundle],
    rows: &'a mut [WideRow],
) -> impl Iterator<Item = (&'a mut JointBundle, &'a mut [WideRow])> {
    bundles.iter_mut().scan(rows, |rest, bundle| rest.split_off_mut(..bundle.form.len()).map(|own| (bundle, own)))
}

impl Workspace {
    /// Moves the bodies through a tick. If some would go non-finite, it moves none, and returns those.
    pub fn solve(
        &mut self,
        state: &mut State,
        solver: &Solver,
        seconds: f32,
        mut passes: Option<&mut Vec<Pass>>,
    ) -> Result<(), Vec<Slot>> {
        let (substeps, iterations) = (solver.substeps.max(1), solver.iterations.max(1));
        let substep = seconds / substeps as f32;
        let timing = Timing { per_substep: 1.0 / substep, push_speed: solver.push_speed };
        // A stiffer spring than this would ring, because so few passes cannot converge on it.
        let stiffest = 0.165 * (iterations as f32 + 1.0).sqrt() / substep;
        let springs = [(solver.joint_stiffness, JOINT_DAMPING), (solver.contact_stiffness, CONTACT_DAMPING)];
        let soft = springs.map(|(hertz, damping)| Softness::spring(hertz.min(stiffest), damping, substep));
        self.movers.load(&state.bodies, solver.gravity.into(), seconds, substep);
        self.movers.steady(state, substep);
        self.pack_contacts(state, solver);
        self.pack_joints(state, solver, substep);
        self.prepare_joints(state, substep);
        self.paths.clear();
        for count in 0..substeps {
            self.impacts.resolve(&self.lives, &mut state.contacts, &mut self.movers, substep, solver.bounce_threshold);
            self.movers.accelerate(substep);
            let motions = &mut self.movers.motions;
            with_rows(&mut self.joint_bundles, &mut self.rows)
                .for_each(|(it, rows)| it.start(rows, motions, solver.warm_start));
            self.bundles.iter_mut().for_each(|bundle| bundle.start(motions, solver.warm_start));
            let mut pass = |this: &mut Self, kind, soft: &[Softness; 2]| match &mut passes {
                Some(passes) => passes.push(Pass { substep: count, kind, ..this.measured_pass(state, &timing, soft) }),
                None => this.pass(&timing, soft),
            };
            (0..iterations).for_each(|_| pass(self, PassKind::Solve, &soft));
            self.movers.advance(substep);
            self.prepare_joints(state, substep);
            pass(self, PassKind::Relax, &[Softness::RIGID; 2]);
            self.bundles.iter_mut().for_each(Bundle::end_substep);
            let tracked = self.movers.flights.iter().zip(&self.movers.motions).filter(|(flight, _)| flight.ccd);
            self.paths.extend(tracked.map(|(flight, motion)| (flight.slot, count, motion.moved)));
        }
        if self.movers.failures().next().is_some() {
            return Err(self.movers.failures().collect());
        }
        self.paths.sort_unstable_by_key(|(slot, substep, _)| (*slot, *substep));
        self.bundles.iter().for_each(|bundle| bundle.store(&mut state.contacts));
        with_rows(&mut self.joint_bundles, &mut self.rows)
            .for_each(|(it, rows)| it.store(rows, &mut state.joints, &timing));
        self.movers.store(&mut state.bodies);
        Ok(())
    }

    pub fn paths(&self) -> &[(Slot, u32, Vec3)] {
        &self.paths
    }

    /// Contacts come after joints, so that a joint never has the last word on an overlap.
    fn pass(&mut self, timing: &Timing, [joints, contacts]: &[Softness; 2]) {
        let motions = &mut self.movers.motions;
        with_rows(&mut self.joint_bundles, &mut self.rows)
            .for_each(|(it, rows)| _ = it.solve(rows, motions, timing, joints));
        self.bundles.iter_mut().for_each(|bundle| _ = bundle.solve::<false>(motions, timing, contacts));
    }

    fn measured_pass(&mut self, state: &State, timing: &Timing, [joints, contacts]: &[Softness; 2]) -> Pass {
        let mut pass =
            Pass { substep: 0, kind: PassKind::Solve, residual: 0.0, worst_point: [0.0; 3], worst_bodies: [None; 2] };
        let mut note =
            |residuals: Lanes, members: &Members, locate: &dyn Fn(usize) -> (Vec3, [Option<BodyHandle>; 2])| {
                for (place, residual) in members.places().zip(residuals.0) {
                    if residual > pass.residual {
                        let (point, bodies) = locate(place);
                        (pass.residual, pass.worst_point, pass.worst_bodies) = (residual, point.into(), bodies);
                    }
                }
            };
        let motions = &mut self.movers.motions;
        for (bundle, rows) in with_rows(&mut self.joint_bundles, &mut self.rows) {
            note(bundle.solve(rows, motions, timing, joints), &bundle.members, &|place| {
                let ends = state.joints[place].ends(&state.bodies, |_, body| (body.position, body.rotation));
                (ends.centres[1] + ends.arms[1], state.joints[place].bodies)
            });
        }
        for bundle in &mut self.bundles {
            note(bundle.solve::<true>(motions, timing, contacts), &bundle.members, &|place| {
                let contact = &state.contacts[place];
                (
                    contact.of(&state.bodies)[0].position + contact.centre()[0],
                    contact.bodies.map(|slot| Some(state.handle(slot))),
                )
            });
        }
        pass
    }

    /// Colours the contacts that can move, and packs each colour into bundles.
    fn pack_contacts(&mut self, state: &State, solver: &Solver) {
        self.lives.clear();
        for (place, contact) in (0..).zip(&state.contacts) {
            let (movers, [a, b]) = (self.movers.of(contact.bodies), contact.of(&state.bodies));
            if movers.iter().any(|mover| self.movers.is_dynamic(*mover)) && a.is_solid() && b.is_solid() {
                self.lives.push(Live {
                    contact: place,
                    movers,
                    surface: Surface::between(&a.built.material, &b.built.material, solver),
                });
            }
        }
        arrange(&mut self.order, self.lives.len(), solver, |live| {
            hash(&state.contacts[self.lives[live].contact as usize].bodies)
        });
        self.contact_colours.clear(&self.movers);
        self.order
            .iter()
            .for_each(|live| self.contact_colours.add(*live, self.lives[*live as usize].movers, &self.movers));
        self.bundles.clear();
        for group in self.contact_colours.each().flat_map(|(members, width)| members.chunks(width)) {
            let bundle = self.bundles.push_mut(Bundle::default());
            for live in group.iter().map(|&member| &self.lives[member as usize]) {
                let contact = &state.contacts[live.contact as usize];
                let rolling = (0..2)
                    .filter(|side| live.surface.rolling_resistance > 0.0 && self.movers.is_dynamic(live.movers[*side]));
                let radius = rolling
                    .map(|side| contact.of(&state.bodies)[side].part(contact.parts[side]).convex.radius())
                    .fold(0.0, f32::max);
                bundle.add(live.contact, contact, live.surface, radius, &self.movers);
            }
        }
    }

    fn pack_joints(&mut self, state: &State, solver: &Solver, substep: f32) {
        arrange(&mut self.order, state.joints.len(), solver, |place| place as u64);
        self.joint_colours.clear(&self.movers);
        for (place, link) in
            self.order.iter().map(|place| (*place, &state.joints[*place as usize])).filter(|(_, it)| it.present)
        {
            let pair = self.movers.of_ends(link.bodies);
            if pair.iter().any(|mover| self.movers.is_dynamic(*mover))
                && link.slots().all(|it| state.bodies[it.index()].is_solid())
            {
                self.joint_colours.add(
                    (joints::rows_of(link, state, &self.movers, substep).0.form, place),
                    pair,
                    &self.movers,
                );
            }
        }
        self.joint_bundles.clear();
        for (members, width) in self.joint_colours.each() {
            members.sort_unstable();
            for group in members.chunk_by(|one, other| one.0 == other.0).flat_map(|alike| alike.chunks(width)) {
                let bundle = self.joint_bundles.push_mut(JointBundle::default());
                for &(form, place) in group {
                    bundle.form = form;
                    bundle.members.add(place, self.movers.of_ends(state.joints[place as usize].bodies), &self.movers);
                }
            }
        }
        self.rows.clear();
        self.rows.resize(self.joint_bundles.iter().map(|bundle| bundle.form.len()).sum(), WideRow::default());
        with_rows(&mut self.joint_bundles, &mut self.rows).for_each(|(bundle, rows)| bundle.load(rows, &state.joints));
    }

    fn prepare_joints(&mut self, state: &State, substep: f32) {
        with_rows(&mut self.joint_bundles, &mut self.rows)
            .for_each(|(bundle, rows)| bundle.prepare(rows, state, &self.movers, substep));
    }
}

/// The places from 0 to `count`, shuffled if the solver asks. Each keeps its rank from tick to tick by its `identity`.
fn arrange(order: &mut Vec<u32>, count: usize, solver: &Solver, identity: impl Fn(usize) -> u64) {
    order.clear();
    order.extend(0..count as u32);
    if let Some(seed) = solver.shuffle {
        order.sort_unstable_by_key(|place| (hash(&[seed.into(), identity(*place as usize)]), *place));
    }
}
