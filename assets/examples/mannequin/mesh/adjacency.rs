//! The triangles around each vertex, in a form that edge collapses and flips can edit.

use super::{Edge, Mesh, Triangle, VertexId};

pub struct Adjacency {
    /// For each vertex, the edge opposite it in each of its triangles, directed in winding order.
    opposite_edges: Vec<Vec<Edge>>,
}

impl Adjacency {
    pub fn new(mesh: &Mesh) -> Self {
        let mut adjacency = Self {
            opposite_edges: vec![Vec::new(); mesh.vertices.len()],
        };
        for &triangle in &mesh.triangles {
            adjacency.insert(triangle);
        }
        adjacency
    }

    /// The edges that ring `vertex`. Each edge `[b, c]` stands for the triangle `[vertex, b, c]`.
    pub fn ring(&self, vertex: VertexId) -> &[Edge] {
        &self.opposite_edges[vertex.index()]
    }

    /// The vertices that share an edge with `vertex`, in a closed mesh.
    pub fn neighbours(&self, vertex: VertexId) -> impl Iterator<Item = VertexId> {
        self.ring(vertex).iter().map(|&[start, _]| start)
    }

    pub fn has_edge(&self, a: VertexId, b: VertexId) -> bool {
        self.third_corner(a, b).is_some()
    }

    /// The remaining corner of the triangle that runs from `a` to `b`, if there is such a triangle.
    pub fn third_corner(&self, a: VertexId, b: VertexId) -> Option<VertexId> {
        let &[_, corner] = self.ring(a).iter().find(|&&[start, _]| start == b)?;
        Some(corner)
    }

    pub fn insert(&mut self, [a, b, c]: Triangle) {
        self.opposite_edges[a.index()].push([b, c]);
        self.opposite_edges[b.index()].push([c, a]);
        self.opposite_edges[c.index()].push([a, b]);
    }

    pub fn remove(&mut self, [a, b, c]: Triangle) {
        self.opposite_edges[a.index()].retain(|&edge| edge != [b, c]);
        self.opposite_edges[b.index()].retain(|&edge| edge != [c, a]);
        self.opposite_edges[c.index()].retain(|&edge| edge != [a, b]);
    }

    pub fn to_triangles(&self) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for a in (0..self.opposite_edges.len()).map(VertexId::new) {
            for &[b, c] in self.ring(a) {
                // A triangle is stored at all three of its corners. Take it only from the lowest.
                if a < b && a < c {
                    triangles.push([a, b, c]);
                }
            }
        }
        triangles
    }
}
