//! The application. It owns the parts of the editor's state, and runs them in order once a frame.

mod background;
mod comparison_actions;
mod dispatch;
mod drawing;
mod feedback;
mod file_actions;
mod game_actions;
mod graph_actions;
mod import_actions;
mod merge_actions;
mod revealing;
#[cfg(test)]
mod test_access;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use eframe::egui::{self, Key, Popup, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use feelwright_runtime::PresetKind;
use file_actions::FileTask;
use import_actions::ModelRole;

use super::autosave::Autosave;
use super::dialog::Dialog;
use super::editor_state::{EditorState, Navigation};
use super::failure::Failure;
use super::file_picker::Destination;
use super::file_watch::FileWatch;
use super::guide::{Guide, GuideStep};
use super::layout::DockLayout;
use super::live_play::LivePlay;
use super::modal_task::ModalTask;
use super::palette::CommandPalette;
use super::preference_store::PreferenceStore;
use super::rumble::Rumbler;
use super::shortcuts;
use super::sound::SoundPlayer;
use super::start_view::StartView;
use super::window::{DeviceLoss, Window};
use crate::document::Project;
use crate::document::recovery::OrphanedWork;
use crate::io::paths;
use crate::panels::Panels;
use crate::ui::theme::{self, SystemFonts};
use crate::ui::{Action, FrameRequests, Pane, Workplace, Workspace};
use crate::util::Waker;

/// The editor's window and everything in it.
pub struct App {
    state: EditorState,
    live_play: LivePlay,
    sounds: SoundPlayer,
    rumbler: Rumbler,

    // What is on the screen.
    window: Window,
    panels: Panels,
    layout: DockLayout,
    palette: Option<CommandPalette>,
    start_view: Option<StartView>,
    guide: Guide,
    dialog: Option<Dialog>,
    task: Option<ModalTask<FileTask>>,
    /// The line in the menu bar that says what was last done to files.
    status: String,
    /// What each CSV file was last written with, so that writing it again need set nothing aside.
    written_tables: HashMap<PathBuf, Vec<u8>>,

    // What goes on in the background.
    preferences: PreferenceStore,
    file_watch: FileWatch,
    autosave: Autosave,
    fonts: SystemFonts,
    /// The messages of the background panics that a dialog has shown.
    shown_panics: HashSet<String>,
    /// The revision of the project that the background parts were last told of.
    seen_revision: u64,

    ctx: egui::Context,
    waker: Waker,
}

impl App {
    /// `home` is the folder for preferences, unsaved work and the live link's address. With `None`, the editor has none
    /// of those.
    pub fn new(
        ctx: &egui::Context,
        gpu: RenderState,
        device_loss: DeviceLoss,
        project: Project,
        home: Option<&Path>,
    ) -> Self {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let waker_ctx = ctx.clone();
        let waker = Waker::new(move || waker_ctx.request_repaint());

        // The editor works without a file watcher and without stored preferences, but says so.
        let mut warnings = Vec::new();
        let file_watch = FileWatch::new(&waker);
        if let Some(error) = file_watch.error() {
            warnings.push(format!("Changed files will not be reloaded: {error}"));
        }
        let preferences = match home.map(PreferenceStore::open) {
            Some(Ok(preferences)) => preferences,
            Some(Err(problem)) => {
                warnings.push(problem.to_string());
                PreferenceStore::default()
            }
            None => PreferenceStore::default(),
        };

        let mut app = Self {
            state: EditorState::new(project, &waker),
            live_play: LivePlay::default(),
            sounds: SoundPlayer::default(),
            rumbler: Rumbler::default(),
            window: Window::new(device_loss),
            panels: Panels::new(gpu),
            layout: DockLayout::new(preferences.get()),
            palette: None,
            start_view: None,
            guide: Guide::default(),
            dialog: home.and_then(OrphanedWork::find).map(Dialog::Recover),
            task: None,
            status: warnings.join(". "),
            written_tables: HashMap::new(),
            preferences,
            file_watch,
            autosave: Autosave::new(home, &waker),
            fonts: SystemFonts::default(),
            shown_panics: HashSet::new(),
            seen_revision: 0,
            ctx: ctx.clone(),
            waker,
        };
        let preferences = app.preferences.get_mut();
        if std::mem::take(&mut preferences.has_finished_guide) {
            preferences.shows_guide = false;
        }
        app.preferences.apply_appearance(ctx);
        app.start_preset();
        if let Some(home) = home {
            app.state.simulation_mut().link_mut().listen(home, &app.waker);
        }
        app
    }

    /// Covers the window with the start view, until that is closed or a project is opened.
    pub fn show_start_view(&mut self) {
        self.start_view = Some(StartView::new(&self.ctx));
    }

    /// Decides whether the window closes. It runs before each frame, and also while a hidden window has no frames.
    pub fn handle_closing(&mut self) {
        // With no device nothing can be shown, so nothing is asked. Unsaved work stays in the recovery file.
        if self.window.has_lost_device() {
            self.ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if self.window.intercept_close(&self.ctx, self.state.project()) {
            self.ask_to_leave(Destination::Quit);
            self.ctx.request_repaint();
        }
    }

    /// Runs one frame: input, playback, drawing, the actions that were asked for, then background work.
    pub fn frame(&mut self, ui: &mut Ui) {
        if self.window.has_lost_device() {
            return;
        }

        // Advance the run, with the player's input if a character is being played.
        self.update_live_play();
        self.state.simulation_mut().update(ui.input(|input| input.stable_dt));
        self.play_feedback();

        // Escape during a drag takes the drag back.
        let was_typing = self.ctx.text_edit_focused()
            || self.palette.is_some()
            || self.start_view.is_some()
            || Popup::is_any_open(&self.ctx);
        if ui.input(|input| input.key_pressed(Key::Escape) && input.pointer.any_down()) {
            self.ctx.stop_dragging();
            self.attempt(|app| app.navigate(Navigation::CancelGesture));
        }

        // Draw, and gather actions. Shortcuts go first: they were pressed on the selection as it was shown.
        let requests = self.draw(ui);
        let mut actions = self.shortcut_actions(was_typing, &requests);
        actions.extend(self.serve_requests(requests));
        if !actions.is_empty() || self.state.simulation().is_playing() || self.live_play.is_active() {
            self.ctx.request_repaint();
        }

        // A dialog that an action raises waits a frame, or the Enter that raised it would answer it too.
        self.attempt(Self::show_dialog);
        for action in actions {
            self.attempt(|app| app.perform(action));
        }
        if !self.is_pointer_down() {
            self.state.project_mut().end_gesture();
        }

        self.attempt(Self::update_game);
        self.open_dropped_files();
        self.attempt(Self::show_task);
        self.update_background_work();
        self.window.follow_project(&self.ctx, self.state.project());
    }

    /// Does something that may fail, and shows a dialog if it does.
    fn attempt(&mut self, operation: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        if let Err(failure) = operation(self) {
            self.dialog = Some(Dialog::Failure(failure));
        }
    }

    fn is_pointer_down(&self) -> bool {
        self.ctx.input(|input| input.pointer.any_down())
    }

    fn update_live_play(&mut self) {
        self.attempt(|app| {
            if app.live_play.finish(&mut app.state)? {
                app.layout.set_workspace(Workspace::Play);
                app.guide.reach(GuideStep::Change);
            }
            Ok(())
        });
        let camera = self.panels.viewport.camera_mut();
        self.live_play
            .send_input(&self.ctx, &mut self.state, camera, self.dialog.is_some());
    }

    /// The actions of the keys that were pressed, apart from those that a pane in view takes for itself.
    fn shortcut_actions(&mut self, was_typing: bool, requests: &FrameRequests) -> Vec<Action> {
        if self.dialog.is_some() || self.task.is_some() {
            return Vec::new();
        }
        let is_typing = was_typing || self.ctx.text_edit_focused();
        let keyboard_is_in_use = is_typing || self.live_play.is_active();

        let mut actions = Vec::new();
        if self.live_play.is_active() && !is_typing {
            let flips = shortcuts::pressed_during_play(&self.ctx, self.state.project().scene());
            actions.extend(flips.into_iter().map(Action::Command));
        }
        for command in shortcuts::pressed(&self.ctx, keyboard_is_in_use) {
            let is_taken = (requests.is_clip_in_view && self.panels.clips.take_command(&command))
                || (requests.is_pointer_on_graph && self.panels.graph.take_command(&command))
                || self.panels.timeline.take_command(&command);
            if is_taken {
                self.ctx.request_repaint();
            } else {
                actions.push(Action::Command(command));
            }
        }
        actions
    }

    /// Opens files that were dropped on the window.
    fn open_dropped_files(&mut self) {
        let is_scene_open = self.state.project().kind() == PresetKind::Scene;
        let mut models = Vec::new();
        for file in self.ctx.input(|input| input.raw.dropped_files.clone()) {
            self.start_view = None;
            let file = paths::absolute(file.path()).unwrap_or_else(|_| file.path().to_owned());
            if is_scene_open && paths::is_importable(&file) {
                models.push(file);
            } else {
                self.attempt(|app| app.open(file));
            }
            self.ctx.request_repaint();
        }

        // Models and clip files that are dropped together belong together.
        if !models.is_empty() {
            self.read_models(models, ModelRole::Guessed(None));
        }
    }

    /// Sets the window up for the preset that has just been opened.
    fn start_preset(&mut self) {
        self.start_view = None;
        self.guide.restart();
        self.live_play.abandon();
        self.state.start_preset();
        self.panels.viewport.frame_scene();
        self.file_watch.reset();

        let project = self.state.project();
        if project.parent_preset().is_none() {
            self.preferences.get_mut().note_recent(project.file());
        }

        // Choose the workspace, and the tab, that suit what the preset holds.
        let workspace = match Workplace::of(project.root()).workspaces.first() {
            _ if self.state.simulation().take().is_some() => Workspace::Play,
            Some(of_preset) if project.kind() != PresetKind::Character => *of_preset,
            Some(_) | None => Workspace::for_scene(project.scene()),
        };
        self.layout = DockLayout::new(self.preferences.get());
        self.layout.set_workspace(workspace);
        if project.problems().len() > 0 {
            self.layout.reveal(Pane::Problems);
        } else if project.kind() == PresetKind::Solver {
            self.layout.reveal(Pane::Convergence);
        } else if project.kind() == PresetKind::Material {
            self.layout.reveal(Pane::Restitution);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.handle_closing();
        self.receive_from_game();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
        profiling::finish_frame!();
    }
}

#[cfg(feature = "benchmark")]
impl App {
    pub fn state_mut(&mut self) -> &mut EditorState {
        &mut self.state
    }
}
