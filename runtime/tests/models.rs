//! Reading glTF files.

mod common;

use base64::prelude::{BASE64_STANDARD, Engine};
use common::{assert_above, assert_below, assert_mentions, assert_near};
use feelwright_runtime::Loader;
use feelwright_runtime::animation::{Clip, Matrix, Pose, Skeleton};
use feelwright_runtime::model::Model;
use feelwright_runtime::params::{Memory, Problem};
use serde_json::{Value, json};

// These are glTF's codes for two types of component.
const FLOAT: u32 = 5126;
const UNSIGNED_BYTE: u32 = 5121;

fn load(name: &str, bytes: &[u8]) -> Result<Model, Problem> {
    let mut files = Memory::default();
    files.insert(name, bytes);
    Model::load(&files, name.as_ref())
}

fn load_json(file: &Value) -> Result<Model, Problem> {
    load("a.gltf", file.to_string().as_bytes())
}

/// A triangle skinned to one joint, which a clip raises by 2 m in a second. The joint's parent scales everything by 2.
/// The first vertex has a weight of only 0.5.
fn skinned_triangle() -> Value {
    let positions: &[f32] = &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let weights: &[f32] = &[0.5, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    let key_times: &[f32] = &[0.0, 1.0];
    let key_translations: &[f32] = &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0];
    let joint_indices = [0_u8; 12];

    // One buffer holds all five arrays, in that order.
    let floats = [positions, weights, key_times, key_translations].concat();
    let bytes: Vec<_> = floats
        .into_iter()
        .flat_map(f32::to_le_bytes)
        .chain(joint_indices)
        .collect();
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        BASE64_STANDARD.encode(&bytes)
    );

    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [1, 2]}],
        "nodes": [{"name": "joint"}, {"children": [0], "scale": [2, 2, 2]}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": [0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 4}}]}],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            "samplers": [{"input": 2, "output": 3}],
        }],
        "accessors": [
            {"bufferView": 0, "byteOffset": 0, "count": 3, "type": "VEC3", "componentType": FLOAT},
            {"bufferView": 0, "byteOffset": 36, "count": 3, "type": "VEC4", "componentType": FLOAT},
            {"bufferView": 0, "byteOffset": 84, "count": 2, "type": "SCALAR", "componentType": FLOAT},
            {"bufferView": 0, "byteOffset": 92, "count": 2, "type": "VEC3", "componentType": FLOAT},
            {"bufferView": 0, "byteOffset": 116, "count": 3, "type": "VEC4", "componentType": UNSIGNED_BYTE},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    })
}

/// The model-space matrix of each joint, at a time in a clip.
fn sample_joints(skeleton: &Skeleton, clip: &Clip, time: f32) -> Vec<Matrix> {
    let mut pose = Pose::rest(skeleton);
    clip.sample(time, &mut pose);
    let mut joints = Vec::new();
    pose.matrices(skeleton, &mut joints);
    joints
}

/// The model's bounding box, at a time in its first clip.
fn bounds_at(model: &Model, time: f32) -> [[f32; 3]; 2] {
    let (_name, clip) = model.rig().clips().at(0).unwrap();
    let joints = sample_joints(model.rig().skeleton(), clip, time);
    model.bounds(&joints, |_| true).unwrap()
}

#[test]
fn a_clip_moves_the_skin_and_repaired_weights_are_reported() {
    let model = load_json(&skinned_triangle()).unwrap();

    assert_eq!(bounds_at(&model, 0.25), [[0.0, 1.0, 0.0], [2.0, 3.0, 0.0]]);
    let [warning] = model.warnings() else {
        panic!("expected one warning, got {:?}", model.warnings());
    };
    assert_mentions(warning, "weights");
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_cause() {
    let cases = [
        ("/nodes/0", json!({"children": [1]}), "node"),
        ("/accessors/0/count", json!(1000), "accessor"),
        ("/buffers/0/uri", json!("lost%20file.bin"), "lost file.bin"),
    ];

    for (pointer, damaged_value, cause) in cases {
        let mut file = skinned_triangle();
        *file.pointer_mut(pointer).unwrap() = damaged_value;

        let message = load_json(&file).unwrap_err().to_string();

        assert!(message.starts_with("a.gltf"), "{message}");
        assert_mentions(message, cause);
    }
}

#[test]
fn draco_compression_is_refused_by_name() {
    let mut file = skinned_triangle();
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);

    let problem = load_json(&file).unwrap_err();

    assert_mentions(problem.message.to_lowercase(), "draco");
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let whole = feelwright_assets::MANNEQUIN;
    let model = load("a.glb", whole).unwrap();
    let first_clips: Vec<_> = model.rig().clips().names().take(3).collect();
    assert_eq!(first_clips, ["Idle", "Walk", "Run"]);

    // Cut at every byte of the headers, and at about 50 places after them.
    let later_cuts = (40..whole.len()).step_by(whole.len() / 50);
    for length in (0..40).chain(later_cuts) {
        assert!(load("a.glb", &whole[..length]).is_err(), "{length} bytes were accepted");
    }
}

#[test]
fn a_vertex_whose_weights_fall_short_of_1_follows_its_rig_a_hundred_metres() {
    let mut file = skinned_triangle();
    file["nodes"][1]["translation"] = json!([100, 0, 0]);

    let model = load_json(&file).unwrap();

    assert_eq!(bounds_at(&model, 0.0), [[100.0, 0.0, 0.0], [102.0, 2.0, 0.0]]);
}

#[test]
fn a_vertex_whose_only_weight_is_in_the_second_set_follows_that_joint() {
    // Accessor 5 has no buffer view, so the first set's weights are all zero.
    let mut file = skinned_triangle();
    let accessors = file["accessors"].as_array_mut().unwrap();
    accessors.push(json!({"count": 3, "type": "VEC4", "componentType": FLOAT}));
    file["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "WEIGHTS_0": 5, "JOINTS_0": 4, "WEIGHTS_1": 1, "JOINTS_1": 4});

    let model = load_json(&file).unwrap();

    // Only the vertex whose weight is 0.5 needs repair.
    assert_mentions(&model.warnings()[0], "of 1 vertices");
    assert_eq!(bounds_at(&model, 0.5), [[0.0, 2.0, 0.0], [2.0, 4.0, 0.0]]);
}

#[test]
fn a_missing_texture_and_a_morph_channel_are_skipped_with_warnings() {
    let mut file = skinned_triangle();
    file["images"] = json!([{"uri": "gone.png"}]);
    file["textures"] = json!([{"source": 0}]);
    file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file["animations"][0]["channels"][0]["target"]["path"] = json!("weights");

    let warnings = load_json(&file).unwrap().warnings().join("; ");

    assert_mentions(&warnings, "gone.png");
    assert_mentions(&warnings, "morph");
}

#[test]
fn whatever_a_file_adds_to_gltf_and_is_skipped_gets_a_warning() {
    let cases = [
        ("/asset", "minVersion", json!("2.1"), "2.1"),
        (
            "/nodes/2",
            "extensions",
            json!({"EXT_mesh_gpu_instancing": {}}),
            "instanc",
        ),
        (
            "/materials/0",
            "extensions",
            json!({"KHR_materials_sheen": {}}),
            "KHR_materials_sheen",
        ),
        ("/materials/0", "alphaMode", json!("DITHER"), "alphaMode"),
        (
            "",
            "extensions",
            json!({"KHR_lights_punctual": {"lights": 7}}),
            "KHR_lights_punctual",
        ),
    ];

    for (pointer, key, value, cause) in cases {
        let mut file = skinned_triangle();
        file["materials"] = json!([{}]);
        file.pointer_mut(pointer).unwrap()[key] = value;

        assert_mentions(load_json(&file).unwrap().warnings().join("; "), cause);
    }
}

#[test]
fn a_scene_reports_the_warnings_of_a_model_once() {
    let mut file = skinned_triangle();
    file["nodes"][2]["extensions"] = json!({"EXT_mesh_gpu_instancing": {}});
    let level = r#"(kind: Static, shape: Mesh(model: "a.gltf"))"#;
    let mut files = Memory::default();
    files.insert("a.gltf", file.to_string().into_bytes());
    files.insert(
        "scene.ron",
        format!(r#"Scene(version: 1, bodies: {{"a": {level}, "b": {level}}})"#).into_bytes(),
    );
    let mut loader = Loader::new(files);
    let preset = loader.open("scene.ron").unwrap();

    let warnings = loader.warnings(&preset);

    let about_instancing = warnings.iter().filter(|warning| warning.message.contains("instancing"));
    assert_eq!(about_instancing.count(), 1, "{warnings:?}");
}

#[test]
fn a_texture_transform_is_baked_into_the_texture_coordinates() {
    // The X and Y of the positions serve as the second set of texture coordinates.
    let mut file = skinned_triangle();
    let accessors = file["accessors"].as_array_mut().unwrap();
    accessors.push(json!({"bufferView": 1, "count": 3, "type": "VEC2", "componentType": FLOAT}));
    let views = file["bufferViews"].as_array_mut().unwrap();
    views.push(json!({"buffer": 0, "byteLength": 36, "byteStride": 12}));
    let transform = json!({"KHR_texture_transform": {"texCoord": 1, "scale": [2, 3], "offset": [0.5, 0.25]}});
    file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": transform}}}]);
    file["meshes"][0]["primitives"][0]["material"] = json!(0);
    file["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = json!(5);

    let model = load_json(&file).unwrap();

    let uvs: Vec<_> = model.meshes()[0].vertices.iter().map(|vertex| vertex.uv).collect();
    assert_eq!(uvs, [[0.5, 0.25], [2.5, 0.25], [0.5, 3.25]]);
}

#[test]
fn a_file_with_clips_and_no_mesh_or_scene_is_read() {
    let mut file = skinned_triangle();
    for list in ["meshes", "skins", "scenes"] {
        file.as_object_mut().unwrap().remove(list);
    }
    file["nodes"][2] = json!({});

    let model = load_json(&file).unwrap();

    assert_eq!(model.meshes().len(), 0);
    assert_eq!(model.rig().clips().names().collect::<Vec<_>>(), ["Clip 0"]);
}

#[test]
fn compression_keeps_to_its_tolerance_and_a_looser_one_saves_more() {
    let model = load("a.glb", feelwright_assets::MANNEQUIN).unwrap();
    let skeleton = model.rig().skeleton();
    let original = model.rig().clips().get("Roll").unwrap();

    let mut sizes = Vec::new();
    for tolerance in [1e-4, 1e-3, 1e-2] {
        let (compressed, report) = original.compressed(skeleton, tolerance);

        // Measure independently of the report, at times that fall between the keyframes.
        for time in (0..300_u16).map(|sample| f32::from(sample) * 0.0037) {
            let expected = sample_joints(skeleton, original, time);
            let actual = sample_joints(skeleton, &compressed, time);
            for ([.., actual], [.., expected]) in actual.into_iter().zip(expected) {
                for (actual, expected) in actual.into_iter().zip(expected) {
                    assert_near(actual, expected, tolerance);
                }
            }
        }

        let [size_before, size_after] = report.bytes;
        assert_above(report.error, 0.0, "the reported error");
        assert!(report.error <= tolerance, "{} is over {tolerance}", report.error);
        assert_below(size_after, size_before, "the compressed size");
        sizes.push(size_after);
    }

    assert_below(sizes[1], sizes[0], "the size at 1 mm");
    assert_below(sizes[2], sizes[1], "the size at 1 cm");
}

#[test]
fn a_bone_wins_over_a_mesh_of_its_name() {
    let mut file = skinned_triangle();
    file["nodes"] = json!([{"name": "Head", "mesh": 0, "skin": 0}, {"name": "Head"}]);
    file["scenes"] = json!([{"nodes": [0, 1]}]);
    file["skins"][0]["joints"] = json!([1]);
    file["animations"][0]["channels"][0]["target"]["node"] = json!(1);
    let source = load_json(&file).unwrap();
    let bone = source.node_joints()[1];
    assert_eq!(source.rig().skeleton().find("Head"), Ok(bone));

    // A clip from another file goes to the bone too, even if only the mesh has the exact name.
    for bone_name in ["Head", "mixamorig:Head"] {
        file["nodes"][1]["name"] = json!(bone_name);
        let target = load_json(&file).unwrap();

        let (clips, _) = source
            .rig()
            .clips_for(target.rig().skeleton(), &Default::default())
            .unwrap();

        assert_eq!(clips.get("Clip 0").unwrap().joints().collect::<Vec<_>>(), [bone]);
    }
}

#[test]
fn a_node_with_an_empty_name_is_called_by_its_index() {
    let mut file = skinned_triangle();
    file["nodes"][0]["name"] = json!("");

    let model = load_json(&file).unwrap();

    assert_eq!(model.rig().skeleton().name(model.node_joints()[0]), "Node 0");
}

#[test]
fn an_integer_may_be_written_with_a_decimal_point() {
    let mut file = skinned_triangle();
    file["accessors"][0]["count"] = json!(3.0);
    file["accessors"][0]["componentType"] = json!(f64::from(FLOAT));
    file["skins"][0]["joints"] = json!([0.0]);
    assert_eq!(load_json(&file).unwrap().meshes()[0].vertices.len(), 3);

    file["accessors"][0]["count"] = json!(2.5);
    assert_mentions(load_json(&file).unwrap_err(), "2.5");
}

#[test]
fn a_skipped_channel_counts_towards_the_duration() {
    for target in [json!({"node": 2, "path": "weights"}), json!({"path": "pointer"})] {
        let mut file = skinned_triangle();
        file["animations"][0]["channels"][0]["target"] = target;

        let model = load_json(&file).unwrap();

        assert_eq!(model.rig().clips().get("Clip 0").unwrap().duration(), 1.0);
    }
}

#[test]
fn a_matrix_that_flattens_some_axes_keeps_the_others() {
    let rotation = glam::Quat::from_euler(glam::EulerRot::XYZ, 0.4, 2.0, -1.1);
    for kept_axes in 0..8 {
        let scale = glam::Vec3::from_array([1, 2, 4].map(|axis| if kept_axes & axis == 0 { 0.0 } else { -1.5 }));
        let matrix = glam::Mat4::from_scale_rotation_translation(scale, rotation, glam::Vec3::ZERO);
        let nodes = json!([{"matrix": matrix.to_cols_array(), "children": [1]}, {"translation": [1, 2, 3]}]);

        let model = load_json(&json!({"asset": {"version": "2.0"}, "nodes": nodes})).unwrap();

        let [.., tip] = model.rig().skeleton().rest_matrices()[1];
        let expected = matrix.transform_point3(glam::vec3(1.0, 2.0, 3.0));
        for (actual, expected) in tip.into_iter().zip(expected.to_array()) {
            assert_near(actual, expected, 1e-5);
        }
    }
}

#[test]
fn a_data_uri_may_be_percent_encoded() {
    let mut file = skinned_triangle();
    let expected = bounds_at(&load_json(&file).unwrap(), 0.5);
    let uri = file["buffers"][0]["uri"].as_str().unwrap().to_owned();
    let (_, digits) = uri.split_once(',').unwrap();
    let escape = |bytes: &[u8]| -> String { bytes.iter().map(|byte| format!("%{byte:02X}")).collect() };

    let plain = format!(
        "data:application/octet-stream,{}",
        escape(&BASE64_STANDARD.decode(digits).unwrap())
    );
    let escaped_base64 = format!("DATA:;BASE64,{}", escape(digits.as_bytes()));
    for uri in [plain, escaped_base64] {
        file["buffers"][0]["uri"] = json!(uri);

        assert_eq!(bounds_at(&load_json(&file).unwrap(), 0.5), expected);
    }
}
