//! Measuring how well a retargeted clip follows its source.

use feelwright_math::{Vec3, atan2};

use super::Retargeting;
use super::figure::ModelPose;
use crate::rig::humanoid::{ARMS, LEGS};
use crate::{BodyPart, Clip};

/// A clip is measured this many times a second, and no more often in all than this.
const SAMPLE_RATE: f32 = 30.0;
const MAX_SAMPLES: u16 = 300;

/// An ankle is planted while it is within this share of the leg's length of its standing height. Chosen by trial.
const PLANTED_SHARE: f32 = 0.03;

/// How far a retargeted clip is from its source. Lengths are in the target's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RetargetError {
    /// The mean angle, in degrees, between a segment of an arm or a leg and the source's.
    pub limb_angle: f32,
    /// How far a planted foot strays over the ground from the source's path, as the mean of all plants.
    pub foot_slide: Option<f32>,
    /// How far a planted foot is above the source's, on average, as a share of the leg's length.
    pub foot_lift: Option<f32>,
}

#[derive(Default)]
struct Mean {
    total: f32,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: f32) {
        self.total += value;
        self.count += 1;
    }

    fn get(&self) -> Option<f32> {
        (self.count > 0).then(|| self.total / self.count as f32)
    }
}

impl Retargeting {
    /// Compares a clip of the source with one of the target, however that was made.
    pub fn error(&self, original: &Clip, result: &Clip) -> RetargetError {
        let Self { source, target } = self;
        let steps = ((original.duration() * SAMPLE_RATE) as u16).clamp(1, MAX_SAMPLES);

        let mut limb_angle = Mean::default();
        let mut foot_slide = Mean::default();
        let mut foot_lift = Mean::default();
        // For each foot that is planted: its offset from the source's as it landed, and the most that it has strayed since.
        let mut plants: [Option<(Vec3, f32)>; 2] = [None; 2];

        for step in 0..=steps {
            let time = original.duration() * f32::from(step) / f32::from(steps);
            let was = ModelPose::of_clip(&source.skeleton, original, time).positions;
            let is = ModelPose::of_clip(&target.skeleton, result, time).positions;

            for (from, to) in segments() {
                if let Some((one, other)) = source
                    .humanoid
                    .direction(from, to, &was)
                    .zip(target.humanoid.direction(from, to, &is))
                {
                    let one = source.to_standard.rotate(one);
                    let other = target.to_standard.rotate(other);
                    limb_angle.add(atan2(one.cross(other).length(), one.dot(other)).to_degrees());
                }
            }

            for ([.., foot, _], plant) in LEGS.into_iter().zip(&mut plants) {
                if let Some(offset) = self.planted_offset(foot, &was, &is) {
                    foot_lift.add(offset.y / target.leg_length);
                    let level = Vec3 { y: 0.0, ..offset };
                    let (at_landing, strayed) = plant.get_or_insert((level, 0.0));
                    *strayed = strayed.max((level - *at_landing).length());
                } else if let Some((_, strayed)) = plant.take() {
                    foot_slide.add(strayed);
                }
            }
        }
        for (_, strayed) in plants.into_iter().flatten() {
            foot_slide.add(strayed);
        }

        RetargetError {
            limb_angle: limb_angle.get().unwrap_or(0.0),
            foot_slide: foot_slide.get(),
            foot_lift: foot_lift.get(),
        }
    }

    /// The position of each of the source's joints at a time in one of its clips, in the target's model space.
    pub fn source_positions(&self, original: &Clip, time: f32) -> Vec<[f32; 3]> {
        let positions = ModelPose::of_clip(&self.source.skeleton, original, time).positions;
        positions
            .into_iter()
            .map(|position| self.place_on_target(position).into())
            .collect()
    }

    /// The vector to the target's ankle from the source's, if the source has that foot planted.
    fn planted_offset(&self, foot: BodyPart, was: &[Vec3], is: &[Vec3]) -> Option<Vec3> {
        let ankle = self.source.humanoid.position(foot, was)?;
        let is_planted = (ankle.y - self.source.ankle_height?).abs() < PLANTED_SHARE * self.source.leg_length;
        is_planted.then_some(self.target.humanoid.position(foot, is)? - self.place_on_target(ankle))
    }
}

/// The ends of the two long segments of each limb.
fn segments() -> impl Iterator<Item = (BodyPart, BodyPart)> {
    let arms = ARMS.map(|[_, upper_arm, forearm, hand]| [(upper_arm, forearm), (forearm, hand)]);
    let legs = LEGS.map(|[thigh, shin, foot, _]| [(thigh, shin), (shin, foot)]);
    arms.into_iter().chain(legs).flatten()
}
