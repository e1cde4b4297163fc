//! Says what keeps an island awake. It asks the questions of [`islands`](crate::step) again, and changes nothing.

use crate::body::Slot;
use crate::joint::JointState;
use crate::slots::UnionFind;
use crate::step::{Coupling, max_point_speed};
use crate::{BodyHandle, JointHandle, State, World};

/// An island that is awake at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AwakeIsland {
    /// What keeps the island awake. Of several causes, this is the first in the order of the variants.
    pub cause: AwakeCause,
    /// How many bodies sleep and wake together in it.
    pub body_count: usize,
    /// The speed of its fastest body, in metres a second, as it is compared with the sleep speed.
    pub speed: f32,
    /// How much longer it must rest before it sleeps, in seconds.
    pub seconds_to_sleep: f32,
}

/// What keeps an island awake.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum AwakeCause {
    /// The solver's settings let nothing sleep.
    SleepOff,
    /// This body is grabbed.
    Grab(BodyHandle),
    /// This joint's motor is running.
    Motor(JointHandle),
    /// This kinematic body is moving, and has a contact or a joint with the island.
    Kinematic(BodyHandle),
    /// This body is the fastest, and is not under the sleep speed.
    Moving(BodyHandle),
    /// This body's rest began in the latest tick. If that lasts, something pushes or moves it before every tick.
    Disturbed(BodyHandle),
    /// Nothing does: every body is resting, and the sleep delay has not run out.
    Resting,
}

impl World {
    /// Says what keeps a body's island awake, after a tick of some seconds. Returns `None` unless the body is dynamic
    /// and awake.
    pub fn awake_island(&self, body: BodyHandle, seconds: f32) -> Option<AwakeIsland> {
        let state = self.state();
        let sleep = &self.solver().sleep;
        state.body(body).filter(|body| body.is_dynamic() && body.is_active())?;

        // The bodies that decide are the fastest, and the one that has rested least. A tie goes to the lowest slot.
        let members = island_around(state, body.slot);
        let speed_of = |slot: &Slot| max_point_speed(&state.bodies[slot.index()]);
        let rest_of = |slot: &Slot| state.bodies[slot.index()].rest_seconds;
        let fastest = members.iter().min_by(|a, b| speed_of(b).total_cmp(&speed_of(a)))?;
        let least_rested = members.iter().min_by(|a, b| rest_of(a).total_cmp(&rest_of(b)))?;

        let is_member = |slot: Slot| members.binary_search(&slot).is_ok();
        let cause = if !sleep.enabled {
            AwakeCause::SleepOff
        } else if let Some(cause) = driving_joint(state, is_member) {
            cause
        } else if let Some(slot) = moving_kinematic_body(state, is_member) {
            AwakeCause::Kinematic(state.handle(slot))
        } else if speed_of(fastest) >= sleep.speed {
            AwakeCause::Moving(state.handle(*fastest))
        } else if rest_of(least_rested) <= seconds {
            AwakeCause::Disturbed(state.handle(*least_rested))
        } else {
            AwakeCause::Resting
        };

        Some(AwakeIsland {
            cause,
            body_count: members.len(),
            speed: speed_of(fastest),
            seconds_to_sleep: (sleep.delay - rest_of(least_rested)).max(0.0),
        })
    }
}

/// The pairs that a contact or a joint ties together in one way.
fn coupled_pairs(state: &State, coupling: Coupling) -> impl Iterator<Item = [Slot; 2]> {
    let in_contact = state.contacts.iter_unsorted().map(|contact| contact.bodies);
    let jointed = state.joints.iter().filter_map(JointState::slot_pair);
    in_contact
        .chain(jointed)
        .filter(move |pair| Coupling::of(state.body_pair(*pair)) == coupling)
}

/// The bodies of the island that an awake body is in, sorted.
fn island_around(state: &State, slot: Slot) -> Vec<Slot> {
    let mut islands = UnionFind::default();
    islands.reset(state.bodies.len());
    for pair in coupled_pairs(state, Coupling::SameIsland) {
        islands.union(pair);
    }

    let island = islands.find(slot);
    state.slots().filter(|other| islands.find(*other) == island).collect()
}

/// A grab on an island, or else a running motor in it.
fn driving_joint(state: &State, is_member: impl Fn(Slot) -> bool) -> Option<AwakeCause> {
    let mut motor = None;
    for (index, joint) in (0..).zip(&state.joints).filter(|(_, joint)| joint.prevents_sleep()) {
        let Some(slot) = joint.slots().find(|slot| is_member(*slot)) else {
            continue;
        };
        if joint.is_grab {
            return Some(AwakeCause::Grab(state.handle(slot)));
        }
        let generation = joint.generation;
        motor.get_or_insert(AwakeCause::Motor(JointHandle { index, generation }));
    }
    motor
}

/// A moving kinematic body that has a contact or a joint with an island.
fn moving_kinematic_body(state: &State, is_member: impl Fn(Slot) -> bool) -> Option<Slot> {
    let on_island = coupled_pairs(state, Coupling::Carried).filter(|pair| pair.iter().any(|slot| is_member(*slot)));
    on_island.flatten().filter(|slot| !is_member(*slot)).min()
}
