//! The actions of rules that are for the attacker, the victim, or the character whose event it is.

use feelwright_animation::Input;
use feelwright_math::Vec3;
use feelwright_physics::BodyKind;

use super::triggers::TriggerMatch;
use crate::character::{CharacterHandle, RagdollStrike};
use crate::scene::{FireTrigger, Flash, Freeze, KnockBack, Party, SetParameter, SetVisible, Squash, Strike};
use crate::world::World;
use crate::world::characters::{CharacterEntry, Member};
use crate::world::event_queue::{EventQueue, GraphOutputCounts};

impl World {
    pub(super) fn fire_trigger(&mut self, fire: &FireTrigger, matched: &TriggerMatch) {
        let tick_seconds = self.settings.tick_seconds();
        self.for_each_party(fire.who, matched, |entry, events| {
            let state = &mut entry.item.state;
            let reported = GraphOutputCounts::of(state.animator());
            state.react(&fire.parameter, fire.lead, tick_seconds);
            events.push_graph_output(&entry.name, state.animator(), reported);
        });
    }

    pub(super) fn set_graph_parameter(&mut self, set: &SetParameter, matched: &TriggerMatch) {
        self.for_each_party(set.who, matched, |entry, _| {
            let state = &mut entry.item.state;
            let input = match state.animator().get(&set.parameter) {
                Some(Input::Float(_)) => Input::Float(set.value),
                Some(Input::Bool(_)) => Input::Bool(set.value != 0.0),
                Some(_) | None => return,
            };

            // The graph has just been seen to have the parameter, with that type.
            _ = state.set_parameter(&set.parameter, input);
        });
    }

    pub(super) fn knock_back(&mut self, knock: &KnockBack, matched: &TriggerMatch) {
        let position_of = |handle| Some(self.state.characters.get(handle)?.item.state.root().position);
        let attacker = matched.character.and_then(position_of);
        let victim = matched.blow.and_then(|blow| blow.victim).and_then(position_of);

        self.for_each_party(knock.who, matched, |entry, _| {
            let is_attacker = matched.character == Some(entry.handle);
            let Member { asset, state, .. } = &mut entry.item;
            let root = state.root();

            // Each direction in turn may be missing, or have no horizontal part.
            let along_blow = matched
                .blow
                .filter(|_| knock.along_blow && !is_attacker)
                .map(|blow| blow.direction);
            let other = if is_attacker { victim } else { attacker };
            let from_other = other.map(|other| root.position - other);
            let off_surface = matched.normal.filter(|_| is_attacker || matched.blow.is_none());
            let mut directions = [along_blow, from_other, off_surface].into_iter().flatten();
            let direction = directions.find_map(|way| Vec3 { y: 0.0, ..way }.normalized());

            let [distance, height] = [knock.distance, knock.height].map(|length| length * matched.strength);
            state.knock_back(
                asset.with_settings(),
                direction.unwrap_or(-root.forward()),
                distance,
                height,
                knock.duration,
            );
        });
    }

    pub(super) fn strike(&mut self, strike: &Strike, matched: &TriggerMatch) {
        let speed = strike.speed * matched.strength;
        let direction = matched.blow.map(|blow| blow.direction).or(matched.normal);

        // Multiplying by the mass gives light and heavy bodies the same speed.
        let body = matched
            .body
            .filter(|&body| strike.who != Party::Attacker && self.state.bodies.name_of(body).is_some());
        if let Some((body, direction)) = body.zip(direction)
            && let Some(blueprint) = self.physics.blueprint(body)
            && blueprint.body().kind == BodyKind::Dynamic
        {
            let impulse = direction * (speed * blueprint.mass());
            self.physics
                .apply_impulse(body, impulse.into(), Some(matched.point.into()));
        }

        self.for_each_party(strike.who, matched, |entry, _| {
            let is_recoil = matched.blow.is_some() && matched.character == Some(entry.handle);
            let state = &mut entry.item.state;
            let direction = direction.unwrap_or(-state.root().forward());
            state.add_strike(RagdollStrike {
                point: matched.point,
                velocity: direction * if is_recoil { -speed } else { speed },
                radius: strike.radius,
                topples: strike.topples,
            });
        });
    }

    pub(super) fn freeze(&mut self, freeze: &Freeze, matched: &TriggerMatch) {
        let ticks = (freeze.duration * matched.strength / self.settings.tick_seconds()).round() as u32;
        self.for_each_party(freeze.who, matched, |entry, _| entry.item.state.freeze(ticks));
    }

    pub(super) fn flash(&mut self, flash: &Flash, matched: &TriggerMatch) {
        let [red, green, blue, alpha] = flash.color.0;
        let color = [red, green, blue, alpha * matched.strength];
        self.for_each_party(flash.who, matched, |entry, _| {
            entry.item.state.flash(color, flash.duration)
        });
    }

    pub(super) fn squash(&mut self, squash: &Squash, matched: &TriggerMatch) {
        let amount = squash.amount * matched.strength.min(1.0);
        self.for_each_party(squash.who, matched, |entry, _| {
            entry.item.state.squash(amount, squash.duration)
        });
    }

    pub(super) fn set_visible(&mut self, set: &SetVisible, matched: &TriggerMatch) {
        self.for_each_party(set.who, matched, |entry, _| {
            let Member { asset, state, .. } = &mut entry.item;

            // A rule may be for characters of several models, and leaves one without the mesh alone.
            if asset.has_mesh_or_prop(&set.mesh) {
                _ = state.set_visible(asset.with_settings(), &set.mesh, set.visible);
            }
        });
    }

    fn for_each_party(
        &mut self,
        who: Party,
        matched: &TriggerMatch,
        mut act: impl FnMut(&mut CharacterEntry, &mut EventQueue),
    ) {
        for handle in self.parties(who, matched).into_iter().flatten() {
            if let Some(entry) = self.state.characters.get_mut(handle) {
                act(entry, &mut self.events);
            }
        }
    }

    /// The characters that an action is for. That of a contact or of a sensor is the owner of the event's body.
    fn parties(&self, who: Party, matched: &TriggerMatch) -> [Option<CharacterHandle>; 2] {
        let Some(blow) = matched.blow else {
            let owner = matched.body.and_then(|body| self.state.characters.owner_of(body));
            return [matched.character.or(owner.map(|owner| owner.handle)), None];
        };
        match who {
            Party::Victim => [blow.victim, None],
            Party::Attacker => [matched.character, None],
            Party::Both => [matched.character, blow.victim],
        }
    }
}
