//! The world, and the changes that a game makes to it between steps.

use feelwright_math::{State, Vec3};

use crate::body::{Rigid, Slot};
use crate::contact::{Contact, MARGIN};
use crate::step::Scratch;
use crate::{Blueprint, BodyHandle, BodyStatus, Event, Pass, Solver};

/// All that carries over from one tick to the next. A clone of it is a snapshot.
#[derive(Debug, Default, State)]
pub struct State {
    pub(crate) bodies: Vec<Rigid>,
    pub(crate) vacant: Vec<Slot>,
    /// In order of their bodies.
    pub(crate) contacts: Vec<Contact>,
}

impl State {
    /// The hash of every bit of it.
    pub fn hash(&self) -> u64 {
        feelwright_math::hash(self)
    }

    pub(crate) fn handle(&self, slot: Slot) -> BodyHandle {
        BodyHandle { slot, generation: self.bodies[slot.index()].generation }
    }
}

/// Rigid bodies, stepped together.
#[derive(Debug)]
pub struct World {
    pub(crate) solver: Solver,
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
    pub(crate) scratch: Scratch,
}

impl World {
    /// A world with no bodies.
    pub fn new(solver: Solver) -> Self {
        Self { solver, state: State::default(), events: Vec::new(), scratch: Scratch::default() }
    }

    /// Changes how the world is simulated, and wakes it if that makes a difference.
    pub fn set_solver(&mut self, solver: &Solver) {
        if self.solver != *solver {
            self.solver.clone_from(solver);
            self.wake_all();
        }
    }

    /// What to clone for a snapshot.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Goes back to a snapshot, which was taken under the given solver settings.
    pub fn restore(&mut self, solver: &Solver, state: &State) {
        self.solver.clone_from(solver);
        self.state.clone_from(state);
        self.events.clear();
    }

    /// Adds a body where its blueprint says.
    pub fn add(&mut self, blueprint: &Blueprint) -> BodyHandle {
        let slot = match self.state.vacant.pop() {
            Some(slot) => {
                let body = &mut self.state.bodies[slot.index()];
                *body = Rigid::new(blueprint, body.generation.wrapping_add(1));
                slot
            }
            None => {
                self.state.bodies.push(Rigid::new(blueprint, 0));
                Slot(self.state.bodies.len() as u32 - 1)
            }
        };
        if !self.state.bodies[slot.index()].is_active() {
            self.wake_around(slot);
        }
        self.state.handle(slot)
    }

    /// Takes a body out, and wakes what leant on it. Returns whether it was there.
    pub fn remove(&mut self, body: BodyHandle) -> bool {
        let found = self.rigid(body).is_some();
        if found {
            self.wake_around(body.slot);
            self.state.contacts.retain(|contact| !contact.bodies.contains(&body.slot));
            self.state.bodies[body.slot.index()].present = false;
            self.state.vacant.push(body.slot);
        }
        found
    }

    /// Gives a body a new blueprint, and wakes what that affects. It keeps its place and its motion, except where
    /// the new blueprint starts it differently. Returns whether it was there.
    pub fn replace(&mut self, body: BodyHandle, blueprint: &Blueprint) -> bool {
        let Some(old) = self.rigid(body) else { return false };
        if old.built == blueprint.0 {
            return true;
        }
        let (was, is) = (&old.built.authored, blueprint.body());
        let start = |it: &crate::Body| (it.kind, it.position, it.rotation, it.velocity, it.angular_velocity);
        let new = match start(was) == start(is) {
            true => Rigid { built: blueprint.0.clone(), sleeping_with: None, resting: 0.0, ..old.clone() },
            false => Rigid::new(blueprint, body.generation),
        };
        self.wake_around(body.slot);
        self.state.bodies[body.slot.index()] = new;
        self.wake_around(body.slot);
        for contact in self.state.contacts.iter_mut().filter(|contact| contact.bodies.contains(&body.slot)) {
            contact.forget_impulses();
        }
        true
    }

    /// What a body is doing, or `None` if it has been removed.
    pub fn body(&self, body: BodyHandle) -> Option<BodyStatus> {
        self.rigid(body).map(Rigid::status)
    }

    /// Sets how a body moves, in metres a second. Returns whether it was there.
    pub fn set_velocity(&mut self, body: BodyHandle, velocity: [f32; 3]) -> bool {
        let found = self.rigid(body).is_some();
        if found {
            self.wake_around(body.slot);
            self.state.bodies[body.slot.index()].velocity = Vec3::from(velocity);
        }
        found
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Steps a copy of the world, with every body woken, and reports how far each solver pass had to correct it.
    pub fn convergence(&self, seconds: f32) -> Vec<Pass> {
        let mut copy = Self { state: self.state.clone(), ..Self::new(self.solver.clone()) };
        let mut passes = Vec::new();
        copy.wake_all();
        copy.step_measuring(seconds, Some(&mut passes));
        passes
    }

    pub(crate) fn rigid(&self, body: BodyHandle) -> Option<&Rigid> {
        self.state.bodies.get(body.slot.index()).filter(|it| it.present && it.generation == body.generation)
    }

    fn wake_all(&mut self) {
        self.state.bodies.iter_mut().for_each(|body| (body.sleeping_with, body.resting) = (None, 0.0));
    }

    /// Wakes a body and those near it.
    fn wake_around(&mut self, slot: Slot) {
        let bodies = &mut self.state.bodies;
        let bounds = bodies[slot.index()].placed().bounds().grown(2.0 * MARGIN);
        let near = |body: &Rigid| body.sleeping_with.is_some() && body.placed().bounds().overlaps(&bounds);
        let disturbed: Vec<_> = (0..).zip(&*bodies).filter(|(_, body)| near(body)).map(|(it, _)| Slot(it)).collect();
        if !disturbed.is_empty() {
            self.scratch.islands.wake(bodies, disturbed.into_iter());
        }
    }
}
