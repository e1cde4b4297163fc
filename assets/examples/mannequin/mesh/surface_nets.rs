//! Meshes a signed distance field by the method of surface nets.
//!
//! The field is sampled at the nodes of a grid. Each cell that the surface crosses gets one vertex, and each grid edge
//! that it crosses gets a quad, which joins the vertices of the four cells around that edge. A cell is identified by
//! the node at its lowest corner.

use glam::{DVec3, IVec3, ivec3};

use super::{Aabb, DistanceField, Mesh, Vertex, VertexId};

/// The side of a block, in cells. One sample at a block's centre can show that all of it is far from the surface.
const BLOCK_SIZE: i32 = 4;
/// A block is sampled in full if its centre is within this many block sides of the surface. That is wider than the
/// block's radius of √3 / 2 sides, since the field only approximates distance.
const NARROW_BAND: f64 = 1.5;
/// Each axis, followed by the other two in right-handed order.
const AXIS_FRAMES: [[IVec3; 3]; 3] = [
    [IVec3::X, IVec3::Y, IVec3::Z],
    [IVec3::Y, IVec3::Z, IVec3::X],
    [IVec3::Z, IVec3::X, IVec3::Y],
];

/// Meshes the surface of `field`, which must lie at least a cell inside `bounds`.
pub fn extract(field: DistanceField, bounds: Aabb, cell_size: f64) -> Mesh {
    let mut grid = Grid::new(bounds, cell_size);
    let near_nodes = grid.sample(field);
    // Resolving one face changes a node that other faces share, so repeat until nothing changes.
    while grid.resolve_ambiguous_faces(&near_nodes) {}

    let mut mesh = Mesh::default();
    let mut cell_vertices: Vec<Option<VertexId>> = vec![None; grid.distances.len()];
    for node in near_nodes {
        for [axis, u, v] in AXIS_FRAMES {
            let starts_inside = grid.is_inside(node);
            if starts_inside == grid.is_inside(node + axis) {
                continue;
            }

            // The surface crosses this edge. Each of the four cells around it gets its vertex when it is first needed.
            let mut vertex_of = |cell: IVec3| {
                *cell_vertices[grid.index(cell)]
                    .get_or_insert_with(|| mesh.add_vertex(Vertex::project(field, grid.mean_crossing(cell))))
            };
            let a = vertex_of(node - u - v);
            let b = vertex_of(node - v);
            let c = vertex_of(node);
            let d = vertex_of(node - u);

            // Wind the quad so that it faces the edge's outer end.
            if starts_inside {
                mesh.triangles.extend([[a, b, c], [a, c, d]]);
            } else {
                mesh.triangles.extend([[a, c, b], [a, d, c]]);
            }
        }
    }
    mesh
}

/// Every integer point from zero up to but not including `size`, with x varying fastest.
fn lattice(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec3(x, y, z))))
}

/// A distance field, sampled at regularly spaced nodes.
struct Grid {
    origin: DVec3,
    cell_size: f64,
    /// The number of nodes along each axis, which is a whole number of blocks.
    size: IVec3,
    distances: Vec<f32>,
}

impl Grid {
    fn new(bounds: Aabb, cell_size: f64) -> Self {
        let cells = ((bounds.max - bounds.min) / cell_size).as_ivec3();
        let size = (cells / BLOCK_SIZE + 1) * BLOCK_SIZE;
        Self {
            origin: bounds.min,
            cell_size,
            size,
            distances: vec![0.0; size.element_product() as usize],
        }
    }

    fn index(&self, node: IVec3) -> usize {
        ((node.z * self.size.y + node.y) * self.size.x + node.x) as usize
    }

    fn position(&self, node: IVec3) -> DVec3 {
        self.origin + node.as_dvec3() * self.cell_size
    }

    fn distance(&self, node: IVec3) -> f64 {
        self.distances[self.index(node)].into()
    }

    fn is_inside(&self, node: IVec3) -> bool {
        self.distance(node) < 0.0
    }

    fn set_distance(&mut self, node: IVec3, distance: f32) {
        let index = self.index(node);
        self.distances[index] = distance;
    }

    /// Fills the grid from `field`, and returns the nodes near the surface.
    fn sample(&mut self, field: DistanceField) -> Vec<IVec3> {
        let offsets_in_block: Vec<_> = lattice(IVec3::splat(BLOCK_SIZE)).collect();
        let mut near_nodes = Vec::new();
        for block in lattice(self.size / BLOCK_SIZE) {
            let corner = block * BLOCK_SIZE;
            let centre_distance = field(self.position(corner + BLOCK_SIZE / 2));
            let is_near = centre_distance.abs() < NARROW_BAND * f64::from(BLOCK_SIZE) * self.cell_size;

            for &offset in &offsets_in_block {
                // Far from the surface only the sign matters, so the centre's sample serves the whole block.
                let node = corner + offset;
                let distance = if is_near {
                    field(self.position(node))
                } else {
                    centre_distance
                };
                self.set_distance(node, distance as f32);

                // No cell starts at a node on the grid's far faces.
                if is_near && node.cmplt(self.size - 1).all() {
                    near_nodes.push(node);
                }
            }
        }
        near_nodes
    }

    /// Keeps the mesh manifold, and returns whether it changed any node.
    ///
    /// Where the signs alternate around a face, two sheets of the surface would share an edge. Counting the face's
    /// nearest outside corner as inside joins the sheets.
    fn resolve_ambiguous_faces(&mut self, near_nodes: &[IVec3]) -> bool {
        let mut changed = false;
        for &node in near_nodes {
            for [_, u, v] in AXIS_FRAMES {
                let corners = [node, node + u, node + u + v, node + v];
                let inside = corners.map(|corner| self.is_inside(corner));
                let signs_alternate = inside[0] == inside[2] && inside[1] == inside[3] && inside[0] != inside[1];
                if !signs_alternate {
                    continue;
                }

                // The two outside corners are diagonally opposite.
                let [first, second] = if inside[0] {
                    [corners[1], corners[3]]
                } else {
                    [corners[0], corners[2]]
                };
                let nearest = if self.distance(first) < self.distance(second) {
                    first
                } else {
                    second
                };
                self.set_distance(nearest, -f32::EPSILON);
                changed = true;
            }
        }
        changed
    }

    /// The mean of the points where the surface crosses the twelve edges of a cell.
    fn mean_crossing(&self, cell: IVec3) -> DVec3 {
        let mut sum = DVec3::ZERO;
        let mut count = 0.0;
        for axis in IVec3::AXES {
            // The four edges along an axis start on a lattice that is 1 long on that axis and 2 on the others.
            for offset in lattice(2 - axis) {
                let start = cell + offset;
                let end = start + axis;
                if self.is_inside(start) != self.is_inside(end) {
                    let fraction = self.distance(start) / (self.distance(start) - self.distance(end));
                    sum += self.position(start).lerp(self.position(end), fraction);
                    count += 1.0;
                }
            }
        }
        sum / count
    }
}
