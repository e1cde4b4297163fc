//! Bringing models and clip files into the open project, and bringing them in again when their sources change.

use std::path::{Path, PathBuf};
use std::slice;

use feelwright_params::{ParamPath, Problem};
use glam::Vec3;

use super::App;
use super::file_actions::FileTask;
use crate::document::{ClipOwner, FileGroup, ImportedModels, Reimported, templates};
use crate::io::paths;
use crate::shell::failure::{Failure, OrFail};
use crate::ui::Pane;
use crate::util::text::counted;

/// What models are added to the scene as.
pub enum ModelRole {
    /// Characters with their clip files, or clip files for the selected character, as their contents suggest. A
    /// character goes at this position, or else where there is room.
    Guessed(Option<Vec3>),
    /// New characters, with their clip files.
    Characters,
    /// Clip files for the selected character.
    Clips,
    /// Static meshes.
    Level,
    /// The value of the parameter at this path.
    Parameter(ParamPath),
}

impl App {
    /// Converts and reads models in the background. [`Self::add_models`] then adds them to the scene.
    pub(super) fn read_models(&mut self, files: Vec<PathBuf>, role: ModelRole) {
        let title = match files.as_slice() {
            [file] => format!("Reading {}", paths::file_name(file)),
            several => format!("Reading {}", counted(several.len(), "file")),
        };
        let importer = self.state.project().importer();
        self.start_task(title, move |task| {
            let outcome = importer.import(&files, &|file, share| task.report(file, share));
            FileTask::ModelsRead {
                role,
                outcome: Box::new(outcome),
            }
        });
    }

    pub(super) fn add_models(
        &mut self,
        role: ModelRole,
        outcome: Result<ImportedModels, Problem>,
    ) -> Result<(), Failure> {
        let ImportedModels { files, stored, loader } = outcome.or_fail("That model cannot be opened")?;
        let project = self.state.project_mut();
        project.keep_imports(&stored);
        project.adopt_models(loader);
        self.status.clear();
        if !stored.set_aside.is_empty() {
            self.report_written("Imported".to_owned(), &stored.set_aside);
        }

        let selected = self.selected_character();
        match role {
            ModelRole::Guessed(position) => self.add_characters(&files, selected.as_deref(), position)?,
            ModelRole::Characters => self.add_characters(&files, None, None)?,
            ModelRole::Clips => {
                let no_character = || Failure::new("Those clips cannot be added", "The scene has no character.");
                self.add_clip_files(&selected.ok_or_else(no_character)?, &files)?;
            }
            ModelRole::Level => {
                for file in &files {
                    let plan = self.state.project_mut().plan_add_level(file);
                    let (change, body) = plan.or_fail("That model cannot be opened")?;
                    self.frame_scene();
                    self.state.apply_and_select(change, &[body])?;
                }
            }
            ModelRole::Parameter(parameter) => {
                for file in &files {
                    let change = self.state.project_mut().plan_choose_file(&parameter, file);
                    self.state.apply(change)?;
                }
            }
        }
        Ok(())
    }

    /// The character whose graph is shown: the one that was selected last, or else the scene's first.
    fn selected_character(&self) -> Option<String> {
        let characters = &self.state.project().scene().characters;
        let selected = self.state.selection().character();
        let selected = selected.filter(|name| characters.get(name).is_some());
        selected.or(characters.names().next()).map(str::to_owned)
    }

    fn add_characters(
        &mut self,
        files: &[PathBuf],
        selected: Option<&str>,
        mut position: Option<Vec3>,
    ) -> Result<(), Failure> {
        let groups = self.state.project_mut().group_files(files, selected);
        for FileGroup { owner, clip_files } in groups.or_fail("That model cannot be opened")? {
            match owner {
                ClipOwner::Existing(name) => self.add_clip_files(&name, &clip_files)?,
                ClipOwner::New(model) => {
                    let project = self.state.project_mut();
                    let plan = project.plan_add_character(&model, &clip_files, position.take());
                    let (change, character) = plan.or_fail("That model cannot be opened")?;
                    self.layout.reveal(Pane::Graph);
                    self.frame_scene();
                    self.state.apply_and_select(change, slice::from_ref(&character))?;
                    self.report_character(character.name());
                }
            }
        }
        Ok(())
    }

    /// Says in the status line what a new character has been given, after what that line says of the import.
    fn report_character(&mut self, name: &str) {
        let project = self.state.project();
        let Some(character) = project.scene().characters.get(name) else {
            return;
        };
        let clips = counted(project.clips(name).len(), "clip");
        let states = counted(character.graph.states.len(), "state");
        let mut report = format!("Added {name}, with {clips} and a graph of {states}");
        if templates::lacks_idle(&character.graph) {
            report += ". It has no idle, so it stands in a pose from its walk";
        }
        if !self.status.is_empty() {
            report = format!("{}. {report}", self.status);
        }
        self.status = report;
    }

    fn add_clip_files(&mut self, character: &str, files: &[PathBuf]) -> Result<(), Failure> {
        let plan = self.state.project_mut().plan_add_clip_files(character, files);
        let (change, graph) = plan.or_fail("Those clips cannot be added")?;
        self.status = format!("{character} now has the clips of {}", counted(files.len(), "file"));
        self.layout.reveal(Pane::Graph);
        self.state.apply_and_select(change, &[graph])
    }

    /// Starts to convert a model whose source has changed, once nothing else is in the way.
    pub(super) fn reimport_stale_model(&mut self) {
        if self.task.is_some() || self.dialog.is_some() || self.is_pointer_down() {
            return;
        }
        let Some((model, source)) = self.state.project_mut().take_stale_import() else {
            return;
        };

        let importer = self.state.project().importer();
        self.start_task(format!("Importing {} again", paths::file_name(&source)), move |task| {
            let outcome = importer.reimport(&model, &source, &|file, share| task.report(file, share));
            FileTask::Reimported {
                model,
                outcome: Box::new(outcome),
            }
        });
        self.ctx.request_repaint();
    }

    /// A failure is a problem and no dialog, since the source may only be half written.
    pub(super) fn end_reimport(&mut self, model: &Path, outcome: Result<Reimported, Problem>) {
        let project = self.state.project_mut();
        match outcome {
            Ok(Reimported { stored, reloaded }) => {
                project.note_reimport(model, None);
                project.keep_imports(&stored);
                self.state.apply_reload(reloaded);
                self.report_written(format!("Imported {} again", paths::file_name(model)), &stored.set_aside);
            }
            Err(problem) => project.note_reimport(model, Some(problem)),
        }
    }
}
