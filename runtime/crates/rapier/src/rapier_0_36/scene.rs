//! Builds a whole scene in a Rapier world: its solver settings, its bodies and its joints.

use feelwright_runtime::params::Named;
use feelwright_runtime::physics::{Joint, Solver};
use feelwright_runtime::{Settings, World};
use rapier3d::prelude::*;

use super::bodies::{collider, rigid_body_for_step};
use super::{joints, layers};

/// The value for Rapier's cap on linear speed, in metres a second. It is far above the speed of any sample, so that
/// Rapier does not slow a bullet down.
const MAX_LINEAR_SPEED: f32 = 1e5;

/// The Rapier handles of a scene's bodies and joints, by their names in the scene.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handles {
    /// The rigid bodies. Each has exactly one collider.
    pub bodies: Named<RigidBodyHandle>,
    /// The joints. A joint that fastens a body to the world is attached to a fixed body of its own.
    pub joints: Named<ImpulseJointHandle>,
}

/// Gives a Rapier world the gravity of `solver`, the nearest equivalents of its other settings, and a time step of
/// `seconds`.
pub fn configure(world: &mut PhysicsWorld, solver: &Solver, seconds: f32) {
    world.gravity = solver.gravity.into();

    // Rapier's solver iterations are substeps, and its internal iterations are the passes within each.
    let parameters = &mut world.integration_parameters;
    parameters.dt = seconds;
    parameters.num_solver_iterations = solver.substeps as usize;
    parameters.num_internal_pgs_iterations = solver.iterations as usize;

    // Rapier cannot turn its contact cache off, and the nearest thing to that is no warm start.
    let warm_starts = solver.warm_start && solver.contact_cache;
    parameters.warmstart_coefficient = if warm_starts { 1.0 } else { 0.0 };

    parameters.normalized_max_corrective_velocity = solver.push_speed;
    parameters.normalized_max_linear_velocity = MAX_LINEAR_SPEED;

    // Contacts are only ever softened. A stiffness above Rapier's default asks for the stiffest that is stable, and
    // that is what its default is.
    for softness in [
        &mut parameters.contact_softness,
        &mut parameters.static_contact_softness,
    ] {
        softness.natural_frequency = softness.natural_frequency.min(solver.contact_stiffness);
    }
}

/// Configures a Rapier world for a scene, and adds the scene's bodies and joints to whatever the world already holds.
/// [`losses`](super::losses()) lists what does not carry over.
pub fn add_scene(world: &mut PhysicsWorld, settings: &Settings) -> Handles {
    let scene = settings.scene();
    configure(world, &scene.physics, settings.tick_seconds());

    // Take the bodies from a Feelwright world, which has built each one's blueprint and expanded the body arrays.
    let source = World::new(settings);
    let mut handles = Handles::default();
    for body in source.bodies() {
        let groups = layers::interaction_groups(body.blueprint.body(), scene);
        let collider = collider(body.blueprint, &scene.physics).collision_groups(groups);
        let rigid_body = rigid_body_for_step(body.blueprint, &scene.physics, settings.tick_seconds());
        let (handle, _) = world.insert(rigid_body, collider);
        handles.bodies.insert(body.name, handle);
    }
    disable_ignored_pairs(world, &source, &handles.bodies);

    for (name, joint) in scene.joints.iter() {
        if let Some(handle) = add_joint(world, joint, &handles.bodies) {
            handles.joints.insert(name, handle);
        }
    }
    handles
}

/// Stops each body from colliding with those in its `ignores` list.
fn disable_ignored_pairs(world: &mut PhysicsWorld, source: &World, bodies: &Named<RigidBodyHandle>) {
    // A joint can switch off the contacts between its two bodies. This one does only that, and locks no axis.
    let no_contacts = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
    for body in source.bodies() {
        for ignored in &body.blueprint.body().ignores {
            if body.name != ignored
                && let Some(&first) = bodies.get(body.name)
                && let Some(&second) = bodies.get(ignored)
            {
                world.insert_impulse_joint(first, second, no_contacts);
            }
        }
    }
}

/// Adds a joint between bodies that are in the world. Returns `None` if it has no body, or is of an unknown kind.
fn add_joint(world: &mut PhysicsWorld, joint: &Joint, bodies: &Named<RigidBodyHandle>) -> Option<ImpulseJointHandle> {
    // A lone body is the joint's second. The first is then the world, for which a fixed body stands in.
    let mut last_to_first = joint.bodies.iter().rev().filter_map(|name| bodies.get(name).copied());
    let second = last_to_first.next()?;
    let first = match last_to_first.next() {
        Some(first) => first,
        None => world.insert_body(RigidBodyBuilder::fixed()),
    };

    let generic_joint = joints::convert(joint, [&world.bodies[first], &world.bodies[second]])?;
    Some(world.insert_impulse_joint(first, second, generic_joint))
}
