//! A fast path for point-to-point joints: ball joints with no limit, motor or maximum force. Chains and ropes have
//! thousands of them, so they are solved wholly in SIMD registers.
//!
//! With the arms `r`, and `[r]` the matrix of the cross product with `r`, the three rows are solved as one block:
//!
//! ```text
//! C  = (x₂ + r₂) - (x₁ + r₁)
//! K  = Σ m⁻¹ + [r]ᵀ I⁻¹ [r] = L D Lᵀ
//! λ' = mass_scale · (λ - K⁻¹ (J v + bias_rate · C + a h / 2))
//! ```
//!
//! `a` is the relative centripetal acceleration of the anchors. Relaxing drops both terms of the bias.

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide, flushed};
use feelwright_math::{Mat3, Quat, Vec3, gather, vec3};

use super::body_gather::{BatchBodies, BodyPairs, InverseMass, Wide3};
use super::joint_prepare::MIN_PIVOT_SHARE;
use super::softness::Softness;
use super::solver_bodies::{BodyInfo, PackedInverseMass, SolverIndex};
use super::step_params::{Stage, StepParams};
use super::symmetric::Symmetric;
use crate::joint::JointState;
use crate::{BallMotor, JointKind, State};

/// Whether a joint can take this fast path.
pub(super) fn is_point_joint(joint: &JointState, [a, b]: [&BodyInfo; 2]) -> bool {
    let is_free_ball = matches!(
        joint.settings.kind,
        JointKind::Ball {
            swing_limit: None,
            twist_limit: None,
            motor: BallMotor::Off,
            ..
        }
    );
    is_free_ball && !joint.is_grab && joint.settings.max_force.is_none() && !a.is_planar && !b.is_planar
}

/// Point joints, one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PointJointBatch {
    inverse_masses: [InverseMass<Lanes>; 2],
    /// Each anchor from its centre of mass, in the body's own frame. For a body that is not moving it is in world
    /// space, since such bodies share one solver body, which has no rotation.
    local_anchors: [Vec3<Lanes>; 2],
    /// The vector from the first centre of mass to the second, at the start of the tick.
    initial_offset: Vec3<Lanes>,
    /// Each anchor from its centre of mass, in world space.
    arms: [Vec3<Lanes>; 2],
    /// The position error `C`.
    error: Vec3<Lanes>,
    /// The error's acceleration from the bodies' rotation alone, in metres a second squared.
    centripetal: Vec3<Lanes>,
    /// The terms of `L` below the diagonal: yx, zx and zy.
    lower: Vec3<Lanes>,
    /// The diagonal of `D⁻¹`.
    inverse_pivots: Vec3<Lanes>,
    /// The impulse so far in this substep.
    impulse: Vec3<Lanes>,
}

/// One joint's numbers in groups of four, ready to be transposed into lanes.
#[derive(Clone, Copy, Default)]
struct PackedJoint {
    local_anchors: [Quad; 2],
    initial_offset: Quad,
    impulse: Quad,
}

impl PackedJoint {
    #[inline]
    fn new(joint: &JointState, state: &State, solver_indices: [SolverIndex; 2]) -> Self {
        // The world's side has no arm, and its centre is the anchor.
        let mut centres = joint.anchors;
        let mut local_anchors = [Vec3::ZERO; 2];
        for side in 0..2 {
            let Some(handle) = joint.bodies[side] else { continue };
            let body = &state.bodies[handle.slot.index()];
            let anchor = joint.anchors[side] - body.blueprint.collider.centre_of_mass;
            centres[side] = body.position;
            local_anchors[side] = if solver_indices[side] == SolverIndex::STATIC {
                body.rotation.rotate(anchor)
            } else {
                anchor
            };
        }

        Self {
            local_anchors: local_anchors.map(|anchor| anchor.quad(0.0)),
            initial_offset: (centres[1] - centres[0]).quad(0.0),
            impulse: [joint.impulses[0], joint.impulses[1], joint.impulses[2], 0.0],
        }
    }
}

/// An anchor's centripetal acceleration, `ω × (ω × r)`. It fades beyond one radian in a substep, where it would feed
/// on itself.
#[inline(always)]
fn centripetal_acceleration<S: Simd>(angular_velocity: Wide3<S>, arm: Wide3<S>, substep_seconds: f32) -> Wide3<S> {
    let one = arm.x.like(1.0);
    let turn_squared = angular_velocity.length_squared() * (substep_seconds * substep_seconds);
    angular_velocity.cross(angular_velocity.cross(arm)) * (one / turn_squared.max(one))
}

/// The matrix `[r]`, whose product with `v` is `r × v`.
#[inline(always)]
fn cross_matrix<S: Simd>(Vec3 { x, y, z }: Wide3<S>) -> Mat3<Wide<S>> {
    let zero = x.like(0.0);
    Mat3 {
        x: vec3(zero, z, -y),
        y: vec3(-z, zero, x),
        z: vec3(y, -x, zero),
    }
}

/// One over a pivot, or zero if elimination has left only rounding error of the `diagonal` term that it came from.
#[inline(always)]
fn invert_pivot<S: Simd>(pivot: Wide<S>, diagonal: Wide<S>) -> Wide<S> {
    pivot.if_above(diagonal * MIN_PIVOT_SHARE, pivot.like(1.0) / pivot, pivot.like(0.0))
}

impl PointJointBatch {
    /// Loads what is constant through the tick, and the cached impulses.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, pairs: &BodyPairs, state: &State, inverse_masses: &[PackedInverseMass]) {
        let mut packed = [PackedJoint::default(); WIDTH];
        for (lane, index) in pairs.constraints().enumerate() {
            let solver_indices = [pairs.body(0, lane), pairs.body(1, lane)];
            packed[lane] = PackedJoint::new(&state.joints[index], state, solver_indices);
        }

        self.local_anchors.set([
            Vec3::of(gather!(simd, lane => packed[lane].local_anchors[0])),
            Vec3::of(gather!(simd, lane => packed[lane].local_anchors[1])),
        ]);
        self.initial_offset
            .set(Vec3::of(gather!(simd, lane => packed[lane].initial_offset)));
        self.impulse.set(Vec3::of(gather!(simd, lane => packed[lane].impulse)));
        self.inverse_masses
            .set(pairs.gather_inverse_masses(simd, inverse_masses));
    }

    /// Works out the arms, the error and the factored response for the bodies' current poses.
    #[inline(always)]
    pub fn linearise<S: Simd>(&mut self, simd: S, bodies: &BatchBodies, rotations: &[Quad], substep_seconds: f32) {
        let pairs = bodies.pairs();
        let anchors = self.local_anchors.on(simd);
        let arms = [
            Quat::of(gather!(simd, lane => rotations[pairs.body(0, lane).index()])).rotate(anchors[0]),
            Quat::of(gather!(simd, lane => rotations[pairs.body(1, lane).index()])).rotate(anchors[1]),
        ];
        let displacements = bodies.gather_displacements(simd).linear;
        let angular_velocities = bodies.gather_velocities(simd).angular;
        self.arms.set(arms);

        // Working from displacements keeps the error precise far from the origin.
        let offset = self.initial_offset.on(simd) + (displacements[1] - displacements[0]);
        self.error.set(offset + (arms[1] - arms[0]));
        self.centripetal.set(
            centripetal_acceleration(angular_velocities[1], arms[1], substep_seconds)
                - centripetal_acceleration(angular_velocities[0], arms[0], substep_seconds),
        );

        let [first, second] = self.inverse_masses.on(simd);
        let first_angular = first.angular.transformed(cross_matrix(arms[0]));
        let second_angular = second.angular.transformed(cross_matrix(arms[1]));
        self.factor(Symmetric {
            diagonal: first.linear() + second.linear() + first_angular.diagonal + second_angular.diagonal,
            off_diagonal: first_angular.off_diagonal + second_angular.off_diagonal,
        });
    }

    /// Factors the response `K` as `L D Lᵀ`.
    #[inline(always)]
    fn factor<S: Simd>(&mut self, response: Symmetric<Wide<S>>) {
        let Vec3 { x: xx, y: yy, z: zz } = response.diagonal;
        let Vec3 { x: yz, y: zx, z: xy } = response.off_diagonal;

        // Eliminate X from the other two rows.
        let inverse_x = xx.inverse();
        let lower_yx = xy * inverse_x;
        let lower_zx = zx * inverse_x;
        let reduced_yz = yz - lower_zx * xy;

        // Eliminate Y from the last.
        let inverse_y = invert_pivot(yy - lower_yx * xy, yy);
        let lower_zy = reduced_yz * inverse_y;
        let inverse_z = invert_pivot(zz - lower_zx * zx - lower_zy * reduced_yz, zz);

        self.lower.set(vec3(lower_yx, lower_zx, lower_zy));
        self.inverse_pivots.set(vec3(inverse_x, inverse_y, inverse_z));
    }

    #[inline(always)]
    pub fn run_stage<S: Simd>(&mut self, simd: S, stage: Stage, bodies: &BatchBodies, step: &StepParams) {
        let mut velocities = bodies.gather_velocities(simd);
        let arms = self.arms.on(simd);

        let change = match stage {
            Stage::ClearImpulses => {
                self.impulse = Vec3::default();
                return;
            }
            Stage::WarmStart => self.impulse.on(simd),
            Stage::Solve => {
                // Aiming along the chord of the anchors' arc, and not its tangent, keeps a swing from losing energy.
                let bias = self.error.on(simd) * Wide::splat(simd, step.joint_softness.bias_rate)
                    + self.centripetal.on(simd) * Wide::splat(simd, 0.5 / step.substep_rate);
                self.solve(simd, velocities.relative_at(arms) + bias, step.joint_softness)
            }
            Stage::Relax => self.solve(simd, velocities.relative_at(arms), Softness::RIGID),
        };

        velocities.apply_impulse(simd, &self.inverse_masses, arms, change, None);
        bodies.scatter_velocities(&velocities);
    }

    /// Updates the impulse to remove a velocity error, and returns the change.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, error: Wide3<S>, softness: Softness) -> Wide3<S> {
        let Vec3 { x: yx, y: zx, z: zy } = self.lower.on(simd);
        let inverse_pivots = self.inverse_pivots.on(simd);

        // Forward substitution, and then back substitution, give `K⁻¹ error`.
        let forward_y = error.y - yx * error.x;
        let forward_z = error.z - zx * error.x - zy * forward_y;
        let z = forward_z * inverse_pivots.z;
        let y = forward_y * inverse_pivots.y - zy * z;
        let x = error.x * inverse_pivots.x - yx * y - zx * z;

        let old = self.impulse.on(simd);
        let new = (old - vec3(x, y, z)) * Wide::splat(simd, softness.mass_scale);
        self.impulse.set(new);
        new - old
    }

    pub fn impulse(&self) -> Vec3<Lanes> {
        self.impulse
    }

    /// The largest change of speed along any axis that a lane has made since its impulse was `before`.
    pub fn residual(&self, before: &Vec3<Lanes>, lane: usize) -> f32 {
        let change = self.impulse.lane(lane) - before.lane(lane);
        let masses = self.inverse_pivots.lane(lane);
        (0..3)
            .filter(|&axis| masses[axis] > 0.0)
            .map(|axis| change[axis].abs() / masses[axis])
            .fold(0.0, f32::max)
    }

    /// Writes the impulse of the last substep back to the joints, with the force that it amounts to.
    pub fn store_impulses(&self, pairs: &BodyPairs, joints: &mut [JointState], step: &StepParams) {
        for (lane, index) in pairs.constraints().enumerate() {
            let impulse = self.impulse.lane(lane).map(flushed);
            let joint = &mut joints[index];
            joint.impulses[..3].copy_from_slice(&<[f32; 3]>::from(impulse));
            joint.force = impulse.length() * step.substep_rate;
        }
    }
}
