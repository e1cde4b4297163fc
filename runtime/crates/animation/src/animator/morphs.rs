//! The morph weights that an animator plays.

use super::Animator;
use crate::blend_tree::PoseContext;
use crate::{Level, PoseScratch};

impl Animator {
    /// The weight of each of the skeleton's [morph targets](crate::Skeleton::morph_targets). `blend` runs from 0 at the
    /// previous tick to 1 at this one.
    pub fn morph_weights<'p>(&self, blend: f32, scratch: &'p mut PoseScratch) -> &'p mut [f32] {
        let skeleton = self.compiled.skeleton();
        if skeleton.morph_targets().is_empty() {
            return &mut [];
        }

        // A pose with no joints spares sampling them.
        let rest_pose = skeleton.rest_morph_weights();
        let pose = if self.compiled.animates_morph_targets() {
            let context = PoseContext {
                rest_pose,
                ..self.pose_context(Level::default())
            };
            self.blend_ticks(blend, context, scratch)
        } else {
            scratch.copy(rest_pose)
        };
        scratch.finish_morph_weights(pose)
    }
}
