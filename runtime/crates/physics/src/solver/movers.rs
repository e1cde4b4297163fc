//! The bodies that move in a tick, packed for the solver, and their integration.

use feelwright_math::{Mat3, Quat, Vec3, exp};

use super::lanes::flushed;
use crate::body::{Rigid, Slot, WILDEST};
use crate::{BodyHandle, State};

/// A place among the movers. Everything that stands still shares the first.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Mover(pub u32);

impl Mover {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What every constraint reads and writes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub velocity: Vec3,
    pub spin: Vec3,
    /// Since the start of the tick.
    pub moved: Vec3,
    /// Since the start of the tick, as an axis times radians.
    pub turned: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Inertia {
    pub inverse_mass: Vec3,
    /// In the world's frame, at the start of the tick.
    pub inverse_inertia: Mat3,
}

impl Inertia {
    /// About how much a push of this size, with this torque, would move the body in its easiest direction.
    #[inline]
    pub fn ease(&self, push: Vec3, torque: Vec3) -> f32 {
        let Mat3 { x, y, z } = self.inverse_inertia;
        self.inverse_mass.x * push.length_squared() + (x.x + y.y + z.z) * torque.length_squared()
    }
}

/// What only integration needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flight {
    pub slot: Slot,
    pub dynamic: bool,
    pub ccd: bool,
    pub rotation: Quat,
    pub acceleration: Vec3,
    pub angular_acceleration: Vec3,
    /// The share of velocity and of spin that outlasts a substep.
    pub keep: [f32; 2],
    /// The velocity before and after this substep's gravity.
    pub free: [Vec3; 2],
    /// The movement and the turn that an impact part-way through this substep has not had time to cause.
    pub unspent: [Vec3; 2],
    pub falling: bool,
}

#[derive(Debug, Default)]
pub(super) struct Movers {
    pub motions: Vec<Motion>,
    pub inertias: Vec<Inertia>,
    pub flights: Vec<Flight>,
    by_slot: Vec<Mover>,
    /// By mover: the torque with which its joints resist each radian of a turn.
    wagging: Vec<f32>,
}

impl Movers {
    #[inline]
    pub fn of(&self, bodies: [Slot; 2]) -> [Mover; 2] {
        bodies.map(|slot| self.by_slot[slot.index()])
    }

    #[inline]
    pub fn is_dynamic(&self, mover: Mover) -> bool {
        self.flights[mover.index()].dynamic
    }

    /// Where a body's centre of mass has got to, and its rotation.
    #[inline]
    pub fn pose(&self, slot: Slot, body: &Rigid) -> (Vec3, Quat) {
        match self.by_slot[slot.index()].index() {
            0 => (body.position, body.rotation),
            mover => (body.position + self.motions[mover].moved, self.flights[mover].rotation),
        }
    }

    /// `None` is the world.
    pub fn of_ends(&self, bodies: [Option<BodyHandle>; 2]) -> [Mover; 2] {
        bodies.map(|body| body.map_or(Mover::default(), |body| self.by_slot[body.slot.index()]))
    }

    /// The bodies whose motion is no longer finite.
    pub fn failures(&self) -> impl Iterator<Item = Slot> {
        let size = |it: &Motion| it.velocity.length_squared() + it.spin.length_squared() + it.moved.length_squared();
        self.motions
            .iter()
            .zip(&self.flights)
            .skip(1)
            .filter(move |(motion, _)| !(..WILDEST).contains(&size(motion)))
            .map(|(_, it)| it.slot)
    }

    pub fn load(&mut self, bodies: &[Rigid], gravity: Vec3, seconds: f32, substep: f32) {
        self.by_slot.clear();
        self.by_slot.resize(bodies.len(), Mover::default());
        self.motions.splice(.., [Motion::default()]);
        self.inertias.splice(.., [Inertia::default()]);
        self.flights.splice(.., [Flight::default()]);
        for (slot, body) in (0..).map(Slot).zip(bodies).filter(|(_, body)| body.is_active()) {
            let (built, dynamic) = (&*body.built, body.is_dynamic());
            let damping = [built.authored.linear_damping, built.authored.angular_damping];
            let spin = if dynamic && !built.authored.planar { precessed(body, seconds) } else { body.spin };
            let inverse_inertia = body.inverse_inertia();
            self.by_slot[slot.index()] = Mover(self.motions.len() as u32);
            self.motions.push(Motion { velocity: body.velocity, spin, ..Motion::default() });
            self.inertias.push(Inertia { inverse_mass: built.inverse_mass, inverse_inertia });
            self.flights.push(Flight {
                slot,
                dynamic,
                rotation: body.rotation,
                acceleration: body.acceleration(gravity),
                angular_acceleration: inverse_inertia * body.torque,
                ccd: dynamic && built.authored.ccd && !built.authored.sensor,
                keep: damping.map(|rate| if dynamic && rate > 0.0 { exp(-rate * substep) } else { 1.0 }),
                falling: body.falling,
                ..Flight::default()
            });
        }
    }

    /// A light link under a heavy load wags faster than a substep can follow, and would shake its chain apart. It is
    /// given just enough more inertia to slow that down.
    pub fn steady(&mut self, state: &State, substep: f32) {
        const ROOM: f32 = 2.0;
        self.wagging.clear();
        self.wagging.resize(if state.joints.is_empty() { 0 } else { self.motions.len() }, 0.0);
        for link in state.joints.iter().filter(|link| link.present) {
            for (body, anchor) in
                link.bodies.into_iter().zip(link.anchors).filter_map(|(body, anchor)| Some((body?, anchor)))
            {
                let arm = anchor - state.bodies[body.slot.index()].built.collider.centre;
                self.wagging[self.by_slot[body.slot.index()].index()] += link.force * arm.length();
            }
        }
        for ((stiffness, flight), inertia) in self.wagging.iter().zip(&self.flights).zip(&mut self.inertias) {
            let own = state.bodies[flight.slot.index()].built.inertia;
            let more = ROOM * stiffness * substep * substep - (own.x.x + own.y.y + own.z.z) / 3.0;
            if flight.dynamic && more > 0.0 {
                let inverse = inertia.inverse_inertia;
                inertia.inverse_inertia = (Mat3::IDENTITY + inverse.scaled(Vec3::splat(more))).inverse() * inverse;
            }
        }
    }

    pub fn accelerate(&mut self, substep: f32) {
        for (motion, flight) in self.motions.iter_mut().zip(&mut self.flights).skip(1) {
            let before = motion.velocity;
            motion.velocity = before * flight.keep[0] + flight.acceleration * substep;
            motion.spin = motion.spin * flight.keep[1] + flight.angular_acceleration * substep;
            flight.free = [before, motion.velocity];
        }
    }

    pub fn advance(&mut self, substep: f32) {
        for (motion, flight) in self.motions.iter_mut().zip(&mut self.flights).skip(1) {
            let gained = flight.free[1] - flight.free[0];
            flight.falling = (motion.velocity - flight.free[1]).length_squared() <= 1e-6 * gained.length_squared();
            // The mean velocity makes free flight exact. Under a constraint it would lift a resting body.
            let velocity = if flight.falling { motion.velocity - gained * 0.5 } else { motion.velocity };
            let [unmoved, unturned] = std::mem::take(&mut flight.unspent);
            let turn = motion.spin * substep - unturned;
            motion.moved += velocity * substep - unmoved;
            motion.turned += turn;
            flight.rotation = flight.rotation.turned(turn);
        }
    }

    pub fn store(&self, bodies: &mut [Rigid]) {
        for (motion, flight) in self.motions.iter().zip(&self.flights).skip(1) {
            let body = &mut bodies[flight.slot.index()];
            body.position = (body.position + motion.moved).map(flushed);
            body.rotation = Quat { v: flight.rotation.v.map(flushed), w: flushed(flight.rotation.w) };
            (body.velocity, body.spin) = (motion.velocity.map(flushed), motion.spin.map(flushed));
            (body.force, body.torque, body.falling) = (Vec3::ZERO, Vec3::ZERO, flight.falling && flight.dynamic);
        }
    }
}

/// The spin after a tick of the gyroscopic term: Euler's equations by the midpoint rule, with the energy held.
fn precessed(body: &Rigid, seconds: f32) -> Vec3 {
    let (inertia, inverse) = (body.built.inertia, body.built.inverse_inertia);
    let even = inertia == Mat3::IDENTITY.scaled(Vec3::splat(inertia.x.x));
    if even || body.spin == Vec3::ZERO {
        return body.spin;
    }
    let start = body.rotation.inverse().rotate(body.spin);
    let energy = |spin: Vec3| spin.dot(inertia * spin);
    let mut end = start;
    for _ in 0..3 {
        let middle = start.lerp(end, 0.5);
        end = start + inverse * (inertia * middle).cross(middle) * seconds;
        end = end * (energy(start) / energy(end).max(f32::MIN_POSITIVE)).sqrt();
    }
    if end.is_finite() { body.spin + body.rotation.rotate(end - start) } else { body.spin }
}
