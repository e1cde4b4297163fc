//! Solves one cluster of simultaneous impacts, by scalar projected Gauss-Seidel with Coulomb friction.
//!
//! Each row's normal impulse `λ ≥ 0` brings its normal speed up to a target, and its friction stays within `μ λ`.
//! Newton's law can add energy when several impacts, or friction, act together, so the result is checked. If the
//! impulses `p` are scaled by `k`, and change the relative velocities from `v` to `v'`, the kinetic energy changes by:
//!
//! ```text
//! ΔE(k) = k Σ p · v + k² Σ p · (v' - v) / 2
//! ```
//!
//! Where `ΔE(1)` is positive, the impulses are scaled back to the `k` at which it is zero.

use feelwright_math::Vec3;

use super::solver_bodies::{SolverBodies, SolverIndex};
use crate::body::Slot;

/// A cluster gets this many row updates, divided into iterations, within the two bounds below. The energy check holds
/// however few it had. All three bound the cost, and were chosen by trial.
const ROW_UPDATE_BUDGET: usize = 2000;
const MIN_ITERATIONS: usize = 4;
const MAX_ITERATIONS: usize = 40;
/// Iteration ends when no speed changes by more than this share of the fastest normal speed before the impact.
const CONVERGENCE_TOLERANCE: f32 = 1e-5;

/// A contact that may bounce, or support a body that does.
#[derive(Clone, Copy, Debug)]
pub(super) struct ImpactPair {
    /// An index into the world's contacts.
    pub contact: u32,
    pub bodies: [SolverIndex; 2],
    pub restitution: f32,
    /// The coefficient of kinetic friction.
    pub friction: f32,
}

impl ImpactPair {
    /// The velocity of a point of the second body, relative to a point of the first.
    pub fn relative_velocity(&self, arms: [Vec3; 2], bodies: &SolverBodies) -> Vec3 {
        let [first, second] = [0, 1].map(|side| {
            let motion = &bodies.motions[self.bodies[side].index()];
            Vec3::of_quad(motion.velocity) + Vec3::of_quad(motion.angular_velocity).cross(arms[side])
        });
        second - first
    }

    /// How far a point of the second body has moved in this tick, relative to a point of the first.
    pub fn relative_displacement(&self, arms: [Vec3; 2], bodies: &SolverBodies) -> Vec3 {
        let [first, second] = [0, 1].map(|side| {
            let motion = &bodies.motions[self.bodies[side].index()];
            Vec3::of_quad(motion.displacement) + Vec3::of_quad(motion.angular_displacement).cross(arms[side])
        });
        second - first
    }
}

/// One contact point of a cluster.
#[derive(Clone, Copy, Debug)]
pub(super) struct ImpactRow {
    pub pair: ImpactPair,
    /// The root of the cluster's set of bodies.
    pub cluster: Slot,
    /// The row's index before the rows were sorted by cluster.
    pub order: usize,
    pub arms: [Vec3; 2],
    normal: Vec3,
    /// Seconds from the start of the substep to the impact, or `None` if the point only gives support.
    pub time_of_impact: Option<f32>,
    /// The relative velocity at the start of the round.
    initial_velocity: Vec3,
    /// What free fall adds to the normal speed between the start of the substep and the impact.
    pub speed_gain: f32,
    /// The least normal speed just after the impact.
    pub target_speed: f32,
    normal_impulse: f32,
    friction_impulse: Vec3,
}

/// What an impulse does to one body.
struct VelocityChange {
    linear: Vec3,
    angular: Vec3,
}

impl ImpactRow {
    /// A row that only gives support: its target speed is zero.
    pub fn new(pair: ImpactPair, normal: Vec3, arms: [Vec3; 2], initial_velocity: Vec3) -> Self {
        Self {
            pair,
            cluster: Slot::default(),
            order: 0,
            arms,
            normal,
            time_of_impact: None,
            initial_velocity,
            speed_gain: 0.0,
            target_speed: 0.0,
            normal_impulse: 0.0,
            friction_impulse: Vec3::ZERO,
        }
    }

    pub fn normal_impulse(&self) -> f32 {
        self.normal_impulse
    }

    fn impulse(&self) -> Vec3 {
        self.normal * self.normal_impulse + self.friction_impulse
    }

    fn velocity(&self, bodies: &SolverBodies) -> Vec3 {
        self.pair.relative_velocity(self.arms, bodies)
    }

    /// What an impulse on the second body, and its opposite on the first, would do to each.
    fn response(&self, impulse: Vec3, bodies: &SolverBodies) -> [VelocityChange; 2] {
        let change = |side: usize, impulse: Vec3| {
            let inverse_mass = &bodies.inverse_masses[self.pair.bodies[side].index()];
            VelocityChange {
                linear: inverse_mass.linear().scale(impulse),
                angular: inverse_mass.angular() * self.arms[side].cross(impulse),
            }
        };
        [change(0, -impulse), change(1, impulse)]
    }

    /// The impulse along a unit direction that changes the relative speed along it by 1, or zero if none does.
    fn effective_mass(&self, direction: Vec3, bodies: &SolverBodies) -> f32 {
        let changes = self.response(direction, bodies);
        let [first, second] = [0, 1].map(|side| changes[side].linear + changes[side].angular.cross(self.arms[side]));
        let response = (second - first).dot(direction);
        if response > 0.0 { 1.0 / response } else { 0.0 }
    }

    fn apply_impulse(&self, impulse: Vec3, bodies: &mut SolverBodies) {
        for (body, change) in self.pair.bodies.into_iter().zip(self.response(impulse, bodies)) {
            if bodies.is_dynamic(body) {
                let motion = &mut bodies.motions[body.index()];
                motion.velocity = (Vec3::of_quad(motion.velocity) + change.linear).quad(0.0);
                motion.angular_velocity = (Vec3::of_quad(motion.angular_velocity) + change.angular).quad(0.0);
            }
        }
    }

    /// Brings the normal speed up to its target, and returns the size of the change of speed.
    fn solve_normal(&mut self, bodies: &mut SolverBodies) -> f32 {
        let shortfall = self.target_speed - self.speed_gain - self.velocity(bodies).dot(self.normal);
        let mass = self.effective_mass(self.normal, bodies);
        let impulse = (self.normal_impulse + mass * shortfall).max(0.0);

        let change = impulse - self.normal_impulse;
        self.normal_impulse = impulse;
        self.apply_impulse(self.normal * change, bodies);
        change.abs() / mass.max(f32::MIN_POSITIVE)
    }

    /// Opposes the slip as far as friction allows, and returns the size of the change of speed.
    fn solve_friction(&mut self, bodies: &mut SolverBodies) -> f32 {
        let velocity = self.velocity(bodies);
        let slip = velocity - self.normal * velocity.dot(self.normal);
        let mass = self.effective_mass(slip.normalized().unwrap_or(Vec3::ZERO), bodies);

        // Clamp to the friction cone.
        let limit = self.pair.friction * self.normal_impulse;
        let mut impulse = self.friction_impulse - slip * mass;
        if impulse.length() > limit {
            impulse = impulse * (limit / impulse.length());
        }

        let change = impulse - self.friction_impulse;
        self.friction_impulse = impulse;
        self.apply_impulse(change, bodies);
        if mass > 0.0 { change.length() / mass } else { 0.0 }
    }
}

/// Changes the velocities of a cluster's bodies to those after the impact.
pub(super) fn solve_cluster(rows: &mut [ImpactRow], bodies: &mut SolverBodies) {
    iterate(rows, bodies);

    // The whole cluster bounces at the time of its first impact.
    let scale = energy_conserving_scale(rows, bodies);
    let time = rows
        .iter()
        .filter_map(|row| row.time_of_impact)
        .fold(f32::MAX, f32::min);
    for row in rows {
        // Take back the part of the impulse that would add energy.
        row.apply_impulse(row.impulse() * (scale - 1.0), bodies);

        // The new velocities will be integrated over the whole substep, so withhold the motion before the impact.
        let early_motion = row.response(row.impulse() * (scale * time), bodies);
        for (body, motion) in row.pair.bodies.into_iter().zip(early_motion) {
            bodies.withhold(body, motion.linear, motion.angular);
        }
        row.normal_impulse *= scale;
    }
}

/// Runs Gauss-Seidel until it converges or its budget is spent.
fn iterate(rows: &mut [ImpactRow], bodies: &mut SolverBodies) {
    let fastest = rows
        .iter()
        .map(|row| row.initial_velocity.dot(row.normal).abs())
        .fold(0.0, f32::max);
    let iterations = (ROW_UPDATE_BUDGET / rows.len()).clamp(MIN_ITERATIONS, MAX_ITERATIONS);

    for _ in 0..iterations {
        // All the normal impulses come first, because they set the limits of friction.
        let mut largest_change = 0.0f32;
        for row in rows.iter_mut() {
            largest_change = largest_change.max(row.solve_normal(bodies));
        }
        for row in rows.iter_mut() {
            largest_change = largest_change.max(row.solve_friction(bodies));
        }

        if largest_change <= CONVERGENCE_TOLERANCE * fastest {
            break;
        }
    }
}

/// The largest share of the applied impulses, up to 1, that adds no kinetic energy.
fn energy_conserving_scale(rows: &[ImpactRow], bodies: &SolverBodies) -> f32 {
    // These are the coefficients of `k` and of `k²` in `ΔE`.
    let mut linear = 0.0;
    let mut quadratic = 0.0;
    for row in rows {
        let velocity_at_impact = row.initial_velocity + row.normal * row.speed_gain;
        linear += row.impulse().dot(velocity_at_impact);
        quadratic += 0.5 * row.impulse().dot(row.velocity(bodies) - row.initial_velocity);
    }

    if linear + quadratic > 0.0 {
        (-linear / quadratic).max(0.0)
    } else {
        1.0
    }
}
