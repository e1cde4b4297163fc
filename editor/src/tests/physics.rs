//! Bodies, joints and the tools that push them about.

use eframe::egui::{Key, vec2};
use feelwright_runtime::Settings;
use feelwright_runtime::physics::Shape;

use super::designer::{Designer, difference, hash};

#[test]
fn a_drag_is_one_step_to_undo() {
    let mut designer = Designer::new();
    designer
        .select("wood")
        .drag_by("Static friction", vec2(40.0, 0.0))
        .drag_by("Static friction", vec2(20.0, 0.0));
    let friction = |designer: &Designer| designer.value::<f32>("materials.wood.static_friction");
    let [last, between, first] = [
        friction(&designer),
        friction(designer.shortcut(Key::Z)),
        friction(designer.shortcut(Key::Z)),
    ];
    assert!(first < between && between < last && !designer.project().is_edited());
}

#[test]
fn bodies_are_added_changed_and_deleted_and_a_rename_is_followed() {
    let mut designer = Designer::new();
    designer
        .click("Add body")
        .click("Box")
        .click("Shape")
        .click("Sphere")
        .enter("Radius", "0.3");
    assert_eq!(
        designer.value::<Shape>("bodies.box.shape"),
        Shape::Sphere { radius: 0.3 }
    );
    designer
        .click("Material")
        .click("rubber")
        .select("rubber")
        .enter("Name", "gum \"1.5\"");
    assert_eq!(designer.value::<String>("bodies.box.material"), "gum \"1.5\"");
    assert!(designer.enter("Name", "wood").sees("the name `wood` is taken"));
    designer.click("Close").select("box").shortcut(Key::D);
    assert!(designer.frame().body("box 2").is_some() && designer.key(Key::Delete).frame().body("box 2").is_none());
    assert!(designer.problems().is_empty());
}

#[test]
fn a_joint_is_added_limited_and_goes_with_its_body() {
    let mut designer = Designer::new();
    designer
        .select("ball")
        .click("Add joint")
        .click("Distance joint on ball")
        .scrub(0.1);
    assert!((designer.position("ball")[1] - 2.1).abs() < 0.002 && designer.sees("Bears"));
    designer.click("Use limit").enter("Limit to", "1.5");
    assert!((designer.position("ball")[1] - 1.6).abs() < 0.002);
    designer.select("ball").enter("Name", "bob");
    assert_eq!(designer.value::<Vec<String>>("joints.distance.bodies"), ["bob"]);
    assert!(designer.key(Key::Delete).project().scene().joints.is_empty() && designer.problems().is_empty());
}

#[test]
fn a_mask_or_an_ignored_pair_lets_a_body_through() {
    let mut designer = Designer::new();
    designer
        .scrub(0.1)
        .click("Add layer")
        .click("New layer")
        .select("floor")
        .click("Layer")
        .click("layer");
    designer
        .select("ball")
        .click("Mask")
        .click("Except")
        .click("Add to layers")
        .click("Layers 1")
        .click("layer");
    assert!(designer.position("ball")[1] < -2.0);
    assert!(designer.click("Mask").click("All").position("ball")[1] > 0.0);
    assert!(
        designer
            .click("Add to ignores")
            .click("Ignores 1")
            .click("floor")
            .position("ball")[1]
            < -2.0
    );
}

#[test]
fn a_model_becomes_a_mesh_that_is_drawn_collided_with_and_exported() {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("statue.glb"), feelwright_assets::MANNEQUIN).unwrap();
    let before = designer.picture();
    designer
        .click("Add body")
        .click("Mesh")
        .click("Choose…")
        .enter("Path", folder.path().join("statue.glb"));
    designer.enter("Position x", "1.2").enter("Position z", "0.1");
    assert!(designer.problems().is_empty() && difference(&before, &designer.picture()) > 1000);
    assert!(
        designer.scrub(0.05).position("ball")[1] > 1.5,
        "it has bounced off the statue's head"
    );
    designer.shortcut(Key::E).enter("Path", folder.path().join("out"));
    assert_eq!(
        hash(&Settings::load(folder.path().join("out/basics.ron")).unwrap()),
        hash(designer.project().settings())
    );
}

#[test]
fn a_body_is_grabbed_and_thrown_and_scrubbing_plays_that_again() {
    let mut designer = Designer::on("pyramid");
    let (top, camera) = (designer.on_screen(designer.position("crate 105")), designer.camera());
    designer
        .click("Grab and throw a body")
        .drag(top, top + vec2(120.0, -10.0))
        .frames(20)
        .key(Key::Space);
    let (tick, thrown) = (designer.frame().tick(), designer.position("crate 105"));
    assert!(thrown[0] > 2.0 && designer.frame().joints().is_empty() && designer.camera() == camera);
    designer.scrub(0.0).scrub(tick as f32 / 600.0);
    assert_eq!(designer.position("crate 105"), thrown);
}

#[test]
fn a_shot_hits_what_was_clicked() {
    let mut designer = Designer::on("pyramid");
    let start = designer.position("crate 100");
    let target = designer.on_screen(start);
    designer
        .click("Shoot a ball")
        .click_at(target)
        .key(Key::Space)
        .scrub(0.2);
    assert!(designer.frame().body("shot 1").is_some() && designer.position("crate 100")[2] < start[2] - 1.0);
    assert!(!designer.project().is_edited() && designer.key(Key::Home).frame().body("shot 1").is_none());
}

#[test]
fn the_stress_scenes_count_is_a_slider_and_a_member_can_be_followed() {
    let mut designer = Designer::on("stress");
    assert!(designer.drag_by("Count", vec2(80.0, 0.0)).frame().bodies().count() > 3000);
    assert_eq!(designer.enter("Count", "1").frame().bodies().count(), 6);
    designer.click_at(designer.on_screen(designer.position("pile 1")));
    assert!(designer.selection().to_string() == "heaps.pile" && designer.click("Motion").sees("Position of pile 1"));
}
