//! Plays the mannequin's starter project, and follows the states that its graph goes through.

use feelwright_params::Span;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Button, Command, World};

use super::*;
use crate::io::source;

const HERO: &str = "mannequin";

/// The starter project, with some values overridden. Each override is a `PATH=VALUE`.
fn start(overrides: &[&str]) -> World {
    let mut loader = Loader::new(EditorSource::new(project(source::MANNEQUIN.as_ref()).unwrap()));
    let mut preset = loader.open(SCENE).unwrap();
    for assignment in overrides {
        preset.assign(assignment).unwrap();
    }

    // The graph keeps its authored speed until the stick is first set.
    let mut world = World::new(&loader.settings(&preset).unwrap());
    set_stick(&mut world, [0.0; 2]);
    world
}

fn set_stick(world: &mut World, stick: [f32; 2]) {
    let command = Command::Move {
        character: HERO.into(),
        stick,
    };
    world.command(&command).unwrap();
}

fn hold(world: &mut World, button: Button) {
    let command = Command::SetButton {
        character: HERO.into(),
        button,
        down: true,
    };
    world.command(&command).unwrap();
}

/// Steps for some ticks, and lists the states in the order that they play.
fn states_during(world: &mut World, ticks: u32) -> Vec<String> {
    let mut states = Vec::new();
    for _ in 0..ticks {
        world.step();
        states.push(world.character(HERO).unwrap().animator.state().unwrap().to_owned());
    }
    states.dedup();
    states
}

#[test]
fn running_off_a_ledge_falls() {
    let mut world = start(&["bodies.floor.shape=Box(size: (4, 1, 4))"]);

    set_stick(&mut world, [1.0, 0.0]);

    assert_eq!(states_during(&mut world, 240), ["Locomotion", "Fall"]);
}

#[test]
fn a_character_that_starts_in_the_air_falls_and_lands() {
    let mut world = start(&["characters.mannequin.position=(0, 5, 0)"]);

    let states = states_during(&mut world, 120);

    assert_eq!(states, ["Locomotion", "Fall", "Land", "Locomotion"]);
}

#[test]
fn a_standing_jump_plays_its_three_parts() {
    let mut world = start(&[]);
    states_during(&mut world, 5);

    hold(&mut world, Button::Jump);

    let states = states_during(&mut world, 120);
    assert_eq!(states, ["Locomotion", "Jump", "Fall", "Land", "Locomotion"]);
}

#[test]
fn a_running_jump_runs_on_without_its_landing() {
    let mut world = start(&[]);
    set_stick(&mut world, [1.0, 0.0]);
    states_during(&mut world, 30);

    hold(&mut world, Button::Jump);

    assert_eq!(
        states_during(&mut world, 120),
        ["Locomotion", "Jump", "Fall", "Locomotion"]
    );
}

#[test]
fn the_jump_starts_from_the_bottom_of_its_crouch() {
    let mut loader = Loader::new(EditorSource::new(Memory::default()));

    let graph = character(source::MANNEQUIN.as_ref(), &mut loader).unwrap().graph;

    // The mannequin's clip has its crouch at 0.13 s.
    let Span(start, end) = graph.clips.get("Jump").unwrap().trim.unwrap();
    assert!((start - 0.13).abs() < 0.02, "the jump starts at {start} s");
    assert_eq!(end, 0.45);
}

#[test]
fn a_crouch_and_a_strafe_take_the_place_of_the_run() {
    for (setting, button, state) in [("crouch", Button::Special, "Crouch"), ("strafe", Button::Aim, "Strafe")] {
        let mut world = start(&[&format!("characters.mannequin.controller.{setting}.enabled=true")]);
        states_during(&mut world, 5);

        hold(&mut world, button);

        assert_eq!(states_during(&mut world, 30), ["Locomotion", state]);
    }
}

#[test]
fn a_dash_lowers_the_head_until_it_ends() {
    let mut world = start(&["characters.mannequin.controller.dash.enabled=true"]);
    let head_height = |world: &World| {
        let hero = world.character(HERO).unwrap();
        hero.bone("head", 1.0, &mut PoseScratch::default()).unwrap().position[1]
    };

    hold(&mut world, Button::Dodge);
    states_during(&mut world, 9);
    let dashing = head_height(&world);
    states_during(&mut world, 40);
    let standing = head_height(&world);

    assert!(dashing < 1.4, "the head is at {dashing} m in the dash");
    assert!(standing > 1.55, "the head is at {standing} m after it");
}

#[test]
fn each_of_the_mannequins_moves_gets_its_own_clip() {
    let mut loader = Loader::new(EditorSource::new(Memory::default()));

    let graph = character(source::MANNEQUIN.as_ref(), &mut loader).unwrap().graph;

    let states = graph.layers.get("Moves").unwrap().states.values();
    let clips: Vec<_> = states.skip(1).map(|state| state.output.as_str()).collect();
    let expected = [
        "Dash",
        "AirJump",
        "WallSlide",
        "WallJump",
        "LedgeHang",
        "Mantle",
        "PoundDive",
    ];
    assert_eq!(clips, expected);
}
