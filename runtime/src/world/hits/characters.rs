//! Sweeping a hitbox against the hurt shapes of the characters near it.

use feelwright_animation::PoseScratch;
use feelwright_math::lerp;

use super::{Contact, HitScratch, Sweep};
use crate::character::{Touch, Victim, WorldCapsule};
use crate::world::characters::CharacterEntry;

impl Sweep<'_> {
    /// Adds the hitbox's first touch of each character that it can hit.
    pub(super) fn against_characters(&self, scratch: &mut HitScratch, pose: &mut PoseScratch) {
        let (centre, radius) = self.bounds();
        let everyone = self.characters.iter();
        let greatest_reach = *scratch
            .hurt_reach
            .get_or_insert_with(|| everyone.map(reach_of).fold(0.0, f32::max));

        for handle in scratch.index.near(self.characters, centre.x, radius + greatest_reach) {
            let Some(victim) = self.characters.get(handle) else {
                continue;
            };
            let state = &victim.item.state;
            let is_near = (state.root().position - centre).length() <= radius + reach_of(victim);
            if !is_near || !self.can_hit(victim) {
                continue;
            }

            // The victim's shapes move in straight lines through the tick.
            for (shapes, blend) in scratch.hurt_shapes.iter_mut().zip([0.0, 1.0]) {
                shapes.clear();
                state.visit_hurt_shapes(victim.item.asset.with_settings(), blend, pose, |_, shape| {
                    shapes.push(shape)
                });
            }
            if let Some((hurt_shape, touch)) = self.first_touch(&scratch.hurt_shapes) {
                scratch.contacts.push(Contact {
                    hitbox: self.index,
                    victim: Victim::Character(handle),
                    hurt_shape,
                    touch,
                });
            }
        }
    }

    fn can_hit(&self, victim: &CharacterEntry) -> bool {
        victim.handle != self.attacker.handle
            && self.hitbox.mask.includes(&victim.settings().controller.layer)
            && !victim.item.state.is_invulnerable(victim.settings())
            && !self.has_struck(Victim::Character(victim.handle))
    }

    /// The earliest touch of any of some shapes, with that shape's position among them.
    fn first_touch(&self, [before, after]: &[Vec<WorldCapsule>; 2]) -> Option<(usize, Touch)> {
        self.pieces().find_map(|(piece, [from, to])| {
            let touches = before
                .iter()
                .zip(after)
                .enumerate()
                .filter_map(|(index, (before, after))| {
                    let hurt = [from, to].map(|share| before.lerp(*after, share));
                    let touch = WorldCapsule::first_touch(piece, hurt)?;
                    let share = lerp(from, to, touch.share);
                    Some((index, Touch { share, ..touch }))
                });
            touches.min_by(|one, other| one.1.share.total_cmp(&other.1.share))
        })
    }
}

/// The furthest from where it stands now that a character could be hit in this tick.
fn reach_of(character: &CharacterEntry) -> f32 {
    character.item.asset.hits().hurt_reach + character.item.state.distance_moved()
}
