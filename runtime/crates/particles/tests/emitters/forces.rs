//! Attractors, vortices and speed over life.

use feelwright_math::{hash, size};
use feelwright_particles::Instance;

use crate::fixture::{NO_ROTATION, TICK, assert_near, effect, effect_of_two, first_sprite, length, played};

/// One particle, at rest 2 m along X.
const STILL: &str = "rate: 0, bursts: [(count: 1)], offset: (2, 0, 0), speed: (0, 0), lifetime: (99, 99)";

/// The acceleration of the [`STILL`] particle in its first whole step, under some fields.
fn acceleration(fields: &str) -> [f32; 3] {
    let instance = played(&effect(&format!("{STILL}, {fields}")), 60, 2);
    first_sprite(&instance).velocity.map(|speed| speed / TICK)
}

#[test]
fn an_attractor_pulls_or_pushes_and_weakens_over_its_reach() {
    let along_x = |fields: &str| acceleration(&format!("attractors: [(position: (0, 0, 0), {fields})]"))[0];

    assert_near(along_x("strength: 8"), -8.0, 1e-4);
    assert_near(along_x("strength: -8"), 8.0, 1e-4);
    assert_near(along_x("strength: 8, reach: Some(8)"), -6.0, 1e-4);
    assert_eq!(along_x("strength: 8, reach: Some(1.5)"), 0.0);
}

#[test]
fn a_vortex_whirls_anticlockwise_and_pulls_to_its_axis() {
    let [x, y, z] = acceleration("vortices: [(position: (0, -5, 0), axis: (0, 3, 0), strength: 4, pull: 1)]");

    assert_near(x, -1.0, 1e-4);
    assert_near(y, 0.0, 1e-4);
    assert_near(z, -4.0, 1e-4);
}

#[test]
fn fields_move_and_turn_with_the_effect_in_either_space() {
    for space in ["World", "Local"] {
        let mut instance = Instance::new(&effect(&format!(
            "{STILL}, space: {space}, attractors: [(position: (0, 0, 0))]"
        )));
        let quarter_turn_about_z = [0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()];
        instance.jump_to([50.0, 0.0, 0.0], quarter_turn_about_z);
        instance.step(TICK);
        instance.step(TICK);

        assert_near(first_sprite(&instance).velocity[1], -10.0 * TICK, 1e-4);
    }
}

#[test]
fn an_orbit_keeps_its_radius() {
    // A circle needs v² / r of pull.
    let fields = "rate: 0, bursts: [(count: 1)], offset: (2, 0, 0), spread: 0, speed: (2, 2), lifetime: (99, 99),
        attractors: [(position: (0, 0, 0), strength: 2)]";

    let instance = played(&effect(fields), 60, 3600);

    assert_near(length(first_sprite(&instance).position), 2.0, 0.05);
}

#[test]
fn an_attractor_kills_even_a_particle_that_would_skip_over_it() {
    let bullet = r#"rate: 0, bursts: [(count: 1)], spread: 0, speed: (100, 100), on_death: [(emitter: "two", count: 1)],
        attractors: [(position: (0, 4, 0), strength: 0, kill_radius: 0.1)]"#;

    let instance = played(&effect_of_two(bullet, "rate: 0, speed: (0, 0)"), 60, 10);

    assert_eq!(instance.tally().alive, 1);
    assert_near(first_sprite(&instance).position[1], 3.9, 1e-3);
}

#[test]
fn speed_over_life_scales_the_motion_at_any_tick_rate_and_can_rise_from_zero() {
    let fields = "rate: 0, bursts: [(count: 1)], spread: 0, speed: (4, 4), lifetime: (2, 2),
        speed_over_life: [(at: 0, value: 1), (at: 0.25, value: 0), (at: 0.75, value: 2)]";

    for tick_rate in [30, 60, 144] {
        let sprite = first_sprite(&played(&effect(fields), tick_rate, tick_rate));

        // The curve falls to 0 in half a second, and is back at 1 after another.
        assert_near(sprite.position[1], 2.0, 1e-3);
        assert_near(sprite.velocity[1], 4.0, 1e-3);
    }
}

#[test]
fn an_emitter_that_has_stopped_using_fields_keeps_no_state_for_them() {
    let plain = played(&effect(""), 60, 30);
    let mut edited = played(&effect("attractors: [(strength: 0)], trail: (duration: 1)"), 60, 30);
    assert!(size(&edited) > size(&plain), "{} bytes", size(&edited));

    edited.apply(&effect(""));

    assert_eq!(size(&edited), size(&plain));
    assert_eq!(hash(&edited), hash(&plain));
}

#[test]
fn stepping_with_fields_trails_and_blades_never_allocates() {
    let effect = effect_of_two(
        "rate: 5000, attractors: [(kill_radius: 0.3)], vortices: [()], trail: (duration: 0.2), form: Mesh",
        "form: Blade, blade: (tip_offset: (0, 1, 0)), lifetime: (0.3, 0.3)",
    );
    let mut instance = Instance::new(&effect);

    let stepping = allocation_counter::measure(|| {
        for tick in 0..200_u16 {
            instance.move_to([f32::from(tick) * 0.01, 0.0, 0.0], NO_ROTATION);
            instance.step(TICK);
        }
    });

    assert_eq!(stepping.count_total, 0);
    assert!(instance.tally().alive > 256, "{:?}", instance.tally());
}

#[test]
fn mistakes_in_fields_forms_and_collision_are_named() {
    let too_many = format!("attractors: [{}]", "(),".repeat(17));
    let cases = [
        ("vortices: [(axis: (0, 0, 0))]", "axis has no length"),
        (&too_many, "at most 16 attractors"),
        ("form: Flat(facing: (0, 0, 0))", "`facing` has no length"),
        ("form: Blade", "the blade has no length"),
        (
            "form: Blade, blade: (tip_offset: (0, 1, 0)), space: Local",
            "stays behind",
        ),
        ("collision: Scene(), space: Local", "cannot collide"),
        (r#"collision: Scene(on_hit: [(emitter: "won")])"#, "`won`"),
        (r#"collision: Scene(on_hit: [(emitter: "two")])"#, "`two` is a blade"),
    ];

    for (fields, cause) in cases {
        let findings = effect_of_two(fields, "form: Blade, blade: (tip_offset: (0, 1, 0))").check();
        assert_eq!(findings.len(), 1, "{fields} gave {findings:?}");
        assert!(findings[0].message.contains(cause), "{fields} gave {findings:?}");
    }
}
