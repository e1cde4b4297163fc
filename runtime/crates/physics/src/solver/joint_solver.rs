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
use feelwright_math::wide::{Lanes, Simd, Stored, Wide};

use super::body_gather::{BatchBodies, PairMotion};
use super::joint_batch::{JointBatch, WideRow};
use super::softness::Softness;
use super::step_params::{Stage, StepParams};
use crate::joint::MAX_JOINT_ROWS;

/// How many times a pass goes round one joint's drives and limits. Chosen by trial.
const INNER_ITERATIONS: usize = 2;

/// A number for each row of a batch.
type ByRow<S> = [Wide<S>; MAX_JOINT_ROWS];

/// The working values of one pass.
struct RowValues<S: Simd> {
    simd: S,
    /// The velocity errors, with the locks eliminated.
    errors: ByRow<S>,
    /// Each lock's correction `c`.
    corrections: ByRow<S>,
    /// The new impulses.
    impulses: ByRow<S>,
}

impl<S: Simd> RowValues<S> {
    /// The impulse that would bring a drive's or a limit's error to zero.
    #[inline(always)]
    fn rigid_impulse(&self, rows: &[WideRow], index: usize) -> Wide<S> {
        self.impulses[index] - self.errors[index] * rows[index].mass
    }

    /// Sets a drive's or a limit's impulse, and updates the errors of all the rows after the locks.
    #[inline(always)]
    fn set_impulse(&mut self, rows: &[WideRow], locks: usize, index: usize, impulse: Wide<S>) {
        let change = impulse - self.impulses[index];
        self.impulses[index] = impulse;

        // `S` is symmetric, and each row holds its terms up to the diagonal.
        for earlier in locks..index {
            self.errors[earlier] += change * rows[index].coupling[earlier];
        }
        self.errors[index] += change * rows[index].response;
        for (error, later) in self.errors.iter_mut().zip(rows).skip(index + 1) {
            *error += change * later.coupling[index];
        }
    }
}

/// Scales impulses down together, so that a length whose square is given comes within `max`.
#[inline(always)]
fn scale_to_max<S: Simd>(impulses: &mut [Wide<S>], length_squared: Wide<S>, max: Wide<S>) {
    let length = length_squared.sqrt();
    let scale = length.if_above(max, max / length, max.like(1.0));
    for impulse in impulses {
        *impulse = *impulse * scale;
    }
}

impl JointBatch {
    #[inline(always)]
    pub fn run_stage<S: Simd>(&mut self, simd: S, stage: Stage, bodies: &BatchBodies, step: &StepParams) {
        let mut velocities = bodies.gather_velocities(simd);
        let zeros = [Wide::splat(simd, 0.0); MAX_JOINT_ROWS];
        let mut changes = zeros;

        match stage {
            Stage::ClearImpulses => {
                for row in &mut self.rows {
                    row.impulse = Lanes::ZERO;
                }
                return;
            }
            Stage::WarmStart => {
                for (change, row) in changes.iter_mut().zip(self.used_rows()) {
                    *change = row.impulse.on(simd);
                }
            }
            Stage::Solve | Stage::Relax => {
                let softness = if matches!(stage, Stage::Solve) {
                    step.joint_softness
                } else {
                    Softness::RIGID
                };
                let mut values = RowValues {
                    simd,
                    errors: zeros,
                    corrections: zeros,
                    impulses: zeros,
                };
                self.solve(&mut values, &velocities, step, softness);

                let rows = &mut self.rows[..self.counts.total()];
                for ((row, change), impulse) in rows.iter_mut().zip(&mut changes).zip(&values.impulses) {
                    *change = *impulse - row.impulse;
                    row.impulse.set(*impulse);
                }
            }
        }

        self.apply_impulses(simd, &mut velocities, &changes);
        bodies.scatter_velocities(&velocities);
    }

    /// Applies an impulse along each row.
    #[inline(always)]
    fn apply_impulses<S: Simd>(&self, simd: S, velocities: &mut PairMotion<S>, impulses: &ByRow<S>) {
        for (row, &impulse) in self.used_rows().iter().zip(impulses) {
            let [first, second] = row.angular_response.on(simd);
            velocities.angular[0] -= first * impulse;
            velocities.angular[1] += second * impulse;
        }

        let mut linear = Vec3::all(simd, Vec3::ZERO);
        for (row, &impulse) in self.rows[..self.linear_rows].iter().zip(impulses) {
            linear += row.linear.on(simd) * impulse;
        }
        let [first, second] = self.inverse_masses.on(simd);
        velocities.linear[0] -= first.scale(linear);
        velocities.linear[1] += second.scale(linear);
    }

    /// Finds the impulses of one pass over the batch. A pass with no bias is a relaxing one.
    #[inline(always)]
    fn solve<S: Simd>(
        &self,
        values: &mut RowValues<S>,
        velocities: &PairMotion<S>,
        step: &StepParams,
        softness: Softness,
    ) {
        let is_relaxing = softness.bias_rate == 0.0;
        self.substitute_forward(values, velocities, step, softness, is_relaxing);
        for _ in 0..INNER_ITERATIONS {
            if self.counts.drives > 0 {
                self.solve_drives(values, is_relaxing);
            }
            self.solve_limits(values);
        }
        self.substitute_back(values);
        if self.has_max_force {
            self.limit_holding_force(values);
        }
    }

    /// Measures each row's velocity error, and eliminates the locks from it.
    #[inline(always)]
    fn substitute_forward<S: Simd>(
        &self,
        values: &mut RowValues<S>,
        velocities: &PairMotion<S>,
        step: &StepParams,
        softness: Softness,
        is_relaxing: bool,
    ) {
        let simd = values.simd;
        let rows = self.used_rows();
        let locks = self.counts.locks;
        let relative_velocity = velocities.linear[1] - velocities.linear[0];
        let bias_rate = Wide::splat(simd, softness.bias_rate);
        let lookahead_seconds = if is_relaxing { 0.0 } else { 0.5 / step.substep_rate };

        for (index, row) in rows.iter().enumerate() {
            let is_lock = index < locks;
            let is_linear = index < self.linear_rows;
            let position_error = row.error.on(simd);
            let bias = if is_lock && is_linear {
                // Aiming along the chord of the anchors' arc, and not its tangent, keeps a swing from losing energy.
                position_error * bias_rate + row.centripetal.on(simd) * lookahead_seconds
            } else if is_lock {
                position_error * bias_rate
            } else if index < self.counts.first_limit() {
                position_error * self.drive_bias_rate
            } else {
                // A limit is speculative: the joint may use up its room within the substep, and no more.
                position_error
                    * position_error.if_above(bias_rate.like(0.0), bias_rate.like(step.substep_rate), bias_rate)
            };

            let [first, second] = row.angular.on(simd);
            let mut speed = second.dot(velocities.angular[1]) - first.dot(velocities.angular[0]);
            if is_linear {
                speed += row.linear.on(simd).dot(relative_velocity);
            }
            let mut error = speed + bias;

            // Among the locks this solves with `L₁`. The other rows lose what the locks will really correct.
            let eliminated = if is_lock { &values.errors } else { &values.corrections };
            for (coupling, lock) in row.coupling[..index.min(locks)].iter().zip(eliminated) {
                error = error - *lock * *coupling;
            }
            values.errors[index] = error;
            values.impulses[index] = row.impulse.on(simd);

            if is_lock {
                // This is the row's term of `L₁ᵀ λ₁`.
                let mut held = row.impulse.on(simd);
                for later in &rows[index + 1..locks] {
                    held += later.coupling[index].on(simd) * later.impulse;
                }
                values.corrections[index] =
                    error * softness.mass_scale + held * row.response * (1.0 - softness.mass_scale);
            }
        }
    }

    #[inline(always)]
    fn solve_drives<S: Simd>(&self, values: &mut RowValues<S>, is_relaxing: bool) {
        let simd = values.simd;
        let rows = self.used_rows();
        let locks = self.counts.locks;
        let drives = locks..self.counts.first_limit();
        let mass_scale = self.drive_mass_scale.on(simd);

        // Solve each drive with no bound on its force.
        let mut length_squared = mass_scale.like(0.0);
        for index in drives.clone() {
            let mut impulse = values.rigid_impulse(rows, index) * mass_scale;
            if is_relaxing {
                // A spring, whose mass scale is under 1, has already acted once in this substep.
                impulse = impulse.like(1.0).if_above(mass_scale, values.impulses[index], impulse);
            }
            values.set_impulse(rows, locks, index, impulse);
            length_squared += impulse * impulse;
        }

        // The bound is on all the drives together, so that a ball joint's motor is as strong about any axis.
        let mut scale = [mass_scale.like(1.0)];
        scale_to_max(&mut scale, length_squared, self.max_drive_impulse.on(simd));
        for index in drives {
            values.set_impulse(rows, locks, index, values.impulses[index] * scale[0]);
        }
    }

    /// The limits are solved after the drives, so that a limit has the last word.
    #[inline(always)]
    fn solve_limits<S: Simd>(&self, values: &mut RowValues<S>) {
        let rows = self.used_rows();
        let zero = Wide::splat(values.simd, 0.0);
        for index in self.counts.first_limit()..rows.len() {
            let impulse = values.rigid_impulse(rows, index);
            values.set_impulse(rows, self.counts.locks, index, impulse.if_above(zero, impulse, zero));
        }
    }

    /// Finds the locks' impulses, from the last lock to the first.
    #[inline(always)]
    fn substitute_back<S: Simd>(&self, values: &mut RowValues<S>) {
        let rows = self.used_rows();
        for lock in (0..self.counts.locks).rev() {
            let mut impulse = values.impulses[lock] - values.corrections[lock] * rows[lock].mass;
            for (later, new) in rows[lock + 1..].iter().zip(&values.impulses[lock + 1..]) {
                impulse = impulse - (*new - later.impulse) * later.coupling[lock];
            }
            values.impulses[lock] = impulse;
        }
    }

    /// Keeps the linear force of the locks and limits within the joint's `max_force`.
    #[inline(always)]
    fn limit_holding_force<S: Simd>(&self, values: &mut RowValues<S>) {
        let simd = values.simd;
        let drives = self.counts.locks..self.counts.first_limit();

        let mut linear = Vec3::all(simd, Vec3::ZERO);
        for (index, row) in self.rows[..self.linear_rows].iter().enumerate() {
            if !drives.contains(&index) {
                linear += row.linear.on(simd) * values.impulses[index];
            }
        }

        let length_squared = linear.length_squared();
        let max = self.max_holding_impulse.on(simd);
        scale_to_max(&mut values.impulses[..drives.start], length_squared, max);
        scale_to_max(&mut values.impulses[drives.end..], length_squared, max);
    }

    /// The impulse of each row.
    pub fn impulses(&self) -> [Lanes; MAX_JOINT_ROWS] {
        std::array::from_fn(|index| self.rows[index].impulse)
    }

    /// The largest change of speed that a lane has made at any lock or limit, since its impulses were `before`.
    pub fn residual(&self, before: &[Lanes; MAX_JOINT_ROWS], lane: usize) -> f32 {
        // A drive's impulse is meant to change, so it says nothing about convergence.
        let drives = self.counts.locks..self.counts.first_limit();
        let rows = self.used_rows().iter().zip(before).enumerate();
        rows.filter(|(index, (row, _))| !drives.contains(index) && row.mass.0[lane] > 0.0)
            .map(|(_, (row, before))| (row.impulse.0[lane] - before.0[lane]).abs() / row.mass.0[lane])
            .fold(0.0, f32::max)
    }
}
