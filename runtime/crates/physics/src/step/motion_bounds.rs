//! What a tick needs to know of each body, packed closer than the bodies are.

use feelwright_math::Vec3;

use crate::body::BodyState;
use crate::bounds::Bounds;
use crate::contact::SPECULATIVE_MARGIN;
use crate::{BodyKind, Mask};

/// Contact points are found afresh once two bodies have moved this far between them, or this share of the thinner one.
const MOST_WEAR: (f32, f32) = (0.004, 0.02);

/// Where a body may go in this tick, and where it went in the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub(super) travel: Vec3,
    /// How far turning may move its surface.
    pub(super) swing: f32,
    /// That, and the length of its travel.
    pub(super) reach: f32,
    /// In the last tick. The turn is an axis times radians.
    pub(super) moved: Vec3,
    pub(super) turned: Vec3,
    /// The most that any point of it moved in the last tick; infinite where that is not known.
    pub(super) wear: f32,
    pub(super) most_wear: f32,
    pub(super) speed_squared: f32,
    pub(super) kind: BodyKind,
    /// Whether it moves, or has just been added or edited.
    pub(super) active: bool,
    pub(super) is_sensor: bool,
    /// Whether it has a mask that keeps anything out.
    pub(super) is_picky: bool,
    pub(super) is_one_part: bool,
}

impl Default for Sweep {
    fn default() -> Self {
        let (travel, swing, reach, moved, turned, wear, most_wear, speed_squared) = Default::default();
        let (active, is_sensor, is_picky, is_one_part) = Default::default();
        Self {
            travel,
            swing,
            reach,
            moved,
            turned,
            wear,
            most_wear,
            speed_squared,
            kind: BodyKind::Static,
            active,
            is_sensor,
            is_picky,
            is_one_part,
        }
    }
}

impl Sweep {
    #[inline]
    pub fn new(body: &BodyState, gravity: Vec3, seconds: f32) -> Self {
        let (moves, authored, collider) = (body.is_active(), &body.blueprint.authored, &*body.blueprint.collider);
        let pull = body.acceleration(if body.in_free_fall { gravity } else { Vec3::ZERO });
        let travel = (body.velocity + if moves { pull * (0.5 * seconds) } else { Vec3::ZERO }) * seconds;
        let (swing, turn) = (
            (body.angular_velocity.length() * seconds).min(1.0) * collider.swing,
            body.rotation * body.previous_rotation.inverse(),
        );
        let (moved, turned) = (
            body.position - body.previous_position,
            if body.rotation == body.previous_rotation {
                Vec3::ZERO
            } else {
                turn.v * 2.0_f32.copysign(turn.w)
            },
        );
        // A turn of half a circle is π / 2 times what its quaternion's length says.
        let (active, angle) = (moves || body.fresh, turned.length());
        let wear = if body.fresh || active && !body.was_active {
            f32::INFINITY
        } else {
            moved.length() + angle * (1.0 + 0.3 * angle) * collider.swing
        };
        Self {
            travel,
            swing,
            reach: swing + travel.length(),
            moved,
            turned,
            wear,
            most_wear: if collider.thinness > 0.0 {
                MOST_WEAR.0.min(MOST_WEAR.1 * collider.thinness)
            } else {
                MOST_WEAR.0
            },
            speed_squared: body.velocity.length_squared(),
            kind: body.kind,
            active,
            is_sensor: authored.sensor,
            is_picky: !matches!(authored.mask, Mask::All),
            is_one_part: collider.parts.len() == 1,
        }
    }

    #[inline]
    pub fn bounds(&self, body: &BodyState) -> Bounds {
        body.blueprint
            .collider
            .bounds(body.position, body.rotation)
            .swept(self.travel)
            .grown(SPECULATIVE_MARGIN + self.swing)
    }
}
