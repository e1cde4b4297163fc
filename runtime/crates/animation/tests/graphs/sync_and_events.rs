//! Sync groups, foot markers, and the delivery of each event exactly once.

use feelwright_animation::{Animator, Input};

use crate::support::*;

const WALK_EVENTS: &str = r#"events: [(name: "left", time: 0.25), (name: "right", time: 0.75)]"#;

/// An animator for [`LOCOMOTION`], with the fields of the settings for its two gaits.
fn locomotion_with(walk_settings: &str, jog_settings: &str) -> Animator {
    animator(&format!(
        r#"{LOCOMOTION}, clips: {{"walk": ({walk_settings}), "jog": ({jog_settings})}}"#
    ))
}

/// The playheads of the walk and of the jog, each seen by giving it all the weight in a copy of the animator.
fn gait_playheads(animator: &Animator) -> [f32; 2] {
    [1.0, 2.0].map(|speed| {
        let mut copy = animator.clone();
        set_float(&mut copy, "speed", speed);
        shown_playhead(&copy)
    })
}

/// Takes some steps of the same length, and gives the names of their events.
fn collect_events(animator: &mut Animator, steps: u32, seconds: f32) -> Vec<String> {
    let mut names = Vec::new();
    for _ in 0..steps {
        animator.step(seconds);
        names.extend(animator.events().map(|event| event.name.to_owned()));
    }
    names
}

#[test]
fn synced_cycles_stay_in_phase() {
    let mut animator = animator(LOCOMOTION);

    // An even blend of cycles of 1 s and 0.8 s takes 0.9 s, and 27 ticks are half of that.
    set_float(&mut animator, "speed", 1.5);
    run(&mut animator, 27);
    assert_all_near(gait_playheads(&animator), [0.5, 0.5]);

    // The idle is not synced, so it has waited for some weight.
    set_float(&mut animator, "speed", 0.0);
    assert_near(shown_playhead(&animator), 0.0);
    run(&mut animator, 27);
    assert_near(shown_playhead(&animator), 0.15);
}

#[test]
fn foot_markers_make_gaits_land_together() {
    let mut animator = locomotion_with(
        "feet: [(foot: Left, time: 0.2), (foot: Right, time: 0.6)]",
        "feet: [(foot: Right, time: 0.08), (foot: Left, time: 0.56)]",
    );

    // Both start at their left footfall.
    assert_all_near(gait_playheads(&animator), [0.2, 0.7]);

    // Half a stride later, both are at their right footfall.
    set_float(&mut animator, "speed", 1.5);
    run(&mut animator, 27);
    assert_all_near(gait_playheads(&animator), [0.6, 0.1]);
}

#[test]
fn a_clip_with_no_weight_has_no_events_and_one_with_all_has_each_once() {
    for (speed, expected_count) in [(0.0, 0), (1.0, 10)] {
        let mut animator = locomotion_with(WALK_EVENTS, "");
        set_float(&mut animator, "speed", speed);

        let events = collect_events(&mut animator, 300, TICK);

        assert_eq!(events.len(), expected_count, "at speed {speed}: {events:?}");
    }
}

#[test]
fn mixed_gaits_give_one_event_a_footfall_however_the_mix_wavers() {
    let jog_events = r#"events: [(name: "left", time: 0.1), (name: "right", time: 0.7)]"#;
    let mut animator = locomotion_with(WALK_EVENTS, jog_events);

    // The heavier gait changes every three ticks, for 20 strides.
    let mut events = Vec::new();
    for tick in 0..1080 {
        set_float(&mut animator, "speed", if tick % 6 < 3 { 1.4 } else { 1.6 });
        events.extend(collect_events(&mut animator, 1, TICK));
    }

    assert_eq!(events, ["left", "right"].repeat(20));
}

/// An idle that loops every second, with one event in its seventh tick. The parameter `go` fades it out.
fn idle_with_one_event() -> Animator {
    let graph = two_state_graph(
        &clip_state("walk"),
        r#"duration: 0.5, conditions: [On(parameter: "go")]"#,
        "exit_time: Some(99)",
    );
    let clips = r#"clips: {"idle": (trim: Some((0, 1)), events: [(name: "e", time: 0.105)])}"#;
    animator(&format!("{graph}, {clips}"))
}

#[test]
fn an_event_comes_once_on_its_step_whatever_is_posed_or_rewound() {
    let mut animator = idle_with_one_event();

    for step in 1..=12 {
        let mut snapshot = animator.clone();
        let events = collect_events(&mut animator, 1, TICK);
        assert_eq!(events.len(), usize::from(step == 7), "in step {step}");

        // Evaluating poses must neither use up the step's events nor add to them.
        for _ in 0..100 {
            position(&animator, 0.5);
        }
        let replayed = collect_events(&mut snapshot, 1, TICK);
        assert_eq!(
            replayed.len(),
            animator.events().count(),
            "going back and on again is the same step"
        );
    }
}

#[test]
fn an_event_survives_a_long_step_and_a_loop() {
    let mut animator = idle_with_one_event();

    for (seconds, expected_count) in [(0.5, 1), (0.7, 1), (2.0, 2)] {
        let events = collect_events(&mut animator, 1, seconds);
        assert_eq!(events.len(), expected_count, "in the step of {seconds} s");
    }
}

#[test]
fn an_event_survives_a_fade() {
    let mut animator = idle_with_one_event();

    animator.set("go", Input::Bool(true)).unwrap();
    let events = collect_events(&mut animator, 120, TICK);

    assert_eq!(events, ["e"]);
}
