//! From pairs of bodies to contacts between their parts.

use rayon::prelude::*;

use super::Sweep;
use crate::body::{Rigid, Slot};
use crate::collide::PartId;
use crate::contact::{Contact, Key, MARGIN};

/// Below this many contacts, handing them to other threads costs more than it saves.
const WORTH_THREADS: usize = 512;

#[derive(Debug, Default)]
pub(super) struct Narrow {
    keys: Vec<Key>,
    merged: Vec<Contact>,
}

impl Narrow {
    /// Merges the new pairs with the cached contacts, both in order, and finds their points. A contact between two
    /// bodies that are both still is kept as it is.
    pub fn update(
        &mut self,
        contacts: &mut Vec<Contact>,
        pairs: &[[Slot; 2]],
        bodies: &[Rigid],
        sweeps: &[Sweep],
        cache: bool,
    ) {
        let Self { keys, merged } = self;
        keys.clear();
        pairs.iter().for_each(|pair| list_parts(*pair, bodies, sweeps, keys));
        let frozen = |contact: &Contact| !contact.bodies.iter().any(|slot| sweeps[slot.index()].active);
        let mut old = contacts.iter().peekable();
        merged.clear();
        for &key @ (pair, parts) in &*keys {
            merged.extend(std::iter::from_fn(|| old.next_if(|contact| contact.key() < key)).filter(|it| frozen(it)));
            let cached = old.next_if(|contact| contact.key() == key).filter(|_| cache).copied();
            merged.push(cached.unwrap_or(Contact { bodies: pair, parts, ..Contact::default() }));
        }
        merged.extend(old.filter(|it| frozen(it)));
        let update = |contact: &mut Contact| {
            if !frozen(contact) {
                let [a, b] = contact.bodies.map(|slot| &sweeps[slot.index()]);
                contact.update(contact.of(bodies), b.travel - a.travel, MARGIN + a.swing + b.swing);
            }
        };
        if merged.len() < WORTH_THREADS {
            merged.iter_mut().for_each(update);
        } else {
            merged.par_iter_mut().with_min_len(WORTH_THREADS / 4).for_each(update);
        }
        merged.retain(|contact| contact.count > 0);
        std::mem::swap(merged, contacts);
    }
}

/// Each part of the simpler body looks among those of the other.
fn list_parts(pair: [Slot; 2], bodies: &[Rigid], sweeps: &[Sweep], keys: &mut Vec<Key>) {
    let counts = pair.map(|slot| bodies[slot.index()].built.collider.parts.len());
    if counts == [1, 1] {
        return keys.push((pair, [PartId(0); 2]));
    }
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
