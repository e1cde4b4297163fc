//! A character, checked and ready to play.

use std::sync::Arc;

use feelwright_animation::{Machine, Rig};
use feelwright_params::{Finding, ParamPath, unknown_name};
use feelwright_physics::Material;

use super::anatomy::Anatomy;
use super::sweep::Capsule;
use crate::model::Model;
use crate::{Character, Loader};

#[derive(Debug)]
pub(crate) struct Cast {
    pub model: Arc<Model>,
    /// With the clips of its other files.
    pub rig: Arc<Rig>,
    pub machine: Machine,
    /// If its controller is enabled.
    pub capsule: Option<Capsule>,
    pub anatomy: Anatomy,
}

impl Cast {
    /// `material` is its ragdoll's.
    pub fn new(character: &Character, material: &Material, loader: &mut Loader) -> Result<Self, Vec<Finding>> {
        let at = |path: &[&str], message| vec![Finding::new(ParamPath::new(path), message)];
        let under = |field, found: Vec<Finding>| {
            found
                .into_iter()
                .map(|it| it.under(&ParamPath::new([field])))
                .collect::<Vec<_>>()
        };
        if character.model.0.as_os_str().is_empty() {
            return Err(at(
                &["model"],
                "no model is chosen; pick a .glb or .gltf file".to_owned(),
            ));
        }
        let model = loader
            .model(&character.model.0)
            .map_err(|problem| at(&["model"], problem.to_string()))?;
        let (graph, controller) = (&character.graph, &character.controller);
        let repertoire = loader
            .repertoire(&model, graph, character.tolerance())
            .map_err(|it| vec![it]);
        let (machine, rig) = repertoire
            .and_then(|it| Ok((Machine::new(graph, &it.rig)?, Arc::clone(&it.rig))))
            .map_err(|found| under("graph", found))?;
        if let Some(loose) = controller
            .bindings
            .iter()
            .find(|it| graph.parameters.get(&it.parameter).is_none())
        {
            return Err(at(
                &["controller", "bindings"],
                unknown_name("parameter", &loose.parameter, graph.parameters.names()),
            ));
        }
        let capsule = controller.enabled.then(|| Capsule::new(controller)).transpose();
        let capsule = capsule.map_err(|it| at(&["controller"], it.message))?;
        let anatomy =
            Anatomy::new(character, model.rig().skeleton(), material).map_err(|it| under("ragdoll", vec![it]))?;
        Ok(Self {
            model,
            rig,
            machine,
            capsule,
            anatomy,
        })
    }
}
