//! Samples a crowd's clips into skinning matrices.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::BuiltCrowd;
use glam::Affine3A;

use super::simplify::{POSE_COUNT, Palette};

/// The rate at which clips are sampled. A higher rate takes more memory, and a lower one leaves the linear blend of
/// two matrices further from a rotation.
const SAMPLES_PER_SECOND: f32 = 60.0;
/// The most intervals that a clip is cut into, which bounds its memory. A clip of over 34 seconds is sampled
/// more sparsely.
const MAX_INTERVALS: f32 = 2048.0;

/// Where a clip lies among a crowd's samples.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SampledClip {
    /// The index of the first matrix of the clip's first sample.
    first_matrix: u32,
    /// The number of samples that follow the first.
    intervals: u32,
}

/// Samples each of a crowd's clips evenly, both ends included, and returns where each lies in `samples`.
pub fn sample_clips(crowd: &BuiltCrowd, samples: &mut Vec<Affine3A>) -> Vec<SampledClip> {
    let skin = crowd.model.skin();
    let skeleton = crowd.model.rig().skeleton();
    let mut joints = Vec::new();
    let mut clips = Vec::new();

    for clip in &crowd.reels {
        let [start, end] = clip.span();
        let intervals = ((end - start) * SAMPLES_PER_SECOND).round().clamp(1.0, MAX_INTERVALS) as u32;
        clips.push(SampledClip {
            first_matrix: samples.len() as u32,
            intervals,
        });

        for sample in 0..=intervals {
            let time = start + (end - start) * sample as f32 / intervals as f32;
            clip.pose(skeleton, time).matrices(skeleton, &mut joints);
            samples.extend(
                skin.palette(&joints)
                    .map(|matrix| Affine3A::from_cols_array_2d(&matrix)),
            );
        }
    }
    clips
}

/// Returns some palettes that are evenly spread over all of a crowd's samples, of which there must be at least one.
pub fn spread_poses(samples: &[Affine3A], joint_count: usize) -> [Palette; POSE_COUNT] {
    let sample_count = samples.len() / joint_count;
    std::array::from_fn(|pose| {
        let sample = sample_count * (2 * pose + 1) / (2 * POSE_COUNT);
        samples[sample * joint_count..][..joint_count].to_vec()
    })
}
