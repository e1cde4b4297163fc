//! Interpolates between key postures.

use crate::math::monotone;
use crate::posture::Posture;

/// Seconds, ascending from zero, and the posture then.
pub struct Timeline(pub Vec<(f64, Posture)>);

impl Timeline {
    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.0[self.0.len() - 1].0
    }

    pub fn sample(&self, time: f64) -> Posture {
        let mut keys = self.0.clone();
        let keys: Vec<_> = keys
            .iter_mut()
            .map(|(time, posture)| (*time, posture.channels()))
            .collect();
        let mut posture = self.0[0].1;
        for (index, channel) in posture.channels().into_iter().enumerate() {
            let curve: Vec<_> = keys.iter().map(|(time, channels)| (*time, *channels[index])).collect();
            *channel = monotone(&curve, time);
        }
        posture
    }
}
