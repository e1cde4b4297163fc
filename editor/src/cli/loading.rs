//! Loading the scenes and takes that commands name, with their warnings on standard error.

use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Param, sibling};
use feelwright_runtime::{Loader, Preset, PresetKind, Problems, Settings, Take};

use super::{Failure, import, messages};
use crate::document::scene_of_take;
use crate::document::take::unknown_names;

/// What a command simulates.
pub struct RunFiles {
    pub scene_file: PathBuf,
    pub settings: Settings,
    pub take: Option<Take>,
}

/// The same with the take as it was recorded, for a command that plays it under several settings.
pub struct RecordedRun {
    pub scene_file: PathBuf,
    pub settings: Settings,
    /// The take, and its file.
    pub take: Option<(Take, PathBuf)>,
}

/// Loads a scene and the take of `--take`, or else a take and the scene that it was recorded in.
///
/// The scene has the values of the variant that `--variant` names.
pub fn load_run_under(
    variant: Option<&str>,
    file: &Path,
    take_option: Option<&Path>,
    assignments: &[String],
) -> Result<RunFiles, Failure> {
    let run = load_recorded_run(variant, file, take_option, assignments)?;
    Ok(RunFiles {
        take: run.take.map(|(take, file)| fit_take(&take, &file, &run.settings)),
        scene_file: run.scene_file,
        settings: run.settings,
    })
}

/// Like [`load_run_under`], but leaves the take at its own tick rate, with its pins not followed.
pub fn load_recorded_run(
    variant: Option<&str>,
    file: &Path,
    take_option: Option<&Path>,
    assignments: &[String],
) -> Result<RecordedRun, Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open(file)?;
    if preset.kind != PresetKind::Take {
        let settings = load_scene(&mut loader, preset, variant, assignments)?;
        return Ok(RecordedRun {
            scene_file: file.to_owned(),
            take: take_option
                .map(read_take)
                .transpose()?
                .zip(take_option.map(Path::to_owned)),
            settings,
        });
    }

    let name = file.display();
    if take_option.is_some() {
        return Err(Failure::Input(format!(
            "{name}: this is a take; with --take, name a scene"
        )));
    }
    let take = checked_take(&mut loader, &preset)?;
    let Some(scene_file) = scene_of_take(file, &take) else {
        return Err(Failure::Input(format!(
            "{name}: this take names no scene that is here; name its scene, and add --take {name}"
        )));
    };
    if scene_file != sibling(file, &take.scene) {
        messages::warn(format_args!(
            "{name} names no scene that is here, and is played on {}",
            scene_file.display()
        ));
    }

    let scene = loader.open(&scene_file)?;
    let settings = load_scene(&mut loader, scene, variant, assignments)?;
    Ok(RecordedRun {
        scene_file,
        take: Some((take, file.to_owned())),
        settings,
    })
}

/// Gives an opened scene the values of its variant that `--variant` names, if that option was given.
pub fn apply_variant(loader: &mut Loader, preset: &mut Preset, variant: Option<&str>) -> Result<(), Failure> {
    let Some(name) = variant else { return Ok(()) };
    match loader.settings(preset)?.variant(name) {
        Ok(settings) => preset.value = settings.scene().to_value(),
        Err(finding) => return Err(Problems(loader.trace(preset, vec![finding])).into()),
    }
    Ok(())
}

/// Loads a scene, with a variant's values and then `--set` assignments in place of some of its own.
fn load_scene(
    loader: &mut Loader,
    mut preset: Preset,
    variant: Option<&str>,
    assignments: &[String],
) -> Result<Settings, Failure> {
    apply_variant(loader, &mut preset, variant)?;
    for assignment in assignments {
        if let Err(cause) = preset.assign(assignment) {
            return Err(Failure::Input(format!("--set {assignment}: {cause}")));
        }
    }

    for warning in loader.warnings(&preset) {
        messages::warn(warning);
    }
    import::warn_of_stale_models(loader);
    Ok(loader.settings(&preset)?)
}

/// Loads a take at the scene's tick rate.
pub fn load_take(file: &Path, settings: &Settings) -> Result<Take, Failure> {
    Ok(fit_take(&read_take(file)?, file, settings))
}

fn read_take(file: &Path) -> Result<Take, Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open_as(file, PresetKind::Take)?;
    Ok(checked_take(&mut loader, &preset)?)
}

fn checked_take(loader: &mut Loader, preset: &Preset) -> Result<Take, Problems> {
    let problems = loader.check(preset);
    match Take::from_value(&preset.value) {
        Some(take) if problems.is_empty() => Ok(take),
        Some(_) | None => Err(Problems(problems)),
    }
}

/// Converts a take to the scene's tick rate, follows its pins, and warns of what may keep it from playing as recorded.
fn fit_take(take: &Take, file: &Path, settings: &Settings) -> Take {
    for caveat in take.caveats(settings) {
        messages::warn(format_args!("{} {caveat}", file.display()));
    }

    for fault in unknown_names(settings.scene(), take) {
        messages::warn(format_args!("{}: {fault}", file.display()));
    }
    let followed = take.follow_pins(settings);
    for tick in followed.missed_pins {
        messages::warn(format_args!(
            "{}: what the pin at tick {tick} of this run waits for never comes",
            file.display()
        ));
    }
    followed.take
}
