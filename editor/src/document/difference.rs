//! The values in which two scenes differ.

use feelwright_params::{Declared, Kind, Param, ParamPath, Value};
use feelwright_runtime::Scene;

use super::{Edit, ItemKind};
use crate::io::paths;

/// One value that differs between two scenes.
pub struct Difference {
    pub path: ParamPath,
    /// `None` if the old scene lacks the item.
    old: Option<Value>,
    /// `None` if the new scene lacks the item.
    new: Option<Value>,
    kind: Option<&'static Kind>,
}

impl Difference {
    /// The edit that brings the old value back.
    pub fn reversal(&self) -> Edit {
        match &self.old {
            Some(old) => Edit::Set(self.path.clone(), old.clone()),
            None => Edit::Remove(self.path.clone()),
        }
    }

    /// The two values as a file has them, such as "0.5 → 0.8", or a word if they are too long for that.
    pub fn summary(&self) -> String {
        let Some(old) = &self.old else {
            return "Added".to_owned();
        };
        let Some(new) = &self.new else {
            return "Removed".to_owned();
        };
        match self.short_text(old).zip(self.short_text(new)) {
            Some((old, new)) => format!("{old} → {new}"),
            None => "Changed".to_owned(),
        }
    }

    fn short_text(&self, value: &Value) -> Option<String> {
        match value {
            Value::Number(number) => Some(number.to_string()),
            Value::Variant(name, _) => Some((*name).to_owned()),
            Value::File(file) => Some(paths::file_name(file)),
            Value::List(_) => None,
            _ => Some(self.kind?.written(value)),
        }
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
    let mut paths = Vec::new();
    collect_paths(
        &played_values(old),
        &played_values(new),
        ParamPath::default(),
        &mut paths,
    );

    let old = old.without_takes().to_value();
    let new = new.without_takes().to_value();
    let describe = |path: ParamPath| Difference {
        old: old.get(&path).cloned(),
        new: new.get(&path).cloned(),
        kind: Scene::record().describe(&new, &path).map(|(_, kind)| kind),
        path,
    };
    paths.into_iter().map(describe).collect()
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
