//! Contacts side by side in lanes. The contacts of a bundle share no dynamic body.

use feelwright_math::{Vec3, vec3};

use super::lanes::{Lanes, Lanes3, WIDTH, put, take};
use super::movers::{Inertia, Motion, Mover, Movers};
use super::{Softness, Timing};
use crate::collide::MOST_POINTS;
use crate::contact::{Contact, Surface};

/// Surfaces that pass each other faster than this are sliding, and have kinetic friction.
pub(super) const SLIDING_SPEED: f32 = 0.02;

/// How an impulse along one direction, at one point, turns the two bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Lever {
    /// Arm × direction.
    torque: [Lanes3; 2],
    /// That, through each inverse inertia.
    spin: [Lanes3; 2],
}

impl Lever {
    /// Fills one lane, and returns the torques and the spins.
    #[inline]
    fn set(&mut self, lane: usize, torque: [Vec3; 2], inertias: [&Inertia; 2]) -> ([Vec3; 2], [Vec3; 2]) {
        let spin = [inertias[0].inverse_inertia * torque[0], inertias[1].inverse_inertia * torque[1]];
        for side in 0..2 {
            put(&mut self.torque[side], lane, torque[side]);
            put(&mut self.spin[side], lane, spin[side]);
        }
        (torque, spin)
    }

    #[inline(always)]
    fn measure(&self, spins: &[Lanes3; 2]) -> Lanes {
        self.torque[1].dot(spins[1]) - self.torque[0].dot(spins[0])
    }

    #[inline(always)]
    fn apply(&self, spins: &mut [Lanes3; 2], impulse: Lanes) {
        spins[0] -= self.spin[0] * impulse;
        spins[1] += self.spin[1] * impulse;
    }
}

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

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bundle {
    /// Places in the world's contacts. Only the first `filled` count.
    pub contacts: [u32; WIDTH],
    pub filled: usize,
    movers: [[Mover; WIDTH]; 2],
    inverse_mass: [Lanes3; 2],
    normal: Lanes3,
    pushes: [Push; MOST_POINTS],
    most_points: usize,
    grip: Grip,
    /// Along the normal, summed over the substeps.
    total: Lanes,
}

/// The velocities of a bundle's bodies.
struct Pairs {
    velocities: [Lanes3; 2],
    spins: [Lanes3; 2],
}

fn inverse(value: f32) -> f32 {
    if value > 0.0 { 1.0 / value } else { 0.0 }
}

impl Bundle {
    /// Puts a contact in the next lane.
    pub fn add(&mut self, place: u32, contact: &Contact, surface: Surface, movers: &Movers) {
        let (lane, pair, normal) = (self.filled, movers.of(contact.bodies), contact.normal);
        let inertias = pair.map(|mover| &movers.inertias[mover.index()]);
        let inverse_mass = inertias[0].inverse_mass + inertias[1].inverse_mass;
        let dot = |one: [Vec3; 2], other: [Vec3; 2]| one[0].dot(other[0]) + one[1].dot(other[1]);
        (self.contacts[lane], self.filled) = (place, lane + 1);
        self.most_points = self.most_points.max(contact.count.into());
        put(&mut self.normal, lane, normal);
        for side in 0..2 {
            self.movers[side][lane] = pair[side];
            put(&mut self.inverse_mass[side], lane, inertias[side].inverse_mass);
        }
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
        let largest = 0.5 * (first + second) + vec3(0.5 * (first - second), between, 0.0).length();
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
    }

    #[inline(always)]
    fn gather(&self, motions: &[Motion], part: impl Fn(&Motion) -> Vec3) -> [Lanes3; 2] {
        let mut gathered = [Lanes3::default(); 2];
        for (lanes, movers) in gathered.iter_mut().zip(&self.movers) {
            (0..WIDTH).for_each(|lane| put(lanes, lane, part(&motions[movers[lane].index()])));
        }
        gathered
    }

    #[inline(always)]
    fn read(&self, motions: &[Motion]) -> Pairs {
        Pairs { velocities: self.gather(motions, |it| it.velocity), spins: self.gather(motions, |it| it.spin) }
    }

    #[inline(always)]
    fn write(&self, motions: &mut [Motion], pairs: &Pairs) {
        for side in 0..2 {
            for lane in (0..self.filled).filter(|&lane| self.movers[side][lane] != Mover::default()) {
                let motion = &mut motions[self.movers[side][lane].index()];
                (motion.velocity, motion.spin) = (take(&pairs.velocities[side], lane), take(&pairs.spins[side], lane));
            }
        }
    }

    #[inline(always)]
    fn shove(&self, pairs: &mut Pairs, impulse: Lanes3) {
        pairs.velocities[0] -= self.inverse_mass[0].scale(impulse);
        pairs.velocities[1] += self.inverse_mass[1].scale(impulse);
    }

    #[inline(always)]
    fn rub(&self, pairs: &mut Pairs, impulse: [Lanes; 2]) {
        self.shove(pairs, self.grip.tangents[0] * impulse[0] + self.grip.tangents[1] * impulse[1]);
        (0..2).for_each(|row| self.grip.levers[row].apply(&mut pairs.spins, impulse[row]));
    }

    #[inline(always)]
    fn wring(&self, pairs: &mut Pairs, impulse: Lanes) {
        pairs.spins[0] -= self.grip.twist_spin[0] * impulse;
        pairs.spins[1] += self.grip.twist_spin[1] * impulse;
    }

    /// Applies the impulses of the last substep again.
    pub fn warm_start(&self, motions: &mut [Motion]) {
        let (mut pairs, mut load) = (self.read(motions), Lanes::ZERO);
        for push in &self.pushes[..self.most_points] {
            push.lever.apply(&mut pairs.spins, push.impulse);
            load = load + push.impulse;
        }
        self.shove(&mut pairs, self.normal * load);
        self.rub(&mut pairs, self.grip.impulse);
        self.wring(&mut pairs, self.grip.twist);
        self.write(motions, &pairs);
    }

    pub fn cold_start(&mut self) {
        self.pushes.iter_mut().for_each(|push| push.impulse = Lanes::ZERO);
        (self.grip.impulse, self.grip.twist) = ([Lanes::ZERO; 2], Lanes::ZERO);
    }

    /// One Gauss-Seidel pass. With `MEASURE`, returns the largest change of velocity that it made at any point.
    pub fn solve<const MEASURE: bool>(&mut self, motions: &mut [Motion], timing: &Timing, soft: &Softness) -> Lanes {
        let mut pairs = self.read(motions);
        let (moved, turned) = (self.gather(motions, |it| it.moved), self.gather(motions, |it| it.turned));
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
        self.shove(&mut pairs, self.normal * added);
        self.solve_friction(&mut pairs, load, torque);
        self.write(motions, &pairs);
        residual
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
        for lane in 0..self.filled {
            let (contact, grip) = (&mut contacts[self.contacts[lane] as usize], &self.grip);
            for (point, push) in contact.points.iter_mut().zip(&self.pushes) {
                point.impulse = push.impulse.0[lane];
            }
            let [first, second] = [0, 1].map(|row| take(&grip.tangents[row], lane) * grip.impulse[row].0[lane]);
            (contact.friction, contact.twist) = (first + second, grip.twist.0[lane]);
            contact.impulse += self.total.0[lane];
        }
    }
}
