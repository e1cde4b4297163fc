//! Sampling one property of a bundle of joints at once.

use std::collections::BTreeMap;

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Quat, Vec3, gather};

use super::channel::Spot;
use super::{Channel, Interpolation, Property};
use crate::Pose;

/// Channels whose keys are at the same times share one, and one search for the key.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
struct Clock(usize);

#[derive(Debug)]
pub(super) struct Band {
    /// A place among a pose's bundles.
    bundle: usize,
    property: Property,
    /// 1 in each lane that has a channel.
    present: Lanes,
    /// For the lanes whose value never changes.
    still: [Quad; WIDTH],
    /// The others: a lane, and a place among the clip's channels.
    moving: Vec<(usize, usize, Clock)>,
    /// A second copy of the keys, in lanes, if enough of those go straight from key to key by one clock. Packed keys
    /// have none, since they are meant to save memory.
    keys: Vec<[Lanes; 4]>,
    /// How many terms of its series a slerp between its furthest keys needs.
    terms: usize,
}

/// Of two channels for the same thing, the later counts.
pub(super) fn arrange(channels: &[Channel]) -> Vec<Band> {
    let (mut seats, mut clocks) = (BTreeMap::<_, [Option<usize>; WIDTH]>::new(), BTreeMap::new());
    for (place, Channel { joint, property, .. }) in channels.iter().enumerate() {
        seats.entry((*property, joint.index() / WIDTH)).or_default()[joint.index() % WIDTH] = Some(place);
    }
    let band = |((property, bundle), seats): (_, [Option<usize>; WIDTH])| {
        let still = [Quat::IDENTITY.into(); WIDTH];
        let mut band = Band {
            bundle,
            property,
            present: Lanes::default(),
            still,
            moving: Vec::new(),
            keys: Vec::new(),
            terms: 2,
        };
        for (lane, place) in seats
            .into_iter()
            .enumerate()
            .filter_map(|(lane, place)| Some((lane, place?)))
        {
            let channel = &channels[place];
            band.present.0[lane] = 1.0;
            if channel.interpolation != Interpolation::Cubic && channel.values().all(|it| it == channel.value(0)) {
                band.still[lane] = channel.value(0);
                continue;
            }
            let (times, next) = (
                channel.times.iter().map(|time| time.to_bits()).collect::<Vec<_>>(),
                Clock(clocks.len()),
            );
            let clock = *clocks
                .entry((times, channel.interpolation == Interpolation::Step))
                .or_insert(next);
            band.moving.push((lane, place, clock));

            if channel
                .values()
                .zip(channel.values().skip(1))
                .any(|(from, to)| Quat::from(from).dot(to.into()) < 0.98)
            {
                band.terms = SERIES.len();
            }
        }
        let is_even = |&(_, place, clock): &(_, usize, _)| {
            clock == band.moving[0].2 && !channels[place].is_spline() && !channels[place].is_packed()
        };
        if band.moving.len() >= 3 && band.moving.iter().all(is_even) {
            let key = |key: usize| {
                let mut values = band.still;
                band.moving
                    .iter()
                    .for_each(|&(lane, place, _)| values[lane] = channels[place].value(key));
                [0, 1, 2, 3].map(|part| Lanes(values.map(|value| value[part])))
            };
            band.keys = (0..channels[band.moving[0].1].times.len()).map(key).collect();
        }
        band
    };
    seats.into_iter().map(band).collect()
}

/// sin(t·θ) / sin θ is t times a series in cos θ − 1, each term of which is the last times (a·t² − b)·(cos θ − 1).
const SERIES: [[f32; 2]; 16] = {
    let (mut all, mut place) = ([[0.0; 2]; 16], 0);
    while place < all.len() {
        let count = place as f32 + 1.0;
        all[place] = [1.0 / (count * (2.0 * count + 1.0)), count / (2.0 * count + 1.0)];
        place += 1;
    }
    all
};

/// The two must be no more than half a turn apart.
#[inline(always)]
fn slerp<S: Simd>(from: Quat<Wide<S>>, to: Quat<Wide<S>>, amount: Wide<S>, terms: usize) -> Quat<Wide<S>> {
    let (one, shortfall) = (amount.like(1.0), from.dot(to) - amount.like(1.0));
    let (rest, mut sums) = (one - amount, [one; 2]);
    for &[a, b] in SERIES[..terms].iter().rev() {
        sums = [
            one + (rest * rest * a - b) * shortfall * sums[0],
            one + (amount * amount * a - b) * shortfall * sums[1],
        ];
    }
    from.scaled(rest * sums[0]).plus(to.scaled(amount * sums[1])).unit()
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z, w]: &[Lanes; 4]) -> [Wide<S>; 4] {
    [x.on(simd), y.on(simd), z.on(simd), w.on(simd)]
}

/// `skipped` is by joint.
#[inline(always)]
pub(super) fn sample<S: Simd>(
    simd: S,
    (bands, channels): (&[Band], &[Channel]),
    time: f32,
    pose: &mut Pose,
    skipped: &[bool],
) {
    let mut known = [(None, Spot::default()); 4];
    let mut find = |channel: &Channel, clock: Clock| {
        let (of, spot) = &mut known[clock.0 % 4];
        if of.replace(clock) != Some(clock) {
            *spot = channel.spot(time);
        }
        *spot
    };
    for band in bands {
        let Some(bundle) = pose.bundles.get_mut(band.bundle) else {
            continue;
        };
        let (mut present, skipped) = (band.present, skipped.get(band.bundle * WIDTH..).unwrap_or_default());
        present
            .0
            .iter_mut()
            .zip(skipped)
            .filter(|(_, skipped)| **skipped)
            .for_each(|(present, _)| *present = 0.0);
        let (from, to, amount) = match band.moving[..] {
            [(_, first, clock), ..] if !band.keys.is_empty() => {
                let Spot {
                    keys: [last, next],
                    amount,
                } = find(&channels[first], clock);
                (
                    load(simd, &band.keys[last]),
                    load(simd, &band.keys[next]),
                    Wide::splat(simd, amount),
                )
            }
            _ => {
                let (mut ends, mut amounts) = ([band.still; 2], [0.0; WIDTH]);
                for &(lane, place, clock) in band.moving.iter().filter(|(lane, ..)| present.0[*lane] > 0.0) {
                    let (channel, spot) = (&channels[place], find(&channels[place], clock));
                    (ends[0][lane], ends[1][lane], amounts[lane]) = match (channel.is_spline(), band.property) {
                        (false, _) => (channel.value(spot.keys[0]), channel.value(spot.keys[1]), spot.amount),
                        (true, Property::Rotation) => (
                            Quat::from(channel.value_in(spot)).normalized().into(),
                            Quad::default(),
                            0.0,
                        ),
                        (true, _) => (channel.value_in(spot), Quad::default(), 0.0),
                    };
                }
                (
                    gather!(simd, lane => ends[0][lane]),
                    gather!(simd, lane => ends[1][lane]),
                    Wide::load(simd, &amounts),
                )
            }
        };
        // Multiplied and not selected: a selection becomes a masked store, which AMD processors are slow at.
        let (present, absent) = (present.on(simd), amount.like(1.0) - present);
        let vectors = match band.property {
            Property::Translation => &mut bundle.translation,
            Property::Scale => &mut bundle.scale,
            Property::Rotation => {
                let turned = slerp(Quat::of(from), Quat::of(to), amount, band.terms);
                bundle
                    .rotation
                    .set(turned.scaled(present).plus(bundle.rotation.on(simd).scaled(absent)));
                continue;
            }
        };
        vectors.set(Vec3::of(from).lerp(Vec3::of(to), amount) * present + vectors.on(simd) * absent);
    }
}
