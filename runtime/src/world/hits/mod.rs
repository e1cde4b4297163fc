//! Finding a tick's hits, once every character has moved.
//!
//! A live hitbox is sampled along its bone's arc, and swept in a straight line from each sample to the next. All hits
//! are found before any rule runs, so two characters that hit each other in one tick both land their blows.

mod bodies;
mod characters;

use std::sync::Arc;

use feelwright_animation::PoseScratch;
use feelwright_math::Vec3;
use feelwright_physics::{self as physics, Filter};

use super::World;
use super::bodies::BodyRegistry;
use super::characters::{CharacterEntry, Characters};
use super::event::{Event, HitEvent};
use super::rules::CharacterIndex;
use crate::character::{CharacterHandle, Hitbox, Touch, Victim, WorldCapsule};

/// Buffers that finding hits reuses from tick to tick. They are written before they are read.
#[derive(Debug, Default)]
pub(super) struct HitScratch {
    attackers: Vec<CharacterHandle>,
    /// The places of the present hitbox.
    places: Vec<WorldCapsule>,
    /// The shapes of the present victim, at the previous tick and at this one.
    hurt_shapes: [Vec<WorldCapsule>; 2],
    contacts: Vec<Contact>,
    index: CharacterIndex,
    /// The furthest from its origin that any character can be hit in this tick, once that has been needed.
    hurt_reach: Option<f32>,
    filter: Filter,
}

/// One hitbox's first touch of one victim.
#[derive(Clone, Copy, Debug)]
struct Contact {
    /// The hitbox's position among the attacker's.
    hitbox: usize,
    victim: Victim,
    /// The position of the hurt shape among the victim's.
    hurt_shape: usize,
    /// Its share is that of the whole tick.
    touch: Touch,
}

/// One hitbox's way through one tick.
struct Sweep<'a> {
    attacker: &'a CharacterEntry,
    /// The hitbox's position among the attacker's.
    index: usize,
    hitbox: &'a Hitbox,
    /// The part of the tick for which it is live.
    span: [f32; 2],
    /// Where it is at even times through that span.
    places: &'a [WorldCapsule],
    characters: &'a Characters,
    bodies: &'a BodyRegistry,
    physics: &'a physics::World,
}

impl Sweep<'_> {
    /// Each straight piece of the way, in order, with the shares of the tick at which it starts and ends.
    fn pieces(&self) -> impl Iterator<Item = ([WorldCapsule; 2], [f32; 2])> {
        let [from, to] = self.span;
        let share_at = move |place: usize| from + (to - from) * place as f32 / (self.places.len() - 1) as f32;
        let pieces = self.places.array_windows().enumerate();
        pieces.map(move |(index, piece)| (*piece, [share_at(index), share_at(index + 1)]))
    }

    /// The centre and the radius of a sphere round the whole way.
    fn bounds(&self) -> (Vec3, f32) {
        let ends = || self.places.iter().flat_map(|place| place.ends);
        let low = ends().fold(Vec3::splat(f32::MAX), Vec3::min);
        let high = ends().fold(Vec3::splat(f32::MIN), Vec3::max);
        (low.lerp(high, 0.5), (high - low).length() / 2.0 + self.hitbox.radius)
    }

    fn has_struck(&self, victim: Victim) -> bool {
        self.attacker.item.state.swing().has_struck(&self.hitbox.window, victim)
    }
}

impl World {
    /// Sweeps every live hitbox, and reports each victim's first touch in a swing.
    pub(super) fn find_hits(&mut self) {
        let mut scratch = std::mem::take(&mut self.hit_scratch);
        let can_hit = |entry: &&CharacterEntry| !entry.settings().hitboxes.is_empty() && !entry.item.state.is_frozen();
        scratch.attackers.clear();
        scratch
            .attackers
            .extend(self.state.characters.iter().filter(can_hit).map(|entry| entry.handle));
        scratch.index.invalidate();
        scratch.hurt_reach = None;

        for position in 0..scratch.attackers.len() {
            let attacker = scratch.attackers[position];
            scratch.contacts.clear();
            self.sweep_hitboxes(attacker, &mut scratch);

            // Of several hitboxes in one window, the one that touches first makes the hit.
            scratch
                .contacts
                .sort_by(|one, other| one.touch.share.total_cmp(&other.touch.share));
            for contact in &scratch.contacts {
                self.land_hit(attacker, contact);
            }
        }
        self.hit_scratch = scratch;
    }

    /// Adds the contacts of each of a character's live hitboxes.
    fn sweep_hitboxes(&mut self, handle: CharacterHandle, scratch: &mut HitScratch) -> Option<()> {
        let seconds = self.step_seconds();
        let entry = self.state.characters.get_mut(handle)?;
        entry.item.state.begin_swing_tick(seconds);

        for index in 0..entry.settings().hitboxes.len() {
            let attacker = self.state.characters.get(handle)?;
            let (_, hitbox) = attacker.settings().hitboxes.at(index)?;
            let state = &attacker.item.state;
            let Some(span) = state.span_of_window(&hitbox.window) else {
                continue;
            };

            let pose = &mut self.scratch.pose;
            let mut places = std::mem::take(&mut scratch.places);
            state.sample_hitbox(
                attacker.item.asset.with_settings(),
                index,
                span,
                seconds,
                pose,
                &mut places,
            );
            let sweep = Sweep {
                attacker,
                index,
                hitbox,
                span,
                places: &places,
                characters: &self.state.characters,
                bodies: &self.state.bodies,
                physics: &self.physics,
            };
            sweep.against_characters(scratch, pose);
            sweep.against_bodies(scratch);

            self.state
                .characters
                .get_mut(handle)?
                .item
                .state
                .swing_mut()
                .extend_trail(&places);
            scratch.places = places;
        }
        Some(())
    }

    /// Reports a contact, unless its swing has hit that victim already.
    fn land_hit(&mut self, handle: CharacterHandle, contact: &Contact) -> Option<()> {
        let characters = &self.state.characters;
        let attacker = characters.get(handle)?;
        let asset = Arc::clone(&attacker.item.asset);
        let (hitbox_name, hitbox) = asset.settings().hitboxes.at(contact.hitbox)?;
        let state = &attacker.item.state;
        if state.swing().has_struck(&hitbox.window, contact.victim) {
            return None;
        }

        let (victim, limb, body) = match contact.victim {
            Victim::Character(victim) => {
                let victim = characters.get(victim)?;
                (
                    &*victim.name,
                    hurt_shape_name(victim, contact.hurt_shape, &mut self.scratch.pose),
                    None,
                )
            }
            Victim::Body(body) => (self.state.bodies.name_of(body)?, "", Some(body)),
        };
        let window = state
            .animator()
            .windows()
            .find(|window| window.name == hitbox.window && window.span.is_some())?;

        let Touch {
            point,
            normal,
            direction,
            ..
        } = contact.touch;
        let events = &mut self.events;
        let hit = HitEvent {
            character: events.copy_name(&attacker.name),
            victim: events.copy_name(victim),
            body,
            hitbox: events.copy_name(hitbox_name),
            clip: events.copy_name(window.clip),
            limb: events.copy_name(limb),
            point: point.into(),
            normal: normal.into(),
            direction: direction.into(),
            values: window.values.to_vec(),
        };
        events.push(Event::Hit(hit));

        let swing = self.state.characters.get_mut(handle)?.item.state.swing_mut();
        swing.add_hit(&hitbox.window, contact.victim, point, direction);
        Some(())
    }
}

fn hurt_shape_name<'a>(victim: &'a CharacterEntry, position: usize, scratch: &mut PoseScratch) -> &'a str {
    let mut found = "";
    let mut count = 0;
    victim
        .item
        .state
        .visit_hurt_shapes(victim.item.asset.with_settings(), 1.0, scratch, |name, _| {
            if count == position {
                found = name;
            }
            count += 1;
        });
    found
}
