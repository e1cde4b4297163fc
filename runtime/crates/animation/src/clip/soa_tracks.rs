//! A clip's channels in the form that is sampled: a track for each property of each group of eight joints.

use std::collections::BTreeMap;

use feelwright_math::Quat;
use feelwright_math::wide::{Lanes, Quad, WIDTH};

use super::slerp::slerp_terms;
use super::timeline::{KeyRanks, Timeline, merge_times};
use super::{Channel, Interpolation, Property};

/// A track keeps a transposed copy of its keys if at least this many lanes are animated. The copy costs the memory of
/// all eight lanes, however few of them move. Chosen by trial.
const MIN_LANES_TO_TRANSPOSE: usize = 3;

/// A track uses the timeline of the whole clip if that has at most this many times for each of the track's keys.
/// Sharing saves a search, and the limit keeps the track's ranks to 8 bytes a key.
const MAX_SHARED_TIMES_PER_KEY: usize = 4;

/// A clip's channels, grouped so that eight joints are sampled at once.
#[derive(Debug)]
pub(super) struct SoaTracks {
    pub tracks: Vec<SoaTrack>,
    /// No two are the same. Keys that lie on a clip's frames need only one, whichever frames each channel has kept.
    pub timelines: Vec<Timeline>,
}

/// The channels that animate one property of one group of eight joints.
#[derive(Debug)]
pub(super) struct SoaTrack {
    /// Which of a pose's groups of joints it writes.
    pub group: usize,
    pub property: Property,
    /// 1 in each lane that has a channel, and 0 in the others.
    pub lane_mask: Lanes,
    /// The value of each lane that never changes, as the two ends of a segment. The others hold the identity rotation,
    /// which is safe to normalise.
    pub constants: [[Quad; 2]; WIDTH],
    pub animated: Vec<AnimatedLane>,
    pub keys: TrackKeys,
    /// How many terms of the series a slerp between its furthest neighbouring keys needs.
    pub slerp_terms: usize,
}

/// A lane whose value changes during the clip.
#[derive(Clone, Copy, Debug)]
pub(super) struct AnimatedLane {
    pub lane: usize,
    /// An index into the clip's channels.
    pub channel: usize,
}

/// Where a track finds its keys. A timeline is an index into the clip's timelines.
#[derive(Debug)]
pub(super) enum TrackKeys {
    /// No lane is animated.
    Constant,
    /// All lanes have a key at each time of the timeline. This is a second copy of those keys, already in lanes.
    Transposed { timeline: usize, keys: Vec<[Lanes; 4]> },
    /// Each lane's keys are gathered from its channel.
    Gathered { timeline: usize, ranks: KeyRanks },
}

/// Collects a clip's timelines.
#[derive(Default)]
struct Timelines {
    list: Vec<Timeline>,
    /// The index of each, by the bits of its times, since floats cannot be the key of a map.
    indices: BTreeMap<Vec<u32>, usize>,
}

impl Timelines {
    /// The index of the timeline with some times, which is added if it is new.
    fn index_of(&mut self, times: &[f32]) -> usize {
        let bits = times.iter().map(|time| time.to_bits()).collect();
        let index = *self.indices.entry(bits).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(Timeline::new(times.to_vec()));
        }
        index
    }
}

impl SoaTracks {
    /// Groups a clip's channels into tracks. Of two channels for the same property of the same joint, the later counts.
    pub fn new(channels: &[Channel]) -> Self {
        // Find the channel for each lane of each track. The map is ordered, so the tracks are too.
        let mut lanes_by_track: BTreeMap<(Property, usize), [Option<usize>; WIDTH]> = BTreeMap::new();
        for (index, channel) in channels.iter().enumerate() {
            let joint = channel.joint.index();
            let lanes = lanes_by_track.entry((channel.property, joint / WIDTH)).or_default();
            lanes[joint % WIDTH] = Some(index);
        }

        let mut tracks = Vec::with_capacity(lanes_by_track.len());
        for ((property, group), lanes) in lanes_by_track {
            let mut track = SoaTrack::empty(property, group);
            for (lane, channel) in lanes.into_iter().enumerate() {
                if let Some(channel) = channel {
                    track.add_channel(lane, channel, channels);
                }
            }
            tracks.push(track);
        }

        // Rotation tracks are sampled two at a time, if they are neighbours that need the same number of terms.
        tracks.sort_by_key(|track| (track.property, track.slerp_terms));

        // Timelines belong to the whole clip, so that tracks share their searches.
        let animated = tracks.iter().flat_map(|track| &track.animated);
        let clip_times = merge_times(animated.map(|animated| &channels[animated.channel].times[..]));
        let mut timelines = Timelines::default();
        for track in &mut tracks {
            track.keys = track.index_keys(channels, &clip_times, &mut timelines);
        }

        Self {
            tracks,
            timelines: timelines.list,
        }
    }
}

impl SoaTrack {
    fn empty(property: Property, group: usize) -> Self {
        Self {
            group,
            property,
            lane_mask: Lanes::default(),
            constants: [[Quat::IDENTITY.into(); 2]; WIDTH],
            animated: Vec::new(),
            keys: TrackKeys::Constant,
            slerp_terms: slerp_terms(std::iter::empty()),
        }
    }

    /// Puts the channel at `index` into a lane.
    fn add_channel(&mut self, lane: usize, index: usize, channels: &[Channel]) {
        let channel = &channels[index];
        self.lane_mask.0[lane] = 1.0;

        // A constant channel needs no search. A cubic one never counts, since its tangents can move it between keys.
        let first = channel.value(0);
        if channel.interpolation != Interpolation::Cubic && channel.values().all(|value| value == first) {
            self.constants[lane] = [first; 2];
            return;
        }

        // All lanes run the same number of terms, so one large step between keys raises it for the whole track.
        self.slerp_terms = self.slerp_terms.max(slerp_terms(channel.values()));
        self.animated.push(AnimatedLane { lane, channel: index });
    }

    /// Prepares to find the keys of the animated lanes. `clip_times` are the merged times of the whole clip.
    fn index_keys(&self, channels: &[Channel], clip_times: &[f32], timelines: &mut Timelines) -> TrackKeys {
        let Some(first) = self.animated.first().map(|first| &channels[first.channel]) else {
            return TrackKeys::Constant;
        };
        if self.should_transpose(first, channels) {
            return TrackKeys::Transposed {
                timeline: timelines.index_of(&first.times),
                keys: self.transpose_keys(channels),
            };
        }

        let mut lane_times: [&[f32]; WIDTH] = Default::default();
        for animated in &self.animated {
            lane_times[animated.lane] = &channels[animated.channel].times;
        }
        let key_count: usize = lane_times.iter().map(|times| times.len()).sum();
        let timeline = if clip_times.len() <= key_count * MAX_SHARED_TIMES_PER_KEY {
            timelines.index_of(clip_times)
        } else {
            timelines.index_of(&merge_times(lane_times))
        };
        TrackKeys::Gathered {
            timeline,
            ranks: KeyRanks::new(&timelines.list[timeline], lane_times),
        }
    }

    /// A transposed copy needs every animated lane to go straight from key to key at the same times as the first.
    /// Quantized keys get none, since their purpose is to save memory.
    fn should_transpose(&self, first: &Channel, channels: &[Channel]) -> bool {
        self.animated.len() >= MIN_LANES_TO_TRANSPOSE
            && self.animated.iter().all(|animated| {
                let channel = &channels[animated.channel];
                let is_in_step = channel.interpolation == first.interpolation && channel.times == first.times;
                is_in_step && !channel.is_spline() && !channel.is_quantized()
            })
    }

    fn transpose_keys(&self, channels: &[Channel]) -> Vec<[Lanes; 4]> {
        let transpose = |key: usize| {
            let mut values = self.constants.map(|[value, _]| value);
            for animated in &self.animated {
                values[animated.lane] = channels[animated.channel].value(key);
            }
            std::array::from_fn(|component| Lanes(values.map(|value| value[component])))
        };

        let key_count = channels[self.animated[0].channel].times.len();
        (0..key_count).map(transpose).collect()
    }
}
