//! Giving the bones of a skeleton their roles in a humanoid.
//!
//! 1. The limbs are found by their names or, failing that, by their shape in the rest pose.
//! 2. Their sides are checked against the way that the feet and the knees point, since some rigs name them as a viewer sees them.
//! 3. The trunk is what joins the limbs.

mod body_part;
mod names;
mod shape;

use feelwright_math::Vec3;
use feelwright_params::{Named, unknown_name};

pub use self::body_part::BodyPart;
pub(crate) use self::body_part::{ARMS, LEGS};
pub(crate) use self::names::BoneName;
use crate::{JointId, JointRole, Skeleton};

/// The joints of one limb, from the trunk outwards.
type Limb = [Option<JointId>; 4];

/// Which bone of a skeleton is which part of a body. Any part may be missing.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "Avatar", alias = "BoneMap")]
pub struct Humanoid {
    joints: [Option<JointId>; BodyPart::COUNT],
}

impl Humanoid {
    /// Finds the roles from the names of a skeleton's bones, and from its shape.
    pub fn guess(skeleton: &Skeleton) -> Self {
        let positions = rest_positions(skeleton);
        let names: Vec<_> = skeleton.joints().map(|joint| BoneName::of(skeleton, joint)).collect();

        // Shape alone is trusted only for a whole figure, since many things have two chains that hang down.
        let mut legs = names::find_legs(skeleton, &names);
        let mut arms = names::find_arms(skeleton, &names);
        if legs.is_none() || arms.is_none() {
            let shaped_legs = legs.or_else(|| shape::find_legs(skeleton, &positions));
            arms = arms.or_else(|| shape::find_arms(skeleton, &positions, shaped_legs?));
            legs = legs.or(shaped_legs.filter(|_| arms.is_some()));
        }
        let Some(mut legs) = legs else {
            return Self::default();
        };
        let mut arms = arms.unwrap_or_default();

        if shape::are_sides_swapped(skeleton, &positions, legs) {
            legs.reverse();
            arms.reverse();
        }

        let mut humanoid = Self::default();
        for (parts, limb) in LEGS.into_iter().zip(legs).chain(ARMS.into_iter().zip(arms)) {
            for (part, joint) in parts.into_iter().zip(limb) {
                humanoid.joints[part as usize] = joint;
            }
        }
        humanoid.find_trunk(skeleton, &names, &positions);
        humanoid
    }

    /// Applies a designer's corrections: for the name of a part, the name of its bone, or nothing if it has none.
    #[doc(hidden)]
    pub fn corrected(&self, skeleton: &Skeleton, corrections: &Named<String>) -> Result<Self, String> {
        let mut corrected = self.clone();
        for (name, bone) in corrections.iter() {
            let parts = BodyPart::ALL.iter().copied();
            let part = parts.clone().find(|part| part.name() == name);
            let part = part.ok_or_else(|| unknown_name("body part", name, parts.map(BodyPart::name)))?;
            let joint = if bone.is_empty() {
                None
            } else {
                Some(skeleton.find(bone)?)
            };

            // A bone has one role, so it gives up any that it had.
            for other in &mut corrected.joints {
                other.take_if(|other| Some(*other) == joint);
            }
            corrected.joints[part as usize] = joint;
        }
        Ok(corrected)
    }

    /// The joint that has a role.
    pub fn joint(&self, part: BodyPart) -> Option<JointId> {
        self.joints[part as usize]
    }

    /// The role that a joint has.
    pub fn part(&self, joint: JointId) -> Option<BodyPart> {
        BodyPart::ALL
            .iter()
            .copied()
            .find(|part| self.joint(*part) == Some(joint))
    }

    /// Whether it has the least that retargeting needs: hips and two thighs.
    #[doc(hidden)]
    pub fn has_legs(&self) -> bool {
        let parts = [BodyPart::Hips, BodyPart::LeftThigh, BodyPart::RightThigh];
        parts.into_iter().all(|part| self.joint(part).is_some())
    }

    /// The horizontal axis of the model that the rest pose faces most nearly along.
    pub fn forward(&self, skeleton: &Skeleton) -> Option<[f32; 3]> {
        self.forward_in(&rest_positions(skeleton)).map(Vec3::into)
    }

    /// The same for any pose, given the position of each joint.
    pub(crate) fn forward_in(&self, positions: &[Vec3]) -> Option<Vec3> {
        let forward = self
            .leftward(BodyPart::LeftThigh, positions)?
            .cross(Vec3::Y)
            .normalized()?;
        Some(if forward.x.abs() > forward.z.abs() {
            Vec3::X * forward.x.signum()
        } else {
            Vec3::Z * forward.z.signum()
        })
    }

    /// The unit vector to a part on the left from its opposite.
    pub(crate) fn leftward(&self, left: BodyPart, positions: &[Vec3]) -> Option<Vec3> {
        self.direction(left.opposite(), left, positions)
    }

    /// The unit vector from one part's joint to another's.
    pub(crate) fn direction(&self, from: BodyPart, to: BodyPart, positions: &[Vec3]) -> Option<Vec3> {
        (self.position(to, positions)? - self.position(from, positions)?).normalized()
    }

    pub(crate) fn position(&self, part: BodyPart, positions: &[Vec3]) -> Option<Vec3> {
        positions.get(self.joint(part)?.index()).copied()
    }

    fn find_trunk(&mut self, skeleton: &Skeleton, names: &[BoneName], positions: &[Vec3]) {
        let name_of = |joint: JointId| &names[joint.index()];
        let above = |parts: &[BodyPart]| {
            let joints = parts.iter().filter_map(|part| self.joint(*part));
            joints
                .map(Some)
                .reduce(|one, other| skeleton.common_ancestor(one?, other?))?
        };

        // A Biped hangs its thighs from the spine, and its collarbones from the neck.
        let arms = [BodyPart::LeftUpperArm, BodyPart::RightUpperArm];
        let mut hips = above(&[BodyPart::LeftThigh, BodyPart::RightThigh, arms[0], arms[1]]);
        if let Some(parent) = hips
            .filter(|hips| !name_of(*hips).is_hips())
            .and_then(|hips| skeleton.parent(hips))
            && name_of(parent).is_hips()
        {
            hips = Some(parent);
        }
        let mut chest = above(&arms);
        if let Some(neck) = chest.filter(|chest| name_of(*chest).is_neck()) {
            chest = skeleton.parent(neck);
        }
        let Some(hips) = hips else { return };
        let top = chest.unwrap_or(hips);

        let heads = skeleton.descendants(top).filter(|joint| name_of(*joint).is_head());
        let head = heads
            .min()
            .or_else(|| shape::find_head(skeleton, positions, chest?, self));

        let first_between = |upper: JointId, lower: JointId| {
            skeleton
                .chain(upper, lower)
                .get(1)
                .copied()
                .filter(|joint| *joint != lower)
        };
        self.joints[BodyPart::Hips as usize] = Some(hips);
        self.joints[BodyPart::Spine as usize] = chest.and_then(|chest| first_between(hips, chest));
        self.joints[BodyPart::Chest as usize] = chest.filter(|chest| *chest != hips);
        self.joints[BodyPart::Neck as usize] = head.and_then(|head| first_between(chest?, head));
        self.joints[BodyPart::Head as usize] = head;
    }
}

/// Where each joint is in the rest pose, in model space.
pub(crate) fn rest_positions(skeleton: &Skeleton) -> Vec<Vec3> {
    let matrices = skeleton.rest_matrices();
    matrices.iter().map(|matrix| Vec3::from(matrix[3])).collect()
}

fn is_bone(skeleton: &Skeleton, joint: JointId) -> bool {
    skeleton.role(joint) == JointRole::Bone
}
