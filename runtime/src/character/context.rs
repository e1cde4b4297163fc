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
    /// For each character in turn, where the character or the body is that it faces while it strafes.
    pub strafe_targets: Vec<Option<Vec3>>,
}

/// What a character acts on.
pub(crate) struct StepContext<'a> {
    pub physics: &'a mut physics::World,
    pub scratch: &'a mut CharacterScratch,
    /// The length of a tick.
    pub seconds: f32,
}
