//! Loading the scenes and takes that commands name, with their warnings on standard error.

use std::path::Path;

use feelwright_params::{Disk, Param};
use feelwright_runtime::{Loader, PresetKind, Problems, Settings, Take};

use super::Failure;

/// Loads a scene, with `--set` assignments in place of some of its values.
pub fn load_scene(file: &Path, assignments: &[String]) -> Result<Settings, Failure> {
    let mut loader = Loader::new(Disk);
    let mut preset = loader.open(file)?;
    for assignment in assignments {
        if let Err(cause) = preset.assign(assignment) {
            return Err(Failure::Input(format!("--set {assignment}: {cause}")));
        }
    }

    for warning in loader.warnings(&preset) {
        eprintln!("warning: {warning}");
    }
    Ok(loader.settings(&preset)?)
}

/// Loads a take at the scene's tick rate, and warns of anything that may keep it from playing as it was recorded.
pub fn load_take(file: &Path, settings: &Settings) -> Result<Take, Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open_as(file, PresetKind::Take)?;
    let problems = loader.check(&preset);
    let take = match Take::from_value(&preset.value) {
        Some(take) if problems.is_empty() => take,
        Some(_) | None => return Err(Problems(problems).into()),
    };

    for caveat in take.caveats(settings) {
        eprintln!("warning: {} {caveat}", file.display());
    }
    Ok(take.at_rate(settings.scene().tick_rate))
}
