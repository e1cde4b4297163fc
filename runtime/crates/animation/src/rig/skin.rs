//! Linear blend skinning: how a mesh's vertices follow the joints.

use feelwright_math::{Affine, Vec3};

use crate::{JointId, Matrix};

/// The list of joints that vertices refer to by index, each with its inverse bind matrix.
#[derive(Clone, Debug, Default)]
pub struct Skin(Vec<SkinJoint>);

#[derive(Clone, Debug)]
struct SkinJoint {
    joint: JointId,
    /// Takes a vertex from the mesh's space to the joint's space in the bind pose.
    inverse_bind: Affine,
}

impl Skin {
    /// Adds a joint, and returns its index in the palette.
    pub fn push(&mut self, joint: JointId, inverse_bind: Matrix) -> u32 {
        self.0.push(SkinJoint {
            joint,
            inverse_bind: inverse_bind.into(),
        });
        self.0.len() as u32 - 1
    }

    /// The joint of each entry in the palette.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> {
        self.0.iter().map(|entry| entry.joint)
    }

    /// The skinning matrices, which take a vertex to its posed position, given each joint's matrix in model space.
    pub fn palette<'a>(&'a self, joints: &'a [Matrix]) -> impl ExactSizeIterator<Item = Matrix> + 'a {
        self.0.iter().map(|entry| {
            let posed = joints
                .get(entry.joint.index())
                .map_or(Affine::IDENTITY, |matrix| (*matrix).into());
            (posed * entry.inverse_bind).into()
        })
    }

    /// Skins one point, as a vertex shader does. An influence is an index into the palette and a weight.
    pub fn point(palette: &[Matrix], influences: impl IntoIterator<Item = (u32, f32)>, point: [f32; 3]) -> [f32; 3] {
        let mut skinned = Vec3::ZERO;
        for (index, weight) in influences {
            if let Some(matrix) = palette.get(index as usize) {
                skinned += Affine::from(*matrix).point(point.into()) * weight;
            }
        }
        skinned.into()
    }
}
