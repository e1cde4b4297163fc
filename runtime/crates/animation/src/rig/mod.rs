//! A rig: a skeleton and the clips that animate it.

mod skeleton;
mod skin;

use feelwright_params::Named;
pub use skeleton::{JointId, JointRole, Skeleton};
pub use skin::Skin;

use crate::Clip;

/// A skeleton and the clips that move it.
#[derive(Debug, Default)]
pub struct Rig {
    skeleton: Skeleton,
    clips: Named<Clip>,
}

impl Rig {
    /// Pairs a skeleton with its clips. Channels for joints that the skeleton lacks move nothing.
    pub fn new(skeleton: Skeleton, clips: Named<Clip>) -> Self {
        Self { skeleton, clips }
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
