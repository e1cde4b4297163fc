//! Reports how far each pass was from convergence, for the editor's plots. A game never pays for this.

use feelwright_math::Vec3;

use super::body_gather::BodyPairs;
use crate::{BodyHandle, State};

/// What a solver pass is for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum PassKind {
    /// One of a substep's iterations, which also push penetrating bodies apart.
    Solve,
    /// The pass that ends a substep, and takes that push back out of the velocities.
    Relax,
}

/// One pass of the solver over every constraint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pass {
    /// The substep that the pass belongs to, counted from 0.
    pub substep: u32,
    /// What the pass is for.
    pub kind: PassKind,
    /// The largest change of velocity that the pass had to make at any constraint, in metres a second.
    pub residual: f32,
    /// Where that constraint is, in world space.
    pub worst_point: [f32; 3],
    /// That constraint's bodies. `None` stands for the world in a joint, and both are `None` if nothing had to change.
    pub worst_bodies: [Option<BodyHandle>; 2],
}

/// An index into the world's joints or contacts.
#[derive(Clone, Copy)]
pub(super) enum ConstraintId {
    Joint(usize),
    Contact(usize),
}

/// The constraint with the largest residual so far. The first one wins a tie.
#[derive(Default)]
pub(super) struct WorstConstraint {
    residual: f32,
    id: Option<ConstraintId>,
}

impl WorstConstraint {
    /// Considers every constraint of a batch. `residual_of` takes a lane.
    pub fn consider(&mut self, pairs: &BodyPairs, id: fn(usize) -> ConstraintId, residual_of: impl Fn(usize) -> f32) {
        for (lane, constraint) in pairs.constraints().enumerate() {
            let residual = residual_of(lane);
            if residual > self.residual {
                self.residual = residual;
                self.id = Some(id(constraint));
            }
        }
    }

    /// Describes the pass, with the constraint placed where it was at the start of the tick.
    pub fn to_pass(&self, kind: PassKind, substep: u32, state: &State) -> Pass {
        let (point, worst_bodies) = match self.id {
            None => (Vec3::ZERO, [None; 2]),
            Some(ConstraintId::Joint(index)) => {
                let joint = &state.joints[index];
                let ends = joint.ends(&state.bodies, |_, body| (body.position, body.rotation));
                (ends.centres[1] + ends.arms[1], joint.bodies)
            }
            Some(ConstraintId::Contact(index)) => {
                let contact = &state.contacts.live[index];
                let point = contact.body_states(&state.bodies)[0].position + contact.centre_arms()[0];
                (point, contact.bodies.map(|slot| Some(state.handle(slot))))
            }
        };

        Pass {
            substep,
            kind,
            residual: self.residual,
            worst_point: point.into(),
            worst_bodies,
        }
    }
}

/// Merges in the passes of the islands that had shorter substeps. Each ordinary pass becomes the worst of itself and
/// of the same pass in the short substeps that began during its own.
pub(super) fn merge_fine_passes(passes: &mut [Pass], fine_passes: &[Pass], passes_per_substep: usize) {
    for (index, fine) in fine_passes.iter().enumerate() {
        let substep = fine.substep as usize * passes.len() / fine_passes.len();
        let pass = &mut passes[substep * passes_per_substep + index % passes_per_substep];
        if fine.residual > pass.residual {
            *pass = Pass {
                substep: pass.substep,
                ..*fine
            };
        }
    }
}
