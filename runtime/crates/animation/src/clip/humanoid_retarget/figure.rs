//! A humanoid skeleton, with what retargeting needs to know of it. The limits are chosen by trial.

use feelwright_math::{Quat, Vec3, atan2};

use super::t_pose::{self, Sole};
use crate::rig::humanoid::{ARMS, LEGS};
use crate::{BodyPart, Clip, Humanoid, Matrix, Pose, Rig, Skeleton};

/// A trunk is upright within this cosine of the vertical, which is about 40°.
const UPRIGHT_COSINE: f32 = 0.75;

/// The legs of a figure that stands are within this cosine of the vertical, which is about 14°.
const STANDING_COSINE: f32 = 0.97;

/// Two bones point the same way within this cosine, which is about 0.8°.
const SAME_WAY_COSINE: f32 = 0.9999;

/// This many clips are searched for a foot that is flat on the ground, each at this many moments.
const SEARCHED_CLIPS: usize = 8;
const SEARCHED_MOMENTS: u16 = 120;

/// A skeleton that has at least hips and thighs.
#[derive(Debug)]
pub struct Figure {
    pub(super) skeleton: Skeleton,
    pub(super) humanoid: Humanoid,
    pub(super) rest: ModelPose,
    /// The turn about the vertical that makes the model face +Z.
    pub(super) to_standard: Quat,
    /// For each joint, the rotation in model space that takes it from its rest pose to the T-pose that faces +Z.
    pub(super) to_t_pose: Vec<Quat>,
    pub(super) leg_length: f32,
    is_upright: bool,
    /// How high an ankle is when its foot is flat on the ground, if that is known.
    pub(super) ankle_height: Option<f32>,
}

/// A pose in model space.
#[derive(Debug, Default)]
pub(super) struct ModelPose {
    pub matrices: Vec<Matrix>,
    pub positions: Vec<Vec3>,
    pub rotations: Vec<Quat>,
}

impl ModelPose {
    pub fn set(&mut self, skeleton: &Skeleton, pose: &Pose) {
        pose.matrices(skeleton, &mut self.matrices);
        self.positions.clear();
        self.positions
            .extend(self.matrices.iter().map(|matrix| Vec3::from(matrix[3])));

        self.rotations.clear();
        for joint in skeleton.joints() {
            let above = skeleton
                .parent(joint)
                .map_or(Quat::IDENTITY, |parent| self.rotations[parent.index()]);
            self.rotations
                .push((above * pose.get(joint.index()).rotation).normalized());
        }
    }

    pub fn of_clip(skeleton: &Skeleton, clip: &Clip, time: f32) -> Self {
        let mut pose = Pose::rest(skeleton);
        clip.sample(time, &mut pose);
        let mut posed = Self::default();
        posed.set(skeleton, &pose);
        posed
    }
}

impl Figure {
    /// Measures a rig. Its clips show how it stands if its rest pose does not. The error says what it lacks.
    pub fn new(rig: &Rig, humanoid: &Humanoid) -> Result<Self, String> {
        let skeleton = rig.skeleton();
        if !humanoid.has_legs() {
            return Err("no hips and thighs were found".to_owned());
        }
        let mut rest = ModelPose::default();
        rest.set(skeleton, skeleton.rest_pose());

        // Some files rest with every rotation at zero, in a heap. Their first clip then shows which way they face.
        let first_clip = rig
            .clips()
            .values()
            .next()
            .filter(|_| !is_upright(humanoid, &rest.positions));
        let first_pose = first_clip.map(|clip| ModelPose::of_clip(skeleton, clip, 0.0));
        let standing = &first_pose.as_ref().unwrap_or(&rest).positions;
        let is_upright = is_upright(humanoid, standing);
        let forward = humanoid.forward_in(standing);
        let to_standard = facing_ahead(forward.unwrap_or(Vec3::Z));

        let leg_length = leg_length(humanoid, &rest.positions).ok_or("its legs have no length")?;
        let soles = if stands(humanoid, &rest.positions) {
            LEGS.map(|[.., foot, _]| {
                let ankle_height = humanoid.position(foot, &rest.positions).map_or(0.0, |ankle| ankle.y);
                Some(Sole {
                    to_flat: to_standard,
                    ankle_height,
                })
            })
        } else {
            LEGS.map(|[.., foot, toes]| flattest_sole(rig, humanoid, &rest, foot, toes))
        };

        Ok(Self {
            to_t_pose: t_pose::corrections(skeleton, humanoid, &rest.positions, to_standard, soles),
            ankle_height: soles.iter().flatten().map(|sole| sole.ankle_height).reduce(f32::min),
            skeleton: skeleton.clone(),
            humanoid: humanoid.clone(),
            rest,
            to_standard,
            leg_length,
            is_upright,
        })
    }

    /// The figure's skeleton.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The roles of the figure's bones.
    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// Whether the figure stands as a person does, and not as an animal, in its rest pose or else in its first clip.
    pub fn is_upright(&self) -> bool {
        self.is_upright
    }

    /// The length of the figure's longest chain of bones, from a root to a fingertip or a toe.
    pub fn span(&self) -> f32 {
        self.skeleton.size()
    }

    /// Takes over what another figure has learnt from its clips, if the two rest in the same pose.
    pub(super) fn share_rest_pose_of(&mut self, other: &Self) {
        let directions = |figure: &Self| {
            let of_part = |part: &BodyPart| figure.humanoid.direction(part.parent()?, *part, &figure.rest.positions);
            BodyPart::ALL.iter().map(of_part).collect::<Vec<_>>()
        };
        let is_alike = |pair| match pair {
            (Some::<Vec3>(own), Some(others)) => own.dot(others) > SAME_WAY_COSINE,
            (own, others) => own.is_none() && others.is_none(),
        };
        if !directions(self).into_iter().zip(directions(other)).all(is_alike) {
            return;
        }

        self.to_standard = other.to_standard;
        self.ankle_height = other
            .ankle_height
            .map(|height| height * self.leg_length / other.leg_length);
        for joint in self.skeleton.joints() {
            let counterpart = self.humanoid.part(joint).and_then(|part| other.humanoid.joint(part));
            self.to_t_pose[joint.index()] = match (counterpart, self.skeleton.parent(joint)) {
                (Some(counterpart), _) => other.to_t_pose[counterpart.index()],
                (None, Some(parent)) => self.to_t_pose[parent.index()],
                (None, None) => self.to_standard,
            };
        }
    }

    /// The height of the lower of the two ankles.
    pub(super) fn lowest_ankle(&self, positions: &[Vec3]) -> Option<f32> {
        let [left, right] = LEGS.map(|[.., foot, _]| self.humanoid.position(foot, positions));
        Some(left?.y.min(right?.y))
    }

    /// The point midway between the hip joints.
    pub(super) fn seat(&self, positions: &[Vec3]) -> Vec3 {
        let [left, right] = LEGS.map(|[thigh, ..]| self.humanoid.position(thigh, positions).unwrap_or(Vec3::ZERO));
        left.lerp(right, 0.5)
    }
}

/// The turn about the vertical that takes a direction to +Z.
fn facing_ahead(direction: Vec3) -> Quat {
    Quat::from_axis_angle(Vec3::Y, -atan2(direction.x, direction.z))
}

/// The unit vector from the hips up the trunk.
pub(super) fn trunk_direction(humanoid: &Humanoid, positions: &[Vec3]) -> Option<Vec3> {
    let middle = |part: BodyPart| {
        Some(
            humanoid
                .position(part, positions)?
                .lerp(humanoid.position(part.opposite(), positions)?, 0.5),
        )
    };
    let top = middle(ARMS[0][1]).or_else(|| middle(BodyPart::Head))?;
    (top - middle(BodyPart::LeftThigh)?).normalized()
}

pub(super) fn is_upright(humanoid: &Humanoid, positions: &[Vec3]) -> bool {
    humanoid.has_legs() && trunk_direction(humanoid, positions).is_none_or(|up| up.y > UPRIGHT_COSINE)
}

/// Whether a pose has both feet flat on the ground.
fn stands(humanoid: &Humanoid, positions: &[Vec3]) -> bool {
    let is_straight = |[thigh, shin, foot, _]: [BodyPart; 4]| {
        let segments = [
            humanoid.direction(thigh, shin, positions),
            humanoid.direction(shin, foot, positions),
        ];
        let is_above_ground = humanoid.position(foot, positions).is_none_or(|ankle| ankle.y >= 0.0);
        is_above_ground && segments.into_iter().flatten().all(|down| -down.y > STANDING_COSINE)
    };
    LEGS.into_iter().all(is_straight)
}

/// The mean length of the legs, from the hip to the ankle. A leg with no foot reaches the ground.
fn leg_length(humanoid: &Humanoid, positions: &[Vec3]) -> Option<f32> {
    let mut total = 0.0;
    for [thigh, shin, foot, _] in LEGS {
        let hip = humanoid.position(thigh, positions)?;
        let knee = humanoid.position(shin, positions).unwrap_or(hip);
        let ankle = humanoid.position(foot, positions).unwrap_or(Vec3 { y: 0.0, ..knee });
        total += (hip - knee).length() + (knee - ankle).length();
    }
    total.is_normal().then_some(total / 2.0)
}

/// How a foot lies at the moment in a rig's clips when its ankle and its toes together are lowest.
fn flattest_sole(rig: &Rig, humanoid: &Humanoid, rest: &ModelPose, foot: BodyPart, toes: BodyPart) -> Option<Sole> {
    let foot = humanoid.joint(foot)?.index();
    let tip = humanoid.joint(toes).map_or(foot, |toes| toes.index());

    let clips = rig.clips().values().take(SEARCHED_CLIPS);
    let poses = clips.flat_map(|clip| {
        let times = (0..SEARCHED_MOMENTS).map(|step| clip.duration() * f32::from(step) / f32::from(SEARCHED_MOMENTS));
        times.map(|time| ModelPose::of_clip(rig.skeleton(), clip, time))
    });
    let height = |pose: &ModelPose| pose.positions[foot].y + pose.positions[tip].y;
    let pose = poses.min_by(|one, other| height(one).total_cmp(&height(other)))?;

    // Without toes, the foot is taken to point the way that the hips face.
    let along_foot = (pose.positions[tip] - pose.positions[foot]).normalized();
    let heading =
        along_foot.or_else(|| Some(humanoid.leftward(BodyPart::LeftThigh, &pose.positions)?.cross(Vec3::Y)))?;
    Some(Sole {
        to_flat: facing_ahead(heading) * pose.rotations[foot] * rest.rotations[foot].inverse(),
        ankle_height: pose.positions[foot].y,
    })
}
