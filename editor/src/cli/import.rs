//! `feelwright import`, and what the other commands do about converted models.

use std::io::Write;
use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Memory, Problem};
use feelwright_runtime::Loader;
use feelwright_runtime::model::Model;

use super::progress::import_monitor;
use super::{Failure, messages};
use crate::io::{import, paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// A glTF, FBX, BVH or VRM file
    file: PathBuf,
    /// The GLB to write
    #[arg(long, value_name = "FILE.glb")]
    out: PathBuf,
}

pub fn import(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let source = paths::absolute(&arguments.file)?;
    let destination = paths::absolute(&arguments.out)?;

    // A slip of the keys must not put a GLB in place of a preset, or of the source itself.
    if !paths::has_extension(&destination, "glb") {
        return Err(Problem::in_file(&destination, "the name of a GLB must end in .glb").into());
    }
    let real_path = |file: &Path| Disk::locate(file).canonicalize().ok();
    if real_path(&source).is_some_and(|source| real_path(&destination) == Some(source)) {
        return Err(Problem::in_file(&destination, "is the file being converted; choose another name").into());
    }

    let model = convert_and_write(&source, &destination)?;
    for warning in model.warnings() {
        messages::say(format_args!("{}: warning: {warning}", arguments.file.display()));
    }
    writeln!(out, "{}", arguments.out.display())?;
    Ok(())
}

fn convert_and_write(source: &Path, destination: &Path) -> Result<Model, Problem> {
    let glb = import::convert(source, destination, &import_monitor())?;
    let model = import::load_converted(&glb, source)?;

    let mut converted = Memory::default();
    converted.insert(destination, glb);
    for set_aside in import::write(&converted)? {
        messages::warn(format_args!("{set_aside}, since no import wrote it"));
    }
    Ok(model)
}

/// Loads a model of any format. One that needs converting is converted in memory only.
pub fn load_model(file: &Path) -> Result<Model, Problem> {
    let source = paths::absolute(file)?;
    if !import::needs_conversion(&source) {
        return Model::load(&Disk, file);
    }
    import::load_converted(&import::convert(&source, &source, &import_monitor())?, file)
}

/// Each converted model that a loader has read and whose source has changed since, with that source.
fn stale_models(loader: &Loader) -> Vec<(PathBuf, PathBuf)> {
    let mut stale = Vec::new();
    for model in loader.files() {
        if let Ok(model) = paths::absolute(&model)
            && let Some(origin) = import::origin_of(&Disk, &model)
            && origin.is_stale(&Disk)
        {
            stale.push((model, origin.source()));
        }
    }
    stale
}

/// For a command that changes no file of the project.
pub fn warn_of_stale_models(loader: &Loader) {
    for (model, source) in stale_models(loader) {
        messages::warn(format_args!(
            "{} is out of date with {}; open the project in the editor, or export it, to import it again",
            model.display(),
            source.display()
        ));
    }
}

/// Converts again each model that a loader has read and whose source has changed, and has the loader read the result.
pub fn refresh_stale_models(loader: &mut Loader) -> Result<(), Problem> {
    for (model, source) in stale_models(loader) {
        convert_and_write(&source, &model)?;
        loader.reread(&model)?;
        messages::say(format_args!("{} has changed, and was imported again", source.display()));
    }
    Ok(())
}
