//! GPU buffers.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::util::DeviceExt;

/// A buffer that is rewritten for every picture, and is replaced only to grow.
pub struct Growing {
    buffer: wgpu::Buffer,
    count: u32,
}

impl Growing {
    pub fn new(device: &wgpu::Device, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: allocate(device, usage | wgpu::BufferUsages::COPY_DST, 1024), count: 0 }
    }

    /// Items beyond what the device can bind are left out.
    pub fn write<T: Pod>(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, items: &[T]) {
        let limits = device.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size) & !0xff;
        let items = &items[..items.len().min(most as usize / size_of::<T>())];
        let bytes = size_of_val(items) as u64;
        if bytes > self.buffer.size() {
            self.buffer = allocate(device, self.buffer.usage(), bytes.next_power_of_two().min(most));
        }
        queue.write_buffer(&self.buffer, 0, bytemuck::cast_slice(items));
        self.count = items.len() as u32;
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// How many items were last written.
    pub fn count(&self) -> u32 {
        self.count
    }
}

pub fn allocate(device: &wgpu::Device, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

/// Triangles that never change.
pub struct Triangles {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
}

impl Triangles {
    pub fn new<T: Pod>(device: &wgpu::Device, vertices: &[T], indices: &[u32]) -> Self {
        let filled = |usage, contents| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        Self {
            vertices: filled(wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(vertices)),
            indices: filled(wgpu::BufferUsages::INDEX, bytemuck::cast_slice(indices)),
            count: indices.len() as u32,
        }
    }

    pub fn vertices(&self) -> &wgpu::Buffer {
        &self.vertices
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        self.draw_part(pass, 0..self.count, instances);
    }

    pub fn draw_part(&self, pass: &mut wgpu::RenderPass, indices: Range<u32>, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(indices, 0, instances);
    }
}

/// A matrix as the shaders take it: three rows of four.
pub fn rows(matrix: glam::Affine3A) -> [[f32; 4]; 3] {
    let columns = matrix.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}
