//! Sets aside bodies whose motion has stopped being finite, so that the rest of the world can carry on.

use std::collections::BTreeSet;

use crate::body::Slot;
use crate::joint::JointState;
use crate::solver::joint_is_finite;
use crate::{Event, State};

/// How many bodies are blamed one at a time for a failed solve, before all that failed are. Each attempt costs a whole
/// solve, so this bounds the time of such a tick.
const MAX_SINGLE_ATTEMPTS: usize = 4;

/// Takes a body out of the simulation, and reports it.
pub(super) fn set_aside(state: &mut State, slot: Slot, events: &mut Vec<Event>) {
    state.bodies[slot.index()].set_aside();
    state.note_edit();
    events.push(Event::SetAside(state.handle(slot)));
}

/// Sets aside the likeliest cause of a failed solve. One body that goes non-finite takes all that it touches with it,
/// so most of those that `failed` are innocent. `attempt` counts from 0.
pub(super) fn set_aside_culprits(state: &mut State, failed: &[Slot], attempt: usize, events: &mut Vec<Event>) {
    if attempt >= MAX_SINGLE_ATTEMPTS {
        for &slot in failed {
            set_aside(state, slot, events);
        }
    } else if let Some(slot) = likeliest_culprit(state, failed) {
        set_aside(state, slot, events);
    }
}

/// Picks a body on a joint whose rows are not finite, or else the one that started the tick with the most motion.
fn likeliest_culprit(state: &State, failed: &[Slot]) -> Option<Slot> {
    let on_broken_joints: BTreeSet<Slot> = state
        .joints
        .iter()
        .filter(|joint| joint.present && !joint_is_finite(joint, state))
        .flat_map(JointState::slots)
        .collect();

    let suspicion = |slot: &Slot| {
        if on_broken_joints.contains(slot) {
            f32::MAX
        } else {
            state.bodies[slot.index()].motion_squared()
        }
    };
    failed
        .iter()
        .copied()
        .max_by(|a, b| suspicion(a).total_cmp(&suspicion(b)))
}
