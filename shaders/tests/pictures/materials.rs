//! The materials of models: blending, culling, shadows, samplers and maps.

use feelwright_render::wgpu_30::Picture;
use feelwright_runtime::params::{Memory, Source};
use image::RgbaImage;

use crate::support::{
    PICTURE_SIDE, color_at, count_differing_pixels, draw, draw_from_side, encode_png, frame_from, pixel_color,
    side_view,
};

const CHARACTER: &str = r#"characters: {"a": (model: "a.gltf")}"#;
const UNLIT: &str = r#""extensions": {"KHR_materials_unlit": {}}"#;
const MATTE: &str = r#""pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.4, 0.4, 0.4, 1]}"#;

// Points of the panel. Seen from +X, the world's Z runs to the left.
const LEFT: [f32; 3] = [0.0, 1.0, 0.25];
const RIGHT: [f32; 3] = [0.0, 1.0, -0.25];

// The images, as indices of the file's textures.
const RED_AND_GREEN: usize = 0;
const SOLID_AND_CLEAR: usize = 1;
const TILTED_UP_AND_DOWN: usize = 2;
const DIELECTRIC_AND_METAL: usize = 3;
const DAMAGED: usize = 4;

/// A glTF file of square panels, 1 m wide and centred 1 m up, whose fronts face +X. Each field is JSON.
#[derive(Clone, Copy)]
struct Panels<'a> {
    /// Mesh 0 has the first material, and mesh 1 has the second.
    materials: &'a str,
    nodes: &'a str,
    /// The attributes beside the positions and the texture coordinates.
    attributes: &'a str,
    /// The sampler of every texture.
    sampler: &'a str,
}

impl<'a> Panels<'a> {
    fn of(materials: &'a str) -> Self {
        Self {
            materials,
            nodes: r#"{"mesh": 0}"#,
            attributes: r#", "NORMAL": 1"#,
            sampler: r#"{"magFilter": 9728, "minFilter": 9728}"#,
        }
    }

    fn files(self) -> Memory {
        // The corners make a triangle strip. `TEXCOORD_1` is `TEXCOORD_0` from right to left.
        let positions = [0.0, 0.5, 0.5, 0.0, 0.5, -0.5, 0.0, 1.5, 0.5, 0.0, 1.5, -0.5];
        let normals = [1.0, 0.0, 0.0].repeat(4);
        let uvs = [0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
        let reversed_uvs = [1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0];
        let tangents = [0.0, 0.0, -1.0, 1.0].repeat(4);
        let reversed_tangents = [0.0, 0.0, -1.0, -1.0].repeat(4);
        let arrays: [&[f32]; 6] = [&positions, &normals, &uvs, &reversed_uvs, &tangents, &reversed_tangents];

        let mut bytes = Vec::new();
        let mut accessors = Vec::new();
        for array in arrays {
            let offset = bytes.len();
            let width = array.len() / 4;
            accessors.push(format!(
                r#"{{"bufferView": 0, "byteOffset": {offset}, "count": 4, "type": "VEC{width}", "componentType": 5126}}"#
            ));
            bytes.extend(array.iter().flat_map(|number| number.to_le_bytes()));
        }

        // A crowd needs a clip. This one's only keyframe leaves the first node at its full size.
        for (kind, array) in [("SCALAR", &[0.0_f32][..]), ("VEC3", &[1.0; 3])] {
            let offset = bytes.len();
            accessors.push(format!(
                r#"{{"bufferView": 0, "byteOffset": {offset}, "count": 1, "type": "{kind}", "componentType": 5126}}"#
            ));
            bytes.extend(array.iter().flat_map(|number| number.to_le_bytes()));
        }
        let clip = r#"{"name": "Still", "samplers": [{"input": 6, "output": 7}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}"#;

        // Each image has a left texel and a right one.
        let texel_pairs = [
            [[255, 0, 0, 255], [0, 255, 0, 255]],
            [[255, 255, 255, 255], [255, 255, 255, 0]],
            [[128, 218, 218, 255], [128, 37, 218, 255]],
            [[0, 77, 0, 255], [0, 77, 255, 255]],
        ];
        let mut files = Memory::default();
        for (index, texels) in texel_pairs.iter().enumerate() {
            let image = RgbaImage::from_fn(2, 1, |x, _| image::Rgba(texels[x as usize]));
            files.insert(format!("{index}.png"), encode_png(&image));
        }
        files.insert(format!("{DAMAGED}.png"), b"\x89PNG".to_vec());

        let Self {
            materials,
            nodes,
            attributes,
            sampler,
        } = self;
        let list = |count, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(",");
        let images = list(DAMAGED + 1, &|index| format!(r#"{{"uri": "{index}.png"}}"#));
        let textures = list(DAMAGED + 1, &|index| format!(r#"{{"source": {index}, "sampler": 0}}"#));
        let attributes = format!(r#"{{"POSITION": 0, "TEXCOORD_0": 2, "TEXCOORD_1": 3 {attributes}}}"#);
        let meshes = list(2, &|index| {
            format!(r#"{{"primitives": [{{"attributes": {attributes}, "mode": 5, "material": {index}}}]}}"#)
        });
        let accessors = accessors.join(",");
        let length = bytes.len();
        let json = format!(
            r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}], "meshes": [{meshes}], "materials": [{materials}],
            "images": [{images}], "textures": [{textures}], "samplers": [{sampler}], "accessors": [{accessors}],
            "animations": [{clip}], "bufferViews": [{{"buffer": 0, "byteLength": {length}}}],
            "buffers": [{{"uri": "a.bin", "byteLength": {length}}}]}}"#
        );
        files.insert("a.gltf", json.into_bytes());
        files.insert("a.bin", bytes);
        files
    }

    fn draw_in(self, scene_fields: &str) -> Picture {
        draw_from_side(&frame_from(self.files(), 0, scene_fields))
    }

    fn draw(self) -> Picture {
        self.draw_in(CHARACTER)
    }
}

/// An unlit material of one colour, with more members.
fn unlit(color: [f32; 4], more: &str) -> String {
    format!(r#"{{"pbrMetallicRoughness": {{"baseColorFactor": {color:?}}}, {UNLIT} {more}}}"#)
}

/// An unlit material whose base colour comes from a texture, with more members in the reference to it.
fn unlit_texture(texture: usize, more: &str) -> String {
    format!(r#"{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": {texture} {more}}}}}, {UNLIT}}}"#)
}

/// Returns the linear light at a point, which is exact for colours that are too dark to be tone-mapped.
fn light_at(picture: &Picture, point: [f32; 3]) -> [f32; 3] {
    color_at(picture, point).map(|level| ((f32::from(level) / 255.0 + 0.055) / 1.055).powf(2.4))
}

#[track_caller]
fn assert_light(drawn: [f32; 3], expected: [f32; 3]) {
    let is_near = (0..3).all(|channel| (drawn[channel] - expected[channel]).abs() < 0.02);
    assert!(is_near, "drew {drawn:?}, but expected {expected:?}");
}

#[track_caller]
fn assert_red(color: [u8; 3]) {
    assert!(color[0] > 100 && color[1] < color[0] / 2, "{color:?} is not red");
}

#[track_caller]
fn assert_green(color: [u8; 3]) {
    assert!(color[1] > 100 && color[0] < color[1] / 2, "{color:?} is not green");
}

#[test]
fn blended_meshes_are_laid_over_each_other_from_back_to_front() {
    let red = unlit([0.5, 0.0, 0.0, 0.4], r#", "alphaMode": "BLEND""#);
    let green = unlit([0.0, 0.5, 0.0, 0.4], r#", "alphaMode": "BLEND""#);
    let materials = format!("{red}, {green}");
    let panels = Panels {
        // The nearer panel comes first in the file.
        nodes: r#"{"mesh": 0, "translation": [0.2, 0, 0]}, {"mesh": 1}"#,
        ..Panels::of(&materials)
    };
    let [sky_red, sky_green, sky_blue] = light_at(&panels.draw_in(""), LEFT);
    let expected = [0.2 + 0.36 * sky_red, 0.12 + 0.36 * sky_green, 0.36 * sky_blue];

    let level = r#"bodies: {"b": (kind: Static, shape: Mesh(model: "a.gltf"), position: (0, 0, 0))}"#;
    let crowd = r#"characters: {"a": (model: "a.gltf", position: (0, 0, 500))},
        crowds: {"c": (count: 1, character: "a", clips: ["Still"], disorder: 0, position: (0, 0, 0))}"#;
    for scene in [CHARACTER, level, crowd] {
        assert_light(light_at(&panels.draw_in(scene), LEFT), expected);
    }
}

#[test]
fn a_blended_mesh_hides_what_is_behind_its_opaque_parts_and_shows_the_rest() {
    let front = format!(
        r#"{{"pbrMetallicRoughness": {{"baseColorFactor": [1, 0, 0, 1], "baseColorTexture": {{"index": {SOLID_AND_CLEAR}}}}},
        "alphaMode": "BLEND", {UNLIT}}}"#
    );
    let materials = format!("{front}, {}", unlit([0.0, 1.0, 0.0, 1.0], r#", "alphaMode": "BLEND""#));
    let nodes = r#"{"mesh": 0, "translation": [0.2, 0, 0]}, {"mesh": 1}"#;

    let picture = Panels {
        nodes,
        ..Panels::of(&materials)
    }
    .draw();

    assert_red(color_at(&picture, LEFT));
    assert_green(color_at(&picture, RIGHT));
}

#[test]
fn a_back_face_is_drawn_only_if_its_material_is_double_sided() {
    let nodes = r#"{"mesh": 0, "rotation": [0, 1, 0, 0]}"#;
    let single = unlit([1.0, 0.0, 0.0, 1.0], "");
    let double = unlit([1.0, 0.0, 0.0, 1.0], r#", "doubleSided": true"#);
    let single = Panels {
        nodes,
        ..Panels::of(&single)
    };
    let double = Panels {
        nodes,
        ..Panels::of(&double)
    };

    assert_eq!(count_differing_pixels(&single.draw(), &single.draw_in("")), 0);
    assert_red(color_at(&double.draw(), LEFT));
}

#[test]
fn a_mirrored_mesh_keeps_its_front_and_its_lighting() {
    let material = format!("{{{MATTE}}}");
    let plain = Panels::of(&material);
    let mirrored = Panels {
        nodes: r#"{"mesh": 0, "scale": [1, 1, -1]}"#,
        ..plain
    };
    let expected = light_at(&plain.draw(), LEFT);

    for skinning in ["Vertex", "Compute"] {
        let scene = format!(r#"characters: {{"a": (model: "a.gltf", skinning: {skinning})}}"#);
        assert_light(light_at(&mirrored.draw_in(&scene), LEFT), expected);
    }
}

#[test]
fn a_shadow_is_as_dark_as_what_casts_it_is_opaque() {
    // The camera looks down on the floor. The panel faces the sun, and casts its shadow towards +X and -Z.
    let scene = format!(
        r#"{CHARACTER}, bodies: {{"floor": (kind: Static, shape: Box(size: (9, 1, 9)), position: (0, -0.5, 0))}}"#
    );
    let mut view = side_view();
    view.camera.pitch = 80.0;
    view.camera.distance = 6.0;
    view.camera.field_of_view = 40.0;
    let floor_light = |material: &str| {
        let nodes = r#"{"mesh": 0, "rotation": [0, 1, 0, 0]}"#;
        let picture = draw(
            &frame_from(
                Panels {
                    nodes,
                    ..Panels::of(material)
                }
                .files(),
                0,
                &scene,
            ),
            &view,
        );
        let [x, y] = view.camera.project([0.57, 0.0, -0.7], 1.0).unwrap();
        let [x, y] = [x + 1.0, 1.0 - y].map(|coordinate| (coordinate * PICTURE_SIDE as f32 / 2.0) as u32);
        pixel_color(&picture, x, y)[0]
    };

    let opaque = floor_light(&unlit([1.0, 1.0, 1.0, 0.0], ""));
    let blended = floor_light(&unlit([1.0, 1.0, 1.0, 0.5], r#", "alphaMode": "BLEND""#));
    let cut_out = floor_light(&unlit([1.0, 1.0, 1.0, 0.4], r#", "alphaMode": "MASK""#));
    let kept = floor_light(&unlit([1.0, 1.0, 1.0, 0.6], r#", "alphaMode": "MASK""#));

    assert!(opaque + 8 < blended, "{opaque} is not darker than {blended}");
    assert!(blended + 8 < cut_out, "{blended} is not darker than {cut_out}");
    assert_eq!(kept, opaque);
}

#[test]
fn a_sampler_decides_what_lies_beyond_the_image() {
    // The panel shows U from 1 to 2.
    let material = unlit_texture(
        RED_AND_GREEN,
        r#", "extensions": {"KHR_texture_transform": {"offset": [1, 0]}}"#,
    );
    let draw_with = |sampler| {
        Panels {
            sampler,
            ..Panels::of(&material)
        }
        .draw()
    };

    let repeated = draw_with(r#"{"wrapS": 10497}"#);
    let clamped = draw_with(r#"{"wrapS": 33071}"#);
    let mirrored = draw_with(r#"{"wrapS": 33648}"#);

    assert_red(color_at(&repeated, LEFT));
    assert_green(color_at(&clamped, LEFT));
    assert_green(color_at(&clamped, RIGHT));
    assert_green(color_at(&mirrored, LEFT));
    assert_red(color_at(&mirrored, RIGHT));
}

#[test]
fn a_nearest_sampler_keeps_the_edge_between_texels_sharp() {
    let material = unlit_texture(RED_AND_GREEN, "");
    let green_beside_edge = |sampler| {
        color_at(
            &Panels {
                sampler,
                ..Panels::of(&material)
            }
            .draw(),
            [0.0, 1.0, 0.04],
        )[1]
    };

    let nearest = green_beside_edge(r#"{"magFilter": 9728}"#);
    let linear = green_beside_edge(r#"{"magFilter": 9729}"#);

    assert!(nearest < 30, "{nearest}");
    assert!(linear > 120, "{linear}");
}

#[test]
fn a_specular_glossiness_material_shows_its_diffuse_map() {
    let material = format!(
        r#"{{"extensions": {{"KHR_materials_pbrSpecularGlossiness": {{"diffuseTexture": {{"index": {RED_AND_GREEN}}}}}}}}}"#
    );

    let picture = Panels::of(&material).draw();

    assert_red(color_at(&picture, LEFT));
    assert_green(color_at(&picture, RIGHT));
}

#[test]
fn an_emissive_map_adds_its_light_by_its_own_coordinates() {
    let emissive = |texture| {
        format!(
            r#"{{{MATTE}, "emissiveFactor": [0.1, 0.1, 0.1], "emissiveTexture": {{"index": {texture}, "texCoord": 1}},
            "extensions": {{"KHR_materials_emissive_strength": {{"emissiveStrength": 3}}}}}}"#
        )
    };
    let [red, green, blue] = light_at(&Panels::of(&format!("{{{MATTE}}}")).draw(), LEFT);

    let glowing = Panels::of(&emissive(RED_AND_GREEN)).draw();
    let damaged = Panels::of(&emissive(DAMAGED)).draw();

    assert_light(light_at(&glowing, LEFT), [red, green + 0.3, blue]);
    assert_light(light_at(&glowing, RIGHT), [red + 0.3, green, blue]);
    assert_light(light_at(&damaged, LEFT), [red, green, blue]);
}

#[test]
fn a_normal_map_tilts_the_surface_with_or_without_tangents() {
    // The left half is tilted up, towards the sun and the sky, unless the file's bitangents point down.
    let material = format!(r#"{{{MATTE}, "normalTexture": {{"index": {TILTED_UP_AND_DOWN}}}}}"#);
    let left_over_right = |attributes| {
        let picture = Panels {
            attributes,
            ..Panels::of(&material)
        }
        .draw();
        light_at(&picture, LEFT)[2] / light_at(&picture, RIGHT)[2]
    };

    for attributes in ["", r#", "NORMAL": 1"#, r#", "NORMAL": 1, "TANGENT": 4"#] {
        let ratio = left_over_right(attributes);
        assert!(ratio > 1.4, "{ratio} with {attributes}");
    }
    let reversed = left_over_right(r#", "NORMAL": 1, "TANGENT": 5"#);
    assert!(reversed < 0.7, "{reversed}");
}

#[test]
fn a_metallic_roughness_map_looks_as_the_same_factors_do() {
    let draw_with = |members: &str| {
        let material = format!(r#"{{"pbrMetallicRoughness": {{"baseColorFactor": [0.8, 0.1, 0.1, 1], {members}}}}}"#);
        // The panel is turned towards the sun.
        let nodes = r#"{"mesh": 0, "rotation": [0, -0.5, 0, 0.866]}"#;
        Panels {
            nodes,
            ..Panels::of(&material)
        }
        .draw()
    };
    let [left, right] = [0.12, -0.12].map(|z| [0.0, 1.0, z]);

    let mapped = draw_with(&format!(
        r#""metallicRoughnessTexture": {{"index": {DIELECTRIC_AND_METAL}}}"#
    ));
    let dielectric = draw_with(r#""metallicFactor": 0, "roughnessFactor": 0.3"#);
    let metal = draw_with(r#""metallicFactor": 1, "roughnessFactor": 0.3"#);

    assert_light(light_at(&mapped, left), light_at(&dielectric, left));
    assert_light(light_at(&mapped, right), light_at(&metal, right));
    let contrast = light_at(&mapped, left)[0] - light_at(&mapped, right)[0];
    assert!(
        contrast > 0.08,
        "a metal has no diffuse light, but is darker by only {contrast}"
    );
}

#[test]
fn an_occlusion_map_takes_away_ambient_light() {
    // The panel faces away from the sun, and the image's red is 1 on the left and 0 on the right.
    let material = format!(r#"{{{MATTE}, "occlusionTexture": {{"index": {RED_AND_GREEN}, "strength": 0.5}}}}"#);
    let open = light_at(&Panels::of(&format!("{{{MATTE}}}")).draw(), LEFT);

    let picture = Panels::of(&material).draw();

    assert_light(light_at(&picture, LEFT), open);
    assert_light(light_at(&picture, RIGHT), open.map(|light| light * 0.5));
}

#[test]
fn a_mesh_with_no_normals_is_shaded_flat() {
    // Moving one corner folds the panel along its diagonal, so that smoothed normals would vary across each triangle.
    let material = format!("{{{MATTE}}}");
    let mut files = Panels {
        attributes: "",
        ..Panels::of(&material)
    }
    .files();
    let mut bytes = files.read("a.bin".as_ref()).unwrap().to_vec();
    bytes[36..40].copy_from_slice(&2.0_f32.to_le_bytes());
    files.insert("a.bin", bytes);
    let unfolded = light_at(&Panels::of(&material).draw(), LEFT);

    let picture = draw_from_side(&frame_from(files, 0, CHARACTER));

    assert_light(light_at(&picture, [0.0, 0.96, 0.04]), unfolded);
    let fold = unfolded[2] - light_at(&picture, [0.0, 1.04, -0.04])[2];
    assert!(fold > 0.03, "the fold changes the light by only {fold}");
}
