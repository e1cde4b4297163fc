//! `feelwright render`: draws a scene to a PNG file.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use feelwright_render::{Camera, Overlay, View, wgpu_30};
use feelwright_runtime::{Frame, Take, World};

use super::loading::{RunFiles, load_run};
use super::{Failure, messages};
use crate::io::{paths, save};

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to draw, or a take to play on its own scene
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
    /// Look through the game's camera, in place of one that takes in the whole scene
    #[arg(long)]
    game_view: bool,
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
    let RunFiles { settings, take, .. } = load_run(&arguments.scene, arguments.take.as_deref(), &[])?;
    let take = take.unwrap_or_default();

    // A slip of the keys must not put a picture in place of a preset or a model.
    let file = &arguments.out;
    if file.exists() && (paths::is_preset(file) || paths::is_importable(file)) {
        return Err(Failure::Input(format!(
            "{}: already exists, and is not a picture",
            file.display()
        )));
    }

    // Find a GPU before the simulation, which may be long.
    let mut renderer = wgpu_30::headless().map_err(Failure::input)?;
    let mut world = World::new(&settings);
    let character_paths = simulate(&mut world, &take, arguments.steps);

    // Draw the last tick.
    let mut frame = Frame::new(&world);
    frame.capture_workings(&world);
    let mut view = View::default();
    view.camera = if arguments.game_view {
        let camera = frame.camera(1.0).ok_or_else(|| {
            let scene = arguments.scene.display();
            Failure::Input(format!(
                "{scene}: has no game view, since its camera has no character to follow"
            ))
        })?;
        camera.into()
    } else {
        Camera::framing(&frame, arguments.width as f32 / arguments.height as f32)
    };
    view.paths = character_paths;
    view.overlays.clone_from(&arguments.overlays);
    let picture = renderer
        .picture(&frame, &view, [arguments.width, arguments.height])
        .map_err(Failure::input)?;
    for warning in renderer.warnings() {
        messages::warn(warning);
    }

    let png = encode_png(picture.pixels.as_flattened(), picture.size).map_err(Failure::input)?;
    if let Some(set_aside) = save::write(file, &png, is_rendered)? {
        messages::warn(format_args!("{set_aside}, since `render` did not write it"));
    }
    writeln!(out, "{}", file.display())?;
    Ok(())
}

/// Steps a world under a take's commands. Returns the path that each character took.
fn simulate(world: &mut World, take: &Take, steps: u64) -> Vec<Vec<[f32; 3]>> {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    let mut refusals = messages::Refusals::default();
    for tick in 0..=steps {
        for character in world.characters() {
            let path = paths.entry(character.handle).or_default();
            if path.last() != Some(&character.position) {
                path.push(character.position);
            }
        }

        if tick < steps {
            refusals.cue(take, world);
            world.step();
        }
    }
    paths.into_values().collect()
}

/// Encodes a picture, with Feelwright named as the software that made it.
fn encode_png(rgba: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".to_owned(), "Feelwright".to_owned())?;

    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgba)?;
    writer.finish()?;
    Ok(bytes)
}

/// Whether a file is just what [`encode_png`] makes of its pixels. One that a paint program has saved since is not.
fn is_rendered(bytes: &[u8]) -> bool {
    let Ok(picture) = image::load_from_memory_with_format(bytes, image::ImageFormat::Png) else {
        return false;
    };
    let size = [picture.width(), picture.height()];
    encode_png(&picture.into_rgba8(), size).is_ok_and(|encoded| encoded == bytes)
}
