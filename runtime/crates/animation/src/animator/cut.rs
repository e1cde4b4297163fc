//! Entering a state without a transition.

use super::active_state::ActiveState;
use super::{Animator, BASE_LAYER};
use crate::machine::{CompiledGraph, LeafId};

impl Animator {
    /// Restarts the base layer in a state such as `Idle` or `Air/Jump`, with no fade and nothing to interpolate from.
    /// Returns `false`, and does nothing, if the graph has no such state.
    #[doc(hidden)]
    pub fn cut_to(&mut self, state: &str) -> bool {
        let Some(leaf) = entry_leaf(&self.compiled, state) else {
            return false;
        };
        self.current.layers[BASE_LAYER].stack = vec![ActiveState::new(&self.compiled, leaf, None, 0.0)];
        self.previous.clone_from(&self.current);
        true
    }
}

/// The leaf that plays when a state is entered.
fn entry_leaf(compiled: &CompiledGraph, name: &str) -> Option<LeafId> {
    let chain = compiled.graph.scope().locate(name)?;
    let (_, mut state) = *chain.last()?;
    let steps = chain.iter().flat_map(|(name, _)| ["states", name]);
    let mut path: Vec<_> = steps.map(str::to_owned).collect();

    // A nested machine with no start state named starts in its first.
    while let Some(first) = state.states.names().next() {
        let start = if state.start.is_empty() { first } else { &state.start };
        path.extend(["states".to_owned(), start.to_owned()]);
        state = state.states.get(start)?;
    }
    compiled.find_leaf(&path)
}
