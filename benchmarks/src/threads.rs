//! Shows what a second thread gains on an idle machine, and what it costs when another program has the second core.

use std::sync::atomic::{AtomicBool, Ordering};

use scenes::{Run, Scene, SceneName};

use crate::Result;
use crate::engine::Feelwright;
use crate::timing::with_threads;
use crate::walkers::{self, FeelwrightWalkers};

const REPEATS: usize = 3;

pub fn run() -> Result {
    for name in [
        SceneName::Pyramid,
        SceneName::Pile,
        SceneName::Chains,
        SceneName::Ragdolls,
        SceneName::Terrain,
    ] {
        let scene = name.scene();
        compare(&name.label(), &|| Feelwright::measure(&scene));
    }
    for (name, columns) in [("50 cubes", 10), ("500 cubes", 100)] {
        let scene = Scene::columns(columns);
        compare(name, &|| Feelwright::measure(&scene));
    }

    // These walkers have the playground's animation graph too.
    let scene = SceneName::Walkers.scene();
    let settings = walkers::settings(&scene, "presets/characters/player.ron")?;
    compare("500 characters", &|| {
        Run::measure_walkers(&mut FeelwrightWalkers::new(&settings), &scene)
    });
    Ok(())
}

fn compare(name: &str, measure: &(dyn Fn() -> Run + Sync)) {
    let mut idle = [Run::default(), Run::default()];
    let mut busy_milliseconds = [0.0; 2];
    for _ in 0..REPEATS {
        for (index, threads) in [1, 2].into_iter().enumerate() {
            idle[index].keep_fastest(with_threads(threads, measure));

            // Being interrupted is the point here, so every step counts as it was, and not only its shortest time.
            let run = with_other_cores_busy(|| with_threads(threads, measure));
            busy_milliseconds[index] += run.mean_milliseconds();
        }
    }

    let [one, two] = idle.map(|run| run.mean_milliseconds());
    println!(
        "  {name:15}one thread {one:.3} ms, two {two:.3} ms: {:.2} times as fast; {:.2} with the other core busy",
        one / two,
        busy_milliseconds[0] / busy_milliseconds[1]
    );
}

/// Does some work while all the machine's cores but one have something else to do.
fn with_other_cores_busy<R>(work: impl FnOnce() -> R) -> R {
    let is_done = AtomicBool::new(false);
    let cores = std::thread::available_parallelism().map_or(2, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..cores {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    })
}
