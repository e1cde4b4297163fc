//! Baking the open clip, only when something that it is made from has changed.

use std::sync::Arc;

use feelwright_runtime::ClipLibrary;
use feelwright_runtime::animation::{BakedClip, Clip, ClipSettings, Gait, Graph, RetargetError, Retargeting};

/// A clip that is ready to be sampled, with what was measured from its feet.
pub struct OpenClip {
    pub baked: BakedClip,
    pub gait: Gait,
    /// How well it follows its source, if it is from another file and both skeletons are humanoids.
    pub error: Option<RetargetError>,
}

/// A clip as it is in the file that it was retargeted from.
pub struct ClipSource<'a> {
    pub retargeting: &'a Retargeting,
    pub original: &'a Clip,
    result: &'a Clip,
}

impl<'a> ClipSource<'a> {
    pub fn find(library: &'a ClipLibrary, graph: &Graph, clip_name: &str) -> Option<Self> {
        let cut_from = graph.clips.get(clip_name).map(|settings| settings.source.as_str());
        let name = cut_from.filter(|source| !source.is_empty()).unwrap_or(clip_name);
        library.imported.values().find_map(|imported| {
            Some(Self {
                retargeting: imported.retargeting.as_ref()?,
                original: imported.original(name)?,
                result: library.rig.clips().get(name)?,
            })
        })
    }
}

#[derive(Default)]
pub struct BakeCache {
    /// What was last baked from.
    inputs: Option<BakeInputs>,
    /// The result, which is `None` if the bake failed.
    clip: Option<OpenClip>,
}

#[derive(PartialEq)]
struct BakeInputs {
    /// The library's address, which is only compared, to notice a reloaded model.
    library: *const ClipLibrary,
    clip_name: String,
    settings: Option<ClipSettings>,
}

impl BakeCache {
    /// The clip of a name under the graph's settings for it, or `None` if there is no such clip or it cannot be baked.
    pub fn get_or_bake(&mut self, library: &Arc<ClipLibrary>, graph: &Graph, clip_name: &str) -> Option<&OpenClip> {
        let inputs = Some(BakeInputs {
            library: Arc::as_ptr(library),
            clip_name: clip_name.to_owned(),
            settings: graph.clips.get(clip_name).cloned(),
        });
        if self.inputs != inputs {
            self.inputs = inputs;
            self.clip = bake(library, graph, clip_name);
        }
        self.clip.as_ref()
    }
}

fn bake(library: &ClipLibrary, graph: &Graph, clip_name: &str) -> Option<OpenClip> {
    // Markers that are out of order would fail the bake, and then there would be no ruler to drag them back on.
    let mut graph = graph.clone();
    if let Some(settings) = graph.clips.get_mut(clip_name) {
        settings.feet.clear();
        settings.events.clear();
    }

    let baked = BakedClip::new(&graph, &library.rig, clip_name).ok()?;
    let gait = baked.gait(library.rig.skeleton());
    let source = ClipSource::find(library, &graph, clip_name);
    let error = source.map(|source| source.retargeting.error(source.original, source.result));
    Some(OpenClip { baked, gait, error })
}
