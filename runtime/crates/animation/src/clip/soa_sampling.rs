//! Sampling a clip with SIMD: one property of eight joints at a time, in the structure-of-arrays (SoA) form of a pose.

use std::collections::BTreeMap;

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Quat, Vec3, gather};

use super::channel::KeyInterval;
use super::{Channel, Clip, Interpolation, Property};
use crate::Pose;
use crate::pose::SoaTransform;

/// A track keeps a transposed copy of its keys if at least this many lanes are animated. The copy costs the memory of
/// all eight lanes, however few of them move. Chosen by trial.
const MIN_LANES_TO_TRANSPOSE: usize = 3;

/// How many key searches are remembered during one sampling. More would only help a clip whose channels have many
/// different sets of key times. Chosen by trial.
const CACHED_SEARCHES: usize = 4;

/// Neighbouring keys count as close if the dot product of their quaternions is at least this: about 23° of rotation.
const CLOSE_KEYS_DOT: f32 = 0.98;

/// The terms of the slerp series for close keys. The first term left out is under `(1/3)(2/5)(3/7) · 0.02³ ≈ 5e-7`.
const SLERP_TERMS_CLOSE: usize = 2;

/// The terms of the slerp series for any keys. At half a turn apart, each term is under half of the one before, and
/// what is left out comes to about 1e-6.
const SLERP_TERMS_FAR: usize = 16;

/// Identifies a set of key times. Channels that share one also share the search for their keys.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
struct TimelineId(usize);

/// What two channels must have in common for a key search to give both the same answer.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct Timeline {
    /// The bits of each key's time, since floats cannot be the key of a map.
    time_bits: Vec<u32>,
    is_stepped: bool,
}

/// A lane whose value changes during the clip.
#[derive(Clone, Copy, Debug)]
struct AnimatedLane {
    lane: usize,
    /// An index into the clip's channels.
    channel: usize,
    timeline: TimelineId,
}

/// The channels that animate one property of one group of eight joints.
#[derive(Debug)]
pub(super) struct SoaTrack {
    /// Which of a pose's groups of joints it writes.
    group: usize,
    property: Property,
    /// 1 in each lane that has a channel, and 0 in the others.
    lane_mask: Lanes,
    /// The value of each lane that never changes. The others hold the identity rotation, which is safe to normalise.
    constants: [Quad; WIDTH],
    animated: Vec<AnimatedLane>,
    /// A second copy of the keys, already in lanes, or empty if each lane's keys have to be gathered.
    transposed_keys: Vec<[Lanes; 4]>,
    /// How many terms of the series a slerp between its furthest neighbouring keys needs.
    slerp_terms: usize,
}

/// Groups a clip's channels into tracks. Of two channels for the same property of the same joint, the later counts.
pub(super) fn build_tracks(channels: &[Channel]) -> Vec<SoaTrack> {
    // Find the channel for each lane of each track. The map is ordered, so the tracks are too.
    let mut lanes_by_track: BTreeMap<(Property, usize), [Option<usize>; WIDTH]> = BTreeMap::new();
    for (index, channel) in channels.iter().enumerate() {
        let joint = channel.joint.index();
        let lanes = lanes_by_track.entry((channel.property, joint / WIDTH)).or_default();
        lanes[joint % WIDTH] = Some(index);
    }

    // Timelines are numbered across the whole clip, so that tracks share their key searches.
    let mut timelines = BTreeMap::new();
    let mut tracks = Vec::with_capacity(lanes_by_track.len());
    for ((property, group), lanes) in lanes_by_track {
        let mut track = SoaTrack::empty(property, group);
        for (lane, channel) in lanes.into_iter().enumerate() {
            if let Some(channel) = channel {
                track.add_channel(lane, channel, channels, &mut timelines);
            }
        }
        if track.should_transpose(channels) {
            track.transposed_keys = track.transpose_keys(channels);
        }
        tracks.push(track);
    }
    tracks
}

/// Writes a clip's pose at a time into `pose`, except for the joints that are flagged in `skipped_joints`.
#[inline(always)]
pub(super) fn sample<S: Simd>(simd: S, clip: &Clip, time: f32, pose: &mut Pose, skipped_joints: &[bool]) {
    let channels = &clip.channels[..];
    let mut search = KeySearch::at(time);
    for track in clip.tracks.iter() {
        // A clip may have channels for joints that the pose lacks.
        let Some(joints) = pose.group_mut(track.group) else {
            continue;
        };

        // A skipped joint is treated as if it had no channel.
        let mut lane_mask = track.lane_mask;
        let skipped_lanes = skipped_joints.get(track.group * WIDTH..).unwrap_or_default();
        for (mask, is_skipped) in lane_mask.0.iter_mut().zip(skipped_lanes) {
            if *is_skipped {
                *mask = 0.0;
            }
        }

        // With transposed keys every lane has the same timeline, so the first channel is searched for all.
        let keys = match track.animated.first() {
            Some(first) if !track.transposed_keys.is_empty() => {
                track.load_keys(simd, search.find(&channels[first.channel], first.timeline))
            }
            Some(_) | None => track.gather_keys(simd, channels, &lane_mask, &mut search),
        };
        track.write(simd, keys, lane_mask, joints);
    }
}

/// For each lane, the values of the keys on either side of a time, and how far the time is between them.
struct SoaKeys<S: Simd> {
    from: [Wide<S>; 4],
    to: [Wide<S>; 4],
    fraction: Wide<S>,
}

impl SoaTrack {
    fn empty(property: Property, group: usize) -> Self {
        Self {
            group,
            property,
            lane_mask: Lanes::default(),
            constants: [Quat::IDENTITY.into(); WIDTH],
            animated: Vec::new(),
            transposed_keys: Vec::new(),
            slerp_terms: SLERP_TERMS_CLOSE,
        }
    }

    /// Puts the channel at `index` into a lane, and adds its key times to `timelines` if they are new.
    fn add_channel(
        &mut self,
        lane: usize,
        index: usize,
        channels: &[Channel],
        timelines: &mut BTreeMap<Timeline, TimelineId>,
    ) {
        let channel = &channels[index];
        self.lane_mask.0[lane] = 1.0;

        // A constant channel needs no search. A cubic one never counts, since its tangents can move it between keys.
        let first = channel.value(0);
        if channel.interpolation != Interpolation::Cubic && channel.values().all(|value| value == first) {
            self.constants[lane] = first;
            return;
        }

        let timeline = Timeline {
            time_bits: channel.times.iter().map(|time| time.to_bits()).collect(),
            is_stepped: channel.interpolation == Interpolation::Step,
        };
        let unused_id = TimelineId(timelines.len());
        self.animated.push(AnimatedLane {
            lane,
            channel: index,
            timeline: *timelines.entry(timeline).or_insert(unused_id),
        });

        // All lanes run the same number of terms, so one large step between keys raises it for the whole track.
        let mut neighbours = channel.values().zip(channel.values().skip(1));
        if neighbours.any(|(from, to)| Quat::from(from).dot(to.into()) < CLOSE_KEYS_DOT) {
            self.slerp_terms = SLERP_TERMS_FAR;
        }
    }

    /// A transposed copy needs every animated lane to go straight from key to key at the same times. Quantized keys
    /// get none, since their purpose is to save memory.
    fn should_transpose(&self, channels: &[Channel]) -> bool {
        self.animated.len() >= MIN_LANES_TO_TRANSPOSE
            && self.animated.iter().all(|animated| {
                let channel = &channels[animated.channel];
                animated.timeline == self.animated[0].timeline && !channel.is_spline() && !channel.is_quantized()
            })
    }

    fn transpose_keys(&self, channels: &[Channel]) -> Vec<[Lanes; 4]> {
        let transpose = |key: usize| {
            let mut values = self.constants;
            for animated in &self.animated {
                values[animated.lane] = channels[animated.channel].value(key);
            }
            std::array::from_fn(|component| Lanes(values.map(|value| value[component])))
        };

        let key_count = channels[self.animated[0].channel].times.len();
        (0..key_count).map(transpose).collect()
    }

    /// The fast path: two loads from the transposed keys serve all lanes.
    #[inline(always)]
    fn load_keys<S: Simd>(&self, simd: S, interval: KeyInterval) -> SoaKeys<S> {
        SoaKeys {
            from: load_components(simd, &self.transposed_keys[interval.previous]),
            to: load_components(simd, &self.transposed_keys[interval.next]),
            fraction: Wide::splat(simd, interval.fraction),
        }
    }

    /// The general path: finds each lane's keys in its own channel, and transposes them into lanes.
    #[inline(always)]
    fn gather_keys<S: Simd>(
        &self,
        simd: S,
        channels: &[Channel],
        lane_mask: &Lanes,
        search: &mut KeySearch,
    ) -> SoaKeys<S> {
        // Lanes that are constant, skipped or unused keep these values.
        let mut from = self.constants;
        let mut to = self.constants;
        let mut fractions = [0.0; WIDTH];

        for animated in self.animated.iter().filter(|animated| lane_mask.0[animated.lane] > 0.0) {
            let lane = animated.lane;
            let channel = &channels[animated.channel];
            let interval = search.find(channel, animated.timeline);

            if channel.is_spline() {
                // A spline is evaluated here, and its fraction of 0 passes the value through the interpolation.
                let value = channel.interpolate(interval);
                from[lane] = match self.property {
                    Property::Rotation => Quat::from(value).normalized().into(),
                    Property::Translation | Property::Scale => value,
                };
                to[lane] = Quad::default();
                fractions[lane] = 0.0;
            } else {
                from[lane] = channel.value(interval.previous);
                to[lane] = channel.value(interval.next);
                fractions[lane] = interval.fraction;
            }
        }

        SoaKeys {
            from: gather!(simd, lane => from[lane]),
            to: gather!(simd, lane => to[lane]),
            fraction: Wide::load(simd, &fractions),
        }
    }

    /// Interpolates between the keys, and stores the result in the lanes where `lane_mask` is 1.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, keys: SoaKeys<S>, lane_mask: Lanes, joints: &mut SoaTransform) {
        // Lanes are chosen by multiplying. A select would become a masked store, which is slow on AMD processors.
        let SoaKeys { from, to, fraction } = keys;
        let replaced = lane_mask.on(simd);
        let kept = fraction.like(1.0) - lane_mask;

        let vectors = match self.property {
            Property::Translation => &mut joints.translation,
            Property::Scale => &mut joints.scale,
            Property::Rotation => {
                let sampled = slerp(Quat::of(from), Quat::of(to), fraction, self.slerp_terms);
                let existing = joints.rotation.on(simd);
                joints
                    .rotation
                    .set(sampled.scaled(replaced).plus(existing.scaled(kept)));
                return;
            }
        };

        let sampled = Vec3::of(from).lerp(Vec3::of(to), fraction);
        vectors.set(sampled * replaced + vectors.on(simd) * kept);
    }
}

#[inline(always)]
fn load_components<S: Simd>(simd: S, [x, y, z, w]: &[Lanes; 4]) -> [Wide<S>; 4] {
    [x.on(simd), y.on(simd), z.on(simd), w.on(simd)]
}

/// Finds the keys around one time, through a small direct-mapped cache of the answer for each timeline.
struct KeySearch {
    time: f32,
    cache: [CachedSearch; CACHED_SEARCHES],
}

#[derive(Clone, Copy, Default)]
struct CachedSearch {
    timeline: Option<TimelineId>,
    interval: KeyInterval,
}

impl KeySearch {
    #[inline(always)]
    fn at(time: f32) -> Self {
        Self {
            time,
            cache: [CachedSearch::default(); CACHED_SEARCHES],
        }
    }

    #[inline(always)]
    fn find(&mut self, channel: &Channel, timeline: TimelineId) -> KeyInterval {
        let cached = &mut self.cache[timeline.0 % CACHED_SEARCHES];
        if cached.timeline != Some(timeline) {
            cached.timeline = Some(timeline);
            cached.interval = channel.find_interval(self.time);
        }
        cached.interval
    }
}

/// The coefficients `[aᵢ, bᵢ]` of the series in [`slerp`], for `i` from 1.
const SLERP_COEFFICIENTS: [[f32; 2]; SLERP_TERMS_FAR] = {
    let mut coefficients = [[0.0; 2]; SLERP_TERMS_FAR];
    let mut index = 0;
    while index < coefficients.len() {
        let i = index as f32 + 1.0;
        coefficients[index] = [1.0 / (i * (2.0 * i + 1.0)), i / (2.0 * i + 1.0)];
        index += 1;
    }
    coefficients
};

/// Spherical linear interpolation by a power series, with no trigonometry and no branch. The rotations must be no
/// more than half a turn apart.
///
/// ```text
/// slerp(q₀, q₁, t) = f(1 − t)·q₀ + f(t)·q₁          where cos θ = q₀·q₁
/// f(t) = sin(t·θ) / sin θ = t·(1 + c₁·(1 + c₂·(1 + …)))
/// cᵢ = (aᵢ·t² − bᵢ)·(cos θ − 1),   aᵢ = 1 / (i·(2i + 1)),   bᵢ = i / (2i + 1)
/// ```
#[inline(always)]
fn slerp<S: Simd>(from: Quat<Wide<S>>, to: Quat<Wide<S>>, fraction: Wide<S>, terms: usize) -> Quat<Wide<S>> {
    let one = fraction.like(1.0);
    let cosine_minus_one = from.dot(to) - one;
    let remaining = one - fraction;

    // Horner's rule, from the innermost bracket outwards.
    let mut from_series = one;
    let mut to_series = one;
    for &[a, b] in SLERP_COEFFICIENTS[..terms].iter().rev() {
        from_series = one + (remaining * remaining * a - b) * cosine_minus_one * from_series;
        to_series = one + (fraction * fraction * a - b) * cosine_minus_one * to_series;
    }

    // Normalising removes the error in length that the cut-off series and quantized keys leave.
    from.scaled(remaining * from_series)
        .plus(to.scaled(fraction * to_series))
        .unit()
}
