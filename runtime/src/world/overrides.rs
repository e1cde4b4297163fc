//! Overriding parameters while a world runs, for one character, for one body or for the scene.

use feelwright_params::{Param, ParamPath, Value};
use feelwright_physics::BodyHandle;

use super::World;
use super::command_error::CommandError;
use crate::build::{Overrides, Settings};
use crate::character::CharacterHandle;

/// The fields of a scene that cannot be overridden. Clocks count on the first, and the rest are not simulated.
const FIXED_FIELDS: [&str; 3] = ["tick_rate", "takes", "targets"];

/// What the settings that a world runs under are made from.
#[derive(Clone, Debug)]
pub(super) struct SettingsSource {
    /// The settings that the world was given last.
    pub authored: Settings,
    /// The overrides that hold for the whole scene.
    pub overrides: Overrides,
}

impl SettingsSource {
    pub fn new(authored: &Settings) -> Self {
        Self {
            authored: authored.clone(),
            overrides: Overrides::default(),
        }
    }

    /// The authored settings under the overrides that fit them. What those leave alone is shared with `similar`.
    pub fn build(&self, similar: &Settings) -> Settings {
        let overridden = self
            .overrides
            .build_what_fits(|overrides| self.authored.overridden(overrides, similar));
        overridden.unwrap_or_else(|| self.authored.clone())
    }
}

/// What a path leads into.
enum Scope {
    Character(CharacterHandle),
    Body(BodyHandle),
    Scene,
}

impl World {
    /// Overrides the parameter at a path, or changes nothing if the result could not be built.
    pub(super) fn set_override(&mut self, path: &str, value: &str) -> Result<(), CommandError> {
        let (scope, path) = self.scope_of(path)?;
        if path.is_empty() {
            return Err(CommandError::invalid_value(
                "the path must go on to one of that item's fields",
            ));
        }

        match scope {
            Scope::Character(handle) => {
                let member = &self.state.characters.resolve(handle)?.item;
                let build = |overrides: &Overrides| self.settings.overridden_character(&member.base, overrides);
                let (overrides, asset) = add_override(&member.overrides, path, value, build)?;
                self.character_system().set_overrides(handle, overrides, Some(asset));
            }
            Scope::Body(handle) => {
                let body = &self.state.bodies.resolve(handle)?.item;
                let build = |overrides: &Overrides| self.settings.overridden_body(&body.base, overrides);
                let (overrides, _) = add_override(&body.overrides, path, value, build)?;
                self.body_system().set_overrides(handle, overrides);
            }
            Scope::Scene => {
                let build = |overrides: &Overrides| self.source.authored.overridden(overrides, &self.settings);
                let (overrides, settings) = add_override(&self.source.overrides, path, value, build)?;
                self.source.overrides = overrides;
                self.switch_to(settings);
            }
        }
        Ok(())
    }

    /// Ends the overrides at a path and under it. It is no error if there are none, as after a respawn.
    pub(super) fn restore_override(&mut self, path: &str) -> Result<(), CommandError> {
        let (scope, path) = self.scope_of(path)?;

        match scope {
            Scope::Character(handle) => {
                let member = &self.state.characters.resolve(handle)?.item;
                if let Some(overrides) = remove_overrides(&member.overrides, &path, member.asset.settings())? {
                    let asset =
                        overrides.build_what_fits(|kept| self.settings.overridden_character(&member.base, kept));
                    self.character_system().set_overrides(handle, overrides, asset);
                }
            }
            Scope::Body(handle) => {
                let body = &self.state.bodies.resolve(handle)?.item;
                if let Some(overrides) = remove_overrides(&body.overrides, &path, body.asset.blueprint.body())? {
                    self.body_system().set_overrides(handle, overrides);
                }
            }
            Scope::Scene => {
                if let Some(overrides) = remove_overrides(&self.source.overrides, &path, self.settings.scene())? {
                    self.source.overrides = overrides;
                    self.switch_to(self.source.build(&self.settings));
                }
            }
        }
        Ok(())
    }

    /// What a path leads into, and the rest of the path from there.
    fn scope_of(&self, path: &str) -> Result<(Scope, ParamPath), CommandError> {
        let path: ParamPath = path.parse().map_err(CommandError::invalid_value)?;
        match &path[..] {
            [field, ..] if FIXED_FIELDS.contains(&field.as_str()) => Err(CommandError::not_applicable(format!(
                "`{field}` cannot change while a world runs"
            ))),
            [list, name, rest @ ..] if list == "bodies" => {
                Ok((Scope::Body(self.state.bodies.find(name)?), ParamPath::new(rest)))
            }

            // A name that is not in the world can still be a template's, which stands for all of its copies.
            [list, name, rest @ ..] if list == "characters" => match self.state.characters.find(name) {
                Ok(handle) => Ok((Scope::Character(handle), ParamPath::new(rest))),
                Err(_) if self.settings.character_asset(name).is_some() => Ok((Scope::Scene, path)),
                Err(error) => Err(error),
            },
            _ => Ok((Scope::Scene, path)),
        }
    }
}

/// Adds an override to a list, and builds something under the result.
fn add_override<T>(
    overrides: &Overrides,
    path: ParamPath,
    value: &str,
    build: impl Fn(&Overrides) -> Result<T, String>,
) -> Result<(Overrides, T), CommandError> {
    let extended = overrides.with(path.clone(), value);
    let error = match build(&extended) {
        Ok(built) => return Ok((extended, built)),
        Err(message) => CommandError::invalid_value(message),
    };

    // The fault may lie with an earlier override, which a reload has left without its parameter. That one is dropped.
    let fitting = overrides.those_that_fit(&build);
    if fitting.as_slice().len() == overrides.as_slice().len() {
        return Err(error);
    }
    let extended = fitting.with(path, value);
    let built = build(&extended).map_err(CommandError::invalid_value)?;
    Ok((extended, built))
}

/// The list without the overrides at a path and under it, or `None` if it has none there. The path must then lead to
/// something in `settings`, so that a misspelt one is not passed over.
fn remove_overrides(
    overrides: &Overrides,
    path: &ParamPath,
    settings: &impl Param,
) -> Result<Option<Overrides>, CommandError> {
    let kept = overrides.without(path);
    if kept.as_slice().len() < overrides.as_slice().len() {
        return Ok(Some(kept));
    }

    if let Some(whole) = overrides.as_slice().iter().find(|each| path.starts_with(&each.path)) {
        let message = format!("`{}` was overridden whole, so restore all of it", whole.path);
        return Err(CommandError::not_applicable(message));
    }

    // The last name may pick one number of a vector.
    let values = settings.to_value();
    let mut parent = &values;
    for name in path.iter() {
        match parent.child(name) {
            Some(child) => parent = child,
            None if matches!(parent, Value::Vector(_)) => break,
            None => return Err(CommandError::unknown_name("field", name, parent.names().into_iter())),
        }
    }
    Ok(None)
}
