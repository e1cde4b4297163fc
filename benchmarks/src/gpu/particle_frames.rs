//! Times all that a game's CPU pays for its particles in one frame, beside a bare integration loop.

use std::hint::black_box;

use feelwright_render::View;
use feelwright_render::wgpu_30::Pass;
use feelwright_runtime::{Frame, World};

use super::{GpuBench, PARTICLES, SIZE, sheet_camera, wait_for};
use crate::Result;
use crate::particles::{BareParticles, WARM_UP_STEPS};
use crate::samples::load_generated;
use crate::timing::{elapsed_seconds, repeat, with_threads};

/// An emitter with random births, gravity and drag, and with colour and size over life. It fills the picture.
const EMITTER: &str = "lifetime: (1, 3), shape: Box(size: (19.2, 10.8, 1)), gravity: (0, -1, 0), drag: 0.6,
    size: (0.03, 0.05), angle: (0, 360), spin: (-90, 90),
    size_over_life: [(at: 0, value: 0.5), (at: 0.2, value: 1.2), (at: 1, value: 0.6)],
    color_over_life: [
        (at: 0, color: (1, 0.9, 0.5, 0)), (at: 0.1, color: (1, 0.6, 0.2, 1)), (at: 1, color: (0.3, 0.3, 0.3, 0)),
    ]";

const THREAD_COUNTS: [usize; 4] = [1, 2, 4, 8];
/// A frame's CPU time varies more than its GPU time, so it is repeated this many times as often.
const FRAMES_PER_REPEAT: usize = 4;
/// The number of further steps that the baseline takes after each frame.
const BACK_TO_BACK_STEPS: usize = 10;

/// The milliseconds that one frame took.
#[derive(Clone, Copy, Default)]
struct FrameCost {
    step_ms: f64,
    capture_ms: f64,
    /// The CPU's time to prepare, upload and submit the picture.
    draw_ms: f64,
    /// The GPU's time to work out and draw the particles.
    gpu_ms: f32,
    upload_bytes: u64,
}

impl FrameCost {
    fn cpu_ms(&self) -> f64 {
        self.step_ms + self.capture_ms + self.draw_ms
    }
}

/// The least milliseconds of a step of the baseline.
struct BareCost {
    /// The step comes a frame after the last, as a game's does, and so finds little in the processor's cache.
    once_a_frame_ms: f64,
    /// The step comes straight after others.
    back_to_back_ms: f64,
}

impl GpuBench {
    /// Times a step, a capture and a picture, with particles that need no sorting and with particles that do.
    pub(super) fn particle_frames(&mut self) -> Result {
        let count = PARTICLES / self.load_divisor;
        let mut baseline = BareParticles::new(count as usize);
        let core_count = std::thread::available_parallelism()?.get();

        for blending in ["Additive", "Alpha"] {
            // A particle lives for two seconds on average.
            let emitter = format!("rate: {}, cap: {}, blending: {blending}", count / 2, count + count / 10);
            let scene = format!(r#"effects: {{"e": (emitters: {{"e": ({emitter}, {EMITTER})}})}}"#);
            let mut world = World::new(&load_generated(&scene)?);
            repeat(WARM_UP_STEPS, || world.step());

            for threads in THREAD_COUNTS.into_iter().filter(|&threads| threads <= core_count) {
                let (cost, bare) = with_threads(threads, || self.best_frame(&mut world, &mut baseline));
                println!(
                    "  {} particles, {blending}, threads {threads}: {:.1} MB sent, {:.2} ms of GPU",
                    world.sprites().count(),
                    cost.upload_bytes as f64 / 1e6,
                    cost.gpu_ms
                );
                println!(
                    "    step {:.2} + capture {:.2} + upload {:.2} = {:.2} ms",
                    cost.step_ms,
                    cost.capture_ms,
                    cost.draw_ms,
                    cost.cpu_ms()
                );
                println!(
                    "    the bare loop on one, once a frame, {:.2} ms: {:.1} times; back to back, {:.2} ms: {:.1} times",
                    bare.once_a_frame_ms,
                    cost.cpu_ms() / bare.once_a_frame_ms,
                    bare.back_to_back_ms,
                    cost.cpu_ms() / bare.back_to_back_ms
                );
            }
        }
        Ok(())
    }

    /// Plays some frames in turn with the baseline. Returns the cheapest frame, and the baseline's least times.
    fn best_frame(&mut self, world: &mut World, baseline: &mut BareParticles) -> (FrameCost, BareCost) {
        let texture = self.renderer.texture(SIZE);
        let mut frame = Frame::new(world);
        let mut view = View::default();
        view.camera = sheet_camera();
        view.blend = 0.5;

        let mut best = FrameCost {
            step_ms: f64::MAX,
            ..FrameCost::default()
        };
        let mut best_gpu_ms = f32::MAX;
        let mut bare = BareCost {
            once_a_frame_ms: f64::MAX,
            back_to_back_ms: f64::MAX,
        };
        for _ in 0..self.repeats * FRAMES_PER_REPEAT {
            let mut cost = FrameCost {
                step_ms: elapsed_seconds(|| world.step()) * 1e3,
                capture_ms: elapsed_seconds(|| frame.capture(world)) * 1e3,
                ..FrameCost::default()
            };
            let draw = || cost.upload_bytes = self.renderer.draw(&frame, &view, &texture).upload_bytes;
            cost.draw_ms = elapsed_seconds(draw) * 1e3;
            if cost.cpu_ms() < best.cpu_ms() {
                best = cost;
            }

            wait_for(&self.device);
            let timings = self.renderer.timings().expect("the picture is done");
            best_gpu_ms = best_gpu_ms.min(timings.milliseconds(Pass::Particles));

            let mut time_baseline = || elapsed_seconds(|| black_box(&mut *baseline).step()) * 1e3;
            bare.once_a_frame_ms = bare.once_a_frame_ms.min(time_baseline());
            for _ in 0..BACK_TO_BACK_STEPS {
                bare.back_to_back_ms = bare.back_to_back_ms.min(time_baseline());
            }
        }
        best.gpu_ms = best_gpu_ms;
        (best, bare)
    }
}
