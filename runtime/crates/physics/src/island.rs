//! Groups of bodies that touch, and so sleep and wake together.

use feelwright_math::Vec3;

use crate::body::{BodyState, Slot};
use crate::union_find::UnionFind;
use crate::{Sleep, State};

/// Disjoint sets of slots. A set is named by its lowest slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    sets: UnionFind,
    /// By the slot that names a set.
    marked: Vec<bool>,
    /// Bodies that something keeps awake.
    restless: Vec<Slot>,
}

impl Islands {
    pub fn reset(&mut self, count: usize) {
        self.sets.reset(count);
        self.marked.clear();
        self.marked.resize(count, false);
    }

    pub fn find(&mut self, slot: Slot) -> Slot {
        self.sets.find(slot)
    }

    pub fn join(&mut self, pair: [Slot; 2]) {
        self.sets.union(pair);
    }

    /// Wakes the islands that these bodies sleep in.
    pub fn wake(&mut self, bodies: &mut [BodyState], disturbed: impl Iterator<Item = Slot>) {
        self.reset(bodies.len());
        for slot in disturbed {
            bodies[slot.index()].resting = 0.0;
            if let Some(island) = bodies[slot.index()].sleeping_with {
                self.marked[island.index()] = true;
            }
        }
        for body in bodies
            .iter_mut()
            .filter(|body| body.sleeping_with.is_some_and(|it| self.marked[it.index()]))
        {
            body.wake();
        }
    }

    /// Puts to sleep each island whose bodies have all rested long enough.
    pub fn settle(&mut self, state: &mut State, sleep: &Sleep, seconds: f32) {
        self.reset(state.bodies.len());
        for body in state
            .bodies
            .iter_mut()
            .filter(|body| body.is_dynamic() && body.is_active())
        {
            let speed =
                body.velocity.length() + body.angular_velocity.length() * body.blueprint.collider.bounding_radius;
            body.resting = if speed < sleep.speed {
                body.resting + seconds
            } else {
                0.0
            };
        }
        self.restless.clear();
        self.restless.extend(
            state
                .joints
                .iter()
                .filter(|link| link.is_driving())
                .flat_map(|link| link.slots()),
        );
        for link in state.links() {
            let [a, b] = link.map(|slot| &state.bodies[slot.index()]);
            match (a.is_dynamic(), b.is_dynamic(), a.is_active() && b.is_active()) {
                (true, true, true) => self.join(link),
                // What a moving platform carries stays awake, however slow it is.
                (_, _, true) => self.restless.extend(link),
                _ => {}
            }
        }
        let bodies = &mut state.bodies;
        self.restless.iter().for_each(|slot| bodies[slot.index()].resting = 0.0);
        let awake = |body: &BodyState| body.is_dynamic() && body.is_active();
        for (slot, _) in (0..)
            .zip(&*bodies)
            .filter(|(_, body)| awake(body) && body.resting <= sleep.delay)
        {
            let island = self.find(Slot(slot));
            self.marked[island.index()] = true;
        }
        for (slot, body) in (0..).zip(bodies).filter(|(_, body)| awake(body)) {
            let island = self.find(Slot(slot));
            if !self.marked[island.index()] {
                (body.sleeping_with, body.velocity, body.angular_velocity) = (Some(island), Vec3::ZERO, Vec3::ZERO);
            }
        }
    }
}
