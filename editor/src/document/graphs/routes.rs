//! Transitions with their ends as paths in the scene, and the order in which the animator tries them.

use std::cmp::Reverse;

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::Scene;
use feelwright_runtime::animation::{Graph, Scope, Transition};

use crate::document::difference::differing_paths;
use crate::document::{ItemKind, Project};

/// A transition, and the states that it names.
#[derive(Clone)]
pub struct Route {
    pub path: ParamPath,
    pub transition: Transition,
    /// The states that it leaves. There are none if it leaves any state.
    pub(super) sources: Vec<ParamPath>,
    pub(super) target: ParamPath,
    /// Its place in its machine's list.
    pub(super) place: usize,
}

/// A character's graph, and its path in the scene.
pub(super) struct PlacedGraph<'a> {
    pub graph: &'a Graph,
    pub path: ParamPath,
}

impl Route {
    /// The path of the graph, the layer or the state that lists the transition.
    pub(super) fn machine(&self) -> ParamPath {
        self.path.parent().parent()
    }

    /// The transition with the lower rank is tried first.
    pub(super) fn rank(&self) -> (Reverse<u32>, (usize, usize)) {
        (Reverse(self.transition.priority), self.tie_rank())
    }

    /// Of two transitions with one priority, the one with the lower rank is tried first.
    pub(super) fn tie_rank(&self) -> (usize, usize) {
        (self.path.len(), self.place)
    }

    /// Whether the transition is tried while a leaf state plays.
    pub(super) fn leaves(&self, leaf: &ParamPath) -> bool {
        if self.transition.from_any {
            leaf.starts_with(&self.path[..self.path.len() - 2]) && !leaf.starts_with(&self.target)
        } else {
            self.sources.iter().any(|source| leaf.starts_with(source))
        }
    }

    /// The transition, with its fields made to name this route's ends.
    pub(super) fn written(&self) -> Transition {
        let machine = self.machine();
        let mut transition = self.transition.clone();
        let split = |state: &ParamPath| {
            let outermost = ParamPath::new(&state[..machine.len() + 2]);
            (outermost.name().to_owned(), name_inside(&outermost, state))
        };

        (transition.target, transition.enter_at) = split(&self.target);
        if let Some((source, others)) = self.sources.split_first() {
            (transition.source, transition.within) = split(source);
            transition.also_from = others.iter().map(|state| name_inside(&machine, state)).collect();
        }
        transition
    }

    /// Each field in which [`Self::written`] differs from an earlier version of the transition, with its new value.
    pub(super) fn changed_fields(&self, before: &Transition) -> Vec<(ParamPath, Value)> {
        let after = self.written().to_value();
        let fields = differing_paths(&before.to_value(), &after, ParamPath::default());
        let with_value = |field: &ParamPath| Some((self.path.join(field.iter()), after.get(field)?.clone()));
        fields.iter().filter_map(with_value).collect()
    }

    /// The states that it leaves, as in "Idle, Air/Fall" or "Any state".
    pub fn source_words(&self) -> String {
        if self.transition.from_any {
            return "Any state".to_owned();
        }
        let machine = self.machine();
        let names: Vec<_> = self.sources.iter().map(|state| name_inside(&machine, state)).collect();
        names.join(", ")
    }

    /// The state that it enters, as in "Air/Fall".
    pub fn target_words(&self) -> String {
        name_inside(&self.machine(), &self.target)
    }
}

impl<'a> PlacedGraph<'a> {
    /// The graph that a path leads to or through.
    pub fn around(scene: &'a Scene, item: &ParamPath) -> Option<Self> {
        let character = ItemKind::Character.name_in(item)?;
        Some(Self {
            graph: &scene.characters.get(character)?.graph,
            path: ItemKind::Graph.slot_in(&ItemKind::Character.path(character)),
        })
    }

    pub fn scope(&self, machine: &ParamPath) -> Option<Scope<'a>> {
        self.graph.scope_at(machine.strip_prefix(&self.path[..])?)
    }

    /// The path of the state that a machine calls by a name such as `Air/Jump`. The state need not exist.
    pub fn state_path(&self, machine: &ParamPath, name: &str) -> ParamPath {
        let Some(chain) = self.scope(machine).and_then(|scope| scope.locate(name)) else {
            return ItemKind::State.path_in(machine, name);
        };
        machine.join(chain.iter().flat_map(|(name, _)| [ItemKind::State.key(), name]))
    }

    /// The paths of the states that are directly inside a machine.
    pub fn states_of(&self, machine: &ParamPath) -> Vec<ParamPath> {
        let names = self.scope(machine).into_iter().flat_map(|scope| scope.states.names());
        names.map(|name| ItemKind::State.path_in(machine, name)).collect()
    }

    /// The state that a machine starts in, if it has states.
    pub fn start_of(&self, machine: &ParamPath) -> Option<ParamPath> {
        let scope = self.scope(machine)?;
        let first = scope.states.names().next()?;
        let name = if scope.start.is_empty() { first } else { scope.start };
        Some(ItemKind::State.path_in(machine, name))
    }

    /// The leaf states inside a machine, or the one that a state is.
    pub fn leaves_of(&self, machine: &ParamPath) -> Vec<ParamPath> {
        let states = self.states_of(machine);
        if states.is_empty() {
            return vec![machine.clone()];
        }
        states.iter().flat_map(|state| self.leaves_of(state)).collect()
    }

    /// Every transition of the layer that an item is in, at any depth, in the order in which they are tried.
    pub fn routes_around(&self, item: &ParamPath) -> Vec<Route> {
        let mut routes = Vec::new();
        let mut machines = vec![layer_around(item)];
        while let Some(machine) = machines.pop() {
            let transitions = self.scope(&machine).map(|scope| scope.transitions.iter());
            for (place, (name, transition)) in transitions.into_iter().flatten().enumerate() {
                routes.push(self.route(&machine, name, transition, place));
            }
            machines.extend(self.states_of(&machine));
        }
        sort_as_tried(&mut routes);
        routes
    }

    fn route(&self, machine: &ParamPath, name: &str, transition: &Transition, place: usize) -> Route {
        let narrowed = |outer: &str, inner: &str| {
            let outer = ItemKind::State.path_in(machine, outer);
            if inner.is_empty() {
                outer
            } else {
                self.state_path(&outer, inner)
            }
        };

        let mut sources = Vec::new();
        if !transition.from_any {
            sources.push(narrowed(&transition.source, &transition.within));
            sources.extend(transition.also_from.iter().map(|name| self.state_path(machine, name)));
        }
        Route {
            path: ItemKind::Transition.path_in(machine, name),
            transition: transition.clone(),
            sources,
            target: narrowed(&transition.target, &transition.enter_at),
            place,
        }
    }
}

impl Project {
    /// The transitions that can leave a state, in the order in which they are tried.
    pub fn transitions_out_of(&self, state: &ParamPath) -> Vec<Route> {
        let Some(graph) = PlacedGraph::around(self.scene(), state) else {
            return Vec::new();
        };
        let leaves = graph.leaves_of(state);
        let mut routes = graph.routes_around(state);
        routes.retain(|route| !route.path.starts_with(state) && leaves.iter().any(|leaf| route.leaves(leaf)));
        routes
    }

    /// The transitions that enter a state, also as the start of a machine around it, from the highest priority down.
    pub fn transitions_into(&self, state: &ParamPath) -> Vec<Route> {
        let Some(graph) = PlacedGraph::around(self.scene(), state) else {
            return Vec::new();
        };
        let mut routes = graph.routes_around(state);
        routes.retain(|route| {
            let mut entered = std::iter::successors(Some(route.target.clone()), |machine| graph.start_of(machine));
            !route.path.starts_with(state) && entered.any(|each| each.starts_with(state))
        });
        routes
    }
}

/// Orders transitions as the animator does: the highest priority, then the outermost machine, then the earliest.
pub(super) fn sort_as_tried(routes: &mut [Route]) {
    routes.sort_by_key(Route::rank);
}

/// The graph or the layer whose outermost machine holds an item.
pub(super) fn layer_around(item: &ParamPath) -> ParamPath {
    let is_layer = |length: &usize| matches!(ItemKind::at(&item[..*length]), ItemKind::Graph | ItemKind::GraphLayer);
    ParamPath::new(&item[..(0..=item.len()).rfind(is_layer).unwrap_or(0)])
}

/// What a machine calls a state that is inside it at any depth, such as `Air/Jump`.
pub(super) fn name_inside(machine: &ParamPath, state: &ParamPath) -> String {
    let names: Vec<_> = state[machine.len()..].iter().skip(1).step_by(2).cloned().collect();
    names.join("/")
}

/// What a machine calls each state inside it at any depth, with each state before those that it holds.
pub fn nested_state_names(scope: Scope) -> Vec<String> {
    let mut names = Vec::new();
    for (name, state) in scope.states.iter() {
        names.push(name.to_owned());
        let inner_names = nested_state_names(state.scope());
        names.extend(inner_names.iter().map(|inner| format!("{name}/{inner}")));
    }
    names
}

/// The start of a name such as `Air/Jump` that is a state of the machine itself, or else the whole name.
pub fn outermost_state(name: &str, is_state: impl Fn(&str) -> bool) -> &str {
    let prefixes = name.match_indices('/').map(|(slash, _)| &name[..slash]);
    let mut candidates = std::iter::once(name).chain(prefixes);
    candidates.find(|candidate| is_state(candidate)).unwrap_or(name)
}
