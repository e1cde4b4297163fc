//! The bodies that move in a tick, copied into dense arrays for the solver and written back afterwards.

use feelwright_math::wide::{Quad, WIDTH, flushed};
use feelwright_math::{Mat3, Quat, Vec3, vec3, vectorised};

use super::integrate::Integrator;
use super::island_shares::ShareId;
use super::step_params::StepParams;
use super::symmetric::Symmetric;
use crate::body::{BodyState, MAX_MOTION_SQUARED, Slot};
use crate::live_set::LiveSet;
use crate::parallel::Parallelism;
use crate::slots::grow;
use crate::{BodyHandle, State};

/// The fewest batches of bodies that are worth integrating on another thread. Chosen by trial.
const MIN_BATCHES_PER_TASK: usize = 128;
/// The fewest bodies that are worth writing back on another thread. Chosen by trial.
const MIN_STORED_BODIES_PER_TASK: usize = 1024;

/// An index into the arrays of [`SolverBodies`].
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) struct SolverIndex(pub u32);

impl SolverIndex {
    /// The entry that stands for everything that is not moving: the world, and static and sleeping bodies. It has no
    /// velocity and infinite mass.
    pub const STATIC: Self = Self(0);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The part of a body that constraints read and write in every pass. It fills one cache line.
///
/// Each vector is padded to four numbers, so that it is one SIMD load. The fourth number means nothing.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Motion {
    pub velocity: Quad,
    pub angular_velocity: Quad,
    /// How far the body has moved since the start of the tick.
    pub displacement: Quad,
    /// How far the body has turned since the start of the tick, as an axis times radians.
    pub angular_displacement: Quad,
}

/// A body's inverse mass and inverse inertia tensor, packed into two SIMD loads.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct PackedInverseMass {
    /// The diagonal of the inverse inertia, and then the inverse mass along X and Y.
    pub diagonal: Quad,
    /// The other terms of the inverse inertia, and then the inverse mass along Z, which is zero for a planar body.
    pub off_diagonal: Quad,
}

impl PackedInverseMass {
    /// The inverse mass along each axis.
    #[inline]
    pub fn linear(&self) -> Vec3 {
        vec3(self.diagonal[3], self.diagonal[3], self.off_diagonal[3])
    }

    /// The inverse inertia tensor.
    #[inline]
    pub fn angular(&self) -> Mat3 {
        let tensor = Symmetric {
            diagonal: Vec3::of_quad(self.diagonal),
            off_diagonal: Vec3::of_quad(self.off_diagonal),
        };
        tensor.to_mat3()
    }

    /// An upper bound on this body's part of `J M⁻¹ Jᵀ`, for a Jacobian of this size in any direction.
    #[inline]
    pub fn response_bound(&self, linear: Vec3, angular: Vec3) -> f32 {
        let [xx, yy, zz, inverse_mass] = self.diagonal;
        inverse_mass * linear.length_squared() + (xx + yy + zz) * angular.length_squared()
    }
}

/// The coefficients of a body's material, for one body or for one in each lane.
pub(super) struct Coefficients<T> {
    pub restitution: T,
    pub static_friction: T,
    pub kinetic_friction: T,
    pub rolling_resistance: T,
}

impl<T> Coefficients<T> {
    /// Names the four numbers of [`BodyInfo::material`].
    #[inline(always)]
    pub fn unpack([restitution, static_friction, kinetic_friction, rolling_resistance]: [T; 4]) -> Self {
        Self {
            restitution,
            static_friction,
            kinetic_friction,
            rolling_resistance,
        }
    }
}

/// What setting up a constraint needs to know about a body. Every slot of the world has one, moving or not.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodyInfo {
    pub index: SolverIndex,
    /// Whether the body is dynamic and awake, so that impulses change its velocity.
    pub is_dynamic: bool,
    pub is_enabled: bool,
    pub is_planar: bool,
    /// The body's [`Coefficients`], packed for one SIMD load.
    pub material: Quad,
}

/// Whether a constraint between two bodies has anything to solve.
#[inline]
pub(super) fn needs_solving([a, b]: [&BodyInfo; 2]) -> bool {
    (a.is_dynamic || b.is_dynamic) && a.is_enabled && b.is_enabled
}

/// The bodies that a solve moves. Each list is indexed by slot, and treats the bodies of an island alike.
#[derive(Clone, Copy)]
pub(super) enum Members<'a> {
    All,
    Only(&'a [bool]),
    Except(&'a [bool]),
    Share(&'a [ShareId], ShareId),
}

impl Members<'_> {
    #[inline]
    fn contains(self, slot: usize) -> bool {
        match self {
            Self::All => true,
            Self::Only(is_listed) => is_listed[slot],
            Self::Except(is_listed) => !is_listed[slot],
            Self::Share(share_of, share) => share_of[slot] == share,
        }
    }
}

/// The body of the world that a solver body was copied from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodySource {
    /// The slot is `None` for [`SolverIndex::STATIC`] and for padding.
    pub slot: Option<Slot>,
    pub is_dynamic: bool,
    /// The torque with which the tension in the body's joints resists each radian of a turn: the sum of force × arm.
    pub geometric_stiffness: f32,
}

/// The moving bodies. The first four arrays are indexed by [`SolverIndex`], and padded to a multiple of [`WIDTH`].
#[derive(Debug, Default)]
pub(super) struct SolverBodies {
    pub motions: Vec<Motion>,
    /// These are in world space, and stay as they were at the start of the tick.
    pub inverse_masses: Vec<PackedInverseMass>,
    pub rotations: Vec<Quad>,
    sources: Vec<BodySource>,
    /// There is one integrator for each [`WIDTH`] bodies.
    integrators: Vec<Integrator>,
    /// These are indexed by [`Slot`].
    pub infos: Vec<BodyInfo>,
    /// The bodies with continuous collision.
    continuous: Vec<SolverIndex>,
    /// How many of the infos have a material that bounces.
    bouncy_count: usize,
}

impl SolverBodies {
    /// An empty set that knows what this one knows of the dormant bodies.
    pub fn with_same_infos(&self) -> Self {
        Self {
            infos: self.infos.clone(),
            bouncy_count: self.bouncy_count,
            ..Self::default()
        }
    }

    /// The number of entries, with the static one and the padding.
    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// Whether any body of the world may have a material that bounces.
    pub fn has_restitution(&self) -> bool {
        self.bouncy_count > 0
    }

    #[inline]
    pub fn contact_infos(&self, [a, b]: [Slot; 2]) -> [&BodyInfo; 2] {
        [&self.infos[a.index()], &self.infos[b.index()]]
    }

    /// Describes a joint's two bodies, where `None` is the world.
    #[inline]
    pub fn joint_infos(&self, bodies: [Option<BodyHandle>; 2]) -> [BodyInfo; 2] {
        let world = BodyInfo {
            is_enabled: true,
            ..BodyInfo::default()
        };
        bodies.map(|body| body.map_or(world, |body| self.infos[body.slot.index()]))
    }

    #[inline]
    pub fn slot(&self, body: SolverIndex) -> Option<Slot> {
        self.sources[body.index()].slot
    }

    #[inline]
    pub fn is_dynamic(&self, body: SolverIndex) -> bool {
        self.sources[body.index()].is_dynamic
    }

    /// The position of a body's centre of mass, and its rotation, at the current substep.
    #[inline]
    pub fn pose(&self, slot: Slot, body: &BodyState) -> (Vec3, Quat) {
        let solver_index = self.infos[slot.index()].index;
        if solver_index == SolverIndex::STATIC {
            return (body.position, body.rotation);
        }

        let displacement = Vec3::of_quad(self.motions[solver_index.index()].displacement);
        (
            body.position + displacement,
            self.rotations[solver_index.index()].into(),
        )
    }

    /// A body's acceleration if it was in free fall in the last substep, and otherwise zero.
    pub fn free_fall_acceleration(&self, body: SolverIndex) -> Vec3 {
        self.integrators[body.index() / WIDTH].free_fall_acceleration(body.index() % WIDTH)
    }

    /// Takes a movement and a turn out of a body's next position update. See [`Integrator::withhold`].
    pub fn withhold(&mut self, body: SolverIndex, displacement: Vec3, angular_displacement: Vec3) {
        self.integrators[body.index() / WIDTH].withhold(body.index() % WIDTH, displacement, angular_displacement);
    }

    /// How far each body with continuous collision has moved in this tick.
    pub fn continuous_displacements(&self) -> impl Iterator<Item = (Slot, Vec3)> {
        self.continuous.iter().filter_map(|&body| {
            let displacement = Vec3::of_quad(self.motions[body.index()].displacement);
            Some((self.slot(body)?, displacement))
        })
    }

    /// The bodies whose motion is too large to go on with, or not a number.
    pub fn diverged(&self) -> impl Iterator<Item = Slot> {
        let is_bounded = |motion: &Motion| {
            let squared = |quad| Vec3::of_quad(quad).length_squared();
            let size = squared(motion.velocity) + squared(motion.angular_velocity) + squared(motion.displacement);
            size < MAX_MOTION_SQUARED
        };

        // A turn can overflow while the spin is still finite, which leaves a quaternion that is zero or not a number.
        let is_rotation = |rotation: &Quad| rotation.iter().map(|term| term * term).sum::<f32>() > 0.5;
        self.motions
            .iter()
            .zip(&self.rotations)
            .zip(&self.sources)
            .filter(move |((motion, rotation), _)| !is_bounded(motion) || !is_rotation(rotation))
            .filter_map(|(_, source)| source.slot)
    }

    /// Describes the bodies that have become dormant. It must be called in every tick, and before the other methods.
    pub fn note_retired(&mut self, state: &State, live: &LiveSet) {
        grow(&mut self.infos, state.bodies.len());
        for &slot in live.retired() {
            self.set_info(slot, &state.bodies[slot.index()], SolverIndex::STATIC);
        }
    }

    /// Gives each moving body an index, and sizes the arrays for [`Self::load`].
    pub fn assign_indices(&mut self, state: &State, live: &LiveSet, members: Members) {
        self.continuous.clear();
        self.sources.clear();

        // The first entry is the static one.
        self.sources.push(BodySource::default());
        for &slot in live.bodies() {
            self.add_body(slot, &state.bodies[slot.index()], members);
        }
        self.add_geometric_stiffness(state, live);

        // Pad to whole batches, so that integration needs no loop for a remainder.
        let len = self.sources.len().next_multiple_of(WIDTH);
        self.sources.resize(len, BodySource::default());
        self.motions.resize(len, Motion::default());
        self.inverse_masses.resize(len, PackedInverseMass::default());
        self.rotations.resize(len, Quad::default());
        self.integrators.resize(len / WIDTH, Integrator::default());
    }

    #[inline]
    fn add_body(&mut self, slot: Slot, body: &BodyState, members: Members) {
        let authored = &body.blueprint.authored;

        // A kinematic body may carry any island, so every solve follows its motion.
        let is_active = body.is_active() && (members.contains(slot.index()) || !body.is_dynamic());
        let is_dynamic = is_active && body.is_dynamic();

        // Only a body that moves gets an entry of its own.
        let mut index = SolverIndex::STATIC;
        if is_active {
            index = SolverIndex(self.sources.len() as u32);
            self.sources.push(BodySource {
                slot: Some(slot),
                is_dynamic,
                geometric_stiffness: 0.0,
            });
        }
        if is_dynamic && authored.ccd && !authored.sensor {
            self.continuous.push(index);
        }
        self.set_info(slot, body, index);
    }

    #[inline]
    fn set_info(&mut self, slot: Slot, body: &BodyState, index: SolverIndex) {
        let material = &body.blueprint.material;
        let info = &mut self.infos[slot.index()];
        self.bouncy_count -= usize::from(Coefficients::unpack(info.material).restitution > 0.0);
        self.bouncy_count += usize::from(material.restitution > 0.0);

        *info = BodyInfo {
            index,
            is_dynamic: index != SolverIndex::STATIC && body.is_dynamic(),
            is_enabled: body.is_enabled(),
            is_planar: body.blueprint.authored.planar,
            material: [
                material.restitution,
                material.static_friction,
                material.kinetic_friction,
                material.rolling_resistance,
            ],
        };
    }

    /// Sums each body's [`BodySource::geometric_stiffness`] from the forces that its joints bore in the last tick.
    fn add_geometric_stiffness(&mut self, state: &State, live: &LiveSet) {
        for joint in live.joints(state) {
            for (body, anchor) in joint.bodies.into_iter().zip(joint.anchors) {
                let Some(BodyHandle { slot, .. }) = body else { continue };
                let solver_index = self.infos[slot.index()].index;
                if solver_index != SolverIndex::STATIC {
                    let arm = anchor - state.bodies[slot.index()].blueprint.collider.centre_of_mass;
                    self.sources[solver_index.index()].geometric_stiffness += joint.force * arm.length();
                }
            }
        }
    }

    /// Copies the bodies in from the world. `meanwhile` may run at the same time, on another thread.
    pub fn load(&mut self, state: &State, step: &StepParams, meanwhile: impl FnOnce(&[BodyInfo]) + Send) {
        // The infos are lent out, so that the rest can be borrowed mutably.
        let infos = std::mem::take(&mut self.infos);
        let load_batch = |integrator: &mut Integrator, batch: BodyBatch| {
            vectorised!(simd => integrator.load(simd, batch, &state.bodies, step));
        };
        step.parallel.join(
            || meanwhile(&infos),
            || self.batches().for_each_batch(step.parallel, &load_batch),
        );
        self.infos = infos;
    }

    pub fn integrate_velocities(&mut self, step: &StepParams) {
        self.batches().for_each_batch(step.parallel, &|integrator, batch| {
            vectorised!(simd => integrator.integrate_velocities(simd, batch.motions, step.substep_seconds));
        });
    }

    pub fn integrate_positions(&mut self, step: &StepParams) {
        self.batches().for_each_batch(step.parallel, &|integrator, batch| {
            vectorised!(simd => integrator.integrate_positions(simd, batch, step.substep_seconds));
        });
    }

    /// Writes the moving members back to the world, and clears the forces that the tick has used up.
    pub fn store(&self, bodies: &mut [BodyState], live: &LiveSet, members: Members, parallel: Parallelism) {
        parallel.for_each_slot(bodies, live.bodies(), MIN_STORED_BODIES_PER_TASK, |slot, body| {
            let info = &self.infos[slot.index()];
            if info.index == SolverIndex::STATIC || !members.contains(slot.index()) {
                return;
            }

            let index = info.index.index();
            let motion = &self.motions[index];
            body.position = (body.position + Vec3::of_quad(motion.displacement)).map(flushed);
            body.rotation = self.rotations[index].map(flushed).into();
            body.velocity = Vec3::of_quad(motion.velocity.map(flushed));
            body.angular_velocity = Vec3::of_quad(motion.angular_velocity.map(flushed));
            body.in_free_fall = info.is_dynamic && self.integrators[index / WIDTH].is_in_free_fall(index % WIDTH);
            body.force = Vec3::ZERO;
            body.torque = Vec3::ZERO;
        });
    }

    fn batches(&mut self) -> BodyBatches<'_> {
        BodyBatches {
            integrators: &mut self.integrators,
            motions: self.motions.as_chunks_mut().0,
            inverse_masses: self.inverse_masses.as_chunks_mut().0,
            rotations: self.rotations.as_chunks_mut().0,
            sources: self.sources.as_chunks().0,
        }
    }
}

/// The consecutive bodies that one [`Integrator`] works on.
pub(super) struct BodyBatch<'a> {
    pub motions: &'a mut [Motion; WIDTH],
    pub inverse_masses: &'a mut [PackedInverseMass; WIDTH],
    pub rotations: &'a mut [Quad; WIDTH],
    pub sources: &'a [BodySource; WIDTH],
}

/// A range of batches, as slices of one length that are split between threads together.
struct BodyBatches<'a> {
    integrators: &'a mut [Integrator],
    motions: &'a mut [[Motion; WIDTH]],
    inverse_masses: &'a mut [[PackedInverseMass; WIDTH]],
    rotations: &'a mut [[Quad; WIDTH]],
    sources: &'a [[BodySource; WIDTH]],
}

impl BodyBatches<'_> {
    fn for_each_batch(self, parallel: Parallelism, work: &(impl Fn(&mut Integrator, BodyBatch) + Sync)) {
        if self.integrators.len() >= 2 * MIN_BATCHES_PER_TASK {
            let (left, right) = self.halves();
            parallel.join(
                || left.for_each_batch(parallel, work),
                || right.for_each_batch(parallel, work),
            );
            return;
        }

        for (index, integrator) in self.integrators.iter_mut().enumerate() {
            let batch = BodyBatch {
                motions: &mut self.motions[index],
                inverse_masses: &mut self.inverse_masses[index],
                rotations: &mut self.rotations[index],
                sources: &self.sources[index],
            };
            work(integrator, batch);
        }
    }

    fn halves(self) -> (Self, Self) {
        let middle = self.integrators.len() / 2;
        let integrators = self.integrators.split_at_mut(middle);
        let motions = self.motions.split_at_mut(middle);
        let inverse_masses = self.inverse_masses.split_at_mut(middle);
        let rotations = self.rotations.split_at_mut(middle);
        let sources = self.sources.split_at(middle);

        let left = Self {
            integrators: integrators.0,
            motions: motions.0,
            inverse_masses: inverse_masses.0,
            rotations: rotations.0,
            sources: sources.0,
        };
        let right = Self {
            integrators: integrators.1,
            motions: motions.1,
            inverse_masses: inverse_masses.1,
            rotations: rotations.1,
            sources: sources.1,
        };
        (left, right)
    }
}
