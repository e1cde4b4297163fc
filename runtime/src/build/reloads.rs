//! Hot reloads in takes: what one changed, and changing it again in a replay.
//!
//! A take does not know which version of the files it will be played on: the first, the last, or one that the designer
//! has tuned since. So a value is changed only where the replay finds the other side of the recorded change. Played on
//! the first version or the last, the take repeats the run. A value that has been tuned since stays as it is tuned.

use feelwright_params::{Declared, Kind, Param, ParamPath, Value};
use feelwright_physics::Mask;

use super::camera::check_camera_names;
use super::overrides::first_message;
use super::settings::Settings;
use crate::replay::commands::{Reload, ReloadedValue};
use crate::replay::{Command, Take};
use crate::scene::Scene;

impl Settings {
    /// The reload that leads from these settings to `new`.
    pub(crate) fn reload_to(&self, new: &Self) -> Reload {
        let [before, after] = [self, new].map(Self::reloadable_values);
        let mut reload = Reload::default();
        let mut add = |path: &ParamPath, kind: &Kind, before: &Value, after: &Value| {
            reload.values.push(ReloadedValue {
                path: path.to_string(),
                before: kind.written(before),
                after: kind.written(after),
            });
        };
        visit_changes(&ParamPath::default(), &Scene::kind(), &before, &after, &mut add);
        reload
    }

    /// These settings after a recorded reload. They are built whole, as the reload's were.
    pub(crate) fn reloaded(&self, reload: &Reload) -> Result<Self, String> {
        let mut values = self.reloadable_values();
        for change in &reload.values {
            self.exchange(&mut values, &change.path, &change.before, &change.after)?;
        }
        self.with_values(&values)
    }

    fn reloadable_values(&self) -> Value {
        self.scene().simulated_values()
    }

    /// Changes the value at a path to `new`, if it is `expected`. Returns whether it was.
    fn exchange(&self, values: &mut Value, path: &str, expected: &str, new: &str) -> Result<bool, String> {
        let path: ParamPath = path.parse()?;
        let Some(found) = values.get(&path).cloned() else {
            return Ok(false);
        };

        // Texts are compared by what they are read as, so that a file's folder does not count.
        self.assign(Scene::record(), values, &path, expected)?;
        let is_as_expected = values.get(&path) == Some(&found);
        if is_as_expected {
            self.assign(Scene::record(), values, &path, new)?;
        } else if let Some(value) = values.get_mut(&path) {
            *value = found;
        }
        Ok(is_as_expected)
    }

    fn with_values(&self, values: &Value) -> Result<Self, String> {
        let mut scene = Scene::from_value(values).expect("an assignment keeps each value's kind");
        scene.camera.clone_from(&self.scene().camera);
        scene.budget.clone_from(&self.scene().budget);

        // A reload does not record the camera, which may name a character or a layer that this version lacks.
        if !check_camera_names(&scene).is_empty() {
            scene.camera.character.clear();
            scene.camera.collision.mask = Mask::All;
        }
        Self::build(&scene, &mut self.loader()).map_err(first_message)
    }
}

impl Take {
    /// The settings to start a replay from: `settings`, with the edits undone that were hot reloaded while the take was
    /// recorded. Returns `None` if there is nothing to undo, or if the scene would no longer run.
    pub fn settings_at_start(&self, settings: &Settings) -> Option<Settings> {
        let reloads = self.commands.iter().rev().filter_map(|timed| match &timed.command {
            Command::Reload(reload) => Some(reload),
            _ => None,
        });
        let mut changes = reloads.flat_map(|reload| &reload.values).peekable();
        changes.peek()?;

        let mut values = settings.reloadable_values();
        let mut has_changed = false;
        for change in changes {
            has_changed |= settings
                .exchange(&mut values, &change.path, &change.after, &change.before)
                .ok()?;
        }
        has_changed.then(|| settings.with_values(&values).ok())?
    }
}

/// Visits the smallest parts that differ between two values of a kind, each with its path, its kind and both of its
/// values. A map whose names differ counts as one part.
pub(super) fn visit_changes(
    path: &ParamPath,
    kind: &Kind,
    before: &Value,
    after: &Value,
    visit: &mut dyn FnMut(&ParamPath, &Kind, &Value, &Value),
) {
    if before == after {
        return;
    }

    if let (Kind::Named(entry_kind), Value::Named(old), Value::Named(new)) = (kind, before, after)
        && before.names() == after.names()
    {
        for ((name, old), (_, new)) in old.iter().zip(new) {
            visit_changes(&path.child(name), entry_kind, old, new, visit);
        }
    } else if let Some((record, other)) = kind.record_of(before).zip(kind.record_of(after))
        && record.name == other.name
    {
        for field in &record.fields {
            if let Some((old, new)) = before.child(field.name).zip(after.child(field.name)) {
                visit_changes(&path.child(field.name), &field.kind, old, new, visit);
            }
        }
    } else {
        visit(path, kind, before, after);
    }
}
