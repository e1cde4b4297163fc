//! Deciding which edits go into the active variant, and which to the base.

use feelwright_params::{Declared, Named, ParamPath, Role, Value};
use feelwright_runtime::Scene;

use super::values_path;
use crate::document::difference::differing_paths;
use crate::document::{Change, Edit, Project, key};

impl Project {
    /// The edits to the documents that a change comes to, given the active variant.
    ///
    /// A change that adds, removes or renames anything goes to the base as a whole, since its parts belong together.
    pub(in crate::document) fn route_change(&self, change: Change) -> Change {
        let Some((name, view)) = self.active_variant().zip(self.variants.view()) else {
            return change;
        };
        if !change.edits.iter().all(|edit| only_changes_values(edit, &view.value)) {
            let edits = change.edits.into_iter().map(|edit| self.without_overrides(edit));
            return Change {
                label: change.label,
                edits: edits.collect(),
            };
        }

        // An edit may set a whole record, of which only the parts that differ count.
        let mut edited = view.value.clone();
        let mut held_paths = Vec::new();
        let mut edits = Vec::new();
        for edit in change.edits {
            match edit {
                Edit::Set(path, new) if !is_beside_the_run(&path) => {
                    let Some(old) = edited.get_mut(&path) else { continue };
                    let changed_paths = differing_paths(old, &new, path);
                    *old = new;
                    for path in changed_paths {
                        if can_hold(&edited, &path) {
                            held_paths.push(path);
                        } else if let Some(value) = edited.get(&path) {
                            edits.push(Edit::Set(path, value.clone()));
                        }
                    }
                }
                other => edits.push(other),
            }
        }

        let mut label = change.label;
        if !held_paths.is_empty() {
            edits.push(Edit::set(
                values_path(name),
                &self.values_holding(name, &edited, &held_paths),
            ));
            label = format!("{label} in {name}");
        }
        Change { label, edits }
    }

    /// A variant's values, changed so that they give some paths the values that those have in `edited`.
    fn values_holding(&self, name: &str, edited: &Value, paths: &[ParamPath]) -> Named<String> {
        // A parameter inside a value that the variant replaces whole, such as a shape, is written with that value.
        let outermost = |path| self.active_override(path).map_or(path, |around| &around.path[..]);
        let rewritten: Vec<_> = paths.iter().map(|path| ParamPath::new(outermost(path))).collect();

        // A value that is the base's again needs no entry.
        let mut fresh = Named::default();
        for path in &rewritten {
            let Some((base, new)) = self.base_value(path).zip(edited.get(path)) else {
                continue;
            };
            for path in differing_paths(base, new, path.clone()) {
                if let Some(text) = written(edited, &path) {
                    fresh.insert(path.to_string(), text);
                }
            }
        }

        // Entries keep their places, so that the file changes as little as it can.
        let is_rewritten = |path: ParamPath| rewritten.iter().any(|around| path.starts_with(around));
        let mut values = Named::default();
        let variant = self.open.scene.variants.get(name);
        for (key, text) in variant.into_iter().flat_map(|variant| variant.values.iter()) {
            if fresh.get(key).is_some() || !key.parse().is_ok_and(is_rewritten) {
                values.insert(key, text.clone());
            }
        }
        for (key, text) in fresh.iter() {
            values.insert(key, text.clone());
        }
        values
    }

    /// An edit for the base, with the base's values in place of any that it only copied from the active variant.
    fn without_overrides(&self, mut edit: Edit) -> Edit {
        if let Edit::Set(path, value) = &mut edit
            && let Some(name) = self.active_variant()
        {
            for difference in self.overrides(name).iter().flat_map(|each| &each.difference) {
                if let Some(inside) = difference.path.strip_prefix(&path[..])
                    && let Some(part) = value.get_mut(inside)
                    && Some(&*part) == self.value(&difference.path)
                    && let Some(base) = self.base_value(&difference.path)
                {
                    part.clone_from(base);
                }
            }
        }
        edit
    }
}

/// Whether an edit leaves the scene with the same items and entries.
fn only_changes_values(edit: &Edit, scene: &Value) -> bool {
    match edit {
        Edit::Set(path, _) if is_beside_the_run(path) => true,
        Edit::Set(path, new) => scene.get(path).is_some_and(|old| has_same_entries(old, new)),
        Edit::SetBase(..)
        | Edit::SetIn(..)
        | Edit::Remove(_)
        | Edit::Delete(_)
        | Edit::Rename(..)
        | Edit::Link(..)
        | Edit::AddAsText { .. }
        | Edit::Extract(..) => false,
    }
}

/// Whether every map that two values share has the same names, in the same order.
fn has_same_entries(old: &Value, new: &Value) -> bool {
    let names = old.names();
    if matches!(old, Value::Named(_)) && names != new.names() {
        return false;
    }
    let mut parts = names
        .into_iter()
        .filter_map(|name| old.child(name).zip(new.child(name)));
    parts.all(|(old, new)| has_same_entries(old, new))
}

/// Whether a path leads into what only measures or compares runs, which all variants share.
pub(super) fn is_beside_the_run(path: &[String]) -> bool {
    let lists = [
        key!(Scene.takes),
        key!(Scene.targets),
        key!(Scene.tuning),
        key!(Scene.variants),
    ];
    path.first().is_some_and(|list| lists.contains(&list.as_str()))
}

/// Whether a variant can hold the value that a scene has at a path.
///
/// The editor's layout is shared. So are files, since only those that the base names are loaded, watched and exported.
pub(super) fn can_hold(scene: &Value, path: &[String]) -> bool {
    let is_layout = |length| {
        let declaration = Scene::record().describe(scene, &path[..length]);
        declaration.is_some_and(|(field, _)| field.role == Role::Layout)
    };
    let is_shared = is_beside_the_run(path) || (1..=path.len()).any(is_layout);
    !is_shared && scene.get(path).is_some_and(|value| !names_a_file(value))
}

fn names_a_file(value: &Value) -> bool {
    let mut parts = value.names().into_iter().filter_map(|name| value.child(name));
    matches!(value, Value::File(_)) || parts.any(names_a_file)
}

/// The value that a scene has at a path, as a variant writes it.
pub(super) fn written(scene: &Value, path: &[String]) -> Option<String> {
    let (_, kind) = Scene::record().describe(scene, path)?;
    Some(kind.written(scene.get(path)?))
}
