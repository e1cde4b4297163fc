//! The pool that stores and advances the live particles of one emitter.
//!
//! Particles are packed without gaps, as an array of structures of arrays: each batch holds one particle in each SIMD
//! lane. A dead particle is removed by moving the last one into its slot, so the order is not the order of birth.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH};
use feelwright_math::{Digest, State, Vec3, vectorised};
use rayon::prelude::*;

use crate::collision::{CollisionPlane, PlaneContact};
use crate::extras::Extra;
use crate::motion::Motion;
use crate::step::StepForces;
use crate::transform::RigidTransform;

/// The number of batchs in one parallel task: enough work to repay handing it to another thread. Chosen by trial.
/// It affects speed only, since particles do not interact.
const BATCHS_PER_TASK: usize = 4096;

/// The same for particles that are finished one by one, each of which may cost a scene query. Chosen by trial.
const SCALAR_BATCHS_PER_TASK: usize = 64;

/// The expiry masks are scanned a `u64` at a time, which covers this many batchs.
const MASKS_PER_WORD: usize = size_of::<u64>();

/// One particle, as it is put into a pool or read out of it.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    /// Seconds since its birth.
    pub age: f32,
    /// The age at which it dies.
    pub lifetime: f32,
    pub attributes: RenderAttributes,
}

impl Particle {
    /// Whether the particle has reached its lifetime.
    #[inline]
    pub fn has_expired(&self) -> bool {
        self.age >= self.lifetime
    }

    /// For a particle that expired part of the way through a step, the seconds from then to the end of the step.
    #[inline]
    pub fn seconds_since_death(&self) -> f32 {
        self.age - self.lifetime
    }
}

/// The values that are fixed at a particle's birth, and that only drawing reads.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct RenderAttributes {
    /// The width in metres, before the size-over-life curve.
    pub size: f32,
    /// The rotation at birth, in degrees.
    pub angle: f32,
    /// The rate of rotation, in degrees a second.
    pub spin: f32,
}

/// The simulated values of `WIDTH` particles, aligned to a cache line.
///
/// Between steps an unused lane is all zeros, so that the state hash depends on live particles alone.
#[derive(Clone, Copy, Debug, Default, Digest)]
#[repr(C, align(64))]
struct Batch {
    position: Vec3<Lanes>,
    velocity: Vec3<Lanes>,
    age: Lanes,
    lifetime: Lanes,
}

impl Batch {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, position: Vec3, velocity: Vec3, age: f32, lifetime: f32) {
        self.position.set_lane(lane, position);
        self.velocity.set_lane(lane, velocity);
        self.age.0[lane] = age;
        self.lifetime.0[lane] = lifetime;
    }

    #[inline(always)]
    fn particle(&self, lane: usize, attributes: RenderAttributes) -> Particle {
        Particle {
            position: self.position.lane(lane),
            velocity: self.velocity.lane(lane),
            age: self.age.0[lane],
            lifetime: self.lifetime.0[lane],
            attributes,
        }
    }

    /// Moves and ages every lane by one step.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, forces: &StepForces) {
        let mut position = self.position.on(simd);
        let mut acceleration = Vec3::all(simd, forces.space.gravity);
        if forces.turbulence.is_active() {
            acceleration += forces.turbulence.acceleration(simd, position);
        }

        let mut velocity = self.velocity.on(simd);
        let ballistic = forces.ballistic;
        ballistic.integrate_wide(simd, &mut position, &mut velocity, acceleration);
        self.position.set(position);
        self.velocity.set(velocity);
        self.age.set(self.age.on(simd) + forces.seconds);

        // The collision response is scalar, so one wide test spares it to the batchs that are clear of the plane.
        if let Some(plane) = forces.space.plane
            && plane.is_any_behind(simd, position)
        {
            self.collide(plane, forces.seconds);
        }
    }

    /// Resolves each lane's collision with the plane, after a step of `seconds`.
    fn collide(&mut self, plane: CollisionPlane, seconds: f32) {
        for lane in 0..WIDTH {
            let mut position = self.position.lane(lane);
            let mut velocity = self.velocity.lane(lane);
            let age = self.age.0[lane];
            let mut lifetime = self.lifetime.0[lane];

            match plane.collide(&mut position, &mut velocity, seconds) {
                PlaneContact::Missed | PlaneContact::Bounced => {}
                PlaneContact::Killed { seconds_since_impact } => {
                    // Make this look like death from old age: the life ends at the impact, and the particle overshoots
                    // to the end of the step. Sub-emitters then find the place of either kind of death in one way.
                    position += velocity * seconds_since_impact;
                    lifetime = lifetime.min(age - seconds_since_impact);
                }
            }
            self.set_lane(lane, position, velocity, age, lifetime);
        }
    }

    /// A bit for each lane that has reached its lifetime. The bits of unused lanes are set too.
    #[inline(always)]
    fn expired_lanes<S: Simd>(&self, simd: S) -> u8 {
        !self.lifetime.on(simd).above(self.age.on(simd))
    }
}

/// Advances a run of batchs, and writes the expiry mask of each.
fn advance_batchs(batchs: &mut [Batch], expiry_masks: &mut [u8], forces: &StepForces) {
    vectorised!(simd => for (batch, mask) in batchs.iter_mut().zip(expiry_masks) {
        batch.advance(simd, forces);
        *mask = batch.expired_lanes(simd);
    });
}

/// Advances a run of batchs, with the scalar parts of `motion` on either side of the wide integration.
fn advance_batchs_with_extras(
    batchs: &mut [Batch],
    attributes: &mut [RenderAttributes],
    extras: &mut [Extra],
    motion: &Motion,
) {
    let lanes = attributes.chunks_mut(WIDTH).zip(extras.chunks_mut(WIDTH));
    for (batch, (attributes, extras)) in batchs.iter_mut().zip(lanes) {
        let before = *batch;
        for lane in 0..extras.len() {
            let kick = motion.kick(before.position.lane(lane));
            batch.velocity.set_lane(lane, before.velocity.lane(lane) + kick);
        }

        advance_batchs(std::slice::from_mut(batch), &mut [0], &motion.forces);

        for (lane, (attributes, extra)) in attributes.iter_mut().zip(extras).enumerate() {
            let mut particle = batch.particle(lane, *attributes);
            motion.finish_step(&before.particle(lane, *attributes), &mut particle, extra);
            batch.set_lane(
                lane,
                particle.position,
                particle.velocity,
                particle.age,
                particle.lifetime,
            );
            *attributes = particle.attributes;
        }
    }
}

/// The live particles of one emitter. Particle `index` is in lane `index % WIDTH` of batch `index / WIDTH`.
#[derive(Debug, Default, State)]
pub(crate) struct Pool {
    batchs: Vec<Batch>,
    /// One entry for each particle, kept out of the batchs so that integration does not load it.
    attributes: Vec<RenderAttributes>,
    /// For each batch, a bit for each lane that expired in this step. It is empty between steps.
    expiry_masks: Vec<u8>,
}

impl Pool {
    pub fn len(&self) -> usize {
        self.attributes.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Particle> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Reserves memory for `capacity` particles, so that stepping never allocates, and drops any beyond that number.
    pub fn set_capacity(&mut self, capacity: usize) {
        self.attributes.truncate(capacity);
        self.clear_unused_lanes();

        let batch_count = capacity.div_ceil(WIDTH);
        let mask_count = batch_count.next_multiple_of(MASKS_PER_WORD);
        self.attributes.reserve_exact(capacity - self.attributes.len());
        self.expiry_masks.reserve_exact(mask_count);
        self.batchs.reserve_exact(batch_count - self.batchs.len());
    }

    pub fn clear(&mut self) {
        self.attributes.clear();
        self.batchs.clear();
    }

    #[inline]
    pub fn push(&mut self, particle: Particle) {
        self.attributes.push(particle.attributes);
        self.batchs.resize(self.len().div_ceil(WIDTH), Batch::default());
        self.set(self.len() - 1, particle);
    }

    /// Maps every particle into another space.
    pub fn transform(&mut self, transform: RigidTransform) {
        for index in 0..self.len() {
            let mut particle = self.get(index);
            particle.position = transform.transform_point(particle.position);
            particle.velocity = transform.transform_vector(particle.velocity);
            self.set(index, particle);
        }
    }

    /// Advances every particle by one step and removes those that expire, appending them to `dead` if it is given.
    pub fn advance(&mut self, forces: &StepForces, dead: Option<&mut Vec<Particle>>) {
        self.expiry_masks.resize(self.batchs.len(), 0);

        // Use other threads only when there is work for at least two tasks.
        if self.batchs.len() >= 2 * BATCHS_PER_TASK && rayon::current_num_threads() > 1 {
            let batch_chunks = self.batchs.par_chunks_mut(BATCHS_PER_TASK);
            let mask_chunks = self.expiry_masks.par_chunks_mut(BATCHS_PER_TASK);
            batch_chunks
                .zip(mask_chunks)
                .for_each(|(batchs, masks)| advance_batchs(batchs, masks, forces));
        } else {
            advance_batchs(&mut self.batchs, &mut self.expiry_masks, forces);
        }

        self.remove_expired(dead);
    }

    /// Advances every particle by one step, and removes none. `extras` has one entry for each particle.
    pub fn advance_with_extras(&mut self, motion: &Motion, extras: &mut [Extra]) {
        if self.batchs.len() >= 2 * SCALAR_BATCHS_PER_TASK && rayon::current_num_threads() > 1 {
            let particles_per_task = SCALAR_BATCHS_PER_TASK * WIDTH;
            let batch_chunks = self.batchs.par_chunks_mut(SCALAR_BATCHS_PER_TASK);
            let attribute_chunks = self.attributes.par_chunks_mut(particles_per_task);
            batch_chunks
                .zip(attribute_chunks)
                .zip(extras.par_chunks_mut(particles_per_task))
                .for_each(|((batchs, attributes), extras)| {
                    advance_batchs_with_extras(batchs, attributes, extras, motion)
                });
        } else {
            advance_batchs_with_extras(&mut self.batchs, &mut self.attributes, extras, motion);
        }
        self.clear_unused_lanes();
    }

    /// Removes a particle, and moves the last one into its slot.
    pub fn swap_remove(&mut self, index: usize) {
        self.set(index, self.get(self.len() - 1));
        self.attributes.pop();
        self.clear_unused_lanes();
    }

    /// Removes the particles that the expiry masks mark, and empties the masks.
    fn remove_expired(&mut self, mut dead: Option<&mut Vec<Particle>>) {
        // Read the masks as whole words, so that one test skips 64 survivors.
        let word_count = self.expiry_masks.len().div_ceil(MASKS_PER_WORD);
        self.expiry_masks.resize(word_count * MASKS_PER_WORD, 0);

        // Go from the highest index down, so that the last particle, which fills each gap, is known to be alive.
        for word in (0..word_count).rev() {
            let mut expired = u64::from_le_bytes(self.expiry_masks.as_chunks().0[word]);
            while let Some(bit) = expired.checked_ilog2() {
                expired ^= 1 << bit;

                let index = word * MASKS_PER_WORD * WIDTH + bit as usize;
                if index >= self.len() {
                    // This is an unused lane of the last batch.
                    continue;
                }
                if let Some(dead) = &mut dead {
                    dead.push(self.get(index));
                }
                self.set(index, self.get(self.len() - 1));
                self.attributes.pop();
            }
        }

        self.expiry_masks.clear();
        self.clear_unused_lanes();
    }

    /// Drops the batchs after the last particle, and zeroes the lanes after it in its own batch.
    fn clear_unused_lanes(&mut self) {
        self.batchs.truncate(self.len().div_ceil(WIDTH));
        for index in self.len()..self.batchs.len() * WIDTH {
            self.batchs[index / WIDTH].set_lane(index % WIDTH, Vec3::ZERO, Vec3::ZERO, 0.0, 0.0);
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Particle {
        self.batchs[index / WIDTH].particle(index % WIDTH, self.attributes[index])
    }

    #[inline]
    fn set(&mut self, index: usize, particle: Particle) {
        let Particle {
            position,
            velocity,
            age,
            lifetime,
            attributes,
        } = particle;
        self.batchs[index / WIDTH].set_lane(index % WIDTH, position, velocity, age, lifetime);
        self.attributes[index] = attributes;
    }
}
