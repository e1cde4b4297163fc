//! Keeping a character's clip samples from one drawn frame to the next.
//!
//! A frame between two ticks needs each clip at both. It has usually needed one of those for the frame before. Samples
//! are kept, rather than the blended pose, so that they still serve when the blend's weights have changed.

use crate::machine::ClipId;
use crate::{Pose, PoseScratch};

/// All that a sample depends on, for one compiled graph at one level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SampleKey {
    pub clip: ClipId,
    pub time_bits: u32,
}

/// The pose of one clip at one time.
#[derive(Debug)]
pub(crate) struct ClipSample {
    key: SampleKey,
    pose: Pose,
}

impl PoseScratch {
    /// Evaluates a pose with the help of a character's earlier samples, and replaces those with the ones that it keeps.
    pub(crate) fn with_samples(
        &mut self,
        samples: &mut Vec<ClipSample>,
        evaluate: impl FnOnce(&mut Self) -> Pose,
    ) -> Pose {
        std::mem::swap(&mut self.earlier_samples, samples);
        let pose = evaluate(self);

        while let Some(unused) = self.earlier_samples.pop() {
            self.release(unused.pose);
        }
        std::mem::swap(&mut self.kept_samples, samples);
        pose
    }

    /// Hands over an earlier sample as a pooled pose, if there is one.
    #[inline]
    pub(crate) fn take_sample(&mut self, key: SampleKey) -> Option<Pose> {
        let index = self.earlier_samples.iter().position(|sample| sample.key == key)?;
        Some(self.earlier_samples.swap_remove(index).pose)
    }

    /// Keeps a copy of a sample for the next frame. Call it only within [`Self::with_samples`].
    pub(crate) fn keep_sample(&mut self, key: SampleKey, pose: &Pose) {
        let pose = self.copy(pose);
        self.kept_samples.push(ClipSample { key, pose });
    }
}
