//! Copying entries, with the transitions and wires between them.

use std::collections::BTreeMap;

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::animation::{Node, Transition};

use super::{Change, Edit, ItemKind, Project};

use crate::util::text::counted;

/// How far a pasted box is from the one that it was copied from.
const OFFSET: f32 = 36.0;

/// Entries by the paths that they had.
#[derive(Clone, Default)]
pub struct Clipboard(Vec<(ParamPath, Value)>);

impl Clipboard {
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(path, _)| path.name()).collect()
    }
}

impl Project {
    pub fn copy(&self, entries: &[ParamPath]) -> Clipboard {
        let mut paths: Vec<_> = entries.iter().filter(|path| self.can_remove(path)).cloned().collect();
        let list = entries
            .iter()
            .find(|it| ItemKind::at(it) == ItemKind::State)
            .map(|state| state.parent().parent().child("transitions"));
        if let Some((list, Value::Named(transitions))) = list.as_ref().and_then(|list| Some((list, self.value(list)?)))
        {
            let is_copied = |state: &str| entries.contains(&list.parent().join(["states", state]));
            let inner = |value| {
                Transition::from_value(value)
                    .is_some_and(|it| is_copied(&it.target) && (it.from_any || is_copied(&it.source)))
            };
            let inner = transitions
                .iter()
                .filter(|(_, value)| inner(value))
                .map(|(name, _)| list.child(name));
            paths.extend(inner.filter(|path| !entries.contains(path)));
        }
        Clipboard(
            paths
                .into_iter()
                .filter_map(|path| Some((path.clone(), self.value(&path)?.clone())))
                .collect(),
        )
    }

    /// What belongs on a canvas goes to the machine or the tree at `canvas`, and the rest to the list that it came
    /// from. Returns the new entries too, transitions that came along aside.
    pub fn paste(&self, Clipboard(entries): &Clipboard, canvas: Option<&ParamPath>) -> (Change, Vec<ParamPath>) {
        let mut places = BTreeMap::new();
        for (old, _) in entries {
            let on_canvas = matches!(
                ItemKind::at(old),
                ItemKind::State | ItemKind::Transition | ItemKind::Node | ItemKind::Comment
            );
            let list = canvas
                .filter(|_| on_canvas)
                .map_or_else(|| old.parent(), |canvas| canvas.child(old.parent().name()));
            let names =
                std::iter::once(old.name().to_owned()).chain((2..).map(|number| format!("{} {number}", old.name())));
            let free = names
                .map(|name| list.child(&name))
                .find(|it| self.value(it).is_none() && places.values().all(|taken| taken != it));
            places.extend(free.filter(|_| self.value(&list).is_some()).map(|new| (old, new)));
        }
        let edit = |(old, value): &(ParamPath, Value)| {
            let (new, mut value) = (places.get(old)?, value.clone());
            let follow = |list: &str, name: &mut String| match places.get(&old.parent().parent().join([list, name])) {
                Some(copy) => copy.name().clone_into(name),
                None if self.value(&new.parent().parent().join([list, name])).is_none() => name.clear(),
                None => {}
            };
            if let Some(mut transition) =
                Transition::from_value(&value).filter(|_| ItemKind::at(old) == ItemKind::Transition)
            {
                [&mut transition.source, &mut transition.target]
                    .into_iter()
                    .for_each(|state| follow("states", state));
                value = transition.to_value();
            } else if let Some(mut node) = Node::from_value(&value).filter(|_| ItemKind::at(old) == ItemKind::Node) {
                node.kind
                    .inputs_mut()
                    .into_iter()
                    .for_each(|input| follow("nodes", input));
                value = node.to_value();
            }
            if let Some(Value::Vector(position)) = value.get_mut(&["position".to_owned()])
                && position.len() == 2
            {
                position.iter_mut().for_each(|part| *part += OFFSET);
            }
            Some(Edit::Set(new.clone(), value))
        };
        let change = Change {
            label: format!("Paste {}", counted(places.len(), "item")),
            edits: entries.iter().filter_map(edit).collect(),
        };
        let (transitions, others): (Vec<_>, Vec<_>) = places
            .into_values()
            .partition(|it| ItemKind::at(it) == ItemKind::Transition);
        (change, if others.is_empty() { transitions } else { others })
    }
}
