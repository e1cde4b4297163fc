//! A game for the tests, with its assets in a folder of its own and a clock that the test turns.

use std::path::Path;
use std::time::Duration;

use bevy::app::{Plugins, PluginsState};
use bevy::asset::AssetLoadFailedEvent;
use bevy::ecs::system::RunSystemOnce;
use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use feelwright_bevy::PlayerPlugin;
use feelwright_bevy::prelude::*;
use tempfile::TempDir;

pub const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (60.0, 1.0, 60.0)), position: (0.0, -0.5, 0.0))"#;

/// The fields of a character that can be played.
pub const RUNNER: &str =
    r#"model: "assets/mannequin.glb", controller: (enabled: true, top_speed: 5.0, jump_height: 1.0)"#;

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub folder: TempDir,
}

/// Every message of a type that has been sent.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

/// A folder with all the samples, as they are laid out in Feelwright's own.
pub fn samples() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (file, bytes) in feelwright_assets::SOUNDS {
        write(folder.path(), file, bytes);
    }
    for (file, text) in feelwright_presets::FILES {
        write(folder.path(), file, text);
    }
    folder
}

/// Replaces a file in one move, so that no watcher sees half of it.
fn write(folder: &Path, file: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(file);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let draft = tempfile::NamedTempFile::new_in(folder.parent().unwrap()).unwrap();
    std::fs::write(&draft, contents).unwrap();
    draft.persist(path).unwrap();
}

pub fn asset_plugin(folder: &TempDir, watches: bool) -> AssetPlugin {
    AssetPlugin {
        file_path: folder.path().to_string_lossy().into_owned(),
        watch_for_changes_override: Some(watches),
        ..default()
    }
}

impl Game {
    pub fn new() -> Self {
        Self::headless(false, ())
    }

    /// A game with no renderer, and with more plugins.
    pub fn headless<M>(watches: bool, more: impl Plugins<M>) -> Self {
        let folder = samples();
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            asset_plugin(&folder, watches),
            TransformPlugin,
            InputPlugin,
        ))
        .add_plugins((SimulationPlugin, PlayerPlugin))
        .add_plugins(more);
        Self::of(app, folder)
    }

    pub fn of(mut app: App, folder: TempDir) -> Self {
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));

        let mut game = Self { app, folder };
        game.listen::<AssetLoadFailedEvent<Preset>>();
        game
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        write(self.folder.path(), file, contents);
        self
    }

    /// Writes a scene with some fields, and starts it.
    pub fn play(&mut self, fields: &str) -> &mut Self {
        self.write("scene.ron", format!("Scene(version: 1, {fields})"));
        self.start("scene.ron")
    }

    /// Starts loading a preset.
    pub fn load(&mut self, file: &str) -> Handle<Preset> {
        self.world().resource::<AssetServer>().load(file.to_owned())
    }

    /// Makes a scene the active one, and waits at its tick 0.
    pub fn start(&mut self, file: &str) -> &mut Self {
        let scene = self.load(file);
        self.insert_resource(ActiveScene(scene));
        self.wait_until(|game| game.world().contains_resource::<Simulation>())
    }

    /// Lets frames pass in which the game's clock stands still, until something holds.
    #[track_caller]
    pub fn wait_until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) -> &mut Self {
        for _ in 0..6000 {
            self.frame(0.0);
            if holds(self) {
                return self;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        panic!("it never happened; the failed loads are {:?}", self.load_errors());
    }

    /// Runs one frame that lasts so many ticks.
    pub fn frame(&mut self, ticks: f64) -> &mut Self {
        let tick = self.world().resource::<Time<Fixed>>().timestep();
        let duration = Duration::from_nanos((tick.as_nanos() as f64 * ticks).ceil() as u64);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(duration));
        self.update();
        self
    }

    /// Runs a frame for each of so many ticks.
    pub fn ticks(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.frame(1.0);
        }
        self
    }

    pub fn simulation(&self) -> &Simulation {
        self.world().resource()
    }

    pub fn simulation_mut(&mut self) -> Mut<'_, Simulation> {
        self.world_mut().resource_mut()
    }

    pub fn entities(&self) -> &SceneEntities {
        self.world().resource()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    /// Every entity that has a name.
    pub fn all_named(&mut self, name: &str) -> Vec<Entity> {
        let mut query = self.world_mut().query::<(Entity, &Name)>();
        let named = query.iter(self.world()).filter(|(_, own)| own.as_str() == name);
        named.map(|(entity, _)| entity).collect()
    }

    pub fn run<O: 'static, M>(&mut self, system: impl IntoSystem<(), O, M>) -> O {
        self.world_mut().run_system_once(system).unwrap()
    }

    /// Starts keeping the messages of a type.
    pub fn listen<M: Clone + Message>(&mut self) -> &mut Self {
        let keep =
            |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(messages.read().cloned());
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
        self
    }

    pub fn heard<M: Message>(&self) -> &[M] {
        &self.world().resource::<Heard<M>>().0
    }

    pub fn load_errors(&self) -> Vec<String> {
        let failures = self.heard::<AssetLoadFailedEvent<Preset>>();
        failures.iter().map(|failure| failure.error.to_string()).collect()
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_at(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(
        actual.distance(expected) <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in `{text}`");
}
