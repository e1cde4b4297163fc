//! What the shape of a skeleton says about it, when it stands upright in its rest pose. The limits are chosen by trial.

use feelwright_math::Vec3;

use super::{Humanoid, Limb, is_bone};
use crate::{JointId, Skeleton};

/// Of two limbs of a pair, the shorter is at least this share of the longer.
const MIN_LENGTH_RATIO: f32 = 0.85;

/// A leg goes down by at least this share of its length.
const MIN_LEG_DROP: f32 = 0.7;

/// A chain of more bones than this is no limb, but a tail or a rope.
const MAX_LIMB_JOINTS: usize = 12;

/// A knee that is further than this share of the leg's length from the line of the leg shows which way it bends.
const MIN_KNEE_OFFSET: f32 = 0.01;

/// A line of bones that could be a limb: two long segments, with any shorter ones before and after.
struct Chain {
    /// The joint that it branches from.
    trunk: JointId,
    before: Option<JointId>,
    /// The joints at the start, the middle and the end of the two long segments.
    main: [JointId; 3],
    after: Option<JointId>,
    length: f32,
}

impl Chain {
    fn span(&self, positions: &[Vec3]) -> Vec3 {
        positions[self.main[2].index()] - positions[self.main[0].index()]
    }

    fn start(&self, positions: &[Vec3]) -> Vec3 {
        positions[self.main[0].index()]
    }
}

/// The longest two chains that hang down side by side, the left one first if the figure faces +Z or +X.
pub(super) fn find_legs(skeleton: &Skeleton, positions: &[Vec3]) -> Option<[Limb; 2]> {
    let mut chains = branches(skeleton, positions);
    chains.retain(|chain| -chain.span(positions).y > MIN_LEG_DROP * chain.length);

    // Arms may hang down too, but the legs reach lower.
    let lowest = |chain: &Chain| positions[chain.main[2].index()].y;
    let floor = chains.iter().map(lowest).reduce(f32::min)?;
    chains.retain(|chain| lowest(chain) < floor + (1.0 - MIN_LEG_DROP) * chain.length);

    let mut pair = longest_pair(&mut chains)?;
    let across = pair[0].start(positions) - pair[1].start(positions);
    if across.x - across.z < 0.0 {
        pair.reverse();
    }
    Some(pair.map(|chain| {
        let [thigh, shin, foot] = chain.main.map(Some);
        [thigh, shin, foot, chain.after]
    }))
}

/// The longest two chains that start above the legs, on the same sides as those.
pub(super) fn find_arms(skeleton: &Skeleton, positions: &[Vec3], legs: [Limb; 2]) -> Option<[Limb; 2]> {
    let [left_hip, right_hip] = [positions[legs[0][0]?.index()], positions[legs[1][0]?.index()]];
    let centre = left_hip.lerp(right_hip, 0.5);
    let leftward = (left_hip - right_hip).normalized()?;
    let to_the_left = |chain: &Chain| (chain.start(positions) - centre).dot(leftward);

    let mut chains = branches(skeleton, positions);
    chains.retain(|chain| chain.start(positions).y > centre.y + 0.2 * chain.length);
    chains.retain(|chain| to_the_left(chain).abs() > 0.05 * chain.length);

    let mut pair = longest_pair(&mut chains)?;
    if to_the_left(pair[0]) < 0.0 {
        pair.reverse();
    }
    let arms = pair.map(|chain| {
        let [upper_arm, forearm, hand] = chain.main.map(Some);
        [chain.before, upper_arm, forearm, hand]
    });
    (to_the_left(pair[0]) > 0.0 && to_the_left(pair[1]) < 0.0).then_some(arms)
}

/// The second bone on the way from the chest to the highest bone that is in no arm, or else the first.
pub(super) fn find_head(skeleton: &Skeleton, positions: &[Vec3], chest: JointId, limbs: &Humanoid) -> Option<JointId> {
    let mut is_in_limb = vec![false; positions.len()];
    for joint in skeleton.descendants(chest) {
        let is_parent_in_limb = skeleton.parent(joint).is_some_and(|parent| is_in_limb[parent.index()]);
        is_in_limb[joint.index()] = is_parent_in_limb || limbs.part(joint).is_some();
    }

    let height = |joint: &JointId| positions[joint.index()].y;
    let free = skeleton
        .descendants(chest)
        .filter(|joint| !is_in_limb[joint.index()] && is_bone(skeleton, *joint));
    let highest = free.max_by(|one, other| height(one).total_cmp(&height(other)))?;
    let chain = skeleton.chain(chest, highest);
    chain.get(2).or(chain.get(1)).copied()
}

/// Whether the leg that is taken for the left is on the right of the way that the toes, or else the knees, point.
pub(super) fn are_sides_swapped(skeleton: &Skeleton, positions: &[Vec3], legs: [Limb; 2]) -> bool {
    let at = |joint: Option<JointId>| Some(positions[joint?.index()]);
    let lean = |[thigh, shin, foot, toes]: Limb, forward: Vec3| {
        let [hip, knee, ankle] = [at(thigh)?, at(shin)?, at(foot)?];
        let tip = toes.or_else(|| skeleton.children(foot?).next());
        let offset = at(tip).map_or(knee - hip.lerp(ankle, 0.5), |tip| tip - ankle);
        Some(offset.dot(forward) / (hip - ankle).length())
    };

    let total_lean = || {
        let forward = (at(legs[0][0])? - at(legs[1][0])?).cross(Vec3::Y).normalized()?;
        Some(lean(legs[0], forward)? + lean(legs[1], forward)?)
    };
    total_lean().is_some_and(|total| total < -2.0 * MIN_KNEE_OFFSET)
}

/// For each bone that has siblings, the longest chain down from it.
fn branches(skeleton: &Skeleton, positions: &[Vec3]) -> Vec<Chain> {
    let distance = |one: JointId, other: JointId| (positions[one.index()] - positions[other.index()]).length();

    // Going backwards visits children first.
    let lengths = skeleton.chain_lengths();
    let mut longest_child: Vec<Option<JointId>> = vec![None; positions.len()];
    let mut child_counts = vec![0_u32; positions.len()];
    for joint in skeleton.joints().rev().filter(|joint| is_bone(skeleton, *joint)) {
        if let Some(parent) = skeleton.parent(joint) {
            child_counts[parent.index()] += 1;
            let longest = &mut longest_child[parent.index()];
            if longest.is_none_or(|longest| lengths[joint.index()] > lengths[longest.index()]) {
                *longest = Some(joint);
            }
        }
    }

    let chain_from = |first: JointId| {
        let trunk = skeleton.parent(first).filter(|trunk| child_counts[trunk.index()] > 1)?;
        let joints = std::iter::successors(Some(first), |joint| longest_child[joint.index()]);
        let joints: Vec<_> = joints.take(MAX_LIMB_JOINTS).collect();

        // The main segments are the two neighbours of which the shorter is longest.
        let shorter = |start: &usize| {
            distance(joints[*start], joints[start + 1]).min(distance(joints[start + 1], joints[start + 2]))
        };
        let start = (0..joints.len().checked_sub(2)?).max_by(|one, other| shorter(one).total_cmp(&shorter(other)))?;
        let main = [joints[start], joints[start + 1], joints[start + 2]];
        Some(Chain {
            trunk,
            before: joints[..start].last().copied(),
            main,
            after: joints.get(start + 3).copied(),
            length: distance(main[0], main[1]) + distance(main[1], main[2]),
        })
    };
    let bones = skeleton.joints().filter(|joint| is_bone(skeleton, *joint));
    bones.filter_map(chain_from).collect()
}

/// The longest two chains that branch from one joint and are about as long as each other.
fn longest_pair(chains: &mut [Chain]) -> Option<[&Chain; 2]> {
    chains.sort_by(|one, other| one.trunk.cmp(&other.trunk).then(one.length.total_cmp(&other.length)));
    let neighbours = chains.windows(2).map(|pair| [&pair[0], &pair[1]]);
    neighbours
        .filter(|[shorter, longer]| shorter.trunk == longer.trunk && shorter.length > MIN_LENGTH_RATIO * longer.length)
        .max_by(|one, other| one[0].length.total_cmp(&other[0].length))
}
