//! Draws the overlays' lines, each as one instance of a quad.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use wgpu::vertex_attr_array;

use super::buffer::{DynamicBuffer, Uploads};
use super::meshes::{QUAD_VERTICES, per_instance};
use super::pipelines::Pipelines;
use crate::{View, overlay};

/// One line. It mirrors `Line` in `lines.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuLine {
    ends: [[f32; 3]; 2],
    color: [u8; 4],
    width: f32,
}

pub const VERTEX_LAYOUTS: &[Option<wgpu::VertexBufferLayout>] = &[per_instance::<GpuLine>(
    &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32],
)];

/// The lines of a picture.
pub struct Lines {
    lines: Vec<GpuLine>,
    buffer: DynamicBuffer,
}

impl Lines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            lines: Vec::new(),
            buffer: DynamicBuffer::new(device, "Lines", wgpu::BufferUsages::VERTEX),
        }
    }

    /// Collects the lines of a view's overlays, and uploads them.
    pub fn prepare(&mut self, uploads: &mut Uploads, frame: &Frame, view: &View) {
        self.lines.clear();
        overlay::emit_lines(frame, view, &mut |line| {
            let [red, green, blue] = line.color;
            self.lines.push(GpuLine {
                ends: line.ends,
                color: [red, green, blue, u8::MAX],
                width: line.width,
            });
        });
        self.buffer.write(uploads, &self.lines);
    }

    /// Draws the lines faintly where they are hidden and fully where they are not. Returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines) -> u32 {
        if self.buffer.count() == 0 {
            return 0;
        }

        let mut draws = 0;
        for pipeline in [&pipelines.hidden_lines, &pipelines.visible_lines] {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, self.buffer.buffer().slice(..));
            pass.draw(QUAD_VERTICES, 0..self.buffer.count());
            draws += 1;
        }
        draws
    }
}
