//! The inspector's groups, search, mixed values, typed numbers and lists of names.

use eframe::egui::Key;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::Condition;
use feelwright_runtime::{Rule, RuleAction};
use tempfile::TempDir;

use super::designer::Designer;
use crate::document::{Change, Edit};
use crate::ui::Action;

const SCENE: &str = r#"Scene(
    version: 1,
    tick_rate: 50,
    bodies: {
        "a": (position: (1.0, 2.0, 3.0), linear_damping: 0.5, ccd: true),
        "b": (position: (4.0, 2.0, 6.0), linear_damping: 0.25, ccd: false, ignores: ["c"]),
        "c": (position: (9.0, 0.0, 0.0)),
        "d": (position: (12.0, 0.0, 0.0)),
    },
    characters: {"hero": (
        model: "mannequin.glb",
        controller: (enabled: true),
        graph: (
            parameters: {"pace": Float(), "dodge": Trigger()},
            states: {"Idle": (), "Dodge": (position: (300.0, 0.0))},
            transitions: {"go": (source: "Idle", target: "Dodge", conditions: [Above(parameter: "pace", value: 0.5)])},
        ),
    )},
    rules: {"jump": (when: Jump(character: "hero"))},
)"#;

const CONTROLLER: &str = "characters.hero.controller";

fn path(text: &str) -> ParamPath {
    text.parse().unwrap()
}

fn select(designer: &mut Designer, items: &[&str]) {
    let items = items.iter().map(|item| path(item)).collect();
    designer.harness.state_mut().request(Action::Select(items));
    designer.frames(3);
}

fn designer_with(items: &[&str]) -> (Designer, TempDir) {
    let (mut designer, folder) = Designer::beside_mannequin(SCENE);
    select(&mut designer, items);
    (designer, folder)
}

/// Gives a body a layer that the scene lacks.
fn break_layer(designer: &mut Designer) {
    let edit = Edit::set(path("bodies.a.layer"), &"nowhere".to_owned());
    let change = Change::new("Break", edit);
    designer.harness.state_mut().request(Action::Change(change));
    designer.frames(3);
}

fn has_control(designer: &Designer, label: &str) -> bool {
    designer.texts().iter().any(|text| text == label)
}

#[test]
fn a_fold_is_remembered_for_its_kind_of_item_and_shows_what_it_hides() {
    let (mut designer, _folder) = designer_with(&["bodies.a"]);
    assert!(!has_control(&designer, "Conveyor speed"));

    designer.enter("Linear damping", "2").click("Fold group Motion");
    assert!(!has_control(&designer, "Linear damping"));
    designer.assert_sees("Motion holds an edit that is not saved");

    select(&mut designer, &["bodies.b"]);
    assert!(!has_control(&designer, "Linear damping"));
    designer.assert_does_not_see("Motion holds");
}

#[test]
fn a_move_is_switched_on_in_its_heading_and_then_opens() {
    let (mut designer, _folder) = designer_with(&[CONTROLLER]);
    assert!(has_control(&designer, "Air jumps") && !has_control(&designer, "Air charges"));

    designer.click("Dash enabled");
    assert!(designer.value::<bool>("characters.hero.controller.dash.enabled"));
    assert!(has_control(&designer, "Air charges"));
}

#[test]
fn the_search_finds_labels_groups_and_tooltips_and_says_when_it_finds_nothing() {
    let (mut designer, _folder) = designer_with(&[CONTROLLER]);

    for (search, found) in [
        ("charges", "Air charges"),
        ("slopes and", "Ground snap"),
        ("double jump", "Air jumps"),
    ] {
        designer.enter("Search the fields", search);
        assert!(has_control(&designer, found), "{search}");
        assert!(!has_control(&designer, "Turn rate"), "{search}");
    }

    designer.enter("Search the fields", "zebra");
    designer.assert_sees("No field here matches “zebra”");

    // A character's search leads into its controller.
    designer.click("Go to hero").enter("Search the fields", "double jump");
    designer.click("Controller › Air jumps");
    assert_eq!(*designer.selection(), path(CONTROLLER));
    assert!(has_control(&designer, "Turn rate"));
}

#[test]
fn a_revealed_field_is_unfolded_and_scrolled_to() {
    let (mut designer, _folder) = designer_with(&["characters.hero"]);

    designer.enter("Search the fields", "push force");
    designer.click("Controller › Push force").frames(30);

    let search = designer.rect("Search the fields");
    let shown = search.bottom()..designer.rect("Timeline").top();
    assert!(shown.contains(&designer.center("Push force").y));
    assert!(designer.center("Top speed").y < search.top());
}

#[test]
fn a_problem_moves_no_row_and_a_click_on_it_reveals_its_field() {
    let (mut designer, _folder) = designer_with(&["bodies.a"]);
    let before = designer.rect("Position x");

    break_layer(&mut designer);
    assert_eq!(designer.rect("Position x"), before);
    designer.assert_sees("Collision filter holds a problem");

    let message = designer.labels().into_iter().rfind(|text| text.contains("nowhere"));
    designer.click_text(&message.unwrap());
    assert!(has_control(&designer, "Fold group Collision filter"));
}

#[test]
fn mixed_values_are_dashes_and_an_edit_changes_only_its_own_part() {
    let (mut designer, _folder) = designer_with(&["bodies.a", "bodies.b"]);

    // Opening a dash and leaving it changes nothing.
    designer.click("Position x").key(Key::Enter);
    designer.assert_unedited();
    designer.assert_does_not_see("is not a finite number");

    // The first item's own number is a change for the other.
    designer.enter("Position x", "1").enter("Position y", "7");
    assert_eq!(designer.value::<[f32; 3]>("bodies.a.position"), [1.0, 7.0, 3.0]);
    assert_eq!(designer.value::<[f32; 3]>("bodies.b.position"), [1.0, 7.0, 6.0]);
    assert_eq!(designer.shown_value("Position x"), "1");
    assert_eq!(designer.shown_value("Position z"), "—");

    // Each goes back to its own saved value.
    designer.click("Position is not as it was saved");
    designer.assert_unedited();

    designer.click("Continuous");
    assert!(designer.value::<bool>("bodies.a.ccd") && designer.value::<bool>("bodies.b.ccd"));
}

#[test]
fn a_number_takes_arithmetic_and_units_and_refuses_a_unit_that_does_not_fit() {
    let (mut designer, _folder) = designer_with(&[CONTROLLER]);

    designer.enter("Coyote time", "6 f").enter("Jump height", "1 m + 35 cm");
    assert_eq!(designer.value::<f32>("characters.hero.controller.coyote_time"), 0.12);
    assert_eq!(designer.value::<f32>("characters.hero.controller.jump_height"), 1.35);

    designer.enter("Jump height", "6 f").frames(3);
    designer.assert_sees("“f” does not fit this field, which takes mm, cm, m, km");
    assert_eq!(designer.value::<f32>("characters.hero.controller.jump_height"), 1.35);

    designer.enter("Air jumps", "5/4").frames(3);
    designer.assert_sees("5/4 is not a whole number, so 1 is used");
}

#[test]
fn new_elements_and_variants_name_only_what_fits() {
    let (mut designer, _folder) = designer_with(&["characters.hero.graph.transitions.go"]);
    designer.choose("Conditions 1", "Fired");
    let conditions: Vec<Condition> = designer.value("characters.hero.graph.transitions.go.conditions");
    assert_eq!(
        conditions,
        [Condition::Fired {
            parameter: "dodge".into()
        }]
    );

    // The scene has no effect to play, so the first action is another.
    select(&mut designer, &["rules.jump"]);
    designer.click("Add to then").assert_no_problems();
    designer.choose("Then 1", "Fire").assert_no_problems();
    let rule: Rule = designer.value("rules.jump");
    assert!(matches!(&rule.then[..], [RuleAction::Fire(fire)] if fire.parameter == "dodge"));

    let count = |designer: &Designer, name: &str| designer.texts().iter().filter(|text| *text == name).count();
    let before = [count(&designer, "pace"), count(&designer, "dodge")];
    designer.click("Then 1 parameter");
    assert_eq!(count(&designer, "pace"), before[0]);
    assert!(count(&designer, "dodge") > before[1]);
    designer.key(Key::Escape);

    select(&mut designer, &["bodies.b"]);
    designer.click("Add to ignores").click("Add to ignores");
    assert_eq!(designer.value::<Vec<String>>("bodies.b.ignores"), ["c", "a", "d"]);

    select(&mut designer, &[CONTROLLER]);
    designer.click("Add to bindings").choose("Bindings 1 signal", "Button");
    designer.assert_no_problems();
}
