//! Copying and pasting items, with the transitions and wires between them.

use std::collections::BTreeMap;

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::animation::{Node, State, Transition};

use super::copies::CopiedItem;
use super::graphs::outermost_state;
use super::naming::{first_free_name, is_named_after_ends, transition_name};
use super::{Change, Edit, ItemKind, Project, key};
use crate::util::text::counted;

/// How far down and to the right of its original a box is pasted on a canvas, in points.
const PASTE_OFFSET: f32 = 36.0;

/// Copied items, each with the path that it had.
#[derive(Clone, Default)]
pub struct Clipboard {
    items: Vec<CopiedItem>,
    /// How far the bodies among them reach along X together, in metres.
    body_width: f32,
}

/// The path of each copy, by the path of its original.
type Destinations<'a> = BTreeMap<&'a ParamPath, ParamPath>;

impl Clipboard {
    pub fn names(&self) -> Vec<&str> {
        self.items.iter().map(|item| item.path.name()).collect()
    }
}

impl Project {
    /// Copies items. States bring along the transitions between them.
    pub fn copy(&self, items: &[ParamPath]) -> Clipboard {
        let mut paths: Vec<_> = items.iter().filter(|item| self.can_remove(item)).cloned().collect();
        let transitions = self.transitions_between(items);
        paths.extend(transitions.into_iter().filter(|transition| !items.contains(transition)));

        Clipboard {
            items: paths.iter().filter_map(|path| self.copy_item(path)).collect(),
            body_width: self.width_of_bodies(&paths),
        }
    }

    /// The transitions that lead to one of the states among some items, from another of them or from any state.
    fn transitions_between(&self, items: &[ParamPath]) -> Vec<ParamPath> {
        let Some(state) = items.iter().find(|item| ItemKind::at(item) == ItemKind::State) else {
            return Vec::new();
        };
        let machine = state.parent().parent();
        let Some(Value::Named(transitions)) = self.value(&ItemKind::Transition.slot_in(&machine)) else {
            return Vec::new();
        };

        let is_copied = |state: &str| items.contains(&ItemKind::State.path_in(&machine, state));
        let mut paths = Vec::new();
        for (name, value) in transitions {
            if let Some(transition) = Transition::from_value(value)
                && is_copied(&transition.target)
                && (transition.from_any || self.sources_of(&machine, &transition).any(is_copied))
            {
                paths.push(ItemKind::Transition.path_in(&machine, name));
            }
        }
        paths
    }

    /// The states of a machine that a transition leaves, wholly or from a state inside them.
    fn sources_of<'a>(&self, machine: &ParamPath, transition: &'a Transition) -> impl Iterator<Item = &'a str> {
        let is_state = |name: &str| self.value(&ItemKind::State.path_in(machine, name)).is_some();
        let others = transition
            .also_from
            .iter()
            .map(move |name| outermost_state(name, is_state));
        std::iter::once(transition.source.as_str()).chain(others)
    }

    /// Plans to add a copy of each item on a clipboard. Returns the copies to select, too.
    ///
    /// Items of a canvas go to the state machine or blend tree at `canvas`. The rest go to the lists that they came from.
    pub fn plan_paste(&self, clipboard: &Clipboard, canvas: Option<&ParamPath>) -> (Change, Vec<ParamPath>) {
        let destinations = self.paste_destinations(clipboard, canvas);

        let mut edits = Vec::new();
        let mut copies = Vec::new();
        for item in &clipboard.items {
            let Some(copy) = destinations.get(&item.path) else {
                continue;
            };
            copies.push((copy, item));
            if item.is_linked() {
                edits.push(item.added_at(copy));
            } else {
                let mut value = self.reconnected(&item.value, &item.path, &destinations);
                offset_on_canvas(&mut value);
                edits.push(Edit::Set(copy.clone(), value));
            }
        }
        edits.extend(self.move_aside_edits(&copies, clipboard.body_width));
        edits.extend(self.seed_edits(destinations.values()));
        let label = format!("Paste {}", counted(destinations.len(), "item"));

        // Transitions are selected only if nothing else was pasted, since they mostly just came along.
        let is_transition = |path: &ParamPath| ItemKind::at(path) == ItemKind::Transition;
        let (transitions, others): (Vec<_>, Vec<_>) = destinations.into_values().partition(is_transition);
        let to_select = if others.is_empty() { transitions } else { others };
        (Change { label, edits }, to_select)
    }

    /// Gives each copy a list and a free name. An item whose list does not exist there is left out.
    fn paste_destinations<'a>(&self, clipboard: &'a Clipboard, canvas: Option<&ParamPath>) -> Destinations<'a> {
        let mut destinations = Destinations::new();
        for CopiedItem {
            path: original, value, ..
        } in &clipboard.items
        {
            let kind = ItemKind::at(original);
            let belongs_on_canvas = matches!(
                kind,
                ItemKind::State | ItemKind::Transition | ItemKind::Node | ItemKind::Comment
            );
            let list = match canvas {
                Some(canvas) if belongs_on_canvas => kind.slot_in(canvas),
                Some(_) | None => original.parent(),
            };
            if self.value(&list).is_none() {
                continue;
            }

            let wanted_name = wanted_name(original, value, &destinations);
            let name = first_free_name(&wanted_name, |name| {
                let path = list.child(name);
                self.value(&path).is_none() && !destinations.values().any(|taken| *taken == path)
            });
            destinations.insert(original, list.child(&name));
        }
        destinations
    }

    /// A copied value, with a transition's ends or a node's inputs made to suit its destination.
    fn reconnected(&self, value: &Value, original: &ParamPath, destinations: &Destinations) -> Value {
        let old_owner = original.parent().parent();
        let new_owner = destinations[original].parent().parent();

        // A reference goes to the copy of what it named. With no copy, it stays only if the destination has that name.
        let reconnect = |kind: ItemKind, name: &mut String| {
            if let Some(copy) = destinations.get(&kind.path_in(&old_owner, name)) {
                copy.name().clone_into(name);
            } else if self.value(&kind.path_in(&new_owner, name)).is_none() {
                name.clear();
            }
        };

        let kind = ItemKind::at(original);
        if kind == ItemKind::Transition
            && let Some(mut transition) = Transition::from_value(value)
        {
            keep_copied_sources(&mut transition, &old_owner, destinations);
            reconnect(ItemKind::State, &mut transition.source);
            reconnect(ItemKind::State, &mut transition.target);
            for name in &mut transition.also_from {
                let outer = outermost_state(name, |outer| {
                    destinations.contains_key(&ItemKind::State.path_in(&old_owner, outer))
                        || self.value(&ItemKind::State.path_in(&new_owner, outer)).is_some()
                });
                let (mut outer, inner) = (outer.to_owned(), &name[outer.len()..]);
                reconnect(ItemKind::State, &mut outer);
                *name = if outer.is_empty() { outer } else { outer + inner };
            }
            transition.also_from.retain(|name| !name.is_empty());
            transition.to_value()
        } else if kind == ItemKind::Node
            && let Some(mut node) = Node::from_value(value)
        {
            for input in node.kind.inputs_mut() {
                reconnect(ItemKind::Node, input);
            }
            node.to_value()
        } else {
            value.clone()
        }
    }
}

/// If some of a transition's sources are copied with it, makes it leave only those. The rest keep the original.
fn keep_copied_sources(transition: &mut Transition, machine: &ParamPath, destinations: &Destinations) {
    let is_copied = |name: &str| destinations.contains_key(&ItemKind::State.path_in(machine, name));
    let mut copied = transition.also_from.clone();
    copied.retain(|name| is_copied(outermost_state(name, is_copied)));

    if is_copied(&transition.source) {
        transition.also_from = copied;
    } else if let Some((promoted, others)) = copied.split_first() {
        let outer = outermost_state(promoted, is_copied);
        outer.clone_into(&mut transition.source);
        promoted
            .get(outer.len() + 1..)
            .unwrap_or_default()
            .clone_into(&mut transition.within);
        transition.also_from = others.to_vec();
    }
}

/// The name for an item's copy. A transition that is named after its ends is named after their copies.
fn wanted_name(original: &ParamPath, value: &Value, destinations: &Destinations) -> String {
    if ItemKind::at(original) == ItemKind::Transition
        && let Some(mut transition) = Transition::from_value(value)
        && is_named_after_ends(original.name(), &transition)
    {
        keep_copied_sources(&mut transition, &original.parent().parent(), destinations);
        for end in [&mut transition.source, &mut transition.target] {
            if let Some(copy) = destinations.get(&ItemKind::State.path_in(&original.parent().parent(), end)) {
                copy.name().clone_into(end);
            }
        }
        return transition_name(&transition);
    }
    original.name().to_owned()
}

/// Moves a box off its original. A position on a canvas has two parts, and one in the world is left alone.
fn offset_on_canvas(value: &mut Value) {
    if let Some(Value::Vector(position)) = value.get_mut(&[key!(State.position).to_owned()])
        && let [x, y] = &mut position[..]
    {
        *x += PASTE_OFFSET;
        *y += PASTE_OFFSET;
    }
}
