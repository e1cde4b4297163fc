//! What rules do to a character, and the warps that bend its root motion.

use feelwright_animation::{Input, WindowStep};
use feelwright_math::{Vec3, atan2};

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::controller::{JumpArc, horizontal};
use crate::character::hits::{MotionOverride, RagdollStrike, Warp};
use crate::character::settings::Character;

impl CharacterState {
    /// Decides whether the character is frozen in the tick that is beginning. `seconds` are real ones.
    pub fn begin_tick(&mut self, seconds: f32) {
        self.reactions.begin_tick();
        self.looks.advance(seconds);
    }

    /// Whether the latest tick held the character still.
    pub fn is_frozen(&self) -> bool {
        self.reactions.is_frozen()
    }

    pub fn will_be_frozen(&self) -> bool {
        self.reactions.will_be_frozen()
    }

    pub fn freeze(&mut self, ticks: u32) {
        self.reactions.freeze(ticks);
    }

    /// Fires a trigger, and takes any transition that waits for it at once. It does nothing if there is no such trigger.
    pub fn react(&mut self, trigger: &str, lead: f32, tick_seconds: f32) {
        if self.animator.set(trigger, Input::Trigger).is_ok() && !self.is_limp() {
            self.animator.react(trigger, lead, tick_seconds);
        }
    }

    /// Drives a character that is on its feet some way along a direction, and throws it to some height.
    pub fn knock_back(&mut self, character: CharacterRef, direction: Vec3, distance: f32, height: f32, duration: f32) {
        if self.is_limp() {
            return;
        }

        let capsule = character.asset.capsule();
        let direction = horizontal(capsule.map_or(direction, |capsule| capsule.constrain(direction)));
        self.reactions
            .knock_back(direction.normalized().unwrap_or(Vec3::ZERO) * distance, duration);
        if let Some(controller) = &mut self.controller {
            controller.recoil(JumpArc::of(&character.settings.controller).throw_speed_for(height));
        }
    }

    /// Keeps a blow to the ragdoll until the character is not frozen.
    pub fn add_strike(&mut self, strike: RagdollStrike) {
        self.reactions.strike = Some(strike);
    }

    /// The blow that is waiting, once no freeze holds it back.
    pub fn take_due_strike(&mut self) -> Option<RagdollStrike> {
        let is_due = !self.will_be_frozen();
        self.reactions.strike.take_if(|_| is_due)
    }

    pub fn has_active_limbs(&self) -> bool {
        self.ragdoll.is_spawned()
    }

    pub fn flash(&mut self, color: [f32; 4], duration: f32) {
        self.looks.start_flash(color, duration);
    }

    pub fn squash(&mut self, amount: f32, duration: f32) {
        self.looks.start_squash(amount, duration);
    }

    /// The first of the character's warps whose window was open in the graph's last step.
    pub fn open_warp<'c>(&self, character: &'c Character) -> Option<(&'c Warp, WindowStep<'_>)> {
        character.warps.values().find_map(|warp| {
            let window = self
                .animator
                .windows()
                .find(|window| window.name == warp.window && window.span.is_some())?;
            Some((warp, window))
        })
    }

    /// Works out what takes the place of this tick's root motion: a knock-back, or else a warp to a target.
    pub(super) fn override_root_motion(&mut self, character: &Character, warp_target: Option<Vec3>, seconds: f32) {
        let knocked = self.reactions.advance_knock_back(seconds);
        let knocked = knocked.map(|displacement| MotionOverride {
            displacement,
            turn: 0.0,
        });
        self.reactions.motion = knocked.or_else(|| self.warped_motion(character, warp_target?));
    }

    /// Covers the same share of the way to the target as the clip covers of its own remaining way.
    fn warped_motion(&self, character: &Character, target: Vec3) -> Option<MotionOverride> {
        let (warp, window) = self.open_warp(character)?;
        let root = self.root.current;
        let to_target = horizontal(target - root.position);
        let way_left = to_target - to_target.normalized()? * warp.distance;
        let turn_left =
            (atan2(to_target.x, to_target.z).to_degrees() - root.wrapped_facing() + 180.0).rem_euclid(360.0) - 180.0;

        // The clip keeps its rise, and its own motion for the part of the tick that is outside the window.
        let [from, to] = window.span?;
        let (own, _) = self.clip_root_motion(character);
        Some(MotionOverride {
            displacement: own - horizontal(own) * (to - from) + way_left * window.travel_share,
            turn: turn_left * window.time_share,
        })
    }
}
