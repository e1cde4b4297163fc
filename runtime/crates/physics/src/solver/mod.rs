//! The constraint solver: warm-started projected Gauss-Seidel, in substeps.
//!
//! Each substep bounces what is about to hit, applies gravity, solves with soft contacts that push overlap out,
//! moves the bodies, and relaxes: it solves once more without the push, so that the push leaves no velocity behind.
//! Contacts are coloured so that those of one colour share no body, and are solved in lanes.

mod bundle;
mod impact;
mod lanes;
mod movers;

use std::f32::consts::TAU;

use self::bundle::Bundle;
use self::impact::{Impacts, Live};
use self::lanes::WIDTH;
use self::movers::Movers;
use crate::contact::Surface;
use crate::{Solver, State};

/// Contacts that find no free colour share this last one, and get a bundle each.
const CROWDED: usize = u32::BITS as usize;
const CONTACT_DAMPING: f32 = 4.0;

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
}

struct Timing {
    per_substep: f32,
    push_speed: f32,
}

/// A constraint as a damped spring, integrated implicitly.
struct Softness {
    /// The speed asked for, for each metre of error.
    rate: f32,
    /// The share of a rigid constraint's impulse that it gives.
    firmness: f32,
}

impl Softness {
    const RIGID: Self = Self { rate: 0.0, firmness: 1.0 };

    fn spring(hertz: f32, damping: f32, substep: f32) -> Self {
        let angular = TAU * hertz;
        let resistance = 2.0 * damping + substep * angular;
        let stiffness = substep * angular * resistance;
        Self { rate: angular / resistance, firmness: stiffness / (1.0 + stiffness) }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Workspace {
    movers: Movers,
    lives: Vec<Live>,
    /// By mover: a bit for each colour that it is in.
    taken: Vec<u32>,
    /// By colour: places in `lives`.
    colours: Vec<Vec<u32>>,
    /// In order of colour.
    bundles: Vec<Bundle>,
    impacts: Impacts,
}

impl Workspace {
    pub fn solve(&mut self, state: &mut State, solver: &Solver, seconds: f32, mut passes: Option<&mut Vec<Pass>>) {
        let (substeps, iterations) = (solver.substeps.max(1), solver.iterations.max(1));
        let substep = seconds / substeps as f32;
        let timing = Timing { per_substep: 1.0 / substep, push_speed: solver.push_speed };
        // A stiffer spring than this would ring, because so few passes cannot converge on it.
        let stiffest = 0.165 * (iterations as f32 + 1.0).sqrt() / substep;
        let soft = Softness::spring(solver.contact_stiffness.min(stiffest), CONTACT_DAMPING, substep);
        self.movers.load(&state.bodies, solver.gravity.into(), seconds, substep);
        self.pack(state);
        for count in 0..substeps {
            self.impacts.resolve(&self.lives, &mut state.contacts, &mut self.movers, substep, solver.bounce_threshold);
            self.movers.accelerate(substep);
            for bundle in &mut self.bundles {
                if solver.warm_start { bundle.warm_start(&mut self.movers.motions) } else { bundle.cold_start() }
            }
            let mut pass = |this: &mut Self, kind, soft: &Softness| {
                let motions = &mut this.movers.motions;
                let Some(passes) = &mut passes else {
                    return this.bundles.iter_mut().for_each(|it| _ = it.solve::<false>(motions, &timing, soft));
                };
                let residuals = this.bundles.iter_mut().flat_map(|it| it.solve::<true>(motions, &timing, soft).0);
                passes.push(Pass { substep: count, kind, residual: residuals.fold(0.0, f32::max) });
            };
            (0..iterations).for_each(|_| pass(self, PassKind::Solve, &soft));
            self.movers.advance(substep);
            pass(self, PassKind::Relax, &Softness::RIGID);
            self.bundles.iter_mut().for_each(Bundle::end_substep);
        }
        self.bundles.iter().for_each(|bundle| bundle.store(&mut state.contacts));
        self.movers.store(&mut state.bodies);
    }

    /// Colours the contacts that can move, and packs each colour into bundles.
    fn pack(&mut self, state: &State) {
        self.lives.clear();
        self.taken.clear();
        self.taken.resize(self.movers.motions.len(), 0);
        self.colours.resize_with(CROWDED + 1, Vec::new);
        self.colours.iter_mut().for_each(Vec::clear);
        for (place, contact) in (0..).zip(&state.contacts).filter(|(_, contact)| contact.count > 0) {
            let movers = self.movers.of(contact.bodies);
            let dynamic = movers.into_iter().filter(|&mover| self.movers.is_dynamic(mover));
            let free = !dynamic.clone().fold(0, |taken, mover| taken | self.taken[mover.index()]);
            // Contacts with what cannot give way are solved last, so that nothing is left pushed into the ground.
            let colour = match dynamic.clone().count() {
                0 => continue,
                1 if free != 0 => free.ilog2(),
                _ => free.trailing_zeros(),
            };
            dynamic.for_each(|mover| self.taken[mover.index()] |= 1u32.checked_shl(colour).unwrap_or(0));
            self.colours[colour as usize].push(self.lives.len() as u32);
            self.lives.push(Live { contact: place, movers, surface: Surface::between(contact.of(&state.bodies)) });
        }
        self.bundles.clear();
        for (colour, members) in self.colours.iter().enumerate() {
            for group in members.chunks(if colour == CROWDED { 1 } else { WIDTH }) {
                let bundle = self.bundles.push_mut(Bundle::default());
                for live in group.iter().map(|&member| &self.lives[member as usize]) {
                    bundle.add(live.contact, &state.contacts[live.contact as usize], live.surface, &self.movers);
                }
            }
        }
    }
}
