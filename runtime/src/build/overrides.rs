//! Building a character, a body or a whole scene again with some of its values overridden, while a world runs.

use std::path::Path;
use std::sync::Arc;

use feelwright_math::{DecodeError, Decoder, Encoder, Persist, layout};
use feelwright_params::{Declared, Finding, Named, ParamPath, Record, Value, assign};

use super::bodies::BodyAsset;
use super::characters::{build_character, ragdoll_material};
use super::settings::Settings;
use super::validate::{check_controller, check_ragdoll};
use crate::character::CharacterAsset;
use crate::load::Loader;

/// The values that commands have overridden in one character, in one body or in a scene, in the order in which they
/// were given. Each path starts at that thing. A clone shares the list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides(Option<Arc<[Override]>>);

#[derive(Clone, Debug)]
pub(crate) struct Override {
    pub path: ParamPath,
    /// The value, as it would be written in a file.
    pub value: String,
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        self.as_slice().is_empty()
    }

    pub fn as_slice(&self) -> &[Override] {
        self.0.as_deref().unwrap_or_default()
    }

    /// These overrides and one more, which replaces any at its path or under it.
    pub fn with(&self, path: ParamPath, value: &str) -> Self {
        let mut overrides = self.without(&path).as_slice().to_vec();
        overrides.push(Override {
            path,
            value: value.to_owned(),
        });
        Self(Some(overrides.into()))
    }

    /// These overrides, apart from those at a path or under it.
    pub fn without(&self, path: &[String]) -> Self {
        let kept = self.as_slice().iter().filter(|each| !each.path.starts_with(path));
        Self(Some(kept.cloned().collect()))
    }

    /// Builds something under as many of these overrides as still fit it, after its authored values were edited.
    /// Returns `None` if none does. One that does not fit stays in the list, in case a later edit lets it fit again.
    pub fn build_what_fits<T>(&self, build: impl Fn(&Self) -> Result<T, String>) -> Option<T> {
        if self.is_empty() {
            return None;
        }
        if let Ok(built) = build(self) {
            return Some(built);
        }

        let fitting = self.those_that_fit(&build);
        build(&fitting).ok().filter(|_| !fitting.is_empty())
    }

    /// The overrides under which something can be built, tried one after another.
    pub fn those_that_fit<T>(&self, build: impl Fn(&Self) -> Result<T, String>) -> Self {
        if build(self).is_ok() {
            return self.clone();
        }

        let mut fitting = Self::default();
        for each in self.as_slice() {
            let candidate = fitting.with(each.path.clone(), &each.value);
            if build(&candidate).is_ok() {
                fitting = candidate;
            }
        }
        fitting
    }

    /// Whether some of what is at a path has been overridden piece by piece: under the path, or as a record's fields.
    /// A new override there ends those, although its own value may not cover them.
    pub fn has_parts_at(&self, path: &[String]) -> bool {
        let mut replaced = self.as_slice().iter().filter(|each| each.path.starts_with(path));
        replaced.any(|each| each.path.len() > path.len() || each.value.contains(':'))
    }

    fn mentions(&self, field: &str) -> bool {
        self.as_slice().iter().any(|each| each.path[0] == field)
    }
}

impl Persist for Overrides {
    const LAYOUT: u64 = layout("Overrides", &[]);

    fn encode(&self, encoder: &mut Encoder) {
        self.as_slice().len().encode(encoder);
        for Override { path, value } in self.as_slice() {
            encoder.list(path);
            value.encode(encoder);
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let mut overrides = Vec::new();
        for _ in 0..decoder.length()? {
            let path = ParamPath::new(decoder.read::<Vec<String>>()?);
            if path.is_empty() {
                return Err(DecodeError::Malformed);
            }
            let value = decoder.read()?;
            overrides.push(Override { path, value });
        }
        Ok(Self((!overrides.is_empty()).then(|| overrides.into())))
    }
}

impl Settings {
    /// One character under overrides of its own.
    pub(crate) fn overridden_character(
        &self,
        base: &CharacterAsset,
        overrides: &Overrides,
    ) -> Result<CharacterAsset, String> {
        let character = self.assign_all(base.settings(), overrides)?;
        check_controller(self.scene(), &character.controller)?;
        check_ragdoll(self.scene(), &character)?;

        let material = ragdoll_material(self.scene(), &character);
        build_character(&character, &material, &mut self.loader()).map_err(first_message)
    }

    /// One body under overrides of its own.
    pub(crate) fn overridden_body(&self, base: &BodyAsset, overrides: &Overrides) -> Result<BodyAsset, String> {
        let body = self.assign_all(base.blueprint.body(), overrides)?;
        BodyAsset::load(self.scene(), &body, base.origin, &mut self.loader()).map_err(|finding| finding.message)
    }

    /// The whole scene under overrides. What they leave alone is shared with `current`, the settings in use.
    pub(crate) fn overridden(&self, overrides: &Overrides, current: &Self) -> Result<Self, String> {
        let mut scene = self.scene().without_takes();

        // Values are slow to make, so the long lists are set aside unless they are overridden.
        let bodies = take_unless(overrides.mentions("bodies"), &mut scene.bodies);
        let joints = take_unless(overrides.mentions("joints"), &mut scene.joints);
        let characters = take_unless(overrides.mentions("characters"), &mut scene.characters);
        let mut scene = self.assign_all(&scene, overrides)?;
        put_back(bodies, &mut scene.bodies);
        put_back(joints, &mut scene.joints);
        put_back(characters, &mut scene.characters);

        Self::build_checked(scene, self.value_count(), Vec::new(), Some(current), &mut self.loader())
            .map_err(first_message)
    }

    /// A loader of the files that these settings were built with.
    #[doc(hidden)]
    pub fn loader(&self) -> Loader {
        Loader::limited_to(self.assets())
    }

    /// Carries out one assignment, as `--set` does. A file that it names is looked for among those that are loaded.
    pub(super) fn assign(
        &self,
        record: &'static Record,
        values: &mut Value,
        path: &ParamPath,
        text: &str,
    ) -> Result<(), String> {
        let assigned = assign(record, values, &format!("{path}={text}"), Path::new(""))?;

        // A file's name is in quotes, and the walk is slow.
        if !text.contains('"') {
            return Ok(());
        }
        record.walk(values, &mut |leaf_path, _, leaf| {
            if let Value::File(file) = leaf
                && leaf_path.starts_with(&assigned)
                && let Some(loaded) = self.assets().closest_file(file)
            {
                loaded.clone_into(file);
            }
        });
        Ok(())
    }

    fn assign_all<T: Declared>(&self, base: &T, overrides: &Overrides) -> Result<T, String> {
        let mut values = base.to_value();
        for each in overrides.as_slice() {
            self.assign(T::record(), &mut values, &each.path, &each.value)?;
        }
        Ok(T::from_value(&values).expect("an assignment keeps each value's kind"))
    }
}

fn take_unless<T>(is_needed: bool, list: &mut Named<T>) -> Option<Named<T>> {
    if is_needed { None } else { Some(std::mem::take(list)) }
}

fn put_back<T>(taken: Option<Named<T>>, list: &mut Named<T>) {
    if let Some(taken) = taken {
        *list = taken;
    }
}

pub(super) fn first_message(findings: Vec<Finding>) -> String {
    let first = findings.into_iter().next();
    first.map_or_else(String::new, |finding| format!("{}: {}", finding.path, finding.message))
}
