//! What a panel is given to draw a frame with.

use eframe::egui;
use feelwright_params::ParamPath;
use feelwright_runtime::{CameraView, CharacterView, Frame, PresetKind};

use super::{Action, Preferences, Preview, Selection, UiCommand, ViewState, Workspace};
use crate::analysis::{Reach, TakeAnalyses};
use crate::document::{Change, Edit, ItemKind, Project};
use crate::playback::{EventLog, Instrumentation, RunView, Simulation};
use crate::util::Waker;

/// Everything that a panel may read, and a place for what it asks for. Panels never change the project or the run.
pub struct PanelContext<'a> {
    pub project: &'a Project,
    pub simulation: &'a Simulation,
    pub analyses: &'a TakeAnalyses,
    pub selection: &'a Selection,
    pub preferences: &'a Preferences,
    pub workspace: Workspace,
    /// The character that the designer is playing, if any.
    pub played_character: Option<&'a str>,
    /// For the background jobs that panels start.
    pub waker: &'a Waker,
    pub view_state: &'a mut ViewState,
    pub requests: FrameRequests,
}

/// What the panels ask for in one frame. The shell sees to it after they have all been drawn.
#[derive(Default)]
pub struct FrameRequests {
    pub actions: Vec<Action>,
    /// What the visible panels need the simulation to measure.
    pub instrumentation: Instrumentation,
    /// Whether a visible panel reads the analysis of the whole take.
    pub needs_analysis: bool,
    /// The character whose reach a visible panel shows.
    pub reach_of: Option<String>,
    /// A pose for the viewport to show in place of the run.
    pub preview: Option<Preview>,
    /// Whether the keys that play and step belong to a clip, which is shown in place of the run.
    pub is_clip_in_view: bool,
    /// Whether the keys that frame belong to the graph, which the pointer is over.
    pub is_pointer_on_graph: bool,
}

impl<'a> PanelContext<'a> {
    /// The frame at the cursor.
    pub fn frame(&self) -> &'a Frame {
        &self.simulation.shown().frame
    }

    /// Asks for the reach of the character that is played or selected, or else of the first that has a controller.
    /// Returns the latest that has been measured.
    pub fn request_reach(&mut self) -> Option<&'a Reach> {
        let characters = &self.project.scene().characters;
        let chosen = self.played_character.or(self.selection.character());
        let has_controller = |name: &&str| {
            characters
                .get(name)
                .is_some_and(|character| character.controller.enabled)
        };
        let name = chosen.into_iter().chain(characters.names()).find(has_controller)?;

        self.requests.reach_of = Some(name.to_owned());
        self.analyses.reach().filter(|reach| reach.character == name)
    }

    /// The run at the cursor, and its ghost.
    pub fn run_views(&self) -> (&'a RunView, Option<&'a RunView>) {
        let shown = self.simulation.shown();
        (shown, shown.ghost.as_ref())
    }

    /// The game's camera at the cursor, if the viewport looks through it.
    pub fn game_camera(&self) -> Option<CameraView> {
        let run = self.simulation.shown();
        run.frame.camera(run.blend).filter(|_| self.view_state.is_game_view)
    }

    /// What happened in the run. A take's log covers all of it, also where the cursor has not been since an edit.
    pub fn event_log(&self) -> &'a EventLog {
        let is_take = self.simulation.marks().is_some();
        match self.analyses.latest() {
            Some(analysis) if is_take => &analysis.event_log,
            Some(_) | None => &self.simulation.shown().event_log,
        }
    }

    /// The scene's character of a name at the cursor, or else the first copy of it.
    pub fn running_character(&self, name: &str) -> Option<CharacterView<'a>> {
        let frame = self.frame();
        let first_copy = || frame.characters().find(|character| character.like == name);
        frame.character(name).or_else(first_copy)
    }

    /// The name of the selected item of a kind, or of the item of that kind which the selection is inside.
    pub fn selected(&self, kind: ItemKind) -> Option<&'a str> {
        kind.name_in(self.selection.primary())
    }

    pub fn shows_lanes(&self) -> bool {
        self.preferences.shows_lanes(self.workspace)
    }

    /// Whether the run can be kept as a take. Only a scene holds takes, and their hashes need an up-to-date analysis.
    pub fn can_keep_take(&self) -> bool {
        let is_scene = self.project.kind() == PresetKind::Scene;
        is_scene && self.simulation.is_at_rate_of(self.project) && self.analyses.current(self.simulation).is_some()
    }

    /// Asks the shell to carry out an action at the end of this frame.
    pub fn request(&mut self, action: Action) {
        self.requests.actions.push(action);
    }

    pub fn command(&mut self, command: UiCommand) {
        self.request(Action::Command(command));
    }

    /// Asks for one edit, as an undo step with a label.
    pub fn edit(&mut self, label: impl Into<String>, edit: Edit) {
        self.request(Action::Change(Change::new(label, edit)));
    }

    pub fn select(&mut self, path: ParamPath) {
        self.request(Action::Select(vec![path]));
    }

    /// Selects an item that was clicked. With Ctrl held, adds it to the selection or takes it out.
    pub fn click(&mut self, ctx: &egui::Context, path: ParamPath) {
        let is_adding = ctx.input(|input| input.modifiers.command);
        if is_adding && self.project.can_remove(&path) {
            self.toggle(&path);
        } else {
            self.select(path);
        }
    }

    /// Adds an item to the selection, or takes it out. Items that belong to another owner are deselected.
    pub fn toggle(&mut self, path: &ParamPath) {
        let owner = path.parent().parent();
        let stays =
            |other: &&ParamPath| *other != path && self.project.can_remove(other) && other.parent().parent() == owner;

        let mut paths: Vec<_> = self.selection.all().filter(stays).cloned().collect();
        if !self.selection.contains(path) {
            paths.push(path.clone());
        }
        self.request(Action::Select(paths));
    }
}
