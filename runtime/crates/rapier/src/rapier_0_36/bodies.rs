//! Converts a body and its material to a Rapier rigid body and collider.

use feelwright_runtime::physics::{Blueprint, BodyKind, Combine, Material, Solver};
use rapier3d::na::ComplexField;
use rapier3d::prelude::*;

use super::{rotation, shapes};

/// Builds a Rapier rigid body with the blueprint's starting pose and velocity, and the solver's sleep settings. Its
/// damping suits Rapier's default time step of 1/60 s; for any other, use [`rigid_body_for_step`].
pub fn rigid_body(blueprint: &Blueprint, solver: &Solver) -> RigidBody {
    rigid_body_for_step(blueprint, solver, IntegrationParameters::default().dt)
}

/// Does what [`rigid_body`] does, for a world whose time step is `seconds`.
pub fn rigid_body_for_step(blueprint: &Blueprint, solver: &Solver, seconds: f32) -> RigidBody {
    let body = blueprint.body();
    let pose = Pose::from_parts(body.position.into(), rotation::from_euler_degrees(body.rotation));
    let mut velocity = Vector::from(body.velocity);
    let mut angular_velocity = Vector::from(body.angular_velocity.map(f32::to_radians));

    // A planar body moves only along X and Y and turns only about Z, whatever velocity it was given.
    let mut locked_axes = LockedAxes::empty();
    if body.planar {
        velocity.z = 0.0;
        angular_velocity.x = 0.0;
        angular_velocity.y = 0.0;
        locked_axes = LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED_X | LockedAxes::ROTATION_LOCKED_Y;
    }

    let mut rigid_body = RigidBodyBuilder::new(body_type(body.kind))
        .pose(pose)
        .linvel(velocity)
        .angvel(angular_velocity)
        .linear_damping(damping(body.linear_damping, seconds))
        .angular_damping(damping(body.angular_damping, seconds))
        .allow_fast_rotation(true)
        .locked_axes(locked_axes)
        .ccd_enabled(body.ccd)
        .gyroscopic_forces_enabled(!body.planar)
        .can_sleep(solver.sleep.enabled)
        .build();

    // Rapier keeps the sleep thresholds on each body, not on the world.
    if solver.sleep.enabled {
        let activation = rigid_body.activation_mut();
        activation.normalized_linear_threshold = solver.sleep.speed;
        activation.time_until_sleep = solver.sleep.delay;
    }
    rigid_body
}

/// Builds a collider with the blueprint's shape, material and mass. Its collision groups are left to the caller.
pub fn collider(blueprint: &Blueprint, solver: &Solver) -> ColliderBuilder {
    let body = blueprint.body();
    let mut collider = with_material(shapes::convert(blueprint), blueprint.material(), solver).sensor(body.sensor);
    if body.sensor {
        // By default, Rapier only looks at pairs with a dynamic body. A sensor skips only those that are both static.
        collider = collider
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .active_collision_types(ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED);
    }
    if let Some(mass) = body.mass {
        collider = collider.mass(mass);
    }
    collider
}

/// Gives any collider a material, and the solver's rules for combining that material with others.
///
/// Rapier has a single coefficient of friction, which gets the material's kinetic friction.
pub fn with_material(collider: ColliderBuilder, material: &Material, solver: &Solver) -> ColliderBuilder {
    collider
        .density(material.density)
        .friction(material.kinetic_friction)
        .friction_combine_rule(combine_rule(solver.friction_rule))
        .restitution(material.restitution)
        .restitution_combine_rule(combine_rule(solver.restitution_rule))
}

/// Converts a rate of damping `d`. A step keeps `exp(-d dt)` of a velocity here and `1 / (1 + r dt)` in Rapier, so
/// Rapier's rate is `r = (exp(d dt) - 1) / dt`.
fn damping(rate: f32, seconds: f32) -> f32 {
    if seconds > 0.0 {
        (ComplexField::exp_m1(rate * seconds) / seconds).min(f32::MAX)
    } else {
        rate
    }
}

fn body_type(kind: BodyKind) -> RigidBodyType {
    match kind {
        BodyKind::Dynamic => RigidBodyType::Dynamic,
        BodyKind::Static => RigidBodyType::Fixed,
        BodyKind::Kinematic => RigidBodyType::KinematicVelocityBased,
        // An unknown kind of body gets the default kind.
        _ => RigidBodyType::Dynamic,
    }
}

fn combine_rule(rule: Combine) -> CoefficientCombineRule {
    match rule {
        Combine::Maximum => CoefficientCombineRule::Max,
        Combine::Minimum => CoefficientCombineRule::Min,
        Combine::Average => CoefficientCombineRule::Average,
        Combine::GeometricMean => CoefficientCombineRule::GeometricMean,
        Combine::Multiply => CoefficientCombineRule::Multiply,
        // An unknown rule gets Rapier's default.
        _ => CoefficientCombineRule::Average,
    }
}
