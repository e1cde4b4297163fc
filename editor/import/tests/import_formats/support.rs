//! Converting files in memory, and looking at the results.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::Path;

use feelwright_params::{Memory, Problem};
use feelwright_runtime::animation::Pose;
use feelwright_runtime::model::Model;
use glam::Vec3;
use image::{ImageFormat, RgbaImage};
use serde_json::Value;

pub const DESTINATION: &str = "project/models/out.glb";

/// The colour of every pixel of [`picture`].
pub const PIXEL: [u8; 4] = [200, 100, 50, 255];

/// A GLB that a conversion made.
pub struct Converted {
    pub bytes: Vec<u8>,
    pub json: Value,
    pub model: Model,
}

pub fn memory(files: &[(&str, &[u8])]) -> Memory {
    let mut memory = Memory::default();
    for (path, bytes) in files {
        memory.insert(path, *bytes);
    }
    memory
}

/// Converts the first of some files.
pub fn try_convert(files: &[(&str, &[u8])]) -> Result<Vec<u8>, Problem> {
    let go_on = |_| ControlFlow::Continue(());
    feelwright_import::convert(&memory(files), files[0].0.as_ref(), DESTINATION.as_ref(), &go_on)
}

pub fn load(glb: &[u8]) -> Result<Model, Problem> {
    Model::load(&memory(&[(DESTINATION, glb)]), Path::new(DESTINATION))
}

#[track_caller]
pub fn convert(files: &[(&str, &[u8])]) -> Converted {
    let bytes = try_convert(files).unwrap();
    let json = serde_json::from_slice(&bytes[20..20 + json_length(&bytes)]).unwrap();
    let model = load(&bytes).unwrap();
    Converted { bytes, json, model }
}

fn json_length(glb: &[u8]) -> usize {
    u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize
}

/// Checks that a file is refused, by its name and with some words.
#[track_caller]
pub fn assert_refused(file: &str, bytes: &[u8], words: &str) -> Problem {
    let problem = try_convert(&[(file, bytes)]).map(|_| "converted").unwrap_err();
    assert_eq!(problem.file, Path::new(file));
    assert!(problem.message.contains(words), "`{words}` is not in: {problem}");
    problem
}

#[track_caller]
pub fn assert_near(got: impl Into<Vec3>, expected: impl Into<Vec3>) {
    let got = got.into();
    let expected = expected.into();
    assert!(got.abs_diff_eq(expected, 2e-3), "got {got}, and not {expected}");
}

impl Converted {
    /// The model-space matrices of the joints at a time in the first clip.
    fn matrices(&self, time: f32) -> Vec<[[f32; 3]; 4]> {
        let rig = self.model.rig();
        let mut pose = Pose::rest(rig.skeleton());
        if let Some((_, clip)) = rig.clips().at(0) {
            clip.sample(time, &mut pose);
        }
        let mut matrices = Vec::new();
        pose.matrices(rig.skeleton(), &mut matrices);
        matrices
    }

    #[track_caller]
    pub fn position(&self, bone: &str, time: f32) -> Vec3 {
        let skeleton = self.model.rig().skeleton();
        let joint = skeleton.joints().find(|joint| skeleton.name(*joint) == bone).unwrap();
        self.matrices(time)[joint.index()][3].into()
    }

    /// The corners of the box around every mesh, at a time in the first clip.
    pub fn bounds(&self, time: f32) -> [[f32; 3]; 2] {
        self.model.bounds(&self.matrices(time), |_| true).unwrap()
    }

    pub fn clip_names(&self) -> Vec<&str> {
        self.model.rig().clips().names().collect()
    }

    /// The numbers of an accessor of floats.
    pub fn floats(&self, accessor: &Value) -> Vec<f32> {
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &self.json["bufferViews"][index(&self.json["accessors"][index(accessor)]["bufferView"])];
        let start = 28 + json_length(&self.bytes) + index(&view["byteOffset"]);
        let bytes = &self.bytes[start..][..index(&view["byteLength"])];
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    /// The first pixel of the first mesh's base colour texture.
    #[track_caller]
    pub fn texel(&self) -> [u8; 4] {
        let index = self.model.meshes()[0].surface.image.expect("the mesh has a texture");
        let image = image::load_from_memory_with_format(&self.model.images()[index].bytes, ImageFormat::Png);
        image.unwrap().to_rgba8().get_pixel(0, 0).0
    }

    #[track_caller]
    pub fn assert_warns(&self, words: &str) {
        let warnings = self.model.warnings();
        assert!(warnings.iter().any(|warning| warning.contains(words)), "{warnings:?}");
    }
}

pub fn picture(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixels = RgbaImage::from_pixel(2, 2, PIXEL.into());
    pixels.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}
