//! The flash that a rule gives a character. Its meshes get materials of their own for as long as it lasts.

use bevy::prelude::*;

use super::character_models::CharacterModels;
use crate::entities::CharacterStatus;
use crate::simulation::Simulation;

/// The material that a flashing mesh had before.
#[derive(Component)]
pub struct Unflashed(Handle<StandardMaterial>);

pub fn flash_characters(
    mut commands: Commands,
    mut meshes: Query<(&mut MeshMaterial3d<StandardMaterial>, Option<&Unflashed>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    characters: Query<(&CharacterStatus, &CharacterModels)>,
    simulation: Res<Simulation>,
) {
    for (status, models) in &characters {
        let Some((view, rig)) = simulation.character_of(status.handle).zip(models.rig.as_ref()) else {
            continue;
        };
        let [red, green, blue, share] = view.flash(simulation.blend());
        let color = Color::srgb(red, green, blue).to_linear();

        for (_, primitive) in &rig.meshes {
            let Ok((mut material, unflashed)) = meshes.get_mut(*primitive) else {
                continue;
            };
            if share == 0.0 {
                if let Some(Unflashed(own)) = unflashed {
                    material.0 = own.clone();
                    commands.entity(*primitive).try_remove::<Unflashed>();
                }
                continue;
            }

            let own = unflashed.map_or(&material.0, |unflashed| &unflashed.0).clone();
            let Some(flashing) = materials.get(&own).map(|own| flashed(own, color, share)) else {
                continue;
            };
            if unflashed.is_none() {
                material.0 = materials.add(flashing);
                commands.entity(*primitive).try_insert(Unflashed(own));
            } else if let Some(mut copy) = materials.get_mut(&material.0) {
                *copy = flashing;
            }
        }
    }
}

/// A material with a share of its light replaced by a plain colour.
fn flashed(own: &StandardMaterial, color: LinearRgba, share: f32) -> StandardMaterial {
    let base = own.base_color.to_linear();
    StandardMaterial {
        base_color: (base * (1.0 - share)).with_alpha(base.alpha).into(),
        emissive: color * share,
        emissive_texture: None,
        emissive_exposure_weight: 0.0,
        ..own.clone()
    }
}
