//! Retargeting between two humanoids that differ in their names, bone axes, rest poses and proportions.
//!
//! Each skeleton is first posed, in thought, in one standard T-pose. A bone's rotation away from that pose, in model
//! space, then means the same on both, and is what is carried over. Positions are scaled by the length of the legs.
//!
//! | File | Holds |
//! | --- | --- |
//! | `figure` | A skeleton with its roles, its facing and its size |
//! | `t_pose` | The rotation that takes each bone from its rest pose to the T-pose |
//! | `drivers` | Which bones of the source drive each bone of the target |
//! | `bake` | Posing the target at each key, and making channels of that |
//! | `error` | Measuring how well a result follows its source |

mod bake;
mod drivers;
mod error;
mod figure;
mod t_pose;

use std::collections::BTreeSet;

use feelwright_params::Named;

use self::drivers::{Driver, Turn};
pub use self::error::RetargetError;
pub use self::figure::Figure;
use super::retarget::match_joints;
use crate::rig::humanoid::rest_positions;
use crate::{BodyPart, Clip, Humanoid, Retarget, Skeleton};

/// The most joint poses that the clips of one file may take to bake, counting the joints of both skeletons.
const MAX_JOINT_POSES: usize = 20_000_000;

/// Two rest poses are the same if no bone's rotation differs by more than this many radians.
const SAME_POSE_ANGLE: f32 = 0.02;

/// Their limbs must also point the same way, within this cosine, which is about 8°.
const SAME_LIMB_COSINE: f32 = 0.99;

/// The parts on the left that start where one of a limb's long bones ends.
const LONG_BONE_ENDS: [BodyPart; 4] = [
    BodyPart::LeftForearm,
    BodyPart::LeftHand,
    BodyPart::LeftShin,
    BodyPart::LeftFoot,
];

/// A source of clips, and the figure that is to play them.
#[derive(Debug)]
pub struct Retargeting {
    source: Figure,
    target: Figure,
}

impl Retargeting {
    /// Pairs two figures.
    pub fn new(source: Figure, mut target: Figure) -> Self {
        target.share_rest_pose_of(&source);
        Self { source, target }
    }

    /// The figure that the clips were made for.
    pub fn source(&self) -> &Figure {
        &self.source
    }

    /// The figure that is to play them.
    pub fn target(&self) -> &Figure {
        &self.target
    }

    /// How much larger the target is, by the length of its legs.
    pub fn size_ratio(&self) -> f32 {
        self.target.leg_length / self.source.leg_length
    }

    /// Carries clips over to the target, and lists the moving bones that were left behind. `given` matches any of the
    /// source's bones to the target's by hand.
    pub fn bake(&self, clips: &Named<Clip>, given: &Named<String>) -> Result<(Named<Clip>, Vec<String>), String> {
        let joint_count = self.source.skeleton.joints().len() + self.target.skeleton.joints().len();
        let mut poses_left = MAX_JOINT_POSES / joint_count;
        let mut key_times = Vec::new();
        for clip in clips.values() {
            let times = bake::key_times(clip, poses_left).ok_or_else(|| {
                format!("retargeting its clips takes more than {MAX_JOINT_POSES} poses of a joint; split the file")
            })?;
            poses_left -= times.len();
            key_times.push(times);
        }

        let drivers = drivers::find(self, given)?;
        let mut baked = Named::default();
        for ((name, clip), times) in clips.iter().zip(key_times) {
            baked.insert(
                name,
                bake::bake(self, &drivers, clip, &times).map_err(|cause| format!("in `{name}`, {cause}"))?,
            );
        }
        Ok((baked, self.left_behind(clips, &drivers)))
    }

    /// The source's bones that move, and that have no say in any bone of the target.
    fn left_behind(&self, clips: &Named<Clip>, drivers: &[Driver]) -> Vec<String> {
        let skeleton = &self.source.skeleton;
        let channels = clips.values().flat_map(|clip| clip.channels.iter());
        let mut joints: BTreeSet<_> = channels
            .filter(|channel| channel.moves())
            .map(|channel| channel.joint)
            .collect();

        // Rotations are carried in model space, so every bone above a driver has a say too.
        for driver in drivers {
            if let Some(Turn::Between { to, .. }) = driver.turn {
                for joint in skeleton.path_to_root(to) {
                    joints.remove(&joint);
                }
            }
        }
        joints
            .into_iter()
            .map(|joint| skeleton.name(joint).to_owned())
            .collect()
    }
}

impl Retarget {
    /// The method for a new clip file: by name if the skeletons are copies of each other or are not both people.
    #[doc(hidden)]
    pub fn suited_to(source: &Skeleton, target: &Skeleton) -> Self {
        let from = Humanoid::guess(source);
        let to = Humanoid::guess(target);
        if !figure::is_upright(&from, &rest_positions(source)) || !figure::is_upright(&to, &rest_positions(target)) {
            return Self::ByName;
        }

        // Every bone from the roots out to the body's parts must have a namesake that rests in the same way.
        let namesakes = match_joints(source, target, &Named::default()).unwrap_or_default();
        let rests_alike = |joint: crate::JointId| {
            let rotation = source.rest_pose().get(joint.index()).rotation;
            let other = namesakes[joint.index()].map(|other| target.rest_pose().get(other.index()));
            let turn = other.map_or(rotation, |other| rotation.inverse() * other.rotation);
            let offset = source.rest_pose().get(joint.index()).translation;
            let is_in_line = other.and_then(|other| Some(other.translation.normalized()?.dot(offset.normalized()?)));
            let is_limb = from
                .part(joint)
                .is_some_and(|part| LONG_BONE_ENDS.contains(&part) || LONG_BONE_ENDS.contains(&part.opposite()));
            turn.logarithm().length() < SAME_POSE_ANGLE
                && (!is_limb || is_in_line.is_none_or(|cosine| cosine > SAME_LIMB_COSINE))
        };
        let is_copied = |part: &BodyPart| match from.joint(*part) {
            Some(joint) => namesakes[joint.index()] == to.joint(*part) && source.path_to_root(joint).all(rests_alike),
            None => to.joint(*part).is_none(),
        };
        if BodyPart::ALL.iter().all(is_copied) {
            Self::ByName
        } else {
            Self::Humanoid
        }
    }
}
