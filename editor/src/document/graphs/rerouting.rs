//! What folding and unfolding share: the edits to transitions, and to all that names a state which moves.
//!
//! Every transition keeps the leaf states that it leaves and the one that it enters. A tie goes to the outer machine, so
//! a transition that would now lose a tie which it used to win gets a higher priority.

use std::path::PathBuf;

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::animation::{Graph, Transition};

use super::homes::in_character;
use super::moved_paths::MovedPaths;
use super::routes::{PlacedGraph, Route, layer_around, sort_as_tried};
use crate::document::{Edit, ItemKind, Project, key};
use crate::io::paths;

/// The fields that say which states a machine starts in, leaves and enters.
const NAMING_KEYS: [&str; 7] = [
    key!(Graph.start),
    key!(Transition.source),
    key!(Transition.also_from),
    key!(Transition.from_any),
    key!(Transition.within),
    key!(Transition.target),
    key!(Transition.enter_at),
];

/// The items that move between two machines, and the transitions of their layer.
pub(super) struct Rerouting<'a> {
    pub graph: &'a PlacedGraph<'a>,
    /// The graph or the layer that the items are in.
    pub layer: ParamPath,
    /// The preset that the items are written in.
    pub home: PathBuf,
    /// The characters that share the items.
    pub characters: Vec<&'a str>,
    pub moves: MovedPaths,
    /// In the order in which they were tried.
    pub before: Vec<Route>,
    /// The same transitions, in the same order, with their new paths and ends.
    pub after: Vec<Route>,
}

impl<'a> Rerouting<'a> {
    /// Begins with nothing moved, in the layer and the preset of a state.
    pub fn around(project: &'a Project, graph: &'a PlacedGraph<'a>, state: &ParamPath) -> Self {
        Self {
            graph,
            layer: layer_around(state),
            home: project.homes_of(state).origin,
            characters: project.characters_sharing(state),
            moves: MovedPaths::default(),
            before: graph.routes_around(state),
            after: Vec::new(),
        }
    }

    /// The edit that writes a value in the items' own preset.
    pub fn set(&self, path: ParamPath, value: &impl Param) -> Edit {
        Edit::SetIn(path, self.home.clone(), value.to_value())
    }

    /// Fails unless an item is written in the one preset only. Otherwise moving it would leave a part behind.
    pub fn check_movable(&self, project: &Project, item: &ParamPath) -> Result<(), String> {
        for character in &self.characters {
            let homes = project.homes_of(&in_character(character, item));
            if homes.origin != self.home {
                return Err(format!(
                    "`{}` is in {}, and the rest in {}; only what is in one preset can be moved together",
                    item.name(),
                    paths::file_name(&homes.origin),
                    paths::file_name(&self.home)
                ));
            }
            if homes.outermost != self.home {
                return Err(homes.refusal(item));
            }
        }
        Ok(())
    }

    /// Raises priorities as little as keeps the order of each leaf's transitions. Returns the names of those raised.
    pub fn keep_order(&mut self) -> Vec<String> {
        let leaves = self.graph.leaves_of(&self.layer);

        // Going from the last to be tried, each must beat the one that follows it in each leaf that it leaves.
        let mut followers: Vec<Option<usize>> = vec![None; leaves.len()];
        let mut raised = Vec::new();
        for (index, route) in self.before.iter().enumerate().rev() {
            let mut priority = route.transition.priority;
            for (_, follower) in leaves.iter().zip(&mut followers).filter(|(leaf, _)| route.leaves(leaf)) {
                if let Some(next) = follower.replace(index).map(|next| &self.after[next]) {
                    let loses_tie = next.tie_rank() < self.after[index].tie_rank();
                    priority = priority.max(next.transition.priority.saturating_add(loses_tie.into()));
                }
            }
            if priority != route.transition.priority {
                self.after[index].transition.priority = priority;
                raised.push(route.path.name().to_owned());
            }
        }
        raised.reverse();
        raised
    }

    /// The edits to transitions, and to all that names the moved items from outside the graph.
    ///
    /// `entries` adds the states that stand in for others where a ragdoll gets up.
    pub fn edits(&self, project: &Project, entries: &MovedPaths) -> Result<Vec<Edit>, String> {
        self.check_variants(project)?;

        // A transition that changes its list is added to the end of the new one, so those go in their order.
        let mut pairs: Vec<_> = self.before.iter().zip(&self.after).collect();
        pairs.sort_by_key(|(_, after)| after.place);
        let mut edits = Vec::new();
        for (before, after) in pairs {
            edits.extend(self.transition_edits(project, before, after)?);
        }

        let moves = self.moves.for_characters(&self.characters);
        let entries = entries.for_characters(&self.characters);
        let graph_of = |name: &&str| PlacedGraph::around(&project.open.scene, &ItemKind::Character.path(name));
        for graph in self.characters.iter().filter_map(graph_of) {
            let get_ups = project.changed_get_ups(&graph, |state| moves.moved(state).or_else(|| entries.moved(state)));
            edits.extend(get_ups.into_iter().map(|(field, value)| Edit::SetBase(field, value)));
        }
        edits.extend(project.moved_path_edits(&moves));
        Ok(edits)
    }

    fn transition_edits(&self, project: &Project, before: &Route, after: &Route) -> Result<Vec<Edit>, String> {
        if self.moves.0.iter().any(|(old, _)| *old == before.path) {
            return Ok(vec![self.set(after.path.clone(), &after.written())]);
        }
        let fields = after.changed_fields(&before.transition);
        if fields.is_empty() {
            return Ok(Vec::new());
        }

        // Each preset of the chain must still work by itself, so the change goes where the transition has its last word.
        let homes = project.homes_of(&before.path);
        if homes.outermost != self.home && homes.outermost != homes.origin {
            return Err(homes.refusal(&before.path));
        }
        let set = |(field, value)| Edit::SetIn(field, homes.outermost.clone(), value);
        Ok(fields.into_iter().map(set).collect())
    }

    /// Fails if a variant gives the layer other ends, or priorities under which the order would change.
    fn check_variants(&self, project: &Project) -> Result<(), String> {
        for (name, variant) in project.open.scene.variants.iter() {
            let mut before = self.before.clone();
            let mut after = self.after.clone();
            for (key, text) in variant.values.iter() {
                let Some(path) = key.parse().ok().filter(|path| layer_around(path) == self.layer) else {
                    continue;
                };
                let is_of_clip = ItemKind::Clip.name_in(&path).is_some();
                if NAMING_KEYS.contains(&path.name()) && !is_of_clip {
                    return Err(format!(
                        "the variant `{name}` changes `{key}`; remove that change first"
                    ));
                }
                if path.name() == key!(Transition.priority)
                    && let Some(index) = before.iter().position(|route| route.path == path.parent())
                    && let Ok(priority) = text.trim().parse()
                {
                    before[index].transition.priority = priority;
                    after[index].transition.priority = priority;
                }
            }

            // Compare the two orders, with each transition under its old path and with its old ends.
            let mut pairs: Vec<_> = before.iter().cloned().zip(after).collect();
            pairs.sort_by_key(|(_, after)| after.rank());
            let reordered: Vec<_> = pairs.into_iter().map(|(before, _)| before).collect();
            sort_as_tried(&mut before);
            if let Some(loser) = self.graph.first_overtaken(&self.layer, &before, &reordered) {
                return Err(format!(
                    "in the variant `{name}`, `{}` would lose a tie that it wins now; raise its priority there first",
                    loser.name()
                ));
            }
        }
        Ok(())
    }
}
