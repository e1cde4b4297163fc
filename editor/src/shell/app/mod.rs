//! The application. It owns the parts of the editor's state, and runs them in order once a frame.

mod comparison_actions;
mod dispatch;
mod feedback;
mod file_actions;
mod graph_actions;
mod import_actions;
mod revealing;
mod merge_actions;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use eframe::egui::{self, CentralPanel, Event, ImeEvent, Key, Panel, Popup, Ui, ViewportCommand};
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
use super::sound::SoundPlayer;
use super::start_view::StartView;
use super::window::{DeviceLoss, Window};
use super::{menu, shortcuts};
use crate::document::Project;
use crate::document::recovery::OrphanedWork;
use crate::io::paths;
use crate::panels::timeline::Timeline;
use crate::panels::{Panels, inspector};
use crate::playback::Instrumentation;
use crate::ui::theme::{self, SystemFonts};
use crate::ui::{Action, FrameRequests, Pane, Workplace, Workspace};
use crate::util::Waker;

/// In a low window, the timeline starts at no more than this share of the height.
const USUAL_TIMELINE_SHARE: f32 = 0.26;

/// The timeline can be dragged up to this share of the window's height.
const MAX_TIMELINE_SHARE: f32 = 0.7;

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
    /// `home` is the folder for preferences and unsaved work. With `None`, the editor keeps neither.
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
        app.preferences.apply_appearance(ctx);
        app.start_preset();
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

        self.open_dropped_files();
        self.attempt(Self::show_task);
        self.update_background_work();
        self.window.update_title(&self.ctx, self.state.project());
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

    /// Draws every panel, and returns what they asked for.
    fn draw(&mut self, ui: &mut Ui) -> FrameRequests {
        crate::ui::widgets::set_tick_rate(ui.ctx(), self.state.project().scene().tick_rate);
        let preferences = self.preferences.get();
        let mut context = self.state.panel_context(
            preferences,
            self.layout.workspace(),
            self.live_play.character(),
            &self.waker,
        );

        // The bars across the top and the bottom.
        let bar = |panel: Panel, height: f32| panel.exact_size(height).resizable(false).frame(theme::panel());
        bar(Panel::top("menu"), theme::BAR_HEIGHT).show(ui, |ui| menu::show(ui, &mut context, &self.status));
        if preferences.shows_guide {
            let frame = theme::panel().fill(theme::colors().accent_fill.gamma_multiply(0.5));
            bar(Panel::top("guide"), theme::BAR_HEIGHT)
                .frame(frame)
                .show(ui, |ui| self.guide.show(ui, &mut context));
        }
        let shows_lanes = context.shows_lanes();
        let usual_height =
            theme::TIMELINE_HEIGHT.min((self.ctx.content_rect().height() * USUAL_TIMELINE_SHARE).round());
        let timeline = if shows_lanes {
            let heights = Timeline::FOLDED_HEIGHT + 2.0 * theme::ROW..=ui.available_height() * MAX_TIMELINE_SHARE;
            let panel = Panel::bottom("timeline").resizable(true).frame(theme::panel());
            panel
                .default_size(preferences.timeline_height.unwrap_or(usual_height))
                .size_range(heights)
        } else {
            bar(Panel::bottom("folded timeline"), Timeline::FOLDED_HEIGHT)
        };
        let timeline = timeline.show(ui, |ui| self.panels.timeline.show(ui, &mut context));

        // The panels on either side, then the docked panes between them.
        let side = |panel: Panel, usual_width: f32, width: f32| {
            let widths = usual_width * 0.75..=usual_width * 2.0;
            panel.default_size(width).size_range(widths).frame(theme::panel())
        };
        let [left_width, right_width] = preferences.widths;
        let left = side(Panel::left("outliner"), theme::OUTLINER_WIDTH, left_width)
            .show(ui, |ui| self.panels.sidebar.show(ui, &mut context));
        let right = side(Panel::right("inspector"), theme::INSPECTOR_WIDTH, right_width)
            .show(ui, |ui| inspector::show(ui, &mut context));
        CentralPanel::no_frame().show(ui, |ui| self.layout.show(ui, &mut self.panels, &mut context));

        if self.dialog.is_none() && self.task.is_none() {
            self.start_view.take_if(|view| !view.show(ui.ctx(), &mut context));
        }
        if let Some(palette) = &mut self.palette {
            let stays_open = palette.show(ui.ctx(), &mut context);
            if !stays_open {
                self.palette = None;
            }
        }

        let requests = context.requests;
        let timeline_height = timeline.response.rect.height().round();
        if shows_lanes && self.is_pointer_down() && timeline_height != usual_height {
            self.preferences.get_mut().timeline_height = Some(timeline_height);
        }
        self.preferences.get_mut().widths = [left, right].map(|panel| panel.response.rect.width().round());
        requests
    }

    /// Sets up the measurements and the preview that the panels asked for. Returns their actions.
    fn serve_requests(&mut self, requests: FrameRequests) -> Vec<Action> {
        let FrameRequests {
            actions,
            instrumentation,
            needs_analysis,
            reach_of,
            preview,
            is_clip_in_view: _,
            is_pointer_on_graph: _,
        } = requests;

        // A run that is being played changes every frame, so analysing it would be wasted.
        self.state.update_analyses(
            &self.waker,
            needs_analysis && !self.live_play.is_active(),
            reach_of.as_deref(),
        );

        // The viewport may have been drawn before the pane that wants something shown in it.
        if self.panels.viewport.set_preview(preview) {
            self.ctx.request_repaint();
        }

        let instrumentation = Instrumentation {
            body: self.state.selection().followed_body().map(str::to_owned),
            breakpoints: self.panels.motion.breakpoints(),
            ..instrumentation
        };
        self.state.simulation_mut().set_instrumentation(instrumentation);
        actions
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

    /// Reloads changed files, and keeps unsaved edits and preferences safe.
    fn update_background_work(&mut self) {
        // A reload in the middle of a drag would split its undo step, so it waits for the pointer.
        if !self.is_pointer_down()
            && let Some(reloaded) = self.file_watch.take_reloaded()
        {
            let names = self.state.apply_reload(reloaded);
            if !names.is_empty() {
                self.status = format!("Reloaded {}", names.join(", "));
            }
            self.ctx.request_repaint();

            // Reading a converted model tells which sources to watch.
            self.file_watch.watch(self.state.project().watched());
        }
        self.file_watch.read_changed_files(self.state.project());
        self.reimport_stale_model();

        self.follow_revision();
        self.provide_fonts_for_typing();
        if let Some(problem) = self.autosave.take_failure() {
            self.status = format!("Unsaved work would not survive a crash: {problem}");
        }

        self.report_panic();

        // Merge or ask about a file that was changed on both sides, once no other dialog is in the way.
        if self.dialog.is_none() && self.state.project().conflict().is_some() {
            self.dialog = self.merge_conflicts();
            self.ctx.request_repaint();
        }

        // Dragging a splitter changes the preferences in every frame, so they wait for the pointer too.
        if !self.is_pointer_down() {
            self.layout.store_in(self.preferences.get_mut());
            if let Err(problem) = self.preferences.save_if_changed() {
                self.status = problem.to_string();
            }
        }
    }

    /// Tells of a panic on a background thread, once no dialog or task is in the way.
    fn report_panic(&mut self) {
        if self.dialog.is_some() || self.task.is_some() {
            return;
        }
        let Some(message) = self.waker.take_panic() else { return };

        // A fault may come back with every edit, and must not keep the designer from mending or saving the scene.
        self.status = format!("Background work stopped on a fault: {message}");
        if self.shown_panics.insert(message.clone()) {
            let cause = format!(
                "This is a fault in Feelwright: {message}. Your edits and your take are kept. A plot is measured \
                 again, and the run starts again from tick 0."
            );
            self.dialog = Some(Dialog::Failure(Failure::new("Background work has stopped", cause)));
            self.ctx.request_repaint();
        }
    }

    /// If the project has changed, tells the file watcher, the autosave and the fonts.
    fn follow_revision(&mut self) {
        let project = self.state.project();
        if self.seen_revision == project.revision() {
            return;
        }
        self.seen_revision = project.revision();

        self.file_watch.watch(project.watched());
        if self.window.is_quitting() {
            self.autosave.clear();
        } else {
            self.autosave.update(project, self.state.simulation());
        }

        // Any path, preset or clip name may be in a script that the embedded fonts lack.
        for file in self.file_watch.watched() {
            self.fonts.provide_for(&self.ctx, &self.waker, &file.to_string_lossy());
        }
        let clip_names = project.scene().characters.names().flat_map(|name| project.clips(name));
        for text in project.texts().chain(clip_names) {
            self.fonts.provide_for(&self.ctx, &self.waker, text);
        }
    }

    fn provide_fonts_for_typing(&mut self) {
        for event in self.ctx.input(|input| input.events.clone()) {
            if let Event::Text(text)
            | Event::Paste(text)
            | Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. }) = event
            {
                self.fonts.provide_for(&self.ctx, &self.waker, &text);
            }
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.handle_closing();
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

/// What the tests that drive the interface look at, and wait for.
#[cfg(test)]
impl App {
    pub fn project(&self) -> &Project {
        self.state.project()
    }

    pub fn simulation(&self) -> &crate::playback::Simulation {
        self.state.simulation()
    }

    pub fn analyses(&self) -> &crate::analysis::TakeAnalyses {
        self.state.analyses()
    }

    pub fn selection(&self) -> &feelwright_params::ParamPath {
        self.state.selection().primary()
    }

    pub fn preferences(&self) -> &crate::ui::Preferences {
        self.preferences.get()
    }

    pub fn device_loss(&self) -> &DeviceLoss {
        self.window.device_loss()
    }

    pub fn camera(&self) -> feelwright_render::Camera {
        self.panels.viewport.camera()
    }

    /// The left channel of what the speakers would play in the next seconds.
    pub fn mix(&mut self, seconds: f32) -> Vec<f32> {
        self.sounds.mix(seconds)
    }

    pub fn panic_in_simulation(&mut self) {
        self.state.simulation_mut().cause_panic();
    }

    /// Carries out an action as if a panel had asked for it.
    pub fn request(&mut self, action: Action) {
        self.attempt(|app| app.perform(action));
    }

    /// Asks for paths in a dialog of our own, since a test cannot answer the system's.
    pub fn use_typed_paths(&mut self) {
        self.preferences.get_mut().type_paths = true;
    }

    pub fn workspace(&self) -> Workspace {
        self.layout.workspace()
    }

    pub fn hide_guide(&mut self) {
        self.preferences.get_mut().shows_guide = false;
    }

    /// Drawing the viewport is slow on a software driver, so tests switch it on only to look at it.
    pub fn set_viewport_drawn(&mut self, is_drawn: bool) {
        self.panels.viewport.set_drawn(is_drawn);
    }

    /// Waits for all the background work that the last frame started.
    pub fn settle(&mut self) {
        if let Some(end) = self.task.as_ref().map(ModalTask::wait) {
            self.attempt(|app| app.end_task(end));
        }
        self.state.simulation_mut().settle();
        self.panels.settle();
        self.state.settle_analyses();
    }
}
