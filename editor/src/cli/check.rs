//! `feelwright check`: validates presets, and tests their targets.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use feelwright_params::{Disk, Finding, Kind, Named, Param, Problem, Value, normalize};
use feelwright_runtime::animation::Graph;
use feelwright_runtime::{Loader, MechanicSettings, Preset, PresetKind, Sound};

use super::progress::TickProgress;
use super::{Failure, import, messages};
use crate::analysis::metrics::{MissedTarget, check_target, inputs_for, unknown_mechanic_of};
use crate::document::{ItemKind, key};
use crate::io::{paths, sound};
use crate::util::text::counted;

/// A preset to check.
struct Subject {
    file: PathBuf,
    /// Whether it was found in a folder, and not named on the command line.
    was_found: bool,
}

pub fn check(arguments: &[PathBuf], out: &mut dyn Write) -> Result<(), Failure> {
    let mut problems = Vec::new();
    let subjects = list_subjects(arguments, &mut problems);

    // Open them all first, to learn which are used by others.
    let mut loader = Loader::new(Disk);
    let opened: Vec<_> = subjects.iter().map(|subject| loader.open(&subject.file)).collect();
    let mut used_by_others = HashSet::new();
    for preset in opened.iter().flatten() {
        used_by_others.extend(preset.files.keys().filter(|file| **file != preset.file));
    }

    let mut warnings = BTreeSet::new();
    for (subject, preset) in subjects.iter().zip(&opened) {
        // A file with no type name is whatever the slot that uses it needs, and is checked there.
        let document = loader.library_mut().document(&subject.file);
        let is_untyped = document.is_ok_and(|document| document.type_name().is_none());
        let is_checked_elsewhere =
            is_untyped && subject.was_found && used_by_others.contains(&normalize(&subject.file));

        match preset {
            Ok(_) if is_checked_elsewhere => {}
            Ok(preset) => {
                problems.extend(loader.check(preset));
                problems.extend(unknown_mechanics(&mut loader, preset));
                problems.extend(missed_targets(&mut loader, preset));
                warnings.extend(loader.warnings(preset).iter().map(Problem::to_string));
                warnings.extend(undecodable_sounds(&mut loader, preset));
                warnings.extend(unchecked_clips(preset, opened.iter().flatten()));
            }
            Err(problem) => problems.push(problem.clone()),
        }
    }

    for warning in warnings {
        messages::warn(warning);
    }
    import::warn_of_stale_models(&loader);
    report(&problems, subjects.len(), out)
}

/// The files that were named, and the presets under the folders that were.
fn list_subjects(arguments: &[PathBuf], problems: &mut Vec<Problem>) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for path in arguments {
        if !path.is_dir() {
            subjects.push(Subject {
                file: path.clone(),
                was_found: false,
            });
            continue;
        }

        match paths::presets_under(path) {
            Ok(files) if files.is_empty() => problems.push(Problem::in_file(path, "this folder holds no .ron files")),
            Ok(files) => subjects.extend(files.into_iter().map(|file| Subject { file, was_found: true })),
            Err(problem) => problems.push(problem),
        }
    }
    subjects
}

/// A warning for each of a scene's sounds that cannot be decoded. The runtime only checks how each file begins.
fn undecodable_sounds(loader: &mut Loader, preset: &Preset) -> Vec<String> {
    let sounds = preset.value.child(ItemKind::Sound.key());
    let names = sounds.map(Value::names).unwrap_or_default();
    if names.is_empty() {
        return Vec::new();
    }
    let Ok(settings) = loader.settings(preset) else {
        return Vec::new();
    };

    let mut warnings = Vec::new();
    for name in names {
        if let Some(Err(message)) = sound::decode(&settings, name) {
            let finding = Finding::new(ItemKind::Sound.path(name).child(key!(Sound.file)), message);
            warnings.extend(loader.trace(preset, vec![finding]).iter().map(Problem::to_string));
        }
    }
    warnings
}

/// A warning for a graph whose clips no model vouches for: neither its preview model, nor one in the other presets.
fn unchecked_clips<'a>(preset: &Preset, all_presets: impl Iterator<Item = &'a Preset>) -> Option<String> {
    let has_model = |preset: &Preset| {
        preset.kind != PresetKind::Graph
            || Graph::from_value(&preset.value).is_some_and(|graph| !graph.preview_model.0.as_os_str().is_empty())
    };
    if has_model(preset) {
        return None;
    }

    let mut users = all_presets.filter(|other| other.files.contains_key(&preset.file));
    if users.any(has_model) {
        return None;
    }
    let advice = "its clips and bones were not checked; give it a `preview_model`, or check a scene that uses it";
    Some(Problem::in_file(&preset.file, advice).to_string())
}

/// In a game's own editor, a problem for each mechanic whose type it lacks, which the game would lack too. The stock
/// editor has no types, and only warns.
fn unknown_mechanics(loader: &mut Loader, preset: &Preset) -> Vec<Problem> {
    let has_types =
        matches!(MechanicSettings::kind(), Kind::Choice(types) if types().iter().any(|each| !each.is_catch_all()));
    let mechanics = preset.value.child(ItemKind::Mechanic.key()).filter(|_| has_types);
    let mechanics = mechanics
        .and_then(Named::<MechanicSettings>::from_value)
        .unwrap_or_default();

    let mut findings = Vec::new();
    for (name, mechanic) in mechanics.iter().filter(|(_, mechanic)| !mechanic.is_known()) {
        let message = format!("this game has no mechanic called `{}`", mechanic.type_name());
        findings.push(Finding::new(ItemKind::Mechanic.path(name), message));
    }
    if findings.is_empty() {
        Vec::new()
    } else {
        loader.trace(preset, findings)
    }
}

/// A problem for each target that is missed. A preset that is not a runnable scene has none.
fn missed_targets(loader: &mut Loader, preset: &Preset) -> Vec<Problem> {
    let targets = preset.value.child(ItemKind::Target.key());
    if targets.is_none_or(|targets| targets.names().is_empty()) {
        return Vec::new();
    }
    let Ok(settings) = loader.settings(preset) else {
        return Vec::new();
    };

    let mut findings = Vec::new();
    for (name, target) in settings.scene().targets.iter() {
        if let Some(mechanic) = unknown_mechanic_of(target, settings.scene()) {
            let file = preset.file.display();
            messages::warn(format_args!(
                "{file}: the target `{name}` was not tested, since `{mechanic}` does not run here"
            ));
            continue;
        }

        let progress = TickProgress::new(inputs_for(target, &settings).take().end, Instant::now());
        let on_tick = || {
            if let Some(report) = progress.arrive(Instant::now()) {
                messages::say(format_args!(
                    "{}: measuring `{name}`, at {report}",
                    preset.file.display()
                ));
            }
            true
        };

        if let Err(MissedTarget { field, cause }) = check_target(target, &settings, &on_tick) {
            let finding = Finding::new(field, format!("the target `{name}` is missed: {cause}"));
            findings.push(finding.under(&ItemKind::Target.path(name)));
        }
    }
    loader.trace(preset, findings)
}

fn report(problems: &[Problem], preset_count: usize, out: &mut dyn Write) -> Result<(), Failure> {
    let presets = counted(preset_count, "preset");
    if problems.is_empty() {
        writeln!(out, "No problems in {presets}")?;
        return Ok(());
    }

    // A preset that several others use has its problems found once for each, and listed once.
    let mut seen = HashSet::new();
    let mut lines = Vec::new();
    for line in problems.iter().map(Problem::to_string) {
        if seen.insert(line.clone()) {
            lines.push(line);
        }
    }

    lines.push(format!("{} in {presets}", counted(lines.len(), "problem")));
    Err(Failure::Input(lines.join("\n")))
}
