//! Instances of Bevy's own glTF scenes, for characters, props, levels and particles.

use std::path::Path;

use bevy::prelude::*;

use super::character_models::{add_models, pose_models};
use super::flash::flash_characters;
use crate::entities::{Character, Placing};
use crate::preset;
use crate::simulation::{Simulation, SimulationSystems};

/// Gives each character its glTF scene as a child, and poses that scene's joints and morph targets.
#[derive(Debug, Default)]
pub struct ModelPlugin;

/// Shows the scene of a glTF file, once that has loaded.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct ModelInstance(Handle<Gltf>);

impl ModelInstance {
    pub fn new(file: &Path, simulation: &Simulation, assets: &AssetServer) -> Self {
        Self(assets.load(simulation.asset_path(file)))
    }
}

impl Plugin for ModelPlugin {
    fn build(&self, app: &mut App) {
        preset::load_models_with_scenes(app);
        let systems = (add_models, instantiate, pose_models, flash_characters).chain();
        app.register_required_components::<Character, Visibility>().add_systems(
            RunFixedMainLoop,
            systems.in_set(SimulationSystems::Interpolate).after(Placing),
        );
    }
}

fn instantiate(
    mut commands: Commands,
    waiting: Query<(Entity, &ModelInstance), Without<WorldAssetRoot>>,
    files: Res<Assets<Gltf>>,
) {
    for (entity, ModelInstance(file)) in &waiting {
        let scene = files
            .get(file)
            .and_then(|file| file.default_scene.as_ref().or(file.scenes.first()));
        if let Some(scene) = scene {
            commands.entity(entity).try_insert(WorldAssetRoot(scene.clone()));
        }
    }
}
