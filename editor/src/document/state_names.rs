//! What the animator calls a graph's states.

use feelwright_params::Named;
use feelwright_runtime::animation::{Graph, State};

/// The states of a graph, in any layer, that play something and are not machines of further states.
///
/// Each is named as the animator names it, after the states around it: `Air/Jump`.
pub fn leaf_states_of(graph: &Graph) -> Vec<String> {
    let mut names = Vec::new();
    add_leaf_states(&graph.states, "", &mut names);
    for layer in graph.layers.values() {
        add_leaf_states(&layer.states, "", &mut names);
    }
    names
}

fn add_leaf_states(states: &Named<State>, prefix: &str, names: &mut Vec<String>) {
    for (name, state) in states.iter() {
        if state.states.is_empty() {
            names.push(format!("{prefix}{name}"));
        } else {
            add_leaf_states(&state.states, &format!("{prefix}{name}/"), names);
        }
    }
}
