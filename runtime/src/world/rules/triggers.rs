//! Deciding whether an event sets a rule off.

use feelwright_animation::PoseScratch;
use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, BodyKind, ContactEvent};

use crate::build::Settings;
use crate::character::CharacterHandle;
use crate::scene::RuleTrigger;
use crate::world::event::{AnimationEvent, CharacterEvent, Event, FootfallEvent, MoveEvent, StateEvent};
use crate::world::removed_bodies::RemovedBodies;
use crate::world::state::WorldState;

/// What a trigger makes of an event that it matches, for the rule's actions to use.
pub(super) struct TriggerMatch {
    /// Where the event happened, in the world.
    pub point: Vec3,
    /// The direction away from the surface that was touched, towards the body. A character's event has none.
    pub normal: Option<Vec3>,
    /// How strongly the actions act, from 0 to 1.
    pub strength: f32,
    /// The body that the event happened to, for a contact or a sensor.
    pub body: Option<BodyHandle>,
    /// The character whose event it is, for any other trigger.
    pub character: Option<CharacterHandle>,
    /// What a hit adds. Its attacker is the event's character, and a victim that is a body is the event's body.
    pub blow: Option<Blow>,
}

#[derive(Clone, Copy)]
pub(super) struct Blow {
    /// The character that was hit, if one was.
    pub victim: Option<CharacterHandle>,
    /// The way that the hitbox was moving, as a unit vector.
    pub direction: Vec3,
}

/// The parts of a world that triggers read.
pub(super) struct TriggerMatcher<'a> {
    pub settings: &'a Settings,
    pub physics: &'a physics::World,
    pub state: &'a WorldState,
    pub removed_bodies: &'a RemovedBodies,
    pub pose_scratch: &'a mut PoseScratch,
}

impl TriggerMatcher<'_> {
    /// Lists the rules that need one of the names which an event mentions, in the scene's order. No other can match.
    pub fn find_candidates(&self, event: &Event, candidates: &mut Vec<usize>) {
        candidates.clear();
        let mut add = |name: &str| candidates.extend(self.settings.rule_index().rules_needing(name));

        match event {
            Event::ContactBegin(contact) | Event::SensorEnter(contact) => {
                add("");
                for body in contact.bodies {
                    if let Some(names) = self.state.body_names(self.removed_bodies, body) {
                        add(names.own);
                        add(names.like);
                    }
                    if let Some(blueprint) = self.physics.blueprint(body) {
                        add(&blueprint.body().layer);
                    }
                }
            }
            Event::Clip(AnimationEvent { character, .. })
            | Event::WindowOpened(AnimationEvent { character, .. })
            | Event::WindowClosed(AnimationEvent { character, .. })
            | Event::Footfall(FootfallEvent { character, .. })
            | Event::StateChanged(StateEvent { character, .. })
            | Event::Jump(CharacterEvent { character, .. })
            | Event::Land(CharacterEvent { character, .. })
            | Event::Knocked(CharacterEvent { character, .. })
            | Event::Move(MoveEvent { character, .. })
            | Event::Crushed(CharacterEvent { character, .. }) => {
                add("");
                add(character);
                if let Some(entry) = self.state.characters.named(character) {
                    add(&entry.item.like);
                }
            }
            Event::Hit(hit) => {
                add("");
                for name in [&hit.character, &hit.victim] {
                    add(name);
                    if let Some(entry) = self.state.characters.named(name) {
                        add(&entry.item.like);
                    }
                }
            }
            Event::Raised(raised) => add(&raised.name),
            Event::ContactEnd(_)
            | Event::SensorExit(_)
            | Event::SetAside(_)
            | Event::TooManyPairs
            | Event::Launched(_)
            | Event::Sound(_)
            | Event::Rumble(_)
            | Event::CharacterAdded(_)
            | Event::CharacterRemoved(_)
            | Event::BodyAdded(_)
            | Event::BodyRemoved(_) => {}
        }

        candidates.sort_unstable();
        candidates.dedup();
    }

    /// Matches an event against a trigger. A body that an earlier rule has removed matches nothing.
    pub fn try_match(&mut self, trigger: &RuleTrigger, event: &Event) -> Option<TriggerMatch> {
        match trigger {
            // These happen to a body, at a point of contact.
            RuleTrigger::Contact {
                body,
                layer,
                other,
                least_impulse,
                full_impulse,
            } => {
                let Event::ContactBegin(contact) = event else {
                    return None;
                };
                let side = self.watched_side(contact, body, layer, other)?;
                let strength = full_impulse.map_or(1.0, |full| (contact.impulse / full).min(1.0));
                (contact.impulse >= *least_impulse).then(|| at_contact(contact, side, strength))
            }
            RuleTrigger::Sensor { sensor, body } => {
                let Event::SensorEnter(contact) = event else {
                    return None;
                };
                let [sensor_handle, visitor] = contact.bodies;
                let is_watched = self.has_name(sensor_handle, sensor) && self.has_name(visitor, body);
                let is_present = self.physics.body(visitor).is_some();
                (is_watched && is_present).then(|| at_contact(contact, Side::Second, 1.0))
            }

            // These happen to a character, at one of its bones or at its origin.
            RuleTrigger::Clip {
                character,
                event: event_name,
                bones,
            } => {
                let Event::Clip(event) = event else { return None };
                if event.name != *event_name {
                    return None;
                }
                self.at_character(character, &event.character, bones, event.weight)
            }
            RuleTrigger::Jump { character } => {
                let Event::Jump(event) = event else { return None };
                self.at_character(character, &event.character, &[], 1.0)
            }
            RuleTrigger::Land { character, full_speed } => {
                let Event::Land(event) = event else { return None };
                let strength = (event.speed / full_speed).clamp(0.0, 1.0);
                self.at_character(character, &event.character, &[], strength)
            }
            RuleTrigger::Knocked { character, bones } => {
                let Event::Knocked(event) = event else { return None };
                self.at_character(character, &event.character, bones, 1.0)
            }
            RuleTrigger::Crushed { character } => {
                let Event::Crushed(event) = event else { return None };
                self.at_character(character, &event.character, &[], 1.0)
            }
            RuleTrigger::Move { character, kind, bones } => {
                let Event::Move(event) = event else { return None };
                if event.kind != *kind {
                    return None;
                }
                self.at_character(character, &event.character, bones, 1.0)
            }
            RuleTrigger::Window(trigger) => self.match_window(trigger, event),
            RuleTrigger::State(trigger) => self.match_state(trigger, event),
            RuleTrigger::Footfall(trigger) => self.match_footfall(trigger, event),

            // This happens between a character and its victim.
            RuleTrigger::Hit(trigger) => self.match_hit(trigger, event),

            // This happens where the game says. Its character may have been removed since, as at a death.
            RuleTrigger::Raised { event: name, character } => {
                let Event::Raised(raised) = event else { return None };
                let is_watched = character.is_empty() || *character == raised.character || *character == raised.like;
                let source = self.state.characters.named(&raised.character);
                (is_watched && raised.name == *name).then(|| TriggerMatch {
                    point: raised.position.into(),
                    normal: None,
                    strength: raised.strength,
                    body: None,
                    character: source.map(|source| source.handle),
                    blow: None,
                })
            }
        }
    }

    /// Which of a contact's bodies has the name and the layer, and touches `other_name`. Empty names match any.
    fn watched_side(&self, contact: &ContactEvent, name: &str, layer: &str, other_name: &str) -> Option<Side> {
        let [first, second] = contact.bodies;
        // A removed body has no blueprint.
        let first_blueprint = self.physics.blueprint(first)?;
        let second_blueprint = self.physics.blueprint(second)?;

        let fits = |body: BodyHandle, body_layer: &str, other: BodyHandle| {
            self.has_name(body, name) && (layer.is_empty() || layer == body_layer) && self.has_name(other, other_name)
        };
        let first_fits = fits(first, &first_blueprint.body().layer, second);
        let second_fits = fits(second, &second_blueprint.body().layer, first);

        // Where the trigger fits both bodies, it means the one that moves, or else the second.
        let only_first_moves =
            first_blueprint.body().kind == BodyKind::Dynamic && second_blueprint.body().kind != BodyKind::Dynamic;
        if first_fits && (only_first_moves || !second_fits) {
            Some(Side::First)
        } else if second_fits {
            Some(Side::Second)
        } else {
            None
        }
    }

    /// Whether a body has a name, or belongs to a copy of the character that has it. An empty name matches any body.
    fn has_name(&self, body: BodyHandle, name: &str) -> bool {
        let names = || self.state.body_names(self.removed_bodies, body);
        name.is_empty() || names().is_some_and(|names| names.own == name || names.like == name)
    }

    /// Matches a character's event if that character is the watched one or a copy of it, or if none is watched. The
    /// match is at the lowest of some bones, or at the character's origin if there are none.
    pub(super) fn at_character(
        &mut self,
        watched: &str,
        actual: &str,
        bones: &[String],
        strength: f32,
    ) -> Option<TriggerMatch> {
        let entry = self.state.characters.named(actual)?;
        if !watched.is_empty() && !entry.answers_to(watched) {
            return None;
        }

        let mut position_of = |bone: &str| Some(entry.bone_transform(bone, self.pose_scratch)?.position);
        let lowest = bones
            .iter()
            .filter_map(|bone| position_of(bone))
            .min_by(|one, other| one.y.total_cmp(&other.y));
        let point = lowest.or_else(|| position_of(""))?;

        Some(TriggerMatch {
            point,
            normal: None,
            strength,
            body: None,
            character: Some(entry.handle),
            blow: None,
        })
    }
}

/// One of the two bodies of a contact.
#[derive(Clone, Copy)]
enum Side {
    First,
    Second,
}

/// A match for one of a contact's bodies.
fn at_contact(contact: &ContactEvent, side: Side, strength: f32) -> TriggerMatch {
    // A contact's normal points from its first body to its second.
    let (body, normal) = match side {
        Side::First => (contact.bodies[0], -Vec3::from(contact.normal)),
        Side::Second => (contact.bodies[1], Vec3::from(contact.normal)),
    };
    TriggerMatch {
        point: contact.point.into(),
        normal: Some(normal),
        strength,
        body: Some(body),
        character: None,
        blow: None,
    }
}
