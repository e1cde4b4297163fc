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
use feelwright_math::wide::{Lanes, flushed};

use super::body_gather::BodyPairs;
use super::joint_batch::{JointBatch, WideRow};
use super::joint_rows::{JointRows, Row};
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
const MIN_RESPONSE_SHARE: f32 = 1e-9;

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

    /// A term of `K`: the change of this row's speed for a unit impulse on `other`. `inverse_mass` is the two bodies'
    /// sum.
    #[inline(always)]
    fn response_to(&self, other: &Self, inverse_mass: Vec3<Lanes>) -> Lanes {
        let linear = inverse_mass.scale(self.linear).dot(other.linear);
        let angular = self.angular[0].dot(other.angular_response[0]) + self.angular[1].dot(other.angular_response[1]);
        linear + angular
    }
}

impl JointBatch {
    /// Loads the cached impulses and the inverse masses, at the start of a tick. Colouring has set `counts`.
    pub fn load(&mut self, pairs: &BodyPairs, joints: &[JointState], inverse_masses: &[PackedInverseMass]) {
        // Unused lanes stay zero, so that they do nothing.
        self.inverse_masses = Default::default();
        self.max_holding_impulse = Lanes::ZERO;
        self.max_drive_impulse = Lanes::ZERO;
        self.drive_bias_rate = Lanes::ZERO;
        self.drive_mass_scale = Lanes::ZERO;
        self.rows[..self.counts.total()].fill(WideRow::default());

        for (lane, index) in pairs.constraints().enumerate() {
            for (row, impulse) in self.rows.iter_mut().zip(joints[index].impulses) {
                row.impulse.0[lane] = impulse;
            }
            for side in 0..2 {
                let inverse_mass = inverse_masses[pairs.body(side, lane).index()].linear();
                self.inverse_masses[side].set_lane(lane, inverse_mass);
            }
        }
    }

    /// Works out the rows for the bodies' current poses, and factors them.
    pub fn linearise(&mut self, pairs: &BodyPairs, state: &State, bodies: &SolverBodies, step: &StepParams) {
        // Joints of different kinds can share a batch, so each lane's rows are built by scalar code.
        for (lane, index) in pairs.constraints().enumerate() {
            let joint = &state.joints[index];
            let (built, arms) = current_rows(joint, state, bodies, step);
            let pair = [0, 1].map(|side| pairs.body(side, lane).index());
            let inverse_masses = pair.map(|body| &bodies.inverse_masses[body]);
            let [first, second] = [0, 1].map(|side| {
                let angular_velocity = Vec3::of_quad(bodies.motions[pair[side]].angular_velocity);
                centripetal_acceleration(angular_velocity, arms[side], step.substep_seconds)
            });

            for (wide_row, row) in self.rows.iter_mut().zip(built.rows.iter()) {
                wide_row.set_lane(lane, row, inverse_masses, second - first);
            }

            let drive_softness = built.drive.spring.unwrap_or(SPEED_MOTOR);
            self.drive_bias_rate.0[lane] = drive_softness.bias_rate;
            self.drive_mass_scale.0[lane] = drive_softness.mass_scale;
            self.max_drive_impulse.0[lane] = built.drive.max_force * step.substep_seconds;
            self.max_holding_impulse.0[lane] = joint.settings.max_force.unwrap_or(f32::MAX) * step.substep_seconds;
        }

        self.factor();
    }

    /// Finds `L`, `D` and `S`, one row at a time.
    fn factor(&mut self) {
        let locks = self.counts.locks;
        let inverse_mass = self.inverse_masses[0] + self.inverse_masses[1];
        let rows = &mut self.rows[..self.counts.total()];

        for index in 0..rows.len() {
            let (earlier, rest) = rows.split_at_mut(index);
            let row = &mut rest[0];

            // Find the row's terms of `K`, less what passes through the locks before each term's column.
            let mut reduced = [Lanes::ZERO; MAX_JOINT_ROWS - 1];
            for (column, other) in earlier.iter().enumerate() {
                let mut term = row.response_to(other, inverse_mass);
                for (through, coupling) in reduced.iter().zip(&other.coupling).take(column.min(locks)) {
                    term = term - *through * *coupling;
                }
                reduced[column] = term;
            }
            row.coupling[..index].copy_from_slice(&reduced[..index]);

            // In a lock's column, dividing by that lock's pivot gives the term of `L`.
            let diagonal = row.response_to(row, inverse_mass);
            let mut pivot = diagonal;
            for (column, lock) in earlier.iter().enumerate().take(locks) {
                row.coupling[column] = reduced[column] * lock.mass;
                pivot = pivot - reduced[column] * row.coupling[column];
            }

            // Switch the row off where its pivot is only rounding error.
            let min_pivot = (diagonal * Lanes::splat(MIN_PIVOT_SHARE)).max(row.min_response);
            row.response = pivot.if_above(min_pivot, pivot, Lanes::ZERO);
            row.mass = row.response.if_above(Lanes::ZERO, Lanes::ONE / pivot, Lanes::ZERO);
        }
    }

    /// Writes the impulses of the last substep back to the joints, with the force that they amount to.
    pub fn store_impulses(&self, pairs: &BodyPairs, joints: &mut [JointState], step: &StepParams) {
        let rows = &self.rows[..self.counts.total()];
        let mut linear_impulse = Vec3::<Lanes>::default();
        for row in rows {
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
