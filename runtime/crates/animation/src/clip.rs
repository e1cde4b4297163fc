//! Keyframes, and sampling them.

use feelwright_math::{Quat, Transform, lerp, vec3};

use crate::{JointId, Pose};

/// The part of a joint's transform that a channel moves.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// x, y, z; the fourth number of each value is ignored.
    Translation,
    /// A quaternion: x, y, z, w.
    Rotation,
    /// x, y, z; the fourth number of each value is ignored.
    Scale,
}

/// How a channel gets from one key to the next.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds each key until the next.
    Step,
    /// At even speed; rotations take the shorter way round.
    Linear,
    /// A Hermite spline. Each key has three values: its incoming slope, itself and its outgoing slope.
    Cubic,
}

/// The keys of one property of one joint.
#[derive(Clone, Debug)]
pub struct Channel {
    joint: JointId,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<[f32; 4]>,
}

impl Channel {
    /// Times are in seconds and must not go back. The error says what is wrong with the keys.
    pub fn new(
        joint: JointId,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<[f32; 4]>,
    ) -> Result<Self, String> {
        let wanted = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        if times.is_empty() {
            Err("it has no keys".to_owned())
        } else if values.len() != wanted {
            Err(format!("its {} keys need {wanted} values, but it has {}", times.len(), values.len()))
        } else if !times.iter().chain(values.as_flattened()).all(|number| number.is_finite()) {
            Err("it holds a number that is not finite".to_owned())
        } else if !times.is_sorted() {
            Err("its keys are not in order of time".to_owned())
        } else {
            Ok(Self { joint, property, interpolation, times, values })
        }
    }

    fn key(&self, key: usize) -> [f32; 4] {
        self.values[if self.interpolation == Interpolation::Cubic { key * 3 + 1 } else { key }]
    }

    fn value_at(&self, time: f32) -> [f32; 4] {
        let next = self.times.partition_point(|key| *key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return self.key(next.saturating_sub(1));
        }
        let (from, to, span) = (self.key(next - 1), self.key(next), self.times[next] - self.times[next - 1]);
        let amount = (time - self.times[next - 1]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Cubic, _) => {
                let (leaving, arriving) = (self.values[next * 3 - 1], self.values[next * 3]);
                let (ease, rest) = (amount * amount * (3.0 - 2.0 * amount), 1.0 - amount);
                std::array::from_fn(|axis| {
                    let slopes = leaving[axis] * rest - arriving[axis] * amount;
                    lerp(from[axis], to[axis], ease) + slopes * amount * rest * span
                })
            }
            (_, Property::Rotation) => Quat::from(from).normalized().slerp(Quat::from(to).normalized(), amount).into(),
            _ => std::array::from_fn(|axis| lerp(from[axis], to[axis], amount)),
        }
    }

    fn write(&self, time: f32, joint: &mut Transform) {
        let value @ [x, y, z, _] = self.value_at(time);
        match self.property {
            Property::Translation => joint.translation = vec3(x, y, z),
            Property::Rotation => joint.rotation = Quat::from(value).normalized(),
            Property::Scale => joint.scale = vec3(x, y, z),
        }
    }
}

/// One movement, such as a walk cycle.
#[derive(Clone, Debug)]
pub struct Clip {
    channels: Vec<Channel>,
    duration: f32,
}

impl Clip {
    /// A clip that lasts until its last key.
    pub fn new(channels: Vec<Channel>) -> Self {
        let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        Self { channels, duration }
    }

    /// In seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The joints that it moves. One may come up several times.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.channels.iter().map(|channel| channel.joint)
    }

    /// Writes the joints that it moves, at a time in seconds. A channel holds its first and last keys beyond them.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        for channel in &self.channels {
            if let Some(joint) = pose.0.get_mut(channel.joint.index()) {
                channel.write(time, joint);
            }
        }
    }
}
