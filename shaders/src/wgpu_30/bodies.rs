//! Rigid bodies, drawn as what they collide as: one instanced draw for each mesh.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::Frame;
use feelwright_runtime::physics::{Blueprint, Shape, Solid};
use glam::{Affine3A, Vec3};
use wgpu::vertex_attr_array;

use super::buffer::{Growing, Triangles, Uploads, rows};
use super::pipelines::{per_instance, per_vertex};
use crate::View;
use crate::overlay::affine;

/// A position and a normal.
type Vertex = [Vec3; 2];

/// It mirrors the constants in `solids.wgsl`.
#[derive(Clone, Copy)]
enum Pattern {
    Box = 0,
    Round = 1,
    Plain = 2,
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

/// A mesh, and where it is drawn in this picture.
struct Batch {
    triangles: Triangles,
    instances: Vec<Instance>,
}

/// What a hull or a compound is drawn as.
struct Assembly {
    /// Kept so that its key stays its own.
    _blueprint: Blueprint,
    /// Its spheres, capsules and boxes.
    simple: Vec<(Affine3A, Solid)>,
    faces: Option<Batch>,
    seen: bool,
}

pub struct Bodies {
    cubes: Batch,
    balls: Batch,
    /// By the key of their solids.
    assemblies: HashMap<usize, Assembly>,
    all: Vec<Instance>,
    buffer: Growing,
}

impl Assembly {
    fn new(device: &wgpu::Device, blueprint: &Blueprint) -> Self {
        let (mut simple, mut vertices) = (Vec::new(), Vec::<Vertex>::new());
        for (placement, solid) in blueprint.solids().map(|(pose, solid)| (affine(pose), solid)) {
            let Solid::Faces(faces) = &solid else {
                simple.push((placement, solid));
                continue;
            };
            for (first, rest) in faces.iter().filter_map(|face| face.split_first()) {
                for edge in rest.windows(2) {
                    let corners @ [a, b, c] =
                        [*first, edge[0], edge[1]].map(|it| placement.transform_point3(it.into()));
                    vertices.extend(corners.map(|corner| [corner, (b - a).cross(c - a).normalize_or(Vec3::Y)]));
                }
            }
        }
        let indices: Vec<_> = (0..vertices.len() as u32).collect();
        let faces = (!indices.is_empty()).then(|| Batch {
            triangles: Triangles::new(device, &vertices, &indices),
            instances: Vec::new(),
        });
        Self {
            _blueprint: blueprint.clone(),
            simple,
            faces,
            seen: false,
        }
    }
}

impl Bodies {
    pub fn new(device: &wgpu::Device) -> Self {
        let [cubes, balls] = [cube(device), ball(device)].map(|triangles| Batch {
            triangles,
            instances: Vec::new(),
        });
        Self {
            cubes,
            balls,
            assemblies: HashMap::new(),
            all: Vec::new(),
            buffer: Growing::new(device, "Bodies", wgpu::BufferUsages::VERTEX),
        }
    }

    /// A sensor is only outlined, and a mesh is drawn as its model.
    pub fn prepare(&mut self, uploads: &mut Uploads, frame: &Frame, view: &View) {
        let Self {
            cubes,
            balls,
            assemblies,
            ..
        } = self;
        let faces = assemblies.values_mut().flat_map(|assembly| &mut assembly.faces);
        faces
            .chain([&mut *cubes, &mut *balls])
            .for_each(|batch| batch.instances.clear());
        for body in frame.bodies().filter(|body| view.shows(body) && body.model.is_none()) {
            let ([red, green, blue, _], placement) = (
                body.blueprint.material().color.0,
                affine(body.status.pose_at(view.blend)),
            );
            let color = [red, green, blue, view.highlights_body(body.name).into()];
            let instance = |own: Affine3A, size, pattern: Pattern| Instance {
                rows: rows(placement * own),
                size,
                color,
                pattern: pattern as u32,
            };
            let mut add = |own: Affine3A, solid: &Solid| match *solid {
                Solid::Box { size: [x, y, z] } => {
                    cubes
                        .instances
                        .push(instance(own, [x, y, z, 0.0].map(|it| it * 0.5), Pattern::Box))
                }
                Solid::Sphere { radius } => {
                    balls
                        .instances
                        .push(instance(own, [radius, radius, radius, 0.0], Pattern::Round))
                }
                Solid::Capsule { radius, length } => {
                    balls
                        .instances
                        .push(instance(own, [radius, radius, radius, length * 0.5], Pattern::Round))
                }
                _ => {}
            };
            if matches!(
                body.blueprint.body().shape,
                Shape::Box { .. } | Shape::Sphere { .. } | Shape::Capsule { .. }
            ) {
                body.blueprint
                    .solids()
                    .for_each(|(_, solid)| add(Affine3A::IDENTITY, &solid));
                continue;
            }
            let assembly = assemblies
                .entry(body.blueprint.solids_key())
                .or_insert_with(|| Assembly::new(uploads.device, body.blueprint));
            assembly.seen = true;
            assembly.simple.iter().for_each(|(own, solid)| add(*own, solid));
            assembly.faces.iter_mut().for_each(|it| {
                it.instances
                    .push(instance(Affine3A::IDENTITY, [1.0, 1.0, 1.0, 0.0], Pattern::Plain))
            });
        }
        assemblies.retain(|_, assembly| std::mem::take(&mut assembly.seen));
        let mut all = std::mem::take(&mut self.all);
        all.clear();
        all.extend(self.batches().flat_map(|batch| &batch.instances));
        self.buffer.write(uploads, &all);
        self.all = all;
    }

    fn batches(&self) -> impl Iterator<Item = &Batch> {
        [&self.cubes, &self.balls]
            .into_iter()
            .chain(self.assemblies.values().flat_map(|assembly| &assembly.faces))
    }

    /// Returns how many draw calls it made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) -> u32 {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(1, self.buffer.buffer().slice(..));
        let mut first = 0;
        let draw = |batch: &Batch| {
            let end = (first + batch.instances.len() as u32).min(self.buffer.count());
            batch.triangles.draw(pass, std::mem::replace(&mut first, end)..end)
        };
        self.batches().map(draw).sum()
    }
}

/// From -1 to 1.
fn cube(device: &wgpu::Device) -> Triangles {
    let face = |face: usize| {
        let [normal, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(face + next) % 3] * if face < 3 { 1.0 } else { -1.0 });
        [-u - v, u - v, u + v, v - u].map(|corner| [normal + corner, normal])
    };
    let vertices: Vec<Vertex> = (0..6).flat_map(face).collect();
    let indices: Vec<u32> = (0..6)
        .flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner))
        .collect();
    Triangles::new(device, &vertices, &indices)
}

/// Of radius 1, with a ring just above its equator and one just below, so that its halves can be pulled apart.
fn ball(device: &wgpu::Device) -> Triangles {
    const AROUND: u32 = 32;
    const HALF_RINGS: u32 = 8;
    let latitude = |ring: u32| (ring as f32 / HALF_RINGS as f32 * FRAC_PI_2).max(1e-4);
    let latitudes = (0..=HALF_RINGS)
        .rev()
        .map(|ring| -latitude(ring))
        .chain((0..=HALF_RINGS).map(latitude));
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
