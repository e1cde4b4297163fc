//! glTF models: a rig to animate, and meshes to draw.

mod accessor;
mod container;
mod meshes;
mod nodes;
mod surfaces;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_animation::{JointId, Matrix, Rig, Skin};
use feelwright_params::{Problem, Source};

use container::Import;

/// A .glb or .gltf file. Every node of it is a joint, and a rigid mesh is skinned to its one node.
#[derive(Debug)]
pub struct Model {
    rig: Arc<Rig>,
    skin: Skin,
    meshes: Vec<Mesh>,
    images: Vec<Image>,
    /// Of each of the file's nodes.
    joints: Vec<JointId>,
    skin_joints: Vec<JointId>,
    sidecars: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// Triangles that share a surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mesh {
    /// Its corners.
    pub vertices: Vec<Vertex>,
    /// Three places among the vertices for each triangle.
    pub indices: Vec<u32>,
    /// How it looks.
    pub surface: Surface,
    /// Whether the file gave it a skin. Otherwise it is rigid.
    pub skinned: bool,
}

/// A corner of a mesh, as it was bound.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: [f32; 3],
    /// A unit vector in the mesh's own space.
    pub normal: [f32; 3],
    /// Its place in the surface's image.
    pub uv: [f32; 2],
    /// Linear red, green, blue and alpha, which multiply the surface's.
    pub color: [f32; 4],
    /// Places in the palette of the model's skin.
    pub joints: [u16; 8],
    /// The share of each. They add up to 1.
    pub weights: [f32; 8],
}

/// The part of a glTF material that a preview needs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// A place among the model's images, which multiplies the colour.
    pub image: Option<usize>,
    /// 0 is a mirror finish and 1 is chalk.
    pub roughness: f32,
    /// Where alpha is below this, there is a hole.
    pub cutoff: f32,
}

/// A picture, still encoded as a PNG or a JPEG.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Image {
    /// What to call it in a message.
    pub name: String,
    /// The encoded file.
    pub bytes: Arc<[u8]>,
}

impl Model {
    /// Reads a model, and the buffers and images that it names. What cannot be read is refused with its cause;
    /// what is skipped or repaired becomes a warning.
    pub fn load(source: &dyn Source, file: &Path) -> Result<Self, Problem> {
        let root = container::open(source, file)?;
        let convert = || {
            let mut import = Import::new(source, file, &root)?;
            let (skeleton, joints) = import.skeleton()?;
            let clips = import.clips(&joints)?;
            let (surfaces, images) = import.surfaces();
            let meshes::Meshes {
                meshes,
                skin,
                skin_joints,
            } = import.meshes(&joints, &surfaces)?;
            let (rig, Import { sidecars, warnings, .. }) = (Arc::new(Rig::new(skeleton, clips)), import);
            Ok(Self {
                rig,
                skin,
                meshes,
                images,
                joints,
                skin_joints,
                sidecars,
                warnings,
            })
        };
        convert().map_err(|message: String| Problem::in_file(file, message))
    }

    /// Its skeleton and its clips, in the file's order. A clip with no name, or with a taken one, is given one.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Turns joint matrices into the palette that its vertices refer to.
    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// What there is to draw.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The pictures that its surfaces use.
    pub fn images(&self) -> &[Image] {
        &self.images
    }

    /// The joint that each of the file's nodes became, in the file's order.
    pub fn node_joints(&self) -> &[JointId] {
        &self.joints
    }

    /// The joints that the file's skins list, parents first.
    pub fn skin_joints(&self) -> &[JointId] {
        &self.skin_joints
    }

    /// The other files that it was read from.
    pub fn sidecars(&self) -> &[PathBuf] {
        &self.sidecars
    }

    /// What was skipped or repaired.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The lowest and the highest corner of the box around some of its meshes, skinned on the CPU.
    pub fn bounds(&self, joints: &[Matrix], counts: impl Fn(&Mesh) -> bool) -> Option<[[f32; 3]; 2]> {
        let palette: Vec<_> = self.skin.palette(joints).collect();
        let points = self
            .meshes
            .iter()
            .filter(|mesh| counts(mesh))
            .flat_map(|mesh| &mesh.vertices)
            .map(|it| it.skinned(&palette));
        points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| {
            [
                std::array::from_fn(|axis| low[axis].min(point[axis])),
                std::array::from_fn(|axis| high[axis].max(point[axis])),
            ]
        })
    }

    /// The box around all of it at rest, unless it has no meshes.
    pub fn rest_bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.bounds(&self.rig.skeleton().rest_matrices(), |_| true)
    }

    /// Every triangle, at rest.
    pub(crate) fn triangles(&self) -> Vec<[[f32; 3]; 3]> {
        let palette: Vec<_> = self.skin.palette(&self.rig.skeleton().rest_matrices()).collect();
        let corners = self
            .meshes
            .iter()
            .flat_map(|mesh| mesh.indices.as_chunks().0.iter().map(move |it: &[u32; 3]| (mesh, it)));
        corners
            .map(|(mesh, corners)| corners.map(|corner| mesh.vertices[corner as usize].skinned(&palette)))
            .collect()
    }
}

impl Vertex {
    fn skinned(&self, palette: &[Matrix]) -> [f32; 3] {
        let influences = self.joints.into_iter().map(u32::from).zip(self.weights);
        Skin::point(palette, influences.filter(|(_, weight)| *weight > 0.0), self.position)
    }
}
