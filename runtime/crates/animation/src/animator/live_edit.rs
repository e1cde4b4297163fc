//! Carries an animator's playback over to an edited graph. An edit may change any index, so everything is matched by
//! name. An entry whose name has gone is taken as renamed if a new name has the same settings in the same place.

use std::mem::discriminant;

use feelwright_params::{Named, ParamPath};

use super::active_state::ActiveState;
use super::{Animator, BASE_LAYER, initial_value};
use crate::machine::{CompiledGraph, TransitionId};
use crate::{Graph, Machine};

impl Animator {
    /// Switches to an edited machine. Parameters, states and playheads carry on, also if they were renamed.
    pub fn apply(&mut self, machine: &Machine) {
        let mut edited = Self::new(machine);
        edited.carry_parameters_from(self);
        edited.carry_layers_from(self);
        edited.previous.clone_from(&edited.current);
        *self = edited;
    }

    fn carry_parameters_from(&mut self, old: &Self) {
        let old_parameters = &old.compiled.graph.parameters;
        let new_parameters = &self.compiled.graph.parameters;
        for (value, (name, parameter)) in self.current.parameters.iter_mut().zip(new_parameters.iter()) {
            let Some(old_index) = counterpart(name, new_parameters, old_parameters) else {
                continue;
            };
            let Some((_, old_parameter)) = old_parameters.at(old_index) else {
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
                Some(name) => counterpart(name, &old.compiled.graph.layers, &self.compiled.graph.layers)
                    .map(|position| 1 + position),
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
    let new_path = carry_path(path, &old.graph, &new.graph)?;
    let leaf = new.find_leaf(&new_path)?;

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
    let new_nodes = &new.graph.state(&new_path)?.nodes;
    for (node, player) in new.leaf(leaf).tree.players() {
        if !(player.synced && player.looped) {
            let (name, _) = new_nodes.at(node.index())?;
            let old_playhead = counterpart(name, new_nodes, old_nodes).and_then(|index| state.playheads.get(index));
            carried.playheads[node.index()].cycles = old_playhead.map_or(0.0, |playhead| playhead.cycles);
        }
    }
    Some(carried)
}

/// The `new` graph's copy of the transition that a state is fading in by, unless that is gone or takes no time.
fn carry_fade(state: &ActiveState, old: &CompiledGraph, new: &CompiledGraph) -> Option<TransitionId> {
    let path = carry_transition_path(&state.transition(old)?.path, &old.graph, &new.graph)?;
    let id = new.find_transition(&path)?;
    if new.transition(id).authored.duration > 0.0 {
        Some(id)
    } else {
        None
    }
}

/// The path in the `new` graph of the layer or the state that the `old` one has at a path.
fn carry_path(path: &[String], old: &Graph, new: &Graph) -> Option<ParamPath> {
    let [old_owner @ .., list, name] = path else {
        return Some(ParamPath::default());
    };
    let new_owner = carry_path(old_owner, old, new)?;

    let new_name = if list == "layers" {
        new.layers.at(counterpart(name, &old.layers, &new.layers)?)?.0
    } else {
        let old_states = old.scope_at(old_owner)?.states;
        let new_states = new.scope_at(&new_owner)?.states;
        new_states.at(counterpart(name, old_states, new_states)?)?.0
    };
    Some(new_owner.child(list).child(new_name))
}

/// The same for a transition. Its name may have changed along with the names of its ends, so only its place counts.
fn carry_transition_path(path: &[String], old: &Graph, new: &Graph) -> Option<ParamPath> {
    let [old_owner @ .., list, name] = path else {
        return None;
    };
    let new_owner = carry_path(old_owner, old, new)?;

    let old_transitions = old.scope_at(old_owner)?.transitions;
    let new_transitions = new.scope_at(&new_owner)?.transitions;
    let position = new_transitions
        .position(name)
        .or_else(|| place_under_new_name(name, old_transitions, new_transitions))?;
    let (new_name, _) = new_transitions.at(position)?;
    Some(new_owner.child(list).child(new_name))
}

/// The position in `other` of the entry that `own` has under a name, whether or not it was renamed between the two.
fn counterpart<T: PartialEq>(name: &str, own: &Named<T>, other: &Named<T>) -> Option<usize> {
    if let Some(position) = other.position(name) {
        return Some(position);
    }
    let position = place_under_new_name(name, own, other)?;
    let (_, entry) = other.at(position)?;
    (own.get(name) == Some(entry)).then_some(position)
}

/// An entry's position in `own`, if `other` is as long and has a name there that `own` lacks.
fn place_under_new_name<T>(name: &str, own: &Named<T>, other: &Named<T>) -> Option<usize> {
    let position = own.position(name)?;
    let (other_name, _) = other.at(position)?;
    (own.len() == other.len() && own.get(other_name).is_none()).then_some(position)
}
