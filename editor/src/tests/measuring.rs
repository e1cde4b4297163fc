//! The free ruler, and the handle that aims a throw.

use eframe::egui::{Key, Modifiers, vec2};
use feelwright_runtime::World;
use glam::Vec3;

use super::assertions::{assert_above, assert_near};
use super::designer::Designer;
use crate::analysis::ThrowArc;

/// Two blocks, 2 m apart and 1 m different in height, and a puck on the floor in front of them.
const BLOCKS: &str = r#"Scene(version: 1, bodies: {
    "floor": (kind: Static, shape: Box(size: (60, 1, 60)), position: (0, -0.5, 0)),
    "low": (kind: Static, shape: Box(size: (1, 1, 1)), position: (-1.5, 0.5, 0)),
    "high": (kind: Static, shape: Box(size: (1, 2, 2)), position: (1.5, 1, 0)),
    "puck": (shape: Box(size: (0.6, 0.2, 0.6)), position: (0, 0.1, 2), velocity: (2, 2, 0)),
    "far": (position: (0, 0.5, -4)),
})"#;

/// The numbers in the text that begins with some words.
#[track_caller]
fn numbers(designer: &Designer, start: &str) -> Vec<f32> {
    designer.assert_sees(start);
    let text = designer.text_starting(start);
    text.split(' ').filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_ruler_measures_between_surfaces_and_stays_until_it_is_cleared() {
    let (mut designer, _folder) = Designer::on_text(BLOCKS);
    let camera = designer.click("Measure with a ruler").camera();

    let ends = [[-1.5, 0.5, 0.5], [1.5, 1.5, 1.0]];
    let [from, to] = ends.map(|point| designer.on_screen(point));
    designer.drag(from, to).key(Key::Q);

    assert_eq!(designer.camera(), camera);
    assert_near(
        numbers(&designer, "Length ")[0],
        Vec3::from(ends[0]).distance(ends[1].into()),
        0.02,
    );
    assert_near(numbers(&designer, "Horizontal ")[0], 3.0_f32.hypot(0.5), 0.02);
    assert_near(numbers(&designer, "Height ")[0], 1.0, 0.02);

    designer.click("Clear the ruler").assert_does_not_see("Horizontal ");
    designer.assert_unedited();
}

#[test]
fn from_the_front_the_ruler_snaps_to_corners_and_measures_no_depth() {
    let (mut designer, _folder) = Designer::on_text(BLOCKS);
    designer.click("Measure with a ruler").key(Key::Num1).frames(2);

    let [from, to] = [[-1.0, 1.0, 0.5], [1.0, 2.0, 1.0]].map(|point| designer.on_screen(point) + vec2(4.0, -5.0));
    designer.holding(Modifiers::COMMAND, |designer| designer.drag(from, to));

    designer.assert_sees("Horizontal 2.00 m");
    designer.assert_sees("Height 1.00 m");
}

#[test]
fn the_handle_aims_a_throw_in_one_undo_step_and_the_arc_ends_where_the_body_does() {
    let (mut designer, _folder) = Designer::on_text(BLOCKS);
    designer.select("puck").frames(3).assert_sees("2.83 m/s at 45°");

    designer.drag_by("Aim the throw", vec2(5.0, -25.0)).frames(3);

    let [x, y, z] = designer.value::<[f32; 3]>("bodies.puck.velocity");
    assert_above(y, x + 0.5);
    assert_eq!(z, 0.0);
    let mut world = World::new(designer.project().settings());
    for _ in 0..600 {
        world.step();
    }
    let rest = world
        .bodies()
        .find(|body| body.name == "puck")
        .unwrap()
        .status
        .pose
        .position;
    assert_near(numbers(&designer, "At rest ")[0], rest[0].hypot(rest[2] - 2.0), 0.011);

    designer.undo();
    assert_eq!(designer.value::<[f32; 3]>("bodies.puck.velocity"), [2.0, 2.0, 0.0]);
}

#[test]
fn the_lower_handle_turns_a_throw_and_keeps_its_speed_and_elevation() {
    let (mut designer, _folder) = Designer::on_text(BLOCKS);

    designer
        .select("puck")
        .frames(3)
        .drag_by("Turn the throw", vec2(-30.0, 15.0));

    let [x, y, z] = designer.value::<[f32; 3]>("bodies.puck.velocity");
    assert_above(z, 0.3);
    assert_near(x.hypot(z), 2.0, 0.01);
    assert_near(y, 2.0, 0.01);
}

#[test]
fn the_handle_aims_a_throw_that_the_take_makes() {
    let mut designer = Designer::on("playground");
    let throw = |designer: &Designer| ThrowArc::first_throw(designer.simulation().played_take(), "grenade").unwrap();
    let before = throw(&designer);

    designer.select("grenade").key(Key::F).frames(60).scroll(-200.0);
    designer.assert_sees("The take throws it at tick 232");
    designer.drag_by("Aim the throw", vec2(0.0, -25.0));
    assert_above(throw(&designer).1[1], before.1[1] + 0.5);
    assert_eq!(designer.value::<[f32; 3]>("bodies.grenade.velocity"), [0.0; 3]);
    assert_eq!(throw(designer.undo()), before);
}
