//! The joints of a character, its clips, and how its vertices hang on the joints.

use feelwright_math::{Affine, Quat, Transform, Vec3};
use feelwright_params::{Named, unknown_name};

use crate::{BoneMask, Branch, Clip, Matrix, Pose};

/// Names a joint of a [`Skeleton`].
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct JointId(u32);

impl JointId {
    /// Its place in the skeleton's order, and so in a list of joint matrices.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A hierarchy of joints, with every parent before its children.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    names: Vec<String>,
    pub(crate) parents: Vec<Option<JointId>>,
    pub(crate) rest: Pose,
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
        self.parents.push(parent.filter(|parent| *parent < joint));
        let rotation = Quat::from(rotation).normalized();
        self.rest.push(Transform {
            translation: translation.into(),
            rotation,
            scale: scale.into(),
        });
        joint
    }

    /// Every joint, parents first.
    pub fn joints(&self) -> impl DoubleEndedIterator<Item = JointId> + ExactSizeIterator + use<> {
        (0..self.names.len() as u32).map(JointId)
    }

    /// The joint's name, which need not be unique.
    pub fn name(&self, joint: JointId) -> &str {
        self.names.get(joint.index()).map_or("", String::as_str)
    }

    /// The joint that it hangs from, unless it is a root.
    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.parents.get(joint.index()).copied().flatten()
    }

    /// The first joint of that name.
    pub fn find(&self, name: &str) -> Result<JointId, String> {
        let found = self.joints().find(|joint| self.name(*joint) == name);
        found.ok_or_else(|| unknown_name("bone", name, self.names.iter().map(String::as_str)))
    }

    /// By joint: how much of it a mask takes in.
    pub fn weigh(&self, mask: &BoneMask) -> Vec<f32> {
        // With each weight: the branch that it is on, the weight above that, and how far along the branch it is.
        type On<'a> = (&'a Branch, f32, u32);
        let mut all: Vec<(f32, Option<On>)> = Vec::new();
        for joint in self.joints() {
            let (above, on) = self.parent(joint).map_or((0.0, None), |parent| all[parent.index()]);
            let begins = mask.branches.iter().rfind(|branch| branch.bone == self.name(joint));
            let on = begins
                .map(|branch| (branch, above, 1))
                .or(on.map(|(branch, from, along)| (branch, from, along + 1)));
            let weight = |(branch, from, along): On| {
                from + (branch.weight - from) * (along as f32 / (branch.feather + 1) as f32).min(1.0)
            };
            all.push((on.map_or(0.0, weight), on));
        }
        all.into_iter().map(|(weight, _)| weight).collect()
    }

    /// Each joint's matrix in the model's space, at rest.
    pub fn rest_matrices(&self) -> Vec<Matrix> {
        let mut matrices = Vec::new();
        self.rest.matrices(self, &mut matrices);
        matrices
    }

    /// By joint, at rest: the length of the longest chain from its parent down through it.
    pub(crate) fn reaches(&self) -> Vec<f32> {
        let (rest, mut reaches) = (self.rest_matrices(), vec![0.0_f32; self.names.len()]);
        for (place, parent) in self
            .parents
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(place, parent)| Some((place, (*parent)?.index())))
        {
            reaches[place] += (Vec3::from(rest[place][3]) - rest[parent][3].into()).length();
            reaches[parent] = reaches[parent].max(reaches[place]);
        }
        reaches
    }
}

/// A skeleton and the clips that move it.
#[derive(Debug, Default)]
pub struct Rig {
    skeleton: Skeleton,
    clips: Named<Clip>,
}

impl Rig {
    /// Channels for joints that the skeleton lacks move nothing.
    pub fn new(skeleton: Skeleton, clips: Named<Clip>) -> Self {
        Self { skeleton, clips }
    }

    /// Its joints.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Its clips, by name.
    pub fn clips(&self) -> &Named<Clip> {
        &self.clips
    }
}

/// The list of joints that vertices refer to by place, each with the inverse of its matrix at binding.
#[derive(Clone, Debug, Default)]
pub struct Skin(Vec<(JointId, Affine)>);

impl Skin {
    /// Adds an entry, and returns its place in the palette.
    pub fn push(&mut self, joint: JointId, inverse_bind: Matrix) -> u32 {
        self.0.push((joint, inverse_bind.into()));
        self.0.len() as u32 - 1
    }

    /// The joint behind each place in the palette.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> {
        self.0.iter().map(|(joint, _)| *joint)
    }

    /// The matrices that take a vertex to its posed place, given each joint's matrix.
    pub fn palette<'a>(&'a self, joints: &'a [Matrix]) -> impl ExactSizeIterator<Item = Matrix> + 'a {
        self.0.iter().map(|(joint, inverse_bind)| {
            (joints
                .get(joint.index())
                .map_or(Affine::IDENTITY, |matrix| (*matrix).into())
                * *inverse_bind)
                .into()
        })
    }

    /// Skins one point, as a vertex shader does. An influence is a place in the palette and a weight.
    pub fn point(palette: &[Matrix], influences: impl IntoIterator<Item = (u32, f32)>, point: [f32; 3]) -> [f32; 3] {
        let share = |(place, weight): (u32, f32)| {
            palette
                .get(place as usize)
                .map(|matrix| Affine::from(*matrix).point(point.into()) * weight)
        };
        influences
            .into_iter()
            .filter_map(share)
            .fold(Vec3::ZERO, |sum, part| sum + part)
            .into()
    }
}
