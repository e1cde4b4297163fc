//! What a game adds to a scene: templates, buttons, values and mechanics, and the commands that a game gives.

#[path = "../../examples/grapple/hook.rs"]
mod hook;

use std::fs::read_to_string;
use std::path::Path;

use eframe::egui::{Key, vec2};
use feelwright_runtime::{Command, Event, GameCurve, Take, World, register_mechanic};
use glam::Vec3;

use super::assertions::{assert_above, assert_below, assert_contains, assert_near};
use super::designer::Designer;
use crate::document::Project;

const RELEASE_BOOST: &str = "mechanics.hook.release_boost";

fn on_grapple() -> Designer {
    register_mechanic::<hook::Grapple>();
    let scene = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/grapple/scene.ron");
    Designer::paused(Project::open(&scene).unwrap())
}

fn position(designer: &Designer, character: &str) -> [f32; 3] {
    designer.frame().character(character).unwrap().position
}

#[test]
fn a_template_is_spawned_to_be_seen_and_is_played_through_a_copy() {
    let mut designer = Designer::on("arena");
    assert!(designer.frame().character("grunt").is_none());

    designer.select("grunt").click("Spawn a copy").frames(2);
    assert_eq!(position(&designer, "grunt"), [2.0, 0.0, 0.0]);
    designer.click("Remove the copy").frames(2);
    assert!(designer.frame().character("grunt").is_none());

    designer.key(Key::P).key_down(Key::D).frames(60);
    assert_above(position(&designer, "grunt")[0], 2.5);
    assert_eq!(position(&designer, "hero")[0], 0.0);
}

#[test]
fn a_characters_lane_of_states_has_a_gap_while_it_is_not_in_the_world() {
    let mut designer = Designer::on("arena");
    designer.click("Play").select("grunt");

    for button in ["Spawn a copy", "Remove the copy", "Spawn a copy"] {
        designer.click(button).frames(10);
    }

    let log = &designer.simulation().shown().event_log;
    let own = log.state_entries.iter().filter(|entry| entry.character == "grunt");
    let entries: Vec<_> = own.filter(|entry| entry.layer.is_none()).collect();
    assert_eq!(entries.len(), 2, "{entries:?}");
    assert_below(entries[0].removed_at.unwrap(), entries[1].tick);
}

#[test]
fn a_new_button_is_pressed_by_its_key_and_shows_in_the_take() {
    let mut designer = Designer::on("arena");
    designer.click("Add button").click("New button");
    designer.enter("Name", "Taunt");

    designer.key(Key::P).frames(5).assert_sees("E: Taunt");
    designer.key_down(Key::E).frames(5);
    assert!(designer.frame().character("hero").unwrap().is_held("Taunt"));
    designer.key_up(Key::E).frames(5).key(Key::Escape).frames(3);

    designer.assert_sees("Taunt from tick");
}

#[test]
fn a_games_number_has_its_own_unit_and_range_and_a_curves_key_is_dragged() {
    let mut designer = Designer::on("arena");

    designer.select("knockback").assert_sees("m/s");
    designer.enter("Value", "9");
    assert_eq!(designer.frame().settings().scene().number("knockback"), Some(9.0));
    designer.enter("Value", "99");
    designer.assert_no_problems();
    assert_below(designer.value::<f32>("values.knockback.value"), 15.1);

    designer.select("wave_size").drag_by("Curve key 2", vec2(0.0, -26.0));
    let curve: GameCurve = designer.value("values.wave_size");
    assert_near(curve.at(5.0), 15.0, 0.5);
    assert_eq!(curve.at(1.0), 2.0);
}

#[test]
fn the_designer_gives_a_command_and_is_told_why_one_is_refused() {
    let mut designer = Designer::on("arena");
    designer.click("Play").click("Compare").click("Command…");

    designer.click("Give it at the cursor").frames(10);
    assert_above(position(&designer, "hero")[1], 0.5);

    designer.click("Command").pick("set");
    designer
        .enter("Command path", "physics.gravty")
        .enter("Command value", "1");
    designer.click("Give it at the cursor").frames(2);
    designer.assert_sees("`gravity`");
}

#[test]
fn a_rename_reaches_the_paths_in_a_take() {
    let (mut designer, _folder) = Designer::on_text(
        r#"Scene(values: {"coins": Number()}, takes: {"one": (end: 5, commands: [
            (command: Set(path: "values.coins.value", value: "5")),
        ])})"#,
    );

    designer.select("coins").enter("Name", "gold");

    let take: Take = designer.value("takes.one");
    assert!(
        matches!(&take.commands[0].command, Command::Set(set) if set.path == "values.gold.value"),
        "{take:?}"
    );
}

#[test]
fn a_mechanic_that_the_editor_lacks_is_explained_and_saved_as_it_was_written() {
    let mechanic = "Jetpack(thrust: 0x10, /* hot */ fuel: [1, 2])";
    let (mut designer, folder) = Designer::on_text(&format!(r#"Scene(mechanics: {{"pack": {mechanic}}})"#));
    designer.assert_no_problems();
    designer.assert_sees("`pack` does not run here");

    designer
        .select("pack")
        .assert_sees("Jetpack is one of the game's own mechanics");
    designer.enter("Name", "rocket").shortcut(Key::D);
    designer.select("Physics").enter("Substeps", "7").shortcut(Key::S);

    let saved = read_to_string(folder.path().join("scene.ron")).unwrap();
    assert_contains(&saved, &format!(r#""rocket": {mechanic}"#));
    assert_eq!(saved.matches(mechanic).count(), 2, "{saved}");
}

#[test]
fn a_games_mechanic_is_tuned_beside_its_ghost_and_solved_to_reach_the_ledge() {
    let mut designer = on_grapple();
    let solved: f32 = designer.value(RELEASE_BOOST);
    designer.click("Metrics").assert_sees("Met: ");
    designer.assert_sees("The jump height of hero is not measured: its jump at tick");
    designer.assert_sees("is cut by a launch");
    let [x, y, _] = position(designer.scrub(0.99).frames(3), "hero");
    assert_above(x, 16.0);
    assert_near(y, 0.0, 0.05);

    // With a weaker throw the hero falls into the pit, and its ghost still makes it.
    designer.select("hook").enter("Release boost", "0.5").frames(3);
    assert_below(position(&designer, "hero")[1], -5.0);
    designer.assert_sees("The ghost's reach of hook is");

    designer
        .click("Solve reach the ledge")
        .frames(3)
        .click("Apply")
        .frames(3);
    assert_near(designer.value(RELEASE_BOOST), solved, 0.05);
}

#[test]
fn a_mechanics_figures_are_those_that_its_character_shows_in_a_plain_run() {
    let mut designer = on_grapple();
    let settings = designer.project().settings().clone();
    let take = settings.scene().takes.get("swing").unwrap();

    // Measure from the hero's own motion, with no help from the mechanic.
    let mut world = World::new(&settings);
    let mut start = None;
    let mut top_speed = 0.0_f32;
    let mut landing = 0.0;
    while world.tick() < take.end.into() {
        take.cue(&mut world).unwrap();
        let hero = world.character("hero").unwrap();
        let is_swinging = hero.is_held("Grapple");
        if is_swinging {
            start.get_or_insert(hero.position[0]);
        }

        world.step();
        let hero = world.character("hero").unwrap();
        if is_swinging {
            top_speed = top_speed.max(Vec3::from(hero.velocity).length());
        }
        if world.events().iter().any(|event| matches!(event, Event::Land(_))) {
            landing = hero.position[0];
        }
    }

    designer.click("Metrics");
    designer.assert_sees(&format!("The reach of hook is {:.2} m", landing - start.unwrap()));

    // Air control brakes the hero a little within each tick.
    let shown = designer.text_starting("The top speed of hook is ");
    let shown: f32 = shown.split(' ').rev().nth(1).unwrap().parse().unwrap();
    assert_near(shown, top_speed, 0.05);
}

#[test]
fn a_rename_that_a_mechanic_which_the_editor_lacks_could_not_follow_is_refused() {
    let (mut designer, _folder) =
        Designer::on_text(r#"Scene(buttons: {"Fly": ()}, mechanics: {"pack": Jetpack(button: "Fly")})"#);

    designer.select("Fly").enter("Name", "Soar");

    designer.assert_sees("rename it in the game's own editor");
    designer.assert_unedited();
}

#[test]
fn the_ghost_of_one_take_plays_the_next_take_that_is_chosen() {
    let mut designer = on_grapple();
    designer.key(Key::P).key_down(Key::A).frames(20);
    designer.key_up(Key::A).key(Key::Escape).frames(3);
    designer.select("hook").enter("Reel speed", "2").frames(3);

    designer.click("Take to play").click("swing").frames(3);

    // The hook is shot at tick 90, and its rope is slack while the hero still rises.
    designer.assert_sees("They first differ at tick 100");
    designer
        .click("Metrics")
        .assert_sees("The ghost's reach of hook is 13.00 m");
}

#[test]
fn keys_are_no_shortcuts_while_a_list_is_open() {
    let mut designer = on_grapple();

    designer.select("hook").click("Type").key(Key::Backspace);

    designer.assert_unedited();
}

#[test]
fn a_spawn_is_offered_ready_to_give() {
    let mut designer = Designer::on("arena");
    designer
        .click("Compare")
        .click("Command…")
        .click("Command")
        .pick("spawn character");

    designer.click("Give it at the cursor").frames(2);

    assert_eq!(designer.frame().character("grunt 1").unwrap().like, "grunt");
}

#[test]
fn the_inspector_lists_an_items_overrides_while_they_hold() {
    let (mut designer, _folder) = Designer::on_text(
        r#"Scene(bodies: {"ball": (), "box": (position: (5, 0, 0))}, takes: {"one": (end: 60, commands: [
            (tick: 10, command: Set(path: "bodies.ball.linear_damping", value: "7.25")),
        ])})"#,
    );
    designer.select("ball").assert_does_not_see("Overridden by commands");

    designer.scrub(0.5).frames(2).assert_sees("7.25");

    designer.select("box").assert_does_not_see("Overridden by commands");
}
