//! Writing a character's plain state for a save game, and taking it up again.

use feelwright_animation::Animator;
use feelwright_math::vec3;
use feelwright_physics as physics;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::ControllerState;
use crate::character::host::HostState;
use crate::character::input::Button;
use crate::character::root_transform::RootTransform;
use crate::character::saved::{SavedActivity, SavedPlace};
use crate::character::tick_pair::TickPair;

impl CharacterState {
    pub fn save(&self, character: CharacterRef, physics: &physics::World) -> SavedActivity {
        let root = self.root.current;
        let stick = self.input.stick();
        let built_in = Button::NAMES.into_iter().filter(|name| self.is_held(name));
        let controlled = self.controller.as_ref().map(ControllerState::save);
        let hosted = self.host.locomotion().map(Into::into);

        // A character that starts where its scene says follows later edits to that place.
        let authored_start = RootTransform::authored(character.settings);
        let has_own_start = SavedPlace::from(self.respawn.start) != SavedPlace::from(authored_start);

        SavedActivity {
            position: root.position.into(),
            facing: root.wrapped_facing(),
            movement: hosted.or(controlled).unwrap_or_default(),
            host_driven: self.host.is_driving(),
            stick: self.input.has_been_steered().then_some([stick.x, stick.z]),
            aim: [self.aim.x, self.aim.z],
            start: has_own_start.then(|| self.respawn.start.into()),
            checkpoint: self.respawn.checkpoint.map(Into::into),
            held: built_in.chain(self.named_buttons.held()).map(str::to_owned).collect(),
            signals: self.sent_signals.save(character.settings),
            graph: self.animator.save(),
            visible: self.visibility.save(),
            limp: self.ragdoll.limp_seconds(),
            limbs: self.ragdoll.save(physics, character.asset.ragdoll()),
            pose_targets: self.save_pose_targets(character.settings),
        }
    }

    /// Takes up a saved state, in a character that is new. Returns a message for each part that does not fit it.
    /// `has_button` says whether the scene has a button of its own by some name.
    pub fn load(
        &mut self,
        character: CharacterRef,
        saved: &SavedActivity,
        has_button: impl Fn(&str) -> bool,
        context: &mut StepContext,
    ) -> Vec<String> {
        // The graph comes first, since an active ragdoll starts in its pose.
        self.animator = Animator::new(character.asset.machine());
        let mut misfits = self.animator.load(&saved.graph);
        self.sent_signals.load(character.settings, &saved.signals);
        misfits.extend(self.visibility.load(character.asset, &saved.visible));
        self.place(character, RootTransform::new(saved.position, saved.facing), context);
        self.set_aim(vec3(saved.aim[0], 0.0, saved.aim[1]));
        self.respawn.start = saved
            .start
            .map_or(RootTransform::authored(character.settings), Into::into);
        self.respawn.checkpoint = saved.checkpoint.map(Into::into);

        // The buttons have been down for a while, so none of them counts as a press.
        if let Some([x, z]) = saved.stick {
            let stick = vec3(x, 0.0, z);
            self.input.set_stick(stick * (1.0 / stick.length().max(1.0)));
        }
        for button in &saved.held {
            if Button::named(button).is_some() || has_button(button) {
                self.set_named_button(button, true);
            } else {
                misfits.push(format!("there is no button `{button}` to hold"));
            }
        }
        self.input.end_tick();
        self.named_buttons.end_tick();

        if saved.host_driven {
            self.host = HostState::resumed(saved.movement.into());
        } else if let Some((controller, capsule)) = self.controller.as_mut().zip(character.asset.capsule()) {
            controller.load(context.physics, capsule, self.root.current.position, &saved.movement);
        }

        for (name, target) in saved.pose_targets.iter() {
            let result = self.set_pose_target(character.settings, name, Some(target.position.into()));
            misfits.extend(result.err());
        }

        misfits.extend(self.load_ragdoll(character, saved, context).err());
        misfits
    }

    fn load_ragdoll(
        &mut self,
        character: CharacterRef,
        saved: &SavedActivity,
        context: &mut StepContext,
    ) -> Result<(), String> {
        let asset = character.asset.ragdoll();
        if let Some(seconds) = saved.limp {
            if !self.go_limp(character, context) {
                return Err("it was limp, and now has no ragdoll".to_owned());
            }
            self.ragdoll.set_limp_seconds(seconds);
        }
        if saved.limbs.is_empty() {
            return Ok(());
        }

        // Limbs from two poses would be torn apart, so the saved ones are used only if they are all of them.
        let simulated = self.ragdoll.save(context.physics, asset);
        let is_saved = |name| saved.limbs.get(name).is_some();
        if simulated.len() != saved.limbs.len() || !simulated.names().all(is_saved) {
            return Err("its ragdoll has other limbs now, which start in the animation's pose".to_owned());
        }

        // Joints are fitted to the pose that they are made in, so the limbs are made again.
        let mut transforms = self.limb_transforms(character, asset, &mut context.scratch.pose);
        for (limb, transform) in asset.limbs().iter().zip(&mut transforms) {
            if let Some(motion) = saved.limbs.get(&limb.name) {
                *transform = TickPair::steady(motion.transform());
            }
        }
        self.spawn_ragdoll(character, context, &transforms);
        self.ragdoll.load(context.physics, asset, &saved.limbs);
        Ok(())
    }
}
