//! The Feelwright world of a game, and the order in which systems meet it.

use std::ops::Deref;

use bevy::asset::AssetPath;
use bevy::prelude::*;
use feelwright_runtime::{self as runtime, Command, CommandError, Settings, Take};

use crate::preset::{self, Preset};
use crate::{entities, events, input};

/// Loads presets, and steps the [`ActiveScene`]. It needs only `MinimalPlugins` and `AssetPlugin`.
///
/// It sets the rate of `FixedUpdate` to the scene's tick rate.
#[derive(Debug, Default)]
pub struct SimulationPlugin;

/// The scene to play. The [`Simulation`] starts once it has loaded. Insert another to change the level, or remove it
/// to end the simulation.
#[derive(Clone, Debug, Deref, Resource)]
pub struct ActiveScene(pub Handle<Preset>);

/// The parts of a tick, and of a frame. Those from `Spawn` on run only while there is a [`Simulation`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq, SystemSet)]
#[non_exhaustive]
pub enum SimulationSystems {
    /// Starts the active scene, and applies hot reloads. It runs in `RunFixedMainLoop`, before the frame's ticks.
    Load,
    /// Puts new entities in the world, and gives what is new in the world an entity. It runs after `Load`, and again
    /// in `FixedUpdate`.
    Spawn,
    /// Sends the characters' input components to the world, in `FixedUpdate`. Write those before it.
    Input,
    /// Simulates one tick, in `FixedUpdate`.
    Step,
    /// Sends the tick's events, and updates the status components, in `FixedUpdate`. Read those after it.
    Report,
    /// Sets the transforms of characters, bodies, bones and the camera to where they are between two ticks. It runs in
    /// `RunFixedMainLoop`, after the frame's ticks, and so before `Update`.
    Interpolate,
}

/// The running scene. It dereferences to the runtime's `World`, for all that can be read.
#[derive(Debug, Resource)]
pub struct Simulation {
    world: runtime::World,
    /// The asset's settings as they were last applied, and the asset's path.
    loaded: Settings,
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    scene_path: AssetPath<'static>,
    take: Option<Take>,
    blend: f32,
    /// Whether the editor has paused the game, so that the latest tick is drawn whole.
    pub(crate) is_held: bool,
    /// Changes whenever the world starts again.
    run: u32,
    /// Changes whenever characters or bodies may have come, gone or been rebuilt.
    roster_revision: u32,
}

impl Simulation {
    /// Carries out a command now, before the next tick. A command that fails changes nothing.
    pub fn command(&mut self, command: impl Into<Command>) -> Result<(), CommandError> {
        // Other commands that add or remove something are reported by the next tick.
        let command = command.into();
        if matches!(
            command,
            Command::Set(_) | Command::Restore(_) | Command::Reload(_) | Command::Load(_)
        ) {
            self.outdate_roster();
        }
        self.world.command(&command)
    }

    /// The world, to restore a snapshot or to load a save game. Every entity is then checked against it, so prefer
    /// [`Self::command`] in each tick.
    pub fn world_mut(&mut self) -> &mut runtime::World {
        self.outdate_roster();
        &mut self.world
    }

    /// Starts the scene again. The entities that the game has spawned are put in the new world, where they are now.
    pub fn restart(&mut self) {
        self.take = None;
        self.run = self.run.wrapping_add(1);
        *self.world_mut() = runtime::World::new(&self.loaded);
    }

    /// Starts the scene again, and plays a take in it. It reaches the hashes of `feelwright run` if the game adds
    /// nothing of its own.
    pub fn play_take(&mut self, take: &Take) {
        self.restart();
        let take = take.at_rate(self.loaded.scene().tick_rate);
        self.take = Some(take.follow_pins(&self.loaded).take);
    }

    /// How far this frame is drawn from the previous tick, at 0, to the latest, at 1.
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// The world, for a change that adds and removes nothing, or whose caller keeps the entities in line.
    pub(crate) fn quiet_world_mut(&mut self) -> &mut runtime::World {
        &mut self.world
    }

    pub(crate) fn run(&self) -> u32 {
        self.run
    }

    pub(crate) fn roster_revision(&self) -> u32 {
        self.roster_revision
    }

    pub(crate) fn outdate_roster(&mut self) {
        self.roster_revision = self.roster_revision.wrapping_add(1);
    }

    /// The asset path of one of the scene's files.
    #[cfg(feature = "render")]
    pub(crate) fn asset_path(&self, file: &std::path::Path) -> AssetPath<'static> {
        AssetPath::from_path_buf(file.to_owned()).with_source(self.scene_path.source().clone_owned())
    }
}

impl Deref for Simulation {
    type Target = runtime::World;

    fn deref(&self) -> &runtime::World {
        &self.world
    }
}

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        use SimulationSystems::*;
        let is_running = resource_exists::<Simulation>;

        let before_ticks = (Load, Spawn.run_if(is_running)).chain();
        let after_ticks = Interpolate.run_if(is_running);
        app.configure_sets(
            RunFixedMainLoop,
            (
                before_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                after_ticks.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        )
        .configure_sets(FixedUpdate, (Spawn, Input, Step, Report).chain().run_if(is_running));

        app.add_plugins((preset::plugin, entities::plugin, input::plugin, events::plugin))
            .add_systems(FixedUpdate, step.in_set(Step))
            .add_systems(
                RunFixedMainLoop,
                (
                    load_scene.in_set(Load),
                    follow_tick_rate.in_set(Spawn),
                    find_blend
                        .run_if(is_running)
                        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop)
                        .before(Interpolate),
                ),
            );
    }
}

/// What [`load_scene`] remembers.
#[derive(Default)]
pub(crate) struct Started {
    /// The scene that was last started, or found to be none.
    scene: Option<AssetId<Preset>>,
    /// How many runs there had been, so that no number is used twice.
    runs: u32,
}

pub(crate) fn load_scene(
    mut commands: Commands,
    mut started: Local<Started>,
    active: Option<Res<ActiveScene>>,
    simulation: Option<ResMut<Simulation>>,
    presets: Res<Assets<Preset>>,
    assets: Res<AssetServer>,
) {
    if let Some(simulation) = &simulation {
        started.runs = simulation.run;
    }
    let Some(active) = active else {
        if started.scene.take().is_some() {
            commands.remove_resource::<Simulation>();
        }
        return;
    };
    let Some(preset) = presets.get(&active.0) else { return };
    let is_started = started.scene == Some(active.id());
    let path = active.path().cloned().unwrap_or_default();
    let Some(settings) = preset.settings() else {
        if !is_started {
            error!(
                "{path} holds `{}`, and only a `Scene` can be played",
                preset.type_name()
            );
            started.scene = Some(active.id());
        }
        return;
    };

    // A hot reload changes the running world, and keeps whatever kept its name.
    if let Some(mut simulation) = simulation.filter(|_| is_started) {
        if !std::ptr::eq(simulation.loaded.scene(), settings.scene()) {
            warn_of(settings, &path);
            simulation.loaded = settings.clone();
            simulation.world_mut().apply(settings);
        }
        return;
    }

    // A new scene waits for its models, so that it does not start unseen. One that has failed is no reason to wait.
    let models = assets.get_recursive_dependency_load_state(&active.0);
    if models.is_some_and(|state| state.is_loading()) {
        return;
    }
    warn_of(settings, &path);
    started.scene = Some(active.id());
    commands.insert_resource(Simulation {
        world: runtime::World::new(settings),
        loaded: settings.clone(),
        scene_path: path,
        take: None,
        blend: 1.0,
        is_held: false,
        run: started.runs.wrapping_add(1),
        roster_revision: 0,
    });
}

fn warn_of(settings: &Settings, path: &AssetPath) {
    for warning in settings.warnings() {
        warn!("{path}: {}: {}", warning.path, warning.message);
    }
}

fn follow_tick_rate(mut known_rate: Local<u32>, simulation: Res<Simulation>, mut time: ResMut<Time<Fixed>>) {
    let tick_rate = simulation.settings().scene().tick_rate;
    if *known_rate != tick_rate {
        *known_rate = tick_rate;
        time.set_timestep_hz(tick_rate.into());
    }
}

fn step(mut simulation: ResMut<Simulation>) {
    let Simulation { world, take, .. } = &mut *simulation;
    let is_take = take.is_some();
    if let Some(Err(error)) = take.as_ref().map(|take| take.cue(world)) {
        warn!("At tick {}, a command of the take did nothing: {error}", world.tick());
    }
    world.step();

    // A take may load a save game, which reports nothing.
    if is_take || !simulation.lifecycle_events().is_empty() {
        simulation.outdate_roster();
    }
}

/// A hit-stop holds the picture still, so nothing is interpolated then.
fn find_blend(mut simulation: ResMut<Simulation>, time: Res<Time<Fixed>>) {
    let is_still = simulation.is_stopped() || simulation.is_held;
    let blend = if is_still {
        1.0
    } else {
        time.overstep_fraction().min(1.0)
    };

    // The world itself has not changed.
    simulation.bypass_change_detection().blend = blend;
}
