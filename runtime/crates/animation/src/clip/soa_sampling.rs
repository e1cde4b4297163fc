//! Sampling a clip with SIMD: one property of eight joints at a time, in the structure-of-arrays (SoA) form of a pose.

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Quat, Vec3, gather};

use super::channel::KeyInterval;
use super::slerp::{SoaKeys, slerp};
use super::soa_tracks::{SoaTrack, TrackKeys};
use super::timeline::Timeline;
use super::{Channel, Clip, Property};
use crate::Pose;

/// Writes a clip's pose at a time into `pose`, except for the joints that are flagged in `skipped_joints`.
#[inline(always)]
pub(super) fn sample<S: Simd>(simd: S, clip: &Clip, time: f32, pose: &mut Pose, skipped_joints: &[bool]) {
    let mut sampler = Sampler {
        simd,
        channels: &clip.channels,
        timelines: &clip.tracks.timelines,
        time,
        skipped_joints,
        last_timeline: None,
        last_passed: 0,
    };

    let mut tracks = &clip.tracks.tracks[..];
    while let [track, rest @ ..] = tracks {
        tracks = rest;
        let keys = sampler.find_keys(track);

        if track.property != Property::Rotation {
            let vectors = Vec3::of(keys.from).lerp(Vec3::of(keys.to), keys.fraction);
            sampler.write_vectors(track, vectors, pose);
        } else if let [partner, rest @ ..] = tracks
            && (partner.property, partner.slerp_terms) == (track.property, track.slerp_terms)
        {
            tracks = rest;
            let [rotations, partner_rotations] = slerp([keys, sampler.find_keys(partner)], track.slerp_terms);
            sampler.write_rotations(track, rotations, pose);
            sampler.write_rotations(partner, partner_rotations, pose);
        } else {
            let [rotations] = slerp([keys], track.slerp_terms);
            sampler.write_rotations(track, rotations, pose);
        }
    }
}

/// What the tracks of a clip share during one sampling.
struct Sampler<'a, S: Simd> {
    simd: S,
    channels: &'a [Channel],
    timelines: &'a [Timeline],
    time: f32,
    skipped_joints: &'a [bool],
    /// The timeline that was searched last, and how many of its times have been passed.
    last_timeline: Option<usize>,
    last_passed: usize,
}

impl<S: Simd> Sampler<'_, S> {
    #[inline(always)]
    fn find_keys(&mut self, track: &SoaTrack) -> SoaKeys<S> {
        match &track.keys {
            TrackKeys::Constant => SoaKeys::transpose(self.simd, &track.constants, Wide::splat(self.simd, 0.0)),
            TrackKeys::Transposed { timeline, keys } => {
                let next = self.passed(*timeline);
                let interval = self.channels[track.animated[0].channel].interval_before(next, self.time);
                SoaKeys::load(self.simd, keys, interval)
            }
            TrackKeys::Gathered { timeline, ranks } => {
                let passed_keys = ranks.passed_keys(self.passed(*timeline));
                self.gather_keys(track, passed_keys)
            }
        }
    }

    /// How many of a timeline's times have been passed.
    #[inline(always)]
    fn passed(&mut self, timeline: usize) -> usize {
        if self.last_timeline != Some(timeline) {
            self.last_timeline = Some(timeline);
            self.last_passed = self.timelines[timeline].passed(self.time);
        }
        self.last_passed
    }

    /// The general path: reads each lane's keys from its own channel, and transposes them into lanes.
    #[inline(always)]
    fn gather_keys(&self, track: &SoaTrack, passed_keys: [u32; WIDTH]) -> SoaKeys<S> {
        let Self {
            simd, channels, time, ..
        } = *self;
        let skipped_lanes = self.skipped_lanes(track);

        // Lanes that are constant, skipped or unused keep these values. A lane's two times are padded to a quad.
        let mut values = track.constants;
        let mut times = [Quad::default(); WIDTH];

        for animated in &track.animated {
            // The remainder only spares the bounds checks.
            let lane = animated.lane % WIDTH;
            if skipped_lanes.get(lane) == Some(&true) {
                continue;
            }

            let channel = &channels[animated.channel];
            let next = passed_keys[lane] as usize;
            if let Some(segment) = channel.linear_segment(next) {
                values[lane] = segment.values;
                times[lane] = [segment.times[0], segment.times[1], 0.0, 0.0];
            } else {
                values[lane] = sample_one_lane(channel, next, time);
            }
        }

        // A lane with no segment has a fraction of 0, which passes its first value through the interpolation.
        let [start, end, ..] = gather!(simd, lane => times[lane]);
        let fraction = (start.like(time) - start) / (end - start);
        SoaKeys::transpose(simd, &values, end.if_above(start, fraction, start.like(0.0)))
    }

    #[inline(always)]
    fn skipped_lanes(&self, track: &SoaTrack) -> &[bool] {
        self.skipped_joints.get(track.group * WIDTH..).unwrap_or_default()
    }

    /// 1 in each lane that a track writes, and 0 in the others. A skipped joint is treated as if it had no channel.
    ///
    /// Multiplying by this chooses the lanes. A select would become a masked store, which is slow on AMD processors.
    #[inline(always)]
    fn written_lanes(&self, track: &SoaTrack) -> Wide<S> {
        if self.skipped_joints.is_empty() {
            return track.lane_mask.on(self.simd);
        }

        let mut lane_mask = track.lane_mask;
        for (mask, is_skipped) in lane_mask.0.iter_mut().zip(self.skipped_lanes(track)) {
            if *is_skipped {
                *mask = 0.0;
            }
        }
        lane_mask.on(self.simd)
    }

    #[inline(always)]
    fn write_rotations(&self, track: &SoaTrack, sampled: Quat<Wide<S>>, pose: &mut Pose) {
        // A clip may have channels for joints that the pose lacks.
        let Some(joints) = pose.group_mut(track.group) else {
            return;
        };
        let replaced = self.written_lanes(track);
        let kept = joints.rotation.on(self.simd).scaled(replaced.like(1.0) - replaced);
        joints.rotation.set(sampled.scaled(replaced).plus(kept));
    }

    /// Writes the translations or the scales that a track animates.
    #[inline(always)]
    fn write_vectors(&self, track: &SoaTrack, sampled: Vec3<Wide<S>>, pose: &mut Pose) {
        let Some(joints) = pose.group_mut(track.group) else {
            return;
        };
        let vectors = if track.property == Property::Scale {
            &mut joints.scale
        } else {
            &mut joints.translation
        };
        let replaced = self.written_lanes(track);
        vectors.set(sampled * replaced + vectors.on(self.simd) * (replaced.like(1.0) - replaced));
    }
}

impl<S: Simd> SoaKeys<S> {
    /// The fast path: two loads from transposed keys serve all lanes.
    #[inline(always)]
    fn load(simd: S, keys: &[[Lanes; 4]], interval: KeyInterval) -> Self {
        Self {
            from: load_components(simd, &keys[interval.previous]),
            to: load_components(simd, &keys[interval.next]),
            fraction: Wide::splat(simd, interval.fraction),
        }
    }

    #[inline(always)]
    fn transpose(simd: S, values: &[[Quad; 2]; WIDTH], fraction: Wide<S>) -> Self {
        Self {
            from: gather!(simd, lane => values[lane][0]),
            to: gather!(simd, lane => values[lane][1]),
            fraction,
        }
    }
}

/// The value of a channel that is a spline or holds a key, and the value to pair it with at a fraction of 0.
#[inline(never)]
fn sample_one_lane(channel: &Channel, next: usize, time: f32) -> [Quad; 2] {
    let interval = channel.interval_before(next, time);
    if !channel.is_spline() {
        return [channel.value(interval.previous); 2];
    }

    let value = channel.interpolate(interval);
    match channel.property {
        Property::Rotation => [Quat::from(value).normalized().into(), Quad::default()],
        Property::Translation | Property::Scale => [value, Quad::default()],
    }
}

#[inline(always)]
fn load_components<S: Simd>(simd: S, [x, y, z, w]: &[Lanes; 4]) -> [Wide<S>; 4] {
    [x.on(simd), y.on(simd), z.on(simd), w.on(simd)]
}
