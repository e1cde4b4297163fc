//! An animator's playback by name, for a save game. Files hold these types, so their fields and defaults never change.

use feelwright_params::{Named, Param, ParamPath, unknown_name};

use super::active_state::ActiveState;
use super::{Animator, BASE_LAYER};
use crate::machine::{CompiledGraph, TransitionId};
use crate::{Input, Parameter};

/// What a graph is playing.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(hidden)]
pub struct SavedGraph {
    /// The value of each float parameter.
    #[param(range = f32::MIN..=f32::MAX)]
    floats: Named<f32>,
    /// The value of each bool parameter.
    bools: Named<bool>,
    /// How much longer each trigger that has been fired will wait.
    #[param(unit = "s", range = 0.0..=1e9)]
    triggers: Named<f32>,
    /// The states that are playing, from the base layer up. A layer's later states fade in over its earlier ones.
    states: Vec<SavedState>,
}

/// One state that is playing.
#[derive(Clone, Debug, Param, PartialEq)]
struct SavedState {
    /// The state's path in the graph, such as states.Air.states.Jump.
    path: String,
    /// The path of the transition that the state is fading in by, if it is fading in.
    transition: String,
    /// How much of that fade has passed.
    #[param(default = 1.0, range = 0.0..=1.0)]
    fade: f32,
    /// How many cycles the state has played, which exit times are compared with.
    cycles: f32,
    /// How many strides the state's synced clips have played.
    phase: f32,
    /// How many cycles each of its other clip nodes has played.
    clips: Named<f32>,
}

impl Animator {
    /// The parameters and the playing states, by name.
    #[doc(hidden)]
    pub fn save(&self) -> SavedGraph {
        let mut saved = SavedGraph::default();
        for ((name, parameter), &value) in self.compiled.graph.parameters.iter().zip(&self.current.parameters) {
            match parameter {
                Parameter::Float { .. } => saved.floats.insert(name, value),
                Parameter::Bool { .. } => saved.bools.insert(name, value > 0.5),
                Parameter::Trigger { .. } if value > 0.0 => saved.triggers.insert(name, value),
                Parameter::Trigger { .. } => {}
            }
        }

        let playing = self.current.layers.iter().flat_map(|layer| &layer.stack);
        saved.states = playing.map(|state| save_state(state, &self.compiled)).collect();
        saved
    }

    /// Takes up a saved playback, in an animator that is new. Returns a message for each part that the graph lacks.
    #[doc(hidden)]
    pub fn load(&mut self, saved: &SavedGraph) -> Vec<String> {
        let mut misfits = Vec::new();
        for (name, value) in saved.floats.iter() {
            misfits.extend(self.set(name, Input::Float(*value)).err());
        }
        for (name, value) in saved.bools.iter() {
            misfits.extend(self.set(name, Input::Bool(*value)).err());
        }
        for (name, seconds) in saved.triggers.iter() {
            if let Err(message) = self.set(name, Input::Trigger) {
                misfits.push(message);
            } else if let Some(index) = self.compiled.graph.parameters.position(name) {
                self.current.parameters[index] = *seconds;
            }
        }

        let mut stacks = vec![Vec::new(); self.current.layers.len()];
        for state in &saved.states {
            match load_state(state, &self.compiled) {
                Ok((layer, state)) => stacks[layer].push(state),
                Err(message) => misfits.push(message),
            }
        }

        // A layer that has none of its saved states stays in its start state.
        for (layer, mut stack) in self.current.layers.iter_mut().zip(stacks) {
            // The oldest state has nothing to fade in over. That also ends an inertial fade, whose offsets are not saved.
            if let Some(oldest) = stack.first_mut() {
                oldest.fading_in = None;
                layer.stack = stack;
            }
        }
        self.previous.clone_from(&self.current);
        misfits
    }
}

fn save_state(state: &ActiveState, compiled: &CompiledGraph) -> SavedState {
    let leaf = compiled.leaf(state.leaf);
    let mut clips = Named::default();
    for (node, player) in leaf.tree.players() {
        if !(player.synced && player.looped)
            && let Some(authored) = compiled.graph.state(&leaf.path)
            && let Some((name, _)) = authored.nodes.at(node.index())
        {
            clips.insert(name, state.playheads[node.index()].cycles as f32);
        }
    }

    let transition = state.transition(compiled);
    SavedState {
        path: leaf.path.to_string(),
        transition: transition.map(|fade| fade.path.to_string()).unwrap_or_default(),
        fade: state.fade_progress,
        cycles: state.cycles as f32,
        phase: state.sync_group.phase() as f32,
        clips,
    }
}

/// A saved state, and the index of its layer. If its transition has gone, its fade is over. A clip that is new in it
/// starts at its beginning.
fn load_state(saved: &SavedState, compiled: &CompiledGraph) -> Result<(usize, ActiveState), String> {
    let path: ParamPath = saved.path.parse()?;
    let leaf = compiled.find_leaf(&path);
    let (leaf, authored) = leaf
        .zip(compiled.graph.state(&path))
        .ok_or_else(|| unknown_name("state", path.name(), compiled.graph.states.names()))?;
    let layer = match &path[..] {
        [list, name, ..] if list == "layers" => compiled.graph.layers.position(name).map(|position| 1 + position),
        _ => None,
    };

    let transition = saved
        .transition
        .parse()
        .ok()
        .and_then(|path| compiled.find_transition(&path));
    let takes_time = |id: &TransitionId| compiled.transition(*id).authored.duration > 0.0;
    let mut state = ActiveState::new(compiled, leaf, transition.filter(takes_time), saved.phase.into());
    state.fade_progress = saved.fade;
    state.cycles = saved.cycles.into();

    // The phase has placed the synced loops.
    for (node, player) in compiled.leaf(leaf).tree.players() {
        if !(player.synced && player.looped)
            && let Some((name, _)) = authored.nodes.at(node.index())
            && let Some(&cycles) = saved.clips.get(name)
        {
            state.playheads[node.index()].cycles = cycles.into();
        }
    }
    Ok((layer.unwrap_or(BASE_LAYER), state))
}
