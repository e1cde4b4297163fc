//! Which bones of the source drive each bone of the target.

use feelwright_math::{Affine, Mat3, Quat, Vec3};
use feelwright_params::Named;

use super::t_pose::fingers;
use super::{Figure, Retargeting};
use crate::clip::retarget::match_joints;
use crate::rig::humanoid::{ARMS, BoneName, LEGS};
use crate::{BodyPart, JointId};

/// Where a bone of the target gets its rotation from. Every joint here is the source's.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// A rotation that is `amount` of the way from one joint's to another's.
    Between { from: JointId, to: JointId, amount: f32 },
    /// The rotation of a limb's segment, with a share of its neighbour's twist about the segment's axis in the T-pose.
    Twist {
        segment: JointId,
        neighbour: JointId,
        axis: Vec3,
        share: f32,
    },
}

impl Turn {
    fn of(joint: JointId) -> Self {
        Self::Between {
            from: joint,
            to: joint,
            amount: 0.0,
        }
    }
}

/// The source's own copy of a bone, whose changes of position and of scale are carried over too.
#[derive(Clone, Copy)]
pub(super) struct Namesake {
    pub joint: JointId,
    /// Takes a movement in the space of the source's parent to the space of the target's.
    pub movement: Mat3,
    /// Takes the target bone's axes to the source's.
    pub axes: Quat,
}

/// What drives one bone of the target. One with nothing keeps its rest pose.
#[derive(Clone, Copy, Default)]
pub(super) struct Driver {
    pub turn: Option<Turn>,
    pub namesake: Option<Namesake>,
}

/// A driver for each joint of the target.
pub(super) fn find(retargeting: &Retargeting, given: &Named<String>) -> Result<Vec<Driver>, String> {
    let Retargeting { source, target } = retargeting;
    let mut drivers = vec![Driver::default(); target.skeleton.joints().len()];
    let pair_of = |part| source.humanoid.joint(part).zip(target.humanoid.joint(part));

    // Between two builds of one rig, every bone goes by its name. Otherwise only the roots do, for their root motion.
    let namesakes = match_joints(&source.skeleton, &target.skeleton, given)?;
    let mut pairs = BodyPart::ALL.iter().filter_map(|part| pair_of(*part));
    let is_same_rig = pairs.all(|(from, to)| namesakes[from.index()] == Some(to));
    for (from, to) in source.skeleton.joints().zip(namesakes) {
        let Some(to) = to else { continue };
        let is_given = given
            .get(source.skeleton.name(from))
            .is_some_and(|bone| !bone.is_empty());
        if is_same_rig || is_given || (is_above_hips(source, from) && is_above_hips(target, to)) {
            drivers[to.index()] = Driver {
                turn: Some(Turn::of(from)),
                namesake: Some(namesake(retargeting, from, to)),
            };
        }
    }

    // Each rule below fills only the gaps that those before it have left.
    let mut offer = |joint: JointId, turn: Turn| _ = drivers[joint.index()].turn.get_or_insert(turn);

    // The spine and the neck share out their bends, however many bones they have.
    let top = if pair_of(BodyPart::Chest).is_some() {
        BodyPart::Chest
    } else {
        BodyPart::Hips
    };
    for (lower, upper) in [(BodyPart::Hips, top), (top, BodyPart::Head)] {
        if let Some((lower, upper)) = pair_of(lower).zip(pair_of(upper)) {
            let to = target.skeleton.chain(lower.1, upper.1);
            for (joint, turn) in spread(&source.skeleton.chain(lower.0, upper.0), &to) {
                offer(joint, turn);
            }
        }
    }

    for (from, to) in BodyPart::ALL.iter().filter_map(|part| pair_of(*part)) {
        offer(to, Turn::of(from));
    }

    for (from, to) in ARMS.into_iter().filter_map(|[.., hand]| pair_of(hand)) {
        for (from, to) in fingers(&source.skeleton, from)
            .into_iter()
            .zip(fingers(&target.skeleton, to))
        {
            for (from, to) in from.into_iter().zip(to) {
                offer(to, Turn::of(from));
            }
        }
    }

    for (joint, turn) in twist_bones(source, target) {
        offer(joint, turn);
    }
    Ok(drivers)
}

fn is_above_hips(figure: &Figure, joint: JointId) -> bool {
    let hips = figure.humanoid.joint(BodyPart::Hips);
    hips.is_some_and(|hips| joint < hips && !figure.skeleton.chain(joint, hips).is_empty())
}

fn namesake(retargeting: &Retargeting, from: JointId, to: JointId) -> Namesake {
    // These take a vector in the space of a joint's parent, and one in the joint's own, to the T-pose.
    let parent_space = |figure: &Figure, joint| match figure.skeleton.parent(joint) {
        Some(parent) => {
            Mat3::from(figure.to_t_pose[parent.index()]) * Affine::from(figure.rest.matrices[parent.index()]).linear
        }
        None => Mat3::from(figure.to_standard),
    };
    let own_space =
        |figure: &Figure, joint: JointId| figure.to_t_pose[joint.index()] * figure.rest.rotations[joint.index()];

    let Retargeting { source, target } = retargeting;
    let movement = parent_space(target, to).inverse() * parent_space(source, from);
    Namesake {
        joint: from,
        movement: movement.scaled(Vec3::splat(retargeting.size_ratio())),
        axes: own_space(source, from).inverse() * own_space(target, to),
    }
}

/// Gives each joint of one chain the rotation that another chain has as far along it.
fn spread<'a>(from: &'a [JointId], to: &'a [JointId]) -> impl Iterator<Item = (JointId, Turn)> + 'a {
    to.iter().enumerate().filter_map(|(index, joint)| {
        let last = from.len().checked_sub(1)?;
        let place = (index * last) as f32 / (to.len() - 1).max(1) as f32;
        let before = place as usize;
        let turn = Turn::Between {
            from: from[before],
            to: from[(before + 1).min(last)],
            amount: place.fract(),
        };
        Some((*joint, turn))
    })
}

/// The bones that share out the twist along the target's limbs, so that a wrist or a shoulder does not pinch.
fn twist_bones(source: &Figure, target: &Figure) -> Vec<(JointId, Turn)> {
    let arms = ARMS.map(|[_, upper_arm, forearm, hand]| [upper_arm, forearm, hand]);
    let legs = LEGS.map(|[thigh, shin, foot, _]| [thigh, shin, foot]);
    let limbs = arms
        .into_iter()
        .map(|arm| (arm, Vec3::X))
        .chain(legs.map(|leg| (leg, Vec3::Y)));

    let mut turns = Vec::new();
    for (limb, axis) in limbs {
        let [Some(upper), Some(lower), Some(end)] = limb.map(|part| source.humanoid.joint(part)) else {
            continue;
        };

        // Towards the shoulder an upper arm twists less, and towards the wrist a forearm twists with the hand.
        let trunk = source.skeleton.parent(upper).unwrap_or(upper);
        for (joint, along) in bones_along(target, limb[0], limb[1]) {
            turns.push((
                joint,
                Turn::Twist {
                    segment: upper,
                    neighbour: trunk,
                    axis,
                    share: (0.5 - along).max(0.0),
                },
            ));
        }
        for (joint, along) in bones_along(target, limb[1], limb[2]) {
            turns.push((
                joint,
                Turn::Twist {
                    segment: lower,
                    neighbour: end,
                    axis,
                    share: along,
                },
            ));
        }
    }
    turns
}

/// The twist bones between two parts, each with its share of the way from the first to the second.
fn bones_along(figure: &Figure, from: BodyPart, to: BodyPart) -> Vec<(JointId, f32)> {
    let Some((from, to)) = figure.humanoid.joint(from).zip(figure.humanoid.joint(to)) else {
        return Vec::new();
    };
    let skeleton = &figure.skeleton;
    let offset = |joint: JointId| figure.rest.positions[joint.index()] - figure.rest.positions[from.index()];
    let share =
        |joint| (offset(joint).dot(offset(to)) / offset(to).length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);

    let in_line = skeleton
        .chain(from, to)
        .into_iter()
        .filter(|joint| *joint != from && *joint != to);
    let beside = skeleton
        .children(from)
        .filter(|joint| BoneName::of(skeleton, *joint).is_twist());
    in_line.chain(beside).map(|joint| (joint, share(joint))).collect()
}
