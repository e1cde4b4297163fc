//! What becomes of the transitions and the ragdolls that name a state when it is renamed, moved or deleted.

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::Ragdoll;

use super::moved_paths::MovedPaths;
use super::routes::{PlacedGraph, Route, name_inside};
use crate::document::{Edit, ItemKind, Project, key};

impl Route {
    /// The same transition after some moves.
    pub(super) fn after(&self, moves: &MovedPaths) -> Self {
        Self {
            path: moves.after(&self.path),
            transition: self.transition.clone(),
            sources: self.sources.iter().map(|source| moves.after(source)).collect(),
            target: moves.after(&self.target),
            place: self.place,
        }
    }
}

impl Project {
    /// Each field that names a state at any depth, as in `Air/Jump`, with its value once the state has a new name.
    pub(in crate::document) fn renamed_ends(&self, state: &ParamPath, new_name: &str) -> Vec<(ParamPath, Value)> {
        let Some(graph) = PlacedGraph::around(&self.open.scene, state) else {
            return Vec::new();
        };
        let moves = MovedPaths(vec![(state.clone(), state.parent().child(new_name))]);

        let mut fields = self.changed_get_ups(&graph, |path| moves.moved(path));
        for route in graph.routes_around(state) {
            if !route.path.starts_with(state) {
                fields.extend(route.after(&moves).changed_fields(&route.transition));
            }
        }
        fields
    }

    /// The edits for the transitions and the ragdoll that name a state which is deleted.
    ///
    /// A transition loses that source. It goes too if it has no other, or if it entered the state.
    pub(in crate::document) fn removed_end_edits(&self, state: &ParamPath) -> Vec<Edit> {
        let Some(graph) = PlacedGraph::around(&self.open.scene, state) else {
            return Vec::new();
        };
        let set = |(field, value)| Edit::Set(field, value);

        // The graph's own path stands for no state.
        let get_ups = self.changed_get_ups(&graph, |path| path.starts_with(state).then(|| graph.path.clone()));
        let mut edits: Vec<_> = get_ups.into_iter().map(set).collect();

        for mut route in graph.routes_around(state) {
            if route.path.starts_with(state) {
                continue;
            }
            route.sources.retain(|source| !source.starts_with(state));
            if route.target.starts_with(state) || (route.sources.is_empty() && !route.transition.from_any) {
                edits.push(Edit::Remove(route.path));
            } else {
                edits.extend(route.changed_fields(&route.transition).into_iter().map(set));
                let rename = self.transition_rename(&route.path, &route.written(), &edits);
                edits.extend(rename);
            }
        }
        edits
    }

    /// Each of a ragdoll's states for getting up that `replace` gives another for, with its field's new value.
    pub(super) fn changed_get_ups(
        &self,
        graph: &PlacedGraph,
        replace: impl Fn(&ParamPath) -> Option<ParamPath>,
    ) -> Vec<(ParamPath, Value)> {
        let get_up = ItemKind::Ragdoll
            .slot_in(&graph.path.parent())
            .child(key!(Ragdoll.get_up));
        let Some(states) = self.base_value(&get_up) else {
            return Vec::new();
        };

        let changed = |field: &str| {
            let name = String::from_value(states.child(field)?)?;
            let state = replace(&graph.state_path(&graph.path, &name))?;
            Some((get_up.child(field), Value::Text(name_inside(&graph.path, &state))))
        };
        states.names().into_iter().filter_map(changed).collect()
    }
}
