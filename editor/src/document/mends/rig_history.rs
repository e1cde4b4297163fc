//! The rigs that each character has had since the project was opened. Comparing two of them shows what was renamed.

use std::collections::BTreeMap;
use std::sync::Arc;

use feelwright_runtime::animation::{Clip, Rig, Skeleton};

/// An artist may export several times before a designer mends anything, so more than one earlier rig is kept.
const MAX_VERSIONS: usize = 4;

/// Each character's rigs, the latest first.
#[derive(Clone, Default)]
pub(in crate::document) struct RigHistory(BTreeMap<String, Vec<Arc<Rig>>>);

impl RigHistory {
    /// Adds a character's rig, unless it has the same bones and clips as its last.
    pub fn note(&mut self, character: &str, rig: &Arc<Rig>) {
        let versions = self.0.entry(character.to_owned()).or_default();
        let is_known = |latest: &Arc<Rig>| Arc::ptr_eq(latest, rig) || has_same_outline(latest, rig);
        if !versions.first().is_some_and(is_known) {
            versions.truncate(MAX_VERSIONS - 1);
            versions.insert(0, Arc::clone(rig));
        }
    }

    /// A character's latest rig that had a clip.
    pub fn rig_with_clip(&self, character: &str, clip: &str) -> Option<&Rig> {
        self.versions(character).find(|rig| rig.clips().get(clip).is_some())
    }

    /// A character's latest skeleton that had a bone.
    pub fn skeleton_with_bone(&self, character: &str, bone: &str) -> Option<&Skeleton> {
        let mut skeletons = self.versions(character).map(Rig::skeleton);
        skeletons.find(|skeleton| bone_names(skeleton).any(|name| name == bone))
    }

    /// The latest duration of a clip that was at least this many seconds.
    pub fn duration_reaching(&self, character: &str, clip: &str, seconds: f32) -> Option<f32> {
        let clips = self.versions(character).filter_map(|rig| rig.clips().get(clip));
        clips.map(Clip::duration).find(|duration| *duration >= seconds)
    }

    fn versions(&self, character: &str) -> impl Iterator<Item = &Rig> {
        self.0.get(character).into_iter().flatten().map(Arc::as_ref)
    }
}

pub(super) fn bone_names(skeleton: &Skeleton) -> impl Iterator<Item = &str> {
    skeleton.joints().map(|joint| skeleton.name(joint))
}

fn has_same_outline(one: &Rig, other: &Rig) -> bool {
    let durations = |rig: &Rig| -> Vec<_> { rig.clips().values().map(Clip::duration).collect() };
    bone_names(one.skeleton()).eq(bone_names(other.skeleton()))
        && one.clips().names().eq(other.clips().names())
        && durations(one) == durations(other)
}
