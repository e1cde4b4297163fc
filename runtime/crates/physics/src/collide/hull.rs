//! The convex hull of a set of points, with its faces and mass properties.

use std::collections::HashSet;

use feelwright_math::{Mat3, Vec3, atan2, vec3};

use super::convex::{MassProperties, support_index};
use super::double::{DVec3, to_f32, to_f64};
use super::manifold::MAX_FACE_VERTICES;
use super::polytope::{Facet, Polytope, complete_tetrahedron};

/// Every support query visits every vertex, so this bounds the cost of a collision.
const MAX_VERTICES: usize = 256;
/// Building visits every point for each facet, so this bounds the cost of loading.
const MAX_INPUT_POINTS: usize = 4096;

// The tolerances below were chosen by trial.
/// A point is on a facet if it is nearer than this share of the hull's size. It is well above the rounding of `f32`.
const COPLANAR_SHARE: f64 = 1e-5;
/// A new vertex replaces the facets that it is in front of by this share of the coplanar distance.
const VISIBILITY_SHARE: f64 = 1e-6;
/// This is added to each search direction. It breaks ties in favour of a true vertex, and never the middle of an edge.
const TIE_BREAK: DVec3 = vec3(3.1e-7, 1.7e-7, 2.3e-7);
/// Facets whose normals differ by less than this, about 0.1°, are merged into one face.
const SAME_NORMAL_DISTANCE: f32 = 2e-3;
/// A face lies flat if the cosine between its normal and a direction is above this, which is within about 0.25°.
const FLAT_COSINE: f32 = 0.99999;

type HullPolytope = Polytope<MAX_VERTICES, { 2 * MAX_VERTICES }>;

/// A convex polyhedron whose origin is its centre of mass.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hull {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    mass_properties: MassProperties,
}

/// A flat side of a hull.
#[derive(Clone, Debug, PartialEq)]
struct Face {
    normal: Vec3,
    /// Indices of the hull's vertices, anticlockwise seen from outside.
    vertices: Vec<u16>,
}

impl Hull {
    /// Returns the hull, and where its centre of mass is in the frame of the points.
    pub(super) fn new(points: &[[f32; 3]]) -> Result<(Self, Vec3), String> {
        let points: Vec<DVec3> = points.iter().map(|&point| to_f64(point.into())).collect();
        let polytope = wrap_points(&points)?;
        let triangles_from = |origin: DVec3| {
            let vertices = polytope.vertices();
            let relative = move |facet: &Facet| facet.vertices.map(|index| vertices[usize::from(index)] - origin);
            polytope.facets().iter().map(relative)
        };

        // Each facet forms a tetrahedron with one vertex, of volume a × b · c / 6 and centroid (a + b + c) / 4.
        let apex = polytope.vertices()[0];
        let mut volume = 0.0;
        let mut first_moment = DVec3::default();
        for [a, b, c] in triangles_from(apex) {
            let part_volume = a.cross(b).dot(c) / 6.0;
            volume += part_volume;
            first_moment += (a + b + c) * (part_volume / 4.0);
        }
        let centre = apex + first_moment * (1.0 / volume);

        // About the vertex at its origin, a tetrahedron has the inertia of a twentieth of its mass at each of a, b, c
        // and a + b + c.
        let mut inertia = Mat3::default();
        for triangle in triangles_from(centre) {
            let [a, b, c] = triangle.map(to_f32);
            let point_mass = Vec3::splat(a.cross(b).dot(c) / 120.0);
            for point in [a, b, c, a + b + c] {
                inertia = inertia + point_inertia(point).scaled(point_mass);
            }
        }

        let vertices: Vec<Vec3> = polytope
            .vertices()
            .iter()
            .map(|&vertex| to_f32(vertex - centre))
            .collect();
        let hull = Self {
            faces: merge_facets(polytope.facets(), &vertices),
            vertices,
            mass_properties: MassProperties {
                volume: volume as f32,
                inertia,
            },
        };
        Ok((hull, to_f32(centre)))
    }

    #[inline]
    pub(super) fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    pub(super) fn mass_properties(&self) -> MassProperties {
        self.mass_properties
    }

    /// The vertices of each face, anticlockwise seen from outside.
    pub fn polygons(&self) -> impl Iterator<Item = impl Iterator<Item = Vec3>> {
        let vertex = |index: &u16| self.vertices[usize::from(*index)];
        self.faces.iter().map(move |face| face.vertices.iter().map(vertex))
    }

    /// Returns the vertices and the normal of the face that looks most nearly along a direction, among those that
    /// meet at the support vertex. A face with too many vertices gives an even spread of them.
    pub(super) fn support_face(&self, direction: Vec3) -> (impl Iterator<Item = Vec3>, Vec3) {
        // Looking only at the faces around the support vertex ensures that the face holds the deepest point.
        let support = support_index(&self.vertices, direction) as u16;
        let faces_at_support = self.faces.iter().filter_map(|face| {
            let support_corner = face.vertices.iter().position(|index| *index == support)?;
            Some((face, support_corner))
        });
        let cosine = |face: &Face| face.normal.dot(direction);
        let (face, support_corner) = faces_at_support
            .max_by(|(a, _), (b, _)| cosine(a).total_cmp(&cosine(b)))
            .unwrap_or((&self.faces[0], 0));

        // The spread starts at the support vertex, so that it has the deepest point. When the face lies flat, rounding
        // picks that vertex, and the spread must not change with it.
        let start = if cosine(face) > FLAT_COSINE { 0 } else { support_corner };
        let total = face.vertices.len();
        let count = total.min(MAX_FACE_VERTICES);
        let spread = (0..count).map(move |step| face.vertices[(start + step * total / count) % total]);
        (spread.map(|index| self.vertices[usize::from(index)]), face.normal)
    }
}

/// The inertia tensor about the origin of a unit mass at a point: `|p|² I - p pᵀ`.
pub(super) fn point_inertia(point: Vec3) -> Mat3 {
    Mat3::cross(point) * Mat3::cross(-point)
}

/// Builds the hull in the manner of Quickhull: starting from a tetrahedron, each facet takes in the point that is
/// furthest in front of it, until none has any.
fn wrap_points(points: &[DVec3]) -> Result<HullPolytope, String> {
    let count = points.len();
    if !(4..=MAX_INPUT_POINTS).contains(&count) {
        return Err(format!(
            "a hull needs from 4 to {MAX_INPUT_POINTS} points, and this has {count}"
        ));
    }

    // The tolerance scales with the hull, so that a pebble and a cliff are treated alike.
    let distances_squared = points.iter().map(|&point| (point - points[0]).length_squared());
    let size = distances_squared.fold(0.0, f64::max).sqrt();
    let coplanar_distance = COPLANAR_SHARE * size;
    let support = |direction: DVec3| {
        let height = |point: &DVec3| point.dot(direction + TIE_BREAK);
        let furthest = points.iter().max_by(|a, b| height(a).total_cmp(&height(b)));
        furthest.copied().unwrap_or_default()
    };

    // The first tetrahedron is made of extreme points, so they are all vertices of the hull.
    let mut simplex = [support(TIE_BREAK)].into_iter().collect();
    complete_tetrahedron(&mut simplex, |point| *point, support, coplanar_distance)
        .map_err(|_| "a hull's points must not all lie in one plane")?;
    let mut polytope = HullPolytope::new([0, 1, 2, 3].map(|index| simplex[index]));

    // Adding a vertex reorders the facets, so those that have been checked are remembered by their vertices.
    let mut checked = HashSet::new();
    while let Some(&facet) = polytope
        .facets()
        .iter()
        .find(|facet| !checked.contains(&facet.vertices))
    {
        checked.insert(facet.vertices);
        let point = support(facet.normal);
        if facet.signed_distance(point) > coplanar_distance {
            if polytope.is_full() {
                return Err(format!(
                    "a hull can have at most {MAX_VERTICES} corners; give it fewer points"
                ));
            }
            polytope.add_vertex(point, VISIBILITY_SHARE * coplanar_distance);
        }
    }
    Ok(polytope)
}

/// Merges the triangles that share a plane into polygons.
fn merge_facets(facets: &[Facet], vertices: &[Vec3]) -> Vec<Face> {
    // On a convex solid, facets with the same normal are in the same plane.
    let mut faces: Vec<Face> = Vec::new();
    for facet in facets {
        let normal = to_f32(facet.normal);
        let is_coplanar = |face: &&mut Face| (face.normal - normal).length() < SAME_NORMAL_DISTANCE;
        match faces.iter_mut().find(is_coplanar) {
            Some(face) => face.vertices.extend(facet.vertices),
            None => faces.push(Face {
                normal,
                vertices: facet.vertices.into(),
            }),
        }
    }

    // List each face's vertices once, in order of their angle about its centroid.
    let position = |index: &u16| vertices[usize::from(*index)];
    for face in &mut faces {
        face.vertices.sort_unstable();
        face.vertices.dedup();

        let sum = face
            .vertices
            .iter()
            .fold(Vec3::ZERO, |sum, index| sum + position(index));
        let centroid = sum * (1.0 / face.vertices.len() as f32);
        let right = face.normal.perpendicular();
        let up = face.normal.cross(right);
        let angle = |index: &u16| {
            let offset = position(index) - centroid;
            atan2(offset.dot(up), offset.dot(right))
        };
        face.vertices.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    }
    faces
}
