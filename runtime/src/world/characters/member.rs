//! One character in a world: its state, and where its settings come from.

use std::sync::Arc;

use feelwright_animation::PoseScratch;
use feelwright_math::Persist;

use crate::build::Overrides;
use crate::character::{
    Character, CharacterAsset, CharacterHandle, CharacterIdentity, CharacterState, CharacterView, RigidTransform,
};
use crate::world::event::CharacterChange;
use crate::world::registry::Entry;

/// A character with its name and its handle.
pub(crate) type CharacterEntry = Entry<CharacterHandle, Member>;

#[derive(Debug, Persist)]
pub(crate) struct Member {
    /// The scene's character that this one is, or is a copy of.
    pub like: Arc<str>,
    /// Whether a command added it.
    pub is_spawned: bool,
    /// The scene's character, as it was when the scene last had it.
    pub base: Arc<CharacterAsset>,
    pub overrides: Overrides,
    /// `base` under the overrides, which is what the character runs on.
    pub asset: Arc<CharacterAsset>,
    pub state: CharacterState,
}

impl Clone for Member {
    fn clone(&self) -> Self {
        Self {
            like: Arc::clone(&self.like),
            is_spawned: self.is_spawned,
            base: Arc::clone(&self.base),
            overrides: self.overrides.clone(),
            asset: Arc::clone(&self.asset),
            state: self.state.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // Destructuring makes the compiler point here when a field is added.
        let Self {
            like,
            is_spawned,
            base,
            overrides,
            asset,
            state,
        } = self;
        like.clone_from(&source.like);
        *is_spawned = source.is_spawned;
        base.clone_from(&source.base);
        overrides.clone_from(&source.overrides);
        asset.clone_from(&source.asset);
        state.clone_from(&source.state);
    }
}

impl CharacterEntry {
    pub fn settings(&self) -> &Character {
        self.item.asset.settings()
    }

    /// Whether a rule or a mount that gives this name means this character.
    pub fn answers_to(&self, name: &str) -> bool {
        *self.name == *name || *self.item.like == *name
    }

    pub fn view(&self, viewer: Option<[f32; 3]>) -> CharacterView<'_> {
        let identity = CharacterIdentity {
            name: &self.name,
            like: &self.item.like,
            handle: self.handle,
        };
        CharacterView::new(identity, self.item.asset.with_settings(), &self.item.state, viewer)
    }

    /// Where a bone is in the world at the current tick. An empty name means the character's origin.
    pub fn bone_transform(&self, bone: &str, scratch: &mut PoseScratch) -> Option<RigidTransform> {
        let Member { asset, state, .. } = &self.item;
        state.bone_transform(asset.with_settings(), bone, 1.0, scratch)
    }

    /// Fails, with a suggestion, unless a name is empty or is that of one of the character's bones.
    pub fn check_bone(&self, bone: &str) -> Result<(), String> {
        if !bone.is_empty() {
            self.item.asset.skeleton().find(bone)?;
        }
        Ok(())
    }

    pub(super) fn change(&self) -> CharacterChange {
        CharacterChange {
            name: self.name.to_string(),
            like: self.item.like.to_string(),
            handle: self.handle,
        }
    }
}
