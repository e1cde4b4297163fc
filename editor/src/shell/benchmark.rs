//! Times the window's frames on the CPU, with no window: the interface, the viewport's commands and tessellation.

use std::error::Error;
use std::time::Instant;

use eframe::egui::{Context, RawInput, Rect, pos2};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use feelwright_runtime::World;

use super::app::App;
use crate::document::{ItemKind, Project};

const FRAMES: u32 = 120;

fn graph() -> String {
    let state = |it: u32| {
        let (x, y) = (it % 15 * 260, it / 15 * 110);
        format!(r#""S{it}": (position: ({x}, {y}), output: "n", nodes: {{"n": (kind: Clip(clip: "Walk"))}}),"#)
    };
    let transition = |it: u32| {
        format!(
            r#""T{it}": (source: "S{it}", target: "S{}", exit_time: Some(1)),"#,
            (it + 1) % 200
        )
    };
    let [states, transitions] = [state, transition].map(|make| (0..200).map(make).collect::<String>());
    format!(r#"characters: {{"a": (model: "m.glb", graph: (states: {{{states}}}, transitions: {{{transitions}}}))}}"#)
}

fn bodies(substeps: u32) -> String {
    let body = |it: u16| {
        format!(
            r#""b{it}": (position: ({}, {}, {})),"#,
            it % 20 * 2,
            f32::from(it / 400) + 0.5,
            it / 20 % 20 * 2
        )
    };
    let floor = r#""floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0))"#;
    let all: String = (0..4000).map(body).collect();
    format!("physics: (substeps: {substeps}, sleep: (enabled: false)), bodies: {{{all} {floor}}}")
}

pub fn run() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("m.glb"), feelwright_assets::MANNEQUIN)?;
    let mut projects = vec![("the playground", Project::sample(feelwright_presets::PLAYGROUND)?)];
    for (name, fields) in [
        ("200 states", graph()),
        ("4,000 bodies", bodies(4)),
        ("the same in 64 substeps", bodies(64)),
    ] {
        let file = folder.path().join(format!("{}.ron", projects.len()));
        std::fs::write(&file, format!("Scene(version: 1, {fields})"))?;
        projects.push((name, Project::open(&file)?));
    }
    let mut first = None;
    for (name, project) in projects {
        project
            .problems()
            .next()
            .map_or(Ok(()), |(_, it)| Err(it.to_string()))?;
        let gpu = pollster::block_on(RenderState::create(
            &WgpuConfiguration::default(),
            &instance,
            None,
            Default::default(),
        ))?;
        let (ctx, mut times) = (Context::default(), Vec::new());
        let mut app = App::new(&ctx, gpu.clone(), Default::default(), project, None);
        // Selecting a body opens their list.
        let first_body = ItemKind::Body.path("b0");
        if app.state_mut().project().value(&first_body).is_some() {
            app.state_mut().select(&[first_body]);
        }
        for frame in 0..FRAMES + 20 {
            let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1440.0, 900.0)));
            let (input, start) = (
                RawInput {
                    screen_rect,
                    time: Some(f64::from(frame) / 60.0),
                    ..Default::default()
                },
                Instant::now(),
            );
            let mut output = ctx.run_ui(input, |ui| app.frame(ui));
            std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
            times.extend((frame >= 20).then(|| start.elapsed().as_secs_f64() * 1e3));
            output.textures_delta.clear();
            gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
            std::thread::sleep(std::time::Duration::from_secs_f32(1.0 / 60.0).saturating_sub(start.elapsed()));
        }
        times.sort_by(f64::total_cmp);
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        let ratio = median / *first.get_or_insert(median);
        let (mut world, start) = (
            World::new(app.state_mut().simulation().shown().frame.settings()),
            Instant::now(),
        );
        (0..FRAMES).for_each(|_| world.step());
        let tick = start.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES);
        println!("  {name:24}median {median:.2} ms ({ratio:.2} times), worst {worst:.2} ms; a tick takes {tick:.2} ms");
    }
    Ok(())
}
