//! `feelwright solve`: finds the value of a parameter that meets a target.

use std::io::Write;
use std::path::PathBuf;

use feelwright_params::Disk;
use feelwright_runtime::{Goal, Loader, Target};
use serde_json::json;

use super::Failure;
use super::loading::load_take;
use crate::analysis::SolveProblem;
use crate::document::ItemKind;
use crate::util::with;

/// The name under which the command's own target and take join the scene.
const ITEM_NAME: &str = "solve";

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to simulate
    scene: PathBuf,
    /// The parameter that may change, as in materials.rubber.restitution
    #[arg(long, value_name = "PATH")]
    vary: String,
    /// What to reach, as in bodies.ball.rebound_height=1.2. Use <= or >= for a bound
    #[arg(long, value_name = "METRIC=VALUE")]
    target: String,
    /// How far off it may be, in the metric's unit
    #[arg(long, value_name = "AMOUNT", default_value_t = Target::default().tolerance)]
    tolerance: f32,
    /// Measure on this take [default: for a character's metric, the scene's first; otherwise none]
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    /// Without a take, how long the scene is left to itself
    #[arg(long, value_name = "SECONDS", default_value_t = Target::default().duration)]
    duration: f32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    /// Reads `METRIC=VALUE`, `METRIC<=VALUE` or `METRIC>=VALUE`, with the other options, as a target.
    fn parse_target(&self) -> Option<Target> {
        let (metric, value) = self.target.rsplit_once('=')?;
        let value: f32 = value.trim().parse().ok()?;
        if !value.is_finite() {
            return None;
        }

        let (metric, goal) = if let Some(metric) = metric.strip_suffix('<') {
            (metric, Goal::AtMost)
        } else if let Some(metric) = metric.strip_suffix('>') {
            (metric, Goal::AtLeast)
        } else {
            (metric, Goal::Exactly)
        };

        Some(with!(Target {
            metric: metric.trim().to_owned(),
            goal: goal,
            value: value,
            vary: self.vary.clone(),
            tolerance: self.tolerance,
            duration: self.duration
        }))
    }
}

pub fn solve(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let Some(target) = arguments.parse_target() else {
        let advice = format!(
            "--target {}: write it like bodies.ball.rebound_height=1.2",
            arguments.target
        );
        return Err(Failure::Input(advice));
    };
    let problem = set_up(arguments, target.clone())?;
    let solution = problem.solve(&mut |_| {}, &|| true);
    let verdict = problem.verdict(&solution);
    let is_solved = problem.is_solved_by(&solution);

    // JSON gives the best value also when it misses. The exit status says whether it does.
    if arguments.json
        && let Some(best) = solution.best
    {
        let values = json!({&target.vary: widen(best.value)});
        let metrics = json!({&target.metric: widen(best.metric)});
        writeln!(out, "{}", json!({"values": values, "metrics": metrics}))?;
    } else if is_solved {
        writeln!(out, "{verdict}")?;
    }

    if is_solved {
        Ok(())
    } else {
        Err(Failure::Input(verdict))
    }
}

/// Loads the scene, and adds the target and its take to it.
fn set_up(arguments: &Arguments, mut target: Target) -> Result<SolveProblem, Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open(&arguments.scene)?;
    let settings = loader.settings(&preset)?;
    let mut scene = settings.scene().clone();

    // A character does nothing when left to itself, so its metrics and the camera's default to the scene's first take.
    let is_about = |kind: ItemKind| target.metric.starts_with(&format!("{}.", kind.key()));
    let needs_take = is_about(ItemKind::Character) || is_about(ItemKind::Camera);
    if let Some(file) = &arguments.take {
        scene.takes.insert(ITEM_NAME, load_take(file, &settings)?);
        target.take = ITEM_NAME.to_owned();
    } else if needs_take {
        target.take = scene.takes.names().next().unwrap_or_default().to_owned();
    }

    // Building the scene with the target in it validates the target's numbers.
    scene.targets.insert(ITEM_NAME, target.clone());
    let settings = loader.build(&scene).map_err(|findings| {
        let messages: Vec<_> = findings.into_iter().map(|finding| finding.message).collect();
        Failure::Input(messages.join("\n"))
    })?;
    SolveProblem::new(loader, &settings, &target).map_err(Failure::Input)
}

/// The double that prints as the float does, so that JSON shows 0.1 and not 0.10000000149011612.
fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
