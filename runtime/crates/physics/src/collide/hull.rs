//! The convex hull of some points.

use feelwright_math::{Mat3, Vec3, atan2};

use super::convex::furthest;
use super::manifold::MOST_FACE_CORNERS;
use super::polytope::{Exact, Facet, Polytope, inflate, narrow, widen};

const MOST_CORNERS: usize = 256;
const MOST_POINTS: usize = 4096;

/// Its centre of mass is its origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hull {
    pub corners: Vec<Vec3>,
    pub faces: Vec<Face>,
    pub volume: f32,
    /// For a density of 1.
    pub inertia: Mat3,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    pub normal: Vec3,
    /// Places among the hull's corners, anticlockwise seen from outside.
    pub corners: Vec<u16>,
}

impl Hull {
    /// Returns where its centre of mass is among the points too.
    pub fn new(points: &[[f32; 3]]) -> Result<(Self, Vec3), String> {
        let polytope = wrap(&points.iter().map(|point| widen((*point).into())).collect::<Vec<_>>())?;
        let triangle = |facet: &Facet, from: Exact| facet.corners.map(|it| polytope.corners[usize::from(it)] - from);
        let (mut volume, mut moment, apex) = (0.0, Exact::default(), polytope.corners[0]);
        for [a, b, c] in polytope.facets.iter().map(|facet| triangle(facet, apex)) {
            let part = a.cross(b).dot(c) / 6.0;
            (volume, moment) = (volume + part, moment + (a + b + c) * (part / 4.0));
        }
        let (centre, mut inertia) = (apex + moment * (1.0 / volume), Mat3::default());
        for [a, b, c] in polytope.facets.iter().map(|facet| triangle(facet, centre).map(narrow)) {
            let weight = Vec3::splat(a.cross(b).dot(c) / 120.0);
            inertia = [a, b, c, a + b + c]
                .into_iter()
                .fold(inertia, |sum, point| sum + point_inertia(point).scaled(weight));
        }
        let corners: Vec<_> = polytope.corners.iter().map(|corner| narrow(*corner - centre)).collect();
        Ok((
            Self {
                faces: faces(&polytope.facets, &corners),
                corners,
                volume: volume as f32,
                inertia,
            },
            narrow(centre),
        ))
    }

    /// Of the faces at its furthest corner along a direction, the one that looks most nearly that way, and its normal.
    /// A face with too many corners gives a spread of them, the furthest included.
    pub fn face(&self, direction: Vec3) -> (impl Iterator<Item = Vec3>, Vec3) {
        let tip = furthest(&self.corners, direction) as u16;
        let around = self
            .faces
            .iter()
            .filter_map(|face| Some((face, face.corners.iter().position(|it| *it == tip)?)));
        let best = around.max_by(|one, other| one.0.normal.dot(direction).total_cmp(&other.0.normal.dot(direction)));
        let (Face { normal, corners }, start) = best.unwrap_or((&self.faces[0], 0));
        // Lying flat, the furthest corner is a toss-up, and the spread must not change with it.
        let start = if normal.dot(direction) > 0.99999 { 0 } else { start };
        let count = corners.len().min(MOST_FACE_CORNERS);
        let picked = (0..count).map(move |step| corners[(start + step * corners.len() / count) % corners.len()]);
        (picked.map(|corner| self.corners[usize::from(corner)]), *normal)
    }
}

/// The inertia about the origin of a unit mass at a point.
pub(super) fn point_inertia(point: Vec3) -> Mat3 {
    Mat3::cross(point) * Mat3::cross(-point)
}

fn wrap(points: &[Exact]) -> Result<Polytope<MOST_CORNERS, { 2 * MOST_CORNERS }>, String> {
    if !(4..=MOST_POINTS).contains(&points.len()) {
        return Err(format!(
            "a hull needs from 4 to {MOST_POINTS} points, and this has {}",
            points.len()
        ));
    }
    let flat = 1e-5
        * points
            .iter()
            .map(|point| (*point - points[0]).length_squared())
            .fold(0.0, f64::max)
            .sqrt();
    // Ties go to the point furthest along a slant, which is a corner and not the middle of an edge.
    let slant = Exact {
        x: 3.1e-7,
        y: 1.7e-7,
        z: 2.3e-7,
    };
    let support = |direction: Exact| {
        let height = |point: &&Exact| point.dot(direction + slant);
        points
            .iter()
            .max_by(|one, other| height(one).total_cmp(&height(other)))
            .copied()
            .unwrap_or_default()
    };
    let mut seed = [support(slant)].into_iter().collect();
    inflate(&mut seed, |point| *point, support, flat).map_err(|_| "a hull's points must not all lie in one plane")?;
    let (mut polytope, mut checked) = (
        Polytope::new([0, 1, 2, 3].map(|it| seed[it])),
        std::collections::HashSet::new(),
    );
    while let Some(facet) = polytope
        .facets
        .iter()
        .copied()
        .find(|facet| checked.insert(facet.corners))
    {
        let point = support(facet.normal);
        if facet.height(point) > flat {
            if polytope.is_full() {
                return Err(format!(
                    "a hull can have at most {MOST_CORNERS} corners; give it fewer points"
                ));
            }
            polytope.grow(point, 1e-6 * flat);
        }
    }
    Ok(polytope)
}

/// Joins the facets that share a plane.
fn faces(facets: &[Facet], corners: &[Vec3]) -> Vec<Face> {
    let mut faces: Vec<Face> = Vec::new();
    for facet in facets {
        match faces
            .iter_mut()
            .find(|face| (face.normal - narrow(facet.normal)).length() < 2e-3)
        {
            Some(face) => face.corners.extend(facet.corners),
            None => faces.push(Face {
                normal: narrow(facet.normal),
                corners: facet.corners.into(),
            }),
        }
    }
    for Face { normal, corners: ring } in &mut faces {
        ring.sort_unstable();
        ring.dedup();
        let at = |corner: &u16| corners[usize::from(*corner)];
        let middle = ring.iter().map(at).fold(Vec3::ZERO, |sum, corner| sum + corner) * (1.0 / ring.len() as f32);
        let (right, up) = (normal.perpendicular(), normal.cross(normal.perpendicular()));
        let angle = |corner: &u16| atan2((at(corner) - middle).dot(up), (at(corner) - middle).dot(right));
        ring.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
    }
    faces
}
