//! A channel: the keyframes of one property of one joint, with their storage, search and interpolation.

use feelwright_math::{Quat, Transform, Vec3, lerp, vec3};

use super::hermite::HermiteSegment;
use super::timeline::Buckets;
use crate::JointId;

/// A channel counts as moving once a component changes by more than this, so that rounding in an exported clip does
/// not count. Chosen by trial.
const MOVEMENT_THRESHOLD: f32 = 1e-4;

/// Quantizing saves 8 bytes a key and costs 32 for the ranges, so it breaks even at this many keys.
const QUANTIZING_BREAK_EVEN: usize = 4;

/// The part of a joint's transform that a channel moves.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Property {
    /// The joint's position: x, y, z. The fourth number of each value is ignored.
    Translation,
    /// The joint's rotation, as a quaternion: x, y, z, w.
    Rotation,
    /// The joint's scale: x, y, z. The fourth number of each value is ignored.
    Scale,
}

/// How a channel gets from one key to the next.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Interpolation {
    /// The value of each key holds until the next.
    Step,
    /// The value changes at an even speed. Rotations take the shorter arc (slerp).
    Linear,
    /// A cubic Hermite spline. Each key has three values: its incoming tangent, its value and its outgoing tangent.
    Cubic,
    /// A Catmull-Rom spline through the keys, whose tangents come from each key's neighbours.
    CatmullRom,
}

impl Interpolation {
    fn values_per_key(self) -> usize {
        match self {
            Self::Cubic => 3,
            Self::Step | Self::Linear | Self::CatmullRom => 1,
        }
    }
}

/// The keyframes of one property of one joint.
#[derive(Clone, Debug)]
pub struct Channel {
    pub(super) joint: JointId,
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    /// The time of each key in seconds, in order. There is at least one.
    pub(super) times: Vec<f32>,
    buckets: Buckets,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Full(Vec<[f32; 4]>),
    /// 16 bits for each component, which decodes as `min + step * level`.
    Quantized {
        min: [f32; 4],
        step: [f32; 4],
        levels: Vec<[u16; 4]>,
    },
}

/// The keys on either side of a time. Beyond the channel's ends, and in a stepped channel, both are the same key.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KeyInterval {
    pub previous: usize,
    pub next: usize,
    /// How far the time is from the previous key to the next, from 0 to 1.
    pub fraction: f32,
}

/// Two neighbouring keys of a linear channel.
pub(super) struct LinearSegment {
    pub times: [f32; 2],
    pub values: [[f32; 4]; 2],
}

impl Channel {
    /// Makes a channel from keys whose times are in seconds and never decrease. The error says what is wrong with them.
    pub fn new(
        joint: JointId,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<[f32; 4]>,
    ) -> Result<Self, String> {
        if times.is_empty() {
            return Err("it has no keys".to_owned());
        }

        let needed = times.len() * interpolation.values_per_key();
        if values.len() != needed {
            return Err(format!(
                "its {} keys need {needed} values, but it has {}",
                times.len(),
                values.len()
            ));
        }

        let mut numbers = times.iter().chain(values.as_flattened());
        if !numbers.all(|number| number.is_finite()) {
            return Err("it holds a number that is not finite".to_owned());
        }
        if !times.is_sorted() {
            return Err("its keys are not in order of time".to_owned());
        }

        Ok(Self::from_valid_keys(joint, property, interpolation, times, values))
    }

    /// Makes a channel from keys that are known to pass the checks of [`Self::new`].
    pub(super) fn from_valid_keys(
        joint: JointId,
        property: Property,
        interpolation: Interpolation,
        times: Vec<f32>,
        mut values: Vec<[f32; 4]>,
    ) -> Self {
        // A cubic channel's values include tangents, which are not unit quaternions, so they are left as authored.
        if property == Property::Rotation && interpolation != Interpolation::Cubic {
            align_hemispheres(&mut values);
        }

        Self {
            joint,
            property,
            interpolation,
            buckets: Buckets::new(&times),
            times,
            values: Values::Full(values),
        }
    }

    /// The same keys with 16 bits for each component, unless there are too few for that to save memory.
    pub(super) fn quantized(self) -> Self {
        if self.times.len() <= QUANTIZING_BREAK_EVEN {
            return self;
        }

        // Each component's own range is divided evenly between the 65,536 levels.
        let components = |component: usize| self.values().map(move |value| value[component]);
        let min: [f32; 4] = std::array::from_fn(|component| components(component).reduce(f32::min).unwrap_or(0.0));
        let max: [f32; 4] = std::array::from_fn(|component| components(component).reduce(f32::max).unwrap_or(0.0));
        let step: [f32; 4] = std::array::from_fn(|component| (max[component] - min[component]) / f32::from(u16::MAX));

        // A constant component divides 0 by 0, and the cast turns that NaN into level 0.
        let quantize = |value: [f32; 4]| {
            std::array::from_fn(|component| ((value[component] - min[component]) / step[component]).round() as u16)
        };
        let levels = self.values().map(quantize).collect();

        Self {
            values: Values::Quantized { min, step, levels },
            ..self
        }
    }

    pub(super) fn is_quantized(&self) -> bool {
        matches!(self.values, Values::Quantized { .. })
    }

    pub(super) fn is_spline(&self) -> bool {
        matches!(self.interpolation, Interpolation::Cubic | Interpolation::CatmullRom)
    }

    /// Whether the value at any key differs noticeably from the value at time 0.
    pub(super) fn moves(&self) -> bool {
        let first = self.sample(0.0);
        self.times.iter().any(|time| {
            let mut components = self.sample(*time).into_iter().zip(first);
            components.any(|(value, first)| (value - first).abs() > MOVEMENT_THRESHOLD)
        })
    }

    /// The memory that the keys and their search index take up.
    pub(super) fn size_in_bytes(&self) -> usize {
        let values = match &self.values {
            Values::Full(values) => size_of_val(&values[..]),
            Values::Quantized { min, step, levels } => size_of_val(min) + size_of_val(step) + size_of_val(&levels[..]),
        };
        values + size_of_val(&self.times[..]) + self.buckets.size_in_bytes()
    }

    /// Decodes one stored value. The index is that of a key, except in a cubic channel, which stores three for each.
    #[inline(always)]
    pub(super) fn value(&self, index: usize) -> [f32; 4] {
        match &self.values {
            Values::Full(values) => values[index],
            Values::Quantized { min, step, levels } => dequantize(min, step, &levels[index]),
        }
    }

    /// Every stored value, including a cubic channel's tangents.
    pub(super) fn values(&self) -> impl Iterator<Item = [f32; 4]> {
        let count = self.times.len() * self.interpolation.values_per_key();
        (0..count).map(|index| self.value(index))
    }

    /// The value at a key, which a cubic channel stores between the key's two tangents.
    #[inline]
    fn key_value(&self, key: usize) -> [f32; 4] {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        self.value(if is_cubic { key * 3 + 1 } else { key })
    }

    /// Finds the keys on either side of a time.
    #[inline]
    fn find_interval(&self, time: f32) -> KeyInterval {
        self.interval_before(self.buckets.passed(&self.times, time), time)
    }

    /// The keys on either side of a time, given the index of the first key after it, or else the number of keys.
    #[inline(always)]
    pub(super) fn interval_before(&self, next: usize, time: f32) -> KeyInterval {
        // Before the first key, after the last, and in a stepped channel, one key is held.
        if next == 0 || next >= self.times.len() || self.interpolation == Interpolation::Step {
            let held = next.saturating_sub(1);
            return KeyInterval {
                previous: held,
                next: held,
                fraction: 0.0,
            };
        }

        let previous = next - 1;
        KeyInterval {
            previous,
            next,
            fraction: (time - self.times[previous]) / (self.times[next] - self.times[previous]),
        }
    }

    /// The key at `next` and the one before it, if both exist and the channel goes straight from one to the other.
    #[inline(always)]
    pub(super) fn linear_segment(&self, next: usize) -> Option<LinearSegment> {
        if self.interpolation != Interpolation::Linear {
            return None;
        }

        let keys = next.checked_sub(1)?..next + 1;
        let times = *self.times.get(keys.clone())?.as_array()?;
        let values = match &self.values {
            Values::Full(values) => *values.get(keys)?.as_array()?,
            Values::Quantized { min, step, levels } => {
                let [from, to] = levels.get(keys)?.as_array()?;
                [dequantize(min, step, from), dequantize(min, step, to)]
            }
        };
        Some(LinearSegment { times, values })
    }

    /// The channel's value at a time in seconds.
    #[inline]
    pub(super) fn sample(&self, time: f32) -> [f32; 4] {
        self.interpolate(self.find_interval(time))
    }

    /// Overwrites the channel's property of each transform with its value at the matching time.
    #[inline]
    pub(super) fn sample_into<const N: usize>(&self, times: [f32; N], transforms: &mut [Transform; N]) {
        // The times go through each stage together, so that the processor can overlap their work.
        let mut intervals = [KeyInterval::default(); N];
        for (interval, time) in intervals.iter_mut().zip(times) {
            *interval = self.find_interval(time);
        }
        let mut values = [[0.0; 4]; N];
        for (value, interval) in values.iter_mut().zip(intervals) {
            *value = self.interpolate(interval);
        }

        for (transform, value @ [x, y, z, _]) in transforms.iter_mut().zip(values) {
            match self.property {
                Property::Translation => transform.translation = vec3(x, y, z),
                Property::Rotation => transform.rotation = Quat::from(value).normalized(),
                Property::Scale => transform.scale = vec3(x, y, z),
            }
        }
    }

    /// The value between two keys. A rotation that comes from a spline still needs normalising.
    #[inline]
    pub(super) fn interpolate(&self, interval: KeyInterval) -> [f32; 4] {
        let KeyInterval {
            previous,
            next,
            fraction,
        } = interval;
        let from = self.key_value(previous);
        if previous == next {
            return from;
        }
        let to = self.key_value(next);

        let spline = |from_tangent, to_tangent| HermiteSegment {
            from,
            from_tangent,
            to,
            to_tangent,
            duration: self.times[next] - self.times[previous],
        };
        match self.interpolation {
            // The previous key's outgoing tangent is stored just before the next key's incoming one.
            Interpolation::Cubic => spline(self.value(next * 3 - 1), self.value(next * 3)).at(fraction),
            Interpolation::CatmullRom => {
                spline(self.catmull_rom_tangent(previous), self.catmull_rom_tangent(next)).at(fraction)
            }
            Interpolation::Step | Interpolation::Linear => match self.property {
                Property::Rotation => Quat::from(from)
                    .normalized()
                    .slerp(Quat::from(to).normalized(), fraction)
                    .into(),
                Property::Translation | Property::Scale => {
                    std::array::from_fn(|component| lerp(from[component], to[component], fraction))
                }
            },
        }
    }

    /// The slope between a key's two neighbours. At either end of the channel, the key stands in for the missing one.
    fn catmull_rom_tangent(&self, key: usize) -> [f32; 4] {
        let before = key.saturating_sub(1);
        let after = (key + 1).min(self.times.len() - 1);
        let seconds = self.times[after] - self.times[before];
        std::array::from_fn(|component| {
            (self.key_value(after)[component] - self.key_value(before)[component]) / seconds
        })
    }
}

#[inline(always)]
fn dequantize(min: &[f32; 4], step: &[f32; 4], levels: &[u16; 4]) -> [f32; 4] {
    std::array::from_fn(|component| min[component] + step[component] * f32::from(levels[component]))
}

/// Normalises each quaternion, and negates it if that brings it nearer to the one before.
///
/// A quaternion and its negative are the same rotation. Interpolation takes the shorter arc, and the range to quantize
/// stays small, only if neighbouring keys agree in sign.
fn align_hemispheres(rotations: &mut [[f32; 4]]) {
    // Nothing has a negative dot product with zero, so the first key keeps its sign.
    let mut previous = Quat { v: Vec3::ZERO, w: 0.0 };
    for value in rotations {
        let mut rotation = Quat::from(*value).normalized();
        if rotation.dot(previous) < 0.0 {
            rotation = rotation.scaled(-1.0);
        }
        *value = rotation.into();
        previous = rotation;
    }
}
