//! Opening, saving and exporting, with the questions that they raise.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::ViewportCommand;
use feelwright_params::{ParamPath, Problem, Value, normalize};
use feelwright_runtime::PresetKind;

use super::dialog::Dialog;
use super::{App, Pane, layout};
use crate::files::{self, Table};
use crate::project::{Change, Edit, Project, read_take};
use crate::widgets::counted;

/// A system dialog that closes sooner than this never opened: rfd reports both as Cancel.
const QUICKEST_CANCEL: Duration = Duration::from_millis(350);

/// What a path is wanted for.
pub enum Purpose {
    Open,
    Character,
    /// A folder for an untitled project, and what to do once it is saved.
    Save(Option<Departure>),
    Export(PathBuf),
    Table(Table),
    File(ParamPath),
}

/// A way of leaving the open project.
pub enum Departure {
    To(Box<Project>),
    Quit,
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a preset, a take or a model",
            Self::File(path) if path.parent().name() == "picture" => "Choose a PNG image",
            Self::Character | Self::File(_) => "Choose a glTF model",
            Self::Save(_) => "Choose a folder to save the project in",
            Self::Export(_) => "Choose a folder to export to",
            Self::Table(_) => "Choose a CSV file to write",
        }
    }
}

impl App {
    pub(super) fn ask(&mut self, purpose: Purpose) {
        let asked = Instant::now();
        match (!self.type_paths).then(|| self.system_dialog(&purpose)) {
            Some(Some(path)) => self.answer(purpose, path),
            Some(None) if asked.elapsed() > QUICKEST_CANCEL => {}
            _ => self.dialog = Some(Dialog::Path { purpose, text: String::new() }),
        }
    }

    fn system_dialog(&self, purpose: &Purpose) -> Option<PathBuf> {
        let mut dialog = rfd::FileDialog::new().set_title(purpose.title());
        if let Some(folder) = self.project.file().parent().filter(|folder| folder.is_absolute()) {
            dialog = dialog.set_directory(folder);
        }
        match purpose {
            Purpose::Open => dialog.add_filter("Presets and models", &["ron", "glb", "gltf"]).pick_file(),
            Purpose::File(path) if path.parent().name() == "picture" => {
                dialog.add_filter("PNG images", &["png"]).pick_file()
            }
            Purpose::Character | Purpose::File(_) => dialog.add_filter("glTF models", &["glb", "gltf"]).pick_file(),
            Purpose::Table(table) => {
                let name = table.name.replace(|letter: char| !letter.is_alphanumeric() && letter != ' ', "");
                dialog.add_filter("CSV", &["csv"]).set_file_name(format!("{name}.csv")).save_file()
            }
            Purpose::Save(_) | Purpose::Export(_) => dialog.set_can_create_directories(true).pick_folder(),
        }
    }

    pub(super) fn answer(&mut self, purpose: Purpose, path: PathBuf) {
        let path = match files::absolute(&path) {
            Ok(path) => path,
            Err(problem) => return self.fail("That path cannot be used", &problem),
        };
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::Character => self.add_character(&path),
            Purpose::Save(then) => {
                let outcome = self.project.save_into(&path).map(|()| format!("Saved in {}", path.display()));
                self.saved(outcome, then);
            }
            Purpose::Export(file) => match self.project.export(&file, &path) {
                Ok(written) => {
                    self.status = format!("Exported {} to {}", counted(written.len(), "file"), path.display())
                }
                Err(problems) => self.fail("Nothing can be exported until this is mended", &problems),
            },
            Purpose::Table(table) => {
                // A slip of the keys must not put a table in place of a preset.
                let path = if files::has_extension(&path, "csv") { path } else { path.with_added_extension("csv") };
                match table
                    .csv()
                    .map_err(|error| Problem::in_file(&path, error.to_string()))
                    .and_then(|csv| files::write(&path, &csv))
                {
                    Ok(()) => self.status = format!("Wrote {} to {}", counted(table.rows.len(), "row"), path.display()),
                    Err(problem) => self.fail("The table was not written", &problem),
                }
            }
            Purpose::File(parameter) => {
                let label = format!("Change {}", parameter.name());
                self.change(Change::new(label, Edit::Set(parameter, Value::File(path))), None);
            }
        }
    }

    /// A model joins the open scene, and a take plays on it unless it names another. Anything else takes its place.
    pub(super) fn open(&mut self, path: PathBuf) {
        let is_scene = self.project.kind() == PresetKind::Scene;
        match files::is_preset(&path).then(|| files::absolute(&path).and_then(|it| read_take(&it))) {
            Some(Ok(Some((take, scene)))) if is_scene && scene.as_ref().is_none_or(|it| it == self.project.file()) => {
                self.play_take(None, &take);
                layout::reveal(&mut self.tiles, Pane::Take);
            }
            None if is_scene && files::is_model(&path) => self.add_character(&path),
            _ => self.depart_to(Project::open(&path)),
        }
    }

    fn add_character(&mut self, model: &Path) {
        match files::absolute(model).and_then(|model| self.project.new_character(&model)) {
            Ok((change, made)) => {
                self.change(change, Some(made));
                self.panels.viewport.frame_scene();
                self.viewing.followed = None;
                layout::reveal(&mut self.tiles, Pane::Graph);
            }
            Err(problem) => self.fail("That model cannot be opened", &problem),
        }
    }

    pub(super) fn extract(&mut self, slot: &ParamPath, name: &str) {
        let name = if files::is_preset(name.as_ref()) { name.to_owned() } else { format!("{name}.ron") };
        let file = normalize(&self.project.file().with_file_name(name));
        self.change(self.project.extraction(slot, file), None);
    }

    pub(super) fn depart_to(&mut self, project: Result<Project, Problem>) {
        match project {
            Ok(project) => self.depart(Departure::To(Box::new(project))),
            Err(problem) => self.fail("That file cannot be opened", &problem),
        }
    }

    /// Asks first if that would lose edits.
    pub(super) fn depart(&mut self, departure: Departure) {
        match self.project.is_edited() {
            true => self.dialog = Some(Dialog::Unsaved(departure)),
            false => self.leave(departure),
        }
    }

    pub(super) fn leave(&mut self, departure: Departure) {
        match departure {
            Departure::To(project) => {
                // Read again, since saving on the way out may have changed the very files that it was read from.
                let fresh =
                    Some(project.file()).filter(|file| file.is_absolute()).and_then(|it| Project::open(it).ok());
                let guest = project.guest.clone();
                self.project = fresh.unwrap_or(*project);
                self.project.guest = guest;
                self.status.clear();
                self.arrive();
            }
            Departure::Quit => {
                self.may_close = true;
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn save(&mut self, then: Option<Departure>) {
        if self.project.is_untitled() {
            return self.ask(Purpose::Save(then));
        }
        let outcome = self.project.save().map(|count| format!("Saved {}", counted(count, "file")));
        self.saved(outcome, then);
    }

    fn saved(&mut self, outcome: Result<String, Problem>, then: Option<Departure>) {
        match outcome {
            Ok(status) => {
                self.status = status;
                self.simulation.edit(self.project.settings());
                then.into_iter().for_each(|departure| self.leave(departure));
            }
            Err(problem) => self.fail("The project was not saved", &problem),
        }
    }
}
