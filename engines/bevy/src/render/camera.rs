//! The scene's camera, driving Bevy's.

use bevy::camera::Hdr;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;

use crate::simulation::{Simulation, SimulationSystems};

/// Moves each [`SceneCamera`].
#[derive(Debug, Default)]
pub struct SceneCameraPlugin;

/// Makes a camera the one that the designer tuned: its place, its field of view and its shake.
///
/// It is left where it is until the scene has a character to follow. Its depth prepass is what soft particles fade
/// against, and its high dynamic range lets additive ones add up as they do in the editor.
#[derive(Clone, Component, Copy, Debug, Default, Reflect)]
#[require(Camera3d, DepthPrepass, Hdr)]
#[reflect(Component, Default)]
pub struct SceneCamera;

impl Plugin for SceneCameraPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(RunFixedMainLoop, move_cameras.in_set(SimulationSystems::Interpolate));
    }
}

fn move_cameras(simulation: Res<Simulation>, mut cameras: Query<(&mut Transform, &mut Projection), With<SceneCamera>>) {
    let Some(view) = simulation.camera(simulation.blend()) else {
        return;
    };

    let field_of_view = view.field_of_view.to_radians();
    for (mut transform, mut projection) in &mut cameras {
        transform.translation = view.eye.into();
        transform.rotation = Quat::from_array(view.rotation);

        let is_outdated = matches!(&*projection, Projection::Perspective(lens) if lens.fov != field_of_view);
        if is_outdated && let Projection::Perspective(lens) = &mut *projection {
            lens.fov = field_of_view;
        }
    }
}
