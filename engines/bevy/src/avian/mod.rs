//! A scene's bodies, materials and joints, built in Avian 0.7.
//!
//! The same numbers behave differently in different physics engines, so a run in Avian resembles the run in the editor
//! and is never identical. [`losses`] lists what does not carry over. Characters are moved by the game, as
//! [`HostDriven`](crate::HostDriven) entities.

mod bodies;
mod joints;
mod losses;

pub use avian3d;
use avian3d::dynamics::solver::SolverConfig;
use avian3d::prelude::*;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use feelwright_runtime::physics::{BodyKind, Solver};
use feelwright_runtime::{self as runtime, Command, Scene, Settings};

pub use self::bodies::{collider, material};
pub use self::losses::losses;
use crate::entities::{BodyLook, SceneEntities};
use crate::simulation::{Simulation, SimulationSystems};

/// Builds the active scene's bodies and joints in Avian, and gives Avian its solver settings. Add Avian's own
/// `PhysicsPlugins` too.
///
/// Each body is an entity with the body's `Name`. An edit of a material or of the solver reaches the bodies where they
/// are. An edit of a body or a joint builds them all again. Feelwright's own world keeps the static and the kinematic
/// bodies, for the camera, foot IK, ragdolls and particles to meet.
#[derive(Debug, Default)]
pub struct AvianScenePlugin;

/// What has been built.
#[derive(Default, Resource)]
struct Built {
    /// The run and the settings that it was built for.
    source: Option<(u32, Settings)>,
    bodies: HashMap<String, Entity>,
    /// The joints, and the static bodies that stand for the world in some.
    others: Vec<Entity>,
}

impl Plugin for AvianScenePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<SceneEntities>();
        app.world_mut().resource_mut::<SceneEntities>().has_bodies_elsewhere = true;

        let build_scene = build_scene
            .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .after(SimulationSystems::Spawn);
        app.init_resource::<Built>()
            .add_systems(RunFixedMainLoop, build_scene)
            .add_systems(FixedUpdate, drive_platforms.in_set(SimulationSystems::Report));
    }
}

fn build_scene(mut commands: Commands, mut built: ResMut<Built>, simulation: Option<ResMut<Simulation>>) {
    let Some(mut simulation) = simulation else {
        return built.despawn(&mut commands);
    };
    let settings = simulation.settings().clone();
    let scene = settings.scene();
    let old = built.source.clone().filter(|(run, _)| *run == simulation.run());
    let old_scene = old.as_ref().map(|(_, old)| old.scene());
    if old_scene.is_some_and(|old| std::ptr::eq(old, scene)) {
        return;
    }

    // An edit of anything else, such as a jump's height, leaves Avian alone.
    let has_same_bodies = old_scene.is_some_and(|old| has_same_bodies(old, scene));
    let has_same_materials =
        old_scene.is_some_and(|old| old.materials == scene.materials && old.physics == scene.physics);
    if !has_same_bodies {
        built.despawn(&mut commands);
        built.spawn(&mut commands, &settings);
    } else if !has_same_materials {
        built.update_materials(&mut commands, &settings);
    }
    if !has_same_bodies || !has_same_materials {
        configure(&mut commands, &scene.physics);
    }
    built.source = Some((simulation.run(), settings.clone()));

    // Avian has the dynamic bodies now. One whose values were edited has come back.
    let is_scenes_dynamic = |body: &runtime::BodyView| {
        body.blueprint.body().kind == BodyKind::Dynamic && built.bodies.contains_key(body.name)
    };
    let dynamic = simulation
        .bodies()
        .filter(is_scenes_dynamic)
        .map(|body| body.name.to_owned());
    for body in dynamic.collect::<Vec<_>>() {
        _ = simulation.command(Command::Remove { body });
    }
}

fn has_same_bodies(one: &Scene, other: &Scene) -> bool {
    one.bodies == other.bodies && one.heaps == other.heaps && one.joints == other.joints && one.layers == other.layers
}

/// Gives Avian a solver's gravity, and the nearest equivalents of its other settings.
fn configure(commands: &mut Commands, solver: &Solver) {
    commands.insert_resource(Gravity(solver.gravity.into()));
    commands.insert_resource(SubstepCount(solver.substeps));
    commands.insert_resource(TimeToSleep(if solver.sleep.enabled {
        solver.sleep.delay
    } else {
        f32::INFINITY
    }));
    commands.insert_resource(SolverConfig {
        max_overlap_solve_speed: solver.push_speed,
        restitution_threshold: solver.bounce_threshold,
        warm_start_coefficient: f32::from(solver.warm_start && solver.contact_cache),
        ..default()
    });
}

impl Built {
    fn spawn(&mut self, commands: &mut Commands, settings: &Settings) {
        // A new Feelwright world has built each body's blueprint, and has expanded the body arrays.
        let source = runtime::World::new(settings);
        for body in source.bodies() {
            let entity = bodies::spawn(commands, &body, settings);
            self.bodies.insert(body.name.to_owned(), entity);
        }
        self.others = joints::spawn_all(commands, &source, &self.bodies);
    }

    fn update_materials(&self, commands: &mut Commands, settings: &Settings) {
        for body in runtime::World::new(settings).bodies() {
            if let Some(entity) = self.bodies.get(body.name) {
                let look = BodyLook(body.blueprint.clone());
                commands
                    .entity(*entity)
                    .try_insert((bodies::tuned_parts(body.blueprint, settings), look));
            }
        }
    }

    fn despawn(&mut self, commands: &mut Commands) {
        self.source = None;
        for entity in self
            .others
            .drain(..)
            .chain(self.bodies.drain().map(|(_, entity)| entity))
        {
            commands.entity(entity).try_despawn();
        }
    }
}

/// Gives the body of each moving platform the velocity that it has in Feelwright's world.
fn drive_platforms(built: Res<Built>, simulation: Res<Simulation>, mut velocities: Query<&mut LinearVelocity>) {
    for platform in simulation.settings().scene().lifts.values() {
        let Some((entity, body)) = built.bodies.get(&platform.body).zip(simulation.body(&platform.body)) else {
            continue;
        };

        // Avian's clock goes on through a hit-stop and slow motion.
        let pace = if simulation.is_stopped() {
            0.0
        } else {
            simulation.time_scale()
        };
        if let Ok(mut velocity) = velocities.get_mut(*entity) {
            velocity.0 = Vec3::from(body.status.velocity) * pace;
        }
    }
}
