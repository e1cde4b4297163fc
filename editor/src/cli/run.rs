//! `feelwright run`: simulates a scene, and reports its state.

use std::io::{self, Write};
use std::num::{NonZeroU16, NonZeroU64};
use std::path::PathBuf;

use feelwright_runtime::physics::range_warning;
use feelwright_runtime::{Event, Take, World};

use super::loading::{RunFiles, load_run_under};
use super::report::{EventReport, TickReport};
use super::{Failure, messages, record};

/// How long a run lasts when neither `--steps` nor a take says.
const DEFAULT_SECONDS: u32 = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to simulate, or a take to play on its own scene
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
    /// Use the values of one of the scene's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Override a parameter, as in materials.rubber.restitution=0.6
    #[arg(long = "set", value_name = "PATH=VALUE")]
    assignments: Vec<String>,
    /// Threads to simulate on; the results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Also report where each bone of each character is
    #[arg(long)]
    joints: bool,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let RunFiles {
        scene_file,
        settings,
        take,
    } = load_run_under(
        arguments.variant.as_deref(),
        &arguments.scene,
        arguments.take.as_deref(),
        &arguments.assignments,
    )?;
    if let Some(file) = &arguments.record {
        record::check_destination(file)?;
    }
    if let Some(threads) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().into());
        pool.build_global()
            .map_err(|error| Failure::Input(format!("--threads {threads}: {error}")))?;
    }

    // A take gives the run its commands, and its length unless `--steps` does.
    let default_steps = take
        .as_ref()
        .map_or(settings.scene().tick_rate * DEFAULT_SECONDS, |take| take.end);
    let steps = arguments.steps.unwrap_or(default_steps.into());
    let take = take.unwrap_or_default();
    let settings = take.settings_at_start(&settings).unwrap_or(settings);

    let mut world = if arguments.record.is_some() {
        World::recording(&settings)
    } else {
        World::new(&settings)
    };
    let printed = simulate(&mut world, &take, steps, arguments, out);

    if let Some(file) = &arguments.record {
        let mut recorded = world.take().cloned().unwrap_or_default();
        recorded.start = take.start.min(recorded.end);
        recorded.copy_notes(&take, recorded.end);
        record::write(recorded, file, &scene_file)?;
    }
    Ok(printed?)
}

/// Steps a world under a take's commands, and prints the reports that were asked for.
///
/// If printing fails, as when `head` has read enough, a run that is being recorded still goes on to its end.
fn simulate(world: &mut World, take: &Take, steps: u64, arguments: &Arguments, out: &mut dyn Write) -> io::Result<()> {
    let report_interval = match arguments.every {
        Some(ticks) => Some(ticks.get()),
        None => arguments.json.then_some(1),
    };
    let mut events = Vec::new();
    let mut event_count = 0;
    let mut has_diverged = false;
    let mut has_dropped_pairs = false;
    let mut has_left_range = false;
    let mut refusals = messages::Refusals::default();
    let mut printed = Ok(());

    loop {
        // Say once if the run has left the one whose hashes the take holds.
        let tick = world.tick();
        if !has_diverged && take.hash_at(tick).is_some_and(|hash| hash != world.hash()) {
            has_diverged = true;
            messages::warn(format_args!(
                "by tick {tick}, the run is not the one that the take recorded"
            ));
        }

        // A report has all the events since the one before.
        if tick == steps || report_interval.is_some_and(|interval| tick.is_multiple_of(interval)) {
            has_left_range = has_left_range || warn_if_out_of_range(world);
            let report = TickReport::new(world, std::mem::take(&mut events), arguments.joints);
            printed = printed.and_then(|()| print_report(&report, event_count, arguments, out));
            event_count = 0;
        }
        if tick == steps || (printed.is_err() && arguments.record.is_none()) {
            return printed;
        }

        refusals.cue(take, world);

        world.step();
        for event in world.lifecycle_events().iter().chain(world.events()) {
            warn_if_set_aside(world, event);

            // A text report only counts the events, so that a long run needs no more memory than a short one.
            let report = EventReport::new(world, event);
            event_count += usize::from(report.is_some());
            if arguments.json {
                events.extend(report);
            }
        }
        if !has_dropped_pairs && world.events().contains(&Event::TooManyPairs) {
            has_dropped_pairs = true;
            let tick = world.tick();
            messages::warn(format_args!(
                "at tick {tick}, too many bodies overlap, so some of them do not collide"
            ));
        }
    }
}

fn print_report(report: &TickReport, event_count: usize, arguments: &Arguments, out: &mut dyn Write) -> io::Result<()> {
    if arguments.json {
        serde_json::to_writer(&mut *out, report)?;
    } else {
        report.write_text(event_count, out)?;
    }
    writeln!(out)
}

/// Warns of the first body that has gone from within the range of the simulation to beyond it, and returns whether there
/// is one. Loading has warned of those that start beyond it.
fn warn_if_out_of_range(world: &World) -> bool {
    for body in world.bodies() {
        if range_warning(body.blueprint.body().position).is_none()
            && let Some(warning) = range_warning(body.status.pose.position)
        {
            messages::warn(format_args!("by tick {}, `{}` is {warning}", world.tick(), body.name));
            return true;
        }
    }
    false
}

fn warn_if_set_aside(world: &World, event: &Event) {
    if let Event::SetAside(body) = event {
        let tick = world.tick();
        let name = world.body_name(*body).unwrap_or_default();
        messages::warn(format_args!(
            "at tick {tick}, `{name}` was set aside, because its motion stopped being finite"
        ));
    }
}
