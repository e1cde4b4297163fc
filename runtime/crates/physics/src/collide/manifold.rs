//! From one nearest point to the few that hold a body flat on another.

use feelwright_math::Vec3;

use super::{Gap, Placed};
use crate::array_vec::ArrayVec;

pub(crate) const MAX_MANIFOLD_POINTS: usize = 4;
/// Clipping one face by another can give the corners of both.
const MOST_CORNERS: usize = 2 * MOST_FACE_CORNERS;
pub(super) const MOST_FACE_CORNERS: usize = 12;

pub(crate) type Polygon = ArrayVec<Vec3, MOST_CORNERS>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touching {
    /// On the first shape's surface.
    pub point: Vec3,
    /// To the second's, along the normal.
    pub distance: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// From the first shape towards the second.
    pub normal: Vec3,
    pub points: ArrayVec<Touching, MAX_MANIFOLD_POINTS>,
}

impl Manifold {
    /// The points around a gap that are no further apart than `margin`.
    pub fn around(gap: Gap, a: &Placed, b: &Placed, margin: f32) -> Self {
        let mut found = facing(gap.normal, a, b, margin);
        // Faces that were cut short, or that hardly face each other, can miss the deepest point.
        if found
            .iter()
            .all(|it| gap.distance <= 0.0 && it.distance > gap.distance + 2e-3)
        {
            // A full list already has six times the points that a manifold keeps.
            _ = found.try_push(Touching {
                point: gap.point,
                distance: gap.distance,
            });
        }
        Self {
            normal: gap.normal,
            points: widest(&found, gap.normal),
        }
    }

    /// The points at which one shape is over a face of the other, seen along a given normal.
    pub fn along(normal: Vec3, a: &Placed, b: &Placed, margin: f32) -> Option<Self> {
        let found = facing(normal, a, b, margin);
        (!found.is_empty()).then(|| Self {
            normal,
            points: widest(&found, normal),
        })
    }
}

fn facing(normal: Vec3, a: &Placed, b: &Placed, margin: f32) -> ArrayVec<Touching, MOST_CORNERS> {
    let ((side_a, out_a), (side_b, out_b)) = (a.side(normal), b.side(-normal));
    let flatness = [out_a.dot(normal), -out_b.dot(normal)];
    if flatness[0].max(flatness[1]) < 0.3 {
        return side_by_side(normal, &side_a, &side_b, margin);
    }
    // The flatter face is the reference: the other is cut to its outline and measured against its plane.
    let on_a = flatness[0] + 1e-3 >= flatness[1];
    let (reference, out, incident, up) = if on_a {
        (&side_a, out_a, side_b, normal)
    } else {
        (&side_b, out_b, side_a, -normal)
    };
    let measured = |&corner: &Vec3| {
        let distance = (corner - reference[0]).dot(out) / out.dot(up);
        Touching {
            point: if on_a { corner - normal * distance } else { corner },
            distance,
        }
    };
    clipped(incident, reference, up)
        .iter()
        .map(measured)
        .filter(|it| it.distance <= margin)
        .collect()
}

/// The two ends of the stretch along which two nearly parallel capsules lie together.
fn side_by_side(normal: Vec3, a: &[Vec3], b: &[Vec3], margin: f32) -> ArrayVec<Touching, MOST_CORNERS> {
    let (&[start, end], &[first, last]) = (a, b) else {
        return ArrayVec::new();
    };
    let (along, other) = (end - start, last - first);
    let lengths = along.length_squared() * other.length_squared();
    let [from, to] = [first, last].map(|point| (point - start).dot(along) / along.length_squared());
    let shared = [from.min(to).max(0.0), from.max(to).min(1.0)];
    if along.cross(other).length_squared() >= 0.005 * lengths || shared[0] >= shared[1] {
        return ArrayVec::new();
    }
    let at = |share: f32| {
        let point = start + along * share;
        Touching {
            point,
            distance: (first.lerp(last, (share - from) / (to - from)) - point).dot(normal),
        }
    };
    shared.into_iter().map(at).filter(|it| it.distance <= margin).collect()
}

/// The part of `polygon` that lies over `outline`, seen along `up`.
fn clipped(mut polygon: Polygon, outline: &[Vec3], up: Vec3) -> Polygon {
    for (place, &start) in outline.iter().enumerate() {
        let outward = (outline[(place + 1) % outline.len()] - start).cross(up);
        let beyond = |point: Vec3| (point - start).dot(outward);
        // A sliver is not cut off: between equal faces, that would add a point in the middle of each edge.
        let sliver = 1e-3 * outward.length_squared().min(outward.length());
        if polygon.iter().all(|&corner| beyond(corner) <= sliver) {
            continue;
        }
        let mut kept = Polygon::new();
        for (place, &corner) in polygon.iter().enumerate() {
            let next = polygon[(place + 1) % polygon.len()];
            let (here, there) = (beyond(corner), beyond(next));
            // A convex polygon gains at most one corner for each edge, which fits. Any more come from rounding, and lie
            // on an edge that is already there.
            if here <= 0.0 {
                _ = kept.try_push(corner);
            }
            if (here <= 0.0) != (there <= 0.0) {
                _ = kept.try_push(corner.lerp(next, here / (here - there)));
            }
        }
        polygon = kept;
    }
    polygon
}

/// A deep point at the rim, and those that span the most area with it.
fn widest(all: &[Touching], normal: Vec3) -> ArrayVec<Touching, MAX_MANIFOLD_POINTS> {
    // Points closer than a millimetre or so add nothing but trouble.
    const APART: f32 = 1e-6;
    // An earlier point wins a near tie, so that the choice is steady from tick to tick.
    let best = |score: &dyn Fn(&Touching) -> f32, slack: f32| {
        let scored = all.iter().map(|touching| (score(touching), *touching));
        scored
            .reduce(|best, next| if next.0 > best.0 + slack { next } else { best })
            .unwrap_or_default()
    };
    let middle = all.iter().fold(Vec3::ZERO, |sum, it| sum + it.point) * (1.0 / all.len() as f32);
    let first = best(&|it| 0.1 * (it.point - middle).length() - it.distance, 5e-4).1;
    let mut kept: ArrayVec<_, MAX_MANIFOLD_POINTS> = [first].into_iter().collect();
    let (span, second) = best(&|it| (it.point - first.point).length_squared(), APART);
    if span <= APART {
        return kept;
    }
    kept.push(second);
    let across = (second.point - first.point).cross(normal);
    let sides = [across, -across].map(|side| best(&|it| (it.point - first.point).dot(side), 1e-3 * span));
    if sides.iter().all(|side| side.0 > 1e-2 * span) || all.len() > MAX_MANIFOLD_POINTS {
        sides
            .iter()
            .filter(|side| side.0 > 1e-3 * span)
            .for_each(|side| kept.push(side.1));
        return kept;
    }
    for touching in all {
        if kept
            .iter()
            .all(|it| (it.point - touching.point).length_squared() > APART)
        {
            // Only a point that is not finite can be kept twice and so fill the list. Its body is about to be set aside.
            _ = kept.try_push(*touching);
        }
    }
    kept
}
