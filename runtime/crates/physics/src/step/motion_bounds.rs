//! Bounds on how far each body may move in this tick, and on how far it moved in the last.
//!
//! They are packed with the few flags that the loops over pairs need, so that those seldom touch the bodies themselves.

use feelwright_math::Vec3;

use crate::aabb::Aabb;
use crate::body::BodyState;
use crate::contact::SPECULATIVE_MARGIN;
use crate::live_set::LiveSet;
use crate::parallel::Parallelism;
use crate::{BodyKind, Mask, Solver};

// A larger drift runs collision detection less often, and leaves the points further from where they belong. These two
// were chosen by trial.
/// A contact's points are found afresh once its bodies have moved this many metres between them.
const MAX_DRIFT: f32 = 0.004;
/// For a thin body the limit is lower: this share of half its width.
const MAX_DRIFT_SHARE: f32 = 0.02;

/// A rotation by `θ` has a quaternion whose vector part gives `s = 2 sin(θ / 2)`, which is less than `θ`. The estimate
/// `s (1 + k s)` is never less, if `k` is at least `(π / 2 - 1) / 2 ≈ 0.285`. The worst case is half a turn.
const ANGLE_CORRECTION: f32 = 0.3;

/// The fewest bodies that are worth handing to another thread. Chosen by trial.
pub(super) const MIN_BODIES_PER_TASK: usize = 512;

/// What the stages of a tick need to know of one body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MotionBounds {
    /// How far the centre of mass is expected to move in this tick.
    pub(super) displacement: Vec3,
    /// How far rotation may move the surface in this tick.
    pub(super) angular_reach: f32,
    /// How far any point of the surface may move in this tick, by rotation and displacement together.
    pub(super) reach: f32,
    /// How far the centre of mass moved in the last tick.
    pub(super) last_translation: Vec3,
    /// The rotation in the last tick, as its axis times about its angle in radians.
    pub(super) last_rotation: Vec3,
    /// The most that any point of the surface moved in the last tick. It is infinite where that is not known.
    pub(super) drift: f32,
    /// The drift at which the body's contacts need new points.
    pub(super) max_drift: f32,
    pub(super) speed_squared: f32,
    pub(super) kind: BodyKind,
    /// Whether the body moves, or has just been added or edited.
    pub(super) is_active: bool,
    pub(super) is_sensor: bool,
    /// Whether the body's mask may leave out a layer.
    pub(super) has_mask: bool,
    pub(super) has_one_part: bool,
}

/// Brings the motion bounds up to date, and then remembers each live body's pose as the one that the tick starts from.
pub(super) fn begin_tick(
    bodies: &mut [BodyState],
    live: &LiveSet,
    motions: &mut Vec<MotionBounds>,
    settings: &Solver,
    seconds: f32,
    parallel: Parallelism,
) {
    let gravity = Vec3::from(settings.gravity);
    motions.resize(bodies.len(), MotionBounds::STILL);
    for slot in live.retired() {
        motions[slot.index()] = MotionBounds::new(&bodies[slot.index()], gravity, seconds);
    }
    parallel.for_each_slot(motions, live.bodies(), MIN_BODIES_PER_TASK, |slot, motion| {
        *motion = MotionBounds::new(&bodies[slot.index()], gravity, seconds);
    });

    for slot in live.bodies() {
        let body = &mut bodies[slot.index()];
        body.save_previous_pose();
        body.is_edited = false;
        body.was_active = motions[slot.index()].is_active;
    }
}

impl MotionBounds {
    const STILL: Self = Self {
        displacement: Vec3::ZERO,
        angular_reach: 0.0,
        reach: 0.0,
        last_translation: Vec3::ZERO,
        last_rotation: Vec3::ZERO,
        drift: 0.0,
        max_drift: 0.0,
        speed_squared: 0.0,
        kind: BodyKind::Static,
        is_active: false,
        is_sensor: false,
        has_mask: false,
        has_one_part: false,
    };

    /// Predicts a body's motion in a tick of some length. Its previous pose must still be that of the last tick.
    #[inline]
    pub fn new(body: &BodyState, gravity: Vec3, seconds: f32) -> Self {
        let authored = &body.blueprint.authored;
        let collider = &*body.blueprint.collider;
        let moves = body.is_active();
        let is_active = moves || body.is_edited;

        // Δx = (v + a t / 2) t. Gravity only counts in free fall, since whatever held the body up is likely to again.
        let acceleration = body.acceleration(if body.in_free_fall { gravity } else { Vec3::ZERO });
        let mean_gain = if moves {
            acceleration * (0.5 * seconds)
        } else {
            Vec3::ZERO
        };
        let displacement = (body.velocity + mean_gain) * seconds;

        // However far it turns, the core stays within its radius of the centre, so the angle is capped at a radian.
        let angular_reach = (body.angular_velocity.length() * seconds).min(1.0) * collider.core_radius;

        // The last tick's motion tells how far the cached contacts have drifted, if they were being kept up then.
        let last_translation = body.displacement();
        let last_rotation = last_rotation(body);
        let drift = if body.is_edited || (is_active && !body.was_active) {
            f32::INFINITY
        } else {
            let chord = last_rotation.length();
            last_translation.length() + chord * (1.0 + ANGLE_CORRECTION * chord) * collider.core_radius
        };

        // A mesh may have no thickness at all.
        let max_drift = if collider.min_half_width > 0.0 {
            MAX_DRIFT.min(MAX_DRIFT_SHARE * collider.min_half_width)
        } else {
            MAX_DRIFT
        };

        Self {
            displacement,
            angular_reach,
            reach: angular_reach + displacement.length(),
            last_translation,
            last_rotation,
            drift,
            max_drift,
            speed_squared: body.velocity.length_squared(),
            kind: body.kind,
            is_active,
            is_sensor: authored.sensor,
            has_mask: !matches!(authored.mask, Mask::All),
            has_one_part: collider.parts.len() == 1,
        }
    }

    /// The box around all that the body may touch in this tick.
    #[inline]
    pub fn swept_aabb(&self, body: &BodyState) -> Aabb {
        let swept = body.posed().bounds().swept(self.displacement);
        swept.grown(SPECULATIVE_MARGIN + self.angular_reach)
    }

    /// The distance within which two bodies may touch in this tick, leaving their displacements aside.
    #[inline]
    pub(super) fn contact_margin(&self, other: &Self) -> f32 {
        SPECULATIVE_MARGIN + self.angular_reach + other.angular_reach
    }
}

/// A body's rotation in the last tick, the shorter way round, as its axis times `2 sin(θ / 2)`.
#[inline]
fn last_rotation(body: &BodyState) -> Vec3 {
    // The product below would leave some rounding for a body that has not turned.
    if body.rotation == body.previous_rotation {
        return Vec3::ZERO;
    }
    let change = body.rotation * body.previous_rotation.inverse();
    change.v * 2.0_f32.copysign(change.w)
}
