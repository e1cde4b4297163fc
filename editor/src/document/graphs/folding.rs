//! Folding states into a sub-machine, and unfolding one. Neither changes which state plays when.

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::animation::{Comment, Graph, Scope, State};
use glam::Vec2;

use super::homes::in_character;
use super::moved_paths::MovedPaths;
use super::rerouting::Rerouting;
use super::routes::{PlacedGraph, Route};
use crate::document::{Change, Edit, ItemKind, Project, first_free_name, key};
use crate::util::text::counted;
use crate::util::with;

/// How far above its highest state a new machine's Any state box is, in points.
const ANY_STATE_RISE: f32 = 120.0;

/// A planned fold or unfold.
pub struct Regrouping {
    pub change: Change,
    /// The new machine, or the states that were inside the old one.
    pub to_select: Vec<ParamPath>,
    /// The transitions whose priority is raised so that they still win their ties.
    pub raised: Vec<String>,
}

impl Project {
    /// Whether an item is a state that has states inside it.
    pub fn is_sub_machine(&self, item: &ParamPath) -> bool {
        let states = self.value(&ItemKind::State.slot_in(item));
        ItemKind::at(item) == ItemKind::State && states.is_some_and(|states| !states.names().is_empty())
    }

    /// Plans to move the states and the notes among some items into a new state machine.
    pub fn plan_fold(&self, items: &[ParamPath]) -> Result<Regrouping, String> {
        let no_states = "select the states to fold first";
        let is_state = |item: &&ParamPath| ItemKind::at(item) == ItemKind::State;
        let first = items.iter().find(is_state).ok_or(no_states)?;
        let machine = first.parent().parent();
        let graph = PlacedGraph::around(&self.open.scene, &machine).ok_or(no_states)?;
        let scope = graph.scope(&machine).ok_or(no_states)?;
        let mut plan = Rerouting::around(self, &graph, first);

        // A rule names a state at any depth, so the new name must be no other state's.
        let taken = graph.graph.state_names();
        let name = first_free_name("Machine", |name| !taken.contains(&name));
        let folded = ItemKind::State.path_in(&machine, &name);

        // The states and the notes move in as they are.
        let mut inner = machine_of(scope, |kind, name| items.contains(&kind.path_in(&machine, name)));
        let states = inner.states.names().map(|name| (ItemKind::State, name));
        for (kind, name) in states.chain(inner.comments.names().map(|name| (ItemKind::Comment, name))) {
            let item = kind.path_in(&machine, name);
            plan.check_movable(self, &item)?;
            plan.moves.0.push((item, kind.path_in(&folded, name)));
        }

        // So do the transitions of the same preset that have every end among them.
        for route in &plan.before {
            let mut ends = route.sources.iter().chain([&route.target]);
            let is_between = !route.transition.from_any && ends.all(|end| plan.moves.moved(end).is_some());
            if is_between && route.machine() == machine && self.homes_of(&route.path).is_only(&plan.home) {
                let moved = ItemKind::Transition.path_in(&folded, route.path.name());
                plan.moves.0.push((route.path.clone(), moved));
            }
        }
        plan.after = plan.before.iter().map(|route| route.after(&plan.moves)).collect();
        let raised = plan.keep_order();

        // The new machine starts where the old one did, or else where it is most urgently entered.
        let mut edits = Vec::new();
        let mut from_outside = plan.after.iter().filter(|route| !route.path.starts_with(&folded));
        if let Some(start) = graph
            .start_of(&machine)
            .filter(|start| plan.moves.moved(start).is_some())
        {
            start.name().clone_into(&mut inner.start);
            edits.push(Edit::SetBase(machine.child(key!(Graph.start)), name.to_value()));
        } else if let Some(entry) = from_outside.find_map(|route| route.target.strip_prefix(&folded[..])?.get(1)) {
            inner.start.clone_from(entry);
        }

        let label = format!("Fold {} into {name}", counted(inner.states.len(), "state"));
        edits.push(plan.set(folded.clone(), &inner));
        edits.extend(plan.edits(self, &MovedPaths::default())?);
        edits.extend(plan.moves.0.into_iter().map(|(old, _)| Edit::Remove(old)));
        Ok(Regrouping {
            change: Change { label, edits },
            to_select: vec![folded],
            raised,
        })
    }

    /// Plans to put the states of a sub-machine in its place.
    pub fn plan_unfold(&self, folded: &ParamPath) -> Result<Regrouping, String> {
        let no_machine = "select a state that has states inside it first";
        let machine = folded.parent().parent();
        let graph = PlacedGraph::around(&self.open.scene, folded).ok_or(no_machine)?;
        let path_in_graph = folded.strip_prefix(&graph.path[..]).ok_or(no_machine)?;
        let outer = graph.graph.state(path_in_graph).ok_or(no_machine)?;
        let start = graph.start_of(folded).ok_or(no_machine)?;
        let mut plan = Rerouting::around(self, &graph, folded);
        plan.check_movable(self, folded)?;

        let mut edits = self.move_contents_out(&mut plan, folded, outer)?;
        let states = outer.states.names().map(|name| ItemKind::State.path_in(&machine, name));

        // Whatever named the machine as a whole now names its states. Its transitions join the outer list, after those
        // of their own preset and before any that another adds to that.
        let first_place = self.transition_count_in(&plan, &machine);
        for route in &plan.before {
            let mut moved = route.without_machine(&graph, folded, &start)?.after(&plan.moves);
            if route.machine() == *folded {
                moved.place += first_place;
            } else if route.machine() == machine && route.place >= first_place {
                moved.place += outer.transitions.len();
            }
            plan.after.push(moved);
        }
        let raised = plan.keep_order();

        if graph.start_of(&machine).as_ref() == Some(folded) {
            let name = start.name().to_owned();
            edits.push(Edit::SetBase(machine.child(key!(Graph.start)), name.to_value()));
        }
        let entry = MovedPaths(vec![(folded.clone(), plan.moves.after(&start))]);
        edits.extend(plan.edits(self, &entry)?);
        edits.push(Edit::Remove(folded.clone()));

        let label = format!("Unfold {}", folded.name());
        Ok(Regrouping {
            change: Change { label, edits },
            to_select: states.collect(),
            raised,
        })
    }

    /// Notes the moves of all that a machine holds to the one around it. Returns the edits that add its states and notes
    /// there, around its box. The states take its limits along.
    fn move_contents_out(&self, plan: &mut Rerouting, folded: &ParamPath, outer: &State) -> Result<Vec<Edit>, String> {
        let machine = folded.parent().parent();
        let shift = Vec2::from(outer.position) - middle_of(outer.scope());

        // Rules name states by their own names, so only the other items may take new ones.
        let mut edits = Vec::new();
        for (name, state) in outer.states.iter() {
            let path = ItemKind::State.path_in(&machine, name);
            if self.value(&path).is_some() {
                return Err(format!(
                    "there is a state `{name}` both inside and outside; rename one first"
                ));
            }
            let mut state = state.clone();
            state.position = (Vec2::from(state.position) + shift).into();
            state.moves = state.moves.and(outer.moves);
            edits.push(plan.set(path.clone(), &state));
            plan.moves.0.push((ItemKind::State.path_in(folded, name), path));
        }

        let move_out = |moves: &mut MovedPaths, kind: ItemKind, name: &str| {
            let free_name = first_free_name(name, |name| {
                let path = kind.path_in(&machine, name);
                self.value(&path).is_none() && moves.0.iter().all(|(_, taken)| *taken != path)
            });
            let path = kind.path_in(&machine, &free_name);
            moves.0.push((kind.path_in(folded, name), path.clone()));
            path
        };
        for name in outer.transitions.names() {
            move_out(&mut plan.moves, ItemKind::Transition, name);
        }
        for (name, note) in outer.comments.iter() {
            let note = with!(Comment {
                position: (Vec2::from(note.position) + shift).into(),
                text: note.text.clone(),
            });
            let path = move_out(&mut plan.moves, ItemKind::Comment, name);
            edits.push(plan.set(path, &note));
        }
        Ok(edits)
    }

    /// How many transitions a machine has in the preset that a plan writes to, with those that it inherits.
    fn transition_count_in(&self, plan: &Rerouting, machine: &ParamPath) -> usize {
        let alone = (plan.home != self.file()).then(|| self.view_of(&plan.home)).flatten();
        let project = alone.as_ref().unwrap_or(self);
        let character = ItemKind::Character.name_in(project.root());
        let machine = character.map_or(machine.clone(), |name| in_character(name, machine));
        let list = project.base_value(&ItemKind::Transition.slot_in(&machine));
        list.map_or(0, |list| list.names().len())
    }
}

/// A state that holds the chosen states and notes of a machine, with its box in the middle of theirs.
fn machine_of(scope: Scope, is_chosen: impl Fn(ItemKind, &str) -> bool) -> State {
    let mut machine = State::default();
    for (name, state) in scope.states.iter().filter(|(name, _)| is_chosen(ItemKind::State, name)) {
        machine.states.insert(name, state.clone());
    }
    for (name, note) in scope
        .comments
        .iter()
        .filter(|(name, _)| is_chosen(ItemKind::Comment, name))
    {
        machine.comments.insert(name, note.clone());
    }

    let middle = middle_of(machine.scope());
    let top = machine
        .states
        .values()
        .map(|state| state.position[1])
        .fold(middle.y, f32::min);
    machine.position = middle.into();
    machine.any_position = [middle.x, top - ANY_STATE_RISE];
    machine
}

impl Route {
    /// The same transition, with no end that depends on there being a machine at `folded`, which starts in `start`.
    fn without_machine(&self, graph: &PlacedGraph, folded: &ParamPath, start: &ParamPath) -> Result<Self, String> {
        let mut route = self.clone();

        // Any state would come to mean more states, so those that it means now are listed.
        if self.transition.from_any && (self.machine() == *folded || self.target == *folded) {
            route.transition.from_any = false;
            for length in (self.machine().len()..self.target.len()).step_by(2) {
                let states = graph.states_of(&ParamPath::new(&self.target[..length])).into_iter();
                route
                    .sources
                    .extend(states.filter(|state| !self.target.starts_with(state)));
            }
            if route.sources.is_empty() {
                return Err(format!("`{}` has no state to leave; delete it first", self.path.name()));
            }
        }

        let spell_out = |source: ParamPath| {
            if source == *folded {
                graph.states_of(folded)
            } else {
                vec![source]
            }
        };
        route.sources = route.sources.into_iter().flat_map(spell_out).collect();
        if route.target == *folded {
            route.target = start.clone();
        }
        Ok(route)
    }
}

/// The mean of the positions of a machine's states, in whole points.
fn middle_of(scope: Scope) -> Vec2 {
    let sum: Vec2 = scope.states.values().map(|state| Vec2::from(state.position)).sum();
    (sum / scope.states.len().max(1) as f32).round()
}
