//! Collision meshes, kept so that an edit to a scene does not build them again.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use feelwright_params::{Problem, normalize};
use feelwright_physics::TriangleMesh;

use crate::model::Model;

/// The collision mesh of each model's file, at a scale of 1. Every other scale shares its triangles.
#[derive(Clone, Default)]
pub(super) struct MeshCache(BTreeMap<PathBuf, TriangleMesh>);

impl MeshCache {
    /// The triangles of the model that was read from `file`, at rest and at a scale.
    pub fn get_or_build(&mut self, file: &Path, model: &Model, scale: f32) -> Result<TriangleMesh, Problem> {
        let in_file = |cause| Problem::in_file(file, cause);
        let mesh = match self.0.entry(normalize(file)) {
            Entry::Occupied(cached) => cached.into_mut(),
            Entry::Vacant(vacant) => vacant.insert(TriangleMesh::new(model.triangles()).map_err(in_file)?),
        };
        mesh.scaled(scale).map_err(in_file)
    }

    /// Drops the mesh of a model that has changed.
    pub fn forget(&mut self, file: &Path) {
        self.0.remove(file);
    }
}
