//! Carries an animator's playback over to an edited graph. An edit may change any index, so everything is matched by
//! name.

use std::mem::discriminant;

use super::active_state::ActiveState;
use super::{Animator, BASE_LAYER, initial_value};
use crate::Machine;
use crate::machine::{CompiledGraph, TransitionId};

impl Animator {
    /// Switches to an edited machine. Parameters, states and playheads that kept their names carry on.
    pub fn apply(&mut self, machine: &Machine) {
        let mut edited = Self::new(machine);
        edited.carry_parameters_from(self);
        edited.carry_layers_from(self);
        edited.previous.clone_from(&edited.current);
        *self = edited;
    }

    fn carry_parameters_from(&mut self, old: &Self) {
        let old_parameters = &old.compiled.graph.parameters;
        let new_parameters = self.compiled.graph.parameters.iter();
        for (value, (name, parameter)) in self.current.parameters.iter_mut().zip(new_parameters) {
            let Some((old_index, old_parameter)) = old_parameters.position(name).zip(old_parameters.get(name)) else {
                continue;
            };

            // A new initial value is something that the designer wants to see, so it replaces the live value.
            let has_same_type = discriminant(old_parameter) == discriminant(parameter);
            if has_same_type && initial_value(old_parameter) == initial_value(parameter) {
                *value = old.current.parameters[old_index];
            }
        }
    }

    fn carry_layers_from(&mut self, old: &Self) {
        for (name, old_layer) in old.compiled.layer_names().zip(&old.current.layers) {
            // Find the layer in the edited graph, whose named layers come after the base.
            let index = match name {
                None => Some(BASE_LAYER),
                Some(name) => self.compiled.graph.layers.position(name).map(|position| 1 + position),
            };
            let Some(index) = index else {
                continue;
            };

            // If none of the layer's playing states is left, it stays in its start state.
            let carry = |state| carry_state(state, &old.compiled, &self.compiled);
            let mut stack: Vec<_> = old_layer.stack.iter().filter_map(carry).collect();
            let Some(oldest) = stack.first_mut() else {
                continue;
            };

            // The oldest state has nothing to cross-fade from, so it shows in full. An inertial fade needs no source.
            if oldest.inertial_offsets.is_empty() {
                oldest.fading_in = None;
            }
            self.current.layers[index].stack = stack;
        }
    }
}

/// A playing state of the `old` graph as it is in the `new` one, or `None` if that has no such leaf.
fn carry_state(state: &ActiveState, old: &CompiledGraph, new: &CompiledGraph) -> Option<ActiveState> {
    let path = &old.leaf(state.leaf).path;
    let leaf = new.find_leaf(path)?;
    // Start the state afresh in the new tree, and keep its progress.
    let mut carried = ActiveState {
        fade_progress: state.fade_progress,
        cycles: state.cycles,
        cycles_per_second: state.cycles_per_second,
        inertial_offsets: state.inertial_offsets.clone(),
        ..ActiveState::new(new, leaf, carry_fade(state, old, new), state.sync_group.phase())
    };

    // Synced loops have been placed by the phase. Every other clip takes the playhead of the old node with its name.
    let old_nodes = &old.graph.state(path)?.nodes;
    let new_nodes = &new.graph.state(path)?.nodes;
    for (node, player) in new.leaf(leaf).tree.players() {
        if !(player.synced && player.looped) {
            let (name, _) = new_nodes.at(node.index())?;
            let old_playhead = old_nodes.position(name).and_then(|index| state.playheads.get(index));
            carried.playheads[node.index()].cycles = old_playhead.map_or(0.0, |playhead| playhead.cycles);
        }
    }
    Some(carried)
}

/// The `new` graph's copy of the transition that a state is fading in by, unless that is gone or takes no time.
fn carry_fade(state: &ActiveState, old: &CompiledGraph, new: &CompiledGraph) -> Option<TransitionId> {
    let id = new.find_transition(&state.transition(old)?.path)?;
    if new.transition(id).authored.duration > 0.0 {
        Some(id)
    } else {
        None
    }
}
