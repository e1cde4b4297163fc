//! Closed forms for the separation of spheres and capsules from each other, and of a sphere from a box.

use feelwright_math::Vec3;

use super::{PosedConvex, Separation};

/// Segments that are closer than this, in metres, cross: the direction between them is mostly rounding.
const CROSSING_DISTANCE: f32 = 1e-6;

/// A squared length or area below this is treated as zero, so that nothing is divided by it.
const MIN_DENOMINATOR: f32 = 1e-20;

/// A line segment, which is the points `centre + s × half` for `s` from -1 to 1.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub centre: Vec3,
    pub half: Vec3,
}

pub(super) fn sphere_sphere(centre_a: Vec3, radius_a: f32, centre_b: Vec3, radius_b: f32) -> Separation {
    let offset = centre_b - centre_a;

    // Concentric spheres can be parted in any direction, so they are parted upwards.
    let normal = offset.normalized().unwrap_or(Vec3::Y);
    Separation {
        normal,
        distance: offset.length() - radius_a - radius_b,
        point: centre_a + normal * radius_a,
    }
}

/// Either shape may be a sphere, which is a capsule with no length.
pub(super) fn capsule_capsule(a: &PosedConvex, b: &PosedConvex) -> Separation {
    // Working relative to the first shape keeps the precision the same anywhere in the world.
    let segment_a = Segment {
        centre: Vec3::ZERO,
        half: a.half_segment(),
    };
    let segment_b = Segment {
        centre: b.position - a.position,
        half: b.half_segment(),
    };
    let [on_a, on_b] = closest_points(segment_a, segment_b);
    let core_distance = (on_b - on_a).length();

    // The normal joins the closest points, unless the segments cross and those coincide.
    let normal = match (on_b - on_a).normalized() {
        Some(direction) if core_distance > CROSSING_DISTANCE => direction,
        Some(_) | None => perpendicular_to_both(segment_a.half, segment_b.half),
    };

    let radius_a = a.convex.radius();
    Separation {
        normal,
        distance: core_distance - radius_a - b.convex.radius(),
        point: a.position + on_a + normal * radius_a,
    }
}

/// A unit vector along which to part two segments that cross. They may be parallel, or have no length.
fn perpendicular_to_both(a: Vec3, b: Vec3) -> Vec3 {
    if let Some(across) = a.cross(b).normalized() {
        return across;
    }
    let along = a.normalized().or(b.normalized());
    along.map_or(Vec3::Y, Vec3::perpendicular)
}

pub(super) fn box_sphere(cuboid: &PosedConvex, half_extents: Vec3, centre: Vec3, radius: f32) -> Separation {
    // Clamping the sphere's centre to the box gives the box's closest point.
    let local_centre = cuboid.to_local(centre - cuboid.position);
    let outside = local_centre - local_centre.max(-half_extents).min(half_extents);

    let (normal, centre_distance) = if let Some(direction) = outside.normalized() {
        (cuboid.axes * direction, outside.length())
    } else {
        // The centre is inside the box, and leaves through the nearest face.
        let depths = half_extents - local_centre.abs();
        let axis = (0..3).min_by(|&a, &b| depths[a].total_cmp(&depths[b])).unwrap_or(0);
        (cuboid.axes.columns()[axis] * local_centre[axis].signum(), -depths[axis])
    };

    Separation {
        normal,
        distance: centre_distance - radius,
        point: centre - normal * centre_distance,
    }
}

/// Finds the closest points of two segments.
///
/// With `d` from the first centre to the second and `n = half_a × half_b`, their infinite lines are closest at
/// `s = (d × half_b) · n / |n|²` on the first. That is clamped to its segment, projected on the second and clamped,
/// and projected back and clamped again. Parallel segments start from `s = 0`.
pub(super) fn closest_points(a: Segment, b: Segment) -> [Vec3; 2] {
    let clamped_ratio = |numerator: f32, denominator: f32| {
        if denominator > MIN_DENOMINATOR {
            (numerator / denominator).clamp(-1.0, 1.0)
        } else {
            0.0
        }
    };

    let offset = b.centre - a.centre;
    let across = a.half.cross(b.half);
    let along_a = clamped_ratio(offset.cross(b.half).dot(across), across.length_squared());
    let along_b = clamped_ratio((a.half * along_a - offset).dot(b.half), b.half.length_squared());
    let along_a = clamped_ratio((offset + b.half * along_b).dot(a.half), a.half.length_squared());
    [a.centre + a.half * along_a, b.centre + b.half * along_b]
}
