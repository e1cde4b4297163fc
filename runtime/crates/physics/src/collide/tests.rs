//! Checks the collision geometry against parry, on seeded random shapes and poses.

use std::sync::Arc;

use feelwright_math::{Quat, Rng, Vec3, vec3};
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query;
use parry3d_f64::shape::SharedShape;

use super::{Collider, Convex, Manifold, PartId, PosedConvex, separation};
use crate::{Shape, TriangleMesh};

#[derive(Clone, Copy)]
enum ShapeKind {
    Sphere,
    Capsule,
    Box,
    Hull,
    Triangle,
}

/// The first four have a volume.
const SHAPE_KINDS: [ShapeKind; 5] = [
    ShapeKind::Sphere,
    ShapeKind::Capsule,
    ShapeKind::Box,
    ShapeKind::Hull,
    ShapeKind::Triangle,
];

/// How sizes, positions and angles are drawn.
#[derive(Clone, Copy)]
enum Sampling {
    Continuous,
    /// From a few round values, so that faces and edges often line up exactly.
    Snapped,
}

impl Sampling {
    fn length(self, low: f32, high: f32, rng: &mut Rng) -> f32 {
        match self {
            Self::Continuous => rng.between(low, high),
            Self::Snapped => (rng.between(low, high) * 4.0).ceil() / 4.0,
        }
    }

    fn point(self, rng: &mut Rng) -> Vec3 {
        let mut coordinate = || self.length(-0.8, 0.8, rng);
        vec3(coordinate(), coordinate(), coordinate())
    }

    fn degrees(self, rng: &mut Rng) -> f32 {
        match self {
            Self::Continuous => rng.between(0.0, 360.0),
            Self::Snapped => 45.0 * rng.below(4).pow(2) as f32,
        }
    }
}

/// One posed shape, as we build it and as parry does.
#[derive(Clone)]
struct Sample {
    collider: Arc<Collider>,
    position: Vec3,
    rotation: Quat,
    /// Its origin is the collider's centre of mass.
    parry_shape: SharedShape,
}

fn to_parry(vector: Vec3) -> Vector {
    Vector::new(vector.x.into(), vector.y.into(), vector.z.into())
}

impl Sample {
    fn new(kind: ShapeKind, sampling: Sampling, rng: &mut Rng) -> Self {
        let radius = sampling.length(0.1, 0.6, rng);
        let length = sampling.length(0.1, 1.5, rng);
        let position = sampling.point(rng);
        let half_extents = sampling.point(rng).abs() + Vec3::splat(0.25);
        let points: [Vec3; 12] = std::array::from_fn(|_| sampling.point(rng));
        let degrees = std::array::from_fn(|_| sampling.degrees(rng));

        let build = |shape: Shape| Arc::new(Collider::new(&shape).unwrap());
        let (collider, parry_shape) = match kind {
            ShapeKind::Sphere => (build(Shape::Sphere { radius }), SharedShape::ball(radius.into())),
            ShapeKind::Capsule => (
                build(Shape::Capsule { radius, length }),
                SharedShape::capsule_y(f64::from(length) / 2.0, radius.into()),
            ),
            ShapeKind::Box => {
                let size = (half_extents * 2.0).into();
                let half = to_parry(half_extents);
                (build(Shape::Box { size }), SharedShape::cuboid(half.x, half.y, half.z))
            }
            ShapeKind::Hull => {
                let collider = build(Shape::Hull {
                    points: points.map(Into::into).into(),
                });
                let centred = points.map(|point| to_parry(point) - to_parry(collider.centre_of_mass));
                (collider, SharedShape::convex_hull(&centred).unwrap())
            }
            ShapeKind::Triangle => {
                let vertices = [points[0], points[0] + Vec3::X * length, points[0] + half_extents];
                let mesh = TriangleMesh::new([vertices.map(Into::into)]).unwrap();
                let [a, b, c] = vertices.map(to_parry);
                (mesh.0, SharedShape::triangle(a, b, c))
            }
        };

        Self {
            collider,
            position,
            rotation: Quat::from_degrees(degrees),
            parry_shape,
        }
    }

    fn posed(&self) -> PosedConvex<'_> {
        self.collider
            .with_centre_at(self.position, self.rotation)
            .part(PartId(0))
    }

    fn is_box(&self) -> bool {
        matches!(self.posed().convex, Convex::Box { .. })
    }

    fn parry_pose(&self) -> Pose {
        let rotation = Rotation::from_array(<[f32; 4]>::from(self.rotation).map(f64::from));
        Pose::from_parts(to_parry(self.position), rotation.normalize())
    }

    /// How far a point is from the surface, on whichever side it is.
    fn distance_to_surface(&self, point: Vec3) -> f32 {
        let signed = self
            .parry_shape
            .distance_to_point(&self.parry_pose(), to_parry(point), false);
        signed.abs() as f32
    }
}

/// Calls `check` with many pairs of every kind of shape but two triangles, and with a description of each.
fn for_each_pair(sampling: Sampling, check: impl Fn(&Sample, &Sample, &str)) {
    let mut rng = Rng::new(7);
    for case in 0..6000 {
        let a = Sample::new(SHAPE_KINDS[case % 5], sampling, &mut rng);
        let b = Sample::new(SHAPE_KINDS[case / 5 % 4], sampling, &mut rng);
        check(&a, &b, &format!("case {case}: {:?} and {:?}", a.posed(), b.posed()));
    }
}

#[test]
fn distances_and_depths_agree_with_parry() {
    for_each_pair(Sampling::Continuous, |a, b, case| {
        let found = separation(&a.posed(), &b.posed());
        let contact = query::contact(&a.parry_pose(), &*a.parry_shape, &b.parry_pose(), &*b.parry_shape, 10.0);
        let expected = contact.unwrap().unwrap().dist as f32;

        if a.is_box() && b.is_box() && expected > 0.0 {
            // Between boxes that are apart, SAT gives only a lower bound.
            assert!(found.distance > -1e-3, "{found:?} penetrates in {case}");
            assert!(
                found.distance < expected + 1e-4,
                "{found:?} is over {expected} in {case}"
            );
        } else {
            let error = (found.distance - expected).abs();
            assert!(error < 1e-3, "{found:?} is not at {expected} in {case}");
        }
    });
}

#[test]
fn the_normal_parts_them_by_the_distance_even_when_faces_line_up() {
    for sampling in [Sampling::Continuous, Sampling::Snapped] {
        for_each_pair(sampling, |a, b, case| {
            let found = separation(&a.posed(), &b.posed());

            let length = found.normal.length();
            assert!((length - 1.0).abs() < 1e-5, "the normal is {length} long in {case}");

            let along_normal = -b.posed().support_distance(-found.normal) - a.posed().support_distance(found.normal);
            let error = (along_normal - found.distance).abs();
            assert!(error < 1e-4, "{found:?} parts them by {along_normal} in {case}");
        });
    }
}

#[test]
fn a_manifold_lies_on_both_surfaces_and_holds_the_deepest_point() {
    for sampling in [Sampling::Continuous, Sampling::Snapped] {
        for_each_pair(sampling, |a, b, case| {
            // Bring the second shape to rest on the first, 2 mm deep.
            let mut b = b.clone();
            for _ in 0..8 {
                let found = separation(&a.posed(), &b.posed());
                b.position -= found.normal * (found.distance + 0.002);
            }

            let found = separation(&a.posed(), &b.posed());
            let Manifold { normal, points } = Manifold::from_separation(found, &a.posed(), &b.posed(), 0.005);

            let deepest = points.iter().map(|point| point.distance).fold(f32::MAX, f32::min);
            let error = (deepest - found.distance).abs();
            assert!(error < 3e-3, "{points:?} misses {found:?} in {case}");
            for point in points.iter() {
                let off_a = a.distance_to_surface(point.point);
                let off_b = b.distance_to_surface(point.point + normal * point.distance);
                assert!(off_a < 0.01, "{point:?} is {off_a} off the first shape in {case}");
                assert!(off_b < 0.01, "{point:?} is {off_b} off the second shape in {case}");
            }
        });
    }
}

#[test]
fn volume_centre_and_inertia_agree_with_parry() {
    let mut rng = Rng::new(3);
    for case in 0..400 {
        let sampling = if case % 8 < 4 {
            Sampling::Snapped
        } else {
            Sampling::Continuous
        };
        let sample = Sample::new(SHAPE_KINDS[case % 4], sampling, &mut rng);
        let expected = sample.parry_shape.mass_properties(1.0);

        let ratio = expected.mass() / f64::from(sample.collider.volume);
        assert!(
            (ratio - 1.0).abs() < 1e-4,
            "the volumes' ratio is {ratio} in case {case}"
        );

        let offset = expected.local_com.length();
        assert!(offset < 1e-5, "the centres of mass are {offset} apart in case {case}");

        let expected_inertia = expected.reconstruct_inertia_matrix();
        for (axis, column) in sample.collider.inertia.columns().into_iter().enumerate() {
            let expected_column = expected_inertia.col(axis);
            let error = (expected_column - to_parry(column)).length();
            assert!(
                error < 1e-3 * expected_column.length(),
                "column {axis} is {column:?}, not {expected_column:?}, in case {case}"
            );
        }
    }
}
