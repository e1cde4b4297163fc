//! Ground detection and ground snapping.
//!
//! A surface with unit normal `n` is walkable when `n.y ≥ cos(steepest_slope)`. After each move along the ground,
//! the capsule is cast straight down by `ground_snap` and placed on any walkable surface that it finds. That keeps
//! it from flying off the top of a ramp or a stair.

use feelwright_math::{Digest, Vec3};
use feelwright_physics::{BodyHandle, Hit};

use super::capsule::SKIN;
use super::motion::horizontal;
use super::shape_cast::CapsuleCaster;

/// A contact whose normal has no more Y than this is on the capsule's side, and cannot hold it up. Chosen by trial.
const MIN_EDGE_NORMAL_Y: f32 = 0.05;

/// How far past an edge the ray that looks for its top is cast. Chosen by trial.
const EDGE_RAY_INSET: f32 = 2.0 * SKIN;

/// How far above the edge that ray starts. Chosen by trial.
const EDGE_RAY_HEIGHT: f32 = 5.0 * SKIN;

/// The length of that ray, which ends as far below the edge as it starts above it.
const EDGE_RAY_LENGTH: f32 = 10.0 * SKIN;

/// A rise of less than this, in metres, is too small to take the capsule into a ceiling.
const NEGLIGIBLE_RISE: f32 = SKIN * 0.05;

/// Two normals whose dot product is above this, about 2.6° apart, are those of one face.
const SAME_FACE_COSINE: f32 = 0.999;

/// What a character stands on.
#[derive(Clone, Copy, Debug, Digest)]
pub(super) struct Ground {
    pub body: BodyHandle,
    /// The Y of the point of contact, in the world. Steps are measured from it.
    pub height: f32,
}

impl Ground {
    pub fn at(contact: &Hit) -> Self {
        Self {
            body: contact.body,
            height: contact.point[1],
        }
    }
}

/// The result of snapping down onto the ground.
#[derive(Clone, Copy)]
pub(super) struct GroundSnap {
    /// Where the character's origin comes to rest.
    pub position: Vec3,
    pub contact: Hit,
}

/// Lowers the capsule onto something that it can stand on, if there is any within `max_drop`.
pub(super) fn snap_to_ground(caster: &CapsuleCaster, position: Vec3, max_drop: f32) -> Option<GroundSnap> {
    let cast = caster.cast(position, -Vec3::Y, max_drop);
    let hit = cast.hit?;
    if !can_stand_on(caster, &hit) {
        return None;
    }

    // A capsule that is too near the ground rises to regain its skin, as far as any ceiling allows.
    let mut rise = -cast.distance;
    if rise > NEGLIGIBLE_RISE {
        rise = caster.cast(position, Vec3::Y, rise).distance.max(0.0);
    }

    Some(GroundSnap {
        position: position + Vec3::Y * rise,
        contact: hit,
    })
}

/// Whether the capsule can stand on what it has touched: a walkable surface, or the edge of one.
pub(super) fn can_stand_on(caster: &CapsuleCaster, hit: &Hit) -> bool {
    let normal = Vec3::from(hit.normal);
    caster.capsule.is_walkable(normal)
        || (normal.y > MIN_EDGE_NORMAL_Y && walkable_normal_past_edge(caster, hit).is_some())
}

/// The normal of the ground itself at a contact. On an edge, that is not the contact's normal.
pub(super) fn ground_normal(caster: &CapsuleCaster, contact: &Hit) -> Vec3 {
    walkable_normal_past_edge(caster, contact).unwrap_or(Vec3::Y)
}

/// Whether the capsule's round end rests on an edge, and not on a face.
pub(super) fn is_on_edge(caster: &CapsuleCaster, contact: &Hit) -> bool {
    ground_normal(caster, contact).dot(contact.normal.into()) < SAME_FACE_COSINE
}

/// How far ground with a walkable normal rises under a horizontal vector.
pub(super) fn rise_along(normal: Vec3, vector: Vec3) -> f32 {
    -horizontal(vector).dot(normal) / normal.y
}

/// On the edge of a step, a hit's normal is that of the capsule's round end and says nothing of the step. So this
/// casts a short ray down, just past the edge.
fn walkable_normal_past_edge(caster: &CapsuleCaster, hit: &Hit) -> Option<Vec3> {
    let outwards = horizontal(hit.normal.into()).normalized()?;
    let origin = Vec3::from(hit.point) - outwards * EDGE_RAY_INSET + Vec3::Y * EDGE_RAY_HEIGHT;
    let top = caster.ray(origin, -Vec3::Y * EDGE_RAY_LENGTH)?;

    // A distance of 0 means that the ray started inside a wall.
    let normal = Vec3::from(top.normal);
    (top.distance > 0.0 && caster.capsule.is_walkable(normal)).then_some(normal)
}
