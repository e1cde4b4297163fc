//! Times the physics: against its peers, by phase, by thread count, by size, asleep, and taking a snapshot.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use feelwright_runtime::physics::State;
use scenes::{Engine, Run, STEP_SECONDS, STEPS, Scene};

use crate::engine::Feelwright;
use crate::timing::{best_seconds, repeat, with_threads};
use crate::{Result, cargo};

/// The number of times that each scene is run. The least time of each step is kept.
const REPEATS: usize = 5;

/// Returns the scenes on which the engines are compared, with their names.
fn standard_scenes() -> impl Iterator<Item = (&'static str, Scene)> {
    Scene::NAMES
        .into_iter()
        .filter_map(|name| Some((name, Scene::named(name)?)))
}

/// Compares the speed and the accuracy of Feelwright, Rapier and Box3D.
pub fn peers() -> Result {
    let program = build_peers()?;
    for (name, scene) in standard_scenes() {
        // The engines take turns, so that a slow spell of the machine falls on them all.
        let mut ours = Run::default();
        let mut rapier = Run::default();
        let mut box3d = Run::default();
        for _ in 0..REPEATS {
            ours.keep_fastest(Feelwright::measure(&scene));
            rapier.keep_fastest(measure_peer(&program, "rapier", name)?);
            box3d.keep_fastest(measure_peer(&program, "box3d", name)?);
        }

        for (engine, run) in [("feelwright", &ours), ("rapier", &rapier), ("box3d", &box3d)] {
            let accuracy = describe_accuracy(name, run);
            println!(
                "  {name:8}{engine:11}{:7.3} ms a step  {accuracy}",
                run.mean_milliseconds()
            );
        }
        let faster_peer = rapier.mean_milliseconds().min(box3d.mean_milliseconds());
        println!(
            "  {name:8}{:.2} of the faster peer",
            ours.mean_milliseconds() / faster_peer
        );
    }
    Ok(())
}

/// Builds the peers, and returns the path of their program. It is a program of its own, because only the peers are
/// built for this very processor.
fn build_peers() -> std::io::Result<PathBuf> {
    let target_folder = std::env::current_exe()?.with_file_name("native");
    let status = cargo()
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--quiet", "--package", "peers", "--profile", "peers"])
        .arg("--target-dir")
        .arg(&target_folder)
        .env("RUSTFLAGS", "-C target-cpu=native")
        .env("CFLAGS", "-O3 -DNDEBUG -march=native")
        .status()?;
    if !status.success() {
        return Err(std::io::Error::other("the peers could not be built"));
    }
    Ok(target_folder.join("peers").join("peers"))
}

fn measure_peer(program: &Path, engine: &str, scene: &str) -> Result<Run> {
    let output = Command::new(program).args([engine, scene]).output()?;
    Ok(String::from_utf8(output.stdout)?.parse()?)
}

/// Returns the measure of accuracy that means something in a scene. A pile has none.
fn describe_accuracy(scene: &str, run: &Run) -> String {
    match scene {
        "pyramid" => format!(
            "top drifts {:.0} mm, sinks {:.0} mm",
            run.horizontal_drift * 1e3,
            run.vertical_sag * 1e3
        ),
        "chains" => format!("widest joint gap {:.0} mm", run.max_joint_gap * 1e3),
        _ => String::new(),
    }
}

/// Shows how a step's time divides between its phases.
pub fn phases() -> Result {
    for (name, scene) in standard_scenes() {
        time_phases(name, &scene, 1);
    }
    time_phases("pile", &Scene::pile(20, 20), 2);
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
        "  {name:8}threads {threads}: broad {broad:.3}, narrow {narrow:.3}, solver {solver:.3}, the rest {rest:.3} ms"
    );
}

/// Shows what a second thread gains, beside the most that it could gain on this machine.
pub fn threads() -> Result {
    let small_scenes = [("50 cubes", Scene::columns(10)), ("500 cubes", Scene::columns(100))];
    for (name, scene) in standard_scenes().chain(small_scenes) {
        let measure_on = |threads| with_threads(threads, || Feelwright::measure(&scene));
        let mut one_thread = Run::default();
        let mut two_threads = Run::default();
        let mut beside_a_twin = Run::default();
        for _ in 0..REPEATS {
            one_thread.keep_fastest(measure_on(1));
            two_threads.keep_fastest(measure_on(2));

            // Two worlds that share nothing show the most that this machine's second thread can give.
            let run = std::thread::scope(|scope| {
                scope.spawn(|| measure_on(1));
                measure_on(1)
            });
            beside_a_twin.keep_fastest(run);
        }

        let one = one_thread.mean_milliseconds();
        let two = two_threads.mean_milliseconds();
        println!(
            "  {name:10}one thread {one:.3} ms, two {two:.3} ms: {:.2} times as fast, of a possible {:.2}",
            one / two,
            2.0 * one / beside_a_twin.mean_milliseconds()
        );
    }
    Ok(())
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
