//! Poses, and the buffers that they are worked out in.

use feelwright_math::{Affine, Quat, Transform, Vec3};

use crate::{Skeleton, Space};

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
    /// By joint, in the model's space: of the result, the base, the overlay and its reference.
    turns: Vec<[Quat; 4]>,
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

    pub(crate) fn copy(&mut self, of: &Pose) -> Pose {
        let mut pose = self.spare.pop().unwrap_or_default();
        pose.0.clone_from(&of.0);
        pose
    }

    /// Lays a pose over a base. With a `reference`, adds the way from that to the pose.
    pub(crate) fn overlay(
        &mut self,
        base: &mut Pose,
        pose: Pose,
        reference: Option<Pose>,
        cover: Cover,
        skeleton: &Skeleton,
    ) {
        self.turns.clear();
        for (place, joint) in base.0.iter_mut().enumerate() {
            let (weight, before) = (cover.weight * cover.mask.map_or(1.0, |mask| mask[place]), joint.rotation);
            let (own, from) = (pose.0[place], reference.as_ref().map(|reference| reference.0[place]));
            match from {
                _ if weight <= 0.0 => {}
                None => *joint = joint.lerp(own, weight),
                Some(from) => {
                    joint.translation += (own.translation - from.translation) * weight;
                    joint.rotation = (before * share_of(from.rotation.inverse() * own.rotation, weight)).normalized();
                    joint.scale += (own.scale - from.scale) * weight;
                }
            }
            if cover.space == Space::Model {
                let above = skeleton.parents[place].map_or([Quat::IDENTITY; 4], |parent| self.turns[parent.index()]);
                let (under, over, zero) =
                    (above[1] * before, above[2] * own.rotation, above[3] * from.unwrap_or(own).rotation);
                if weight > 0.0 {
                    let wanted = from.map_or_else(
                        || (above[0] * before).nlerp(over, weight),
                        |_| share_of(over * zero.inverse(), weight) * under,
                    );
                    joint.rotation = (above[0].inverse() * wanted).normalized();
                }
                self.turns.push([above[0] * joint.rotation, under, over, zero]);
            }
        }
        self.spare.extend([pose].into_iter().chain(reference));
    }

    pub(crate) fn release(&mut self, pose: Pose) {
        self.spare.push(pose);
    }
}

/// How a pose lies over another.
#[derive(Clone, Copy)]
pub(crate) struct Cover<'a> {
    pub weight: f32,
    /// By joint.
    pub mask: Option<&'a [f32]>,
    pub space: Space,
}

fn share_of(turn: Quat, share: f32) -> Quat {
    if share == 1.0 { turn } else { exponential(turn.logarithm() * share) }
}

/// The rotation that is an axis times radians.
pub(crate) fn exponential(turn: Vec3) -> Quat {
    turn.normalized().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, turn.length()))
}
