//! A character, checked and ready to play.

use std::sync::Arc;

use feelwright_animation::{Machine, Rig, Skeleton};
use feelwright_math::Link;
use feelwright_params::{Finding, ParamPath, unknown_name};
use feelwright_physics::Material;

use super::controller::Capsule;
use super::hits::HitAsset;
use super::meshes::MeshAsset;
use super::modifiers::ModifierAsset;
use super::ragdoll::RagdollAsset;
use super::settings::Character;
use crate::model::Model;

/// A character's settings, and all that is computed once from them. It never changes, and copies share it.
#[derive(Debug)]
pub(crate) struct CharacterAsset {
    settings: Character,
    model: Arc<Model>,
    /// The model's skeleton and clips, with the clips that the graph takes from other files.
    rig: Arc<Rig>,
    machine: Machine,
    /// `None` if the controller is not enabled.
    capsule: Option<Capsule>,
    ragdoll: RagdollAsset,
    ragdoll_material: Material,
    hits: HitAsset,
    meshes: MeshAsset,
    modifiers: ModifierAsset,
}

impl CharacterAsset {
    /// Checks a character against its model and rig. The path of each finding starts at the character.
    pub fn new(
        character: &Character,
        model: Arc<Model>,
        rig: Arc<Rig>,
        prop_models: Vec<Arc<Model>>,
        ragdoll_material: &Material,
    ) -> Result<Self, Vec<Finding>> {
        // Compile the graph, which the controller's bindings must agree with.
        let machine = Machine::new(&character.graph, &rig).map_err(|findings| all_under("graph", findings))?;
        check_bindings(character).map_err(|finding| vec![finding])?;

        // Prepare the bodies that the character can have in the physics world.
        let capsule = if character.controller.enabled {
            Some(Capsule::new(&character.controller).map_err(|finding| all_under("controller", vec![finding]))?)
        } else {
            None
        };

        let ragdoll = RagdollAsset::new(character, model.rig().skeleton(), ragdoll_material)
            .map_err(|finding| all_under("ragdoll", vec![finding]))?;

        let hits = HitAsset::new(character, model.rig().skeleton()).map_err(|finding| vec![finding])?;
        let meshes = MeshAsset::new(character, &model, prop_models).map_err(|finding| vec![finding])?;
        let modifiers = ModifierAsset::new(character, &rig).map_err(|finding| vec![finding])?;

        Ok(Self {
            hits,
            meshes,
            modifiers,
            settings: character.clone(),
            model,
            rig,
            machine,
            capsule,
            ragdoll,
            ragdoll_material: ragdoll_material.clone(),
        })
    }

    pub fn settings(&self) -> &Character {
        &self.settings
    }

    pub fn with_settings(&self) -> CharacterRef<'_> {
        CharacterRef {
            settings: &self.settings,
            asset: self,
        }
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    pub fn skeleton(&self) -> &Skeleton {
        self.model.rig().skeleton()
    }

    /// Whether the character has any limbs to go limp with.
    pub fn has_ragdoll(&self) -> bool {
        !self.ragdoll.limbs().is_empty()
    }

    pub fn ragdoll_material(&self) -> &Material {
        &self.ragdoll_material
    }

    /// The pointer that the character's animators have to its compiled graph.
    pub fn graph_link(&self) -> Link {
        self.machine.link()
    }

    pub fn hits(&self) -> &HitAsset {
        &self.hits
    }

    pub(super) fn meshes(&self) -> &MeshAsset {
        &self.meshes
    }

    pub fn modifiers(&self) -> &ModifierAsset {
        &self.modifiers
    }

    pub(super) fn machine(&self) -> &Machine {
        &self.machine
    }

    pub(super) fn capsule(&self) -> Option<&Capsule> {
        self.capsule.as_ref()
    }

    pub(super) fn ragdoll(&self) -> &RagdollAsset {
        &self.ragdoll
    }
}

/// A character's settings, with the asset that was built from them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CharacterRef<'a> {
    pub settings: &'a Character,
    pub asset: &'a CharacterAsset,
}

/// Finds the first binding that names a parameter which the graph does not have.
fn check_bindings(character: &Character) -> Result<(), Finding> {
    let parameters = &character.graph.parameters;
    for binding in &character.controller.bindings {
        if parameters.get(&binding.parameter).is_none() {
            let message = unknown_name("parameter", &binding.parameter, parameters.names());
            return Err(Finding::new(ParamPath::new(["controller", "bindings"]), message));
        }
    }
    Ok(())
}

fn all_under(field: &str, findings: Vec<Finding>) -> Vec<Finding> {
    let parent = ParamPath::new([field]);
    findings.into_iter().map(|finding| finding.under(&parent)).collect()
}
