//! The character whose animation graph the panels show.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Animator, Graph, Scope, State};

use crate::document::ItemKind;
use crate::ui::PanelContext;

/// What a panel says when the scene has no character to show.
pub const NO_CHARACTER: &str = "There is no character here. Drop a glTF, FBX or VRM file on a scene to add one.";

/// The animation graph that is being edited, and the character that it belongs to.
pub struct Subject<'a> {
    /// The character's name.
    pub character: &'a str,
    /// The graph's path in the scene.
    pub path: ParamPath,
    /// The graph as it is authored.
    pub graph: &'a Graph,
    /// The graph as it is playing at the cursor. A template's is that of its first copy, and `None` if it has none.
    pub animator: Option<&'a Animator>,
    /// The name of the character or the copy that plays it, for commands.
    pub player: &'a str,
}

impl<'a> Subject<'a> {
    /// The graph of the character that was selected last, or else of the scene's first character.
    pub fn of(context: &PanelContext<'a>) -> Option<Self> {
        let characters = &context.project.scene().characters;
        let selected_index = context.selection.character().and_then(|name| characters.position(name));
        let (name, authored) = characters.at(selected_index.unwrap_or(0))?;
        let running = context.running_character(name);

        Some(Self {
            character: name,
            path: ItemKind::Graph.slot_in(&ItemKind::Character.path(name)),
            graph: &authored.graph,
            player: running.map_or(name, |character| character.name),
            animator: running.map(|character| character.animator),
        })
    }

    /// Makes a path in the scene relative to the graph. A path outside the graph gives the empty path.
    pub fn within<'p>(&self, path: &'p ParamPath) -> &'p [String] {
        path.strip_prefix(&self.path[..]).unwrap_or_default()
    }

    /// The path of the innermost state that is playing, in the layer that a path in the scene is in.
    pub(super) fn active_state(&self, path: &ParamPath) -> Option<ParamPath> {
        let layer_path = ParamPath::new(path.get(..self.path.len() + 2).unwrap_or_default());
        let layer = (ItemKind::at(&layer_path) == ItemKind::GraphLayer).then(|| layer_path.name());
        let playing = self.animator?.playing().find(|playing| playing.layer == layer)?;

        // The name has those of the states around it in front, and any of them may have a slash of its own.
        let mut state = layer.map_or(&self.path, |_| &layer_path).clone();
        let mut rest = playing.state;
        loop {
            let states = self.machine_at(&state)?.states;
            if states.get(rest).is_some_and(|inner| inner.states.is_empty()) {
                return Some(ItemKind::State.path_in(&state, rest));
            }
            let mut splits = rest.match_indices('/').map(|(at, _)| (&rest[..at], &rest[at + 1..]));
            let is_machine = |name| states.get(name).is_some_and(|outer| !outer.states.is_empty());
            let (outer, inner) = splits.find(|(outer, _)| is_machine(outer))?;
            state = ItemKind::State.path_in(&state, outer);
            rest = inner;
        }
    }

    /// The state at a path in the scene, if it holds a blend tree and not a nested state machine.
    pub(super) fn blend_tree_at(&self, path: &ParamPath) -> Option<&'a State> {
        let state = self.graph.state(self.within(path));
        state.filter(|state| state.states.is_empty())
    }

    /// The state machine of the graph, the layer or the state at a path in the scene.
    pub(super) fn machine_at(&self, path: &ParamPath) -> Option<Scope<'a>> {
        self.graph.scope_at(self.within(path))
    }
}
