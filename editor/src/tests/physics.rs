//! Bodies, joints and the tools that push them about.

use eframe::egui::{Key, vec2};
use feelwright_runtime::Settings;
use feelwright_runtime::physics::Shape;

use super::assertions::{assert_above, assert_below, assert_near, changed_pixels};
use super::designer::{Designer, hash_of_run};

fn ball_height(designer: &Designer) -> f32 {
    designer.position("ball")[1]
}

#[test]
fn a_drag_is_one_step_to_undo() {
    let friction = |designer: &Designer| designer.value::<f32>("materials.wood.static_friction");
    let mut designer = Designer::new();
    designer
        .select("wood")
        .drag_by("Static friction", vec2(40.0, 0.0))
        .drag_by("Static friction", vec2(20.0, 0.0));

    let after_both = friction(&designer);
    let after_first = friction(designer.undo());
    let original = friction(designer.undo());

    assert_below(after_first, after_both);
    assert_below(original, after_first);
    designer.assert_unedited();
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

    // A name may have quotes and dots in it, but may not be taken.
    designer
        .click("Material")
        .click("rubber")
        .select("rubber")
        .enter("Name", "gum \"1.5\"");
    assert_eq!(designer.value::<String>("bodies.box.material"), "gum \"1.5\"");
    designer.enter("Name", "wood").assert_sees("the name `wood` is taken");

    designer.click("Close").select("box").shortcut(Key::D);
    assert!(designer.has_body("box 2"), "there is no copy");
    designer.key(Key::Delete);
    assert!(!designer.has_body("box 2"), "the copy is still there");
    designer.assert_no_problems();
}

#[test]
fn a_joint_is_added_limited_and_goes_with_its_body() {
    let mut designer = Designer::new();
    designer
        .select("ball")
        .click("Add joint")
        .click("Distance joint on ball")
        .scrub(0.1);
    assert_near(ball_height(&designer), 2.1, 0.002);
    designer.assert_sees("Bears");

    designer.click("Use limit").enter("Limit to", "1.5");
    assert_near(ball_height(&designer), 1.6, 0.002);

    designer.select("ball").enter("Name", "bob");
    assert_eq!(designer.value::<Vec<String>>("joints.distance.bodies"), ["bob"]);

    designer.key(Key::Delete);
    assert_eq!(designer.project().scene().joints.len(), 0);
    designer.assert_no_problems();
}

#[test]
fn a_mask_or_an_ignored_pair_lets_a_body_through() {
    let mut designer = Designer::new();
    designer.scrub(0.1).click("Add layer");
    designer.select("floor").click("Layer").click("layer");

    designer
        .select("ball")
        .click("Mask")
        .click("Except")
        .click("Add to layers")
        .click("Layers 1")
        .click("layer");
    assert_below(ball_height(&designer), -2.0);

    designer.click("Mask").click("All");
    assert_above(ball_height(&designer), 0.0);

    designer.click("Add to ignores").click("Ignores 1").click("floor");
    assert_below(ball_height(&designer), -2.0);
}

#[test]
fn a_model_becomes_a_mesh_that_is_drawn_collided_with_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let statue = folder.path().join("statue.glb");
    std::fs::write(&statue, feelwright_assets::MANNEQUIN).unwrap();
    let mut designer = Designer::new();
    let before = designer.picture();

    designer.click("Add body").click("Mesh").enter("Path", &statue);
    designer.enter("Position x", "1.2").enter("Position z", "0.1");
    designer.assert_no_problems();
    assert_above(changed_pixels(&before, &designer.picture()), 1000);

    // The ball bounces off the statue's head.
    designer.scrub(0.05);
    assert_above(ball_height(&designer), 1.5);

    designer.shortcut(Key::E).enter("Path", folder.path().join("out"));
    let exported = Settings::load(folder.path().join("out/basics.ron")).unwrap();
    assert_eq!(hash_of_run(&exported), hash_of_run(designer.project().settings()));
}

#[test]
fn a_body_is_grabbed_and_thrown_and_scrubbing_plays_that_again() {
    let mut designer = Designer::on("pyramid");
    let top_crate = designer.on_screen(designer.position("crate 105"));
    let camera = designer.camera();

    designer
        .click("Grab and throw a body")
        .drag(top_crate, top_crate + vec2(120.0, -10.0));
    designer.frames(20).key(Key::Space);
    let thrown_to = designer.position("crate 105");
    assert_above(thrown_to[0], 2.0);
    assert_eq!(designer.frame().joints().len(), 0, "the hand should have let go");
    assert_eq!(designer.camera(), camera);

    // The timeline is 600 ticks long.
    let share = designer.tick() as f32 / 600.0;
    designer.scrub(0.0).scrub(share);
    assert_eq!(designer.position("crate 105"), thrown_to);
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
    assert!(designer.has_body("shot 1"), "no ball was shot");
    assert_below(designer.position("crate 100")[2], start[2] - 1.0);

    // A shot belongs to the run, and not to the scene.
    designer.assert_unedited();
    designer.key(Key::Home);
    assert!(!designer.has_body("shot 1"), "the ball outlived its run");
}

#[test]
fn the_stress_scenes_count_is_a_slider_and_a_member_can_be_followed() {
    let mut designer = Designer::on("stress");
    designer.drag_by("Count", vec2(80.0, 0.0));
    assert_above(designer.frame().bodies().count(), 3000);
    designer.enter("Count", "1");
    assert_eq!(designer.frame().bodies().count(), 6);

    designer.click_at(designer.on_screen(designer.position("pile 1")));
    assert_eq!(designer.selection().to_string(), "heaps.pile");
    designer.click("Motion").assert_sees("Position of pile 1");
}
