//! Meshes a distance field with one vertex in each grid cell that the surface crosses.

use glam::{DVec3, IVec3, ivec3};

use crate::mesh::{Field, Mesh, Vertex, VertexId};

/// Cells along the side of a block that one sample can show to be far from the surface.
const BLOCK: i32 = 4;
/// Each axis, followed by the other two in right-handed order.
const FRAMES: [[IVec3; 3]; 3] = [
    [IVec3::X, IVec3::Y, IVec3::Z],
    [IVec3::Y, IVec3::Z, IVec3::X],
    [IVec3::Z, IVec3::X, IVec3::Y],
];

fn lattice(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec3(x, y, z))))
}

struct Grid {
    origin: DVec3,
    cell: f64,
    size: IVec3,
    distances: Vec<f32>,
}

impl Grid {
    fn slot(&self, node: IVec3) -> usize {
        ((node.z * self.size.y + node.y) * self.size.x + node.x) as usize
    }

    fn position(&self, node: IVec3) -> DVec3 {
        self.origin + node.as_dvec3() * self.cell
    }

    fn distance(&self, node: IVec3) -> f64 {
        self.distances[self.slot(node)].into()
    }

    /// Samples the field, and returns the nodes near the surface.
    fn sample(&mut self, field: Field) -> Vec<IVec3> {
        let block: Vec<_> = lattice(IVec3::splat(BLOCK)).collect();
        let mut near_nodes = Vec::new();
        for corner in lattice(self.size / BLOCK).map(|block| block * BLOCK) {
            let coarse = field(self.position(corner + BLOCK / 2));
            // Wider than the block's radius, since the field only approximates distance.
            let near = coarse.abs() < 1.5 * f64::from(BLOCK) * self.cell;
            for &offset in &block {
                let node = corner + offset;
                let slot = self.slot(node);
                self.distances[slot] = if near { field(self.position(node)) } else { coarse } as f32;
                if near && node.cmplt(self.size - 1).all() {
                    near_nodes.push(node);
                }
            }
        }
        near_nodes
    }

    /// Where the signs alternate around a face, two sheets would share an edge. Counting the face's
    /// nearest outside corner as inside joins them. Returns whether any face needed it.
    fn join_sheets(&mut self, near_nodes: &[IVec3]) -> bool {
        let mut joined = false;
        for &node in near_nodes {
            for [_, u, v] in FRAMES {
                let slots = [node, node + u, node + u + v, node + v].map(|corner| self.slot(corner));
                let [a, b, c, d] = slots.map(|slot| self.distances[slot] < 0.0);
                if a == c && b == d && a != b {
                    let [p, q] = if a { [slots[1], slots[3]] } else { [slots[0], slots[2]] };
                    let nearest = if self.distances[p] < self.distances[q] { p } else { q };
                    self.distances[nearest] = -f32::EPSILON;
                    joined = true;
                }
            }
        }
        joined
    }
}

/// The surface must lie at least a cell inside `bounds`.
pub fn extract(field: Field, bounds: [DVec3; 2], cell: f64) -> Mesh {
    let size = (((bounds[1] - bounds[0]) / cell).as_ivec3() / BLOCK + 1) * BLOCK;
    let distances = vec![0.0; size.element_product() as usize];
    let mut grid = Grid {
        origin: bounds[0],
        cell,
        size,
        distances,
    };
    let near_nodes = grid.sample(field);
    while grid.join_sheets(&near_nodes) {}

    let mut mesh = Mesh::default();
    let mut cell_vertices: Vec<Option<VertexId>> = vec![None; grid.distances.len()];
    for node in near_nodes {
        for [along, u, v] in FRAMES {
            let inside = grid.distance(node) < 0.0;
            if inside == (grid.distance(node + along) < 0.0) {
                continue;
            }
            let [a, b, c, d] = [node - u - v, node - v, node, node - u].map(|corner| {
                *cell_vertices[grid.slot(corner)]
                    .get_or_insert_with(|| mesh.add(Vertex::project(field, mean_crossing(&grid, corner))))
            });
            mesh.triangles.extend(if inside {
                [[a, b, c], [a, c, d]]
            } else {
                [[a, c, b], [a, d, c]]
            });
        }
    }
    mesh
}

/// The mean of the points where the surface crosses the edges of the cell at `corner`.
fn mean_crossing(grid: &Grid, corner: IVec3) -> DVec3 {
    let (mut sum, mut count) = (DVec3::ZERO, 0.0);
    for axis in IVec3::AXES {
        for node in lattice(2 - axis).map(|offset| corner + offset) {
            let (from, to) = (grid.distance(node), grid.distance(node + axis));
            if (from < 0.0) != (to < 0.0) {
                sum += grid.position(node).lerp(grid.position(node + axis), from / (from - to));
                count += 1.0;
            }
        }
    }
    sum / count
}
