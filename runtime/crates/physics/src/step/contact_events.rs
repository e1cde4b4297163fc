//! Tracks which pairs of bodies touch, and reports contact and sensor events when that changes.
//!
//! Each tick lists the touching pairs of the live bodies afresh. The events are the difference between that list and
//! the last tick's, which one merge finds because both are sorted.

use feelwright_math::{Digest, Vec3};

use super::{MotionBounds, align_to_runs};
use crate::body::{BodyState, Slot};
use crate::collide::{self, PosedCollider, Separation};
use crate::contact::{Contact, TOUCH_END_DISTANCE};
use crate::pair_list::PairItem;
use crate::parallel::Parallelism;
use crate::{BodyHandle, ContactEvent, Event, State};

/// The fewest contacts that are worth handing to another thread. Chosen by trial.
const MIN_CONTACTS_PER_TASK: usize = 1024;

/// Two bodies that touch, or a sensor and a body that is in it.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct TouchingPair {
    /// The two bodies, lower slot first.
    pub bodies: [BodyHandle; 2],
    is_sensor: [bool; 2],
    point: Vec3,
    /// A unit vector from the first body towards the second.
    normal: Vec3,
    /// The number of ticks since they began to touch.
    pub age: u32,
}

impl TouchingPair {
    fn new(state: &State, pair: [Slot; 2], point: Vec3, normal: Vec3) -> Self {
        Self {
            bodies: pair.map(|slot| state.handle(slot)),
            is_sensor: state.body_pair(pair).map(|body| body.blueprint.authored.sensor),
            point,
            normal,
            age: 0,
        }
    }

    pub fn has_sensor(&self) -> bool {
        self.is_sensor != [false; 2]
    }

    /// Whether both are the same touch. It is another if a slot has a new body, or a body has become a sensor.
    fn is_same_as(&self, other: &Self) -> bool {
        self.bodies == other.bodies && self.is_sensor == other.is_sensor
    }

    fn begin_event(&self, impulse: f32) -> Event {
        if self.has_sensor() {
            Event::SensorEnter(self.details(impulse))
        } else {
            Event::ContactBegin(self.details(impulse))
        }
    }

    fn end_event(&self) -> Event {
        if self.has_sensor() {
            Event::SensorExit(self.details(0.0))
        } else {
            Event::ContactEnd(self.details(0.0))
        }
    }

    fn details(&self, impulse: f32) -> ContactEvent {
        let mut details = ContactEvent {
            bodies: self.bodies,
            point: self.point.into(),
            normal: self.normal.into(),
            impulse,
        };

        // An event names the sensor first.
        if self.is_sensor[1] {
            details.bodies.reverse();
            details.normal = (-self.normal).into();
        }
        details
    }
}

impl PairItem for TouchingPair {
    #[inline]
    fn slots(&self) -> [Slot; 2] {
        self.bodies.map(|body| body.slot)
    }

    #[inline]
    fn sort_key(&self) -> impl Ord + use<> {
        self.slots()
    }

    fn after_ticks(self, ticks: u64) -> Self {
        let age = u32::try_from(u64::from(self.age) + ticks).unwrap_or(u32::MAX);
        Self { age, ..self }
    }
}

/// A pair that touches in this tick.
#[derive(Clone, Copy, Debug)]
struct FoundPair {
    pair: TouchingPair,
    /// The impulse to report if the touch is new.
    impulse: f32,
}

impl FoundPair {
    fn without_impulse(pair: TouchingPair) -> Self {
        Self { pair, impulse: 0.0 }
    }
}

/// The buffers for finding a tick's events.
#[derive(Debug, Default)]
pub(super) struct ContactEvents {
    found: Vec<FoundPair>,
    task_buffers: Vec<Vec<FoundPair>>,
}

impl ContactEvents {
    /// Updates the state's touching pairs, and appends the events. `sensor_pairs` are the pairs with a sensor that the
    /// broad phase found.
    pub fn update(
        &mut self,
        state: &mut State,
        motions: &[MotionBounds],
        sensor_pairs: &[[Slot; 2]],
        events: &mut Vec<Event>,
        parallel: Parallelism,
    ) {
        self.find_contact_pairs(state, parallel);
        self.add_sensor_pairs(state, motions, sensor_pairs);
        self.report_changes(&state.touching.live, events);

        state.touching.live.clear();
        state.touching.live.extend(self.found.iter().map(|found| found.pair));
        state.touching.count_tick();
    }

    /// Starts the list with the pairs whose contacts touch.
    fn find_contact_pairs(&mut self, state: &State, parallel: Parallelism) {
        let buffers = &mut self.task_buffers;
        let found = parallel.for_each_range(
            state.contacts.live.len(),
            MIN_CONTACTS_PER_TASK,
            buffers,
            |range, found| {
                found.clear();
                let contacts =
                    &state.contacts.live[align_to_runs(&state.contacts.live, range, |contact| contact.bodies)];
                let Some(first) = contacts.first() else { return };

                // Walk the last tick's pairs alongside.
                let old_pairs = &state.touching.live;
                let first_old = old_pairs.partition_point(|old| old.slots() < first.bodies);
                let mut old_pairs = old_pairs[first_old..].iter().peekable();
                for of_one_pair in contacts.chunk_by(|a, b| a.bodies == b.bodies) {
                    let slots = of_one_pair[0].bodies;
                    while old_pairs.next_if(|old| old.slots() < slots).is_some() {}
                    let old_pair = old_pairs.next_if(|old| old.slots() == slots);
                    found.extend(test_contacts(state, of_one_pair, old_pair));
                }
            },
        );
        parallel.concatenate(&mut self.found, found, |found| found);
    }

    /// Adds the pairs in which a body is in a sensor, and keeps the list sorted.
    fn add_sensor_pairs(&mut self, state: &State, motions: &[MotionBounds], sensor_pairs: &[[Slot; 2]]) {
        let contact_pair_count = self.found.len();
        let overlapping = sensor_pairs.iter().filter_map(|pair| test_sensor(state, *pair));
        self.found.extend(overlapping.map(FoundPair::without_impulse));

        // The broad phase leaves out a pair with no active body, which goes on overlapping if it did before.
        let is_inactive = |handle: &BodyHandle| {
            state.body(*handle).is_some_and(BodyState::is_enabled) && !motions[handle.slot.index()].is_active
        };
        for old in &state.touching.live {
            if old.has_sensor() && old.bodies.iter().all(is_inactive) {
                self.found.push(FoundPair::without_impulse(*old));
            }
        }

        if self.found.len() > contact_pair_count {
            self.found.sort_unstable_by_key(|found| found.pair.slots());
        }
    }

    /// Appends an event for each pair that is in only one of the two lists, and ages those that are in both.
    fn report_changes(&mut self, old_pairs: &[TouchingPair], events: &mut Vec<Event>) {
        let mut old_pairs = old_pairs.iter().peekable();
        for FoundPair { pair, impulse } in &mut self.found {
            // Another touch in the same slots ends before this one begins.
            while let Some(ended) = old_pairs.next_if(|old| old.slots() <= pair.slots() && !old.is_same_as(pair)) {
                events.push(ended.end_event());
            }
            match old_pairs.next_if(|old| old.is_same_as(pair)) {
                Some(old) => pair.age = old.age.saturating_add(1),
                None => events.push(pair.begin_event(*impulse)),
            }
        }
        events.extend(old_pairs.map(TouchingPair::end_event));
    }
}

/// Decides from all the contacts between two bodies whether they touch. `old_pair` is theirs from the last tick.
fn test_contacts(state: &State, contacts: &[Contact], old_pair: Option<&TouchingPair>) -> Option<FoundPair> {
    // The contact that pushed hardest speaks for the pair, or else the nearest.
    let rank = |contact: &Contact| (contact.total_impulse, -contact.least_distance());
    let main = contacts
        .iter()
        .reduce(|best, next| if rank(next) > rank(best) { next } else { best })?;

    // Hysteresis: it takes a wider gap to end a touch than to begin one.
    let max_distance = if old_pair.is_some() { TOUCH_END_DISTANCE } else { 0.0 };
    let touches = main.total_impulse > 0.0 || main.least_distance() <= max_distance;
    if !touches {
        return None;
    }

    // A contact that has kept its points has kept its bodies too, so the old pair still describes it.
    if let Some(old_pair) = old_pair
        && main.has_reused_points()
    {
        return Some(FoundPair::without_impulse(*old_pair));
    }

    // The body that moved less has carried its point less far from where the two met.
    let bodies = main.body_states(&state.bodies);
    let [moved_a, moved_b] = bodies.map(|body| body.displacement().length_squared());
    let side = usize::from(moved_b < moved_a);
    let point = bodies[side].position + main.centre_arms()[side];
    Some(FoundPair {
        pair: TouchingPair::new(state, main.bodies, point, main.normal),
        impulse: contacts.iter().map(|contact| contact.total_impulse).sum(),
    })
}

/// Decides whether one body of a pair is in the other, which is a sensor. A body that passed right through within the
/// tick counts as inside until the next.
fn test_sensor(state: &State, pair: [Slot; 2]) -> Option<TouchingPair> {
    let [a, b] = state.body_pair(pair);
    if !a.is_enabled() || !b.is_enabled() {
        return None;
    }
    let a_is_sensor = a.blueprint.authored.sensor;
    let [sensor, visitor] = if a_is_sensor { [a, b] } else { [b, a] };

    // A body that was inside a tick ago and is outside now has simply left.
    let mut overlap = collide::deepest_penetration(sensor.posed(), visitor.posed());
    let was_inside = || {
        state
            .touching
            .live
            .binary_search_by_key(&pair, TouchingPair::slots)
            .is_ok()
    };
    if overlap.is_none() && !was_inside() {
        overlap = find_crossing(sensor, visitor);
    }
    let overlap = overlap?;

    // The overlap's normal leaves the sensor, and a pair's leaves its first body.
    let sign = if a_is_sensor { 1.0 } else { -1.0 };
    Some(TouchingPair::new(state, pair, overlap.point, overlap.normal * sign))
}

/// Casts a body along its motion in this tick, relative to a sensor, and finds where it entered from outside.
fn find_crossing(sensor: &BodyState, visitor: &BodyState) -> Option<Separation> {
    let displacement = visitor.displacement() - sensor.displacement();
    let start = PosedCollider {
        position: visitor.position - displacement,
        ..visitor.posed()
    };
    let impact = collide::cast_collider(sensor.posed(), start, displacement)?;
    (impact.fraction > 0.0).then_some(impact.separation)
}
