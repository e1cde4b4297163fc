//! The viewport, the timeline and emitters.

use eframe::egui::{Key, PointerButton, vec2};

use super::designer::{Designer, difference};
use crate::document::Project;

fn ball(designer: &Designer) -> [f32; 3] {
    designer.position("ball")
}

#[test]
fn it_starts_on_a_scene_that_is_moving() {
    let mut designer = Designer::playing(Project::sample("presets/scenes/basics.ron").unwrap());
    let (picture, tick, height) = (designer.picture(), designer.frame().tick(), ball(&designer)[1]);
    designer.frames(20);
    assert_eq!(designer.frame().tick(), tick + 20);
    assert!(ball(&designer)[1] < height - 0.3 && designer.frame().sprites().len() > 30);
    assert!(difference(&picture, &designer.picture()) > 1000);
    assert!(designer.problems().is_empty() && !designer.project().is_edited());
}

#[test]
fn the_camera_orbits_pans_and_zooms_and_a_click_selects() {
    let mut designer = Designer::new();
    let points = [
        (ball(&designer), "bodies.ball"),
        ([0.0, 1.0, 0.0], "characters.mannequin"),
        ([-2.2, 0.3, 0.3], "bodies.crate 2"),
    ];
    for (point, path) in points
        .into_iter()
        .chain([([2.5, 0.2, -0.3], "effects.fire"), ([1.0, 0.0, 1.0], "bodies.floor")])
    {
        designer.click_at(designer.on_screen(point));
        assert_eq!(designer.selection().to_string(), path);
    }
    let (start, middle) = (designer.camera(), designer.rect("Scene view").center());
    let orbited = designer.drag(middle, middle + vec2(100.0, 20.0)).camera();
    assert!(orbited.yaw < start.yaw - 20.0 && orbited.pitch > start.pitch && orbited.target == start.target);
    let before = designer.on_screen(start.target);
    designer.drag_with(PointerButton::Middle, middle, middle + vec2(60.0, 0.0));
    assert!((designer.on_screen(start.target) - before - vec2(60.0, 0.0)).length() < 2.0);
    designer.scroll(200.0);
    assert!(designer.camera().distance < start.distance * 0.8);
}

#[test]
fn stepping_and_scrubbing_come_back_to_the_same_state() {
    let mut designer = Designer::new();
    designer.select("ball").click("Motion").scrub(0.05);
    let at_30 = (ball(&designer), designer.frame().sprites().to_vec());
    assert_eq!(designer.frame().tick(), 30);
    assert!(
        designer.sees("0.874") && designer.sees("-4.905"),
        "the inspector shows free fall after half a second"
    );
    assert_eq!(
        designer.simulation().shown().records[30]
            .motion
            .as_ref()
            .unwrap()
            .position,
        at_30.0
    );
    assert_eq!(designer.click("Step forward").frame().tick(), 31);
    assert_ne!(ball(&designer), at_30.0);
    assert_eq!(ball(designer.click("Step back")), at_30.0);
    designer.scrub(0.6).click("Play").frames(5).click("Pause");
    let paused = designer.frame().tick();
    assert!(paused > 365 && designer.frames(5).frame().tick() == paused);
    designer.scrub(0.05);
    assert_eq!((ball(&designer), designer.frame().sprites().to_vec()), at_30);
}

#[test]
fn overlays_are_drawn_and_explained() {
    let mut designer = Designer::new();
    let plain = designer.scrub(0.1).picture();
    assert!(difference(&plain, &designer.click("Lifetime").picture()) > 500 && designer.sees("All life left"));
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
        assert!(
            difference(&plain, &designer.click(overlay).picture()) > 200 && designer.sees(legend),
            "{overlay}"
        );
        assert!(
            difference(&plain, &designer.click(overlay).picture()) == 0 && !designer.sees(legend),
            "{overlay}"
        );
    }
}

#[test]
fn an_edit_to_an_emitter_shows_at_once_paused_or_playing() {
    let mut designer = Designer::new();
    designer.scrub(0.1).select("flames");
    let (alive, picture) = (designer.frame().sprites().len(), designer.picture());
    designer.enter("Rate", "0");
    assert_eq!(designer.frame().tick(), 60);
    assert!(designer.frame().sprites().len() < alive - 60 && difference(&picture, &designer.picture()) > 500);
    assert_eq!(designer.shortcut(Key::Z).frame().sprites().len(), alive);
    designer.key(Key::Space).enter("Speed from", "30");
    assert!(
        designer
            .frame()
            .sprites()
            .iter()
            .any(|sprite| sprite.velocity[1] > 25.0)
    );
}

#[test]
fn showing_a_value_beyond_its_slider_leaves_it_alone() {
    let mut designer = Designer::new();
    designer
        .select("flames")
        .enter("Rate", "1234.567")
        .shortcut(Key::Z)
        .shortcut(Key::Y)
        .frames(10);
    designer
        .click("Rate")
        .select("smoke")
        .select("flames")
        .enter("Rate", "NaN");
    assert_eq!(designer.value::<f32>("effects.fire.emitters.flames.rate"), 1234.567);
    assert_eq!(designer.shortcut(Key::Z).project().undo_label(), None);
}
