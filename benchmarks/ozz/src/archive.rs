//! Writes a skeleton, clips and tracks in ozz's archive format and loads them, since the crate has no offline builder.

use std::f32::consts::SQRT_2;
use std::io::Cursor;

use clips::{Clip, JOINT_OFFSET, JOINTS, Key, parent_of};
use ozz_animation_rs::track::TrackValue;
use ozz_animation_rs::{Animation, Archive, SKELETON_NO_PARENT, Skeleton, Track};

use crate::Result;

/// The number of joints in one of ozz's SoA transforms.
const LANES: usize = 4;

const LITTLE_ENDIAN: u8 = 1;

/// A key's value, compressed to 48 bits.
type Packed = [u16; 3];

struct Writer(Vec<u8>);

impl Writer {
    fn new(tag: &str, version: u32) -> Self {
        let mut writer = Self(vec![LITTLE_ENDIAN]);
        writer.0.extend(tag.bytes().chain([0]));
        writer.0.extend(version.to_le_bytes());
        writer
    }

    fn counts(&mut self, counts: impl IntoIterator<Item = usize>) {
        let bytes = counts.into_iter().flat_map(|count| (count as u32).to_le_bytes());
        self.0.extend(bytes);
    }

    fn shorts(&mut self, shorts: impl IntoIterator<Item = u16>) {
        self.0.extend(shorts.into_iter().flat_map(u16::to_le_bytes));
    }

    fn floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        self.0.extend(floats.into_iter().flat_map(f32::to_le_bytes));
    }

    fn finish(self) -> Result<Archive<Cursor<Vec<u8>>>> {
        Ok(Archive::from_vec(self.0)?)
    }
}

pub fn skeleton() -> Result<Skeleton> {
    let mut writer = Writer::new(Skeleton::tag(), Skeleton::version());
    let names: String = (0..JOINTS).map(|joint| format!("{joint}\0")).collect();
    writer.counts([JOINTS, names.len()]);
    writer.0.extend(names.bytes());
    writer.shorts((0..JOINTS).map(|joint| parent_of(joint).map_or(SKELETON_NO_PARENT as u16, |parent| parent as u16)));

    // A rest transform is a translation, a rotation and a scale.
    let rest = [&JOINT_OFFSET[..], &[0.0, 0.0, 0.0, 1.0], &[1.0; 3]].concat();
    for _ in 0..JOINTS / LANES {
        writer.floats(rest.iter().flat_map(|component| [*component; LANES]));
    }
    Ok(Skeleton::from_archive(&mut writer.finish()?)?)
}

/// Returns a linear track through keys of `N` numbers each, in a clip of some seconds.
pub fn track<V: TrackValue, const N: usize>(keys: &[Key<[f32; N]>], seconds: f32) -> Result<Track<V>> {
    let mut writer = Writer::new(Track::<V>::tag(), Track::<V>::version());
    let name_length = 0;
    writer.counts([keys.len(), name_length]);
    writer.floats(keys.iter().map(|key| key.seconds / seconds));
    writer.floats(keys.iter().flat_map(|key| key.value));

    // A bit for each key says that it is not a step.
    writer.0.extend(vec![0; keys.len().div_ceil(8)]);
    Ok(Track::from_archive(&mut writer.finish()?)?)
}

pub fn animation(clip: &Clip) -> Result<Animation> {
    // Every joint needs a channel for each property. A constant one has a key at each end.
    let constant = |value| Vec::from([0.0, clip.seconds].map(|seconds| Key { seconds, value }));
    let mut translations = vec![constant(JOINT_OFFSET); JOINTS];
    translations[0].clone_from(&clip.root_positions);
    let streams = [
        key_stream(&translations, pack_vector),
        key_stream(&clip.rotations, pack_rotation),
        key_stream(&vec![constant([1.0; 3]); JOINTS], pack_vector),
    ];

    // Keys refer to their times by index, in one byte while there are few enough.
    let mut times: Vec<_> = streams.iter().flatten().map(|key| key.seconds).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    u8::try_from(times.len())?;

    // The clips only play forwards, so they need no I-frames, each kind of which has two counts.
    let mut writer = Writer::new(Animation::tag(), Animation::version());
    let name_length = 0;
    writer.floats([clip.seconds]);
    writer.counts([JOINTS, name_length, times.len()]);
    writer.counts(streams.iter().map(Vec::len));
    writer.counts([0; 6]);
    writer.floats(times.iter().map(|time| time / clip.seconds));

    for stream in &streams {
        let time_index = |key: &StreamKey| times.partition_point(|time| *time < key.seconds) as u8;
        writer.0.extend(stream.iter().map(time_index));
        writer.shorts(distances_to_previous_keys(stream));

        // With an I-frame interval of the whole clip, the sampler starts again from the first keys when the clip loops.
        writer.floats([1.0]);
        writer.shorts(stream.iter().flat_map(|key| key.value));
    }
    Ok(Animation::from_archive(&mut writer.finish()?)?)
}

/// A key among those of all the joints, for one property.
struct StreamKey {
    joint: usize,
    seconds: f32,
    /// The time of the joint's previous key, from which the sampler needs this one.
    needed_from: f32,
    value: Packed,
}

/// Returns the keys of a channel for each joint, in the order in which playing forwards needs them.
fn key_stream<T: Copy>(channels: &[Vec<Key<T>>], pack: fn(T) -> Packed) -> Vec<StreamKey> {
    let mut stream = Vec::new();
    for (joint, keys) in channels.iter().enumerate() {
        let mut needed_from = f32::MIN;
        for key in keys {
            stream.push(StreamKey {
                joint,
                seconds: key.seconds,
                needed_from,
                value: pack(key.value),
            });
            needed_from = key.seconds;
        }
    }
    stream.sort_by(|one, other| one.needed_from.total_cmp(&other.needed_from));
    stream
}

/// Returns how far back in the stream each key's predecessor is, or 0 for a joint's first key.
fn distances_to_previous_keys(stream: &[StreamKey]) -> Vec<u16> {
    let mut latest = [None; JOINTS];
    let mut distances = Vec::new();
    for (index, key) in stream.iter().enumerate() {
        let previous = latest[key.joint].replace(index);
        distances.push((index - previous.unwrap_or(index)) as u16);
    }
    distances
}

/// Packs a vector as three half-precision floats. A number too small for a normal one becomes zero.
fn pack_vector(vector: [f32; 3]) -> Packed {
    const DROPPED_BITS: u32 = 23 - 10;
    const BIAS_DIFFERENCE: u32 = (127 - 15) << 10;

    vector.map(|number| {
        let rounded = (number.abs().to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
        let sign = u16::from(number < 0.0) << 15;
        sign | rounded.saturating_sub(BIAS_DIFFERENCE) as u16
    })
}

/// Packs a quaternion as the index and the sign of its largest component, and then the other three in 15 bits each.
fn pack_rotation(rotation: [f32; 4]) -> Packed {
    let by_size = |one: &usize, other: &usize| rotation[*one].abs().total_cmp(&rotation[*other].abs());
    let largest = (0..4).max_by(by_size).unwrap_or_default();

    let mut bits = largest as u64 | u64::from(rotation[largest] < 0.0) << 2;
    for (place, component) in (0..4).filter(|component| *component != largest).enumerate() {
        let level = ((rotation[component] / SQRT_2 + 0.5) * 32767.0).round() as u64;
        bits |= level << (3 + 15 * place);
    }
    [0, 16, 32].map(|shift| (bits >> shift) as u16)
}
