//! A world's characters, taken together. The `character` folder has what each one does by itself.

mod commands;
mod knockdown;
mod system;

use feelwright_animation::PoseScratch;
use feelwright_math::{Affine, State};
use feelwright_physics::{BodyHandle, JointHandle};

pub(super) use self::system::CharacterSystem;
use crate::build::Settings;
use crate::character::{CharacterState, CharacterView, RigidTransform};
use crate::scene::CharacterIndex;

/// The state of every character.
#[derive(Debug, Default, State)]
pub(crate) struct Characters {
    /// One for each of the scene's characters, in order.
    states: Vec<CharacterState>,
}

impl Characters {
    pub fn view<'a>(
        &'a self,
        settings: &'a Settings,
        name: &str,
        viewer: Option<[f32; 3]>,
    ) -> Option<CharacterView<'a>> {
        let scene = settings.scene();
        let index = scene.character_index(name)?;
        Some(CharacterView::new(
            scene.character_name(index),
            settings.character(index),
            self.get(index),
            viewer,
        ))
    }

    pub fn views<'a>(
        &'a self,
        settings: &'a Settings,
        viewer: Option<[f32; 3]>,
    ) -> impl Iterator<Item = CharacterView<'a>> {
        let characters = settings.characters().zip(&self.states);
        characters.map(move |((name, character), state)| CharacterView::new(name, character, state, viewer))
    }

    /// The physics joints of every ragdoll.
    pub fn ragdoll_joints(&self) -> impl Iterator<Item = JointHandle> {
        self.states.iter().flat_map(CharacterState::ragdoll_joints)
    }

    /// Every character's index. The iterator borrows nothing, so the characters can be changed in its loop.
    pub(super) fn indices(&self) -> impl Iterator<Item = CharacterIndex> + use<> {
        (0..self.states.len()).map(CharacterIndex)
    }

    pub(super) fn get(&self, index: CharacterIndex) -> &CharacterState {
        &self.states[index.0]
    }

    /// The character whose capsule or limb a body is.
    pub(super) fn owner_of(&self, body: BodyHandle) -> Option<CharacterIndex> {
        self.states
            .iter()
            .position(|state| state.bodies().any(|own| own == body))
            .map(CharacterIndex)
    }

    /// Where a character's bone is in the world at the current tick. An empty name means the character's origin.
    pub(super) fn bone_transform(
        &self,
        settings: &Settings,
        index: CharacterIndex,
        bone: &str,
        scratch: &mut PoseScratch,
    ) -> Option<RigidTransform> {
        let state = self.get(index);
        let character = settings.character(index);

        let mut matrix = state.model_to_world(character.settings, 1.0);
        if !bone.is_empty() {
            let joint = character.asset.skeleton().find(bone).ok()?;
            matrix = matrix * Affine::from(state.joints(character, 1.0, scratch)[joint.index()]);
        }

        let transform = matrix.to_transform();
        Some(RigidTransform {
            position: transform.translation,
            rotation: transform.rotation,
        })
    }

    fn get_mut(&mut self, index: CharacterIndex) -> &mut CharacterState {
        &mut self.states[index.0]
    }

    /// The character whose controller's capsule a body is.
    fn capsule_owner(&self, body: BodyHandle) -> Option<CharacterIndex> {
        let has_capsule =
            |state: &CharacterState| state.controller().is_some_and(|controller| controller.body() == body);
        self.states.iter().position(has_capsule).map(CharacterIndex)
    }
}
