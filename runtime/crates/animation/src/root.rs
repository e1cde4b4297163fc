//! Root motion: the part of a clip that carries the character and not the pose.

use std::f32::consts::{PI, TAU};

use feelwright_math::{Affine, Digest, Quat, Transform, Vec3, atan2, vec3};

use crate::{Clip, JointId, Pose, Property, RootMotion, Skeleton};

/// A movement over the ground, in the model's units and along its axes as they were before it.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
#[non_exhaustive]
pub struct RootMotionDelta {
    /// How far.
    pub offset: [f32; 3],
    /// The turn about Y, in radians.
    pub yaw: f32,
}

impl RootMotionDelta {
    fn turn(self) -> Quat {
        Quat::from_axis_angle(Vec3::Y, self.yaw)
    }

    /// This, and then another.
    pub fn then(self, next: Self) -> Self {
        Self {
            offset: (Vec3::from(self.offset) + self.turn().rotate(next.offset.into())).into(),
            yaw: self.yaw + next.yaw,
        }
    }

    pub(crate) fn add(&mut self, other: Self, weight: f32) {
        *self = Self {
            offset: (Vec3::from(self.offset) + Vec3::from(other.offset) * weight).into(),
            yaw: self.yaw + other.yaw * weight,
        };
    }
}

#[derive(Debug)]
pub(crate) struct Root {
    joint: JointId,
    /// From the top of the skeleton down to the joint: each one's channels and its rest pose.
    chain: Vec<(Clip, Transform)>,
    /// 1 on each axis that is taken.
    axes: Vec3,
    yaw: bool,
    /// Where the joint stays, and how it is turned at rest, in the model's space.
    home: (Vec3, Quat),
}

/// A joint in the model's space.
type Placed = (Affine, Quat);

fn below((matrix, rotation): Placed, local: Transform) -> Placed {
    (matrix * Affine::from(local), rotation * local.rotation)
}

impl Root {
    /// `None` if nothing is taken, or nothing moves.
    pub fn new(settings: &RootMotion, clip: &Clip, start: f32, skeleton: &Skeleton) -> Result<Option<Self>, String> {
        let RootMotion { x, y, z, yaw, ref bone } = *settings;
        let joint = match bone.as_str() {
            _ if !(x || y || z || yaw) || skeleton.joints().len() == 0 => None,
            "" => {
                clip.first_moving(|property| property == Property::Translation || yaw && property == Property::Rotation)
            }
            name => Some(skeleton.find(name)?),
        };
        let Some(joint) = joint.filter(|joint| joint.index() < skeleton.rest.len()) else {
            return Ok(None);
        };
        let mut chain: Vec<_> = std::iter::successors(Some(joint), |it| skeleton.parent(*it))
            .map(|it| (clip.only(it), skeleton.rest.get(it.index())))
            .collect();
        chain.reverse();
        let rest = chain
            .iter()
            .fold((Affine::IDENTITY, Quat::IDENTITY), |above, (_, rest)| {
                below(above, *rest)
            });
        let mut root = Self {
            joint,
            chain,
            axes: vec3(x.into(), y.into(), z.into()),
            yaw,
            home: (rest.0.translation, rest.1),
        };
        root.home.0.y = root.placed(start, root.chain.len()).0.translation.y;
        Ok(Some(root))
    }

    fn placed(&self, time: f32, depth: usize) -> Placed {
        self.chain[..depth]
            .iter()
            .fold((Affine::IDENTITY, Quat::IDENTITY), |above, (clip, rest)| {
                below(above, clip.sample_one(time, *rest))
            })
    }

    /// Where the character would have to stand for the joint to be at home.
    fn stance(&self, (matrix, rotation): Placed) -> RootMotionDelta {
        let turned = rotation * self.home.1.inverse();
        let mut stance = RootMotionDelta {
            offset: [0.0; 3],
            yaw: if self.yaw {
                2.0 * atan2(turned.v.y, turned.w)
            } else {
                0.0
            },
        };
        stance.offset = (matrix.translation - stance.turn().rotate(self.home.0))
            .scale(self.axes)
            .into();
        stance
    }

    /// In steps short enough that a turn is never taken for one the other way.
    pub fn travel(&self, from: f32, to: f32) -> RootMotionDelta {
        let steps = ((to - from) * 10.0).ceil().clamp(1.0, 1000.0) as u16;
        let at = |step: u16| {
            self.stance(self.placed(
                from + (to - from) * (f32::from(step) / f32::from(steps)),
                self.chain.len(),
            ))
        };
        let leg = |(sum, before): (RootMotionDelta, RootMotionDelta), after: RootMotionDelta| {
            let (offset, turn) = (
                before
                    .turn()
                    .inverse()
                    .rotate(Vec3::from(after.offset) - before.offset.into()),
                after.yaw - before.yaw,
            );
            (
                sum.then(RootMotionDelta {
                    offset: offset.into(),
                    yaw: turn - TAU * ((turn + PI) / TAU).floor(),
                }),
                after,
            )
        };
        (1..=steps).map(at).fold((RootMotionDelta::default(), at(0)), leg).0
    }

    /// Takes the motion out of a pose of the clip at a time.
    pub fn remove(&self, time: f32, pose: &mut Pose) {
        let (above, mut joint) = (self.placed(time, self.chain.len() - 1), pose.get(self.joint.index()));
        let own = below(above, joint);
        let stance = self.stance(own);
        let position = stance.turn().inverse().rotate(own.0.translation - stance.offset.into());
        joint.translation = above.0.linear.inverse() * (position - above.0.translation);
        joint.rotation = (above.1.inverse() * stance.turn().inverse() * own.1).normalized();
        pose.set(self.joint.index(), joint);
    }
}
