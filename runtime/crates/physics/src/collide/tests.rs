//! The narrow phase against parry, on seeded random shapes and poses.

use feelwright_math::{Quat, Rng, Vec3, vec3};
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query;
use parry3d_f64::shape::SharedShape;

use super::{Collider, Convex, Manifold, PartId, Placed, gap};
use crate::{Shape, TriangleMesh};

struct Sample {
    collider: std::sync::Arc<Collider>,
    position: Vec3,
    rotation: Quat,
    /// About the collider's centre of mass.
    peer: SharedShape,
}

fn wide(vector: Vec3) -> Vector {
    Vector::new(vector.x.into(), vector.y.into(), vector.z.into())
}

impl Sample {
    /// With `square`, sizes and turns come from a few round values, so that faces and edges often line up exactly.
    fn new(kind: usize, square: bool, rng: &mut Rng) -> Self {
        let mut number = |low: f32, high: f32| {
            if square {
                (rng.between(low, high) * 4.0).ceil() / 4.0
            } else {
                rng.between(low, high)
            }
        };
        let (radius, length) = (number(0.1, 0.6), number(0.1, 1.5));
        let mut point = || vec3(number(-0.8, 0.8), number(-0.8, 0.8), number(-0.8, 0.8));
        let (position, size, points) = (point(), point().abs() + Vec3::splat(0.25), [(); 12].map(|()| point()));
        let build = |shape: Shape| std::sync::Arc::new(Collider::new(&shape).unwrap());
        let (collider, peer) = match kind {
            0 => (build(Shape::Sphere { radius }), SharedShape::ball(radius.into())),
            1 => (
                build(Shape::Capsule { radius, length }),
                SharedShape::capsule_y(f64::from(length) / 2.0, radius.into()),
            ),
            2 => (
                build(Shape::Box {
                    size: (size * 2.0).into(),
                }),
                SharedShape::cuboid(size.x.into(), size.y.into(), size.z.into()),
            ),
            3 => {
                let collider = build(Shape::Hull {
                    points: points.map(Into::into).into(),
                });
                let peer =
                    SharedShape::convex_hull(&points.map(|point| wide(point) - wide(collider.centre_of_mass))).unwrap();
                (collider, peer)
            }
            _ => {
                let corners = [points[0], points[0] + Vec3::X * length, points[0] + size];
                let [a, b, c] = corners.map(wide);
                (
                    TriangleMesh::new([corners.map(Into::into)]).unwrap().0,
                    SharedShape::triangle(a, b, c),
                )
            }
        };
        let degrees = [(); 3].map(|()| {
            if square {
                45.0 * rng.below(4).pow(2) as f32
            } else {
                rng.between(0.0, 360.0)
            }
        });
        Self {
            collider,
            position,
            rotation: Quat::from_degrees(degrees),
            peer,
        }
    }

    fn placed(&self) -> Placed<'_> {
        self.collider.part(PartId(0), self.position, self.rotation)
    }

    fn pose(&self) -> Pose {
        Pose::from_parts(
            wide(self.position),
            Rotation::from_array(<[f32; 4]>::from(self.rotation).map(f64::from)).normalize(),
        )
    }

    /// From its surface, whichever side the point is on.
    fn distance_to(&self, point: Vec3) -> f32 {
        self.peer.distance_to_point(&self.pose(), wide(point), false).abs() as f32
    }
}

fn each_pair(square: bool, check: impl Fn(&Sample, &Sample, &str)) {
    let mut rng = Rng::new(7);
    for case in 0..6000 {
        let (a, b) = (
            Sample::new(case % 5, square, &mut rng),
            Sample::new(case / 5 % 4, square, &mut rng),
        );
        check(&a, &b, &format!("case {case}: {:?} and {:?}", a.placed(), b.placed()));
    }
}

fn are_boxes(a: &Sample, b: &Sample) -> bool {
    [a, b].iter().all(|it| matches!(it.placed().convex, Convex::Box { .. }))
}

#[test]
fn distances_and_depths_agree_with_parry() {
    each_pair(false, |a, b, case| {
        let found = gap(&a.placed(), &b.placed());
        let peer = query::contact(&a.pose(), &*a.peer, &b.pose(), &*b.peer, 10.0)
            .unwrap()
            .unwrap()
            .dist as f32;
        if are_boxes(a, b) && peer > 0.0 {
            return assert!(
                found.distance > -1e-3 && found.distance < peer + 1e-4,
                "{found:?} {peer} {case}"
            );
        }
        assert!((found.distance - peer).abs() < 1e-3, "{found:?} {peer} {case}");
    });
}

#[test]
fn the_normal_parts_them_by_the_distance_even_when_faces_line_up() {
    for square in [false, true] {
        each_pair(square, |a, b, case| {
            let (first, second) = (a.placed(), b.placed());
            let found = gap(&first, &second);
            let along = -second.extent(-found.normal) - first.extent(found.normal);
            assert!(
                (found.normal.length() - 1.0).abs() < 1e-5 && (along - found.distance).abs() < 1e-4,
                "{found:?} {along} {case}"
            );
        });
    }
}

#[test]
fn a_manifold_lies_on_both_surfaces_and_holds_the_deepest_point() {
    for square in [false, true] {
        each_pair(square, |a, b, case| {
            // Brought to rest on each other, a little sunk in.
            let mut b = Sample {
                collider: b.collider.clone(),
                peer: b.peer.clone(),
                ..*b
            };
            for _ in 0..8 {
                let found = gap(&a.placed(), &b.placed());
                b.position -= found.normal * (found.distance + 0.002);
            }
            let found = gap(&a.placed(), &b.placed());
            let Manifold { normal, points } = Manifold::around(found, &a.placed(), &b.placed(), 0.005);
            let deepest = points.iter().map(|it| it.distance).fold(f32::MAX, f32::min);
            assert!((deepest - found.distance).abs() < 3e-3, "{points:?} {found:?} {case}");
            for it in points.iter() {
                let off = a
                    .distance_to(it.point)
                    .max(b.distance_to(it.point + normal * it.distance));
                assert!(off < 0.01, "{off} {it:?} {found:?} {case}");
            }
        });
    }
}

#[test]
fn volume_centre_and_inertia_agree_with_parry() {
    let mut rng = Rng::new(3);
    for case in 0..400 {
        let sample = Sample::new(case % 4, case % 8 < 4, &mut rng);
        let (peer, own) = (sample.peer.mass_properties(1.0), &sample.collider);
        assert!(
            (peer.mass() / f64::from(own.volume) - 1.0).abs() < 1e-4 && peer.local_com.length() < 1e-5,
            "case {case}"
        );
        let inertia = peer.reconstruct_inertia_matrix();
        for (axis, column) in own.inertia.columns().into_iter().enumerate() {
            assert!(
                (inertia.col(axis) - wide(column)).length() < 1e-3 * inertia.col(axis).length(),
                "case {case}"
            );
        }
    }
}
