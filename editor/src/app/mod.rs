//! The window: it lends the project to the panels, and carries out what they ask for.

mod action;
mod controls;
mod dialog;
mod filing;
mod launch;
mod layout;
mod menu;
mod perform;
mod takes;

pub use action::{Action, Order};
pub use controls::HELP;
use dialog::Dialog;
use eframe::egui::{self, CentralPanel, Panel, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use feelwright_params::ParamPath;
use filing::Departure;
pub use launch::launch;
pub use layout::{Arrangement, Pane};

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
    /// Whether to ask for paths in a dialog of our own, in place of the system's.
    pub type_paths: bool,
    context: egui::Context,
    tiles: egui_tiles::Tree<Pane>,
    dialog: Option<Dialog>,
    /// What was last done to files.
    status: String,
    title: String,
    may_close: bool,
}

impl App {
    pub fn new(context: &egui::Context, gpu: RenderState, project: Project) -> Self {
        theme::install(context);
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
            type_paths: false,
            context: context.clone(),
            tiles: Arrangement::Animation.tiles(),
            dialog: None,
            status: String::new(),
            title: String::new(),
            may_close: false,
        };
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
            surveys: &self.surveys,
            needs_survey: simulation.marks().is_some(),
            driven: self.driver.as_ref().map(|it| it.character.as_str()),
            viewing: &mut self.viewing,
            actions: Vec::new(),
            watch: Watch::default(),
        };
        let bar = |panel: Panel| panel.exact_size(theme::BAR_HEIGHT).resizable(false).frame(theme::panel());
        let side = |panel: Panel, width| {
            panel.default_size(width).size_range(width * 0.75..=width * 2.0).frame(theme::panel())
        };
        bar(Panel::top("menu")).show(ui, |ui| menu::show(ui, &mut desk, &self.status, &mut self.type_paths));
        bar(Panel::bottom("timeline"))
            .exact_size(theme::BAR_HEIGHT + 8.0)
            .show(ui, |ui| self.panels.timeline.show(ui, &mut desk));
        side(Panel::left("outliner"), theme::OUTLINER_WIDTH).show(ui, |ui| self.panels.outliner.show(ui, &mut desk));
        side(Panel::right("inspector"), theme::INSPECTOR_WIDTH).show(ui, |ui| inspector::show(ui, &mut desk));
        CentralPanel::no_frame().show(ui, |ui| layout::show(ui, &mut self.tiles, &mut self.panels, &mut desk));
        let Desk { actions, watch, preview, needs_survey, .. } = desk;
        self.surveys.update(ui.ctx(), &self.simulation, needs_survey && self.driver.is_none());
        // The viewport may have been drawn before the pane that wants something shown in it.
        if self.panels.viewport.preview != preview {
            self.panels.viewport.preview = preview;
            ui.ctx().request_repaint();
        }
        self.simulation.watch(Watch { body: self.followed.clone(), tripwires: self.panels.motion.tripwires, ..watch });
        actions
    }

    fn shortcuts(&self) -> Vec<Order> {
        let typing = self.context.text_edit_focused() || self.driver.is_some();
        let pressed = |order: &Order| {
            let usable = !typing || matches!(order, Order::Save | Order::Open | Order::Export | Order::Quit);
            let announced = |event: &egui::Event| {
                matches!((order, event), (Order::Copy, egui::Event::Copy) | (Order::Paste, egui::Event::Paste(_)))
            };
            let keyed =
                || order.shortcuts().iter().any(|keys| self.context.input_mut(|input| input.consume_shortcut(keys)));
            usable && (self.context.input(|input| input.events.iter().any(announced)) || keyed())
        };
        Order::KEYED.iter().copied().filter(|order| self.dialog.is_none() && pressed(order)).collect()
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
        self.steer();
        self.simulation.update(ui.input(|input| input.stable_dt));
        let asked = self.draw(ui);
        // Keys come first: they were pressed on the selection as it was shown.
        let actions: Vec<_> = self.shortcuts().into_iter().map(Action::Order).chain(asked).collect();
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
        self.keep_title();
    }
}
