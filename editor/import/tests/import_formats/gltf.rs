//! glTF with Draco, meshopt, quantisation and WebP, and VRM.

use base64::prelude::*;
use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use feelwright_import::needs_conversion;
use image::ImageFormat;
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};
use serde_json::{Value, json};

use crate::support::{Converted, PIXEL, assert_near, assert_refused, convert, picture};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]];

fn buffer(bytes: &[u8]) -> Value {
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes));
    json!({"byteLength": bytes.len(), "uri": uri})
}

/// A plain file with one triangle.
pub fn triangle() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Face", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [buffer(bytemuck::cast_slice(&CORNERS))],
    })
}

fn require(file: &mut Value, extensions: &[&str]) {
    file["extensionsUsed"] = json!(extensions);
    file["extensionsRequired"] = json!(extensions);
}

pub fn draco_stream() -> Vec<u8> {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, bytemuck::cast_slice(&CORNERS));
    let mut mesh = Mesh::new();
    mesh.add_attribute(positions);
    mesh.set_num_faces(1);
    mesh.set_face_from_indices(0, [0, 1, 2]);

    let mut options = EncoderOptions::new();
    options.set_attribute_quantization(0, 14);
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    let mut stream = EncoderBuffer::new();
    encoder.encode(&options, &mut stream).unwrap();
    stream.data().to_vec()
}

pub fn with_draco(stream: &[u8]) -> Value {
    let mut file = triangle();
    require(&mut file, &["KHR_draco_mesh_compression"]);
    file["buffers"] = json!([buffer(stream)]);
    file["bufferViews"] = json!([{"buffer": 0, "byteLength": stream.len()}]);
    file["accessors"] = json!([
        {"componentType": 5126, "count": 3, "type": "VEC3"},
        {"componentType": 5123, "count": 3, "type": "SCALAR"},
    ]);
    file["meshes"][0]["primitives"][0] = json!({
        "attributes": {"POSITION": 0},
        "indices": 1,
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}},
    });
    file
}

/// The triangle in normalised 16-bit integers, compressed with a version of the vertex codec.
pub fn with_meshopt(extension: &str, codec_version: u8) -> Value {
    let quantised = CORNERS.map(|[x, y, z]| [x, y, z, 0.0].map(|number| (number * 32767.0) as i16));
    let workspace = &mut Workspace::default();
    let encoding = VertexEncoding::new(codec_version, 2).unwrap();
    let vertices = codec::encode_vertex_buffer(bytemuck::cast_slice(&quantised), 3, 8, encoding, workspace).unwrap();
    let indices = codec::encode_index_buffer(&[0, 1, 2], IndexEncoding::DEFAULT, workspace).unwrap();

    let compressed = |buffer: usize, stream: &[u8], stride: usize, mode: &str| json!({extension: {"buffer": buffer, "byteLength": stream.len(), "byteStride": stride, "count": 3, "mode": mode}});
    let mut file = triangle();
    require(&mut file, &[extension, "KHR_mesh_quantization"]);
    file["buffers"] = json!([buffer(&vertices), buffer(&indices), {"byteLength": 30}]);
    file["bufferViews"] = json!([
        {"buffer": 2, "byteLength": 24, "byteStride": 8, "extensions": compressed(0, &vertices, 8, "ATTRIBUTES")},
        {"buffer": 2, "byteOffset": 24, "byteLength": 6, "extensions": compressed(1, &indices, 2, "TRIANGLES")},
    ]);
    file["accessors"] = json!([
        {"bufferView": 0, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC3", "max": [32767, 32767, 32767]},
        {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"},
    ]);
    file["meshes"][0]["primitives"][0]["indices"] = json!(1);
    file
}

pub fn with_webp(uri: &str) -> Value {
    let mut file = triangle();
    require(&mut file, &["EXT_texture_webp"]);
    file["images"] = json!([{"uri": uri}]);
    file["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file["meshes"][0]["primitives"][0]["material"] = json!(0);
    file
}

pub fn as_vrm(extension: &str) -> Value {
    let mut file = triangle();
    file["extensionsUsed"] = json!([extension]);
    file["extensions"] = json!({extension: {"meta": {"author": "Someone"}}});
    let primitive = &mut file["meshes"][0]["primitives"][0];
    primitive["targets"] = json!([{"POSITION": 0}]);
    if extension == "VRM" {
        primitive["targets"][0]["TANGENT"] = json!(-1);
        primitive["extras"] = json!({"targetNames": ["Blink"]});
    }
    file
}

fn convert_json(file: &Value) -> Converted {
    convert(&[("a.gltf", file.to_string().as_bytes())])
}

#[track_caller]
fn assert_plain_triangle(converted: &Converted) {
    assert_eq!(converted.model.meshes()[0].indices.len(), 3);
    assert_near(converted.bounds(0.0)[0], [0.0; 3]);
    assert_near(converted.bounds(0.0)[1], [1.0; 3]);
    assert_eq!(converted.json["extensionsUsed"], Value::Null);
    assert_eq!(converted.json["extensionsRequired"], Value::Null);
}

#[test]
fn draco_is_decoded() {
    let converted = convert_json(&with_draco(&draco_stream()));

    assert_plain_triangle(&converted);
    assert_eq!(converted.model.warnings(), [""; 0]);
}

#[test]
fn both_forms_of_meshopt_are_decoded_and_widened_to_floats() {
    for (extension, version) in [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)] {
        let converted = convert_json(&with_meshopt(extension, version));

        assert_plain_triangle(&converted);
        assert_eq!(converted.floats(&json!(0)), CORNERS.as_flattened());
        assert_eq!(converted.json["accessors"][0]["max"], json!([1.0, 1.0, 1.0]));
    }
}

#[test]
fn files_beside_a_gltf_are_put_inside_and_webp_becomes_png() {
    let mut file = with_webp("my%20skin.webp");
    file["buffers"][0]["uri"] = json!("数据.bin");
    let text = format!("\u{feff}{file}");

    let converted = convert(&[
        ("art/a.GLTF", text.as_bytes()),
        ("art/数据.bin", bytemuck::cast_slice(&CORNERS)),
        ("art/my skin.webp", &picture(ImageFormat::WebP)),
    ]);

    assert_plain_triangle(&converted);
    assert_eq!(converted.texel(), PIXEL);
}

#[test]
fn a_missing_image_is_only_a_warning() {
    let converted = convert_json(&with_webp("gone.webp"));

    assert_plain_triangle(&converted);
    converted.assert_warns("`gone.webp` cannot be read");
}

#[test]
fn a_vrm_1_keeps_its_facing_and_its_credit() {
    let converted = convert_json(&as_vrm("VRMC_vrm"));

    assert_plain_triangle(&converted);
    assert_eq!(converted.json["asset"]["extras"]["vrm_meta"]["author"], "Someone");
    converted.assert_warns("spring bones");
}

#[test]
fn a_vrm_0_is_turned_to_face_the_front_and_its_morph_targets_are_named() {
    let converted = convert_json(&as_vrm("VRM"));

    assert_near(converted.bounds(0.0)[0], [-1.0, 0.0, -1.0]);
    assert_eq!(converted.json["meshes"][0]["extras"]["targetNames"], json!(["Blink"]));
}

#[test]
fn only_what_the_runtime_cannot_read_needs_converting() {
    let needs = |file: Value, name: &str| needs_conversion(file.to_string().as_bytes(), name.as_ref());

    assert!(!needs(triangle(), "a.gltf"));
    assert!(needs(triangle(), "a.vrm"));
    assert!(needs(as_vrm("VRM"), "a.gltf"));
    assert!(needs(with_webp("a.webp"), "a.gltf"));
    assert!(needs(with_draco(&draco_stream()), "a.GLB"));
    assert!(needs(with_meshopt("EXT_meshopt_compression", 0), "a.glb"));
}

#[test]
fn damaged_compressed_data_is_refused() {
    let stream = draco_stream();
    let draco = with_draco(&stream[..stream.len() / 2]);
    let mut meshopt = with_meshopt("EXT_meshopt_compression", 0);
    meshopt["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["byteLength"] = json!(5);

    assert_refused("a.gltf", draco.to_string().as_bytes(), "the Draco data is damaged");
    assert_refused("a.gltf", meshopt.to_string().as_bytes(), "buffer view 0 is damaged");
}

#[test]
fn what_would_decompress_past_the_limit_is_refused_before_it_is_decoded() {
    let mut draco = with_draco(b"never read");
    draco["accessors"][0]["count"] = json!(100_000_000);
    let mut meshopt = with_meshopt("EXT_meshopt_compression", 0);
    for view in 0..2 {
        meshopt["bufferViews"][view]["byteLength"] = json!(600_000_000);
    }

    for file in [draco, meshopt] {
        assert_refused("a.gltf", file.to_string().as_bytes(), "more than 1 GiB");
    }
}

#[test]
fn an_image_that_would_decode_past_the_limit_is_left_out() {
    // A TGA's width and height are the 16-bit numbers at bytes 12 and 14.
    let mut image = picture(ImageFormat::Tga);
    image[12..16].fill(0xff);
    let file = with_webp("huge.tga").to_string();

    convert(&[("a.gltf", file.as_bytes()), ("huge.tga", &image)]).assert_warns("past 1 GiB");
}
