//! Sorts 32-bit values by 32-bit keys on the GPU, with a stable radix sort that starts at the least significant byte.

use wgpu::BufferUsages;

use super::bindings::{buffer_prefix, create_bind_group};
use super::buffer::{DynamicBuffer, create_buffer, create_static_buffer};
use super::pipelines::create_compute_pipeline;
use super::shaders::radix_sort_module;

/// The number of threads in a workgroup, and of values of a digit. It mirrors the constant in `radix_sort.wgsl`.
pub const THREADS: u32 = 256;
/// The bytes of memory that a workgroup of `scatter` shares: ten words for each digit.
pub const WORKGROUP_BYTES: u32 = 10 * 4 * THREADS;
/// The fewest items that are worth a tile of their own.
const MIN_ITEMS_PER_TILE: u32 = 4 * THREADS;
/// Every tile reads the histogram of every other. So beyond this many tiles, the tiles grow instead of their number.
const MAX_TILES: u32 = 256;

/// The pipelines and the scratch buffers of the sort.
pub struct RadixSort {
    count_digits: wgpu::ComputePipeline,
    scatter: wgpu::ComputePipeline,
    /// A uniform for each round, with the lowest bit of its digit.
    shifts: [wgpu::Buffer; 4],
    histograms: wgpu::Buffer,
    spare_keys: DynamicBuffer,
    spare_values: DynamicBuffer,
}

impl RadixSort {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = radix_sort_module(device);
        let new_shift = |shift: u32| create_static_buffer(device, "Sort digit", BufferUsages::UNIFORM, &[shift; 4]);
        let histogram_bytes = u64::from(MAX_TILES * THREADS) * size_of::<u32>() as u64;
        Self {
            count_digits: create_compute_pipeline(device, &module, "count_digits"),
            scatter: create_compute_pipeline(device, &module, "scatter"),
            shifts: [0, 8, 16, 24].map(new_shift),
            histograms: create_buffer(device, "Sort histograms", BufferUsages::STORAGE, histogram_bytes),
            spare_keys: DynamicBuffer::new(device, "Sort keys", BufferUsages::STORAGE),
            spare_values: DynamicBuffer::new(device, "Sort values", BufferUsages::STORAGE),
        }
    }

    /// Makes room to sort `count` items.
    pub fn reserve(&mut self, device: &wgpu::Device, count: usize) {
        self.spare_keys.resize::<u32>(device, count);
        self.spare_values.resize::<u32>(device, count);
    }

    /// Sorts some keys and as many values in place, the least key first. There must be at least one.
    pub fn dispatch(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::ComputePass,
        keys: &DynamicBuffer,
        values: &DynamicBuffer,
    ) {
        let key_bytes = keys.count() as usize * size_of::<u32>();
        let tile_count = keys.count().div_ceil(MIN_ITEMS_PER_TILE).min(MAX_TILES);

        // Each round moves the items to the other pair of buffers, so an even number leaves them where they began.
        let mut source = [keys.buffer(), values.buffer()];
        let mut target = [self.spare_keys.buffer(), self.spare_values.buffer()];
        for shift in &self.shifts {
            let resources = [
                shift.as_entire_binding(),
                buffer_prefix(source[0], key_bytes),
                self.histograms.as_entire_binding(),
                source[1].as_entire_binding(),
                target[0].as_entire_binding(),
                target[1].as_entire_binding(),
            ];

            // Counting has only the first three bindings.
            for (pipeline, resources) in [(&self.count_digits, &resources[..3]), (&self.scatter, &resources[..])] {
                let bind_group = create_bind_group(device, &pipeline.get_bind_group_layout(0), resources.to_vec());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &bind_group, &[]);
                pass.dispatch_workgroups(tile_count, 1, 1);
            }
            std::mem::swap(&mut source, &mut target);
        }
    }
}
