//! Routing each action, command and dialog answer to the part of the editor that carries it out.

use std::cmp::Ordering;

use feelwright_params::ParamPath;
use feelwright_runtime::Take;

use super::App;
use super::file_actions::ForeignFiles;
use super::import_actions::ModelRole;
use crate::document::{ItemKind, Project};
use crate::io::{paths, snippet};
use crate::shell::dialog::{Answer, ArrayOptions, Dialog};
use crate::shell::editor_state::Navigation;
use crate::shell::failure::{Failure, OrFail};
use crate::shell::file_picker::{Destination, PathPurpose};
use crate::shell::guide::Guide;
use crate::shell::live_play::PlayFrom;
use crate::shell::palette::CommandPalette;
use crate::ui::{Action, Tool, UiCommand};

/// The share of real time that slow motion plays at.
const SLOW_MOTION_SPEED: f32 = 0.2;

/// How much one press of Larger or Smaller changes the interface's scale.
const SCALE_STEP: f32 = 0.1;

impl App {
    pub(super) fn perform(&mut self, action: Action) -> Result<(), Failure> {
        match action {
            Action::Command(command) => self.run_command(command)?,
            Action::Reveal(pane) => self.layout.reveal(pane),
            Action::GoToWorkplace(item) => self.go_to_workplace(&item),

            // Selecting and editing.
            Action::Select(paths) => self.state.select(&paths),
            Action::FollowBody(body) => self.state.selection_mut().follow_body(Some(body)),
            Action::Change(change) if self.preferences.get().mirrors_limbs => {
                let change = self.state.project().with_mirrored_limbs(change);
                self.state.apply(change)?;
            }
            Action::Change(change) => self.state.apply(change)?,
            Action::Create(change, item) => {
                if matches!(ItemKind::at(&item), ItemKind::Body | ItemKind::Effect) {
                    self.panels.viewport.reveal_selection();
                }
                self.state.apply_and_select(change, &[item])?;
            }
            Action::Fold(group, is_open) => _ = self.preferences.get_mut().folds.insert(group, is_open),
            Action::MendAll => self.state.mend_all()?,
            Action::Remove(item) => self.state.delete(&[item])?,
            Action::Extract(slot) => self.ask_to_extract(slot),
            Action::GoToHistoryStep(step) => self.go_to_history_step(step)?,

            // The run.
            Action::Seek(tick) => self.state.simulation_mut().seek(tick),
            Action::WorldCommand(command) => {
                self.report_leaving_take();
                self.state.simulation_mut().command(command);
            }
            Action::LiveEdit { label, commands, undo } => {
                self.report_leaving_take();
                self.state.apply_live_edit(label, commands, undo);
            }
            Action::SetPace(pace) => self.state.simulation_mut().pacer_mut().set_pace(pace),
            Action::SetMarks(ticks) => self.state.simulation_mut().set_marks(ticks),
            Action::PlayTake(name) => self.play_kept_take(name.as_deref()),
            Action::OpenTableRun(run) => {
                self.live_play.abandon();
                self.state.open_table_run(&run)?;
            }
            Action::LeaveTableRun => self.state.show_column(None, None)?,
            Action::KeepTake(name) => self.state.keep_take(&name)?,
            Action::EditTake(label, take) => self.state.edit_take(label, *take)?,
            Action::PreviewTake(Some(take)) => self.state.simulation_mut().preview_take(*take),
            Action::PreviewTake(None) => self.state.simulation_mut().end_take_preview(),
            Action::UseVariant(name) => self.state.use_variant(name.as_deref())?,
            Action::ToggleVariantGhost(name) => self.state.toggle_variant_ghost(&name, self.live_play.is_active())?,
            Action::PreviewAsGhost(settings) => self.state.simulation_mut().preview_as_ghost(&settings),
            Action::EndGhostPreview => self.state.end_ghost_preview(),
            Action::Audition(sound) => {
                let outcome = self.sounds.audition(self.state.project().settings(), &sound);
                outcome.or_fail("That sound cannot be played")?;
            }

            // Files.
            Action::Open(file) => self.open_project_file(file)?,
            Action::OpenAlone(file) => self.navigate(Navigation::OpenAlone(&file))?,
            Action::Place(file, point) => self.place(file, point)?,
            Action::AddLevel(file) => self.read_models(vec![file], ModelRole::Level),
            Action::Export(file) => self.ask_for_path(PathPurpose::Export(file))?,
            Action::ExportTable(table) => self.ask_for_path(PathPurpose::ExportTable(table))?,
            Action::ChooseFile(parameter) => self.ask_for_path(PathPurpose::Parameter(parameter))?,
        }
        Ok(())
    }

    fn run_command(&mut self, command: UiCommand) -> Result<(), Failure> {
        if command.needs_own_run() && self.state.simulation().shown_game().is_some() {
            self.status = format!("That needs a take. Choose {} first", UiCommand::TuneLastSeconds.label());
            return Ok(());
        }

        let cursor = self.state.simulation().cursor();
        match command {
            // The File menu.
            UiCommand::StartView => self.show_start_view(),
            UiCommand::BringCharacter => self.ask_for_path(PathPurpose::BringCharacter)?,
            UiCommand::New => self.switch_to(Project::starter())?,
            UiCommand::Open => self.ask_for_path(PathPurpose::Open)?,
            UiCommand::OpenRecent(file) => self.open_project(file),
            UiCommand::OpenSample(file) => self.switch_to(Project::sample(file))?,
            UiCommand::AddCharacter => self.ask_for_path(PathPurpose::AddCharacter)?,
            UiCommand::AddClips => self.ask_for_path(PathPurpose::AddClips)?,
            UiCommand::AddLevel => self.ask_for_path(PathPurpose::AddLevel)?,
            UiCommand::Save => self.save(None)?,
            UiCommand::Export => self.ask_for_path(PathPurpose::Export(self.state.project().file().to_owned()))?,
            UiCommand::Snippet => self.show_snippet(),
            UiCommand::BevySnippet => self.show_bevy_snippet(),
            UiCommand::SaveComparison(format) => self.ask_for_path(PathPurpose::Comparison(format))?,
            UiCommand::TypePaths => self.preferences.get_mut().type_paths ^= true,
            UiCommand::Back => self.navigate(Navigation::Back)?,
            UiCommand::Quit => self.ask_to_leave(Destination::Quit),

            // The Edit menu.
            UiCommand::Undo => self.undo_or_redo(Navigation::Undo)?,
            UiCommand::Redo => self.undo_or_redo(Navigation::Redo)?,
            // The window system reports a paste only if its own clipboard holds text.
            UiCommand::Copy => self.ctx.copy_text(self.state.copy()),
            UiCommand::Paste => self.state.paste(self.panels.graph.open_path())?,
            UiCommand::Duplicate => self.state.duplicate()?,
            UiCommand::Array => self.ask_for_array(),
            UiCommand::Rename => self.state.view_state_mut().rename_requested = true,
            UiCommand::Delete => self.state.delete(&self.state.selection().to_vec())?,
            UiCommand::Fold => self.fold_selection()?,
            UiCommand::Unfold => self.unfold_selection()?,
            UiCommand::UseTool(tool) => self.use_tool(tool),
            UiCommand::Snap => self.preferences.get_mut().snaps ^= true,
            UiCommand::MirrorLimbs => self.preferences.get_mut().mirrors_limbs ^= true,

            // The Run menu.
            UiCommand::PlayOrPause => {
                let simulation = self.state.simulation_mut();
                simulation.set_playing(!simulation.is_playing());
            }
            UiCommand::Step => self.state.simulation_mut().step_forward(),
            UiCommand::StepBack => self.state.simulation_mut().seek(cursor.saturating_sub(1)),
            UiCommand::Restart => self.state.restart(),
            UiCommand::SlowMotion => {
                let pacer = self.state.simulation_mut().pacer_mut();
                let mut pace = pacer.pace();
                pace.speed = if pace.speed == 1.0 { SLOW_MOTION_SPEED } else { 1.0 };
                pacer.set_pace(pace);
            }
            UiCommand::Hitch => self.state.simulation_mut().pacer_mut().hitch(),
            UiCommand::Mute => self.toggle_mute(),
            UiCommand::PlayCharacter => self.toggle_live_play(PlayFrom::Start)?,
            UiCommand::TakeOver => self.toggle_live_play(PlayFrom::Cursor)?,
            UiCommand::ShowGame => self.show_game(),
            UiCommand::TuneLastSeconds => self.pull_take(),
            UiCommand::Timeline(command) => self.panels.timeline.queue(command),
            UiCommand::ShowLanes => self.preferences.get_mut().toggle_lanes(self.layout.workspace()),
            UiCommand::CountTicks => self.preferences.get_mut().counts_ticks ^= true,
            UiCommand::MarkIn => self.state.mark_in(),
            UiCommand::MarkOut => self.state.mark_out(),
            UiCommand::Loop => {
                let simulation = self.state.simulation_mut();
                simulation.set_looping(!simulation.is_looping());
            }
            UiCommand::PinGhost => self.state.simulation_mut().pin_ghost(),
            UiCommand::FlipGhost => self.state.flip_ghost(),
            UiCommand::DropGhost => self.state.drop_ghost(),
            UiCommand::NextVariant => self.state.flip_variant(1)?,
            UiCommand::PreviousVariant => self.state.flip_variant(-1)?,

            // The View menu.
            UiCommand::Palette => self.palette = Some(CommandPalette::default()),
            UiCommand::FrameSelection => {
                self.panels.viewport.frame_selection();
                self.state.view_state_mut().stop_following();
            }
            UiCommand::FrameScene => self.frame_scene(),
            UiCommand::GameView => self.state.view_state_mut().is_game_view ^= true,
            UiCommand::LookFrom(side) => {
                self.panels.viewport.look_from(side);
                self.state.view_state_mut().is_game_view = false;
            }
            UiCommand::SetWorkspace(workspace) => self.layout.set_workspace(workspace),
            UiCommand::ShowTab(pane) => self.layout.reveal(pane),
            UiCommand::FollowSelection => self.preferences.get_mut().follows_selection ^= true,
            UiCommand::Maximise => self.layout.toggle_maximised(),
            UiCommand::Guide => {
                self.preferences.get_mut().shows_guide ^= true;
                self.guide = Guide::default();
            }
            UiCommand::ResetLayout => self.layout.reset(self.preferences.get_mut()),
            UiCommand::SetTheme(theme) => {
                self.preferences.get_mut().theme = theme;
                self.preferences.apply_appearance(&self.ctx);
            }
            UiCommand::Larger => self.set_scale(self.preferences.get().scale + SCALE_STEP),
            UiCommand::Smaller => self.set_scale(self.preferences.get().scale - SCALE_STEP),
            UiCommand::ActualSize => self.set_scale(1.0),
        }
        Ok(())
    }

    /// Shows the open dialog, if there is one, and acts on its answer.
    pub(super) fn show_dialog(&mut self) -> Result<(), Failure> {
        let Some(mut dialog) = self.dialog.take() else {
            return Ok(());
        };
        let Some(answer) = dialog.show(&self.ctx) else {
            self.dialog = Some(dialog);
            return Ok(());
        };

        self.ctx.request_repaint();
        match answer {
            Answer::Accept => self.accept_dialog(dialog)?,
            Answer::Discard => self.discard_dialog(dialog),
            Answer::Cancel => {}
        }
        Ok(())
    }

    fn accept_dialog(&mut self, dialog: Dialog) -> Result<(), Failure> {
        match dialog {
            Dialog::Failure(_) => {}
            Dialog::Unsaved(destination) => self.save(Some(destination))?,
            Dialog::Conflict { file, .. } => self.state.project_mut().keep_ours(&file),
            Dialog::Merge(merge) => self.merge(&merge)?,
            Dialog::Recover(work) => self.recover(work)?,
            Dialog::Extract { slot, name } => self.extract(&slot, name.trim())?,
            Dialog::Replace { request, .. } => self.export(request, ForeignFiles::SetAside),
            Dialog::Snippet { code, .. } => {
                self.ctx.copy_text(code);
                self.status = "Copied the snippet".to_owned();
            }
            Dialog::Array(ArrayOptions {
                items,
                copies,
                step,
                degrees,
            }) => {
                let (change, made) = self.state.project().plan_array(&items, copies, step.into(), degrees);
                self.state.apply_and_select(change, &made)?;
            }
            Dialog::Path { purpose, text } => {
                // Windows copies a path with quotes around it.
                let path = text.trim().trim_matches('"');
                self.use_path(purpose, path.as_ref())?;
            }
        }
        Ok(())
    }

    fn discard_dialog(&mut self, dialog: Dialog) {
        match dialog {
            Dialog::Unsaved(destination) => self.leave(destination),
            Dialog::Recover(work) => work.discard(),
            Dialog::Conflict { file, .. } => {
                self.state.project_mut().keep_theirs(&file);
                self.state.follow_project();
            }
            // These have no such button.
            Dialog::Failure(_)
            | Dialog::Merge(_)
            | Dialog::Replace { .. }
            | Dialog::Snippet { .. }
            | Dialog::Array(_)
            | Dialog::Path { .. }
            | Dialog::Extract { .. } => {}
        }
    }

    /// Moves through the history or between presets, and brings the window in line with where that leads.
    pub(super) fn navigate(&mut self, navigation: Navigation) -> Result<(), Failure> {
        let file_before = self.state.project().file().to_owned();
        let commands = self
            .state
            .navigate(navigation)
            .or_fail("That preset cannot be opened")?;

        if self.state.project().file() == file_before {
            self.state.follow_project();
        } else {
            self.start_preset();
        }
        self.state.send_commands(commands);
        Ok(())
    }

    /// A command ends a take, which nothing in the viewport shows while the run is paused.
    fn report_leaving_take(&mut self) {
        if self.state.simulation().take().is_some() {
            self.status = "That left the take, so the run is live from here".to_owned();
        }
    }

    fn go_to_history_step(&mut self, step: usize) -> Result<(), Failure> {
        let (_, current) = self.state.project().steps();
        let direction = match step.cmp(&current) {
            Ordering::Less => Navigation::Undo,
            Ordering::Equal | Ordering::Greater => Navigation::Redo,
        };
        for _ in 0..current.abs_diff(step) {
            self.navigate(direction)?;
        }
        Ok(())
    }

    fn ask_to_extract(&mut self, slot: ParamPath) {
        // A graph has no name of its own, so its file is named after its character.
        let named_item = if ItemKind::at(&slot) == ItemKind::Graph {
            slot.parent()
        } else {
            slot.clone()
        };
        let project = self.state.project();
        let folder = project.file().parent().unwrap_or("".as_ref());
        let name = paths::file_name(&project.free_preset_file(folder, named_item.name()));
        self.dialog = Some(Dialog::Extract { slot, name });
    }

    fn ask_for_array(&mut self) {
        let selection = self.state.selection();
        if self.state.project().placement(selection.primary()).is_some() {
            self.dialog = Some(Dialog::Array(ArrayOptions::new(selection.to_vec())));
        }
    }

    fn show_snippet(&mut self) {
        let project = self.state.project();
        let code = snippet::loader(project.file(), project.kind(), project.scene());
        let usage = "A whole main.rs for a crate that depends on feelwright-runtime, with this exported to a folder called export.";
        self.dialog = Some(Dialog::Snippet { usage, code });
    }

    fn show_bevy_snippet(&mut self) {
        let project = self.state.project();
        let code = snippet::bevy_game(project.file(), project.scene());
        let usage = "A whole main.rs for a crate that depends on bevy and feelwright-bevy, with this scene in its assets folder.";
        self.dialog = Some(Dialog::Snippet { usage, code });
    }

    fn use_tool(&mut self, tool: Tool) {
        self.state.view_state_mut().tool = tool;

        // A gizmo edits where items start, so show them there. A game cannot go back that far.
        if tool.has_gizmo() && self.state.simulation().shown_game().is_none() {
            self.state.simulation_mut().seek(0);
        }
    }

    fn toggle_live_play(&mut self, from: PlayFrom) -> Result<(), Failure> {
        if self.live_play.is_active() {
            self.live_play.stop(&mut self.state);
            return Ok(());
        }

        self.live_play.start(&self.ctx, &mut self.state, from)?;
        self.layout.show_viewport();
        if let Some(error) = self.live_play.gamepad_error() {
            self.status = error.to_owned();
        }
        Ok(())
    }

    /// Loops a take in place of the run. It has a name if the scene keeps it.
    pub(super) fn play_take(&mut self, name: Option<&str>, take: &Take) {
        self.live_play.abandon();
        self.state.play_take(name, take);
    }

    fn play_kept_take(&mut self, name: Option<&str>) {
        match name.and_then(|name| self.state.kept_take(name)) {
            Some(take) => self.play_take(name, &take),
            None => self.state.start_live_run(),
        }
    }

    pub(super) fn frame_scene(&mut self) {
        self.panels.viewport.frame_scene();
        self.state.view_state_mut().stop_following();
    }

    fn set_scale(&mut self, scale: f32) {
        self.preferences.get_mut().scale = scale;
        self.preferences.apply_appearance(&self.ctx);
    }
}
