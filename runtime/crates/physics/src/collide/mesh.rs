//! Triangle meshes, and which of their edges can really be hit.

use std::collections::HashMap;
use std::sync::Arc;

use feelwright_math::Vec3;

use super::collider::Piece;
use super::{Collider, Convex, PartId};

/// Triangles that are ready to collide with, from either side. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct TriangleMesh(pub(crate) Arc<Collider>);

/// How a mesh's triangles are joined.
#[derive(Debug, Default)]
pub(crate) struct Topology {
    corners: Vec<Vec3>,
    /// By part.
    triangles: Vec<[u32; 3]>,
    /// Both ways round, in order.
    edges: Vec<[u32; 2]>,
}

impl TriangleMesh {
    /// Corners at the same place are joined, and triangles with no area are left out.
    pub fn new(triangles: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Result<Self, String> {
        let (mut topology, mut places, mut parts) = (Topology::default(), HashMap::new(), Vec::new());
        for corners @ [a, b, c] in triangles.into_iter().map(|corners| corners.map(Vec3::from)) {
            let area = (b - a).cross(c - a).length();
            if !area.is_finite() {
                return Err("the mesh has a corner that is not a finite position".to_owned());
            }
            if area <= 1e-6 * (b - a).length_squared().max((c - a).length_squared()) {
                continue;
            }
            let joined @ [i, j, k] = corners.map(|corner| {
                *places
                    .entry(<[f32; 3]>::from(corner).map(|part| (part + 0.0).to_bits()))
                    .or_insert_with(|| {
                        topology.corners.push(corner);
                        topology.corners.len() as u32 - 1
                    })
            });
            topology.triangles.push(joined);
            topology.edges.extend([[i, j], [j, i], [j, k], [k, j], [k, i], [i, k]]);
            parts.push(Piece {
                convex: Convex::Triangle(corners.map(|corner| corner - a)),
                position: a,
                rotation: None,
            });
        }
        if parts.is_empty() {
            return Err("the mesh has no triangles".to_owned());
        }
        topology.edges.sort_unstable();
        topology.edges.dedup();
        let mut collider = Collider::of_parts(parts);
        collider.topology = Some(topology);
        Ok(Self(Arc::new(collider)))
    }
}

impl Topology {
    fn neighbours(&self, corner: u32) -> impl Iterator<Item = u32> {
        let first = self.edges.partition_point(|edge| edge[0] < corner);
        self.edges[first..]
            .iter()
            .take_while(move |edge| edge[0] == corner)
            .map(|edge| edge[1])
    }

    /// Whether another triangle is in the way of anything that would touch this one at a point, from a unit
    /// direction. Both are in the mesh's own frame.
    pub fn hides(&self, PartId(part): PartId, point: Vec3, outward: Vec3) -> bool {
        const NEAR: f32 = 1e-3;
        let (triangle, at) = (self.triangles[part as usize], |corner: u32| {
            self.corners[corner as usize]
        });
        let rises = |step: Vec3| step.dot(outward) > 1e-3 * step.length();
        if let Some(corner) = triangle
            .into_iter()
            .find(|corner| (at(*corner) - point).length() < NEAR)
        {
            return self.neighbours(corner).any(|next| rises(at(next) - at(corner)));
        }
        (0..3)
            .map(|side| (triangle[side], triangle[(side + 1) % 3]))
            .any(|(from, to)| {
                let along = (at(to) - at(from)).normalized().unwrap_or(Vec3::ZERO);
                let aside = |point: Vec3| along.cross(point - at(from)).cross(along);
                let mut wings = self
                    .neighbours(from)
                    .filter(|wing| self.edges.binary_search(&[to, *wing]).is_ok());
                aside(point).length() < NEAR && wings.any(|wing| !triangle.contains(&wing) && rises(aside(at(wing))))
            })
    }
}
