//! Building a scene without writing RON.

use eframe::egui::{Key, Modifiers, vec2};
use feelwright_runtime::physics::{BodyKind, Shape};
use glam::Vec3;

use super::assertions::{assert_below, assert_contains, assert_near};
use super::designer::Designer;
use crate::document::Project;

fn authored_position(designer: &Designer, body: &str) -> [f32; 3] {
    designer.value(&format!("bodies.{body}.position"))
}

#[test]
fn gizmos_move_turn_and_size_a_selection_in_steps() {
    // Select three crates, take the move tool, and look from the front, which has no perspective.
    let mut designer = Designer::new();
    designer
        .select("crate 1")
        .holding(Modifiers::SHIFT, |designer| designer.select("crate 3"));
    designer.key(Key::W).key(Key::Num1);
    let origin = designer.on_screen([0.0; 3]);
    let metre = designer.on_screen([1.0, 0.0, 0.0]) - origin;
    let distant_metre = designer.on_screen([1.0, 0.0, -9.0]) - origin;
    assert_below((distant_metre - metre).length(), 0.01);

    // A drag of 0.9 m snaps to 1 m, and is one step.
    designer.drag_by("Move the selection: x", metre * 0.9);
    let positions = ["crate 1", "crate 2", "crate 3"].map(|body| authored_position(&designer, body));
    assert_eq!(positions, [-2.0, -1.35, -0.7].map(|x| [x, 0.3, 0.0]));
    assert_eq!(designer.project().steps(), (vec!["Move 3 things"], 1));
    assert_eq!(designer.position("crate 1")[0], -2.0);

    // Seen from above, turn them by about a right angle around their middle.
    designer.key(Key::E).key(Key::Num7);
    let middle = designer.on_screen([-1.35, 0.3, 0.0]);
    let handle = designer.center("Rotate the selection: y");
    designer.drag(handle, middle + (handle - middle).rot90() + vec2(3.0, 0.0));
    assert_eq!(authored_position(&designer, "crate 1"), [-1.35, 0.3, 0.65]);
    assert_eq!(designer.value::<[f32; 3]>("bodies.crate 1.rotation"), [0.0, 90.0, 0.0]);

    // Stretch another crate by about a half.
    let handle = designer.select("crate 4").key(Key::R).center("Scale the selection: x");
    let arm = handle - designer.on_screen(authored_position(&designer, "crate 4"));
    designer.drag(handle, handle + arm * 0.52);
    assert_eq!(
        designer.value::<Shape>("bodies.crate 4.shape"),
        Shape::Box { size: [0.9, 0.6, 0.6] }
    );
}

#[test]
fn ramps_and_stairs_are_added_clear_of_everything_and_take_typed_sizes() {
    let mut designer = Designer::paused(Project::starter().unwrap());

    designer.click("Add body").click("Ramp").enter("Height", "2.5");
    designer.click("Add body").click("Stairs").enter("Steps", "12");

    designer.assert_no_problems();
    assert_eq!(designer.value::<BodyKind>("bodies.ramp.kind"), BodyKind::Static);
    assert_eq!(designer.value::<BodyKind>("bodies.stairs.kind"), BodyKind::Static);
    let bounds_of = |name: &str| {
        let body = designer.frame().body(name).unwrap();
        body.blueprint.bounds(body.status.pose).map(Vec3::from)
    };
    let [ramp_min, ramp_max] = bounds_of("ramp");
    let [stairs_min, stairs_max] = bounds_of("stairs");
    assert_near(ramp_min.y, 0.0, 1e-4);
    assert_near(ramp_max.y, 2.5, 1e-4);
    assert_eq!(designer.frame().body("stairs").unwrap().blueprint.solids().count(), 12);

    // The character stands at the origin.
    assert_below(ramp_max.z, -0.5);
    assert_below(0.5, (stairs_min - ramp_max).max(ramp_min - stairs_max).max_element());
}

#[test]
fn the_add_menus_offer_surfaces_that_are_ready_to_play_on() {
    let mut designer = Designer::paused(Project::starter().unwrap());

    for piece in ["One-way platform", "Bounce pad", "Conveyor", "Checkpoint"] {
        designer.click("Add body").pick(piece);
    }
    designer.select("Materials").click("Add material").click("Ice");
    designer.click("Add material").click("Mud");

    designer.assert_no_problems();
    assert!(designer.value::<bool>("bodies.one-way platform.one_way"));
    assert_eq!(designer.value::<f32>("bodies.bounce pad.bounce_height"), 4.0);
    assert_eq!(designer.value::<f32>("bodies.conveyor.conveyor_speed"), 2.0);
    assert!(designer.value::<bool>("bodies.checkpoint.checkpoint"));
    assert_below(designer.value("materials.ice.grip"), 0.5);
    assert_below(designer.value("materials.mud.speed"), 0.5);
}

#[test]
fn the_selection_is_framed_renamed_and_made_into_an_array() {
    let mut designer = Designer::new();
    designer.select("ball").key(Key::F);
    let ball = designer.on_screen(authored_position(&designer, "ball"));
    assert_below(ball.distance(designer.center("Scene view")), 1.0);

    designer.key(Key::F2).type_text("球").key(Key::Enter);
    designer.click("Edit").click("Make an array…");
    designer
        .enter("Copies", "3")
        .enter("Turn for each", "90")
        .click("Make the copies");
    let positions = ["球 2", "球 3", "球 4"].map(|body| authored_position(&designer, body));
    assert_eq!(positions, [[2.2, 2.1, 0.1], [2.2, 2.1, -0.9], [1.2, 2.1, -0.9]]);

    // The copies are selected, so Delete leaves only the original.
    designer.key(Key::Delete);
    let bodies = designer.project().scene().bodies.names();
    assert_eq!(bodies.filter(|name| name.starts_with('球')).count(), 1);
}

#[test]
fn files_are_found_dragged_in_and_opened_from_the_browser() {
    let (mut designer, folder) = Designer::saved();
    designer.key(Key::Home);

    // A material goes on the body that it is dropped on.
    let ball = designer.on_screen(authored_position(&designer, "ball"));
    designer.click("Project").enter("Search the project", "ice");
    designer.assert_does_not_see("File wood.ron");
    designer.drag(designer.center("File ice.ron"), ball);
    assert_eq!(designer.value::<String>("bodies.ball.material"), "ice");

    // An effect goes where it is dropped.
    designer.enter("Search the project", "foun");
    designer.drag(
        designer.center("File fountain.ron"),
        designer.on_screen([0.5, 0.0, 1.0]),
    );
    let [x, y, z]: [f32; 3] = designer.value("effects.fountain.position");
    assert_near(x, 0.5, 0.03);
    assert_eq!(y, 0.0);
    assert_near(z, 1.0, 0.03);

    designer
        .click("File")
        .click("Add a level…")
        .enter("Path", folder.path().join("assets/mannequin.glb"));
    designer.shortcut(Key::S);
    assert!(
        designer.frame().body("mannequin").unwrap().model.is_some(),
        "the level has no model"
    );
    let saved = std::fs::read_to_string(designer.project().file()).unwrap();
    assert_contains(&saved, r#""ice": (from: "../materials/ice.ron")"#);

    designer
        .enter("Search the project", "tower")
        .double_click("File tower.ron");
    assert_eq!(designer.project().file().file_name().unwrap(), "tower.ron");
    designer
        .enter("Search the project", "basics")
        .assert_sees("Recent projects");
}
