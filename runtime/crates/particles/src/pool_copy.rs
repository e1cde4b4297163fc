//! Plain copies of pools, from which sprites can be made later, or on a GPU.

use std::ops::Range;

use bytemuck::Pod;
use feelwright_math::Shared;
use feelwright_math::wide::WIDTH;
use rayon::prelude::*;

use crate::batch::Batch;
use crate::pool::{Pool, RenderAttributes};
use crate::sprite::SpriteContext;
use crate::{Effect, Emitter, Sprite};

/// The number of bytes in one parallel task of a copy: enough work to repay handing it to another thread.
const BYTES_PER_TASK: usize = 1 << 20;

/// The copy of one emitter's pool, whose particles are among some [`PoolCopies`].
#[derive(Clone, Debug)]
pub struct PoolCopy {
    effect: Shared<Effect>,
    emitter_index: usize,
    context: SpriteContext,
    first_batch: usize,
    attributes: Range<usize>,
}

impl PoolCopy {
    /// The settings that the emitter was playing.
    pub fn emitter(&self) -> &Emitter {
        let emitter = self.effect.emitters.at(self.emitter_index);
        emitter.expect("a pool is copied from one of its effect's emitters").1
    }

    /// The index of the pool's first batch in [`PoolCopies::batch_bytes`].
    pub fn first_batch(&self) -> usize {
        self.first_batch
    }

    /// The indices of the pool's particles in [`PoolCopies::attribute_bytes`].
    pub fn attributes(&self) -> Range<usize> {
        self.attributes.clone()
    }

    /// The effect's position and rotation at the start of the last step, and at its end.
    pub fn transforms(&self) -> [([f32; 3], [f32; 4]); 2] {
        let transforms = [self.context.previous_transform, self.context.transform];
        transforms.map(|transform| (transform.position.into(), transform.rotation.into()))
    }

    /// The length of the last step.
    pub fn step_seconds(&self) -> f32 {
        self.context.step_seconds
    }
}

/// The particles of several pools, one pool after another, in the form in which they are simulated.
#[derive(Clone, Debug, Default)]
pub struct PoolCopies {
    pools: Vec<PoolCopy>,
    batchs: ReusedList<Batch>,
    attributes: ReusedList<RenderAttributes>,
}

impl PoolCopies {
    /// Removes every pool, and keeps the memory.
    pub fn clear(&mut self) {
        self.pools.clear();
        self.batchs.clear();
        self.attributes.clear();
    }

    /// Appends a copy of a pool, and returns its index.
    pub(crate) fn push(
        &mut self,
        pool: &Pool,
        effect: Shared<Effect>,
        emitter_index: usize,
        context: SpriteContext,
    ) -> usize {
        self.pools.push(PoolCopy {
            effect,
            emitter_index,
            context,
            first_batch: self.batchs.append(pool.batchs()).start,
            attributes: self.attributes.append(pool.attributes()),
        });
        self.pools.len() - 1
    }

    /// The pools, in the order in which they were copied.
    pub fn pools(&self) -> &[PoolCopy] {
        &self.pools
    }

    /// The sprites of one of the pools, just as its instance gave them when it was copied.
    pub fn sprites(&self, pool: &PoolCopy) -> impl ExactSizeIterator<Item = Sprite> {
        let emitter = pool.emitter();
        let batchs = &self.batchs.as_slice()[pool.first_batch..];
        let attributes = self.attributes.as_slice()[pool.attributes()].iter();
        attributes.enumerate().map(move |(index, attributes)| {
            let particle = batchs[index / WIDTH].particle(index % WIDTH, *attributes);
            pool.context.sprite(emitter, particle)
        })
    }

    /// Batchs of eight particles. Each is eight rows of eight floats: position, velocity, age and lifetime.
    pub fn batch_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.batchs.as_slice())
    }

    /// Three floats for each particle: its size at birth, its angle at birth and its spin.
    pub fn attribute_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.attributes.as_slice())
    }
}

/// A list whose memory stays initialised when it is cleared, so that several threads can fill it again.
#[derive(Clone, Debug)]
struct ReusedList<T> {
    memory: Vec<T>,
    len: usize,
}

impl<T> Default for ReusedList<T> {
    fn default() -> Self {
        Self {
            memory: Vec::new(),
            len: 0,
        }
    }
}

impl<T: Pod + Send + Sync> ReusedList<T> {
    fn clear(&mut self) {
        self.len = 0;
    }

    fn as_slice(&self) -> &[T] {
        &self.memory[..self.len]
    }

    /// Adds some items, and returns where they are.
    fn append(&mut self, items: &[T]) -> Range<usize> {
        let range = self.len..self.len + items.len();
        self.len = range.end;
        if self.memory.len() < range.end {
            self.memory.resize(range.end, T::zeroed());
        }

        // Use other threads only when there is work for at least two tasks.
        let target = &mut self.memory[range.clone()];
        let items_per_task = BYTES_PER_TASK / size_of::<T>();
        if items.len() >= 2 * items_per_task && rayon::current_num_threads() > 1 {
            let tasks = target
                .par_chunks_mut(items_per_task)
                .zip(items.par_chunks(items_per_task));
            tasks.for_each(|(target, source)| target.copy_from_slice(source));
        } else {
            target.copy_from_slice(items);
        }
        range
    }
}
