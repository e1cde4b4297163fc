//! Animation clips: a channel of keyframes for each animated property of each joint.

mod channel;
mod compress;
mod hermite;
mod humanoid_retarget;
mod mirror;
mod morph;
mod retarget;
mod slerp;
mod soa_sampling;
mod soa_tracks;
mod timeline;

use std::sync::Arc;

pub use channel::{Channel, Interpolation, Property};
pub use compress::Compression;
use feelwright_math::{Transform, vectorised};
pub use humanoid_retarget::{Figure, RetargetError, Retargeting};
pub use morph::MorphChannel;
pub(crate) use morph::bind_morph_channels;

use self::morph::MorphTracks;
use self::soa_tracks::SoaTracks;
use crate::{JointId, Pose};

/// One movement, such as a walk cycle. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Clip {
    channels: Arc<[Channel]>,
    tracks: Arc<SoaTracks>,
    /// `None` if the clip animates no morph target.
    morphs: Option<Arc<MorphTracks>>,
    duration: f32,
}

impl Clip {
    /// A clip that lasts until its last key.
    pub fn new(channels: Vec<Channel>) -> Self {
        let last_key_times = channels.iter().filter_map(|channel| channel.times.last().copied());
        let duration = last_key_times.fold(0.0, f32::max);
        Self::with_duration(channels, duration)
    }

    /// The same clip, which holds its last pose until `seconds` if it would end before then.
    #[doc(hidden)]
    pub fn lasting_at_least(self, seconds: f32) -> Self {
        Self {
            duration: self.duration.max(seconds),
            ..self
        }
    }

    fn with_duration(channels: Vec<Channel>, duration: f32) -> Self {
        Self {
            tracks: SoaTracks::new(&channels).into(),
            channels: channels.into(),
            morphs: None,
            duration,
        }
    }

    /// A clip of the same duration and morph channels as this one, with other channels for its joints.
    fn with_channels(&self, channels: impl IntoIterator<Item = Channel>) -> Self {
        Self {
            morphs: self.morphs.clone(),
            ..Self::with_duration(channels.into_iter().collect(), self.duration)
        }
    }

    /// The clip's length in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The joint of each channel. A joint with several channels comes up several times.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.channels.iter().map(|channel| channel.joint)
    }

    /// Writes the joints and the morph weights that the clip animates into `pose`, at a time in seconds. Before its
    /// first key and after its last, a channel holds that key's value.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        self.sample_except(time, pose, &[]);
    }

    /// Samples all but the joints that are flagged in `skipped_joints`, which may be empty.
    pub(crate) fn sample_except(&self, time: f32, pose: &mut Pose, skipped_joints: &[bool]) {
        if pose.joint_count() > 0 {
            vectorised!(simd => soa_sampling::sample(simd, self, time, pose, skipped_joints));
        }
        if let Some(morphs) = &self.morphs {
            morphs.sample(time, pose);
        }
    }

    pub(crate) fn has_joint_channels(&self) -> bool {
        !self.channels.is_empty()
    }

    /// The part of the clip that animates one joint.
    pub(crate) fn single_joint(&self, joint: JointId) -> Self {
        self.with_channels(self.channels.iter().filter(|channel| channel.joint == joint).cloned())
    }

    /// Samples a clip made by [`Self::single_joint`] at some times. A property with no channel stays at `rest`.
    #[inline]
    pub(crate) fn sample_single_joint<const N: usize>(&self, times: [f32; N], rest: Transform) -> [Transform; N] {
        let mut transforms = [rest; N];
        for channel in self.channels.iter() {
            channel.sample_into(times, &mut transforms);
        }
        transforms
    }

    /// The first joint in the skeleton's order for which one of the chosen properties changes during the clip.
    pub(crate) fn first_moving_joint(&self, is_chosen: impl Fn(Property) -> bool) -> Option<JointId> {
        self.channels
            .iter()
            .filter(|channel| is_chosen(channel.property) && channel.moves())
            .map(|channel| channel.joint)
            .min()
    }

    /// A copy with Catmull-Rom splines through the keys of its linear channels.
    pub(crate) fn smoothed(&self) -> Self {
        let mut channels = self.channels.to_vec();
        for channel in &mut channels {
            if channel.interpolation == Interpolation::Linear {
                channel.interpolation = Interpolation::CatmullRom;
            }
        }
        self.with_channels(channels)
    }
}
