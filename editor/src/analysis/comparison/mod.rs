//! Drawing a run and its ghosts to a picture or an animation, for the editor and for `render`.

mod legend;
mod player;

use std::ops::ControlFlow;

use feelwright_render::wgpu_30::{Picture, Renderer};
use feelwright_render::{Line, View};
use glam::Vec3;
use legend::Legend;
use player::Player;

use super::TakeAnalysis;
use crate::io::picture::{GIF_FRAMES_A_SECOND, GifEncoder, encode_png};
use crate::playback::RunInputs;
use crate::util::{Job, Waker};

// The limits of a GIF. Beyond them, a file is too large to send to anyone.
const MAX_GIF_SECONDS: f64 = 30.0;
const MAX_GIF_PIXELS: u32 = 1920 * 1080;
const MAX_GIF_BYTES: usize = 100 << 20;

/// A GIF's palette is learnt from this many frames, spread over its length.
const SAMPLED_FRAMES: usize = 6;

/// The colours of the run's and of the ghost's trails, as in the editor's dark theme.
pub const RUN_COLOR: [u8; 3] = [0xf0, 0xa0, 0x30];
pub const GHOST_COLOR: [u8; 3] = [0xa8, 0xdc, 0xff];

const MAX_TRAILS: usize = 4;
const TRAIL_DOT_SIZE: f32 = 3.5;

/// All that a saved picture shows.
pub struct Comparison {
    pub solid: ComparedRun,
    /// The runs that are drawn translucent.
    pub ghosts: Vec<ComparedRun>,
    /// The overlays, the trails and the backdrop. Its camera is used as `viewpoint` says.
    pub view: View,
    pub viewpoint: Viewpoint,
    /// The legend's first line. With none, there is no legend.
    pub title: Option<String>,
    /// The width and the height, in pixels.
    pub size: [u32; 2],
}

pub struct ComparedRun {
    pub inputs: RunInputs,
    /// What the legend calls the run.
    pub label: String,
    /// The colour of its trails, and of its line in the legend.
    pub color: [u8; 3],
    /// Whether it has that colour as a ghost too, in place of the usual pale blue.
    pub is_tinted: bool,
}

/// Where the solid run is seen from.
pub enum Viewpoint {
    /// The game's camera, which must have a character to follow.
    Game,
    /// The game's camera while that has a character to follow, and otherwise like `WholeScene`.
    GameOrWholeScene,
    /// A camera that takes in the whole scene as the first picture has it.
    WholeScene,
    /// The view's camera.
    Fixed,
    /// The view's camera, with its target kept at an offset from a character's feet.
    Following { character: String, offset: Vec3 },
}

/// What to draw. The times are in seconds from tick 0.
#[derive(Clone, Copy)]
pub enum Exposure {
    /// One moment, as a PNG.
    Still(f64),
    /// From one moment to another at real speed, as a GIF.
    Animation([f64; 2]),
}

/// An encoded file.
pub struct Drawn {
    pub bytes: Vec<u8>,
    /// What the renderer could not draw, and the commands of the solid run that did nothing.
    pub warnings: Vec<String>,
}

/// Is told the share of the work that is done, and says whether to go on.
pub type Monitor<'a> = &'a dyn Fn(f32) -> ControlFlow<()>;

impl Exposure {
    /// Fails if a picture of this size would pass a limit.
    pub fn check_limits(self, [width, height]: [u32; 2]) -> Result<(), String> {
        let Self::Animation([start, end]) = self else {
            return Ok(());
        };

        let seconds = end - start;
        if seconds <= 0.0 {
            Err("a GIF needs at least one tick, and this run has none between its marks".to_owned())
        } else if seconds > MAX_GIF_SECONDS {
            Err(format!(
                "a GIF can last at most {MAX_GIF_SECONDS} s, and this one would last {seconds:.2} s; \
                 move the take's marks closer together"
            ))
        } else if width * height > MAX_GIF_PIXELS {
            Err(format!(
                "a GIF can have at most the pixels of 1920 × 1080, and this one would be {width} × {height}"
            ))
        } else {
            Ok(())
        }
    }
}

impl Comparison {
    /// Simulates the runs, draws them and encodes the file. It fails if the monitor stops it.
    pub fn draw(&self, renderer: &mut Renderer, exposure: Exposure, monitor: Monitor) -> Result<Drawn, String> {
        exposure.check_limits(self.size)?;
        let legend = self.title.as_ref().map(|title| Legend::new(self, title));
        let mut player = Player::new(self, legend.as_ref());

        let bytes = match exposure {
            Exposure::Still(seconds) => {
                let picture = player.picture_at(seconds, renderer, monitor)?;
                encode_png(picture.pixels.as_flattened(), picture.size).map_err(|error| error.to_string())?
            }
            Exposure::Animation(span) => self.animate(&mut player, span, renderer, monitor)?,
        };

        let mut warnings = player.refusals();
        warnings.extend(renderer.warnings().map(str::to_owned));
        Ok(Drawn { bytes, warnings })
    }

    /// Plays the runs twice: to choose a palette, and then to encode. Keeping every frame would take gigabytes.
    fn animate(
        &self,
        player: &mut Player,
        [start, end]: [f64; 2],
        renderer: &mut Renderer,
        monitor: Monitor,
    ) -> Result<Vec<u8>, String> {
        let frame_rate = f64::from(GIF_FRAMES_A_SECOND);
        let frame_count = (((end - start) * frame_rate).round() as usize).max(1);
        let sampled = (0..frame_count).step_by(frame_count.div_ceil(SAMPLED_FRAMES));

        let picture_count = sampled.len() + frame_count;
        let mut drawn_count = 0;
        let mut draw_frame = |index: usize| -> Result<Picture, String> {
            let share = drawn_count as f32 / picture_count as f32;
            drawn_count += 1;
            player.picture_at(start + index as f64 / frame_rate, renderer, &|_| monitor(share))
        };

        // Choose the palette. The device may have made the picture smaller than was asked for.
        let mut sample = Vec::new();
        let mut size = [0; 2];
        for index in sampled {
            let picture = draw_frame(index)?;
            size = picture.size.map(|side| side as u16);
            sample.extend(picture.pixels);
        }
        let run_colors = self.ghosts.iter().chain([&self.solid]).map(|run| run.color);
        let exact_colors: Vec<_> = run_colors.chain([legend::BRIGHT]).collect();
        let mut encoder = GifEncoder::new(size, &sample, &exact_colors).map_err(|error| error.to_string())?;

        for index in 0..frame_count {
            encoder
                .add_frame(&draw_frame(index)?.pixels)
                .map_err(|error| error.to_string())?;
            if encoder.byte_count() > MAX_GIF_BYTES {
                let megabytes = MAX_GIF_BYTES >> 20;
                return Err(format!(
                    "a GIF can take at most {megabytes} MiB; make this one shorter or smaller"
                ));
            }
        }
        encoder.finish().map_err(|error| error.to_string())
    }
}

/// A dot for each tick between the marks, for the first few characters and bodies that two runs move differently.
pub fn differing_trails(run: &RunInputs, ghost: &RunInputs) -> Vec<Line> {
    let waker = Waker::new(|| {});
    let start = |inputs: RunInputs| Job::spawn(&waker, move |progress| TakeAnalysis::run(&inputs, progress));
    let jobs = [start(run.clone()), start(ghost.clone())];
    let [Some(run), Some(ghost)] = jobs.map(|job| job.wait()) else {
        return Vec::new();
    };

    let items = run.trails.iter().map(|trail| &trail.item);
    let differing = items.filter(|item| run.trail(item) != ghost.trail(item));
    let mut dots = Vec::new();
    for item in differing.take(MAX_TRAILS) {
        for (analysis, color) in [(&ghost, GHOST_COLOR), (&run, RUN_COLOR)] {
            let points = analysis.trail(item).unwrap_or_default();
            dots.extend(points.iter().map(|point| Line::dot(*point, color, TRAIL_DOT_SIZE)));
        }
    }
    dots
}
