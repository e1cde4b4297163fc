//! What a game or the editor can see of a character's pose modifiers.

use feelwright_animation::PoseScratch;
use feelwright_math::{Affine, Vec3};

use super::view::CharacterView;

impl CharacterView<'_> {
    /// Whether a modifier, the ragdoll or an [edit](crate::Frame::edit_pose) has any part in the pose. If one has, draw
    /// [`Self::joints`] and not the animator's pose.
    pub fn has_modified_pose(&self) -> bool {
        self.state.have_modifiers_started() || self.has_ragdoll_pose() || self.edited_pose.is_some()
    }

    /// Whether the left foot is planted on the ground, and whether the right one is. It is `None` without foot IK.
    pub fn planted_feet(&self) -> Option<[bool; 2]> {
        self.state.modifiers().planted_feet()
    }

    /// The point in the world that the look-at or the two-bone IK of that name goes for, or `None` while it has no
    /// target or no weight.
    pub fn pose_target(&self, name: &str, blend: f32) -> Option<[f32; 3]> {
        let offset = self.state.modifiers().target(self.authored.goal_index(name)?, blend)?;
        Some((self.state.model_to_world(self.authored, blend).translation + offset).into())
    }

    /// The bones of the modifier of that name, from the top down, each as a line in the world.
    #[doc(hidden)]
    pub fn modifier_bones(&self, name: &str, blend: f32, scratch: &mut PoseScratch) -> Vec<[[f32; 3]; 2]> {
        let joints = self.joints(blend, scratch);
        let segments = self.character.asset.modifiers().segments(self.authored, name, joints);
        segments.into_iter().map(|ends| self.in_world(ends, blend)).collect()
    }

    /// Where the ankle and the toes of each foot are in the world, if the character has foot IK.
    #[doc(hidden)]
    pub fn soles(&self, blend: f32, scratch: &mut PoseScratch) -> Option<[[[f32; 3]; 2]; 2]> {
        let soles = self.character.asset.modifiers().soles(self.joints(blend, scratch))?;
        Some(soles.map(|sole| self.in_world(sole, blend)))
    }

    fn in_world(&self, points: [Vec3; 2], blend: f32) -> [[f32; 3]; 2] {
        let model_to_world = Affine::from(self.placement(blend));
        points.map(|point| model_to_world.point(point).into())
    }
}
