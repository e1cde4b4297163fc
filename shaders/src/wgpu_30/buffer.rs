//! GPU buffers.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::util::{DeviceExt, StagingBelt};

/// The most that one buffer of the ring carries. All are the same size, so any can be reused for anything.
const CHUNK: usize = 1 << 20;

/// One picture's commands, and the ring of mapped buffers that its data is sent through.
pub struct Uploads<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub encoder: wgpu::CommandEncoder,
    ring: &'a mut StagingBelt,
    pub bytes: u64,
}

impl<'a> Uploads<'a> {
    pub fn ring(device: &wgpu::Device) -> StagingBelt {
        StagingBelt::new(device.clone(), CHUNK as u64)
    }

    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue, ring: &'a mut StagingBelt) -> Self {
        let encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor {
            label: Some("Feelwright"),
        });
        Self {
            device,
            queue,
            encoder,
            ring,
            bytes: 0,
        }
    }

    fn send(&mut self, into: &wgpu::Buffer, bytes: &[u8]) {
        for (offset, part) in (0..).step_by(CHUNK).zip(bytes.chunks(CHUNK)) {
            let Some(size) = wgpu::BufferSize::new(part.len() as u64) else {
                continue;
            };
            self.ring
                .write_buffer(&mut self.encoder, into, offset, size)
                .copy_from_slice(part);
        }
        self.bytes += bytes.len() as u64;
    }

    pub fn submit(self) {
        self.ring.finish_and_recall_on_submit(&self.encoder);
        self.queue.submit([self.encoder.finish()]);
    }
}

/// A buffer that is rewritten for every picture, and is replaced only to grow.
pub struct Growing {
    buffer: wgpu::Buffer,
    label: &'static str,
    count: u32,
}

impl Growing {
    pub fn new(device: &wgpu::Device, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self {
            buffer: allocate(device, label, usage | wgpu::BufferUsages::COPY_DST, 1024),
            label,
            count: 0,
        }
    }

    /// Makes room for so many items, or as many as the device can bind. Returns how many that is.
    pub fn fit<T>(&mut self, device: &wgpu::Device, count: usize) -> usize {
        let limits = device.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size) & !0xff;
        let count = count.min(most as usize / size_of::<T>());
        let bytes = (count * size_of::<T>()) as u64;
        if bytes > self.buffer.size() {
            self.buffer = allocate(
                device,
                self.label,
                self.buffer.usage(),
                bytes.next_power_of_two().min(most),
            );
        }
        self.count = count as u32;
        count
    }

    /// Items beyond what the device can bind are left out.
    pub fn write<T: Pod>(&mut self, uploads: &mut Uploads, items: &[T]) {
        let count = self.fit::<T>(uploads.device, items.len());
        uploads.send(&self.buffer, bytemuck::cast_slice(&items[..count]));
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// How many items were last written.
    pub fn count(&self) -> u32 {
        self.count
    }
}

pub fn allocate(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

pub fn filled<T: Pod>(device: &wgpu::Device, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some(label),
        contents: bytemuck::cast_slice(items),
        usage,
    })
}

/// Triangles that never change.
pub struct Triangles {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
}

impl Triangles {
    pub fn new<T: Pod>(device: &wgpu::Device, vertices: &[T], indices: &[u32]) -> Self {
        Self {
            vertices: filled(device, "Vertices", wgpu::BufferUsages::VERTEX, vertices),
            indices: filled(device, "Indices", wgpu::BufferUsages::INDEX, indices),
            count: indices.len() as u32,
        }
    }

    /// Each returns how many draw calls it made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) -> u32 {
        self.draw_part(pass, 0..self.count, instances)
    }

    pub fn draw_part(&self, pass: &mut wgpu::RenderPass, indices: Range<u32>, instances: Range<u32>) -> u32 {
        if instances.is_empty() {
            return 0;
        }
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices, 0, instances);
        1
    }
}

/// A matrix as the shaders take it: three rows of four.
pub fn rows(matrix: glam::Affine3A) -> [[f32; 4]; 3] {
    let columns = matrix.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}
