//! Fitting a capsule to a cloud of points.
//!
//! The capsule lies along the points' principal axis, which is the dominant eigenvector of their covariance. Power
//! iteration finds that without forming the matrix. With `dᵢ` the offset of point `i` from the mean:
//!
//! ```text
//! axis ← unit(Σ dᵢ (dᵢ · axis))
//! ```

use feelwright_math::Vec3;

/// The number of power iterations. Chosen by trial.
const ITERATIONS: usize = 24;

/// The unit vector that the iteration starts from. It is oblique, since an axis at right angles to it is never found.
const FIRST_GUESS: [f32; 3] = [0.48, 0.8, 0.36];

/// One point in this many is left out at each end of a range, so that a stray vertex does not stretch the capsule.
const POINTS_PER_OUTLIER: usize = 50;

/// The share of each round end that lies within the range of the points. The rest sticks out. Chosen by trial.
const CAP_INSET: f32 = 0.8;

/// A capsule, given by the centres of its two round ends.
pub(super) struct FittedCapsule {
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

impl FittedCapsule {
    pub fn centre(&self) -> Vec3 {
        (self.start + self.end) * 0.5
    }

    /// The volume of a cylinder and a sphere, divided by π: `r²·(length + 4r/3)`.
    pub fn volume_over_pi(&self) -> f32 {
        self.radius * self.radius * ((self.end - self.start).length() + self.radius * 4.0 / 3.0)
    }
}

/// The capsule that roughly encloses some points, or `None` if there are none.
pub(super) fn fit_capsule(points: &[Vec3], min_radius: f32) -> Option<FittedCapsule> {
    let sum = points.iter().copied().reduce(|sum, point| sum + point)?;
    let mean = sum * (1.0 / points.len() as f32);
    let axis = principal_axis(points, mean);

    // Across the axis, centre the capsule on the points. Its radius is half the mean of their two widths.
    let mut centre = mean;
    let mut summed_width = 0.0;
    for across in [axis.perpendicular(), axis.cross(axis.perpendicular())] {
        let [low, high] = range_along(points, mean, across);
        centre += across * (low + high) * 0.5;
        summed_width += high - low;
    }
    let radius = (summed_width / 4.0).max(min_radius);

    // Along the axis, leave room for the round ends.
    let [low, high] = range_along(points, mean, axis);
    let middle = low.midpoint(high);
    let half_length = ((high - low) / 2.0 - radius * CAP_INSET).max(0.0);

    Some(FittedCapsule {
        start: centre + axis * (middle - half_length),
        end: centre + axis * (middle + half_length),
        radius,
    })
}

/// The unit vector along which the points spread most.
fn principal_axis(points: &[Vec3], mean: Vec3) -> Vec3 {
    let mut axis = Vec3::from(FIRST_GUESS);
    for _ in 0..ITERATIONS {
        let mut product = Vec3::ZERO;
        for &point in points {
            let offset = point - mean;
            product += offset * offset.dot(axis);
        }
        axis = product.normalized().unwrap_or(axis);
    }
    axis
}

/// The least and the greatest offset of the points from `origin` along a direction, without the outliers.
fn range_along(points: &[Vec3], origin: Vec3, direction: Vec3) -> [f32; 2] {
    let mut offsets: Vec<f32> = points.iter().map(|point| (*point - origin).dot(direction)).collect();
    offsets.sort_by(f32::total_cmp);

    let outliers = offsets.len() / POINTS_PER_OUTLIER;
    [offsets[outliers], offsets[offsets.len() - 1 - outliers]]
}
