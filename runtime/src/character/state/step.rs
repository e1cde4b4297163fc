//! The three phases of a character's tick: `animate`, `before_physics` and `after_physics`.

use feelwright_math::Vec3;

use super::CharacterState;
use super::moving::EarlyMove;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::settings::Character;
use crate::character::signals::SignalSources;

impl CharacterState {
    /// Sends the graph the signals that have changed, and steps it. It touches nothing but this character.
    pub fn animate(&mut self, character: &Character, seconds: f32) {
        // Signals wait for a freeze to end, so that a press in it is not used up.
        if self.is_frozen() {
            return self.animator.hold();
        }

        let is_limp = self.ragdoll.is_limp();
        let sources = SignalSources {
            input: self.input,
            named_buttons: &self.named_buttons,
            locomotion: self.locomotion(),
            root: self.root.current,
            is_limp,
            moves: self.move_status(),
            respawn_news: std::mem::take(&mut self.respawn.news),
        };
        self.sent_signals.send_changes(character, &sources, &mut self.animator);

        // While the character is limp, its clips stand still.
        self.animator.step(if is_limp { 0.0 } else { seconds });
    }

    /// Lets a knock-back, or a warp to a target, take the place of the clips' root motion in this tick.
    pub fn choose_root_motion(&mut self, character: &Character, warp_target: Option<Vec3>, seconds: f32) {
        if !self.is_frozen() {
            self.override_root_motion(character, warp_target, seconds);
        }
    }

    /// Moves the character, and sets its bodies going for the coming physics step.
    pub fn before_physics(
        &mut self,
        character: CharacterRef,
        strafe_target: Option<Vec3>,
        early_move: Option<&EarlyMove>,
        context: &mut StepContext,
    ) {
        if self.host.is_driving() {
            self.follow_host(character, context);
        } else {
            self.move_root(character, strafe_target, early_move, context);
        }
        self.move_attachments(character, context);

        // An active ragdoll chases the animated pose, at the place to which the root has just moved.
        if self.ragdoll.is_spawned() && !self.ragdoll.is_limp() {
            let model_to_world = self.model_to_world(character.settings, 1.0);
            let joints = self.animator.joints(1.0, &mut context.scratch.pose);
            self.apply_modifiers(character, 1.0, joints);
            let asset = character.asset.ragdoll();
            self.ragdoll
                .follow_animation(context.physics, asset, model_to_world, joints, context.seconds);
        }
    }

    /// Ends the tick, once the physics step has moved the limbs.
    pub fn after_physics(&mut self, character: CharacterRef, context: &mut StepContext) {
        if !self.is_frozen() {
            self.input.end_tick();
            self.named_buttons.end_tick();
        }

        // While the ragdoll carries the character, the root trails after the limbs.
        self.ragdoll.read_bodies(context.physics);
        if let Some(displacement) = self.ragdoll.carried_displacement() {
            self.root.current.position = self.root.previous.position + displacement;
        }

        self.ragdoll
            .advance_timers(&character.settings.ragdoll, context.seconds);

        // Once getting up is over, an active ragdoll gets its limbs back.
        self.add_missing_bodies(character, context);
    }

    /// The displacement in the world that the animation asks for, and its turn in degrees. A knock-back or a warp
    /// takes the place of the clips' own.
    pub fn root_motion(&self, character: &Character) -> (Vec3, f64) {
        match self.reactions.motion {
            Some(motion) => (motion.displacement, motion.turn.into()),
            None if self.is_frozen() => (Vec3::ZERO, 0.0),
            None => self.clip_root_motion(character),
        }
    }

    pub(super) fn clip_root_motion(&self, character: &Character) -> (Vec3, f64) {
        // Root motion comes in the model's space and units.
        let delta = self.animator.travel();
        let displacement = self.root.current.model_rotation(character).rotate(delta.offset.into()) * character.scale;
        (displacement, f64::from(delta.yaw).to_degrees())
    }

    /// Moves the root to where the game has put it. Root motion is left for the game to read and apply.
    fn follow_host(&mut self, character: CharacterRef, context: &mut StepContext) {
        let mut root = self.root.current;
        self.host.step(&mut root);

        // A ragdoll that carries the character overrules the game.
        if self.ragdoll.carries_character() {
            root = self.root.current;
        }
        if let Some((controller, capsule)) = self.controller.as_mut().zip(character.asset.capsule()) {
            controller.follow(context.physics, capsule, root.position, context.seconds);
        }
        self.root.advance(root);
    }
}
