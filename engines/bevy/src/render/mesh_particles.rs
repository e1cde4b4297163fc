//! Drawing the particles that are meshes, under Bevy's lights.
//!
//! The built-in shards, cubes and spheres are joined in one mesh with vertex colours. A model is an instance of its own
//! glTF scene, from a pool.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use feelwright_render::View;
use feelwright_render::engines::{mesh_emitters, placed_particles, shard_triangles};
use feelwright_runtime::particles::ParticleMesh;
use feelwright_runtime::{EmitterView, Frame};

use super::models::ModelInstance;
use super::shapes::flat_mesh;
use crate::simulation::Simulation;

/// Triangles with a colour at each vertex.
#[derive(Default)]
struct Triangles {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

/// The built-in meshes, each one unit wide.
struct BuiltIn {
    shard: Triangles,
    cube: Triangles,
    sphere: Triangles,
}

#[derive(Default)]
pub struct Drawn {
    built_in: Option<BuiltIn>,
    /// The entity of the joined mesh, while there is anything in it.
    joined: Option<(Entity, Handle<Mesh>)>,
    material: Option<Handle<StandardMaterial>>,
    /// The instances of each model, used or not.
    pools: BTreeMap<PathBuf, Vec<Entity>>,
}

#[derive(SystemParam)]
pub struct MeshParticles<'w, 's> {
    commands: Commands<'w, 's>,
    drawn: Local<'s, Drawn>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    assets: Res<'w, AssetServer>,
}

impl MeshParticles<'_, '_> {
    pub fn draw(&mut self, frame: &Frame, view: &View, simulation: &Simulation, meshes: &mut Assets<Mesh>) {
        let mut joined = Triangles::default();
        let mut of_models = BTreeMap::<PathBuf, Vec<Transform>>::new();
        for emitter in mesh_emitters(frame, view) {
            let particles = particles_of(emitter, view.rewind_seconds(frame));

            // Shards also stand in for a model that cannot be shown.
            let built_in = self.drawn.built_in.get_or_insert_with(BuiltIn::new);
            let shape = match &emitter.emitter.mesh {
                ParticleMesh::Model(model) if emitter.model.is_some() => {
                    let transforms = of_models.entry(model.file.0.clone()).or_default();
                    transforms.extend(particles.map(|(transform, _)| transform));
                    continue;
                }
                ParticleMesh::Cube => &built_in.cube,
                ParticleMesh::Sphere => &built_in.sphere,
                _ => &built_in.shard,
            };
            for (transform, color) in particles {
                joined.append(shape, transform, color);
            }
        }

        self.draw_joined(joined, meshes);
        self.draw_models(of_models, simulation);
    }

    fn draw_joined(&mut self, joined: Triangles, meshes: &mut Assets<Mesh>) {
        if joined.indices.is_empty() {
            if let Some((entity, _)) = self.drawn.joined.take() {
                self.commands.entity(entity).try_despawn();
            }
            return;
        }

        let drawn = &mut *self.drawn;
        let material = drawn.material.get_or_insert_with(|| self.materials.add(Color::WHITE));
        let (_, mesh) = drawn.joined.get_or_insert_with(|| {
            let mesh = meshes.reserve_handle();
            let parts = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), NoFrustumCulling);
            (self.commands.spawn((Name::new("Mesh particles"), parts)).id(), mesh)
        });
        meshes
            .insert(&*mesh, joined.into_mesh())
            .expect("the handle is kept alive");
    }

    fn draw_models(&mut self, mut of_models: BTreeMap<PathBuf, Vec<Transform>>, simulation: &Simulation) {
        for (file, transforms) in &of_models {
            let pool = self.drawn.pools.entry(file.clone()).or_default();
            while pool.len() < transforms.len() {
                pool.push(
                    self.commands
                        .spawn(ModelInstance::new(file, simulation, &self.assets))
                        .id(),
                );
            }
        }

        for (file, pool) in &self.drawn.pools {
            let mut transforms = of_models.remove(file).unwrap_or_default().into_iter();
            for entity in pool {
                let mut instance = self.commands.entity(*entity);
                match transforms.next() {
                    Some(transform) => instance.try_insert((transform, Visibility::Inherited)),
                    None => instance.try_insert(Visibility::Hidden),
                };
            }
        }
    }

    pub fn despawn(&mut self) {
        let joined = self.drawn.joined.take().map(|(entity, _)| entity);
        let pools = std::mem::take(&mut self.drawn.pools);
        for entity in pools.into_values().flatten().chain(joined) {
            self.commands.entity(entity).try_despawn();
        }
    }
}

/// The transform and the linear colour of each of an emitter's particles.
fn particles_of(emitter: EmitterView<'_>, rewind_seconds: f32) -> impl Iterator<Item = (Transform, [f32; 4])> {
    placed_particles(emitter, rewind_seconds).map(|(sprite, placement)| {
        // The runtime's glam is of another version than Bevy's, so its types pass as arrays.
        let (_, rotation, position) = placement.to_scale_rotation_translation();
        let transform = Transform {
            translation: position.to_array().into(),
            rotation: Quat::from_array(rotation.to_array()),
            scale: Vec3::splat(sprite.size),
        };
        let [red, green, blue, _] = sprite.color;
        (transform, Color::srgb(red, green, blue).to_linear().to_f32_array())
    })
}

impl BuiltIn {
    fn new() -> Self {
        let shard = flat_mesh(shard_triangles().into_iter().map(Vec::from).collect());
        Self {
            shard: Triangles::of(&shard.scaled_by(Vec3::splat(0.5))),
            cube: Triangles::of(&Cuboid::default().into()),
            sphere: Triangles::of(&Sphere::default().mesh().uv(12, 8)),
        }
    }
}

impl Triangles {
    fn of(mesh: &Mesh) -> Self {
        let vectors = |attribute| {
            let values = mesh.attribute(attribute).and_then(|values| values.as_float3());
            values.into_iter().flatten().copied().map(Vec3::from).collect()
        };
        Self {
            positions: vectors(Mesh::ATTRIBUTE_POSITION),
            normals: vectors(Mesh::ATTRIBUTE_NORMAL),
            colors: Vec::new(),
            indices: mesh
                .indices()
                .into_iter()
                .flat_map(Indices::iter)
                .map(|index| index as u32)
                .collect(),
        }
    }

    fn append(&mut self, shape: &Self, transform: Transform, color: [f32; 4]) {
        let first = self.positions.len() as u32;
        self.indices.extend(shape.indices.iter().map(|index| first + index));
        self.positions
            .extend(shape.positions.iter().map(|position| transform * *position));
        self.normals
            .extend(shape.normals.iter().map(|normal| transform.rotation * *normal));
        self.colors.resize(self.positions.len(), color);
    }

    fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
