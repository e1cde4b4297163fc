//! The pool that stores and advances the live particles of one emitter.
//!
//! Particles are packed without gaps, as an array of structures of arrays: each batch holds one particle in each SIMD
//! lane. A dead particle is removed by moving the last one into its slot, so the order is not the order of birth.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use feelwright_math::wide::WIDTH;
use feelwright_math::{Digest, State, Vec3, vectorised};
use rayon::prelude::*;

use crate::batch::Batch;
use crate::extras::Extra;
use crate::motion::Motion;
use crate::step::StepForces;
use crate::transform::RigidTransform;

/// The number of batchs in one parallel task: enough work to repay handing it to another thread. Chosen by trial.
/// It affects speed only, since particles do not interact.
const BATCHS_PER_TASK: usize = 4096;

/// The same for particles that are finished one by one, each of which may cost a scene query. Chosen by trial.
const SCALAR_BATCHS_PER_TASK: usize = 64;

/// One thread removes the dead after each run of this many batchs, while the run is still in the processor's cache. It
/// is a multiple of [`MASKS_PER_WORD`], and affects speed only.
const BATCHS_PER_RUN: usize = 512;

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
#[derive(Clone, Copy, Debug, Digest, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RenderAttributes {
    /// The width in metres, before the size-over-life curve.
    pub size: f32,
    /// The rotation at birth, in degrees.
    pub angle: f32,
    /// The rate of rotation, in degrees a second.
    pub spin: f32,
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
            let kick = motion.kick(before.position(lane));
            batch.set_velocity(lane, before.velocity(lane) + kick);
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

    pub fn batchs(&self) -> &[Batch] {
        &self.batchs
    }

    pub fn attributes(&self) -> &[RenderAttributes] {
        &self.attributes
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
    pub fn advance(&mut self, forces: &StepForces, mut dead: Option<&mut Vec<Particle>>) {
        let batch_count = self.batchs.len();
        self.expiry_masks
            .resize(batch_count.next_multiple_of(MASKS_PER_WORD), 0);

        // Use other threads only when there is work for at least two tasks.
        if batch_count >= 2 * BATCHS_PER_TASK && rayon::current_num_threads() > 1 {
            let batch_chunks = self.batchs.par_chunks_mut(BATCHS_PER_TASK);
            let mask_chunks = self.expiry_masks.par_chunks_mut(BATCHS_PER_TASK);
            batch_chunks
                .zip(mask_chunks)
                .for_each(|(batchs, masks)| advance_batchs(batchs, masks, forces));
            self.remove_expired(0..batch_count, dead);
        } else {
            // The last run goes first, so the dead are removed in the same order as above.
            for start in (0..batch_count).step_by(BATCHS_PER_RUN).rev() {
                let run = start..batch_count.min(start + BATCHS_PER_RUN);
                advance_batchs(&mut self.batchs[run.clone()], &mut self.expiry_masks[start..], forces);
                self.remove_expired(run, dead.as_deref_mut());
            }
        }

        self.expiry_masks.clear();
        self.clear_unused_lanes();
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

    /// Removes the particles that the expiry masks mark in some batchs. Those after them must have had theirs removed.
    fn remove_expired(&mut self, batchs: Range<usize>, mut dead: Option<&mut Vec<Particle>>) {
        // Read the masks as whole words, so that one test skips 64 survivors.
        let words = batchs.start / MASKS_PER_WORD..batchs.end.div_ceil(MASKS_PER_WORD);

        // Go from the highest index down, so that the last particle, which fills each gap, is known to be alive.
        for word in words.rev() {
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
