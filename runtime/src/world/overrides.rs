//! Overriding parameters while a world runs, for one character, for one body or for the scene.

use std::sync::Arc;

use feelwright_params::{Param, ParamPath, Value};
use feelwright_physics::{BodyHandle, BodyKind};

use super::World;
use super::characters::Member;
use super::command_error::CommandError;
use crate::build::{Overrides, Settings};
use crate::character::CharacterHandle;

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
    pub(super) fn set_override(&mut self, full_path: &str, value: &str) -> Result<(), CommandError> {
        let full_path: ParamPath = full_path.parse().map_err(CommandError::invalid_value)?;
        let (scope, path) = self.scope_of(&full_path)?;
        self.check_overridable(&full_path)?;

        match scope {
            Scope::Character(handle) => {
                let Member {
                    base, asset, overrides, ..
                } = &self.state.characters.resolve(handle)?.item;
                let build = |from: &Arc<_>, overrides: &_| self.settings.overridden_character(from, overrides);
                let (overrides, asset) = add_override(overrides, path, value, [base, asset], build)?;
                self.character_system().set_overrides(handle, overrides, Some(asset));
            }
            Scope::Body(handle) => {
                let body = &self.state.bodies.resolve(handle)?.item;
                let build = |from: &_, overrides: &_| self.settings.overridden_body(from, overrides);
                let (overrides, _) = add_override(&body.overrides, path, value, [&body.base, &body.asset], build)?;
                self.body_system().set_overrides(handle, overrides);
            }
            Scope::Scene => {
                let SettingsSource { authored, overrides } = &self.source;
                let build = |from: &Settings, overrides: &_| from.overridden(overrides, &self.settings);
                let (overrides, settings) = add_override(overrides, path, value, [authored, &self.settings], build)?;
                self.source.overrides = overrides;
                self.switch_to(settings);
            }
        }
        Ok(())
    }

    /// Ends the overrides at a path and under it. It is no error if there are none, as after a respawn.
    pub(super) fn restore_override(&mut self, full_path: &str) -> Result<(), CommandError> {
        let full_path: ParamPath = full_path.parse().map_err(CommandError::invalid_value)?;
        let (scope, path) = self.scope_of(&full_path)?;

        match scope {
            Scope::Character(handle) => self.restore_character(handle, &path)?,
            Scope::Body(handle) => self.restore_body(handle, &path)?,

            // A whole list covers each of its items.
            Scope::Scene if path[..] == ["characters"] => {
                let handles: Vec<_> = self.state.characters.iter().map(|entry| entry.handle).collect();
                for handle in handles {
                    self.restore_character(handle, &ParamPath::default())?;
                }
            }
            Scope::Scene if path[..] == ["bodies"] => {
                let handles: Vec<_> = self.state.bodies.entries().iter().map(|entry| entry.handle).collect();
                for handle in handles {
                    self.restore_body(handle, &ParamPath::default())?;
                }
            }
            Scope::Scene => _ = remove_overrides(&self.source.overrides, &path, self.settings.scene())?,
        }

        // A copy may have its template's name, and then the path means both.
        let kept = self.source.overrides.without(&full_path);
        if kept.as_slice().len() < self.source.overrides.as_slice().len() {
            self.source.overrides = kept;
            self.switch_to(self.source.build(&self.settings));
        }
        Ok(())
    }

    fn restore_character(&mut self, handle: CharacterHandle, path: &ParamPath) -> Result<(), CommandError> {
        let member = &self.state.characters.resolve(handle)?.item;
        if let Some(overrides) = remove_overrides(&member.overrides, path, member.asset.settings())? {
            let asset = overrides.build_what_fits(|kept| self.settings.overridden_character(&member.base, kept));
            self.character_system().set_overrides(handle, overrides, asset);
        }
        Ok(())
    }

    fn restore_body(&mut self, handle: BodyHandle, path: &ParamPath) -> Result<(), CommandError> {
        let body = &self.state.bodies.resolve(handle)?.item;
        if let Some(overrides) = remove_overrides(&body.overrides, path, body.asset.blueprint.body())? {
            self.body_system().set_overrides(handle, overrides);
        }
        Ok(())
    }

    /// What a path leads into, and the rest of the path from there.
    fn scope_of(&self, path: &ParamPath) -> Result<(Scope, ParamPath), CommandError> {
        match &path[..] {
            [list, name, rest @ ..] if list == "bodies" => {
                Ok((Scope::Body(self.state.bodies.find(name)?), ParamPath::new(rest)))
            }

            // A name that is not in the world can still be a template's, which stands for all of its copies.
            [list, name, rest @ ..] if list == "characters" => {
                let is_template = self
                    .settings
                    .character_asset(name)
                    .is_some_and(|asset| asset.settings().waits);
                if is_template && self.state.characters.named(name).is_none() {
                    return Ok((Scope::Scene, path.clone()));
                }
                Ok((
                    Scope::Character(self.state.characters.find(name)?),
                    ParamPath::new(rest),
                ))
            }
            _ => Ok((Scope::Scene, path.clone())),
        }
    }

    /// Refuses a value that only says how something starts, and names the command that does what was meant.
    fn check_overridable(&self, path: &ParamPath) -> Result<(), CommandError> {
        let is_kinematic = |name: &str| {
            let entry = self.state.bodies.entries().named(name);
            entry.is_some_and(|entry| entry.item.asset.blueprint.body().kind == BodyKind::Kinematic)
        };

        let names: Vec<&str> = path.iter().map(String::as_str).collect();
        let advice = match names[..] {
            ["tick_rate" | "takes" | "targets", ..] => "cannot change while a world runs",
            ["characters" | "bodies", _] => "is a whole item; go on to one of its fields",
            ["characters", _, "waits"] => "only says how a run starts; use SpawnCharacter or RemoveCharacter",
            ["characters", _, "position" | "facing", ..] => "only says how a run starts; use PlaceCharacter",
            ["bodies", _, "position" | "rotation", ..] => "only says how a run starts; use PlaceBody",
            ["bodies", name, "velocity" | "angular_velocity", ..] if !is_kinematic(name) => {
                "only says how a run starts; use SetVelocity or SetAngularVelocity"
            }
            _ => return Ok(()),
        };
        Err(CommandError::not_applicable(format!("`{path}` {advice}")))
    }
}

/// Adds an override to a list, and builds something under the result. `current` is `base` under the list as it is.
fn add_override<From, Built>(
    overrides: &Overrides,
    path: ParamPath,
    value: &str,
    [base, current]: [&From; 2],
    build: impl Fn(&From, &Overrides) -> Result<Built, String>,
) -> Result<(Overrides, Built), CommandError> {
    // The new value can usually be laid over what there is. The cost then does not grow with the list.
    let built = if overrides.has_parts_at(&path) {
        let kept = overrides.without(&path).those_that_fit(|kept| build(base, kept));
        build(base, &kept.with(path.clone(), value))
    } else {
        build(current, &Overrides::default().with(path.clone(), value))
    };
    Ok((overrides.with(path, value), built.map_err(CommandError::invalid_value)?))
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

    if path.is_empty() {
        return Ok(None);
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
