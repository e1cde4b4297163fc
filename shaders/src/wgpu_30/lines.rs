//! The lines of overlays.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use wgpu::vertex_attr_array;

use super::buffer::Growing;
use super::pipelines::{Pipelines, per_instance};
use crate::{Line, View, overlay};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Segment {
    ends: [[f32; 3]; 2],
    color: [u8; 4],
    width: f32,
}

pub const BUFFERS: &[Option<wgpu::VertexBufferLayout>] =
    &[per_instance::<Segment>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32])];

pub struct Lines {
    segments: Vec<Segment>,
    buffer: Growing,
}

impl Lines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { segments: Vec::new(), buffer: Growing::new(device, wgpu::BufferUsages::VERTEX) }
    }

    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame, view: &View) {
        self.segments.clear();
        overlay::lines(frame, view, &mut |Line { ends, color: [red, green, blue], width }| {
            self.segments.push(Segment { ends, color: [red, green, blue, u8::MAX], width });
        });
        self.buffer.write(device, queue, &self.segments);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines) {
        for pipeline in [&pipelines.hidden_lines, &pipelines.lines].into_iter().filter(|_| self.buffer.count() > 0) {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, self.buffer.buffer().slice(..));
            pass.draw(0..4, 0..self.buffer.count());
        }
    }
}
