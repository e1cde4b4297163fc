//! Hidden meshes, props and morph targets.

use feelwright_render::wgpu_30::Picture;
use feelwright_runtime::params::Memory;

use crate::support::{count_differing_pixels, draw, frame_from, side_view};

const FLOOR: &str = r#"bodies: {"floor": (kind: Static, shape: Box(size: (8, 1, 8)), position: (0, -0.5, 0))}"#;

const BOTH: &str = r#"{"name": "Low", "mesh": 0}, {"name": "High", "mesh": 0, "translation": [0, 1, 0]}"#;
const ONLY_LOW: &str = r#"{"name": "Low", "mesh": 0}"#;

/// A glTF file of level, two-sided panels that are 0.6 m wide and 0.5 m above their nodes.
#[derive(Clone, Copy)]
struct Panels<'a> {
    /// The JSON of the nodes.
    nodes: &'a str,
    /// How much of the morph target `tilt` is in the vertices themselves. It raises one edge, and turns the normals.
    baked_tilt: f32,
    /// The default weight of `tilt`.
    rest_tilt: f32,
    alpha_mode: &'a str,
}

impl<'a> Panels<'a> {
    fn of(nodes: &'a str) -> Self {
        Self {
            nodes,
            baked_tilt: 0.0,
            rest_tilt: 0.0,
            alpha_mode: "OPAQUE",
        }
    }

    fn add_to(self, files: &mut Memory, name: &str) {
        let raise = [[0.0; 3], [0.0, 0.5, 0.0], [0.0; 3], [0.0, 0.5, 0.0]];
        let turn = [[0.0, -0.5, -1.5]; 4];
        let baked = |base: [[f32; 3]; 4], deltas: [[f32; 3]; 4]| -> [[f32; 3]; 4] {
            std::array::from_fn(|vertex| {
                [0, 1, 2].map(|axis| base[vertex][axis] + deltas[vertex][axis] * self.baked_tilt)
            })
        };
        let corners = [[-0.3, 0.5, -0.3], [-0.3, 0.5, 0.3], [0.3, 0.5, -0.3], [0.3, 0.5, 0.3]];
        let arrays = [baked(corners, raise), baked([[0.0, 1.0, 0.0]; 4], turn), raise, turn];

        // The clip's one key, at time 0, is the zeros at the start of `raise`. A crowd needs a clip.
        let numbers = arrays.as_flattened().as_flattened();
        let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let accessor = |offset: usize, count: usize, kind: &str| {
            format!(
                r#"{{"bufferView": 0, "byteOffset": {offset}, "count": {count}, "type": "{kind}", "componentType": 5126}}"#
            )
        };
        let mut accessors = [0, 48, 96, 144].map(|offset| accessor(offset, 4, "VEC3")).to_vec();
        accessors.extend([accessor(96, 1, "SCALAR"), accessor(96, 1, "VEC3")]);
        let accessors = accessors.join(",");

        // The tilt is the fifth target, so that its weight is not in the first row of weights.
        let Self {
            nodes,
            rest_tilt,
            alpha_mode,
            ..
        } = self;
        let length = bytes.len();
        let json = format!(
            r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "accessors": [{accessors}],
            "meshes": [{{"weights": [0, 0, 0, 0, {rest_tilt}], "extras": {{"targetNames": ["a", "b", "c", "d", "tilt"]}},
                "primitives": [{{"attributes": {{"POSITION": 0, "NORMAL": 1}}, "mode": 5, "material": 0, "targets": [
                    {{"POSITION": 3}}, {{"POSITION": 3}}, {{}}, {{"NORMAL": 2}}, {{"POSITION": 2, "NORMAL": 3}}]}}]}}],
            "materials": [{{"doubleSided": true, "alphaMode": "{alpha_mode}",
                "pbrMetallicRoughness": {{"metallicFactor": 0, "baseColorFactor": [0.1, 0.9, 0.1, 0.8]}}}}],
            "animations": [{{"name": "Still", "samplers": [{{"input": 4, "output": 5}}],
                "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "translation"}}}}]}}],
            "bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
            "buffers": [{{"uri": "{name}.bin", "byteLength": {length}}}]}}"#
        );
        files.insert(format!("{name}.bin"), bytes);
        files.insert(format!("{name}.gltf"), json.into_bytes());
    }
}

/// Draws a scene on a floor, from above so that its shadows show. It may name `a.gltf`, and `low.gltf` as a prop.
fn picture_of(model: Panels, scene_fields: &str) -> Picture {
    let mut files = Memory::default();
    model.add_to(&mut files, "a");
    Panels::of(ONLY_LOW).add_to(&mut files, "low");

    let mut view = side_view();
    view.camera.pitch = 35.0;
    view.camera.field_of_view = 5.0;
    draw(&frame_from(files, 0, &format!("{FLOOR}, {scene_fields}")), &view)
}

fn character(fields: &str) -> String {
    format!(r#"characters: {{"a": (model: "a.gltf", {fields})}}"#)
}

#[track_caller]
fn assert_same(first: &Picture, second: &Picture) {
    let differing = count_differing_pixels(first, second);
    assert!(differing < 10, "{differing} pixels differ");
}

#[track_caller]
fn assert_different(first: &Picture, second: &Picture) {
    let differing = count_differing_pixels(first, second);
    assert!(differing > 200, "only {differing} pixels differ");
}

#[test]
fn a_hidden_mesh_and_its_shadow_are_as_if_the_model_lacked_it() {
    for alpha_mode in ["OPAQUE", "BLEND"] {
        let panels = |nodes| Panels {
            alpha_mode,
            ..Panels::of(nodes)
        };

        let hidden = picture_of(panels(BOTH), &character(r#"hidden_meshes: ["High"]"#));

        assert_same(&hidden, &picture_of(panels(ONLY_LOW), &character("")));
        assert_different(&hidden, &picture_of(panels(BOTH), &character("")));
    }
}

#[test]
fn characters_of_one_model_each_hide_their_own_meshes() {
    let row_with = |middle: &str| {
        let scene = format!(
            r#"characters: {{
                "left": (model: "a.gltf", position: (0, 0, 1)),
                "middle": ({middle}),
                "right": (model: "a.gltf", position: (0, 0, -1)),
            }}"#
        );
        picture_of(Panels::of(BOTH), &scene)
    };

    let hidden = row_with(r#"model: "a.gltf", hidden_meshes: ["High"]"#);

    assert_same(&hidden, &row_with(r#"model: "low.gltf""#));
}

#[test]
fn a_crowd_hides_what_its_character_hides() {
    let crowd = |fields: &str| {
        let template = character(&format!("waits: true, {fields}"));
        format!(r#"{template}, crowds: {{"c": (character: "a", clips: ["Still"], count: 4)}}"#)
    };

    let hidden = picture_of(Panels::of(BOTH), &crowd(r#"hidden_meshes: ["High"]"#));

    assert_same(&hidden, &picture_of(Panels::of(ONLY_LOW), &crowd("")));
    assert_different(&hidden, &picture_of(Panels::of(BOTH), &crowd("")));
}

#[test]
fn a_prop_is_drawn_as_a_mesh_in_its_place_would_be_unless_it_is_hidden() {
    let with_prop = |fields: &str| {
        let prop = format!(r#"props: {{"p": (model: "low.gltf", bone: "Low", offset: (0, 1, 0), {fields})}}"#);
        picture_of(Panels::of(ONLY_LOW), &character(&prop))
    };

    assert_same(&with_prop(""), &picture_of(Panels::of(BOTH), &character("")));
    assert_same(
        &with_prop("hidden: true"),
        &picture_of(Panels::of(ONLY_LOW), &character("")),
    );
}

#[test]
fn a_morphed_mesh_is_lit_and_casts_a_shadow_as_one_that_was_modelled_so() {
    let baked = Panels {
        baked_tilt: 0.75,
        ..Panels::of(BOTH)
    };
    let modelled = picture_of(baked, &character(""));
    assert_different(&modelled, &picture_of(Panels::of(BOTH), &character("")));

    for (fields, rest_tilt) in [
        ("skinning: Vertex", 0.0),
        ("skinning: Compute", 0.0),
        ("skinning: Vertex, palette: Packed", 1.0),
        ("skinning: Compute, palette: Packed", 1.0),
    ] {
        let panels = Panels {
            rest_tilt,
            ..Panels::of(BOTH)
        };
        let morphs = r#"morphs: {"m": (target: "tilt", weight: 0.75)}"#;

        assert_same(
            &picture_of(panels, &character(&format!("{fields}, {morphs}"))),
            &modelled,
        );
    }
}

#[test]
fn default_weights_are_drawn_without_being_uploaded() {
    let baked = Panels {
        baked_tilt: 0.5,
        ..Panels::of(BOTH)
    };
    let at_rest = Panels {
        rest_tilt: 0.5,
        ..Panels::of(BOTH)
    };
    let moved = character(r#"morphs: {"m": (target: "tilt")}"#);

    let picture = picture_of(at_rest, &character(""));

    assert_same(&picture, &picture_of(baked, &character("")));
    // Ten weights take three rows of 16 bytes.
    assert_eq!(
        picture_of(at_rest, &moved).work.upload_bytes - picture.work.upload_bytes,
        48
    );
}
