//! Clips, and what can be made of them.

mod band;
mod channel;
mod compress;
mod retarget;

use std::sync::Arc;

pub use channel::{Channel, Interpolation, Property};
pub use compress::Compression;
use feelwright_math::{Transform, vectorised};

use self::band::Band;

use crate::{JointId, Pose};

/// One movement, such as a walk cycle. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Clip {
    channels: Arc<[Channel]>,
    bands: Arc<[Band]>,
    duration: f32,
}

impl Clip {
    /// A clip that lasts until its last key.
    pub fn new(channels: Vec<Channel>) -> Self {
        let duration = channels
            .iter()
            .filter_map(|channel| channel.times.last().copied())
            .fold(0.0, f32::max);
        Self::lasting(channels, duration)
    }

    fn lasting(channels: Vec<Channel>, duration: f32) -> Self {
        Self {
            bands: band::arrange(&channels).into(),
            channels: channels.into(),
            duration,
        }
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The joints that it has keys for. One may come up several times.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.channels.iter().map(|channel| channel.joint)
    }

    /// Writes the joints that it moves, at a time in seconds. A channel holds its first and last keys beyond them.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        self.sample_but(time, pose, &[]);
    }

    /// `skipped` is by joint.
    pub(crate) fn sample_but(&self, time: f32, pose: &mut Pose, skipped: &[bool]) {
        vectorised!(simd => band::sample(simd, (&self.bands, &self.channels), time, pose, skipped));
    }

    /// Applies every channel to one transform, for a clip of one joint.
    pub(crate) fn sample_one(&self, time: f32, mut rest: Transform) -> Transform {
        self.channels.iter().for_each(|channel| channel.write(time, &mut rest));
        rest
    }

    fn remade(&self, change: impl FnMut(&Channel) -> Option<Channel>) -> Self {
        Self::lasting(self.channels.iter().filter_map(change).collect(), self.duration)
    }

    pub(crate) fn only(&self, joint: JointId) -> Self {
        self.remade(|channel| (channel.joint == joint).then(|| channel.clone()))
    }

    /// The topmost joint for which a property changes.
    pub(crate) fn first_moving(&self, wanted: impl Fn(Property) -> bool) -> Option<JointId> {
        let varies = |channel: &&Channel| {
            let first = channel.value_at(0.0);
            channel.times.iter().any(|time| {
                channel
                    .value_at(*time)
                    .iter()
                    .zip(first)
                    .any(|(now, first)| (now - first).abs() > 1e-4)
            })
        };
        self.channels
            .iter()
            .filter(|channel| wanted(channel.property))
            .filter(varies)
            .map(|channel| channel.joint)
            .min()
    }

    /// With splines through its linear keys.
    pub(crate) fn smoothed(&self) -> Self {
        self.remade(|channel| {
            let mut smooth = channel.clone();
            if channel.interpolation == Interpolation::Linear {
                smooth.interpolation = Interpolation::CatmullRom;
            }
            Some(smooth)
        })
    }
}
