//! The open project and all that follows from it. Every edit passes through here, so the run and the selection
//! never fall behind the project.

mod takes;
mod variants;

use std::path::Path;

use feelwright_params::{ParamPath, Problem};
use feelwright_runtime::{Command, Settings};

use super::failure::{Failure, OrFail};
use crate::analysis::TakeAnalyses;
use crate::analysis::metrics::at_tick_rate;
use crate::document::{Change, Clipboard, Edit, ItemKind, Project, ReloadedFiles, renamed_character};
use crate::playback::{GhostedVariant, Simulation};
use crate::ui::{FrameRequests, PanelContext, Preferences, Selection, ViewState, Workspace};
use crate::util::Waker;

pub struct EditorState {
    project: Project,
    simulation: Simulation,
    analyses: TakeAnalyses,
    selection: Selection,
    view_state: ViewState,
    clipboard: Clipboard,
    /// How many placeholders the run has.
    break_count: usize,
}

/// A move through the project's history or between its presets. Any of them may leave another preset open.
#[derive(Clone, Copy)]
pub enum Navigation<'a> {
    Undo,
    Redo,
    /// Takes back the drag that is under way.
    CancelGesture,
    /// Shows one of the presets in use by itself.
    OpenAlone(&'a Path),
    /// Returns to the preset that the open one was reached from.
    Back,
}

impl EditorState {
    /// Call [`Self::start_preset`] next.
    pub fn new(project: Project, waker: &Waker) -> Self {
        Self {
            simulation: Simulation::new(project.settings(), waker),
            break_count: project.break_count(),
            project,
            analyses: TakeAnalyses::default(),
            selection: Selection::default(),
            view_state: ViewState::default(),
            clipboard: Clipboard::default(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// For saving, loading and planning changes. After a call that changes the scene, call [`Self::follow_project`].
    pub fn project_mut(&mut self) -> &mut Project {
        &mut self.project
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn selection_mut(&mut self) -> &mut Selection {
        &mut self.selection
    }

    pub fn view_state_mut(&mut self) -> &mut ViewState {
        &mut self.view_state
    }

    /// Lends the state to the panels for one frame.
    pub fn panel_context<'a>(
        &'a mut self,
        preferences: &'a Preferences,
        workspace: Workspace,
        played_character: Option<&'a str>,
        waker: &'a Waker,
    ) -> PanelContext<'a> {
        PanelContext {
            project: &self.project,
            simulation: &self.simulation,
            analyses: &self.analyses,
            selection: &self.selection,
            preferences,
            workspace,
            played_character,
            waker,
            view_state: &mut self.view_state,
            requests: FrameRequests {
                // The timeline always shows a take's events.
                needs_analysis: self.simulation.marks().is_some(),
                ..FrameRequests::default()
            },
        }
    }

    /// Starts any analysis of the run or the ghost that is out of date. None is kept while none is needed.
    pub fn update_analyses(&mut self, waker: &Waker, is_needed: bool, reach_of: Option<&str>) {
        let is_own_run = self.simulation.shown_game().is_none();
        self.analyses.update(waker, &self.simulation, is_needed && is_own_run);
        self.analyses.update_reach(waker, &self.simulation, reach_of);
    }

    /// Puts another project in place of the open one. Call [`Self::start_preset`] next.
    pub fn replace_project(&mut self, project: Project) {
        self.project = project;
    }

    /// Starts playing the preset that has just been opened, and selects its most likely subject.
    pub fn start_preset(&mut self) {
        // Forget what belonged to the preset before.
        self.selection.follow_body(None);
        self.view_state = ViewState::default();
        self.analyses = TakeAnalyses::default();
        self.break_count = self.project.break_count();
        self.simulation.drop_ghost();
        self.simulation.link_mut().forget_scene();

        self.start_live_run();
        self.sync_variants();
        self.simulation.set_playing(true);
        let played_controller = self.play_first_take();

        // Select the controller that the take plays, or else the first item of the most telling kind.
        let scene = self.project.scene();
        let first_items = [
            (ItemKind::Crowd, scene.crowds.names().next()),
            (ItemKind::Character, scene.characters.names().next()),
            (ItemKind::Effect, scene.effects.names().next()),
            (ItemKind::Heap, scene.heaps.names().next()),
        ];
        let first_item = first_items.into_iter().find_map(|(kind, name)| Some(kind.path(name?)));
        let subject = played_controller.or(first_item).unwrap_or_default();
        self.selection.select(&self.project, &subject);
    }

    /// Brings the run in line with the project.
    pub fn sync_simulation(&mut self) {
        self.end_ghost_preview();
        if let Some(followed) = &mut self.view_state.followed_character
            && let Some(new_name) = renamed_character(
                followed,
                self.simulation.settings().scene(),
                self.project.settings().scene(),
            )
        {
            new_name.clone_into(followed);
        }

        // A placeholder's coming or going is no edit to compare, and its values must not be offered as ones to go back to.
        let has_other_breaks = self.break_count != self.project.break_count();
        self.break_count = self.project.break_count();
        if has_other_breaks {
            self.simulation.apply_edit_without_ghost(&self.settings_to_run());
        } else {
            self.simulation.apply_edit(&self.settings_to_run());
        }
        self.sync_variants();
    }

    /// Tells the simulation of the active variant and the ghosted ones. The active one is the run, so it needs no ghost.
    fn sync_variants(&mut self) {
        let active = self.project.active_variant();
        let mut ghosted = Vec::new();
        for (color, name) in self.project.variant_ghosts().filter(|(_, name)| Some(*name) != active) {
            ghosted.extend(self.project.variant_settings(name).map(|settings| GhostedVariant {
                name: name.to_owned(),
                color,
                settings: settings.clone(),
            }));
        }
        self.simulation.set_variants(active, ghosted);
    }

    /// Brings the run and the selection in line with the project.
    pub fn follow_project(&mut self) {
        self.sync_simulation();
        self.selection.revalidate(&self.project);
    }

    pub fn select(&mut self, paths: &[ParamPath]) {
        self.selection.select_all(&self.project, paths);
    }

    /// Edits the project, as one undo step.
    pub fn apply(&mut self, change: Change) -> Result<(), Failure> {
        self.apply_and_select(change, &self.selection.to_vec())
    }

    /// Edits the project, then selects these items.
    pub fn apply_and_select(&mut self, change: Change, items: &[ParamPath]) -> Result<(), Failure> {
        let change = self.project.with_consequences(change);
        let items: Vec<_> = items.iter().map(|item| change.path_after(item)).collect();
        let tick_rate = self.project.scene().tick_rate;
        self.project.apply(change).or_fail("That change was not made")?;

        // An edit of the tick rate must be seen, so it ends a run at the table's rate.
        if self.project.scene().tick_rate != tick_rate {
            self.view_state.table_tick_rate = None;
        }
        self.sync_simulation();
        if items.is_empty() {
            self.selection.revalidate(&self.project);
        } else {
            self.select(&items);
        }
        Ok(())
    }

    /// Applies every mend that needs no question asked, as one undo step.
    pub fn mend_all(&mut self) -> Result<(), Failure> {
        self.project.mend_all().or_fail("The problems were not mended")?;
        self.follow_project();
        Ok(())
    }

    /// Sends commands to the running world, as an undo step.
    pub fn apply_live_edit(&mut self, label: String, commands: Vec<Command>, undo: Vec<Command>) {
        self.send_commands(commands.clone());
        self.project.record_live(label, commands, undo);
    }

    pub fn send_commands(&mut self, commands: Vec<Command>) {
        for command in commands {
            self.simulation.command(command);
        }
    }

    /// Moves the project, and returns the commands that undo or redo a live edit. The run is left for the caller to
    /// bring in line, since the way to do so depends on whether another preset is now open.
    pub fn navigate(&mut self, navigation: Navigation) -> Result<Vec<Command>, Problem> {
        match navigation {
            Navigation::Undo => self.project.undo(),
            Navigation::Redo => self.project.redo(),
            Navigation::CancelGesture => self.project.cancel_gesture(),
            Navigation::OpenAlone(file) => self.project.open_alone(file).map(|()| Vec::new()),
            Navigation::Back => self.project.go_back().map(|()| Vec::new()),
        }
    }

    /// Takes in files that another program changed. Returns the names of those that made a difference.
    pub fn apply_reload(&mut self, reloaded: ReloadedFiles) -> Vec<String> {
        let names = self.project.apply_reload(reloaded);
        if !names.is_empty() {
            self.follow_project();

            // A model or an image may have changed with no value changing.
            self.simulation.apply_settings(&self.settings_to_run());
        }
        names
    }

    /// Deletes those of the items that can be deleted.
    pub fn delete(&mut self, items: &[ParamPath]) -> Result<(), Failure> {
        let names: Vec<_> = items.iter().map(ParamPath::name).collect();
        let removable = items.iter().filter(|item| self.project.can_remove(item));
        self.apply(Change {
            label: format!("Delete {}", names.join(", ")),
            edits: removable.cloned().map(Edit::Delete).collect(),
        })
    }

    /// Copies the selection to the editor's clipboard. Returns the copied names, one a line.
    pub fn copy(&mut self) -> String {
        self.clipboard = self.project.copy(&self.selection.to_vec());
        self.clipboard.names().join("\n")
    }

    /// Pastes the clipboard. States and nodes go to the graph canvas that is open.
    pub fn paste(&mut self, canvas: &ParamPath) -> Result<(), Failure> {
        let (change, pasted) = self.project.plan_paste(&self.clipboard, Some(canvas));
        self.apply_and_select(change, &pasted)
    }

    /// Adds a copy of each selected item beside it, leaving the clipboard alone.
    pub fn duplicate(&mut self) -> Result<(), Failure> {
        let copied = self.project.copy(&self.selection.to_vec());
        let (change, copies) = self.project.plan_paste(&copied, None);
        self.apply_and_select(change, &copies)
    }

    /// Begins a live run from tick 0.
    pub fn start_live_run(&mut self) {
        self.view_state.table_tick_rate = None;
        self.simulation.start_live_run(self.project.settings());
    }

    /// Goes back to a take's in mark, or else begins a live run.
    pub fn restart(&mut self) {
        self.simulation.restart(&self.settings_to_run());
    }

    /// The project's settings, at the tick rate of the table's cell if one is open and they can run at it.
    fn settings_to_run(&self) -> Settings {
        let settings = self.project.settings();
        let at_rate = self
            .view_state
            .table_tick_rate
            .and_then(|rate| at_tick_rate(settings, rate).ok());
        at_rate.unwrap_or_else(|| settings.clone())
    }

    /// Swaps which of the run and the ghost is drawn solid.
    pub fn flip_ghost(&mut self) {
        self.view_state.is_flipped = !self.view_state.is_flipped && self.simulation.ghost().is_some();
    }

    pub fn end_ghost_preview(&mut self) {
        self.simulation.end_ghost_preview();
        self.view_state.is_flipped &= self.simulation.ghost().is_some();
    }

    pub fn drop_ghost(&mut self) {
        self.simulation.drop_ghost();
        self.view_state.is_flipped = false;
    }
}

#[cfg(test)]
impl EditorState {
    pub fn analyses(&self) -> &TakeAnalyses {
        &self.analyses
    }

    /// Waits for the analyses that are under way.
    pub fn settle_analyses(&mut self) {
        self.analyses.settle();
    }
}
