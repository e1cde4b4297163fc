//! Telling whether settings in another process are the same, and building again what a snapshot points to.

use feelwright_math::hash;
use feelwright_params::{Declared, Value};
use feelwright_physics::{Blueprint, Body, Material, Shape};

use super::characters::build_character;
use super::overrides::first_message;
use super::settings::Settings;
use crate::character::{Character, CharacterAsset};
use crate::load::Loader;
use crate::scene::Scene;

impl Settings {
    /// A hash of the values that are simulated, and of the contents of the models that they name.
    pub(super) fn hash_identity(&self) -> u64 {
        let mut parts = vec![hash(self.scene().fingerprint().as_str())];
        Scene::record().walk(&mut self.scene().simulated_values(), &mut |_, _, value| {
            if let Value::File(file) = value {
                parts.extend(self.assets().model_hash(file));
            }
        });
        hash(&parts)
    }
}

impl Loader {
    /// Builds a body of any shape that belongs to no scene.
    pub(crate) fn blueprint(&mut self, body: &Body, material: &Material) -> Result<Blueprint, String> {
        let built = if let Shape::Mesh { model, scale } = &body.shape {
            let mesh = self.collision_mesh(&model.0, *scale);
            Blueprint::of_mesh(body, material, &mesh.map_err(|problem| problem.to_string())?)
        } else {
            Blueprint::new(body, material)
        };
        built.map_err(|finding| finding.message)
    }

    /// Builds a character that belongs to no scene.
    pub(crate) fn character(&mut self, character: &Character, material: &Material) -> Result<CharacterAsset, String> {
        build_character(character, material, self).map_err(first_message)
    }
}
