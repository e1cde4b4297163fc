//! The reusable buffers that poses are evaluated in.

use super::ClipSample;
use super::overlay::ModelRotations;
use crate::{Matrix, Pose, Skeleton};

/// Scratch buffers for evaluating poses. Keep one and reuse it, for any number of characters, to avoid allocating.
#[derive(Debug, Default)]
pub struct PoseScratch {
    /// Poses that are not in use, kept for their memory.
    pool: Vec<Pose>,
    /// The model-space matrices that were last asked for.
    matrices: Vec<Matrix>,
    /// The morph weights that were last asked for.
    morph_weights: Vec<f32>,
    /// An entry for each joint, during an overlay in model space.
    pub(super) model_rotations: Vec<ModelRotations>,
    /// The clip samples of a character's last frame, and those for its next. Both are empty between evaluations.
    pub(super) earlier_samples: Vec<ClipSample>,
    pub(super) kept_samples: Vec<ClipSample>,
}

impl PoseScratch {
    /// A pooled copy of a pose. Give it back with [`Self::release`].
    pub(crate) fn copy(&mut self, source: &Pose) -> Pose {
        let mut pose = self.pool.pop().unwrap_or_default();
        pose.clone_from(source);
        pose
    }

    /// Returns a pose's memory to the pool.
    pub(crate) fn release(&mut self, pose: Pose) {
        self.pool.push(pose);
    }

    /// Blends two poses, where `weight` is the share of the second. A pose with no share is not evaluated.
    pub(crate) fn blend(
        &mut self,
        evaluate_from: impl FnOnce(&mut Self) -> Pose,
        evaluate_to: impl FnOnce(&mut Self) -> Pose,
        weight: f32,
    ) -> Pose {
        if weight >= 1.0 {
            return evaluate_to(self);
        }

        let mut pose = evaluate_from(self);
        if weight > 0.0 {
            let other = evaluate_to(self);
            pose.blend(&other, weight, None);
            self.release(other);
        }
        pose
    }

    /// Copies a pose's morph weights out, and releases the pose.
    pub(crate) fn finish_morph_weights(&mut self, pose: Pose) -> &mut [f32] {
        self.morph_weights.clear();
        self.morph_weights.extend(pose.morph_weights());
        self.release(pose);
        &mut self.morph_weights
    }

    /// Copies matrices into the buffer that evaluated poses are returned in.
    #[doc(hidden)]
    pub fn keep(&mut self, matrices: &[Matrix]) -> &[Matrix] {
        self.matrices.clear();
        self.matrices.extend_from_slice(matrices);
        &self.matrices
    }

    /// Converts a pose to model-space matrices, and releases the pose.
    pub(crate) fn finish(&mut self, pose: Pose, skeleton: &Skeleton) -> &mut [Matrix] {
        pose.matrices(skeleton, &mut self.matrices);
        self.release(pose);
        &mut self.matrices
    }
}
