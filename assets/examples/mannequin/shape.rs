//! Signed distance primitives, negative inside. Distances are exact only near the surface.

use glam::{DVec3, DVec4, FloatExt, dvec3};

use crate::math::{Spline, square};

/// A union whose seam is filleted wherever the two distances are within `blend`.
pub fn union(a: f64, b: f64, blend: f64) -> f64 {
    let overlap = (blend - (a - b).abs()).max(0.0) / blend;
    a.min(b) - overlap * overlap * overlap * blend / 6.0
}

pub fn intersection(a: f64, b: f64, blend: f64) -> f64 {
    -union(-a, -b, blend)
}

pub fn ellipsoid(point: DVec3, centre: [f64; 3], radii: [f64; 3]) -> f64 {
    let radii = DVec3::from(radii);
    let unit = (point - DVec3::from(centre)) / radii;
    rescale(unit.length(), unit, radii)
}

/// Turns `norm`, which is 1 on the surface, into metres.
fn rescale(norm: f64, unit: DVec3, radii: DVec3) -> f64 {
    let steepness = (unit / radii).length();
    if steepness == 0.0 {
        return -radii.min_element();
    }
    (norm - 1.0) * unit.length() / steepness
}

/// A round cone between two spheres, each given as x, y, z and radius.
pub fn cone(point: DVec3, from: [f64; 4], to: [f64; 4]) -> f64 {
    let (from, to) = (DVec4::from(from), DVec4::from(to));
    let (offset, axis) = (point - from.truncate(), (to - from).truncate());
    let length = axis.length();
    let along = offset.dot(axis) / length;
    let across = (offset.length_squared() - square(along)).max(0.0).sqrt();
    let taper = (to.w - from.w) / length;
    let nearest = along + across * taper / (1.0 - square(taper)).sqrt();
    let sphere = from.lerp(to, (nearest / length).clamp(0.0, 1.0));
    point.distance(sphere.truncate()) - sphere.w
}

/// Oval cross-sections swept along Y and closed by a dome at each end.
pub struct Loft {
    sections: Spline,
    domes: [f64; 2],
    boxiness: f64,
}

impl Loft {
    /// Each section is `[y, least x, greatest x, least z, greatest z]`, in ascending y. `domes`
    /// are the heights of the lower and upper caps. `boxiness` runs from 0, an ellipse, to 1, a
    /// squircle.
    pub fn new(domes: [f64; 2], boxiness: f64, sections: &[[f64; 5]]) -> Self {
        let keys = sections.iter().map(|row| (row[0], DVec4::from_slice(&row[1..])));
        Self {
            sections: Spline::new(keys, [DVec4::ZERO; 2]),
            domes,
            boxiness,
        }
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        let y = self.sections.clamp(point.y);
        let [x0, x1, z0, z1] = self.sections.sample(y).to_array();
        let dome = self.domes[usize::from(point.y > y)];
        let radii = dvec3((x1 - x0) / 2.0, dome, (z1 - z0) / 2.0);
        let unit = (point - dvec3(x0 + radii.x, y, z0 + radii.z)) / radii;
        let squares = unit * unit;
        let squircle = (square(squares.x) + square(squares.z)).sqrt();
        let section = (squares.x + squares.z).lerp(squircle, self.boxiness);
        rescale((section + squares.y).sqrt(), unit, radii)
    }
}
