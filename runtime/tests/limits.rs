//! Small scenes that ask for too much are refused before they are built.

mod common;

use common::{assert_mentions, sample_files, try_scene, try_scene_among};
use feelwright_runtime::params::{Memory, Param};
use feelwright_runtime::{Loader, Scene};
use serde_json::json;

/// The entries of a map, which are named by their indices and all have the same value.
fn entries(count: usize, value: &str) -> String {
    (0..count).map(|index| format!("\"{index}\": {value},")).collect()
}

#[test]
fn each_total_is_refused_with_its_limit() {
    let emitters = entries(300, "(cap: 1)");
    let long_name = "a".repeat(4000);
    let many_names = "\"floor\",".repeat(300);
    let cases = [
        (
            format!("heaps: {{{}}}", entries(11, "(count: 100000)")),
            "1000000 bodies",
        ),
        (
            format!("bodies: {{{}}}", entries(4000, "(shape: Stairs(steps: 256))")),
            "1000000 steps in its stairs",
        ),
        (
            format!(r#"heaps: {{"{long_name}": (count: 100000)}}"#),
            "67108864 bytes in the names",
        ),
        (
            format!(r#"heaps: {{"h": (count: 100000, body: (ignores: [{many_names}]))}}"#),
            "20000000 hull points, parts and listed names",
        ),
        (
            format!(r#"effects: {{"e": (waits: true, copies: 1024, emitters: {{{emitters}}})}}"#),
            "200000 emitters",
        ),
        (
            format!(
                r#"effects: {{"e": (waits: true, copies: 1024, emitters: {{"a": (on_death: [{}])}})}}"#,
                "(),".repeat(10_000)
            ),
            "20000000 values in its effects",
        ),
        (
            format!(
                r#"effects: {{"e": (emitters: {{{}}})}}"#,
                entries(3, r#"(cap: 16000000, on_death: [(emitter: "0")])"#)
            ),
            "64000000 particles",
        ),
        (
            format!(
                r#"characters: {{"c": (ragdoll: (limbs: {{{}}}))}}"#,
                entries(200_001, "()")
            ),
            "200000 ragdoll limbs",
        ),
        (
            format!(
                r#"characters: {{"c": (ragdoll: (limbs: {{{}}}))}}"#,
                entries(5000, "()")
            ),
            "10000000 pairs of limbs",
        ),
        (
            format!("crowds: {{{}}}", entries(101, "(count: 50000)")),
            "5000000 figures",
        ),
        (
            format!(r#"crowds: {{"c": (clips: [{}])}}"#, "\"Idle\",".repeat(10_001)),
            "10000 clips",
        ),
        (
            format!(
                r#"characters: {{"c": (graph: (states: {{{}}}, transitions: {{{}}}))}}"#,
                entries(10_001, "()"),
                entries(10_000, "(from_any: true)")
            ),
            "100000000 ways out",
        ),
        (
            r#"takes: {"t": (end: 100000000)}, targets: {"a": (take: "t")}"#.to_owned(),
            "10000000 ticks",
        ),
        (
            r#"takes: {"t": (tick_rate: 1, end: 1000000)}, targets: {"a": (take: "t")}"#.to_owned(),
            "10000000 ticks",
        ),
    ];

    for (fields, limit) in cases {
        let problems = try_scene(&fields).map(drop).unwrap_err();

        assert_mentions(problems, &format!("at most {limit}"));
    }
}

#[test]
fn totals_that_are_each_within_their_limit_are_refused_together_with_the_largest_named() {
    let pools = format!(
        r#"effects: {{"fog": (emitters: {{{}}})}}"#,
        entries(2, "(cap: 16000000)")
    );
    let heap = |kind| format!(r#"heaps: {{"pile": (count: 50000, body: (kind: {kind}))}}"#);

    // Static bodies make no contacts.
    try_scene(&format!("{pools}, {}", heap("Static"))).unwrap();
    let problems = try_scene(&format!("{pools}, {}", heap("Dynamic")))
        .map(drop)
        .unwrap_err();

    assert_eq!(problems.0[0].path.to_string(), "effects.fog");
    assert_mentions(&problems, "at most 3584 MiB of memory");
    assert_mentions(
        &problems,
        "MiB for the contacts that its bodies may make, 1464 MiB for particle pools, 7",
    );
}

#[test]
fn a_collision_mesh_is_refused_by_its_triangles_before_it_is_built() {
    // The indices have no data, so they are all zero.
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0}, "indices": 1}]}],
        "accessors": [
            {"count": 3, "type": "VEC3", "componentType": 5126},
            {"count": 12_000_000, "type": "SCALAR", "componentType": 5125},
        ],
    });
    let mut files = Memory::default();
    files.insert("a.gltf", model.to_string().into_bytes());
    let fields = r#"bodies: {"land": (kind: Static, shape: Mesh(model: "a.gltf")), "box": ()}"#;

    let problems = try_scene_among(files, fields, &[]).map(drop).unwrap_err();

    assert_mentions(problems, "1335 MiB for collision meshes");
}

#[test]
fn joints_count_again_for_each_mask() {
    let mut files = Memory::default();
    let model = json!({"asset": {"version": "2.0"}, "nodes": vec![json!({}); 2000]});
    files.insert("a.gltf", model.to_string().into_bytes());
    let fields = format!(
        r#"characters: {{"c": (model: "a.gltf", graph: (masks: {{{}}}))}}"#,
        entries(2000, "()")
    );

    let problems = try_scene_among(files, &fields, &[]).map(drop).unwrap_err();

    assert_mentions(problems, "at most 4000000 joints");
}

#[test]
fn clips_count_for_each_time_that_they_are_taken_from_a_file() {
    let clip_files = entries(50_000, r#"(file: "assets/mannequin.glb")"#);
    let fields =
        format!(r#"characters: {{"c": (model: "assets/mannequin.glb", graph: (clip_files: {{{clip_files}}}))}}"#);

    let problems = try_scene(&fields).map(drop).unwrap_err();

    assert_mentions(problems, "bytes of models and clips");
}

#[test]
fn a_clip_counts_for_each_time_that_it_is_smoothed() {
    // The times and the values have no data, so they are all zero, and take 2 MB.
    let accessor = |kind| json!({"count": 100_000, "type": kind, "componentType": 5126});
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{}],
        "accessors": [accessor("SCALAR"), accessor("VEC3")],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            "samplers": [{"input": 0, "output": 1}],
        }],
    });
    let mut files = Memory::default();
    files.insert("a.gltf", model.to_string().into_bytes());
    let clips = entries(2000, r#"(source: "Clip 0", smooth: true)"#);
    let fields = format!(r#"characters: {{"c": (model: "a.gltf", graph: (clips: {{{clips}}}))}}"#);

    let problems = try_scene_among(files, &fields, &[]).map(drop).unwrap_err();

    assert_mentions(problems, "bytes of models and clips");
}

#[test]
fn checking_stops_at_as_many_misspelt_names_as_are_reported() {
    let transitions = entries(500, r#"(source: "nothing")"#);
    let character =
        |graph: String| format!(r#"characters: {{"c": (model: "assets/mannequin.glb", graph: ({graph}))}}"#);
    let scenes = [
        format!("bodies: {{{}}}", entries(500, r#"(material: "nothing")"#)),
        format!("joints: {{{}}}", entries(500, r#"(bodies: ["nothing"])"#)),
        format!("lifts: {{{}}}", entries(500, r#"(body: "nothing")"#)),
        format!("crowds: {{{}}}", entries(500, r#"(character: "nothing")"#)),
        format!(
            "effects: {{{}}}",
            entries(500, r#"(emitters: {"a": (on_death: [(emitter: "nothing")])})"#)
        ),
        character(format!("transitions: {{{transitions}}}")),
        character(format!("states: {{{}}}", entries(500, r#"(output: "nothing")"#))),
    ];

    for fields in scenes {
        let mut files = sample_files();
        files.insert("a.ron", format!("Scene({fields})").into_bytes());
        let mut loader = Loader::new(files);
        let scene = Scene::from_value(&loader.open("a.ron").unwrap().value).unwrap();

        let findings = loader.build(&scene).map(drop).unwrap_err();

        assert_eq!(findings.len(), 200, "{}", findings[0]);
    }
}
