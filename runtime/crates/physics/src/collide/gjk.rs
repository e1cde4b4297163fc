//! The gap between any two convex shapes: the point of their cores' Minkowski difference nearest to the origin.

use feelwright_math::{Mat3, Vec3};

use super::polytope::{Exact, narrow, unit, widen};
use super::{Gap, Placed, epa};
use crate::array_vec::ArrayVec;

const MOST_STEPS: usize = 32;
/// In metres. Cores that are closer than this overlap.
pub(super) const TOLERANCE: f64 = 1e-7;

/// A point of the first core less a point of the second. Both are measured from the first shape's position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vertex {
    pub difference: Exact,
    pub on_first: Exact,
}

pub(super) type Simplex = ArrayVec<Vertex, 4>;

pub(super) fn gap(a: &Placed, b: &Placed) -> Gap {
    let exact = |axes: Mat3| Mat3 {
        x: widen(axes.x),
        y: widen(axes.y),
        z: widen(axes.z),
    };
    let (axes_a, axes_b, offset) = (exact(a.axes), exact(b.axes), widen(b.position) - widen(a.position));
    let support = |direction: Exact| {
        let on_first = axes_a * widen(a.convex.core_support(narrow(axes_a.transposed() * direction)));
        let on_second = axes_b * widen(b.convex.core_support(narrow(axes_b.transposed() * -direction)));
        Vertex {
            difference: on_first - on_second - offset,
            on_first,
        }
    };
    let (mut simplex, mut best) = nearest(&[support(offset)]);
    let mut distance = best.difference.length_squared().sqrt();
    for _ in 0..MOST_STEPS {
        if distance < TOLERANCE {
            break;
        }
        let towards = best.difference * (-1.0 / distance);
        let next = support(towards);
        if distance + next.difference.dot(towards) < TOLERANCE {
            break;
        }
        let (fewer, closer) = nearest(&simplex.iter().copied().chain([next]).collect::<Simplex>());
        let closer_distance = if fewer.len() == 4 {
            0.0
        } else {
            closer.difference.length_squared().sqrt()
        };
        if closer_distance >= distance {
            break;
        }
        (simplex, best, distance) = (fewer, closer, closer_distance);
    }
    let (normal, distance, on_first) = match distance < TOLERANCE {
        true => epa::deepest(simplex, best, support),
        false => (unit(-best.difference), distance, best.on_first),
    };
    let (normal, radius) = (narrow(normal).normalized().unwrap_or(Vec3::Y), a.convex.radius());
    let point = narrow(widen(a.position) + on_first) + normal * radius;
    Gap {
        normal,
        distance: distance as f32 - radius - b.convex.radius(),
        point,
    }
}

/// The point of a simplex that is nearest to the origin, and the fewest corners that hold it.
pub(super) fn nearest(corners: &[Vertex]) -> (Simplex, Vertex) {
    let weights = weights(corners);
    let total: f64 = weights.iter().sum();
    if corners.len() == 1 || weights[..corners.len()].iter().all(|weight| *weight > 0.0) {
        let mixed = |part: fn(&Vertex) -> Exact| {
            corners
                .iter()
                .zip(weights)
                .fold(Exact::default(), |sum, (corner, weight)| {
                    sum + part(corner) * (weight / total)
                })
        };
        let point = Vertex {
            difference: mixed(|it| it.difference),
            on_first: mixed(|it| it.on_first),
        };
        return (corners.iter().copied().collect(), point);
    }
    let without = |gone: usize| {
        let rest = corners
            .iter()
            .enumerate()
            .filter(|(place, _)| *place != gone)
            .map(|(_, corner)| *corner);
        nearest(&rest.collect::<Simplex>())
    };
    let beyond = (0..corners.len())
        .filter(|place| weights[*place] <= 0.0 || weights[*place].is_nan())
        .map(without);
    let size = |(_, point): &(Simplex, Vertex)| point.difference.length_squared();
    beyond
        .min_by(|one, other| size(one).total_cmp(&size(other)))
        .unwrap_or_default()
}

/// In proportion to the barycentric coordinates of the origin's projection, and all zero for a collapsed simplex.
fn weights(corners: &[Vertex]) -> [f64; 4] {
    let at = |place: usize| corners[place].difference;
    match corners.len() {
        1 => [1.0, 0.0, 0.0, 0.0],
        2 => [at(1).dot(at(1) - at(0)), at(0).dot(at(0) - at(1)), 0.0, 0.0],
        3 => {
            let normal = (at(1) - at(0)).cross(at(2) - at(0));
            let area = |from: usize, to: usize| at(from).cross(at(to)).dot(normal);
            [area(1, 2), area(2, 0), area(0, 1), 0.0]
        }
        _ => {
            let volume = |a: usize, b: usize, c: usize| at(a).cross(at(b)).dot(at(c));
            let parts = [volume(1, 2, 3), volume(0, 3, 2), volume(0, 1, 3), volume(0, 2, 1)];
            let whole: f64 = parts.iter().sum();
            let collapsed = whole.abs() <= 1e-12 * parts.iter().map(|part| part.abs()).sum::<f64>();
            parts.map(|part| if collapsed { 0.0 } else { part * whole.signum() })
        }
    }
}
