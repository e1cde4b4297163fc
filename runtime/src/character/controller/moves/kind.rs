//! The moments of moves that are reported as events.

use feelwright_math::{Digest, Persist};
use feelwright_params::Param;

/// A moment in one of a character's moves.
#[derive(Clone, Copy, Debug, Eq, Hash, Param, PartialEq, Persist)]
#[non_exhaustive]
pub enum MoveKind {
    /// A dash starts.
    Dash,
    /// A dash runs out, or another move cuts it short.
    DashEnd,
    /// The character jumps in the air. That is a jump too.
    AirJump,
    /// The character jumps off a wall. That is a jump too.
    WallJump,
    /// The character starts to slide down a wall.
    WallSlide,
    /// The character starts to sprint.
    Sprint,
    /// The character crouches.
    Crouch,
    /// The character stands up from a crouch.
    Stand,
    /// The character starts to strafe.
    Strafe,
    /// The character catches a ledge with its hands.
    LedgeGrab,
    /// The character starts to climb onto a ledge.
    Mantle,
    /// A ground pound starts.
    Pound,
    /// A ground pound meets the ground.
    PoundLand,
    /// A bounce pad throws the character.
    Bounce,
    /// The character drops through a one-way platform.
    Drop,
    /// The character reaches a new checkpoint.
    Checkpoint,
    /// The character has fallen below the kill height, and is back at its checkpoint or its start.
    Respawn,
}

impl MoveKind {
    /// Those that a controller reports, in the order in which one tick reports them.
    const OF_CONTROLLER: [Self; 15] = [
        Self::Crouch,
        Self::Stand,
        Self::Sprint,
        Self::Strafe,
        Self::Dash,
        Self::DashEnd,
        Self::Pound,
        Self::Bounce,
        Self::Drop,
        Self::AirJump,
        Self::WallJump,
        Self::WallSlide,
        Self::LedgeGrab,
        Self::Mantle,
        Self::PoundLand,
    ];

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A set of [`MoveKind`]s.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(in crate::character) struct MoveSet {
    bits: u32,
}

impl MoveSet {
    pub fn insert(&mut self, kind: MoveKind) {
        self.bits |= kind.bit();
    }

    pub fn contains(self, kind: MoveKind) -> bool {
        self.bits & kind.bit() != 0
    }

    /// Those in the set that a controller reports.
    pub(super) fn iter(self) -> impl Iterator<Item = MoveKind> {
        MoveKind::OF_CONTROLLER
            .into_iter()
            .filter(move |&kind| self.contains(kind))
    }
}
