//! Characters, bodies and effects as entities.
//!
//! It works both ways. An entity that the game spawns or despawns becomes a command. And whatever else comes into the
//! world or leaves it, by the scene, a rule, a command or a hot reload, gains or loses its entity.

mod bodies;
mod characters;
mod effects;
mod roster;

use bevy::prelude::*;
use feelwright_runtime::physics::BodyHandle;

#[cfg(any(feature = "avian", feature = "render"))]
pub(crate) use self::bodies::BodyLook;
pub use self::bodies::{Body, BodyStatus};
#[cfg(feature = "render")]
pub(crate) use self::characters::root_transform;
pub use self::characters::{Character, CharacterStatus};
pub use self::effects::Effect;
use self::effects::Playing;
use self::roster::{Owner, Roster};
use crate::simulation::{Simulation, SimulationSystems, load_scene};

/// Finds the entity of a character or of a body.
#[derive(Debug, Default, Resource)]
pub struct SceneEntities {
    characters: Roster,
    bodies: Roster,
    /// The run that the entities are of, and the revision of its roster that they were last in line with.
    run: Option<u32>,
    revision: Option<u32>,
    /// Whether another physics engine has the entities for the scene's bodies.
    pub(crate) has_bodies_elsewhere: bool,
}

/// Marks an entity that could not be put in the world, so that it is reported once in a run.
#[derive(Component)]
struct Refused;

impl SceneEntities {
    /// The entity of the character that has a name in the world.
    pub fn character(&self, name: &str) -> Option<Entity> {
        self.characters.entity(name)
    }

    /// The entity of the body that has a name in the world.
    pub fn body(&self, name: &str) -> Option<Entity> {
        self.bodies.entity(name)
    }

    /// The entity of a body that an event or a query mentions. For a capsule or a limb, that is its character's.
    pub fn owner_of(&self, simulation: &Simulation, body: BodyHandle) -> Option<Entity> {
        let name = simulation.body_name(body)?;
        if simulation.owner_of(body).is_some() {
            return self.character(name);
        }

        // A capsule that has just been removed has its character's name, and no owner.
        self.body(name).or_else(|| self.character(name))
    }
}

/// The point in [`SimulationSystems::Report`] at which both the new entities and the departing ones exist.
#[derive(Clone, Debug, Eq, Hash, PartialEq, SystemSet)]
pub(crate) struct WhileAllExist;

pub fn plugin(app: &mut App) {
    let add_from_world = || (characters::add_from_world, bodies::add_from_world).run_if(is_outdated);
    let spawn = || {
        let add_from_game = (characters::add_from_game, bodies::add_from_game, effects::start).chain();
        let systems = (
            forget_last_run,
            add_from_game,
            add_from_world(),
            despawn_departed.run_if(is_outdated),
        );
        systems.chain().in_set(SimulationSystems::Spawn)
    };
    let report = (
        (add_from_world(), characters::update_status)
            .chain()
            .before(WhileAllExist),
        despawn_departed.run_if(is_outdated).after(WhileAllExist),
    );

    app.init_resource::<SceneEntities>()
        .add_observer(characters::remove)
        .add_observer(bodies::remove)
        .add_observer(effects::stop)
        .configure_sets(FixedUpdate, WhileAllExist.in_set(SimulationSystems::Report))
        .add_systems(
            FixedUpdate,
            (
                spawn(),
                effects::follow.in_set(SimulationSystems::Input),
                report.in_set(SimulationSystems::Report),
            ),
        )
        .add_systems(
            RunFixedMainLoop,
            (
                forget_last_run.in_set(SimulationSystems::Load).after(load_scene),
                spawn(),
                (characters::interpolate, bodies::interpolate).in_set(Placing),
            ),
        )
        .configure_sets(RunFixedMainLoop, Placing.in_set(SimulationSystems::Interpolate));
}

/// The part of [`SimulationSystems::Interpolate`] that sets the transforms of characters and bodies themselves.
#[derive(Clone, Debug, Eq, Hash, PartialEq, SystemSet)]
pub(crate) struct Placing;

fn is_outdated(simulation: Option<Res<Simulation>>, entities: Res<SceneEntities>) -> bool {
    simulation.is_some_and(|simulation| entities.revision != Some(simulation.roster_revision()))
}

type InLastRun = Or<(With<CharacterStatus>, With<BodyStatus>, With<Playing>, With<Refused>)>;

/// When a run ends, despawns the entities that were made for it. The game's own are left to join the next.
fn forget_last_run(
    mut commands: Commands,
    mut entities: ResMut<SceneEntities>,
    simulation: Option<Res<Simulation>>,
    in_last_run: Query<Entity, InLastRun>,
) {
    let run = simulation.map(|simulation| simulation.run());
    if entities.run == run {
        return;
    }
    entities.run = run;
    entities.revision = None;

    for entity in &in_last_run {
        commands
            .entity(entity)
            .try_remove::<(CharacterStatus, BodyStatus, Playing, Refused)>();
    }
    let characters = entities.characters.remove_where(|_| true);
    for (entity, owner) in characters.into_iter().chain(entities.bodies.remove_where(|_| true)) {
        if owner == Owner::Plugin {
            commands.entity(entity).try_despawn();
        }
    }
}

/// Despawns the entities of whatever is no longer in the world.
fn despawn_departed(mut commands: Commands, mut entities: ResMut<SceneEntities>, simulation: Res<Simulation>) {
    let characters = entities
        .characters
        .remove_where(|name| simulation.character(name).is_none());
    let bodies = entities.bodies.remove_where(|name| simulation.body(name).is_none());
    for (entity, _) in characters.into_iter().chain(bodies) {
        commands.entity(entity).try_despawn();
    }
    entities.revision = Some(simulation.roster_revision());
}

/// Reports why an entity could not be put in the world.
fn refuse(commands: &mut Commands, entity: Entity, cause: impl std::fmt::Display) {
    error!("{entity} could not be put in the Feelwright world: {cause}");
    commands.entity(entity).try_insert(Refused);
}
