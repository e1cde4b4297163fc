//! Humanoid rigs for tests, with any names, bone axes, rest pose and proportions.

use std::sync::Arc;

use feelwright_animation::{BodyPart, Channel, Clip, JointId, Pose, Property, Rig, Skeleton};
use feelwright_math::{Quat, Rng, Vec3, vec3};

use crate::support::{linear_channel, rig};

/// A way of naming bones. The trunk is listed from the hips to the head, and `#` stands for a limb's side.
#[derive(Clone, Copy)]
pub struct Naming {
    pub trunk: &'static [&'static str],
    pub arm: [&'static str; 4],
    pub leg: [&'static str; 4],
    pub sides: [&'static str; 2],
}

pub const MIXAMO: Naming = Naming {
    trunk: &[
        "mixamorig:Hips",
        "mixamorig:Spine",
        "mixamorig:Spine1",
        "mixamorig:Spine2",
        "mixamorig:Neck",
        "mixamorig:Head",
    ],
    arm: [
        "mixamorig:#Shoulder",
        "mixamorig:#Arm",
        "mixamorig:#ForeArm",
        "mixamorig:#Hand",
    ],
    leg: [
        "mixamorig:#UpLeg",
        "mixamorig:#Leg",
        "mixamorig:#Foot",
        "mixamorig:#ToeBase",
    ],
    sides: ["Left", "Right"],
};

pub const UNREAL: Naming = Naming {
    trunk: &[
        "pelvis", "spine_01", "spine_02", "spine_03", "spine_04", "spine_05", "neck_01", "head",
    ],
    arm: ["clavicle_#", "upperarm_#", "lowerarm_#", "hand_#"],
    leg: ["thigh_#", "calf_#", "foot_#", "ball_#"],
    sides: ["l", "r"],
};

/// What a rig is like.
#[derive(Clone, Copy)]
pub struct Build {
    pub naming: Naming,
    pub size: f32,
    /// Multiplies the length of the legs.
    pub legs: f32,
    /// How far the arms hang below a T-pose, in degrees.
    pub droop: f32,
    /// The turn of the whole rig about the vertical, in degrees.
    pub facing: f32,
    /// With a seed, each bone's axes point some random way.
    pub axes: Option<u64>,
}

pub const PLAIN: Build = Build {
    naming: MIXAMO,
    size: 1.0,
    legs: 1.0,
    droop: 0.0,
    facing: 0.0,
    axes: None,
};

struct Builder {
    build: Build,
    skeleton: Skeleton,
    /// Each joint's position and rotation in model space.
    rest: Vec<(Vec3, Quat)>,
    rng: Option<Rng>,
    parts: Vec<(BodyPart, JointId)>,
}

impl Builder {
    fn add(&mut self, name: &str, parent: Option<JointId>, position: Vec3) -> JointId {
        let position = Quat::from_degrees([0.0, self.build.facing, 0.0]).rotate(position * self.build.size);
        let random = |rng: &mut Rng| Quat::from_axis_angle(rng.direction(std::f32::consts::PI), 2.0);
        let rotation = self.rng.as_mut().map_or(Quat::IDENTITY, random);
        let (origin, above) = parent.map_or((Vec3::ZERO, Quat::IDENTITY), |parent| self.rest[parent.index()]);

        self.rest.push((position, rotation));
        let offset = above.inverse().rotate(position - origin);
        self.skeleton.push(
            name,
            parent,
            offset.into(),
            (above.inverse() * rotation).into(),
            [1.0; 3],
        )
    }
}

impl Build {
    /// The skeleton, and the role that each of its joints should get. The right forearm has a twist bone.
    pub fn skeleton(self) -> (Skeleton, Vec<(BodyPart, JointId)>) {
        use BodyPart::*;
        let mut builder = Builder {
            build: self,
            skeleton: Skeleton::default(),
            rest: Vec::new(),
            rng: self.axes.map(Rng::new),
            parts: Vec::new(),
        };
        let seat = 0.1 + 0.8 * self.legs;

        let mut trunk = vec![builder.add("root", None, Vec3::ZERO)];
        for (index, name) in self.naming.trunk.iter().enumerate() {
            let height = seat + 0.05 + 0.65 * index as f32 / (self.naming.trunk.len() - 1) as f32;
            trunk.push(builder.add(name, trunk.last().copied(), Vec3::Y * height));
        }
        let [_, hips, spine, .., chest, neck, head] = trunk[..] else {
            panic!("the trunk is too short")
        };
        builder.parts = vec![(Hips, hips), (Spine, spine), (Chest, chest), (Neck, neck), (Head, head)];

        for (side, sign) in self.naming.sides.into_iter().zip([1.0, -1.0]) {
            let (sine, cosine) = self.droop.to_radians().sin_cos();
            let along_arm = |length: f32| vec3(0.18 + cosine * length, seat + 0.5 - sine * length, 0.0);
            let arm = [
                vec3(0.04, seat + 0.5, 0.0),
                along_arm(0.0),
                along_arm(0.28),
                along_arm(0.54),
            ];
            let leg = [
                vec3(0.1, seat, 0.0),
                vec3(0.1, (seat + 0.1) / 2.0, 0.0),
                vec3(0.1, 0.1, 0.0),
                vec3(0.1, 0.02, 0.14),
            ];
            let limbs = [
                (
                    chest,
                    self.naming.arm,
                    arm,
                    [LeftShoulder, LeftUpperArm, LeftForearm, LeftHand],
                ),
                (hips, self.naming.leg, leg, [LeftThigh, LeftShin, LeftFoot, LeftToes]),
            ];

            for (mut parent, names, positions, parts) in limbs {
                for ((name, position), part) in names.into_iter().zip(positions).zip(parts) {
                    let part = if sign > 0.0 { part } else { part.opposite() };
                    let position = position.scale(vec3(sign, 1.0, 1.0));
                    parent = builder.add(&name.replace('#', side), Some(parent), position);
                    builder.parts.push((part, parent));
                    if part == RightForearm {
                        builder.add("twist", Some(parent), along_arm(0.41).scale(vec3(sign, 1.0, 1.0)));
                    }
                }
            }
        }
        (builder.skeleton, builder.parts)
    }

    /// A rig with one clip, `dance`, in which every bone but the twist bone turns at random, and the root and the hips travel.
    pub fn dancer(self) -> Arc<Rig> {
        let (skeleton, parts) = self.skeleton();
        let rest = Pose::rest(&skeleton);
        let mut matrices = Vec::new();
        rest.matrices(&skeleton, &mut matrices);
        let local_rest = |joint: JointId| {
            let own = feelwright_math::Affine::from(matrices[joint.index()]);
            let parent = skeleton
                .parent(joint)
                .map(|parent| feelwright_math::Affine::from(matrices[parent.index()]));
            parent.map_or(own, |parent| parent.inverse() * own).to_transform()
        };

        let mut rng = Rng::new(7);
        let mut channels: Vec<Channel> = Vec::new();
        for joint in skeleton
            .joints()
            .skip(1)
            .filter(|joint| skeleton.name(*joint) != "twist")
        {
            let keys = [0.0, 0.3, 0.5]
                .map(|angle| (local_rest(joint).rotation * Quat::from_axis_angle(rng.direction(3.0), angle)).into());
            channels.push(linear_channel(joint, Property::Rotation, 1.0, &keys));
        }
        let root = skeleton.find("root").unwrap();
        for (joint, travel) in [(root, vec3(0.3, 0.0, 1.0)), (parts[0].1, vec3(0.02, -0.1, 0.0))] {
            let keys =
                [0.0, 0.5, 1.0].map(|share| (local_rest(joint).translation + travel * (share * self.size)).quad(0.0));
            channels.push(linear_channel(joint, Property::Translation, 1.0, &keys));
        }
        rig(skeleton, [("dance", channels)])
    }
}

/// Where each joint is at a time in a clip, in model space.
pub fn positions(skeleton: &Skeleton, clip: &Clip, time: f32) -> Vec<Vec3> {
    let mut pose = Pose::rest(skeleton);
    clip.sample(time, &mut pose);
    let mut matrices = Vec::new();
    pose.matrices(skeleton, &mut matrices);
    matrices.iter().map(|matrix| matrix[3].into()).collect()
}
