//! Foot IK.
//!
//! A clip is made on a level floor through the character's origin. Each tick finds, for each foot, the rigid move that
//! takes that floor to the real ground under the foot (`foot`, which asks `ground`). The pelvis is lowered until both
//! legs can reach (`pelvis`), and two-bone IK bends them. A foot therefore keeps the height and the roll that its clip
//! gives it, but over the real ground.

mod foot;
mod ground;
mod pelvis;

use feelwright_animation::{BodyPart, JointId, Matrix, Rig};
use feelwright_math::{Affine, Digest, Quat, Vec3, lerp};

use self::foot::{AnimatedFoot, FootState};
pub(in crate::character) use self::ground::GroundProbe;
use self::pelvis::{LegReach, next_pelvis_height};
use super::bone::{is_within, path_to_root, position, subtree};
use super::root_space::{RootSpace, model_forward};
use super::state::ModifierStep;
use super::two_bone::{LEGS, TwoBoneChain};
use super::weight::{driven_weight, fade};
use crate::character::settings::Character;
use crate::character::tick_pair::TickPair;

/// The least time in which foot IK fades in or out, in seconds.
const FADE_TIME: f32 = 0.2;

/// The joints that foot IK moves.
#[derive(Debug, PartialEq)]
pub(super) struct FeetAsset {
    /// The left leg, and then the right.
    legs: [Leg; 2],
    /// The joints that go down with the pelvis.
    body: Vec<JointId>,
}

#[derive(Debug, PartialEq)]
struct Leg {
    chain: TwoBoneChain,
    /// The ankle and the toes. A foot without toes has its ankle twice.
    sole: [JointId; 2],
    /// How high those are in the rest pose, in which the foot is flat on the floor, in metres.
    rest_heights: [f32; 2],
}

impl FeetAsset {
    pub fn new(character: &Character, rig: &Rig) -> Result<Self, String> {
        let legs = [
            Leg::new(character, rig, LEGS[0], BodyPart::LeftToes)?,
            Leg::new(character, rig, LEGS[1], BodyPart::RightToes)?,
        ];

        // Some rigs hang the legs and the spine side by side, so lower the nearest joint that is above them all.
        let skeleton = rig.skeleton();
        let thighs = legs.each_ref().map(|leg| leg.chain.upper.joint);
        let trunk = [BodyPart::Hips, BodyPart::Spine, BodyPart::Head].map(|part| rig.humanoid().joint(part));
        let carries_all = |top: &JointId| {
            let mut parts = trunk.iter().flatten().chain(&thighs);
            parts.all(|part| is_within(skeleton, *part, *top))
        };
        let body = match path_to_root(skeleton, thighs[0]).find(carries_all) {
            Some(top) => subtree(skeleton, top).collect(),
            None => skeleton.joints().collect(),
        };
        Ok(Self { legs, body })
    }

    /// Where each foot's ankle and toes are, in model space.
    pub fn soles(&self, joints: &[Matrix]) -> [[Vec3; 2]; 2] {
        let sole = |leg: &Leg| leg.sole.map(|joint| position(joints, joint));
        self.legs.each_ref().map(sole)
    }
}

impl Leg {
    fn new(character: &Character, rig: &Rig, parts: [BodyPart; 3], toes: BodyPart) -> Result<Self, String> {
        let skeleton = rig.skeleton();
        let find = |part: BodyPart| {
            let joint = rig.humanoid().joint(part);
            joint.ok_or_else(|| {
                format!(
                    "foot IK needs two legs, and no bone of the model has the role `{}`",
                    part.name()
                )
            })
        };
        let limb = [find(parts[0])?, find(parts[1])?, find(parts[2])?];
        let chain = TwoBoneChain::new(skeleton, limb, model_forward(character))?;

        let ankle = chain.end.joint;
        let toes = rig.humanoid().joint(toes);
        let sole = [
            ankle,
            toes.filter(|toes| is_within(skeleton, *toes, ankle)).unwrap_or(ankle),
        ];
        let rest = skeleton.rest_matrices();
        Ok(Self {
            chain,
            sole,
            rest_heights: sole.map(|joint| position(&rest, joint).y * character.scale),
        })
    }

    fn animated_foot(&self, space: RootSpace, joints: &[Matrix]) -> AnimatedFoot {
        AnimatedFoot {
            sole: self.sole.map(|joint| space.of_model(position(joints, joint))),
            rest_heights: self.rest_heights,
        }
    }
}

/// All of foot IK that carries over a tick.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct FeetState {
    feet: [FootState; 2],
    /// How far the pelvis is above its animated place, in metres. It is usually negative.
    pelvis_height: TickPair<f32>,
    weight: TickPair<f32>,
}

impl FeetState {
    /// Finds the corrections for the graph's pose at this tick.
    pub fn step(&mut self, asset: &FeetAsset, step: &ModifierStep, ground: &GroundProbe, joints: &[Matrix]) {
        let settings = &step.character.settings.foot_ik;
        if step.is_start {
            *self = Self::default();
        }

        // Place the feet. They take turns to step back under a character that stands.
        let animated = asset.legs.each_ref().map(|leg| leg.animated_foot(step.space, joints));
        let mut floor_jump = 0.0;
        for (side, foot) in animated.into_iter().enumerate() {
            let may_resettle = !self.feet[1 - side].is_resettling();
            floor_jump += self.feet[side].step(foot, may_resettle, step, ground) / 2.0;
        }

        // Lower the pelvis to them.
        let reaches = [0, 1].map(|side| {
            let chain = &asset.legs[side].chain;
            LegReach {
                hip: step.space.of_model(chain.upper.position(joints)),
                ankle: animated[side].sole[0],
                ankle_offset: self.feet[side].ankle_offset(1.0),
                length: chain.length(joints) * step.space.scale,
            }
        });
        let height = next_pelvis_height(self.pelvis_height.current + floor_jump, reaches, step);
        self.pelvis_height.advance(height);

        let wanted_weight = driven_weight(step.animator, settings.weight, &settings.weight_by);
        if step.is_start {
            self.weight.advance(wanted_weight);
            self.hold();
        } else {
            self.weight
                .advance(fade(self.weight.current, wanted_weight, FADE_TIME, step.seconds));
        }
    }

    pub fn hold(&mut self) {
        for foot in &mut self.feet {
            foot.hold();
        }
        self.pelvis_height.hold();
        self.weight.hold();
    }

    pub fn planted(&self) -> [bool; 2] {
        self.feet.each_ref().map(FootState::is_planted)
    }

    pub fn apply(&self, asset: &FeetAsset, space: RootSpace, blend: f32, joints: &mut [Matrix]) {
        let weight = lerp(self.weight.previous, self.weight.current, blend);
        if weight <= 0.0 {
            return;
        }

        // The feet are placed from their animated positions, so read those before the pelvis moves them.
        let ankles = asset.legs.each_ref().map(|leg| leg.chain.end.position(joints));
        let pelvis_height = lerp(self.pelvis_height.previous, self.pelvis_height.current, blend);
        let pelvis_offset = space.to_model(Vec3::Y * (pelvis_height * weight));
        for joint in &asset.body {
            let mut matrix = Affine::from(joints[joint.index()]);
            matrix.translation += pelvis_offset;
            joints[joint.index()] = matrix.into();
        }

        // Bending a leg turns its foot, so undo that before the foot is tilted.
        for ((leg, foot), ankle) in asset.legs.iter().zip(&self.feet).zip(ankles) {
            let target = ankle + space.to_model(foot.ankle_offset(blend) * weight);
            let turn = leg.chain.reach(joints, target, None);
            let tilt = space.rotation_to_model(Quat::IDENTITY.nlerp(foot.tilt(blend), weight));
            leg.chain.end.rotate(joints, tilt * turn.inverse());
        }
    }
}
