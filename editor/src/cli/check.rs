//! `feelwright check`: validates presets, and tests their targets.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use feelwright_params::{Disk, Finding, Kind, Named, Param, Problem, Value, normalize};
use feelwright_runtime::animation::Graph;
use feelwright_runtime::{Loader, MechanicSettings, Preset, PresetKind, Scene, Sound};
use serde_json::json;

use super::check_table::SceneTable;
use super::progress::TickProgress;
use super::{Failure, import, messages};
use crate::analysis::table::{Column, Row, TargetTable};
use crate::document::{ItemKind, key};
use crate::io::{paths, sound};
use crate::util::text::counted;

/// The `version` of the output of `--json`. Keys may be added without raising it.
const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub struct Arguments {
    /// Presets and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the tables, the problems and the warnings as one JSON object
    #[arg(long)]
    json: bool,
}

/// A preset to check.
struct Subject {
    file: PathBuf,
    /// Whether it was found in a folder, and not named on the command line.
    was_found: bool,
}

pub fn check(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let mut problems = Vec::new();
    let subjects = list_subjects(&arguments.paths, &mut problems);

    // Open them all first, to learn which are used by others.
    let mut loader = Loader::new(Disk);
    let opened: Vec<_> = subjects.iter().map(|subject| loader.open(&subject.file)).collect();
    let mut used_by_others = HashSet::new();
    for preset in opened.iter().flatten() {
        used_by_others.extend(preset.files.keys().filter(|file| **file != preset.file));
    }

    let mut warnings = BTreeSet::new();
    let mut tables = Vec::new();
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
                if let Some(table) = measured_table(&mut loader, preset) {
                    let file = preset.file.clone();
                    let table = SceneTable { file, table };
                    problems.extend(loader.trace(preset, table.findings()));
                    warnings.extend(table.warnings());
                    tables.push(table);
                }
                warnings.extend(loader.warnings(preset).iter().map(Problem::to_string));
                warnings.extend(undecodable_sounds(&mut loader, preset));
                warnings.extend(unchecked_clips(preset, opened.iter().flatten()));
            }
            Err(problem) => problems.push(problem.clone()),
        }
    }

    for warning in &warnings {
        messages::warn(warning);
    }
    import::warn_of_stale_models(&loader);

    // Print the results.
    let problems = distinct(problems);
    let presets = counted(subjects.len(), "preset");
    tables.retain(|scene| !scene.table.rows.is_empty());
    let printed = if arguments.json {
        let report = json!({
            "version": JSON_VERSION,
            "passed": problems.is_empty(),
            "presets": subjects.len(),
            "problems": problems.iter().map(problem_json).collect::<Vec<_>>(),
            "warnings": warnings,
            "tables": tables.iter().map(SceneTable::json).collect::<Vec<_>>(),
        });
        writeln!(out, "{report}")
    } else {
        print_text(&tables, problems.is_empty(), &presets, out)
    };

    // A problem fails the command even if the reader of the tables has gone.
    if problems.is_empty() {
        return Ok(printed?);
    }
    let mut lines: Vec<_> = problems.iter().map(Problem::to_string).collect();
    lines.push(format!("{} in {presets}", counted(problems.len(), "problem")));
    Err(Failure::Input(lines.join("\n")))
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

/// The table of a scene's takes and targets, filled in. A preset that is not a runnable scene has none.
fn measured_table(loader: &mut Loader, preset: &Preset) -> Option<TargetTable> {
    let lists = [key!(Scene.takes), key!(Scene.targets), key!(Scene.variants)];
    let has_entries = |list: &&str| preset.value.child(list).is_some_and(|list| !list.names().is_empty());
    if !lists.iter().any(has_entries) {
        return None;
    }
    let table = TargetTable::new(&loader.settings(preset).ok()?);

    let file = preset.file.display();
    let watch = |row: &Row, column: &Column| {
        let progress = TickProgress::new(table.ticks_in(row, column), Instant::now());
        let subject = format!("{file}: measuring `{}`", row.name());
        let run = column.label();
        move || {
            if let Some(report) = progress.arrive(Instant::now()) {
                messages::say(format_args!("{subject}, at {report} ({run})"));
            }
            true
        }
    };
    table.fill(watch, || {});
    Some(table)
}

/// The problems, each once. A preset that several others use has its problems found once for each.
fn distinct(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    problems.retain(|problem| seen.insert(problem.to_string()));
    problems
}

fn print_text(tables: &[SceneTable], is_sound: bool, presets: &str, out: &mut dyn Write) -> io::Result<()> {
    for table in tables {
        writeln!(out, "{}", table.text())?;
    }
    if is_sound {
        writeln!(out, "No problems in {presets}")?;
    }
    Ok(())
}

fn problem_json(problem: &Problem) -> serde_json::Value {
    json!({
        "file": problem.file.to_string_lossy(),
        "line": problem.position.map(|position| position.line),
        "column": problem.position.map(|position| position.column),
        "message": problem.message,
    })
}
