//! Simulation islands: the groups of bodies that sleep and wake together.
//!
//! An island is a connected component of the graph whose nodes are the awake dynamic bodies, and whose edges are their
//! contacts and joints. Static and kinematic bodies join nothing, so two piles on one floor are two islands. Union-find
//! builds the components afresh in each tick, and only sleep uses them: the solver takes all awake bodies at once.
//!
//! A body is resting while `|v| + |ω| r` is under the sleep speed, where `r` is its bounding radius, since no point of
//! it moves faster than that. An island sleeps once all of its bodies have rested for longer than the sleep delay.

use super::MotionBounds;
use crate::body::{BodyState, Slot};
use crate::live_set::LiveSet;
use crate::slots::{UnionFind, grow};
use crate::{Sleep, State};

/// The buffers for waking islands and putting them to sleep. An island is named by its lowest slot.
#[derive(Debug, Default)]
pub(super) struct Islands {
    /// The dynamic bodies that are awake, which are all that the next two fields know of.
    awake_bodies: Vec<Slot>,
    components: UnionFind,
    /// Whether each island is to be awake, indexed by the slot that names it.
    is_awake: Vec<bool>,
    /// The bodies whose rest starts again from nothing.
    disturbed: Vec<Slot>,
}

impl Islands {
    /// Has the state apply its edits, and wakes whatever had a contact or a joint with an edited body.
    pub fn wake_around_edits(&mut self, state: &mut State, live: &mut LiveSet) {
        self.disturbed.clear();
        state.apply_edits(live, &mut self.disturbed);
        self.wake_disturbed(state, live);
    }

    /// Wakes each island that has a contact or a joint with an active body.
    pub fn wake_touched(&mut self, state: &mut State, live: &mut LiveSet, motions: &[MotionBounds]) {
        if !live.has_sleepers() {
            return;
        }

        self.disturbed.clear();
        for [a, b] in live.constrained_pairs(state) {
            for [active, other] in [[a, b], [b, a]] {
                if motions[active.index()].is_active && state.bodies[other.index()].is_asleep() {
                    self.disturbed.push(other);
                }
            }
        }

        self.wake_disturbed(state, live);
    }

    /// Puts to sleep each island whose bodies have all rested long enough.
    pub fn update_sleep(&mut self, state: &mut State, live: &mut LiveSet, sleep: &Sleep, seconds: f32) {
        grow(&mut self.is_awake, state.bodies.len());
        self.awake_bodies.clear();
        for &slot in live.bodies() {
            let body = &mut state.bodies[slot.index()];
            if body.is_dynamic() && body.is_active() {
                update_rest_timer(body, sleep, seconds);
                self.awake_bodies.push(slot);
                self.is_awake[slot.index()] = false;
            }
        }

        self.find_components(state, live);
        for slot in &self.disturbed {
            state.bodies[slot.index()].rest_seconds = 0.0;
        }

        // One body that has not rested long enough keeps its whole island awake.
        for &slot in &self.awake_bodies {
            if state.bodies[slot.index()].rest_seconds <= sleep.delay {
                let island = self.components.find(slot);
                self.is_awake[island.index()] = true;
            }
        }

        // Every other island sleeps, and each of its bodies remembers which one it is in.
        for &slot in &self.awake_bodies {
            let island = self.components.find(slot);
            if !self.is_awake[island.index()] {
                live.put_to_sleep(slot, &mut state.bodies[slot.index()], island);
            }
        }
    }

    /// Groups the awake bodies into islands, and lists as disturbed those that something keeps moving.
    fn find_components(&mut self, state: &State, live: &LiveSet) {
        self.components.reset_only(&self.awake_bodies);
        self.disturbed.clear();

        // A running motor or a grab keeps its bodies awake, however slowly it moves them.
        for joint in live.joints(state).filter(|joint| joint.prevents_sleep()) {
            self.disturbed.extend(joint.slots());
        }

        for pair in live.constrained_pairs(state) {
            match Coupling::of(state.body_pair(pair)) {
                Coupling::None => {}
                Coupling::SameIsland => self.components.union(pair),
                Coupling::Carried => self.disturbed.extend(pair),
            }
        }
    }

    /// Restarts the rest of each disturbed body, and wakes the island that it sleeps in.
    fn wake_disturbed(&self, state: &mut State, live: &mut LiveSet) {
        for slot in &self.disturbed {
            // A sleeping body remembers its island, so there is no graph to search.
            let body = &mut state.bodies[slot.index()];
            body.rest_seconds = 0.0;
            if let Some(island) = body.sleep_island {
                live.wake_island(island, &mut state.bodies);
            }
        }
        live.admit(state);
    }
}

/// What a contact or a joint between two bodies means for their sleep.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Coupling {
    /// One is static, asleep or a kinematic body that stands still, and so joins nothing.
    None,
    /// Both are dynamic and awake.
    SameIsland,
    /// One is a moving kinematic body. What a moving platform carries stays awake, however slow the platform is.
    Carried,
}

impl Coupling {
    #[inline]
    pub fn of([a, b]: [&BodyState; 2]) -> Self {
        if !a.is_active() || !b.is_active() {
            Self::None
        } else if a.is_dynamic() && b.is_dynamic() {
            Self::SameIsland
        } else {
            Self::Carried
        }
    }
}

/// A bound on the speed of every point of a body.
#[inline]
pub(crate) fn max_point_speed(body: &BodyState) -> f32 {
    let radius = body.blueprint.collider.bounding_radius;
    body.velocity.length() + body.angular_velocity.length() * radius
}

#[inline]
fn update_rest_timer(body: &mut BodyState, sleep: &Sleep, seconds: f32) {
    if max_point_speed(body) < sleep.speed {
        body.rest_seconds += seconds;
    } else {
        body.rest_seconds = 0.0;
    }
}
