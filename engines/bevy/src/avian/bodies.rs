//! A body, its shape and its material as Avian's components.

use avian3d::prelude::*;
use bevy::prelude::*;
use feelwright_runtime::physics::{self, Blueprint, BodyKind, Combine, Mask, Shape, Solid, Solver};
use feelwright_runtime::{BodyView, Scene, Settings};

use crate::convert::transform_of;
use crate::entities::BodyLook;

/// How many layers get a bit of their own. The first of Avian's 32 is for bodies with no layer.
pub const MAX_LAYERS: usize = 31;

/// A material for any of Avian's colliders, with the solver's rules for combining it with others.
pub fn material(material: &physics::Material, solver: &Solver) -> impl Bundle + use<> {
    let friction = Friction {
        dynamic_coefficient: material.kinetic_friction,
        static_coefficient: material.static_friction,
        combine_rule: combine_rule(solver.friction_rule),
    };
    let restitution = Restitution {
        coefficient: material.restitution,
        combine_rule: combine_rule(solver.restitution_rule),
    };
    (friction, restitution, ColliderDensity(material.density))
}

/// A body's shape as a collider, or `None` if Avian can build no part of it.
pub fn collider(blueprint: &Blueprint) -> Option<Collider> {
    if matches!(blueprint.body().shape, Shape::Mesh { .. }) {
        return triangle_mesh(blueprint);
    }

    let mut parts = Vec::new();
    for (pose, solid) in blueprint.solids() {
        let place = transform_of(pose);
        parts.extend(convex_collider(solid).map(|part| (place.translation, place.rotation, part)));
    }
    match &parts[..] {
        [] => None,
        [(position, rotation, part)] if *position == Vec3::ZERO && *rotation == Quat::IDENTITY => Some(part.clone()),
        _ => Some(Collider::compound(parts)),
    }
}

pub(super) fn spawn(commands: &mut Commands, view: &BodyView, settings: &Settings) -> Entity {
    let body = view.blueprint.body();
    let kind = match body.kind {
        BodyKind::Static => RigidBody::Static,
        BodyKind::Kinematic => RigidBody::Kinematic,
        _ => RigidBody::Dynamic,
    };

    let mut entity = commands.spawn((
        Name::new(view.name.to_owned()),
        BodyLook(view.blueprint.clone()),
        transform_of(view.status.pose),
        kind,
        LinearVelocity(view.status.velocity.into()),
        AngularVelocity(view.status.angular_velocity.into()),
        collision_layers(body, settings.scene()),
        tuned_parts(view.blueprint, settings),
    ));
    if let Some(collider) = collider(view.blueprint) {
        entity.insert(collider);
    }
    if let Some(mass) = body.mass {
        entity.insert(Mass(mass));
    }

    let planar = LockedAxes::new()
        .lock_translation_z()
        .lock_rotation_x()
        .lock_rotation_y();
    entity
        .insert_if(TransformInterpolation, || body.kind != BodyKind::Static)
        .insert_if(planar, || body.planar)
        .insert_if(SweptCcd::default(), || body.ccd)
        .insert_if((Sensor, CollisionEventsEnabled), || body.sensor)
        .id()
}

/// The components that follow from a body's material and from the solver.
pub(super) fn tuned_parts(blueprint: &Blueprint, settings: &Settings) -> impl Bundle + use<> {
    let solver = &settings.scene().physics;

    // A substep keeps exp(-d dt) of a velocity in Feelwright, and 1 / (1 + r dt) in Avian.
    let substep_seconds = settings.tick_seconds() / solver.substeps as f32;
    let damping = |rate: f32| (ops::exp_m1(rate * substep_seconds) / substep_seconds).min(f32::MAX);
    let sleep = SleepThreshold {
        linear: solver.sleep.speed,
        ..default()
    };
    (
        material(blueprint.material(), solver),
        LinearDamping(damping(blueprint.body().linear_damping)),
        AngularDamping(damping(blueprint.body().angular_damping)),
        sleep,
    )
}

fn combine_rule(rule: Combine) -> CoefficientCombine {
    match rule {
        Combine::Maximum => CoefficientCombine::Max,
        Combine::Minimum => CoefficientCombine::Min,
        Combine::GeometricMean => CoefficientCombine::GeometricMean,
        Combine::Multiply => CoefficientCombine::Multiply,
        // An unknown rule gets Avian's default.
        _ => CoefficientCombine::Average,
    }
}

fn collision_layers(body: &physics::Body, scene: &Scene) -> CollisionLayers {
    let bit = |layer: &str| {
        1_u32
            << scene
                .layers
                .position(layer)
                .map_or(0, |index| (index + 1).min(MAX_LAYERS))
    };
    let union_of = |layers: &[String]| layers.iter().fold(0, |bits, layer| bits | bit(layer));
    let filters = match &body.mask {
        Mask::Only { layers } => union_of(layers),
        Mask::Except { layers } => !union_of(layers),
        _ => u32::MAX,
    };
    CollisionLayers::from_bits(bit(&body.layer), filters)
}

fn convex_collider(solid: Solid) -> Option<Collider> {
    match solid {
        Solid::Sphere { radius } => Some(Collider::sphere(radius)),
        Solid::Capsule { radius, length } => Some(Collider::capsule(radius, length)),
        Solid::Box { size: [x, y, z] } => Some(Collider::cuboid(x, y, z)),
        Solid::Faces(faces) => Collider::convex_hull(faces.into_iter().flatten().map(Vec3::from).collect()),
        _ => None,
    }
}

/// A mesh's solids are its triangles. Each has its own vertices here, and Avian welds those that coincide.
fn triangle_mesh(blueprint: &Blueprint) -> Option<Collider> {
    let mut vertices = Vec::new();
    for (pose, solid) in blueprint.solids() {
        if let Solid::Faces(faces) = solid {
            let place = transform_of(pose);
            vertices.extend(faces.into_iter().flatten().map(|corner| place * Vec3::from(corner)));
        }
    }

    let firsts = (0..vertices.len() as u32).step_by(3);
    let indices = firsts.map(|first| [first, first + 1, first + 2]).collect();
    Collider::try_trimesh_with_config(vertices, indices, TrimeshFlags::MERGE_DUPLICATE_VERTICES).ok()
}
