//! Fields, commands, the look and the pace.

use eframe::egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};
use feelwright_runtime::physics::Material;

use super::assertions::{assert_above, assert_below, assert_near};
use super::designer::Designer;
use crate::document::Project;
use crate::ui::Menu;
use crate::ui::theme::Theme;

#[test]
fn a_field_is_dragged_finely_cancelled_marked_and_reset() {
    const SAVED: f32 = 0.9;
    let friction = |designer: &Designer| designer.value::<f32>("materials.rubber.static_friction");
    let mut designer = Designer::new();
    let field = designer.select("rubber").center("Static friction");
    let drag = vec2(-40.0, 0.0);

    // A drag changes the value, and marks it as unsaved.
    designer
        .move_pointer(field)
        .press(PointerButton::Primary, field)
        .move_pointer(field + drag)
        .frames(2);
    let coarse_change = SAVED - friction(&designer);
    assert_above(coarse_change, 0.1);
    designer.assert_sees("Static friction is not as it was saved");

    // Escape takes the drag back, and leaves no step.
    designer
        .key(Key::Escape)
        .move_pointer(field + drag * 1.5)
        .release(PointerButton::Primary, field)
        .frames(2);
    assert_eq!(friction(&designer), SAVED);
    assert_eq!(designer.project().steps().0, [""; 0]);
    designer.assert_does_not_see("is not as it was");

    // Shift makes the drag finer, and a click on the mark goes back to the saved value.
    designer.holding(Modifiers::SHIFT, |designer| designer.drag(field, field + drag));
    let fine_change = SAVED - friction(&designer);
    assert_above(fine_change, 0.0);
    assert_below(fine_change, coarse_change / 5.0);
    designer.click("Static friction is not as it was saved");
    assert_eq!(friction(&designer), SAVED);

    // Escape drops what was typed.
    designer.click_at(field).type_text("0.1").key(Key::Escape);
    assert_eq!(friction(&designer), SAVED);

    designer
        .right_click("Label of static friction")
        .click("Reset to the default");
    assert_eq!(friction(&designer), Material::default().static_friction);

    designer
        .click("History")
        .click("Go back to: As it was opened")
        .assert_unedited();
    assert_eq!(designer.project().steps(), (vec!["Static friction of rubber"; 3], 0));
}

#[test]
fn every_command_has_a_name_and_keys_of_its_own() {
    let commands: Vec<_> = Menu::all_commands(&[]).collect();

    for (index, command) in commands.iter().enumerate() {
        for earlier in &commands[..index] {
            assert_ne!(command.label(), earlier.label());
            let shared_keys = command
                .shortcuts()
                .into_iter()
                .find(|keys| earlier.shortcuts().contains(keys));
            assert_eq!(shared_keys, None, "{command:?} and {earlier:?}");
        }
    }
}

#[test]
fn the_palette_and_the_outliner_find_what_is_typed() {
    let mut designer = Designer::new();

    designer.shortcut(Key::K).pick("step forw");
    assert_eq!(designer.tick(), 1);
    designer.shortcut(Key::K).pick("log 2");
    assert_eq!(designer.selection().to_string(), "bodies.log 2");

    designer.enter("Search the scene", "ember");
    designer.assert_sees("Outline embers");
    designer.assert_does_not_see("Outline floor");
}

#[test]
fn the_theme_the_scale_and_a_layout_are_remembered() {
    let home = tempfile::tempdir().unwrap();
    let start_editor = || Designer::with_home(Project::starter().unwrap(), Some(home.path()));
    let outliner_brightness = |designer: &mut Designer| designer.harness.render().unwrap().get_pixel(100, 700).0[0];

    // Drag the line under the viewport up, and change the theme.
    let mut first = start_editor();
    let viewport = first.rect("Scene view");
    assert_below(outliner_brightness(&mut first), 40);
    let edge = pos2(viewport.center().x, first.rect("Compare").top() - 0.5);
    first.drag(edge, edge - vec2(0.0, 100.0));
    first.click("View").click("Light theme");
    assert_above(outliner_brightness(&mut first), 230);
    let smaller_viewport = first.rect("Scene view");
    assert_below(smaller_viewport.height(), viewport.height() - 50.0);

    let mut second = start_editor();
    assert_eq!(second.rect("Scene view"), smaller_viewport);
    assert_eq!(second.preferences().theme, Theme::Light);
    second.click("View").click("Reset this layout");
    assert_eq!(second.rect("Scene view"), viewport);

    second.shortcut(Key::Plus);
    assert_eq!(start_editor().harness.ctx.zoom_factor(), 1.1);

    // A later release's preferences are left alone.
    let file = home.path().join("preferences.json");
    let later = r#"{"version": 2, "theme": "Light"}"#;
    std::fs::write(&file, later).unwrap();
    start_editor().shortcut(Key::Plus).assert_sees("from a later release");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), later);
}

/// What one displayed frame showed.
#[derive(Debug)]
struct Shown {
    tick: u64,
    blend: f32,
}

fn watch_30_frames(designer: &mut Designer) -> Vec<Shown> {
    let mut frames = Vec::new();
    for _ in 0..30 {
        designer.frames(1);
        frames.push(Shown {
            tick: designer.tick(),
            blend: designer.simulation().shown().blend,
        });
    }
    frames
}

fn ticks_between(frames: &[Shown]) -> Vec<u64> {
    frames.windows(2).map(|pair| pair[1].tick - pair[0].tick).collect()
}

#[test]
fn slow_motion_long_frames_and_a_hitch_show_the_fixed_step() {
    // In slow motion, each frame is a fifth of a tick further on.
    let mut designer = Designer::new();
    designer.key(Key::M).key(Key::Space);
    let slow = watch_30_frames(&mut designer);
    assert_eq!(slow[29].tick - slow[4].tick, 5, "{slow:?}");
    for pair in slow.windows(2) {
        assert_near((pair[1].blend - pair[0].blend).rem_euclid(1.0), 0.2, 1e-3);
    }

    // At an imitated 20 frames a second, ticks come three at a time.
    designer
        .key(Key::M)
        .click("Speed and frame rate")
        .click("Imitate a frame rate");
    let coarse = watch_30_frames(&mut designer);
    assert_eq!(coarse[29].tick - coarse[2].tick, 27, "{coarse:?}");
    assert!(
        ticks_between(&coarse).iter().all(|ticks| [0, 3].contains(ticks)),
        "{coarse:?}"
    );

    // After a hitch of 0.4 s, five ticks are caught up and the rest is dropped.
    let dropped_before = designer.click("Make a hitch").simulation().pacer().dropped_seconds();
    let hitch = watch_30_frames(&mut designer);
    let dropped = designer.simulation().pacer().dropped_seconds() - dropped_before;
    assert!(ticks_between(&hitch).contains(&5), "{hitch:?}");
    assert_near(dropped as f32, 0.4 - 5.0 / 60.0, 0.02);
}

#[test]
fn a_paused_editor_that_is_left_alone_asks_for_no_frames() {
    let mut designer = Designer::on("playground");
    let panes = [
        "Compare",
        "Metrics",
        "Table",
        "Graph",
        "Clips",
        "Why",
        "Particles",
        "Restitution",
        "Convergence",
        "Motion",
        "Profiler",
    ];

    for pane in panes {
        designer.click(pane).event(Event::PointerGone).frames(120);
        let ctx = &designer.harness.ctx;
        assert!(!ctx.has_requested_repaint(), "{pane}: {:?}", ctx.repaint_causes());
    }
}

#[test]
fn a_field_says_why_it_refuses_what_was_typed() {
    let mut designer = Designer::new();
    let field = designer.select("rubber").center("Static friction");

    for (typed, cause) in [("0,5", "has a comma"), ("inf", "is not a finite number")] {
        designer.enter("Static friction", typed).frames(3);
        designer.assert_sees(cause);
        designer.assert_unedited();
    }

    // Text that Escape drops is no mistake.
    designer.click_at(field).type_text("0,5").key(Key::Escape).frames(3);
    designer.assert_does_not_see("has a comma");

    // A number is taken, and leaves no message.
    designer.enter("Static friction", "0.5").frames(3);
    assert_eq!(designer.value::<f32>("materials.rubber.static_friction"), 0.5);
    designer.assert_does_not_see("is not a finite number");
}

#[test]
fn a_field_says_when_it_brings_a_typed_number_into_its_range() {
    let mut designer = Designer::new();

    designer.select("rubber").enter("Restitution", "7").frames(3);
    designer.assert_sees("7 is too high, so the greatest value, 1, is used");
    assert_eq!(designer.value::<f32>("materials.rubber.restitution"), 1.0);

    designer.enter("Restitution", "-2").frames(3);
    designer.assert_sees("-2 is too low, so the least value, 0, is used");

    designer.enter("Restitution", "1").frames(3);
    designer.assert_does_not_see("is used");
}

#[test]
fn a_part_of_a_compound_is_offered_no_mesh_and_no_file() {
    let scene = r#"Scene(version: 1, bodies: {"a": (shape: Compound(parts: [(shape: Mesh())]))})"#;
    let (mut designer, _folder) = Designer::on_text(scene);

    designer.select("a").assert_sees("A part cannot be a mesh");
    designer.assert_does_not_see("Choose…");

    designer.click("Parts 1 shape").click("Sphere").assert_no_problems();
    designer.click("Parts 1 shape").assert_sees("Capsule");
    designer.assert_does_not_see("Mesh");
}
