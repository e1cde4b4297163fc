//! Joints. Rapier's turn and slide along the X of their frames.

use std::f32::consts::TAU;

use feelwright_runtime::params::Span;
use feelwright_runtime::physics::{BallMotor, HingeMotor, Joint, JointKind, LinearMotor};
use rapier3d::prelude::*;

use super::bodies::turn;

/// How stiff a spring stands in for a rod, in hertz.
const ROD: f32 = 500.0;
/// How hard a motor chases its speed, each second: as hard as its cap allows.
const CHASE: f32 = 1e6;

/// In radians or metres.
#[derive(Clone, Copy)]
enum Drive {
    Speed {
        speed: f32,
        most: f32,
    },
    Servo {
        target: f32,
        frequency: f32,
        damping: f32,
        most: f32,
    },
}

fn linear(motor: &LinearMotor) -> Option<Drive> {
    match *motor {
        LinearMotor::Speed { speed, max_force } => Some(Drive::Speed { speed, most: max_force }),
        LinearMotor::Servo {
            target,
            frequency,
            damping,
            max_force,
        } => Some(Drive::Servo {
            target,
            frequency,
            damping,
            most: max_force,
        }),
        _ => None,
    }
}

fn angular(motor: &HingeMotor) -> Option<Drive> {
    match *motor {
        HingeMotor::Speed { speed, max_torque } => Some(Drive::Speed {
            speed: speed.to_radians(),
            most: max_torque,
        }),
        HingeMotor::Servo {
            target,
            frequency,
            damping,
            max_torque,
        } => Some(Drive::Servo {
            target: target.to_radians(),
            frequency,
            damping,
            most: max_torque,
        }),
        _ => None,
    }
}

/// Its part about one axis in the world.
fn about(motor: &BallMotor, axis: Vector) -> Option<Drive> {
    match *motor {
        BallMotor::Speed { speed, max_torque } => Some(Drive::Speed {
            speed: axis.dot(speed.into()).to_radians(),
            most: max_torque,
        }),
        BallMotor::Servo {
            target,
            frequency,
            damping,
            max_torque,
        } => Some(Drive::Servo {
            target: axis.dot(turn(target).to_scaled_axis()),
            frequency,
            damping,
            most: max_torque,
        }),
        _ => None,
    }
}

/// What resists a turn between two bodies, about an axis through a point in the world. `None` if neither can turn.
fn inertia(bodies: [&RigidBody; 2], anchor: [f32; 3], axis: Vector) -> Option<f32> {
    let inverse = |body: &RigidBody| {
        let (own, axis) = (&body.mass_properties().local_mprops, body.rotation().inverse() * axis);
        let arm = body.position().inverse_transform_point(anchor.into()) - own.local_com;
        1.0 / (axis.dot(own.reconstruct_inertia_matrix() * axis) + own.mass() * arm.cross(axis).length_squared())
    };
    Some(
        1.0 / bodies
            .into_iter()
            .filter(|it| it.is_dynamic())
            .map(inverse)
            .sum::<f32>(),
    )
    .filter(|it| it.is_normal())
}

/// Left to itself, Rapier would tune a servo to each body's inertia about its own centre, and it would be far too soft.
fn turning(
    joint: GenericJointBuilder,
    axis: JointAxis,
    limit: Option<[f32; 2]>,
    drive: Option<Drive>,
    inertia: Option<f32>,
) -> GenericJointBuilder {
    let joint = free(joint, axis, limit, drive);
    let (
        Some(Drive::Servo {
            target,
            frequency,
            damping,
            ..
        }),
        Some(inertia),
    ) = (drive, inertia)
    else {
        return joint;
    };
    let angular = TAU * frequency;
    joint.motor_model(axis, MotorModel::ForceBased).motor_position(
        axis,
        target,
        inertia * angular * angular,
        inertia * 2.0 * damping * angular,
    )
}

fn free(
    joint: GenericJointBuilder,
    axis: JointAxis,
    limit: Option<[f32; 2]>,
    drive: Option<Drive>,
) -> GenericJointBuilder {
    let joint = limit
        .map_or(joint, |limit| joint.limits(axis, limit))
        .motor_model(axis, MotorModel::AccelerationBased);
    match drive {
        None => joint,
        Some(Drive::Speed { speed, most }) => joint.motor_velocity(axis, speed, CHASE).motor_max_force(axis, most),
        Some(Drive::Servo {
            target,
            frequency,
            damping,
            most,
        }) => {
            let angular = TAU * frequency;
            joint
                .motor_position(axis, target, angular * angular, 2.0 * damping * angular)
                .motor_max_force(axis, most)
        }
    }
}

/// Between bodies that stand as they were authored.
pub(super) fn build(joint: &Joint, bodies: [&RigidBody; 2]) -> Option<GenericJoint> {
    let frame = |axis: [f32; 3]| Rotation::from_rotation_arc(Vector::X, Vector::from(axis).normalize());
    let between = |locked, anchors: [[f32; 3]; 2], frame: Rotation| {
        let [first, second] =
            [0, 1].map(|side| bodies[side].position().inverse() * Pose::from_parts(anchors[side].into(), frame));
        GenericJointBuilder::new(locked)
            .local_frame1(first)
            .local_frame2(second)
            .contacts_enabled(joint.collide)
    };
    let tied = |anchor, end| {
        between(JointAxesMask::empty(), [anchor, end], Rotation::IDENTITY).coupled_axes(JointAxesMask::LIN_AXES)
    };
    let (metres, radians) = (
        |Span(low, high)| [low, high],
        |Span(low, high)| [low.to_radians(), high.to_radians()],
    );
    let spring = |target, frequency, damping| Drive::Servo {
        target,
        frequency,
        damping,
        most: f32::MAX,
    };
    let built = match joint.kind {
        JointKind::Fixed { anchor } => between(JointAxesMask::LOCKED_FIXED_AXES, [anchor; 2], Rotation::IDENTITY),
        JointKind::Hinge {
            anchor,
            axis,
            limit,
            ref motor,
        } => {
            let hinge = between(JointAxesMask::LOCKED_REVOLUTE_AXES, [anchor; 2], frame(axis));
            turning(
                hinge,
                JointAxis::AngX,
                limit.map(radians),
                angular(motor),
                inertia(bodies, anchor, frame(axis) * Vector::X),
            )
        }
        JointKind::Slider {
            anchor,
            axis,
            limit,
            ref motor,
        } => free(
            between(JointAxesMask::LOCKED_PRISMATIC_AXES, [anchor; 2], frame(axis)),
            JointAxis::LinX,
            limit.map(metres),
            linear(motor),
        ),
        JointKind::Ball {
            anchor,
            axis,
            swing_limit,
            twist_limit,
            ref motor,
        } => {
            let drive = |joint, own, along: Vector, limit| {
                turning(
                    joint,
                    own,
                    limit,
                    about(motor, frame(axis) * along),
                    inertia(bodies, anchor, frame(axis) * along),
                )
            };
            let ball = between(JointAxesMask::LOCKED_SPHERICAL_AXES, [anchor; 2], frame(axis));
            let ball = drive(ball, JointAxis::AngX, Vector::X, twist_limit.map(radians));
            match swing_limit {
                Some(most) => ball
                    .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
                    .limits(JointAxis::AngY, [0.0, most.to_radians()]),
                None => drive(
                    drive(ball, JointAxis::AngY, Vector::Y, None),
                    JointAxis::AngZ,
                    Vector::Z,
                    None,
                ),
            }
        }
        JointKind::Distance {
            anchor,
            end,
            limit: None,
            motor: LinearMotor::Off,
        } => free(
            tied(anchor, end),
            JointAxis::LinX,
            None,
            Some(spring(Vector::from(anchor).distance(end.into()), ROD, 1.0)),
        ),
        JointKind::Distance {
            anchor,
            end,
            limit,
            ref motor,
        } => free(tied(anchor, end), JointAxis::LinX, limit.map(metres), linear(motor)),
        JointKind::Spring {
            anchor,
            end,
            length,
            frequency,
            damping,
            limit,
        } => {
            let length = length.unwrap_or(Vector::from(anchor).distance(end.into()));
            free(
                tied(anchor, end),
                JointAxis::LinX,
                limit.map(metres),
                Some(spring(length, frequency, damping)),
            )
        }
        _ => return None,
    };
    Some(built.build())
}
