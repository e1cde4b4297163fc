//! A game's own changes to a pose. They are kept in a frame, from which nothing flows back into a world.

use std::collections::HashMap;

use feelwright_animation::{JointId, Matrix, PoseScratch, Skeleton};
use feelwright_math::{Affine, Mat3, Quat, Vec3};

use super::Frame;
use crate::character::{CharacterHandle, CharacterView, subtree, transform_joints};

/// One character's pose in a frame, open for changes. Everything is in the model's space and units.
///
/// A joint of another skeleton that is past the end of this one is ignored.
#[derive(Debug)]
pub struct EditedPose<'a> {
    skeleton: &'a Skeleton,
    joints: &'a mut [Matrix],
}

impl EditedPose<'_> {
    /// The character's skeleton, which finds joints by name.
    pub fn skeleton(&self) -> &Skeleton {
        self.skeleton
    }

    /// Each joint's matrix. Writing to one does not move the joints below it.
    pub fn joints_mut(&mut self) -> &mut [Matrix] {
        self.joints
    }

    /// Turns a joint and all below it about that joint. The rotation is a quaternion (x, y, z, w) along the model's axes.
    pub fn rotate(&mut self, joint: JointId, rotation: [f32; 4]) {
        self.transform_about(joint, Quat::from(rotation).normalized().into());
    }

    /// Scales a joint and all below it about that joint.
    pub fn scale(&mut self, joint: JointId, factor: f32) {
        self.transform_about(joint, Mat3::IDENTITY.scaled(Vec3::splat(factor)));
    }

    /// Moves a joint and all below it.
    pub fn translate(&mut self, joint: JointId, offset: [f32; 3]) {
        let transform = Affine {
            linear: Mat3::IDENTITY,
            translation: offset.into(),
        };
        transform_joints(self.joints, subtree(self.skeleton, joint), transform);
    }

    fn transform_about(&mut self, joint: JointId, linear: Mat3) {
        let Some(matrix) = self.joints.get(joint.index()) else {
            return;
        };
        let pivot = Vec3::from(matrix[3]);
        let translation = pivot - linear * pivot;
        transform_joints(
            self.joints,
            subtree(self.skeleton, joint),
            Affine { linear, translation },
        );
    }
}

/// The poses that a game has edited since a frame was captured.
#[derive(Clone, Debug, Default)]
pub(super) struct EditedPoses {
    /// An empty pose is no edit, and is only kept for its memory.
    poses: HashMap<CharacterHandle, Vec<Matrix>>,
}

impl EditedPoses {
    /// Ends every edit. The memory of a pose is kept for as long as the game goes on editing that character.
    pub fn clear(&mut self) {
        self.poses.retain(|_, pose| !pose.is_empty());
        for pose in self.poses.values_mut() {
            pose.clear();
        }
    }

    /// The same character, in its edited pose if it has one.
    pub fn lay_over<'a>(&'a self, character: CharacterView<'a>) -> CharacterView<'a> {
        let pose = self.poses.get(&character.handle).filter(|pose| !pose.is_empty());
        character.with_edited_pose(pose.map(Vec::as_slice))
    }
}

impl Frame {
    /// Opens a character's pose for changes, or returns `None` if the frame has no such character.
    ///
    /// The pose starts as the character's own at `blend`, after its modifiers and its ragdoll, whatever was edited
    /// before. The frame then gives the edited pose at any blend, until the next call or the next capture. So call this
    /// in each displayed frame, with the blend that is drawn. No world, hash or take is affected.
    pub fn edit_pose(
        &mut self,
        character: CharacterHandle,
        blend: f32,
        scratch: &mut PoseScratch,
    ) -> Option<EditedPose<'_>> {
        let unedited = self.characters.get(character)?.view(self.viewer);
        let joints = self.edited_poses.poses.entry(character).or_default();
        joints.clear();
        joints.extend_from_slice(unedited.joints(blend, scratch));
        Some(EditedPose {
            skeleton: unedited.model.rig().skeleton(),
            joints,
        })
    }
}
