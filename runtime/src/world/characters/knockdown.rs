//! Knocking characters down, for a body that strikes them or for a rule's push.

use feelwright_math::Vec3;
use feelwright_physics::{BodyHandle, ContactEvent};

use super::member::Member;
use super::system::CharacterSystem;
use crate::character::CharacterHandle;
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
    pub fn knock_down(&mut self, handle: CharacterHandle, velocity_change: impl Fn(Vec3) -> Vec3) {
        let fall = self.change(handle, |Member { asset, state, .. }, context| {
            let has_fallen = state.go_limp(asset.with_settings(), context);
            let speed = state.throw_limbs(asset.with_settings(), context.physics, velocity_change);
            has_fallen.then_some(speed)
        });

        if let Some((speed, entry)) = fall.flatten().zip(self.characters.get(handle)) {
            self.events.push_character_event(Event::Knocked, &entry.name, speed);
        }
    }

    /// Deals the blows that rules have aimed at ragdolls, apart from those that a freeze still holds back.
    pub fn deal_due_strikes(&mut self) {
        let members = self.characters.members.iter_mut();
        let due: Vec<_> = members
            .filter_map(|entry| Some((entry.handle, entry.item.state.take_due_strike()?)))
            .collect();

        for (handle, strike) in due {
            let velocity_change =
                |limb: Vec3| strike.velocity * (1.0 - (limb - strike.point).length() / strike.radius).max(0.0);
            if strike.topples {
                self.knock_down(handle, velocity_change);
            } else if let Some(Member { asset, state, .. }) = self.characters.get(handle).map(|entry| &entry.item)
                && state.has_active_limbs()
            {
                state.throw_limbs(asset.with_settings(), self.context.physics, velocity_change);
            }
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
                self.take_impact(body, &contact, normal_sign);
            }
        }
    }

    /// Knocks a character down if `body` is its capsule, and the contact is hard enough.
    fn take_impact(&mut self, body: BodyHandle, contact: &ContactEvent, normal_sign: f32) {
        let Some(owner) = self.characters.owner_of(body) else {
            return;
        };
        let character = owner.settings();
        let is_capsule = owner
            .item
            .state
            .controller()
            .is_some_and(|controller| controller.body() == body);
        let is_hard_enough = character
            .ragdoll
            .knocked_by
            .is_some_and(|threshold| contact.impulse >= threshold);
        if !is_capsule || !is_hard_enough {
            return;
        }

        // An impulse J changes the speed of a mass m by J / m.
        let mass: f32 = character.ragdoll.limbs.values().map(|limb| limb.mass).sum();
        let speed = (contact.impulse / mass).min(MAX_IMPACT_SPEED);
        let velocity = Vec3::from(contact.normal) * (normal_sign * speed);

        let height = character.controller.height;
        self.knock_down(owner.handle, |limb_centre| {
            let distance = (limb_centre - contact.point.into()).length();
            velocity * (SHARE_AT_CONTACT - distance / height).max(0.0)
        });
    }
}
