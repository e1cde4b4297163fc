//! The contact cache: the manifold and the impulses that two convex parts keep from one tick to the next.
//!
//! Keeping the impulses lets the solver warm start. Keeping the points lets bodies that have hardly moved skip
//! collision detection. `speculative` finds the manifold when they have moved too far for that.

mod break_away;
mod speculative;

use feelwright_math::{Digest, Vec3};

pub(crate) use self::break_away::{BreakAway, FrictionOutcome, SLIDING_SPEED};
pub(crate) use self::speculative::SpeculativeManifold;
use crate::body::{BodyState, Slot};
use crate::collide::{self, MAX_MANIFOLD_POINTS, PartId, PosedConvex};
use crate::pair_list::PairItem;

/// Shapes this close, in metres, get a contact even when they are not approaching, so that a push within the tick finds
/// one ready. A larger margin makes more contacts that do nothing. Chosen by trial.
pub(crate) const SPECULATIVE_MARGIN: f32 = 0.02;
/// Shapes this close, in metres, count as touching or as level with each other. Chosen by trial.
pub(crate) const LINEAR_SLOP: f32 = 0.002;
/// Bodies that touch must be this far apart, in metres, before they stop, so that a resting contact does not flicker.
pub(crate) const TOUCH_END_DISTANCE: f32 = 2.0 * LINEAR_SLOP;
/// The distance of the points that a contact does not use. It is too far for the solver ever to push on them.
pub(crate) const UNUSED_POINT_DISTANCE: f32 = 1e6;

/// A new point takes over the impulse of an old one that is within this many metres of it. Chosen by trial.
const POINT_MATCH_DISTANCE: f32 = 0.03;
/// Impulses only carry over if the cosine between the old normal and the new is above this, which is within about 26°.
/// Chosen by trial.
const NORMAL_MATCH_COSINE: f32 = 0.9;
/// The least weight of a point in a contact's centre, which keeps the sum of the weights above zero.
const MIN_POINT_WEIGHT: f32 = 1e-4;

/// One point of a cached contact.
#[derive(Clone, Copy, Debug, Digest)]
#[repr(C)]
pub(crate) struct CachedPoint {
    /// The vector from the first body's centre of mass to the point, along the world's axes.
    pub arm: Vec3,
    /// The distance along the normal at the start of the tick, which is negative when the parts penetrate.
    pub distance: f32,
}

impl Default for CachedPoint {
    fn default() -> Self {
        Self {
            arm: Vec3::ZERO,
            distance: UNUSED_POINT_DISTANCE,
        }
    }
}

/// Names a pair of parts. Contacts are sorted by it.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct ContactKey {
    pub bodies: [Slot; 2],
    pub parts: [PartId; 2],
}

/// The contact between one convex part of each of two bodies.
///
/// From `normal` on, its numbers are laid out in fours, which is how the solver loads them.
#[derive(Clone, Copy, Debug, Default, Digest)]
#[repr(C)]
pub(crate) struct Contact {
    /// The two bodies, lower slot first.
    pub bodies: [Slot; 2],
    pub parts: [PartId; 2],
    pub point_count: u32,
    /// How far the bodies may have moved since the points were found, in metres. It is 0 only in that tick.
    pub drift: f32,
    /// The impulse along the normal over the whole of the last tick in which it was solved.
    pub total_impulse: f32,
    pub break_away: BreakAway,
    /// A unit vector from the first body towards the second.
    pub normal: Vec3,
    /// How far the second body was advanced along the normal to find the points. Adding it to a point's distance
    /// gives the gap at the place where the bodies were expected to meet.
    pub advance_distance: f32,
    /// The vector from the second body's advanced centre of mass to the first's. See [`Self::arms`].
    pub arm_offset: Vec3,
    /// The friction impulse about the normal. This and the three below are from the last substep, for warm starting.
    pub twist_impulse: f32,
    /// The impulse along the normal at each point.
    pub normal_impulses: [f32; MAX_MANIFOLD_POINTS],
    /// The friction impulse along the surface.
    pub friction_impulse: Vec3,
    /// The angular impulse of rolling resistance.
    pub rolling_impulse: Vec3,
    pub points: [CachedPoint; MAX_MANIFOLD_POINTS],
}

impl PairItem for Contact {
    #[inline]
    fn slots(&self) -> [Slot; 2] {
        self.bodies
    }

    #[inline]
    fn sort_key(&self) -> impl Ord + use<> {
        self.key()
    }
}

impl Contact {
    /// A contact with no points yet.
    #[inline]
    pub fn new(key: ContactKey) -> Self {
        Self {
            bodies: key.bodies,
            parts: key.parts,
            ..Self::default()
        }
    }

    #[inline]
    pub fn key(&self) -> ContactKey {
        ContactKey {
            bodies: self.bodies,
            parts: self.parts,
        }
    }

    /// The points that are in use.
    #[inline]
    pub fn points(&self) -> &[CachedPoint] {
        &self.points[..self.point_count as usize]
    }

    /// The vector from each body's centre of mass to a point, on that body's side of the gap.
    #[inline]
    pub fn arms(&self, point: &CachedPoint) -> [Vec3; 2] {
        let gap = (point.distance + self.advance_distance).max(0.0);
        [point.arm, point.arm + self.arm_offset + self.normal * gap]
    }

    /// The vector from each body's centre of mass to the centre of the points.
    ///
    /// A point has its full weight while it is within the slop of the nearest one, and fades out over a second slop.
    pub fn centre_arms(&self) -> [Vec3; 2] {
        let nearest = self.least_distance().max(0.0);
        let mut sums = [Vec3::ZERO; 2];
        let mut total_weight = 0.0;
        for point in self.points() {
            let weight = (2.0 - (point.distance - nearest) / LINEAR_SLOP).clamp(MIN_POINT_WEIGHT, 1.0);
            let arms = self.arms(point);
            sums[0] += arms[0] * weight;
            sums[1] += arms[1] * weight;
            total_weight += weight;
        }
        sums.map(|sum| sum * (1.0 / total_weight.max(MIN_POINT_WEIGHT)))
    }

    /// The distance of the nearest or deepest point.
    #[inline]
    pub fn least_distance(&self) -> f32 {
        let distances = self.points().iter().map(|point| point.distance);
        distances.fold(f32::MAX, f32::min)
    }

    /// Whether the points were found in an earlier tick, and have only been extrapolated since.
    #[inline]
    pub fn has_reused_points(&self) -> bool {
        self.drift > 0.0
    }

    /// Whether one of the bodies has been edited, removed or set aside since the contact was made.
    pub fn is_stale(&self, bodies: &[BodyState]) -> bool {
        self.body_states(bodies).into_iter().any(BodyState::has_stale_contacts)
    }

    /// Picks the contact's two bodies out of all the world's.
    #[inline]
    pub fn body_states<'a>(&self, bodies: &'a [BodyState]) -> [&'a BodyState; 2] {
        self.bodies.map(|slot| &bodies[slot.index()])
    }

    #[inline]
    pub fn posed_parts<'a>(&self, [a, b]: [&'a BodyState; 2]) -> [PosedConvex<'a>; 2] {
        [a.part(self.parts[0]), b.part(self.parts[1])]
    }

    /// Finds the points afresh, for a tick in which the second body moves by `displacement` relative to the first and
    /// anything within `margin` may touch. Returns a lower bound on the distance between the parts.
    pub fn update(&mut self, bodies: [&BodyState; 2], displacement: Vec3, margin: f32) -> f32 {
        let parts = self.posed_parts(bodies);
        let initial = collide::separation(&parts[0], &parts[1]);
        let approach = speculative::Approach {
            bodies,
            part_ids: self.parts,
            parts: &parts,
            initial,
            displacement,
            margin,
        };

        self.total_impulse = 0.0;
        self.drift = 0.0;
        self.set_manifold(bodies, approach.find_manifold());
        initial.distance
    }

    /// Keeps the points, and corrects their distances for a small motion of each body. A rotation is given as its axis
    /// times its angle in radians.
    ///
    /// To first order, a translation `Δx` and a rotation `θ` move the point at arm `r` along the normal by
    /// `n · Δx + r · (n × θ)`. A distance changes by the second body's movement less the first's.
    #[inline]
    pub fn extrapolate(&mut self, translations: [Vec3; 2], rotations: [Vec3; 2]) {
        let tilt_a = self.normal.cross(rotations[0]);
        let tilt_b = self.normal.cross(rotations[1]);

        // The second body's arm is the first's plus `arm_offset`, so that term is the same for every point.
        let shift = self.normal.dot(translations[1] - translations[0]) + tilt_b.dot(self.arm_offset);
        let tilt = tilt_b - tilt_a;
        for point in &mut self.points[..self.point_count as usize] {
            point.distance += shift + tilt.dot(point.arm);
        }
        self.total_impulse = 0.0;
    }

    /// Replaces the points with those of a manifold, or with none. Each takes over the impulse of the old point that
    /// matches it.
    pub fn set_manifold(&mut self, [a, b]: [&BodyState; 2], found: Option<SpeculativeManifold>) {
        let mut old_points = OldPoints::take_from(self);
        let Some(SpeculativeManifold { manifold, advance }) = found else {
            return;
        };

        // Impulses that were found along a very different normal would warm start the solver the wrong way.
        let normal_matches = self.normal.dot(manifold.normal) > NORMAL_MATCH_COSINE;
        if !normal_matches {
            old_points.discard();
        }
        self.normal = manifold.normal;
        self.arm_offset = a.position - b.position - advance;
        self.advance_distance = advance.dot(manifold.normal);

        for (index, found) in manifold.points.iter().enumerate() {
            // While they penetrate, both take the point midway, so that friction turns neither about a false lever.
            let arm = found.point + self.normal * (0.5 * found.distance.min(0.0)) - a.position;
            self.normal_impulses[index] = old_points.claim_impulse(arm, self.arm_offset);

            // The manifold was measured after the advance, and the solver counts from the start of the tick.
            self.points[index] = CachedPoint {
                arm,
                distance: found.distance - self.advance_distance,
            };
            self.point_count += 1;
        }
    }
}

/// The points that a contact had, whose impulses its new points take over. They are matched by position, since a
/// manifold does not name the features that its points come from.
struct OldPoints {
    points: [CachedPoint; MAX_MANIFOLD_POINTS],
    impulses: [f32; MAX_MANIFOLD_POINTS],
    arm_offset: Vec3,
    max_distance_squared: f32,
    /// A bit for each point that no new point has matched yet.
    unclaimed: u8,
}

impl OldPoints {
    /// Leaves the contact with no points.
    #[inline]
    fn take_from(contact: &mut Contact) -> Self {
        let count = std::mem::take(&mut contact.point_count);

        // A lone point, as under a rolling ball, is the same point however far it has moved.
        let max_distance_squared = if count == 1 {
            f32::MAX
        } else {
            POINT_MATCH_DISTANCE * POINT_MATCH_DISTANCE
        };
        Self {
            points: std::mem::take(&mut contact.points),
            impulses: std::mem::take(&mut contact.normal_impulses),
            arm_offset: contact.arm_offset,
            max_distance_squared,
            unclaimed: (1 << count) - 1,
        }
    }

    #[inline]
    fn discard(&mut self) {
        self.unclaimed = 0;
    }

    /// Claims the nearest old point that matches a new one, and returns its impulse. With no match it returns 0.
    #[inline]
    fn claim_impulse(&mut self, arm: Vec3, arm_offset: Vec3) -> f32 {
        let mut nearest = None;
        let mut least_distance_squared = self.max_distance_squared;
        for index in (0..MAX_MANIFOLD_POINTS).filter(|index| self.unclaimed & (1 << index) != 0) {
            // A sliding point keeps its place on only one of the bodies, so either may give the match.
            let shift_on_a = self.points[index].arm - arm;
            let shift_on_b = shift_on_a + self.arm_offset - arm_offset;
            let distance_squared = shift_on_a.length_squared().min(shift_on_b.length_squared());
            if distance_squared < least_distance_squared {
                nearest = Some(index);
                least_distance_squared = distance_squared;
            }
        }

        let Some(index) = nearest else { return 0.0 };
        self.unclaimed &= !(1 << index);
        self.impulses[index]
    }
}
