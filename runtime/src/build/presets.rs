//! The ways in: building or checking a preset, with each finding traced to its place in a file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use feelwright_animation::{Clip, Graph, Machine, Rig, Skeleton};
use feelwright_params::{Disk, Finding, Param, ParamPath, Problem, Source};
use feelwright_particles::Effect;
use feelwright_physics::{Material, Shape};

use super::camera::check_camera;
use super::characters::build_character;
use super::characters::{clip_file_warnings, scene_clip_warnings};
use super::finding_at;
use super::game::mechanic_warnings;
use super::meshes::morph_warnings;
use super::settings::Settings;
use super::validate::{blade_warnings, range_warnings};
use crate::character::Character;
use crate::load::{Loader, Preset, PresetKind, Problems, Textures, named_clips};
use crate::model::Model;
use crate::replay::Take;
use crate::scene::{FollowCamera, Scene};

impl Settings {
    /// Reads a scene, and all that it refers to, from the file system.
    pub fn load(file: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load_from(Disk, file)
    }

    /// Reads a scene from any source of bytes, such as [`Memory`](feelwright_params::Memory) or a game's own assets.
    pub fn load_from(source: impl Source + 'static, file: impl AsRef<Path>) -> Result<Self, Problems> {
        Loader::new(source).load_settings(file.as_ref())
    }
}

impl Loader {
    /// Makes a scene that was put together in code ready to run.
    pub fn build(&mut self, scene: &Scene) -> Result<Settings, Vec<Finding>> {
        Settings::build(scene, self)
    }

    /// Makes a scene that was read from a file ready to run.
    pub fn settings(&mut self, preset: &Preset) -> Result<Settings, Problems> {
        let Some(scene) = contents::<Scene>(preset, PresetKind::Scene) else {
            let message = format!(
                "this holds `{}`, and only a `Scene` can be run",
                preset.kind.record().name
            );
            return Err(self
                .library_mut()
                .document(&preset.file)?
                .problem_at_start(message)
                .into());
        };

        #[cfg(feature = "link")]
        self.name_scene(&preset.file);

        // A scene that was not read cleanly is still built, so that all of its problems are reported together.
        match self.build(&scene) {
            Ok(settings) if !preset.has_read_problems() => Ok(settings),
            Ok(_) => Err(Problems(self.trace(preset, Vec::new()))),
            Err(findings) => Err(Problems(self.trace(preset, findings))),
        }
    }

    /// Opens a scene's file and makes the scene ready to run.
    pub(crate) fn load_settings(&mut self, file: &Path) -> Result<Settings, Problems> {
        let preset = self.open(file)?;
        self.settings(&preset)
    }

    /// Reads a graph preset and compiles it for a model, with any clips that it takes from other files. This is for a
    /// game that uses animation alone.
    pub fn machine(&mut self, graph: impl AsRef<Path>, model: &Arc<Model>) -> Result<Machine, Problems> {
        let preset = self.open_as(&graph, PresetKind::Graph)?;
        let graph = self.load::<Graph>(graph)?;
        compile_graph(self, &graph, model).map_err(|findings| Problems(self.trace(&preset, findings)))
    }

    /// All that is wrong with a preset.
    pub fn check(&mut self, preset: &Preset) -> Vec<Problem> {
        let findings = findings_in(self, preset).unwrap_or_default();
        self.trace(preset, findings)
    }

    /// What would run in a scene, a character or an effect, but not as it was authored, each at its place in a file.
    #[doc(hidden)]
    pub fn warnings(&mut self, preset: &Preset) -> Vec<Problem> {
        let mut textures = Textures::default();
        let mut scene_warnings = Vec::new();
        // Each model is reported once, at the first item that uses it.
        let mut models = BTreeMap::new();
        if let Some(scene) = contents::<Scene>(preset, PresetKind::Scene) {
            scene_warnings = range_warnings(&scene);
            scene_warnings.extend(blade_warnings(&scene));
            scene_warnings.extend(scene_clip_warnings(&scene, self));
            scene_warnings.extend(morph_warnings(&scene, self));
            scene_warnings.extend(mechanic_warnings(&scene));
            scene_warnings.extend(self.load_sounds(&scene));
            for (name, effect) in scene.effects.iter() {
                textures.add_effect(effect, &ParamPath::new(["effects", name]), self);
            }
            for (name, character) in scene.characters.iter() {
                let path = ParamPath::new(["characters", name, "model"]);
                models.entry(character.model.0.clone()).or_insert(path);
                for (prop_name, prop) in character.props.iter() {
                    let path = ParamPath::new(["characters", name, "props", prop_name, "model"]);
                    models.entry(prop.model.0.clone()).or_insert(path);
                }
            }
            for (name, body) in scene.bodies.iter() {
                if let Shape::Mesh { model, .. } = &body.shape {
                    let path = ParamPath::new(["bodies", name, "shape"]);
                    models.entry(model.0.clone()).or_insert(path);
                }
            }
        } else if let Some(character) = contents::<Character>(preset, PresetKind::Character) {
            scene_warnings = clip_file_warnings(&character, self);
            models.insert(character.model.0, ParamPath::new(["model"]));
            for (name, prop) in character.props.iter() {
                let path = ParamPath::new(["props", name, "model"]);
                models.entry(prop.model.0.clone()).or_insert(path);
            }
        } else if let Some(effect) = contents::<Effect>(preset, PresetKind::Effect) {
            textures.add_effect(&effect, &ParamPath::default(), self);
        }

        let mut findings = textures.warnings().to_vec();
        findings.extend(scene_warnings);
        for (file, path) in models {
            findings.extend(import_warnings(self, &file, &path));
        }

        let mut problems = Vec::new();
        for warning in findings {
            problems.push(self.library_mut().trace(&preset.file, preset.kind.record(), warning));
        }
        problems
    }
}

/// What the import of a model skipped or repaired. A model that cannot be read is a problem, and has no warnings.
fn import_warnings(loader: &mut Loader, file: &Path, path: &ParamPath) -> Vec<Finding> {
    let Ok(model) = loader.model(file) else {
        return Vec::new();
    };
    let at_path = |warning| Finding::new(path.clone(), format!("in `{}`, {warning}", file.display()));
    model.warnings().iter().map(at_path).collect()
}

/// What a preset holds, if it is of the given kind.
fn contents<T: Param>(preset: &Preset, kind: PresetKind) -> Option<T> {
    if preset.kind == kind {
        T::from_value(&preset.value)
    } else {
        None
    }
}

/// What building a preset finds wrong with it, if anything.
fn findings_in(loader: &mut Loader, preset: &Preset) -> Option<Vec<Finding>> {
    let value = &preset.value;
    match preset.kind {
        PresetKind::Scene => loader.build(&Scene::from_value(value)?).err(),
        PresetKind::Character => build_character(&Character::from_value(value)?, &Material::default(), loader).err(),
        PresetKind::Effect => Some(Effect::from_value(value)?.check()),
        PresetKind::Camera => Some(check_camera(&FollowCamera::from_value(value)?)),
        PresetKind::Graph => compile_graph_alone(loader, &Graph::from_value(value)?).err(),
        PresetKind::Take => Take::from_value(value)?.check().err().map(|finding| vec![finding]),
        // These are not built by themselves, so reading them is their only check.
        PresetKind::Solver | PresetKind::Material | PresetKind::Emitter | PresetKind::SaveGame => None,
    }
}

fn compile_graph(loader: &mut Loader, graph: &Graph, model: &Arc<Model>) -> Result<Machine, Vec<Finding>> {
    let library = loader.repertoire(model, graph, None).map_err(|finding| vec![finding])?;
    Machine::new(graph, &library.rig)
}

/// Compiles a graph that belongs to no character, on its preview model if it has one.
fn compile_graph_alone(loader: &mut Loader, graph: &Graph) -> Result<Machine, Vec<Finding>> {
    let file = &graph.preview_model.0;
    if file.as_os_str().is_empty() {
        // With no model to say otherwise, every clip that the graph names is taken to exist.
        let clips = named_clips(graph).into_iter().map(|name| (name, Clip::new(Vec::new())));
        return Machine::new(graph, &Arc::new(Rig::new(Skeleton::default(), clips.collect())));
    }

    let model = loader
        .model(file)
        .map_err(|problem| vec![finding_at("preview_model", problem.to_string())])?;
    compile_graph(loader, graph, &model)
}
