//! Knocking characters down, for a body that strikes them or for a rule's push.

use feelwright_math::Vec3;
use feelwright_physics::ContactEvent;

use super::system::CharacterSystem;
use crate::scene::CharacterIndex;
use crate::world::event::Event;

/// The most speed that a contact gives a ragdoll, in metres a second. A kinematic capsule does not give way, so the
/// contact's impulse is more than a figure of the ragdoll's mass would have taken. Chosen by trial.
const MAX_IMPACT_SPEED: f32 = 10.0;

/// The share of that speed which a limb gets at the very point of contact. The share falls by 1 over the character's
/// height, so the figure folds round the blow. Chosen by trial.
const SHARE_AT_CONTACT: f32 = 1.25;

impl CharacterSystem<'_> {
    /// Makes a character go limp, and changes each limb's velocity by what `velocity_change` gives for its centre.
    /// A character that is down already is thrown too, but is not reported again.
    pub fn knock_down(&mut self, index: CharacterIndex, velocity_change: impl Fn(Vec3) -> Vec3) {
        self.remember_bodies(index);

        let character = self.settings.character(index);
        let state = self.characters.get_mut(index);
        let has_fallen = state.go_limp(character, &mut self.context);
        let speed = state.throw_limbs(character, self.context.physics, velocity_change);

        if has_fallen {
            self.events
                .push_character_event(Event::Knocked, self.settings.scene().character_name(index), speed);
        }
    }

    /// Knocks down the characters whose capsules have been struck hard enough in this tick.
    pub fn knock_down_struck_characters(&mut self) {
        // A knockdown adds an event, so the queue cannot stay borrowed.
        for event_index in 0..self.events.as_slice().len() {
            let Event::ContactBegin(contact) = self.events.as_slice()[event_index] else {
                continue;
            };

            // The normal points from the first body to the second, so it throws the first one backwards.
            for (body, normal_sign) in contact.bodies.into_iter().zip([-1.0, 1.0]) {
                if let Some(index) = self.characters.capsule_owner(body) {
                    self.take_impact(index, &contact, normal_sign);
                }
            }
        }
    }

    fn take_impact(&mut self, index: CharacterIndex, contact: &ContactEvent, normal_sign: f32) {
        let character = self.settings.character(index).settings;
        let is_hard_enough = character
            .ragdoll
            .knocked_by
            .is_some_and(|threshold| contact.impulse >= threshold);
        if !is_hard_enough {
            return;
        }

        // An impulse J changes the speed of a mass m by J / m.
        let mass: f32 = character.ragdoll.limbs.values().map(|limb| limb.mass).sum();
        let speed = (contact.impulse / mass).min(MAX_IMPACT_SPEED);
        let velocity = Vec3::from(contact.normal) * (normal_sign * speed);

        self.knock_down(index, |limb_centre| {
            let distance = (limb_centre - contact.point.into()).length();
            velocity * (SHARE_AT_CONTACT - distance / character.controller.height).max(0.0)
        });
    }
}
