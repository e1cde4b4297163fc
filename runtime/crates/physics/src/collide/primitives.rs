//! Gaps that have a closed form.

use feelwright_math::{Vec3, vec3};

use super::{Gap, Placed};

pub(super) fn spheres(a: Vec3, radius_a: f32, b: Vec3, radius_b: f32) -> Gap {
    let normal = (b - a).normalized().unwrap_or(Vec3::Y);
    Gap {
        normal,
        distance: (b - a).length() - radius_a - radius_b,
        point: a + normal * radius_a,
    }
}

/// A sphere is a capsule with no length.
pub(super) fn capsules(a: &Placed, b: &Placed) -> Gap {
    let (spine_a, spine_b) = (a.spine(), b.spine());
    let [on_a, on_b] = nearest_on_segments(Vec3::ZERO, spine_a, b.position - a.position, spine_b);
    let (apart, radii) = ((on_b - on_a).length(), [a.convex.radius(), b.convex.radius()]);
    // Spines that meet give no direction, and are parted across both.
    let across = || {
        spine_a
            .cross(spine_b)
            .normalized()
            .or_else(|| Some(spine_a.normalized().or(spine_b.normalized())?.perpendicular()))
    };
    let normal = (on_b - on_a)
        .normalized()
        .filter(|_| apart > 1e-6)
        .or_else(across)
        .unwrap_or(Vec3::Y);
    Gap {
        normal,
        distance: apart - radii[0] - radii[1],
        point: a.position + on_a + normal * radii[0],
    }
}

pub(super) fn box_and_sphere(solid: &Placed, half: Vec3, centre: Vec3, radius: f32) -> Gap {
    let local = solid.local(centre - solid.position);
    let outside = local - local.max(-half).min(half);
    let (normal, reach) = match outside.normalized() {
        Some(normal) => (solid.axes * normal, outside.length()),
        None => {
            let depth = half - local.abs();
            let axis = (0..3).min_by(|&a, &b| depth[a].total_cmp(&depth[b])).unwrap_or(0);
            (solid.axes.columns()[axis] * local[axis].signum(), -depth[axis])
        }
    };
    Gap {
        normal,
        distance: reach - radius,
        point: centre - normal * reach,
    }
}

/// By separating axes. Between boxes that are apart, the distance may be less than the true one, never more.
pub(super) fn boxes(a: &Placed, half_a: Vec3, b: &Placed, half_b: Vec3) -> Gap {
    // A later axis must be better by this much, so that rounding does not flip between equal ones.
    const FACE_BIAS: f32 = 1e-4;
    const EDGE_BIAS: f32 = 5e-4;
    // All in the frame of `a`.
    let (offset, turn) = (a.local(b.position - a.position), a.axes.transposed() * b.axes);
    let (into_b, units) = (turn.transposed(), [Vec3::X, Vec3::Y, Vec3::Z]);
    let along = |axis: Vec3| offset.dot(axis).abs() - axis.abs().dot(half_a) - (into_b * axis).abs().dot(half_b);
    let (mut distance, mut axis, mut on_face_of_a) = (f32::MIN, Vec3::X, true);
    for (candidates, bias, of_a) in [(units, 0.0, true), (turn.columns(), FACE_BIAS, false)] {
        for candidate in candidates {
            let found = along(candidate);
            if found > distance + bias {
                (distance, axis, on_face_of_a) = (found, candidate, of_a);
            }
        }
    }
    let (mut edges, mut needed) = (None, distance + EDGE_BIAS);
    for (first, unit) in units.into_iter().enumerate() {
        for (second, column) in turn.columns().into_iter().enumerate() {
            let across = unit.cross(column);
            let length = across.length();
            if length > 0.01 && along(across) > needed * length {
                needed = along(across) / length;
                (distance, axis, edges) = (needed, across * (1.0 / length), Some((first, second)));
            }
        }
    }
    let normal = if offset.dot(axis) < 0.0 { -axis } else { axis };
    let corner = |half: Vec3, towards: Vec3| {
        vec3(
            half.x.copysign(towards.x),
            half.y.copysign(towards.y),
            half.z.copysign(towards.z),
        )
    };
    let (mut on_a, mut on_b) = (corner(half_a, normal), corner(half_b, into_b * -normal));
    let point = match edges {
        Some((first, second)) => {
            (on_a[first], on_b[second]) = (0.0, 0.0);
            let (along_a, along_b) = (units[first] * half_a[first], turn.columns()[second] * half_b[second]);
            nearest_on_segments(on_a, along_a, offset + turn * on_b, along_b)[0]
        }
        None if on_face_of_a => (offset + turn * on_b - normal * distance).max(-half_a).min(half_a),
        None => on_a,
    };
    Gap {
        normal: a.axes * normal,
        distance,
        point: a.position + a.axes * point,
    }
}

/// The nearest points of two segments, each given by its middle and half of its extent.
pub(super) fn nearest_on_segments(a: Vec3, half_a: Vec3, b: Vec3, half_b: Vec3) -> [Vec3; 2] {
    let share = |part: f32, whole: f32| {
        if whole > 1e-20 {
            (part / whole).clamp(-1.0, 1.0)
        } else {
            0.0
        }
    };
    let (offset, across) = (b - a, half_a.cross(half_b));
    let on_a = share(offset.cross(half_b).dot(across), across.length_squared());
    let on_b = share((half_a * on_a - offset).dot(half_b), half_b.length_squared());
    let on_a = share((offset + half_b * on_b).dot(half_a), half_a.length_squared());
    [a + half_a * on_a, b + half_b * on_b]
}
