//! The open preset, and everything that is derived from its text.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use feelwright_params::{Finding, Param, ParamPath, Problem, Value};
use feelwright_runtime::model::Model;
use feelwright_runtime::{ClipLibrary, Loader, Preset, PresetKind, Scene, Settings};

use super::{last_good, preview};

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
    /// Each character's model, if it could be read.
    pub models: BTreeMap<String, Arc<Model>>,
    /// Each character's clips, if they could be read.
    pub clip_libraries: BTreeMap<String, Arc<ClipLibrary>>,
    /// What runs: the scene, with the parts that have problems as they last worked.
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

        let unreadable = || Problem::in_file(file, "its values do not fit their declarations");
        let (scene, root) = preview::scene_for(&preset, loader).ok_or_else(unreadable)?;
        let value = scene.to_value();

        // A scene with mistakes still runs, with the faulty parts as they last worked.
        let (settings, findings) = match loader.build(&scene) {
            Ok(settings) => (settings, Vec::new()),
            Err(findings) => {
                let same_preset = previous.filter(|open| open.preset.file == file);
                let last_good = same_preset.map(|open| open.settings.scene());
                let settings = last_good::settings(loader, &value, &findings, last_good).ok_or_else(unreadable)?;
                (settings, findings)
            }
        };

        // Findings have paths in the scene. Their lines and columns are found by paths in the preset.
        let in_preset = |finding: Finding| {
            let path = finding.path.strip_prefix(&root[..]).unwrap_or_default();
            Finding::new(ParamPath::new(path), finding.message)
        };
        let problems = loader.trace(&preset, findings.into_iter().map(in_preset).collect());

        // Panels list bones and clips also for a character that cannot run.
        let mut models = BTreeMap::new();
        let mut clip_libraries = BTreeMap::new();
        for (name, character) in scene.characters.iter() {
            let Ok(model) = loader.model(&character.model.0) else {
                continue;
            };
            if let Ok(clips) = loader.repertoire(&model, &character.graph, character.tolerance()) {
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
