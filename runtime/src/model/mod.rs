//! Models: a rig to animate, and meshes to draw.
//!
//! The types here say nothing of any file format. The private `gltf` folder converts a glTF 2.0 file to them.

mod gltf;
mod mesh;
#[doc(hidden)]
pub mod shading;
mod surface;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use feelwright_animation::{JointId, Matrix, Rig, Skin};
use feelwright_params::{Problem, Source};

#[doc(hidden)]
pub use self::gltf::container::{Chunks, split_glb};
pub use mesh::{Mesh, MeshMorph, MorphDelta, Vertex};
pub use surface::{Image, Surface};

/// A skeleton, its clips and its meshes, as loaded from a .glb or .gltf file.
///
/// Every node of the file becomes a joint, and a rigid mesh is skinned wholly to its own node. All meshes are
/// therefore drawn in the same way, from one matrix palette.
#[derive(Debug)]
pub struct Model {
    rig: Arc<Rig>,
    skin: Skin,
    meshes: Vec<Mesh>,
    images: Vec<Image>,
    node_joints: Vec<JointId>,
    skin_joints: Vec<JointId>,
    sidecars: Vec<PathBuf>,
    named_files: Vec<Result<PathBuf, String>>,
    warnings: Vec<String>,
    footprint: Footprint,
    /// The lowest and the highest point of each mesh in the rest pose, once they have been asked for.
    mesh_heights: OnceLock<Vec<[f32; 2]>>,
}

/// Roughly how much memory a model takes, in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub total: usize,
    /// The part of the total that is keyframes.
    pub clips: usize,
}

impl Model {
    /// Reads a model, and the buffers and images that it names.
    ///
    /// A file that cannot be read is refused with the cause. Parts that are skipped or repaired are listed in
    /// [`Model::warnings`].
    pub fn load(source: &dyn Source, file: &Path) -> Result<Self, Problem> {
        gltf::load(source, file)
    }

    /// The model's skeleton, and its clips in the file's order. A clip whose name is missing or taken gets a new name.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// The skin, which turns joint matrices into the matrix palette that [`Vertex::joints`] indexes.
    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// The meshes to draw.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The names of the meshes, each once, in the file's order.
    pub fn mesh_names(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let mut names = Vec::new();
        for mesh in &self.meshes {
            if seen.insert(&mesh.name) {
                names.push(mesh.name.as_str());
            }
        }
        names
    }

    /// The images of all the materials' maps. [`Surface::image`] indexes them.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// The joint that each of the file's nodes became, in the file's order.
    pub fn node_joints(&self) -> &[JointId] {
        &self.node_joints
    }

    /// The joints that the file's skins list, parents first.
    pub fn skin_joints(&self) -> &[JointId] {
        &self.skin_joints
    }

    /// The external buffer and image files that were read with the model.
    pub fn sidecars(&self) -> &[PathBuf] {
        &self.sidecars
    }

    /// Every external buffer and image file that the model names, whether or not it is used or exists. An error says
    /// why a name leads to no file.
    #[doc(hidden)]
    pub fn named_files(&self) -> &[Result<PathBuf, String>] {
        &self.named_files
    }

    /// Messages that say which parts of the file were skipped or repaired.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The minimum and maximum corners of the bounding box of the meshes that `include` accepts, in the pose that
    /// `joints` gives. Every vertex is skinned on the CPU. Returns `None` if no mesh is accepted.
    pub fn bounds(&self, joints: &[Matrix], include: impl Fn(&Mesh) -> bool) -> Option<[[f32; 3]; 2]> {
        let palette: Vec<_> = self.skin.palette(joints).collect();
        let meshes = self.meshes.iter().filter(|mesh| include(mesh));
        let vertices = meshes.flat_map(|mesh| &mesh.vertices);
        let mut points = vertices.map(|vertex| vertex.skinned_position(&palette));

        let mut min = points.next()?;
        let mut max = min;
        for point in points {
            for axis in 0..3 {
                min[axis] = min[axis].min(point[axis]);
                max[axis] = max[axis].max(point[axis]);
            }
        }
        Some([min, max])
    }

    /// The bounding box of the whole model in its rest pose, or `None` if the model has no meshes.
    pub fn rest_bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.bounds(&self.rig.skeleton().rest_matrices(), |_| true)
    }

    /// The lowest and the highest Y in the rest pose, of the meshes that `include` accepts. Only the first call skins
    /// the vertices.
    #[doc(hidden)]
    pub fn rest_height_range(&self, include: impl Fn(&Mesh) -> bool) -> Option<[f32; 2]> {
        let join = |one: [f32; 2], other: [f32; 2]| [one[0].min(other[0]), one[1].max(other[1])];
        let ranges = self.mesh_heights.get_or_init(|| {
            let palette: Vec<_> = self.skin.palette(&self.rig.skeleton().rest_matrices()).collect();
            let range_of = |mesh: &Mesh| {
                let heights = mesh.vertices.iter().map(|vertex| vertex.skinned_position(&palette)[1]);
                heights.map(|height| [height; 2]).fold([f32::MAX, f32::MIN], join)
            };
            self.meshes.iter().map(range_of).collect()
        });

        let included = self.meshes.iter().zip(ranges).filter(|(mesh, _)| include(mesh));
        included.map(|(_, range)| *range).reduce(join)
    }

    pub(crate) fn footprint(&self) -> Footprint {
        self.footprint
    }

    /// The corners of every triangle in the rest pose, from which colliders are built.
    pub(crate) fn triangles(&self) -> Vec<[[f32; 3]; 3]> {
        let palette: Vec<_> = self.skin.palette(&self.rig.skeleton().rest_matrices()).collect();
        let mut triangles = Vec::new();
        for mesh in &self.meshes {
            for indices in mesh.indices.as_chunks::<3>().0 {
                triangles.push(indices.map(|index| mesh.vertices[index as usize].skinned_position(&palette)));
            }
        }
        triangles
    }
}
