//! The lines of overlays.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use wgpu::vertex_attr_array;

use super::buffer::{Growing, Uploads};
use super::pipelines::{Pipelines, per_instance};
use crate::{Line, View, overlay};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Segment {
    ends: [[f32; 3]; 2],
    color: [u8; 4],
    width: f32,
}

pub const BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[per_instance::<Segment>(
    &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32],
)];

pub struct Lines {
    segments: Vec<Segment>,
    buffer: Growing,
}

impl Lines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            segments: Vec::new(),
            buffer: Growing::new(device, "Lines", wgpu::BufferUsages::VERTEX),
        }
    }

    pub fn prepare(&mut self, uploads: &mut Uploads, frame: &Frame, view: &View) {
        self.segments.clear();
        overlay::lines(frame, view, &mut |Line {
                                              ends,
                                              color: [red, green, blue],
                                              width,
                                          }| {
            self.segments.push(Segment {
                ends,
                color: [red, green, blue, u8::MAX],
                width,
            });
        });
        self.buffer.write(uploads, &self.segments);
    }

    /// Returns how many draw calls it made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines) -> u32 {
        let both = if self.buffer.count() > 0 {
            &[&pipelines.hidden_lines, &pipelines.lines][..]
        } else {
            &[]
        };
        for pipeline in both {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, self.buffer.buffer().slice(..));
            pass.draw(0..4, 0..self.buffer.count());
        }
        both.len() as u32
    }
}
