//! Playheads, interpolation between ticks, and edits to a graph that is playing.

use feelwright_animation::Input;

use crate::support::*;

#[test]
fn poses_are_interpolated_between_ticks() {
    let mut animator = animator(&one_clip_graph("walk"));

    run(&mut animator, 10);

    assert_near(position(&animator, 0.0)[1], 9.0 * TICK);
    assert_near(position(&animator, 0.25)[1], 9.25 * TICK);
}

#[test]
fn a_one_shot_holds_its_last_pose() {
    let one_shot = state_with_clip_node(r#"clip: "walk", looped: false"#);
    let mut animator = animator(&format!(r#"states: {{"a": {one_shot}}}"#));

    run(&mut animator, 95);

    assert_near(shown_playhead(&animator), 1.0);
}

#[test]
fn an_edit_keeps_the_playhead_and_the_parameters() {
    let mut animator = animator(LOCOMOTION);
    set_float(&mut animator, "speed", 1.0);
    run(&mut animator, 20);

    // Unplug the idle and rename it.
    let edited = LOCOMOTION
        .replace(r#"(node: "idle", at: 0), "#, "")
        .replace(r#""idle": ("#, r#""other": ("#);
    animator.apply(&compile(&edited).unwrap());

    assert_eq!(animator.get("speed"), Some(Input::Float(1.0)));
    assert_near(shown_playhead(&animator), 20.0 * TICK);

    // An edit that removes everything leaves the rest pose.
    animator.apply(&compile("").unwrap());
    run(&mut animator, 1);

    assert_eq!(animator.state(), None);
    assert_eq!(position(&animator, 0.5), [0.0; 3]);
}
