//! Rigid bodies, drawn as what they collide as: one instanced draw for each mesh.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use feelwright_runtime::physics::Shape;
use glam::Vec3;
use wgpu::vertex_attr_array;

use super::buffer::{Growing, Triangles, rows};
use super::pipelines::{per_instance, per_vertex};
use crate::View;
use crate::overlay::placement;

/// A position and a normal.
type Vertex = [Vec3; 2];

/// It mirrors the constants in `solids.wgsl`.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Pattern {
    Box = 0,
    Round = 1,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    rows: [[f32; 4]; 3],
    size: [f32; 4],
    color: [f32; 4],
    pattern: u32,
}

pub const BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<Vertex>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3]),
    per_instance::<Instance>(
        &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Uint32],
    ),
];

pub struct Bodies {
    cube: Triangles,
    ball: Triangles,
    /// Boxes first.
    instances: Vec<Instance>,
    buffer: Growing,
}

impl Bodies {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer = Growing::new(device, wgpu::BufferUsages::VERTEX);
        Self { cube: cube(device), ball: ball(device), instances: Vec::new(), buffer }
    }

    pub fn prepare(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &Frame, view: &View) {
        self.instances.clear();
        for body in frame.bodies() {
            let (pattern, size) = match body.blueprint.body().shape {
                Shape::Box { size } => (Pattern::Box, Vec3::from(size) * 0.5),
                Shape::Sphere { radius } => (Pattern::Round, Vec3::splat(radius)),
                _ => continue,
            };
            let [red, green, blue, _] = body.blueprint.material().color.0;
            self.instances.push(Instance {
                rows: rows(placement(&body, view.blend)),
                size: size.extend(0.0).into(),
                color: [red, green, blue, view.highlights_body(body.name).into()],
                pattern: pattern as u32,
            });
        }
        self.instances.sort_by_key(|instance| instance.pattern);
        self.buffer.write(device, queue, &self.instances);
        self.instances.truncate(self.buffer.count() as usize);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        let boxes = self.instances.partition_point(|instance| instance.pattern == Pattern::Box as u32) as u32;
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(1, self.buffer.buffer().slice(..));
        self.cube.draw(pass, 0..boxes);
        self.ball.draw(pass, boxes..self.buffer.count());
    }
}

/// From -1 to 1.
fn cube(device: &wgpu::Device) -> Triangles {
    let face = |face: usize| {
        let [normal, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(face + next) % 3] * if face < 3 { 1.0 } else { -1.0 });
        [-u - v, u - v, u + v, v - u].map(|corner| [normal + corner, normal])
    };
    let vertices: Vec<Vertex> = (0..6).flat_map(face).collect();
    let indices: Vec<u32> = (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner)).collect();
    Triangles::new(device, &vertices, &indices)
}

/// Of radius 1, with a ring just above its equator and one just below, so that its halves can be pulled apart.
fn ball(device: &wgpu::Device) -> Triangles {
    const AROUND: u32 = 32;
    const HALF_RINGS: u32 = 8;
    let latitude = |ring: u32| (ring as f32 / HALF_RINGS as f32 * FRAC_PI_2).max(1e-4);
    let latitudes = (0..=HALF_RINGS).rev().map(|ring| -latitude(ring)).chain((0..=HALF_RINGS).map(latitude));
    let ring = |latitude: f32| {
        (0..AROUND).map(move |step| {
            let (sine, cosine) = (step as f32 / AROUND as f32 * TAU).sin_cos();
            [Vec3::new(cosine * latitude.cos(), latitude.sin(), sine * latitude.cos()); 2]
        })
    };
    let vertices: Vec<Vertex> = latitudes.flat_map(ring).collect();
    let quad = |corner: u32| {
        let next = corner - corner % AROUND + (corner + 1) % AROUND;
        [corner, corner + AROUND, next, next, corner + AROUND, next + AROUND]
    };
    let indices: Vec<u32> = (0..vertices.len() as u32 - AROUND).flat_map(quad).collect();
    Triangles::new(device, &vertices, &indices)
}
