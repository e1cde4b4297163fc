//! Finding the moments of a leap in a clip, from how high it holds the model's joints.

use feelwright_runtime::animation::{Clip, Pose};
use feelwright_runtime::model::Model;

/// How many intervals a clip is sampled at.
const INTERVALS: u8 = 40;

/// A dip by less than this share of the starting height is no crouch.
const LEAST_CROUCH: f32 = 0.04;

/// The moments of a leap, in seconds from the start of its clip.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeapTiming {
    /// The bottom of the crouch before the leap, or zero if there is none.
    pub crouch: f32,
    /// The top of the leap. It comes before the end, unless the clip has no length.
    pub apex: f32,
    pub duration: f32,
}

impl LeapTiming {
    pub fn measure(model: &Model, clip: &Clip) -> Self {
        let duration = clip.duration();
        let time_of = |sample: usize| round_to_milliseconds(duration * sample as f32 / f32::from(INTERVALS));
        let heights: Vec<_> = (0..usize::from(INTERVALS))
            .map(|sample| mean_joint_height(model, clip, time_of(sample)))
            .collect();
        let by_height = |left: &usize, right: &usize| heights[*left].total_cmp(&heights[*right]);

        // The crouch is the lowest moment before the apex. A lower one after it belongs to a landing.
        let apex = (0..heights.len()).max_by(by_height).unwrap_or(0);
        let lowest = (0..apex).min_by(by_height).unwrap_or(0);
        let has_crouch = heights[0] - heights[lowest] > LEAST_CROUCH * heights[0].abs();

        Self {
            crouch: if has_crouch { time_of(lowest) } else { 0.0 },
            apex: time_of(apex),
            duration,
        }
    }
}

/// It stands in for the height of the centre of mass, in the model's units.
fn mean_joint_height(model: &Model, clip: &Clip, time: f32) -> f32 {
    let skeleton = model.rig().skeleton();
    let mut pose = Pose::rest(skeleton);
    clip.sample(time, &mut pose);
    let mut matrices = Vec::new();
    pose.matrices(skeleton, &mut matrices);

    let total: f32 = matrices.iter().map(|[.., position]| position[1]).sum();
    total / matrices.len().max(1) as f32
}

pub fn round_to_milliseconds(seconds: f32) -> f32 {
    (seconds * 1000.0).round() / 1000.0
}
