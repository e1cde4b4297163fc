//! What a rule has done to a character that lasts: a freeze, and what waits for the freeze to end.

use feelwright_math::{Digest, Vec3};

/// A knock-back, which starts at twice its mean speed and slows evenly to nothing.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
struct KnockBack {
    /// The whole way, which is horizontal.
    displacement: Vec3,
    duration: f32,
    /// The share of the duration that has passed.
    progress: f32,
}

/// A blow to a ragdoll's limbs.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(crate) struct RagdollStrike {
    pub point: Vec3,
    /// The change of velocity of a limb at the point.
    pub velocity: Vec3,
    /// The distance from the point at which that has fallen to nothing.
    pub radius: f32,
    pub topples: bool,
}

/// What takes the place of a tick's root motion.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(in crate::character) struct MotionOverride {
    pub displacement: Vec3,
    /// In degrees.
    pub turn: f32,
}

/// It stays at its default in a character that no rule acts on.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(in crate::character) struct Reactions {
    /// How many of the coming ticks the character is frozen for.
    freeze_ticks: u32,
    is_frozen: bool,
    knock_back: Option<KnockBack>,
    pub strike: Option<RagdollStrike>,
    /// That of a knock-back or of a warp, in the latest tick.
    pub motion: Option<MotionOverride>,
}

impl Reactions {
    /// Decides whether the character is frozen in the tick that is beginning.
    pub fn begin_tick(&mut self) {
        self.is_frozen = self.freeze_ticks > 0;
        self.freeze_ticks = self.freeze_ticks.saturating_sub(1);
        self.motion = None;
    }

    /// Whether the latest tick held the character still.
    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    /// Whether the coming tick will.
    pub fn will_be_frozen(&self) -> bool {
        self.freeze_ticks > 0
    }

    /// Freezes do not add up: the longer one wins.
    pub fn freeze(&mut self, ticks: u32) {
        self.freeze_ticks = self.freeze_ticks.max(ticks);
    }

    /// Starts a knock-back, in place of any that is under way.
    pub fn knock_back(&mut self, displacement: Vec3, duration: f32) {
        self.knock_back = Some(KnockBack {
            displacement,
            duration,
            progress: 0.0,
        });
    }

    /// Plays a tick of any knock-back, and returns how far that takes the character.
    pub fn advance_knock_back(&mut self, seconds: f32) -> Option<Vec3> {
        let knock = self.knock_back.as_mut()?;
        let left_before = 1.0 - knock.progress;
        knock.progress += seconds / knock.duration;
        let left = (1.0 - knock.progress).max(0.0);

        let displacement = knock.displacement * (left_before * left_before - left * left);
        self.knock_back.take_if(|_| left <= 0.0);
        Some(displacement)
    }
}
