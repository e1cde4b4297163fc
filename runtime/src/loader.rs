//! From files to settings.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_animation::{Clip, Graph, Machine, Rig, Skeleton};
use feelwright_params::{Declared, Finding, Library, Loaded, Param, ParamPath, Problem, Source, normalize};

use feelwright_particles::Effect;
use feelwright_physics::TriangleMesh;

use crate::character::Cast;
use crate::model::{Image, Model};
use crate::reread::{Noting, Seen};
use crate::textures::Textures;
use crate::{Character, ClipLibrary, Preset, PresetKind, Scene, Settings, Take};

/// All that is wrong with a preset. It prints one problem a line.
#[derive(Clone, PartialEq)]
pub struct Problems(pub Vec<Problem>);

impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// The same as `Display`, so that an error returned from `main` reads well.
impl fmt::Debug for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Problems {}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

/// Reads presets and models from one source of bytes, each only once.
#[derive(Clone)]
pub struct Loader {
    library: Library,
    pub(crate) seen: Seen,
    pub(crate) models: BTreeMap<PathBuf, Arc<Model>>,
    pub(crate) textures: BTreeMap<PathBuf, Image>,
    /// The latest first.
    pub(crate) repertoires: Vec<Arc<ClipLibrary>>,
    /// By file and by the bits of a scale.
    pub(crate) meshes: BTreeMap<PathBuf, Vec<(u32, TriangleMesh)>>,
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new(source: impl Source + 'static) -> Self {
        let seen = Seen::default();
        Self {
            library: Library::new(Noting {
                source,
                seen: seen.clone(),
            }),
            seen,
            models: BTreeMap::new(),
            textures: BTreeMap::new(),
            repertoires: Vec::new(),
            meshes: BTreeMap::new(),
        }
    }

    /// The documents that it has read.
    #[doc(hidden)]
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The documents that it has read. Edit them here and open the preset again.
    #[doc(hidden)]
    pub fn library_mut(&mut self) -> &mut Library {
        &mut self.library
    }

    /// A glTF model.
    pub fn model(&mut self, file: impl AsRef<Path>) -> Result<Arc<Model>, Problem> {
        let file = normalize(file.as_ref());
        if let Some(model) = self.models.get(&file) {
            return Ok(Arc::clone(model));
        }
        let model = Arc::new(Model::load(self.library.source(), &file)?);
        self.models.insert(file, Arc::clone(&model));
        Ok(model)
    }

    /// A model, and its triangles at a scale.
    pub(crate) fn mesh(&mut self, file: &Path, scale: f32) -> Result<(Arc<Model>, TriangleMesh), Problem> {
        /// Dragging a scale would otherwise keep a copy for each frame.
        const MOST_SCALES: usize = 16;
        let model = self.model(file)?;
        let scales = self.meshes.entry(normalize(file)).or_default();
        if let Some((_, mesh)) = scales.iter().find(|(bits, _)| *bits == scale.to_bits()) {
            return Ok((model, mesh.clone()));
        }
        let triangles = model
            .triangles()
            .into_iter()
            .map(|corners| corners.map(|corner| corner.map(|it| it * scale)));
        let mesh = TriangleMesh::new(triangles).map_err(|cause| Problem::in_file(file, cause))?;
        scales.truncate(MOST_SCALES - 1);
        scales.insert(0, (scale.to_bits(), mesh.clone()));
        Ok((model, mesh))
    }

    /// Reads a preset of any kind, mistakes and all. Fails only if the file itself cannot be parsed.
    pub fn open(&mut self, file: impl AsRef<Path>) -> Result<Preset, Problem> {
        let kind = PresetKind::of(&self.library.document(file.as_ref())?)?;
        self.open_as(file, kind)
    }

    /// Reads a preset that must be of one kind, even if the file does not say so.
    #[doc(hidden)]
    pub fn open_as(&mut self, file: impl AsRef<Path>, kind: PresetKind) -> Result<Preset, Problem> {
        let file = normalize(file.as_ref());
        let Loaded {
            value, problems, files, ..
        } = self.library.load(&file, kind.record())?;
        Ok(Preset {
            file,
            kind,
            value,
            files,
            misread: problems,
        })
    }

    /// Reads a material, an emitter, a graph or any other preset by its type, for a game that uses one system alone.
    pub fn load<T: Declared>(&mut self, file: impl AsRef<Path>) -> Result<T, Problems> {
        let Loaded { value, problems, .. } = self.library.load(file.as_ref(), T::record())?;
        T::from_value(&value)
            .filter(|_| problems.is_empty())
            .ok_or(Problems(problems))
    }

    /// A graph preset, ready to play on a model with any clips that it takes from other files, for a game that uses
    /// animation alone.
    pub fn machine(&mut self, graph: impl AsRef<Path>, model: &Arc<Model>) -> Result<Machine, Problems> {
        let (preset, graph) = (self.open_as(&graph, PresetKind::Graph)?, self.load::<Graph>(graph)?);
        let machine = self
            .repertoire(model, &graph, None)
            .map_err(|it| vec![it])
            .and_then(|it| Machine::new(&graph, &it.rig));
        machine.map_err(|findings| Problems(self.trace(&preset, findings)))
    }

    /// All that is wrong with a preset.
    pub fn check(&mut self, preset: &Preset) -> Vec<Problem> {
        let findings = match preset.kind {
            PresetKind::Scene => Scene::from_value(&preset.value).and_then(|scene| self.build(&scene).err()),
            PresetKind::Character => {
                Character::from_value(&preset.value).and_then(|it| Cast::new(&it, &Default::default(), self).err())
            }
            PresetKind::Effect => Effect::from_value(&preset.value).map(|effect| effect.check()),
            PresetKind::Take => Take::from_value(&preset.value).map(|take| take.check().into_iter().collect()),
            PresetKind::Graph => Graph::from_value(&preset.value).and_then(|graph| self.bind_alone(&graph).err()),
            _ => None,
        };
        self.trace(preset, findings.unwrap_or_default())
    }

    /// What would run in a scene or an effect, but not as it was authored, each at its place in a file.
    #[doc(hidden)]
    pub fn warnings(&mut self, preset: &Preset) -> Vec<Problem> {
        let mut textures = Textures::default();
        if let Some(scene) = Scene::from_value(&preset.value).filter(|_| preset.kind == PresetKind::Scene) {
            scene
                .effects
                .iter()
                .for_each(|(name, it)| textures.add(it, &ParamPath::new(["effects", name]), self));
        } else if let Some(effect) = Effect::from_value(&preset.value).filter(|_| preset.kind == PresetKind::Effect) {
            textures.add(&effect, &ParamPath::default(), self);
        }
        textures
            .warnings
            .into_iter()
            .map(|it| self.library.trace(&preset.file, preset.kind.record(), it))
            .collect()
    }

    /// Makes a scene ready to run.
    pub fn settings(&mut self, preset: &Preset) -> Result<Settings, Problems> {
        let Some(scene) = Scene::from_value(&preset.value).filter(|_| preset.kind == PresetKind::Scene) else {
            let message = format!(
                "this holds `{}`, and only a `Scene` can be run",
                preset.kind.record().name
            );
            return Err(self.library.document(&preset.file)?.problem_at_start(message).into());
        };
        match self.build(&scene) {
            Ok(settings) if preset.misread.is_empty() => Ok(settings),
            built => Err(Problems(self.trace(preset, built.err().unwrap_or_default()))),
        }
    }

    /// Makes a scene that was put together in code ready to run.
    pub fn build(&mut self, scene: &Scene) -> Result<Settings, Vec<Finding>> {
        Settings::new(scene, self)
    }

    /// The mistakes made in reading a preset, then these findings about its values, each at its place in a file.
    #[doc(hidden)]
    pub fn trace(&mut self, preset: &Preset, findings: Vec<Finding>) -> Vec<Problem> {
        /// Past this, more problems help nobody.
        const MOST_FINDINGS: usize = 200;
        // A value that could not be read has its default, and what follows from that is no news.
        let is_news = |finding: &Finding| {
            !preset
                .misread
                .iter()
                .any(|problem| !problem.path.is_empty() && finding.path.starts_with(&problem.path))
        };
        let traced = findings.into_iter().filter(is_news).take(MOST_FINDINGS);
        let traced = traced.map(|finding| self.library.trace(&preset.file, preset.kind.record(), finding));
        preset.misread.iter().cloned().chain(traced).collect()
    }

    /// With no model to say otherwise, every clip that the graph names is taken to exist.
    fn bind_alone(&mut self, graph: &Graph) -> Result<Machine, Vec<Finding>> {
        let file = &graph.preview_model.0;
        if !file.as_os_str().is_empty() {
            let unreadable =
                |problem: Problem| vec![Finding::new(ParamPath::new(["preview_model"]), problem.to_string())];
            let model = self.model(file).map_err(unreadable)?;
            return Machine::new(graph, &self.repertoire(&model, graph, None).map_err(|it| vec![it])?.rig);
        }
        let clips = crate::repertoire::named_clips(graph)
            .into_iter()
            .map(|name| (name, Clip::new(Vec::new())));
        Machine::new(graph, &Arc::new(Rig::new(Skeleton::default(), clips.collect())))
    }
}
