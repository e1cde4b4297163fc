//! Gives the mesh its vertex colours, cutting its triangles along each border so that the borders are crisp.

use std::collections::BTreeMap;

use glam::DVec3;

use super::colour_scheme::{Colour, Patch, patches};
use super::weights::JointWeights;
use super::{Figure, SkinnedVertex};
use crate::mesh::{DistanceField, Edge, Mesh, Triangle, Vertex, VertexId};

/// How far a cut runs past its patch, in metres. It is an edge's length, so that the cut reaches the patch's corners.
const CUT_OVERRUN: f64 = 0.02;
/// A vertex within this many metres of a border counts as on it, which saves a sliver triangle. Chosen by trial.
const ON_BORDER_TOLERANCE: f64 = 1e-4;

/// Paints the colour scheme on `mesh`. `weights` has an entry for each of its vertices.
pub fn paint(mut mesh: Mesh, mut weights: Vec<JointWeights>) -> Figure {
    let patches = patches();
    for patch in &patches {
        // Mirrored borders meet in a corner on the centre line, so cut along that too.
        cut(&mut mesh, &mut weights, patch, &|point| point.x);
        for border in &patch.borders {
            cut(&mut mesh, &mut weights, patch, &|point| border.distance(point));
        }
    }
    colour_triangles(&mesh, &weights, &patches)
}

/// Gives each triangle the colour at its centre, with a copy of each vertex for every colour that meets there.
fn colour_triangles(mesh: &Mesh, weights: &[JointWeights], patches: &[Patch]) -> Figure {
    let mut figure = Figure::default();
    let mut copies = BTreeMap::new();
    for mut triangle in mesh.triangles.iter().copied() {
        let centre = triangle.iter().map(|&id| mesh[id].position).sum::<DVec3>() / 3.0;
        let topmost = patches.iter().rfind(|patch| patch.distance(centre) < 0.0);
        let colour = topmost.map_or(Colour::Base, |patch| patch.colour);

        // Point each corner at its vertex's copy in this colour, making the copy if this is its first use.
        for corner in &mut triangle {
            let source = *corner;
            let next_id = VertexId::new(figure.vertices.len());
            *corner = *copies.entry((source, colour)).or_insert(next_id);
            if *corner == next_id {
                figure.vertices.push(SkinnedVertex {
                    position: mesh[source].position,
                    normal: mesh[source].normal,
                    colour,
                    influences: weights[source.index()].strongest_influences(),
                });
            }
        }
        figure.triangles.push(triangle);
    }
    figure
}

/// Cuts the triangles in and near `patch` along the line where `border` is zero.
fn cut(mesh: &mut Mesh, weights: &mut Vec<JointWeights>, patch: &Patch, border: DistanceField) {
    let crossings = add_crossing_vertices(mesh, weights, patch, border);

    // A half may have another crossed edge, so the halves go back on the stack. It is reversed to keep the order.
    let mut pending = std::mem::take(&mut mesh.triangles);
    pending.reverse();
    while let Some(triangle) = pending.pop() {
        match split_triangle(triangle, &crossings) {
            Some(halves) => pending.extend(halves),
            None => mesh.triangles.push(triangle),
        }
    }
}

/// Adds a vertex wherever an edge near `patch` crosses `border`. Returns the new vertices by their edges.
fn add_crossing_vertices(
    mesh: &mut Mesh,
    weights: &mut Vec<JointWeights>,
    patch: &Patch,
    border: DistanceField,
) -> BTreeMap<Edge, VertexId> {
    let distances: Vec<_> = mesh.vertices.iter().map(|vertex| border(vertex.position)).collect();
    let edges: Vec<_> = mesh.edges().collect();

    let mut crossings = BTreeMap::new();
    for [a, b] in edges {
        let distance_a = distances[a.index()];
        let distance_b = distances[b.index()];
        let ends_on_same_side = distance_a * distance_b >= 0.0;
        let ends_on_border = distance_a.abs().min(distance_b.abs()) < ON_BORDER_TOLERANCE;
        if ends_on_same_side || ends_on_border {
            continue;
        }

        // A border's surface runs on through the whole figure, but only the part around its patch needs cutting.
        let fraction = distance_a / (distance_a - distance_b);
        let position = mesh[a].position.lerp(mesh[b].position, fraction);
        if patch.distance(position) < CUT_OVERRUN {
            let normal = mesh[a].normal.lerp(mesh[b].normal, fraction).normalize();
            let crossing = mesh.add_vertex(Vertex { position, normal });
            weights.push(weights[a.index()].lerp(&weights[b.index()], fraction));
            crossings.insert([a, b], crossing);
        }
    }
    crossings
}

/// Splits a triangle in two at the first of its edges that has a crossing, if any has.
fn split_triangle([a, b, c]: Triangle, crossings: &BTreeMap<Edge, VertexId>) -> Option<[Triangle; 2]> {
    for [start, end, opposite] in [[a, b, c], [b, c, a], [c, a, b]] {
        if let Some(&crossing) = crossings.get(&[start.min(end), start.max(end)]) {
            return Some([[start, crossing, opposite], [crossing, end, opposite]]);
        }
    }
    None
}
