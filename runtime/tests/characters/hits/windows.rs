//! When windows open and close, what they carry, and the cancels and combos that they give.

use feelwright_runtime::{Button, Command, Event};

use super::{ATTACKER, Bout, Ring, VICTIM};

fn openings(bout: &Bout, name: &str) -> Vec<u64> {
    bout.ticks_of(|event| matches!(event, Event::WindowOpened(window) if window.name == name))
}

fn closings(bout: &Bout, name: &str) -> Vec<u64> {
    bout.ticks_of(|event| matches!(event, Event::WindowClosed(window) if window.name == name))
}

#[test]
fn a_window_is_open_for_the_ticks_between_its_times() {
    for mut bout in Ring::default().bouts() {
        bout.punch().wait(1.0);

        assert_eq!(openings(&bout, "active"), [bout.ticks_in(0.3) + 1]);
        assert_eq!(closings(&bout, "active"), [bout.ticks_in(0.4)]);
    }
}

#[test]
fn a_window_that_is_shorter_than_a_tick_opens_and_closes_in_it() {
    let ring = Ring::default().set("attacker.graph.clips.Attack.windows.active=(start: 0.351, end: 0.353)");
    for mut bout in ring.bouts() {
        bout.punch().wait(1.0);

        assert_eq!(openings(&bout, "active").len(), 1);
        assert_eq!(closings(&bout, "active"), openings(&bout, "active"));
        assert_eq!(bout.victims(), [VICTIM]);
    }
}

#[test]
fn a_looping_clip_opens_its_window_once_in_each_loop() {
    let ring = Ring::default()
        .set("attacker.graph.clips.Attack.looped=true")
        .set("attacker.graph.transitions.Rest.exit_time=Some(5.0)");
    for mut bout in ring.bouts() {
        bout.punch().wait(5.0);

        assert_eq!(openings(&bout, "active").len(), 5);
        assert_eq!(bout.victims(), [VICTIM; 5]);
    }
}

#[test]
fn events_windows_and_hits_carry_their_values() {
    for mut bout in Ring::default().bouts() {
        bout.punch().wait(0.45);

        let mut carried = Vec::new();
        for (_, event) in &bout.events {
            let values = match event {
                Event::Clip(event) | Event::WindowOpened(event) => &event.values,
                Event::Hit(hit) => &hit.values,
                _ => continue,
            };
            carried.extend(values.iter().map(|each| (each.name.as_str(), each.value)));
        }
        assert_eq!(carried, [("effort", 0.5), ("damage", 12.0), ("damage", 12.0)]);
    }
}

#[test]
fn a_press_chains_or_cancels_only_inside_the_window() {
    for (button, next_state) in [(Button::Attack, "Combo/Second"), (Button::Dodge, "Roll")] {
        for (seconds, expected) in [
            (0.4, "Combo/First"),
            (0.5, next_state),
            (2.0 / 3.0, next_state),
            (0.7, "Combo/First"),
        ] {
            for mut bout in Ring::default().bouts() {
                bout.punch().wait(seconds).press(ATTACKER, button).wait(0.067);
                assert_eq!(bout.state(ATTACKER), expected, "{button:?} at {seconds} s");
            }
        }
    }
}

#[test]
fn a_buffered_press_chains_as_the_window_opens() {
    let ring = Ring::default().set("attacker.graph.parameters.attack=Trigger(buffer: 0.3)");
    for mut bout in ring.bouts() {
        bout.punch().wait(0.3).punch().wait(0.2);
        assert_eq!(bout.state(ATTACKER), "Combo/First");
        assert_eq!(bout.tick().state(ATTACKER), "Combo/Second");
        assert_eq!(bout.wait(1.0).victims(), [VICTIM; 2]);
    }
}

#[test]
fn an_attack_that_is_interrupted_closes_its_window_and_cuts_nothing_as_it_fades() {
    let ring = Ring::default()
        .set("attacker.graph.clips.Attack.windows.active.start=0.1")
        .set("attacker.graph.transitions.Flinch.duration=2.0");
    for mut bout in ring.bouts() {
        let hurt = Command::Fire {
            character: ATTACKER.into(),
            parameter: "hurt".into(),
        };
        bout.punch().wait(0.2).world.command(&hurt).unwrap();
        bout.wait(1.0);

        assert_eq!(closings(&bout, "active"), [bout.ticks_in(0.2) + 1]);
        assert_eq!(bout.victims(), [""; 0]);
    }
}

#[test]
fn a_dodge_is_invulnerable_only_inside_its_window() {
    for (end, expected) in [(0.6, 0), (0.1, 1)] {
        let ring = Ring::default().set(&format!("victim.graph.clips.Roll.windows.evade.end={end}"));
        for mut bout in ring.bouts() {
            bout.punch().press(VICTIM, Button::Dodge).tick();
            assert!(bout.character(VICTIM).is_invulnerable());
            assert_eq!(bout.wait(1.0).hits().len(), expected, "with a window of {end} s");
        }
    }
}
