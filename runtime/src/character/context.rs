//! What a character borrows from its world while it acts.

use feelwright_animation::PoseScratch;
use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, Filter};

/// Buffers that all characters share. They are written before they are read, so they are no part of a snapshot.
#[derive(Debug, Default)]
pub(crate) struct CharacterScratch {
    pub pose: PoseScratch,
    /// The query filter of whichever character is moving.
    pub(super) filter: Filter,
    /// A list of bodies, for whichever step needs one.
    pub bodies: Vec<BodyHandle>,
    /// Those of each character in turn.
    pub targets: Vec<FacedTargets>,
    /// Where the targets of each character's pose modifiers are, one character after another.
    pub pose_targets: Vec<Option<Vec3>>,
}

/// Where the things are that a character turns to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FacedTargets {
    /// The character or the body that it faces while it strafes.
    pub strafe: Option<Vec3>,
    /// The character that its attack is warped to.
    pub warp: Option<Vec3>,
}

/// What a character acts on.
pub(crate) struct StepContext<'a> {
    pub physics: &'a mut physics::World,
    pub scratch: &'a mut CharacterScratch,
    /// The length of a tick.
    pub seconds: f32,
}
