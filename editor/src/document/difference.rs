//! The values in which two scenes differ.

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::Scene;

use super::wording::{change_words, field_words};
use super::{Edit, ItemKind};

/// One value that differs between two scenes.
pub struct Difference {
    pub path: ParamPath,
    /// `None` if the old scene lacks the item.
    old: Option<Value>,
    /// `None` if the new scene lacks the item.
    new: Option<Value>,
    /// What the inspector calls the value within its item, such as "Exit time".
    pub label: String,
    /// Both values as the inspector shows them, such as "0.5 → 0.8 m", or a word if they are too long for that.
    pub summary: String,
}

impl Difference {
    /// The difference at a path between the values of two scenes.
    pub(super) fn new(path: ParamPath, old_scene: &Value, new_scene: &Value) -> Self {
        let old = old_scene.get(&path);
        let new = new_scene.get(&path);
        let summary = match (old, new) {
            (Some(old), Some(new)) => change_words(new_scene, &path, old, new),
            (None, _) => "Added".to_owned(),
            (_, None) => "Removed".to_owned(),
        };
        Self {
            old: old.cloned(),
            new: new.cloned(),
            label: field_words(new_scene, &path),
            summary,
            path,
        }
    }

    /// The edit that brings the old value back.
    pub fn reversal(&self) -> Edit {
        match &self.old {
            Some(old) => Edit::Set(self.path.clone(), old.clone()),
            None => Edit::Remove(self.path.clone()),
        }
    }

    pub(super) fn old(&self) -> Option<&Value> {
        self.old.as_ref()
    }

    pub(super) fn new_value(&self) -> Option<&Value> {
        self.new.as_ref()
    }
}

/// A scene's values that bear on a run: those that are simulated, and the camera's.
pub fn played_values(scene: &Scene) -> Value {
    let mut values = scene.simulated_values();
    if let Some(camera) = values.get_mut(&ItemKind::Camera.slot()) {
        *camera = scene.camera.to_value();
    }
    values
}

/// The differences that bear on a run. Those in how the editor lays things out are left aside.
pub fn differences(old: &Scene, new: &Scene) -> Vec<Difference> {
    let paths = differing_paths(&played_values(old), &played_values(new), ParamPath::default());
    let old = old.without_takes().to_value();
    let new = new.without_takes().to_value();
    let describe = |path| Difference::new(path, &old, &new);
    paths.into_iter().map(describe).collect()
}

/// The deepest paths at which two values differ, given the path that both are at.
pub(super) fn differing_paths(old: &Value, new: &Value, path: ParamPath) -> Vec<ParamPath> {
    let mut found = Vec::new();
    collect_paths(old, new, path, &mut found);
    found
}

/// The deepest paths at which two values differ.
pub fn changed_paths(old: &Value, new: &Value) -> Vec<ParamPath> {
    let mut paths = Vec::new();
    collect_paths(old, new, ParamPath::default(), &mut paths);
    paths
}

/// Adds the deepest paths at which two values differ.
fn collect_paths(old: &Value, new: &Value, path: ParamPath, found: &mut Vec<ParamPath>) {
    // Saving a sample moves its files into a folder, which changes nothing that runs.
    let is_moved_file =
        matches!((old, new), (Value::File(old), Value::File(new)) if old.is_relative() && new.ends_with(old));
    if old == new || is_moved_file {
        return;
    }

    // Only values with the same named parts can be compared part by part.
    let is_other_variant = matches!((old, new), (Value::Variant(old, _), Value::Variant(new, _)) if old != new);
    let has_parts = matches!(old, Value::Record(_) | Value::Named(_) | Value::Variant(..));
    if is_other_variant || !has_parts {
        found.push(path);
        return;
    }

    let removed = old.names().into_iter().filter(|name| new.child(name).is_none());
    for name in new.names().into_iter().chain(removed) {
        match old.child(name).zip(new.child(name)) {
            Some((old, new)) => collect_paths(old, new, path.child(name), found),
            None => found.push(path.child(name)),
        }
    }
}
