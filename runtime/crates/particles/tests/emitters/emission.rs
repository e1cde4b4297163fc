//! How many particles spawn, and when.

use feelwright_math::hash;
use feelwright_particles::{Activity, Instance};

use crate::fixture::{NO_ROTATION, TICK, assert_near, effect, effect_of_two, played, played_moving};

/// Asserts that the sprites lie along an axis at equal intervals.
#[track_caller]
fn assert_evenly_spaced(instance: &Instance, axis: usize, spacing: f32) {
    let mut coordinates: Vec<f32> = instance.sprites().map(|sprite| sprite.position[axis]).collect();
    coordinates.sort_by(f32::total_cmp);
    for pair in coordinates.windows(2) {
        assert_near(pair[1] - pair[0], spacing, 1e-3);
    }
}

#[test]
fn births_are_spread_through_the_tick() {
    let effect = effect("rate: 600, spread: 0, speed: (60, 60)");

    let instance = played(&effect, 60, 6);

    assert_eq!(instance.sprites().count(), 60);
    assert_evenly_spaced(&instance, 1, 0.1);
}

#[test]
fn a_burst_over_the_cap_is_counted_then_drains_then_sleeps() {
    let effect = effect("rate: 0, bursts: [(time: 0.1, count: 300)]");

    let before_burst = played(&effect, 60, 6);
    assert_eq!(before_burst.activity(), Activity::Emitting);
    assert_eq!(before_burst.tally().alive, 0);

    let after_burst = played(&effect, 60, 7);
    assert_eq!(after_burst.activity(), Activity::Draining);
    assert_eq!(after_burst.tally().alive, 256);
    assert_eq!(after_burst.tally().dropped, 44);

    // Once the effect is dormant, further steps change nothing.
    let finished = played(&effect, 60, 100);
    assert_eq!(finished.activity(), Activity::Dormant);
    assert_eq!(hash(&finished), hash(&played(&effect, 60, 200)));
}

#[test]
fn a_rate_runs_from_its_delay_for_its_duration() {
    let effect = effect("rate: 100, delay: 0.25, duration: 0.5");

    let spawned = [15, 30, 45, 60].map(|ticks| played(&effect, 60, ticks).tally().spawned);

    assert_eq!(spawned, [0, 25, 50, 50]);
    assert_eq!(played(&effect, 60, 45).activity(), Activity::Draining);
}

#[test]
fn a_moving_emitter_leaves_an_even_line_by_time_or_by_distance() {
    for emission in ["rate: 600", "rate: 0, per_metre: 10"] {
        let effect = effect(&format!("{emission}, speed: (0, 0), lifetime: (5, 5), cap: 1000"));

        let instance = played_moving(&effect, 60.0, 60);

        let count = instance.sprites().count();
        assert!(count.abs_diff(600) <= 1, "{count} particles with {emission}");
        assert_evenly_spaced(&instance, 0, 0.1);
    }
}

#[test]
fn a_teleport_spawns_nothing_by_distance() {
    let mut instance = played_moving(&effect("rate: 0, per_metre: 10"), 0.0, 60);

    instance.jump_to([100.0, 0.0, 0.0], NO_ROTATION);
    instance.step(TICK);

    assert_eq!(instance.tally().spawned, 0);
}

#[test]
fn sub_emitters_spawn_where_and_when_their_parent_dies_at_any_tick_rate() {
    let effect = effect_of_two(
        r#"rate: 0, bursts: [(count: 2)], spread: 0, speed: (10, 10), lifetime: (0.51, 0.51),
           on_death: [(emitter: "two", count: 4)]"#,
        "rate: 0, speed: (0, 0), inherit: 0.1",
    );

    for tick_rate in [30, 60, 144] {
        let instance = played(&effect, tick_rate, tick_rate);

        assert_eq!(instance.tally().alive, 8, "at {tick_rate} Hz");
        assert_eq!(instance.activity(), Activity::Draining, "at {tick_rate} Hz");
        // The parents die 5.1 m up, and their children rise at 1 m/s for the rest of the second.
        for sprite in instance.sprites() {
            assert_near(sprite.position[1], 5.59, 1e-3);
            assert_near(sprite.age, 0.49, 1e-4);
        }
    }
}

#[test]
fn a_sub_emitter_with_an_unknown_name_is_reported() {
    let mut effect = effect_of_two(r#"on_death: [(emitter: "two", count: 4)]"#, "rate: 0");
    assert_eq!(effect.check(), []);

    effect.emitters.get_mut("one").unwrap().on_death[0].emitter = "tow".to_owned();

    let findings = effect.check();
    assert!(findings[0].message.contains("tow"), "{findings:?}");
}

#[test]
fn far_effects_thin_out_and_then_hide() {
    let effect = effect("rate: 200, bursts: [(count: 40)]");

    // By default an effect thins beyond 50 m, and is hidden beyond 150 m.
    for (distance, spawned, is_drawn) in [(49.0, 240, true), (51.0, 12, true), (151.0, 12, false)] {
        let mut instance = Instance::new(&effect);
        instance.set_viewer(Some([distance, 0.0, 0.0]));
        for _ in 0..60 {
            instance.step(TICK);
        }

        assert_eq!(instance.tally().spawned, spawned, "at {distance} m");
        assert_eq!(instance.sprites().count() > 0, is_drawn, "at {distance} m");
    }
}

#[test]
fn effects_share_a_budget_and_count_what_it_drops() {
    let effect = effect("rate: 0, bursts: [(count: 100)]");
    let mut first = Instance::new(&effect);
    let mut second = Instance::new(&effect);
    let mut budget_left = 130;

    first.step_within(TICK, &mut budget_left);
    second.step_within(TICK, &mut budget_left);

    assert_eq!(first.tally().alive, 100);
    assert_eq!(first.tally().dropped, 0);
    assert_eq!(second.tally().alive, 30);
    assert_eq!(second.tally().dropped, 70);
    assert_eq!(budget_left, 0);

    // Particles return to the budget when they die.
    first.step_within(2.0, &mut budget_left);
    second.step_within(2.0, &mut budget_left);

    assert_eq!(budget_left, 130);
}
