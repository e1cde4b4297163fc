//! Finding a ledge in front of a character, with two rays: down onto its top, and then level into its face.

use feelwright_math::Vec3;
use feelwright_physics::Hit;

use super::wall::{WALL_REACH, wall_normal};
use crate::character::controller::capsule::SKIN;
use crate::character::controller::collide_and_slide::{Support, collide_and_slide};
use crate::character::controller::ground::{GroundSnap, snap_to_ground};
use crate::character::controller::motion::horizontal;
use crate::character::controller::shape_cast::CapsuleCaster;

/// How far beyond the character's reach the ray for the top comes down, in metres.
const TOP_INSET: f32 = 0.03;

/// How far under the edge the ray for the face goes, in metres.
const FACE_DEPTH: f32 = 0.02;

/// How far past the face a climb takes the capsule's axis, in metres.
const LANDING_INSET: f32 = 0.14;

/// A climb's way over the top may fall this short, in metres, and still count as clear.
const LANDING_TOLERANCE: f32 = 0.03;

/// How far under the end of a climb the top may be, in metres, as it is where the top slopes away.
const LANDING_DROP: f32 = 0.3;

/// An edge with a walkable top and a wall under it.
#[derive(Clone, Copy)]
pub(super) struct FoundLedge {
    pub top: Hit,
    /// The height of the top above the character's feet.
    pub height: f32,
    /// A horizontal unit vector into the face.
    pub direction: Vec3,
    /// The distance from the capsule's axis to the face.
    pub distance: f32,
}

impl FoundLedge {
    /// How far a climb goes up. It clears the top by a skin.
    pub fn rise(&self) -> f32 {
        self.height + SKIN
    }

    /// How far a climb then goes forward.
    pub fn advance(&self) -> f32 {
        self.distance + LANDING_INSET
    }

    /// Whether the capsule can go up, over the edge, and stand there.
    pub fn has_room(&self, caster: &CapsuleCaster, position: Vec3) -> bool {
        if caster.cast(position, Vec3::Y, self.rise()).hit.is_some() {
            return false;
        }

        let raised = position + Vec3::Y * self.rise();
        let over = collide_and_slide(
            caster,
            raised,
            self.direction * self.advance(),
            Vec3::ZERO,
            Support::Grounded,
        );
        let gets_there = (over.position - raised).dot(self.direction) >= self.advance() - LANDING_TOLERANCE;
        gets_there && settle_on_top(caster, over.position).is_some()
    }
}

/// Finds a ledge along a horizontal unit direction, whose top is between two heights above the feet.
pub(super) fn find_ledge(
    caster: &CapsuleCaster,
    position: Vec3,
    direction: Vec3,
    lowest: f32,
    highest: f32,
) -> Option<FoundLedge> {
    if highest <= lowest {
        return None;
    }

    // A distance of 0 means that the ray started inside the wall, which goes on upwards.
    let reach = caster.capsule.radius + SKIN + WALL_REACH;
    let above = position + direction * (reach + TOP_INSET) + Vec3::Y * highest;
    let top = caster.ray(above, -Vec3::Y * (highest - lowest))?;
    let top_normal = Vec3::from(top.normal);
    if top.distance <= 0.0 || !caster.capsule.is_walkable(top_normal) || !caster.is_firm(&top) {
        return None;
    }

    // On a sloping top, the edge is lower than where the ray came down.
    let height = top.point[1] - position.y;
    let slope = horizontal(top_normal).length() / top_normal.y;
    let edge_height = height - slope * (WALL_REACH + TOP_INSET);
    let face = caster.ray(position + Vec3::Y * (edge_height - FACE_DEPTH), direction * reach)?;
    let normal = wall_normal(caster, &face)?;

    Some(FoundLedge {
        top,
        height,
        direction: -normal,
        distance: face.distance * direction.dot(-normal),
    })
}

/// Lowers the capsule onto a ledge's top, at the end of a climb.
pub(super) fn settle_on_top(caster: &CapsuleCaster, position: Vec3) -> Option<GroundSnap> {
    snap_to_ground(caster, position, LANDING_DROP)
}
