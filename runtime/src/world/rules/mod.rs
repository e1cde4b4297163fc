//! Running a scene's rules on a tick's events.
//!
//! `triggers` decides whether an event sets a rule off, and where and how strongly. This file hands each of the
//! rule's actions to the part of the world that it changes. Actions are not recorded, since playing a take runs the
//! rules again.

mod push;
mod triggers;

use feelwright_math::{Quat, Vec3, acos};

use self::push::Push;
use self::triggers::{TriggerMatch, TriggerMatcher};
use super::World;
use crate::character::RigidTransform;
use crate::scene::{RuleAction, RuleTrigger};

impl World {
    /// Tries every rule on every event, in order.
    pub(super) fn run_rules(&mut self) {
        let settings = self.settings.clone();

        // A push adds an event when it knocks a character down, and rules see that too. The loop still ends, since a
        // character that is down cannot be knocked down again.
        let mut event_index = 0;
        while event_index < self.events.as_slice().len() {
            for rule in settings.scene().rules.values() {
                if let Some(matched) = self.match_trigger(&rule.when, event_index) {
                    for action in &rule.then {
                        self.run_action(action, &matched);
                    }
                }
            }
            event_index += 1;
        }
    }

    fn match_trigger(&mut self, trigger: &RuleTrigger, event_index: usize) -> Option<TriggerMatch> {
        let mut matcher = TriggerMatcher {
            settings: &self.settings,
            physics: &self.physics,
            state: &self.state,
            removed_bodies: &self.removed_bodies,
            pose_scratch: &mut self.scratch.pose,
        };
        matcher.try_match(trigger, &self.events.as_slice()[event_index])
    }

    fn run_action(&mut self, action: &RuleAction, matched: &TriggerMatch) {
        let strength = matched.strength;

        // The strength scales one thing in each action: its particles, its speed, its duration or its size.
        match *action {
            RuleAction::Play { ref effect, upright } => {
                let scene = self.settings.scene();
                if let Some(index) = scene.effect_index(effect) {
                    let transform = effect_transform(scene.effect(index).rotation, upright, matched);
                    self.effect_system().play(index, Some(transform), strength);
                }
            }
            RuleAction::RemoveBody => {
                // A character's capsule and limbs are not in the registry, so they stay.
                if let Some(body) = matched.body {
                    self.state
                        .bodies
                        .remove(&mut self.physics, &mut self.removed_bodies, body);
                }
            }
            RuleAction::Push { radius, speed, lift } => {
                let push = Push::new(matched, &self.state.characters, radius, speed * strength, lift);
                push.throw_bodies(&self.state.bodies, &mut self.physics);
                push.knock_down_characters(&mut self.character_system());
            }
            RuleAction::HitStop { duration } => {
                self.state
                    .hit_stop
                    .start(duration * strength, self.settings.tick_seconds());
            }
            RuleAction::Shake {
                size,
                duration,
                frequency,
            } => {
                self.state.shake.start(size * strength, frequency, duration);
            }
        }
    }
}

/// Where a rule plays an effect that has its own rotation, in degrees. Unless the effect stays upright, its +Y is
/// turned to the normal of the surface that was hit.
fn effect_transform(own_rotation: [f32; 3], upright: bool, matched: &TriggerMatch) -> RigidTransform {
    let mut rotation = Quat::from_degrees(own_rotation);
    if !upright && let Some(normal) = matched.normal {
        rotation = rotation_from_up(normal) * rotation;
    }
    RigidTransform {
        position: matched.point,
        rotation,
    }
}

/// The shortest rotation from +Y to a unit vector.
fn rotation_from_up(direction: Vec3) -> Quat {
    // For straight up or straight down, any horizontal axis will do.
    let axis = Vec3::Y.cross(direction).normalized().unwrap_or(Vec3::X);
    let angle = acos(direction.y.clamp(-1.0, 1.0));
    Quat::from_axis_angle(axis, angle)
}
