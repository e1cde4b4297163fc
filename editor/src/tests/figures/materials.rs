//! The Restitution, Friction and Pairs tabs, against scenes that a designer could build to try two materials.

use feelwright_runtime::World;
use glam::{Quat, Vec3};

use super::second_opinion::{assert_series, at_each_tick, first_apex, position_of, series, settings_of, velocity_of};
use crate::tests::assertions::{assert_above, assert_below, assert_near};
use crate::tests::designer::Designer;

const GRAVITY: f32 = 7.0;
const TICK_RATE: f32 = 100.0;

/// The fields of the body's material, which are not all the greater of the pair's.
const CORK: &str = "restitution: 0.9, static_friction: 0.8, kinetic_friction: 0.5, rolling_resistance: 0.02";

/// A body of cork over a slab of slate that is tilted about Z. No setting is at its default.
fn bench(cork: &str, degrees: f32, body: &str) -> String {
    let [x, y, _] = tilted(degrees, Vec3::NEG_Y * 0.5);
    format!(
        r#"Scene(version: 1, tick_rate: {TICK_RATE},
            physics: (gravity: (0.0, -{GRAVITY}, 0.0), restitution_rule: Average, bounce_threshold: 1.1, sleep: (enabled: false)),
            materials: {{
                "cork": ({cork}),
                "slate": (restitution: 0.5, static_friction: 0.4, kinetic_friction: 0.3, rolling_resistance: 0.08),
            }},
            bodies: {{
                "slab": (kind: Static, material: "slate", shape: Box(size: (80.0, 1.0, 8.0)), position: ({x}, {y}, 0.0), rotation: (0.0, 0.0, {})),
                "body": (material: "cork", {body}),
            }},
        )"#,
        -degrees
    )
}

/// A vector that is turned with the slab, whose downhill is towards +X.
fn tilted(degrees: f32, vector: Vec3) -> [f32; 3] {
    (Quat::from_rotation_z(-degrees.to_radians()) * vector).into()
}

fn dropped_ball(cork: &str) -> String {
    bench(cork, 0.0, "shape: Sphere(radius: 0.25), position: (0.0, 2.25, 0.0)")
}

fn clearances(cork: &str) -> Vec<f32> {
    let clearance = |world: &World| position_of(world, "body").y - 0.25;
    at_each_tick(&settings_of(&dropped_ball(cork)), 300, clearance)
}

/// The mean acceleration, over half a second, of a tile that starts down a slope at a speed.
fn acceleration_on(cork: &str, degrees: f32, speed: f32) -> f32 {
    let [x, y, _] = tilted(degrees, Vec3::Y * 0.05);
    let [speed_x, speed_y, _] = tilted(degrees, Vec3::X * speed);
    let tile = format!(
        "shape: Box(size: (2.0, 0.1, 2.0)), position: ({x}, {y}, 0.0), rotation: (0.0, 0.0, {}), velocity: ({speed_x}, {speed_y}, 0.0)",
        -degrees
    );
    let speeds = at_each_tick(&settings_of(&bench(cork, degrees, &tile)), 60, |world| {
        velocity_of(world, "body").dot(tilted(degrees, Vec3::X).into())
    });
    (speeds[60] - speeds[10]) * 2.0
}

#[track_caller]
fn assert_lets_go_at(cork: &str, degrees: f32) {
    assert_below(acceleration_on(cork, degrees - 0.2, 0.0), 0.005);
    assert_above(acceleration_on(cork, degrees + 0.2, 0.0), 0.015);
}

#[test]
fn the_restitution_tab_shows_what_a_dropped_ball_does() {
    let (mut designer, _folder) = Designer::on_text(&dropped_ball(CORK));
    designer.click("Restitution");

    let heights = clearances(CORK);
    assert_near(designer.number_after("it rebounds"), first_apex(&heights), 0.006);
    assert_series(
        &designer.csv("Height over time"),
        "Measured",
        TICK_RATE,
        &heights,
        0.002,
    );

    let rebounds = designer.csv("Rebound by the ball's restitution");
    assert_near(series(&rebounds, "Now")[0][1], 50.0 * first_apex(&heights), 0.2);
    for [restitution, percent] in series(&rebounds, "Measured").into_iter().step_by(4) {
        let apex = first_apex(&clearances(&format!("restitution: {restitution}")));
        assert_near(percent, 50.0 * apex, 0.2);
    }

    // The plot is made without gravity.
    for [speed, percent] in series(&designer.csv("Speed kept by impact speed"), "Measured") {
        let ball = format!("shape: Sphere(radius: 0.25), position: (0.0, 0.27, 0.0), velocity: (0.0, -{speed}, 0.0)");
        let scene = bench(CORK, 0.0, &ball).replace(&format!("-{GRAVITY}, 0.0), rest"), "0.0, 0.0), rest");
        let speeds = at_each_tick(&settings_of(&scene), 30, |world| velocity_of(world, "body").y);
        assert_near(percent, 100.0 * speeds[30] / speed, 0.5);
    }
}

#[test]
fn the_friction_tab_shows_what_a_tile_does_on_a_real_slope() {
    let (mut designer, _folder) = Designer::on_text(&dropped_ball(CORK));
    designer.click("Friction");

    assert_lets_go_at(CORK, designer.number_after("It starts to slide at"));
    for (plot, speed) in [
        ("Acceleration from rest, by slope", 0.0),
        ("Acceleration once pushed, by slope", 3.0),
    ] {
        for [degrees, acceleration] in series(&designer.csv(plot), "Measured") {
            assert_near(acceleration, acceleration_on(CORK, degrees, speed), 0.02);
        }
    }
}

#[test]
fn the_pairs_tab_shows_the_coefficients_that_act() {
    // The second cork has less static friction than kinetic.
    for cork in [CORK, "restitution: 0.2, static_friction: 0.1, kinetic_friction: 0.9"] {
        let (mut designer, _folder) = Designer::on_text(&dropped_ball(cork));
        let rows = designer.click("Pairs").csv("Material pairs");
        let row = rows.iter().find(|row| row[..2] == ["cork", "slate"]).unwrap();
        let [restitution, grip, drag, rolling] = [2, 3, 4, 5].map(|column| row[column].parse::<f32>().unwrap());
        designer.assert_sees(&format!(
            "cork on slate: {restitution:.2} {grip:.2} {drag:.2} {rolling:.2}"
        ));

        assert_near(restitution, (first_apex(&clearances(cork)) / 2.0).sqrt(), 0.005);
        assert_lets_go_at(cork, grip.atan().to_degrees());
        assert_near(drag, -acceleration_on(cork, 0.0, 5.0) / GRAVITY, 0.005);

        // A torque of μ m g r slows a solid ball that rolls at 5 μ g / 7.
        let ball = "shape: Sphere(radius: 0.25), position: (0.0, 0.25, 0.0), velocity: (2.0, 0.0, 0.0), \
                    angular_velocity: (0.0, 0.0, -458.4)";
        let speeds = at_each_tick(&settings_of(&bench(cork, 0.0, ball)), 110, |world| {
            velocity_of(world, "body").x
        });
        assert_near(rolling, (speeds[10] - speeds[110]) * 1.4 / GRAVITY, 0.005);
    }
}
