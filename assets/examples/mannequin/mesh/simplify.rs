//! Decimates a dense closed mesh by edge collapse, keeping its triangles where the surface curves.
//!
//! Edge flips and tangential relaxation then improve the shapes of the triangles that remain. Every vertex that moves
//! is projected back on to the distance field's surface.

use glam::DVec3;

use super::adjacency::Adjacency;
use super::{DistanceField, Edge, Mesh, Triangle, Vertex, VertexId};
use crate::math::smoothstep;

/// Even flat skin counts as curved to this radius, in metres, so that it keeps enough vertices to bend.
/// Chosen by trial.
const MAX_CURVATURE_RADIUS: f64 = 0.05;
/// The [`normal_alignment`] that an edit may not fall below: the cosine of about 45°. Chosen by trial.
const MIN_ALIGNMENT: f64 = 0.7;
/// How many rounds of flipping and relaxing follow the decimation. Chosen by trial.
const REMESH_ROUNDS: u32 = 6;
/// The share of the way to its neighbours' weighted centre that a vertex moves in one round. Chosen by trial.
const RELAXATION_RATE: f64 = 0.5;

/// Reduces `mesh`, which lies on the surface of `field`, to at most `max_triangles`.
pub fn simplify(mesh: &mut Mesh, field: DistanceField, max_triangles: usize) {
    while mesh.triangles.len() > max_triangles {
        // Each collapse removes two triangles.
        let count_before = mesh.triangles.len();
        collapse_edges(mesh, field, (count_before - max_triangles).div_ceil(2));
        assert!(mesh.triangles.len() < count_before, "no edge is left to collapse");
    }
    remove_unused_vertices(mesh);

    for _ in 0..REMESH_ROUNDS {
        flip_edges(mesh);
        relax_vertices(mesh, field);
    }
}

/// A measure of how far an edge sags below the surface.
///
/// A chord of length L sags by L² / 8r on a circle of radius r, and the normals at its ends differ by L / r. So the sag
/// is proportional to the length times the difference of the normals.
fn edge_cost(a: Vertex, b: Vertex) -> f64 {
    let length = a.position.distance(b.position);
    // The head counts three times over: it draws the eye, and the visor's outline needs short edges.
    let importance = 1.0 + 2.0 * smoothstep(1.5, 1.65, a.position.y.min(b.position.y));
    importance * length * (a.normal.distance(b.normal) + length / MAX_CURVATURE_RADIUS)
}

/// The cosine of the widest angle between a triangle's face normal and its vertex normals.
fn normal_alignment([a, b, c]: [Vertex; 3]) -> f64 {
    let normal = (b.position - a.position)
        .cross(c.position - a.position)
        .normalize_or_zero();
    normal.dot(a.normal).min(normal.dot(b.normal)).min(normal.dot(c.normal))
}

/// The worst [`normal_alignment`] among the triangles that join `centre` to each edge of a ring.
fn ring_alignment<'a>(mesh: &Mesh, centre: Vertex, ring: impl IntoIterator<Item = &'a Edge>) -> f64 {
    ring.into_iter()
        .map(|&[b, c]| normal_alignment([centre, mesh[b], mesh[c]]))
        .fold(1.0, f64::min)
}

/// Whether an edit folds nothing over. Triangles that were poorly aligned already must only get no worse.
fn avoids_fold_over(alignment_before: f64, alignment_after: f64) -> bool {
    alignment_after >= alignment_before.min(MIN_ALIGNMENT)
}

/// Collapses up to `max_collapses` of the cheapest edges, no two of which share a vertex.
fn collapse_edges(mesh: &mut Mesh, field: DistanceField, max_collapses: usize) {
    let mut adjacency = Adjacency::new(mesh);
    let mut moved = vec![false; mesh.vertices.len()];
    let mut collapses = 0;
    for [a, b] in cheapest_edges(mesh) {
        if collapses == max_collapses {
            break;
        }
        // An edge's cost is out of date once either end has moved, so it waits for the next pass.
        if moved[a.index()] || moved[b.index()] {
            continue;
        }
        let Some(merged) = collapsed_vertex(mesh, &adjacency, field, [a, b]) else {
            continue;
        };

        // Hand the triangles of `b` to `a`. The two that have both corners disappear.
        for [c, d] in adjacency.ring(b).to_vec() {
            adjacency.remove([b, c, d]);
            if c != a && d != a {
                adjacency.insert([a, c, d]);
            }
        }
        mesh.vertices[a.index()] = merged;
        moved[a.index()] = true;
        moved[b.index()] = true;
        collapses += 1;
    }
    mesh.triangles = adjacency.to_triangles();
}

/// The cheapest third of the edges, cheapest first. A pass that went further would reach edges that are worth keeping.
fn cheapest_edges(mesh: &Mesh) -> Vec<Edge> {
    let mut by_cost: Vec<_> = mesh
        .edges()
        .map(|[a, b]| (edge_cost(mesh[a], mesh[b]), [a, b]))
        .collect();
    by_cost.sort_by(|(left_cost, _), (right_cost, _)| left_cost.total_cmp(right_cost));
    by_cost.truncate(by_cost.len() / 3);
    by_cost.into_iter().map(|(_, edge)| edge).collect()
}

/// The vertex that an edge would collapse to, or `None` if the collapse would damage the mesh.
fn collapsed_vertex(mesh: &Mesh, adjacency: &Adjacency, field: DistanceField, [a, b]: Edge) -> Option<Vertex> {
    // The link condition: with any third neighbour in common, the collapse would pinch the surface.
    let shared_neighbours = adjacency
        .neighbours(a)
        .filter(|&neighbour| adjacency.has_edge(b, neighbour));
    if shared_neighbours.count() != 2 {
        return None;
    }

    // Only the triangles that survive can fold over, so leave out the two on the edge itself.
    let surviving = |end, other_end| {
        adjacency
            .ring(end)
            .iter()
            .filter(move |edge| !edge.contains(&other_end))
    };
    let alignment = |vertex_a, vertex_b| {
        let around_a = ring_alignment(mesh, vertex_a, surviving(a, b));
        let around_b = ring_alignment(mesh, vertex_b, surviving(b, a));
        around_a.min(around_b)
    };
    let merged = Vertex::project(field, mesh[a].position.midpoint(mesh[b].position));
    if avoids_fold_over(alignment(mesh[a], mesh[b]), alignment(merged, merged)) {
        Some(merged)
    } else {
        None
    }
}

/// Gives each pair of adjacent triangles the cheaper of its two diagonals.
fn flip_edges(mesh: &mut Mesh) {
    let pair_alignment = |pair: [Triangle; 2]| {
        let [first, second] = pair.map(|triangle| normal_alignment(triangle.map(|id| mesh[id])));
        first.min(second)
    };

    let mut adjacency = Adjacency::new(mesh);
    for [a, b] in mesh.edges() {
        // The other diagonal joins the corners on either side of this edge.
        let (Some(c), Some(d)) = (adjacency.third_corner(a, b), adjacency.third_corner(b, a)) else {
            continue;
        };
        let current = [[a, b, c], [b, a, d]];
        let flipped = [[c, a, d], [d, b, c]];

        let should_flip = !adjacency.has_edge(c, d)
            && edge_cost(mesh[c], mesh[d]) < edge_cost(mesh[a], mesh[b])
            && avoids_fold_over(pair_alignment(current), pair_alignment(flipped));
        if should_flip {
            for triangle in current {
                adjacency.remove(triangle);
            }
            for triangle in flipped {
                adjacency.insert(triangle);
            }
        }
    }
    mesh.triangles = adjacency.to_triangles();
}

/// Slides each vertex over the surface to even out the cost of its edges, by weighted Laplacian smoothing.
fn relax_vertices(mesh: &mut Mesh, field: DistanceField) {
    let adjacency = Adjacency::new(mesh);
    for id in (0..mesh.vertices.len()).map(VertexId::new) {
        // Each neighbour pulls in proportion to the cost of its edge, so costly edges get shorter.
        let vertex = mesh[id];
        let mut pull = DVec3::ZERO;
        let mut total_weight = 0.0;
        for neighbour in adjacency.neighbours(id) {
            let weight = edge_cost(vertex, mesh[neighbour]);
            pull += (mesh[neighbour].position - vertex.position) * weight;
            total_weight += weight;
        }

        // Move in the tangent plane, then take two Newton steps back to the surface.
        let slide = (pull / total_weight).reject_from_normalized(vertex.normal) * RELAXATION_RATE;
        let first_step = Vertex::project(field, vertex.position + slide);
        let relaxed = Vertex::project(field, first_step.position);

        let ring = adjacency.ring(id);
        if avoids_fold_over(ring_alignment(mesh, vertex, ring), ring_alignment(mesh, relaxed, ring)) {
            mesh.vertices[id.index()] = relaxed;
        }
    }
}

/// Drops the vertices that no triangle uses, and numbers the rest in order of first use.
fn remove_unused_vertices(mesh: &mut Mesh) {
    let old = std::mem::take(mesh);
    let mut new_ids = vec![None; old.vertices.len()];
    for mut triangle in old.triangles.iter().copied() {
        for id in &mut triangle {
            *id = *new_ids[id.index()].get_or_insert_with(|| mesh.add_vertex(old[*id]));
        }
        mesh.triangles.push(triangle);
    }
}
