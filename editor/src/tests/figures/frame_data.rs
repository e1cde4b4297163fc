//! The table of frame data, against the clips' own numbers and a plain run.

use feelwright_runtime::Event;
use feelwright_runtime::animation::PoseScratch;

use super::FLOOR;
use super::second_opinion::{at_each_tick, greatest, settings_of};
use crate::tests::assertions::assert_near;
use crate::tests::designer::Designer;

/// A punch of 0.8 s that is live from 0.3 s to 0.4 s, and a flinch of 0.5 s. The take punches at 0.5 s.
fn scene(tick_rate: u32, freeze: &str) -> String {
    let boxer = r#"model: "mannequin.glb", hitboxes: {"fist": (bone: "hand_r", radius: 0.15, window: "active")},
        controller: (enabled: true, bindings: [(parameter: "attack", signal: AttackButton)]),
        graph: (
            parameters: {"attack": Trigger(), "hurt": Trigger()},
            states: {
                "Idle": (output: "c", nodes: {"c": (kind: Clip(clip: "Idle"))}),
                "Punch": (output: "c", nodes: {"c": (kind: Clip(clip: "Attack", looped: false))}),
                "Flinch": (output: "c", nodes: {"c": (kind: Clip(clip: "Hit", looped: false))}),
            },
            transitions: {
                "Punch": (source: "Idle", target: "Punch", duration: 0.0, conditions: [Fired(parameter: "attack")]),
                "Rest": (source: "Punch", target: "Idle", exit_time: Some(1.0)),
                "Flinch": (source: "Idle", target: "Flinch", conditions: [Fired(parameter: "hurt")]),
                "Recover": (source: "Flinch", target: "Idle", exit_time: Some(1.0)),
            },
            clips: {"Attack": (windows: {"active": (start: 0.3, end: 0.4), "cancel": (start: 0.5, end: 0.7)})},
        )"#;
    format!(
        r#"Scene(version: 1, tick_rate: {tick_rate}, bodies: {{{FLOOR}}},
            characters: {{"hero": ({boxer}), "rival": ({boxer}, position: (0.0, 0.0, 1.0), facing: 180.0)}},
            rules: {{"hit": (when: Hit(), then: [Fire(parameter: "hurt"), {freeze}])}},
            takes: {{"take": (tick_rate: 10, end: 25, commands: [
                (tick: 5, command: SetButton(character: "hero", button: Attack, down: true)),
            ])}},
        )"#
    )
}

fn shown(designer: &Designer, metric: &str) -> f32 {
    designer.number_after(&format!("{metric} of Punch by hero is"))
}

#[test]
fn the_frames_are_those_of_the_clip_and_the_advantage_is_that_of_a_plain_run() {
    for (tick_rate, freeze) in [
        (30, "HitStop(duration: 0.1)"),
        (60, "Freeze()"),
        (120, "Freeze(who: Victim, duration: 0.2)"),
    ] {
        let scene = scene(tick_rate, freeze);
        let (mut designer, _folder) = Designer::beside_mannequin(&scene);
        designer.click("Metrics").frames(4);

        let frames = ["Startup", "Active", "Recovery"].map(|metric| shown(&designer, metric));
        assert_eq!(
            frames,
            [0.3, 0.1, 0.4].map(|seconds: f32| (seconds * tick_rate as f32).round())
        );

        let is_busy = at_each_tick(&settings_of(&scene), 2 * u64::from(tick_rate), |world| {
            ["hero", "rival"].map(|name| world.character(name).unwrap().animator.state() != Some("Idle"))
        });
        let [hero, rival] = [0, 1].map(|side| is_busy.iter().rposition(|busy| busy[side]).unwrap() as f32);
        assert_eq!(shown(&designer, "Advantage"), rival - hero, "at {tick_rate} Hz");
    }
}

#[test]
fn slow_motion_adds_no_frames() {
    let (mut designer, _folder) = Designer::beside_mannequin(&scene(60, "SlowTime(scale: 0.25, duration: 0.4)"));
    designer.click("Metrics").frames(4);

    let frames = ["Startup", "Active", "Recovery"].map(|metric| shown(&designer, metric));
    assert_eq!(frames, [18.0, 6.0, 24.0]);
}

#[test]
fn the_reach_is_how_far_the_live_hitbox_gets() {
    let scene = scene(60, "Flash()");
    let (mut designer, _folder) = Designer::beside_mannequin(&scene);
    designer.click("Metrics").frames(4);

    let mut is_open = false;
    let ahead = at_each_tick(&settings_of(&scene), 120, |world| {
        for event in world.events() {
            if let Event::WindowOpened(window) | Event::WindowClosed(window) = event {
                is_open ^= window.name == "active";
            }
        }
        let hero = world.character("hero").unwrap();
        let hand = hero.model.rig().skeleton().find("hand_r").unwrap();
        let [.., position] = hero.joints(1.0, &mut PoseScratch::default())[hand.index()];
        if is_open { position[2] } else { 0.0 }
    });
    assert_near(shown(&designer, "Reach"), greatest(ahead) + 0.15, 0.0051);
}

#[test]
fn a_click_on_a_figure_makes_a_target_that_is_met() {
    let (mut designer, _folder) = Designer::beside_mannequin(&scene(60, "Freeze()"));
    designer
        .click("Metrics")
        .frames(4)
        .click("Startup of Punch by hero is 18")
        .frames(4);

    let metric: String = designer.value("targets.startup of punch.metric");
    assert_eq!(metric, "characters.hero.startup.Punch");
    designer.assert_no_problems();
}
