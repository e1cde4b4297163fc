//! The world, and the changes that a game makes to it between steps.

use feelwright_math::{State, Vec3};

use crate::body::{BodyState, Slot};
use crate::contact::Contact;
use crate::joint::JointState;
use crate::step::{Meeting, Scratch};
use crate::{Blueprint, Body, BodyHandle, BodyStatus, Event, Pose, Solver};

/// All that carries over from one tick to the next. A clone of it is a snapshot.
#[derive(Debug, Default, State)]
pub struct State {
    pub(crate) bodies: Vec<BodyState>,
    pub(crate) vacant: Vec<Slot>,
    pub(crate) joints: Vec<JointState>,
    pub(crate) vacant_joints: Vec<u32>,
    /// These three are in order of their bodies.
    pub(crate) contacts: Vec<Contact>,
    pub(crate) meetings: Vec<Meeting>,
    pub(crate) ignored: Vec<[BodyHandle; 2]>,
    /// Whether a body has been added, edited or removed since the last tick.
    pub(crate) changed: bool,
    /// How many pairs the last tick's broad phase passed on.
    pub(crate) pairs: u32,
}

impl State {
    /// The hash of every bit of it.
    pub fn hash(&self) -> u64 {
        feelwright_math::hash(self)
    }

    pub(crate) fn handle(&self, slot: Slot) -> BodyHandle {
        BodyHandle {
            slot,
            generation: self.bodies[slot.index()].generation,
        }
    }

    pub(crate) fn rigid(&self, body: BodyHandle) -> Option<&BodyState> {
        self.bodies.get(body.slot.index()).filter(|it| it.is(body))
    }

    /// The pairs that a contact or a joint ties together.
    pub(crate) fn links(&self) -> impl Iterator<Item = [Slot; 2]> {
        self.contacts
            .iter()
            .map(|contact| contact.bodies)
            .chain(self.joints.iter().filter_map(JointState::pair))
    }
}

/// BodyState bodies, stepped together.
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
        Self {
            solver,
            state: State::default(),
            events: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Changes how the world is simulated, and wakes it if that makes a difference.
    pub fn set_solver(&mut self, solver: &Solver) {
        if self.solver
            != (Solver {
                broad_phase: self.solver.broad_phase,
                ..solver.clone()
            })
        {
            self.state.bodies.iter_mut().for_each(BodyState::wake);
        }
        self.solver.clone_from(solver);
    }

    /// How the world is simulated.
    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// What to clone for a snapshot.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Goes back to a snapshot, which was taken under the given solver settings.
    pub fn restore(&mut self, solver: &Solver, state: &State) {
        self.solver.clone_from(solver);
        self.state.clone_from(state);
        self.scratch.forget();
        self.events.clear();
    }

    /// Adds a body where its blueprint says.
    pub fn add(&mut self, blueprint: &Blueprint) -> BodyHandle {
        let slot = match self.state.vacant.pop() {
            Some(slot) => {
                let body = &mut self.state.bodies[slot.index()];
                *body = BodyState::new(blueprint, body.generation.wrapping_add(1));
                slot
            }
            None => {
                self.state.bodies.push(BodyState::new(blueprint, 0));
                Slot(self.state.bodies.len() as u32 - 1)
            }
        };
        self.state.changed = true;
        self.state.handle(slot)
    }

    /// Changes a body, and returns whether it was there.
    fn change(&mut self, body: BodyHandle, change: impl FnOnce(&mut BodyState)) -> bool {
        self.state
            .bodies
            .get_mut(body.slot.index())
            .filter(|it| it.is(body))
            .map(change)
            .is_some()
    }

    /// Takes a body out, with its joints. The next tick wakes what leant on it. Returns whether it was there.
    pub fn remove(&mut self, body: BodyHandle) -> bool {
        let found = self.change(body, |body| body.present = false);
        self.state.vacant.extend(found.then_some(body.slot));
        self.state.changed |= found;
        found
    }

    /// Gives a body a new blueprint; the next tick wakes what that affects. It keeps its place and its motion, unless
    /// the new blueprint starts it differently or it had been set aside. Returns whether it was there.
    pub fn replace(&mut self, body: BodyHandle, blueprint: &Blueprint) -> bool {
        let Some(old) = self.state.rigid(body) else {
            return false;
        };
        if old.blueprint == blueprint.0 && !old.aside {
            return true;
        }
        let mut new = BodyState::new(blueprint, body.generation);
        let start = |it: &Body| (it.kind, it.position, it.rotation, it.velocity, it.angular_velocity);
        if start(&old.blueprint.authored) == start(blueprint.body()) && !old.aside {
            let status = old.status();
            (new.position, new.rotation) = new.blueprint.collider.centred(status.pose);
            (new.previous_position, new.previous_rotation) = new.blueprint.collider.centred(status.previous);
            new.in_free_fall = old.in_free_fall;
            new.set_motion(old.velocity, old.angular_velocity);
        }
        (self.state.bodies[body.slot.index()], self.state.changed) = (new, true);
        true
    }

    /// What a body is doing, or `None` if it has been removed.
    pub fn body(&self, body: BodyHandle) -> Option<BodyStatus> {
        self.state.rigid(body).map(BodyState::status)
    }

    /// What a body is, or `None` if it has been removed.
    pub fn blueprint(&self, body: BodyHandle) -> Option<Blueprint> {
        self.state.rigid(body).map(|it| Blueprint(it.blueprint.clone()))
    }

    /// Puts a body somewhere at once. It keeps its motion. Returns whether it was there.
    pub fn set_pose(&mut self, body: BodyHandle, pose: Pose) -> bool {
        self.state.changed = true;
        self.change(body, |body| {
            (body.position, body.rotation) = body.blueprint.collider.centred(pose);
            (body.previous_position, body.previous_rotation, body.fresh) = (body.position, body.rotation, true);
            body.wake();
        })
    }

    /// Sets how a body's centre of mass moves, in metres a second. Returns whether it was there.
    pub fn set_velocity(&mut self, body: BodyHandle, velocity: [f32; 3]) -> bool {
        self.change(body, |body| body.set_motion(velocity.into(), body.angular_velocity))
    }

    /// Sets how a body spins about the world's axes, in radians a second. Returns whether it was there.
    pub fn set_angular_velocity(&mut self, body: BodyHandle, spin: [f32; 3]) -> bool {
        self.change(body, |body| body.set_motion(body.velocity, spin.into()))
    }

    /// Strikes a dynamic body, in newton seconds, at a point in the world or else at its centre of mass. Returns
    /// whether it was there.
    pub fn apply_impulse(&mut self, body: BodyHandle, impulse: [f32; 3], point: Option<[f32; 3]>) -> bool {
        self.change(body, |body| {
            let spin = body.angular_velocity + body.inverse_inertia() * moment(body, impulse, point);
            body.set_motion(body.velocity + body.blueprint.inverse_mass.scale(impulse.into()), spin);
        })
    }

    /// Pushes a dynamic body throughout the next tick, in newtons, at a point in the world or else at its centre of
    /// mass. Returns whether it was there.
    pub fn apply_force(&mut self, body: BodyHandle, force: [f32; 3], point: Option<[f32; 3]>) -> bool {
        self.load(body, force.into(), |body| moment(body, force, point))
    }

    /// Turns a dynamic body throughout the next tick, in newton metres about the world's axes. Returns whether it
    /// was there.
    pub fn apply_torque(&mut self, body: BodyHandle, torque: [f32; 3]) -> bool {
        self.load(body, Vec3::ZERO, |_| torque.into())
    }

    fn load(&mut self, body: BodyHandle, force: Vec3, torque: impl FnOnce(&BodyState) -> Vec3) -> bool {
        self.change(body, |body| {
            if body.is_dynamic() {
                (body.force, body.torque) = (body.force + force, body.torque + torque(body));
                body.wake();
            }
        })
    }

    /// Makes two bodies pass through each other, or collide again. Returns whether both were there.
    pub fn set_ignored(&mut self, [a, b]: [BodyHandle; 2], ignored: bool) -> bool {
        let (pair, state) = ([a.min(b), a.max(b)], &mut self.state);
        match state.ignored.binary_search(&pair) {
            _ if pair.iter().any(|body| state.rigid(*body).is_none()) => return false,
            Err(place) if ignored => state.ignored.insert(place, pair),
            Ok(place) if !ignored => _ = state.ignored.remove(place),
            _ => return true,
        }
        pair.into_iter().for_each(|body| state.bodies[body.slot.index()].wake());
        true
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

fn moment(body: &BodyState, push: [f32; 3], point: Option<[f32; 3]>) -> Vec3 {
    point.map_or(Vec3::ZERO, |point| {
        (Vec3::from(point) - body.position).cross(push.into())
    })
}
