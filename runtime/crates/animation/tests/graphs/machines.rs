//! Nesting, priority, fades, and the reasons that are given.

use crate::*;

fn reasons(animator: &Animator) -> Vec<String> {
    animator
        .verdicts()
        .iter()
        .map(|it| format!("{}: {}", it.transition.name(), it.reason))
        .collect()
}

fn busy() -> Animator {
    let [idle, walk, jog] = ["idle", "walk", "jog"].map(|clip| state(&format!(r#"clip: "{clip}""#)));
    animator(&format!(
        r#"parameters: {{"speed": Float(value: 0.08), "jump": Trigger(), "hit": Trigger()}},
        states: {{
            "stand": {idle},
            "air": (states: {{"rise": {walk}, "land": {jog}}}, transitions: {{"top": (source: "rise", target: "land", duration: 0, exit_time: Some(1))}}),
            "hurt": {jog},
        }},
        transitions: {{
            "go": (source: "stand", target: "air", conditions: [Above(parameter: "speed", value: 0.1)]),
            "jump": (source: "stand", target: "air", conditions: [Fired(parameter: "jump")]),
            "done": (source: "air", within: "land", target: "stand", exit_time: Some(0.5)),
            "Hit": (from_any: true, target: "hurt", priority: 1, interruptible: false, conditions: [Fired(parameter: "hit")]),
            "up": (source: "hurt", target: "stand", exit_time: Some(0)),
        }}"#
    ))
}

#[test]
fn a_nested_machine_plays_through_and_is_left_from_its_last_state() {
    let mut animator = busy();
    animator.set("jump", Input::Trigger).unwrap();
    run(&mut animator, 57);
    assert_eq!(
        (animator.state(), animator.state_weight(&path("states.air"))),
        (Some("air/rise"), 1.0)
    );
    assert_eq!(
        reasons(&animator),
        ["Hit: hit has not been fired", "top: 4 ticks until exit time"]
    );
    let states = [4, 23, 1].map(|ticks| (run(&mut animator, ticks), animator.state().unwrap().to_owned()).1);
    assert_eq!(states, ["air/land", "air/land", "stand"]);
}

#[test]
fn priority_wins_and_an_uninterruptible_fade_holds_the_rest() {
    let mut animator = busy();
    ["jump", "hit"]
        .into_iter()
        .for_each(|trigger| animator.set(trigger, Input::Trigger).unwrap());
    run(&mut animator, 1);
    assert_eq!(
        reasons(&animator),
        [
            "Hit: fired",
            "go: speed 0.08 needs > 0.10",
            "jump: lost to Hit on priority"
        ]
    );
    run(&mut animator, 11);
    assert_eq!(reasons(&animator), ["up: Hit cannot be interrupted"]);
    run(&mut animator, 1);
    assert_eq!(animator.state(), Some("stand"));
}

fn fading(fade: &str) -> Animator {
    let [there, back] =
        ["On", "Off"].map(|test| format!(r#"duration: 0.4, fade: {fade}, conditions: [{test}(parameter: "go")]"#));
    animator(&two_states(r#"clip: "walk", speed: 0.01"#, &there, &back))
}

#[test]
fn each_fade_has_its_curve() {
    for (fade, share) in [
        ("Linear", 0.25),
        ("Smooth", 0.15625),
        ("EaseIn", 0.0625),
        ("EaseOut", 0.4375),
        ("Inertial", 0.15625),
    ] {
        let mut animator = fading(fade);
        animator.set("go", Input::Bool(true)).unwrap();
        run(&mut animator, 6);
        near(place(&animator, 1.0)[0], share);
    }
}

#[test]
fn an_inertial_fade_keeps_place_and_speed_through_every_interruption() {
    let (mut animator, mut xs) = (fading("Inertial"), Vec::new());
    for flip in 0..10 {
        animator.set("go", Input::Bool(flip % 2 == 0)).unwrap();
        xs.extend((0..7).map(|_| (run(&mut animator, 1), place(&animator, 1.0)[0]).1));
    }
    assert!(
        xs.windows(3).all(|it| (it[2] - 2.0 * it[1] + it[0]).abs() < 0.025),
        "{xs:?}"
    );
    run(&mut animator, 24);
    near(place(&animator, 1.0)[0], 0.0);
}

#[test]
fn a_transition_can_keep_the_phase() {
    let mut animator = animator(&two_states(
        r#"clip: "walk""#,
        "duration: 0, keep_phase: true, exit_time: Some(0.5)",
        "exit_time: Some(9)",
    ));
    run(&mut animator, 96);
    near(place(&animator, 1.0)[1], 0.6);
}
