//! Fields, commands, the look and the pace.

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::designer::Designer;
use crate::document::Project;
use crate::ui::theme::Theme;

const GRIP: &str = "materials.rubber.static_friction";

#[test]
fn a_field_is_dragged_finely_cancelled_marked_and_reset() {
    let mut designer = Designer::new();
    let from = designer.select("rubber").rect("Static friction").center();
    designer
        .event(Event::PointerMoved(from))
        .button(from, PointerButton::Primary, true)
        .event(Event::PointerMoved(from - vec2(40.0, 0.0)))
        .frames(2);
    let coarse = 0.9 - designer.value::<f32>(GRIP);
    assert!(coarse > 0.1 && designer.sees("Static friction is not as it was saved"));
    designer
        .key(Key::Escape)
        .event(Event::PointerMoved(from - vec2(60.0, 0.0)))
        .button(from, PointerButton::Primary, false)
        .frames(2);
    assert_eq!(
        (
            designer.value(GRIP),
            designer.project().steps().0.len(),
            designer.sees("is not as it was")
        ),
        (0.9_f32, 0, false)
    );
    let fine = 0.9
        - designer
            .holding(Modifiers::SHIFT, |it| it.drag(from, from - vec2(40.0, 0.0)))
            .value::<f32>(GRIP);
    assert!(fine > 0.0 && fine < coarse / 5.0);
    assert_eq!(
        designer
            .click("Static friction is not as it was saved")
            .value::<f32>(GRIP),
        0.9
    );
    designer
        .click_at(from)
        .event(Event::Text("0.1".into()))
        .key(Key::Escape);
    assert_eq!(designer.value::<f32>(GRIP), 0.9);
    let label = designer.rect("Label of static friction").center();
    designer
        .click_with(PointerButton::Secondary, label)
        .click("Reset to the default");
    assert_eq!(
        designer.value::<f32>(GRIP),
        feelwright_runtime::physics::Material::default().static_friction
    );
    assert!(
        !designer
            .click("History")
            .click("Go back to: As it was opened")
            .project()
            .is_edited()
    );
    assert_eq!(designer.project().steps(), (vec!["Static friction of rubber"; 3], 0));
}

#[test]
fn every_order_has_a_name_and_keys_of_its_own_and_the_palette_finds_it() {
    let (mut designer, orders) = (Designer::new(), crate::ui::Menu::all_commands(&[]).collect::<Vec<_>>());
    for (place, order) in orders.iter().enumerate() {
        let clashes = |other: &&crate::ui::UiCommand| {
            other.label() == order.label() || other.shortcuts().iter().any(|it| order.shortcuts().contains(it))
        };
        assert_eq!(orders[..place].iter().find(clashes), None, "{order:?}");
    }
    assert_eq!(designer.shortcut(Key::K).pick("step forw").frame().tick(), 1);
    assert_eq!(
        designer.shortcut(Key::K).pick("log 2").selection().to_string(),
        "bodies.log 2"
    );
    assert!(designer.enter("Search the scene", "ember").sees("Outline embers") && !designer.sees("Outline floor"));
}

#[test]
fn the_theme_the_scale_and_a_layout_are_remembered() {
    let home = tempfile::tempdir().unwrap();
    let open = || Designer::at_home(Project::starter().unwrap(), Some(home.path()));
    let mut designer = open();
    let (view, dark) = (
        designer.rect("Scene view"),
        designer.harness.render().unwrap().get_pixel(100, 700).0,
    );
    designer
        .drag(
            view.center_bottom() + vec2(0.0, 0.5),
            view.center_bottom() - vec2(0.0, 100.0),
        )
        .click("View")
        .click("Light theme");
    assert!(dark[0] < 40 && designer.harness.render().unwrap().get_pixel(100, 700).0[0] > 230);
    let (moved, mut again) = (designer.rect("Scene view"), open());
    assert!(
        moved.height() < view.height() - 50.0
            && again.rect("Scene view") == moved
            && again.preferences().theme == Theme::Light
    );
    assert_eq!(again.click("View").click("Reset this layout").rect("Scene view"), view);
    again.shortcut(Key::Plus);
    assert_eq!(open().harness.ctx.zoom_factor(), 1.1);
    let later = r#"{"version": 2, "theme": "Light"}"#;
    std::fs::write(home.path().join("preferences.json"), later).unwrap();
    assert!(open().shortcut(Key::Plus).sees("from a later release"));
    assert_eq!(
        std::fs::read_to_string(home.path().join("preferences.json")).unwrap(),
        later
    );
}

#[test]
fn slow_motion_long_frames_and_a_hitch_show_the_fixed_step() {
    let mut designer = Designer::new();
    let watch = |designer: &mut Designer| {
        (0..30)
            .map(|_| (designer.frames(1).frame().tick(), designer.simulation().shown().blend))
            .collect::<Vec<_>>()
    };
    let slow = watch(designer.key(Key::M).key(Key::Space));
    assert!(
        slow[29].0 - slow[4].0 == 5
            && slow
                .windows(2)
                .all(|it| ((it[1].1 - it[0].1).rem_euclid(1.0) - 0.2).abs() < 1e-3),
        "{slow:?}"
    );
    let coarse = watch(
        designer
            .key(Key::M)
            .click("Speed and frame rate")
            .click("Imitate a frame rate"),
    );
    assert!(
        coarse[29].0 - coarse[2].0 == 27 && coarse.windows(2).all(|it| [0, 3].contains(&(it[1].0 - it[0].0))),
        "{coarse:?}"
    );
    let dropped = designer.click("Make a hitch").simulation().pacer().dropped_seconds();
    let hitch = watch(&mut designer);
    let dropped = designer.simulation().pacer().dropped_seconds() - dropped;
    assert!(
        hitch.windows(2).any(|it| it[1].0 - it[0].0 == 5) && (dropped - (0.4 - 5.0 / 60.0)).abs() < 0.02,
        "{dropped} {hitch:?}"
    );
}

#[test]
fn a_paused_editor_that_is_left_alone_asks_for_no_frames() {
    let mut designer = Designer::on("playground");
    for pane in [
        "Take",
        "Metrics",
        "Graph",
        "Clips",
        "Why",
        "Particles",
        "Restitution",
        "Convergence",
        "Motion",
        "Profiler",
    ] {
        designer.click(pane).event(Event::PointerGone).frames(120);
        assert!(
            !designer.harness.ctx.has_requested_repaint(),
            "{pane}: {:?}",
            designer.harness.ctx.repaint_causes()
        );
    }
}
