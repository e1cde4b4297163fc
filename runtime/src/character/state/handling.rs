//! Moving a character from outside: placing it, throwing it, and handing it to the game's own physics.

use feelwright_math::Vec3;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::hits::Reactions;
use crate::character::host::{HostMotion, HostState};
use crate::character::ragdoll::RagdollState;
use crate::character::root_transform::RootTransform;
use crate::character::settings::Character;
use crate::character::tick_pair::TickPair;

impl CharacterState {
    /// Puts the character somewhere, at rest and on its feet. Nothing is swept or interpolated on the way.
    pub fn place(&mut self, character: CharacterRef, root: RootTransform, context: &mut StepContext) {
        self.root = TickPair::steady(root);
        self.teleports.increment();
        self.modifiers.restart();
        self.host = HostState::default();
        *self.reactions = Reactions::default();

        // New bodies have no contacts and no velocity, so nothing is left of the old place.
        self.despawn_controller(context.physics);
        self.ragdoll.despawn(context.physics);
        self.ragdoll = RagdollState::default();
        self.add_missing_bodies(character, context);
        self.teleport_attachments(character, context);
    }

    /// Throws the character on its feet, or adds the velocity to its limbs if it is limp. The error says why neither
    /// can be done, as the end of a sentence about the character.
    pub fn launch(
        &mut self,
        character: CharacterRef,
        velocity: Vec3,
        context: &mut StepContext,
    ) -> Result<(), &'static str> {
        if self.ragdoll.is_limp() {
            self.throw_limbs(character, context.physics, |_| velocity);
            return Ok(());
        }
        if self.host.is_driving() {
            return Err("is moved by the game's own physics");
        }

        let (controller, capsule) = self
            .controller
            .as_mut()
            .zip(character.asset.capsule())
            .ok_or("has no controller")?;
        controller.launch(capsule.constrain(velocity));
        Ok(())
    }

    /// Goes limp straight after a launch. The pose has not moved yet, so the limbs are given the launch's velocity.
    pub fn go_limp_after_launch(&mut self, character: CharacterRef, context: &mut StepContext) {
        let gained = self
            .controller
            .map_or(Vec3::ZERO, |controller| controller.velocity_gained());
        if self.go_limp(character, context) {
            self.throw_limbs(character, context.physics, |_| gained);
        }
    }

    pub fn is_host_driven(&self) -> bool {
        self.host.is_driving()
    }

    /// Says where the game's own physics puts the character in the coming tick.
    pub fn report_host_motion(&mut self, character: &Character, motion: HostMotion) {
        self.take_over(character);
        self.host.report(motion);
    }

    /// Hands the character back to its controller, which carries on with the velocity that the game last gave.
    pub fn release_from_host(&mut self, character: CharacterRef, context: &mut StepContext) {
        let locomotion = self.host.locomotion();
        self.host = HostState::default();
        let Some(locomotion) = locomotion else { return };

        // A new capsule looks for the ground under it.
        self.despawn_controller(context.physics);
        self.add_missing_bodies(character, context);
        if let Some((controller, capsule)) = self.controller.as_mut().zip(character.asset.capsule()) {
            controller.launch(capsule.constrain(locomotion.velocity));
        }
    }
}
