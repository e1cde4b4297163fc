//! What a game or a renderer can see of a character.

use std::sync::Arc;

use feelwright_animation::{Animator, Level, Matrix, PoseScratch};
use feelwright_physics::Pose;

use super::asset::CharacterRef;
use super::controller::ControllerState;
use super::ragdoll::Limb;
use super::settings::Character;
use super::state::CharacterState;
use crate::model::Model;

/// A character at a tick. In its methods, `blend` runs from 0 at the previous tick to 1 at this one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterView<'a> {
    /// The character's name in the scene.
    pub name: &'a str,
    /// Where its origin is in the world, in metres.
    pub position: [f32; 3],
    /// Its yaw in degrees, counting every whole turn that it has made.
    pub facing: f32,
    /// How its controller moved it in the last tick, relative to what it stands on or last stood on, in
    /// metres a second.
    pub velocity: [f32; 3],
    /// Whether its controller stands on something.
    pub grounded: bool,
    /// Whether its ragdoll has taken it over, with the motors off.
    pub limp: bool,
    /// Its player's stick, along the world's X and Z.
    pub stick: [f32; 2],
    /// Its level of detail, at its distance from the viewer.
    pub level: Level,
    /// The model to draw.
    pub model: &'a Arc<Model>,
    /// The state of its graph, which gives its pose before any ragdoll.
    pub animator: &'a Animator,
    /// The settings that it runs under.
    pub authored: &'a Character,
    state: &'a CharacterState,
    character: CharacterRef<'a>,
}

impl<'a> CharacterView<'a> {
    pub(crate) fn new(
        name: &'a str,
        character: CharacterRef<'a>,
        state: &'a CharacterState,
        viewer: Option<[f32; 3]>,
    ) -> Self {
        let root = state.root();
        let controller = state.controller();
        let stick = state.stick();

        // With no viewer, detail is full.
        let level = viewer.map_or_else(Level::default, |viewer| {
            let distance = (root.position - viewer.into()).length();
            character.settings.detail.at(distance)
        });

        Self {
            name,
            position: root.position.into(),
            facing: root.facing as f32,
            velocity: controller.map_or([0.0; 3], |controller| controller.achieved_velocity().into()),
            grounded: controller.is_some_and(ControllerState::is_grounded),
            limp: state.is_limp(),
            stick: [stick.x, stick.z],
            level,
            model: character.asset.model(),
            animator: state.animator(),
            authored: character.settings,
            state,
            character,
        }
    }

    /// Each joint's matrix in the model's space, with the ragdoll laid over the animation.
    pub fn joints<'p>(&self, blend: f32, scratch: &'p mut PoseScratch) -> &'p [Matrix] {
        self.state.joints(self.character, blend, scratch)
    }

    /// Whether the ragdoll has any part in the pose. If it has, draw [`Self::joints`] and not the animator's pose.
    pub fn has_ragdoll_pose(&self) -> bool {
        self.state.has_ragdoll_pose()
    }

    /// The matrix from the model's space to the world's.
    #[doc(alias = "model_to_world")]
    pub fn placement(&self, blend: f32) -> Matrix {
        self.state.model_to_world(self.authored, blend).into()
    }

    /// Each limb of the ragdoll, simulated or not: its bone's name, its settings, and the pose in the world of the
    /// axes that it is authored along.
    pub fn limbs(&self, blend: f32, scratch: &mut PoseScratch) -> Vec<(&'a str, &'a Limb, Pose)> {
        let model_to_world = self.state.model_to_world(self.authored, blend);
        let joints = self.joints(blend, scratch);
        let limbs = self.character.asset.ragdoll().limbs().iter();
        limbs
            .map(|limb| {
                (
                    limb.name.as_str(),
                    &limb.settings,
                    limb.transform_in(model_to_world, joints).into(),
                )
            })
            .collect()
    }
}
