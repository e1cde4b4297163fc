//! Converts a joint to Rapier's generic joint.
//!
//! A generic joint has a frame on each body, and locks, limits or drives each of the six axes between the frames. A
//! hinge turns about its frames' X, and a slider moves along it.

use feelwright_runtime::params::Span;
use feelwright_runtime::physics::{BallMotor, Joint, JointKind, LinearMotor};
use rapier3d::prelude::*;

use super::motors::AxisMotor;

/// The frequency of the spring that stands in for a rigid rod, in hertz. Chosen by trial.
const ROD_FREQUENCY: f32 = 500.0;
/// The rod's spring is critically damped, so that it does not ring.
const ROD_DAMPING_RATIO: f32 = 1.0;

/// Converts a joint between two bodies that are still where they were authored. Returns `None` for an unknown kind.
pub(super) fn convert(joint: &Joint, bodies: [&RigidBody; 2]) -> Option<GenericJoint> {
    let pair = BodyPair { bodies };
    let builder = match joint.kind {
        JointKind::Fixed { anchor } => pair.joint_at(
            JointAxesMask::LOCKED_FIXED_AXES,
            Pose::from_parts(anchor.into(), Rotation::IDENTITY),
        ),

        JointKind::Hinge {
            anchor,
            axis,
            limit,
            ref motor,
        } => {
            let frame = joint_frame(anchor, axis);
            let hinge = pair.joint_at(JointAxesMask::LOCKED_REVOLUTE_AXES, frame);
            let inertia = pair.inertia_about(frame.translation, frame.rotation * Vector::X);
            AxisMotor::from_hinge(motor).apply(limit_angle(hinge, limit), JointAxis::AngX, inertia)
        }

        JointKind::Slider {
            anchor,
            axis,
            limit,
            ref motor,
        } => {
            let slider = pair.joint_at(JointAxesMask::LOCKED_PRISMATIC_AXES, joint_frame(anchor, axis));
            limit_and_drive_length(slider, limit, AxisMotor::from_linear(motor))
        }

        JointKind::Ball {
            anchor,
            axis,
            swing_limit,
            twist_limit,
            ref motor,
        } => pair.ball_joint(joint_frame(anchor, axis), swing_limit, twist_limit, motor),

        JointKind::Distance {
            anchor,
            end,
            limit,
            ref motor,
        } => {
            // With no limit and no motor the joint is a rigid rod, which Rapier lacks.
            let is_rod = limit.is_none() && *motor == LinearMotor::Off;
            let motor = if is_rod {
                AxisMotor::spring(distance(anchor, end), ROD_FREQUENCY, ROD_DAMPING_RATIO)
            } else {
                AxisMotor::from_linear(motor)
            };
            limit_and_drive_length(pair.distance_joint(anchor, end), limit, motor)
        }

        JointKind::Spring {
            anchor,
            end,
            length,
            frequency,
            damping,
            limit,
        } => {
            let rest_length = length.unwrap_or(distance(anchor, end));
            let spring = AxisMotor::spring(rest_length, frequency, damping);
            limit_and_drive_length(pair.distance_joint(anchor, end), limit, spring)
        }

        _ => return None,
    };
    Some(builder.contacts_enabled(joint.collide).build())
}

/// The two bodies that a joint connects.
struct BodyPair<'a> {
    bodies: [&'a RigidBody; 2],
}

impl BodyPair<'_> {
    /// A joint with a frame on each body. The frames are given in world space.
    fn joint_between(&self, locked_axes: JointAxesMask, frames: [Pose; 2]) -> GenericJointBuilder {
        let [first, second] = self.bodies;
        GenericJointBuilder::new(locked_axes)
            .local_frame1(first.position().inverse() * frames[0])
            .local_frame2(second.position().inverse() * frames[1])
    }

    /// A joint whose two frames start out in the same place, so that its angles and travel count from there.
    fn joint_at(&self, locked_axes: JointAxesMask, frame: Pose) -> GenericJointBuilder {
        self.joint_between(locked_axes, [frame; 2])
    }

    /// A joint that locks nothing. Its linear axes are coupled, so that `LinX` is the distance between the two points.
    fn distance_joint(&self, anchor: [f32; 3], end: [f32; 3]) -> GenericJointBuilder {
        let frames = [anchor, end].map(|point| Pose::from_parts(point.into(), Rotation::IDENTITY));
        self.joint_between(JointAxesMask::empty(), frames)
            .coupled_axes(JointAxesMask::LIN_AXES)
    }

    /// A ball joint, which twists about its frame's X and swings about the other two axes. The limits are in degrees.
    fn ball_joint(
        &self,
        frame: Pose,
        swing_limit: Option<f32>,
        twist_limit: Option<Span>,
        motor: &BallMotor,
    ) -> GenericJointBuilder {
        // Rapier has a motor for each axis, so each gets its own component of ours.
        let drive = |joint, joint_axis, local_axis: Vector| {
            let world_axis = frame.rotation * local_axis;
            let inertia = self.inertia_about(frame.translation, world_axis);
            AxisMotor::from_ball(motor, world_axis).apply(joint, joint_axis, inertia)
        };

        let mut joint = self.joint_at(JointAxesMask::LOCKED_SPHERICAL_AXES, frame);
        joint = limit_angle(joint, twist_limit);
        joint = drive(joint, JointAxis::AngX, Vector::X);

        if let Some(degrees) = swing_limit {
            // Coupling the swing axes makes their limit a cone, but leaves them with no motor.
            joint
                .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
                .limits(JointAxis::AngY, [0.0, degrees.to_radians()])
        } else {
            joint = drive(joint, JointAxis::AngY, Vector::Y);
            drive(joint, JointAxis::AngZ, Vector::Z)
        }
    }

    /// The effective moment of inertia of the pair, 1 / (1 / I₁ + 1 / I₂), about an axis through a point in world
    /// space. Returns `None` if neither body can turn.
    ///
    /// An angular servo needs this. Rapier would tune it to each body's inertia about its own centre of mass, which
    /// makes it far too soft for a body on a lever.
    fn inertia_about(&self, point: Vector, axis: Vector) -> Option<f32> {
        let dynamic_bodies = self.bodies.into_iter().filter(|body| body.is_dynamic());
        let inverse_sum: f32 = dynamic_bodies
            .map(|body| 1.0 / moment_of_inertia(body, point, axis))
            .sum();
        let inertia = 1.0 / inverse_sum;
        if inertia.is_normal() { Some(inertia) } else { None }
    }
}

/// A body's moment of inertia about an axis through a point in world space, by the parallel axis theorem.
fn moment_of_inertia(body: &RigidBody, point: Vector, axis: Vector) -> f32 {
    let properties = &body.mass_properties().local_mprops;
    let local_axis = body.rotation().inverse() * axis;
    let lever = body.position().inverse_transform_point(point) - properties.local_com;

    let about_centre = local_axis.dot(properties.reconstruct_inertia_matrix() * local_axis);
    about_centre + properties.mass() * lever.cross(local_axis).length_squared()
}

/// A frame in world space, with its origin at `anchor` and its X along `axis`.
fn joint_frame(anchor: [f32; 3], axis: [f32; 3]) -> Pose {
    let rotation = Rotation::from_rotation_arc(Vector::X, Vector::from(axis).normalize());
    Pose::from_parts(anchor.into(), rotation)
}

/// Limits the turn about the joint's X, if there is a limit. It is in degrees.
fn limit_angle(joint: GenericJointBuilder, limit: Option<Span>) -> GenericJointBuilder {
    match limit {
        Some(Span(min, max)) => joint.limits(JointAxis::AngX, [min.to_radians(), max.to_radians()]),
        None => joint,
    }
}

/// Gives a limit in metres, and a motor, to a slider's travel or to a distance joint's length.
fn limit_and_drive_length(
    mut joint: GenericJointBuilder,
    limit: Option<Span>,
    motor: AxisMotor,
) -> GenericJointBuilder {
    if let Some(Span(min, max)) = limit {
        joint = joint.limits(JointAxis::LinX, [min, max]);
    }
    motor.apply(joint, JointAxis::LinX, None)
}

fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    Vector::from(from).distance(to.into())
}
