//! Times the step of a million particles, beside a bare integration loop. The `gpu` part times their whole frame.

use std::hint::black_box;

use feelwright_runtime::params::Span;
use feelwright_runtime::particles::{Effect, Emitter, Instance};
use scenes::STEP_SECONDS;

use crate::Result;
use crate::timing::{best_seconds, repeat, with_threads};

const PARTICLES: usize = 1_000_000;
const GRAVITY: [f32; 3] = [0.0, -9.81, 0.0];
/// The number of steps before timing starts. They outlast the longest life, so births and deaths are in balance.
pub const WARM_UP_STEPS: usize = 200;
const STEPS_PER_SAMPLE: usize = 5;
const REPEATS: usize = 20;

/// The baseline: a structure of arrays with gravity and drag, but no births or deaths.
pub struct BareParticles {
    /// For each axis, the particles' positions.
    positions: [Vec<f32>; 3],
    /// For each axis, the particles' velocities.
    velocities: [Vec<f32>; 3],
    ages: Vec<f32>,
}

impl BareParticles {
    pub fn new(count: usize) -> Self {
        Self {
            positions: std::array::from_fn(|_| vec![0.0; count]),
            velocities: std::array::from_fn(|_| vec![1.0; count]),
            ages: vec![0.0; count],
        }
    }

    /// Takes a semi-implicit Euler step.
    pub fn step(&mut self) {
        for (axis, acceleration) in GRAVITY.into_iter().enumerate() {
            for (position, velocity) in self.positions[axis].iter_mut().zip(&mut self.velocities[axis]) {
                *velocity = *velocity * 0.99 + acceleration * STEP_SECONDS;
                *position += *velocity * STEP_SECONDS;
            }
        }
        for age in &mut self.ages {
            *age += STEP_SECONDS;
        }
    }
}

/// Returns an effect that keeps about a million particles alive, each for two seconds on average.
fn effect() -> Effect {
    let mut emitter = Emitter::default();
    emitter.rate = PARTICLES as f32 / 2.0;
    emitter.cap = 1_100_000;
    emitter.lifetime = Span(1.0, 3.0);
    emitter.gravity = GRAVITY;
    emitter.drag = 0.6;

    let mut effect = Effect::default();
    effect.emitters.insert("all", emitter);
    effect
}

pub fn run() -> Result {
    let mut instance = Instance::new(&effect());
    repeat(WARM_UP_STEPS, || instance.step(STEP_SECONDS));
    let mut baseline = BareParticles::new(PARTICLES);

    for threads in [1, 2] {
        let mut step_ours = || repeat(STEPS_PER_SAMPLE, || instance.step(STEP_SECONDS));
        let mut step_baseline = || repeat(STEPS_PER_SAMPLE, || black_box(&mut baseline).step());
        let seconds = with_threads(threads, || best_seconds(REPEATS, [&mut step_ours, &mut step_baseline]));

        let [ours, bare] = seconds.map(|seconds| seconds / STEPS_PER_SAMPLE as f64 * 1e3);
        let alive = instance.tally().alive;
        println!(
            "  {alive} alive, threads {threads}: {ours:.2} ms a step; the bare loop on one, {bare:.2} ms: {:.2} times",
            ours / bare
        );
    }
    Ok(())
}
