//! `feelwright solve`: finds the values of parameters that meet targets.

use std::io::Write;
use std::path::PathBuf;

use feelwright_params::{Disk, Named};
use feelwright_runtime::tuning::Bounds;
use feelwright_runtime::{Goal, Loader, Scene, Settings, Target};
use serde_json::{Map, json};

use super::Failure;
use super::loading::{apply_variant, load_take};
use crate::analysis::{SolveProblem, SuggestionQuery};
use crate::document::ItemKind;
use crate::util::text::capitalised;
use crate::util::with;

/// The name under which the command's own take joins the scene.
const TAKE_NAME: &str = "solve";

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to simulate
    scene: PathBuf,
    /// A parameter that may change, as in materials.rubber.restitution, or with bounds as in PATH=0.2..0.9
    /// [default: those that the scene's tuning and its targets name]
    #[arg(long, value_name = "PATH")]
    vary: Vec<String>,
    /// What to reach, as in bodies.ball.rebound_height=1.2. Use <= or >= for a limit [default: the scene's targets]
    #[arg(long = "target", value_name = "METRIC=VALUE")]
    targets: Vec<String>,
    /// How far off each --target may be, in its metric's unit
    #[arg(long, value_name = "AMOUNT", default_value_t = Target::default().tolerance)]
    tolerance: f32,
    /// Measure each --target on this take [default: for a character's metric, the scene's first; otherwise none]
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    /// Without a take, how long the scene is left to itself
    #[arg(long, value_name = "SECONDS", default_value_t = Target::default().duration)]
    duration: f32,
    /// Other tick rates at which the targets must hold, as in 30,120 [default: the scene's choice]
    #[arg(long, value_name = "HZ", value_delimiter = ',')]
    tick_rates: Vec<u32>,
    /// Solve with the values of one of the scene's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// List the parameters that matter most to each target, and solve nothing
    #[arg(long, conflicts_with_all = ["vary", "json"])]
    suggest: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn solve(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let mut loader = Loader::new(Disk);
    let settings = set_up(arguments, &mut loader)?;
    let scene = settings.scene();
    let targets: Vec<_> = scene.targets.values().cloned().collect();
    if targets.is_empty() {
        return Err(Failure::Input(
            "the scene has no targets; give one with --target".to_owned(),
        ));
    }
    if arguments.suggest {
        return suggest(&loader, &settings, &targets, out);
    }

    let mut paths: Vec<_> = scene.tuning.vary.names().collect();
    if arguments.vary.is_empty() {
        paths.extend(
            targets
                .iter()
                .map(|target| target.vary.as_str())
                .filter(|path| !path.is_empty()),
        );
    }
    if paths.is_empty() {
        return Err(Failure::Input(
            "name a parameter with --vary; --suggest lists those that matter".to_owned(),
        ));
    }
    let problem = SolveProblem::new(loader, &settings, &targets, &paths).map_err(Failure::Input)?;
    let solution = problem.solve(&mut |_| {}, &|| true);
    let verdict = problem.verdict(&solution);
    let is_solved = problem.is_solved_by(&solution);

    // JSON gives the best values also when they miss. The exit status says whether they do.
    let measured = solution
        .best
        .as_ref()
        .filter(|best| best.readings.iter().all(Result::is_ok));
    if let Some(best) = measured.filter(|_| arguments.json) {
        let values = problem.params.iter().zip(&best.values);
        let values: Map<_, _> = values
            .map(|(param, value)| (param.text.clone(), widen(*value)))
            .collect();
        let metrics = targets.iter().zip(best.readings.iter().flatten());
        let metrics: Map<_, _> = metrics
            .map(|(target, by_rate)| (target.metric.clone(), widen(by_rate[0])))
            .collect();
        writeln!(
            out,
            "{}",
            json!({"values": values, "metrics": metrics, "leans_on": solution.leans_on})
        )?;
    } else if is_solved {
        for line in std::iter::once(&verdict).chain(&solution.leans_on) {
            writeln!(out, "{line}")?;
        }
    }

    if is_solved {
        Ok(())
    } else {
        Err(Failure::Input(verdict))
    }
}

fn suggest(loader: &Loader, settings: &Settings, targets: &[Target], out: &mut dyn Write) -> Result<(), Failure> {
    for target in targets {
        let query = SuggestionQuery::new(loader.clone(), settings, target).map_err(Failure::Input)?;
        writeln!(out, "{}", target.metric)?;
        match query.answer(&|| true) {
            Ok(suggestions) => {
                for suggestion in suggestions {
                    writeln!(
                        out,
                        "  {}: {}",
                        suggestion.param.text,
                        suggestion.describe(&query.metric_id)
                    )?;
                }
            }
            Err(cause) => writeln!(out, "  {}", capitalised(&cause))?,
        }
    }
    Ok(())
}

/// Loads the scene, with the command's own targets, bounds and tick rates in place of the scene's.
fn set_up(arguments: &Arguments, loader: &mut Loader) -> Result<Settings, Failure> {
    let mut preset = loader.open(&arguments.scene)?;
    apply_variant(loader, &mut preset, arguments.variant.as_deref())?;
    let settings = loader.settings(&preset)?;
    let mut scene = settings.scene().clone();

    if !arguments.targets.is_empty() {
        if let Some(file) = &arguments.take {
            scene.takes.insert(TAKE_NAME, load_take(file, &settings)?);
        }
        scene.targets = Named::default();
        for text in &arguments.targets {
            let advice = || Failure::Input(format!("--target {text}: write it like bodies.ball.rebound_height=1.2"));
            let target = arguments.parse_target(text, &scene).ok_or_else(advice)?;
            scene.targets.insert(text, target);
        }
    } else if arguments.take.is_some() {
        return Err(Failure::Input(
            "--take goes with --target; the scene's targets name their own takes".to_owned(),
        ));
    }

    if !arguments.vary.is_empty() {
        let authored = std::mem::take(&mut scene.tuning.vary);
        for text in &arguments.vary {
            let advice = || Failure::Input(format!("--vary {text}: write its bounds like PATH=0.2..0.9"));
            let (path, bounds) = parse_vary(text).ok_or_else(advice)?;
            scene
                .tuning
                .vary
                .insert(path, bounds.or_else(|| authored.get(path).cloned()).unwrap_or_default());
        }
    }
    if !arguments.tick_rates.is_empty() {
        scene.tuning.tick_rates.clone_from(&arguments.tick_rates);
    }

    // Building the scene with the targets in it validates their numbers.
    loader.build(&scene).map_err(|findings| {
        let messages: Vec<_> = findings.into_iter().map(|finding| finding.message).collect();
        Failure::Input(messages.join("\n"))
    })
}

impl Arguments {
    /// Reads `METRIC=VALUE`, `METRIC<=VALUE` or `METRIC>=VALUE`, with the other options, as a target.
    fn parse_target(&self, text: &str, scene: &Scene) -> Option<Target> {
        let (metric, value) = text.rsplit_once('=')?;
        let (metric, goal) = if let Some(metric) = metric.strip_suffix('<') {
            (metric, Goal::AtMost)
        } else if let Some(metric) = metric.strip_suffix('>') {
            (metric, Goal::AtLeast)
        } else {
            (metric, Goal::Exactly)
        };
        let metric = metric.trim();

        // A character does nothing when left to itself, so its metrics and the camera's default to the scene's first take.
        let is_about = |kind: ItemKind| metric.starts_with(&format!("{}.", kind.key()));
        let take = if self.take.is_some() {
            Some(TAKE_NAME)
        } else {
            scene
                .takes
                .names()
                .next()
                .filter(|_| is_about(ItemKind::Character) || is_about(ItemKind::Camera))
        };

        Some(with!(Target {
            metric: metric.to_owned(),
            goal: goal,
            value: parse_finite(value)?,
            take: take.unwrap_or_default().to_owned(),
            tolerance: self.tolerance,
            duration: self.duration
        }))
    }
}

/// Reads `PATH` or `PATH=LEAST..MOST`, where either bound may be left out.
fn parse_vary(text: &str) -> Option<(&str, Option<Bounds>)> {
    let Some((path, range)) = text.rsplit_once('=').filter(|(_, range)| !range.contains('"')) else {
        return Some((text, None));
    };
    let (least, most) = range.split_once("..")?;
    let bound = |text: &str| {
        if text.is_empty() {
            Some(None)
        } else {
            parse_finite(text).map(Some)
        }
    };
    Some((
        path,
        Some(with!(Bounds {
            least: bound(least)?,
            most: bound(most)?
        })),
    ))
}

fn parse_finite(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite())
}

/// The double that prints as the float does, so that JSON shows 0.1 and not 0.10000000149011612.
fn widen(number: f32) -> serde_json::Value {
    number.to_string().parse::<f64>().unwrap_or_default().into()
}
