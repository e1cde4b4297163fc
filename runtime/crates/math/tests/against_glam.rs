//! The simulation's arithmetic beside an independent implementation.

use feelwright_math::{Affine, Mat3, Quat, Rng, State, Transform, Vec3, hash, vec3};

fn vector(rng: &mut Rng) -> Vec3 {
    vec3(rng.between(-3.0, 3.0), rng.between(-3.0, 3.0), rng.between(-3.0, 3.0))
}

fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_degrees((vector(rng) * 60.0).into())
}

fn theirs(rotation: Quat) -> glam::Quat {
    glam::Quat::from_array(rotation.into())
}

#[track_caller]
fn assert_close(ours: Vec3, theirs: glam::Vec3) {
    assert!(
        glam::Vec3::from_array(ours.into()).distance(theirs) < 2e-4,
        "{ours:?} against {theirs}"
    );
}

#[test]
fn rotations_agree() {
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let (a, b, point, amount) = (rotation(&mut rng), rotation(&mut rng), vector(&mut rng), rng.unit());
        let their_point = glam::Vec3::from_array(point.into());
        assert_close((a * b).rotate(point), theirs(a) * theirs(b) * their_point);
        assert_close(Mat3::from(a) * point, theirs(a) * their_point);
        assert_close(Mat3::from(a).to_quat().rotate(point), theirs(a) * their_point);
        assert_close(
            a.slerp(b, amount).rotate(point),
            theirs(a).slerp(theirs(b), amount) * their_point,
        );
    }
}

#[test]
fn degrees_turn_about_x_then_y_then_z() {
    assert_close(Quat::from_degrees([90.0, 90.0, 0.0]).rotate(Vec3::Y), glam::Vec3::X);
}

#[test]
fn a_mirrored_transform_survives_a_matrix_and_inverts() {
    let mut rng = Rng::new(2);
    for _ in 0..200 {
        let scale = vec3(0.5, -2.0, 1.5);
        let matrix = Affine::from(Transform {
            translation: vector(&mut rng),
            rotation: rotation(&mut rng),
            scale,
        });
        let point = vector(&mut rng);
        let right = glam::Vec3::from_array(matrix.point(point).into());
        assert_close(Affine::from(matrix.to_transform()).point(point), right);
        assert_close(
            matrix.linear.inverse() * (matrix.linear * point),
            glam::Vec3::from_array(point.into()),
        );
    }
}

#[test]
fn derived_state_hashes_every_field_and_reuses_buffers() {
    #[derive(State)]
    struct Sample {
        first: Vec<f32>,
        second: Vec<f32>,
    }
    let one = Sample {
        first: vec![1.0],
        second: vec![],
    };
    let mut other = Sample {
        first: Vec::with_capacity(64),
        second: vec![1.0],
    };
    assert_ne!(hash(&one), hash(&other));
    other.clone_from(&one);
    assert_eq!((hash(&one), other.first.capacity()), (hash(&other), 64));
}
