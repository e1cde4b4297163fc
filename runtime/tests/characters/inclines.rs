//! Ramps and stairs: they have the sizes that are typed, and a character walks up them.

use feelwright_runtime::physics::{Blueprint, Body, Material, Ramp, Shape, Stairs};

use crate::common::{assert_mentions, assert_near, max, try_scene};
use crate::game::Game;

/// A game with a static body whose base runs from x = 2 to x = 6, if its shape is 4 m long.
fn game_with(shape: &str, overrides: &[&str]) -> Game {
    let body = format!(r#""incline": (kind: Static, shape: {shape}, position: (4, 0, 0))"#);
    Game::new(&body, overrides)
}

fn build(shape: Shape) -> Result<Blueprint, String> {
    let mut body = Body::default();
    body.shape = shape;
    Blueprint::new(&body, &Material::default()).map_err(|finding| finding.message)
}

#[test]
fn each_fills_the_box_that_its_sizes_give() {
    // A ramp fills half of its box, and four steps fill five eighths.
    for (shape, volume) in [
        ("Ramp(length: 4, height: 1, width: 3)", 6.0),
        ("Stairs(length: 4, height: 1, width: 3, steps: 4)", 7.5),
    ] {
        let game = game_with(shape, &[]);
        let body = game.world.body("incline").unwrap();

        let bounds = body.blueprint.bounds(body.status.pose);

        for (got, expected) in bounds.into_iter().flatten().zip([2.0, 0.0, -1.5, 6.0, 1.0, 1.5]) {
            assert_near(got, expected, 1e-4);
        }
        assert_near(body.blueprint.mass() / Material::default().density, volume, 1e-3);
    }
}

#[test]
fn a_character_stands_on_each_step_at_its_share_of_the_height() {
    for (x, height) in [(2.5, 0.25), (3.5, 0.5), (4.5, 0.75), (5.5, 1.0)] {
        let position = format!("hero.position=({x}, 2, 0)");
        let mut game = game_with("Stairs(length: 4, height: 1, steps: 4)", &[&position]);

        assert_near(game.step(60).position().y, height, 0.01);
    }
}

#[test]
fn a_character_runs_to_the_top_of_each_at_any_tick_rate() {
    for shape in ["Ramp(length: 4, height: 2)", "Stairs(length: 4, height: 2, steps: 12)"] {
        for tick_rate in [30, 60, 120] {
            let mut game = game_with(shape, &[&format!("tick_rate={tick_rate}")]);

            let heights = game.stick(1.0, 0.0).trace(3 * tick_rate, |game| game.position().y);

            assert_near(max(heights), 2.0, 0.03);
        }
    }
}

#[test]
fn a_file_with_too_many_steps_or_none_is_refused() {
    for steps in [0, 257, 4_000_000_000_u32] {
        let problems = try_scene(&format!(r#"bodies: {{"a": (shape: Stairs(steps: {steps}))}}"#)).unwrap_err();

        assert_mentions(problems, "256");
    }
}

#[test]
fn a_program_that_asks_for_an_impossible_shape_is_told_why() {
    let mut endless = Stairs::default();
    endless.steps = u32::MAX;
    assert_mentions(build(Shape::Stairs(endless)).unwrap_err(), "from 1 to 256 steps");

    let mut sunken = Ramp::default();
    sunken.height = -1.0;
    assert_mentions(build(Shape::Ramp(sunken)).unwrap_err(), "above zero");

    let mut sliver = Ramp::default();
    sliver.length = 1e5;
    sliver.height = 0.001;
    assert_mentions(build(Shape::Ramp(sliver)).unwrap_err(), "too thin");
}
