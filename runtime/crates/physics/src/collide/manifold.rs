//! Contact manifolds: the few points that hold one shape steady on another.
//!
//! Each shape offers its support face along the contact normal. The one that faces the normal more squarely is the
//! reference face, and the other is the incident face. Sutherland-Hodgman clipping cuts the incident face to the
//! outline of the reference face, and each vertex `p` that is left becomes a point whose distance is
//!
//! ```text
//! (p - r) · m / (m · n)
//! ```
//!
//! where `r` is a vertex of the reference face, `m` is its normal, and `n` is the contact normal pointing away from it.
//! The points are then reduced to four that are deep and span a large area.
//!
//! The thresholds in this file were chosen by trial.

use feelwright_math::Vec3;

use super::convex::SupportFace;
use super::{Convex, PosedConvex, Separation, Triangle};
use crate::array_vec::ArrayVec;

/// Four points hold a box flat on a plane, and fill the quads that the solver loads.
pub(crate) const MAX_MANIFOLD_POINTS: usize = 4;
/// A support face has at most this many vertices, which bounds the cost of clipping.
pub(super) const MAX_FACE_VERTICES: usize = 12;
/// Clipping one convex face by another can leave as many vertices as both have.
const MAX_CLIPPED_VERTICES: usize = 2 * MAX_FACE_VERTICES;

/// The deepest point is added if every clipped point is shallower by more than this, in metres.
const MISSED_DEPTH: f32 = 2e-3;
/// A face can be the reference if the cosine between its normal and the contact's is at least this. Dividing by a
/// smaller cosine would magnify errors in the distances.
pub(super) const MIN_REFERENCE_COSINE: f32 = 0.3;
/// The second shape's cosine must be better by this much, so that rounding does not flip the reference face.
const REFERENCE_BIAS: f32 = 1e-3;
/// Capsules lie side by side if the squared sine of their angle is below this, which is about 4°.
const PARALLEL_SINE_SQUARED: f32 = 0.005;
/// An edge does not clip what overhangs it by less than this share of its length, up to a millimetre.
const SLIVER_SHARE: f32 = 1e-3;

/// Points closer than the root of this, a millimetre, count as one: a second would only ill-condition the solve.
const DISTINCT_DISTANCE_SQUARED: f32 = 1e-6;
/// In choosing the first point, each metre from the centroid counts as this many metres of depth.
const RIM_WEIGHT: f32 = 0.1;
/// A later candidate for the first point must be better by this many metres of depth.
const DEPTH_BIAS: f32 = 5e-4;
/// A point beside the first two adds no area if it is nearer to their line than this share of their distance.
const COLLINEAR_SHARE: f32 = 1e-3;
/// The first two points are a diagonal if there are points on both sides by this share of their distance.
const DIAGONAL_SHARE: f32 = 1e-2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldPoint {
    /// A point on the first shape's surface, in world space.
    pub point: Vec3,
    /// The distance from there to the second shape along the normal, which is negative when they penetrate.
    pub distance: f32,
}

/// The points at which two convex shapes touch, or may soon touch, and the normal that they share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// A unit vector from the first shape towards the second.
    pub normal: Vec3,
    pub points: ArrayVec<ManifoldPoint, MAX_MANIFOLD_POINTS>,
}

// These two are long and mostly empty, so they are lists that start uninitialised, and they are filled where they lie.
/// The points of a manifold before they are reduced.
type Candidates = arrayvec::ArrayVec<ManifoldPoint, MAX_CLIPPED_VERTICES>;
/// The vertices of a convex polygon that has been clipped.
type Polygon = arrayvec::ArrayVec<Vec3, MAX_CLIPPED_VERTICES>;

impl Manifold {
    /// Builds the manifold around a separation, from the points whose distance is at most `margin`. It has at least
    /// one point.
    pub fn from_separation(separation: Separation, a: &PosedConvex, b: &PosedConvex, margin: f32) -> Self {
        let Separation {
            normal,
            distance,
            point,
        } = separation;
        let mut candidates = Candidates::new();
        clip_support_faces(normal, a, b, margin, &mut candidates);

        // Faces that were cut down to fewer vertices, or that hardly face each other, can miss the deepest point. The
        // test also passes when there are no candidates at all, as between two spheres.
        let is_too_shallow =
            |candidate: &ManifoldPoint| distance <= 0.0 && candidate.distance > distance + MISSED_DEPTH;
        if candidates.iter().all(is_too_shallow) {
            // A full list already has six times the points that a manifold keeps.
            _ = candidates.try_push(ManifoldPoint { point, distance });
        }

        Self {
            normal,
            points: reduce(&candidates, normal),
        }
    }

    /// Builds the manifold along a given normal, if one shape is over a face of the other and within `margin` of it.
    pub fn along_normal(normal: Vec3, a: &PosedConvex, b: &PosedConvex, margin: f32) -> Option<Self> {
        let mut candidates = Candidates::new();
        clip_support_faces(normal, a, b, margin, &mut candidates);
        if candidates.is_empty() {
            return None;
        }
        Some(Self {
            normal,
            points: reduce(&candidates, normal),
        })
    }
}

/// Finds the points where the two shapes' support faces overlap, seen along the normal, and are within `margin`.
fn clip_support_faces(normal: Vec3, a: &PosedConvex, b: &PosedConvex, margin: f32, candidates: &mut Candidates) {
    use Convex::{Capsule, Sphere};
    if let (Sphere { .. }, Sphere { .. } | Capsule { .. }) | (Capsule { .. }, Sphere { .. }) = (a.convex, b.convex) {
        return;
    }

    // A round shape on a mesh is so common that it has a closed form.
    let mut add = |point: Vec3, distance: f32| {
        if distance <= margin {
            candidates.push(ManifoldPoint { point, distance });
        }
    };
    let is_round = |shape: &PosedConvex| matches!(shape.convex, Sphere { .. } | Capsule { .. });
    if is_round(b)
        && let Some(triangle) = Triangle::of(a)
    {
        return triangle.clip_round_shape(b, normal, |point, distance| add(point - normal * distance, distance));
    }
    if is_round(a)
        && let Some(triangle) = Triangle::of(b)
    {
        return triangle.clip_round_shape(a, -normal, add);
    }

    let face_a = a.support_face(normal);
    let face_b = b.support_face(-normal);
    let cosine_a = face_a.normal.dot(normal);
    let cosine_b = -face_b.normal.dot(normal);

    // Without a reference face, only two capsules that lie side by side have more than one point.
    if cosine_a.max(cosine_b) < MIN_REFERENCE_COSINE {
        return clip_parallel_segments(normal, &face_a.vertices, &face_b.vertices, margin, candidates);
    }

    let a_is_reference = cosine_a + REFERENCE_BIAS >= cosine_b;
    let [reference, incident]: [&SupportFace; 2] = if a_is_reference {
        [&face_a, &face_b]
    } else {
        [&face_b, &face_a]
    };
    let up = if a_is_reference { normal } else { -normal };

    // The clipped vertices are on the incident shape. If that is the second, they are projected back on the first.
    let mut buffers = [Polygon::new(), Polygon::new()];
    for &vertex in clip_polygon(&incident.vertices, &reference.vertices, up, &mut buffers) {
        let distance = (vertex - reference.vertices[0]).dot(reference.normal) / reference.normal.dot(up);
        let point = if a_is_reference {
            vertex - normal * distance
        } else {
            vertex
        };
        if distance <= margin {
            candidates.push(ManifoldPoint { point, distance });
        }
    }
}

/// Finds the two ends of the stretch along which nearly parallel segments lie together. Any other features give none.
fn clip_parallel_segments(normal: Vec3, a: &[Vec3], b: &[Vec3], margin: f32, candidates: &mut Candidates) {
    let (&[start_a, end_a], &[start_b, end_b]) = (a, b) else {
        return;
    };
    let along_a = end_a - start_a;
    let along_b = end_b - start_b;

    // Project the second segment on the first, as fractions of the first's length, and keep what they share.
    let [from, to] = [start_b, end_b].map(|end| (end - start_a).dot(along_a) / along_a.length_squared());
    let shared = [from.min(to).max(0.0), from.max(to).min(1.0)];

    let lengths_squared = along_a.length_squared() * along_b.length_squared();
    let are_askew = along_a.cross(along_b).length_squared() >= PARALLEL_SINE_SQUARED * lengths_squared;
    if are_askew || shared[0] >= shared[1] {
        return;
    }

    let measure = |fraction: f32| {
        let point = start_a + along_a * fraction;
        let on_b = start_b.lerp(end_b, (fraction - from) / (to - from));
        let distance = (on_b - point).dot(normal);
        ManifoldPoint { point, distance }
    };
    let ends = shared.into_iter().map(measure);
    candidates.extend(ends.filter(|end| end.distance <= margin));
}

/// Cuts a polygon down to the part that lies over the convex `outline`, seen along `up`, by Sutherland-Hodgman
/// clipping against one edge at a time.
#[inline]
fn clip_polygon<'a>(vertices: &[Vec3], outline: &[Vec3], up: Vec3, buffers: &'a mut [Polygon; 2]) -> &'a [Vec3] {
    let after = |index: usize, points: &[Vec3]| *points.get(index + 1).unwrap_or(&points[0]);
    let [first, second] = buffers;
    let (mut polygon, mut clipped) = (first, second);
    polygon.extend(vertices.iter().copied());

    for (edge, &edge_start) in outline.iter().enumerate() {
        // `outward` is about as long as the edge, so an overhang is a distance times that length.
        let outward = (after(edge, outline) - edge_start).cross(up);
        let overhang = |point: Vec3| (point - edge_start).dot(outward);

        // A sliver is not cut off: between equal faces, that would add a point in the middle of each edge.
        let sliver = sliver(outward);
        if polygon.iter().all(|&vertex| overhang(vertex) <= sliver) {
            continue;
        }

        // Keep the vertices that are inside, and add one wherever the polygon crosses the edge. Only rounding can give
        // more than fit, by crossing again and again along one line, so those that are dropped add no area.
        clipped.clear();
        for (index, &vertex) in polygon.iter().enumerate() {
            let next = after(index, polygon);
            let here = overhang(vertex);
            let there = overhang(next);
            if here <= 0.0 {
                _ = clipped.try_push(vertex);
            }
            if (here <= 0.0) != (there <= 0.0) {
                _ = clipped.try_push(vertex.lerp(next, here / (here - there)));
            }
        }
        std::mem::swap(&mut polygon, &mut clipped);
    }
    polygon
}

/// The overhang that an edge does not clip, given a vector that leaves the edge and is about as long as it.
#[inline]
pub(super) fn sliver(outward: Vec3) -> f32 {
    SLIVER_SHARE * outward.length_squared().min(outward.length())
}

/// Reduces candidates to at most four points: a deep one at the rim, and those that span the most area with it.
fn reduce(candidates: &[ManifoldPoint], normal: Vec3) -> ArrayVec<ManifoldPoint, MAX_MANIFOLD_POINTS> {
    let mut kept = ArrayVec::new();
    if let &[only] = candidates {
        kept.push(only);
        return kept;
    }

    // The first point is the deepest. Among points that are about as deep, it is the furthest out.
    let sum = candidates
        .iter()
        .fold(Vec3::ZERO, |sum, candidate| sum + candidate.point);
    let centroid = sum * (1.0 / candidates.len() as f32);
    let first = best_candidate(candidates, DEPTH_BIAS, |candidate| {
        RIM_WEIGHT * (candidate.point - centroid).length() - candidate.distance
    })
    .candidate;
    kept.push(first);

    // The second is the furthest from the first.
    let second = best_candidate(candidates, DISTINCT_DISTANCE_SQUARED, |candidate| {
        (candidate.point - first.point).length_squared()
    });
    let span_squared = second.score;
    if span_squared <= DISTINCT_DISTANCE_SQUARED {
        return kept;
    }
    kept.push(second.candidate);

    // The last two are the furthest from that line on each side. A score is twice the area of the triangle.
    let across = (second.candidate.point - first.point).cross(normal);
    let negligible_area = COLLINEAR_SHARE * span_squared;
    let furthest_towards = |side: Vec3| {
        best_candidate(candidates, negligible_area, |candidate| {
            (candidate.point - first.point).dot(side)
        })
    };
    let sides = [furthest_towards(across), furthest_towards(-across)];
    let is_diagonal = sides.iter().all(|side| side.score > DIAGONAL_SHARE * span_squared);
    if is_diagonal || candidates.len() > MAX_MANIFOLD_POINTS {
        for side in sides.iter().filter(|side| side.score > negligible_area) {
            kept.push(side.candidate);
        }
        return kept;
    }

    // The line is an edge, so one point from each side could lose a vertex. There is room for every distinct point.
    for candidate in candidates {
        let is_apart =
            |other: &ManifoldPoint| (other.point - candidate.point).length_squared() > DISTINCT_DISTANCE_SQUARED;
        if kept.iter().all(is_apart) {
            // Only a point that is not finite could be kept twice and so fill the list.
            _ = kept.try_push(*candidate);
        }
    }
    kept
}

#[derive(Default)]
struct Scored {
    score: f32,
    candidate: ManifoldPoint,
}

/// Finds the candidate with the highest score. A later one must win by `bias`, so that the choice is steady from tick
/// to tick.
fn best_candidate(candidates: &[ManifoldPoint], bias: f32, score: impl Fn(&ManifoldPoint) -> f32) -> Scored {
    let Some((mut best, others)) = candidates.split_first() else {
        return Scored::default();
    };
    let mut best_score = score(best);
    for candidate in others {
        let candidate_score = score(candidate);
        if candidate_score > best_score + bias {
            best = candidate;
            best_score = candidate_score;
        }
    }
    Scored {
        score: best_score,
        candidate: *best,
    }
}
