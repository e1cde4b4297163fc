//! Colours the mesh, cutting its triangles along each border so that the borders are crisp.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::livery::{Patch, Tone, patches};
use crate::mesh::{Field, Mesh, Triangle, Vertex, VertexId, edges};
use crate::skeleton::Joint;
use crate::weights::Weights;

/// Metres that a cut runs past its patch. An edge's length, so that it reaches the corners.
const OVERRUN: f64 = 0.02;

pub struct SkinVertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub tone: Tone,
    pub influences: [(Joint, u16); 4],
}

/// The finished mesh. A vertex on a border appears once for each tone.
#[derive(Default)]
pub struct Figure {
    pub vertices: Vec<SkinVertex>,
    pub triangles: Vec<Triangle>,
}

pub fn paint(mut mesh: Mesh, mut weights: Vec<Weights>) -> Figure {
    let patches = patches();
    for patch in &patches {
        // Mirrored borders meet in a corner on the centre line.
        cut(&mut mesh, &mut weights, patch, &|point| point.x);
        for bound in &patch.bounds {
            cut(&mut mesh, &mut weights, patch, &|point| bound.outside(point));
        }
    }

    let mut figure = Figure::default();
    let mut copies = BTreeMap::new();
    for triangle in &mesh.triangles {
        let centre = triangle.iter().map(|&id| mesh[id].position).sum::<DVec3>() / 3.0;
        let top = patches.iter().rfind(|patch| patch.outside(centre) < 0.0);
        let tone = top.map_or(Tone::Shell, |patch| patch.tone);
        figure.triangles.push(triangle.map(|id| {
            *copies.entry((id, tone)).or_insert_with(|| {
                let Vertex { position, normal } = mesh[id];
                let influences = weights[id.index()].strongest();
                figure.vertices.push(SkinVertex {
                    position,
                    normal,
                    tone,
                    influences,
                });
                VertexId::new(figure.vertices.len() - 1)
            })
        }));
    }
    figure
}

/// Splits the edges that cross the zero of `border` near `patch`.
fn cut(mesh: &mut Mesh, weights: &mut Vec<Weights>, patch: &Patch, border: Field) {
    let values: Vec<_> = mesh.vertices.iter().map(|vertex| border(vertex.position)).collect();
    let mut splits = BTreeMap::new();
    for (a, b) in mesh.edges().collect::<Vec<_>>() {
        let (from, to) = (values[a.index()], values[b.index()]);
        // A vertex all but on the border serves as it is, and saves a sliver.
        if from * to >= 0.0 || from.abs().min(to.abs()) < 1e-4 {
            continue;
        }
        let t = from / (from - to);
        let position = mesh[a].position.lerp(mesh[b].position, t);
        if patch.outside(position) < OVERRUN {
            let normal = mesh[a].normal.lerp(mesh[b].normal, t).normalize();
            weights.push(weights[a.index()].lerp(&weights[b.index()], t));
            splits.insert((a, b), mesh.add(Vertex { position, normal }));
        }
    }

    let mut pending = std::mem::take(&mut mesh.triangles);
    pending.reverse();
    while let Some(triangle) = pending.pop() {
        let split = edges(triangle).into_iter().enumerate().find_map(|(i, (a, b))| {
            let (middle, apex) = (*splits.get(&(a.min(b), a.max(b)))?, triangle[(i + 2) % 3]);
            Some([[a, middle, apex], [middle, b, apex]])
        });
        match split {
            Some(halves) => pending.extend(halves),
            None => mesh.triangles.push(triangle),
        }
    }
}
