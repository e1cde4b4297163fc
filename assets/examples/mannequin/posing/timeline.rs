//! Interpolates between key postures.

use super::posture::Posture;
use crate::spline::{Key, key, monotone_cubic};

/// A set of controls that a [`Timeline`] can interpolate.
pub trait Channels: Copy {
    /// Every number of the controls in a fixed order, so that each can be interpolated by itself.
    fn channels(&mut self) -> Vec<&mut f64>;
}

/// A keyframed animation that starts and ends at rest.
pub struct Timeline<T = Posture> {
    keys: Vec<Key<T>>,
}

impl<T: Channels> Timeline<T> {
    /// Takes keys whose times, in seconds, ascend from zero.
    pub fn new(keys: Vec<Key<T>>) -> Self {
        Self { keys }
    }

    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.keys[self.keys.len() - 1].at
    }

    /// Interpolates each channel by a monotone cubic, so that a foot that two keys leave in place stays exactly there.
    pub fn sample(&self, time: f64) -> T {
        let mut posture = self.keys[0].value;
        for (index, channel) in posture.channels().into_iter().enumerate() {
            *channel = monotone_cubic(&self.channel_keys(index), time);
        }
        posture
    }

    /// The keys of one of [`Channels::channels`].
    fn channel_keys(&self, channel: usize) -> Vec<Key<f64>> {
        let channel_key = |Key::<T> { at, mut value }| key(at, *value.channels()[channel]);
        self.keys.iter().copied().map(channel_key).collect()
    }
}
