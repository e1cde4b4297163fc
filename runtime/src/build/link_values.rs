//! A scene's values as the live link compares, sends and builds them. None of this reads a file.

use feelwright_params::{Declared, Kind, Param, ParamPath, Value, read_unchecked};

use super::overrides::first_message;
use super::reloads::visit_changes;
use super::settings::Settings;
use crate::replay::ValueChange;
use crate::scene::Scene;

/// The values of a scene that a game plays by: those that are simulated, and the camera's.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayedValues(Value);

impl PlayedValues {
    /// The values of a scene.
    pub fn of(scene: &Scene) -> Self {
        let mut values = scene.simulated_values();
        if let Some(camera) = values.get_mut(&ParamPath::new(["camera"])) {
            *camera = scene.camera.to_value();
        }
        Self(values)
    }

    /// The values that some changes make of an empty scene's.
    pub fn from_changes(changes: &[ValueChange], settings: &Settings) -> Result<Self, String> {
        Self::of(&Scene::default()).changed(changes, settings)
    }

    /// The changes that [`Self::from_changes`] makes these values of.
    pub fn to_changes(&self) -> Vec<ValueChange> {
        Self::of(&Scene::default()).changes_to(self)
    }

    /// The changes that lead from these values to others.
    pub fn changes_to(&self, new: &Self) -> Vec<ValueChange> {
        let mut changes = Vec::new();
        let mut add = |path: &ParamPath, kind: &Kind, _: &Value, after: &Value| {
            changes.push(ValueChange {
                path: path.to_vec(),
                text: kind.written(after),
            });
        };
        visit_changes(&ParamPath::default(), &Scene::kind(), &self.0, &new.0, &mut add);
        changes
    }

    /// The names in one of the scene's lists, such as `bodies`.
    pub fn names_in(&self, list: &str) -> Vec<&str> {
        self.0.child(list).map(Value::names).unwrap_or_default()
    }

    /// These values after some changes. A file that those name is looked for among the ones that `settings` have loaded.
    fn changed(mut self, changes: &[ValueChange], settings: &Settings) -> Result<Self, String> {
        for ValueChange { path, text } in changes {
            let in_path = |cause: &str| format!("{}: {cause}", ParamPath::new(path));
            let missing = || in_path("the scene has no such parameter");
            let (_, kind) = Scene::record().describe(&self.0, path).ok_or_else(missing)?;

            // The text leaves out whatever is at its default, so it is not read over the old value.
            let mut value = kind.blank();
            if let Some(cause) = read_unchecked(kind, text, &mut value).first() {
                return Err(in_path(cause));
            }
            *self.0.get_mut(path).ok_or_else(missing)? = value;
        }

        // A file's name is in quotes, and the walk is slow.
        if changes.iter().any(|change| change.text.contains('"')) {
            Scene::record().walk(&mut self.0, &mut |_, _, leaf| {
                if let Value::File(file) = leaf
                    && let Some(loaded) = settings.assets().closest_file(file)
                {
                    loaded.clone_into(file);
                }
            });
        }
        Ok(self)
    }

    /// Builds these values with the files that `settings` have loaded.
    pub fn build(&self, settings: &Settings) -> Result<Settings, String> {
        let mut scene = Scene::from_value(&self.0).ok_or("the values do not fit their declarations")?;
        scene.budget.clone_from(&settings.scene().budget);
        Settings::build(&scene, &mut settings.loader()).map_err(first_message)
    }
}

impl Settings {
    /// These settings after some changes. They are built whole, as a hot reload's are.
    pub(crate) fn changed(&self, changes: &[ValueChange]) -> Result<Self, String> {
        PlayedValues::of(self.scene()).changed(changes, self)?.build(self)
    }
}
