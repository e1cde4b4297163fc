//! The goal of a look-at or of a two-bone IK: its target and its weight, as they are followed from tick to tick.

use feelwright_animation::{JointId, Matrix, Skeleton};
use feelwright_math::{Affine, Digest, Vec3, lerp};

use super::root_space::RootSpace;
use super::settings::{LookAt, PoseTarget, TwoBoneIk};
use super::state::ModifierStep;
use super::weight::{catch_up_share, driven_weight, fade};
use crate::character::tick_pair::TickPair;

/// The settings that a look-at and a two-bone IK have in common.
#[derive(Clone, Copy)]
pub(super) struct GoalSettings<'a> {
    pub target: &'a PoseTarget,
    weight: f32,
    pub weight_by: &'a str,
    fade: f32,
    smoothing: f32,
}

impl<'a> From<&'a LookAt> for GoalSettings<'a> {
    fn from(look: &'a LookAt) -> Self {
        Self {
            target: &look.target,
            weight: look.weight,
            weight_by: &look.weight_by,
            fade: look.fade,
            smoothing: look.smoothing,
        }
    }
}

impl<'a> From<&'a TwoBoneIk> for GoalSettings<'a> {
    fn from(ik: &'a TwoBoneIk) -> Self {
        Self {
            target: &ik.target,
            weight: ik.weight,
            weight_by: &ik.weight_by,
            fade: ik.fade,
            smoothing: ik.smoothing,
        }
    }
}

/// A target on the character itself. It is read from the pose as the earlier modifiers have left it.
#[derive(Debug, PartialEq)]
pub(super) struct OwnTarget {
    /// `None` for the character's origin.
    joint: Option<JointId>,
    offset: Vec3,
}

impl OwnTarget {
    /// It is `None` for a target that is anywhere else.
    pub fn new(target: &PoseTarget, skeleton: &Skeleton) -> Result<Option<Self>, String> {
        let PoseTarget::Bone(target) = target else {
            return Ok(None);
        };
        if !target.character.is_empty() {
            return Ok(None);
        }
        let bone = &target.bone;
        Ok(Some(Self {
            joint: (!bone.is_empty()).then(|| skeleton.find(bone)).transpose()?,
            offset: target.offset.into(),
        }))
    }

    /// Where the target is in root space.
    pub fn position(&self, space: RootSpace, joints: &[Matrix]) -> Vec3 {
        let joint_to_model = self
            .joint
            .map_or(Affine::IDENTITY, |joint| joints[joint.index()].into());
        let bone = (space.model_to_root() * joint_to_model).to_transform();
        bone.translation + bone.rotation.rotate(self.offset)
    }
}

/// All of a goal that carries over a tick.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct GoalState {
    /// The point in the world that the game has set, which takes the place of the authored target.
    pub commanded: Option<Vec3>,
    /// The smoothed target, in root space. A target that is lost stays here while the weight fades.
    position: TickPair<Vec3>,
    weight: TickPair<f32>,
}

impl GoalState {
    /// Follows a target in root space, or fades out if there is none.
    pub fn step(&mut self, settings: GoalSettings, target: Option<Vec3>, step: &ModifierStep) {
        let wanted_weight = if target.is_some() && !step.is_limp {
            driven_weight(step.animator, settings.weight, settings.weight_by)
        } else {
            0.0
        };
        let target = target.unwrap_or(self.position.current);
        if step.is_start {
            self.position = TickPair::steady(target);
            self.weight = TickPair::steady(wanted_weight);
            return;
        }

        // A goal that does not show has nothing to catch up from.
        if self.weight.current == 0.0 {
            self.position = TickPair::steady(target);
        } else {
            let share = catch_up_share(settings.smoothing, step.seconds);
            self.position.advance(self.position.current.lerp(target, share));
        }
        self.weight
            .advance(fade(self.weight.current, wanted_weight, settings.fade, step.seconds));
    }

    pub fn hold(&mut self) {
        self.position.hold();
        self.weight.hold();
    }

    /// The target in root space and its weight, or `None` if the goal does not show.
    pub fn at(&self, blend: f32) -> Option<(Vec3, f32)> {
        let weight = lerp(self.weight.previous, self.weight.current, blend);
        (weight > 0.0).then(|| (self.position.previous.lerp(self.position.current, blend), weight))
    }
}
