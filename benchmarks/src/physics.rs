//! Times the physics: by phase, by size, asleep, and taking a snapshot.

use std::cell::RefCell;
use std::time::Instant;

use feelwright_runtime::physics::State;
use scenes::{Engine, Run, STEP_SECONDS, STEPS, Scene, SceneName};

use crate::Result;
use crate::engine::Feelwright;
use crate::timing::{best_seconds, repeat, with_threads};

/// The number of times that each scene is run. The least time of each step is kept.
pub const REPEATS: usize = 3;

/// Shows how a step's time divides between its phases.
pub fn phases() -> Result {
    use SceneName::{Chains, Pile, Pyramid, Ragdolls, Terrain};
    for name in [Pyramid, Pile, Chains, Ragdolls, Terrain] {
        for threads in [1, 2] {
            time_phases(&name.label(), &name.scene(), threads);
        }
    }
    Ok(())
}

fn time_phases(name: &str, scene: &Scene, threads: usize) {
    const PHASES: usize = 4;

    // Keep the least seconds of each phase of each step.
    let mut best_by_step = vec![[f64::MAX; PHASES]; STEPS];
    for _ in 0..REPEATS {
        let mut engine = Feelwright::new(scene);
        with_threads(threads, || {
            for best in &mut best_by_step {
                // The observer is called as each phase ends, which is when the next begins.
                let mut phase_start = Instant::now();
                engine.world.step_observed(STEP_SECONDS, &mut |phase| {
                    let start = std::mem::replace(&mut phase_start, Instant::now());
                    best[phase as usize] = best[phase as usize].min(start.elapsed().as_secs_f64());
                });
            }
        });
    }

    let mean_milliseconds =
        |phase: usize| best_by_step.iter().map(|best| best[phase]).sum::<f64>() * 1e3 / STEPS as f64;
    let [broad, narrow, solver, rest] = std::array::from_fn(mean_milliseconds);
    println!(
        "  {name:9}threads {threads}: broad {broad:.3}, narrow {narrow:.3}, solver {solver:.3}, the rest {rest:.3} ms"
    );
}

/// A pile of one size, and what it costs.
struct PileCost {
    scene: Scene,
    run: Run,
    peak_megabytes: f64,
    /// The number of pairs that touch after the last step.
    touching_pairs: f64,
}

impl PileCost {
    fn new(width: u16, depth: u16) -> Self {
        Self {
            scene: Scene::pile(width, depth),
            run: Run::default(),
            peak_megabytes: 0.0,
            touching_pairs: 0.0,
        }
    }

    fn measure(&mut self) {
        let allocations = allocation_counter::measure(|| {
            let mut engine = Feelwright::new(&self.scene);
            self.run.keep_fastest(Run::measure(&mut engine, &self.scene));
            self.touching_pairs = engine.world.totals().touching.into();
        });
        self.peak_megabytes = allocations.bytes_max as f64 / 1e6;
    }
}

/// Shows how time and memory grow with ten times the bodies.
pub fn scaling() -> Result {
    let mut small = PileCost::new(10, 10);
    let mut large = PileCost::new(25, 40);
    for _ in 0..REPEATS {
        small.measure();
        large.measure();
    }

    for (count, pile) in [("1,000", &small), ("10,000", &large)] {
        let time = pile.run.mean_milliseconds();
        let memory = pile.peak_megabytes;
        let touching = pile.touching_pairs;
        println!("  a pile of {count}: {time:.3} ms, {memory:.1} MB at most, {touching} pairs touching at the end");
    }

    let time = large.run.mean_milliseconds() / small.run.mean_milliseconds();
    let memory = large.peak_megabytes / small.peak_megabytes;
    let touching = large.touching_pairs / small.touching_pairs;
    println!("  {time:.1} times the time, {memory:.1} times the memory, {touching:.1} times the pairs");
    Ok(())
}

/// Compares the step of a sleeping scene with that of the same scene kept awake.
pub fn sleep() -> Result {
    const SETTLING_STEPS: usize = 120;
    const STEPS_PER_SAMPLE: usize = 20;

    // The default solver allows sleep.
    let mut sleepless = Feelwright::new(&Scene::columns(100));
    let mut sleeping = Feelwright::new(&Scene::columns(100));
    sleeping.world.set_solver(&Default::default());
    for _ in 0..SETTLING_STEPS {
        sleepless.step();
        sleeping.step();
    }
    let still_awake = sleeping.world.totals().awake;

    let mut step_sleepless = || repeat(STEPS_PER_SAMPLE, || sleepless.step());
    let mut step_sleeping = || repeat(STEPS_PER_SAMPLE, || sleeping.step());
    let seconds = best_seconds(50, [&mut step_sleepless, &mut step_sleeping]);

    let [awake, asleep] = seconds.map(|seconds| seconds / STEPS_PER_SAMPLE as f64 * 1e6);
    println!(
        "  500 cubes awake {awake:.1} µs, asleep {asleep:.3} µs ({still_awake} awake): {:.3}%",
        asleep / awake * 100.0
    );
    Ok(())
}

/// Compares the time of a snapshot into a reused buffer with that of a step, halfway through the pile's run.
pub fn snapshot() -> Result {
    let mut engine = Feelwright::new(&Scene::pile(20, 20));
    repeat(STEPS / 2, || engine.step());

    // The first snapshot allocates all that it holds, which gives its size.
    let mut snapshot = State::default();
    let bytes = allocation_counter::measure(|| snapshot = engine.world.state().clone()).bytes_total;

    // Both workloads need the world, and they take turns.
    let engine = RefCell::new(engine);
    let mut step = || engine.borrow_mut().step();
    let mut take_snapshot = || snapshot.clone_from(engine.borrow().world.state());
    let [step_seconds, snapshot_seconds] = best_seconds(100, [&mut step, &mut take_snapshot]);

    println!(
        "  pile: {:.3} ms, {:.3} of a step; {:.2} MB",
        snapshot_seconds * 1e3,
        snapshot_seconds / step_seconds,
        bytes as f64 / 1e6
    );
    Ok(())
}
