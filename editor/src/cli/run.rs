//! `feelwright run`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::{NonZeroU16, NonZeroU64};
use std::path::{Path, PathBuf};

use feelwright_params::{Disk, Param, relative};
use feelwright_runtime::{Loader, PresetKind, Problems, Settings, Take, World};

use super::Failure;
use super::report::{Happening, Report};
use crate::io::{paths, save};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to simulate
    scene: PathBuf,
    /// Ticks to simulate [default: the take's length, or else five seconds' worth]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Report tick 0, every Kth tick and the last [default: 1 with --json; otherwise only the last]
    #[arg(long, value_name = "K")]
    every: Option<NonZeroU64>,
    /// Play a take's commands
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    /// Write the run as a take, with its hashes under today's presets
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Override a parameter, as in materials.rubber.restitution=0.6
    #[arg(long = "set", value_name = "PATH=VALUE")]
    assignments: Vec<String>,
    /// Threads to simulate on; the results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn load(scene: &Path, assignments: &[String]) -> Result<Settings, Failure> {
    let mut loader = Loader::new(Disk);
    let mut preset = loader.open(scene)?;
    for assignment in assignments {
        preset
            .assign(assignment)
            .map_err(|cause| Failure::Input(format!("--set {assignment}: {cause}")))?;
    }
    loader
        .warnings(&preset)
        .iter()
        .for_each(|warning| eprintln!("warning: {warning}"));
    Ok(loader.settings(&preset)?)
}

/// At the scene's tick rate. It says why it may not play as it was recorded.
pub fn load_take(file: &Path, settings: &Settings) -> Result<Take, Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open_as(file, PresetKind::Take)?;
    let problems = loader.check(&preset);
    let take = Take::from_value(&preset.value)
        .filter(|_| problems.is_empty())
        .ok_or(Problems(problems))?;
    take.caveats(settings)
        .iter()
        .for_each(|caveat| eprintln!("warning: {} {caveat}", file.display()));
    Ok(take.at_rate(settings.scene().tick_rate))
}

fn record(world: &World, start: u32, [file, scene]: [&Path; 2]) -> Result<(), Failure> {
    // A slip of the keys must not put a take in place of a preset.
    if file.exists() && !Loader::new(Disk).open(file).is_ok_and(|it| it.kind == PresetKind::Take) {
        return Err(Failure::Input(format!(
            "{}: already exists, and is not a take",
            file.display()
        )));
    }
    let mut take = world.take().cloned().unwrap_or_default();
    (take.scene, take.start) = (
        relative(&paths::absolute(file)?, &paths::absolute(scene)?),
        start.min(take.end),
    );
    Ok(save::write_atomically(file, take.text()?.as_bytes())?)
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let settings = load(&arguments.scene, &arguments.assignments)?;
    if let Some(threads) = arguments.threads {
        let started = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.get().into())
            .build_global();
        started.map_err(|error| Failure::Input(format!("--threads {threads}: {error}")))?;
    }
    let take = arguments
        .take
        .as_deref()
        .map(|file| load_take(file, &settings))
        .transpose()?;
    let steps = arguments
        .steps
        .unwrap_or(take.as_ref().map_or(settings.scene().tick_rate * 5, |it| it.end).into());
    let (take, mut has_left, mut refusals) = (take.unwrap_or_default(), false, BTreeSet::new());
    let every = arguments.every.map(NonZeroU64::get).or(arguments.json.then_some(1));
    let (mut world, mut events) = (
        if arguments.record.is_some() {
            World::recording(&settings)
        } else {
            World::new(&settings)
        },
        Vec::new(),
    );
    loop {
        if !has_left && take.hash_at(world.tick()).is_some_and(|hash| hash != world.hash()) {
            has_left = true;
            eprintln!(
                "warning: by tick {}, the run is not the one that the take recorded",
                world.tick()
            );
        }
        if world.tick() == steps || every.is_some_and(|every| world.tick() % every == 0) {
            let report = Report::new(&world, std::mem::take(&mut events));
            match arguments.json {
                true => serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?,
                false => report.print(out)?,
            }
            writeln!(out)?;
        }
        if world.tick() == steps {
            return arguments
                .record
                .as_ref()
                .map_or(Ok(()), |file| record(&world, take.start, [file, &arguments.scene]));
        }
        if let Some(refusal) = take.cue(&mut world).err().filter(|it| refusals.insert(it.to_string())) {
            eprintln!(
                "warning: at tick {}, a command of the take does nothing: {refusal}",
                world.tick()
            );
        }
        world.step();
        events.extend(world.events().iter().filter_map(|event| Happening::new(&world, event)));
    }
}
