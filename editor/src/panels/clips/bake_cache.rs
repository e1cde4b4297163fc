//! Baking the open clip, only when something that it is made from has changed.

use std::sync::Arc;

use feelwright_runtime::ClipLibrary;
use feelwright_runtime::animation::{BakedClip, ClipSettings, Gait, Graph};

/// A clip that is ready to be sampled, with what was measured from its feet.
pub struct OpenClip {
    pub baked: BakedClip,
    pub gait: Gait,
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
    Some(OpenClip { baked, gait })
}
