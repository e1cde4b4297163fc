//! Loading what a scene's characters need, and building their assets.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_params::{Finding, ParamPath};
use feelwright_physics::Material;

use super::meshes::load_prop_models;
use super::settings::Settings;
use super::{finding_at, is_full, under_item};
use crate::character::{Character, CharacterAsset};
use crate::load::Loader;
use crate::scene::Scene;

/// Builds each of a scene's characters, in order. One that has findings gives `None`. One that `earlier` settings have
/// built from the same values is shared with those.
pub(super) fn build_characters(
    scene: &Scene,
    earlier: Option<&Settings>,
    loader: &mut Loader,
    findings: &mut Vec<Finding>,
) -> Vec<Option<Arc<CharacterAsset>>> {
    let mut assets = Vec::new();

    for (name, character) in scene.characters.iter() {
        if is_full(findings) {
            assets.push(None);
            continue;
        }

        let material = ragdoll_material(scene, character);
        if let Some(earlier) = earlier
            && let Some(asset) = earlier.character_asset(name)
            && asset.settings() == character
            && ragdoll_material(earlier.scene(), character) == material
        {
            assets.push(Some(Arc::clone(asset)));
            continue;
        }

        // A failure leaves a gap, so that indices still match the scene's.
        match build_character(character, &material, loader) {
            Ok(asset) => assets.push(Some(Arc::new(asset))),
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

/// The material of a character's limbs. An unknown one is reported later, with the scene's other references.
pub(super) fn ragdoll_material(scene: &Scene, character: &Character) -> Material {
    let material = scene.materials.get(&character.ragdoll.material);
    material.cloned().unwrap_or_default()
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
    let prop_models = load_prop_models(character, loader).map_err(|finding| vec![finding])?;
    CharacterAsset::new(
        character,
        model,
        Arc::clone(&library.rig),
        prop_models,
        ragdoll_material,
    )
}

/// Warns of each clip file that matches a character's model poorly. The path of each finding starts at the character.
pub(super) fn clip_file_warnings(character: &Character, loader: &mut Loader) -> Vec<Finding> {
    let mut load = || {
        let model = loader.model(&character.model.0).ok()?;
        loader.repertoire(&model, &character.graph, character.tolerance()).ok()
    };
    if character.graph.clip_files.is_empty() {
        return Vec::new();
    }

    let mut findings = Vec::new();
    for (name, imported) in load().iter().flat_map(|library| library.imported.iter()) {
        for warning in &imported.warnings {
            let path = ParamPath::new(["graph", "clip_files", name]);
            findings.push(Finding::new(path, format!("in `{name}`, {warning}")));
        }
    }
    findings
}

/// The same for all of a scene's characters. Those that share a warning have it once.
pub(super) fn scene_clip_warnings(scene: &Scene, loader: &mut Loader) -> Vec<Finding> {
    let mut messages = BTreeSet::new();
    let mut findings = Vec::new();
    for (name, character) in scene.characters.iter() {
        for finding in clip_file_warnings(character, loader) {
            if messages.insert(finding.message.clone()) {
                findings.push(under_item("characters", name, finding));
            }
        }
    }
    findings
}
