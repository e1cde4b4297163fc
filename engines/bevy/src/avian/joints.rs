//! A scene's joints as Avian's.

use std::f32::consts::TAU;

use avian3d::prelude::*;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use feelwright_runtime as runtime;
use feelwright_runtime::params::Span;
use feelwright_runtime::physics::{self, BodyKind, HingeMotor, Joint, JointKind};

use crate::convert::transform_of;

/// A motor that closes the whole gap in speed in each substep, as far as its cap allows.
const SPEED_MOTOR: MotorModel = MotorModel::AccelerationBased {
    stiffness: 0.0,
    damping: 1.0,
};

/// To Avian, a cap of 0 is no cap.
const MIN_MOTOR_CAP: f32 = 1e-6;

/// One side of a joint, where it was authored.
#[derive(Clone, Copy)]
struct End {
    entity: Entity,
    pose: Isometry3d,
    inverse_mass: f32,
}

/// Spawns every joint of a world that has not been stepped, and one for each pair of bodies that ignore each other.
/// Returns all that it has spawned.
pub fn spawn_all(commands: &mut Commands, source: &runtime::World, bodies: &HashMap<String, Entity>) -> Vec<Entity> {
    let end_named = |name: &String| {
        let body = source.body(name)?;
        let is_dynamic = body.blueprint.body().kind == BodyKind::Dynamic;
        Some(End {
            entity: *bodies.get(name)?,
            pose: transform_of(body.status.pose).to_isometry(),
            inverse_mass: if is_dynamic { body.blueprint.mass().recip() } else { 0.0 },
        })
    };

    let mut spawned = Vec::new();
    for (name, joint) in source.settings().scene().joints.iter() {
        // A lone body is the joint's second. The first is then the world, for which a static body stands in.
        let mut last_to_first = joint.bodies.iter().rev().filter_map(end_named);
        let Some(second) = last_to_first.next() else { continue };
        let first = last_to_first.next().unwrap_or_else(|| {
            let entity = commands.spawn((RigidBody::Static, Transform::IDENTITY)).id();
            spawned.push(entity);
            End {
                entity,
                pose: Isometry3d::IDENTITY,
                inverse_mass: 0.0,
            }
        });

        let mut entity = commands.spawn(Name::new(name.to_owned()));
        insert_joint(&mut entity, joint, [first, second]);
        spawned.push(entity.insert_if(JointCollisionDisabled, || !joint.collide).id());
    }

    // A joint can switch off the contacts between its two bodies. This one does only that, since it is always slack.
    for body in source.bodies() {
        let ignored = body.blueprint.body().ignores.iter().filter(|other| *other != body.name);
        for (own, other) in ignored.filter_map(|other| bodies.get(body.name).zip(bodies.get(other))) {
            let slack = DistanceJoint::new(*own, *other).with_limits(0.0, f32::MAX);
            spawned.push(commands.spawn((slack, JointCollisionDisabled)).id());
        }
    }
    spawned
}

fn insert_joint(entity: &mut EntityCommands, joint: &Joint, [first, second]: [End; 2]) {
    // Avian wants the joint's frame in the space of each body. One axis of that frame lies along the joint's own.
    let frames = |anchor: [f32; 3], frame_axis: Vec3, axis: [f32; 3]| {
        let rotation = Quat::from_rotation_arc(frame_axis, Vec3::from(axis).normalize());
        [first, second].map(|end| end.pose.inverse() * Isometry3d::new(Vec3::from(anchor), rotation))
    };
    let distance_joint = |anchor: [f32; 3], end: [f32; 3], lengths: Option<Span>| {
        let authored_length = Vec3::from(anchor).distance(end.into());
        let Span(shortest, longest) = lengths.unwrap_or(Span(authored_length, authored_length));
        DistanceJoint::new(first.entity, second.entity)
            .with_local_anchor1(first.pose.inverse() * Vec3::from(anchor))
            .with_local_anchor2(second.pose.inverse() * Vec3::from(end))
            .with_limits(shortest, longest)
    };
    let angles = |limit: Option<Span>| limit.map(|Span(min, max)| AngleLimit::new(min.to_radians(), max.to_radians()));

    match joint.kind {
        JointKind::Fixed { anchor } => {
            let [one, other] = frames(anchor, Vec3::X, [1.0, 0.0, 0.0]);
            entity.insert(
                FixedJoint::new(first.entity, second.entity)
                    .with_local_frame1(one)
                    .with_local_frame2(other),
            );
        }

        JointKind::Hinge {
            anchor,
            axis,
            limit,
            ref motor,
        } => {
            let mut hinge = RevoluteJoint::new(first.entity, second.entity);
            let [one, other] = frames(anchor, hinge.hinge_axis, axis);
            hinge.angle_limit = angles(limit);
            hinge.motor = angular_motor(motor);
            entity.insert(hinge.with_local_frame1(one).with_local_frame2(other));
        }

        JointKind::Slider {
            anchor,
            axis,
            limit,
            ref motor,
        } => {
            let mut slider = PrismaticJoint::new(first.entity, second.entity);
            let [one, other] = frames(anchor, slider.slider_axis, axis);
            slider.limits = limit.map(|Span(min, max)| DistanceLimit::new(min, max));
            slider.motor = linear_motor(motor);
            entity.insert(slider.with_local_frame1(one).with_local_frame2(other));
        }

        // Avian's cone and its twist are about an axis at right angles to the one that it calls the twist axis.
        JointKind::Ball {
            anchor,
            axis,
            swing_limit,
            twist_limit,
            ..
        } => {
            let mut ball = SphericalJoint::new(first.entity, second.entity);
            let [one, other] = frames(anchor, ball.twist_axis.any_orthonormal_vector(), axis);
            ball.swing_limit = angles(swing_limit.map(|degrees| Span(-degrees, degrees)));
            ball.twist_limit = angles(twist_limit);
            entity.insert(ball.with_local_frame1(one).with_local_frame2(other));
        }

        JointKind::Distance { anchor, end, limit, .. } => {
            entity.insert(distance_joint(anchor, end, limit));
        }

        // A compliance is the inverse of a stiffness, which is m ω² for the pair's reduced mass m.
        JointKind::Spring {
            anchor,
            end,
            length,
            frequency,
            ..
        } => {
            let compliance = (first.inverse_mass + second.inverse_mass) / (TAU * frequency).powi(2);
            let spring = distance_joint(anchor, end, length.map(|length| Span(length, length)));
            entity.insert(spring.with_compliance(compliance));
        }

        // A kind that is not known here holds nothing.
        _ => {}
    }
}

fn angular_motor(motor: &HingeMotor) -> AngularMotor {
    match *motor {
        HingeMotor::Speed { speed, max_torque } => AngularMotor::new(SPEED_MOTOR)
            .with_target_velocity(speed.to_radians())
            .with_max_torque(max_torque.max(MIN_MOTOR_CAP)),
        HingeMotor::Servo {
            target,
            frequency,
            damping: damping_ratio,
            max_torque,
        } => AngularMotor::new(MotorModel::SpringDamper {
            frequency,
            damping_ratio,
        })
        .with_target_position(target.to_radians())
        .with_max_torque(max_torque.max(MIN_MOTOR_CAP)),
        _ => AngularMotor::new_disabled(MotorModel::DEFAULT),
    }
}

fn linear_motor(motor: &physics::LinearMotor) -> LinearMotor {
    match *motor {
        physics::LinearMotor::Speed { speed, max_force } => LinearMotor::new(SPEED_MOTOR)
            .with_target_velocity(speed)
            .with_max_force(max_force.max(MIN_MOTOR_CAP)),
        physics::LinearMotor::Servo {
            target,
            frequency,
            damping: damping_ratio,
            max_force,
        } => LinearMotor::new(MotorModel::SpringDamper {
            frequency,
            damping_ratio,
        })
        .with_target_position(target)
        .with_max_force(max_force.max(MIN_MOTOR_CAP)),
        _ => LinearMotor::new_disabled(MotorModel::DEFAULT),
    }
}
