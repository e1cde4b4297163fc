//! A stand-in for the person at the editor. Its actions return it, so that they can be chained.

mod input;
mod looking;

use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

use eframe::egui::Key;
use egui_kittest::Harness;
use feelwright_runtime::{Settings, World};
use tempfile::TempDir;

use crate::document::Project;
use crate::shell::App;

pub struct Designer {
    pub harness: Harness<'static, App>,
}

impl Deref for Designer {
    type Target = App;

    fn deref(&self) -> &App {
        self.harness.state()
    }
}

impl Designer {
    /// On the simplest sample, paused at tick 0.
    pub fn new() -> Self {
        Self::on("basics")
    }

    /// On the simplest sample, saved in a new folder.
    pub fn saved() -> (Self, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let mut designer = Self::new();
        designer.shortcut(Key::S).enter("Path", folder.path());
        (designer, folder)
    }

    /// On a scene with this text, saved as `scene.ron` in a new folder.
    pub fn on_text(scene: &str) -> (Self, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
        (Self::paused(Project::open(folder.path()).unwrap()), folder)
    }

    /// On one of the sample scenes, paused at tick 0.
    pub fn on(sample: &str) -> Self {
        Self::paused(Project::sample(&format!("presets/scenes/{sample}.ron")).unwrap())
    }

    /// On a scene that is given as text, paused at tick 0. The samples' mannequin is beside it.
    pub fn beside_mannequin(scene: &str) -> (Self, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
        std::fs::write(folder.path().join("mannequin.glb"), feelwright_assets::MANNEQUIN).unwrap();
        (Self::paused(Project::open(folder.path()).unwrap()), folder)
    }

    /// On one character, which has the fighter's graph and no controller, paused at tick 0.
    pub fn on_fighter_graph() -> (Self, TempDir) {
        let graph = include_str!("../../../../presets/graphs/fighter.ron").replacen("Graph(\n    version: 1,", "(", 1);
        Self::beside_mannequin(&format!(
            r#"Scene(version: 1, characters: {{"fighter": (model: "mannequin.glb", graph: {graph})}})"#
        ))
    }

    /// On a take of a jump over a gap, paused at tick 0.
    pub fn on_gap_jump() -> (Self, TempDir) {
        Self::beside_mannequin(include_str!("../gap_jump.ron"))
    }

    /// On a project, paused at tick 0.
    pub fn paused(project: Project) -> Self {
        let mut designer = Self::playing(project);
        designer.key(Key::Space).key(Key::Home);
        designer
    }

    /// On a project that has just been opened, and so is playing.
    pub fn playing(project: Project) -> Self {
        Self::with_home(project, None)
    }

    /// With a folder for preferences and unsaved work.
    pub fn with_home(project: Project, home: Option<&Path>) -> Self {
        let builder = Harness::builder()
            .with_size([1280.0, 980.0])
            .with_step_dt(1.0 / 60.0)
            .wgpu();
        let harness = builder.build_eframe(|creation| {
            let gpu = creation.wgpu_render_state.clone().unwrap();
            let mut app = App::new(&creation.egui_ctx, gpu, Default::default(), project, home);
            app.use_typed_paths();
            app.hide_guide();
            app.set_viewport_drawn(false);
            app
        });

        let mut designer = Self { harness };
        designer.frames(3);
        designer
    }

    /// Lets frames pass, each with the answer to what the one before asked for.
    pub fn frames(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.harness.step();
            self.harness.state_mut().settle();
        }
        self
    }

    /// Lets real time pass until something has happened, for what the file watcher and the autosave do.
    #[track_caller]
    pub fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) -> &mut Self {
        for _ in 0..3000 {
            std::thread::sleep(Duration::from_millis(10));
            if has_happened(self.frames(1)) {
                return self;
            }
        }
        panic!("it never happened; the problems are {:?}", self.problems());
    }
}

/// A scene for [`Designer::beside_mannequin`]. Its take presses dodge at ticks 10 and 28, and the first dodge lasts until tick 40.
pub const DODGER: &str = r#"Scene(
    version: 1,
    characters: {"hero": (
        model: "mannequin.glb",
        controller: (bindings: [(parameter: "dodge", signal: DodgeButton)]),
        graph: (
            parameters: {"dodge": Trigger(buffer: 0.05)},
            states: {
                "Idle": (output: "clip", nodes: {"clip": (kind: Clip(clip: "Idle"))}),
                "Dodge": (position: (300.0, 0.0)),
                "Rest": (position: (300.0, 120.0)),
            },
            transitions: {
                "Idle to Dodge": (source: "Idle", target: "Dodge", conditions: [Fired(parameter: "dodge")]),
                "Again": (source: "Dodge", target: "Idle", exit_time: Some(0.5), conditions: [Fired(parameter: "dodge")]),
            },
        ),
    )},
    takes: {"take": (tick_rate: 60, end: 60, commands: [
        (tick: 10, command: Fire(character: "hero", parameter: "dodge")),
        (tick: 28, command: SetButton(character: "hero", button: Dodge, down: true)),
    ])},
)"#;

/// The hash of a world after 120 ticks.
pub fn hash_of_run(settings: &Settings) -> u64 {
    let mut world = World::new(settings);
    for _ in 0..120 {
        world.step();
    }
    world.hash()
}
