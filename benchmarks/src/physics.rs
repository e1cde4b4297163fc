//! The physics benchmarks.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use feelwright_runtime::physics::State;
use scenes::{Engine, Run, SECONDS, STEPS, Scene};

use crate::Outcome;
use crate::engine::Ours;
use crate::timing::{on_threads, race};

const REPEATS: usize = 5;

fn scenes() -> impl Iterator<Item = (&'static str, Scene)> {
    Scene::NAMES
        .into_iter()
        .filter_map(|name| Some((name, Scene::named(name)?)))
}

/// They are a program of their own, because only they are built for this very processor.
fn build_peers() -> std::io::Result<PathBuf> {
    let (here, target) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        std::env::current_exe()?.with_file_name("native"),
    );
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo
        .current_dir(here)
        .args([
            "build",
            "--quiet",
            "--package",
            "peers",
            "--profile",
            "peers",
            "--target-dir",
        ])
        .arg(&target);
    match cargo
        .env("RUSTFLAGS", "-C target-cpu=native")
        .env("CFLAGS", "-O3 -DNDEBUG -march=native")
        .status()?
        .success()
    {
        true => Ok(target.join("peers").join("peers")),
        false => Err(std::io::Error::other("the peers could not be built")),
    }
}

pub fn peers() -> Outcome {
    let program = build_peers()?;
    for (name, scene) in scenes() {
        let mut runs = ["feelwright", "rapier", "box3d"].map(|engine| (engine, Run::default()));
        for _ in 0..REPEATS {
            runs[0].1.merge(Ours::run(&scene));
            for (engine, run) in &mut runs[1..] {
                run.merge(String::from_utf8(Command::new(&program).args([*engine, name]).output()?.stdout)?.parse()?);
            }
        }
        for (engine, run) in &runs {
            let quality = match name {
                "pyramid" => format!("top drifts {:.0} mm, sinks {:.0} mm", run.drift * 1e3, run.sink * 1e3),
                "chains" => format!("widest joint gap {:.0} mm", run.gap * 1e3),
                _ => String::new(),
            };
            println!("  {name:8}{engine:11}{:7.3} ms a step  {quality}", run.milliseconds());
        }
        let [ours, rapier, box3d] = runs.map(|(_, run)| run.milliseconds());
        println!("  {name:8}{:.2} of the faster peer", ours / rapier.min(box3d));
    }
    Ok(())
}

pub fn phases() -> Outcome {
    for ((name, scene), threads) in scenes().map(|it| (it, 1)).chain([(("pile", Scene::pile(20, 20)), 2)]) {
        let mut least = vec![[f64::MAX; 4]; STEPS];
        for mut ours in (0..REPEATS).map(|_| Ours::new(&scene)) {
            let step = |least: &mut [f64; 4]| {
                let mut last = Instant::now();
                ours.world.step_observed(SECONDS, &mut |phase| {
                    let spent = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
                    least[phase as usize] = least[phase as usize].min(spent);
                });
            };
            on_threads(threads, || least.iter_mut().for_each(step));
        }
        let [broad, narrow, solver, rest] =
            [0, 1, 2, 3].map(|phase| least.iter().map(|it| it[phase]).sum::<f64>() * 1e3 / STEPS as f64);
        println!(
            "  {name:8}threads {threads}: broad {broad:.3}, narrow {narrow:.3}, solver {solver:.3}, the rest {rest:.3} ms"
        );
    }
    Ok(())
}

pub fn threads() -> Outcome {
    for (name, scene) in scenes().chain([("50 cubes", Scene::columns(10)), ("500 cubes", Scene::columns(100))]) {
        let (mut runs, mut pair) = ([1, 2].map(|threads| (threads, Run::default())), Run::default());
        for _ in 0..REPEATS {
            runs.iter_mut()
                .for_each(|(threads, run)| run.merge(on_threads(*threads, || Ours::run(&scene))));
            // Two worlds that share nothing show the most that this machine's second thread can give.
            let alone = || on_threads(1, || Ours::run(&scene));
            pair.merge(std::thread::scope(|scope| (scope.spawn(alone), alone()).1));
        }
        let ([one, two], pair) = (runs.map(|(_, run)| run.milliseconds()), pair.milliseconds());
        println!(
            "  {name:10}one thread {one:.3} ms, two {two:.3} ms: {:.2} times as fast, of a possible {:.2}",
            one / two,
            2.0 * one / pair
        );
    }
    Ok(())
}

pub fn scaling() -> Outcome {
    let mut piles = [(10, 10), (25, 40)].map(|(width, depth)| (Scene::pile(width, depth), Run::default(), 0, 0));
    for _ in 0..REPEATS {
        for (scene, run, bytes, touching) in &mut piles {
            let whole = || {
                let mut ours = Ours::new(scene);
                run.merge(Run::of(&mut ours, scene));
                *touching = ours.world.totals().touching;
            };
            *bytes = allocation_counter::measure(whole).bytes_max;
        }
    }
    let [small, large] =
        piles.map(|(_, run, bytes, touching)| [run.milliseconds(), bytes as f64 / 1e6, touching.into()]);
    for (count, [time, memory, touching]) in [("1,000", small), ("10,000", large)] {
        println!("  a pile of {count}: {time:.3} ms, {memory:.1} MB at most, {touching} pairs touching at the end");
    }
    let [time, memory, touching] = [0, 1, 2].map(|it| large[it] / small[it]);
    println!("  {time:.1} times the time, {memory:.1} times the memory, {touching:.1} times the pairs");
    Ok(())
}

pub fn sleep() -> Outcome {
    let [mut awake, mut asleep] = [(); 2].map(|()| Ours::new(&Scene::columns(100)));
    asleep.world.set_solver(&Default::default());
    (0..120).for_each(|_| [&mut awake, &mut asleep].into_iter().for_each(Engine::step));
    let still_awake = asleep.world.totals().awake;
    let [awake, asleep] = race(
        50,
        [&mut || (0..20).for_each(|_| awake.step()), &mut || {
            (0..20).for_each(|_| asleep.step())
        }],
    )
    .map(|it| it / 20.0 * 1e6);
    println!(
        "  500 cubes awake {awake:.1} µs, asleep {asleep:.3} µs ({still_awake} awake): {:.3}%",
        asleep / awake * 100.0
    );
    Ok(())
}

pub fn snapshot() -> Outcome {
    let (mut ours, mut copy) = (Ours::new(&Scene::pile(20, 20)), State::default());
    (0..STEPS / 2).for_each(|_| ours.step());
    let bytes = allocation_counter::measure(|| copy = ours.world.state().clone()).bytes_total;
    let ours = std::cell::RefCell::new(ours);
    let [step, taking] = race(
        100,
        [&mut || ours.borrow_mut().step(), &mut || {
            copy.clone_from(ours.borrow().world.state())
        }],
    );
    println!(
        "  pile: {:.3} ms, {:.3} of a step; {:.2} MB",
        taking * 1e3,
        taking / step,
        bytes as f64 / 1e6
    );
    Ok(())
}
