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
use crate::union_find::UnionFind;
use crate::{Sleep, State};

/// The buffers for waking islands and putting them to sleep. An island is named by its lowest slot.
#[derive(Debug, Default)]
pub(super) struct Islands {
    components: UnionFind,
    /// Whether each island is to be awake, indexed by the slot that names it.
    is_awake: Vec<bool>,
    /// The bodies whose rest starts again from nothing.
    disturbed: Vec<Slot>,
}

impl Islands {
    /// Has the state apply its edits, and wakes whatever had a contact or a joint with an edited body.
    pub fn wake_around_edits(&mut self, state: &mut State) {
        self.disturbed.clear();
        state.apply_edits(&mut self.disturbed);
        self.wake_disturbed(&mut state.bodies);
    }

    /// Wakes each island that has a contact or a joint with an active body.
    pub fn wake_touched(&mut self, state: &mut State, motions: &[MotionBounds]) {
        self.disturbed.clear();
        for [a, b] in state.constrained_pairs() {
            for [active, other] in [[a, b], [b, a]] {
                if motions[active.index()].is_active && state.bodies[other.index()].is_asleep() {
                    self.disturbed.push(other);
                }
            }
        }

        if !self.disturbed.is_empty() {
            self.wake_disturbed(&mut state.bodies);
        }
    }

    /// Puts to sleep each island whose bodies have all rested long enough.
    pub fn update_sleep(&mut self, state: &mut State, sleep: &Sleep, seconds: f32) {
        update_rest_timers(&mut state.bodies, sleep, seconds);
        self.find_components(state);
        for slot in &self.disturbed {
            state.bodies[slot.index()].rest_seconds = 0.0;
        }

        // One body that has not rested long enough keeps its whole island awake.
        self.clear_awake_flags(state.bodies.len());
        for (slot, body) in state.slots().zip(&state.bodies) {
            if is_awake_and_dynamic(body) && body.rest_seconds <= sleep.delay {
                let island = self.components.find(slot);
                self.is_awake[island.index()] = true;
            }
        }

        // Every other island sleeps, and each of its bodies remembers which one it is in.
        for (slot, body) in state.slots().zip(&mut state.bodies) {
            if is_awake_and_dynamic(body) {
                let island = self.components.find(slot);
                if !self.is_awake[island.index()] {
                    body.sleep(island);
                }
            }
        }
    }

    /// Groups the awake bodies into islands, and lists as disturbed those that something keeps moving.
    fn find_components(&mut self, state: &State) {
        self.components.reset(state.bodies.len());
        self.disturbed.clear();

        // A running motor or a grab keeps its bodies awake, however slowly it moves them.
        for joint in state.joints.iter().filter(|joint| joint.prevents_sleep()) {
            self.disturbed.extend(joint.slots());
        }

        // A static or sleeping body joins nothing. That leaves dynamic pairs, and those with a moving kinematic body.
        for pair in state.constrained_pairs() {
            let [a, b] = state.body_pair(pair);
            if !a.is_active() || !b.is_active() {
                continue;
            }
            if a.is_dynamic() && b.is_dynamic() {
                self.components.union(pair);
            } else {
                // What a moving platform carries stays awake, however slow the platform is.
                self.disturbed.extend(pair);
            }
        }
    }

    /// Restarts the rest of each disturbed body, and wakes the island that it sleeps in.
    fn wake_disturbed(&mut self, bodies: &mut [BodyState]) {
        self.clear_awake_flags(bodies.len());
        for slot in &self.disturbed {
            let body = &mut bodies[slot.index()];
            body.rest_seconds = 0.0;
            if let Some(island) = body.sleep_island {
                self.is_awake[island.index()] = true;
            }
        }

        // A sleeping body remembers its island, so there is no graph to search.
        for body in bodies {
            if body.sleep_island.is_some_and(|island| self.is_awake[island.index()]) {
                body.wake();
            }
        }
    }

    fn clear_awake_flags(&mut self, slot_count: usize) {
        self.is_awake.clear();
        self.is_awake.resize(slot_count, false);
    }
}

fn update_rest_timers(bodies: &mut [BodyState], sleep: &Sleep, seconds: f32) {
    for body in bodies.iter_mut().filter(|body| is_awake_and_dynamic(body)) {
        let radius = body.blueprint.collider.bounding_radius;
        let max_point_speed = body.velocity.length() + body.angular_velocity.length() * radius;
        if max_point_speed < sleep.speed {
            body.rest_seconds += seconds;
        } else {
            body.rest_seconds = 0.0;
        }
    }
}

#[inline]
fn is_awake_and_dynamic(body: &BodyState) -> bool {
    body.is_dynamic() && body.is_active()
}
