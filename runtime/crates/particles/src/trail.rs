//! The recent path of one particle, along which its trail is drawn.

use feelwright_math::{Digest, Vec3};

use crate::transform::RigidTransform;

/// The number of samples that a path keeps.
const SAMPLE_COUNT: u32 = 16;

/// A path reaches back this many seconds further than its trail, so that the trail is whole when it is drawn between
/// two ticks at 30 Hz.
const REWIND_MARGIN: f32 = 1.0 / 30.0;

/// The recent path of one particle.
#[derive(Clone, Copy, Debug, Digest)]
pub struct TrailPath {
    /// A ring buffer. Sample `n` is the position at an age of `n` intervals, so the tick rate does not move it.
    samples: [Vec3; SAMPLE_COUNT as usize],
    /// The particle's position at the end of the tick.
    head: Vec3,
    /// The particle's age at the end of the tick.
    age: f32,
    /// The seconds that the trail covers.
    duration: f32,
}

/// A point on a particle's trail.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrailPoint {
    /// The position in world space.
    pub position: [f32; 3],
    /// How far along the trail the point is: 0 at the particle, and 1 at the far end.
    pub along: f32,
}

impl TrailPath {
    /// The path of a particle that has been at one position up to some age.
    pub(crate) fn new(position: Vec3, age: f32, duration: f32) -> Self {
        Self {
            samples: [position; SAMPLE_COUNT as usize],
            head: position,
            age,
            duration,
        }
    }

    pub(crate) fn duration(&self) -> f32 {
        self.duration
    }

    /// Goes on in a straight line to where the particle is at a later age.
    pub(crate) fn extend_to(&mut self, position: Vec3, age: f32) {
        let newest = self.index_at(age);
        let first_new = (self.index_at(self.age) + 1).max(newest.saturating_sub(SAMPLE_COUNT - 1));
        for index in first_new..=newest {
            let amount = (self.age_of(index) - self.age) / (age - self.age);
            self.samples[(index % SAMPLE_COUNT) as usize] = self.head.lerp(position, amount.clamp(0.0, 1.0));
        }
        self.head = position;
        self.age = age;
    }

    pub(crate) fn transformed(&self, transform: RigidTransform) -> Self {
        Self {
            samples: self.samples.map(|sample| transform.transform_point(sample)),
            head: transform.transform_point(self.head),
            ..*self
        }
    }

    /// The trail as it was some seconds before the end of the tick, from the particle to the far end. It has at least
    /// two points.
    pub fn points_before(&self, seconds: f32) -> impl Iterator<Item = TrailPoint> {
        let oldest_age = self.age_of(self.index_at(self.age).saturating_sub(SAMPLE_COUNT - 1));
        let head_age = (self.age - seconds.max(0.0)).max(oldest_age);
        let tail_age = (head_age - self.duration).max(oldest_age);

        // The two ends lie between samples.
        let between = (self.index_at(tail_age) + 1..=self.index_at(head_age)).rev();
        let between = between.map(|index| self.age_of(index));
        let ages = [head_age].into_iter().chain(between).chain([tail_age]);
        ages.map(move |age| TrailPoint {
            position: self.position_at(age).into(),
            along: ((head_age - age) / (head_age - tail_age).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0),
        })
    }

    fn position_at(&self, age: f32) -> Vec3 {
        // Rounding must not lead to a sample that is not kept.
        let newest = self.index_at(self.age);
        let index = self
            .index_at(age)
            .clamp(newest.saturating_sub(SAMPLE_COUNT - 1), newest);
        let sample = |index: u32| self.samples[(index % SAMPLE_COUNT) as usize];

        let next = if index == newest { self.head } else { sample(index + 1) };
        let next_age = self.age_of(index + 1).min(self.age);
        let amount = (age - self.age_of(index)) / (next_age - self.age_of(index)).max(f32::MIN_POSITIVE);
        sample(index).lerp(next, amount.clamp(0.0, 1.0))
    }

    /// The seconds between two samples. The newest sample can be almost an interval old, so two are spare.
    fn interval(&self) -> f32 {
        (self.duration + REWIND_MARGIN) / (SAMPLE_COUNT - 2) as f32
    }

    /// The last sample that is taken by some age.
    fn index_at(&self, age: f32) -> u32 {
        (age / self.interval()) as u32
    }

    fn age_of(&self, index: u32) -> f32 {
        index as f32 * self.interval()
    }
}
