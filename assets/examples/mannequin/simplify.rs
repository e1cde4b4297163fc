//! Thins a dense closed mesh, keeping its triangles where the surface curves.

use glam::DVec3;

use crate::math::ease;
use crate::mesh::{Field, Mesh, Triangle, Vertex, VertexId};

/// Metres. Even flat skin counts as curved to this radius, so it keeps enough vertices to bend.
const FLATTEST: f64 = 0.05;

pub fn simplify(mesh: &mut Mesh, field: Field, triangles: usize) {
    while mesh.triangles.len() > triangles {
        let before = mesh.triangles.len();
        collapse_edges(mesh, field, (before - triangles).div_ceil(2));
        assert!(mesh.triangles.len() < before, "no edge is left to collapse");
    }
    drop_unused_vertices(mesh);
    for _ in 0..6 {
        flip_edges(mesh);
        relax(mesh, field);
    }
}

/// Proportional to how far the edge sags below the surface.
fn cost(a: Vertex, b: Vertex) -> f64 {
    let length = a.position.distance(b.position);
    // The head draws the eye, and the visor's outline needs short edges.
    let attention = 1.0 + 2.0 * ease(1.5, 1.65, a.position.y.min(b.position.y));
    attention * length * (a.normal.distance(b.normal) + length / FLATTEST)
}

/// The worst agreement between a triangle's plane and its vertex normals, as a cosine.
fn facing([a, b, c]: [Vertex; 3]) -> f64 {
    let normal = (b.position - a.position)
        .cross(c.position - a.position)
        .normalize_or_zero();
    normal.dot(a.normal).min(normal.dot(b.normal)).min(normal.dot(c.normal))
}

/// Whether an edit that changes the worst `facing` from `before` to `after` folds nothing over.
fn keeps_facing(before: f64, after: f64) -> bool {
    after >= before.min(0.7)
}

/// The triangles around each vertex, each as its other two corners in winding order.
struct Fans(Vec<Vec<[VertexId; 2]>>);

impl Fans {
    fn new(mesh: &Mesh) -> Self {
        let mut fans = Self(vec![Vec::new(); mesh.vertices.len()]);
        for &triangle in &mesh.triangles {
            fans.insert(triangle);
        }
        fans
    }

    fn around(&self, vertex: VertexId) -> &[[VertexId; 2]] {
        &self.0[vertex.index()]
    }

    /// The third corner of the triangle that runs from `a` to `b`.
    fn apex(&self, a: VertexId, b: VertexId) -> Option<VertexId> {
        self.around(a).iter().find(|rim| rim[0] == b).map(|rim| rim[1])
    }

    fn insert(&mut self, [a, b, c]: Triangle) {
        for (hub, rim) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            self.0[hub.index()].push(rim);
        }
    }

    fn remove(&mut self, [a, b, c]: Triangle) {
        for (hub, rim) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            self.0[hub.index()].retain(|&other| other != rim);
        }
    }

    /// The worst `facing` around `hub` with `placed` in its stead, leaving out the triangles that
    /// touch `except`.
    fn facing(&self, mesh: &Mesh, hub: VertexId, placed: Vertex, except: VertexId) -> f64 {
        let rims = self.around(hub).iter().filter(|rim| !rim.contains(&except));
        rims.map(|&[b, c]| facing([placed, mesh[b], mesh[c]]))
            .fold(1.0, f64::min)
    }

    fn triangles(&self) -> Vec<Triangle> {
        let hubs = (0..self.0.len()).map(VertexId::new);
        hubs.flat_map(|a| self.around(a).iter().map(move |&[b, c]| [a, b, c]))
            .filter(|[a, b, c]| a < b && a < c)
            .collect()
    }
}

/// Collapses up to `limit` of the cheapest edges, no two of which share a vertex.
fn collapse_edges(mesh: &mut Mesh, field: Field, mut limit: usize) {
    let mut fans = Fans::new(mesh);
    let mut queue: Vec<_> = mesh.edges().map(|(a, b)| (cost(mesh[a], mesh[b]), a, b)).collect();
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    queue.truncate(queue.len() / 3);
    let mut moved = vec![false; mesh.vertices.len()];
    for (_, a, b) in queue {
        if limit == 0 {
            break;
        }
        if moved[a.index()] || moved[b.index()] {
            continue;
        }
        // With any third neighbour in common, the collapse would pinch the surface.
        if fans
            .around(a)
            .iter()
            .filter(|rim| fans.apex(b, rim[0]).is_some())
            .count()
            != 2
        {
            continue;
        }
        let merged = Vertex::project(field, mesh[a].position.midpoint(mesh[b].position));
        let worst = |at_a, at_b| fans.facing(mesh, a, at_a, b).min(fans.facing(mesh, b, at_b, a));
        if !keeps_facing(worst(mesh[a], mesh[b]), worst(merged, merged)) {
            continue;
        }
        for [c, d] in fans.around(b).to_vec() {
            fans.remove([b, c, d]);
            if c != a && d != a {
                fans.insert([a, c, d]);
            }
        }
        mesh.vertices[a.index()] = merged;
        moved[a.index()] = true;
        moved[b.index()] = true;
        limit -= 1;
    }
    mesh.triangles = fans.triangles();
}

/// Gives each pair of triangles the cheaper of its two diagonals.
fn flip_edges(mesh: &mut Mesh) {
    let mut fans = Fans::new(mesh);
    for (a, b) in mesh.edges() {
        let (Some(c), Some(d)) = (fans.apex(a, b), fans.apex(b, a)) else {
            continue;
        };
        let (old, new) = ([[a, b, c], [b, a, d]], [[c, a, d], [d, b, c]]);
        let worst = |pair: [Triangle; 2]| {
            let [first, second] = pair.map(|triangle| facing(triangle.map(|id| mesh[id])));
            first.min(second)
        };
        if fans.apex(c, d).is_none()
            && cost(mesh[c], mesh[d]) < cost(mesh[a], mesh[b])
            && keeps_facing(worst(old), worst(new))
        {
            old.into_iter().for_each(|triangle| fans.remove(triangle));
            new.into_iter().for_each(|triangle| fans.insert(triangle));
        }
    }
    mesh.triangles = fans.triangles();
}

/// Slides each vertex over the surface to even out the cost of its edges.
fn relax(mesh: &mut Mesh, field: Field) {
    let fans = Fans::new(mesh);
    for id in (0..mesh.vertices.len()).map(VertexId::new) {
        let vertex = mesh[id];
        let (mut pull, mut total) = (DVec3::ZERO, 0.0);
        for &[neighbour, _] in fans.around(id) {
            let weight = cost(vertex, mesh[neighbour]);
            pull += (mesh[neighbour].position - vertex.position) * weight;
            total += weight;
        }
        let slide = (pull / total).reject_from_normalized(vertex.normal) * 0.5;
        let near = Vertex::project(field, vertex.position + slide);
        let slid = Vertex::project(field, near.position);
        if keeps_facing(fans.facing(mesh, id, vertex, id), fans.facing(mesh, id, slid, id)) {
            mesh.vertices[id.index()] = slid;
        }
    }
}

fn drop_unused_vertices(mesh: &mut Mesh) {
    let old = std::mem::take(mesh);
    let mut renamed = vec![None; old.vertices.len()];
    for triangle in &old.triangles {
        let triangle = triangle.map(|id| *renamed[id.index()].get_or_insert_with(|| mesh.add(old[id])));
        mesh.triangles.push(triangle);
    }
}
