//! Poses as the shaders take them: rows of 16 bytes. `skin.wgsl` reads them.

use feelwright_runtime::animation::{Matrix, Skin};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::buffer::rows;

pub type Row = [u32; 4];

fn row(numbers: [f32; 4]) -> Row {
    numbers.map(f32::to_bits)
}

fn bones<'a>(skin: &'a Skin, joints: &'a [Matrix]) -> impl Iterator<Item = Affine3A> {
    skin.palette(joints).map(|matrix| Affine3A::from_cols_array_2d(&matrix))
}

/// Three rows for each bone.
pub fn matrices(skin: &Skin, joints: &[Matrix], placement: Affine3A, into: &mut Vec<Row>) {
    into.extend(bones(skin, joints).flat_map(|bone| rows(placement * bone).map(row)));
}

/// Three rows of placement, one with the largest translation and scale, and then one for each bone: its quaternion, its
/// translation and its scale, as shares of 1 or of those in 16 bits. Returns false, and adds nothing, for a pose that
/// has no such form.
pub fn packed(skin: &Skin, joints: &[Matrix], placement: Affine3A, into: &mut Vec<Row>) -> bool {
    let (mut reach, mut largest) = (f32::MIN_POSITIVE, f32::MIN_POSITIVE);
    for Affine3A { matrix3, translation } in bones(skin, joints) {
        let square = matrix3.x_axis.length_squared();
        let is_even = (matrix3.transpose() * matrix3).abs_diff_eq(Mat3A::IDENTITY * square, 2e-4 * square);
        if !(is_even && matrix3.determinant() > 0.0 && translation.is_finite()) {
            return false;
        }
        (reach, largest) = (reach.max(translation.abs().max_element()), largest.max(square.sqrt()));
    }
    into.extend(
        rows(placement)
            .into_iter()
            .chain([[reach, reach, reach, largest]])
            .map(row),
    );
    into.extend(bones(skin, joints).map(|Affine3A { matrix3, translation }| {
        let scale = matrix3.x_axis.length();
        let shares = [
            Vec4::from(Quat::from_mat3a(&(matrix3 / scale))),
            (translation / reach).extend(scale / largest),
        ];
        bytemuck::cast::<_, Row>(shares.map(|four| four.to_array().map(|share| (share * 32767.0).round() as i16)))
    }));
    true
}

/// Each bone's colour, as a matrix, so that it is blended as one. `weights` is by joint.
pub fn tints(skin: &Skin, weights: &[f32], into: &mut Vec<Row>) {
    let color = |weight: f32| {
        row(Vec3::new(0.02, 0.03, 0.06)
            .lerp(Vec3::new(0.9, 0.36, 0.02), weight)
            .extend(0.85)
            .into())
    };
    into.extend(
        skin.joints()
            .flat_map(|joint| [color(weights.get(joint.index()).copied().unwrap_or(0.0)); 3]),
    );
}
