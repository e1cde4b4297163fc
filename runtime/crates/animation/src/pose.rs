//! Poses, as bundles of joints side by side in lanes.

use feelwright_math::wide::{Columns, Lanes, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Affine, Quat, Transform, Vec3, vectorised};

use crate::Skeleton;

/// An affine matrix as four columns: the images of X, Y and Z, then the translation.
pub type Matrix = [[f32; 3]; 4];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bundle {
    pub translation: Vec3<Lanes>,
    pub rotation: Quat<Lanes>,
    pub scale: Vec3<Lanes>,
}

impl Bundle {
    const IDENTITY: Self = {
        let (zero, one) = (Lanes([0.0; WIDTH]), Lanes([1.0; WIDTH]));
        let none = Vec3 {
            x: zero,
            y: zero,
            z: zero,
        };
        Self {
            translation: none,
            rotation: Quat { v: none, w: one },
            scale: Vec3 { x: one, y: one, z: one },
        }
    };

    /// Rotations take the shorter way round.
    #[inline(always)]
    fn blend<S: Simd>(&mut self, simd: S, other: &Self, amount: Wide<S>) {
        let (from, to, zero) = (self.rotation.on(simd), other.rotation.on(simd), amount.like(0.0));
        let between =
            from.scaled(amount.like(1.0) - amount)
                .plus(to.scaled(zero.if_above(from.dot(to), -amount, amount)));
        self.rotation.set(between.unit());
        self.translation
            .set(self.translation.on(simd).lerp(other.translation.on(simd), amount));
        self.scale.set(self.scale.on(simd).lerp(other.scale.on(simd), amount));
    }

    #[inline(always)]
    fn matrices<S: Simd>(&self, simd: S) -> [Vec3<Lanes>; 4] {
        let (axes, scale, mut columns) = (
            self.rotation.on(simd).axes(),
            self.scale.on(simd),
            [self.translation; 4],
        );
        columns[0].set(axes.x * scale.x);
        columns[1].set(axes.y * scale.y);
        columns[2].set(axes.z * scale.z);
        columns
    }
}

/// Every joint's transform, in its parent's space.
#[derive(Debug, Default)]
pub struct Pose {
    pub(crate) bundles: Vec<Bundle>,
    count: usize,
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self {
            bundles: self.bundles.clone(),
            count: self.count,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.bundles.clone_from(&source.bundles);
        self.count = source.count;
    }
}

impl Pose {
    /// The skeleton at rest.
    pub fn rest(skeleton: &Skeleton) -> Self {
        skeleton.rest.clone()
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn push(&mut self, joint: Transform) {
        self.count += 1;
        self.bundles.resize(self.count.div_ceil(WIDTH), Bundle::IDENTITY);
        self.set(self.count - 1, joint);
    }

    #[inline]
    pub(crate) fn get(&self, place: usize) -> Transform {
        let (
            Bundle {
                translation,
                rotation,
                scale,
            },
            lane,
        ) = (&self.bundles[place / WIDTH], place % WIDTH);
        let rotation = Quat {
            v: rotation.v.lane(lane),
            w: rotation.w.0[lane],
        };
        Transform {
            translation: translation.lane(lane),
            rotation,
            scale: scale.lane(lane),
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, place: usize, joint: Transform) {
        let (bundle, lane) = (&mut self.bundles[place / WIDTH], place % WIDTH);
        bundle.translation.set_lane(lane, joint.translation);
        bundle.rotation.v.set_lane(lane, joint.rotation.v);
        bundle.rotation.w.0[lane] = joint.rotation.w;
        bundle.scale.set_lane(lane, joint.scale);
    }

    /// Moves towards another pose: none of the way at 0, all of it at 1. A mask scales that for each joint.
    pub(crate) fn blend(&mut self, other: &Self, amount: f32, mask: Option<&[f32]>) {
        vectorised!(simd => for (place, (bundle, other)) in self.bundles.iter_mut().zip(&other.bundles).enumerate() {
            let mut amount = Wide::splat(simd, amount);
            if let Some(mask) = mask {
                amount = amount * Lanes(std::array::from_fn(|lane| mask.get(place * WIDTH + lane).copied().unwrap_or(0.0)));
            }
            bundle.blend(simd, other, amount);
        });
    }

    /// Replaces `matrices` with each joint's matrix in the model's space.
    pub fn matrices(&self, skeleton: &Skeleton, matrices: &mut Vec<Matrix>) {
        matrices.resize(self.count.min(skeleton.parents.len()), Matrix::default());
        vectorised!(simd => self.chain(simd, skeleton, matrices));
    }

    #[inline(always)]
    fn chain<S: Simd>(&self, simd: S, skeleton: &Skeleton, matrices: &mut [Matrix]) {
        let identity = Columns::load(simd, &Affine::IDENTITY.into());
        let mut last = identity;
        for (first, (bundle, parents)) in (0..).step_by(WIDTH).zip(
            self.bundles
                .iter()
                .zip(skeleton.parents[..matrices.len()].chunks(WIDTH)),
        ) {
            let locals = bundle.matrices(simd);
            for (lane, parent) in (0..WIDTH).zip(parents) {
                let above = match parent {
                    Some(parent) if parent.index() + 1 == first + lane => last,
                    Some(parent) => Columns::load(simd, &matrices[parent.index()]),
                    None => identity,
                };
                last = above.times(&locals, lane);
                last.store(&mut matrices[first + lane]);
            }
        }
    }
}
