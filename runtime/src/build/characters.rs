//! Loading what a scene's characters need, and building their assets.

use std::sync::Arc;

use feelwright_params::{Finding, ParamPath};
use feelwright_physics::Material;

use super::{finding_at, is_full, under_item};
use crate::character::{Character, CharacterAsset};
use crate::load::Loader;
use crate::scene::Scene;

/// Builds each of a scene's characters, in order. One that has findings gives `None`.
pub(super) fn build_characters(
    scene: &Scene,
    loader: &mut Loader,
    findings: &mut Vec<Finding>,
) -> Vec<Option<CharacterAsset>> {
    let mut assets = Vec::new();

    for (name, character) in scene.characters.iter() {
        if is_full(findings) {
            assets.push(None);
            continue;
        }

        // An unknown material is reported later, with the scene's other references.
        let material = scene
            .materials
            .get(&character.ragdoll.material)
            .cloned()
            .unwrap_or_default();

        // A failure leaves a gap, so that indices still match the scene's.
        match build_character(character, &material, loader) {
            Ok(asset) => assets.push(Some(asset)),
            Err(own_findings) => {
                findings.extend(
                    own_findings
                        .into_iter()
                        .map(|finding| under_item("characters", name, finding)),
                );
                assets.push(None);
            }
        }
    }
    assets
}

/// Builds one character. The path of each finding starts at the character.
pub(super) fn build_character(
    character: &Character,
    ragdoll_material: &Material,
    loader: &mut Loader,
) -> Result<CharacterAsset, Vec<Finding>> {
    let file = &character.model.0;
    if file.as_os_str().is_empty() {
        return Err(vec![finding_at(
            "model",
            "no model is chosen; pick a .glb or .gltf file",
        )]);
    }

    // The loader caches both of these, so characters that use one model share it.
    let model = loader
        .model(file)
        .map_err(|problem| vec![finding_at("model", problem.to_string())])?;
    let library = loader
        .repertoire(&model, &character.graph, character.tolerance())
        .map_err(|finding| vec![finding.under(&ParamPath::new(["graph"]))])?;
    CharacterAsset::new(character, model, Arc::clone(&library.rig), ragdoll_material)
}
