//! `feelwright render`: draws a scene to a PNG file or a take to a GIF, alone or beside a ghost.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use feelwright_params::{Disk, Problem};
use feelwright_render::{Overlay, View, wgpu_30};
use feelwright_runtime::{Loader, Settings, Take};

use super::loading::{RecordedRun, apply_variant, load_recorded_run};
use super::{Failure, messages, progress};
use crate::analysis::comparison::{
    ComparedRun, Comparison, Exposure, GHOST_COLOR, RUN_COLOR, Viewpoint, differing_trails,
};
use crate::io::paths;
use crate::io::picture::{self, PictureFormat};
use crate::playback::RunInputs;

const PNG_SIZE: [u32; 2] = [1280, 720];
const GIF_SIZE: [u32; 2] = [640, 360];

/// In a PNG, trails reach this many ticks to either side of the one that is drawn, as they do in the editor.
const TRAIL_TICKS: u32 = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to draw, or a take to play on its own scene
    scene: PathBuf,
    /// The picture to write. A name that ends in .gif gets the take between its marks, at real speed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Ticks to simulate first. A GIF ends at this tick
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Play a take's commands in those ticks
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    /// Run one of the scene's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Change a value of the run
    #[arg(long = "set", value_name = "PATH=VALUE")]
    assignments: Vec<String>,
    /// Draw a ghost with the scene's own values
    #[arg(long)]
    ghost: bool,
    /// Draw a ghost that runs one of the scene's variants
    #[arg(long, value_name = "NAME")]
    ghost_variant: Option<String>,
    /// Draw a ghost with a value changed
    #[arg(long = "ghost-set", value_name = "PATH=VALUE")]
    ghost_assignments: Vec<String>,
    /// Draw an overlay as well
    #[arg(long = "overlay", value_name = "NAME", value_parser = overlay_parser())]
    overlays: Vec<Overlay>,
    /// Look through the game's camera, in place of one that takes in the whole scene. A GIF does so if it can
    #[arg(long)]
    game_view: bool,
    /// The picture's width in pixels [default: 1280, or 640 for a GIF]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=4096))]
    width: Option<u32>,
    /// The picture's height in pixels [default: 720, or 360 for a GIF]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=4096))]
    height: Option<u32>,
}

/// The values that the solid run or the ghost has in place of the scene's.
struct Changes<'a> {
    /// What the names of the run's options begin with.
    option_prefix: &'static str,
    variant: Option<&'a str>,
    assignments: &'a [String],
}

fn overlay_parser() -> impl TypedValueParser<Value = Overlay> {
    let find = |name: String| {
        let overlay = Overlay::ALL.iter().find(|overlay| overlay.name() == name);
        overlay.copied().ok_or("there is no such overlay")
    };
    PossibleValuesParser::new(Overlay::ALL.iter().map(|overlay| overlay.name())).try_map(find)
}

pub fn render(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let file = &arguments.out;
    let format = PictureFormat::of(file).unwrap_or(PictureFormat::Png);
    let mut run = load_recorded_run(None, &arguments.scene, arguments.take.as_deref(), &[])?;
    picture::check_replaceable(file)?;

    // A GIF that is given neither a take nor a length shows the scene's first take.
    if format == PictureFormat::Gif && run.take.is_none() && arguments.steps.is_none() {
        let Some((name, take)) = run.settings.scene().takes.at(0) else {
            let scene = run.scene_file.display();
            return Err(Failure::Input(format!(
                "{scene}: has no take to make a GIF of; add --take FILE or --steps N"
            )));
        };
        run.take = Some((take.clone(), name.into()));
    }
    let (comparison, exposure) = plan(arguments, &run, format)?;

    let mut renderer = wgpu_30::headless().map_err(Failure::input)?;
    let monitor = progress::share_monitor("drawing");
    let drawn = comparison.draw(&mut renderer, exposure, &|share| monitor(file, share));
    let drawn = drawn.map_err(|cause| Problem::in_file(&arguments.scene, cause))?;
    for warning in drawn.warnings {
        messages::warn(warning);
    }

    if let Some(set_aside) = picture::write(file, &drawn.bytes)? {
        messages::warn(format_args!("{set_aside}, since `render` did not write it"));
    }
    if PictureFormat::of(file).is_none() {
        let file = file.display();
        messages::warn(format_args!(
            "{file} is a PNG, since `render` writes only .png and .gif"
        ));
    }
    writeln!(out, "{}", file.display())?;
    Ok(())
}

/// What the arguments ask to be drawn.
fn plan(arguments: &Arguments, run: &RecordedRun, format: PictureFormat) -> Result<(Comparison, Exposure), Failure> {
    let changes = Changes {
        option_prefix: "--",
        variant: arguments.variant.as_deref(),
        assignments: &arguments.assignments,
    };
    let ghost_changes = Changes {
        option_prefix: "--ghost-",
        variant: arguments.ghost_variant.as_deref(),
        assignments: &arguments.ghost_assignments,
    };
    let solid = changes.run(run, RUN_COLOR)?;
    let has_ghost = arguments.ghost || !ghost_changes.is_empty();
    let ghost = has_ghost.then(|| ghost_changes.run(run, GHOST_COLOR)).transpose()?;

    // Choose the ticks and the size.
    let take = solid.inputs.take();
    let seconds_at = |tick: u64| tick as f64 / f64::from(solid.inputs.settings.scene().tick_rate);
    let last_tick = arguments.steps.unwrap_or(take.end.into());
    let (exposure, [width, height]) = match format {
        PictureFormat::Png => (Exposure::Still(seconds_at(arguments.steps.unwrap_or(0))), PNG_SIZE),
        PictureFormat::Gif => (
            Exposure::Animation([take.start.into(), last_tick].map(seconds_at)),
            GIF_SIZE,
        ),
    };
    let size = [arguments.width.unwrap_or(width), arguments.height.unwrap_or(height)];
    exposure.check_limits(size).map_err(Failure::Input)?;

    let mut view = View::default();
    view.overlays.clone_from(&arguments.overlays);
    if let Some(ghost) = &ghost {
        let [run, ghost] = [&solid, ghost].map(|run| trailed_part(&run.inputs, exposure));
        view.lines = differing_trails(&run, &ghost);
    }

    let viewpoint = match format {
        PictureFormat::Png | PictureFormat::Gif if arguments.game_view => Viewpoint::Game,
        PictureFormat::Png => Viewpoint::WholeScene,
        PictureFormat::Gif => Viewpoint::GameOrWholeScene,
    };
    let mut title = paths::file_stem(&run.scene_file);
    if let Some((_, take_file)) = &run.take {
        title += &format!(" · {}", paths::file_stem(take_file));
    }

    let comparison = Comparison {
        title: (has_ghost || !changes.is_empty()).then_some(title),
        solid,
        ghosts: Vec::from_iter(ghost),
        view,
        viewpoint,
        size,
    };
    Ok((comparison, exposure))
}

/// The run with its marks around the ticks that leave a trail in a picture.
fn trailed_part(inputs: &RunInputs, exposure: Exposure) -> RunInputs {
    let mut take = Take::clone(inputs.take());
    take.pins.clear();

    let tick_at = |seconds: f64| (seconds * f64::from(take.tick_rate)).round() as u32;
    [take.start, take.end] = match exposure {
        Exposure::Still(seconds) => {
            let tick = tick_at(seconds);
            let end = take.end.clamp(tick, tick.saturating_add(TRAIL_TICKS));
            [take.start.max(tick.saturating_sub(TRAIL_TICKS)).min(end), end]
        }
        Exposure::Animation(span) => span.map(tick_at),
    };
    RunInputs::new(&inputs.settings, &take)
}

impl Changes<'_> {
    fn is_empty(&self) -> bool {
        self.variant.is_none() && self.assignments.is_empty()
    }

    /// The run with these changes. Its take is fitted to them.
    fn run(&self, run: &RecordedRun, color: [u8; 3]) -> Result<ComparedRun, Failure> {
        let settings = self.apply(&run.settings, &run.scene_file)?;
        let inputs = match &run.take {
            Some((take, _)) => RunInputs::new(&settings, take),
            None => RunInputs::idle(&settings, 0.0),
        };

        // Values that were changed on purpose are no reason for a warning.
        if let Some((take, file)) = &run.take {
            let name = file.display();
            for caveat in take.caveats(&settings).iter().filter(|_| self.is_empty()) {
                messages::warn(format_args!("{name} {caveat}"));
            }
            inputs.take();
            for tick in inputs.missed_pins() {
                messages::warn(format_args!(
                    "{name}: what the pin at tick {tick} waits for never comes"
                ));
            }
        }

        let mut label = self.variant.unwrap_or("Base").to_owned();
        if !self.assignments.is_empty() {
            label += ", changed";
        }
        Ok(ComparedRun {
            inputs,
            label,
            color,
            is_tinted: false,
        })
    }

    /// The variant's values, and then the assignments over them.
    fn apply(&self, base: &Settings, scene_file: &Path) -> Result<Settings, Failure> {
        if self.is_empty() {
            return Ok(base.clone());
        }

        let prefix = self.option_prefix;
        let mut loader = Loader::new(Disk);
        let mut preset = loader.open(scene_file)?;
        apply_variant(&mut loader, &mut preset, self.variant)?;
        for assignment in self.assignments {
            if let Err(cause) = preset.assign(assignment) {
                return Err(Failure::Input(format!("{prefix}set {assignment}: {cause}")));
            }
        }
        Ok(loader.settings(&preset)?)
    }
}
