//! Typed positions in a scene's lists.
//!
//! Assets and state are kept in the scene's order, so one index finds an item in all three. An edit may reorder the
//! lists, so an index holds only for the scene that gave it.

use feelwright_math::Persist;
use feelwright_particles::Effect;

use super::Scene;

/// The position of a character among a scene's characters.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct CharacterIndex(pub usize);

/// The position of an effect among a scene's effects.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Persist)]
pub(crate) struct EffectIndex(pub usize);

impl Scene {
    pub(crate) fn character_index(&self, name: &str) -> Option<CharacterIndex> {
        self.characters.position(name).map(CharacterIndex)
    }

    pub(crate) fn effect_index(&self, name: &str) -> Option<EffectIndex> {
        self.effects.position(name).map(EffectIndex)
    }

    pub(crate) fn effect(&self, index: EffectIndex) -> &Effect {
        let (_, effect) = self.effects.at(index.0).expect("the index is from this scene");
        effect
    }
}
