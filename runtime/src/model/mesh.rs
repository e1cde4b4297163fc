//! A model's geometry: triangle meshes and their skinned vertices.

use feelwright_animation::{Matrix, Skin};

use super::Surface;
use super::shading::MapKind;

/// An indexed list of triangles that share one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mesh {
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
