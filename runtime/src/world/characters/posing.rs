//! Taking characters' pose modifiers through a tick, and finding the targets that they follow.

use feelwright_math::Vec3;

use super::member::{CharacterEntry, Member};
use super::system::CharacterSystem;
use crate::character::{CharacterHandle, PoseTarget, RigidTransform};
use crate::world::command_error::CommandError;

impl CharacterSystem<'_> {
    /// Steps every character's modifiers.
    pub fn step_modifiers(&mut self) {
        self.step_modifiers_where(|member| !member.asset.modifiers().is_empty());
    }

    /// Starts the modifiers of every character that is new or has been placed, so that it is not drawn without them.
    pub fn start_modifiers(&mut self) {
        self.step_modifiers_where(needs_start);
    }

    /// Does the same for one character.
    pub(super) fn start_modifiers_of(&mut self, handle: CharacterHandle) {
        if self
            .characters
            .get(handle)
            .is_some_and(|entry| needs_start(&entry.item))
        {
            self.start_modifiers();
        }
    }

    pub fn set_pose_target(
        &mut self,
        handle: CharacterHandle,
        modifier: &str,
        position: Option<[f32; 3]>,
    ) -> Result<(), CommandError> {
        let Member { asset, state, .. } = &mut self.characters.resolve_mut(handle)?.item;
        let result = state.set_pose_target(asset.settings(), modifier, position.map(Vec3::from));
        result.map_err(CommandError::not_found)
    }

    fn step_modifiers_where(&mut self, is_chosen: impl Fn(&Member) -> bool) {
        if !self.characters.iter().any(|entry| is_chosen(&entry.item)) {
            return;
        }
        profiling::scope!("Pose modifiers");

        // Every target is found before any character's modifiers change, so the characters' order does not matter.
        let mut targets = std::mem::take(&mut self.context.scratch.pose_targets);
        let mut pose = std::mem::take(&mut self.context.scratch.pose);
        targets.clear();
        for entry in self.characters.iter().filter(|entry| is_chosen(&entry.item)) {
            for (_, target) in entry.settings().pose_targets() {
                targets.push(self.find_pose_target(target, |other, bone| other.bone_transform(bone, &mut pose)));
            }
        }
        self.context.scratch.pose = pose;

        let mut later_targets = targets.as_slice();
        for entry in self.characters.members.iter_mut() {
            if is_chosen(&entry.item) {
                let Member { asset, state, .. } = &mut entry.item;
                let (own_targets, rest) = later_targets.split_at(asset.settings().pose_targets().count());
                later_targets = rest;
                state.step_modifiers(asset.with_settings(), own_targets, &mut self.context);
            }
        }
        self.context.scratch.pose_targets = targets;
    }

    /// Where a target is in the world. A character finds a target on its own bones by itself.
    fn find_pose_target(
        &self,
        target: &PoseTarget,
        find_bone: impl FnOnce(&CharacterEntry, &str) -> Option<RigidTransform>,
    ) -> Option<Vec3> {
        match target {
            PoseTarget::Game => None,
            PoseTarget::Point(point) => Some(point.position.into()),
            PoseTarget::Body(on) => {
                let body = self.context.physics.body(self.bodies.handle(&on.body)?)?;
                Some(RigidTransform::from(body.pose).transform_point(on.offset.into()))
            }
            PoseTarget::Bone(on) if on.character.is_empty() => None,
            PoseTarget::Bone(on) => {
                let bone = find_bone(self.characters.named(&on.character)?, &on.bone)?;
                Some(bone.transform_point(on.offset.into()))
            }
        }
    }
}

fn needs_start(member: &Member) -> bool {
    !member.asset.modifiers().is_empty() && !member.state.have_modifiers_started()
}
