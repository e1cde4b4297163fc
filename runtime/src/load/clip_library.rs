//! The clips that a character can play: its model's, and those from other files, compressed if it asks.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use feelwright_animation::{Clip, ClipFile, Compression, Graph, Rig, Skeleton};
use feelwright_params::{Collection, Declared, Finding, Named, Param, ParamPath, Problem, Value};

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
    /// What compression did to the clips that the graph plays, if they are compressed.
    pub compression: Option<Compression>,
    inputs: LibraryInputs,
}

/// What a clip library was made from, by which the cache finds it again.
#[derive(Debug)]
struct LibraryInputs {
    model: Arc<Model>,
    clip_files: Named<ClipFile>,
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

        let mut unmatched = Named::default();
        for (name, clip_file) in graph.clip_files.iter() {
            let unmatched_bones = add_clip_file(&mut clips, skeleton, name, clip_file, &mut load_model)?;
            unmatched.insert(name, unmatched_bones);
        }

        // Compress last, so that clips from other files are compressed too.
        let request = CompressionRequest::new(graph, tolerance);
        let mut compression = None;
        if let Some(request) = &request {
            compression = Some(request.apply(skeleton, &mut clips));
        }

        Ok(Self {
            rig: Arc::new(Rig::new(skeleton.clone(), clips)),
            unmatched,
            compression,
            inputs: LibraryInputs {
                model: Arc::clone(model),
                clip_files: graph.clip_files.clone(),
                compression: request,
            },
        })
    }
}

/// Adds the clips of another file, matched to a skeleton. Returns the file's animated bones that found no match.
fn add_clip_file(
    clips: &mut Named<Clip>,
    skeleton: &Skeleton,
    entry_name: &str,
    clip_file: &ClipFile,
    load_model: impl FnOnce(&Path) -> Result<Arc<Model>, Problem>,
) -> Result<Vec<String>, Finding> {
    let finding_at = |field, message| Finding::new(ParamPath::new(["clip_files", entry_name, field]), message);
    let file = &clip_file.file.0;
    if file.as_os_str().is_empty() {
        return Err(finding_at(
            "file",
            "no file is chosen; pick a .glb or .gltf file".to_owned(),
        ));
    }

    let source = load_model(file).map_err(|problem| finding_at("file", problem.to_string()))?;
    let (file_clips, unmatched_bones) = source
        .rig()
        .clips_for(skeleton, &clip_file.bones)
        .map_err(|message| finding_at("bones", message))?;
    if file_clips.is_empty() {
        return Err(finding_at("file", format!("{} has no clips", file.display())));
    }

    // A file's only clip takes the entry's name. Several clips keep their own names under it.
    for (clip_name, clip) in file_clips.iter() {
        let name = if file_clips.len() == 1 {
            entry_name.to_owned()
        } else {
            format!("{entry_name}/{clip_name}")
        };
        if clips.get(&name).is_some() {
            return Err(finding_at(
                "file",
                format!("there is a clip `{name}` already; rename this entry"),
            ));
        }
        clips.insert(name, clip.clone());
    }
    Ok(unmatched_bones)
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
                && inputs.compression == compression
        };
        self.0.iter().find(|library| matches(&library.inputs)).cloned()
    }

    pub fn insert(&mut self, library: Arc<ClipLibrary>) {
        self.0.truncate(MAX_CACHED - 1);
        self.0.insert(0, library);
    }
}
