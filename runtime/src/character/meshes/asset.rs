//! A character's hidden meshes, props and morph settings, checked against its model and its graph.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use feelwright_animation::{Graph, JointId, Parameter, Skeleton};
use feelwright_math::{Affine, Quat, Transform, Vec3};
use feelwright_params::{Finding, ParamPath, unknown_name};

use super::settings::{Morph, Prop};
use crate::character::settings::Character;
use crate::model::Model;

/// A prop that is bound to its joint.
#[derive(Debug)]
pub(super) struct PropAsset {
    pub model: Arc<Model>,
    /// `None` for the character's origin.
    pub joint: Option<JointId>,
    /// The matrix from the prop's space to the bone's axes, in the units of the character's model.
    pub prop_to_bone: Affine,
}

/// All that a character's settings say about its meshes, in the order of those settings.
#[derive(Debug)]
pub(crate) struct MeshAsset {
    pub(super) props: Vec<PropAsset>,
    /// For each morph setting, the indices of the skeleton's targets that it sets.
    pub(super) morph_targets: Vec<Vec<usize>>,
    /// The names of the meshes and the props that start hidden.
    pub(super) hidden: BTreeSet<String>,
}

impl MeshAsset {
    /// `prop_models` has the model of each of the character's props. The path of the finding starts at the character.
    pub fn new(character: &Character, model: &Model, prop_models: Vec<Arc<Model>>) -> Result<Self, Finding> {
        let skeleton = model.rig().skeleton();
        let mesh_names: BTreeSet<_> = model.meshes().iter().map(|mesh| mesh.name.as_str()).collect();

        let mut hidden = BTreeSet::new();
        for name in &character.hidden_meshes {
            if !mesh_names.contains(name.as_str()) {
                let message = unknown_name("mesh", name, mesh_names);
                return Err(Finding::new(ParamPath::new(["hidden_meshes"]), message));
            }
            hidden.insert(name.clone());
        }

        let mut props = Vec::new();
        for ((name, prop), model) in character.props.iter().zip(prop_models) {
            // Rules and commands name meshes and props alike.
            if mesh_names.contains(name) {
                let message = format!("the model has a mesh called `{name}` too; rename the prop");
                return Err(Finding::new(ParamPath::new(["props", name]), message));
            }
            let joint = (!prop.bone.is_empty()).then(|| skeleton.find(&prop.bone)).transpose();
            props.push(PropAsset {
                model,
                joint: joint.map_err(|message| Finding::new(ParamPath::new(["props", name, "bone"]), message))?,
                prop_to_bone: prop_to_bone(prop, character.scale),
            });
            if prop.hidden {
                hidden.insert(name.to_owned());
            }
        }

        Ok(Self {
            props,
            morph_targets: bind_morphs(character, skeleton)?,
            hidden,
        })
    }
}

/// A prop is authored in metres, so the character's scale is divided out here and comes back with its placement.
fn prop_to_bone(prop: &Prop, character_scale: f32) -> Affine {
    let units_per_metre = 1.0 / character_scale;
    Affine::from(Transform {
        translation: Vec3::from(prop.offset) * units_per_metre,
        rotation: Quat::from_degrees(prop.rotation),
        scale: Vec3::splat(prop.scale * units_per_metre),
    })
}

/// Finds the targets of each of a character's morph settings.
fn bind_morphs(character: &Character, skeleton: &Skeleton) -> Result<Vec<Vec<usize>>, Finding> {
    let mut setting_of_target = BTreeMap::new();
    let mut bound = Vec::new();

    for (name, morph) in character.morphs.iter() {
        let finding_at = |field, message| Finding::new(ParamPath::new(["morphs", name, field]), message);
        if let Some(other) = setting_of_target.insert(&morph.target, name) {
            let message = format!("the morph `{other}` sets `{}` already", morph.target);
            return Err(finding_at("target", message));
        }
        bound.push(find_targets(morph, skeleton).map_err(|message| finding_at("target", message))?);
        check_parameter(morph, &character.graph).map_err(|message| finding_at("weight_by", message))?;
    }
    Ok(bound)
}

fn find_targets(morph: &Morph, skeleton: &Skeleton) -> Result<Vec<usize>, String> {
    if morph.target.is_empty() {
        return Err("no morph target is chosen; pick one of the model's".to_owned());
    }

    let names = skeleton.morph_targets().iter().map(|target| target.name.as_str());
    let namesakes = names.clone().enumerate().filter(|(_, name)| *name == morph.target);
    let indices: Vec<_> = namesakes.map(|(index, _)| index).collect();
    if indices.is_empty() {
        return Err(unknown_name("morph target", &morph.target, BTreeSet::from_iter(names)));
    }
    Ok(indices)
}

fn check_parameter(morph: &Morph, graph: &Graph) -> Result<(), String> {
    let name = &morph.weight_by;
    match graph.parameters.get(name) {
        Some(Parameter::Trigger { .. }) => Err(format!("this needs a float or a bool, and `{name}` is a trigger")),
        None if !name.is_empty() => Err(unknown_name("parameter", name, graph.parameters.names())),
        Some(_) | None => Ok(()),
    }
}
