//! Lossy clip compression to a tolerance in model space, by greedy keyframe reduction and 16-bit range quantization.
//!
//! The tolerance is a distance, and a channel's error is an angle, a scale or a local translation. A lever arm converts
//! between them, so each channel may be off by
//!
//! ```text
//! channel tolerance = budget / lever arm
//! lever arm = the parent's scale in model space                   for a translation
//!           = the longest chain through the joint + skin distance for a rotation or a scale
//! ```
//!
//! Errors add up along a chain of joints, so that is only an estimate. The whole clip is therefore compressed with
//! `budget = tolerance / 2`, measured against the original at virtual skin vertices around every joint, and compressed
//! again with half the budget until it passes.

use feelwright_math::{Affine, Quat, Vec3};

use super::{Channel, Clip, Interpolation, Property};
use crate::{Matrix, Pose, Skeleton};

/// The virtual skin vertices lie this share of the skeleton's size from each joint. Without them, a twist about a bone
/// or the rotation of a last joint would show no error. Chosen by trial.
const SKIN_DISTANCE_SHARE: f32 = 0.05;

/// A skeleton counts as at least this large, so that one with a single joint still has a skin and a lever arm.
const MIN_SKELETON_SIZE: f32 = 1e-3;

/// A joint's scale counts as at least this, so that a collapsed joint causes no division by zero.
const MIN_SCALE: f32 = 1e-20;

/// Besides at every key, the error is measured this many times a second, which is twice in each tick at 60 Hz.
const ERROR_SAMPLE_RATE: f32 = 120.0;

/// Bounds the cost of a very long clip. Beyond this many samples, about 167 s, only the keys are measured.
const MAX_ERROR_SAMPLES: f32 = 20_000.0;

/// How many budgets are tried, from 1/2 to 1/128 of the tolerance, before the clip is left as it is. Chosen by trial.
const MAX_ATTEMPTS: usize = 7;

/// One kept key is at most this many keys after the last, so that a long, straight run does not take quadratic time.
const MAX_SEGMENT_KEYS: usize = 256;

/// A report of what compressing a clip achieved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Compression {
    /// The size of the keys in bytes, before and after.
    pub bytes: [usize; 2],
    /// The furthest that any joint, or the skin around it, is from its uncompressed position, in the model's units.
    pub error: f32,
}

impl Compression {
    /// Combines the reports of two sets of clips: the sizes add up, and the larger error counts.
    #[doc(hidden)]
    pub fn and(self, other: Self) -> Self {
        Self {
            bytes: [self.bytes[0] + other.bytes[0], self.bytes[1] + other.bytes[1]],
            error: self.error.max(other.error),
        }
    }
}

impl Clip {
    /// Drops keys and stores the rest in 16 bits, so that nothing is off by more than `tolerance`, in the model's
    /// units.
    ///
    /// The error is measured at every key and 120 times a second. If no smaller clip keeps to the tolerance, the result
    /// is a copy of this one.
    pub fn compressed(&self, skeleton: &Skeleton, tolerance: f32) -> (Self, Compression) {
        let compressor = Compressor::new(self, skeleton);
        let original_bytes = self.size_in_bytes();

        // The first budget that passes is the largest, and so tends to give the smallest clip.
        let mut budget = tolerance;
        for _ in 0..MAX_ATTEMPTS {
            budget /= 2.0;
            let candidate = compressor.compress(budget);
            let error = compressor.measure_error(&candidate);
            if error <= tolerance {
                let bytes = [original_bytes, candidate.size_in_bytes()];
                return (candidate, Compression { bytes, error });
            }
        }

        let unchanged = Compression {
            bytes: [original_bytes; 2],
            error: 0.0,
        };
        (self.clone(), unchanged)
    }

    fn size_in_bytes(&self) -> usize {
        self.channels.iter().map(Channel::size_in_bytes).sum()
    }
}

/// What stays the same from one attempt at compressing a clip to the next.
struct Compressor<'a> {
    original: &'a Clip,
    skeleton: &'a Skeleton,
    rest_matrices: Vec<Matrix>,
    chain_lengths: Vec<f32>,
    /// How far the virtual skin vertices are from their joint, in the model's units.
    skin_distance: f32,
    /// The times at which the error is measured, in order.
    sample_times: Vec<f32>,
}

impl<'a> Compressor<'a> {
    fn new(original: &'a Clip, skeleton: &'a Skeleton) -> Self {
        // A linear channel strays furthest at its keys, and the regular samples catch what curves do between them.
        let key_times = original.channels.iter().flat_map(|channel| &channel.times).copied();
        let last_sample = (original.duration * ERROR_SAMPLE_RATE).min(MAX_ERROR_SAMPLES) as u32;
        let regular_times = (0..=last_sample).map(|sample| sample as f32 / ERROR_SAMPLE_RATE);
        let mut sample_times: Vec<_> = key_times.chain(regular_times).collect();
        sample_times.sort_by(f32::total_cmp);
        sample_times.dedup();

        Self {
            original,
            skeleton,
            rest_matrices: skeleton.rest_matrices(),
            chain_lengths: skeleton.chain_lengths(),
            skin_distance: SKIN_DISTANCE_SHARE * skeleton.size().max(MIN_SKELETON_SIZE),
            sample_times,
        }
    }

    /// Compresses every channel so that, alone, it would move nothing by more than `budget`.
    fn compress(&self, budget: f32) -> Clip {
        let mut channels = Vec::new();
        for channel in self.original.channels.iter() {
            let Some(lever_arm) = self.lever_arm(channel) else {
                continue;
            };

            // A spline with few keys can take more memory as line segments than it did before.
            let compressed = reduce_keys(channel, budget / lever_arm, &self.sample_times).quantized();
            if compressed.size_in_bytes() < channel.size_in_bytes() {
                channels.push(compressed);
            } else {
                channels.push(channel.clone());
            }
        }
        self.original.with_channels(channels)
    }

    /// How far a unit of error in a channel can move the skin. It is `None` for the rotation or the scale of a joint
    /// that the skeleton lacks, and that channel is dropped.
    fn lever_arm(&self, channel: &Channel) -> Option<f32> {
        match channel.property {
            Property::Translation => {
                let parent = self.skeleton.parent(channel.joint);
                Some(parent.map_or(1.0, |parent| largest_scale(&self.rest_matrices[parent.index()])))
            }
            Property::Rotation | Property::Scale => {
                let chain_length = self.chain_lengths.get(channel.joint.index())?;
                Some(chain_length + self.skin_distance)
            }
        }
    }

    /// The furthest that a joint or a virtual skin vertex of `candidate` ever is from the original's.
    fn measure_error(&self, candidate: &Clip) -> f32 {
        let mut original_pose = Pose::rest(self.skeleton);
        let mut candidate_pose = Pose::rest(self.skeleton);
        let mut original_matrices = Vec::new();
        let mut candidate_matrices = Vec::new();

        let mut worst = 0.0_f32;
        for &time in &self.sample_times {
            self.original.sample(time, &mut original_pose);
            original_pose.matrices(self.skeleton, &mut original_matrices);
            candidate.sample(time, &mut candidate_pose);
            candidate_pose.matrices(self.skeleton, &mut candidate_matrices);

            // Compare the joint itself, and a vertex along each of its axes.
            for (exact, lossy) in original_matrices.iter().zip(&candidate_matrices) {
                let local_distance = self.skin_distance / largest_scale(exact);
                for direction in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
                    let vertex = direction * local_distance;
                    let offset = Affine::from(*exact).point(vertex) - Affine::from(*lossy).point(vertex);
                    worst = worst.max(offset.length());
                }
            }
        }
        worst
    }
}

/// The length of a matrix's longest axis.
fn largest_scale(matrix: &Matrix) -> f32 {
    let axis_lengths = matrix[..3].iter().map(|axis| Vec3::from(*axis).length());
    axis_lengths.fold(MIN_SCALE, f32::max)
}

/// Drops the keys that interpolation reproduces to within `tolerance`. A spline is first cut into line segments at
/// `spline_times`, so the result is always stepped or linear.
fn reduce_keys(channel: &Channel, tolerance: f32, spline_times: &[f32]) -> Channel {
    let (times, interpolation) = match channel.interpolation {
        Interpolation::Step | Interpolation::Linear => (&channel.times[..], channel.interpolation),
        Interpolation::Cubic | Interpolation::CatmullRom => (spline_times, Interpolation::Linear),
    };
    let polyline = Polyline {
        property: channel.property,
        is_stepped: interpolation == Interpolation::Step,
        times,
        values: times.iter().map(|time| channel.sample(*time)).collect(),
    };

    let kept = polyline.keys_to_keep(tolerance);
    let kept_times = kept.iter().map(|&key| times[key]).collect();
    let kept_values = kept.iter().map(|&key| polyline.values[key]).collect();
    Channel::from_valid_keys(channel.joint, channel.property, interpolation, kept_times, kept_values)
}

/// A channel as stepped or linear keys, from which some are to be dropped.
struct Polyline<'a> {
    property: Property,
    is_stepped: bool,
    times: &'a [f32],
    values: Vec<[f32; 4]>,
}

impl Polyline<'_> {
    /// Greedy reduction: each segment grows from the last kept key until one more key would break the tolerance.
    fn keys_to_keep(&self, tolerance: f32) -> Vec<usize> {
        let key_count = self.times.len();
        let mut kept = vec![0];

        // A channel that never leaves its first value needs only that key.
        if (0..key_count).all(|key| self.error_at(key, 0, 0) <= tolerance) {
            return kept;
        }

        let mut start = 0;
        while start + 1 < key_count {
            let segment_fits = |end: &usize| (start + 1..*end).all(|key| self.error_at(key, start, *end) <= tolerance);
            let ends = (start + 1..key_count).take(MAX_SEGMENT_KEYS);
            let end = ends.take_while(segment_fits).last().unwrap_or(start + 1);
            kept.push(end);
            start = end;
        }
        kept
    }

    /// How far `key` is from the segment between the keys `start` and `end`. A rotation's error is in radians.
    fn error_at(&self, key: usize, start: usize, end: usize) -> f32 {
        let fraction = if self.is_stepped || start == end {
            0.0
        } else {
            (self.times[key] - self.times[start]) / (self.times[end] - self.times[start])
        };

        // A vector's three components land in the quaternion's vector part.
        let from = Quat::from(self.values[start]);
        let to = Quat::from(self.values[end]);
        let exact = Quat::from(self.values[key]);
        match self.property {
            Property::Rotation => {
                let interpolated = from.normalized().slerp(to.normalized(), fraction);
                (interpolated.inverse() * exact.normalized()).logarithm().length()
            }
            Property::Translation | Property::Scale => (from.v.lerp(to.v, fraction) - exact.v).length(),
        }
    }
}
