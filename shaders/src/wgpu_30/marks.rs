//! What is blended over the solid scene: particles, in one draw, and overlay lines.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use feelwright_runtime::particles::{Blending, Sprite};
use glam::Vec3;
use wgpu::vertex_attr_array;

use super::Work;
use super::buffer::Growing;
use super::pipelines::{Pipelines, per_instance};
use crate::{Line, Overlay, View, overlay};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Billboard {
    position: Vec3,
    size: f32,
    color: [f32; 4],
    look: [f32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Segment {
    ends: [[f32; 3]; 2],
    color: [u8; 4],
    width: f32,
}

pub const PARTICLES: &[Option<wgpu::VertexBufferLayout>] =
    &[per_instance::<Billboard>(&vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x4, 3 => Float32x3])];
pub const LINES: &[Option<wgpu::VertexBufferLayout>] =
    &[per_instance::<Segment>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32])];

pub struct Marks {
    billboards: Vec<Billboard>,
    segments: Vec<Segment>,
    particles: Growing,
    lines: Growing,
}

impl Marks {
    pub fn new(device: &wgpu::Device) -> Self {
        let [particles, lines] = [(); 2].map(|()| Growing::new(device, wgpu::BufferUsages::VERTEX));
        Self { billboards: Vec::new(), segments: Vec::new(), particles, lines }
    }

    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame, view: &View) {
        let early = (1.0 - view.blend) * frame.settings().tick_seconds();
        let by_life = view.overlays.contains(&Overlay::Lifetime);
        let billboard = |sprite: &Sprite| {
            let (position, covers) = (sprite.position_before(early).into(), sprite.blending != Blending::Additive);
            if by_life {
                // Small discs, so that those behind still show.
                let size = (sprite.size * 0.3).clamp(view.camera.distance * 0.004, view.camera.distance * 0.012);
                Billboard {
                    position,
                    size,
                    color: overlay::life_color(sprite.remaining).extend(1.0).into(),
                    look: [1.0; 3],
                }
            } else {
                Billboard {
                    position,
                    size: sprite.size,
                    color: sprite.color,
                    look: [sprite.brightness, covers.into(), 0.0],
                }
            }
        };
        self.billboards.clear();
        self.billboards.extend(frame.sprites().iter().map(billboard));
        if self.billboards.iter().any(|billboard| billboard.look[1] > 0.0) {
            let nearer = view.camera.turn() * Vec3::Z;
            self.billboards.sort_unstable_by(|a, b| a.position.dot(nearer).total_cmp(&b.position.dot(nearer)));
        }
        self.particles.write(device, queue, &self.billboards);

        self.segments.clear();
        overlay::lines(frame, view, &mut |Line { ends, color: [red, green, blue], width }| {
            self.segments.push(Segment { ends, color: [red, green, blue, u8::MAX], width });
        });
        self.lines.write(device, queue, &self.segments);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines) -> Work {
        let mut draw = |pipeline, instances: &Growing| {
            if instances.count() == 0 {
                return 0;
            }
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, instances.buffer().slice(..));
            pass.draw(0..4, 0..instances.count());
            1
        };
        let particle_draws = draw(&pipelines.particles, &self.particles);
        draw(&pipelines.hidden_lines, &self.lines);
        draw(&pipelines.lines, &self.lines);
        Work { particle_draws, ..Work::default() }
    }
}
