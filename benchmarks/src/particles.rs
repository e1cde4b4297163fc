//! A million particles, beside a bare loop.

use std::hint::black_box;

use feelwright_runtime::params::Span;
use feelwright_runtime::particles::{Effect, Emitter, Instance};
use scenes::SECONDS;

use crate::Outcome;
use crate::timing::{on_threads, race};

const COUNT: usize = 1_000_000;

/// One list for each number, and no births or deaths.
fn bare(axes: &mut [[Vec<f32>; 2]; 3], ages: &mut [f32]) {
    for ([positions, velocities], pull) in axes.iter_mut().zip([0.0, -9.81, 0.0]) {
        for (position, velocity) in positions.iter_mut().zip(velocities) {
            *velocity = *velocity * 0.99 + pull * SECONDS;
            *position += *velocity * SECONDS;
        }
    }
    ages.iter_mut().for_each(|age| *age += SECONDS);
}

pub fn million() -> Outcome {
    let (mut effect, mut emitter) = (Effect::default(), Emitter::default());
    (emitter.rate, emitter.cap, emitter.lifetime) = (COUNT as f32 / 2.0, 1_100_000, Span(1.0, 3.0));
    (emitter.gravity, emitter.drag) = ([0.0, -9.81, 0.0], 0.6);
    effect.emitters.insert("all", emitter);
    let mut instance = Instance::new(&effect);
    (0..200).for_each(|_| instance.step(SECONDS));
    let (mut axes, mut ages) = ([(); 3].map(|()| [vec![0.0; COUNT], vec![1.0; COUNT]]), vec![0.0; COUNT]);
    for threads in [1, 2] {
        let [ours, bare] = on_threads(threads, || {
            race(
                20,
                [&mut || (0..5).for_each(|_| instance.step(SECONDS)), &mut || {
                    (0..5).for_each(|_| bare(black_box(&mut axes), &mut ages))
                }],
            )
        });
        let (alive, [ours, bare]) = (instance.tally().alive, [ours, bare].map(|it| it / 5.0 * 1e3));
        println!(
            "  {alive} alive, threads {threads}: {ours:.2} ms a step; the bare loop on one, {bare:.2} ms: {:.2} times",
            ours / bare
        );
    }
    Ok(())
}
