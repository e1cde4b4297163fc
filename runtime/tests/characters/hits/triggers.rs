//! Which events set off the rules that wait for a hit, a window, a state or a footfall.

use feelwright_runtime::animation::{Foot, Input};
use feelwright_runtime::commands::SpawnCharacter;
use feelwright_runtime::{Button, Event};

use super::{ATTACKER, Bout, Ring, VICTIM};

/// A rule that flashes the attacker for less than a tick.
fn flashing(ring: Ring, trigger: &str) -> Ring {
    ring.scene(&format!(
        r#"rules: {{"rule": (when: {trigger}, then: [Flash(who: Attacker, duration: 0.001)])}},"#
    ))
}

/// Waits, and returns the ticks in which the attacker flashed.
fn flashes(bout: &mut Bout, seconds: f32) -> Vec<u64> {
    let mut ticks = Vec::new();
    for _ in 0..bout.ticks_in(seconds) {
        if bout.tick().character(ATTACKER).flash(1.0)[3] > 0.0 {
            ticks.push(bout.world.tick());
        }
    }
    ticks
}

#[test]
fn a_hit_trigger_waits_for_everything_that_it_names() {
    let ring = Ring::default()
        .set(r#"victim.hurtboxes={"body": (bone: "chest", radius: 0.35), "shin": (bone: "shin_l")}"#)
        .set(r#"attacker.hitboxes={"fist": (bone: "hand_r", radius: 0.15, window: "active"), "heel": (bone: "foot_l", window: "active")}"#);
    for (fields, expected) in [
        (
            r#"character: "attacker", hitbox: "fist", clip: "Attack", victim: "victim", limb: "body""#,
            1,
        ),
        (r#"victim: "victim""#, 1),
        (r#"character: "victim""#, 0),
        (r#"hitbox: "heel""#, 0),
        (r#"clip: "Roll""#, 0),
        (r#"victim: "floor""#, 0),
        (r#"limb: "shin""#, 0),
    ] {
        let mut bout = flashing(ring.clone(), &format!("Hit({fields})"))
            .bouts()
            .next()
            .unwrap();
        assert_eq!(flashes(bout.punch(), 1.0).len(), expected, "{fields}");
    }
}

#[test]
fn a_rule_for_a_template_covers_the_hits_on_its_copies() {
    let ring = Ring::default()
        .set("victim.waits=true")
        .scene(r#"rules: {"rule": (when: Hit(victim: "victim"), then: [SetParameter(parameter: "bruised")])},"#);
    for mut bout in ring.bouts() {
        let spawn = SpawnCharacter::new("copy", VICTIM, [0.0, 0.0, 1.0], 180.0);
        bout.world.command(&spawn.into()).unwrap();

        let copy = bout.land_a_punch().character("copy");
        assert_eq!(copy.animator.get("bruised"), Some(Input::Bool(true)));
    }
}

#[test]
fn a_window_trigger_waits_for_either_edge() {
    for (edge, seconds, more_ticks) in [("Start", 0.5, 1), ("End", 0.7, 0)] {
        let trigger = format!(r#"Window(character: "attacker", window: "cancel", on: {edge})"#);
        for mut bout in flashing(Ring::default(), &trigger).bouts() {
            assert_eq!(flashes(bout.punch(), 1.0), [bout.ticks_in(seconds) + more_ticks]);
        }
    }
}

#[test]
fn a_state_trigger_takes_a_machine_as_a_whole() {
    // The second punch starts after 0.6 s, and lasts 0.8 s.
    for (state, edge, seconds) in [
        ("Combo", "Start", 0.0),
        ("First", "End", 0.6),
        ("Second", "Start", 0.6),
        ("Combo", "End", 1.4),
    ] {
        let trigger = format!(r#"State(character: "attacker", state: "{state}", on: {edge})"#);
        for mut bout in flashing(Ring::default(), &trigger).bouts() {
            let mut ticks = flashes(bout.punch(), 0.6);
            ticks.extend(flashes(bout.punch(), 2.0));
            assert_eq!(ticks, [bout.ticks_in(seconds) + 1], "{state}, {edge}");
        }
    }
}

#[test]
fn a_footfall_is_reported_once_for_each_step_and_apart_from_other_events() {
    let running = Ring::default()
        .set(r#"attacker.graph.states.Idle.nodes.c.kind=Clip(clip: "Run")"#)
        .set(r#"attacker.graph.clips.Run.feet=[(foot: Left, time: 0.0), (foot: Right, time: 0.35)]"#);
    for mut bout in flashing(running, r#"Footfall(character: "attacker")"#).bouts() {
        bout.tick();
        assert_eq!(bout.world.events(), []);

        let ticks = flashes(&mut bout, 1.9);
        let feet = bout.events.iter().filter_map(|(_, event)| match event {
            Event::Footfall(footfall) => Some(footfall.foot),
            _ => None,
        });
        assert_eq!(feet.collect::<Vec<_>>(), [Foot::Left, Foot::Right].repeat(3));
        assert_eq!(ticks, bout.ticks_of(|event| matches!(event, Event::Footfall(_)))[1..]);
    }
}

#[test]
fn a_trigger_that_names_no_character_is_for_all_of_them() {
    let rules = r#"rules: {"rule": (when: Window(window: "evade"), then: [SetParameter(parameter: "bruised")])},"#;
    for mut bout in Ring::default().scene(rules).bouts() {
        for name in [VICTIM, ATTACKER] {
            assert_eq!(bout.character(name).animator.get("bruised"), Some(Input::Bool(false)));
            bout.press(name, Button::Dodge).tick();
            assert_eq!(bout.character(name).animator.get("bruised"), Some(Input::Bool(true)));
        }
    }
}

#[test]
fn rules_that_fire_each_other_off_end_within_the_tick() {
    let rules = r#"rules: {
        "there": (when: State(character: "attacker", state: "Roll"), then: [Fire(parameter: "hurt", lead: 0.0)]),
        "back": (when: State(character: "attacker", state: "Flinch"), then: [Fire(parameter: "roll", lead: 0.0)]),
    },"#;
    let ring = Ring::default()
        .scene(rules)
        .set("attacker.graph.transitions.Dodge.from_any=true");
    for mut bout in ring.bouts() {
        bout.press(ATTACKER, Button::Dodge).tick();
        assert_eq!(bout.world.graph_events().len(), 2);
    }
}
