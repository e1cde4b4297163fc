//! The standard T-pose: facing +Z, with straight limbs, the palms down and the feet flat.
//!
//! Only the limbs are aimed. Rigs differ in where they put the joints of the trunk and of the feet, so straightening
//! those would bend the figure.

use feelwright_math::{Quat, Vec3, atan2};

use super::figure::{is_upright, trunk_direction};
use crate::rig::humanoid::{ARMS, BoneName, LEGS};
use crate::{BodyPart, Humanoid, JointId, Skeleton};

/// An elbow or a knee that is bent by more than the angle with this sine, about 15°, shows the way that it bends.
const BENT_SINE: f32 = 0.26;

/// A foot that is flat on the ground.
#[derive(Clone, Copy)]
pub(super) struct Sole {
    /// The rotation that takes the foot from its rest pose to there, pointing along +Z.
    pub to_flat: Quat,
    pub ankle_height: f32,
}

/// For each joint, the rotation in model space that takes it from its rest pose to the T-pose.
pub(super) fn corrections(
    skeleton: &Skeleton,
    humanoid: &Humanoid,
    positions: &[Vec3],
    to_standard: Quat,
    soles: [Option<Sole>; 2],
) -> Vec<Quat> {
    let rest = RestPose {
        skeleton,
        humanoid,
        positions,
    };

    // A joint goes along with its parent, unless its role says more.
    let mut corrections: Vec<Quat> = Vec::new();
    for joint in skeleton.joints() {
        let inherited = skeleton
            .parent(joint)
            .map_or(to_standard, |parent| corrections[parent.index()]);
        let own = humanoid
            .part(joint)
            .and_then(|part| rest.correction(part, inherited, soles));
        corrections.push(own.unwrap_or(inherited).normalized());
    }
    corrections
}

struct RestPose<'a> {
    skeleton: &'a Skeleton,
    humanoid: &'a Humanoid,
    positions: &'a [Vec3],
}

impl RestPose<'_> {
    fn correction(&self, part: BodyPart, inherited: Quat, soles: [Option<Sole>; 2]) -> Option<Quat> {
        if part == BodyPart::Hips {
            let tilted =
                trunk_direction(self.humanoid, self.positions).filter(|_| !is_upright(self.humanoid, self.positions));
            let stood_up = aimed(inherited, tilted.unwrap_or(Vec3::Y), Vec3::Y);
            return Some(twisted(
                stood_up,
                Vec3::Y,
                self.humanoid.leftward(BodyPart::LeftThigh, self.positions)?,
                Vec3::X,
            ));
        }
        if part == BodyPart::Chest {
            return Some(twisted(
                inherited,
                Vec3::Y,
                self.humanoid.leftward(BodyPart::LeftUpperArm, self.positions)?,
                Vec3::X,
            ));
        }

        // Elbows bend forwards, and knees backwards.
        for ([_, upper_arm, forearm, hand], outward) in ARMS.into_iter().zip([Vec3::X, -Vec3::X]) {
            if part == upper_arm || part == forearm {
                return self.straightened(part, [upper_arm, forearm, hand], inherited, outward, Vec3::Z);
            } else if part == hand {
                return self.palm_down(self.humanoid.joint(hand)?, inherited, outward);
            }
        }
        for ([thigh, shin, foot, _], sole) in LEGS.into_iter().zip(soles) {
            if part == thigh || part == shin {
                return self.straightened(part, [thigh, shin, foot], inherited, -Vec3::Y, -Vec3::Z);
            } else if part == foot {
                return Some(sole?.to_flat);
            }
        }
        None
    }

    /// Aims one of a limb's two segments along an axis. The upper one is also twisted so that the limb bends the usual way.
    fn straightened(
        &self,
        part: BodyPart,
        limb: [BodyPart; 3],
        inherited: Quat,
        axis: Vec3,
        bend: Vec3,
    ) -> Option<Quat> {
        let [upper, lower, end] = limb;
        let lower_direction = self.humanoid.direction(lower, end, self.positions);
        if part == lower {
            return Some(aimed(inherited, lower_direction?, axis));
        }

        let upper_direction = self.humanoid.direction(upper, lower, self.positions)?;
        let correction = aimed(inherited, upper_direction, axis);
        let bent = lower_direction.filter(|lower| upper_direction.cross(*lower).length() > BENT_SINE);
        Some(bent.map_or(correction, |lower| twisted(correction, axis, lower, bend)))
    }

    /// Aims a hand along an axis with its index finger in front of its little finger, if it has those.
    fn palm_down(&self, hand: JointId, inherited: Quat, axis: Vec3) -> Option<Quat> {
        let [_, index, _, _, little] =
            fingers(self.skeleton, hand).map(|finger| Some(self.positions[finger.first()?.index()]));
        let along = (index?.lerp(little?, 0.5) - self.positions[hand.index()]).normalized()?;
        Some(twisted(aimed(inherited, along, axis), axis, index? - little?, Vec3::Z))
    }
}

/// The joints of each of a hand's fingers, from the thumb outwards and from the knuckle to the tip.
pub(super) fn fingers(skeleton: &Skeleton, hand: JointId) -> [Vec<JointId>; 5] {
    let mut fingers: [Vec<JointId>; 5] = Default::default();
    for joint in skeleton.descendants(hand) {
        if let Some(finger) = BoneName::of(skeleton, joint).finger() {
            fingers[finger].push(joint);
        }
    }
    fingers
}

/// Follows a rotation with the shortest arc that makes it take one unit vector to another.
fn aimed(rotation: Quat, from: Vec3, to: Vec3) -> Quat {
    let from = rotation.rotate(from);
    let normal = from.cross(to);
    let axis = normal.normalized().unwrap_or_else(|| to.perpendicular());
    Quat::from_axis_angle(axis, atan2(normal.length(), from.dot(to))) * rotation
}

/// Follows a rotation with the twist about an axis that takes a vector nearest to `to`, which is across that axis.
fn twisted(rotation: Quat, axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    let from = rotation.rotate(from);
    Quat::from_axis_angle(axis, atan2(from.cross(to).dot(axis), from.dot(to))) * rotation
}
