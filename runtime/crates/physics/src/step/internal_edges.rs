//! Keeps bodies from snagging on the seams between abutting shapes.
//!
//! A body that is held above one shape's face cannot, in this tick, hit the side or the edge of another shape that
//! lies wholly behind that face's plane. Its contact with the second shape is made again along the first one's normal.

use feelwright_math::Vec3;

use super::Sweep;
use crate::BodyKind;
use crate::array_vec::ArrayVec;
use crate::body::{BodyState, Slot};
use crate::collide::{Manifold, Placed};
use crate::contact::{Contact, LINEAR_SLOP, SPECULATIVE_MARGIN};
use crate::parallel::Parallelism;

/// A contact's normal counts as a face's if the cosine between them is above this.
const FLAT: f32 = 0.999;
/// In metres a second. A dynamic body that is slower than this can be ground for a faster one.
const STILL: f32 = 0.3;

/// A rider, a place among the contacts, and which side of that the rider is on. No contact has two riders.
type Ride = (Slot, u32, usize);

#[derive(Debug, Default)]
pub(super) struct Seams {
    riding: Vec<Ride>,
    parts: Vec<Vec<Ride>>,
    /// Contacts that have been made again, with their places.
    remade: Vec<Vec<(u32, Contact)>>,
}

/// The face that a rider is held above.
#[derive(Clone, Copy, Default)]
struct Ledge {
    /// Towards the rider.
    normal: Vec3,
    offset: f32,
    flatness: f32,
    /// How deep the rider is in it.
    depth: f32,
}

/// A contact seen from its rider.
struct Footing<'a> {
    rider: Placed<'a>,
    ground: Placed<'a>,
    /// 1 if the contact's normal points to the rider, and otherwise -1.
    sign: f32,
    up: Vec3,
}

impl<'a> Footing<'a> {
    fn new(contact: &Contact, side: usize, bodies: &'a [BodyState]) -> Self {
        let (parts, sign) = (
            contact.parts_of(contact.body_states(bodies)),
            if side == 1 { 1.0 } else { -1.0 },
        );
        Self {
            rider: parts[side],
            ground: parts[1 - side],
            sign,
            up: contact.normal * sign,
        }
    }

    fn ledge(&self, contact: &Contact) -> Ledge {
        let (normal, depth) = (self.ground.side(self.up).1, -contact.least_distance().min(0.0));
        Ledge {
            normal,
            offset: self.ground.extent(normal),
            flatness: normal.dot(self.up),
            depth,
        }
    }

    fn is_hidden_by(&self, ledge: &Ledge, contact: &Contact) -> bool {
        let level = self.up.dot(ledge.normal);
        level < ledge.flatness - 1e-6
            && self.ground.extent(ledge.normal) <= ledge.offset + LINEAR_SLOP
            && -self.rider.extent(-ledge.normal) >= ledge.offset - ledge.depth - LINEAR_SLOP
            // A gentle ramp down from the ledge is ground in its own right.
            && (level < 0.7 || self.ledge(contact).flatness < ledge.flatness)
    }
}

impl Seams {
    pub fn smooth(
        &mut self,
        contacts: &mut Vec<Contact>,
        bodies: &[BodyState],
        sweeps: &[Sweep],
        parallel: Parallelism,
    ) {
        let parts = parallel.for_each_range(contacts.len(), 1024, &mut self.parts, |range, riding| {
            riding.clear();
            for (place, contact) in (range.start as u32..).zip(&contacts[range]) {
                let pair = contact.bodies.map(|slot| &sweeps[slot.index()]);
                let rides = |side: &usize| {
                    let (rider, ground) = (pair[*side], pair[1 - side]);
                    let is_slower = ground.speed_squared < (STILL * STILL).min(0.25 * rider.speed_squared - 1e-4);
                    rider.kind == BodyKind::Dynamic && rider.active && (ground.kind != BodyKind::Dynamic || is_slower)
                };
                riding.extend((0..2).filter(rides).map(|side| (contact.bodies[side], place, side)));
            }
        });
        parallel.concatenate(&mut self.riding, parts, |it| it);
        self.riding.sort_unstable();
        let riding = &self.riding;
        let remade = parallel.for_each_range(riding.len(), 128, &mut self.remade, |range, remade| {
            let [from, to] = [range.start, range.end].map(|place| {
                riding
                    .get(place)
                    .map_or(place, |at| riding.partition_point(|it| it.0 < at.0))
            });
            remade.clear();
            for group in riding[from..to]
                .chunk_by(|one, other| one.0 == other.0)
                .filter(|group| group.len() > 1)
            {
                remake(group, contacts, (bodies, sweeps), remade);
            }
        });
        remade
            .iter()
            .flatten()
            .for_each(|(place, contact)| contacts[*place as usize] = *contact);
        if remade.iter().flatten().any(|(_, contact)| contact.point_count == 0) {
            contacts.retain(|contact| contact.point_count > 0);
        }
    }
}

/// Those of one rider's contacts that a ledge hides.
fn remake(
    group: &[Ride],
    contacts: &[Contact],
    (bodies, sweeps): (&[BodyState], &[Sweep]),
    remade: &mut Vec<(u32, Contact)>,
) {
    // Those that have kept their points have been seen to.
    if group.iter().all(|(_, place, _)| contacts[*place as usize].wear > 0.0) {
        return;
    }
    let ledges = ledges(group, contacts, bodies);
    for &(_, place, side) in group {
        let contact = &contacts[place as usize];
        let footing = Footing::new(contact, side, bodies);
        if let Some(ledge) = ledges.iter().find(|ledge| footing.is_hidden_by(ledge, contact)) {
            let (pair, [a, b]) = (
                contact.body_states(bodies),
                contact.bodies.map(|slot| &sweeps[slot.index()]),
            );
            let ([first, second], normal) = (contact.parts_of(pair), ledge.normal * footing.sign);
            let margin = SPECULATIVE_MARGIN + a.swing + b.swing + (a.travel - b.travel).dot(normal).max(0.0);
            let manifold = Manifold::along(normal, &first, &second, margin);
            remade
                .push_mut((place, *contact))
                .1
                .adopt(pair, manifold.map(|it| (it, Vec3::ZERO)));
        }
    }
}

/// The first few different planes that a rider is held above, each by its flattest contact.
fn ledges(group: &[Ride], contacts: &[Contact], bodies: &[BodyState]) -> ArrayVec<Ledge, 6> {
    let mut ledges = ArrayVec::<Ledge, 6>::new();
    for (contact, side) in group.iter().map(|(_, place, side)| (&contacts[*place as usize], *side)) {
        let ledge = Footing::new(contact, side, bodies).ledge(contact);
        let same = ledges
            .iter()
            .position(|it| it.normal.dot(ledge.normal) > 0.999_999 && (it.offset - ledge.offset).abs() < LINEAR_SLOP);
        if ledge.flatness > same.map_or(FLAT, |same| ledges[same].flatness) {
            same.into_iter().for_each(|same| ledges.swap_remove(same));
            // A plane that does not fit only goes without smoothing: its own contact still holds the body up.
            _ = ledges.try_push(ledge);
        }
    }
    ledges
}
