//! Poses, and the buffers that they are worked out in.

use feelwright_math::{Affine, Transform};

use crate::Skeleton;

/// An affine matrix as four columns: the images of X, Y and Z, then the translation.
pub type Matrix = [[f32; 3]; 4];

/// Every joint's transform, in its parent's space.
#[derive(Clone, Debug, Default)]
pub struct Pose(pub(crate) Vec<Transform>);

impl Pose {
    /// The skeleton at rest.
    pub fn rest(skeleton: &Skeleton) -> Self {
        Self(skeleton.rest.clone())
    }

    /// Moves towards another pose: none of the way at 0, all of it at 1.
    pub(crate) fn blend(&mut self, other: &Self, amount: f32) {
        self.0.iter_mut().zip(&other.0).for_each(|(joint, other)| *joint = joint.lerp(*other, amount));
    }

    /// Replaces `matrices` with each joint's matrix in the model's space.
    pub fn matrices(&self, skeleton: &Skeleton, matrices: &mut Vec<Matrix>) {
        matrices.clear();
        for (local, parent) in self.0.iter().zip(&skeleton.parents) {
            let local = Affine::from(*local);
            matrices.push(parent.map_or(local, |parent| Affine::from(matrices[parent.index()]) * local).into());
        }
    }
}

/// Working space for posing. Keep one and reuse it, for any number of characters, to avoid allocating.
#[derive(Debug, Default)]
pub struct Poser {
    spare: Vec<Pose>,
    pub(crate) matrices: Vec<Matrix>,
}

impl Poser {
    pub(crate) fn rest(&mut self, skeleton: &Skeleton) -> Pose {
        let mut pose = self.spare.pop().unwrap_or_default();
        pose.0.clone_from(&skeleton.rest);
        pose
    }

    /// Blends two poses, asking only for those that have weight.
    pub(crate) fn mix(
        &mut self,
        from: impl FnOnce(&mut Self) -> Pose,
        to: impl FnOnce(&mut Self) -> Pose,
        amount: f32,
    ) -> Pose {
        if amount >= 1.0 {
            return to(self);
        }
        let mut pose = from(self);
        if amount > 0.0 {
            let other = to(self);
            pose.blend(&other, amount);
            self.release(other);
        }
        pose
    }

    pub(crate) fn release(&mut self, pose: Pose) {
        self.spare.push(pose);
    }
}
