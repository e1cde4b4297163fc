//! The physics joint between a limb and its parent.
//!
//! An animation may break a limb's limits, or bend a knee off its axis. A joint that started out violated would
//! wrench the limbs, so each is made to fit the pose that it is created in. Its limits are widened to take in that
//! pose, and a hinge keeps whatever bend it has off its axis.

use feelwright_math::{Quat, Vec3, acos, atan2};
use feelwright_params::Span;
use feelwright_physics::{
    self as physics, BallMotor, BodyHandle, HingeMotor, Joint, JointHandle, JointKind, Placement,
};

use super::settings::{Limb, LimbJoint, Ragdoll};
use crate::character::rigid_transform::RigidTransform;

/// How far past the starting pose a limit is widened, in degrees, so that the joint does not start on it. Chosen by
/// trial.
const LIMIT_MARGIN: f32 = 2.0;

/// The widest limit, in degrees. It stops short of 180, where an angle wraps round.
const MAX_LIMIT: f32 = 179.0;

/// What the motor of a limb's joint does.
#[derive(Clone, Copy)]
pub(super) enum JointDrive {
    /// It resists all turning with a small torque, in a limp ragdoll.
    Friction,
    /// It springs towards the animation, in an active ragdoll.
    Servo,
}

/// One of the two limbs that a joint connects.
#[derive(Clone, Copy)]
pub(super) struct JointEnd {
    pub body: BodyHandle,
    pub transform: RigidTransform,
}

/// Joins a limb to its parent, with a joint that their present transforms satisfy.
pub(super) fn add_limb_joint(
    physics: &mut physics::World,
    limb: &Limb,
    ragdoll: &Ragdoll,
    drive: JointDrive,
    parent: JointEnd,
    child: JointEnd,
) -> Option<JointHandle> {
    let parent_rotation = parent.transform.rotation;
    let local_axis = Vec3::from(limb.joint.axis()).normalized().unwrap_or(Vec3::Y);
    let anchor = child.transform.position.into();
    let axis = parent_rotation.rotate(local_axis).into();

    // Swing-twist decomposition: a rotation (v, w) twists about the unit axis a by 2·atan2(v·a, w). Taking w as
    // positive keeps the angle within ±180°.
    let relative = parent_rotation.inverse() * child.transform.rotation;
    let twist_angle = 2.0 * atan2(relative.v.dot(local_axis) * relative.w.signum(), relative.w.abs());

    // The joint measures its angles from `neutral`. In the rest pose, a limb has its parent's rotation.
    let mut neutral = RigidTransform {
        position: child.transform.position,
        rotation: parent_rotation,
    };
    let mut joint = Joint::default();
    joint.kind = match limb.joint {
        LimbJoint::Ball { swing, twist, .. } => {
            let swing_angle = acos(relative.rotate(local_axis).dot(local_axis).clamp(-1.0, 1.0));
            JointKind::Ball {
                anchor,
                axis,
                swing_limit: Some(swing.max(swing_angle.to_degrees() + LIMIT_MARGIN).min(MAX_LIMIT)),
                twist_limit: Some(widen_to_include(Span(-twist, twist), twist_angle.to_degrees())),
                motor: ball_motor(limb, ragdoll, drive),
            }
        }
        LimbJoint::Hinge { limit, .. } => {
            // Undo only the turn about the axis, so that the rest of the bend becomes part of the neutral pose.
            neutral.rotation = parent_rotation * Quat::from_axis_angle(local_axis, -twist_angle) * relative;
            JointKind::Hinge {
                anchor,
                axis,
                limit: Some(widen_to_include(limit, twist_angle.to_degrees())),
                motor: hinge_motor(limb, ragdoll, drive),
            }
        }
    };

    let placement = Placement::At([parent.transform.into(), neutral.into()]);
    physics.add_joint(&joint, Some(parent.body), child.body, placement).ok()
}

/// Widens a limit to take in an angle and a margin round it. All are in degrees.
fn widen_to_include(Span(low, high): Span, angle: f32) -> Span {
    Span(
        low.min(angle - LIMIT_MARGIN).max(-MAX_LIMIT),
        high.max(angle + LIMIT_MARGIN).min(MAX_LIMIT),
    )
}

fn ball_motor(limb: &Limb, ragdoll: &Ragdoll, drive: JointDrive) -> BallMotor {
    match drive {
        JointDrive::Friction => BallMotor::Speed {
            speed: [0.0; 3],
            max_torque: ragdoll.joint_friction * limb.mass,
        },
        JointDrive::Servo => BallMotor::Servo {
            target: [0.0; 3],
            frequency: ragdoll.active.stiffness,
            damping: ragdoll.active.damping,
            max_torque: ragdoll.active.max_torque,
        },
    }
}

fn hinge_motor(limb: &Limb, ragdoll: &Ragdoll, drive: JointDrive) -> HingeMotor {
    match drive {
        JointDrive::Friction => HingeMotor::Speed {
            speed: 0.0,
            max_torque: ragdoll.joint_friction * limb.mass,
        },
        JointDrive::Servo => HingeMotor::Servo {
            target: 0.0,
            frequency: ragdoll.active.stiffness,
            damping: ragdoll.active.damping,
            max_torque: ragdoll.active.max_torque,
        },
    }
}
