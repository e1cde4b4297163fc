//! The buffers that poses are worked out in.

use feelwright_math::{Quat, Vec3};

use crate::{Matrix, Pose, Skeleton, Space};

/// Working space for posing. Keep one and reuse it, for any number of characters, to avoid allocating.
#[derive(Debug, Default)]
pub struct PoseScratch {
    spare: Vec<Pose>,
    pub(crate) matrices: Vec<Matrix>,
    /// By joint, in the model's space: of the result, the base, the overlay and its reference.
    turns: Vec<[Quat; 4]>,
}

impl PoseScratch {
    pub(crate) fn rest(&mut self, skeleton: &Skeleton) -> Pose {
        self.copy(&skeleton.rest)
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
            pose.blend(&other, amount, None);
            self.release(other);
        }
        pose
    }

    pub(crate) fn copy(&mut self, of: &Pose) -> Pose {
        let mut pose = self.spare.pop().unwrap_or_default();
        pose.clone_from(of);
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
        if reference.is_none() && cover.space != Space::Model {
            base.blend(&pose, cover.weight, cover.mask);
            return self.release(pose);
        }
        self.turns.clear();
        for place in 0..base.len() {
            let mut joint = base.get(place);
            let (weight, before) = (
                cover.weight * cover.mask.map_or(1.0, |mask| mask[place]),
                joint.rotation,
            );
            let (own, from) = (
                pose.get(place),
                reference.as_ref().map(|reference| reference.get(place)),
            );
            match from {
                _ if weight <= 0.0 => {}
                None => joint = joint.lerp(own, weight),
                Some(from) => {
                    joint.translation += (own.translation - from.translation) * weight;
                    joint.rotation = (before * share_of(from.rotation.inverse() * own.rotation, weight)).normalized();
                    joint.scale += (own.scale - from.scale) * weight;
                }
            }
            if cover.space == Space::Model {
                let above = skeleton.parents[place].map_or([Quat::IDENTITY; 4], |parent| self.turns[parent.index()]);
                let (under, over, zero) = (
                    above[1] * before,
                    above[2] * own.rotation,
                    above[3] * from.unwrap_or(own).rotation,
                );
                if weight > 0.0 {
                    let wanted = from.map_or_else(
                        || (above[0] * before).nlerp(over, weight),
                        |_| share_of(over * zero.inverse(), weight) * under,
                    );
                    joint.rotation = (above[0].inverse() * wanted).normalized();
                }
                self.turns.push([above[0] * joint.rotation, under, over, zero]);
            }
            base.set(place, joint);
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
    if share == 1.0 {
        turn
    } else {
        exponential(turn.logarithm() * share)
    }
}

/// The rotation that is an axis times radians.
pub(crate) fn exponential(turn: Vec3) -> Quat {
    turn.normalized()
        .map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, turn.length()))
}
