//! Stepping a character's pose modifiers, and laying them over its graph's pose.

use feelwright_animation::Matrix;
use feelwright_math::Vec3;
use feelwright_params::{Named, unknown_name};

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::ControllerState;
use crate::character::modifiers::{GroundProbe, ModifierState, ModifierStep, PointTarget, RootSpace};
use crate::character::settings::Character;

impl CharacterState {
    pub(in crate::character) fn modifiers(&self) -> &ModifierState {
        &self.modifiers
    }

    /// Whether the modifiers have a part in the pose.
    pub fn have_modifiers_started(&self) -> bool {
        self.modifiers.has_started()
    }

    /// Steps the modifiers, once the character and the world have moved. `targets` has, for each of the character's
    /// pose targets, where that is in the world, unless it is nowhere or is on the character itself.
    pub fn step_modifiers(&mut self, character: CharacterRef, targets: &[Option<Vec3>], context: &mut StepContext) {
        let settings = character.settings;
        let space = self.root_space(settings, 1.0);
        if self.modifiers.has_started() && (self.is_frozen() || context.seconds <= 0.0) {
            return self.modifiers.hold(space.origin);
        }

        // A character that nothing moves is taken to stand, and its feet find whatever ground there is.
        let is_moved = character.asset.capsule().is_some() || self.host.is_driving();
        let is_fallen = self.ragdoll.is_limp() || self.ragdoll.is_getting_up();
        self.fill_query_filter(settings, &mut context.scratch.filter);
        let ground = GroundProbe {
            physics: context.physics,
            filter: &context.scratch.filter,
            is_standing: !is_fallen && (!is_moved || self.locomotion().is_grounded),
            carrier: self.controller.as_ref().and_then(ControllerState::ground_body),
        };

        let travel = self.modifiers.travel_to(space.origin, context.seconds);
        let step = ModifierStep {
            character,
            animator: &self.animator,
            space,
            travel: travel.unwrap_or(Vec3::ZERO),
            seconds: context.seconds,
            is_start: travel.is_none(),
            is_limp: self.ragdoll.is_limp(),
        };
        let joints = self.animator.joints(1.0, &mut context.scratch.pose);
        self.modifiers.step_ik(&step, &ground, targets, joints);

        // Springs hang from the pose that is seen, so that a cape follows a ragdoll down.
        self.overlay_ragdoll(character, 1.0, joints);
        self.modifiers.step_springs(&step, joints);
    }

    /// Sets the game's point for a look-at or a two-bone IK, or with `None` goes back to the authored target.
    pub fn set_pose_target(&mut self, character: &Character, name: &str, point: Option<Vec3>) -> Result<(), String> {
        let Some(goal) = character.goal_index(name) else {
            let known: Vec<_> = character.pose_targets().map(|(name, _)| name).collect();
            return Err(unknown_name("look-at or two-bone IK", name, known));
        };
        self.modifiers.command_target(goal, point);
        Ok(())
    }

    /// The points that the game has set, by the names of their modifiers.
    pub(super) fn save_pose_targets(&self, character: &Character) -> Named<PointTarget> {
        let mut targets = Named::default();
        for (goal, (name, _)) in character.pose_targets().enumerate() {
            if let Some(point) = self.modifiers.commanded_target(goal) {
                targets.insert(name, PointTarget { position: point.into() });
            }
        }
        targets
    }

    /// Lays the modifiers over the graph's pose, if there are any.
    pub(super) fn apply_modifiers(&self, character: CharacterRef, blend: f32, joints: &mut [Matrix]) {
        if self.modifiers.has_started() {
            let space = self.root_space(character.settings, blend);
            self.modifiers.apply(character, space, blend, joints);
        }
    }

    fn root_space(&self, character: &Character, blend: f32) -> RootSpace {
        let root = self.root.previous.lerp(self.root.current, blend);
        RootSpace {
            origin: self.model_to_world(character, blend).translation,
            model_rotation: root.model_rotation(character),
            scale: character.scale,
        }
    }
}
