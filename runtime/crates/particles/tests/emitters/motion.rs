//! How particles move: gravity and drag, inherited velocity, local space and collision.

use crate::fixture::{assert_near, effect, effect_of_two, first_sprite, played, played_moving};

/// One particle, thrown from 2 m up with a velocity of (2, -2, 0).
const THROWN: &str = "rate: 0, bursts: [(count: 1)], spread: 0, offset: (0, 2, 0), rotation: (0, 0, -135),
    speed: (2.828427, 2.828427), lifetime: (9, 9)";

#[test]
fn count_and_reach_do_not_depend_on_the_tick_rate() {
    let effect = effect("rate: 7, spread: 0, speed: (5, 5), lifetime: (20, 20), drag: 2, gravity: (0, -1, 0)");

    for tick_rate in [30, 60, 144] {
        let instance = played(&effect, tick_rate, tick_rate * 10);

        assert_eq!(instance.tally().spawned, 70, "at {tick_rate} Hz");
        for sprite in instance.sprites() {
            // This is the height that solves dv/dt = -1 - 2 v, from a speed of 5.
            let exact = 2.75 * (1.0 - (-2.0 * sprite.age).exp()) - 0.5 * sprite.age;
            assert!(
                (sprite.position[1] - exact).abs() < 1e-3,
                "{sprite:?} at {tick_rate} Hz is not at {exact}"
            );
        }
    }
}

#[test]
fn particles_inherit_a_share_of_the_effects_velocity() {
    let effect = effect("speed: (0, 0), inherit: 0.5");

    let instance = played_moving(&effect, 4.0, 30);

    assert_eq!(instance.tally().alive, 15);
    for sprite in instance.sprites() {
        assert_near(sprite.velocity[0], 2.0, 1e-3);
    }
}

#[test]
fn particles_in_local_space_move_and_turn_with_the_effect() {
    let effect = effect("speed: (0, 0), space: Local, offset: (0, 1, 0)");

    let mut instance = played_moving(&effect, 4.0, 30);

    for sprite in instance.sprites() {
        assert_near(sprite.position[0], 2.0, 1e-5);
        assert_near(sprite.velocity[0], 4.0, 1e-3);
    }

    let quarter_turn_about_z = [0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()];
    instance.jump_to([0.0; 3], quarter_turn_about_z);

    for sprite in instance.sprites() {
        assert_near(sprite.position[0], -1.0, 1e-5);
        assert_near(sprite.position[1], 0.0, 1e-5);
    }
}

#[test]
fn a_plane_bounces_particles_with_restitution_and_friction() {
    let plane = "bounce: Plane(height: 0.95, restitution: 0.5, friction: 0.2)";
    let effect = effect(&format!("{THROWN}, {plane}"));

    let sprite = first_sprite(&played(&effect, 60, 60));

    // Friction takes 0.2 × (1 + 0.5) × 2 m/s, and the bounce comes 0.475 s before the end.
    assert_near(sprite.velocity[0], 1.4, 1e-4);
    assert_near(sprite.velocity[1], 1.0, 1e-4);
    assert_near(sprite.position[1], 1.425, 1e-3);
}

#[test]
fn a_plane_that_kills_does_so_where_particles_touch_it() {
    // The sub-emitter's particles stand still, and so mark the place of death.
    let plane = "bounce: Plane(height: 0.95, kills: true)";
    let effect = effect_of_two(
        &format!(r#"{THROWN}, {plane}, on_death: [(emitter: "two", count: 3)]"#),
        "rate: 0, speed: (0, 0)",
    );

    let instance = played(&effect, 60, 60);

    assert_eq!(instance.tally().alive, 3);
    for sprite in instance.sprites() {
        assert_near(sprite.position[0], 1.05, 1e-3);
        assert_near(sprite.position[1], 0.95, 1e-3);
    }
}
