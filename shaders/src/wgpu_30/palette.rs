//! Encodes poses into the skinning palette: an array of 16-byte rows, which `skin.wgsl` reads.

use feelwright_runtime::animation::{Matrix, Skin};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use super::buffer::matrix_rows;

/// One row of the palette: four floats as their bits, or eight 16-bit numbers.
pub type Row = [u32; 4];

/// The number of rows that an affine matrix takes.
pub const ROWS_PER_MATRIX: usize = 3;

/// How far a matrix may be from a rotation with a uniform scale and still be packed, relative to its squared scale.
/// It must pass the rounding that builds up along a chain of joints, and refuse a stretch that would show.
const UNIFORM_SCALE_TOLERANCE: f32 = 2e-4;

/// The linear colour of a joint whose weight is 0. The tints were chosen by trial.
const TINT_AT_ZERO: Vec3 = Vec3::new(0.02, 0.03, 0.06);
/// The linear colour of a joint whose weight is 1.
const TINT_AT_ONE: Vec3 = Vec3::new(0.9, 0.36, 0.02);
/// The share of the surface's own colour that a tint covers.
const TINT_OPACITY: f32 = 0.85;

/// Appends a pose as one matrix for each joint of a skin, from bind space to world space.
pub fn push_matrices(skin: &Skin, joints: &[Matrix], world_from_model: Affine3A, rows: &mut Vec<Row>) {
    let world_matrices = skinning_matrices(skin, joints).map(|matrix| world_from_model * matrix);
    rows.extend(world_matrices.flat_map(|matrix| matrix_rows(matrix).map(float_row)));
}

/// Appends a pose at one row for each joint, a third of what matrices take. Returns false, and appends nothing, if a
/// joint is sheared, mirrored, unevenly scaled or not finite.
///
/// | Rows | Hold |
/// | --- | --- |
/// | 0 to 2 | The matrix from model space to world space |
/// | 3 | The largest translation, three times, and the largest scale |
/// | 4 onwards | Each joint's quaternion, then its translation and scale as shares of row 3, in signed 16 bits |
pub fn try_push_packed(skin: &Skin, joints: &[Matrix], world_from_model: Affine3A, rows: &mut Vec<Row>) -> bool {
    // Find the ranges to quantise within. They start above zero, because they are divided by.
    let mut max_translation = f32::MIN_POSITIVE;
    let mut max_scale = f32::MIN_POSITIVE;
    for Affine3A { matrix3, translation } in skinning_matrices(skin, joints) {
        // M is a rotation with a uniform scale s exactly when MᵀM = s²I and det M > 0.
        let scale_squared = matrix3.x_axis.length_squared();
        let tolerance = UNIFORM_SCALE_TOLERANCE * scale_squared;
        let is_uniform = (matrix3.transpose() * matrix3).abs_diff_eq(Mat3A::IDENTITY * scale_squared, tolerance);
        if !(is_uniform && matrix3.determinant() > 0.0 && translation.is_finite()) {
            return false;
        }

        max_translation = max_translation.max(translation.abs().max_element());
        max_scale = max_scale.max(scale_squared.sqrt());
    }

    // The joints stay in model space, so their precision does not depend on where in the world the character is.
    rows.extend(matrix_rows(world_from_model).map(float_row));
    rows.push(float_row([
        max_translation,
        max_translation,
        max_translation,
        max_scale,
    ]));

    rows.extend(
        skinning_matrices(skin, joints).map(|Affine3A { matrix3, translation }| {
            let scale = matrix3.x_axis.length();
            let rotation = Vec4::from(Quat::from_mat3a(&(matrix3 / scale)));
            let translation_and_scale = (translation / max_translation).extend(scale / max_scale);
            bytemuck::cast::<_, Row>([to_snorm16(rotation), to_snorm16(translation_and_scale)])
        }),
    );
    true
}

/// Appends a colour for each joint of a skin, from a weight for each joint of the skeleton.
///
/// A colour fills all the rows of a matrix, so that the shader can blend colours with the code that blends joints.
pub fn push_tints(skin: &Skin, weights: &[f32], rows: &mut Vec<Row>) {
    for joint in skin.joints() {
        let weight = weights.get(joint.index()).copied().unwrap_or(0.0);
        let tint = TINT_AT_ZERO.lerp(TINT_AT_ONE, weight).extend(TINT_OPACITY);
        rows.extend([float_row(tint.into()); ROWS_PER_MATRIX]);
    }
}

/// Returns the matrix from bind space to model space for each joint of a skin.
fn skinning_matrices<'a>(skin: &'a Skin, joints: &'a [Matrix]) -> impl Iterator<Item = Affine3A> {
    skin.palette(joints).map(|matrix| Affine3A::from_cols_array_2d(&matrix))
}

fn float_row(floats: [f32; 4]) -> Row {
    floats.map(f32::to_bits)
}

/// Quantises numbers from -1 to 1.
fn to_snorm16(values: Vec4) -> [i16; 4] {
    values
        .to_array()
        .map(|value| (value * f32::from(i16::MAX)).round() as i16)
}
