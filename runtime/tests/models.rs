//! Reading glTF files.

use base64::prelude::{BASE64_STANDARD, Engine};
use feelwright_runtime::animation::Pose;
use feelwright_runtime::model::Model;
use feelwright_runtime::params::{Memory, Problem};
use serde_json::{Value, json};

fn load(name: &str, bytes: &[u8]) -> Result<Model, Problem> {
    let mut files = Memory::default();
    files.insert(name, bytes);
    Model::load(&files, name.as_ref())
}

/// A triangle on a joint that a clip lifts 2 m in a second. The joint's parent doubles that.
fn triangle() -> Value {
    let numbers: [&[f32]; 4] = [
        &[0., 0., 0., 1., 0., 0., 0., 1., 0.],
        &[0.5, 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0.],
        &[0., 1.],
        &[0., 0., 0., 0., 2., 0.],
    ];
    let mut bytes: Vec<_> = numbers.concat().into_iter().flat_map(f32::to_le_bytes).collect();
    bytes.extend([0; 12]);
    let accessor = |offset: u32, count: u32, shape: &str, component: u32| json!({"bufferView": 0, "byteOffset": offset, "count": count, "type": shape, "componentType": component});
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
            accessor(0, 3, "VEC3", 5126), accessor(36, 3, "VEC4", 5126), accessor(84, 2, "SCALAR", 5126),
            accessor(92, 2, "VEC3", 5126), accessor(116, 3, "VEC4", 5121),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes))}],
    })
}

#[test]
fn a_clip_moves_the_skin_and_repaired_weights_are_reported() {
    let model = load("a.gltf", triangle().to_string().as_bytes()).unwrap();
    let (skeleton, mut joints) = (model.rig().skeleton(), Vec::new());
    let mut pose = Pose::rest(skeleton);
    model.rig().clips().at(0).unwrap().1.sample(0.25, &mut pose);
    pose.matrices(skeleton, &mut joints);
    assert_eq!(
        model.bounds(&joints, |_| true),
        Some([[0.0, 1.0, 0.0], [2.0, 3.0, 0.0]])
    );
    assert!(
        matches!(model.warnings(), [warning] if warning.contains("weights")),
        "{:?}",
        model.warnings()
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let cases = [
        ("/nodes/0", json!({"children": [1]}), "node"),
        ("/accessors/0/count", json!(1000), "accessor"),
        ("/buffers/0/uri", json!("lost%20file.bin"), "lost file.bin"),
    ];
    for (pointer, value, cause) in cases {
        let mut file = triangle();
        *file.pointer_mut(pointer).unwrap() = value;
        let message = load("a.gltf", file.to_string().as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("a.gltf") && message.contains(cause), "{message}");
    }
    let mut file = triangle();
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert!(
        load("a.gltf", file.to_string().as_bytes())
            .unwrap_err()
            .message
            .to_lowercase()
            .contains("draco")
    );
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let whole = feelwright_assets::MANNEQUIN;
    assert_eq!(
        load("a.glb", whole)
            .unwrap()
            .rig()
            .clips()
            .names()
            .take(3)
            .collect::<Vec<_>>(),
        ["Idle", "Walk", "Run"]
    );
    for length in (0..40).chain((40..whole.len()).step_by(whole.len() / 50)) {
        assert!(load("a.glb", &whole[..length]).is_err(), "{length}");
    }
}

/// The box around the triangle once its clip has lifted it by `2 × lift`.
fn lifted(file: &Value, lift: f32) -> [[f32; 3]; 2] {
    let model = load("a.gltf", file.to_string().as_bytes()).unwrap();
    let (skeleton, mut joints) = (model.rig().skeleton(), Vec::new());
    let mut pose = Pose::rest(skeleton);
    model.rig().clips().at(0).unwrap().1.sample(lift / 2.0, &mut pose);
    pose.matrices(skeleton, &mut joints);
    model.bounds(&joints, |_| true).unwrap()
}

#[test]
fn a_vertex_with_short_weights_follows_its_rig_a_hundred_metres() {
    let mut file = triangle();
    file["nodes"][1]["translation"] = json!([100, 0, 0]);
    assert_eq!(lifted(&file, 0.0), [[100.0, 0.0, 0.0], [102.0, 2.0, 0.0]]);
}

#[test]
fn a_vertex_whose_only_weight_is_in_the_second_set_follows_that_joint() {
    let mut file = triangle();
    let accessors = file["accessors"].as_array_mut().unwrap();
    accessors.push(json!({"count": 3, "type": "VEC4", "componentType": 5126}));
    file["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "WEIGHTS_0": 5, "JOINTS_0": 4, "WEIGHTS_1": 1, "JOINTS_1": 4});
    let model = load("a.gltf", file.to_string().as_bytes()).unwrap();
    assert!(
        model.warnings()[0].contains("of 1 vertices"),
        "only the vertex whose weight is 0.5 is repaired"
    );
    assert_eq!(lifted(&file, 1.0), [[0.0, 2.0, 0.0], [2.0, 4.0, 0.0]]);
}

#[test]
fn a_file_with_clips_and_no_mesh_or_scene_is_read_and_what_is_skipped_is_listed() {
    let mut file = triangle();
    file["images"] = json!([{"uri": "gone.png"}]);
    file["textures"] = json!([{"source": 0}]);
    file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file["animations"][0]["channels"][0]["target"]["path"] = json!("weights");
    let warnings = load("a.gltf", file.to_string().as_bytes())
        .unwrap()
        .warnings()
        .join("; ");
    assert!(
        warnings.contains("gone.png") && warnings.contains("morph"),
        "{warnings}"
    );
    let mut file = triangle();
    ["meshes", "skins", "scenes"]
        .into_iter()
        .for_each(|list| _ = file.as_object_mut().unwrap().remove(list));
    file["nodes"][2] = json!({});
    let model = load("a.gltf", file.to_string().as_bytes()).unwrap();
    assert!(model.meshes().is_empty() && model.rig().clips().names().eq(["Clip 0"]));
}

#[test]
fn compression_keeps_to_its_tolerance_and_a_looser_one_saves_more() {
    let model = load("a.glb", feelwright_assets::MANNEQUIN).unwrap();
    let (skeleton, roll) = (model.rig().skeleton(), model.rig().clips().get("Roll").unwrap());
    let sizes = [1e-4, 1e-3, 1e-2].map(|tolerance| {
        let (smaller, report) = roll.compressed(skeleton, tolerance);
        for time in (0..300_u16).map(|step| f32::from(step) * 0.0037) {
            let [one, other] = [roll, &smaller].map(|clip| {
                let (mut pose, mut joints) = (Pose::rest(skeleton), Vec::new());
                clip.sample(time, &mut pose);
                pose.matrices(skeleton, &mut joints);
                joints
            });
            assert!(
                one.iter()
                    .zip(other)
                    .all(|(one, other)| (0..3).all(|axis| (one[3][axis] - other[3][axis]).abs() <= tolerance))
            );
        }
        assert!(report.error > 0.0 && report.error <= tolerance && report.bytes[1] < report.bytes[0]);
        report.bytes[1]
    });
    assert!(sizes[0] > sizes[1] && sizes[1] > sizes[2]);
}
