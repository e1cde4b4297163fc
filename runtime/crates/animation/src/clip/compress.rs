//! Fewer and smaller keys, to within a distance.

use feelwright_math::{Affine, Quat, Vec3};

use super::{Channel, Clip, Interpolation, Property};
use crate::{Matrix, Pose, Skeleton};

/// The skin is taken to lie this share of the skeleton's size from each joint.
const SKIN: f32 = 0.05;

/// What compressing did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Compression {
    /// The keys' size before and after.
    pub bytes: [usize; 2],
    /// The furthest that any joint, or the skin around it, is from where it was, in the model's units.
    pub error: f32,
}

impl Compression {
    /// Of two sets of clips together.
    #[doc(hidden)]
    pub fn and(self, other: Self) -> Self {
        Self {
            bytes: [0, 1].map(|it| self.bytes[it] + other.bytes[it]),
            error: self.error.max(other.error),
        }
    }
}

fn scale_of(matrix: &Matrix) -> f32 {
    matrix[..3]
        .iter()
        .map(|axis| Vec3::from(*axis).length())
        .fold(1e-20, f32::max)
}

impl Clip {
    /// With the keys that matter, in 16 bits, so that nothing is off by more than `tolerance`, in the model's units.
    /// The error is measured at every key and 120 times a second. If no smaller clip keeps to it, this one is returned.
    pub fn compressed(&self, skeleton: &Skeleton, tolerance: f32) -> (Self, Compression) {
        let (rest, reaches) = (skeleton.rest_matrices(), skeleton.reaches());
        let skin = SKIN * reaches.iter().copied().fold(0.0, f32::max).max(1e-3);
        let bytes = |clip: &Self| clip.channels.iter().map(Channel::bytes).sum();
        let grid = (0..=(self.duration * 120.0).min(20_000.0) as u32).map(|step| step as f32 / 120.0);
        let mut times: Vec<_> = self
            .channels
            .iter()
            .flat_map(|channel| &channel.times)
            .copied()
            .chain(grid)
            .collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        // Errors add up along a chain, so each channel gets less and less until the whole keeps to the tolerance.
        for allowed in std::iter::successors(Some(tolerance / 2.0), |allowed| Some(allowed / 2.0)).take(7) {
            let smaller = self.remade(|channel| {
                let lever = match channel.property {
                    Property::Translation => skeleton
                        .parent(channel.joint)
                        .map_or(1.0, |parent| scale_of(&rest[parent.index()])),
                    _ => reaches.get(channel.joint.index())? + skin,
                };
                Some(channel.reduced(allowed / lever, &times).packed())
                    .filter(|it| it.bytes() < channel.bytes())
                    .or_else(|| Some(channel.clone()))
            });
            let error = self.furthest_from(&smaller, skeleton, &times, skin);
            if error <= tolerance {
                return (
                    smaller.clone(),
                    Compression {
                        bytes: [bytes(self), bytes(&smaller)],
                        error,
                    },
                );
            }
        }
        (
            self.clone(),
            Compression {
                bytes: [bytes(self); 2],
                error: 0.0,
            },
        )
    }

    fn furthest_from(&self, other: &Self, skeleton: &Skeleton, times: &[f32], skin: f32) -> f32 {
        let (mut poses, mut worst) = (
            [self, other].map(|clip| (clip, Pose::rest(skeleton), Vec::new())),
            0.0_f32,
        );
        for time in times {
            for (clip, pose, matrices) in &mut poses {
                clip.sample(*time, pose);
                pose.matrices(skeleton, matrices);
            }
            for (one, other) in poses[0].2.iter().zip(&poses[1].2) {
                let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|point| point * (skin / scale_of(one)));
                worst = points
                    .map(|it| (Affine::from(*one).point(it) - Affine::from(*other).point(it)).length())
                    .into_iter()
                    .fold(worst, f32::max);
            }
        }
        worst
    }
}

impl Channel {
    /// Each key that is kept reaches as far as it can. A spline is first cut into lines at `fine` times.
    fn reduced(&self, allowed: f32, fine: &[f32]) -> Self {
        /// Keeps a long, still channel from taking quadratic time.
        const LONGEST_REACH: usize = 256;
        let stepped = self.interpolation == Interpolation::Step;
        let times = if stepped || self.interpolation == Interpolation::Linear {
            &self.times
        } else {
            fine
        };
        let values: Vec<_> = times.iter().map(|time| self.value_at(*time)).collect();
        let fits = |from: usize, to: usize, key: usize| {
            let amount = if stepped || from == to {
                0.0
            } else {
                (times[key] - times[from]) / (times[to] - times[from])
            };
            let [from, to, key] = [from, to, key].map(|key| Quat::from(values[key]));
            allowed
                >= match self.property {
                    Property::Rotation => (from.normalized().slerp(to.normalized(), amount).inverse()
                        * key.normalized())
                    .logarithm()
                    .length(),
                    _ => (from.v.lerp(to.v, amount) - key.v).length(),
                }
        };
        let (mut kept, still) = (vec![0], (0..times.len()).all(|key| fits(0, 0, key)));
        while let Some(from) = kept.last().copied().filter(|last| !still && last + 1 < times.len()) {
            let reaches = |to: &usize| (from + 1..*to).all(|key| fits(from, *to, key));
            kept.push(
                (from + 1..times.len())
                    .take(LONGEST_REACH)
                    .take_while(reaches)
                    .last()
                    .unwrap_or(from + 1),
            );
        }
        let (times, values) = kept.into_iter().map(|key| (times[key], values[key])).unzip();
        Self::of_keys(
            self.joint,
            self.property,
            if stepped {
                Interpolation::Step
            } else {
                Interpolation::Linear
            },
            times,
            values,
        )
    }
}
