//! The mannequin's skinned mesh, and the steps that make it.

pub mod body;
mod colour_scheme;
mod paint;
mod sdf;
pub mod skinning;
mod weights;

use glam::DVec3;

use crate::mesh::simplify::simplify;
use crate::mesh::{Triangle, surface_nets};
use body::Body;
use colour_scheme::Colour;
use weights::Influence;

/// The spacing of the grid that the body is sampled on, in metres. It is fine enough to resolve the fingers.
const CELL_SIZE: f64 = 0.005;
/// The number of triangles before the colour borders are cut in. It leaves room for those under the 30,000 that a test
/// allows.
const TRIANGLE_BUDGET: usize = 23_000;

/// A vertex of the finished mesh, in the bind pose.
pub struct SkinnedVertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub colour: Colour,
    pub influences: [Influence; 4],
}

/// The finished mesh. A vertex on a colour border appears once for each colour.
#[derive(Default)]
pub struct Figure {
    pub vertices: Vec<SkinnedVertex>,
    pub triangles: Vec<Triangle>,
}

impl Figure {
    pub fn generate() -> Self {
        let body = Body::new();
        let field = |point| body.distance(point);
        let mut mesh = surface_nets::extract(&field, body::BOUNDS, CELL_SIZE);
        simplify(&mut mesh, &field, TRIANGLE_BUDGET);

        let weights = weights::compute(&mesh, &body);
        paint::paint(mesh, weights)
    }
}
