//! Moves and the rest of a scene: the limits that states set, signals for bindings, and events for rules.

use feelwright_runtime::animation::Input;
use feelwright_runtime::moves::{ButtonMove, MoveKind, MoveRefusal};
use feelwright_runtime::{Button, Command};

use super::Setup;
use super::stored::{play_every_move, proving_ground};
use crate::common::{assert_above, assert_near};
use crate::game::HERO;

/// A state machine whose `attacking` parameter moves it into a state, inside which is one with more limits.
const MACHINE: &str = r#"
    states: {"Idle": (), "Attack": (moves: (speed: 0.0, jump: false), states: {"Swing": (moves: (turning: 0.0, dash: false))})},
    transitions: {
        "in": (source: "Idle", target: "Attack", conditions: [On(parameter: "attacking")]),
        "out": (source: "Attack", target: "Idle", conditions: [Off(parameter: "attacking")]),
    }"#;

fn attack(value: bool) -> Command {
    Command::SetBool {
        character: HERO.into(),
        parameter: "attacking".into(),
        value,
    }
}

#[test]
fn a_state_in_any_layer_roots_the_character_until_it_ends() {
    for machine in [MACHINE.to_owned(), format!(r#"layers: {{"Arms": ({MACHINE})}}"#)] {
        let graph = format!(r#"graph: (parameters: {{"attacking": Bool()}}, {machine})"#);
        for mut run in Setup::new("dash: (enabled: true, buffer: 0.0)")
            .character(&graph)
            .runs()
        {
            run.game.command(attack(true));
            run.stick(1.0, 0.0)
                .wait(0.5)
                .press(Button::Jump)
                .press(Button::Dodge)
                .tick();
            assert_near(run.position().length(), 0.0, 1e-3);
            assert_eq!(run.hero().facing, 0.0);
            assert_eq!(run.refusal(ButtonMove::Jump), Some(MoveRefusal::Forbidden));
            assert_eq!(run.refusal(ButtonMove::Dash), Some(MoveRefusal::Forbidden));

            // The jump has waited in its buffer.
            run.game.command(attack(false));
            assert_above(run.wait(0.3).position().x, 0.2, "the distance run");
            assert_eq!(run.jumps(), 1);
        }
    }
}

#[test]
fn each_signal_rises_as_often_as_its_move_is_reported() {
    let pairs = [
        ("AirJumped", MoveKind::AirJump),
        ("WallJumped", MoveKind::WallJump),
        ("WallSliding", MoveKind::WallSlide),
        ("Dashing", MoveKind::Dash),
        ("Sprinting", MoveKind::Sprint),
        ("Crouching", MoveKind::Crouch),
        ("Strafing", MoveKind::Strafe),
        ("Hanging", MoveKind::LedgeGrab),
        ("Mantling", MoveKind::Mantle),
        ("Pounding", MoveKind::Pound),
        ("Diving", MoveKind::Pound),
        ("PoundLanded", MoveKind::PoundLand),
        ("Bounced", MoveKind::Bounce),
        ("Dropped", MoveKind::Drop),
        ("CheckpointReached", MoveKind::Checkpoint),
        ("Respawned", MoveKind::Respawn),
    ];
    let parameters = pairs.map(|(signal, _)| format!(r#""{signal}": Bool(),"#)).concat();
    let bindings = pairs
        .map(|(signal, _)| format!(r#"(parameter: "{signal}", signal: {signal}),"#))
        .concat();
    let mut setup = proving_ground().character(&format!("graph: (parameters: {{{parameters}}})"));
    setup.controller += &format!("bindings: [{bindings}]");

    for mut run in setup.runs() {
        let mut history = Vec::new();
        play_every_move(&mut run, &mut |run| {
            history.push(pairs.map(|(signal, _)| run.hero().animator.get(signal) == Some(Input::Bool(true))));
        });

        for (index, (signal, kind)) in pairs.into_iter().enumerate() {
            let rises = history
                .array_windows()
                .filter(|[before, after]| !before[index] && after[index]);
            assert_above(run.count(kind), 0, signal);
            assert_eq!(rises.count(), run.count(kind), "{signal}");
        }
    }
}

#[test]
fn a_rule_starts_from_its_own_move_and_no_other() {
    let rule = format!(
        r#"rules: {{"thud": (when: Move(character: "{HERO}", kind: PoundLand), then: [HitStop(duration: 0.1)])}}"#
    );
    for mut run in Setup::new("pound: (enabled: true)")
        .at([0.0, 5.0, 0.0])
        .scene(&rule)
        .runs()
    {
        run.press(Button::Special).until(|run| run.game.world.is_stopped());
        assert_eq!(run.count(MoveKind::PoundLand), 1);
    }
}
