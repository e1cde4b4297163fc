//! Morph weights from clips, blends, layers, settings and clip files.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Command, World};
use serde_json::json;

use super::{
    FACE_BLINK, FACE_POUT, FACE_SMILE, TEETH_SMILE, doll, doll_scene, files_of, morph_weight, playing, problem_with,
    try_doll_scene,
};
use crate::common::{assert_mentions, assert_near, step, world_after};
use crate::fixture::{assert_replays, order};

const TOLERANCE: f32 = 1e-4;

fn only_playing(clip: &str) -> String {
    format!(r#"states: {{"only": {}}}"#, playing(clip))
}

/// A graph that goes from `Blink` to `Wave` over half a second, when `go` is fired.
fn fading_graph(fade: &str) -> String {
    format!(
        r#"graph: (
            parameters: {{"go": Trigger()}},
            states: {{"a": {}, "b": {}}},
            transitions: {{"there": (
                source: "a", target: "b", duration: 0.5, fade: {fade}, conditions: [Fired(parameter: "go")],
            )}},
        )"#,
        playing("Blink"),
        playing("Wave")
    )
}

fn go() -> Command {
    Command::Fire {
        character: "doll".to_owned(),
        parameter: "go".to_owned(),
    }
}

#[test]
fn a_clip_drives_the_targets_of_its_own_mesh_also_when_it_is_compressed_and_smoothed() {
    let plain = format!("graph: ({})", only_playing("Smile"));
    let processed = format!(
        r#"compression: 0.5, graph: ({}, clips: {{"Smile": (smooth: true)}})"#,
        only_playing("Smile")
    );

    for fields in [plain, processed] {
        let world = world_after(30, &doll_scene(&fields));

        assert_near(morph_weight(&world, FACE_SMILE), 0.5, TOLERANCE);
        assert_near(morph_weight(&world, FACE_POUT), 0.25, TOLERANCE);
        assert_eq!(morph_weight(&world, TEETH_SMILE), 0.0);
    }
}

#[test]
fn weights_are_interpolated_between_ticks() {
    let world = world_after(30, &doll_scene(&format!("graph: ({})", only_playing("Smile"))));

    let mut scratch = PoseScratch::default();
    let weights = world.character("doll").unwrap().morph_weights(0.5, &mut scratch);

    assert_near(weights[FACE_SMILE], 29.5 / 60.0, TOLERANCE);
}

#[test]
fn a_blend_mixes_a_clip_with_the_rest_weight_of_one_that_has_no_channel() {
    let world = world_after(
        1,
        &doll_scene(
            r#"graph: (parameters: {"mix": Float(value: 0.2)}, states: {"only": (output: "line", nodes: {
                "wave": (kind: Clip(clip: "Wave")),
                "blink": (kind: Clip(clip: "Blink")),
                "line": (kind: Space1d(parameter: "mix", samples: [(node: "wave", at: 0), (node: "blink", at: 1)])),
            })})"#,
        ),
    );

    assert_near(morph_weight(&world, FACE_BLINK), 0.8 * 0.25 + 0.2, TOLERANCE);
}

#[test]
fn both_kinds_of_fade_carry_a_weight_over_without_a_jump_and_replay() {
    for fade in ["Linear", "Inertial"] {
        let settings = doll_scene(&fading_graph(fade));
        let mut world = World::recording(&settings);
        step(&mut world, 5);
        order(&mut world, go());

        step(&mut world, 1);
        assert_near(morph_weight(&world, FACE_BLINK), 1.0, 0.03);
        step(&mut world, 14);
        assert_near(morph_weight(&world, FACE_BLINK), 0.625, TOLERANCE);
        let halfway = world.snapshot();
        step(&mut world, 15);
        assert_near(morph_weight(&world, FACE_BLINK), 0.25, TOLERANCE);
        assert_replays(&world, &settings);

        world.restore(&halfway);
        assert_near(morph_weight(&world, FACE_BLINK), 0.625, TOLERANCE);
    }
}

#[test]
fn a_model_has_the_same_hashes_with_its_morph_targets_as_without() {
    let mut stripped = doll();
    for mesh in 0..2 {
        stripped["meshes"][mesh]["primitives"][0]["targets"] = json!([]);
    }
    let graph = fading_graph("Inertial");
    let mut without = World::new(&try_doll_scene(files_of(&stripped, &stripped), &graph, "").unwrap());
    let mut with = World::new(&doll_scene(&graph));

    order(&mut with, go());
    order(&mut without, go());
    for tick in 0..40 {
        with.step();
        without.step();
        assert_eq!(with.hash(), without.hash(), "at tick {tick}");
    }
}

#[test]
fn a_layer_overrides_or_adds_and_its_mask_goes_by_the_mesh() {
    // The base blinks. Halfway through, the layer's clip has a smile of 0.5 and no blink.
    let cases = [
        ("", 0.5, 0.0),
        ("weight: 0.5,", 0.25, 0.5),
        ("space: Model, weight: 0.5,", 0.25, 0.5),
        ("additive: true,", 0.5, 1.0),
        (r#"mask: "face","#, 0.5, 0.0),
        (r#"mask: "arm","#, 0.0, 1.0),
        (r#"mask: "arm", additive: true,"#, 0.0, 1.0),
    ];

    for (layer, smile, blink) in cases {
        let fields = format!(
            r#"graph: ({}, layers: {{"over": ({layer} {})}},
                masks: {{"face": (branches: [(bone: "Face")]), "arm": (branches: [(bone: "hand")])}})"#,
            only_playing("Blink"),
            only_playing("Smile")
        );

        let world = world_after(30, &doll_scene(&fields));

        assert_near(morph_weight(&world, FACE_SMILE), smile, TOLERANCE);
        assert_near(morph_weight(&world, FACE_BLINK), blink, TOLERANCE);
    }
}

#[test]
fn a_setting_fixes_a_weight_or_adds_a_parameter_to_it_in_every_mesh() {
    let settings = doll_scene(&format!(
        r#"graph: (parameters: {{"joy": Float()}}, {}), morphs: {{
            "grin": (target: "smile", weight: 0.5, weight_by: "joy", mode: Add),
            "sulk": (target: "pout", weight: 0.9),
        }}"#,
        only_playing("Smile")
    ));
    let mut world = World::recording(&settings);

    let joy = Command::SetFloat {
        character: "doll".to_owned(),
        parameter: "joy".to_owned(),
        value: 0.4,
    };
    order(&mut world, joy);
    step(&mut world, 30);

    assert_near(morph_weight(&world, FACE_SMILE), 0.7, TOLERANCE);
    assert_near(morph_weight(&world, TEETH_SMILE), 0.2, TOLERANCE);
    assert_eq!(morph_weight(&world, FACE_POUT), 0.9);
    assert_replays(&world, &settings);
}

#[test]
fn a_clip_file_drives_targets_by_name_and_those_that_are_missing_get_a_warning() {
    // In the other file, the first target is the pout and the last is unknown. No mesh there is called `Face`.
    let mut other = doll();
    other["nodes"][2]["name"] = "Head".into();
    other["meshes"][0]["extras"]["targetNames"] = json!(["pout", "blink", "Face 2", "sneer", "smile"]);
    let fields = format!(
        r#"graph: (clip_files: {{"pack": (file: "other.gltf")}}, {})"#,
        only_playing("pack/Smile")
    );
    let settings = try_doll_scene(files_of(&doll(), &other), &fields, "").unwrap();

    let world = world_after(30, &settings);

    assert_near(morph_weight(&world, FACE_POUT), 0.5, TOLERANCE);
    assert_near(morph_weight(&world, FACE_SMILE), 0.25, TOLERANCE);
    assert_near(morph_weight(&world, TEETH_SMILE), 0.25, TOLERANCE);
    assert_mentions(&settings.warnings()[0].message, "that the model lacks: `sneer`");
}

#[test]
fn a_faulty_setting_is_refused_with_the_cause() {
    let cases = [
        (r#""a": ()"#, "no morph target is chosen"),
        (r#""a": (target: "smiel")"#, "did you mean `smile`"),
        (
            r#""a": (target: "smile"), "b": (target: "smile")"#,
            "`a` sets `smile` already",
        ),
        (r#""a": (target: "smile", weight_by: "joy")"#, "`joy`"),
        (r#""a": (target: "smile", weight_by: "go")"#, "`go` is a trigger"),
    ];
    for (morphs, cause) in cases {
        let fields = format!(r#"graph: (parameters: {{"go": Trigger()}}), morphs: {{{morphs}}}"#);
        assert_mentions(problem_with(&fields), cause);
    }
}
