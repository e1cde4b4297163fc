//! Opening, saving and exporting, with the questions that they raise.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::ViewportCommand;
use feelwright_params::{ParamPath, Problem, Value, normalize};
use feelwright_runtime::PresetKind;

use super::dialog::Dialog;
use super::{App, Pane, Spot, layout};
use crate::files::{self, Table};
use crate::project::{Change, Edit, Project, Thing, read_take};
use crate::widgets::counted;

/// A system dialog that closes sooner than this never opened: rfd reports both as Cancel.
const QUICKEST_CANCEL: Duration = Duration::from_millis(350);

/// What a path is wanted for.
pub enum Purpose {
    Open,
    Character,
    Level,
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
            Self::Character | Self::Level | Self::File(_) => "Choose a glTF model",
            Self::Save(_) => "Choose a folder to save the project in",
            Self::Export(_) => "Choose a folder to export to",
            Self::Table(_) => "Choose a CSV file to write",
        }
    }
}

impl App {
    pub(super) fn ask(&mut self, purpose: Purpose) {
        let asked = Instant::now();
        match (!self.preferences.type_paths).then(|| self.system_dialog(&purpose)) {
            Some(Some(path)) => self.answer(purpose, path),
            Some(None) if asked.elapsed() > QUICKEST_CANCEL => {}
            _ => {
                self.dialog = Some(Dialog::Path {
                    purpose,
                    text: String::new(),
                })
            }
        }
    }

    fn system_dialog(&self, purpose: &Purpose) -> Option<PathBuf> {
        let mut dialog = rfd::FileDialog::new().set_title(purpose.title());
        if let Some(folder) = self.project.file().parent().filter(|folder| folder.is_absolute()) {
            dialog = dialog.set_directory(folder);
        }
        match purpose {
            Purpose::Open => dialog
                .add_filter("Presets and models", &["ron", "glb", "gltf"])
                .pick_file(),
            Purpose::File(path) if path.parent().name() == "picture" => {
                dialog.add_filter("PNG images", &["png"]).pick_file()
            }
            Purpose::Character | Purpose::Level | Purpose::File(_) => {
                dialog.add_filter("glTF models", &["glb", "gltf"]).pick_file()
            }
            Purpose::Table(table) => {
                let name = table
                    .name
                    .replace(|letter: char| !letter.is_alphanumeric() && letter != ' ', "");
                dialog
                    .add_filter("CSV", &["csv"])
                    .set_file_name(format!("{name}.csv"))
                    .save_file()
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
            Purpose::Character => self.add_model(path, |project, file| project.new_character(file, None)),
            Purpose::Level => self.add_model(path, |project, file| project.new_level(file)),
            Purpose::Save(then) => {
                let outcome = self
                    .project
                    .save_into(&path)
                    .map(|()| format!("Saved in {}", path.display()));
                self.saved(outcome, then);
            }
            Purpose::Export(file) => {
                let export = self.project.export(file, path.clone());
                self.begin(format!("Exporting to {}", path.display()), move |wanted| {
                    let outcome = export(wanted);
                    Box::new(move |app| match outcome {
                        Ok(written) => {
                            app.status = format!("Exported {} to {}", counted(written.len(), "file"), path.display())
                        }
                        Err(problems) => app.fail("Nothing can be exported until this is mended", &problems),
                    })
                });
            }
            Purpose::Table(table) => {
                // A slip of the keys must not put a table in place of a preset.
                let path = if files::has_extension(&path, "csv") {
                    path
                } else {
                    path.with_added_extension("csv")
                };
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
        let (is_scene, path) = (
            self.project.kind() == PresetKind::Scene,
            files::absolute(&path).unwrap_or(path),
        );
        match files::is_preset(&path).then(|| read_take(&path)) {
            Some(Ok(Some((take, scene)))) if is_scene && scene.as_ref().is_none_or(|it| it == self.project.file()) => {
                self.play_take(None, &take);
                layout::reveal(&mut self.tiles, Pane::Take);
            }
            None if is_scene && files::is_model(&path) => self.place(path, None),
            _ => self.open_instead(path),
        }
    }

    pub(super) fn open_instead(&mut self, path: PathBuf) {
        self.begin(format!("Opening {}", files::name(&path)), move |_| {
            let project = Project::open(&path);
            Box::new(|app| app.depart_to(project))
        });
    }

    /// One of the project's own files. A scene takes the open one's place, and other presets are shown alone.
    pub(super) fn open_alone_or_instead(&mut self, file: PathBuf) {
        let mut loader = self.project.loader();
        match files::is_preset(&file).then(|| loader.open(&file).map(|it| it.kind)) {
            None => self.open_instead(file),
            Some(Err(problem)) => self.fail("That file cannot be opened", &problem),
            Some(Ok(PresetKind::Take)) => match loader.load(&file) {
                Ok(take) => self.play_take(None, &take),
                Err(problems) => self.fail("That take cannot be played", &problems),
            },
            Some(Ok(PresetKind::Scene)) if file.is_absolute() => self.open_instead(file),
            Some(Ok(PresetKind::Scene)) => self.depart_to(self.project.sibling(&file)),
            Some(Ok(_)) => self.navigate(|project| project.open_alone(&file)),
        }
    }

    pub(super) fn place(&mut self, file: PathBuf, spot: Option<Spot>) {
        let (at, body) = spot.unzip();
        if files::is_model(&file) {
            return self.add_model(file, move |project, file| project.new_character(file, at));
        }
        match self.project.linking(&file, at, body.flatten().as_deref()) {
            Ok((change, made)) => self.change(change, Some(made)),
            Err(problem) => self.fail("That cannot be added", &problem),
        }
    }

    pub(super) fn add_model(
        &mut self,
        file: PathBuf,
        add: impl FnOnce(&mut Project, &Path) -> Result<(Change, ParamPath), Problem> + Send + 'static,
    ) {
        let mut loader = self.project.loader();
        self.begin(format!("Reading {}", files::name(&file)), move |_| {
            let read = loader.model(&file);
            Box::new(move |app| {
                app.project.learn(loader);
                match read.and_then(|_| add(&mut app.project, &file)) {
                    Ok((change, made)) => {
                        (Thing::at(&made) == Thing::Character).then(|| layout::reveal(&mut app.tiles, Pane::Graph));
                        app.change(change, Some(made));
                        app.panels.viewport.frame_scene();
                        app.viewing.followed = None;
                    }
                    Err(problem) => app.fail("That model cannot be opened", &problem),
                }
            })
        });
    }

    pub(super) fn extract(&mut self, slot: &ParamPath, name: &str) {
        let name = if files::is_preset(name.as_ref()) {
            name.to_owned()
        } else {
            format!("{name}.ron")
        };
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
                self.project = *project;
                self.status.clear();
                self.arrive();
            }
            Departure::Quit => {
                self.may_close = true;
                self.upkeep.recovery.iter().for_each(|it| it.keep(None));
                self.context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn save(&mut self, then: Option<Departure>) {
        if self.project.is_untitled() {
            return self.ask(Purpose::Save(then));
        }
        self.reread_afresh();
        self.project.look_for_conflicts();
        if self.project.conflict().is_some() {
            return self.status = "Not saved yet: choose which version to keep, then save again".to_owned();
        }
        let outcome = self
            .project
            .save()
            .map(|count| format!("Saved {}", counted(count, "file")));
        self.saved(outcome, then);
    }

    fn saved(&mut self, outcome: Result<String, Problem>, then: Option<Departure>) {
        match outcome {
            Ok(status) => {
                self.status = status;
                self.simulation.edit(self.project.settings());
                self.preferences.note_recent(self.project.file());
                match then {
                    // Saving may have changed the very files that it was read from.
                    Some(Departure::To(next)) if next.file().is_absolute() && next.guest.is_none() => {
                        self.open_instead(next.file().to_owned())
                    }
                    Some(departure) => self.leave(departure),
                    None => {}
                }
            }
            Err(problem) => self.fail("The project was not saved", &problem),
        }
    }
}
