//! From pairs of bodies to contacts between their parts.

use super::Sweep;
use crate::body::{BodyState, Slot};
use crate::collide::PartId;
use crate::contact::{Contact, Key, SPECULATIVE_MARGIN};
use crate::parallel::Parallelism;

/// A gap that is remembered is trusted but for this, in metres, which covers rounding and inexact searches.
const DOUBT: f32 = 0.002;

#[derive(Debug, Default)]
pub(super) struct Narrow {
    /// The parts that had no contact in the last tick, in order, and the least that they were apart. It only saves
    /// work, and never changes a result.
    apart: Vec<(Key, f32)>,
    strips: Vec<Strip>,
}

/// What comes of some pairs in a row.
#[derive(Debug, Default)]
struct Strip {
    keys: Vec<Key>,
    contacts: Vec<Contact>,
    apart: Vec<(Key, f32)>,
}

/// The second body's travel from the first's, and the distance within which they may touch.
#[inline]
fn closing([a, b]: [&Sweep; 2]) -> (feelwright_math::Vec3, f32) {
    (b.travel - a.travel, SPECULATIVE_MARGIN + a.swing + b.swing)
}

impl Narrow {
    pub fn forget(&mut self) {
        self.apart.clear();
    }

    /// Brings the contacts, which are in order, in line with the pairs, which are too. One between two bodies that are
    /// both still is kept as it is, and one whose bodies have hardly moved keeps its points.
    pub fn update(
        &mut self,
        contacts: &mut Vec<Contact>,
        pairs: &[[Slot; 2]],
        (bodies, sweeps): (&[BodyState], &[Sweep]),
        cache: bool,
        parallel: Parallelism,
    ) {
        profiling::scope!("Narrow phase");
        let strips = parallel.for_each_range(pairs.len(), 512, &mut self.strips, |range, strip| {
            let [first, beyond] =
                [range.start, range.end].map(|place| pairs.get(place).copied().unwrap_or([Slot(u32::MAX); 2]));
            let first = if range.start == 0 { [Slot(0); 2] } else { first };
            let [from, to] = [first, beyond].map(|pair| contacts.partition_point(|it| it.bodies < pair));
            strip.keys.clear();
            pairs[range]
                .iter()
                .for_each(|pair| list_parts(*pair, bodies, sweeps, &mut strip.keys));
            strip.fill(
                &contacts[from..to],
                &self.apart[self.apart.partition_point(|((it, _), _)| *it < first)..],
                (bodies, sweeps),
                cache,
            );
        });
        parallel.concatenate(contacts, strips, |it| &mut it.contacts);
        parallel.concatenate(&mut self.apart, strips, |it| &mut it.apart);
    }
}

impl Strip {
    fn fill(&mut self, old: &[Contact], apart: &[(Key, f32)], (bodies, sweeps): (&[BodyState], &[Sweep]), cache: bool) {
        let (mut old, mut apart) = (old.iter().peekable(), apart.iter().peekable());
        let is_still = |contact: &&Contact| contact.bodies.iter().all(|slot| !sweeps[slot.index()].active);
        self.contacts.clear();
        self.apart.clear();
        for &key @ (pair, parts) in &self.keys {
            while let Some(passed) = old.next_if(|contact| contact.key() < key) {
                self.contacts.extend(Some(passed).filter(is_still));
            }
            let both @ [a, b] = [&sweeps[pair[0].index()], &sweeps[pair[1].index()]];
            let (travel, slack) = closing(both);
            if let Some(kept) = old.next_if(|contact| contact.key() == key).filter(|_| cache) {
                let contact = self.contacts.push_mut(*kept);
                contact.wear += a.wear + b.wear + 1e-5;
                if contact.wear + a.reach + b.reach < a.most_wear.min(b.most_wear) {
                    contact.follow([a.moved, b.moved], [a.turned, b.turned]);
                } else {
                    contact.update(contact.body_states(bodies), travel, slack);
                }
            } else {
                while apart.next_if(|(own, _)| *own < key).is_some() {}
                let gap = apart
                    .next_if(|(own, _)| *own == key)
                    .map_or(f32::MIN, |(_, gap)| gap - a.wear - b.wear);
                if gap >= SPECULATIVE_MARGIN + DOUBT + a.reach + b.reach {
                    self.apart.push((key, gap));
                    continue;
                }
                let contact = self.contacts.push_mut(Contact {
                    bodies: pair,
                    parts,
                    ..Contact::default()
                });
                self.apart
                    .push((key, contact.update(contact.body_states(bodies), travel, slack)));
            }
            self.contacts.pop_if(|contact| contact.point_count == 0);
        }
        self.contacts.extend(old.filter(is_still));
    }
}

/// Each part of the simpler body looks among those of the other.
fn list_parts(pair: [Slot; 2], bodies: &[BodyState], sweeps: &[Sweep], keys: &mut Vec<Key>) {
    if pair.iter().all(|slot| sweeps[slot.index()].is_one_part) {
        return keys.push((pair, [PartId(0); 2]));
    }
    let counts = pair.map(|slot| bodies[slot.index()].blueprint.collider.parts.len());
    let (first, flipped) = (keys.len(), counts[0] > counts[1]);
    let [few, many] =
        if flipped { [pair[1], pair[0]] } else { pair }.map(|slot| (&bodies[slot.index()], &sweeps[slot.index()]));
    for own in few.0.blueprint.collider.ids() {
        let bounds = few
            .0
            .part(own)
            .bounds()
            .grown(SPECULATIVE_MARGIN + few.1.swing + many.1.swing);
        many.0.blueprint.collider.parts_near(
            many.0.position,
            many.0.rotation,
            bounds,
            few.1.travel - many.1.travel,
            |other| {
                keys.push((pair, if flipped { [other, own] } else { [own, other] }));
            },
        );
    }
    keys[first..].sort_unstable();
}
