//! `feelwright solve`.

use std::io::Write;
use std::path::PathBuf;

use feelwright_params::{Disk, Finding};
use feelwright_runtime::{Goal, Loader, Target};
use serde_json::json;

use super::Failure;
use crate::analysis::SolveProblem;
use crate::util::with;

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
    fn target(&self) -> Result<Target, String> {
        let form = || format!("--target {}: write it like bodies.ball.rebound_height=1.2", self.target);
        let (metric, value) = self.target.rsplit_once('=').ok_or_else(form)?;
        let value = value
            .trim()
            .parse()
            .ok()
            .filter(|it: &f32| it.is_finite())
            .ok_or_else(form)?;
        let bounded = [('<', Goal::AtMost), ('>', Goal::AtLeast)]
            .into_iter()
            .find_map(|(sign, goal)| Some((metric.strip_suffix(sign)?, goal)));
        let (metric, goal) = bounded.unwrap_or((metric, Goal::Exactly));
        let (metric, vary) = (metric.trim().to_owned(), self.vary.clone());
        Ok(with!(Target {
            metric: metric,
            goal: goal,
            value: value,
            vary: vary,
            tolerance: self.tolerance,
            duration: self.duration
        }))
    }
}

pub fn solve(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    const OWN: &str = "solve";
    let (mut loader, mut target) = (Loader::new(Disk), arguments.target().map_err(Failure::Input)?);
    let settings = loader
        .open(&arguments.scene)
        .map_err(Into::into)
        .and_then(|preset| loader.settings(&preset))?;
    let mut scene = settings.scene().clone();
    if let Some(file) = &arguments.take {
        scene.takes.insert(OWN, super::run::load_take(file, &settings)?);
        OWN.clone_into(&mut target.take);
    } else if target.metric.starts_with("characters.") {
        scene
            .takes
            .names()
            .next()
            .unwrap_or_default()
            .clone_into(&mut target.take);
    }
    // As one of the scene's, its numbers are checked.
    scene.targets.insert(OWN, target.clone());
    let refused = |findings: Vec<Finding>| {
        Failure::Input(findings.into_iter().map(|it| it.message).collect::<Vec<_>>().join("\n"))
    };
    let settings = loader.build(&scene).map_err(refused)?;
    let problem = SolveProblem::new(loader, &settings, &target).map_err(Failure::Input)?;
    let solution = problem.solve(&mut |_| {}, &|| true);
    let (verdict, is_solved) = (problem.verdict(&solution), problem.is_solved_by(&solution));
    // As it would be written, and not as the nearest double to it.
    let number = |it: f32| it.to_string().parse::<f64>().unwrap_or_default();
    match solution.best {
        Some((value, metric)) if arguments.json => writeln!(
            out,
            "{}",
            json!({"values": {&target.vary: number(value)}, "metrics": {&target.metric: number(metric)}})
        )?,
        _ if is_solved => writeln!(out, "{verdict}")?,
        _ => {}
    }
    if is_solved {
        Ok(())
    } else {
        Err(Failure::Input(verdict))
    }
}
