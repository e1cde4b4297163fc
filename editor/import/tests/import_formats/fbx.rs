//! FBX, in its binary and its text form.

use std::time::{Duration, Instant};

use glam::{DMat4, DVec3, Vec3};
use image::ImageFormat;
use serde_json::json;

use crate::fbx_writer::Field::{Bytes, Int, Ints, Name, Real, Reals};
use crate::fbx_writer::{Field, Record, as_binary, as_text, leaf, record, text};
use crate::support::{Converted, PIXEL, assert_near, assert_refused, convert, picture};

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;

// The ids of the objects that others refer to.
const ROOT: i64 = 0;
const HIPS: i64 = 1;
const HAND: i64 = 2;
const BODY: i64 = 3;
const GEOMETRY: i64 = 4;
const SMILE: i64 = 5;

/// A file with hips 1 m up and a hand 1 m to their side, which a take lifts by turning the hips.
///
/// The mesh is a square from the floor to the hand. Its corner at the hand follows the hand, and the rest has no weights.
pub struct Figure {
    /// The file's axes for right, up and front, each with its sign.
    axes: [(i64, i64); 3],
    centimetres_per_unit: f64,
    has_mesh: bool,
    take: &'static str,
    /// The range of the timeline that the take plays. Its keys are at 0 and 1 s.
    range: [f64; 2],
    texture: &'static str,
    embedded_texture: Option<Vec<u8>>,
}

impl Default for Figure {
    fn default() -> Self {
        Self {
            axes: [(0, 1), (1, 1), (2, 1)],
            centimetres_per_unit: 1.0,
            has_mesh: true,
            take: "Wave",
            range: [0.0, 1.0],
            texture: r"C:\Users\someone\art\皮肤 1.png",
            embedded_texture: Some(picture(ImageFormat::Png)),
        }
    }
}

/// The two lists of a file, while they are filled.
#[derive(Default)]
struct Scene {
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Scene {
    /// Adds an object under a parent, and returns its id. `id` is `None` for one that needs no fixed id.
    fn add(
        &mut self,
        id: Option<i64>,
        [class, kind]: [&'static str; 2],
        name: &str,
        parent: Option<i64>,
        children: Vec<Record>,
    ) -> i64 {
        let id = id.unwrap_or(100 + self.objects.len() as i64);
        let fields = [Int(id), Name(class, name.to_owned()), text(kind)];
        self.objects.push(record(class, fields, children));
        if let Some(parent) = parent {
            self.connect(id, parent);
        }
        id
    }

    fn connect(&mut self, child: i64, parent: i64) {
        self.connections
            .push(record("C", [text("OO"), Int(child), Int(parent)], []));
    }

    fn connect_to_property(&mut self, child: i64, parent: i64, property: &str) {
        let fields = [text("OP"), Int(child), Int(parent), text(property)];
        self.connections.push(record("C", fields, []));
    }

    /// Takes one component of a property linearly from zero to a value, in the timeline's first second.
    fn animate(&mut self, layer: i64, object: i64, [property, component]: [&str; 2], value: f64) {
        let defaults = vec![properties([(component, vec![Real(0.0)])])];
        let node = self.add(None, ["AnimationCurveNode", ""], "", Some(layer), defaults);
        self.connect_to_property(node, object, property);

        let linear = 4;
        let keys = vec![
            leaf("KeyTime", Ints(vec![0, TICKS_PER_SECOND as i64])),
            leaf("KeyValueFloat", Reals(vec![0.0, value])),
            leaf("KeyAttrFlags", Ints(vec![linear])),
            leaf("KeyAttrDataFloat", Reals(vec![0.0; 4])),
            leaf("KeyAttrRefCount", Ints(vec![2])),
        ];
        let curve = self.add(None, ["AnimationCurve", ""], "", None, keys);
        self.connect_to_property(curve, node, component);
    }
}

fn properties<'a>(all: impl IntoIterator<Item = (&'a str, Vec<Field>)>) -> Record {
    let to_record = |(name, values): (&str, Vec<Field>)| {
        let head = [text(name), text(""), text(""), text("A")];
        record("P", head.into_iter().chain(values), [])
    };
    record("Properties70", [], all.into_iter().map(to_record))
}

impl Figure {
    /// A point that is given in metres with Y up, in the file's axes and unit.
    fn point(&self, metres: [f64; 3]) -> DVec3 {
        let mut point = DVec3::ZERO;
        for ((axis, sign), length) in self.axes.into_iter().zip(metres) {
            point[axis as usize] = sign as f64 * length * 100.0 / self.centimetres_per_unit;
        }
        point
    }

    pub fn records(&self) -> Vec<Record> {
        let mut scene = Scene::default();
        for (id, name, parent, offset) in [
            (HIPS, "mixamorig:Hips", ROOT, [0.0, 1.0, 0.0]),
            (HAND, "手", HIPS, [1.0, 0.0, 0.0]),
        ] {
            let translation = self.point(offset).to_array().map(Real).to_vec();
            let placed = vec![properties([("Lcl Translation", translation)])];
            scene.add(Some(id), ["Model", "LimbNode"], name, Some(parent), placed);
            scene.add(None, ["NodeAttribute", "LimbNode"], "", Some(id), vec![]);
        }
        if self.has_mesh {
            self.add_mesh(&mut scene);
            self.add_material(&mut scene);
        }
        self.add_takes(&mut scene);

        let [right, up, front] = self.axes;
        let settings = properties([
            ("CoordAxis", vec![Int(right.0)]),
            ("CoordAxisSign", vec![Int(right.1)]),
            ("UpAxis", vec![Int(up.0)]),
            ("UpAxisSign", vec![Int(up.1)]),
            ("FrontAxis", vec![Int(front.0)]),
            ("FrontAxisSign", vec![Int(front.1)]),
            ("UnitScaleFactor", vec![Real(self.centimetres_per_unit)]),
        ]);
        vec![
            record("GlobalSettings", [], [settings]),
            record("Objects", [], scene.objects),
            record("Connections", [], scene.connections),
        ]
    }

    fn add_mesh(&self, scene: &mut Scene) {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
        let positions = corners.iter().flat_map(|corner| self.point(*corner).to_array());
        let uvs = [
            leaf("MappingInformationType", text("ByPolygonVertex")),
            leaf("ReferenceInformationType", text("Direct")),
            leaf("UV", Reals(corners.iter().flat_map(|[u, v, _]| [*u, *v]).collect())),
        ];
        let geometry = vec![
            leaf("Vertices", Reals(positions.collect())),
            // The last index of a polygon is stored inverted.
            leaf("PolygonVertexIndex", Ints(vec![0, 1, 2, !3])),
            record("LayerElementUV", [Int(0)], uvs),
        ];
        scene.add(Some(BODY), ["Model", "Mesh"], "Body", Some(ROOT), vec![]);
        scene.add(Some(GEOMETRY), ["Geometry", "Mesh"], "", Some(BODY), geometry);

        let bind = DMat4::from_translation(self.point([1.0, 1.0, 0.0]));
        let weights = vec![
            leaf("Indexes", Ints(vec![2])),
            leaf("Weights", Reals(vec![0.6])),
            leaf("Transform", Reals(bind.inverse().to_cols_array().to_vec())),
            leaf("TransformLink", Reals(bind.to_cols_array().to_vec())),
        ];
        let skin = scene.add(None, ["Deformer", "Skin"], "", Some(GEOMETRY), vec![]);
        let cluster = scene.add(None, ["Deformer", "Cluster"], "", Some(skin), weights);
        scene.connect(HAND, cluster);

        let offsets = vec![
            leaf("Indexes", Ints(vec![1])),
            leaf("Vertices", Reals(self.point([0.0, 0.0, 0.25]).to_array().to_vec())),
        ];
        let shapes = scene.add(None, ["Deformer", "BlendShape"], "", Some(GEOMETRY), vec![]);
        let at_rest = vec![properties([("DeformPercent", vec![Real(0.0)])])];
        scene.add(
            Some(SMILE),
            ["Deformer", "BlendShapeChannel"],
            "Smile",
            Some(shapes),
            at_rest,
        );
        scene.add(None, ["Geometry", "Shape"], "Smile", Some(SMILE), offsets);
    }

    fn add_material(&self, scene: &mut Scene) {
        let color = properties([("DiffuseColor", vec![Real(0.5), Real(0.25), Real(0.0)])]);
        let shading = vec![leaf("ShadingModel", text("lambert")), color];
        let material = scene.add(None, ["Material", ""], "Skin", Some(BODY), shading);

        let path = || vec![leaf("RelativeFilename", text(self.texture))];
        let texture = scene.add(None, ["Texture", ""], "Skin", None, path());
        scene.connect_to_property(texture, material, "DiffuseColor");
        let mut video = path();
        video.extend(self.embedded_texture.clone().map(|bytes| leaf("Content", Bytes(bytes))));
        scene.add(None, ["Video", "Clip"], "Skin", Some(texture), video);
    }

    fn add_takes(&self, scene: &mut Scene) {
        let empty = scene.add(None, ["AnimationStack", ""], "Take 001", None, vec![]);
        scene.add(None, ["AnimationLayer", ""], "", Some(empty), vec![]);

        let [start, stop] = self.range.map(|seconds| vec![Int((seconds * TICKS_PER_SECOND) as i64)]);
        let range = vec![properties([("LocalStart", start), ("LocalStop", stop)])];
        let take = scene.add(None, ["AnimationStack", ""], self.take, None, range);
        let layer = scene.add(None, ["AnimationLayer", ""], "", Some(take), vec![]);

        // A quarter turn takes the right to the top.
        let axis = self
            .point([1.0, 0.0, 0.0])
            .cross(self.point([0.0, 1.0, 0.0]))
            .normalize();
        let component = ["d|X", "d|Y", "d|Z"][axis.abs().max_position()];
        scene.animate(layer, HIPS, ["Lcl Rotation", component], 90.0 * axis.element_sum());
        if self.has_mesh {
            scene.animate(layer, SMILE, ["DeformPercent", "d|DeformPercent"], 50.0);
        }
    }

    fn convert(&self) -> Converted {
        self.convert_beside(&[])
    }

    fn convert_beside(&self, others: &[(&str, &[u8])]) -> Converted {
        let bytes = as_binary(&self.records());
        convert(&[&[("art/Slow Wave.FBX", &bytes[..])], others].concat())
    }
}

#[track_caller]
fn assert_waves(figure: &Converted) {
    let diagonal = 0.5_f32.sqrt();
    assert_near(figure.position("手", 0.0), [1.0, 1.0, 0.0]);
    assert_near(figure.position("手", 0.5), [diagonal, 1.0 + diagonal, 0.0]);
    assert_near(figure.position("手", 1.0), [0.0, 2.0, 0.0]);
}

#[test]
fn the_binary_and_the_text_form_give_the_same_textured_skinned_figure() {
    let records = Figure::default().records();
    let text = String::from_utf8(as_text(&records)).unwrap();
    let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));

    for bytes in [as_binary(&records), text.into_bytes(), from_windows.into_bytes()] {
        let figure = convert(&[("a.fbx", &bytes)]);

        assert_waves(&figure);
        assert_eq!(figure.clip_names(), ["Wave"]);
        assert_eq!(figure.texel(), PIXEL);
        assert_near(figure.bounds(1.0)[0], Vec3::ZERO);
        assert_near(figure.bounds(1.0)[1], [1.0, 2.0, 0.0]);
    }
}

#[test]
fn any_axes_and_unit_come_out_in_metres_with_y_up() {
    let z_up = [(0, 1), (2, 1), (1, -1)];
    let left_handed = [(0, 1), (1, 1), (2, -1)];
    for (axes, centimetres_per_unit) in [(z_up, 2.54), (z_up, 100.0), (left_handed, 1.0)] {
        let figure = Figure {
            axes,
            centimetres_per_unit,
            ..Figure::default()
        };

        let figure = figure.convert();

        assert_waves(&figure);
        assert_near(figure.bounds(1.0)[1], [1.0, 2.0, 0.0]);
        for node in figure.json["nodes"].as_array().unwrap() {
            assert_near(
                serde_json::from_value::<[f32; 3]>(node["scale"].clone()).unwrap(),
                Vec3::ONE,
            );
        }
    }
}

#[test]
fn texture_coordinates_run_down_the_image() {
    let figure = Figure::default().convert();

    for vertex in &figure.model.meshes()[0].vertices {
        let [x, y, _] = vertex.position;
        assert_near([vertex.uv[0], vertex.uv[1], 0.0], [x, 1.0 - y, 0.0]);
    }
}

#[test]
fn a_clip_only_file_from_mixamo_has_one_clip_named_after_the_file() {
    let figure = Figure {
        has_mesh: false,
        take: "mixamo.com",
        ..Figure::default()
    };

    let figure = figure.convert();

    assert_eq!(figure.clip_names(), ["Slow Wave"]);
    assert_eq!(figure.model.skin_joints().len(), 2);
    assert_waves(&figure);
}

#[test]
fn a_take_is_cut_to_its_range_of_the_timeline() {
    let figure = Figure {
        range: [0.5, 2.0],
        ..Figure::default()
    };

    let figure = figure.convert();

    assert_eq!(figure.model.rig().clips().get("Wave").unwrap().duration(), 1.5);
    assert_near(figure.position("手", 0.5), [0.0, 2.0, 0.0]);
}

#[test]
fn a_blend_shape_becomes_a_named_and_animated_morph_target() {
    let figure = Figure::default().convert();

    let mesh = &figure.json["meshes"][0];
    assert_eq!(mesh["extras"]["targetNames"], json!(["Smile"]));
    let primitive = &mesh["primitives"][0];
    let positions = figure.floats(&primitive["attributes"]["POSITION"]);
    let offsets = figure.floats(&primitive["targets"][0]["POSITION"]);
    for (position, offset) in positions.as_chunks::<3>().0.iter().zip(offsets.as_chunks::<3>().0) {
        let is_moved = Vec3::from(*position).abs_diff_eq(Vec3::X, 1e-3);
        assert_near(*offset, if is_moved { Vec3::Z * 0.25 } else { Vec3::ZERO });
    }

    let clip = &figure.json["animations"][0];
    let channels = clip["channels"].as_array().unwrap();
    let weights = channels
        .iter()
        .position(|it| it["target"]["path"] == "weights")
        .unwrap();
    assert_eq!(figure.floats(&clip["samplers"][weights]["output"]), [0.0, 0.5]);
}

#[test]
fn a_texture_is_found_near_the_model_in_any_usual_format() {
    let figure = Figure {
        embedded_texture: None,
        ..Figure::default()
    };

    for (file, format) in [
        ("art/皮肤 1.png", ImageFormat::Png),
        ("art/Slow Wave.fbm/皮肤 1.PNG", ImageFormat::Png),
        ("Textures/皮肤 1.tga", ImageFormat::Tga),
        ("art/textures/皮肤 1.png", ImageFormat::Bmp),
    ] {
        assert_eq!(
            figure.convert_beside(&[(file, &picture(format))]).texel(),
            PIXEL,
            "{file}"
        );
    }
}

#[test]
fn a_missing_texture_is_a_warning_and_leaves_the_colour() {
    let figure = Figure {
        embedded_texture: None,
        ..Figure::default()
    };

    let figure = figure.convert();

    figure.assert_warns("`皮肤 1.png` was not found");
    assert_eq!(figure.model.meshes()[0].surface.color, [0.5, 0.25, 0.0, 1.0]);
}

#[test]
fn a_damaged_file_is_refused_by_name() {
    let bytes = as_binary(&Figure::default().records());

    assert_refused("cut.fbx", &bytes[..bytes.len() / 2], "export or copy it again");
    assert_refused("notes.fbx", b"Buy milk", "not a glTF, FBX, BVH or VRM file");
    assert_refused("empty.fbx", b"", "empty");
    assert_refused("lfs.fbx", b"version https://git-lfs.github.com/spec/v1", "Git LFS");
}

#[test]
fn a_blend_weight_that_is_not_finite_is_refused() {
    let text = String::from_utf8(as_text(&Figure::default().records())).unwrap();

    let damaged = text.replace(
        r#""DeformPercent", "", "", "A", 0.0"#,
        r#""DeformPercent", "", "", "A", 1e300"#,
    );

    assert_refused("a.fbx", damaged.as_bytes(), "a weight that is not finite");
}

#[test]
fn an_array_that_would_inflate_past_the_limit_is_refused_at_once() {
    let mut bytes = as_binary(&Figure::default().records());
    let field = bytes.windows(9).position(|window| window == b"Verticesd").unwrap();
    bytes[field + 9..field + 13].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    let start = Instant::now();

    assert_refused("huge.fbx", &bytes, "more than 1 GiB");

    assert!(start.elapsed() < Duration::from_secs(5), "{:?}", start.elapsed());
}
