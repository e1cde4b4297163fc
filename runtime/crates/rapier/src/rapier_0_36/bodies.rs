//! Bodies, their shapes and their materials.

use feelwright_runtime::physics::{self, Blueprint, BodyKind, Combine, Material, Shape, Solid, Solver};
use rapier3d::prelude::*;

/// A turn in degrees about X, then Y, then Z.
pub(super) fn turn(degrees: [f32; 3]) -> Rotation {
    let [x, y, z] = degrees.map(f32::to_radians);
    Rotation::from_rotation_z(z) * Rotation::from_rotation_y(y) * Rotation::from_rotation_x(x)
}

/// A body as it starts.
pub fn rigid_body(blueprint: &Blueprint, solver: &Solver) -> RigidBody {
    let body = blueprint.body();
    let kind = match body.kind {
        BodyKind::Static => RigidBodyType::Fixed,
        BodyKind::Kinematic => RigidBodyType::KinematicVelocityBased,
        _ => RigidBodyType::Dynamic,
    };
    let (mut velocity, mut spin) = (
        Vector::from(body.velocity),
        Vector::from(body.angular_velocity.map(f32::to_radians)),
    );
    let mut locked = LockedAxes::empty();
    if body.planar {
        (velocity.z, spin.x, spin.y) = (0.0, 0.0, 0.0);
        locked = LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED_X | LockedAxes::ROTATION_LOCKED_Y;
    }
    let mut built = RigidBodyBuilder::new(kind)
        .pose(Pose::from_parts(body.position.into(), turn(body.rotation)))
        .linvel(velocity)
        .angvel(spin)
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .locked_axes(locked)
        .ccd_enabled(body.ccd)
        .gyroscopic_forces_enabled(!body.planar)
        .can_sleep(solver.sleep.enabled)
        .build();
    if solver.sleep.enabled {
        let activation = built.activation_mut();
        (activation.normalized_linear_threshold, activation.time_until_sleep) =
            (solver.sleep.speed, solver.sleep.delay);
    }
    built
}

/// A body's shape, material and mass. Its layer is left to the caller.
pub fn collider(blueprint: &Blueprint, solver: &Solver) -> ColliderBuilder {
    let body = blueprint.body();
    let mut built = with_material(shape(blueprint), blueprint.material(), solver).sensor(body.sensor);
    if body.sensor {
        built = built.active_events(ActiveEvents::COLLISION_EVENTS);
    }
    match body.mass {
        Some(mass) => built.mass(mass),
        None => built,
    }
}

/// Gives a collider of a game's own a material, and the solver's rules for combining it with others. Rapier has one
/// friction, which is the kinetic one here.
pub fn with_material(collider: ColliderBuilder, material: &Material, solver: &Solver) -> ColliderBuilder {
    let rule = |rule| match rule {
        Combine::Maximum => CoefficientCombineRule::Max,
        Combine::Minimum => CoefficientCombineRule::Min,
        Combine::GeometricMean => CoefficientCombineRule::GeometricMean,
        Combine::Multiply => CoefficientCombineRule::Multiply,
        _ => CoefficientCombineRule::Average,
    };
    collider
        .density(material.density)
        .friction(material.kinetic_friction)
        .friction_combine_rule(rule(solver.friction_rule))
        .restitution(material.restitution)
        .restitution_combine_rule(rule(solver.restitution_rule))
}

fn shape(blueprint: &Blueprint) -> ColliderBuilder {
    let placed = |(pose, solid): (physics::Pose, Solid)| {
        (
            Pose::from_parts(pose.position.into(), Rotation::from_array(pose.rotation)),
            solid,
        )
    };
    let corners = |faces: Vec<Vec<[f32; 3]>>| faces.into_iter().flatten().map(Vector::from);
    if matches!(blueprint.body().shape, Shape::Mesh { .. }) {
        let triangle = |(pose, solid)| {
            corners(if let Solid::Faces(faces) = solid {
                faces
            } else {
                Vec::new()
            })
            .map(move |it| Pose::transform_point(&pose, it))
        };
        let vertices: Vec<_> = blueprint.solids().map(placed).flat_map(triangle).collect();
        let indices = (0..vertices.len() as u32 / 3)
            .map(|it| [3 * it, 3 * it + 1, 3 * it + 2])
            .collect();
        let mesh = ColliderBuilder::trimesh_with_flags(vertices, indices, TriMeshFlags::MERGE_DUPLICATE_VERTICES);
        return mesh.expect("a blueprint's mesh has triangles");
    }
    let part = |(pose, solid)| {
        let shape = match solid {
            Solid::Sphere { radius } => SharedShape::ball(radius),
            Solid::Capsule { radius, length } => SharedShape::capsule_y(length / 2.0, radius),
            Solid::Box { size: [x, y, z] } => SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0),
            Solid::Faces(faces) => SharedShape::convex_hull(&corners(faces).collect::<Vec<_>>())?,
            _ => return None,
        };
        Some((pose, shape))
    };
    let parts: Vec<_> = blueprint.solids().map(placed).filter_map(part).collect();
    match &parts[..] {
        [] => ColliderBuilder::ball(1e-3).enabled(false),
        [(pose, shape)] => ColliderBuilder::new(shape.clone()).position(*pose),
        _ => ColliderBuilder::compound(parts),
    }
}
