//! Converts an FBX file, which `ufbx` parses, to a GLB in metres with Y up.
//!
//! `scene` loads the file. Each of the other files converts one kind of object.

mod clips;
mod keys;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod scene;
mod skins;
mod textures;

use glam::{Mat4, Quat, Vec3};

use crate::context::Context;
use crate::glb::Glb;
use nodes::Hierarchy;

// The share of the work that each stage covers.
const LOADING_STAGE: [f32; 2] = [0.0, 0.3];
const MESHES_STAGE: [f32; 2] = [0.3, 0.6];
const CLIPS_STAGE: [f32; 2] = [0.6, 0.95];

pub fn convert(context: &mut Context, bytes: &[u8]) -> Result<Glb, String> {
    let scene = scene::load(context, bytes)?;
    let hierarchy = Hierarchy::of(&scene)?;

    let mut glb = Glb::new();
    glb.set_nodes(&hierarchy.rest_nodes())?;
    meshes::convert_all(context, &mut glb, &hierarchy)?;
    clips::convert_all(context, &mut glb, &scene, &hierarchy)?;
    Ok(glb)
}

fn to_vec3(vector: ufbx::Vec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn to_quat(quat: ufbx::Quat) -> Quat {
    Quat::from_xyzw(quat.x as f32, quat.y as f32, quat.z as f32, quat.w as f32)
}

fn to_mat4(matrix: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [matrix.m00, matrix.m10, matrix.m20, 0.0],
        [matrix.m01, matrix.m11, matrix.m21, 0.0],
        [matrix.m02, matrix.m12, matrix.m22, 0.0],
        [matrix.m03, matrix.m13, matrix.m23, 1.0],
    ];
    Mat4::from_cols_array_2d(&columns.map(|column| column.map(|number| number as f32)))
}
