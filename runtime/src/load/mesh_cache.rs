//! Collision meshes, kept so that an edit to a scene does not build them again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use feelwright_params::{Problem, normalize};
use feelwright_physics::TriangleMesh;

use crate::model::Model;

/// The most scales that are kept of one model. Dragging a scale would otherwise keep a mesh for every frame.
const MAX_SCALES: usize = 16;

#[derive(Clone)]
struct ScaledMesh {
    scale: f32,
    mesh: TriangleMesh,
}

/// The collision meshes that were last built from each model's file, the latest first.
#[derive(Clone, Default)]
pub(super) struct MeshCache(BTreeMap<PathBuf, Vec<ScaledMesh>>);

impl MeshCache {
    /// The triangles of the model that was read from `file`, at rest and at a scale.
    pub fn get_or_build(&mut self, file: &Path, model: &Model, scale: f32) -> Result<TriangleMesh, Problem> {
        let meshes = self.0.entry(normalize(file)).or_default();
        if let Some(cached) = meshes.iter().find(|cached| cached.scale.to_bits() == scale.to_bits()) {
            return Ok(cached.mesh.clone());
        }

        let scale_corner = |corner: [f32; 3]| corner.map(|coordinate| coordinate * scale);
        let triangles = model.triangles().into_iter().map(|corners| corners.map(scale_corner));
        let mesh = TriangleMesh::new(triangles).map_err(|cause| Problem::in_file(file, cause))?;

        meshes.truncate(MAX_SCALES - 1);
        meshes.insert(
            0,
            ScaledMesh {
                scale,
                mesh: mesh.clone(),
            },
        );
        Ok(mesh)
    }

    /// Drops the meshes of a model that has changed.
    pub fn forget(&mut self, file: &Path) {
        self.0.remove(file);
    }
}
