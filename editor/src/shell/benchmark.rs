//! Times the window's frames on the CPU, with no window: the interface, the viewport's commands and tessellation.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{Context, RawInput, Rect, pos2};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use feelwright_runtime::{Settings, World};

use super::app::App;
use super::window::DeviceLoss;
use crate::document::{ItemKind, Project};

const WARM_UP_FRAMES: u32 = 20;
const TIMED_FRAMES: u32 = 120;

/// What one project measured, in milliseconds.
struct Timing {
    median_frame: f64,
    worst_frame: f64,
    tick: f64,
}

pub fn run() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let folder = tempfile::tempdir()?;

    // The first project, the playground, is the baseline for the others.
    let mut baseline = None;
    for (name, project) in projects(folder.path())? {
        if let Some((_, problem)) = project.problems().next() {
            return Err(problem.to_string().into());
        }
        let Timing {
            median_frame: median,
            worst_frame: worst,
            tick,
        } = time_project(&instance, project)?;
        let ratio = median / *baseline.get_or_insert(median);
        println!("  {name:24}median {median:.2} ms ({ratio:.2} times), worst {worst:.2} ms; a tick takes {tick:.2} ms");
    }
    Ok(())
}

/// The playground, and large scenes that are written into a folder.
fn projects(folder: &Path) -> Result<Vec<(&'static str, Project)>, Box<dyn Error>> {
    std::fs::write(folder.join("m.glb"), feelwright_assets::MANNEQUIN)?;
    let large_scenes = [
        ("200 states", large_graph()),
        ("4,000 bodies", many_bodies(4)),
        ("the same in 64 substeps", many_bodies(64)),
    ];

    let mut projects = vec![("the playground", Project::sample(feelwright_presets::PLAYGROUND)?)];
    for (name, fields) in large_scenes {
        let file = folder.join(format!("{}.ron", projects.len()));
        std::fs::write(&file, format!("Scene(version: 1, {fields})"))?;
        projects.push((name, Project::open(&file)?));
    }
    Ok(projects)
}

/// A scene's fields for one character, whose 200 states are joined in a ring.
fn large_graph() -> String {
    let mut states = String::new();
    let mut transitions = String::new();
    for index in 0..200 {
        let x = index % 15 * 260;
        let y = index / 15 * 110;
        let next = (index + 1) % 200;
        states +=
            &format!(r#""S{index}": (position: ({x}, {y}), output: "n", nodes: {{"n": (kind: Clip(clip: "Walk"))}}),"#);
        transitions += &format!(r#""T{index}": (source: "S{index}", target: "S{next}", exit_time: Some(1)),"#);
    }

    format!(r#"characters: {{"a": (model: "m.glb", graph: (states: {{{states}}}, transitions: {{{transitions}}}))}}"#)
}

/// A scene's fields for 400 stacks of ten boxes on a floor, which never sleep.
fn many_bodies(substeps: u32) -> String {
    let mut boxes = String::new();
    for index in 0..4000_u16 {
        let x = index % 20 * 2;
        let y = f32::from(index / 400) + 0.5;
        let z = index / 20 % 20 * 2;
        boxes += &format!(r#""b{index}": (position: ({x}, {y}, {z})),"#);
    }

    let floor = r#""floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0))"#;
    format!("physics: (substeps: {substeps}, sleep: (enabled: false)), bodies: {{{boxes} {floor}}}")
}

fn time_project(instance: &wgpu::Instance, project: Project) -> Result<Timing, Box<dyn Error>> {
    let configuration = WgpuConfiguration::default();
    let gpu = pollster::block_on(RenderState::create(&configuration, instance, None, Default::default()))?;
    let ctx = Context::default();
    let mut app = App::new(&ctx, gpu.clone(), DeviceLoss::default(), project, None);

    // Selecting a body opens the outliner's list of them.
    let first_body = ItemKind::Body.path("b0");
    if app.state_mut().project().value(&first_body).is_some() {
        app.state_mut().select(&[first_body]);
    }

    let mut frame_times = Vec::new();
    for frame in 0..WARM_UP_FRAMES + TIMED_FRAMES {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1440.0, 900.0))),
            time: Some(f64::from(frame) / 60.0),
            ..Default::default()
        };

        let start = Instant::now();
        let mut output = ctx.run_ui(input, |ui| app.frame(ui));
        std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
        if frame >= WARM_UP_FRAMES {
            frame_times.push(start.elapsed().as_secs_f64() * 1e3);
        }

        // Outside the timing, let the GPU finish, and keep to 60 frames a second as a window would.
        output.textures_delta.clear();
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        std::thread::sleep(Duration::from_secs_f32(1.0 / 60.0).saturating_sub(start.elapsed()));
    }

    frame_times.sort_by(f64::total_cmp);
    Ok(Timing {
        median_frame: frame_times[frame_times.len() / 2],
        worst_frame: frame_times[frame_times.len() - 1],
        tick: time_tick(app.state_mut().simulation().shown().frame.settings()),
    })
}

/// The mean time of a tick in a fresh world, in milliseconds.
fn time_tick(settings: &Settings) -> f64 {
    let mut world = World::new(settings);
    let start = Instant::now();
    for _ in 0..TIMED_FRAMES {
        world.step();
    }
    start.elapsed().as_secs_f64() * 1e3 / f64::from(TIMED_FRAMES)
}
