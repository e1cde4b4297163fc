//! `feelwright check`.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::path::PathBuf;

use feelwright_params::{Disk, Finding, ParamPath, Problem, normalize};
use feelwright_runtime::{Loader, Preset, Target};

use super::Failure;
use crate::analysis::metrics::check_target;
use crate::io::paths;
use crate::util::text::counted;

pub fn check(paths: &[PathBuf], out: &mut dyn Write) -> Result<(), Failure> {
    let (mut loader, mut problems, mut presets) = (Loader::new(Disk), Vec::new(), Vec::new());
    for path in paths {
        match path.is_dir().then(|| paths::presets_under(path)) {
            None => presets.push((path.clone(), true)),
            Some(Ok(found)) if found.is_empty() => {
                problems.push(Problem::in_file(path, "this folder holds no .ron files"))
            }
            Some(Ok(found)) => presets.extend(found.into_iter().map(|file| (file, false))),
            Some(Err(problem)) => problems.push(problem),
        }
    }
    let opened: Vec<_> = presets.iter().map(|(file, _)| loader.open(file)).collect();
    let taken_by_others = opened
        .iter()
        .flatten()
        .flat_map(|preset| preset.files.keys().filter(|it| **it != preset.file));
    let taken_by_others: HashSet<_> = taken_by_others.collect();
    let mut warnings = BTreeSet::new();
    for ((file, named), preset) in presets.iter().zip(&opened) {
        // A file with no type name is whatever the slot that takes it needs, and is checked there.
        let untyped = loader
            .library_mut()
            .document(file)
            .is_ok_and(|document| document.type_name().is_none());
        match preset {
            Ok(_) if untyped && !named && taken_by_others.contains(&normalize(file)) => {}
            Ok(preset) => {
                problems.extend(loader.check(preset));
                problems.extend(missed_targets(&mut loader, preset));
                warnings.extend(loader.warnings(preset).iter().map(Problem::to_string));
            }
            Err(problem) => problems.push(problem.clone()),
        }
    }
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let mut seen = HashSet::new();
    let mut lines: Vec<_> = problems
        .iter()
        .map(Problem::to_string)
        .filter(|line| seen.insert(line.clone()))
        .collect();
    let checked = counted(presets.len(), "preset");
    if lines.is_empty() {
        return Ok(writeln!(out, "No problems in {checked}")?);
    }
    lines.push(format!("{} in {checked}", counted(lines.len(), "problem")));
    Err(Failure::Input(lines.join("\n")))
}

/// None for what is not a scene that runs.
fn missed_targets(loader: &mut Loader, preset: &Preset) -> Vec<Problem> {
    let has_targets = preset.value.child("targets").is_some_and(|it| !it.names().is_empty());
    let Some(Ok(settings)) = has_targets.then(|| loader.settings(preset)) else {
        return Vec::new();
    };
    let miss = |(name, target): (&str, &Target)| {
        let (field, cause) = check_target(target, &settings, &|| true).err()?;
        Some(
            Finding::new(field, format!("the target `{name}` is missed: {cause}"))
                .under(&ParamPath::new(["targets", name])),
        )
    };
    loader.trace(preset, settings.scene().targets.iter().filter_map(miss).collect())
}
