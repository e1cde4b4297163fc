//! A box that moves in a straight line, made ready for the slab test against many still boxes.
//!
//! On each axis the two boxes overlap for one range of the displacement's fractions. They meet if the three ranges
//! share a fraction from 0 to 1. The test only culls, so it errs towards a hit.

use feelwright_math::Vec3;

use crate::aabb::Aabb;

/// The moving box is grown by this share of its coordinates, which is well above the rounding of an `f32`.
pub(crate) const ROUNDING_SHARE: f32 = 4e-6;
/// It is also grown by this many metres, for a box at the origin.
const MIN_GROWTH: f32 = 1e-9;
/// The reciprocal of no displacement. It is finite, so that its product with zero is a number.
const MAX_RECIPROCAL: f32 = 1e30;

#[derive(Clone, Copy)]
pub(crate) struct BoxSweep {
    pub axes: [SweepAxis; 3],
}

/// How the box moves along one axis.
#[derive(Clone, Copy)]
pub(crate) struct SweepAxis {
    /// Whether it moves towards lower coordinates, and so meets a still box's upper side first.
    pub is_backwards: bool,
    /// The coordinate of its side that leads.
    pub front: f32,
    pub back: f32,
    /// One over the displacement.
    pub reciprocal: f32,
}

impl BoxSweep {
    #[inline]
    pub fn new(start: Aabb, displacement: Vec3) -> Self {
        let sizes = start.min.abs() + start.max.abs() + displacement.abs();
        let Aabb { min, max } = start.grown(ROUNDING_SHARE * (sizes.x + sizes.y + sizes.z) + MIN_GROWTH);
        let axis = |low: f32, high: f32, displacement: f32| {
            let is_backwards = displacement.is_sign_negative();
            let (front, back) = if is_backwards { (low, high) } else { (high, low) };
            SweepAxis {
                is_backwards,
                front,
                back,
                reciprocal: (1.0 / displacement).clamp(-MAX_RECIPROCAL, MAX_RECIPROCAL),
            }
        };
        Self {
            axes: [
                axis(min.x, max.x, displacement.x),
                axis(min.y, max.y, displacement.y),
                axis(min.z, max.z, displacement.z),
            ],
        }
    }

    /// Whether every number of the sweep is finite. One that is not meets nothing.
    #[inline]
    pub fn is_finite(&self) -> bool {
        let is_finite = |axis: &SweepAxis| (axis.front - axis.back + axis.reciprocal).is_finite();
        self.axes.iter().all(is_finite)
    }

    /// Whether the box meets a still one within a fraction of its displacement.
    #[inline]
    pub fn meets(&self, still: &Aabb, max_fraction: f32) -> bool {
        let mut enter = 0.0;
        let mut exit = max_fraction;
        let sides = [
            [still.min.x, still.max.x],
            [still.min.y, still.max.y],
            [still.min.z, still.max.z],
        ];
        for (axis, [low, high]) in self.axes.iter().zip(sides) {
            let (near, far) = if axis.is_backwards { (high, low) } else { (low, high) };
            let at_near = (near - axis.front) * axis.reciprocal;
            let at_far = (far - axis.back) * axis.reciprocal;

            // Unlike `max` and `min`, each of these is one instruction.
            enter = if enter > at_near { enter } else { at_near };
            exit = if exit < at_far { exit } else { at_far };
        }
        enter <= exit
    }
}
