//! From pairs of bodies to contacts between their parts.

use super::Sweep;
use crate::body::{Rigid, Slot};
use crate::collide::PartId;
use crate::contact::{Contact, Key, MARGIN};
use crate::crew::Crew;

/// A gap that is remembered is trusted but for this, in metres, which covers rounding and inexact searches.
const DOUBT: f32 = 0.002;

#[derive(Debug, Default)]
pub(super) struct Narrow {
    keys: Vec<Key>,
    /// The parts that had no contact in the last tick, in order, and the least that they were apart. It only saves
    /// work, and never changes a result.
    apart: Vec<(Key, f32)>,
    still_apart: Vec<(Key, f32)>,
    /// Those that may have one now, each with its place among the ones that are still apart, and then with its gap.
    trials: Vec<(Contact, usize, f32)>,
}

/// The second body's travel from the first's, and the distance within which they may touch.
#[inline]
fn closing([a, b]: [&Sweep; 2]) -> (feelwright_math::Vec3, f32) {
    (b.travel - a.travel, MARGIN + a.swing + b.swing)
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
        (bodies, sweeps): (&[Rigid], &[Sweep]),
        cache: bool,
        crew: Crew,
    ) {
        let of = |pair: [Slot; 2]| [&sweeps[pair[0].index()], &sweeps[pair[1].index()]];
        self.keys.clear();
        pairs.iter().for_each(|pair| list_parts(*pair, bodies, sweeps, &mut self.keys));
        self.sort_out(contacts, sweeps, cache);
        crew.share(contacts, 256, |_, part| {
            for contact in part.iter_mut().filter(|it| it.count > 0) {
                let both @ [a, b] = of(contact.bodies);
                if !a.active && !b.active {
                    continue;
                }
                contact.wear += a.wear + b.wear + 1e-5;
                if contact.wear + a.reach + b.reach < a.most_wear.min(b.most_wear) {
                    contact.follow([a.moved, b.moved], [a.turned, b.turned]);
                } else {
                    let (travel, slack) = closing(both);
                    contact.update(contact.of(bodies), travel, slack);
                }
            }
        });
        crew.share(&mut self.trials, 128, |_, part| {
            for (contact, _, gap) in part {
                let (travel, slack) = closing(of(contact.bodies));
                *gap = contact.update(contact.of(bodies), travel, slack);
            }
        });
        self.trials.iter().for_each(|(_, place, gap)| self.still_apart[*place].1 = *gap);
        std::mem::swap(&mut self.apart, &mut self.still_apart);
        self.trials.retain(|(contact, ..)| contact.count > 0);
        contacts.retain(|contact| contact.count > 0);
        // From the back, so that each moves once.
        let mut old = contacts.len();
        contacts.resize(old + self.trials.len(), Contact::default());
        for (before, (new, ..)) in self.trials.iter().enumerate().rev() {
            let place = contacts[..old].partition_point(|it| it.key() < new.key());
            contacts.copy_within(place..old, place + before + 1);
            (contacts[place + before], old) = (*new, place);
        }
    }

    /// Empties the contacts that have no pair any more, and makes trials of the pairs that have no contact.
    fn sort_out(&mut self, contacts: &mut [Contact], sweeps: &[Sweep], cache: bool) {
        let (mut old, mut apart) = (contacts.iter_mut().peekable(), self.apart.iter().peekable());
        let end = |contact: &mut Contact| {
            if contact.bodies.iter().any(|slot| sweeps[slot.index()].active) {
                contact.count = 0;
            }
        };
        self.trials.clear();
        self.still_apart.clear();
        for &key @ (bodies, parts) in &self.keys {
            std::iter::from_fn(|| old.next_if(|contact| contact.key() < key)).for_each(end);
            match old.next_if(|contact| contact.key() == key) {
                Some(_) if cache => continue,
                Some(forgotten) => forgotten.count = 0,
                None => {}
            }
            while apart.next_if(|(own, _)| *own < key).is_some() {}
            let [a, b] = bodies.map(|slot| &sweeps[slot.index()]);
            let gap = apart.next_if(|(own, _)| *own == key).map_or(f32::MIN, |(_, gap)| gap - a.wear - b.wear);
            if gap < MARGIN + DOUBT + a.reach + b.reach || gap.is_nan() {
                self.trials.push((Contact { bodies, parts, ..Contact::default() }, self.still_apart.len(), 0.0));
            }
            self.still_apart.push((key, gap));
        }
        old.for_each(end);
    }
}

/// Each part of the simpler body looks among those of the other.
fn list_parts(pair: [Slot; 2], bodies: &[Rigid], sweeps: &[Sweep], keys: &mut Vec<Key>) {
    if pair.iter().all(|slot| sweeps[slot.index()].is_one_part) {
        return keys.push((pair, [PartId(0); 2]));
    }
    let counts = pair.map(|slot| bodies[slot.index()].built.collider.parts.len());
    let (first, flipped) = (keys.len(), counts[0] > counts[1]);
    let [few, many] =
        if flipped { [pair[1], pair[0]] } else { pair }.map(|slot| (&bodies[slot.index()], &sweeps[slot.index()]));
    for own in few.0.built.collider.ids() {
        let bounds = few.0.part(own).bounds().grown(MARGIN + few.1.swing + many.1.swing);
        many.0.built.collider.parts_near(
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
