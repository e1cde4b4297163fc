//! The further edits that a designer's change brings with it, in the same undo step.

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::animation::Transition;
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Rule, RuleAction};

use super::naming::{first_free_name, is_named_after_ends, transition_name};
use super::{Change, Edit, ItemKind, Project, key};

impl Project {
    /// Adds to a change what follows from it. An effect that a rule starts to play waits for that rule, and a
    /// transition that is named after its ends takes the names of its new ones.
    pub fn with_consequences(&self, mut change: Change) -> Change {
        let mut consequences = Vec::new();
        for item in change.items_set() {
            let kind = ItemKind::at(&item);
            if kind == ItemKind::Rule {
                consequences.extend(self.waiting_edits(&item, &change));
            } else if kind == ItemKind::Transition
                && let Some(edited) = self.value_after(&item, &change)
            {
                let rename = self.transition_rename(&item, &edited, &consequences);
                consequences.extend(rename);
            }
        }

        if let [Edit::Rename(state, new_name)] = &change.edits[..]
            && ItemKind::at(state) == ItemKind::State
        {
            consequences = self.transition_renames(state, new_name);
        }
        change.edits.extend(consequences);
        change
    }

    /// An item as it will be once a change has set its values.
    pub(super) fn value_after<T: Param>(&self, item: &ParamPath, change: &Change) -> Option<T> {
        let mut value = self.value(item).cloned();
        for edit in &change.edits {
            let Edit::Set(path, new) = edit else { continue };
            if path == item {
                value = Some(new.clone());
            } else if let Some(inside) = path.strip_prefix(&item[..]) {
                *value.as_mut()?.get_mut(inside)? = new.clone();
            }
        }
        T::from_value(&value?)
    }

    /// The edits that make an effect wait if a change makes a rule the first to play it.
    fn waiting_edits(&self, rule: &ParamPath, change: &Change) -> Vec<Edit> {
        let Some(edited) = self.value_after(rule, change) else {
            return Vec::new();
        };

        let scene = self.scene();
        let mut edits = Vec::new();
        for (name, effect) in scene.effects.iter() {
            if !effect.waits && plays(&edited, name) && !scene.rules.values().any(|rule| plays(rule, name)) {
                edits.push(Edit::set(ItemKind::Effect.path(name).child(key!(Effect.waits)), &true));
            }
        }
        edits
    }

    /// The renames of the transitions that are named after a state, for when the state gets a new name.
    fn transition_renames(&self, state: &ParamPath, new_name: &str) -> Vec<Edit> {
        let list = ItemKind::Transition.slot_in(&state.parent().parent());
        let Some(Value::Named(transitions)) = self.value(&list) else {
            return Vec::new();
        };

        let mut renames = Vec::new();
        for (name, value) in transitions {
            let Some(mut edited) = Transition::from_value(value) else {
                continue;
            };
            for end in [&mut edited.source, &mut edited.target] {
                if end == state.name() {
                    new_name.clone_into(end);
                }
            }
            let rename = self.transition_rename(&list.child(name), &edited, &renames);
            renames.extend(rename);
        }
        renames
    }

    /// The rename that an edited transition needs, if any. It avoids the names that the `planned` edits give out.
    pub(super) fn transition_rename(&self, path: &ParamPath, edited: &Transition, planned: &[Edit]) -> Option<Edit> {
        let present = Transition::from_value(self.value(path)?)?;
        if !is_named_after_ends(path.name(), &present) || transition_name(edited) == transition_name(&present) {
            return None;
        }

        let name = first_free_name(&transition_name(edited), |name| {
            let is_planned = planned
                .iter()
                .any(|edit| matches!(edit, Edit::Rename(_, taken) if taken == name));
            !is_planned && (name == path.name() || self.value(&path.parent().child(name)).is_none())
        });
        (name != path.name()).then(|| Edit::Rename(path.clone(), name))
    }
}

impl Change {
    /// The path that an item has once this change has renamed it.
    pub fn path_after(&self, item: &ParamPath) -> ParamPath {
        let renamed = self.edits.iter().find_map(|edit| {
            let Edit::Rename(old, name) = edit else { return None };
            (old == item).then(|| item.parent().child(name))
        });
        renamed.unwrap_or_else(|| item.clone())
    }

    /// The items that this change gives values to, each once.
    pub(super) fn items_set(&self) -> Vec<ParamPath> {
        let mut items = Vec::new();
        for edit in &self.edits {
            if let Edit::Set(path, _) = edit {
                items.push(ItemKind::around(path));
            }
        }
        items.sort();
        items.dedup();
        items
    }
}

fn plays(rule: &Rule, effect_name: &str) -> bool {
    let mut actions = rule.then.iter();
    actions.any(|action| matches!(action, RuleAction::Play { effect, .. } if effect == effect_name))
}
