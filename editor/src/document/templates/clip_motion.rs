//! Finding how a clip leaps and travels, from where it holds the model's joints.

use feelwright_runtime::animation::{Clip, Pose, Skeleton};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// How many intervals a clip is sampled at.
const INTERVALS: u8 = 40;

/// A dip by less than this share of the starting height is no crouch.
const LEAST_CROUCH: f32 = 0.04;

/// A clip travels if it ends further from its start than this share of the starting height.
const LEAST_TRAVEL: f32 = 0.2;

/// How a clip moves the whole model. Times are in seconds from its start.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClipMotion {
    /// The bottom of the crouch before the leap, or zero if there is none.
    pub crouch: f32,
    /// The top of the leap. It comes before the end, unless the clip has no length.
    pub apex: f32,
    pub duration: f32,
    /// Whether the clip carries the model over the ground, rather than playing in place.
    pub travels: bool,
    /// The direction of that travel in the model's X and Z, as a unit vector.
    pub heading: Vec2,
    /// Whether the clip takes the model as far from its start at any time, even if it comes back.
    pub roams: bool,
    /// Whether nothing moves, as in the empty take that many models are exported with.
    pub is_still: bool,
}

impl ClipMotion {
    pub fn measure(skeleton: &Skeleton, clip: &Clip) -> Self {
        let duration = clip.duration();
        let time_of = |sample: usize| round_to_milliseconds(duration * sample as f32 / f32::from(INTERVALS));
        let position_at = |sample| mean_joint_position(skeleton, clip, time_of(sample));
        let positions: Vec<_> = (0..usize::from(INTERVALS)).map(position_at).collect();
        let heights: Vec<_> = positions.iter().map(|position| position.y).collect();
        let furthest = positions
            .iter()
            .map(|position| position.xz().distance(positions[0].xz()))
            .fold(0.0, f32::max);
        let by_height = |left: &usize, right: &usize| heights[*left].total_cmp(&heights[*right]);

        // The crouch is the lowest moment before the apex. A lower one after it belongs to a landing.
        let apex = (0..heights.len()).max_by(by_height).unwrap_or(0);
        let lowest = (0..apex).min_by(by_height).unwrap_or(0);
        let has_crouch = heights[0] - heights[lowest] > LEAST_CROUCH * heights[0].abs();

        let travel = mean_joint_position(skeleton, clip, duration) - mean_joint_position(skeleton, clip, 0.0);
        Self {
            crouch: if has_crouch { time_of(lowest) } else { 0.0 },
            apex: time_of(apex),
            duration,
            travels: travel.xz().length() > LEAST_TRAVEL * heights[0].abs(),
            heading: travel.xz().normalize_or_zero(),
            roams: furthest > LEAST_TRAVEL * heights[0].abs(),
            is_still: positions.iter().all(|position| *position == positions[0]),
        }
    }
}

/// It stands in for the centre of mass, in the model's units.
fn mean_joint_position(skeleton: &Skeleton, clip: &Clip, time: f32) -> Vec3 {
    let mut pose = Pose::rest(skeleton);
    clip.sample(time, &mut pose);
    let mut matrices = Vec::new();
    pose.matrices(skeleton, &mut matrices);

    let total: Vec3 = matrices.iter().map(|[.., position]| Vec3::from(*position)).sum();
    total / matrices.len().max(1) as f32
}

pub fn round_to_milliseconds(seconds: f32) -> f32 {
    (seconds * 1000.0).round() / 1000.0
}
