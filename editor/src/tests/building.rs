//! Building a scene without writing RON.

use eframe::egui::{Event, Key, Modifiers, vec2};
use feelwright_runtime::physics::Shape;

use super::designer::Designer;
use super::files::saved;

fn position(designer: &Designer, body: &str) -> [f32; 3] {
    designer.value(&format!("bodies.{body}.position"))
}

#[test]
fn gizmos_move_turn_and_size_a_selection_in_steps() {
    let mut designer = Designer::new();
    designer
        .select("crate 1")
        .holding(Modifiers::SHIFT, |it| it.select("crate 3"))
        .key(Key::W)
        .key(Key::Num1);
    let metre = designer.on_screen([1.0, 0.0, 0.0]) - designer.on_screen([0.0; 3]);
    assert!(
        (designer.on_screen([1.0, 0.0, -9.0]) - designer.on_screen([0.0; 3]) - metre).length() < 0.01,
        "no perspective"
    );
    designer.drag_by("Move the selection: x", metre * 0.9);
    assert_eq!(
        ["crate 1", "crate 2", "crate 3"].map(|it| position(&designer, it)),
        [-2.0, -1.35, -0.7].map(|x| [x, 0.3, 0.0])
    );
    assert_eq!(
        (designer.project().steps(), designer.position("crate 1")[0]),
        ((vec!["Move 3 things"], 1), -2.0)
    );
    designer.key(Key::E).key(Key::Num7);
    let (middle, handle) = (
        designer.on_screen([-1.35, 0.3, 0.0]),
        designer.rect("Rotate the selection: y").center(),
    );
    designer.drag(handle, middle + (handle - middle).rot90() + vec2(3.0, 0.0));
    assert_eq!(
        (
            position(&designer, "crate 1"),
            designer.value("bodies.crate 1.rotation")
        ),
        ([-1.35, 0.3, 0.65], [0.0_f32, 90.0, 0.0])
    );
    let handle = designer
        .select("crate 4")
        .key(Key::R)
        .rect("Scale the selection: x")
        .center();
    designer.drag(
        handle,
        handle + (handle - designer.on_screen(position(&designer, "crate 4"))) * 0.52,
    );
    assert_eq!(
        designer.value::<Shape>("bodies.crate 4.shape"),
        Shape::Box { size: [0.9, 0.6, 0.6] }
    );
}

#[test]
fn the_selection_is_framed_renamed_and_made_into_an_array() {
    let mut designer = Designer::new();
    designer.select("ball").key(Key::F);
    assert!(
        designer
            .on_screen(position(&designer, "ball"))
            .distance(designer.rect("Scene view").center())
            < 1.0
    );
    designer
        .key(Key::F2)
        .event(Event::Text("球".into()))
        .key(Key::Enter)
        .click("Edit")
        .click("Make an array…");
    designer
        .enter("Copies", "3")
        .enter("Turn for each", "90")
        .click("Make the copies");
    assert_eq!(
        ["球 2", "球 3", "球 4"].map(|it| position(&designer, it)),
        [[2.2, 2.1, 0.1], [2.2, 2.1, -0.9], [1.2, 2.1, -0.9]]
    );
    assert_eq!(
        designer
            .key(Key::Delete)
            .project()
            .scene()
            .bodies
            .names()
            .filter(|it| it.starts_with('球'))
            .count(),
        1
    );
}

#[test]
fn files_are_found_dragged_in_and_opened_from_the_browser() {
    let (mut designer, folder) = saved();
    designer.key(Key::Home);
    let ball = designer.on_screen(position(&designer, "ball"));
    let file = designer
        .click("Project")
        .enter("Search the project", "ice")
        .rect("File ice.ron")
        .center();
    assert!(!designer.sees("File wood.ron"));
    assert_eq!(designer.drag(file, ball).value::<String>("bodies.ball.material"), "ice");
    let (file, ground) = (
        designer
            .enter("Search the project", "foun")
            .rect("File fountain.ron")
            .center(),
        designer.on_screen([0.5, 0.0, 1.0]),
    );
    let [x, y, z] = designer
        .drag(file, ground)
        .value::<[f32; 3]>("effects.fountain.position");
    assert!((x - 0.5).abs() < 0.03 && y == 0.0 && (z - 1.0).abs() < 0.03);
    designer
        .click("File")
        .click("Add a level…")
        .enter("Path", folder.path().join("assets/mannequin.glb"))
        .shortcut(Key::S);
    assert!(designer.frame().body("mannequin").unwrap().model.is_some());
    let text = std::fs::read_to_string(designer.project().file()).unwrap();
    assert!(text.contains(r#""ice": (from: "../materials/ice.ron")"#), "{text}");
    assert!(
        designer
            .enter("Search the project", "tower")
            .double_click("File tower.ron")
            .project()
            .file()
            .ends_with("tower.ron")
    );
    assert!(designer.enter("Search the project", "basics").sees("Recent projects"));
}
