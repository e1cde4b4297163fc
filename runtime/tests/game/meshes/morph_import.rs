//! Reading morph targets from glTF.

use feelwright_runtime::animation::Pose;
use feelwright_runtime::model::Model;
use serde_json::{Value, json};

use super::{FACE_BLINK, FACE_SMILE, TEETH_SMILE, doll, files_of, try_doll_scene};
use crate::common::{assert_mentions, assert_near};

fn load(file: &Value) -> Model {
    Model::load(&files_of(file, file), "doll.gltf".as_ref()).unwrap()
}

fn target_names(model: &Model) -> Vec<&str> {
    let targets = model.rig().skeleton().morph_targets();
    targets.iter().map(|target| target.name.as_str()).collect()
}

fn smile_at(model: &Model, time: f32) -> f32 {
    let mut pose = Pose::rest(model.rig().skeleton());
    model.rig().clips().get("Smile").unwrap().sample(time, &mut pose);
    pose.morph_weights().nth(FACE_SMILE).unwrap()
}

#[test]
fn targets_have_the_names_in_the_file_or_names_that_are_made_for_them() {
    let model = load(&doll());

    assert_eq!(
        target_names(&model),
        ["smile", "blink", "Face 2", "blink 3", "pout", "smile"]
    );
    assert_eq!(model.warnings(), [""; 0]);
}

#[test]
fn only_the_vertices_that_move_have_deltas_whether_the_accessor_is_dense_or_sparse() {
    let model = load(&doll());
    let deltas_of = |mesh: usize, target: usize| -> Vec<_> {
        let morph = model.meshes()[mesh].morphs.iter().find(|morph| morph.target == target);
        let deltas = morph.unwrap().deltas.iter();
        deltas
            .map(|delta| (delta.vertex, delta.position, delta.normal))
            .collect()
    };

    assert_eq!(deltas_of(0, FACE_SMILE), [(1, [0.5, 0.0, 0.0], [1.0, 0.0, 0.0])]);
    assert_eq!(deltas_of(0, FACE_BLINK), [(2, [0.0, -0.25, 0.0], [0.0; 3])]);
    assert_eq!(deltas_of(1, TEETH_SMILE), deltas_of(0, FACE_SMILE));
}

#[test]
fn the_default_weights_of_a_node_override_those_of_its_mesh() {
    let rest_blink = |file: &Value| load(file).rig().skeleton().morph_targets()[FACE_BLINK].rest_weight;
    let mut file = doll();
    assert_eq!(rest_blink(&file), 0.25);

    file["nodes"][2]["weights"] = json!([0, 0.75, 0, 0, 0]);
    assert_eq!(rest_blink(&file), 0.75);
}

#[test]
fn weights_are_interpolated_as_the_file_says() {
    let mut file = doll();
    assert_near(smile_at(&load(&file), 0.25), 0.25, 1e-6);

    file["animations"][1]["samplers"][0]["interpolation"] = "STEP".into();
    assert_eq!(smile_at(&load(&file), 0.25), 0.0);

    // Each key has its five incoming tangents, its values and its outgoing tangents. Level ends give a smoothstep.
    let mut keys = [0.0; 30];
    keys[20] = 1.0;
    let mut arrays = super::Arrays {
        buffers: file["buffers"].as_array().unwrap().clone(),
        views: file["bufferViews"].as_array().unwrap().clone(),
        accessors: file["accessors"].as_array().unwrap().clone(),
    };
    file["animations"][1]["samplers"][0]["output"] = arrays.scalars(&keys).into();
    file["animations"][1]["samplers"][0]["interpolation"] = "CUBICSPLINE".into();
    file["buffers"] = arrays.buffers.into();
    file["bufferViews"] = arrays.views.into();
    file["accessors"] = arrays.accessors.into();
    assert_near(smile_at(&load(&file), 0.25), 0.15625, 1e-6);
}

#[test]
fn damaged_targets_are_skipped_with_a_warning_and_the_rest_of_the_model_loads() {
    let too_many = json!(vec![json!({"POSITION": 2}); 4097]);
    let cases = [
        ("/meshes/0/primitives/0/targets/1/POSITION", json!(99), "accessor 99"),
        ("/accessors/4/count", json!(2), "sparse index out of range"),
        ("/accessors/4/count", json!(1_000_000_000), "1 GiB"),
        ("/meshes/0/primitives/0/targets/1/POSITION", json!(6), "fewer values"),
        ("/meshes/0/weights/0", json!(1e300), "not finite"),
        ("/meshes/0/primitives/0/targets", too_many, "at most 4096"),
    ];

    for (pointer, damaged, cause) in cases {
        let mut file = doll();
        *file.pointer_mut(pointer).unwrap() = damaged;

        let model = load(&file);

        assert_mentions(&model.warnings()[0], "the morph targets of mesh `Face` are skipped");
        assert_mentions(&model.warnings()[0], cause);
        assert_eq!(target_names(&model), ["smile"], "{cause}");
        assert_eq!(model.rig().clips().get("Smile").unwrap().duration(), 1.0);
    }
}

#[test]
fn a_channel_with_the_wrong_number_of_weights_is_skipped_with_a_warning() {
    for count in [9, 5, 0] {
        let mut file = doll();
        file["accessors"][7]["count"] = count.into();

        let model = load(&file);

        assert_mentions(&model.warnings()[0], "in clip `Smile`");
        assert_eq!(smile_at(&model, 1.0), 0.0);
    }
}

#[test]
fn a_scene_with_too_many_morph_weights_or_prop_nodes_is_refused() {
    let entries =
        |count: usize, entry: &str| -> String { (0..count).map(|name| format!(r#""{name}": {entry},"#)).collect() };
    let mut large = doll();
    large["meshes"][0]["primitives"][0]["targets"] = json!(vec![json!({}); 4000]);
    large["nodes"].as_array_mut().unwrap().extend(vec![json!({}); 1000]);
    let cases = [
        (
            format!("graph: (layers: {{{}}})", entries(1000, "()")),
            "at most 4000000 morph targets",
        ),
        (
            format!("props: {{{}}}", entries(1000, r#"(model: "other.gltf")"#)),
            "at most 1000000 nodes",
        ),
    ];

    for (fields, limit) in cases {
        let problems = try_doll_scene(files_of(&large, &large), &fields, "").unwrap_err();

        assert_mentions(problems, limit);
    }
}
