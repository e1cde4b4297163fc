//! Drawing bodies as their collision shapes, in the colours of their materials.

use std::hash::Hash;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use feelwright_runtime::physics::{Blueprint, Shape, Solid};

use super::models::ModelInstance;
use crate::convert::transform_of;
use crate::entities::{BodyLook, Placing};
use crate::simulation::{Simulation, SimulationSystems};

/// Shapes are matte, as they are in the editor.
const ROUGHNESS: f32 = 0.85;

/// Gives each body that is no sensor a child that draws its shape. A mesh is drawn as its own glTF scene.
///
/// A game that has art for all of its bodies disables this plugin.
#[derive(Debug, Default)]
pub struct ShapePlugin;

/// Keeps one body's shape from being drawn, for an entity that has a look of its own.
#[derive(Clone, Component, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct NoShape;

/// The child that draws a body.
#[derive(Component)]
struct ShapeChild(Entity);

impl Plugin for ShapePlugin {
    fn build(&self, app: &mut App) {
        app.register_required_components::<BodyLook, Visibility>().add_systems(
            RunFixedMainLoop,
            draw_shapes.in_set(SimulationSystems::Interpolate).after(Placing),
        );
    }
}

/// Assets that bodies share, so that Bevy draws those together. One is freed with the last body that uses it.
struct Shared<Key, A: Asset>(HashMap<Key, AssetId<A>>);

impl<Key, A: Asset> Default for Shared<Key, A> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Key: Eq + Hash, A: Asset> Shared<Key, A> {
    fn get_or_add(&mut self, key: Key, assets: &mut Assets<A>, make: impl FnOnce() -> A) -> Handle<A> {
        if let Some(handle) = self.0.get(&key).and_then(|id| assets.get_strong_handle(*id)) {
            return handle;
        }

        // Freed assets are forgotten just before the table would have to grow.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, id| assets.contains(*id));
        }
        let handle = assets.add(make());
        self.0.insert(key, handle.id());
        handle
    }
}

#[derive(Default)]
struct SharedAssets {
    /// By the shape's text, since a shape has floats and cannot be hashed.
    meshes: Shared<String, Mesh>,
    materials: Shared<[u32; 4], StandardMaterial>,
}

type DrawnBody<'a> = (Entity, &'a BodyLook, Option<&'a ShapeChild>, Has<NoShape>);
type NeedsDrawing = Or<(Changed<BodyLook>, Added<NoShape>)>;

fn draw_shapes(
    mut commands: Commands,
    mut shared: Local<SharedAssets>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    bodies: Query<DrawnBody, NeedsDrawing>,
    simulation: Res<Simulation>,
    assets: Res<AssetServer>,
) {
    for (entity, BodyLook(blueprint), old_child, has_no_shape) in &bodies {
        if let Some(ShapeChild(child)) = old_child {
            commands.entity(*child).try_despawn();
        }
        if has_no_shape || blueprint.body().sensor {
            continue;
        }

        let shape = &blueprint.body().shape;
        let child = if let Shape::Mesh { model, scale } = shape {
            let instance = ModelInstance::new(&model.0, &simulation, &assets);
            commands.spawn((instance, Transform::from_scale(Vec3::splat(*scale)), ChildOf(entity)))
        } else {
            let color = blueprint.material().color.0;
            let make_material = || StandardMaterial {
                base_color: Color::srgb(color[0], color[1], color[2]),
                perceptual_roughness: ROUGHNESS,
                ..default()
            };
            let mesh = shared
                .meshes
                .get_or_add(format!("{shape:?}"), &mut meshes, || mesh_of(blueprint));
            let material = shared
                .materials
                .get_or_add(color.map(f32::to_bits), &mut materials, make_material);
            commands.spawn((Mesh3d(mesh), MeshMaterial3d(material), ChildOf(entity)))
        }
        .id();
        commands.entity(entity).try_insert(ShapeChild(child));
    }
}

/// All of a body's convex parts as one mesh.
fn mesh_of(blueprint: &Blueprint) -> Mesh {
    let mut whole = flat_mesh(Vec::new());
    for (pose, solid) in blueprint.solids() {
        let part = match solid {
            Solid::Box { size } => Cuboid::from_size(size.into()).into(),
            Solid::Sphere { radius } => Sphere::new(radius).into(),
            Solid::Capsule { radius, length } => Capsule3d::new(radius, length).into(),
            Solid::Faces(faces) => flat_mesh(faces),
            // A solid that is not known here is not drawn.
            _ => continue,
        };
        whole
            .merge(&Mesh::transformed_by(part, transform_of(pose)))
            .expect("every part has the same attributes");
    }
    whole
}

/// A mesh of convex polygons, each shaded flat.
pub fn flat_mesh(polygons: Vec<Vec<[f32; 3]>>) -> Mesh {
    let mut positions: Vec<[f32; 3]> = Vec::new();
    let mut normals: Vec<[f32; 3]> = Vec::new();
    let mut indices = Vec::new();
    for corners in polygons {
        // Newell's method holds even where three corners are in a line.
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let area: Vec3 = edges.map(|(start, end)| Vec3::from(*start).cross((*end).into())).sum();
        normals.extend(corners.iter().map(|_| area.normalize_or(Vec3::Y).to_array()));

        let first = positions.len() as u32;
        indices.extend((2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
        positions.extend(corners);
    }

    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![[0.0_f32; 2]; positions.len()])
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_indices(Indices::U32(indices))
}
