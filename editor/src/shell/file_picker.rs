//! Asking the designer for a path, through the system's file dialog.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use feelwright_params::ParamPath;
use feelwright_runtime::particles::Emitter;

use crate::document::{ItemKind, Project, key};
use crate::io::picture::PictureFormat;
use crate::io::table::Table;

/// A system dialog that closes sooner than this never opened. rfd reports that case as Cancel too.
const QUICKEST_CANCEL: Duration = Duration::from_millis(350);

/// What a path is wanted for.
pub enum PathPurpose {
    Open,
    /// A model and its clip files, to make a new project around.
    BringCharacter,
    AddCharacter,
    /// Clip files for the selected character.
    AddClips,
    AddLevel,
    /// A folder for an untitled project, and where to go once it is saved.
    Save(Option<Destination>),
    /// A folder to export this preset to.
    Export(PathBuf),
    /// A CSV file to write this table to.
    ExportTable(Table),
    /// A picture file to save what the viewport shows to.
    Comparison(PictureFormat),
    /// A file for the parameter at this path to refer to.
    Parameter(ParamPath),
}

/// Where the designer goes on leaving the open project.
pub enum Destination {
    Project(Box<Project>),
    /// A new project, into which these models and clip files are brought.
    Characters(Box<Project>, Vec<PathBuf>),
    Quit,
}

/// What came of showing the system's dialog.
pub enum Picked {
    Path(PathBuf),
    /// Only characters and clip files can be chosen several at once.
    Several(Vec<PathBuf>),
    Cancelled,
    /// The system has no file dialog, so the path must be typed.
    NoDialog,
}

impl PathPurpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a preset, a take or a model",
            Self::Parameter(path) if is_image_parameter(path) => "Choose a PNG image",
            Self::Parameter(path) if is_sound_parameter(path) => "Choose a WAV or Ogg file",
            Self::BringCharacter | Self::AddCharacter => "Choose a model, and any clip files for it",
            Self::AddClips => "Choose clip files",
            Self::AddLevel | Self::Parameter(_) => "Choose a model",
            Self::Save(_) => "Choose a folder to save the project in",
            Self::Export(_) => "Choose a folder to export to",
            Self::ExportTable(_) => "Choose a CSV file to write",
            Self::Comparison(PictureFormat::Png) => "Choose a PNG file to write",
            Self::Comparison(PictureFormat::Gif) => "Choose a GIF file to write",
        }
    }

    /// Shows the system's dialog, starting beside the open file, and waits for it to close.
    pub fn pick(&self, open_file: &Path) -> Picked {
        let opened = Instant::now();
        match self.show_system_dialog(open_file) {
            Some(picked) => picked,
            None if opened.elapsed() > QUICKEST_CANCEL && may_have_dialogs() => Picked::Cancelled,
            None => Picked::NoDialog,
        }
    }

    fn show_system_dialog(&self, open_file: &Path) -> Option<Picked> {
        let mut dialog = rfd::FileDialog::new().set_title(self.title());
        if let Some(folder) = open_file.parent()
            && folder.is_absolute()
        {
            dialog = dialog.set_directory(folder);
        }

        // On Linux, a filter tells the cases of an extension apart.
        let in_both_cases = |extension: &&str| [extension.to_string(), extension.to_uppercase()];
        let models: Vec<_> = feelwright_import::EXTENSIONS.iter().flat_map(in_both_cases).collect();

        let path = match self {
            Self::Open => dialog
                .add_filter("Presets and models", &[&["ron".to_owned()], &models[..]].concat())
                .pick_file(),
            Self::Parameter(path) if is_image_parameter(path) => dialog.add_filter("PNG images", &["png"]).pick_file(),
            Self::Parameter(path) if is_sound_parameter(path) => {
                dialog.add_filter("Sounds", &["wav", "ogg"]).pick_file()
            }
            Self::BringCharacter | Self::AddCharacter | Self::AddClips => {
                return dialog
                    .add_filter("Models and clips", &models)
                    .pick_files()
                    .map(Picked::Several);
            }
            Self::AddLevel | Self::Parameter(_) => dialog.add_filter("Models", &models).pick_file(),
            Self::ExportTable(table) => {
                let name = table
                    .name
                    .replace(|letter: char| !letter.is_alphanumeric() && letter != ' ', "");
                dialog
                    .add_filter("CSV", &["csv"])
                    .set_file_name(format!("{name}.csv"))
                    .save_file()
            }
            Self::Comparison(format) => dialog
                .add_filter(format.extension().to_uppercase(), &[format.extension()])
                .set_file_name(format!("comparison.{}", format.extension()))
                .save_file(),
            Self::Save(_) | Self::Export(_) => dialog.set_can_create_directories(true).pick_folder(),
        };
        path.map(Picked::Path)
    }
}

/// Whether the system has any way to show a file dialog. On a busy machine, even failing to show one takes a while.
fn may_have_dialogs() -> bool {
    if !cfg!(target_os = "linux") {
        return true;
    }

    // A desktop portal is reached through the session bus, which `dbus-launch` starts if there is none.
    let has_bus = env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        || dirs::runtime_dir().is_some_and(|folder| folder.join("bus").exists());
    let search_path = env::var_os("PATH").unwrap_or_default();
    let is_installed = |program: &str| env::split_paths(&search_path).any(|folder| folder.join(program).exists());
    has_bus || is_installed("dbus-launch") || is_installed("zenity")
}

/// An emitter's picture is the only parameter that names an image.
fn is_image_parameter(path: &ParamPath) -> bool {
    path.parent().name() == key!(Emitter.picture)
}

fn is_sound_parameter(path: &ParamPath) -> bool {
    ItemKind::at(&path.parent()) == ItemKind::Sound
}
