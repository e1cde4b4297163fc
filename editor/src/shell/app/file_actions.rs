//! The steps of opening, saving and exporting, with the questions that they raise.

use std::path::{Component, Path, PathBuf};

use feelwright_params::{ParamPath, Problem, normalize};
use feelwright_runtime::{PresetKind, Problems};

use super::App;
use super::import_actions::ModelRole;
use crate::document::recovery::OrphanedWork;
use crate::document::{ImportedModels, Project, Reimported, TakeFile, read_take};
use crate::io::export::ExportReport;
use crate::io::save::{self, SetAside};
use crate::io::table::Table;
use crate::io::{import, paths};
use crate::shell::dialog::{Dialog, ExportRequest};
use crate::shell::editor_state::Navigation;
use crate::shell::failure::{Failure, OrFail};
use crate::shell::file_picker::{Destination, PathPurpose, Picked};
use crate::shell::modal_task::{ModalTask, TaskEnd, TaskMonitor};
use crate::ui::{DropPoint, Workspace};
use crate::util::text::counted;

/// What a slow file operation brings back from its thread.
pub enum FileTask {
    Opened(Box<Result<Project, Problem>>),
    Exported {
        request: ExportRequest,
        outcome: Result<ExportOutcome, Problems>,
    },
    ModelsRead {
        role: ModelRole,
        outcome: Box<Result<ImportedModels, Problem>>,
    },
    Reimported {
        model: PathBuf,
        outcome: Box<Result<Reimported, Problem>>,
    },
    ComparisonSaved {
        file: PathBuf,
        outcome: Result<Option<SetAside>, String>,
    },
}

pub enum ExportOutcome {
    Written(ExportReport),
    /// Nothing was written, because it would have replaced these files, which no export wrote.
    HeldBack(Vec<PathBuf>),
}

/// What an export does about files in its way that no export wrote.
#[derive(Clone, Copy, PartialEq)]
pub enum ForeignFiles {
    Ask,
    SetAside,
}

impl App {
    /// Asks for a path, with the system's dialog if there is one, and then uses it.
    pub(super) fn ask_for_path(&mut self, purpose: PathPurpose) -> Result<(), Failure> {
        let picked = if self.preferences.get().type_paths {
            Picked::NoDialog
        } else {
            purpose.pick(self.state.project().file())
        };

        match picked {
            Picked::Path(path) => self.use_path(purpose, &path)?,
            Picked::Several(files) if matches!(purpose, PathPurpose::AddClips) => {
                self.read_models(files, ModelRole::Clips)
            }
            Picked::Several(files) if matches!(purpose, PathPurpose::BringCharacter) => self.bring_in(&files)?,
            Picked::Several(files) => self.read_models(files, ModelRole::Characters),
            Picked::Cancelled => {}
            Picked::NoDialog => {
                let text = String::new();
                self.dialog = Some(Dialog::Path { purpose, text });
            }
        }
        Ok(())
    }

    pub(super) fn use_path(&mut self, purpose: PathPurpose, path: &Path) -> Result<(), Failure> {
        let path = paths::absolute(path).or_fail("That path cannot be used")?;
        match purpose {
            PathPurpose::Open => self.open(path)?,
            PathPurpose::BringCharacter => self.bring_in(&[path])?,
            PathPurpose::AddCharacter => self.read_chosen_models(&[path], ModelRole::Characters)?,
            PathPurpose::AddClips => self.read_chosen_models(&[path], ModelRole::Clips)?,
            PathPurpose::AddLevel => self.read_models(vec![path], ModelRole::Level),
            PathPurpose::Save(destination) => self.save_into(&path, destination)?,
            PathPurpose::Export(preset) => self.export(ExportRequest { preset, folder: path }, ForeignFiles::Ask),
            PathPurpose::ExportTable(table) => self.export_table(&table, path)?,
            PathPurpose::Comparison(format) => self.save_comparison(format, path)?,
            PathPurpose::Parameter(parameter) if paths::is_importable(&path) => {
                self.read_models(vec![path], ModelRole::Parameter(parameter));
            }
            PathPurpose::Parameter(parameter) => {
                let change = self.state.project_mut().plan_choose_file(&parameter, &path);
                self.state.apply(change)?;
            }
        }
        Ok(())
    }

    /// Leaves the open project for a new one around some models and their clip files.
    fn bring_in(&mut self, chosen: &[PathBuf]) -> Result<(), Failure> {
        let files = import::expand_folders(chosen).or_fail("That path cannot be used")?;
        let project = Project::empty().or_fail("No project can be made")?;
        self.ask_to_leave(Destination::Characters(Box::new(project), files));
        Ok(())
    }

    /// A path that is typed cannot name several files, but it can name their folder.
    fn read_chosen_models(&mut self, chosen: &[PathBuf], role: ModelRole) -> Result<(), Failure> {
        let files = import::expand_folders(chosen).or_fail("That path cannot be used")?;
        self.read_models(files, role);
        Ok(())
    }

    /// Opens a file that was chosen or dropped.
    ///
    /// A model or a sound joins the open scene, and a take plays on it unless the take names another scene. Anything
    /// else takes the open project's place.
    pub(super) fn open(&mut self, path: PathBuf) -> Result<(), Failure> {
        let path = paths::absolute(&path).unwrap_or(path);
        let project = self.state.project();
        let is_scene_open = project.kind() == PresetKind::Scene;

        if is_scene_open && paths::is_importable(&path) {
            return self.place(path, None);
        }
        if is_scene_open && paths::is_sound(&path) {
            let (change, sound) = project.plan_add_sound(&path);
            return self.state.apply_and_select(change, &[sound]);
        }

        if is_scene_open
            && paths::is_preset(&path)
            && let Ok(Some(TakeFile { take, scene })) = read_take(&path)
            && scene.is_none_or(|scene| scene == project.file())
        {
            self.play_take(None, &take);
            self.layout.set_workspace(Workspace::Play);
            return Ok(());
        }

        self.open_project(path);
        Ok(())
    }

    /// Opens a path in place of the open project.
    pub(super) fn open_project(&mut self, path: PathBuf) {
        let title = format!("Opening {}", paths::file_name(&path));
        self.start_task(title, move |task| {
            let project = Project::open_watched(&path, &|file, share| task.report(file, share));
            FileTask::Opened(Box::new(project))
        });
    }

    /// Opens one of the project's own files. A scene takes the open one's place, and other presets are shown alone.
    pub(super) fn open_project_file(&mut self, file: PathBuf) -> Result<(), Failure> {
        if !paths::is_preset(&file) {
            self.open_project(file);
            return Ok(());
        }

        let mut loader = self.state.project().loader();
        let kind = loader.open(&file).or_fail("That file cannot be opened")?.kind;
        if kind == PresetKind::Take {
            let take = loader.load(&file).or_fail("That take cannot be played")?;
            self.play_take(None, &take);
        } else if kind != PresetKind::Scene {
            self.navigate(Navigation::OpenAlone(&file))?;
        } else if file.is_absolute() {
            self.open_project(file);
        } else {
            // A relative path is one of an untitled project's files, which are only in memory.
            self.switch_to(self.state.project().sibling(&file))?;
        }
        Ok(())
    }

    /// Adds a model or a preset to the scene, where it was dropped or else where there is room.
    pub(super) fn place(&mut self, file: PathBuf, point: Option<DropPoint>) -> Result<(), Failure> {
        let position = point.as_ref().map(|point| point.position);
        if paths::is_importable(&file) {
            self.read_models(vec![file], ModelRole::Guessed(position));
            return Ok(());
        }

        let body = point.and_then(|point| point.body);
        let plan = self.state.project_mut().plan_link(&file, position, body.as_deref());
        let (change, item) = plan.or_fail("That cannot be added")?;
        self.state.apply_and_select(change, &[item])
    }

    /// Moves a slot's values to a new preset beside the open file.
    pub(super) fn extract(&mut self, slot: &ParamPath, name: &str) -> Result<(), Failure> {
        // Windows would take the start of a name such as `a:b` for a drive.
        let mut stem = PathBuf::from(name);
        if !stem.is_absolute() {
            stem = name.replace(':', "_").into();
        }
        if paths::is_preset(&stem) {
            stem.set_extension("");
        }

        // The name may lead through folders, and each part of it must be one that every system allows.
        let mut name = PathBuf::new();
        for part in stem.components() {
            if let Component::Normal(part) = part {
                name.push(paths::portable_name(&part.to_string_lossy()));
            } else {
                name.push(part);
            }
        }
        name.as_mut_os_string().push(".ron");

        let project = self.state.project();
        let file = normalize(&project.file().with_file_name(name));
        self.state.apply(project.plan_extract(slot, file))
    }

    pub(super) fn export(&mut self, request: ExportRequest, policy: ForeignFiles) {
        let prepare = self
            .state
            .project()
            .export(request.preset.clone(), request.folder.clone());
        self.start_task(format!("Exporting to {}", request.folder.display()), move |task| {
            let outcome = prepare().and_then(|export| {
                let foreign_files = export.foreign_files();
                let must_ask = policy == ForeignFiles::Ask && !foreign_files.is_empty();
                if must_ask || !task.is_wanted() {
                    return Ok(ExportOutcome::HeldBack(foreign_files));
                }
                Ok(ExportOutcome::Written(export.write()?))
            });
            FileTask::Exported { request, outcome }
        });
    }

    fn end_export(&mut self, request: ExportRequest, outcome: ExportOutcome) -> Result<(), Failure> {
        let report = match outcome {
            ExportOutcome::Written(report) => report,
            ExportOutcome::HeldBack(files) => {
                self.dialog = Some(Dialog::Replace { request, files });
                return Ok(());
            }
        };

        let files = counted(report.files.len(), "file");
        self.report_written(
            format!("Exported {files} to {}", request.folder.display()),
            &report.set_aside,
        );
        if report.missing.is_empty() {
            self.preferences.get_mut().has_finished_guide |= self.guide.note_export();
            Ok(())
        } else {
            Err(Failure::new("The export lacks some files", Problems(report.missing)))
        }
    }

    fn export_table(&mut self, table: &Table, mut file: PathBuf) -> Result<(), Failure> {
        // A slip of the keys must not put a table in place of a preset.
        if !paths::has_extension(&file, "csv") {
            file.add_extension("csv");
        }

        let csv = table.csv().map_err(|error| Problem::in_file(&file, error.to_string()));
        let csv = csv.or_fail("The table was not written")?;
        let was_written_here = |old: &[u8]| self.written_tables.get(&file).is_some_and(|written| written == old);
        let set_aside = save::write(&file, &csv, was_written_here).or_fail("The table was not written")?;

        let summary = format!("Wrote {} to {}", counted(table.rows.len(), "row"), file.display());
        self.report_written(summary, set_aside.as_slice());
        self.written_tables.insert(file, csv);
        Ok(())
    }

    /// Saves the project, asking for a folder if it has none, and then goes on to the destination if there is one.
    pub(super) fn save(&mut self, destination: Option<Destination>) -> Result<(), Failure> {
        if self.state.project().is_untitled() {
            return self.ask_for_path(PathPurpose::Save(destination));
        }

        // What was read before the save would look like another program's change after it, so take it in now.
        let project = self.state.project_mut();
        if let Some(reloaded) = self.file_watch.wait_for_reloaded() {
            project.apply_reload(reloaded);
        }

        project.look_for_conflicts();
        let had_conflict = project.conflict().is_some();
        if self.merge_conflicts().is_some() {
            self.status = "Not saved yet: choose which version to keep, then save again".to_owned();
            return Ok(());
        }

        let report = self.state.project_mut().save().or_fail("The project was not saved")?;
        let merged = if had_conflict {
            ", merged with another program's changes"
        } else {
            ""
        };
        self.report_written(
            format!("Saved {}{merged}", counted(report.file_count, "file")),
            &report.set_aside,
        );
        self.after_save(destination);
        Ok(())
    }

    /// Saves an untitled project into a folder.
    fn save_into(&mut self, folder: &Path, destination: Option<Destination>) -> Result<(), Failure> {
        let report = self
            .state
            .project_mut()
            .save_into(folder)
            .or_fail("The project was not saved")?;
        self.report_written(format!("Saved in {}", folder.display()), &report.set_aside);
        self.after_save(destination);
        Ok(())
    }

    /// Says in the status line what has been written, and where anything that it replaced is kept.
    pub(super) fn report_written(&mut self, summary: String, set_aside: &[SetAside]) {
        self.status = summary;
        if !set_aside.is_empty() {
            let backups: Vec<_> = set_aside.iter().map(|kept| paths::file_name(&kept.backup)).collect();
            self.status += &format!(". What was there is kept as {}", backups.join(", "));
        }
    }

    fn after_save(&mut self, destination: Option<Destination>) {
        self.state.sync_simulation();
        self.preferences.get_mut().note_recent(self.state.project().file());

        let simulation = self.state.simulation();
        let is_scene = self.state.project().kind() == PresetKind::Scene;
        if is_scene && simulation.take().is_some() && simulation.take_name().is_none() {
            self.status += ", without the take that is looping. Keep… adds it";
        }

        match destination {
            // Saving may have changed the very files that the next project was read from, so read it again.
            Some(Destination::Project(next)) if next.file().is_absolute() && next.pending_take.is_none() => {
                self.open_project(next.file().to_owned());
            }
            Some(destination) => self.leave(destination),
            None => {}
        }
    }

    /// Goes to a project that has just been read, after asking about unsaved edits.
    pub(super) fn switch_to(&mut self, project: Result<Project, Problem>) -> Result<(), Failure> {
        let project = project.or_fail("That file cannot be opened")?;
        self.ask_to_leave(Destination::Project(Box::new(project)));
        Ok(())
    }

    /// Leaves the open project, but asks first if that would lose edits.
    pub(super) fn ask_to_leave(&mut self, destination: Destination) {
        if self.state.project().is_edited() {
            self.dialog = Some(Dialog::Unsaved(destination));
        } else {
            self.leave(destination);
        }
    }

    /// Leaves the open project, and gives up any unsaved edits.
    pub(super) fn leave(&mut self, destination: Destination) {
        match destination {
            Destination::Project(project) => {
                self.state.replace_project(*project);
                self.status.clear();
                self.start_preset();
            }
            Destination::Characters(project, files) => {
                self.leave(Destination::Project(project));
                self.read_models(files, ModelRole::Characters);
            }
            Destination::Quit => {
                self.autosave.clear();
                self.window.quit(&self.ctx);
            }
        }
    }

    /// Opens the work that an earlier editor left unsaved.
    pub(super) fn recover(&mut self, work: OrphanedWork) -> Result<(), Failure> {
        let project = work.contents().project();
        let project = project.or_fail("That work cannot be recovered now, and is kept for later")?;
        self.state.replace_project(project);
        self.status = "Recovered unsaved work".to_owned();
        self.start_preset();

        // Hand the edits to this editor's own autosave before the old file goes.
        self.update_background_work();
        work.discard();
        Ok(())
    }

    pub(super) fn start_task(&mut self, title: String, work: impl FnOnce(&TaskMonitor) -> FileTask + Send + 'static) {
        // A file can be dropped on the window during an export, which must then still write its files.
        if let Some(earlier) = self.task.take() {
            earlier.detach();
        }
        self.task = Some(ModalTask::start(title, &self.waker, work));
    }

    /// Shows the task that is under way, if there is one, and acts on its result.
    pub(super) fn show_task(&mut self) -> Result<(), Failure> {
        match self.task.as_ref().and_then(|task| task.show(&self.ctx)) {
            Some(end) => self.end_task(end),
            None => Ok(()),
        }
    }

    pub(super) fn end_task(&mut self, end: TaskEnd<FileTask>) -> Result<(), Failure> {
        let Some(task) = self.task.take() else {
            return Ok(());
        };

        match end {
            TaskEnd::Done(FileTask::Opened(project)) => self.switch_to(*project)?,
            TaskEnd::Done(FileTask::Exported { request, outcome }) => {
                let outcome = outcome.or_fail("Nothing can be exported until this is mended")?;
                self.end_export(request, outcome)?;
            }
            TaskEnd::Done(FileTask::ModelsRead { role, outcome }) => self.add_models(role, *outcome)?,
            TaskEnd::Done(FileTask::Reimported { model, outcome }) => self.end_reimport(&model, *outcome),
            TaskEnd::Done(FileTask::ComparisonSaved { file, outcome }) => self.end_comparison(&file, outcome)?,
            TaskEnd::Cancelled => self.status = format!("Cancelled: {}", task.title()),
            TaskEnd::Panicked => {
                let message = self.waker.take_panic().unwrap_or_default();
                let cause = format!("It stopped on a fault in Feelwright: {message}. Nothing was changed.");
                return Err(Failure::new("That could not be done", cause));
            }
        }
        Ok(())
    }
}
