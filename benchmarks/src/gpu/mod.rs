//! Times the renderer's passes with GPU timestamps, beside baselines that do the least that the same job could.

mod baselines;
mod particle_frames;

use baselines::Baselines;
use feelwright_render::wgpu_30::{Pass, RenderStats, Renderer, choose_adapter, device_descriptor, wgpu};
use feelwright_render::{Camera, View};
use feelwright_runtime::{Frame, World};

use crate::Result;
use crate::samples::{load_generated, load_sample};
use crate::timing::{elapsed_seconds, repeat};

/// The picture's size, in pixels. `baselines.wgsl` repeats it.
const SIZE: [u32; 2] = [1920, 1080];
const ASPECT: f32 = 1.78;
/// How far the camera moves between pictures, in metres.
const CAMERA_CREEP: f32 = 1e-4;

// The loads on a real GPU.
const SKINNED_VERTICES: u32 = 10_000_000;
const PARTICLES: u32 = 1_000_000;
const CROWD_FIGURES: u32 = 5000;

pub fn run() -> Result {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = choose_adapter(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))?;
    let mut renderer = Renderer::new(&device, &queue);

    let info = adapter.get_info();
    let is_software = info.device_type == wgpu::DeviceType::Cpu;
    let remark = if is_software {
        ": software, so a hundredth of each load"
    } else {
        ""
    };
    println!("  {}, {:?} {}{remark}", info.name, info.backend, info.driver_info);
    if !renderer.set_timing(true) {
        return Err("this driver has no timestamps".into());
    }

    let repeats = if is_software { 2 } else { 10 };
    let mut bench = GpuBench {
        baselines: Baselines::new(&device, &queue, repeats),
        device,
        renderer,
        repeats,
        load_divisor: if is_software { 100 } else { 1 },
    };
    bench.skinning()?;
    bench.particles()?;
    bench.particle_frames()?;
    bench.crowd()
}

/// The least times that a picture took over some repeats, in milliseconds, and its counts.
struct PictureCost {
    /// The GPU's time for the pass that is being studied.
    pass_ms: f32,
    /// The GPU's time for all passes.
    total_ms: f32,
    /// The CPU's time to prepare and submit the picture.
    cpu_ms: f64,
    stats: RenderStats,
}

struct GpuBench {
    device: wgpu::Device,
    renderer: Renderer,
    baselines: Baselines,
    repeats: usize,
    /// Divides each load, so that a software driver finishes in good time.
    load_divisor: u32,
}

impl GpuBench {
    /// Times compute skinning with each kind of palette, beside copying as many vertices.
    fn skinning(&mut self) -> Result {
        // The crowd sample has the mannequin as its one model.
        let sample = load_sample("presets/scenes/crowd.ron")?;
        let meshes = sample.crowds().flat_map(|(_, crowd)| crowd.model.meshes());
        let vertices: u32 = meshes.map(|mesh| mesh.vertices.len() as u32).sum();
        let characters = (SKINNED_VERTICES / self.load_divisor).div_ceil(vertices);

        let copies = self.baselines.time_copies(vertices, characters);
        println!(
            "  {characters} × {vertices} vertices of 32 bytes: a copy {:.3} ms; a copy from one model {:.3} ms",
            copies.distinct_ms, copies.shared_ms
        );

        for palette in ["Matrices", "Packed"] {
            let entries: String = (0..characters).map(|index| character_entry(index, palette)).collect();
            let frame = generated_frame(&format!("characters: {{{entries}}}"))?;
            let cost = self.measure(&frame, Camera::framing(&frame, ASPECT), Pass::Skinning);

            println!(
                "  skinning, {palette}: {:.3} ms, {:.2} and {:.2} times those; {} bytes sent, {:.2} ms of CPU",
                cost.pass_ms,
                cost.pass_ms / copies.distinct_ms,
                cost.pass_ms / copies.shared_ms,
                cost.stats.upload_bytes,
                cost.cpu_ms
            );
        }
        Ok(())
    }

    /// Times additive particles of 4 × 4 pixels with each built-in sprite, beside a bare instanced draw.
    fn particles(&mut self) -> Result {
        let count = PARTICLES / self.load_divisor;
        let bare_ms = self.baselines.time_quads(count);

        // The emitter is a sheet that fills the picture.
        let sheet =
            "rate: 0, shape: Box(size: (19.2, 10.8, 0.01)), speed: (0, 0), size: (0.04, 0.04), blending: Additive";

        for sprite in ["Round", "Puff"] {
            let emitter = format!("cap: {count}, bursts: [(count: {count})], picture: {sprite}, {sheet}");
            let frame = generated_frame(&format!(r#"effects: {{"e": (emitters: {{"e": ({emitter})}})}}"#))?;
            let cost = self.measure(&frame, sheet_camera(), Pass::Particles);

            println!(
                "  {} particles, {sprite}: {:.2} ms; a bare draw {bare_ms:.2} ms: {:.2} times; {:.1} ms of CPU",
                cost.stats.particles,
                cost.pass_ms,
                cost.pass_ms / bare_ms,
                cost.cpu_ms
            );
        }
        Ok(())
    }

    /// Times the posing of a crowd, and the whole picture of it: from far enough to see it all, and from within it.
    fn crowd(&mut self) -> Result {
        let count = CROWD_FIGURES / self.load_divisor;
        let character = r#"characters: {"a": (from: "presets/characters/mannequin.ron")}"#;
        let crowd = format!(r#"crowds: {{"c": (count: {count}, character: "a", clips: ["Walk", "Run"])}}"#);
        let frame = generated_frame(&format!("{character}, {crowd}"))?;

        let from_afar = Camera::framing(&frame, ASPECT);
        for (place, camera) in [("from afar", from_afar), ("from within", Camera::default())] {
            let cost = self.measure(&frame, camera, Pass::Skinning);
            println!(
                "  a crowd of {count}, {place}: posing {:.3} ms, the picture {:.1} ms; {} bytes sent, {:.2} ms of CPU",
                cost.pass_ms, cost.total_ms, cost.stats.upload_bytes, cost.cpu_ms
            );
        }
        Ok(())
    }

    /// Draws a frame several times, waiting for the GPU after each.
    fn measure(&mut self, frame: &Frame, camera: Camera, pass: Pass) -> PictureCost {
        let texture = self.renderer.texture(SIZE);
        let mut view = View::default();
        view.camera = camera;

        let mut best = PictureCost {
            pass_ms: f32::MAX,
            total_ms: f32::MAX,
            cpu_ms: f64::MAX,
            stats: RenderStats::default(),
        };
        for _ in 0..self.repeats {
            // The camera creeps, as a game's would, so that nothing is reused that depends on it.
            view.camera.target[1] += CAMERA_CREEP;
            let cpu_seconds = elapsed_seconds(|| best.stats = self.renderer.draw(frame, &view, &texture));
            wait_for(&self.device);

            let timings = self.renderer.timings().expect("the picture is done");
            let total_ms = Pass::ALL.iter().map(|&pass| timings.milliseconds(pass)).sum();
            best.cpu_ms = best.cpu_ms.min(cpu_seconds * 1e3);
            best.pass_ms = best.pass_ms.min(timings.milliseconds(pass));
            best.total_ms = best.total_ms.min(total_ms);
        }
        best
    }
}

/// Returns a camera that shows the XY plane at a hundred pixels to the metre.
fn sheet_camera() -> Camera {
    let mut camera = Camera::default();
    camera.target = [0.0; 3];
    camera.yaw = 0.0;
    camera.pitch = 0.0;
    camera.field_of_view = 90.0;
    camera.distance = 5.4;
    camera
}

/// Returns the scene entry for one mannequin that the compute shader skins. They stand in rows of 40.
fn character_entry(index: u32, palette: &str) -> String {
    let preset = r#"from: "presets/characters/mannequin.ron", graph: (from: "presets/graphs/locomotion.ron")"#;
    let position = format!("position: ({}, 0, {})", index % 40, index / 40);
    format!(r#""c{index}": ({preset}, {position}, skinning: Compute, palette: {palette}),"#)
}

/// Returns the frame of a scene that has the given RON fields, a few ticks after its start.
fn generated_frame(scene_fields: &str) -> Result<Frame> {
    let mut world = World::new(&load_generated(scene_fields)?);
    repeat(3, || world.step());
    Ok(Frame::new(&world))
}

/// Waits until the GPU has finished all that was submitted.
fn wait_for(device: &wgpu::Device) {
    device
        .poll(wgpu::PollType::wait_indefinitely())
        .expect("the device is there");
}
