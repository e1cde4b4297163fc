//! The clips that a character can play: its model's, and those from other files, compressed if it asks.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use feelwright_animation::{Clip, ClipFile, Compression, Graph, Rig, Skeleton};
use feelwright_params::{Collection, Declared, Finding, Named, Param, ParamPath, Problem, Value};

use super::clip_files::ImportedClips;
use crate::model::Model;

/// The most clip libraries that a loader keeps. It bounds the memory used while a tolerance is being dragged.
const MAX_CACHED: usize = 32;

/// A rig with every clip that a graph can name.
#[derive(Debug)]
#[non_exhaustive]
pub struct ClipLibrary {
    /// The model's skeleton, with all the clips.
    pub rig: Arc<Rig>,
    /// For each of the graph's clip files, its animated bones that match none of the model's.
    pub unmatched: Named<Vec<String>>,
    /// Each of the graph's clip files, with what became of it.
    #[doc(hidden)]
    pub imported: Named<ImportedClips>,
    /// What compression did to the clips that the graph plays, if they are compressed.
    pub compression: Option<Compression>,
    inputs: LibraryInputs,
}

/// What a clip library was made from, by which the cache finds it again.
#[derive(Debug)]
struct LibraryInputs {
    model: Arc<Model>,
    clip_files: Named<ClipFile>,
    roles: Named<String>,
    compression: Option<CompressionRequest>,
}

/// Which clips to compress, and how much error is allowed.
#[derive(Debug, PartialEq)]
struct CompressionRequest {
    tolerance: f32,
    clips: BTreeSet<String>,
}

impl CompressionRequest {
    /// Asks for the clips that a graph plays, if there is a tolerance.
    fn new(graph: &Graph, tolerance: Option<f32>) -> Option<Self> {
        Some(Self {
            tolerance: tolerance?,
            clips: named_clips(graph),
        })
    }

    /// Replaces the clips with compressed ones, and reports on them all together.
    fn apply(&self, skeleton: &Skeleton, clips: &mut Named<Clip>) -> Compression {
        let mut total = Compression::default();
        for name in &self.clips {
            if let Some(clip) = clips.get_mut(name) {
                let (compressed, report) = clip.compressed(skeleton, self.tolerance);
                *clip = compressed;
                total = total.and(report);
            }
        }
        total
    }
}

impl ClipLibrary {
    /// Gathers the clips for a graph on a model. The path of a finding starts at the graph.
    pub(super) fn new(
        model: &Arc<Model>,
        graph: &Graph,
        tolerance: Option<f32>,
        mut load_model: impl FnMut(&Path) -> Result<Arc<Model>, Problem>,
    ) -> Result<Self, Finding> {
        let skeleton = model.rig().skeleton();
        let mut clips = model.rig().clips().clone();

        let humanoid = model.rig().humanoid().corrected(skeleton, &graph.roles);
        let humanoid = humanoid.map_err(|message| Finding::new(ParamPath::new(["roles"]), message))?;

        let mut unmatched = Named::default();
        let mut imported = Named::default();
        for (name, entry) in graph.clip_files.iter() {
            let import = |source| ImportedClips::new(name, entry, source, model.rig(), &humanoid);
            let added = add_clip_file(&mut clips, import, &entry.file.0, &mut load_model);
            let added = added.map_err(|finding| finding.under(&ParamPath::new(["clip_files", name])))?;
            unmatched.insert(name, added.unmatched.clone());
            imported.insert(name, added);
        }

        // Compress last, so that clips from other files are compressed too.
        let request = CompressionRequest::new(graph, tolerance);
        let mut compression = None;
        if let Some(request) = &request {
            compression = Some(request.apply(skeleton, &mut clips));
        }

        Ok(Self {
            rig: Arc::new(Rig::new(skeleton.clone(), clips).with_humanoid(humanoid)),
            unmatched,
            imported,
            compression,
            inputs: LibraryInputs {
                model: Arc::clone(model),
                clip_files: graph.clip_files.clone(),
                roles: graph.roles.clone(),
                compression: request,
            },
        })
    }
}

/// Reads one of a graph's clip files, and adds its clips to the others. The path of a finding starts at the entry.
fn add_clip_file(
    clips: &mut Named<Clip>,
    import: impl FnOnce(Arc<Model>) -> Result<ImportedClips, Finding>,
    file: &Path,
    load_model: impl FnOnce(&Path) -> Result<Arc<Model>, Problem>,
) -> Result<ImportedClips, Finding> {
    let at_file = |message| Finding::new(ParamPath::new(["file"]), message);
    if file.as_os_str().is_empty() {
        return Err(at_file("no file is chosen; pick a .glb or .gltf file".to_owned()));
    }

    let imported = import(load_model(file).map_err(|problem| at_file(problem.to_string()))?)?;
    for (name, clip) in imported.clips.iter() {
        if clips.get(name).is_some() {
            return Err(at_file(format!("there is a clip `{name}` already; rename this entry")));
        }
        clips.insert(name, clip.clone());
    }
    Ok(imported)
}

/// Every clip that a graph names, in its clip settings or anywhere else.
pub(crate) fn named_clips(graph: &Graph) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = graph.clips.names().map(str::to_owned).collect();
    Graph::record().walk(&mut graph.to_value(), &mut |_, field, value| {
        if field.names == Some(Collection::Clips)
            && let Value::Text(name) = value
            && !name.is_empty()
        {
            names.insert(name.clone());
        }
    });
    names
}

/// The clip libraries that were last made, the latest first, so that an edit to a graph does not match and compress
/// its clips again.
#[derive(Clone, Default)]
pub(super) struct ClipLibraryCache(Vec<Arc<ClipLibrary>>);

impl ClipLibraryCache {
    pub fn get(&self, model: &Arc<Model>, graph: &Graph, tolerance: Option<f32>) -> Option<Arc<ClipLibrary>> {
        let compression = CompressionRequest::new(graph, tolerance);
        let matches = |inputs: &LibraryInputs| {
            Arc::ptr_eq(&inputs.model, model)
                && inputs.clip_files == graph.clip_files
                && inputs.roles == graph.roles
                && inputs.compression == compression
        };
        self.0.iter().find(|library| matches(&library.inputs)).cloned()
    }

    pub fn insert(&mut self, library: Arc<ClipLibrary>) {
        self.0.truncate(MAX_CACHED - 1);
        self.0.insert(0, library);
    }
}
