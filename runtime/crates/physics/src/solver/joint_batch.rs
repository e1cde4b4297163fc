//! The layout of a batch of general joints. [`joint_prepare`](super::joint_prepare) fills it in, and
//! [`joint_solver`](super::joint_solver) solves it.

use feelwright_math::Vec3;
use feelwright_math::wide::Lanes;

use super::joint_rows::RowCounts;
use super::pivot_rows::{POINT_ROWS, PivotLayout, Pivots};
use crate::joint::MAX_JOINT_ROWS;

/// One row of each lane's joint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WideRow {
    /// The linear part of the Jacobian.
    pub linear: Vec3<Lanes>,
    /// The angular part of the Jacobian, for each body.
    pub angular: [Vec3<Lanes>; 2],
    /// The angular part times each body's inverse inertia: the change of its angular velocity for a unit impulse.
    pub angular_response: [Vec3<Lanes>; 2],
    /// The position error. See [`Row::error`](super::joint_rows::Row::error).
    pub error: Lanes,
    /// The error's acceleration from the bodies' rotation alone, in metres a second squared.
    pub centripetal: Lanes,
    /// The coupling with each earlier row. With a lock it is the term of `L`, and otherwise that of the Schur
    /// complement; [`joint_prepare`](super::joint_prepare) defines both.
    pub coupling: [Lanes; MAX_JOINT_ROWS - 1],
    /// The row's response to its own impulse while the earlier locks hold. It is zero if the row is redundant.
    pub response: Lanes,
    /// The effective mass: the inverse of the response, or zero where that is zero.
    pub mass: Lanes,
    /// A response below this is rounding error.
    pub min_response: Lanes,
    /// The impulse so far in this substep.
    pub impulse: Lanes,
}

/// What the joints of one batch have in common.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct JointClass {
    pub counts: RowCounts,
    /// This is `None` for joints whose rows are built one at a time.
    pub pivot: Option<PivotLayout>,
}

/// Joints of one class, one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JointBatch {
    pub counts: RowCounts,
    pub pivot: Option<PivotLayout>,
    /// Only so many of the first rows have a linear part. That of the others, and their `centripetal`, is never read.
    pub linear_rows: usize,
    /// Whether any of the joints gives way under a load.
    pub has_max_force: bool,
    /// Each body's inverse mass along each axis.
    pub inverse_masses: [Vec3<Lanes>; 2],
    /// The most linear impulse that the locks and limits may apply together in a substep.
    pub max_holding_impulse: Lanes,
    /// The most impulse that the drives may apply together in a substep.
    pub max_drive_impulse: Lanes,
    /// The drives' [`Softness`](super::softness::Softness). Both numbers are 1 for a speed motor.
    pub drive_bias_rate: Lanes,
    pub drive_mass_scale: Lanes,
    /// What the rows are built from, if the joints are pivots.
    pub pivots: Pivots,
    /// Only the first `counts.total()` are in use.
    pub rows: [WideRow; MAX_JOINT_ROWS],
}

impl JointBatch {
    pub fn set_class(&mut self, class: JointClass) {
        self.counts = class.counts;
        self.pivot = class.pivot;
        self.linear_rows = class.pivot.map_or(class.counts.total(), |_| POINT_ROWS);
    }

    #[inline(always)]
    pub fn used_rows(&self) -> &[WideRow] {
        &self.rows[..self.counts.total()]
    }
}
