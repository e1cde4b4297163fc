//! The part of a pose that is the weights of morph targets.
//!
//! A weight blends as a joint's translation does: `lerp(b, o, w)` to override, and `b + (o − r)·w` to add. A mask
//! treats a morph target as it treats the joint that holds the target's mesh.

use feelwright_math::lerp;

use crate::{JointId, Pose};

/// The weight of one morph target in a pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct MorphWeight {
    /// The joint that holds the target's mesh.
    joint: JointId,
    weight: f32,
}

impl MorphWeight {
    /// The factor by which a mask scales a blend of this weight.
    fn share_in(self, mask: Option<&[f32]>) -> f32 {
        mask.map_or(1.0, |mask| mask.get(self.joint.index()).copied().unwrap_or(0.0))
    }
}

impl Pose {
    /// The weight of each of the skeleton's [morph targets](crate::Skeleton::morph_targets).
    pub fn morph_weights(&self) -> impl ExactSizeIterator<Item = f32> {
        self.morphs.iter().map(|morph| morph.weight)
    }

    pub(crate) fn morph_weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.morphs.iter_mut().map(|morph| &mut morph.weight)
    }

    pub(crate) fn push_morph_weight(&mut self, joint: JointId, weight: f32) {
        self.morphs.push(MorphWeight { joint, weight });
    }

    /// Sets one weight, if the pose has that morph target.
    pub(crate) fn set_morph_weight(&mut self, target: usize, weight: f32) {
        if let Some(morph) = self.morphs.get_mut(target) {
            morph.weight = weight;
        }
    }

    /// Moves the weights a share of the way towards those of another pose.
    pub(super) fn blend_morph_weights(&mut self, other: &Self, share: f32, mask: Option<&[f32]>) {
        for (morph, other) in self.morphs.iter_mut().zip(&other.morphs) {
            morph.weight = lerp(morph.weight, other.weight, share * morph.share_in(mask));
        }
    }

    /// Adds a share of the difference between the weights of two other poses.
    pub(super) fn add_morph_weights(&mut self, overlay: &Self, reference: &Self, share: f32, mask: Option<&[f32]>) {
        let pairs = overlay.morphs.iter().zip(&reference.morphs);
        for (morph, (overlay, reference)) in self.morphs.iter_mut().zip(pairs) {
            morph.weight += (overlay.weight - reference.weight) * share * morph.share_in(mask);
        }
    }
}
