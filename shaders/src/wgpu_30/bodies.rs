//! Draws rigid bodies as their collision shapes, and the built-in meshes of particles, with one instanced draw call
//! for each mesh.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::particles::ParticleMesh;
use feelwright_runtime::physics::{Blueprint, BodyKind, Shape, Solid};
use feelwright_runtime::{BodyView, Frame};
use glam::{Affine3A, Vec3};
use wgpu::vertex_attr_array;

use super::buffer::{DynamicBuffer, Uploads, matrix_rows};
use super::meshes::{GpuMesh, ShapeVertex, per_instance, per_vertex, unit_cube, unit_shard, unit_sphere};
use crate::View;
use crate::overlay::pose_matrix;
use crate::particles::{mesh_emitters, placed_particles};

/// The markings on a body's surface. It mirrors the `PATTERN_` constants in `bodies.wgsl`.
#[derive(Clone, Copy)]
enum Pattern {
    /// A darker border along the edges of a box.
    Border = 0,
    /// A pale stripe around a sphere or a capsule.
    Stripe = 1,
    /// No markings of its own.
    Plain = 2,
}

/// What a body is to the level. It mirrors the `ROLE_` constants in `bodies.wgsl`.
#[derive(Clone, Copy)]
enum Role {
    /// A dynamic body or a particle, which is no part of the level.
    Loose = 0,
    /// A kinematic body. Its edges are outlined.
    Platform = 1,
    /// A static body. Its edges are outlined, and the grid is drawn on its top.
    Ground = 2,
}

/// One drawn copy of a mesh. It mirrors the per-instance part of `BodyInput` in `bodies.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ShapeInstance {
    world_from_local: [[f32; 4]; 3],
    /// The mesh's scale along X, Y and Z, then how far to move each hemisphere along Y to make a capsule.
    size: [f32; 4],
    /// The colour in sRGB, then 1 if the body is selected.
    color: [f32; 4],
    pattern: u16,
    role: u16,
}

pub const VERTEX_LAYOUTS: &[Option<wgpu::VertexBufferLayout>] = &[
    per_vertex::<ShapeVertex>(&vertex_attr_array![0 => Float32x3, 1 => Float32x3, 8 => Float32x4]),
    per_instance::<ShapeInstance>(&vertex_attr_array![
        2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Uint16x2,
    ]),
];

/// What all the pieces of one body have in common.
struct BodyAppearance {
    world_from_body: Affine3A,
    color: [f32; 4],
    role: Role,
}

impl BodyAppearance {
    fn new(body: &BodyView, view: &View) -> Self {
        let [red, green, blue, _] = body.blueprint.material().color.0;
        let kind = body.blueprint.body().kind;
        let role = if kind == BodyKind::Static {
            Role::Ground
        } else if kind == BodyKind::Kinematic {
            Role::Platform
        } else {
            Role::Loose
        };
        Self {
            world_from_body: pose_matrix(body.status.pose_at(view.blend)),
            color: [red, green, blue, view.highlights_body(body.name).into()],
            role,
        }
    }

    fn instance(&self, body_from_local: Affine3A, size: [f32; 4], pattern: Pattern) -> ShapeInstance {
        ShapeInstance {
            world_from_local: matrix_rows(self.world_from_body * body_from_local),
            size,
            color: self.color,
            pattern: pattern as u16,
            role: self.role as u16,
        }
    }
}

/// A mesh, and its instances in this picture.
struct Batch {
    mesh: GpuMesh,
    instances: Vec<ShapeInstance>,
}

impl Batch {
    fn new(mesh: GpuMesh) -> Self {
        Self {
            mesh,
            instances: Vec::new(),
        }
    }
}

/// The two batches that every box, sphere and capsule is drawn in.
struct PrimitiveBatches {
    cubes: Batch,
    spheres: Batch,
}

impl PrimitiveBatches {
    fn push(&mut self, body: &BodyAppearance, body_from_local: Affine3A, solid: &Solid) {
        match *solid {
            Solid::Box { size: [x, y, z] } => {
                let size = [x * 0.5, y * 0.5, z * 0.5, 0.0];
                self.cubes
                    .instances
                    .push(body.instance(body_from_local, size, Pattern::Border));
            }
            Solid::Sphere { radius } => {
                let size = [radius, radius, radius, 0.0];
                self.spheres
                    .instances
                    .push(body.instance(body_from_local, size, Pattern::Stripe));
            }
            Solid::Capsule { radius, length } => {
                let size = [radius, radius, radius, length * 0.5];
                self.spheres
                    .instances
                    .push(body.instance(body_from_local, size, Pattern::Stripe));
            }
            // Faces are drawn from their shape's own mesh.
            Solid::Faces(_) => {}
            // A solid that is not known here is not drawn.
            _ => {}
        }
    }
}

/// A box, sphere or capsule within a compound.
struct PrimitivePiece {
    body_from_local: Affine3A,
    solid: Solid,
}

/// A hull or a compound, prepared once for all the bodies that share it.
struct CachedShape {
    /// Keeps the shape alive. Its key is an address, which another shape could otherwise come to have.
    _blueprint: Blueprint,
    primitives: Vec<PrimitivePiece>,
    /// The faces of all its hulls as one mesh, if it has any.
    faces: Option<Batch>,
    /// Whether a body in the picture being prepared has this shape.
    is_used: bool,
}

impl CachedShape {
    fn new(device: &wgpu::Device, blueprint: &Blueprint) -> Self {
        let mut primitives = Vec::new();
        let mut vertices = Vec::new();
        for (pose, solid) in blueprint.solids() {
            let body_from_local = pose_matrix(pose);
            if let Solid::Faces(faces) = &solid {
                for face in faces {
                    triangulate(face, body_from_local, &mut vertices);
                }
            } else {
                primitives.push(PrimitivePiece { body_from_local, solid });
            }
        }

        let mut faces = None;
        if !vertices.is_empty() {
            let indices: Vec<_> = (0..vertices.len() as u32).collect();
            faces = Some(Batch::new(GpuMesh::new(device, &vertices, &indices)));
        }

        Self {
            _blueprint: blueprint.clone(),
            primitives,
            faces,
            is_used: false,
        }
    }
}

/// Appends a convex polygon as a fan of flat-shaded triangles around its middle, so that each has one outer edge.
fn triangulate(polygon: &[[f32; 3]], transform: Affine3A, vertices: &mut Vec<ShapeVertex>) {
    let corners: Vec<_> = polygon
        .iter()
        .map(|&corner| transform.transform_point3(corner.into()))
        .collect();
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;

    for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let normal = (start - middle).cross(end - middle).normalize_or(Vec3::Y);
        let outward = (end - start).cross(normal).normalize_or_zero();
        for (position, inset) in [(middle, 1.0), (start, 0.0), (end, 0.0)] {
            vertices.push(ShapeVertex {
                position,
                normal,
                outward,
                inset,
            });
        }
    }
}

/// The rigid bodies of a picture, apart from those with a model, which [`super::characters`] draws.
pub struct Bodies {
    primitives: PrimitiveBatches,
    /// The particles that are drawn as shards.
    shards: Batch,
    /// The hulls and compounds in use, by `Blueprint::solids_key`.
    shapes: HashMap<usize, CachedShape>,
    /// The instances of every batch, joined for one upload.
    all_instances: Vec<ShapeInstance>,
    instance_buffer: DynamicBuffer,
}

impl Bodies {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            primitives: PrimitiveBatches {
                cubes: Batch::new(unit_cube(device)),
                spheres: Batch::new(unit_sphere(device)),
            },
            shards: Batch::new(unit_shard(device)),
            shapes: HashMap::new(),
            all_instances: Vec::new(),
            instance_buffer: DynamicBuffer::new(device, "Bodies", wgpu::BufferUsages::VERTEX),
        }
    }

    /// Sorts a frame's bodies into batches, and uploads their instances.
    pub fn prepare(&mut self, uploads: &mut Uploads, frame: &Frame, view: &View) {
        self.clear();
        for body in frame.bodies() {
            if view.shows_body(&body) && body.model.is_none() {
                self.push(uploads.device, &body, view);
            }
        }
        self.shapes.retain(|_, shape| shape.is_used);
        self.push_particles(frame, view);

        // The batches lie end to end in one buffer, in the order in which `draw` visits them.
        let mut all_instances = std::mem::take(&mut self.all_instances);
        all_instances.clear();
        all_instances.extend(self.batches().flat_map(|batch| &batch.instances));
        self.instance_buffer.write(uploads, &all_instances);
        self.all_instances = all_instances;
    }

    /// Draws every batch, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) -> u32 {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(1, self.instance_buffer.buffer().slice(..));

        let mut draws = 0;
        let mut start = 0;
        for batch in self.batches() {
            // The buffer holds fewer instances than the batches do if the device could not bind them all.
            let end = (start + batch.instances.len() as u32).min(self.instance_buffer.count());
            draws += batch.mesh.draw(pass, start..end);
            start = end;
        }
        draws
    }

    fn clear(&mut self) {
        self.primitives.cubes.instances.clear();
        self.primitives.spheres.instances.clear();
        self.shards.instances.clear();
        for shape in self.shapes.values_mut() {
            shape.is_used = false;
            if let Some(faces) = &mut shape.faces {
                faces.instances.clear();
            }
        }
    }

    fn push(&mut self, device: &wgpu::Device, body: &BodyView, view: &View) {
        let appearance = BodyAppearance::new(body, view);
        let blueprint = body.blueprint;

        // A lone primitive is a scaled built-in mesh, so there is nothing to cache.
        if matches!(
            blueprint.body().shape,
            Shape::Box { .. } | Shape::Sphere { .. } | Shape::Capsule { .. }
        ) {
            for (_, solid) in blueprint.solids() {
                self.primitives.push(&appearance, Affine3A::IDENTITY, &solid);
            }
            return;
        }

        // A compound's primitives join the shared batches, and its hulls are drawn from its own mesh.
        let shape = self
            .shapes
            .entry(blueprint.solids_key())
            .or_insert_with(|| CachedShape::new(device, blueprint));
        shape.is_used = true;
        for piece in &shape.primitives {
            self.primitives.push(&appearance, piece.body_from_local, &piece.solid);
        }
        if let Some(faces) = &mut shape.faces {
            let unscaled = [1.0, 1.0, 1.0, 0.0];
            faces
                .instances
                .push(appearance.instance(Affine3A::IDENTITY, unscaled, Pattern::Plain));
        }
    }

    fn push_particles(&mut self, frame: &Frame, view: &View) {
        for emitter in mesh_emitters(frame, view).filter(|emitter| emitter.model.is_none()) {
            // Shards also stand in for a model that cannot be shown.
            let batch = match emitter.emitter.mesh {
                ParticleMesh::Cube => &mut self.primitives.cubes,
                ParticleMesh::Sphere => &mut self.primitives.spheres,
                _ => &mut self.shards,
            };
            for (sprite, world_from_local) in placed_particles(emitter, view.rewind_seconds(frame)) {
                let [red, green, blue, _] = sprite.color;
                let radius = sprite.size * 0.5;
                batch.instances.push(ShapeInstance {
                    world_from_local: matrix_rows(world_from_local),
                    size: [radius, radius, radius, 0.0],
                    color: [red, green, blue, 0.0],
                    pattern: Pattern::Plain as u16,
                    role: Role::Loose as u16,
                });
            }
        }
    }

    fn batches(&self) -> impl Iterator<Item = &Batch> {
        let face_batches = self.shapes.values().flat_map(|shape| &shape.faces);
        [&self.primitives.cubes, &self.primitives.spheres, &self.shards]
            .into_iter()
            .chain(face_batches)
    }
}
