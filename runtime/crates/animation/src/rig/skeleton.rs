//! The hierarchy of a character's joints, and its rest pose.

use feelwright_math::{Quat, Transform, Vec3};
use feelwright_params::unknown_name;

use crate::{BoneMask, Branch, Matrix, MorphTarget, Pose};

/// Identifies a joint of a [`Skeleton`].
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct JointId(u32);

impl JointId {
    /// The joint's index in the skeleton, and so in a list of joint matrices.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a joint stands for. Of several joints that share a name, the name means the one whose role is listed first.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum JointRole {
    /// A bone, which deforms a skin or is animated.
    Bone,
    /// A node that only groups others, or marks a place.
    Helper,
    /// A node that only holds a mesh. Artists often name one after the bone that it covers.
    Mesh,
}

/// A hierarchy of joints, with every parent before its children.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    names: Vec<String>,
    roles: Vec<JointRole>,
    parents: Vec<Option<JointId>>,
    rest_pose: Pose,
    /// The rest pose without its joints.
    rest_morph_weights: Pose,
    morph_targets: Vec<MorphTarget>,
}

impl Skeleton {
    /// Adds a joint below an earlier one, with its rest pose in the parent's space.
    pub fn push(
        &mut self,
        name: impl Into<String>,
        parent: Option<JointId>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: [f32; 3],
    ) -> JointId {
        let joint = JointId(self.names.len() as u32);
        self.names.push(name.into());
        self.roles.push(JointRole::Bone);

        // An id from another skeleton could point forwards. The joint is then a root, so that parents stay first.
        self.parents.push(parent.filter(|parent| *parent < joint));

        self.rest_pose.push(Transform {
            translation: translation.into(),
            rotation: Quat::from(rotation).normalized(),
            scale: scale.into(),
        });
        joint
    }

    /// Adds a morph target to the mesh that a joint holds, and returns its index in [`Self::morph_targets`].
    pub fn push_morph_target(&mut self, name: impl Into<String>, joint: JointId, rest_weight: f32) -> usize {
        self.rest_pose.push_morph_weight(joint, rest_weight);
        self.rest_morph_weights.push_morph_weight(joint, rest_weight);
        self.morph_targets.push(MorphTarget {
            name: name.into(),
            joint,
            rest_weight,
        });
        self.morph_targets.len() - 1
    }

    /// The morph targets of all the meshes. Every list of morph weights is in this order.
    pub fn morph_targets(&self) -> &[MorphTarget] {
        &self.morph_targets
    }

    /// Says what one of the skeleton's joints stands for. A joint is a bone until then.
    #[doc(hidden)]
    pub fn set_role(&mut self, joint: JointId, role: JointRole) {
        self.roles[joint.index()] = role;
    }

    pub(crate) fn role(&self, joint: JointId) -> JointRole {
        self.roles[joint.index()]
    }

    /// Every joint, parents first.
    pub fn joints(&self) -> impl DoubleEndedIterator<Item = JointId> + ExactSizeIterator + use<> {
        (0..self.names.len() as u32).map(JointId)
    }

    /// The joint's name, which need not be unique.
    pub fn name(&self, joint: JointId) -> &str {
        self.names.get(joint.index()).map_or("", String::as_str)
    }

    /// The joint's parent, or `None` for a root.
    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.parents.get(joint.index()).copied().flatten()
    }

    /// Finds the first joint with a name, but prefers a bone to a mesh or any other node of an imported model. The error
    /// suggests a similar name, if there is one.
    pub fn find(&self, name: &str) -> Result<JointId, String> {
        let namesakes = self.joints().filter(|joint| self.name(*joint) == name);
        let found = namesakes.min_by_key(|joint| self.role(*joint));
        found.ok_or_else(|| unknown_name("bone", name, self.names.iter().map(String::as_str)))
    }

    /// The weight that a mask gives to each joint, from 0 to 1.
    #[doc(alias = "mask_weights")]
    pub fn weigh(&self, mask: &BoneMask) -> Vec<f32> {
        let weight_of = |position: Option<BranchPosition>| position.map_or(0.0, BranchPosition::weight);

        let mut positions: Vec<Option<BranchPosition>> = Vec::new();
        for joint in self.joints() {
            let parent = self.parent(joint).and_then(|parent| positions[parent.index()]);

            // A joint starts a branch of its own, or continues its parent's. Of two on one bone, the later counts.
            let own_branch = mask.branches.iter().rfind(|branch| branch.bone == self.name(joint));
            positions.push(match own_branch {
                Some(branch) => Some(BranchPosition {
                    branch,
                    weight_above: weight_of(parent),
                    depth: 1,
                }),
                None => parent.map(|parent| BranchPosition {
                    depth: parent.depth + 1,
                    ..parent
                }),
            });
        }

        positions.into_iter().map(weight_of).collect()
    }

    /// Each joint's matrix in model space, in the rest pose.
    pub fn rest_matrices(&self) -> Vec<Matrix> {
        let mut matrices = Vec::new();
        self.rest_pose.matrices(self, &mut matrices);
        matrices
    }

    /// A skeleton has no joints when a graph is checked without a model.
    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    #[inline(always)]
    pub(crate) fn parents(&self) -> &[Option<JointId>] {
        &self.parents
    }

    #[inline]
    pub(crate) fn rest_pose(&self) -> &Pose {
        &self.rest_pose
    }

    pub(crate) fn rest_morph_weights(&self) -> &Pose {
        &self.rest_morph_weights
    }

    /// A joint, then its parent, and so on up to a root.
    pub(crate) fn path_to_root(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(Some(joint), |joint| self.parent(*joint))
    }

    /// The joints whose parent is this one.
    pub(crate) fn children(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        self.joints().filter(move |child| self.parent(*child) == Some(joint))
    }

    /// Every joint below this one, parents first.
    pub(crate) fn descendants(&self, joint: JointId) -> impl Iterator<Item = JointId> + use<> {
        let mut is_below = vec![false; self.names.len()];
        for other in self.joints() {
            let parent = self.parent(other);
            is_below[other.index()] = parent.is_some_and(|parent| parent == joint || is_below[parent.index()]);
        }
        self.joints().filter(move |other| is_below[other.index()])
    }

    /// The joints from one down to another, with both. It is empty unless the second is below the first, or is the first.
    pub(crate) fn chain(&self, upper: JointId, lower: JointId) -> Vec<JointId> {
        let mut chain: Vec<_> = self.path_to_root(lower).take_while(|joint| *joint >= upper).collect();
        if chain.last() != Some(&upper) {
            chain.clear();
        }
        chain.reverse();
        chain
    }

    /// The lowest joint that has both of two joints in its subtree.
    pub(crate) fn common_ancestor(&self, mut one: JointId, mut other: JointId) -> Option<JointId> {
        // Parents come first, so the later of the two cannot be above the other.
        while one != other {
            let later = if one > other { &mut one } else { &mut other };
            *later = self.parent(*later)?;
        }
        Some(one)
    }

    /// For each joint, the length at rest of the longest chain of bones that runs from its parent down through it.
    pub(crate) fn chain_lengths(&self) -> Vec<f32> {
        let rest = self.rest_matrices();
        let position = |joint: usize| Vec3::from(rest[joint][3]);

        // Going backwards visits children first, so a joint already holds its longest child chain when it is reached.
        let mut lengths = vec![0.0_f32; self.names.len()];
        for (joint, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = parent.map(JointId::index) {
                lengths[joint] += (position(joint) - position(parent)).length();
                lengths[parent] = lengths[parent].max(lengths[joint]);
            }
        }
        lengths
    }

    /// The length of the longest chain of bones, which stands for the skeleton's size.
    pub(crate) fn size(&self) -> f32 {
        self.chain_lengths().into_iter().fold(0.0, f32::max)
    }
}

/// Where a joint is along one branch of a mask.
#[derive(Clone, Copy)]
struct BranchPosition<'a> {
    branch: &'a Branch,
    /// The weight of the joint above the branch's first bone.
    weight_above: f32,
    /// How many joints down the branch it is, where the first bone is 1.
    depth: u32,
}

impl BranchPosition<'_> {
    /// Ramps linearly from the weight above the branch to the branch's own, over the feathered bones.
    fn weight(self) -> f32 {
        let ramp = (self.depth as f32 / (self.branch.feather + 1) as f32).min(1.0);
        self.weight_above + (self.branch.weight - self.weight_above) * ramp
    }
}
