//! Look-at: an aim constraint that is shared out along a chain of bones.
//!
//! The direction to the target is first limited to a cone about the animated one. Then, from the top of the chain
//! down, the bone that has `n` bones left makes `1/n` of the turn that remains, so the last one ends exactly on target.
//! Each turn is a yaw and then a pitch, which keeps a head level where the shortest arc would roll it.

use std::f32::consts::PI;

use feelwright_animation::{BodyPart, Matrix, Rig};
use feelwright_math::{Quat, Vec3};

use super::bone::{Bone, angle_about, angle_between, arc_towards, path_to_root, shortest_arc};
use super::root_space::model_forward;
use super::settings::LookAt;
use super::weight::smoothstep;
use crate::character::settings::Character;

/// The bones of a look-at.
#[derive(Debug, PartialEq)]
pub(super) struct LookChain {
    /// The bone that faces the target.
    pub eye: Bone,
    /// The bones that share its turn, from the top down.
    helpers: Vec<Bone>,
    /// The directions, along the eye bone's own axes, that point ahead and up in the rest pose.
    forward: Vec3,
    up: Vec3,
}

impl LookChain {
    /// The error has the key of the field that is at fault.
    pub fn new(character: &Character, look: &LookAt, rig: &Rig) -> Result<Self, (&'static str, String)> {
        let skeleton = rig.skeleton();
        let joint = if look.bone.is_empty() {
            let head = rig.humanoid().joint(BodyPart::Head);
            head.ok_or_else(|| "no head was found in the model; pick the bone that looks".to_owned())
        } else {
            skeleton.find(&look.bone)
        };
        let eye = Bone::new(skeleton, joint.map_err(|message| ("bone", message))?);

        let count = look.bone_count as usize;
        let path: Vec<_> = path_to_root(skeleton, eye.joint).take(count).collect();
        if path.len() < count {
            let name = skeleton.name(eye.joint);
            let message = format!("at most {} can share the turn of `{name}`, counting itself", path.len());
            return Err(("bone_count", message));
        }

        let model_to_bone = eye.axes(&skeleton.rest_matrices()).inverse();
        let helpers = path.iter().skip(1).rev();
        Ok(Self {
            helpers: helpers.map(|joint| Bone::new(skeleton, *joint)).collect(),
            eye,
            forward: model_to_bone * model_forward(character),
            up: model_to_bone * Vec3::Y,
        })
    }

    /// Every bone that turns, from the top down.
    pub fn bones(&self) -> impl Iterator<Item = &Bone> {
        self.helpers.iter().chain([&self.eye])
    }

    /// Turns the bones towards a target in model space.
    pub fn apply(&self, look: &LookAt, target: Vec3, weight: f32, joints: &mut [Matrix]) {
        let to_target = target - self.eye.position(joints);
        let Some(animated) = (self.eye.axes(joints) * self.forward).normalized() else {
            return;
        };

        // Bring the target within the cone.
        let angle = angle_between(animated, to_target);
        let turn = limited_turn(angle, look.max_angle.to_radians()) * weight;
        let direction = arc_towards(animated, to_target, turn).rotate(animated);
        let limited_target = self.eye.position(joints) + direction * to_target.length();

        // A helper moves the eye as it turns, so the turn that remains is found again for each bone.
        let bone_count = self.helpers.len() + 1;
        for (index, bone) in self.bones().enumerate() {
            let share = 1.0 / (bone_count - index) as f32;
            let remaining = self.turn_to(limited_target, joints);
            bone.rotate(joints, Quat::IDENTITY.slerp(remaining, share));
        }
    }

    /// The yaw and then pitch that would make the eye bone face a point.
    fn turn_to(&self, target: Vec3, joints: &[Matrix]) -> Quat {
        let axes = self.eye.axes(joints);
        let forward = axes * self.forward;
        let up = (axes * self.up).normalized().unwrap_or(Vec3::Y);
        let to_target = target - self.eye.position(joints);

        let yaw = Quat::from_axis_angle(up, angle_about(up, forward, to_target));
        shortest_arc(yaw.rotate(forward), to_target) * yaw
    }
}

/// How far to turn towards a target that is at an angle. The turn is given up over the last half of the way from the
/// limit to straight behind, so that a target which crosses behind does not flip the bone from side to side.
fn limited_turn(angle: f32, limit: f32) -> f32 {
    let give_up_from = (limit + PI) / 2.0;
    if angle <= give_up_from || give_up_from >= PI {
        return angle.min(limit);
    }
    limit * smoothstep((PI - angle) / (PI - give_up_from))
}
