//! What emitters do, measured from their sprites.

use feelwright_math::hash;
use feelwright_params::{Declared, Library, Memory, Param};
use feelwright_particles::*;

fn effect(emitter: &str) -> Effect {
    let mut files = Memory::default();
    files.insert("effect.ron", format!(r#"Effect(emitters: {{"one": ({emitter})}})"#).into_bytes());
    let loaded = Library::new(files).load("effect.ron".as_ref(), Effect::record()).unwrap();
    assert_eq!(loaded.problems, []);
    Effect::from_value(&loaded.value).unwrap()
}

fn played(effect: &Effect, tick_rate: u32, ticks: u32) -> Instance {
    let mut instance = Instance::new(effect);
    (0..ticks).for_each(|_| instance.step(1.0 / tick_rate as f32));
    instance
}

#[test]
fn count_and_reach_do_not_depend_on_the_tick_rate() {
    let effect = effect("rate: 7, spread: 0, speed: (5, 5), lifetime: (20, 20), drag: 2, gravity: (0, -1, 0)");
    for tick_rate in [30, 60, 144] {
        let instance = played(&effect, tick_rate, tick_rate * 10);
        assert_eq!(instance.tally().spawned, 70);
        for sprite in instance.sprites() {
            let exact = 2.75 * (1.0 - (-2.0 * sprite.age).exp()) - 0.5 * sprite.age;
            assert!((sprite.position[1] - exact).abs() < 1e-3, "{sprite:?} at {tick_rate} Hz is not at {exact}");
        }
    }
}

#[test]
fn births_are_spread_through_the_tick() {
    let instance = played(&effect("rate: 600, spread: 0, speed: (60, 60)"), 60, 6);
    let mut heights: Vec<_> = instance.sprites().map(|sprite| sprite.position[1]).collect();
    heights.sort_by(f32::total_cmp);
    assert_eq!(heights.len(), 60);
    assert!(heights.windows(2).all(|pair| (pair[1] - pair[0] - 0.1).abs() < 1e-3), "{heights:?}");
}

#[test]
fn a_burst_over_the_cap_is_counted_then_drains_then_sleeps() {
    let effect = effect("rate: 0, bursts: [(time: 0.1, count: 300)]");
    let after = |ticks| played(&effect, 60, ticks);
    assert_eq!((after(6).activity(), after(6).tally().alive), (Activity::Emitting, 0));
    assert_eq!((after(7).activity(), after(7).tally().alive, after(7).tally().dropped), (Activity::Draining, 256, 44));
    assert_eq!(after(100).activity(), Activity::Dormant);
    assert_eq!(hash(&after(100)), hash(&after(200)));
}

#[test]
fn a_rate_runs_from_its_delay_for_its_duration() {
    let effect = effect("rate: 100, delay: 0.25, duration: 0.5");
    assert_eq!([15, 30, 45, 60].map(|ticks| played(&effect, 60, ticks).tally().spawned), [0, 25, 50, 50]);
    assert_eq!(played(&effect, 60, 45).activity(), Activity::Draining);
}

#[test]
fn the_seed_alone_decides_the_particles() {
    let mut effect = effect("shape: Sphere(radius: 1), turbulence: 3");
    let first = hash(&played(&effect, 60, 90));
    assert_eq!(first, hash(&played(&effect, 60, 90)));
    effect.seed = 1;
    assert_ne!(first, hash(&played(&effect, 60, 90)));
}

#[test]
fn an_edit_reaches_the_next_particle_and_leaves_the_living() {
    let mut instance = played(&effect("rate: 60, spread: 0, speed: (1, 1)"), 60, 10);
    instance.replace(&effect("rate: 60, spread: 0, speed: (4, 4)"));
    instance.step(1.0 / 60.0);
    let speeds: Vec<_> = instance.sprites().map(|sprite| sprite.velocity[1]).collect();
    assert_eq!(speeds, [[1.0; 10].as_slice(), &[4.0]].concat());
}

#[test]
fn an_edit_replays_an_effect_that_is_over() {
    let mut instance = played(&effect("rate: 0, bursts: [(count: 5)]"), 60, 200);
    instance.replace(&effect("rate: 0, bursts: [(count: 9)]"));
    instance.step(1.0 / 60.0);
    assert_eq!(instance.tally().alive, 9);
}

#[test]
fn colour_and_size_follow_their_keys_in_any_order() {
    let effect = effect(
        "rate: 0, bursts: [(count: 1)], lifetime: (1, 1), size: (2, 2), size_over_life: [(at: 1, value: 3), (at: 0)],
         color_over_life: [(at: 0.25, color: (1, 0, 0, 1)), (at: 0.75, color: (0, 0, 1, 0))]",
    );
    let sprite = played(&effect, 64, 32).sprites().next().unwrap();
    assert_eq!((sprite.size, sprite.color, sprite.remaining), (4.0, [0.5, 0.0, 0.5, 0.5], 0.5));
}
