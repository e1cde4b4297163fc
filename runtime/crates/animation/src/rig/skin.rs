//! Linear blend skinning: how a mesh's vertices follow the joints.

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, quads};
use feelwright_math::{Affine, Mat3, Vec3, gather, vec3, vectorised};

use crate::{JointId, Matrix};

/// Stands in for a joint that a pose lacks.
const IDENTITY: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];

/// The list of joints that vertices refer to by index, each with its inverse bind matrix.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    entries: Vec<SkinJoint>,
    /// The same entries, eight at a time. The last group may have spare lanes.
    groups: Vec<SoaSkinJoints>,
}

#[derive(Clone, Debug)]
struct SkinJoint {
    joint: JointId,
    /// Takes a vertex from the mesh's space to the joint's space in the bind pose.
    inverse_bind: Affine,
}

#[derive(Clone, Debug, Default)]
struct SoaSkinJoints {
    joints: [usize; WIDTH],
    /// The four columns of each inverse bind matrix.
    inverse_binds: [Vec3<Lanes>; 4],
}

impl Skin {
    /// Adds a joint, and returns its index in the palette.
    pub fn push(&mut self, joint: JointId, inverse_bind: Matrix) -> u32 {
        let index = self.entries.len();
        self.entries.push(SkinJoint {
            joint,
            inverse_bind: inverse_bind.into(),
        });

        self.groups.resize(index / WIDTH + 1, SoaSkinJoints::default());
        let group = &mut self.groups[index / WIDTH];
        group.joints[index % WIDTH] = joint.index();
        for (columns, column) in group.inverse_binds.iter_mut().zip(inverse_bind) {
            columns.set_lane(index % WIDTH, column.into());
        }
        index as u32
    }

    /// The joint of each entry in the palette.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> {
        self.entries.iter().map(|entry| entry.joint)
    }

    /// The skinning matrices, which take a vertex to its posed position, given each joint's matrix in model space.
    /// To fill a buffer with them, use [`Self::write_palette`].
    pub fn palette<'a>(&'a self, joints: &'a [Matrix]) -> impl ExactSizeIterator<Item = Matrix> + 'a {
        self.entries.iter().map(|entry| {
            let posed = joints.get(entry.joint.index()).unwrap_or(&IDENTITY);
            (Affine::from(*posed) * entry.inverse_bind).into()
        })
    }

    /// Replaces `palette` with the matrices of [`Self::palette`]. It is faster, since it computes eight at a time.
    pub fn write_palette(&self, joints: &[Matrix], palette: &mut Vec<Matrix>) {
        palette.resize(self.groups.len() * WIDTH, IDENTITY);
        vectorised!(simd => {
            for (group, matrices) in self.groups.iter().zip(palette.as_chunks_mut().0) {
                group.write_matrices(simd, joints, matrices);
            }
        });
        palette.truncate(self.entries.len());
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

impl SoaSkinJoints {
    #[inline(always)]
    fn write_matrices<S: Simd>(&self, simd: S, joints: &[Matrix], matrices: &mut [Matrix; WIDTH]) {
        // The twelve numbers of each joint's matrix are transposed into lanes four at a time.
        let [xx, xy, xz, yx] = gather!(simd, lane => self.posed(lane, joints)[0]);
        let [yy, yz, zx, zy] = gather!(simd, lane => self.posed(lane, joints)[1]);
        let [zz, tx, ty, tz] = gather!(simd, lane => self.posed(lane, joints)[2]);
        let linear = Mat3 {
            x: vec3(xx, xy, xz),
            y: vec3(yx, yy, yz),
            z: vec3(zx, zy, zz),
        };

        let x = linear * self.inverse_binds[0].on(simd);
        let y = linear * self.inverse_binds[1].on(simd);
        let z = linear * self.inverse_binds[2].on(simd);
        let translation = linear * self.inverse_binds[3].on(simd) + vec3(tx, ty, tz);

        // The products are transposed back in the same way.
        let first = quads([x.x, x.y, x.z, y.x]);
        let second = quads([y.y, y.z, z.x, z.y]);
        let third = quads([z.z, translation.x, translation.y, translation.z]);
        for (lane, matrix) in matrices.iter_mut().enumerate() {
            let numbers = [first[lane], second[lane], third[lane]];
            matrix.as_flattened_mut().copy_from_slice(numbers.as_flattened());
        }
    }

    /// The matrix of one lane's joint, as three quads.
    #[inline(always)]
    fn posed<'a>(&self, lane: usize, joints: &'a [Matrix]) -> &'a [Quad] {
        let matrix = joints.get(self.joints[lane]).unwrap_or(&IDENTITY);
        matrix.as_flattened().as_chunks().0
    }
}
