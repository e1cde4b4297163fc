//! Solves general joints. A joint's locks are solved together and exactly, and its drives and limits by projected
//! Gauss-Seidel on what the locks leave free.
//!
//! [`joint_prepare`](super::joint_prepare) defines `L`, `D` and `S`; subscript 1 is the locks and 2 the other rows. With
//! the velocity errors `e = J v + bias`, the impulses `λ`, and the locks' `mass_scale` `s`, a pass has three parts:
//!
//! ```text
//! forward substitution    c = s L₁⁻¹ e₁ + (1 - s) D L₁ᵀ λ₁
//! Gauss-Seidel            S Δλ₂ = -(e₂ - L₂ c), within the drives' and the limits' bounds
//! back substitution       L₁ᵀ Δλ₁ = -D⁻¹ c - L₂ᵀ Δλ₂
//! ```
//!
//! `c` is the correction that the locks make. Being soft, they leave some error, and give back some of their impulse.

use feelwright_math::Vec3;
use feelwright_math::wide::Lanes;

use super::body_gather::BatchBodies;
use super::joint_batch::{JointBatch, WideRow};
use super::softness::Softness;
use super::step_params::{Stage, StepParams};
use crate::joint::MAX_JOINT_ROWS;

/// How many times a pass goes round one joint's drives and limits. Chosen by trial.
const INNER_ITERATIONS: usize = 2;

/// The velocities of both sides of a batch.
#[derive(Default)]
struct Velocities {
    linear: [Vec3<Lanes>; 2],
    angular: [Vec3<Lanes>; 2],
}

impl Velocities {
    #[inline(always)]
    fn gather(bodies: &BatchBodies) -> Self {
        let mut velocities = Self::default();
        for lane in 0..bodies.pairs().len() {
            for side in 0..2 {
                let motion = bodies.motion(side, lane);
                velocities.linear[side].set_lane(lane, Vec3::of_quad(motion.velocity));
                velocities.angular[side].set_lane(lane, Vec3::of_quad(motion.angular_velocity));
            }
        }
        velocities
    }

    #[inline(always)]
    fn scatter(&self, bodies: &BatchBodies) {
        for lane in 0..bodies.pairs().len() {
            for side in 0..2 {
                let linear = self.linear[side].lane(lane).quad(0.0);
                let angular = self.angular[side].lane(lane).quad(0.0);
                bodies.set_velocity(side, lane, linear, angular);
            }
        }
    }
}

/// The working values of one pass, by row.
#[derive(Default)]
struct RowValues {
    /// The velocity errors, with the locks eliminated.
    errors: [Lanes; MAX_JOINT_ROWS],
    /// Each lock's correction `c`.
    corrections: [Lanes; MAX_JOINT_ROWS],
    /// The new impulses.
    impulses: [Lanes; MAX_JOINT_ROWS],
}

impl RowValues {
    /// The impulse that would bring a drive's or a limit's error to zero.
    #[inline(always)]
    fn rigid_impulse(&self, rows: &[WideRow], index: usize) -> Lanes {
        self.impulses[index] - rows[index].mass * self.errors[index]
    }

    /// Sets a drive's or a limit's impulse, and updates the errors of all the rows after the locks.
    #[inline(always)]
    fn set_impulse(&mut self, rows: &[WideRow], locks: usize, index: usize, impulse: Lanes) {
        let change = impulse - self.impulses[index];
        self.impulses[index] = impulse;

        // `S` is symmetric, and each row holds its terms up to the diagonal.
        for other in locks..rows.len() {
            let response = if other == index {
                rows[index].response
            } else {
                rows[other.max(index)].coupling[other.min(index)]
            };
            self.errors[other] = self.errors[other] + change * response;
        }
    }
}

/// Scales impulses down together, so that a length whose square is given comes within `max`.
#[inline(always)]
fn scale_to_max(impulses: &mut [Lanes], length_squared: Lanes, max: Lanes) {
    let length = length_squared.sqrt();
    let scale = length.if_above(max, max / length, Lanes::ONE);
    for impulse in impulses {
        *impulse = *impulse * scale;
    }
}

impl JointBatch {
    pub fn run_stage(&mut self, stage: Stage, bodies: &BatchBodies, step: &StepParams) {
        match stage {
            Stage::ClearImpulses => {
                for row in &mut self.rows {
                    row.impulse = Lanes::ZERO;
                }
            }
            Stage::WarmStart => {
                let mut velocities = Velocities::gather(bodies);
                self.apply_impulses(&mut velocities, self.rows.iter().map(|row| row.impulse));
                velocities.scatter(bodies);
            }
            Stage::Solve => self.solve(bodies, step, &step.joint_softness),
            Stage::Relax => self.solve(bodies, step, &Softness::RIGID),
        }
    }

    #[inline(always)]
    fn used_rows(&self) -> &[WideRow] {
        &self.rows[..self.counts.total()]
    }

    /// Applies an impulse along each row.
    #[inline(always)]
    fn apply_impulses(&self, velocities: &mut Velocities, impulses: impl Iterator<Item = Lanes>) {
        let mut linear = Vec3::<Lanes>::default();
        for (row, impulse) in self.used_rows().iter().zip(impulses) {
            velocities.angular[0] -= row.angular_response[0] * impulse;
            velocities.angular[1] += row.angular_response[1] * impulse;
            linear += row.linear * impulse;
        }
        velocities.linear[0] -= self.inverse_masses[0].scale(linear);
        velocities.linear[1] += self.inverse_masses[1].scale(linear);
    }

    /// Makes one pass over the batch. A pass with no bias is a relaxing one.
    fn solve(&mut self, bodies: &BatchBodies, step: &StepParams, softness: &Softness) {
        let is_relaxing = softness.bias_rate == 0.0;
        let mut velocities = Velocities::gather(bodies);

        let mut values = RowValues::default();
        self.substitute_forward(&mut values, &velocities, step, softness, is_relaxing);
        if self.counts.total() > self.counts.locks {
            for _ in 0..INNER_ITERATIONS {
                self.solve_drives(&mut values, is_relaxing);
                self.solve_limits(&mut values);
            }
        }
        self.substitute_back(&mut values);
        self.limit_holding_force(&mut values.impulses);

        let changes = self
            .rows
            .iter()
            .zip(&values.impulses)
            .map(|(row, new)| *new - row.impulse);
        self.apply_impulses(&mut velocities, changes);
        velocities.scatter(bodies);
        self.keep_impulses(&values.impulses);
    }

    /// Measures each row's velocity error, and eliminates the locks from it.
    #[inline(always)]
    fn substitute_forward(
        &self,
        values: &mut RowValues,
        velocities: &Velocities,
        step: &StepParams,
        softness: &Softness,
        is_relaxing: bool,
    ) {
        let rows = self.used_rows();
        let locks = self.counts.locks;
        let relative_velocity = velocities.linear[1] - velocities.linear[0];
        let bias_rate = Lanes::splat(softness.bias_rate);
        let mass_scale = Lanes::splat(softness.mass_scale);
        let lookahead_seconds = Lanes::splat(if is_relaxing { 0.0 } else { 0.5 / step.substep_rate });

        for (index, row) in rows.iter().enumerate() {
            let is_lock = index < locks;
            let bias = if is_lock {
                // Aiming along the chord of the anchors' arc, and not its tangent, keeps a swing from losing energy.
                row.error * bias_rate + row.centripetal * lookahead_seconds
            } else if index < self.counts.first_limit() {
                row.error * self.drive_bias_rate
            } else {
                // A limit is speculative: the joint may use up its room within the substep, and no more.
                row.error
                    * row
                        .error
                        .if_above(Lanes::ZERO, Lanes::splat(step.substep_rate), bias_rate)
            };
            let angular_speed = row.angular[1].dot(velocities.angular[1]) - row.angular[0].dot(velocities.angular[0]);
            let mut error = row.linear.dot(relative_velocity) + angular_speed + bias;

            // Among the locks this solves with `L₁`. The other rows lose what the locks will really correct.
            let eliminated = if is_lock { &values.errors } else { &values.corrections };
            for (coupling, lock) in row.coupling.iter().zip(eliminated).take(index.min(locks)) {
                error = error - *coupling * *lock;
            }
            values.errors[index] = error;
            values.impulses[index] = row.impulse;

            if is_lock {
                // This is the row's term of `L₁ᵀ λ₁`.
                let mut held = row.impulse;
                for later in &rows[index + 1..locks] {
                    held = held + later.coupling[index] * later.impulse;
                }
                values.corrections[index] = error * mass_scale + held * row.response * (Lanes::ONE - mass_scale);
            }
        }
    }

    #[inline(always)]
    fn solve_drives(&self, values: &mut RowValues, is_relaxing: bool) {
        let rows = self.used_rows();
        let locks = self.counts.locks;
        let drives = locks..self.counts.first_limit();

        // Solve each drive with no bound on its force.
        let mut impulses = [Lanes::ZERO; MAX_JOINT_ROWS];
        let mut length_squared = Lanes::ZERO;
        for index in drives.clone() {
            let mut impulse = values.rigid_impulse(rows, index) * self.drive_mass_scale;
            if is_relaxing {
                // A spring, whose mass scale is under 1, has already acted once in this substep.
                impulse = Lanes::ONE.if_above(self.drive_mass_scale, values.impulses[index], impulse);
            }
            values.set_impulse(rows, locks, index, impulse);
            impulses[index] = impulse;
            length_squared = length_squared + impulse * impulse;
        }

        // The bound is on all the drives together, so that a ball joint's motor is as strong about any axis.
        scale_to_max(&mut impulses[drives.clone()], length_squared, self.max_drive_impulse);
        for index in drives {
            values.set_impulse(rows, locks, index, impulses[index]);
        }
    }

    /// The limits are solved after the drives, so that a limit has the last word.
    #[inline(always)]
    fn solve_limits(&self, values: &mut RowValues) {
        let rows = self.used_rows();
        for index in self.counts.first_limit()..rows.len() {
            let impulse = values.rigid_impulse(rows, index).max(Lanes::ZERO);
            values.set_impulse(rows, self.counts.locks, index, impulse);
        }
    }

    /// Finds the locks' impulses, from the last lock to the first.
    #[inline(always)]
    fn substitute_back(&self, values: &mut RowValues) {
        let rows = self.used_rows();
        for lock in (0..self.counts.locks).rev() {
            let mut impulse = values.impulses[lock] - rows[lock].mass * values.corrections[lock];
            for (later, new) in rows.iter().zip(&values.impulses).skip(lock + 1) {
                impulse = impulse - later.coupling[lock] * (*new - later.impulse);
            }
            values.impulses[lock] = impulse;
        }
    }

    /// Keeps the linear force of the locks and limits within the joint's `max_force`.
    #[inline(always)]
    fn limit_holding_force(&self, impulses: &mut [Lanes; MAX_JOINT_ROWS]) {
        let locks = 0..self.counts.locks;
        let limits = self.counts.first_limit()..self.counts.total();

        let mut linear = Vec3::<Lanes>::default();
        for index in locks.clone().chain(limits.clone()) {
            linear += self.rows[index].linear * impulses[index];
        }

        let length_squared = linear.length_squared();
        scale_to_max(&mut impulses[locks], length_squared, self.max_holding_impulse);
        scale_to_max(&mut impulses[limits], length_squared, self.max_holding_impulse);
    }

    /// Stores the new impulses, and the residual of the pass.
    #[inline(always)]
    fn keep_impulses(&mut self, impulses: &[Lanes; MAX_JOINT_ROWS]) {
        let drives = self.counts.locks..self.counts.first_limit();
        let rows = &mut self.rows[..self.counts.total()];

        let mut residual = Lanes::ZERO;
        for (index, (row, &impulse)) in rows.iter_mut().zip(impulses).enumerate() {
            let change = impulse - row.impulse;
            row.impulse = impulse;

            // A drive's impulse is meant to change, so it says nothing about convergence.
            if !drives.contains(&index) {
                let speed_change = change.max(-change) / row.mass;
                residual = residual.max(row.mass.if_above(Lanes::ZERO, speed_change, Lanes::ZERO));
            }
        }
        self.residual = residual;
    }
}
