//! A rig: a skeleton and the clips that animate it.

pub(crate) mod humanoid;
mod morph_target;
mod skeleton;
mod skin;

use std::sync::OnceLock;

use feelwright_params::Named;
pub use humanoid::{BodyPart, Humanoid};
pub use morph_target::MorphTarget;
pub use skeleton::{JointId, JointRole, Skeleton};
pub use skin::Skin;

use crate::Clip;
use crate::clip::bind_morph_channels;

/// A skeleton and the clips that move it.
#[derive(Debug, Default)]
pub struct Rig {
    skeleton: Skeleton,
    clips: Named<Clip>,
    humanoid: OnceLock<Humanoid>,
    /// The mirror image of each clip, once a graph has asked for it. All graphs on the rig share it.
    mirrored_clips: Vec<OnceLock<Clip>>,
}

impl Rig {
    /// Pairs a skeleton with its clips. Channels for joints that the skeleton lacks move nothing. Morph channels
    /// are matched to the skeleton's morph targets by name.
    pub fn new(skeleton: Skeleton, mut clips: Named<Clip>) -> Self {
        bind_morph_channels(&mut clips, &skeleton);
        Self {
            skeleton,
            mirrored_clips: vec![OnceLock::new(); clips.len()],
            clips,
            humanoid: OnceLock::new(),
        }
    }

    /// The same rig, whose bones have these roles in place of the guessed ones.
    pub fn with_humanoid(self, humanoid: Humanoid) -> Self {
        Self {
            humanoid: humanoid.into(),
            // The roles decide which bones are each other's opposites.
            mirrored_clips: vec![OnceLock::new(); self.clips.len()],
            ..self
        }
    }

    /// Which of the rig's bones is which part of a body.
    pub fn humanoid(&self) -> &Humanoid {
        self.humanoid.get_or_init(|| Humanoid::guess(&self.skeleton))
    }

    /// The rig's joints.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The rig's clips, by name.
    pub fn clips(&self) -> &Named<Clip> {
        &self.clips
    }

    /// The clip of a name, with its left and right swapped.
    pub(crate) fn mirrored_clip(&self, name: &str) -> Option<&Clip> {
        let clip = self.clips.get(name)?;
        Some(self.mirrored_clips[self.clips.position(name)?].get_or_init(|| clip.mirrored(self)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_is_mirrored_once_for_all_who_ask() {
        let rig = Rig::new(
            Skeleton::default(),
            [("walk", Clip::new(Vec::new()))].into_iter().collect(),
        );

        let [first, second] = [(); 2].map(|()| rig.mirrored_clip("walk").unwrap());

        assert!(std::ptr::eq(first, second));
    }
}
