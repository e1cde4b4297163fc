//! Converts joint motors and springs to Rapier's motors, which each drive one axis of a joint.
//!
//! Our servos and springs are tuned by a frequency f and a damping ratio ζ, and Rapier's by a stiffness k and a damping
//! coefficient c. For a mass or moment of inertia m, a damped oscillator has k = m ω² and c = 2 m ζ ω, where ω = 2π f.

use std::f32::consts::TAU;

use feelwright_runtime::physics::{BallMotor, HingeMotor, LinearMotor};
use rapier3d::prelude::*;

use super::rotation;

/// How hard a speed motor corrects an error in its speed, per second. It is so high that the motor's cap on force is
/// what limits it.
const SPEED_GAIN: f32 = 1e6;

/// A motor on one axis, in radians or metres. For an angular axis, `max_force` is a torque.
#[derive(Clone, Copy)]
pub(super) enum AxisMotor {
    Off,
    Speed {
        speed: f32,
        max_force: f32,
    },
    Servo {
        target: f32,
        frequency: f32,
        damping_ratio: f32,
        max_force: f32,
    },
}

impl AxisMotor {
    /// A spring, which is a servo with no cap on its force.
    pub fn spring(rest_length: f32, frequency: f32, damping_ratio: f32) -> Self {
        Self::Servo {
            target: rest_length,
            frequency,
            damping_ratio,
            max_force: f32::MAX,
        }
    }

    /// Converts the motor of a slider or a distance joint. An unknown kind of motor is off.
    pub fn from_linear(motor: &LinearMotor) -> Self {
        match *motor {
            LinearMotor::Off => Self::Off,
            LinearMotor::Speed { speed, max_force } => Self::Speed { speed, max_force },
            LinearMotor::Servo {
                target,
                frequency,
                damping,
                max_force,
            } => Self::Servo {
                target,
                frequency,
                damping_ratio: damping,
                max_force,
            },
            _ => Self::Off,
        }
    }

    /// Converts a hinge's motor. An unknown kind of motor is off.
    pub fn from_hinge(motor: &HingeMotor) -> Self {
        match *motor {
            HingeMotor::Off => Self::Off,
            HingeMotor::Speed { speed, max_torque } => Self::Speed {
                speed: speed.to_radians(),
                max_force: max_torque,
            },
            HingeMotor::Servo {
                target,
                frequency,
                damping,
                max_torque,
            } => Self::Servo {
                target: target.to_radians(),
                frequency,
                damping_ratio: damping,
                max_force: max_torque,
            },
            _ => Self::Off,
        }
    }

    /// Converts the component of a ball joint's motor about one axis in world space. An unknown kind of motor is off.
    pub fn from_ball(motor: &BallMotor, axis: Vector) -> Self {
        match *motor {
            BallMotor::Off => Self::Off,
            BallMotor::Speed { speed, max_torque } => Self::Speed {
                speed: axis.dot(speed.into()).to_radians(),
                max_force: max_torque,
            },
            BallMotor::Servo {
                target,
                frequency,
                damping,
                max_torque,
            } => Self::Servo {
                target: axis.dot(rotation::from_euler_degrees(target).to_scaled_axis()),
                frequency,
                damping_ratio: damping,
                max_force: max_torque,
            },
            _ => Self::Off,
        }
    }

    /// Puts the motor on one axis of a joint.
    ///
    /// With `inertia`, a servo is tuned to that moment of inertia. Without, Rapier tunes it to the bodies' own masses.
    pub fn apply(self, joint: GenericJointBuilder, axis: JointAxis, inertia: Option<f32>) -> GenericJointBuilder {
        let joint = joint.motor_model(axis, MotorModel::AccelerationBased);
        match self {
            Self::Off => joint,
            Self::Speed { speed, max_force } => joint
                .motor_velocity(axis, speed, SPEED_GAIN)
                .motor_max_force(axis, max_force),
            Self::Servo {
                target,
                frequency,
                damping_ratio,
                max_force,
            } => {
                // The force-based model takes k and c as they are, and the acceleration-based one multiplies them by m.
                let model = match inertia {
                    Some(_) => MotorModel::ForceBased,
                    None => MotorModel::AccelerationBased,
                };
                let mass = inertia.unwrap_or(1.0);

                let angular_frequency = TAU * frequency;
                let stiffness = mass * angular_frequency * angular_frequency;
                let damping = mass * 2.0 * damping_ratio * angular_frequency;
                joint
                    .motor_model(axis, model)
                    .motor_position(axis, target, stiffness, damping)
                    .motor_max_force(axis, max_force)
            }
        }
    }
}
