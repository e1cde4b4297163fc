//! Characters as entities.

use bevy::prelude::*;
use feelwright_runtime::commands::{RemoveCharacter, SpawnCharacter};
use feelwright_runtime::moves::MovementMode;
use feelwright_runtime::params::unknown_name;
use feelwright_runtime::{CharacterHandle, CharacterView};

use super::roster::Owner;
use super::{Refused, SceneEntities, refuse};
use crate::convert::facing_of;
use crate::input::{CharacterInput, GraphParameters, HostDriven};
use crate::simulation::Simulation;

/// Makes an entity one of the world's characters. Despawning the entity removes the character, and the other way round.
///
/// The entity's `Transform` is at the character's feet, and faces +Z at rest. It is set in each frame, unless the entity
/// is [`HostDriven`], so teleport a character with the `PlaceCharacter` command. The entity should have no parent.
///
/// A character that no entity has asked for gets one from the plugin.
#[derive(Clone, Component, Debug, Eq, PartialEq, Reflect)]
#[component(immutable)]
#[require(Transform, CharacterInput, GraphParameters)]
#[reflect(Component)]
pub struct Character {
    source: String,
    is_copy: bool,
}

impl Character {
    /// The scene's character of a name, where the scene has it. A template is put in the world under its own name.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            source: name.into(),
            is_copy: false,
        }
    }

    /// A new copy of one of the scene's characters, at the entity's `Transform`.
    pub fn copy_of(template: impl Into<String>) -> Self {
        Self {
            source: template.into(),
            is_copy: true,
        }
    }
}

/// How a [`Character`] was in the last tick. The plugin adds it once the character is in the world.
#[derive(Clone, Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterStatus {
    /// The character's name in the world, which commands take.
    pub name: String,
    /// The name of the scene's character that it is a copy of. For one of the scene's own, that is its own name.
    pub template: String,
    /// The handle with which `Simulation::character_of` gives all else that is known of it.
    pub handle: CharacterHandle,
    /// Its velocity relative to what it stands on, in metres a second.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether its ragdoll has taken it over.
    pub limp: bool,
    /// What decides how it moves.
    pub mode: MovementMode,
}

impl CharacterStatus {
    fn new(view: &CharacterView) -> Self {
        Self {
            name: view.name.to_owned(),
            template: view.like.to_owned(),
            handle: view.handle,
            velocity: view.velocity.into(),
            grounded: view.grounded,
            limp: view.limp,
            mode: view.mode(),
        }
    }
}

/// Where a character's entity is at a moment between two ticks.
pub(crate) fn root_transform(view: &CharacterView, blend: f32) -> Transform {
    let (feet, facing) = view.drawn_root(blend);
    Transform::from_translation(feet.into()).with_rotation(Quat::from_rotation_y(facing.to_radians()))
}

type Waiting = (Without<CharacterStatus>, Without<Refused>);

/// Puts the characters that the game has spawned in the world.
pub(super) fn add_from_game(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut entities: ResMut<SceneEntities>,
    waiting: Query<(Entity, &Character, &Transform), Waiting>,
) {
    for (entity, character, transform) in &waiting {
        let name = if character.is_copy {
            let is_taken = |name: &str| simulation.character(name).is_some();
            entities.characters.new_name(&character.source, is_taken)
        } else {
            character.source.clone()
        };

        let spawned = spawn(&mut simulation, &name, character, transform);
        if let Err(cause) = spawned.and_then(|()| entities.characters.claim(&mut commands, &name, entity)) {
            refuse(&mut commands, entity, cause);
        } else if let Some(view) = simulation.character(&name) {
            commands
                .entity(entity)
                .try_insert((
                    CharacterStatus::new(&view),
                    root_transform(&view, 1.0).with_scale(transform.scale),
                ))
                .try_insert_if_new(Name::new(name));
        }
    }
}

/// Sees to it that the world has a character of a name.
fn spawn(simulation: &mut Simulation, name: &str, character: &Character, transform: &Transform) -> Result<(), String> {
    if simulation.character(name).is_some() {
        return Ok(());
    }

    let source = &character.source;
    let all_authored = &simulation.settings().scene().characters;
    let authored = all_authored.get(source);
    let authored = authored.ok_or_else(|| unknown_name("character", source, all_authored.names()))?;
    let spawn = if character.is_copy {
        SpawnCharacter::new(
            name,
            source,
            transform.translation.into(),
            facing_of(transform.rotation),
        )
    } else {
        SpawnCharacter::new(name, source, authored.position, authored.facing)
    };
    simulation.command(spawn).map_err(|error| error.to_string())
}

/// Gives an entity to each character that has none.
pub(super) fn add_from_world(
    mut commands: Commands,
    simulation: Res<Simulation>,
    mut entities: ResMut<SceneEntities>,
    mut statuses: Query<&mut CharacterStatus>,
) {
    for view in simulation.characters() {
        let status = CharacterStatus::new(&view);
        if let Some(entity) = entities.characters.entity(view.name) {
            // A loaded save game has new handles.
            if let Ok(mut known) = statuses.get_mut(entity) {
                known.set_if_neq(status);
            }
            continue;
        }

        let name = Name::new(view.name.to_owned());
        let entity = commands.spawn((Character::named(view.name), status, name, root_transform(&view, 1.0)));
        entities.characters.insert(view.name, entity.id(), Owner::Plugin);
    }
}

pub(super) fn remove(
    removed: On<Remove, Character>,
    mut commands: Commands,
    mut entities: ResMut<SceneEntities>,
    simulation: Option<ResMut<Simulation>>,
) {
    commands
        .entity(removed.entity)
        .try_remove::<(CharacterStatus, Refused)>();
    let name = entities.characters.remove(removed.entity);
    let simulation = simulation.filter(|simulation| entities.run == Some(simulation.run()));
    if let Some((name, mut simulation)) = name.zip(simulation) {
        // A command may have removed it already.
        _ = simulation.command(RemoveCharacter::new(name));
    }
}

pub(super) fn update_status(simulation: Res<Simulation>, mut statuses: Query<&mut CharacterStatus>) {
    for mut status in &mut statuses {
        if let Some(view) = simulation.character_of(status.handle) {
            status.velocity = view.velocity.into();
            status.grounded = view.grounded;
            status.limp = view.limp;
            status.mode = view.mode();
        }
    }
}

pub(super) fn interpolate(
    simulation: Res<Simulation>,
    mut characters: Query<(&CharacterStatus, &mut Transform), Without<HostDriven>>,
) {
    for (status, mut transform) in &mut characters {
        if let Some(view) = simulation.character_of(status.handle) {
            let root = root_transform(&view, simulation.blend()).with_scale(transform.scale);
            transform.set_if_neq(root);
        }
    }
}
