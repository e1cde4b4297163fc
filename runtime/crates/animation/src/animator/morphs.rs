//! The morph weights that an animator plays.

use super::Animator;
use crate::{Level, PoseScratch};

impl Animator {
    /// The weight of each of the skeleton's [morph targets](crate::Skeleton::morph_targets). `blend` runs from 0 at the
    /// previous tick to 1 at this one.
    pub fn morph_weights<'p>(&self, blend: f32, scratch: &'p mut PoseScratch) -> &'p mut [f32] {
        let skeleton = self.compiled.skeleton();
        if skeleton.morph_targets().is_empty() {
            return &mut [];
        }

        let pose = if self.compiled.animates_morph_targets() {
            self.pose(blend, Level::default(), scratch)
        } else {
            scratch.rest(skeleton)
        };
        scratch.finish_morph_weights(pose)
    }
}
