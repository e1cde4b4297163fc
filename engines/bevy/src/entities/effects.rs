//! Playings of effects as entities.

use bevy::prelude::*;
use feelwright_runtime::PlayingHandle;
use feelwright_runtime::commands::StartEffect;

use super::{Refused, SceneEntities, refuse};
use crate::simulation::Simulation;

/// Plays one of the scene's effects where the entity is, with the effect's +Y along the entity's own.
///
/// The playing follows the entity, which may have a parent. Despawning the entity ends the emission, and the particles
/// live out their time. An effect that waits can be played by several entities at once, up to its number of copies.
#[derive(Clone, Component, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[require(Transform)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Effect {
    /// The effect's name in the scene.
    pub name: String,
    /// Multiplies how many particles are born.
    pub strength: f32,
    /// Multiplies the particles' colour and opacity.
    pub tint: Color,
    /// Multiplies the particles' offsets, speeds and sizes.
    pub scale: f32,
}

impl Effect {
    /// The effect of a name, as it is authored.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            strength: 1.0,
            tint: Color::WHITE,
            scale: 1.0,
        }
    }

    /// The same effect with another [strength](Self::strength).
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// The same effect with another [tint](Self::tint).
    pub fn with_tint(self, tint: impl Into<Color>) -> Self {
        Self {
            tint: tint.into(),
            ..self
        }
    }

    /// The same effect with another [scale](Self::scale).
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }
}

/// An [`Effect`] that has been started.
#[derive(Component)]
pub(super) struct Playing {
    handle: PlayingHandle,
    place: Place,
}

/// A position in the world, and the way that is up there.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    position: [f32; 3],
    up: [f32; 3],
}

impl Place {
    /// An entity's `GlobalTransform` is a frame old, and a new entity has none yet.
    fn of(entity: Entity, transforms: &TransformHelper) -> Option<Self> {
        let transform = transforms.compute_global_transform(entity).ok()?;
        Some(Self {
            position: transform.translation().into(),
            up: transform
                .affine()
                .transform_vector3(Vec3::Y)
                .normalize_or(Vec3::Y)
                .into(),
        })
    }
}

type Waiting = (Without<Playing>, Without<Refused>);

pub(super) fn start(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    waiting: Query<(Entity, &Effect), Waiting>,
    transforms: TransformHelper,
) {
    for (entity, effect) in &waiting {
        let Some(place) = Place::of(entity, &transforms) else {
            refuse(&mut commands, entity, "one of its ancestors has no Transform");
            continue;
        };

        let mut start = StartEffect::new(&effect.name, place.position);
        start.direction = Some(place.up);
        start.strength = effect.strength;
        start.tint.0 = effect.tint.to_srgba().to_f32_array();
        start.scale = effect.scale;
        match simulation.quiet_world_mut().start_effect(start) {
            Ok(handle) => _ = commands.entity(entity).try_insert(Playing { handle, place }),
            Err(error) => refuse(&mut commands, entity, error),
        }
    }
}

pub(super) fn follow(
    mut simulation: ResMut<Simulation>,
    mut playings: Query<(Entity, &mut Playing)>,
    transforms: TransformHelper,
) {
    for (entity, mut playing) in &mut playings {
        let Some(place) = Place::of(entity, &transforms).filter(|place| *place != playing.place) else {
            continue;
        };
        playing.place = place;

        // A later playing may have taken this one's copy of the effect.
        _ = simulation
            .quiet_world_mut()
            .move_playing(playing.handle, place.position, Some(place.up));
    }
}

pub(super) fn stop(
    removed: On<Remove, Effect>,
    mut commands: Commands,
    playings: Query<&Playing>,
    entities: Res<SceneEntities>,
    simulation: Option<ResMut<Simulation>>,
) {
    commands.entity(removed.entity).try_remove::<(Playing, Refused)>();
    let simulation = simulation.filter(|simulation| entities.run == Some(simulation.run()));
    if let Some((playing, mut simulation)) = playings.get(removed.entity).ok().zip(simulation) {
        _ = simulation.quiet_world_mut().stop_playing(playing.handle);
    }
}
