//! Joints side by side in lanes. Those of a bundle have one form and share no dynamic body.
//!
//! A joint's locked rows are solved together and exactly, by elimination. What is left of the other rows' response is
//! then that of the joint as it really moves, so a motor on a hinge feels the inertia about the hinge.

use feelwright_math::Vec3;

use super::body_gather::Members;
use super::joint_rows::{Form, Rows};
use super::lanes::{Lanes, Lanes3, flushed, put};
use super::pairs::{Lever, Pairs};
use super::solver_bodies::{Motion, Movers};
use super::{Softness, Sweep, Timing};
use crate::State;
use crate::joint::{JointState, MAX_JOINT_ROWS};
use crate::parallel::DisjointSlice;

#[derive(Clone, Copy, Debug, Default)]
struct WideRow {
    linear: Lanes3,
    lever: Lever,
    error: Lanes,
    /// How fast its error is about to grow by the bodies' turning alone, in metres a second squared.
    curving: Lanes,
    /// Its response to each earlier row: as a share of that row's own for a lock, and whole for any other.
    coupling: [Lanes; MAX_JOINT_ROWS - 1],
    /// Its response to itself, with the earlier locks held, and the inverse of that. Both are zero if it has none.
    response: Lanes,
    mass: Lanes,
    /// Any response below this is rounding.
    least: Lanes,
    impulse: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JointBundle {
    pub members: Members,
    pub form: Form,
    inverse_mass: [Lanes3; 2],
    /// Only those of its form count.
    rows: [WideRow; MAX_JOINT_ROWS],
    /// The largest change of velocity that the last pass made at any lock or limit.
    pub residual: Lanes,
    /// The most impulse in a substep: of the linear locks, and of the drives.
    caps: [Lanes; 2],
    /// Of the drives. A speed motor's are both 1.
    rate: Lanes,
    firmness: Lanes,
}

pub(super) fn rows_of(link: &JointState, state: &State, movers: &Movers, substep: f32) -> (Rows, [Vec3; 2]) {
    let ends = link.ends(&state.bodies, |slot, body| movers.pose(slot, body));
    let mass = link
        .slots()
        .last()
        .filter(|_| link.is_grab)
        .map_or(0.0, |slot| state.bodies[slot.index()].blueprint.mass);
    (Rows::new(link, &ends, mass, substep), ends.arms)
}

/// Scales some impulses down together until they are within a cap.
#[inline(always)]
fn cap(impulses: &mut [Lanes], square: Lanes, most: Lanes) {
    let size = square.sqrt();
    let share = size.if_above(most, most / size, Lanes::splat(1.0));
    impulses.iter_mut().for_each(|impulse| *impulse = *impulse * share);
}

impl JointBundle {
    /// Its members must have been added.
    pub fn pack(&mut self, joints: &[JointState], movers: &Movers) {
        (self.inverse_mass, self.caps, self.rate, self.firmness) = Default::default();
        self.rows[..self.form.len()].fill(WideRow::default());
        for (lane, link) in self.members.places().map(|place| &joints[place]).enumerate() {
            self.rows
                .iter_mut()
                .zip(link.impulses)
                .for_each(|(row, impulse)| row.impulse.0[lane] = impulse);
            (0..2).for_each(|side| {
                put(
                    &mut self.inverse_mass[side],
                    lane,
                    movers.inertias[self.members.movers[side][lane].index()].inverse_mass(),
                )
            });
        }
    }

    pub fn unpack(&self, joints: &mut [JointState], timing: &Timing) {
        let rows = &self.rows[..self.form.len()];
        let force = rows
            .iter()
            .fold(Lanes3::default(), |sum, row| sum + row.linear * row.impulse)
            .length_squared()
            .sqrt();
        for (lane, place) in self.members.places().enumerate() {
            rows.iter()
                .zip(&mut joints[place].impulses)
                .for_each(|(row, impulse)| *impulse = flushed(row.impulse.0[lane]));
            joints[place].force = force.0[lane] * timing.per_substep;
        }
    }

    /// Works the rows out for the bodies as they now stand.
    pub fn prepare(&mut self, state: &State, movers: &Movers, substep: f32) {
        for (lane, link) in self.members.places().map(|place| &state.joints[place]).enumerate() {
            let ((made, arms), pair) = (
                rows_of(link, state, movers, substep),
                self.members.movers.map(|it| it[lane]),
            );
            let inertias = pair.map(|mover| &movers.inertias[mover.index()]);
            let [first, second] = [0, 1].map(|side| {
                let spin = Vec3::of_quad(movers.motions[pair[side].index()].spin);
                // It fades for a spin that a substep cannot follow, where it would feed on itself.
                spin.cross(spin.cross(arms[side])) * (1.0 / (spin.length_squared() * substep * substep).max(1.0))
            });
            for (wide, row) in self.rows.iter_mut().zip(made.rows.iter()) {
                put(&mut wide.linear, lane, row.linear);
                wide.lever.set(lane, row.angular, inertias);
                wide.least.0[lane] = 1e-9
                    * (0..2)
                        .map(|side| inertias[side].ease(row.linear, row.angular[side]))
                        .sum::<f32>();
                (wide.error.0[lane], wide.curving.0[lane]) = (row.error, row.linear.dot(second - first));
            }
            let spring = made.drive.spring.unwrap_or(Softness {
                rate: 1.0,
                firmness: 1.0,
            });
            (self.rate.0[lane], self.firmness.0[lane]) = (spring.rate, spring.firmness);
            self.caps[0].0[lane] = link.settings.max_force.unwrap_or(f32::MAX) * substep;
            self.caps[1].0[lane] = made.drive.cap * substep;
        }
        self.eliminate();
    }

    fn eliminate(&mut self) {
        let rows = &mut self.rows[..self.form.len()];
        let (zero, inverse_mass) = (Lanes::ZERO, self.inverse_mass[0] + self.inverse_mass[1]);
        for place in 0..rows.len() {
            let (earlier, [row, ..]) = rows.split_at_mut(place) else {
                return;
            };
            let response =
                |other: &WideRow| inverse_mass.scale(row.linear).dot(other.linear) + row.lever.response(&other.lever);
            let (whole, mut left) = (response(row), [zero; MAX_JOINT_ROWS - 1]);
            for (before, other) in earlier.iter().enumerate() {
                let through_locks = (0..before.min(self.form.locks)).map(|lock| left[lock] * other.coupling[lock]);
                left[before] = through_locks.fold(response(other), |rest, part| rest - part);
            }
            let mut own = whole;
            row.coupling[..place].copy_from_slice(&left[..place]);
            for (lock, other) in earlier.iter().enumerate().take(self.form.locks) {
                row.coupling[lock] = left[lock] * other.mass;
                own = own - left[lock] * row.coupling[lock];
            }
            // What is left of a row that others already hold, or that a planar body cannot move in, is rounding.
            row.response = own.if_above((whole * Lanes::splat(2e-6)).max(row.least), own, zero);
            row.mass = row.response.if_above(zero, Lanes::splat(1.0) / own, zero);
        }
    }

    #[inline(always)]
    fn apply(&self, pairs: &mut Pairs, rows: &[WideRow], impulses: impl Iterator<Item = Lanes>) {
        let mut linear = Lanes3::default();
        for (row, impulse) in rows.iter().zip(impulses) {
            row.lever.apply(&mut pairs.spins, impulse);
            linear += row.linear * impulse;
        }
        pairs.velocities[0] -= self.inverse_mass[0].scale(linear);
        pairs.velocities[1] += self.inverse_mass[1].scale(linear);
    }

    pub fn sweep(&mut self, motions: &DisjointSlice<Motion>, sweep: &Sweep) {
        match sweep {
            Sweep::Forget => self.rows.iter_mut().for_each(|row| row.impulse = Lanes::ZERO),
            Sweep::Warm => {
                let (mut pairs, rows) = (Pairs::read(&self.members, motions), &self.rows[..self.form.len()]);
                self.apply(&mut pairs, rows, rows.iter().map(|row| row.impulse));
                pairs.write(&self.members, motions);
            }
            Sweep::Solve(timing, [soft, _]) => self.solve(motions, timing, soft),
            Sweep::Relax(timing) => self.solve(motions, timing, &Softness::RIGID),
        }
    }

    fn solve(&mut self, motions: &DisjointSlice<Motion>, timing: &Timing, soft: &Softness) {
        let (mut pairs, relaxing, zero) = (Pairs::read(&self.members, motions), soft.rate == 0.0, Lanes::ZERO);
        let rows = &self.rows[..self.form.len()];
        let (locks, limits, count) = (self.form.locks, self.form.locks + self.form.drives, rows.len());
        let (passing, rate) = (pairs.velocities[1] - pairs.velocities[0], Lanes::splat(soft.rate));
        let lead = Lanes::splat(if relaxing { 0.0 } else { 0.5 / timing.per_substep });
        let [mut errors, mut impulses] = [[zero; MAX_JOINT_ROWS]; 2];
        // What the locks take out of their errors. Being soft, they leave some, and give back some of what they held.
        let (mut mended, firmness) = ([zero; MAX_JOINT_ROWS], Lanes::splat(soft.firmness));
        for (place, row) in rows.iter().enumerate() {
            let bias = match place {
                // Aiming along the arc, and not along its tangent, keeps a swing from losing energy.
                _ if place < locks => row.error * rate + row.curving * lead,
                _ if place < limits => row.error * self.rate,
                _ => row.error * row.error.if_above(zero, Lanes::splat(timing.per_substep), rate),
            };
            let own = row.linear.dot(passing) + row.lever.measure(&pairs.spins) + bias;
            let taken = if place < locks { &errors } else { &mended };
            errors[place] = (0..place.min(locks)).fold(own, |rest, lock| rest - row.coupling[lock] * taken[lock]);
            if place < locks {
                let held = rows[place + 1..locks]
                    .iter()
                    .fold(row.impulse, |sum, it| sum + it.coupling[place] * it.impulse);
                mended[place] = errors[place] * firmness + held * row.response * (Lanes::splat(1.0) - firmness);
            }
            impulses[place] = row.impulse;
        }
        if count > locks {
            (0..2).for_each(|_| self.settle(rows, &mut errors, &mut impulses, relaxing));
        }
        for lock in (0..locks).rev() {
            let later =
                (lock + 1..count).map(|other| rows[other].coupling[lock] * (impulses[other] - rows[other].impulse));
            impulses[lock] = later.fold(impulses[lock] - rows[lock].mass * mended[lock], |rest, part| {
                rest - part
            });
        }
        let holding = (0..locks)
            .chain(limits..count)
            .fold(Lanes3::default(), |sum, it| sum + rows[it].linear * impulses[it]);
        cap(&mut impulses[..locks], holding.length_squared(), self.caps[0]);
        cap(&mut impulses[limits..count], holding.length_squared(), self.caps[0]);
        self.apply(
            &mut pairs,
            rows,
            rows.iter().zip(impulses).map(|(row, impulse)| impulse - row.impulse),
        );
        pairs.write(&self.members, motions);
        let mut residual = zero;
        for (place, (row, impulse)) in self.rows[..count].iter_mut().zip(impulses).enumerate() {
            let change = impulse - std::mem::replace(&mut row.impulse, impulse);
            if !(locks..limits).contains(&place) {
                residual = residual.max(row.mass.if_above(zero, change.max(-change) / row.mass, zero));
            }
        }
        self.residual = residual;
    }

    /// Gauss-Seidel over the drives and then the limits, so that a limit has the last word.
    fn settle(
        &self,
        rows: &[WideRow],
        errors: &mut [Lanes; MAX_JOINT_ROWS],
        impulses: &mut [Lanes; MAX_JOINT_ROWS],
        relaxing: bool,
    ) {
        let (locks, limits, zero, one) = (
            self.form.locks,
            self.form.locks + self.form.drives,
            Lanes::ZERO,
            Lanes::splat(1.0),
        );
        let mut set = |errors: &mut [Lanes; MAX_JOINT_ROWS], place: usize, wanted: &dyn Fn(Lanes, Lanes) -> Lanes| {
            let impulse = wanted(impulses[place], errors[place]);
            let change = impulse - std::mem::replace(&mut impulses[place], impulse);
            for other in locks..rows.len() {
                errors[other] = errors[other]
                    + change
                        * if other == place {
                            rows[place].response
                        } else {
                            rows[other.max(place)].coupling[other.min(place)]
                        };
            }
            impulse
        };
        let mut drives = [zero; MAX_JOINT_ROWS];
        for place in locks..limits {
            drives[place] = set(errors, place, &|old, error| {
                let wanted = (old - rows[place].mass * error) * self.firmness;
                // A spring has pushed once in this substep already.
                if relaxing {
                    one.if_above(self.firmness, old, wanted)
                } else {
                    wanted
                }
            });
        }
        let square = drives.iter().fold(zero, |sum, impulse| sum + *impulse * *impulse);
        cap(&mut drives, square, self.caps[1]);
        (locks..limits).for_each(|place| _ = set(errors, place, &|_, _| drives[place]));
        (limits..rows.len())
            .for_each(|place| _ = set(errors, place, &|old, error| (old - rows[place].mass * error).max(zero)));
    }
}
