//! Converts a body's shape to a Rapier collider.

use feelwright_runtime::physics::{self, Blueprint, Shape, Solid};
use rapier3d::prelude::*;

/// The radius of the disabled ball that stands in for a shape with no convertible part, in metres.
const PLACEHOLDER_RADIUS: f32 = 1e-3;

/// A collider that has the blueprint's shape, and Rapier's defaults for everything else.
pub(super) fn convert(blueprint: &Blueprint) -> ColliderBuilder {
    if matches!(blueprint.body().shape, Shape::Mesh { .. }) {
        triangle_mesh(blueprint)
    } else {
        convex_parts(blueprint)
    }
}

fn triangle_mesh(blueprint: &Blueprint) -> ColliderBuilder {
    // A mesh's solids are its triangles, one each.
    let mut vertices = Vec::new();
    for (pose, solid) in blueprint.solids() {
        if let Solid::Faces(faces) = solid {
            let pose = convert_pose(pose);
            vertices.extend(corners(faces).map(|corner| pose.transform_point(corner)));
        }
    }

    // Each triangle has its own three vertices here, and Rapier welds those that coincide.
    let triangle_count = vertices.len() as u32 / 3;
    let indices = (0..triangle_count)
        .map(|triangle| [3 * triangle, 3 * triangle + 1, 3 * triangle + 2])
        .collect();
    ColliderBuilder::trimesh_with_flags(vertices, indices, TriMeshFlags::MERGE_DUPLICATE_VERTICES)
        .expect("a blueprint's mesh has triangles")
}

/// Converts a single convex shape, or a compound of them.
fn convex_parts(blueprint: &Blueprint) -> ColliderBuilder {
    let mut parts = Vec::new();
    for (pose, solid) in blueprint.solids() {
        if let Some(shape) = convex_shape(solid) {
            parts.push((convert_pose(pose), shape));
        }
    }

    match &parts[..] {
        [] => ColliderBuilder::ball(PLACEHOLDER_RADIUS).enabled(false),
        [(pose, shape)] => ColliderBuilder::new(shape.clone()).position(*pose),
        _ => ColliderBuilder::compound(parts),
    }
}

/// Converts one solid. Returns `None` for a hull that Rapier cannot build, or for an unknown kind of solid.
fn convex_shape(solid: Solid) -> Option<SharedShape> {
    // Our sizes are full lengths, and Rapier's are half extents.
    match solid {
        Solid::Sphere { radius } => Some(SharedShape::ball(radius)),
        Solid::Capsule { radius, length } => Some(SharedShape::capsule_y(length / 2.0, radius)),
        Solid::Box { size: [x, y, z] } => Some(SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0)),
        Solid::Faces(faces) => SharedShape::convex_hull(&corners(faces).collect::<Vec<_>>()),
        _ => None,
    }
}

/// The corners of each face in turn.
fn corners(faces: Vec<Vec<[f32; 3]>>) -> impl Iterator<Item = Vector> {
    faces.into_iter().flatten().map(Vector::from)
}

fn convert_pose(pose: physics::Pose) -> Pose {
    Pose::from_parts(pose.position.into(), Rotation::from_array(pose.rotation))
}
