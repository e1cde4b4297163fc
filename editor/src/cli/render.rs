//! `feelwright render`: draws a scene to a PNG file.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use feelwright_render::{Camera, Overlay, View, wgpu_30};
use feelwright_runtime::{Frame, Take, World};

use super::Failure;
use super::loading::{load_scene, load_take};
use crate::io::save;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to draw
    scene: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Ticks to simulate first
    #[arg(long, value_name = "N", default_value_t = 0)]
    steps: u64,
    /// Play a take's commands in those ticks
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    /// Draw an overlay as well
    #[arg(long = "overlay", value_name = "NAME", value_parser = overlay_parser())]
    overlays: Vec<Overlay>,
    /// The picture's width in pixels
    #[arg(long, default_value_t = 1280, value_parser = clap::value_parser!(u32).range(1..=4096))]
    width: u32,
    /// The picture's height in pixels
    #[arg(long, default_value_t = 720, value_parser = clap::value_parser!(u32).range(1..=4096))]
    height: u32,
}

fn overlay_parser() -> impl TypedValueParser<Value = Overlay> {
    let find = |name: String| {
        let overlay = Overlay::ALL.iter().find(|overlay| overlay.name() == name);
        overlay.copied().ok_or("there is no such overlay")
    };
    PossibleValuesParser::new(Overlay::ALL.iter().map(|overlay| overlay.name())).try_map(find)
}

pub fn render(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let settings = load_scene(&arguments.scene, &[])?;
    let take = match &arguments.take {
        Some(file) => load_take(file, &settings)?,
        None => Take::default(),
    };

    // Find a GPU before the simulation, which may be long.
    let mut renderer = wgpu_30::headless().map_err(Failure::input)?;
    let mut world = World::new(&settings);
    let character_paths = simulate(&mut world, &take, arguments.steps);

    // Draw the last tick, with the whole scene in view.
    let mut frame = Frame::new(&world);
    frame.capture_workings(&world);
    let mut view = View::default();
    view.camera = Camera::framing(&frame, arguments.width as f32 / arguments.height as f32);
    view.paths = character_paths;
    view.overlays.clone_from(&arguments.overlays);
    let picture = renderer
        .picture(&frame, &view, [arguments.width, arguments.height])
        .map_err(Failure::input)?;
    for warning in renderer.warnings() {
        eprintln!("warning: {warning}");
    }

    let png = encode_png(picture.pixels.as_flattened(), picture.size).map_err(Failure::input)?;
    save::write_atomically(&arguments.out, &png)?;
    writeln!(out, "{}", arguments.out.display())?;
    Ok(())
}

/// Steps a world under a take's commands. Returns the path that each character took.
fn simulate(world: &mut World, take: &Take, steps: u64) -> Vec<Vec<[f32; 3]>> {
    let mut paths: Vec<_> = world.characters().map(|character| vec![character.position]).collect();
    for _ in 0..steps {
        // A refused command does nothing here, as in any other replay.
        _ = take.cue(world);
        world.step();

        for (path, character) in paths.iter_mut().zip(world.characters()) {
            if path.last() != Some(&character.position) {
                path.push(character.position);
            }
        }
    }
    paths
}

fn encode_png(rgba: &[u8], [width, height]: [u32; 2]) -> image::ImageResult<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image::write_buffer_with_format(
        &mut png,
        rgba,
        width,
        height,
        image::ColorType::Rgba8,
        image::ImageFormat::Png,
    )?;
    Ok(png.into_inner())
}
