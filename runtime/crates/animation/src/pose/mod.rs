//! Poses: every joint's local transform, stored as a structure of arrays (SoA) so that eight joints blend at once.

mod clip_samples;
mod morph_weights;
mod overlay;
mod scratch;

pub(crate) use clip_samples::{ClipSample, SampleKey};
use feelwright_math::wide::{Columns, Lanes, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Affine, Quat, Transform, Vec3, vectorised};
pub(crate) use overlay::{LayerBlend, rotation_from_vector};
pub use scratch::PoseScratch;

use self::morph_weights::MorphWeight;
use crate::Skeleton;

/// An affine matrix as four columns: the images of X, Y and Z, then the translation.
pub type Matrix = [[f32; 3]; 4];

/// The local transforms of [`WIDTH`] consecutive joints, one in each SIMD lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoaTransform {
    pub translation: Vec3<Lanes>,
    pub rotation: Quat<Lanes>,
    pub scale: Vec3<Lanes>,
}

impl SoaTransform {
    const IDENTITY: Self = {
        let zero = Lanes([0.0; WIDTH]);
        let one = Lanes([1.0; WIDTH]);
        let zeros = Vec3 {
            x: zero,
            y: zero,
            z: zero,
        };
        Self {
            translation: zeros,
            rotation: Quat { v: zeros, w: one },
            scale: Vec3 { x: one, y: one, z: one },
        }
    };

    /// Interpolates towards `other`: linearly, and by the shorter arc for rotation. That still needs normalising.
    #[inline(always)]
    fn blend<S: Simd>(&mut self, simd: S, other: &Self, weight: Wide<S>) {
        // q and -q are the same rotation. Negating the weight where the dot product is negative takes the shorter arc.
        let from = self.rotation.on(simd);
        let to = other.rotation.on(simd);
        let signed_weight = weight.like(0.0).if_above(from.dot(to), -weight, weight);
        let rotation = from.scaled(weight.like(1.0) - weight).plus(to.scaled(signed_weight));
        self.rotation.set(rotation);

        let translation = self.translation.on(simd).lerp(other.translation.on(simd), weight);
        self.translation.set(translation);

        let scale = self.scale.on(simd).lerp(other.scale.on(simd), weight);
        self.scale.set(scale);
    }

    /// The four columns of each joint's local matrix.
    #[inline(always)]
    fn local_matrices<S: Simd>(&self, simd: S) -> [Vec3<Lanes>; 4] {
        let axes = self.rotation.on(simd).axes();
        let scale = self.scale.on(simd);

        // The last column is the translation, and the first three are the scaled axes.
        let mut columns = [self.translation; 4];
        columns[0].set(axes.x * scale.x);
        columns[1].set(axes.y * scale.y);
        columns[2].set(axes.z * scale.z);
        columns
    }
}

/// Every joint's transform, in its parent's space, and the weight of every morph target.
#[derive(Debug, Default)]
pub struct Pose {
    /// Joint `j` is in lane `j % WIDTH` of group `j / WIDTH`. The spare lanes of the last group start as the identity.
    groups: Vec<SoaTransform>,
    joint_count: usize,
    morphs: Vec<MorphWeight>,
}

// Written out because a derived `clone_from` would allocate, and pooled poses are copied into all the time.
impl Clone for Pose {
    fn clone(&self) -> Self {
        Self {
            groups: self.groups.clone(),
            joint_count: self.joint_count,
            morphs: self.morphs.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.groups.clone_from(&source.groups);
        self.joint_count = source.joint_count;
        self.morphs.clone_from(&source.morphs);
    }
}

impl Pose {
    /// A copy of the skeleton's rest pose.
    pub fn rest(skeleton: &Skeleton) -> Self {
        skeleton.rest_pose().clone()
    }

    pub(crate) fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// Adds a joint at the end.
    pub(crate) fn push(&mut self, transform: Transform) {
        self.joint_count += 1;
        self.groups
            .resize(self.joint_count.div_ceil(WIDTH), SoaTransform::IDENTITY);
        self.set(self.joint_count - 1, transform);
    }

    /// The [`WIDTH`] joints from joint `group * WIDTH` on, if the pose has any of them.
    #[inline(always)]
    pub(crate) fn group_mut(&mut self, group: usize) -> Option<&mut SoaTransform> {
        self.groups.get_mut(group)
    }

    #[inline]
    pub(crate) fn get(&self, joint: usize) -> Transform {
        let group = &self.groups[joint / WIDTH];
        let lane = joint % WIDTH;
        Transform {
            translation: group.translation.lane(lane),
            rotation: Quat {
                v: group.rotation.v.lane(lane),
                w: group.rotation.w.0[lane],
            },
            scale: group.scale.lane(lane),
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, joint: usize, transform: Transform) {
        let group = &mut self.groups[joint / WIDTH];
        let lane = joint % WIDTH;
        group.translation.set_lane(lane, transform.translation);
        group.rotation.v.set_lane(lane, transform.rotation.v);
        group.rotation.w.0[lane] = transform.rotation.w;
        group.scale.set_lane(lane, transform.scale);
    }

    /// Moves towards another pose: none of the way at weight 0, all of it at 1. A mask scales the weight by joint.
    pub(crate) fn blend(&mut self, other: &Self, weight: f32, mask: Option<&[f32]>) {
        vectorised!(simd => self.blend_groups(simd, other, weight, mask));
        self.blend_morph_weights(other, weight, mask);
    }

    #[inline(always)]
    fn blend_groups<S: Simd>(&mut self, simd: S, other: &Self, weight: f32, mask: Option<&[f32]>) {
        for (index, (group, other_group)) in self.groups.iter_mut().zip(&other.groups).enumerate() {
            let mut weights = Wide::splat(simd, weight);
            if let Some(mask) = mask {
                // The last group's spare lanes lie beyond the end of the mask.
                let mask_weight = |lane: usize| mask.get(index * WIDTH + lane).copied().unwrap_or(0.0);
                weights = weights * Lanes(std::array::from_fn(mask_weight));
            }
            group.blend(simd, other_group, weights);
        }

        // This completes the normalised lerp (nlerp). In a short loop of its own, the groups' square roots overlap.
        for group in self.groups.iter_mut().take(other.groups.len()) {
            group.rotation.set(group.rotation.on(simd).unit());
        }
    }

    /// Replaces `matrices` with each joint's matrix in model space.
    #[doc(alias = "local_to_model")]
    pub fn matrices(&self, skeleton: &Skeleton, matrices: &mut Vec<Matrix>) {
        matrices.resize(self.joint_count.min(skeleton.parents().len()), Matrix::default());
        vectorised!(simd => self.local_to_model(simd, skeleton, matrices));
    }

    /// Computes `model[joint] = model[parent] * local[joint]` in one pass, since parents come before their children.
    #[inline(always)]
    fn local_to_model<S: Simd>(&self, simd: S, skeleton: &Skeleton, matrices: &mut [Matrix]) {
        let identity = Columns::load(simd, &Affine::IDENTITY.into());
        let parents_by_group = skeleton.parents()[..matrices.len()].chunks(WIDTH);
        let first_joints = (0..).step_by(WIDTH);

        let mut previous = identity;
        for (first_joint, (group, parents)) in first_joints.zip(self.groups.iter().zip(parents_by_group)) {
            // Local matrices are built eight at a time, but each product has to wait for its parent's.
            let locals = group.local_matrices(simd);
            for (lane, parent) in (0..WIDTH).zip(parents) {
                let joint = first_joint + lane;
                let parent_matrix = match parent {
                    // Along a limb the parent is the previous joint, whose matrix need not be read back from memory.
                    Some(parent) if parent.index() + 1 == joint => previous,
                    Some(parent) => Columns::load(simd, &matrices[parent.index()]),
                    None => identity,
                };
                previous = parent_matrix.times(&locals, lane);
                previous.store(&mut matrices[joint]);
            }
        }
    }
}
