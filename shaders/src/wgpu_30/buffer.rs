//! GPU buffers, and the staging belt that fills them.

use bytemuck::Pod;
use wgpu::BufferUsages;
use wgpu::util::StagingBelt;

/// The size of each staging buffer. Larger uploads are split, so that any staging buffer can be reused for any upload.
const STAGING_CHUNK_BYTES: usize = 1 << 20;
/// The size that a dynamic buffer starts at. A buffer that has never been written must still be large enough to bind.
const INITIAL_BYTES: u64 = 1024;
/// The largest dynamic buffer is rounded down to a multiple of this, as a device's limit need not be aligned.
const SIZE_ALIGNMENT: u64 = 256;
const COPY_ALIGNMENT: wgpu::BufferSize = wgpu::BufferSize::new(wgpu::COPY_BUFFER_ALIGNMENT).unwrap();

/// One picture's command encoder, and the ring of mapped staging buffers that its data is sent through.
pub struct Uploads<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    encoder: wgpu::CommandEncoder,
    staging_belt: &'a mut StagingBelt,
    bytes_sent: u64,
}

impl<'a> Uploads<'a> {
    /// Creates the staging belt, which the caller keeps from one picture to the next.
    pub fn create_staging_belt(device: &wgpu::Device) -> StagingBelt {
        StagingBelt::new(device.clone(), STAGING_CHUNK_BYTES as u64)
    }

    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue, staging_belt: &'a mut StagingBelt) -> Self {
        let encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor {
            label: Some("Feelwright"),
        });
        Self {
            device,
            queue,
            encoder,
            staging_belt,
            bytes_sent: 0,
        }
    }

    /// Returns the encoder, to record passes after the copies.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        &mut self.encoder
    }

    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }

    /// Submits all that was recorded. The staging buffers return to the belt once the GPU has read them.
    pub fn submit(self) {
        self.staging_belt.finish_and_recall_on_submit(&self.encoder);
        self.queue.submit([self.encoder.finish()]);
    }

    /// Records a copy of some bytes to the start of a buffer.
    fn send(&mut self, target: &wgpu::Buffer, bytes: &[u8]) {
        // Map a staging buffer for each chunk. One that could not be created has no mapping, as in `fill_mapped`.
        let mut mappings = Vec::new();
        for (index, chunk) in bytes.chunks(STAGING_CHUNK_BYTES).enumerate() {
            let offset = (index * STAGING_CHUNK_BYTES) as u64;
            if let Some(size) = wgpu::BufferSize::new(chunk.len() as u64) {
                let staging = self.staging_belt.allocate(size, COPY_ALIGNMENT);
                self.encoder
                    .copy_buffer_to_buffer(staging.buffer(), staging.offset(), target, offset, size.get());
                if let Ok(mapped) = staging.get_mapped_range_mut() {
                    mappings.push((mapped, chunk));
                }
            }
        }

        // Several chunks are filled on several threads. On the web, a mapping cannot leave its own.
        #[cfg(not(target_family = "wasm"))]
        if mappings.len() > 1 {
            use rayon::prelude::*;
            let tasks = mappings.par_drain(..);
            tasks.for_each(|(mut mapped, chunk)| mapped.copy_from_slice(chunk));
        }
        for (mut mapped, chunk) in mappings {
            mapped.copy_from_slice(chunk);
        }
        self.bytes_sent += bytes.len() as u64;
    }
}

/// A GPU array that can be rewritten for every picture, and is reallocated only to grow.
pub struct DynamicBuffer {
    buffer: wgpu::Buffer,
    label: &'static str,
    count: u32,
}

impl DynamicBuffer {
    pub fn new(device: &wgpu::Device, label: &'static str, usage: BufferUsages) -> Self {
        Self {
            buffer: create_buffer(device, label, usage | BufferUsages::COPY_DST, INITIAL_BYTES),
            label,
            count: 0,
        }
    }

    /// Makes room for `count` items, or for as many as the device can bind, and returns how many that is. Growing
    /// discards the contents.
    pub fn resize<T>(&mut self, device: &wgpu::Device, count: usize) -> usize {
        let max_bytes = max_dynamic_bytes(&device.limits());
        let count = count.min(max_bytes as usize / size_of::<T>());

        // Growing to powers of two keeps reallocations rare.
        let bytes = (count * size_of::<T>()) as u64;
        if bytes > self.buffer.size() {
            let capacity = bytes.next_power_of_two().min(max_bytes);
            self.buffer = create_buffer(device, self.label, self.buffer.usage(), capacity);
        }

        self.count = count as u32;
        count
    }

    /// Replaces the contents. Items beyond what the device can bind are left out.
    pub fn write<T: Pod>(&mut self, uploads: &mut Uploads, items: &[T]) {
        let count = self.resize::<T>(uploads.device, items.len());
        uploads.send(&self.buffer, bytemuck::cast_slice(&items[..count]));
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Returns the number of items that it holds.
    pub fn count(&self) -> u32 {
        self.count
    }
}

/// Returns the size of the largest storage buffer that can be both created and bound whole.
pub fn max_storage_bytes(limits: &wgpu::Limits) -> u64 {
    limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
}

/// Returns the most that a [`DynamicBuffer`] can hold.
pub fn max_dynamic_bytes(limits: &wgpu::Limits) -> u64 {
    max_storage_bytes(limits) / SIZE_ALIGNMENT * SIZE_ALIGNMENT
}

/// Creates a buffer of `size` bytes.
pub fn create_buffer(device: &wgpu::Device, label: &str, usage: BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Creates a buffer whose contents never change.
pub fn create_static_buffer<T: Pod>(
    device: &wgpu::Device,
    label: &str,
    usage: BufferUsages,
    items: &[T],
) -> wgpu::Buffer {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: (bytes.len() as u64).next_multiple_of(COPY_ALIGNMENT.get()),
        usage,
        mapped_at_creation: !bytes.is_empty(),
    });
    if !bytes.is_empty() {
        fill_mapped(&buffer.slice(..), bytes);
        buffer.unmap();
    }
    buffer
}

/// Writes to the start of a mapped slice. A buffer that could not be created has no mapping, and the device has
/// reported why. wgpu's own helpers panic on such a buffer.
fn fill_mapped(slice: &wgpu::BufferSlice, bytes: &[u8]) {
    if let Ok(mut mapped) = slice.get_mapped_range_mut() {
        mapped.slice(..bytes.len()).copy_from_slice(bytes);
    }
}

/// Returns an affine matrix as the shaders take it: three rows of four.
pub fn matrix_rows(matrix: glam::Affine3A) -> [[f32; 4]; 3] {
    let columns = matrix.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}
