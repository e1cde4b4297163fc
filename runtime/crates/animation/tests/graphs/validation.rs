//! The errors for mistakes in a graph, and for wrong inputs from a game.

use feelwright_animation::Input;

use crate::support::*;

#[track_caller]
fn assert_only_mistake(fields: &str, path: &str, words: &str) {
    let findings = compile(fields).unwrap_err();

    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_eq!(findings[0].path.to_string(), path);
    assert_contains(&findings[0].message, words);
}

#[test]
fn mistakes_are_named_with_their_paths() {
    let misspelt_clip = LOCOMOTION.replace(r#"clip: "walk""#, r#"clip: "wlak""#);
    assert_only_mistake(&misspelt_clip, "states.move.nodes.walk.kind.clip", "`walk`?");

    let wired_in_a_loop = LOCOMOTION.replace(r#"node: "jog""#, r#"node: "line""#);
    assert_only_mistake(&wired_in_a_loop, "states.move.nodes.line.kind.samples", "itself");

    let coincident_samples = LOCOMOTION.replace("at: 2", "at: 1");
    assert_only_mistake(
        &coincident_samples,
        "states.move.nodes.line.kind.samples",
        "two samples",
    );

    let no_output = LOCOMOTION.replace(r#"output: "line""#, r#"output: """#);
    assert_only_mistake(&no_output, "states.move.output", "nothing is wired");

    let wrong_parameter_type = LOCOMOTION.replace("Float()", "Trigger()");
    assert_only_mistake(&wrong_parameter_type, "states.move.nodes.line.kind.parameter", "float");

    let no_condition = two_state_graph(&clip_state("walk"), "exit_time: 1", "");
    assert_only_mistake(&no_condition, "transitions.back.conditions", "exit time");
}

#[test]
fn an_input_with_a_wrong_name_type_or_value_is_refused() {
    let mut animator = animator(LOCOMOTION);

    let misspelt = animator.set("sped", Input::Float(1.0));
    let wrong_type = animator.set("speed", Input::Bool(true));
    let not_a_number = animator.set("speed", Input::Float(f32::NAN));

    assert_contains(&misspelt.unwrap_err(), "`speed`?");
    assert_contains(&wrong_type.unwrap_err(), "needs a bool");
    assert_contains(&not_a_number.unwrap_err(), "cannot be NaN");
}

#[test]
fn a_tree_that_doubles_at_every_node_is_refused() {
    // Each of 40 blends has the next node wired to both of its inputs, so a pose would sample the clip 2^40 times.
    let blend = |index: u32| {
        let next = index + 1;
        format!(r#""{index}": (kind: Blend(parameter: "p", first: "{next}", second: "{next}")),"#)
    };
    let nodes = (0..40).map(blend).collect::<String>() + r#""40": (kind: Clip(clip: "walk"))"#;
    let fields =
        format!(r#"parameters: {{"p": Float(value: 0.5)}}, states: {{"a": (output: "0", nodes: {{{nodes}}})}}"#);

    let findings = compile(&fields).unwrap_err();

    assert_contains(&findings[0].message, "4096 clips");
}
