//! The clips that a character can play: its model's, and those from other files, compressed if it asks.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_animation::{ClipFile, Compression, Graph, Rig};
use feelwright_params::{Collection, Declared, Finding, Named, Param, ParamPath, Value};

use crate::Loader;
use crate::model::Model;

/// How many are kept, so that an edit to a graph does not match and compress its clips again.
const MOST_KEPT: usize = 32;

/// A rig with every clip that a graph can name.
#[derive(Debug)]
#[non_exhaustive]
pub struct ClipLibrary {
    /// The model's skeleton, and the clips.
    pub rig: Arc<Rig>,
    /// By clip file: its animated bones that match none of the model's.
    pub unmatched: Named<Vec<String>>,
    /// Of the clips that the graph plays, if they are compressed.
    pub compression: Option<Compression>,
    /// What it was made from.
    model: Arc<Model>,
    files: Named<ClipFile>,
    compressed: Option<(f32, BTreeSet<String>)>,
}

/// Every clip that a graph names.
pub(crate) fn named_clips(graph: &Graph) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = graph.clips.names().map(str::to_owned).collect();
    Graph::record().walk(&mut graph.to_value(), &mut |_, field, value| match value {
        Value::Text(name) if field.names == Some(Collection::Clips) && !name.is_empty() => {
            _ = names.insert(name.clone())
        }
        _ => {}
    });
    names
}

impl Loader {
    /// `tolerance` is in the model's units. The finding's path starts at the graph.
    pub fn repertoire(
        &mut self,
        model: &Arc<Model>,
        graph: &Graph,
        tolerance: Option<f32>,
    ) -> Result<Arc<ClipLibrary>, Finding> {
        let compressed = tolerance.map(|tolerance| (tolerance, named_clips(graph)));
        let same = |it: &&Arc<ClipLibrary>| {
            Arc::ptr_eq(&it.model, model) && it.files == graph.clip_files && it.compressed == compressed
        };
        if let Some(kept) = self.repertoires.iter().find(same) {
            return Ok(Arc::clone(kept));
        }
        let (skeleton, mut clips, mut unmatched) =
            (model.rig().skeleton(), model.rig().clips().clone(), Named::default());
        for (name, ClipFile { file, bones, .. }) in graph.clip_files.iter() {
            let at = |field, message| Finding::new(ParamPath::new(["clip_files", name, field]), message);
            if file.0.as_os_str().is_empty() {
                return Err(at("file", "no file is chosen; pick a .glb or .gltf file".to_owned()));
            }
            let other = self.model(&file.0).map_err(|problem| at("file", problem.to_string()))?;
            let (more, left) = other
                .rig()
                .clips_for(skeleton, bones)
                .map_err(|message| at("bones", message))?;
            if more.is_empty() {
                return Err(at("file", format!("{} has no clips", file.0.display())));
            }
            for (own, clip) in more.iter() {
                let full = if more.len() == 1 {
                    name.to_owned()
                } else {
                    format!("{name}/{own}")
                };
                if clips.get(&full).is_some() {
                    return Err(at(
                        "file",
                        format!("there is a clip `{full}` already; rename this entry"),
                    ));
                }
                clips.insert(full, clip.clone());
            }
            unmatched.insert(name, left);
        }
        let compression = compressed.as_ref().map(|(tolerance, names)| {
            names.iter().fold(Compression::default(), |sum, name| {
                let Some(clip) = clips.get_mut(name) else { return sum };
                let (smaller, report) = clip.compressed(skeleton, *tolerance);
                *clip = smaller;
                sum.and(report)
            })
        });
        let (rig, model, files) = (
            Arc::new(Rig::new(skeleton.clone(), clips)),
            Arc::clone(model),
            graph.clip_files.clone(),
        );
        self.repertoires.truncate(MOST_KEPT - 1);
        self.repertoires.insert(
            0,
            Arc::new(ClipLibrary {
                rig,
                unmatched,
                compression,
                model,
                files,
                compressed,
            }),
        );
        Ok(Arc::clone(&self.repertoires[0]))
    }
}
