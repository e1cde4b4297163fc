//! Builds a batch of general joints from the world's joints, factors it in every substep, and stores its impulses.
//!
//! A joint's response `K = J M⁻¹ Jᵀ` is split into its locks (1), and its drives and limits (2). The locks are
//! eliminated by an LDLᵀ factorisation, which leaves the Schur complement `S` for the other rows:
//!
//! ```text
//! K₁₁ = L₁ D L₁ᵀ        K₂₁ = L₂ D L₁ᵀ        S = K₂₂ - L₂ D L₂ᵀ
//! ```
//!
//! `S` is the response of the joint as it really moves, so a motor on a hinge feels the inertia about the hinge.

use feelwright_math::Vec3;
use feelwright_math::wide::{Lanes, Simd, Stored, Wide, flushed};

use super::body_gather::BodyPairs;
use super::joint_batch::{JointBatch, WideRow};
use super::joint_rows::{Drive, JointRows, Row};
use super::pivot_rows::Pivots;
use super::softness::Softness;
use super::solver_bodies::{PackedInverseMass, SolverBodies};
use super::step_params::StepParams;
use crate::State;
use crate::joint::{JointState, MAX_JOINT_ROWS};

/// If elimination leaves less than this share of a row's response, the other rows already hold that direction, and what
/// is left is rounding error. It is about 16 times `f32::EPSILON`.
pub(super) const MIN_PIVOT_SHARE: f32 = 2e-6;
/// If a row has less than this share of the response that the bodies have in their easiest direction, they cannot move
/// along it, as a planar body cannot leave its plane. Chosen by trial.
pub(super) const MIN_RESPONSE_SHARE: f32 = 1e-9;

/// A speed motor's error is already a speed, and the motor is rigid up to its maximum force.
const SPEED_MOTOR: Softness = Softness {
    bias_rate: 1.0,
    mass_scale: 1.0,
};

/// Returns a joint's rows at the bodies' current poses, and the arm from each centre of mass to its anchor.
pub(super) fn current_rows(
    joint: &JointState,
    state: &State,
    bodies: &SolverBodies,
    step: &StepParams,
) -> (JointRows, [Vec3; 2]) {
    let ends = joint.ends(&state.bodies, |slot, body| bodies.pose(slot, body));
    let grabbed_mass = match joint.slots().last() {
        Some(slot) if joint.is_grab => state.bodies[slot.index()].blueprint.mass,
        Some(_) | None => 0.0,
    };
    (
        JointRows::new(joint, &ends, grabbed_mass, step.substep_seconds),
        ends.arms,
    )
}

/// An anchor's centripetal acceleration, `ω × (ω × r)`. It fades beyond one radian in a substep, where it would feed
/// on itself.
#[inline]
fn centripetal_acceleration(angular_velocity: Vec3, arm: Vec3, substep_seconds: f32) -> Vec3 {
    let turn_squared = angular_velocity.length_squared() * substep_seconds * substep_seconds;
    angular_velocity.cross(angular_velocity.cross(arm)) * (1.0 / turn_squared.max(1.0))
}

impl WideRow {
    /// `centripetal` is the acceleration of the second anchor relative to the first.
    #[inline]
    fn set_lane(&mut self, lane: usize, row: &Row, inverse_masses: [&PackedInverseMass; 2], centripetal: Vec3) {
        self.linear.set_lane(lane, row.linear);
        for (side, inverse_mass) in inverse_masses.into_iter().enumerate() {
            self.angular[side].set_lane(lane, row.angular[side]);
            self.angular_response[side].set_lane(lane, inverse_mass.angular() * row.angular[side]);
        }

        let bound = |side: usize| inverse_masses[side].response_bound(row.linear, row.angular[side]);
        self.min_response.0[lane] = MIN_RESPONSE_SHARE * (bound(0) + bound(1));
        self.error.0[lane] = row.error;
        self.centripetal.0[lane] = row.linear.dot(centripetal);
    }
}

impl JointBatch {
    /// Loads what is constant through the tick, and the cached impulses. Colouring has set the class.
    pub fn load(&mut self, pairs: &BodyPairs, state: &State, inverse_masses: &[PackedInverseMass], step: &StepParams) {
        // Unused lanes stay zero, so that they do nothing.
        self.inverse_masses = Default::default();
        self.has_max_force = false;
        self.max_holding_impulse = Lanes::ZERO;
        self.max_drive_impulse = Lanes::ZERO;
        self.drive_bias_rate = Lanes::ZERO;
        self.drive_mass_scale = Lanes::ZERO;
        self.pivots = Pivots::default();
        let row_count = self.counts.total();
        for row in &mut self.rows[..row_count] {
            match self.pivot {
                Some(_) => row.impulse = Lanes::ZERO,
                None => *row = WideRow::default(),
            }
        }

        for (lane, index) in pairs.constraints().enumerate() {
            let joint = &state.joints[index];
            for (row, impulse) in self.rows[..row_count].iter_mut().zip(joint.impulses) {
                row.impulse.0[lane] = impulse;
            }
            for side in 0..2 {
                let inverse_mass = inverse_masses[pairs.body(side, lane).index()].linear();
                self.inverse_masses[side].set_lane(lane, inverse_mass);
            }

            self.has_max_force |= joint.settings.max_force.is_some();
            self.max_holding_impulse.0[lane] = joint.settings.max_force.unwrap_or(f32::MAX) * step.substep_seconds;
            if self.pivot.is_some() {
                let drive = self.pivots.load(lane, joint, pairs, state, step.substep_seconds);
                self.set_drive(lane, drive, step);
            }
        }
    }

    #[inline]
    fn set_drive(&mut self, lane: usize, drive: Drive, step: &StepParams) {
        let softness = drive.spring.unwrap_or(SPEED_MOTOR);
        self.drive_bias_rate.0[lane] = softness.bias_rate;
        self.drive_mass_scale.0[lane] = softness.mass_scale;
        self.max_drive_impulse.0[lane] = drive.max_force * step.substep_seconds;
    }

    /// Works out the rows for the bodies' current poses, and factors them.
    #[inline(always)]
    pub fn linearise<S: Simd>(
        &mut self,
        simd: S,
        pairs: &BodyPairs,
        state: &State,
        bodies: &SolverBodies,
        step: &StepParams,
    ) {
        match self.pivot {
            Some(layout) => self
                .pivots
                .build_rows(simd, layout, &mut self.rows, (pairs, bodies), step.substep_seconds),
            None => self.build_rows_by_lane(pairs, state, bodies, step),
        }
        self.factor(simd);
    }

    /// Joints of different kinds can share a batch, so each lane's rows are built by scalar code.
    #[inline(never)]
    fn build_rows_by_lane(&mut self, pairs: &BodyPairs, state: &State, bodies: &SolverBodies, step: &StepParams) {
        for (lane, index) in pairs.constraints().enumerate() {
            let (built, arms) = current_rows(&state.joints[index], state, bodies, step);
            let pair = [0, 1].map(|side| pairs.body(side, lane).index());
            let inverse_masses = pair.map(|body| &bodies.inverse_masses[body]);
            let [first, second] = [0, 1].map(|side| {
                let angular_velocity = Vec3::of_quad(bodies.motions[pair[side]].angular_velocity);
                centripetal_acceleration(angular_velocity, arms[side], step.substep_seconds)
            });

            for (wide_row, row) in self.rows.iter_mut().zip(built.rows.iter()) {
                wide_row.set_lane(lane, row, inverse_masses, second - first);
            }
            self.set_drive(lane, built.drive, step);
        }
    }

    /// A term of `K`: the change of one row's speed for a unit impulse on another, which is not a later one.
    #[inline(always)]
    fn response<S: Simd>(&self, simd: S, index: usize, column: usize) -> Wide<S> {
        let row = &self.rows[index];
        let other = &self.rows[column];
        let angular = row.angular.on(simd);
        let responses = other.angular_response.on(simd);
        let mut response = angular[0].dot(responses[0]) + angular[1].dot(responses[1]);
        if index < self.linear_rows {
            let [first, second] = self.inverse_masses.on(simd);
            response += (first + second).scale(row.linear.on(simd)).dot(other.linear.on(simd));
        }
        response
    }

    /// Finds `L`, `D` and `S`, one row at a time.
    #[inline(always)]
    fn factor<S: Simd>(&mut self, simd: S) {
        let locks = self.counts.locks;
        let zero = Wide::splat(simd, 0.0);
        let mut reduced = [zero; MAX_JOINT_ROWS - 1];

        for index in 0..self.counts.total() {
            // Find the row's terms of `K`, less what passes through the locks before each term's column.
            for column in 0..index {
                let mut term = self.response(simd, index, column);
                for (through, coupling) in reduced.iter().zip(&self.rows[column].coupling[..column.min(locks)]) {
                    term = term - *through * *coupling;
                }
                reduced[column] = term;
            }

            // In a lock's column, dividing by that lock's pivot gives the term of `L`.
            let diagonal = self.response(simd, index, index);
            let mut pivot = diagonal;
            for (column, &term) in reduced[..index].iter().enumerate() {
                let mut coupling = term;
                if column < locks {
                    coupling = term * self.rows[column].mass;
                    pivot = pivot - term * coupling;
                }
                self.rows[index].coupling[column].set(coupling);
            }

            // Switch the row off where its pivot is only rounding error.
            let row = &mut self.rows[index];
            let rounding = diagonal * MIN_PIVOT_SHARE;
            let min_response = row.min_response.on(simd);
            let response = pivot.if_above(rounding.if_above(min_response, rounding, min_response), pivot, zero);
            row.response.set(response);
            row.mass.set(response.inverse());
        }
    }

    /// Writes the impulses of the last substep back to the joints, with the force that they amount to.
    pub fn store_impulses(&self, pairs: &BodyPairs, joints: &mut [JointState], step: &StepParams) {
        let rows = self.used_rows();
        let mut linear_impulse = Vec3::<Lanes>::default();
        for row in &rows[..self.linear_rows] {
            linear_impulse += row.linear * row.impulse;
        }
        let magnitude = linear_impulse.length_squared().sqrt();

        for (lane, index) in pairs.constraints().enumerate() {
            let joint = &mut joints[index];
            for (row, impulse) in rows.iter().zip(&mut joint.impulses) {
                *impulse = flushed(row.impulse.0[lane]);
            }
            joint.force = magnitude.0[lane] * step.substep_rate;
        }
    }
}
