//! Loading a character's props, and the checks on meshes and morph targets that need the whole scene.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_params::{Finding, ParamPath, unknown_name};

use crate::character::{Character, CharacterAsset};
use crate::load::Loader;
use crate::model::Model;
use crate::scene::Scene;

/// A warning names no more morph targets than this.
const MAX_NAMED_TARGETS: usize = 5;

/// Loads the model of each of a character's props. The path of the finding starts at the character.
pub(super) fn load_prop_models(character: &Character, loader: &mut Loader) -> Result<Vec<Arc<Model>>, Finding> {
    let mut models = Vec::new();
    for (name, prop) in character.props.iter() {
        let finding = |message: String| Finding::new(ParamPath::new(["props", name, "model"]), message);
        let file = &prop.model.0;
        if file.as_os_str().is_empty() {
            return Err(finding("no model is chosen; pick a .glb or .gltf file".to_owned()));
        }
        models.push(loader.model(file).map_err(|problem| finding(problem.to_string()))?);
    }
    Ok(models)
}

/// Checks that some character has a mesh or a prop of a name. Which character a rule's action is for is known only when
/// it runs.
pub(super) fn check_mesh_or_prop(characters: &[Option<Arc<CharacterAsset>>], name: &str) -> Result<(), String> {
    if name.is_empty() {
        return Err("no mesh or prop is chosen; pick one".to_owned());
    }

    // A character that could not be built has been reported already, and may well have the mesh.
    let may_have_it =
        |asset: &Option<Arc<CharacterAsset>>| asset.as_ref().is_none_or(|asset| asset.has_mesh_or_prop(name));
    if characters.iter().any(may_have_it) {
        return Ok(());
    }
    let known = characters
        .iter()
        .flatten()
        .flat_map(|asset| asset.mesh_and_prop_names());
    Err(unknown_name("mesh or prop", name, BTreeSet::from_iter(known)))
}

/// Warns of each clip file that animates morph targets which its character's model lacks.
pub(super) fn morph_warnings(scene: &Scene, loader: &mut Loader) -> Vec<Finding> {
    let mut warnings = Vec::new();
    for (name, character) in scene.characters.iter() {
        for (entry, clip_file) in character.graph.clip_files.iter() {
            // A file that cannot be read is a problem of its own.
            let (Ok(model), Ok(source)) = (loader.model(&character.model.0), loader.model(&clip_file.file.0)) else {
                continue;
            };
            let missing = source.rig().morph_targets_missing_from(model.rig().skeleton());
            if !missing.is_empty() {
                let path = ParamPath::new(["characters", name, "graph", "clip_files", entry]);
                let message = format!(
                    "`{entry}` animates morph targets that the model lacks: {}",
                    listed(&missing)
                );
                warnings.push(Finding::new(path, message));
            }
        }
    }
    warnings
}

fn listed(names: &[&str]) -> String {
    let (named, unnamed) = names.split_at(names.len().min(MAX_NAMED_TARGETS));
    let list = format!("`{}`", named.join("`, `"));
    if unnamed.is_empty() {
        list
    } else {
        format!("{list} and {} more", unnamed.len())
    }
}
