//! A setting that cannot work is refused, with its cause.

use super::Ring;
use crate::common::assert_mentions;

#[test]
fn a_wrong_name_or_time_in_a_character_is_named() {
    for (assignment, words) in [
        (r#"hitboxes.fist.window="activ""#, "`active`"),
        (r#"hitboxes.fist.window="""#, "no window is chosen"),
        (r#"hitboxes.fist.bone="hand_rr""#, "`hand_r`"),
        (r#"hurtboxes={"head": (bone: "haed")}"#, "`haed`"),
        (r#"warps={"lunge": (window: "lunge")}"#, "`lunge`"),
        (r#"invulnerable_in="evades""#, "`evade`"),
        (
            r#"graph.transitions.Cancel.conditions=[InWindow(window: "cancle")]"#,
            "`cancel`",
        ),
        ("graph.clips.Attack.windows.active.end=0.2", "not after its start"),
        (
            "graph.clips.Attack.windows.active=(start: 18.0, end: 24.0)",
            "`Attack` lasts 0.8 s",
        ),
    ] {
        let ring = Ring::default().set(&format!("attacker.{assignment}"));
        assert_mentions(ring.settings(60).unwrap_err(), words);
    }
}

#[test]
fn a_wrong_name_in_a_rule_is_named() {
    for (trigger, action, words) in [
        (r#"Hit(character: "atacker")"#, "Flash()", "`attacker`"),
        (r#"Hit(victim: "victin")"#, "Flash()", "`victim`"),
        (r#"Hit(hitbox: "first")"#, "Flash()", "`fist`"),
        (r#"Hit(clip: "Idle")"#, "Flash()", "clip with windows"),
        (r#"Hit(limb: "heed")"#, "Flash()", "`head`"),
        (r#"Window(character: "victim", window: "open")"#, "Flash()", "`open`"),
        (r#"State(character: "victim", state: "Secnd")"#, "Flash()", "`Second`"),
        (r#"State(state: "Secnd")"#, "Flash()", "`Second`"),
        (
            r#"Footfall(character: "victim", left_bone: "foot_ll")"#,
            "Flash()",
            "`foot_l`",
        ),
        ("Hit()", r#"Fire(parameter: "anger")"#, "trigger"),
        ("Hit()", r#"SetParameter(parameter: "hurt")"#, "float or bool"),
    ] {
        let ring = Ring::default().scene(&format!(r#"rules: {{"rule": (when: {trigger}, then: [{action}])}},"#));
        assert_mentions(ring.settings(60).unwrap_err(), words);
    }
}
