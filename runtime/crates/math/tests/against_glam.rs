//! Compares the simulation's arithmetic with glam's, which is an independent implementation.

use feelwright_math::{Affine, Mat3, Quat, Rng, Transform, Vec3, vec3};

fn random_vector(rng: &mut Rng) -> Vec3 {
    vec3(rng.between(-3.0, 3.0), rng.between(-3.0, 3.0), rng.between(-3.0, 3.0))
}

fn random_rotation(rng: &mut Rng) -> Quat {
    Quat::from_degrees((random_vector(rng) * 60.0).into())
}

fn glam_vector(vector: Vec3) -> glam::Vec3 {
    glam::Vec3::from_array(vector.into())
}

fn glam_quat(rotation: Quat) -> glam::Quat {
    glam::Quat::from_array(rotation.into())
}

#[track_caller]
fn assert_close(ours: Vec3, theirs: glam::Vec3) {
    assert!(glam_vector(ours).distance(theirs) < 2e-4, "{ours:?} against {theirs}");
}

#[test]
fn rotations_agree() {
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let a = random_rotation(&mut rng);
        let b = random_rotation(&mut rng);
        let point = random_vector(&mut rng);
        let amount = rng.unit();
        let their_point = glam_vector(point);

        assert_close((a * b).rotate(point), glam_quat(a) * glam_quat(b) * their_point);
        assert_close(Mat3::from(a) * point, glam_quat(a) * their_point);
        assert_close(Mat3::from(a).to_quat().rotate(point), glam_quat(a) * their_point);
        assert_close(
            a.slerp(b, amount).rotate(point),
            glam_quat(a).slerp(glam_quat(b), amount) * their_point,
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
            translation: random_vector(&mut rng),
            rotation: random_rotation(&mut rng),
            scale,
        });
        let point = random_vector(&mut rng);
        let expected = glam_vector(matrix.point(point));

        assert_close(Affine::from(matrix.to_transform()).point(point), expected);
        assert_close(matrix.linear.inverse() * (matrix.linear * point), glam_vector(point));
    }
}
