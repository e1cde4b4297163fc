//! Transitions: nesting, priority, triggers, fades, and the reasons that are given for them.

use feelwright_animation::{Animator, Input};

use crate::support::*;

/// Each transition's name and outcome in the last step.
fn reasons(animator: &Animator) -> Vec<String> {
    let verdicts = animator.verdicts();
    verdicts
        .iter()
        .map(|verdict| format!("{}: {}", verdict.transition.name(), verdict.reason))
        .collect()
}

/// The name of the transition that the base layer is in the middle of.
fn fading_transition(animator: &Animator) -> Option<&str> {
    let (path, _) = animator.playing().next()?.transition?;
    Some(path.name())
}

/// A character that stands, jumps through a nested machine, and can be hit in any state.
fn jumper() -> Animator {
    let [idle, walk, jog] = ["idle", "walk", "jog"].map(clip_state);
    animator(&format!(
        r#"parameters: {{"speed": Float(value: 0.08), "jump": Trigger(), "hit": Trigger()}},
        states: {{
            "stand": {idle},
            "air": (
                states: {{"rise": {walk}, "land": {jog}}},
                transitions: {{"top": (source: "rise", target: "land", duration: 0, exit_time: Some(1))}},
            ),
            "hurt": {jog},
        }},
        transitions: {{
            "go": (source: "stand", target: "air", conditions: [Above(parameter: "speed", value: 0.1)]),
            "jump": (source: "stand", target: "air", conditions: [Fired(parameter: "jump")]),
            "done": (source: "air", within: "land", target: "stand", exit_time: Some(0.5)),
            "Hit": (
                from_any: true, target: "hurt", priority: 1, interruptible: false,
                conditions: [Fired(parameter: "hit")],
            ),
            "up": (source: "hurt", target: "stand", exit_time: Some(0)),
        }}"#
    ))
}

/// An animator that goes to `state_b` while `go` is on and back while it is off, with these fields on both transitions.
fn toggled_by_go(state_b: &str, transition_fields: &str) -> Animator {
    let transition = |test: &str| format!(r#"{transition_fields}, conditions: [{test}(parameter: "go")]"#);
    animator(&two_state_graph(state_b, &transition("On"), &transition("Off")))
}

/// An animator that fades in 24 ticks between the idle and a walk that hardly moves.
fn with_fade(fade: &str) -> Animator {
    let slow_walk = state_with_clip_node(r#"clip: "walk", speed: 0.01"#);
    toggled_by_go(&slow_walk, &format!("duration: 0.4, fade: {fade}"))
}

/// Four leaves in a row, which `next` steps through, and one more transition with these fields, which `hit` fires.
fn row_with(fields: &str) -> String {
    let idle = clip_state("idle");
    let next = r#"duration: 0, conditions: [Fired(parameter: "next")]"#;
    format!(
        r#"parameters: {{"next": Trigger(buffer: 0), "hit": Trigger(buffer: 0)}},
        states: {{
            "a": {idle},
            "b": {idle},
            "air": (
                states: {{"rise": {idle}, "land": {idle}}},
                transitions: {{"top": (source: "rise", target: "land", {next})}},
            ),
            "hurt": {idle},
        }},
        transitions: {{
            "ab": (source: "a", target: "b", {next}),
            "up": (source: "b", target: "air", {next}),
            "Hit": ({fields}, duration: 0, conditions: [Fired(parameter: "hit")]),
        }}"#
    )
}

/// For each leaf of [`row_with`], how often it lists the transition, and the state that it is in after a hit.
fn hits_along_row(fields: &str) -> Vec<String> {
    let hit_after = |steps| {
        let mut animator = animator(&row_with(fields));
        for trigger in std::iter::repeat_n("next", steps).chain(["hit"]) {
            animator.set(trigger, Input::Trigger).unwrap();
            run(&mut animator, 1);
        }
        let verdicts = animator.verdicts();
        let listed = verdicts.iter().filter(|verdict| verdict.transition.name() == "Hit");
        format!("{} {}", listed.count(), animator.state().unwrap())
    };
    (0..4).map(hit_after).collect()
}

#[test]
fn a_transition_leaves_each_of_its_sources_and_is_listed_once() {
    let repeated = r#"source: "a", also_from: ["a", "air/land", "air/land"], target: "hurt""#;
    assert_eq!(hits_along_row(repeated), ["1 hurt", "0 b", "0 air/rise", "1 hurt"]);

    let narrowed = r#"source: "air", within: "rise", also_from: ["b"], target: "hurt""#;
    assert_eq!(hits_along_row(narrowed), ["0 a", "1 hurt", "1 hurt", "0 air/land"]);
}

#[test]
fn a_transition_from_any_state_to_an_inner_one_leaves_all_but_that_one() {
    let hits = hits_along_row(r#"from_any: true, target: "air", enter_at: "land""#);

    assert_eq!(hits, ["1 air/land", "1 air/land", "1 air/land", "0 air/land"]);
}

#[test]
fn an_unknown_further_source_or_inner_target_is_named() {
    let mistake = |fields| compile(&row_with(fields)).unwrap_err().remove(0);

    let source = mistake(r#"source: "a", also_from: ["hrut"], target: "b""#);
    let target = mistake(r#"source: "a", target: "air", enter_at: "fall""#);

    assert_eq!(source.path.to_string(), "transitions.Hit.also_from");
    assert_contains(&source.message, "`hurt`?");
    assert_eq!(target.path.to_string(), "transitions.Hit.enter_at");
    assert_contains(&target.message, "no state `fall` inside `air`");
}

#[test]
fn a_nested_machine_plays_through_and_is_left_from_its_last_state() {
    let mut animator = jumper();

    animator.set("jump", Input::Trigger).unwrap();
    run(&mut animator, 57);

    assert_eq!(animator.state(), Some("air/rise"));
    assert_eq!(animator.state_weight(&path("states.air")), 1.0);
    assert_eq!(
        reasons(&animator),
        ["Hit: hit has not been fired", "top: 4 ticks until exit time"]
    );

    // The landing lasts 48 ticks, and is left once half of them have played.
    for (ticks, expected) in [(4, "air/land"), (23, "air/land"), (1, "stand")] {
        run(&mut animator, ticks);
        assert_eq!(animator.state(), Some(expected), "after {ticks} more ticks");
    }
}

#[test]
fn priority_wins_and_an_uninterruptible_fade_holds_the_rest() {
    let mut animator = jumper();

    animator.set("jump", Input::Trigger).unwrap();
    animator.set("hit", Input::Trigger).unwrap();
    run(&mut animator, 1);
    assert_eq!(
        reasons(&animator),
        [
            "Hit: fired",
            "go: speed 0.08 needs > 0.10",
            "jump: lost to Hit on priority"
        ]
    );

    // The default fade takes 12 ticks.
    run(&mut animator, 11);
    assert_eq!(reasons(&animator), ["up: Hit cannot be interrupted"]);

    run(&mut animator, 1);
    assert_eq!(animator.state(), Some("stand"));
}

#[test]
fn a_trigger_waits_for_its_buffer_and_is_used_once() {
    // State `b` is left after 30 ticks, and the trigger waits for 6.
    let graph = two_state_graph(
        &clip_state("walk"),
        r#"conditions: [Fired(parameter: "hit")]"#,
        "exit_time: 0.5",
    );

    for (ticks_early, final_state) in [(3, "b"), (12, "a")] {
        let mut animator = animator(&graph);
        animator.set("hit", Input::Trigger).unwrap();
        run(&mut animator, 30 - ticks_early);
        assert_eq!(animator.state(), Some("b"));
        assert_eq!(animator.get("hit"), None);

        // Press again before the state is over.
        animator.set("hit", Input::Trigger).unwrap();
        run(&mut animator, ticks_early);
        assert_eq!(animator.state(), Some("b"));
        run(&mut animator, 1);
        assert_eq!(fading_transition(&animator), Some("back"));

        // Only a press that is still waiting fires the transition a second time.
        run(&mut animator, 1);
        assert_eq!(animator.state(), Some(final_state), "pressed {ticks_early} ticks early");
    }
}

#[test]
fn each_fade_has_its_curve() {
    let weights_at_a_quarter = [
        ("Linear", 0.25),
        ("Smooth", 0.15625),
        ("EaseIn", 0.0625),
        ("EaseOut", 0.4375),
        ("Inertial", 0.15625),
    ];

    for (fade, expected) in weights_at_a_quarter {
        let mut animator = with_fade(fade);

        animator.set("go", Input::Bool(true)).unwrap();
        run(&mut animator, 6);

        assert_near(shown_blend(&animator), expected);
    }
}

#[test]
fn interrupted_fades_never_jump() {
    let mut animator = toggled_by_go(&clip_state("walk"), "duration: 0.5");
    let max_change = 3.0 * TICK / 0.5;

    // Turn round every 6 ticks, and then let the last fade finish.
    let mut previous = 0.0;
    let mut highest = 0.0_f32;
    for tick in 0..84 {
        animator.set("go", Input::Bool(tick < 54 && tick / 6 % 2 == 0)).unwrap();
        animator.step(TICK);

        let blend = shown_blend(&animator);
        let weight_a = animator.state_weight(&path("states.a"));
        let weight_b = animator.state_weight(&path("states.b"));
        assert_near(weight_a + weight_b, 1.0);
        assert_near(weight_b, blend);
        assert!((0.0..=1.0).contains(&blend), "the blend is {blend}");
        assert!(
            (blend - previous).abs() < max_change,
            "the blend went from {previous} to {blend}"
        );

        previous = blend;
        highest = highest.max(blend);
    }

    assert!(highest > 0.3, "the blend reached only {highest}");
    assert_eq!(previous, 0.0);
    assert_eq!(animator.state(), Some("a"));
    assert_eq!(fading_transition(&animator), None);
}

#[test]
fn an_inertial_fade_keeps_position_and_velocity_through_every_interruption() {
    let mut animator = with_fade("Inertial");

    let mut blends = Vec::new();
    for flip in 0..10 {
        animator.set("go", Input::Bool(flip % 2 == 0)).unwrap();
        for _ in 0..7 {
            run(&mut animator, 1);
            blends.push(shown_blend(&animator));
        }
    }

    // A jump in position or in velocity would show as a large second difference.
    for window in blends.windows(3) {
        let second_difference = window[2] - 2.0 * window[1] + window[0];
        assert!(second_difference.abs() < 0.025, "{window:?} in {blends:?}");
    }

    // Left alone, the offset dies away completely.
    run(&mut animator, 24);
    assert_near(shown_blend(&animator), 0.0);
}

#[test]
fn a_transition_can_keep_the_phase() {
    let there = "duration: 0, keep_phase: true, exit_time: Some(0.5)";
    let mut animator = animator(&two_state_graph(&clip_state("walk"), there, "exit_time: Some(9)"));

    // The idle is halfway after 90 ticks, and the walk then plays a tenth of its cycle from there.
    run(&mut animator, 96);

    assert_near(shown_playhead(&animator), 0.6);
}
