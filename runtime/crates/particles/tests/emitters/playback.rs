//! Seeds, restarts and edits of a playing effect.

use feelwright_math::hash;
use feelwright_particles::{Activity, Instance, PoolCopies, Sprite};

use crate::fixture::{NO_ROTATION, TICK, effect, effect_of_two, played};

#[test]
fn the_seed_alone_decides_the_particles() {
    let mut effect = effect("shape: Sphere(radius: 1), turbulence: 3");

    let first = hash(&played(&effect, 60, 90));
    let repeated = hash(&played(&effect, 60, 90));
    effect.seed = 1;
    let reseeded = hash(&played(&effect, 60, 90));

    assert_eq!(first, repeated);
    assert_ne!(first, reseeded);
}

#[test]
fn an_edit_reaches_the_next_particle_and_leaves_the_living() {
    let mut instance = played(&effect("rate: 60, spread: 0, speed: (1, 1)"), 60, 10);

    instance.apply(&effect("rate: 60, spread: 0, speed: (4, 4)"));
    instance.step(TICK);

    let speeds: Vec<f32> = instance.sprites().map(|sprite| sprite.velocity[1]).collect();
    assert_eq!(speeds, [[1.0; 10].as_slice(), &[4.0]].concat());
}

#[test]
fn an_edit_replays_an_effect_that_is_over() {
    let mut instance = played(&effect("rate: 0, bursts: [(count: 5)]"), 60, 200);

    instance.apply(&effect("rate: 0, bursts: [(count: 9)]"));
    instance.step(TICK);

    assert_eq!(instance.tally().alive, 9);
}

/// Restarts an instance, and returns its sprites after one step.
fn replay(instance: &mut Instance, variation: u32, strength: f32) -> Vec<Sprite> {
    instance.restart(variation, strength);
    instance.step(0.1);
    instance.sprites().collect()
}

#[test]
fn each_restart_varies_unless_the_seed_is_locked() {
    let mut effect = effect("rate: 0, bursts: [(count: 10)]");
    effect.waits = true;

    for seed_locked in [false, true] {
        effect.seed_locked = seed_locked;
        let mut instance = Instance::new(&effect);
        assert_eq!(instance.activity(), Activity::Dormant);

        let first = replay(&mut instance, 0, 1.0);
        let second = replay(&mut instance, 1, 1.0);
        let weak = replay(&mut instance, 1, 0.3);

        assert_eq!(first == second, seed_locked, "{first:?} and {second:?}");
        assert_eq!(first.len(), 10);
        assert_eq!(weak.len(), 3);
    }
}

#[test]
fn stepping_and_restarting_never_allocate() {
    let effect = effect_of_two(
        r#"rate: 500, per_metre: 5, bursts: [(time: 1, count: 900)], turbulence: 2, bounce: Plane(),
           gravity: (0, -9, 0), on_death: [(emitter: "two", count: 2)]"#,
        "rate: 0, space: Local",
    );
    let mut instance = Instance::new(&effect);

    let stepping = allocation_counter::measure(|| {
        for tick in 0..400_u16 {
            instance.move_to([f32::from(tick) * 0.1, 1.0, 0.0], NO_ROTATION);
            instance.step(TICK);
            if tick == 200 {
                instance.restart(1, 1.0);
            }
        }
    });

    assert_eq!(stepping.count_total, 0);

    // The result means something only if a pool was full, both pools were in use, and the counter works.
    let stats = instance.tally();
    assert!(stats.dropped > 0, "{stats:?}");
    assert!(stats.alive > 256, "{stats:?}");
    let cloning = allocation_counter::measure(|| drop(instance.clone()));
    assert_ne!(cloning.count_total, 0);
}

#[test]
fn a_large_pool_is_stepped_and_copied_the_same_on_any_number_of_threads() {
    let effect = effect("rate: 1500000, cap: 300000, lifetime: (0.02, 0.3)");
    let play_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let instance = played(&effect, 60, 15);
            let mut copies = PoolCopies::default();
            instance.copy_pool(0, &mut copies);
            assert!(
                copies.sprites(&copies.pools()[0]).eq(instance.sprites()),
                "the copy differs on {threads}"
            );
            instance
        })
    };

    let [alone, shared] = [1, 2].map(play_on);

    let stats = alone.tally();
    assert!(stats.alive > 200_000, "{stats:?}");
    assert!(stats.spawned > stats.alive + 100_000, "{stats:?}");
    assert_eq!(hash(&alone), hash(&shared));
}
