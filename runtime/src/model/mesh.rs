//! A model's geometry: triangle meshes and their skinned vertices.

use feelwright_animation::{Matrix, Skin};

use super::Surface;
use super::shading::MapKind;

/// An indexed list of triangles that share one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mesh {
    /// The name of the file's node that holds the mesh. A node with several materials gives several meshes of one name.
    pub name: String,
    /// The vertices, in the bind pose.
    pub vertices: Vec<Vertex>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
    /// The material that the triangles are drawn with.
    pub surface: Surface,
    /// Whether the file gave the mesh a skin. Otherwise the mesh is rigid, and follows a single joint.
    pub skinned: bool,
    /// Whether the file gave no normals, so that each triangle is to be shaded flat. [`Vertex::normal`] is then the
    /// mean of the triangles around the vertex.
    pub flat_shaded: bool,
    /// The texture coordinates of each vertex in each kind of map. A list is empty if the surface lacks that map, and
    /// so is that of the base colour, whose coordinates are [`Vertex::uv`].
    #[doc(hidden)]
    pub map_uvs: [Vec<[f32; 2]>; MapKind::COUNT],
    /// The tangent of each vertex, and then the sign of its bitangent. It is empty unless the file gives tangents for a
    /// normal map.
    #[doc(hidden)]
    pub tangents: Vec<[f32; 4]>,
    /// How each of the mesh's morph targets moves its vertices.
    pub morphs: Vec<MeshMorph>,
}

/// What one morph target does to one mesh. Add each delta, times the target's weight, before skinning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MeshMorph {
    /// An index into the skeleton's [morph targets](feelwright_animation::Skeleton::morph_targets), and so into a list
    /// of morph weights.
    pub target: usize,
    /// The vertices that the target changes, in order.
    pub deltas: Vec<MorphDelta>,
}

/// How a morph target changes one vertex, at a weight of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MorphDelta {
    /// An index into the mesh's vertices.
    pub vertex: u32,
    /// What is added to the position.
    pub position: [f32; 3],
    /// What is added to the normal, which then needs normalising.
    pub normal: [f32; 3],
}

/// A vertex of a mesh, in the bind pose.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Vertex {
    /// The position, in the mesh's own space.
    pub position: [f32; 3],
    /// The unit normal, in the mesh's own space.
    pub normal: [f32; 3],
    /// The texture coordinates in the surface's image.
    pub uv: [f32; 2],
    /// The linear red, green, blue and alpha that multiply the surface's colour.
    pub color: [f32; 4],
    /// The joints that move the vertex, as indices into the matrix palette of the model's skin.
    pub joints: [u16; 8],
    /// The weight of each of `joints`. The weights add up to 1.
    pub weights: [f32; 8],
}

impl Vertex {
    /// The position after linear blend skinning.
    pub(super) fn skinned_position(&self, palette: &[Matrix]) -> [f32; 3] {
        let influences = self.joints.into_iter().map(u32::from).zip(self.weights);
        Skin::point(palette, influences.filter(|(_, weight)| *weight > 0.0), self.position)
    }
}
