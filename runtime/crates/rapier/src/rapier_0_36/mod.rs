//! For Rapier 0.36.

mod bodies;
mod joints;
mod losses;

pub use bodies::{collider, rigid_body, with_material};
use feelwright_runtime::params::Named;
use feelwright_runtime::physics::{Body, Mask, Solver};
use feelwright_runtime::{Scene, Settings, World};
pub use losses::losses;
pub use rapier3d;
use rapier3d::prelude::*;

/// What a scene's bodies and joints are in a Rapier world, by their names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handles {
    /// Each has one collider.
    pub bodies: Named<RigidBodyHandle>,
    /// One that fastens a body to the world has a fixed body of its own.
    pub joints: Named<ImpulseJointHandle>,
}

/// Gives a world a solver's gravity, its nearest settings, and steps of some seconds.
pub fn configure(world: &mut PhysicsWorld, solver: &Solver, seconds: f32) {
    let own = &mut world.integration_parameters;
    (world.gravity, own.dt) = (solver.gravity.into(), seconds);
    (own.num_solver_iterations, own.num_internal_pgs_iterations) =
        (solver.substeps as usize, solver.iterations as usize);
    own.warmstart_coefficient = (solver.warm_start && solver.contact_cache).into();
    (
        own.normalized_max_corrective_velocity,
        own.normalized_max_linear_velocity,
    ) = (solver.push_speed, 1e5);
    // Above Rapier's own, a stiffness means "as stiff as is steady", which is what Rapier's own is.
    for softness in [&mut own.contact_softness, &mut own.static_contact_softness] {
        softness.natural_frequency = softness.natural_frequency.min(solver.contact_stiffness);
    }
}

/// Configures a world for a scene, and adds the scene's bodies and joints to whatever it holds. [`losses`] says what
/// does not carry over.
pub fn add_scene(world: &mut PhysicsWorld, settings: &Settings) -> Handles {
    let (scene, ours, mut handles) = (settings.scene(), World::new(settings), Handles::default());
    configure(world, &scene.physics, settings.tick_seconds());
    for body in ours.bodies() {
        let collider = collider(body.blueprint, &scene.physics).collision_groups(groups(body.blueprint.body(), scene));
        handles.bodies.insert(
            body.name,
            world.insert(rigid_body(body.blueprint, &scene.physics), collider).0,
        );
    }
    // Rapier keeps a pair apart only through a joint, so this one holds nothing.
    let apart = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
    for (body, other) in ours
        .bodies()
        .flat_map(|body| body.blueprint.body().ignores.iter().map(move |it| (body.name, it)))
    {
        if let (Some(first), Some(second), true) = (handles.bodies.get(body), handles.bodies.get(other), body != other)
        {
            world.insert_impulse_joint(*first, *second, apart);
        }
    }
    for (name, joint) in scene.joints.iter() {
        let mut ends = joint
            .bodies
            .iter()
            .rev()
            .filter_map(|it| handles.bodies.get(it).copied());
        let Some(second) = ends.next() else { continue };
        let first = ends
            .next()
            .unwrap_or_else(|| world.insert_body(RigidBodyBuilder::fixed()));
        let Some(built) = joints::build(joint, [first, second].map(|it| &world.bodies[it])) else {
            continue;
        };
        handles
            .joints
            .insert(name, world.insert_impulse_joint(first, second, built));
    }
    handles
}

/// The first group is for bodies with no layer, and the scene's layers follow in order. Those beyond share the last.
fn groups(body: &Body, scene: &Scene) -> InteractionGroups {
    let group =
        |layer: &String| Group::from_bits_retain(1 << scene.layers.position(layer).map_or(0, |it| it + 1).min(31));
    let filter = match &body.mask {
        Mask::Only { layers } => layers.iter().map(group).collect(),
        Mask::Except { layers } => !layers.iter().map(group).collect::<Group>(),
        _ => Group::ALL,
    };
    InteractionGroups::new(group(&body.layer), filter, InteractionTestMode::And)
}
