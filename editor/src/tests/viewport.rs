//! The viewport, the timeline and emitters.

use eframe::egui::{Key, PointerButton, vec2};

use super::assertions::{assert_above, assert_below, changed_pixels};
use super::designer::Designer;
use crate::document::Project;

#[test]
fn it_starts_on_a_scene_that_is_moving() {
    let mut designer = Designer::playing(Project::sample("presets/scenes/basics.ron").unwrap());
    let first_picture = designer.picture();
    let first_tick = designer.tick();
    let first_height = designer.position("ball")[1];

    designer.frames(20);

    assert_eq!(designer.tick(), first_tick + 20);
    assert_below(designer.position("ball")[1], first_height - 0.3);
    assert_above(designer.frame().sprites().len(), 30);
    assert_above(changed_pixels(&first_picture, &designer.picture()), 1000);
    designer.assert_no_problems();
    designer.assert_unedited();
}

#[test]
fn the_camera_orbits_pans_and_zooms_and_a_click_selects() {
    let mut designer = Designer::new();
    let points = [
        (designer.position("ball"), "bodies.ball"),
        ([0.0, 1.0, 0.0], "characters.mannequin"),
        ([-2.2, 0.3, 0.3], "bodies.crate 2"),
        ([2.5, 0.2, -0.3], "effects.fire"),
        ([1.0, 0.0, 1.0], "bodies.floor"),
    ];
    for (point, item) in points {
        designer.click_at(designer.on_screen(point));
        assert_eq!(designer.selection().to_string(), item);
    }

    let start = designer.camera();
    let middle = designer.center("Scene view");
    let orbited = designer.drag(middle, middle + vec2(100.0, 20.0)).camera();
    assert_below(orbited.yaw, start.yaw - 20.0);
    assert_above(orbited.pitch, start.pitch);
    assert_eq!(orbited.target, start.target);

    // Panning keeps the camera's target under the pointer.
    let pan = vec2(60.0, 0.0);
    let expected = designer.on_screen(start.target) + pan;
    designer.drag_with(PointerButton::Middle, middle, middle + pan);
    assert_below(designer.on_screen(start.target).distance(expected), 2.0);

    designer.scroll(200.0);
    assert_below(designer.camera().distance, start.distance * 0.8);
}

#[test]
fn stepping_and_scrubbing_come_back_to_the_same_state() {
    let mut designer = Designer::new();
    designer.select("ball").click("Motion").scrub(0.05);
    assert_eq!(designer.tick(), 30);
    let ball_at_30 = designer.position("ball");
    let sprites_at_30 = designer.frame().sprites().to_vec();

    // The inspector and the plot show free fall after half a second.
    designer.assert_sees("0.874");
    designer.assert_sees("-4.905");
    assert_eq!(
        designer.simulation().shown().records[30]
            .motion
            .as_ref()
            .unwrap()
            .position,
        ball_at_30
    );

    assert_eq!(designer.click("Step forward").tick(), 31);
    assert_ne!(designer.position("ball"), ball_at_30);
    assert_eq!(designer.click("Step back").position("ball"), ball_at_30);

    designer.scrub(0.6).click("Play").frames(5).click("Pause");
    let paused_at = designer.tick();
    assert_above(paused_at, 365);
    assert_eq!(designer.frames(5).tick(), paused_at);

    designer.scrub(0.05);
    assert_eq!(designer.position("ball"), ball_at_30);
    assert_eq!(designer.frame().sprites(), sprites_at_30);
}

#[test]
fn the_lifetime_overlay_is_drawn_and_explained() {
    let mut designer = Designer::new();
    let plain = designer.scrub(0.1).picture();

    designer.toggle_overlay("Lifetime");

    assert_above(changed_pixels(&plain, &designer.picture()), 500);
    designer.assert_sees("All life left");
}

#[test]
fn the_physics_overlays_are_drawn_and_explained() {
    let mut designer = Designer::on("chains");
    let plain = designer.scrub(0.1).picture();
    let legends = [
        ("Colliders", "Awake"),
        ("Contacts", "Under a second"),
        ("Bounds", "Asleep"),
        ("Joints", "Limit"),
        ("Velocities", "Spin"),
        ("Islands", "One colour for each"),
    ];

    for (overlay, legend) in legends {
        let changed = changed_pixels(&plain, &designer.toggle_overlay(overlay).picture());
        assert!(changed > 200, "{overlay} changes {changed} pixels");
        designer.assert_sees(legend);

        assert_eq!(
            changed_pixels(&plain, &designer.toggle_overlay(overlay).picture()),
            0,
            "{overlay}"
        );
        designer.assert_does_not_see(legend);
    }
}

#[test]
fn an_edit_to_an_emitter_shows_at_once_paused_or_playing() {
    let mut designer = Designer::new();
    designer.scrub(0.1).select("flames");
    let alive = designer.frame().sprites().len();
    let burning = designer.picture();

    designer.enter("Rate", "0");
    assert_eq!(designer.tick(), 60);
    assert_below(designer.frame().sprites().len(), alive - 60);
    assert_above(changed_pixels(&burning, &designer.picture()), 500);
    assert_eq!(designer.undo().frame().sprites().len(), alive);

    designer.key(Key::Space).enter("Speed from", "30");
    let fastest = designer
        .frame()
        .sprites()
        .iter()
        .map(|sprite| sprite.velocity[1])
        .fold(0.0, f32::max);
    assert_above(fastest, 25.0);
}

#[test]
fn showing_a_value_beyond_its_slider_leaves_it_alone() {
    let mut designer = Designer::new();
    designer
        .select("flames")
        .enter("Rate", "1234.567")
        .undo()
        .redo()
        .frames(10);

    // Neither entering the field and leaving it, nor typing what is no number, is an edit.
    designer
        .click("Rate")
        .select("smoke")
        .select("flames")
        .enter("Rate", "NaN");

    assert_eq!(designer.value::<f32>("effects.fire.emitters.flames.rate"), 1234.567);
    assert_eq!(designer.undo().project().undo_label(), None);
}
