//! Primitives and operators for signed distance fields, which are negative inside. The distances are accurate only
//! near the surface.

use glam::{DVec3, DVec4, FloatExt, dvec3};

use crate::math::square;
use crate::spline::{Spline, key};

/// Joins two shapes, with a fillet wherever their distances differ by less than `blend`.
///
/// This is the cubic smooth minimum: min(a, b) − h³ blend / 6, where h = max(blend − |a − b|, 0) / blend.
pub fn smooth_union(a: f64, b: f64, blend: f64) -> f64 {
    let overlap = (blend - (a - b).abs()).max(0.0) / blend;
    a.min(b) - overlap * overlap * overlap * blend / 6.0
}

/// Keeps what is inside both shapes, with the edge rounded over a width of `blend`.
pub fn smooth_intersection(a: f64, b: f64, blend: f64) -> f64 {
    -smooth_union(-a, -b, blend)
}

/// The approximate distance to an axis-aligned ellipsoid.
pub fn ellipsoid(point: DVec3, centre: [f64; 3], radii: [f64; 3]) -> f64 {
    let radii = DVec3::from(radii);
    let scaled = (point - DVec3::from(centre)) / radii;
    norm_to_distance(scaled.length(), scaled, radii)
}

/// Converts a `norm` that is 1 on the surface to metres. `scaled` is the offset from the centre, divided by `radii`.
///
/// To first order the distance is (norm − 1) / |∇norm|, and for an ellipsoid |∇norm| = |scaled / radii| / |scaled|.
fn norm_to_distance(norm: f64, scaled: DVec3, radii: DVec3) -> f64 {
    let gradient_length = (scaled / radii).length();
    // The gradient vanishes at the centre, where the surface is nearest along the shortest radius.
    if gradient_length == 0.0 {
        return -radii.min_element();
    }
    (norm - 1.0) * scaled.length() / gradient_length
}

/// One end of a [`round_cone`].
#[derive(Clone, Copy)]
pub struct Sphere {
    centre: DVec3,
    radius: f64,
}

pub fn sphere(centre: [f64; 3], radius: f64) -> Sphere {
    Sphere {
        centre: centre.into(),
        radius,
    }
}

/// The distance to a tapered capsule: the shape swept by a sphere that changes steadily from `start` to `end`.
pub fn round_cone(point: DVec3, start: Sphere, end: Sphere) -> f64 {
    // Put the point in cylindrical coordinates about the cone's axis.
    let offset = point - start.centre;
    let axis = end.centre - start.centre;
    let length = axis.length();
    let axial = offset.dot(axis) / length;
    let radial = (offset.length_squared() - square(axial)).max(0.0).sqrt();

    // The side leans by an angle whose sine is `taper`, which shifts the nearest of the swept spheres along the axis.
    let taper = (end.radius - start.radius) / length;
    let nearest_axial = axial + radial * taper / (1.0 - square(taper)).sqrt();
    let fraction = (nearest_axial / length).clamp(0.0, 1.0);
    let nearest = start
        .centre
        .extend(start.radius)
        .lerp(end.centre.extend(end.radius), fraction);
    point.distance(nearest.truncate()) - nearest.w
}

/// The authored form of a [`Loft`], in metres.
pub struct LoftProfile {
    /// The height of the dome below the first section.
    pub lower_dome: f64,
    /// The height of the dome above the last section.
    pub upper_dome: f64,
    /// The shape of each section, from 0 for an ellipse to 1 for a squircle, x⁴ + z⁴ = 1.
    pub boxiness: f64,
    /// Rows of `[y, min x, max x, min z, max z]`, in ascending y.
    pub sections: &'static [[f64; 5]],
}

/// Oval cross-sections swept along Y and closed by a dome at each end.
pub struct Loft {
    profile: LoftProfile,
    /// Gives `[min x, max x, min z, max z]` at any y.
    extents: Spline,
}

impl Loft {
    pub fn new(profile: LoftProfile) -> Self {
        // The sides are parallel to Y at both ends, so that they meet the domes without a crease.
        let keys = profile
            .sections
            .iter()
            .map(|row| key(row[0], DVec4::from_slice(&row[1..])));
        let extents = Spline::new(keys, DVec4::ZERO, DVec4::ZERO);
        Self { profile, extents }
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        // Treat the nearest section as the equator of an ellipsoid. Its height matters only beyond the ends.
        let section_y = self.extents.clamp(point.y);
        let [min_x, max_x, min_z, max_z] = self.extents.sample(section_y).to_array();
        let dome = if point.y > section_y {
            self.profile.upper_dome
        } else {
            self.profile.lower_dome
        };
        let radii = dvec3((max_x - min_x) / 2.0, dome, (max_z - min_z) / 2.0);
        let centre = dvec3(min_x + radii.x, section_y, min_z + radii.z);
        let scaled = (point - centre) / radii;

        // Within the section, blend the squared norms of the ellipse and the squircle.
        let squares = scaled * scaled;
        let ellipse = squares.x + squares.z;
        let squircle = (square(squares.x) + square(squares.z)).sqrt();
        let section = ellipse.lerp(squircle, self.profile.boxiness);
        norm_to_distance((section + squares.y).sqrt(), scaled, radii)
    }
}
