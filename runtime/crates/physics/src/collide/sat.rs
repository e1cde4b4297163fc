//! The separation of two boxes, by the separating axis test (SAT).
//!
//! Take boxes with half extents `a` and `b` and axes `Aᵢ` and `Bⱼ`, whose centres differ by `t`. Along a unit axis `L`
//! their projections are apart by
//!
//! ```text
//! s(L) = |t · L| - Σ aᵢ |Aᵢ · L| - Σ bⱼ |Bⱼ · L|
//! ```
//!
//! Only fifteen axes need testing: the six face normals `Aᵢ` and `Bⱼ`, and the nine edge pairs `Aᵢ × Bⱼ`. The greatest
//! `s` is the penetration depth, negated, if the boxes overlap. If they do not, it is a lower bound on their distance,
//! which is safe for speculative contacts and for conservative advancement.

use feelwright_math::{Mat3, Vec3};

use super::convex::box_support;
use super::primitives::{Segment, closest_points};
use super::{PosedConvex, Separation};

/// A face of the second box must beat the best axis so far by this much, in metres, so that rounding does not flip the
/// choice between equal axes from tick to tick. Chosen by trial.
const FACE_BIAS: f32 = 1e-4;
/// A pair of edges must beat the best face by this much, in metres, for the same reason. Chosen by trial.
const EDGE_BIAS: f32 = 5e-4;
/// Edges are skipped as parallel if the sine of their angle is below this, since their cross product is then too
/// short to give a reliable direction.
const MIN_EDGE_SINE: f32 = 0.01;

const UNIT_AXES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

/// What a candidate axis is perpendicular to.
#[derive(Clone, Copy)]
enum Feature {
    FaceOfA,
    FaceOfB,
    /// An edge of each box, named by the index of the box's axis that it runs along.
    Edges {
        axis_a: usize,
        axis_b: usize,
    },
}

#[derive(Clone, Copy)]
struct SeparatingAxis {
    /// A unit vector, which may point either way.
    direction: Vec3,
    distance: f32,
    feature: Feature,
}

/// Two boxes, in the frame of the first.
struct BoxPair {
    half_a: Vec3,
    half_b: Vec3,
    centre_b: Vec3,
    /// The columns are the second box's axes.
    b_to_a: Mat3,
    a_to_b: Mat3,
}

pub(super) fn box_box(a: &PosedConvex, half_a: Vec3, b: &PosedConvex, half_b: Vec3) -> Separation {
    // In the first box's frame its axes are the unit vectors, which drops a rotation from every test.
    let b_to_a = a.axes.transposed() * b.axes;
    let pair = BoxPair {
        half_a,
        half_b,
        centre_b: a.to_local(b.position - a.position),
        b_to_a,
        a_to_b: b_to_a.transposed(),
    };

    // An axis has no sign of its own, so the normal is turned towards the second box.
    let axis = pair.best_axis();
    let points_backwards = pair.centre_b.dot(axis.direction) < 0.0;
    let normal = if points_backwards {
        -axis.direction
    } else {
        axis.direction
    };

    Separation {
        normal: a.axes * normal,
        distance: axis.distance,
        point: a.position + a.axes * pair.point_on_a(axis, normal),
    }
}

impl BoxPair {
    /// Evaluates `s(L)`. For an axis that is not of unit length, the result is scaled by that length.
    #[inline(always)]
    fn distance_along(&self, axis: Vec3) -> f32 {
        self.centre_b.dot(axis).abs() - axis.abs().dot(self.half_a) - (self.a_to_b * axis).abs().dot(self.half_b)
    }

    /// Finds the axis along which the boxes are furthest apart, or penetrate least.
    #[inline(always)]
    fn best_axis(&self) -> SeparatingAxis {
        let mut best = SeparatingAxis {
            direction: Vec3::X,
            distance: f32::MIN,
            feature: Feature::FaceOfA,
        };

        // The six face normals.
        let faces = [
            (UNIT_AXES, 0.0, Feature::FaceOfA),
            (self.b_to_a.columns(), FACE_BIAS, Feature::FaceOfB),
        ];
        for (normals, bias, feature) in faces {
            for direction in normals {
                let distance = self.distance_along(direction);
                if distance > best.distance + bias {
                    best = SeparatingAxis {
                        direction,
                        distance,
                        feature,
                    };
                }
            }
        }

        // The nine edge pairs. Comparing scaled distances saves a division for each axis that loses.
        let mut to_beat = best.distance + EDGE_BIAS;
        for (axis_a, edge_a) in UNIT_AXES.into_iter().enumerate() {
            for (axis_b, edge_b) in self.b_to_a.columns().into_iter().enumerate() {
                let across = edge_a.cross(edge_b);
                let sine = across.length();
                if sine > MIN_EDGE_SINE && self.distance_along(across) > to_beat * sine {
                    to_beat = self.distance_along(across) / sine;
                    best = SeparatingAxis {
                        direction: across * (1.0 / sine),
                        distance: to_beat,
                        feature: Feature::Edges { axis_a, axis_b },
                    };
                }
            }
        }
        best
    }

    /// Finds the closest or deepest point of the first box. `normal` is the axis, pointing towards the second box.
    #[inline(always)]
    fn point_on_a(&self, axis: SeparatingAxis, normal: Vec3) -> Vec3 {
        // Each box's vertex that is furthest towards the other, in that box's own frame.
        let mut vertex_a = box_support(self.half_a, normal);
        let mut vertex_b = box_support(self.half_b, self.a_to_b * -normal);

        match axis.feature {
            Feature::FaceOfA => {
                // The second box's vertex is projected on the face, and clamped in case it overhangs.
                let projected = self.centre_b + self.b_to_a * vertex_b - normal * axis.distance;
                projected.max(-self.half_a).min(self.half_a)
            }
            Feature::FaceOfB => vertex_a,
            Feature::Edges { axis_a, axis_b } => {
                // Zeroing the coordinate along an edge moves its vertex to the edge's middle.
                vertex_a[axis_a] = 0.0;
                vertex_b[axis_b] = 0.0;
                let edge_a = Segment {
                    centre: vertex_a,
                    half: UNIT_AXES[axis_a] * self.half_a[axis_a],
                };
                let edge_b = Segment {
                    centre: self.centre_b + self.b_to_a * vertex_b,
                    half: self.b_to_a.columns()[axis_b] * self.half_b[axis_b],
                };
                closest_points(edge_a, edge_b)[0]
            }
        }
    }
}
