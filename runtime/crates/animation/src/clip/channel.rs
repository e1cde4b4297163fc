//! Keyframes, and sampling them.

use feelwright_math::{Quat, Transform, lerp, vec3};

use crate::JointId;

/// The part of a joint's transform that a channel moves.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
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
    /// A spline through the keys, whose slopes come from each key's neighbours.
    CatmullRom,
}

/// The keys of one property of one joint.
#[derive(Clone, Debug)]
pub struct Channel {
    pub(super) joint: JointId,
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    pub(super) times: Vec<f32>,
    /// Its time is cut into equal slices. For each, how many keys come before it, so that a key is found at once.
    slices: Vec<u32>,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Full(Vec<[f32; 4]>),
    /// Steps above the least value of each part.
    Packed {
        low: [f32; 4],
        step: [f32; 4],
        steps: Vec<[u16; 4]>,
    },
}

/// A time, among a channel's keys. Beyond the ends, and for steps, both keys are the same.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub keys: [usize; 2],
    pub amount: f32,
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
            Err(format!(
                "its {} keys need {wanted} values, but it has {}",
                times.len(),
                values.len()
            ))
        } else if !times
            .iter()
            .chain(values.as_flattened())
            .all(|number| number.is_finite())
        {
            Err("it holds a number that is not finite".to_owned())
        } else if !times.is_sorted() {
            Err("its keys are not in order of time".to_owned())
        } else {
            Ok(Self::of_keys(joint, property, interpolation, times, values))
        }
    }

    pub(super) fn of_keys(
        joint: JointId,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        mut values: Vec<[f32; 4]>,
    ) -> Self {
        // A rotation and its negative are the same, and a spline or a range is only short if neighbours agree.
        let mut before = Quat {
            v: Default::default(),
            w: 0.0,
        };
        for value in values
            .iter_mut()
            .filter(|_| property == Property::Rotation && interpolation != Interpolation::Cubic)
        {
            let turn = Quat::from(*value).normalized();
            before = if turn.dot(before) < 0.0 {
                turn.scaled(-1.0)
            } else {
                turn
            };
            *value = before.into();
        }
        let mut made = Self {
            joint,
            property,
            interpolation,
            times,
            slices: Vec::new(),
            values: Values::Full(values),
        };
        made.slices = (0..=made.times.len())
            .map(|slice| made.times.partition_point(|time| made.slice(*time) < slice) as u32)
            .collect();
        made
    }

    #[inline]
    fn slice(&self, time: f32) -> usize {
        let (count, first) = (self.times.len(), self.times[0]);
        (((time - first) / (self.times[count - 1] - first) * count as f32) as usize).min(count - 1)
    }

    #[inline(always)]
    pub(super) fn value(&self, place: usize) -> [f32; 4] {
        match &self.values {
            Values::Full(values) => values[place],
            Values::Packed { low, step, steps } => {
                std::array::from_fn(|part| low[part] + step[part] * f32::from(steps[place][part]))
            }
        }
    }

    /// With a cubic's slopes.
    pub(super) fn values(&self) -> impl Iterator<Item = [f32; 4]> {
        (0..self.times.len()
            * if self.interpolation == Interpolation::Cubic {
                3
            } else {
                1
            })
            .map(|place| self.value(place))
    }

    /// The same keys, in 16 bits for each part.
    pub(super) fn packed(self) -> Self {
        let ends = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2, 3].map(|part| self.values().map(|value| value[part]).reduce(pick).unwrap_or(0.0))
        };
        let (low, high) = (ends(f32::min), ends(f32::max));
        let step: [f32; 4] = std::array::from_fn(|part| (high[part] - low[part]) / f32::from(u16::MAX));
        let steps = self
            .values()
            .map(|value| std::array::from_fn(|part| ((value[part] - low[part]) / step[part]).round() as u16))
            .collect();
        if self.times.len() > 4 {
            Self {
                values: Values::Packed { low, step, steps },
                ..self
            }
        } else {
            self
        }
    }

    /// What its keys take up.
    pub(super) fn bytes(&self) -> usize {
        let values = match &self.values {
            Values::Full(values) => size_of_val(&values[..]),
            Values::Packed { low, step, steps } => size_of_val(low) + size_of_val(step) + size_of_val(&steps[..]),
        };
        values + size_of_val(&self.times[..]) + size_of_val(&self.slices[..])
    }

    #[inline]
    fn key(&self, key: usize) -> [f32; 4] {
        self.value(if self.interpolation == Interpolation::Cubic {
            key * 3 + 1
        } else {
            key
        })
    }

    fn slope(&self, key: usize) -> [f32; 4] {
        let (before, after) = (key.saturating_sub(1), (key + 1).min(self.times.len() - 1));
        std::array::from_fn(|part| {
            (self.key(after)[part] - self.key(before)[part]) / (self.times[after] - self.times[before])
        })
    }

    pub(super) fn is_packed(&self) -> bool {
        matches!(self.values, Values::Packed { .. })
    }

    pub(super) fn is_spline(&self) -> bool {
        matches!(self.interpolation, Interpolation::Cubic | Interpolation::CatmullRom)
    }

    #[inline]
    pub(super) fn spot(&self, time: f32) -> Spot {
        let slice = self.slice(time);
        let (first, last) = (self.slices[slice] as usize, self.slices[slice + 1] as usize);
        let next = first + self.times[first..last].partition_point(|key| *key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return Spot {
                keys: [next.saturating_sub(1); 2],
                amount: 0.0,
            };
        }
        Spot {
            keys: [next - 1, next],
            amount: (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]),
        }
    }

    pub(super) fn value_at(&self, time: f32) -> [f32; 4] {
        self.value_in(self.spot(time))
    }

    pub(super) fn value_in(
        &self,
        Spot {
            keys: [last, next],
            amount,
        }: Spot,
    ) -> [f32; 4] {
        let (from, to, span) = (self.key(last), self.key(next), self.times[next] - self.times[last]);
        if last == next {
            return from;
        }
        match (self.interpolation, self.property) {
            (Interpolation::Cubic | Interpolation::CatmullRom, _) => {
                let (leaving, arriving) = match self.interpolation {
                    Interpolation::Cubic => (self.value(next * 3 - 1), self.value(next * 3)),
                    _ => (self.slope(next - 1), self.slope(next)),
                };
                let (ease, rest) = (amount * amount * (3.0 - 2.0 * amount), 1.0 - amount);
                std::array::from_fn(|axis| {
                    let slopes = leaving[axis] * rest - arriving[axis] * amount;
                    lerp(from[axis], to[axis], ease) + slopes * amount * rest * span
                })
            }
            (_, Property::Rotation) => Quat::from(from)
                .normalized()
                .slerp(Quat::from(to).normalized(), amount)
                .into(),
            _ => std::array::from_fn(|axis| lerp(from[axis], to[axis], amount)),
        }
    }

    pub(super) fn write(&self, time: f32, joint: &mut Transform) {
        let value @ [x, y, z, _] = self.value_at(time);
        match self.property {
            Property::Translation => joint.translation = vec3(x, y, z),
            Property::Rotation => joint.rotation = Quat::from(value).normalized(),
            Property::Scale => joint.scale = vec3(x, y, z),
        }
    }
}
