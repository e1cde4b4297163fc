//! An indexed triangle mesh that lies on the surface of a signed distance field.
//!
//! [`surface_nets`] extracts a dense mesh from the field, and [`simplify`] reduces it to a budget of triangles.

mod adjacency;
pub mod simplify;
pub mod surface_nets;

use glam::{DVec3, dvec3};

/// Gives the signed distance from a point to a surface in metres, negative inside.
pub type DistanceField<'a> = &'a dyn Fn(DVec3) -> f64;

/// An axis-aligned box.
#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

/// The index of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VertexId(u32);

impl VertexId {
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Three vertices, counter-clockwise seen from outside.
pub type Triangle = [VertexId; 3];

/// The two ends of an edge.
pub type Edge = [VertexId; 2];

/// The edges of a triangle, directed in its winding order.
pub fn triangle_edges([a, b, c]: Triangle) -> [Edge; 3] {
    [[a, b], [b, c], [c, a]]
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
}

impl Vertex {
    /// Moves a nearby point towards the surface by one step of Newton's method, p − n f(p) / |∇f(p)|, where the normal
    /// n is the direction of the gradient ∇f.
    pub fn project(field: DistanceField, point: DVec3) -> Self {
        /// The offset of the finite differences along each axis, in metres. Chosen by trial.
        const SAMPLE_OFFSET: f64 = 0.0007;
        /// In a narrow gap, opposing gradients cancel. This floor keeps the step there within twice the distance.
        const MIN_GRADIENT: f64 = 0.5;
        const TETRAHEDRON: [DVec3; 4] = [
            dvec3(1.0, 1.0, 1.0),
            dvec3(1.0, -1.0, -1.0),
            dvec3(-1.0, 1.0, -1.0),
            dvec3(-1.0, -1.0, 1.0),
        ];

        // Four samples at the corners of a tetrahedron give both the distance and its gradient.
        let mut distance = 0.0;
        let mut gradient = DVec3::ZERO;
        for corner in TETRAHEDRON {
            let contribution = field(point + corner * SAMPLE_OFFSET) / 4.0;
            distance += contribution;
            gradient += corner * (contribution / SAMPLE_OFFSET);
        }

        let (normal, gradient_length) = gradient.normalize_and_length();
        Self {
            position: point - normal * (distance / gradient_length.max(MIN_GRADIENT)),
            normal,
        }
    }
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl Mesh {
    pub fn add_vertex(&mut self, vertex: Vertex) -> VertexId {
        self.vertices.push(vertex);
        VertexId::new(self.vertices.len() - 1)
    }

    /// Lists each edge of a closed mesh once, with the lower vertex first.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        // Each edge belongs to two triangles, which run along it in opposite directions.
        let directed_edges = self.triangles.iter().copied().flat_map(triangle_edges);
        directed_edges.filter(|[a, b]| a < b)
    }
}

impl std::ops::Index<VertexId> for Mesh {
    type Output = Vertex;

    fn index(&self, id: VertexId) -> &Vertex {
        &self.vertices[id.index()]
    }
}
