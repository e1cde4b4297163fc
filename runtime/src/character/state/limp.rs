//! Handing a character over to its ragdoll, and getting it up again.

use feelwright_math::Vec3;
use feelwright_physics as physics;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::ControllerState;
use crate::character::root_transform::RootTransform;
use crate::character::settings::Character;
use crate::character::tick_pair::TickPair;

impl CharacterState {
    /// Hands the character over to its ragdoll, with the pose and the motion that it has.
    ///
    /// Returns `false`, and does nothing, if it is limp already or has no ragdoll.
    pub fn go_limp(&mut self, character: CharacterRef, context: &mut StepContext) -> bool {
        if self.ragdoll.is_limp() || !character.asset.has_ragdoll() {
            return false;
        }

        // Read the pose first: going limp cancels any blend from an earlier fall.
        let transforms = self.limb_transforms(character, character.asset.ragdoll(), &mut context.scratch.pose);
        self.ragdoll.go_limp();
        self.spawn_ragdoll(character, context, &transforms);
        true
    }

    /// Changes each limb's velocity by what `velocity_change` gives for the limb's centre in the world. The
    /// character must have gone limp. Returns the greatest change of speed.
    pub fn throw_limbs(
        &self,
        character: CharacterRef,
        physics: &mut physics::World,
        velocity_change: impl Fn(Vec3) -> Vec3,
    ) -> f32 {
        self.ragdoll.throw(physics, character.asset.ragdoll(), velocity_change)
    }

    /// Whether the character has been limp for long enough to get up by itself.
    pub fn is_due_to_get_up(&self, character: &Character) -> bool {
        self.ragdoll.is_due_to_recover(&character.ragdoll)
    }

    /// Stands a limp character on the ground under its ragdoll, to blend from that pose back to its animation.
    /// If there is no room to stand there or nearby, the character stays limp.
    pub fn get_up(&mut self, character: CharacterRef, context: &mut StepContext) {
        if !self.ragdoll.is_limp() {
            return;
        }
        let Some(root_limb) = self.ragdoll.carrying_limb_position() else {
            return;
        };

        // Look for ground under the root limb, down to half the character's height below its origin.
        let root = self.root.current;
        let reach = root_limb.y - root.position.y + character.settings.controller.height / 2.0;
        let filter = &mut context.scratch.filter;
        self.fill_query_filter(character.settings, filter);
        let ground = context.physics.cast_ray(root_limb.into(), [0.0, -reach, 0.0], filter);
        let mut position = ground.map_or(root.position, |hit| hit.point.into());

        // A ragdoll can lie where the capsule does not fit.
        if let Some(capsule) = character.asset.capsule() {
            let Some(room) = ControllerState::find_room(context.physics, capsule, filter, position, root_limb) else {
                return;
            };
            position = room;
        }
        self.root = TickPair::steady(RootTransform { position, ..root });

        // Keep the fallen pose, as seen from the new root, and swap the limbs for the capsule.
        let fallen_pose = self.joints(character, 1.0, &mut context.scratch.pose);
        self.ragdoll
            .start_getting_up(context.physics, character.asset.skeleton(), fallen_pose);
        self.add_missing_bodies(character, context);
    }
}
