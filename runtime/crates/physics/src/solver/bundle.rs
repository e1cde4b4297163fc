//! Contacts side by side in lanes. The contacts of a bundle share no dynamic body.

use feelwright_math::{Vec3, vec3};

use super::lanes::{Lanes, Lanes3, flushed, put, take};
use super::movers::{Motion, Movers};
use super::pairs::{Lever, Members, Pairs};
use super::{Softness, Timing};
use crate::Surface;
use crate::collide::MOST_POINTS;
use crate::contact::Contact;

/// Surfaces that pass each other faster than this are sliding, and have kinetic friction.
pub(super) const SLIDING_SPEED: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
struct Push {
    lever: Lever,
    distance: Lanes,
    /// Zero in a lane that has no such point.
    mass: Lanes,
    /// The change of speed at each point of the contact, for a unit impulse at this one.
    coupling: [Lanes; MOST_POINTS],
    /// From the centre of friction.
    radius: Lanes,
    impulse: Lanes,
}

/// Friction acts once a contact, at its centre: two directions along the surface, and a twist about the normal.
#[derive(Clone, Copy, Debug, Default)]
struct Grip {
    tangents: [Lanes3; 2],
    levers: [Lever; 2],
    /// The inverse of the 2 × 2 response: its diagonal, and the term off it.
    mass: [Lanes; 3],
    /// One mass for both directions, which keeps sliding friction exactly against the motion.
    even_mass: Lanes,
    twist_spin: [Lanes3; 2],
    twist_mass: Lanes,
    coefficient: Lanes,
    impulse: [Lanes; 2],
    twist: Lanes,
}

/// Rolling resistance: a torque about the two directions along the surface.
#[derive(Clone, Copy, Debug, Default)]
struct Roll {
    /// Whether any lane has it.
    present: bool,
    levers: [Lever; 2],
    mass: Lanes,
    /// The most torque for each newton of load.
    arm: Lanes,
    impulse: [Lanes; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bundle {
    pub members: Members,
    normal: Lanes3,
    pushes: [Push; MOST_POINTS],
    most_points: usize,
    grip: Grip,
    roll: Roll,
    /// Along the normal, summed over the substeps.
    total: Lanes,
}

/// Of a symmetric 2 × 2 response, in any direction.
fn largest_response(first: f32, second: f32, between: f32) -> f32 {
    0.5 * (first + second) + vec3(0.5 * (first - second), between, 0.0).length()
}

fn inverse(value: f32) -> f32 {
    if value > 0.0 { 1.0 / value } else { 0.0 }
}

impl Bundle {
    /// Puts a contact in the next lane. `radius` is that of whichever side can roll.
    pub fn add(&mut self, place: u32, contact: &Contact, surface: Surface, radius: f32, movers: &Movers) {
        let (pair, normal) = (movers.of(contact.bodies), contact.normal);
        let (lane, inertias) =
            (self.members.add(place, pair, movers), pair.map(|mover| &movers.inertias[mover.index()]));
        let inverse_mass = inertias[0].inverse_mass + inertias[1].inverse_mass;
        let dot = |one: [Vec3; 2], other: [Vec3; 2]| one[0].dot(other[0]) + one[1].dot(other[1]);
        self.most_points = self.most_points.max(contact.count.into());
        put(&mut self.normal, lane, normal);
        let centre = contact.centre();
        let mut levers = [([Vec3::ZERO; 2], [Vec3::ZERO; 2]); MOST_POINTS];
        for (place, point) in contact.points().iter().enumerate() {
            levers[place] = self.pushes[place].lever.set(lane, point.arms.map(|arm| arm.cross(normal)), inertias);
            for other in 0..=place {
                let coupling = inverse_mass.scale(normal).dot(normal) + dot(levers[place].0, levers[other].1);
                self.pushes[place].coupling[other].0[lane] = coupling;
                self.pushes[other].coupling[place].0[lane] = coupling;
            }
            let push = &mut self.pushes[place];
            push.mass.0[lane] = inverse(push.coupling[place].0[lane]);
            push.radius.0[lane] = (point.arms[0] - centre[0]).cross(normal).length();
            (push.distance.0[lane], push.impulse.0[lane]) = (point.distance, point.impulse);
        }

        let grip = &mut self.grip;
        let tangents = [normal.perpendicular(), normal.cross(normal.perpendicular())];
        let rows = [0, 1].map(|row| {
            put(&mut grip.tangents[row], lane, tangents[row]);
            grip.impulse[row].0[lane] = contact.friction.dot(tangents[row]);
            grip.levers[row].set(lane, centre.map(|arm| arm.cross(tangents[row])), inertias)
        });
        let response =
            |i: usize, j: usize| inverse_mass.scale(tangents[i]).dot(tangents[j]) + dot(rows[i].0, rows[j].1);
        let (first, second, between) = (response(0, 0), response(1, 1), response(0, 1));
        let largest = largest_response(first, second, between);
        // Scaled first, since the determinant of a very heavy pair would underflow.
        let even = inverse(largest);
        let [first, second, between] = [first, second, between].map(|it| it * even);
        let determinant = first * second - between * between;
        let mass =
            if determinant > 1e-4 { [second, first, -between].map(|it| it / determinant) } else { [1.0, 1.0, 0.0] };
        (0..3).for_each(|term| grip.mass[term].0[lane] = mass[term] * even);
        grip.even_mass.0[lane] = even;
        let twist = inertias.map(|inertia| inertia.inverse_inertia * normal);
        (0..2).for_each(|side| put(&mut grip.twist_spin[side], lane, twist[side]));
        (grip.twist_mass.0[lane], grip.twist.0[lane]) = (inverse(dot(twist, [normal; 2])), contact.twist);
        let [a, b] = [0, 1].map(|side| {
            let motion = &movers.motions[pair[side].index()];
            motion.velocity + motion.spin.cross(centre[side])
        });
        let sliding = (b - a).cross(normal).length_squared() > SLIDING_SPEED * SLIDING_SPEED;
        grip.coefficient.0[lane] = if sliding { surface.kinetic_friction } else { surface.static_friction };

        if surface.rolling_resistance * radius > 0.0 {
            let roll = &mut self.roll;
            let rows = [0, 1].map(|row| roll.levers[row].set(lane, [tangents[row]; 2], inertias));
            let [first, second] = rows.map(|(torque, spin)| dot(torque, spin));
            let largest = largest_response(first, second, dot(rows[0].0, rows[1].1));
            (roll.mass.0[lane], roll.arm.0[lane], roll.present) =
                (inverse(largest), surface.rolling_resistance * radius, true);
            (0..2).for_each(|row| roll.impulse[row].0[lane] = contact.roll.dot(tangents[row]));
        }
    }

    #[inline(always)]
    fn rub(&self, pairs: &mut Pairs, impulse: [Lanes; 2]) {
        self.members.shove(pairs, self.grip.tangents[0] * impulse[0] + self.grip.tangents[1] * impulse[1]);
        (0..2).for_each(|row| self.grip.levers[row].apply(&mut pairs.spins, impulse[row]));
    }

    #[inline(always)]
    fn wring(&self, pairs: &mut Pairs, impulse: Lanes) {
        pairs.spins[0] -= self.grip.twist_spin[0] * impulse;
        pairs.spins[1] += self.grip.twist_spin[1] * impulse;
    }

    /// Applies the impulses of the last substep again, or forgets them.
    pub fn start(&mut self, motions: &mut [Motion], warm: bool) {
        if !warm {
            self.pushes.iter_mut().for_each(|push| push.impulse = Lanes::ZERO);
            (self.grip.impulse, self.grip.twist, self.roll.impulse) = Default::default();
            return;
        }
        let (mut pairs, mut load) = (self.members.read(motions), Lanes::ZERO);
        for push in &self.pushes[..self.most_points] {
            push.lever.apply(&mut pairs.spins, push.impulse);
            load = load + push.impulse;
        }
        self.members.shove(&mut pairs, self.normal * load);
        self.rub(&mut pairs, self.grip.impulse);
        self.wring(&mut pairs, self.grip.twist);
        if self.roll.present {
            (0..2).for_each(|row| self.roll.levers[row].apply(&mut pairs.spins, self.roll.impulse[row]));
        }
        self.members.write(motions, &pairs);
    }

    /// One Gauss-Seidel pass. With `MEASURE`, returns the largest change of velocity that it made at any point.
    pub fn solve<const MEASURE: bool>(&mut self, motions: &mut [Motion], timing: &Timing, soft: &Softness) -> Lanes {
        let mut pairs = self.members.read(motions);
        let (moved, turned) =
            (self.members.gather(motions, |it| it.moved), self.members.gather(motions, |it| it.turned));
        let apart = self.normal.dot(moved[1] - moved[0]);
        let (zero, one, relaxing) = (Lanes::ZERO, Lanes::splat(1.0), soft.rate == 0.0);
        let (rate, softened) = (Lanes::splat(soft.rate), Lanes::splat(soft.firmness));
        let closing = self.normal.dot(pairs.velocities[1] - pairs.velocities[0]);
        let [mut errors, mut firmness, mut ceiling, mut impulses] = [[zero; MOST_POINTS]; 4];
        for (place, push) in self.pushes.iter().enumerate().take(self.most_points) {
            let distance = push.distance + apart + push.lever.measure(&turned);
            // Across a gap the bodies may close it and no more. In overlap they part like a damped spring.
            let spring = (distance * rate).max(Lanes::splat(-timing.push_speed));
            let bias = distance.if_above(zero, distance * Lanes::splat(timing.per_substep), spring);
            errors[place] = closing + push.lever.measure(&pairs.spins) + bias;
            firmness[place] = distance.if_above(zero, one, softened);
            // Relaxing never starts to hold a gap open: the next substep may want to bounce there.
            let unlimited = Lanes::splat(f32::MAX);
            ceiling[place] = if relaxing { distance.if_above(zero, push.impulse, unlimited) } else { unlimited };
            impulses[place] = push.impulse;
        }
        // The points of one contact are settled among themselves first. Solved one by one, they would rock the body.
        for _ in 0..2 {
            for (place, push) in self.pushes.iter().enumerate() {
                let wanted = (impulses[place] - push.mass * errors[place]) * firmness[place];
                let impulse = wanted.max(zero).min(ceiling[place]);
                (0..MOST_POINTS).for_each(|other| {
                    errors[other] = errors[other] + push.coupling[other] * (impulse - impulses[place])
                });
                impulses[place] = impulse;
            }
        }
        let [mut load, mut torque, mut added, mut residual] = [zero; 4];
        for (push, impulse) in self.pushes.iter_mut().zip(impulses).take(self.most_points) {
            let change = impulse - std::mem::replace(&mut push.impulse, impulse);
            push.lever.apply(&mut pairs.spins, change);
            (load, torque, added) = (load + impulse, torque + impulse * push.radius, added + change);
            if MEASURE {
                residual = residual.max(push.mass.if_above(zero, change.max(-change) / push.mass, zero));
            }
        }
        self.members.shove(&mut pairs, self.normal * added);
        if self.roll.present {
            self.solve_rolling(&mut pairs, load);
        }
        self.solve_friction(&mut pairs, load, torque);
        self.members.write(motions, &pairs);
        residual
    }

    fn solve_rolling(&mut self, pairs: &mut Pairs, load: Lanes) {
        let (limit, roll) = (load * self.roll.arm, &mut self.roll);
        let wanted = [0, 1].map(|row| roll.impulse[row] - roll.mass * roll.levers[row].measure(&pairs.spins));
        let size = (wanted[0] * wanted[0] + wanted[1] * wanted[1]).sqrt();
        let new = wanted.map(|it| it * size.if_above(limit, limit / size, Lanes::splat(1.0)));
        (0..2).for_each(|row| roll.levers[row].apply(&mut pairs.spins, new[row] - roll.impulse[row]));
        roll.impulse = new;
    }

    #[inline(always)]
    fn solve_friction(&mut self, pairs: &mut Pairs, load: Lanes, torque: Lanes) {
        let grip = &self.grip;
        let limit = torque * grip.coefficient;
        let twist =
            (grip.twist - grip.twist_mass * self.normal.dot(pairs.spins[1] - pairs.spins[0])).min(limit).max(-limit);
        self.wring(pairs, twist - grip.twist);

        let (limit, passing, old) = (load * grip.coefficient, pairs.velocities[1] - pairs.velocities[0], grip.impulse);
        let slip = [0, 1].map(|row| grip.tangents[row].dot(passing) + grip.levers[row].measure(&pairs.spins));
        let stuck = [0, 1].map(|row| old[row] - (grip.mass[row] * slip[row] + grip.mass[2] * slip[1 - row]));
        let sliding = [0, 1].map(|row| old[row] - grip.even_mass * slip[row]);
        let size = (sliding[0] * sliding[0] + sliding[1] * sliding[1]).sqrt();
        let share = size.if_above(limit, limit / size, Lanes::splat(1.0));
        let needed = stuck[0] * stuck[0] + stuck[1] * stuck[1];
        let new = [0, 1].map(|row| needed.if_above(limit * limit, sliding[row] * share, stuck[row]));
        self.rub(pairs, [new[0] - old[0], new[1] - old[1]]);
        (self.grip.impulse, self.grip.twist) = (new, twist);
    }

    pub fn end_substep(&mut self) {
        self.total = self.pushes[..self.most_points].iter().fold(self.total, |total, push| total + push.impulse);
    }

    pub fn store(&self, contacts: &mut [Contact]) {
        for (lane, place) in self.members.places().enumerate() {
            let (contact, grip) = (&mut contacts[place], &self.grip);
            for (point, push) in contact.points.iter_mut().zip(&self.pushes) {
                point.impulse = flushed(push.impulse.0[lane]);
            }
            let along = |impulse: &[Lanes; 2]| {
                (0..2)
                    .fold(Vec3::ZERO, |sum, row| sum + take(&grip.tangents[row], lane) * impulse[row].0[lane])
                    .map(flushed)
            };
            (contact.friction, contact.roll) = (along(&grip.impulse), along(&self.roll.impulse));
            (contact.twist, contact.impulse) = (flushed(grip.twist.0[lane]), contact.impulse + self.total.0[lane]);
        }
    }
}
