//! Lowering the pelvis, so that both legs reach their feet.
//!
//! A leg that may stretch to a length `r`, and whose ankle is a horizontal distance `d` from its hip, lets that hip be
//! at most `√(r² − d²)` above the ankle. The pelvis follows the higher foot, and goes lower where either leg needs it to.

use feelwright_math::{Vec3, lerp};

use crate::character::controller::horizontal;
use crate::character::modifiers::state::ModifierStep;
use crate::character::modifiers::weight::catch_up_share;

/// A leg is straightened to no more than this share of its length, unless its clip does so. A knee snaps near 1.
const MAX_EXTENSION: f32 = 0.98;

/// A foot that is further out than this share of its leg's length lowers the pelvis no more. Chosen by trial.
const MAX_SPREAD: f32 = 0.8;

/// The fastest that a leg pulls the pelvis down, in metres a second. Chosen by trial.
const MAX_DROP_SPEED: f32 = 2.5;

/// One leg, in root space.
#[derive(Clone, Copy)]
pub(super) struct LegReach {
    /// Where the clip puts the hip and the ankle.
    pub hip: Vec3,
    pub ankle: Vec3,
    /// How far foot IK moves the ankle.
    pub ankle_offset: Vec3,
    /// The leg's length when it is straight.
    pub length: f32,
}

impl LegReach {
    /// The most that the hip can be raised from its animated place. It is negative if the hip must come down.
    fn highest_pelvis(self) -> f32 {
        let reach = (self.ankle - self.hip).length().max(MAX_EXTENSION * self.length);
        let to_ankle = self.ankle + self.ankle_offset - self.hip;
        let spread = horizontal(to_ankle).length().min(MAX_SPREAD * reach);
        to_ankle.y + (reach * reach - spread * spread).sqrt()
    }
}

/// How far the pelvis is above its animated place in this tick. `steady_height` is the height at which it would make
/// no sudden move in the world, as the capsule does on a stair.
pub(super) fn next_pelvis_height(steady_height: f32, [left, right]: [LegReach; 2], step: &ModifierStep) -> f32 {
    let settings = &step.character.settings.foot_ik;
    let highest = left.highest_pelvis().min(right.highest_pelvis());
    let higher_foot = left.ankle_offset.y.max(right.ankle_offset.y);
    let wanted = higher_foot.min(0.0).min(highest);

    // Smoothing must not pull a foot off the ground, so a leg at full stretch overrules it.
    let height = if step.is_start {
        wanted
    } else {
        let smoothed = lerp(steady_height, wanted, catch_up_share(settings.smoothing, step.seconds));
        smoothed.min(highest.max(steady_height - MAX_DROP_SPEED * step.seconds))
    };
    height.clamp(-settings.reach, settings.reach)
}
