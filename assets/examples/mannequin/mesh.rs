//! An indexed triangle mesh that lies on a distance field's surface.

use glam::{DVec3, dvec3};

/// A signed distance in metres, negative inside.
pub type Field<'a> = &'a dyn Fn(DVec3) -> f64;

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

/// Counter-clockwise seen from outside.
pub type Triangle = [VertexId; 3];

pub fn edges([a, b, c]: Triangle) -> [(VertexId, VertexId); 3] {
    [(a, b), (b, c), (c, a)]
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
}

impl Vertex {
    /// One Newton step from `near` towards the surface.
    pub fn project(field: Field, near: DVec3) -> Self {
        const STEP: f64 = 0.0007;
        let taps = [
            dvec3(1.0, 1.0, 1.0),
            dvec3(1.0, -1.0, -1.0),
            dvec3(-1.0, 1.0, -1.0),
            dvec3(-1.0, -1.0, 1.0),
        ];
        let (mut distance, mut gradient) = (0.0, DVec3::ZERO);
        for tap in taps {
            let sample = field(near + tap * STEP) / 4.0;
            distance += sample;
            gradient += tap * (sample / STEP);
        }
        let (normal, steepness) = gradient.normalize_and_length();
        // The floor keeps the step short in narrow gaps, where opposing gradients cancel.
        Self {
            position: near - normal * (distance / steepness.max(0.5)),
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
    pub fn add(&mut self, vertex: Vertex) -> VertexId {
        self.vertices.push(vertex);
        VertexId::new(self.vertices.len() - 1)
    }

    /// Every edge of a closed mesh, once.
    pub fn edges(&self) -> impl Iterator<Item = (VertexId, VertexId)> {
        self.triangles.iter().copied().flat_map(edges).filter(|(a, b)| a < b)
    }
}

impl std::ops::Index<VertexId> for Mesh {
    type Output = Vertex;

    fn index(&self, id: VertexId) -> &Vertex {
        &self.vertices[id.index()]
    }
}
