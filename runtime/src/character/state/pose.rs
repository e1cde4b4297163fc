//! The pose that a character is drawn in: its graph's, with its modifiers and then its ragdoll laid over that.
//!
//! Here `blend` runs from 0 at the previous tick to 1 at the current one.

use feelwright_animation::{Matrix, PoseScratch};
use feelwright_math::Affine;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::ragdoll::RagdollAsset;
use crate::character::rigid_transform::RigidTransform;
use crate::character::root_transform::RootTransform;
use crate::character::settings::Character;
use crate::character::tick_pair::TickPair;

impl CharacterState {
    /// The matrix from the model's space to the world's.
    pub fn model_to_world(&self, character: &Character, blend: f32) -> Affine {
        self.drawn_root(blend).model_to_world(character)
    }

    /// Where the feet are drawn, and the way that they face.
    pub fn drawn_root(&self, blend: f32) -> RootTransform {
        let mut root = self.root.previous.lerp(self.root.current, blend);
        if let Some(offset) = self
            .controller
            .as_ref()
            .and_then(|controller| controller.drawn_offset(blend))
        {
            root.position += offset;
        }
        root
    }

    /// Whether the ragdoll has any part in the drawn pose.
    pub fn has_ragdoll_pose(&self) -> bool {
        self.ragdoll.affects_pose()
    }

    /// Each joint's matrix in the model's space.
    pub fn joints<'p>(&self, character: CharacterRef, blend: f32, scratch: &'p mut PoseScratch) -> &'p mut [Matrix] {
        let joints = self.animator.joints(blend, scratch);
        self.apply_modifiers(character, blend, joints);
        self.overlay_ragdoll(character, blend, joints);
        joints
    }

    /// Lays the ragdoll over an animated pose, if it has any part in the pose.
    pub(super) fn overlay_ragdoll(&self, character: CharacterRef, blend: f32, joints: &mut [Matrix]) {
        if self.ragdoll.affects_pose() {
            let model_to_world = self.model_to_world(character.settings, blend);
            let asset = character.asset;
            self.ragdoll
                .overlay_pose(asset.ragdoll(), asset.skeleton(), model_to_world, blend, joints);
        }
    }

    /// Where a bone is in the world, or `None` if the model has no such bone. An empty name means the model's origin.
    pub fn bone_transform(
        &self,
        character: CharacterRef,
        bone: &str,
        blend: f32,
        scratch: &mut PoseScratch,
    ) -> Option<RigidTransform> {
        if bone.is_empty() {
            return Some(self.origin_transform(character.settings, blend));
        }

        let joint = character.asset.skeleton().find(bone).ok()?;
        let joint_to_model = Affine::from(self.joints(character, blend, scratch)[joint.index()]);
        let joint_to_world = self.model_to_world(character.settings, blend) * joint_to_model;
        Some(RigidTransform::without_scale(joint_to_world))
    }

    /// Where the model's origin is in the world.
    pub fn origin_transform(&self, character: &Character, blend: f32) -> RigidTransform {
        RigidTransform::without_scale(self.model_to_world(character, blend))
    }

    /// Where the drawn pose puts each limb of `ragdoll`, at the previous tick and at this one.
    ///
    /// `ragdoll` is the character's own, or one for the same model that is about to replace it.
    pub(super) fn limb_transforms(
        &self,
        character: CharacterRef,
        ragdoll: &RagdollAsset,
        scratch: &mut PoseScratch,
    ) -> Vec<TickPair<RigidTransform>> {
        let mut transforms_at = |blend: f32| -> Vec<RigidTransform> {
            let model_to_world = self.model_to_world(character.settings, blend);
            let joints = self.joints(character, blend, scratch);
            ragdoll
                .limbs()
                .iter()
                .map(|limb| limb.transform_in(model_to_world, joints))
                .collect()
        };

        let previous = transforms_at(0.0);
        let current = transforms_at(1.0);
        std::iter::zip(previous, current)
            .map(|(previous, current)| TickPair { previous, current })
            .collect()
    }
}
