//! What a game or a renderer can see of a character.

use std::sync::Arc;

use feelwright_animation::{Animator, Level, Matrix, PoseScratch};
use feelwright_math::{Affine, Mat3};
use feelwright_physics::{BodyHandle, Filter, Pose};

use super::asset::CharacterRef;
use super::controller::ControllerState;
use super::controller::moves::{ButtonMove, MoveAttempt, MovementMode};
use super::handle::{CharacterHandle, CharacterIdentity};
use super::ragdoll::Limb;
use super::rigid_transform::RigidTransform;
use super::settings::Character;
use super::state::CharacterState;
use crate::model::Model;

/// A character at a tick. In its methods, `blend` runs from 0 at the previous tick to 1 at this one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterView<'a> {
    /// The character's name, which the scene or a command gave it.
    pub name: &'a str,
    /// The name of the scene's character that it is a copy of. For one of the scene's own, that is its own name.
    #[doc(alias = "template")]
    pub like: &'a str,
    /// The handle by which code that runs every tick can refer to it.
    pub handle: CharacterHandle,
    /// Where its origin is in the world, in metres.
    pub position: [f32; 3],
    /// Its yaw in degrees, counting every whole turn that it has made.
    pub facing: f32,
    /// How its controller or the game moved it in the last tick, relative to what it stands on or last stood on, in
    /// metres a second.
    pub velocity: [f32; 3],
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether its ragdoll has taken it over, with the motors off.
    pub limp: bool,
    /// Its player's stick, along the world's X and Z.
    pub stick: [f32; 2],
    /// Its level of detail, at its distance from the viewer.
    pub level: Level,
    /// The model to draw.
    pub model: &'a Arc<Model>,
    /// The state of its graph, which gives its pose before any modifier or ragdoll.
    pub animator: &'a Animator,
    /// The settings that it runs under, with any overrides.
    pub authored: &'a Character,
    pub(super) state: &'a CharacterState,
    pub(super) character: CharacterRef<'a>,
    /// The pose that a game has put in place of the character's own, in a frame.
    pub(super) edited_pose: Option<&'a [Matrix]>,
}

/// A joint's transform in the space of its parent, in the model's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LocalTransform {
    /// The joint's offset from its parent.
    pub translation: [f32; 3],
    /// The joint's rotation, as a quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// The joint's scale along its own axes.
    pub scale: [f32; 3],
}

impl<'a> CharacterView<'a> {
    pub(crate) fn new(
        identity: CharacterIdentity<'a>,
        character: CharacterRef<'a>,
        state: &'a CharacterState,
        viewer: Option<[f32; 3]>,
    ) -> Self {
        let root = state.root();
        let locomotion = state.locomotion();
        let stick = state.stick();

        // With no viewer, detail is full.
        let level = viewer.map_or_else(Level::default, |viewer| {
            let distance = (root.position - viewer.into()).length();
            character.settings.detail.at(distance)
        });

        Self {
            name: identity.name,
            like: identity.like,
            handle: identity.handle,
            position: root.position.into(),
            facing: root.facing as f32,
            velocity: locomotion.velocity.into(),
            grounded: locomotion.is_grounded,
            limp: state.is_limp(),
            stick: [stick.x, stick.z],
            level,
            model: character.asset.model(),
            animator: state.animator(),
            authored: character.settings,
            state,
            character,
            edited_pose: None,
        }
    }

    pub(crate) fn with_edited_pose(self, edited_pose: Option<&'a [Matrix]>) -> Self {
        Self { edited_pose, ..self }
    }

    /// Each joint's matrix in the model's space, with the pose modifiers and the ragdoll laid over the animation.
    pub fn joints<'p>(&self, blend: f32, scratch: &'p mut PoseScratch) -> &'p [Matrix] {
        match self.edited_pose {
            Some(edited) => scratch.keep(edited),
            None => self.state.joints(self.character, blend, scratch),
        }
    }

    /// The same pose as [`Self::joints`], with each joint in its parent's space, for an engine that has its own
    /// hierarchy of bones.
    pub fn local_pose<'p>(
        &self,
        blend: f32,
        scratch: &'p mut PoseScratch,
    ) -> impl ExactSizeIterator<Item = LocalTransform> + use<'a, 'p> {
        let skeleton = self.character.asset.skeleton();
        let joints = self.joints(blend, scratch);
        skeleton.joints().map(move |joint| {
            let parent = skeleton.parent(joint);
            let model_to_parent = parent.map_or(Affine::IDENTITY, |parent| {
                Affine::from(joints[parent.index()]).inverse()
            });
            let local = (model_to_parent * Affine::from(joints[joint.index()])).to_transform();
            LocalTransform {
                translation: local.translation.into(),
                rotation: local.rotation.into(),
                scale: local.scale.into(),
            }
        })
    }

    /// Where a bone is in the world, as it is drawn, or `None` if the model has no bone of that name. Each call poses
    /// the whole character, so use [`Self::joints`] for many bones.
    pub fn bone(&self, name: &str, blend: f32, scratch: &mut PoseScratch) -> Option<Pose> {
        if let Some(edited) = self.edited_pose.filter(|_| !name.is_empty()) {
            let joint = self.character.asset.skeleton().find(name).ok()?;
            let joint_to_world = self.state.model_to_world(self.authored, blend) * Affine::from(edited[joint.index()]);
            return Some(RigidTransform::without_scale(joint_to_world).into());
        }
        let transform = self.state.bone_transform(self.character, name, blend, scratch)?;
        Some(transform.into())
    }

    /// The body of its capsule. It has none without a controller, or while its ragdoll carries it.
    pub fn capsule(&self) -> Option<BodyHandle> {
        self.state.controller().map(ControllerState::body)
    }

    /// Its capsule and its limbs, as far as they are in the physics world.
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> + use<'a> {
        self.state.bodies()
    }

    /// A filter for queries that the character makes. It finds what the character collides with, and leaves out its
    /// own bodies and those that it holds.
    pub fn query_filter(&self) -> Filter {
        let mut filter = Filter::default();
        self.state.fill_query_filter(self.authored, &mut filter);
        filter
    }

    /// Whether a button is down. The name is one of the scene's buttons, or a built-in one such as `Jump`.
    pub fn is_held(&self, button: &str) -> bool {
        self.state.is_held(button)
    }

    /// Whether a button has gone down since the last tick. A [`Mechanic`](crate::Mechanic) sees each press once.
    pub fn was_pressed(&self, button: &str) -> bool {
        // A press in a freeze waits for its end.
        self.state.was_pressed(button) && !self.state.will_be_frozen()
    }

    /// What decides how it moves. Without a controller of ours, that is only ever the ground or the air.
    pub fn mode(&self) -> MovementMode {
        self.state.move_status().mode
    }

    /// The body that its controller stands on.
    #[doc(hidden)]
    pub fn ground(&self) -> Option<BodyHandle> {
        self.state.controller()?.ground_body()
    }

    /// Whether it has left the ground without jumping, and its coyote time has not run out.
    #[doc(hidden)]
    pub fn is_in_coyote_time(&self) -> bool {
        self.state.controller().is_some_and(ControllerState::is_in_coyote_time)
    }

    /// Whether it crouches.
    pub fn is_crouched(&self) -> bool {
        self.state.move_status().is_crouched
    }

    /// Whether it sprints.
    pub fn is_sprinting(&self) -> bool {
        self.state.move_status().is_sprinting
    }

    /// Whether it strafes.
    pub fn is_strafing(&self) -> bool {
        self.state.move_status().is_strafing
    }

    /// Where it comes back after a fall below the scene's kill height: its checkpoint, or else its start.
    pub fn respawn_position(&self) -> [f32; 3] {
        self.state.respawn_position().into()
    }

    /// What came of a move in the last tick, or `None` if no button asked for it.
    #[doc(hidden)]
    pub fn attempt(&self, tried: ButtonMove) -> Option<MoveAttempt> {
        self.state.controller()?.attempt(tried)
    }

    /// Whether the game's own physics moves it.
    pub fn is_host_driven(&self) -> bool {
        self.state.is_host_driven()
    }

    /// How far its clips asked to move it in the last tick, in metres along the world's axes. A game that moves the
    /// character adds this to its next move.
    pub fn root_motion(&self) -> [f32; 3] {
        let (displacement, _) = self.state.root_motion(self.authored);
        displacement.into()
    }

    /// How far its clips asked to turn it in the last tick, in degrees.
    pub fn root_turn(&self) -> f32 {
        let (_, turn) = self.state.root_motion(self.authored);
        turn as f32
    }

    /// Whether the ragdoll has any part in the pose. See also [`Self::has_modified_pose`].
    pub fn has_ragdoll_pose(&self) -> bool {
        self.state.has_ragdoll_pose()
    }

    /// Where its feet are drawn, and its yaw in degrees. Unlike [`Self::placement`], this owes nothing to the model.
    #[doc(hidden)]
    pub fn drawn_root(&self, blend: f32) -> ([f32; 3], f32) {
        let root = self.state.drawn_root(blend);
        (root.position.into(), root.wrapped_facing())
    }

    /// The matrix from the model's space to the world's, with any squash and stretch.
    #[doc(alias = "model_to_world")]
    pub fn placement(&self, blend: f32) -> Matrix {
        let mut placement = self.state.model_to_world(self.authored, blend);
        if let Some(scale) = self.state.looks().scale(blend) {
            let Mat3 { x, y, z } = &mut placement.linear;
            for axis in [x, y, z] {
                *axis = axis.scale(scale);
            }
        }
        placement.into()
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
