//! `feelwright render`.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use feelwright_render::{Camera, Overlay, View, wgpu_30};
use feelwright_runtime::{Frame, World};

use super::Failure;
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
    #[arg(long = "overlay", value_name = "NAME", value_parser = overlay())]
    overlays: Vec<Overlay>,
    /// In pixels
    #[arg(long, default_value_t = 1280, value_parser = clap::value_parser!(u32).range(1..=4096))]
    width: u32,
    /// In pixels
    #[arg(long, default_value_t = 720, value_parser = clap::value_parser!(u32).range(1..=4096))]
    height: u32,
}

fn overlay() -> impl TypedValueParser<Value = Overlay> {
    let named = |name: String| {
        Overlay::ALL
            .iter()
            .copied()
            .find(|it| it.name() == name)
            .ok_or("there is no such overlay")
    };
    PossibleValuesParser::new(Overlay::ALL.iter().map(|overlay| overlay.name())).try_map(named)
}

pub fn render(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let failed = |error: &dyn std::fmt::Display| Failure::Input(error.to_string());
    let mut world = World::new(&super::run::load(&arguments.scene, &[])?);
    let take = arguments
        .take
        .as_deref()
        .map(|file| super::run::load_take(file, world.settings()))
        .transpose()?
        .unwrap_or_default();
    let mut renderer = wgpu_30::headless().map_err(|error| failed(&error))?;
    let mut paths: Vec<_> = world.characters().map(|it| vec![it.position]).collect();
    for _ in 0..arguments.steps {
        _ = take.cue(&mut world);
        world.step();
        paths
            .iter_mut()
            .zip(world.characters())
            .filter(|(path, it)| path.last() != Some(&it.position))
            .for_each(|(path, it)| path.push(it.position));
    }
    let (mut frame, mut view) = (Frame::new(&world), View::default());
    frame.capture_workings(&world);
    view.camera = Camera::framing(&frame, arguments.width as f32 / arguments.height as f32);
    view.paths = paths;
    view.overlays.clone_from(&arguments.overlays);
    let picture = renderer
        .picture(&frame, &view, [arguments.width, arguments.height])
        .map_err(|error| failed(&error))?;
    renderer.warnings().for_each(|warning| eprintln!("warning: {warning}"));
    let (mut png, [width, height]) = (Cursor::new(Vec::new()), picture.size);
    let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::write_buffer_with_format(&mut png, picture.pixels.as_flattened(), width, height, color, format)
        .map_err(|error| failed(&error))?;
    save::write_atomically(&arguments.out, png.get_ref())?;
    Ok(writeln!(out, "{}", arguments.out.display())?)
}
