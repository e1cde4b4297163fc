//! Building a hit in the interface: windows on the ruler, hitboxes and their handles, rules, and the frame data.

use eframe::egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use feelwright_runtime::animation::{ClipSettings, ClipWindow};
use feelwright_runtime::hits::Hitbox;
use feelwright_runtime::{Rule, RuleAction, RuleTrigger};

use super::assertions::{assert_above, assert_near, changed_pixels};
use super::designer::Designer;
use crate::document::{Change, Edit, Project};

const RUN: &str = "characters.mannequin.graph.clips.Run";

/// The simplest sample, with a window from frame 10 to frame 16 of its run, which is 42 frames long.
fn with_a_window() -> Designer {
    let mut designer = Designer::new();
    designer.click("Clips").click("Clip Run");
    for _ in 0..10 {
        designer.key(Key::Period);
    }
    designer.click("Add a window");
    designer
}

fn frames_of_window(designer: &Designer) -> [f32; 2] {
    let window: ClipWindow = designer.value(&format!("{RUN}.windows.active"));
    [window.start, window.end].map(|time| (time * 60_000.0).round() / 1000.0)
}

fn frame_width(designer: &Designer) -> f32 {
    let [start, end] = frames_of_window(designer);
    designer.rect("Window active").width() / (end - start)
}

#[test]
fn a_window_is_added_at_the_playhead_and_dragged_by_whole_frames() {
    let mut designer = with_a_window();
    designer.assert_sees("Frame 10 of 42");
    assert_eq!(frames_of_window(&designer), [10.0, 16.0]);

    let frame = vec2(frame_width(&designer), 0.0);
    designer.drag_by("End of active", frame * 4.3);
    assert_eq!(frames_of_window(&designer), [10.0, 20.0]);
    designer.drag_by("Start of active", frame * 30.0);
    assert_eq!(frames_of_window(&designer), [19.0, 20.0]);
    designer.undo().drag_by("Window active", frame * -30.0);
    assert_eq!(frames_of_window(&designer), [0.0, 10.0]);

    designer.right_click("Window active");
    assert!(designer.value::<ClipSettings>(RUN).windows.is_empty());
    designer.assert_no_problems();
}

#[test]
fn the_wheel_zooms_the_ruler_about_the_pointer() {
    let mut designer = with_a_window();
    let width = frame_width(&designer);
    let centre = designer.center("Window active");

    let wheel = Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, 150.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    designer.move_pointer(centre).event(wheel).frames(30);

    assert_above(frame_width(&designer), 1.8 * width);
    assert_near(designer.center("Window active").x, centre.x, 1.0);
}

#[test]
fn a_hitbox_is_added_on_a_bone_and_shaped_by_its_handles() {
    let mut designer = with_a_window();
    designer
        .select("mannequin")
        .scroll_to("Add hitbox")
        .click("Add hitbox")
        .pick("On hand_r");
    let hitbox = |designer: &Designer| designer.value::<Hitbox>("characters.mannequin.hitboxes.hand_r");
    assert_eq!([hitbox(&designer).bone, hitbox(&designer).window], ["hand_r", "active"]);

    designer.drag_by("End of the hitbox", vec2(0.0, -80.0));
    assert_above(glam::Vec3::from(hitbox(&designer).end).length(), 0.2);
    assert_eq!(hitbox(&designer).start, [0.0; 3]);

    designer.drag_by("Radius of the hitbox", vec2(40.0, 0.0));
    assert_ne!(hitbox(&designer).radius, Hitbox::default().radius);
    designer.assert_no_problems();
}

#[test]
fn a_new_rule_for_a_hit_works_as_it_comes() {
    let (mut designer, _folder) = Designer::on_fighter_graph();
    designer.click("Add rule").pick("hit");

    let rule: Rule = designer.value("rules.hit");
    assert!(matches!(rule.when, RuleTrigger::Hit(_)), "{rule:?}");
    assert!(
        rule.then.iter().any(|action| matches!(action, RuleAction::Freeze(_))),
        "{rule:?}"
    );
    designer.assert_no_problems();
}

#[test]
fn renames_reach_everything_in_the_duel_that_uses_the_name() {
    let mut project = Project::sample("presets/scenes/fighter.ron").unwrap();
    for (path, name) in [
        ("characters.fighter.graph.clips.Roll.windows.evade", "slip"),
        ("characters.fighter.graph.clips.Uppercut.windows.lunge", "close in"),
        ("characters.fighter.graph.clips.Jab.windows.left", "poke"),
        ("characters.rival.graph.parameters.stagger", "reel"),
        ("characters.fighter.hitboxes.right fist", "knuckles"),
        ("characters.fighter.graph.states.Combo.states.Jab", "Poke"),
        ("characters.fighter", "champion"),
    ] {
        let rename = Change::new("Rename", Edit::Rename(path.parse().unwrap(), name.to_owned()));
        project.apply(project.with_consequences(rename)).unwrap();
        let problems: Vec<_> = project.problems().collect();
        assert!(problems.is_empty(), "after renaming {path}: {problems:?}");
    }
}

#[test]
fn a_rename_reaches_a_reference_that_an_override_hides() {
    let folder = tempfile::tempdir().unwrap();
    let effect = r#"Effect(version: 1, emitters: {"a": (on_death: [(emitter: "marks")]), "marks": (rate: 0)})"#;
    let scene = r#"Scene(version: 1, effects: {"e": (from: "effect.ron", emitters: {"a": (on_death: [])})})"#;
    std::fs::write(folder.path().join("effect.ron"), effect).unwrap();
    std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
    let mut project = Project::open(folder.path()).unwrap();

    let rename = Edit::Rename("effects.e.emitters.marks".parse().unwrap(), "scorch".to_owned());
    project.apply(Change::new("Rename", rename)).unwrap();

    let renamed = effect.replace("marks", "scorch");
    assert!(
        project.texts().any(|text| text == renamed),
        "{:?}",
        project.texts().collect::<Vec<_>>()
    );
    assert!(project.texts().any(|text| text == scene));
}

#[test]
fn the_overlay_is_drawn_and_explained() {
    let mut designer = Designer::on("fighter");
    while designer
        .frame()
        .characters()
        .all(|character| character.flash(1.0)[3] == 0.0)
    {
        designer.key(Key::Period);
        assert!(designer.tick() < 200, "nobody is hit");
    }
    let plain = designer.picture();
    assert_above(changed_pixels(&plain, &designer.toggle_overlay("Hits").picture()), 200);
    designer.assert_sees("Live hitbox");
}

#[test]
fn a_flash_is_drawn_from_the_tick_of_its_rule() {
    let scene = r#"Scene(version: 1, characters: {"hero": (model: "mannequin.glb")},
        rules: {"ouch": (when: Raised(event: "ouch"), then: [Flash(color: (1.0, 0.0, 0.0, 1.0), duration: 50.0)])},
        takes: {"take": (end: 60, commands: [(tick: 2, command: Raise(event: "ouch", character: "hero"))])},
    )"#;
    let (mut designer, _folder) = Designer::beside_mannequin(scene);
    let plain = designer.key(Key::Period).picture();
    assert_eq!(changed_pixels(&plain, &designer.key(Key::Period).picture()), 0);
    assert_above(changed_pixels(&plain, &designer.key(Key::Period).picture()), 2000);
}
