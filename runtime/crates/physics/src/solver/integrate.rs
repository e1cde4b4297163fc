//! Integrates the velocities and positions of bodies, eight at a time.
//!
//! The method is semi-implicit Euler over a substep `h`, with exponential damping at the rate `c`:
//!
//! ```text
//! v' = v exp(-c h) + a h       (constraints are solved here)       x' = x + v' h
//! ```
//!
//! A body in free fall moves by its mean velocity over the substep instead, which makes its parabola exact. The
//! gyroscopic term is applied once a tick, as the bodies are loaded.

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Mat3, Quat, Vec3, exp, gather, vec3};

use super::body_gather::Wide3;
use super::solver_bodies::{BodyBatch, BodySource, Motion, PackedInverseMass};
use super::step_params::StepParams;
use super::symmetric::Symmetric;
use crate::body::BodyState;

/// A light link under a heavy load, with the geometric stiffness `k` and the inertia `I`, oscillates at `√(k / I)`.
/// If that is too fast for a substep, it shakes its chain apart. Its inertia is therefore raised to this multiple of
/// `k h²`, the inertia at which it would advance one radian of phase in a substep. The margin was chosen by trial.
const STABILISING_INERTIA_MARGIN: f32 = 2.0;
/// A body is in free fall if constraints changed its velocity by no more than a thousandth of what gravity, forces and
/// damping did. This is that share, squared.
const FREE_FALL_TOLERANCE_SQUARED: f32 = 1e-6;
/// The number of fixed-point iterations for the gyroscopic term. Chosen by trial.
const GYROSCOPIC_ITERATIONS: usize = 3;

/// The part of a batch of bodies that only integration needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Integrator {
    acceleration: Vec3<Lanes>,
    angular_acceleration: Vec3<Lanes>,
    /// The share of the velocity that damping leaves after a substep.
    linear_decay: Lanes,
    angular_decay: Lanes,
    /// The velocity in this substep before any constraint acted.
    unconstrained_velocity: Vec3<Lanes>,
    /// What acceleration and damping added to the velocity in this substep.
    velocity_gain: Vec3<Lanes>,
    /// This is 1 where no constraint acted in the last substep, and 0 elsewhere.
    free_fall: Lanes,
    /// Whether either of the next two fields holds anything.
    has_withheld: bool,
    withheld_displacement: Vec3<Lanes>,
    withheld_angular_displacement: Vec3<Lanes>,
}

/// One body's numbers in groups of four, ready to be transposed into lanes. A flag is 1 or 0.
#[derive(Clone, Copy, Default)]
struct PackedBody {
    rotation: Quad,
    velocity_and_decay: Quad,
    angular_velocity_and_decay: Quad,
    acceleration_and_free_fall: Quad,
    torque_and_stiffness: Quad,
    /// The inertia is in the body's own frame. The flag says whether the gyroscopic term applies.
    inertia_diagonal_and_gyroscopic: Quad,
    inertia_off_diagonal: Quad,
    /// This too is in the body's own frame.
    inverse_mass: PackedInverseMass,
}

impl PackedBody {
    #[inline]
    fn new(source: &BodySource, bodies: &[BodyState], step: &StepParams) -> Self {
        let Some(slot) = source.slot else {
            return Self {
                rotation: Quat::IDENTITY.into(),
                ..Self::default()
            };
        };
        let body = &bodies[slot.index()];
        let blueprint = &*body.blueprint;

        // Damping and joints do not affect a kinematic body.
        let decay = |damping: f32| {
            if source.is_dynamic && damping > 0.0 {
                exp(-damping * step.substep_seconds)
            } else {
                1.0
            }
        };
        let stiffness = if source.is_dynamic {
            source.geometric_stiffness
        } else {
            0.0
        };

        // The gyroscopic term is zero if the inertia is the same about every axis, as a sphere's or a cube's is.
        let inertia = Symmetric::from(blueprint.inertia);
        let inverse_inertia = Symmetric::from(blueprint.inverse_inertia);
        let is_isotropic = inertia.off_diagonal == Vec3::ZERO && inertia.diagonal == Vec3::splat(inertia.diagonal.x);
        let is_gyroscopic = source.is_dynamic && !blueprint.authored.planar && !is_isotropic;

        Self {
            rotation: body.rotation.into(),
            velocity_and_decay: body.velocity.quad(decay(blueprint.authored.linear_damping)),
            angular_velocity_and_decay: body.angular_velocity.quad(decay(blueprint.authored.angular_damping)),
            acceleration_and_free_fall: body.acceleration(step.gravity).quad(body.in_free_fall.into()),
            torque_and_stiffness: body.torque.quad(stiffness),
            inertia_diagonal_and_gyroscopic: inertia.diagonal.quad(is_gyroscopic.into()),
            inertia_off_diagonal: inertia.off_diagonal.quad(0.0),
            inverse_mass: PackedInverseMass {
                diagonal: inverse_inertia.diagonal.quad(blueprint.inverse_mass.x),
                off_diagonal: inverse_inertia.off_diagonal.quad(blueprint.inverse_mass.z),
            },
        }
    }
}

impl Integrator {
    pub fn is_in_free_fall(&self, lane: usize) -> bool {
        self.free_fall.0[lane] > 0.0
    }

    pub fn free_fall_acceleration(&self, lane: usize) -> Vec3 {
        self.acceleration.lane(lane) * self.free_fall.0[lane]
    }

    /// Takes a movement and a turn out of the next position update. A bounce changes the velocity for the whole
    /// substep, though the impact comes part of the way through it; this is the motion that it had no time to cause.
    pub fn withhold(&mut self, lane: usize, displacement: Vec3, angular_displacement: Vec3) {
        let linear = self.withheld_displacement.lane(lane) + displacement;
        let angular = self.withheld_angular_displacement.lane(lane) + angular_displacement;
        self.withheld_displacement.set_lane(lane, linear);
        self.withheld_angular_displacement.set_lane(lane, angular);
        self.has_withheld = true;
    }

    #[inline(always)]
    fn clear_withheld(&mut self) {
        self.has_withheld = false;
        self.withheld_displacement = Vec3::default();
        self.withheld_angular_displacement = Vec3::default();
    }

    /// Fills in the integrator and its batch from the world's bodies, at the start of a tick.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, batch: BodyBatch, bodies: &[BodyState], step: &StepParams) {
        let packed: [PackedBody; WIDTH] =
            std::array::from_fn(|lane| PackedBody::new(&batch.sources[lane], bodies, step));
        let zero = Wide::splat(simd, 0.0);

        // Transpose the bodies into lanes.
        let axes = Quat::of(gather!(simd, lane => packed[lane].rotation)).axes();
        let [.., linear_decay] = gather!(simd, lane => packed[lane].velocity_and_decay);
        let angular_velocity @ [.., angular_decay] = gather!(simd, lane => packed[lane].angular_velocity_and_decay);
        let acceleration @ [.., free_fall] = gather!(simd, lane => packed[lane].acceleration_and_free_fall);
        let torque @ [.., stiffness] = gather!(simd, lane => packed[lane].torque_and_stiffness);
        let diagonal @ [.., is_gyroscopic] = gather!(simd, lane => packed[lane].inertia_diagonal_and_gyroscopic);
        let off_diagonal = gather!(simd, lane => packed[lane].inertia_off_diagonal);
        let inverse_diagonal @ [.., inverse_mass_xy] = gather!(simd, lane => packed[lane].inverse_mass.diagonal);
        let inverse_off_diagonal @ [.., inverse_mass_z] = gather!(simd, lane => packed[lane].inverse_mass.off_diagonal);
        let inertia = LocalInertia {
            axes,
            tensor: Symmetric::from_columns(diagonal, off_diagonal),
            inverse: Symmetric::from_columns(inverse_diagonal, inverse_off_diagonal),
        };

        // Forces and damping are constant through the tick.
        let local_torque = axes.transposed() * Vec3::of(torque);
        self.acceleration.set(Vec3::of(acceleration));
        self.angular_acceleration
            .set(axes * inertia.inverse.times(local_torque));
        self.linear_decay.set(linear_decay);
        self.angular_decay.set(angular_decay);
        self.free_fall.set(free_fall);
        self.clear_withheld();

        let mut angular_velocity = Vec3::of(angular_velocity);
        if is_gyroscopic.above(zero) != 0 {
            // One comparison picks the lanes whose flag is set and whose result is finite.
            let precessed = inertia.precess(angular_velocity, step.tick_seconds);
            let limit = is_gyroscopic * f32::MAX;
            angular_velocity = precessed.where_above(limit, precessed.length_squared(), angular_velocity);
        }

        // Constraints see a world-space inverse inertia, with more inertia for links that need it.
        let stable_inertia = stiffness * (STABILISING_INERTIA_MARGIN * step.substep_seconds * step.substep_seconds);
        let extra_inertia = stable_inertia - inertia.tensor.trace() * (1.0 / 3.0);
        let inverse_inertia = inertia.world_inverse(extra_inertia);

        // Transpose back into the arrays that constraints gather from.
        let angular_velocities = angular_velocity.quads(zero);
        let diagonals = inverse_inertia.diagonal.quads(inverse_mass_xy);
        let off_diagonals = inverse_inertia.off_diagonal.quads(inverse_mass_z);
        for lane in 0..WIDTH {
            batch.motions[lane] = Motion {
                velocity: packed[lane].velocity_and_decay,
                angular_velocity: angular_velocities[lane],
                ..Motion::default()
            };
            batch.rotations[lane] = packed[lane].rotation;
            batch.inverse_masses[lane] = PackedInverseMass {
                diagonal: diagonals[lane],
                off_diagonal: off_diagonals[lane],
            };
        }

        // A dynamic body that cannot move along Z is planar.
        for (lane, source) in batch.sources.iter().enumerate() {
            let is_planar = source.is_dynamic && packed[lane].inverse_mass.linear().z == 0.0;
            if is_planar && let Some(slot) = source.slot {
                let extra_inertia = Lanes::from(extra_inertia).0[lane];
                self.restrict_to_plane(
                    lane,
                    &bodies[slot.index()],
                    &mut batch.inverse_masses[lane],
                    extra_inertia,
                );
            }
        }
    }

    /// Lets a planar body turn only about Z.
    fn restrict_to_plane(
        &mut self,
        lane: usize,
        body: &BodyState,
        inverse_mass: &mut PackedInverseMass,
        extra_inertia: f32,
    ) {
        let inverse_inertia = body.inverse_inertia().z.z;
        self.angular_acceleration
            .set_lane(lane, vec3(0.0, 0.0, inverse_inertia * body.torque.z));

        // This is 1 / (I + extra), written in terms of 1 / I.
        let stabilised = inverse_inertia / (1.0 + inverse_inertia * extra_inertia.max(0.0));
        *inverse_mass = PackedInverseMass {
            diagonal: [0.0, 0.0, stabilised, inverse_mass.linear().x],
            off_diagonal: [0.0; 4],
        };
    }

    /// Applies damping, gravity and forces for one substep.
    #[inline(always)]
    pub fn integrate_velocities<S: Simd>(&mut self, simd: S, motions: &mut [Motion; WIDTH], substep_seconds: f32) {
        let substep = Wide::splat(simd, substep_seconds);
        let old_velocity = Vec3::of(gather!(simd, lane => motions[lane].velocity));
        let old_angular_velocity = Vec3::of(gather!(simd, lane => motions[lane].angular_velocity));

        let velocity = old_velocity * self.linear_decay.on(simd) + self.acceleration.on(simd) * substep;
        let angular_velocity =
            old_angular_velocity * self.angular_decay.on(simd) + self.angular_acceleration.on(simd) * substep;

        // The position update compares with these, to tell whether a constraint has acted in between.
        self.unconstrained_velocity.set(velocity);
        self.velocity_gain.set(velocity - old_velocity);

        // Any number will do for the padding, and this one is already in a register.
        let velocities = velocity.quads(substep);
        let angular_velocities = angular_velocity.quads(substep);
        for lane in 0..WIDTH {
            motions[lane].velocity = velocities[lane];
            motions[lane].angular_velocity = angular_velocities[lane];
        }
    }

    /// Moves and turns the bodies for one substep.
    #[inline(always)]
    pub fn integrate_positions<S: Simd>(&mut self, simd: S, batch: BodyBatch, substep_seconds: f32) {
        let BodyBatch { motions, rotations, .. } = batch;
        let substep = Wide::splat(simd, substep_seconds);
        let zero = Wide::splat(simd, 0.0);
        let one = Wide::splat(simd, 1.0);
        let velocity = Vec3::of(gather!(simd, lane => motions[lane].velocity));
        let angular_velocity = Vec3::of(gather!(simd, lane => motions[lane].angular_velocity));

        // Find the bodies that the constraints left alone.
        let gain = self.velocity_gain.on(simd);
        let constraint_change = velocity - self.unconstrained_velocity.on(simd);
        let tolerance = gain.length_squared() * FREE_FALL_TOLERANCE_SQUARED;
        let free_fall = constraint_change.length_squared().if_above(tolerance, zero, one);
        self.free_fall.set(free_fall);

        // The mean velocity makes free flight exact. Under a constraint it would lift a resting body.
        let mut translation = (velocity - gain * (free_fall * 0.5)) * substep;
        let mut turn = angular_velocity * substep;
        if self.has_withheld {
            translation -= self.withheld_displacement.on(simd);
            turn -= self.withheld_angular_displacement.on(simd);
            self.clear_withheld();
        }

        // Contacts follow their separations from these totals, without going back to collision detection.
        let displacement = Vec3::of(gather!(simd, lane => motions[lane].displacement)) + translation;
        let angular_displacement = Vec3::of(gather!(simd, lane => motions[lane].angular_displacement)) + turn;
        let displacements = displacement.quads(substep);
        let angular_displacements = angular_displacement.quads(substep);

        // A turn by θ is the quaternion (axis · tan(θ / 2), 1), normalised, and tan(θ / 2) / θ ≈ 1/2 + θ² / 24.
        let increment = Quat {
            v: turn * (turn.length_squared() * (1.0 / 24.0) + 0.5),
            w: one,
        };
        let rotation = (increment * Quat::of(gather!(simd, lane => rotations[lane]))).unit();

        *rotations = rotation.v.quads(rotation.w);
        for lane in 0..WIDTH {
            motions[lane].displacement = displacements[lane];
            motions[lane].angular_displacement = angular_displacements[lane];
        }
    }
}

/// The inertia tensors of a batch of bodies in their own frames, and the rotations from those frames to the world.
struct LocalInertia<S: Simd> {
    axes: Mat3<Wide<S>>,
    tensor: Symmetric<Wide<S>>,
    inverse: Symmetric<Wide<S>>,
}

impl<S: Simd> LocalInertia<S> {
    /// Applies the gyroscopic term to a world-space angular velocity, for a time `t`.
    ///
    /// Euler's equations, `I dω/dt = (I ω) × ω`, are solved in the body's frame by the implicit midpoint rule:
    /// `ω' = ω + t I⁻¹ ((I m) × m)` with `m = (ω + ω') / 2`. Each fixed-point iterate is scaled to keep the kinetic
    /// energy, so a fast spin cannot blow up.
    #[inline(always)]
    fn precess(&self, angular_velocity: Wide3<S>, seconds: f32) -> Wide3<S> {
        let start = self.axes.transposed() * angular_velocity;
        let energy = start.dot(self.tensor.times(start));

        let mut end = start;
        for _ in 0..GYROSCOPIC_ITERATIONS {
            let middle = start.lerp(end, energy.like(0.5));
            let torque = self.tensor.times(middle).cross(middle);
            end = start + self.inverse.times(torque) * energy.like(seconds);

            let end_energy = end.dot(self.tensor.times(end)).max(energy.like(f32::MIN_POSITIVE));
            end = end * (energy / end_energy).sqrt();
        }
        angular_velocity + self.axes * (end - start)
    }

    /// The inverse tensor in world space, `R I⁻¹ Rᵀ`. Where `extra` is positive, it is first added about every axis.
    #[inline(always)]
    fn world_inverse(&self, extra: Wide<S>) -> Symmetric<Wide<S>> {
        let zero = extra.like(0.0);
        let mut inverse = self.inverse;
        if extra.above(zero) != 0 {
            let raised = Symmetric {
                diagonal: self.tensor.diagonal + vec3(extra, extra, extra),
                ..self.tensor
            };
            let raised_inverse = raised.inverse();
            inverse.diagonal = raised_inverse.diagonal.where_above(extra, zero, inverse.diagonal);
            inverse.off_diagonal = raised_inverse
                .off_diagonal
                .where_above(extra, zero, inverse.off_diagonal);
        }
        inverse.transformed(self.axes.transposed())
    }
}
