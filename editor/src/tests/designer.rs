//! A stand-in for the person at the editor.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::animation::Animator;
use feelwright_runtime::{Frame, World};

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

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Designer {
    /// On the simplest sample, paused at tick 0.
    pub fn new() -> Self {
        Self::on("basics")
    }

    /// On one of the sample scenes, paused at tick 0.
    pub fn on(sample: &str) -> Self {
        let mut designer = Self::playing(Project::sample(&format!("presets/scenes/{sample}.ron")).unwrap());
        designer.key(Key::Space).key(Key::Home);
        designer
    }

    pub fn playing(project: Project) -> Self {
        Self::at_home(project, None)
    }

    /// With a folder for preferences and unsaved work.
    pub fn at_home(project: Project, home: Option<&Path>) -> Self {
        let builder = Harness::builder()
            .with_size([1280.0, 800.0])
            .with_step_dt(1.0 / 60.0)
            .wgpu();
        let harness = builder.build_eframe(|creation| {
            let mut app = App::new(
                &creation.egui_ctx,
                creation.wgpu_render_state.clone().unwrap(),
                Default::default(),
                project,
                home,
            );
            app.use_typed_paths();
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

    pub fn event(&mut self, event: Event) -> &mut Self {
        self.harness.event(event);
        self.frames(1)
    }

    /// The labels and texts on the screen.
    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|_| true).map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or_else(|| node.value())).collect()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.texts().iter().any(|it| it.contains(text))
    }

    /// Where the last control with a label is on the screen. Inside a graph, its own rectangle is the canvas's.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.rect_of(label, |role| role != Role::TextRun)
    }

    #[track_caller]
    fn rect_of(&self, label: &str, fits: fn(Role) -> bool) -> Rect {
        let found = self
            .harness
            .query_all_by(|node| fits(node.role()) && node.label().as_deref() == Some(label))
            .last();
        let Some(node) = found else {
            panic!("there is no `{label}` among {:#?}", self.texts())
        };
        let (ctx, id) = (&self.harness.ctx, node.accesskit_node().locate().0);
        let layer = ctx.viewport(|viewport| {
            let mut layers = viewport.prev_pass.widgets.layers();
            layers
                .find(|(_, widgets)| widgets.iter().any(|it| it.id.accesskit_id() == id))
                .map(|(layer, _)| *layer)
        });
        layer
            .and_then(|layer| ctx.layer_transform_to_global(layer))
            .unwrap_or_default()
            * node.rect()
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) -> &mut Self {
        self.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        })
    }

    fn clicks(&mut self, at: Pos2, count: usize) -> &mut Self {
        // Long enough after the last click not to be the second of a pair.
        self.harness.input_mut().time = Some(self.harness.ctx.time() + 1.0);
        self.event(Event::PointerMoved(at));
        self.harness.input_mut().time = None;
        for _ in 0..count {
            self.button(at, PointerButton::Primary, true)
                .button(at, PointerButton::Primary, false);
        }
        self.frames(3)
    }

    pub fn click_with(&mut self, button: PointerButton, at: Pos2) -> &mut Self {
        self.event(Event::PointerMoved(at))
            .button(at, button, true)
            .button(at, button, false)
            .frames(3)
    }

    pub fn click_at(&mut self, at: Pos2) -> &mut Self {
        self.clicks(at, 1)
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.clicks(self.rect(label).center(), 1)
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) -> &mut Self {
        self.clicks(self.rect(label).center(), 2)
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        self.event(Event::PointerMoved(from))
            .frames(1)
            .button(from, button, true);
        for share in [0.3, 0.7, 1.0] {
            self.event(Event::PointerMoved(from.lerp(to, share)));
        }
        self.frames(1).button(to, button, false).frames(3)
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.drag_with(PointerButton::Primary, from, to)
    }

    #[track_caller]
    pub fn drag_by(&mut self, label: &str, by: Vec2) -> &mut Self {
        let from = self.rect(label).center();
        self.drag(from, from + by)
    }

    /// Turns the wheel over the viewport.
    pub fn scroll(&mut self, points: f32) -> &mut Self {
        self.scroll_at(self.rect("Scene view").center(), points)
    }

    fn scroll_at(&mut self, at: Pos2, points: f32) -> &mut Self {
        let (unit, delta, phase) = (egui::MouseWheelUnit::Point, Vec2::Y * points, egui::TouchPhase::Move);
        self.event(Event::PointerMoved(at))
            .event(Event::MouseWheel {
                unit,
                delta,
                phase,
                modifiers: Modifiers::NONE,
            })
            .frames(20)
    }

    /// Scrolls what a control is in until that is well inside the window.
    pub fn reveal(&mut self, label: &str) -> &mut Self {
        let at = self.rect(label).center();
        self.scroll_at(Pos2::new(at.x, 700.0), (700.0 - at.y).min(0.0))
    }

    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        act(self.event(Event::ModifiersChanged(modifiers))).event(Event::ModifiersChanged(Modifiers::NONE))
    }

    /// Presses a key and keeps it down, or lets it go.
    pub fn hold(&mut self, key: Key, pressed: bool) -> &mut Self {
        self.event(Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        })
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.harness.key_press(key);
        self.frames(3)
    }

    /// Presses a key with Ctrl, or Command.
    pub fn shortcut(&mut self, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.frames(3)
    }

    /// Replaces what is in a field.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        let text = text.as_ref().to_string_lossy().into_owned();
        let field = self.rect_of(label, |role| matches!(role, Role::SpinButton | Role::TextInput));
        self.click_at(field.center())
            .shortcut(Key::A)
            .event(Event::Text(text))
            .key(Key::Enter)
    }

    /// Searches the open menu, and takes the best match.
    pub fn pick(&mut self, search: &str) -> &mut Self {
        self.event(Event::Text(search.to_owned())).key(Key::Enter)
    }

    #[track_caller]
    pub fn select(&mut self, name: &str) -> &mut Self {
        let label = format!("Outline {name}");
        for points in [5000.0, -500.0, -500.0, -500.0] {
            if !self.texts().contains(&label) || !(60.0..740.0).contains(&self.rect(&label).center().y) {
                self.scroll_at(Pos2::new(100.0, 300.0), points);
            }
        }
        self.click(&label)
    }

    /// Clicks the timeline at a share of its length.
    pub fn scrub(&mut self, share: f32) -> &mut Self {
        self.click_at(self.rect("Timeline").shrink(6.0).lerp_inside([share, 0.5]))
    }

    /// Where a point of the world is in the window.
    pub fn on_screen(&self, point: [f32; 3]) -> Pos2 {
        let rect = self.rect("Scene view");
        let [x, y] = self.camera().project(point, rect.aspect_ratio()).unwrap();
        rect.center() + Vec2::new(x, -y) * rect.size() * 0.5
    }

    /// Exports a plot, and returns the rows of the file, headings first.
    #[track_caller]
    pub fn csv(&mut self, title: &str) -> Vec<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        self.click(&format!("Export as CSV: {title}"))
            .enter("Path", folder.path().join("plot"));
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_path(folder.path().join("plot.csv"))
            .unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    pub fn drop_file(&mut self, file: &Path) -> &mut Self {
        self.harness
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(file.to_owned())));
        self.frames(4)
    }

    /// The viewport is drawn only while it is watched.
    pub fn watch(&mut self, on: bool) -> &mut Self {
        self.harness.state_mut().set_viewport_drawn(on);
        self
    }

    /// The pixels of the viewport, without its toolbar and its legends.
    pub fn picture(&mut self) -> Vec<[u8; 4]> {
        self.watch(true).frames(1).watch(false);
        let (rect, window) = (
            self.rect("Scene view").shrink2([0.0, 80.0].into()),
            self.harness.render().unwrap(),
        );
        let pixels = window
            .enumerate_pixels()
            .filter(|(x, y, _)| rect.contains([*x as f32, *y as f32].into()));
        pixels.map(|(_, _, pixel)| pixel.0).collect()
    }

    #[track_caller]
    pub fn value<T: Param>(&self, path: &str) -> T {
        T::from_value(self.project().value(&path.parse::<ParamPath>().unwrap()).unwrap()).unwrap()
    }

    pub fn position(&self, body: &str) -> [f32; 3] {
        self.frame().body(body).unwrap().status.pose.position
    }

    pub fn frame(&self) -> &Frame {
        &self.simulation().shown().frame
    }

    /// That of the last character.
    pub fn animator(&self) -> &Animator {
        self.frame().characters().last().unwrap().animator
    }

    pub fn problems(&self) -> Vec<String> {
        self.project()
            .problems()
            .map(|(_, problem)| problem.message.clone())
            .collect()
    }
}

/// How many pixels clearly differ.
pub fn difference(one: &[[u8; 4]], other: &[[u8; 4]]) -> usize {
    one.iter()
        .zip(other)
        .filter(|(one, other)| one.iter().zip(*other).any(|(a, b)| a.abs_diff(*b) > 24))
        .count()
}

/// The hash after two seconds.
pub fn hash(settings: &feelwright_runtime::Settings) -> u64 {
    let mut world = World::new(settings);
    (0..120).for_each(|_| world.step());
    world.hash()
}
