//! What an edit brings with it: effects that wait, copies that stay linked, and names that follow.

use eframe::egui::{Event, Key};
use feelwright_params::Param;
use feelwright_runtime::{Character, Rule, RuleAction, Target};
use glam::Vec3;

use super::assertions::{assert_below, assert_contains};
use super::designer::{DODGER, Designer};
use crate::document::{Change, Edit, ItemKind, Project};
use crate::util::with;

fn transition_names(designer: &Designer) -> Vec<&str> {
    let hero = designer.project().scene().characters.get("hero").unwrap();
    hero.graph.transitions.names().collect()
}

fn apply(project: &mut Project, change: Change) {
    let change = project.with_consequences(change);
    project.apply(change).unwrap();
}

#[test]
fn an_effect_waits_once_a_rule_plays_it() {
    let mut project = Project::sample("presets/scenes/basics.ron").unwrap();
    let waits = |project: &Project| project.scene().effects.get("fire").unwrap().waits;
    let (add_rule, rule) = project.plan_add(&ItemKind::Rule.slot(), "rule", Rule::default().to_value());
    apply(&mut project, add_rule);
    assert!(!waits(&project), "no rule plays the effect yet");

    let play = vec![RuleAction::Play {
        effect: "fire".to_owned(),
        upright: false,
    }];
    apply(&mut project, Change::new("Pick", Edit::set(rule.child("then"), &play)));
    assert!(waits(&project), "the effect still plays at the start");
    project.undo().unwrap();
    assert!(!waits(&project), "one undo should take back both edits");

    // A designer who switches it off again is not overruled by the next edit of the rule.
    project.redo().unwrap();
    apply(
        &mut project,
        Change::new("Waits", Edit::set(ItemKind::Effect.path("fire").child("waits"), &false)),
    );
    apply(
        &mut project,
        Change::new("More", Edit::set(rule.child("then"), &[play.clone(), play].concat())),
    );
    assert!(!waits(&project), "the designer's choice was lost");
}

#[test]
fn a_copy_of_a_linked_character_is_linked_and_stands_beside_it() {
    let (mut designer, folder) = Designer::beside_mannequin(DODGER);
    designer
        .select("hero")
        .click("Extract to a preset…")
        .enter("File name", "hero");
    let before = designer
        .project()
        .texts()
        .map(|text| text.lines().count())
        .sum::<usize>();

    designer
        .shortcut(Key::D)
        .event(Event::Copy)
        .event(Event::Paste(String::new()))
        .frames(3);

    let after = designer
        .project()
        .texts()
        .map(|text| text.lines().count())
        .sum::<usize>();
    assert_below(after, before + 5);
    let characters = designer.project().scene().characters.values();
    assert_eq!(
        characters.map(|character| character.position[0]).collect::<Vec<_>>(),
        [0.0, 1.5, 3.0]
    );

    designer.shortcut(Key::S);
    let saved = std::fs::read_to_string(folder.path().join("scene.ron")).unwrap();
    assert_contains(&saved, r#""hero 2": (from: "hero.ron""#);
}

#[test]
fn copies_keep_their_overrides_and_inner_links_and_effects_get_seeds_of_their_own() {
    let mut project = Project::sample("presets/scenes/playground.ron").unwrap();
    let dummy = ItemKind::Character.path("dummy");
    let fire = ItemKind::Effect.path("fire");
    let clipboard = project.copy(&[dummy, fire.clone()]);
    let (paste, _) = project.plan_paste(&clipboard, None);
    apply(&mut project, paste);
    let (array, _) = project.plan_array(std::slice::from_ref(&fire), 2, Vec3::X, 90.0);
    apply(&mut project, array);
    let (add, _) = project.plan_add(&ItemKind::Effect.slot(), "fire", project.value(&fire).unwrap().clone());
    apply(&mut project, add);

    let scene = project.scene();
    let mut copy: Character = scene.characters.get("dummy 2").unwrap().clone();
    copy.position[0] = 22.0;
    assert_eq!(Some(&copy), scene.characters.get("dummy"));
    for linked in [
        "characters.dummy 2",
        "characters.dummy 2.graph",
        "effects.fire 2",
        "effects.fire 4",
    ] {
        assert!(
            project.linked_preset(&linked.parse().unwrap()).is_some(),
            "{linked} is written out"
        );
    }

    let fires = scene.effects.iter().filter(|(name, _)| name.starts_with("fire"));
    assert_eq!(
        fires.map(|(_, effect)| effect.seed).collect::<Vec<_>>(),
        [0, 1, 2, 3, 4]
    );

    // In a project that lacks the presets, the values are written out.
    let mut other = Project::starter().unwrap();
    let (paste, _) = other.plan_paste(&project.copy(&[fire]), None);
    apply(&mut other, paste);
    assert_eq!(
        other.scene().effects.get("fire").unwrap().emitters,
        scene.effects.get("fire").unwrap().emitters
    );
}

#[test]
fn a_copy_of_a_body_clears_its_original() {
    let mut project = Project::sample("presets/scenes/basics.ron").unwrap();
    let (paste, _) = project.plan_paste(&project.copy(&[ItemKind::Body.path("crate 3")]), None);
    apply(&mut project, paste);

    // The crate is 0.6 m wide, and was at -1.55.
    assert_eq!(
        project.scene().bodies.get("crate 3 2").unwrap().position,
        [-0.85, 0.3, 0.0]
    );
}

#[test]
fn a_transitions_name_follows_its_ends_and_a_renamed_state_plays_on() {
    // Fire the trigger in a live run, which is patched and not simulated again.
    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    designer.click("Graph").click("Fire dodge").key(Key::Space).frames(3);
    assert_eq!(designer.animator().state(), Some("Dodge"));

    designer.click("State Dodge").enter("Name", "Roll");
    assert_eq!(designer.animator().state(), Some("Roll"));
    assert_eq!(transition_names(&designer), ["Idle to Roll", "Again"]);

    designer
        .click("Transition Idle to Roll")
        .drag_onto("End of the arrow", "State Rest");
    assert_eq!(transition_names(&designer), ["Idle to Rest", "Again"]);
    assert_eq!(designer.selection().name(), "Idle to Rest");

    designer.undo().undo();
    assert_eq!(transition_names(&designer), ["Idle to Dodge", "Again"]);
    assert_eq!(designer.animator().state(), Some("Dodge"));
}

#[test]
fn a_target_follows_the_renames_of_a_nested_state_and_of_its_machine() {
    let mut project = Project::sample("presets/scenes/fighter.ron").unwrap();
    let target = with!(Target {
        metric: "characters.fighter.ticks_to.Air/Land".to_owned()
    });
    let (add, _) = project.plan_add(&ItemKind::Target.slot(), "landing", target.to_value());
    apply(&mut project, add);

    for (state, name) in [("Air.states.Land", "Down"), ("Air", "Sky")] {
        let path = format!("characters.fighter.graph.states.{state}").parse().unwrap();
        apply(&mut project, Change::new("Rename", Edit::Rename(path, name.to_owned())));
    }

    let metric = &project.scene().targets.get("landing").unwrap().metric;
    assert_eq!(metric, "characters.fighter.ticks_to.Sky/Down");
}

#[test]
fn a_character_that_is_renamed_while_it_is_played_stays_where_it_is_and_in_hand() {
    let position = |designer: &Designer| Vec3::from(designer.frame().characters().next().unwrap().position);
    let mut designer = Designer::paused(Project::starter().unwrap());
    designer
        .key(Key::P)
        .key_down(Key::D)
        .frames(40)
        .key_up(Key::D)
        .frames(40);
    let before = position(&designer);
    assert!(before.length() > 1.0, "it has only got to {before}");

    designer.select("mannequin").enter("Name", "knight");
    assert_below(position(&designer).distance(before), 0.001);
    designer.assert_sees("Playing knight");

    designer.key_down(Key::D).frames(40);
    let after = position(&designer);
    assert!(after.distance(before) > 1.0, "it has only got from {before} to {after}");
}
