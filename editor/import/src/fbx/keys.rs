//! The keys of one baked property, and cutting them to the length of their clip.

use glam::{Quat, Vec3};

use crate::glb::{Channel, Property};

/// Two values that differ by less than this in every component are the same.
const TOLERANCE: f32 = 1e-5;

/// What a key can hold.
pub trait KeyValue: Copy {
    fn interpolate(self, other: Self, share: f32) -> Self;
    fn is_near(self, other: Self) -> bool;
    fn append_to(self, numbers: &mut Vec<f32>);
}

impl KeyValue for Vec3 {
    fn interpolate(self, other: Self, share: f32) -> Self {
        self.lerp(other, share)
    }

    fn is_near(self, other: Self) -> bool {
        self.abs_diff_eq(other, TOLERANCE)
    }

    fn append_to(self, numbers: &mut Vec<f32>) {
        numbers.extend(self.to_array());
    }
}

impl KeyValue for Quat {
    fn interpolate(self, other: Self, share: f32) -> Self {
        self.slerp(other, share)
    }

    fn is_near(self, other: Self) -> bool {
        self.abs_diff_eq(other, TOLERANCE) || self.abs_diff_eq(-other, TOLERANCE)
    }

    fn append_to(self, numbers: &mut Vec<f32>) {
        numbers.extend(self.to_array());
    }
}

/// At least one key, with times that rise from 0 to the end of the clip.
pub struct Keys<T>(Vec<(f32, T)>);

impl<T: KeyValue> Keys<T> {
    /// Cuts keys to a clip's length. A take is often a range of a longer timeline, with keys before it and after it.
    ///
    /// Returns `None` if there are no keys.
    pub fn within(duration: f32, all: Vec<(f32, T)>) -> Option<Self> {
        if all.is_empty() {
            return None;
        }
        let all = Self(all);

        let mut keys = vec![(0.0, all.sample(0.0))];
        keys.extend(all.0.iter().filter(|(time, _)| *time > 0.0 && *time < duration));
        keys.push((duration, all.sample(duration)));

        // Times that differ as `f64` may be equal as `f32`.
        keys.dedup_by_key(|(time, _)| *time);
        Some(Self(keys))
    }

    pub fn times(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|(time, _)| *time)
    }

    pub fn sample(&self, time: f32) -> T {
        let next = self.0.partition_point(|(key_time, _)| *key_time <= time);
        let (start_time, start) = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(&(end_time, end)) if start_time < time => {
                start.interpolate(end, (time - start_time) / (end_time - start_time))
            }
            Some(_) | None => start,
        }
    }

    /// Whether every key has this value.
    pub fn stay_at(&self, value: T) -> bool {
        self.0.iter().all(|(_, key)| key.is_near(value))
    }

    pub fn into_channel(self, node: usize, property: Property) -> Channel {
        let mut values = Vec::new();
        for (_, value) in &self.0 {
            value.append_to(&mut values);
        }
        Channel {
            node,
            property,
            times: self.times().collect(),
            values,
        }
    }
}
