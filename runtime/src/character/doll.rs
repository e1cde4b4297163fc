//! A ragdoll in a running world.

use feelwright_animation::{Matrix, Skeleton};
use feelwright_math::{Affine, Digest, Quat, State, Transform, Vec3, acos, atan2};
use feelwright_params::Span;
use feelwright_physics::{
    self as physics, BallMotor, BodyHandle, Filter, HingeMotor, Joint, JointHandle, JointKind, Placement,
};

use super::anatomy::{Anatomy, Bone, Socket};
use crate::{LimbJoint, Ragdoll};

/// A limb that is in the world.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Live {
    pub body: BodyHandle,
    pub joint: Option<JointHandle>,
    /// Otherwise it is moved along with the animation.
    pub is_dynamic: bool,
    /// A tick ago, and now.
    pub sockets: [Socket; 2],
}

#[derive(Debug, Default, State)]
pub(crate) struct Doll {
    /// By bone, or empty while the character is only animated.
    pub limbs: Vec<Option<Live>>,
    /// The seconds for which it has been limp.
    pub limp: Option<f32>,
    /// By joint, in its parent's space: the pose that it is getting up from.
    pub fallen: Vec<Transform>,
    /// How much of that shows: a tick ago, and now.
    pub down: [f32; 2],
}

impl Doll {
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.limbs.iter().flatten().map(|limb| limb.body)
    }

    /// Its topmost limb, if the simulation is carrying that.
    pub fn loose_root(&self) -> Option<&Live> {
        self.limbs.first()?.as_ref().filter(|it| it.is_dynamic)
    }

    pub fn clear(&mut self, physics: &mut physics::World) {
        self.limbs
            .drain(..)
            .flatten()
            .for_each(|limb| _ = physics.remove(limb.body));
    }

    /// Puts limbs in the world, where they were a tick ago and are now, and moving accordingly.
    pub fn raise(
        &mut self,
        physics: &mut physics::World,
        (anatomy, ragdoll): (&Anatomy, &Ragdoll),
        sockets: &[[Socket; 2]],
        seconds: f32,
    ) {
        self.clear(physics);
        let is_dynamic = |bone: &Bone| self.limp.is_some() || bone.is_muscled;
        for (place, (bone, &[before, now])) in anatomy.bones.iter().zip(sockets).enumerate() {
            let holds_one = || {
                anatomy
                    .bones
                    .iter()
                    .any(|it| it.parent == Some(place) && is_dynamic(it))
            };
            if !is_dynamic(bone) && !holds_one() {
                self.limbs.push(None);
                continue;
            }
            let body = physics.add(&bone.blueprints[usize::from(is_dynamic(bone))]);
            physics.set_pose(body, now.into());
            move_between(physics, body, bone, [before, now], seconds);
            // Limbs that start inside each other would be forced apart, and muscles would fight any contact.
            let touching: Vec<_> = physics
                .overlaps(&bone.probe, now.into(), &Filter::default())
                .map(|hit| hit.body)
                .collect();
            for other in self
                .limbs
                .iter()
                .flatten()
                .filter(|it| self.limp.is_none() || touching.contains(&it.body))
            {
                physics.set_ignored([other.body, body], true);
            }
            let parent = bone
                .parent
                .and_then(|parent| self.limbs[parent])
                .filter(|_| is_dynamic(bone));
            let joint = parent.and_then(|parent| {
                let (joint, neutral) = joint(bone, [parent.sockets[1], now], ragdoll, self.limp.is_some());
                physics
                    .add_joint(
                        &joint,
                        Some(parent.body),
                        body,
                        Placement::At([parent.sockets[1].into(), neutral.into()]),
                    )
                    .ok()
            });
            self.limbs.push(Some(Live {
                body,
                joint,
                is_dynamic: is_dynamic(bone),
                sockets: [before, now],
            }));
        }
    }

    /// Sets its motors, and its kinematic limbs, to reach the animation in the coming tick.
    pub fn follow(
        &self,
        physics: &mut physics::World,
        anatomy: &Anatomy,
        wanted: impl Fn(&Bone) -> Socket,
        seconds: f32,
    ) {
        for (bone, limb) in anatomy
            .bones
            .iter()
            .zip(&self.limbs)
            .filter_map(|(bone, limb)| Some((bone, limb.as_ref()?)))
        {
            match limb.joint.zip(bone.parent) {
                Some((joint, parent)) => {
                    _ = physics.aim(
                        joint,
                        (wanted(&anatomy.bones[parent]).rotation.inverse() * wanted(bone).rotation).into(),
                    )
                }
                None if limb.is_dynamic => {}
                None => move_between(physics, limb.body, bone, [limb.sockets[1], wanted(bone)], seconds),
            }
        }
    }

    /// Notes where the last step has left its limbs.
    pub fn read(&mut self, physics: &physics::World) {
        for limb in self.limbs.iter_mut().flatten() {
            limb.sockets = [
                limb.sockets[1],
                physics.body(limb.body).map_or(limb.sockets[1], |it| it.pose.into()),
            ];
        }
    }

    /// Lays it over an animated pose in the model's space. `placement` is from there to the world.
    pub fn pose(
        &self,
        (anatomy, skeleton): (&Anatomy, &Skeleton),
        placement: Affine,
        blend: f32,
        joints: &mut [Matrix],
    ) {
        let down = feelwright_math::lerp(self.down[0], self.down[1], blend);
        if down > 0.0 && self.fallen.len() == joints.len() {
            localise(skeleton, joints);
            for (joint, fallen) in skeleton.joints().zip(&self.fallen) {
                let own = Affine::from(joints[joint.index()])
                    .to_transform()
                    .lerp(*fallen, down * down * (3.0 - 2.0 * down));
                let parent = skeleton
                    .parent(joint)
                    .map_or(Affine::IDENTITY, |parent| joints[parent.index()].into());
                joints[joint.index()] = (parent * Affine::from(own)).into();
            }
        }
        if self.limbs.is_empty() {
            return;
        }
        // Children first, so that each finds its limb as it was animated.
        let to_model = placement.inverse();
        for (joint, owner) in anatomy.owners.iter().enumerate().rev() {
            let mut above = std::iter::successors(*owner, |bone| anatomy.bones[*bone].parent);
            let Some((bone, limb)) =
                above.find_map(|it| Some((&anatomy.bones[it], self.limbs[it].filter(|it| it.is_dynamic)?)))
            else {
                continue;
            };
            let simulated = to_model * bone.matrix(limb.sockets[0].lerp(limb.sockets[1], blend));
            let riding = Affine::from(joints[bone.joint]).inverse() * Affine::from(joints[joint]);
            joints[joint] = if joint == bone.joint {
                simulated
            } else {
                simulated * riding
            }
            .into();
        }
    }
}

/// Puts each joint's matrix in its parent's space.
pub(crate) fn localise(skeleton: &Skeleton, joints: &mut [Matrix]) {
    for (joint, parent) in skeleton
        .joints()
        .rev()
        .filter_map(|it| Some((it.index(), skeleton.parent(it)?.index())))
    {
        joints[joint] = (Affine::from(joints[parent]).inverse() * Affine::from(joints[joint])).into();
    }
}

fn move_between(physics: &mut physics::World, body: BodyHandle, bone: &Bone, [from, to]: [Socket; 2], seconds: f32) {
    physics.set_velocity(
        body,
        ((to.point(bone.centre()) - from.point(bone.centre())) * (1.0 / seconds)).into(),
    );
    physics.set_angular_velocity(
        body,
        ((to.rotation * from.rotation.inverse()).logarithm() * (1.0 / seconds)).into(),
    );
}

/// A joint that the two limbs already satisfy, and where it takes the second to be at rest. Its limits are widened to
/// take in their pose, and a hinge keeps whatever bend it has off its axis, so that nothing is wrenched.
fn joint(bone: &Bone, [parent, own]: [Socket; 2], ragdoll: &Ragdoll, is_limp: bool) -> (Joint, Socket) {
    const ROOM: f32 = 2.0;
    let (LimbJoint::Ball { axis: local, .. } | LimbJoint::Hinge { axis: local, .. }) = bone.limb.joint;
    let (local, relative) = (
        Vec3::from(local).normalized().unwrap_or(Vec3::Y),
        parent.rotation.inverse() * own.rotation,
    );
    let turned = 2.0 * atan2(relative.v.dot(local) * relative.w.signum(), relative.w.abs());
    let widened = |Span(low, high): Span| {
        Some(Span(
            low.min(turned.to_degrees() - ROOM).max(-179.0),
            high.max(turned.to_degrees() + ROOM).min(179.0),
        ))
    };
    let (anchor, axis, friction) = (
        own.position.into(),
        parent.rotation.rotate(local).into(),
        ragdoll.joint_friction * bone.limb.mass,
    );
    let (frequency, damping, max_torque) = (
        ragdoll.active.stiffness,
        ragdoll.active.damping,
        ragdoll.active.max_torque,
    );
    let (mut joint, mut neutral) = (
        Joint::default(),
        Socket {
            rotation: parent.rotation,
            ..own
        },
    );
    joint.kind = match bone.limb.joint {
        LimbJoint::Ball { swing, twist, .. } => {
            let swung = acos(relative.rotate(local).dot(local).clamp(-1.0, 1.0)).to_degrees();
            let (swing_limit, twist_limit) = (Some(swing.max(swung + ROOM).min(179.0)), widened(Span(-twist, twist)));
            let motor = match is_limp {
                true => BallMotor::Speed {
                    speed: [0.0; 3],
                    max_torque: friction,
                },
                false => BallMotor::Servo {
                    target: [0.0; 3],
                    frequency,
                    damping,
                    max_torque,
                },
            };
            JointKind::Ball {
                anchor,
                axis,
                swing_limit,
                twist_limit,
                motor,
            }
        }
        LimbJoint::Hinge { limit, .. } => {
            neutral.rotation = parent.rotation * Quat::from_axis_angle(local, -turned) * relative;
            let motor = match is_limp {
                true => HingeMotor::Speed {
                    speed: 0.0,
                    max_torque: friction,
                },
                false => HingeMotor::Servo {
                    target: 0.0,
                    frequency,
                    damping,
                    max_torque,
                },
            };
            JointKind::Hinge {
                anchor,
                axis,
                limit: widened(limit),
                motor,
            }
        }
    };
    (joint, neutral)
}
