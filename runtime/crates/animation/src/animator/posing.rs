//! The pose that an animator plays, at its last two ticks and between them.

use super::{Animator, Playback, layer_state};
use crate::blend_tree::PoseContext;
use crate::pose::ClipSample;
use crate::{Level, Matrix, Pose, PoseScratch};

impl Animator {
    /// Each joint's matrix in model space. `blend` runs from 0 at the previous tick to 1 at this one.
    pub fn joints<'p>(&self, blend: f32, scratch: &'p mut PoseScratch) -> &'p mut [Matrix] {
        let pose = self.pose(blend, Level::default(), scratch);
        scratch.finish(pose, self.compiled.skeleton())
    }

    /// Each joint's matrix in model space, at a time from 0 at the start of the last step to 1 at its end.
    ///
    /// [`Self::joints`] blends the poses at the two ticks, which cuts the corners of a fast swing. This samples the
    /// clips at the time itself, with the weights that the step ended with.
    #[doc(hidden)]
    pub fn joints_within_step<'p>(&self, share: f32, scratch: &'p mut PoseScratch) -> &'p mut [Matrix] {
        let context = PoseContext {
            rewind: if self.step_seconds > 0.0 { 1.0 - share } else { 0.0 },
            ..self.pose_context(Level::default())
        };
        let pose = self.current.evaluate(context, scratch);
        scratch.finish(pose, self.compiled.skeleton())
    }

    /// The local pose, interpolated between the last two ticks, with the joints that a level of detail keeps.
    pub(crate) fn pose(&self, blend: f32, level: Level, scratch: &mut PoseScratch) -> Pose {
        self.blend_ticks(blend, self.pose_context(level), scratch)
    }

    /// The same pose, for less work. `samples` are from the last frame, and are replaced with the current tick's.
    pub(crate) fn pose_with_samples(
        &self,
        blend: f32,
        level: Level,
        samples: &mut Vec<ClipSample>,
        scratch: &mut PoseScratch,
    ) -> Pose {
        // Frames that are on ticks have no use for each other's samples.
        let context = PoseContext {
            keeps_samples: blend < 1.0,
            ..self.pose_context(level)
        };
        scratch.with_samples(samples, |scratch| self.blend_ticks(blend, context, scratch))
    }

    /// The context for the current tick's pose.
    pub(super) fn pose_context(&self, level: Level) -> PoseContext<'_> {
        let compiled = &*self.compiled;
        PoseContext {
            skipped_joints: if level.fewer_joints { &compiled.small_bones } else { &[] },
            ..PoseContext::new(compiled, &self.current.parameters)
        }
    }

    /// Poses each of the last two ticks from its own playback, and blends the poses. `context` is the current tick's.
    pub(super) fn blend_ticks(&self, blend: f32, context: PoseContext, scratch: &mut PoseScratch) -> Pose {
        let previous_context = PoseContext {
            parameters: &self.previous.parameters,
            keeps_samples: false,
            ..context
        };
        scratch.blend(
            |scratch| self.previous.evaluate(previous_context, scratch),
            |scratch| self.current.evaluate(context, scratch),
            blend,
        )
    }
}

impl Playback {
    fn evaluate(&self, context: PoseContext, scratch: &mut PoseScratch) -> Pose {
        layer_state::evaluate_layers(&self.layers, context, scratch).unwrap_or_else(|| scratch.copy(context.rest_pose))
    }
}
