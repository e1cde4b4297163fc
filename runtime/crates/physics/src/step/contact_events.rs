//! Which bodies touch, and the events when that changes.

use feelwright_math::{Digest, Vec3};

use super::Sweep;
use crate::body::Slot;
use crate::contact::{Contact, LINEAR_SLOP};
use crate::parallel::Parallelism;
use crate::query::{Posed, nearest_overlap, sweep};
use crate::{BodyHandle, ContactEvent, Event, State};

/// Two bodies that touch, or a sensor and what is in it.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Meeting {
    /// Lower slot first.
    pub bodies: [BodyHandle; 2],
    pub sensors: [bool; 2],
    pub point: Vec3,
    pub normal: Vec3,
    /// Ticks since it began.
    pub age: u32,
}

impl Meeting {
    pub fn slots(&self) -> [Slot; 2] {
        self.bodies.map(|body| body.slot)
    }

    fn event(&self, begins: bool, impulse: f32) -> Event {
        let ([a, b], flipped) = (self.bodies, self.sensors[1]);
        let (bodies, normal) = if flipped {
            ([b, a], -self.normal)
        } else {
            ([a, b], self.normal)
        };
        let touch = ContactEvent {
            bodies,
            point: self.point.into(),
            normal: normal.into(),
            impulse,
        };
        match (self.sensors == [false; 2], begins) {
            (true, true) => Event::ContactBegin(touch),
            (true, false) => Event::ContactEnd(touch),
            (false, true) => Event::SensorEnter(touch),
            (false, false) => Event::SensorExit(touch),
        }
    }
}

impl State {
    pub(crate) fn meeting(&self, pair: [Slot; 2]) -> Option<&Meeting> {
        self.meetings
            .binary_search_by_key(&pair, Meeting::slots)
            .ok()
            .map(|place| &self.meetings[place])
    }
}

#[derive(Debug, Default)]
pub(super) struct Meetings {
    /// With the impulse of each.
    found: Vec<(Meeting, f32)>,
    parts: Vec<Vec<(Meeting, f32)>>,
}

impl Meetings {
    /// `sensing` are the pairs with a sensor whose bounds overlap.
    pub fn report(
        &mut self,
        state: &mut State,
        sensing: &[[Slot; 2]],
        sweeps: &[Sweep],
        events: &mut Vec<Event>,
        parallel: Parallelism,
    ) {
        let (found, contacts) = (&mut self.found, &state.contacts);
        let parts = parallel.for_each_range(contacts.len(), 1024, &mut self.parts, |range, found| {
            // The contacts of one pair stay together.
            let [from, to] = [range.start, range.end].map(|place| {
                contacts
                    .get(place)
                    .map_or(place, |at| contacts.partition_point(|it| it.bodies < at.bodies))
            });
            let passed = state
                .meetings
                .partition_point(|it| contacts.get(from).is_some_and(|first| it.slots() < first.bodies));
            let mut old = state.meetings[passed..].iter().peekable();
            found.clear();
            for all in contacts[from..to].chunk_by(|one, other| one.bodies == other.bodies) {
                while old.next_if(|it| it.slots() < all[0].bodies).is_some() {}
                found.extend(touching(state, all, old.next_if(|it| it.slots() == all[0].bodies)));
            }
        });
        parallel.concatenate(found, parts, |it| it);
        let touches = found.len();
        found.extend(sensing.iter().filter_map(|pair| Some((sensed(state, *pair)?, 0.0))));
        let unmoved = |meeting: &&Meeting| {
            let still = |body: &BodyHandle| {
                state.rigid(*body).is_some_and(|it| it.is_enabled()) && !sweeps[body.slot.index()].active
            };
            meeting.sensors != [false; 2] && meeting.bodies.iter().all(still)
        };
        found.extend(state.meetings.iter().filter(unmoved).map(|meeting| (*meeting, 0.0)));
        if found.len() > touches {
            found.sort_unstable_by_key(|(meeting, _)| meeting.slots());
        }
        let mut old = state.meetings.iter().peekable();
        for (new, impulse) in found.iter_mut() {
            let same = |it: &Meeting| it.bodies == new.bodies && it.sensors == new.sensors;
            let ended = std::iter::from_fn(|| old.next_if(|it| it.slots() <= new.slots() && !same(it)));
            events.extend(ended.map(|meeting| meeting.event(false, 0.0)));
            match old.next_if(|it| same(it)) {
                Some(before) => new.age = before.age.saturating_add(1),
                None => events.push(new.event(true, *impulse)),
            }
        }
        events.extend(old.map(|meeting| meeting.event(false, 0.0)));
        state.meetings.clear();
        state.meetings.extend(found.iter().map(|(meeting, _)| *meeting));
    }
}

fn meeting(state: &State, pair: [Slot; 2], point: Vec3, normal: Vec3) -> Meeting {
    let sensors = pair.map(|slot| state.bodies[slot.index()].blueprint.authored.sensor);
    Meeting {
        bodies: pair.map(|slot| state.handle(slot)),
        sensors,
        point,
        normal,
        age: 0,
    }
}

/// From all the contacts between two bodies.
fn touching(state: &State, contacts: &[Contact], before: Option<&Meeting>) -> Option<(Meeting, f32)> {
    let strength = |contact: &&Contact| (contact.total_impulse, -contact.least_distance());
    let main = contacts
        .iter()
        .reduce(|best, next| if strength(&next) > strength(&best) { next } else { best })?;
    // It takes more to part than to meet, so that a resting contact does not chatter.
    let distance = main.least_distance();
    let touches = main.total_impulse > 0.0 || distance <= 0.0 || distance <= 2.0 * LINEAR_SLOP && before.is_some();
    // A contact that has kept its points has the same bodies too.
    if let Some(before) = before.filter(|_| touches && main.wear > 0.0) {
        return Some((*before, 0.0));
    }
    touches.then(|| {
        // The body that moved less has its point nearer to where they met.
        let bodies = main.body_states(&state.bodies);
        let [first, second] = bodies.map(|body| (body.position - body.previous_position).length_squared());
        let side = usize::from(second < first);
        let point = bodies[side].position + main.centre_arms()[side];
        (
            meeting(state, main.bodies, point, main.normal),
            contacts.iter().map(|contact| contact.total_impulse).sum(),
        )
    })
}

/// What passed right through within the tick counts as inside until the next.
fn sensed(state: &State, pair: [Slot; 2]) -> Option<Meeting> {
    let [a, b] = pair.map(|slot| &state.bodies[slot.index()]);
    let (sensor, body, sign) = if a.blueprint.authored.sensor {
        (a, b, 1.0)
    } else {
        (b, a, -1.0)
    };
    let travel = (body.position - body.previous_position) - (sensor.position - sensor.previous_position);
    let passed = || {
        let start = Posed {
            position: body.position - travel,
            ..body.posed()
        };
        let (share, gap) = state
            .meeting(pair)
            .is_none()
            .then(|| sweep(sensor.posed(), start, travel))??;
        (share > 0.0).then_some(gap)
    };
    let gap =
        (a.is_enabled() && b.is_enabled()).then(|| nearest_overlap(sensor.posed(), body.posed()).or_else(passed))??;
    Some(meeting(state, pair, gap.point, gap.normal * sign))
}
