//! The layout of a batch of contacts. [`contact_prepare`](super::contact_prepare) fills it in, and
//! [`contact_solver`](super::contact_solver) solves it.
//!
//! A contact has up to four points and one normal. Its *frame* has the two tangents as X and Y, and the normal as Z.
//! All of its impulses are summed into one linear and one angular impulse at its *centre*, so the bodies are read and
//! written once in a pass. A point is then only a lever from the centre, in the plane of the contact, and takes little
//! memory. Friction acts at the centre too: *slip* is the relative velocity along the tangents, *twist* the relative
//! rotation about the normal, and *rolling* that about the tangents.

use feelwright_math::Vec3;
use feelwright_math::wide::Lanes;

use super::body_gather::InverseMass;
use crate::collide::MAX_MANIFOLD_POINTS;

/// The number of distinct terms in the symmetric matrix that couples a contact's points.
const COUPLING_COUNT: usize = MAX_MANIFOLD_POINTS * (MAX_MANIFOLD_POINTS + 1) / 2;

/// The non-penetration constraint at one point of a contact.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct PointConstraint {
    /// The distance between the surfaces at the start of the tick. It is negative where they penetrate.
    pub initial_separation: Lanes,
    /// The same distance after the last position update.
    pub separation: Lanes,
    /// The effective mass along the normal. It is zero in a lane that has no such point.
    pub mass: Lanes,
    pub impulse: Lanes,
    /// The angular impulse about each tangent that a unit normal impulse here has at the centre.
    pub lever: [Lanes; 2],
    /// The distance from the centre.
    pub radius: Lanes,
}

/// The effective mass of friction at the centre.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct FrictionMass {
    /// The diagonal of the inverse of the 2 × 2 response along the tangents, which is used while the surfaces stick.
    pub diagonal: [Lanes; 2],
    /// The other term of that inverse.
    pub off_diagonal: Lanes,
    /// One mass for both tangents, which keeps sliding friction exactly against the slip.
    pub sliding: Lanes,
}

/// Rolling resistance: an angular impulse about the two tangents.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RollingConstraint {
    pub mass: Lanes,
    /// The most torque for each newton of normal force, in metres.
    pub max_arm: Lanes,
    pub impulse: [Lanes; 2],
}

/// Contacts with the same number of points, one in each lane. Every impulse is the total so far in this substep.
///
/// The fields after the first point are not needed by single-point contacts without rolling resistance. They come
/// last, so that they stay out of the cache for those.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct ContactBatch {
    /// The number of points in each lane, rounded up to 1, 2 or 4.
    pub point_count: u8,
    /// Whether any lane has rolling resistance.
    pub has_rolling: bool,
    /// The normal points from the first body towards the second.
    pub normal: Vec3<Lanes>,
    pub tangents: [Vec3<Lanes>; 2],
    /// The vector from each body's centre of mass to the contact's centre.
    pub arms: [Vec3<Lanes>; 2],
    pub inverse_masses: [InverseMass<Lanes>; 2],
    /// The change of slip along each tangent for a unit normal impulse at the centre.
    pub slip_per_normal_impulse: [Lanes; 2],
    pub friction_mass: FrictionMass,
    /// The static or the kinetic coefficient, by whether the surfaces have broken away.
    pub friction_coefficient: Lanes,
    pub friction_impulse: [Lanes; 2],
    /// The normal impulse summed over all points and all substeps, which contact events report.
    pub total_impulse: Lanes,
    /// How far `friction_coefficient` is above the kinetic one. It is negative while earlier excess is made up for.
    pub excess_friction: Lanes,
    /// The square of the slip at the start of the tick.
    pub initial_slip_squared: Lanes,
    pub points: [PointConstraint; MAX_MANIFOLD_POINTS],
    /// The change of normal speed at one point for a unit impulse at another, indexed by [`coupling_index`].
    pub couplings: [Lanes; COUPLING_COUNT],
    /// The change of slip along each tangent for a unit angular impulse about each axis of the frame.
    pub slip_per_angular_impulse: [Vec3<Lanes>; 2],
    /// The change of twist speed for a unit angular impulse about each tangent, and for a unit normal impulse.
    pub twist_per_impulse: Vec3<Lanes>,
    pub twist_mass: Lanes,
    pub twist_impulse: Lanes,
    pub rolling: RollingConstraint,
}

/// The index of two points' term in a symmetric matrix that is stored as its lower triangle, row by row.
#[inline(always)]
pub(super) const fn coupling_index(a: usize, b: usize) -> usize {
    if a > b {
        a * (a + 1) / 2 + b
    } else {
        b * (b + 1) / 2 + a
    }
}

/// Repeats a block for each index below a count of at most four: `unrolled!(index < count => { .. })`. With every
/// index a constant, arrays of points stay in registers.
macro_rules! unrolled {
    ($index:ident < $count:expr => $body:block) => {
        unrolled!(@ $index, $count, $body, 0 1 2 3)
    };
    (@ $index:ident, $count:expr, $body:block, $($value:literal)*) => {
        $(if $value < $count { let $index: usize = $value; $body })*
    };
}
pub(super) use unrolled;
