//! Starting an effect as if it had been playing for a while.

use feelwright_particles::{Effect, Instance};

use crate::fixture::{NO_ROTATION, TICK, assert_near, effect, played};

fn prewarmed(seconds: f32, fields: &str) -> Effect {
    let mut effect = effect(fields);
    effect.prewarm = seconds;
    effect
}

fn sorted_heights(instance: &Instance) -> Vec<f32> {
    let mut heights: Vec<_> = instance.sprites().map(|sprite| sprite.position[1]).collect();
    heights.sort_by(f32::total_cmp);
    heights
}

#[test]
fn a_prewarmed_effect_is_as_one_that_has_played_for_that_long() {
    // The longer prewarm takes steps of more than a tick.
    let fields = "rate: 7, lifetime: (4.05, 4.05), gravity: (0, -1, 0), drag: 0.5";
    for seconds in [2, 30] {
        let warm = sorted_heights(&played(&prewarmed(seconds as f32, fields), 60, 1));
        let waited = sorted_heights(&played(&effect(fields), 60, 60 * seconds + 1));

        assert_eq!(warm.len(), waited.len(), "after {seconds} s");
        for (warm, waited) in warm.into_iter().zip(waited) {
            assert_near(warm, waited, 1e-3);
        }
    }
}

#[test]
fn each_restart_prewarms_where_the_effect_stands_and_within_the_budget() {
    let mut instance = played(&prewarmed(5.0, "rate: 40, speed: (0, 0), lifetime: (9, 9)"), 60, 3);
    instance.restart(1, 1.0);
    instance.jump_to([7.0, 0.0, 0.0], NO_ROTATION);

    let mut room = 50;
    instance.step_within(TICK, &mut room);

    assert_eq!(room, 0);
    assert_eq!(instance.tally().alive, 50);
    for sprite in instance.sprites() {
        assert_eq!(sprite.position, [7.0, 0.0, 0.0]);
    }
}

#[test]
fn an_edit_of_the_prewarm_shows_at_once() {
    let fields = "rate: 10, lifetime: (9, 9)";
    let mut instance = played(&effect(fields), 60, 6);

    instance.apply(&prewarmed(4.0, fields));
    instance.step(TICK);

    assert_eq!(instance.tally().alive, 40);
}
