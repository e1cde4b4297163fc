//! The window: it lends the project to the panels, and carries out what they ask for.

mod action;
#[cfg(feature = "benchmark")]
pub mod benchmark;
mod chore;
mod controls;
mod dialog;
mod dock;
mod filing;
mod launch;
mod layout;
mod menu;
mod order;
mod palette;
mod perform;
mod preferences;
mod recovery;
mod takes;
mod upkeep;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use action::{Action, Spot};
pub use controls::HELP;
use dialog::Dialog;
use eframe::egui::{self, CentralPanel, Key, Panel, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use feelwright_params::ParamPath;
use filing::Departure;
pub use launch::launch;
pub use layout::{Arrangement, Pane};
pub use order::Order;
pub use preferences::Preferences;

use crate::measure::Surveys;
use crate::panels::{Desk, Panels, Viewing, inspector};
use crate::project::{Copied, Project};
use crate::sim::{Simulation, Watch};
use crate::{files, theme};

pub struct App {
    pub project: Project,
    pub simulation: Simulation,
    pub selection: ParamPath,
    /// What is selected besides.
    also: Vec<ParamPath>,
    copied: Copied,
    followed: Option<String>,
    character: Option<String>,
    pub panels: Panels,
    viewing: Viewing,
    pub surveys: Surveys,
    driver: Option<takes::Driver>,
    /// From when a character is first played.
    gamepads: Option<Result<gilrs::Gilrs, String>>,
    pub preferences: Preferences,
    upkeep: upkeep::Upkeep,
    chore: Option<chore::Chore>,
    palette: Option<palette::Palette>,
    arrangement: Arrangement,
    context: egui::Context,
    tiles: egui_tiles::Tree<Pane>,
    dialog: Option<Dialog>,
    /// What was last done to files.
    status: String,
    title: String,
    may_close: bool,
    /// Why the graphics device has gone, once it has.
    pub device_loss: Arc<OnceLock<String>>,
}

impl App {
    /// `home` is where it keeps preferences and unsaved work. With none, it keeps nothing.
    pub fn new(context: &egui::Context, gpu: RenderState, project: Project, home: Option<PathBuf>) -> Self {
        theme::install(context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let dialog = home.as_deref().and_then(recovery::Orphan::find).map(Dialog::Recover);
        let (upkeep, preferences, status) = upkeep::Upkeep::new(context, home);
        let waker = context.clone();
        let mut app = Self {
            simulation: Simulation::new(project.settings(), move || waker.request_repaint()),
            project,
            selection: ParamPath::default(),
            also: Vec::new(),
            copied: Copied::default(),
            followed: None,
            character: None,
            panels: Panels::new(gpu),
            viewing: Viewing::default(),
            surveys: Surveys::default(),
            driver: None,
            gamepads: None,
            context: context.clone(),
            tiles: Arrangement::Animation.tiles(&preferences),
            arrangement: Arrangement::Animation,
            chore: None,
            palette: None,
            preferences,
            upkeep,
            dialog,
            status,
            title: String::new(),
            may_close: false,
            device_loss: Arc::default(),
        };
        app.wear_preferences();
        app.arrive();
        app
    }

    fn draw(&mut self, ui: &mut Ui) -> Vec<Action> {
        let (project, simulation, selection) = (&self.project, &self.simulation, &self.selection);
        let mut desk = Desk {
            project,
            simulation,
            selection,
            also: &self.also,
            followed: self.followed.as_deref(),
            character: self.character.as_deref(),
            preview: None,
            preferences: &self.preferences,
            surveys: &self.surveys,
            needs_survey: simulation.marks().is_some(),
            driven: self.driver.as_ref().map(|it| it.character.as_str()),
            viewing: &mut self.viewing,
            actions: Vec::new(),
            watch: Watch::default(),
        };
        let bar = |panel: Panel| {
            panel
                .exact_size(theme::BAR_HEIGHT)
                .resizable(false)
                .frame(theme::panel())
        };
        let side = |panel: Panel, usual: f32, width: f32| {
            panel
                .default_size(width)
                .size_range(usual * 0.75..=usual * 2.0)
                .frame(theme::panel())
        };
        bar(Panel::top("menu")).show(ui, |ui| menu::show(ui, &mut desk, &self.status));
        bar(Panel::bottom("timeline"))
            .exact_size(theme::BAR_HEIGHT + 8.0)
            .show(ui, |ui| self.panels.timeline.show(ui, &mut desk));
        let [left, right] = self.preferences.widths;
        let left = side(Panel::left("outliner"), theme::OUTLINER_WIDTH, left)
            .show(ui, |ui| self.panels.sidebar.show(ui, &mut desk));
        let right = side(Panel::right("inspector"), theme::INSPECTOR_WIDTH, right)
            .show(ui, |ui| inspector::show(ui, &mut desk));
        CentralPanel::no_frame().show(ui, |ui| layout::show(ui, &mut self.tiles, &mut self.panels, &mut desk));
        self.palette.take_if(|palette| !palette.show(ui.ctx(), &mut desk));
        let Desk {
            actions,
            watch,
            preview,
            needs_survey,
            ..
        } = desk;
        self.preferences.widths = [left, right].map(|it| it.response.rect.width().round());
        self.surveys
            .update(ui.ctx(), &self.simulation, needs_survey && self.driver.is_none());
        // The viewport may have been drawn before the pane that wants something shown in it.
        if self.panels.viewport.preview != preview {
            self.panels.viewport.preview = preview;
            ui.ctx().request_repaint();
        }
        self.simulation.watch(Watch {
            body: self.followed.clone(),
            tripwires: self.panels.motion.tripwires,
            ..watch
        });
        actions
    }

    fn shortcuts(&self, was_typing: bool) -> Vec<Order> {
        let is_relevant = |event: &egui::Event| {
            matches!(
                event,
                egui::Event::Key { .. } | egui::Event::Copy | egui::Event::Paste(_)
            )
        };
        if self.dialog.is_some()
            || self.chore.is_some()
            || !self.context.input(|input| input.events.iter().any(is_relevant))
        {
            return Vec::new();
        }
        let is_typing = was_typing || self.context.text_edit_focused() || self.driver.is_some();
        let orders = Order::all(&[]).filter(|order| !is_typing || order.interrupts());
        let mut keys: Vec<_> = orders
            .flat_map(|order| order.shortcuts().into_iter().map(move |keys| (keys, order.clone())))
            .collect();
        // A key with Shift would match the same key without it too.
        keys.sort_by_key(|(keys, _)| !keys.modifiers.shift);
        let is_pressed = |(keys, order): &(egui::KeyboardShortcut, Order)| {
            let announces = |event: &egui::Event| {
                matches!(
                    (order, event),
                    (Order::Copy, egui::Event::Copy) | (Order::Paste, egui::Event::Paste(_))
                )
            };
            self.context
                .input_mut(|input| input.events.iter().any(announces) || input.consume_shortcut(keys))
        };
        keys.into_iter().filter(is_pressed).map(|(_, order)| order).collect()
    }

    fn keep_title(&mut self) {
        let mark = if self.project.is_edited() { " •" } else { "" };
        let title = format!("{}{mark} – Feelwright", files::name(self.project.file()));
        if title != self.title {
            self.title.clone_from(&title);
            self.context.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
        profiling::finish_frame!();
    }
}

impl App {
    pub fn frame(&mut self, ui: &mut Ui) {
        if self.device_loss.get().is_some() {
            // Nothing can be shown, so nothing is asked, and what is unsaved stays set aside.
            return self.context.send_viewport_cmd(ViewportCommand::Close);
        }
        self.steer();
        self.simulation.update(ui.input(|input| input.stable_dt));
        let was_typing = self.context.text_edit_focused() || self.palette.is_some();
        if ui.input(|input| input.key_pressed(Key::Escape) && input.pointer.any_down()) {
            self.context.stop_dragging();
            self.travel(Project::cancel_gesture);
        }
        let asked = self.draw(ui);
        // Keys come first: they were pressed on the selection as it was shown.
        let actions: Vec<_> = self
            .shortcuts(was_typing)
            .into_iter()
            .map(Action::Order)
            .chain(asked)
            .collect();
        if !actions.is_empty() || self.simulation.is_playing() || self.driver.is_some() {
            ui.ctx().request_repaint();
        }
        // A dialog that these raise waits a frame, or the Enter that raised it would answer it too.
        self.show_dialog();
        actions.into_iter().for_each(|action| self.perform(action));
        if !ui.input(|input| input.pointer.any_down()) {
            self.project.end_gesture();
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            self.open(file.path().to_owned());
            self.context.request_repaint();
        }
        if ui.input(|input| input.viewport().close_requested()) && !self.may_close && self.project.is_edited() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.depart(Departure::Quit);
            self.context.request_repaint();
        }
        self.show_chore();
        self.keep_up();
        self.keep_title();
    }
}
