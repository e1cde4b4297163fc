//! Playing backwards and ping-pong: by a clip's settings, and by a negative rate.

use feelwright_animation::{Animator, Foot};

use crate::support::*;

const TICK_RATES: [u16; 3] = [30, 60, 120];

/// The walk lasts 1 s and climbs 1 m. Its events are at 0.21 s and 0.71 s, and its window is from 0.31 s to 0.41 s.
fn walker(clip_fields: &str, node_fields: &str) -> Animator {
    animator(&format!(
        r#"parameters: {{"rate": Float(value: 1.0, min: -1.0)}},
        states: {{"only": (output: "speed", nodes: {{
            "clip": (kind: Clip(clip: "walk", {node_fields})),
            "speed": (kind: Speed(input: "clip", rate_by: "rate")),
        }})}},
        clips: {{"walk": (
            root_motion: (y: true),
            events: [(name: "a", time: 0.21), (name: "b", time: 0.71)],
            windows: {{"w": (start: 0.31, end: 0.41)}},
            {clip_fields}
        )}}"#
    ))
}

/// Plays for some seconds. Returns the climb, and what was passed: each event's name, and `<` and `>` for the window.
fn play(animator: &mut Animator, seconds: f32, tick_rate: u16) -> (f32, String) {
    let mut climb = 0.0;
    let mut passed = String::new();
    for _ in 0..(seconds * f32::from(tick_rate)).round() as u32 {
        animator.step(1.0 / f32::from(tick_rate));
        climb += animator.travel().offset[1];
        passed.extend(animator.events().map(|event| event.name));
        for window in animator.windows() {
            passed.extend(window.has_opened.then_some('<'));
            passed.extend(window.has_closed.then_some('>'));
        }
    }
    (climb, passed)
}

#[track_caller]
fn assert_plays(animator: &mut Animator, seconds: f32, tick_rate: u16, climb: f32, passed: &str) {
    let got = play(animator, seconds, tick_rate);
    assert_near(got.0, climb);
    assert_eq!(got.1, passed, "at {tick_rate} Hz");
}

#[test]
fn a_clips_direction_turns_its_root_motion_events_and_windows() {
    for tick_rate in TICK_RATES {
        assert_plays(&mut walker("direction: Backwards", ""), 1.5, tick_rate, -1.5, "b<>ab");

        let mut ping_pong = walker("direction: PingPong", "");
        assert_plays(&mut ping_pong, 1.5, tick_rate, 0.5, "a<>bb");
        assert_plays(&mut ping_pong, 1.0, tick_rate, 0.0, "<>aa<>");

        assert_plays(
            &mut walker("direction: PingPong, looped: false", ""),
            5.0,
            tick_rate,
            0.0,
            "a<>bb<>a",
        );
    }
}

#[test]
fn a_negative_rate_plays_a_loop_back_through_its_start() {
    for tick_rate in TICK_RATES {
        for sync in ["sync: true", "sync: false"] {
            let mut animator = walker("", sync);
            assert_plays(&mut animator, 0.5, tick_rate, 0.5, "a<>");
            set_float(&mut animator, "rate", -1.0);
            assert_plays(&mut animator, 2.0, tick_rate, -2.0, "<>ab<>ab");
        }
    }
}

#[test]
fn a_clip_that_plays_once_turns_back_from_its_end_and_stops_at_its_start() {
    for sync in ["sync: true", "sync: false"] {
        let mut animator = walker("looped: false", sync);
        assert_plays(&mut animator, 3.0, 60, 1.0, "a<>b");
        set_float(&mut animator, "rate", -1.0);
        assert_plays(&mut animator, 0.5, 60, -0.5, "b");
        assert_plays(&mut animator, 3.0, 60, -0.5, "<>a");
        set_float(&mut animator, "rate", 1.0);
        assert_plays(&mut animator, 0.3, 60, 0.3, "a");

        // One that starts with a negative rate starts at its end.
        let mut animator = walker("looped: false", sync);
        set_float(&mut animator, "rate", -1.0);
        assert_plays(&mut animator, 2.0, 60, -1.0, "b<>a");
    }
}

#[test]
fn the_pose_and_the_feet_go_backwards_too() {
    let graph = |direction: &str, rate: f32| {
        format!(
            r#"states: {{"only": (output: "speed", nodes: {{
                "clip": (kind: Clip(clip: "walk", sync: false)), "speed": (kind: Speed(input: "clip", rate: {rate:?})),
            }})}},
            clips: {{"walk": (direction: {direction}, feet: [(foot: Left, time: 0.11), (foot: Right, time: 0.61)])}}"#
        )
    };
    for mut animator in [animator(&graph("Backwards", 1.0)), animator(&graph("Forwards", -1.0))] {
        let mut feet = Vec::new();
        for _ in 0..75 {
            animator.step(TICK);
            feet.extend_from_slice(animator.footfalls());
        }
        assert_near(shown_playhead(&animator), 0.75);
        assert_eq!(feet, [Foot::Left, Foot::Right]);
    }
}
