//! Triangle meshes, and the adjacency that tells which of their edges and vertices are internal.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use feelwright_math::{Vec3, atan2, sin};

use super::collider::ColliderPart;
use super::convex::LocalTriangle;
use super::{Collider, Convex, PartId};

// These tolerances were chosen by trial.
/// A triangle is degenerate if twice its area is under this share of its longer first edge, squared.
const DEGENERATE_AREA_SHARE: f32 = 1e-6;
/// A point is on a vertex or an edge if it is within this many metres of it.
const ON_FEATURE_DISTANCE: f32 = 1e-3;
/// A neighbour is in the way if it rises above the plane of a contact at an angle whose sine is above this.
const MIN_RISE_SINE: f32 = 1e-3;
/// This many radians are added to a triangle's bend, to cover that tolerance and rounding.
const BEND_MARGIN: f32 = 0.01;
/// Beyond a bend of this many radians, the triangles around a vertex may fold over each other.
const MAX_BEND: f32 = 0.5;

/// Triangles that are ready to collide with, from either side. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct TriangleMesh(pub(crate) Arc<Collider>);

/// How a mesh's triangles are joined.
#[derive(Debug, Default)]
pub(crate) struct MeshTopology {
    vertices: Vec<Vec3>,
    /// The indices of each triangle's vertices, by [`PartId`].
    triangles: Vec<[u32; 3]>,
    /// The far end of every edge that leaves each vertex in turn, sorted.
    neighbours: Vec<u32>,
    /// For each vertex, the index at which its neighbours start. One more index ends the last vertex's.
    first_neighbours: Vec<u32>,
    /// See [`Self::bend_sine`].
    bend_sines: Vec<f32>,
}

impl TriangleMesh {
    /// Builds a mesh. Vertices at the same position are welded, and triangles with no area are left out.
    pub fn new(triangles: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Result<Self, String> {
        let mut topology = MeshTopology::default();
        let mut vertex_indices = HashMap::new();
        let mut parts = Vec::new();
        let mut edges = Vec::new();

        for triangle in triangles {
            let [a, b, c] = triangle.map(Vec3::from);
            let double_area = (b - a).cross(c - a).length();
            if !double_area.is_finite() {
                return Err("the mesh has a corner that is not a finite position".to_owned());
            }
            if double_area <= DEGENERATE_AREA_SHARE * (b - a).length_squared().max((c - a).length_squared()) {
                continue;
            }

            // Weld vertices by their bits. Adding zero turns -0 into 0, so that those two match.
            let mut indices = [0; 3];
            for (index, vertex) in indices.iter_mut().zip(triangle) {
                let bits = vertex.map(|coordinate| (coordinate + 0.0).to_bits());
                let unused_index = topology.vertices.len() as u32;
                *index = *vertex_indices.entry(bits).or_insert(unused_index);
                if *index == unused_index {
                    topology.vertices.push(vertex.into());
                }
            }
            let [i, j, k] = indices;
            topology.triangles.push(indices);
            edges.extend([[i, j], [j, i], [j, k], [k, j], [k, i], [i, k]]);

            parts.push(ColliderPart {
                convex: Convex::Triangle(LocalTriangle::new(b - a, c - a)),
                position: a,
                rotation: None,
            });
        }
        if parts.is_empty() {
            return Err("the mesh has no triangles".to_owned());
        }

        topology.set_edges(edges);
        topology.measure_bends();
        let mut collider = Collider::from_parts(parts);
        collider.topology = Some(Arc::new(topology));
        Ok(Self(Arc::new(collider)))
    }

    /// The mesh grown about its origin by a factor. The two share their triangles.
    #[doc(hidden)]
    pub fn scaled(&self, factor: f32) -> Result<Self, String> {
        let radius = self.0.bounding_radius * factor;
        if factor > 0.0 && (radius * radius).is_finite() {
            Ok(Self(Arc::new(self.0.scaled(factor))))
        } else {
            Err(format!("the mesh cannot be scaled by {factor}"))
        }
    }
}

impl MeshTopology {
    /// Takes every edge in both directions, in any order. Each vertex has some.
    fn set_edges(&mut self, mut edges: Vec<[u32; 2]>) {
        edges.sort_unstable();
        edges.dedup();
        self.neighbours = edges.iter().map(|&[_, to]| to).collect();

        let mut end = 0;
        self.first_neighbours = vec![end];
        for of_one_vertex in edges.chunk_by(|a, b| a[0] == b[0]) {
            end += of_one_vertex.len() as u32;
            self.first_neighbours.push(end);
        }
    }

    /// Bounds how far the surface around each triangle bends away from it.
    fn measure_bends(&mut self) {
        // List each triangle's edges, with the vertex across from each.
        let sides_of = |&[i, j, k]: &[u32; 3]| [(i, j, k), (j, k, i), (k, i, j)];
        let sides = self.triangles.iter().flat_map(sides_of);
        let mut sides: Vec<_> = sides
            .map(|(from, to, far)| ([from.min(to), from.max(to)], far))
            .collect();
        sides.sort_unstable();

        // The way from one triangle round a vertex to another crosses at most half of the folds at that vertex.
        let mut bends = vec![BEND_MARGIN; self.vertices.len()];
        for of_one_edge in sides.chunk_by(|a, b| a.0 == b.0) {
            let edge = of_one_edge[0].0;
            let fold = match *of_one_edge {
                [(_, left), (_, right)] => self.fold_angle(edge, [left, right]),
                _ => PI,
            };
            for vertex in edge {
                bends[vertex as usize] += 0.5 * fold;
            }
        }

        let bend_sine = |triangle: &[u32; 3]| {
            let bend = triangle
                .iter()
                .map(|&vertex| bends[vertex as usize])
                .fold(0.0, f32::max);
            sin(if bend <= MAX_BEND { bend } else { FRAC_PI_2 })
        };
        self.bend_sines = self.triangles.iter().map(bend_sine).collect();
    }

    /// The angle between the two triangles on an edge, given their far vertices. It is 0 where they lie flat.
    fn fold_angle(&self, edge: [u32; 2], far: [u32; 2]) -> f32 {
        let [from, to] = edge.map(|vertex| self.vertices[vertex as usize]);
        let normals = far.map(|vertex| (to - from).cross(self.vertices[vertex as usize] - from).normalized());
        match normals {
            [Some(left), Some(right)] => atan2(left.cross(right).length(), -left.dot(right)),
            _ => PI,
        }
    }

    /// A contact with an edge or a vertex of a triangle is internal if the sine of its angle to the triangle's normal
    /// is above this. It is small on smooth ground, and 1 at a sharp edge or at the rim of the mesh.
    #[inline]
    pub fn bend_sine(&self, PartId(part): PartId) -> f32 {
        self.bend_sines[part as usize]
    }

    /// Whether a contact is on an internal edge or vertex of a triangle: one that nothing could really touch from the
    /// unit direction `outward`, because a neighbouring triangle would be in the way. The point and the direction are
    /// in the mesh's own frame, in which its vertices are multiplied by `scale`.
    pub fn is_internal(&self, PartId(part): PartId, scale: f32, point: Vec3, outward: Vec3) -> bool {
        let triangle = self.triangles[part as usize];
        let position = |vertex: u32| self.vertices[vertex as usize] * scale;
        let rises = |step: Vec3| step.dot(outward) > MIN_RISE_SINE * step.length();

        // At a vertex, any edge that leaves it can be in the way.
        let is_at_point = |vertex: &u32| (position(*vertex) - point).length() < ON_FEATURE_DISTANCE;
        if let Some(vertex) = triangle.into_iter().find(is_at_point) {
            let mut neighbours = self.neighbours(vertex).iter();
            return neighbours.any(|&neighbour| rises(position(neighbour) - position(vertex)));
        }

        // On an edge, the far vertex of any other triangle on that edge can be.
        (0..3).any(|edge| {
            let from = triangle[edge];
            let to = triangle[(edge + 1) % 3];
            let along = (position(to) - position(from)).normalized().unwrap_or(Vec3::ZERO);
            let offset_from_edge = |point: Vec3| along.cross(point - position(from)).cross(along);

            let is_on_edge = offset_from_edge(point).length() < ON_FEATURE_DISTANCE;
            let is_far_vertex =
                |vertex: &&u32| !triangle.contains(vertex) && self.neighbours(to).binary_search(vertex).is_ok();
            let far_vertices = || self.neighbours(from).iter().filter(is_far_vertex);
            is_on_edge && far_vertices().any(|&vertex| rises(offset_from_edge(position(vertex))))
        })
    }

    /// The vertices that share an edge with one.
    #[inline]
    fn neighbours(&self, vertex: u32) -> &[u32] {
        let first = self.first_neighbours[vertex as usize];
        let end = self.first_neighbours[vertex as usize + 1];
        &self.neighbours[first as usize..end as usize]
    }
}
