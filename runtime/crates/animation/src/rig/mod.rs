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
}

impl Rig {
    /// Pairs a skeleton with its clips. Channels for joints that the skeleton lacks move nothing. Morph channels
    /// are matched to the skeleton's morph targets by name.
    pub fn new(skeleton: Skeleton, mut clips: Named<Clip>) -> Self {
        bind_morph_channels(&mut clips, &skeleton);
        Self {
            skeleton,
            clips,
            humanoid: OnceLock::new(),
        }
    }

    /// The same rig, whose bones have these roles in place of the guessed ones.
    pub fn with_humanoid(self, humanoid: Humanoid) -> Self {
        Self {
            humanoid: humanoid.into(),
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
}
