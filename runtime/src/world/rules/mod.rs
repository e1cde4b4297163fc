//! Running a scene's rules on a tick's events.
//!
//! `triggers` decides whether an event sets a rule off, and where and how strongly. This file hands each of the
//! rule's actions to the part of the world that it changes. Actions are not recorded, since playing a take runs the
//! rules again.

mod character_index;
mod hit_triggers;
mod push;
mod reactions;
mod sound;
mod triggers;

use feelwright_math::{Quat, Vec3};

pub(super) use self::character_index::CharacterIndex;
use self::push::Push;
use self::triggers::{TriggerMatch, TriggerMatcher};
use super::World;
use super::camera::ShakeRequest;
use super::effects::rotation_from_up;
use super::event::Event;
use crate::character::RigidTransform;
use crate::scene::RuleAction;

/// Buffers that rules reuse from tick to tick. They are written before they are read.
#[derive(Debug, Default)]
pub(super) struct RuleScratch {
    /// The positions of the rules that the present event may set off.
    candidates: Vec<usize>,
    characters: CharacterIndex,
    /// The positions of the rules that ran in the last simulated tick, once for each time. Only the editor reads them.
    fired: Vec<usize>,
}

impl World {
    /// The name of each rule that ran in the tick that this world has just stepped. A snapshot does not keep them.
    #[doc(hidden)]
    pub fn fired_rules(&self) -> impl Iterator<Item = &str> {
        let fired = self.rule_scratch.fired.iter().filter(|_| !self.is_stopped());
        fired.filter_map(|position| Some(self.settings.scene().rules.at(*position)?.0))
    }

    /// Runs the rules that each event sets off, in the order of the events and then of the rules.
    pub(super) fn run_rules(&mut self) {
        let settings = self.settings.clone();
        let rules = &settings.scene().rules;
        self.rule_scratch.fired.clear();
        if rules.is_empty() {
            return;
        }

        // A push adds an event when it knocks a character down, and rules see that too. The loop still ends, since a
        // character that is down cannot be knocked down again, and a graph reacts to a rule only once in a tick.
        let mut scratch = std::mem::take(&mut self.rule_scratch);
        scratch.characters.invalidate();
        let mut event_index = 0;
        loop {
            // Ragdolls are struck once the rules so far have said who is frozen.
            if event_index == self.events.as_slice().len() {
                self.character_system().deal_due_strikes();
            }
            if event_index == self.events.as_slice().len() {
                break;
            }

            let (matcher, events) = self.trigger_matcher();
            matcher.find_candidates(&events[event_index], &mut scratch.candidates);

            for &position in &scratch.candidates {
                let Some((_, rule)) = rules.at(position) else { continue };
                let (mut matcher, events) = self.trigger_matcher();
                if let Some(matched) = matcher.try_match(&rule.when, &events[event_index]) {
                    scratch.fired.push(position);
                    for action in &rule.then {
                        self.run_action(action, &matched, &mut scratch.characters);
                    }
                }
            }
            event_index += 1;
        }
        self.rule_scratch = scratch;
    }

    /// A matcher, and the events for it to match.
    fn trigger_matcher(&mut self) -> (TriggerMatcher<'_>, &[Event]) {
        let matcher = TriggerMatcher {
            settings: &self.settings,
            physics: &self.physics,
            state: &self.state,
            removed_bodies: &self.removed_bodies,
            pose_scratch: &mut self.scratch.pose,
        };
        (matcher, self.events.as_slice())
    }

    fn run_action(&mut self, action: &RuleAction, matched: &TriggerMatch, characters: &mut CharacterIndex) {
        let strength = matched.strength;

        // The strength scales one thing in each action: its particles, its speed, its duration or its size.
        match *action {
            RuleAction::Play { ref effect, upright } => {
                let scene = self.settings.scene();
                if let Some(index) = scene.effect_index(effect) {
                    let transform = effect_transform(scene.effect(index).rotation, upright, matched);
                    self.effect_system()
                        .play(index, Some(transform), matched.character, strength);
                }
            }
            RuleAction::RemoveBody => {
                // A character's capsule and limbs are not in the registry, so they stay.
                if let Some(body) = matched.body {
                    self.body_system().remove(body);
                }
            }
            RuleAction::Push { radius, speed, lift } => {
                let push = Push::new(matched, &self.state.characters, radius, speed * strength, lift);
                push.throw_bodies(&self.state.bodies, &mut self.physics, &mut self.scratch.bodies);
                push.knock_down_characters(&mut self.character_system(), characters);
            }
            RuleAction::Fire(ref fire) => self.fire_trigger(fire, matched),
            RuleAction::SetParameter(ref set) => self.set_graph_parameter(set, matched),
            RuleAction::KnockBack(ref knock) => self.knock_back(knock, matched),
            RuleAction::Strike(ref strike) => self.strike(strike, matched),
            RuleAction::Freeze(ref freeze) => self.freeze(freeze, matched),
            RuleAction::Flash(ref flash) => self.flash(flash, matched),
            RuleAction::Squash(ref squash) => self.squash(squash, matched),
            RuleAction::SetVisible(ref set) => self.set_visible(set, matched),
            RuleAction::SlowTime(ref slow) => {
                let tick_seconds = self.settings.tick_seconds();
                self.state
                    .slow_time
                    .start(slow.scale, slow.duration * strength, tick_seconds);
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
            RuleAction::PlaySound(ref play) => self.report_sound(play, matched),
            RuleAction::Rumble(ref rumble) => self.report_rumble(rumble, matched),
            RuleAction::DirectedShake(ref shake) => {
                let character = matched.character.and_then(|handle| self.state.characters.get(handle));
                let facing = character.map(|entry| entry.item.state.root().forward());
                let blow = matched.blow.map(|blow| blow.direction);
                let direction = blow.or(matched.normal).or(facing).unwrap_or(Vec3::Y);
                self.camera_system()
                    .shake(&ShakeRequest::of_rule(shake, direction, strength));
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
