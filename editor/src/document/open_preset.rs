//! The open preset, and everything that is derived from its text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_params::{Finding, Param, ParamPath, Problem, Value};
use feelwright_runtime::animation::Graph;
use feelwright_runtime::model::Model;
use feelwright_runtime::{ClipLibrary, Loader, Preset, PresetKind, Scene, Settings};

use super::mends::{Break, Mend, RigHistory, Survey};
use super::{ItemKind, key, last_good, preview};
use crate::io::paths;

/// It is read anew after every edit, and never changed in place.
pub(super) struct OpenPreset {
    pub preset: Preset,
    /// Where the preset is in the scene. The path is empty if the preset is the scene.
    pub root: ParamPath,
    /// The values as authored, mistakes and all.
    pub scene: Scene,
    /// The same scene, as a tree that paths lead into.
    pub value: Value,
    pub problems: Vec<Problem>,
    /// The problems that placeholders stand in for, with their mends.
    pub breaks: Vec<Break>,
    rigs: RigHistory,
    /// Each character's model, if it could be read.
    pub models: BTreeMap<String, Arc<Model>>,
    /// Each character's clips, if they could be read.
    pub clip_libraries: BTreeMap<String, Arc<ClipLibrary>>,
    /// What runs: the scene, with placeholders, and with other faulty parts as they last worked.
    pub settings: Settings,
}

impl OpenPreset {
    /// Reads a preset through the loader's documents. `previous` is what was open until now.
    pub fn read(loader: &mut Loader, file: &Path, previous: Option<&Self>) -> Result<Self, Problem> {
        // A file with no type name is whatever the slot that it was opened from takes.
        let slot_kind = previous.and_then(|open| open.kind_of(file));
        let preset = match slot_kind {
            Some(kind) => loader.open_as(file, kind)?,
            None => loader.open(file)?,
        };

        if preset.kind == PresetKind::SaveGame {
            return Err(Problem::in_file(
                file,
                "this is a saved game, which only a game can load; open its scene",
            ));
        }

        let unreadable = || Problem::in_file(file, "its values do not fit their declarations");
        let (scene, root) = preview::scene_for(&preset, loader).ok_or_else(unreadable)?;
        let value = preview::scene_value(&preset, &scene);

        // A scene with mistakes still runs. What its models lack gets placeholders.
        let mut rigs = previous.map(|open| open.rigs.clone()).unwrap_or_default();
        let folder = paths::project_folder(file);
        let mut breaks = Vec::new();
        let mut findings = Vec::new();
        let settings = match loader.build(&scene) {
            Ok(settings) => settings,
            Err(_) => {
                let survey = Survey::new(&scene, loader, &rigs, folder);
                breaks = survey.breaks;
                match loader.build(&survey.scene) {
                    Ok(settings) => settings,
                    // Other faulty parts run as they last worked, which may have been with another model.
                    Err(remaining) => {
                        findings = remaining;
                        let same_preset = previous.filter(|open| open.preset.file == file);
                        let last_good =
                            same_preset.map(|open| Survey::new(open.settings.scene(), loader, &rigs, folder).scene);
                        last_good::settings(loader, &survey.scene.to_value(), &findings, last_good.as_ref())
                            .ok_or_else(unreadable)?
                    }
                }
            }
        };
        if preset.kind == PresetKind::Graph {
            point_at_preview_model(&mut breaks, &root, &value);
        }
        findings.splice(0..0, breaks.iter().map(|broken| broken.finding.clone()));

        // Findings have paths in the scene. Their lines and columns are found by paths in the preset.
        let in_preset = |finding: Finding| {
            let path = finding.path.strip_prefix(&root[..]).unwrap_or_default();
            Finding::new(ParamPath::new(path), finding.message)
        };
        let mut problems = loader.trace(&preset, findings.into_iter().map(in_preset).collect());

        // Characters that share a preset share its breaks, and one mend serves them all.
        let mut listed = BTreeSet::new();
        problems.retain(|problem| {
            let is_break = breaks.iter().any(|broken| broken.finding.message == problem.message);
            !is_break || listed.insert((problem.file.clone(), problem.position, problem.message.clone()))
        });

        // Panels list bones and clips also for a character that cannot run.
        let mut models = BTreeMap::new();
        let mut clip_libraries = BTreeMap::new();
        for (name, character) in scene.characters.iter() {
            let Ok(model) = loader.model(&character.model.0) else {
                continue;
            };
            if let Ok(clips) = loader.repertoire(&model, &character.graph, character.tolerance()) {
                rigs.note(name, &clips.rig);
                clip_libraries.insert(name.to_owned(), clips);
            }
            models.insert(name.to_owned(), model);
        }

        Ok(Self {
            preset,
            root,
            scene,
            value,
            problems,
            breaks,
            rigs,
            models,
            clip_libraries,
            settings,
        })
    }

    /// Whether this preset is a file, or takes values from it.
    pub fn uses(&self, file: &Path) -> bool {
        self.preset.files.contains_key(file)
    }

    /// The kind of preset that this one uses a file as.
    pub fn kind_of(&self, file: &Path) -> Option<PresetKind> {
        PresetKind::named(self.preset.files.get(file)?.name)
    }
}

/// A graph that is open alone has no character of its own, so the model to mend is its preview model.
fn point_at_preview_model(breaks: &mut [Break], graph: &ParamPath, scene: &Value) {
    let preview_model = graph.child(key!(Graph.preview_model));
    let is_on_mannequin = scene.get(&preview_model) == Some(&Value::File(PathBuf::new()));

    for Break { finding, mend } in breaks {
        if !finding.path.starts_with(graph) {
            finding.path = preview_model.clone();
        }

        // A graph that was made for another model must not be fitted to the mannequin.
        if is_on_mannequin && ItemKind::ClipFile.name_in(&finding.path).is_none() {
            *mend = Mend::ChooseFile(preview_model.clone());
        }
        if let Mend::RelinkFile(parameter, _) | Mend::ChooseFile(parameter) = mend
            && !parameter.starts_with(graph)
        {
            *parameter = preview_model.clone();
        }
    }
}
