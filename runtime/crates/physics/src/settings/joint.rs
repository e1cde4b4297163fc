//! A joint, as it is authored. Angles and distances are measured from where the bodies were when it was made.

use feelwright_params::{Param, Span};

/// A joint holds two bodies together, or fastens one to the world.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The two bodies to join. Name only one to fasten it to the world.
    #[param(names = Bodies)]
    pub bodies: Vec<String>,
    /// The type of joint, which decides how the bodies can still move.
    pub kind: JointKind,
    /// Let the two bodies collide with each other.
    pub collide: bool,
    /// The greatest force that the joint can hold. Under a greater load it gives way until the load eases. Leave it
    /// unset for no limit.
    #[param(unit = "N", range = 0.0..=1e15, slider = 0.0..=10_000.0)]
    pub max_force: Option<f32>,
}

/// What a joint lets the second body do, relative to the first.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// The body can turn any way about a point, like a shoulder.
    Ball {
        /// The pivot point, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The direction that swing is measured from and twist is measured about.
        #[param(default = [0.0, -1.0, 0.0])]
        axis: [f32; 3],
        /// How far the body may swing away from the axis. Leave it unset for no limit.
        #[param(unit = "°", range = 0.0..=179.0, slider = 0.0..=179.0)]
        swing_limit: Option<f32>,
        /// How far the body may twist about the axis, each way. Leave it unset for no limit.
        #[param(unit = "°", range = -179.0..=179.0)]
        twist_limit: Option<Span>,
        /// The motor that turns the joint, if it has one.
        motor: BallMotor,
    },
    /// The body can turn about one axis, like a door or a wheel.
    Hinge {
        /// A point on the hinge's axis, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The direction of the hinge's axis. Angles grow anticlockwise when the axis points at you.
        #[param(default = [0.0, 0.0, 1.0])]
        axis: [f32; 3],
        /// How far the hinge may turn each way. Leave it unset for no limit.
        #[param(unit = "°", range = -179.0..=179.0)]
        limit: Option<Span>,
        /// The motor that turns the hinge, if it has one.
        motor: HingeMotor,
    },
    /// The body can move along one axis without turning, like a piston.
    Slider {
        /// A point on the slider's axis, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The direction that the body slides in.
        #[param(default = [1.0, 0.0, 0.0])]
        axis: [f32; 3],
        /// How far the body may slide each way. Leave it unset for no limit.
        #[param(unit = "m", range = -1e5..=1e5)]
        limit: Option<Span>,
        /// The motor that moves the slider, if it has one.
        motor: LinearMotor,
    },
    /// The bodies are welded together, and move as one.
    Fixed {
        /// Where the weld is, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
    },
    /// The body can move in any way that keeps two points at a distance, like a rod or a rope.
    Distance {
        /// The point on the first body, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The point on the second body, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        end: [f32; 3],
        /// The shortest and the longest that the joint may be. Start it from 0 for a rope. With no limit and no motor,
        /// the joint is a rigid rod.
        #[param(unit = "m", range = 0.0..=1e5)]
        limit: Option<Span>,
        /// The motor that changes the joint's length, like a winch, if it has one.
        motor: LinearMotor,
    },
    /// The body can move freely, while a spring draws two points towards a rest length.
    Spring {
        /// The point on the first body, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The point on the second body, in world space with the bodies where they were authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        end: [f32; 3],
        /// The spring's rest length. Leave it unset to use the distance between the two points as they were authored.
        #[param(unit = "m", range = 0.0..=1e5)]
        length: Option<f32>,
        /// How many times a second the spring bounces, whatever the two bodies weigh. Raise it for a stiffer spring.
        #[param(default = 2.0, unit = "Hz", range = 0.001..=1000.0, slider = 0.1..=10.0)]
        frequency: f32,
        /// The spring's damping ratio. At 0 it bounces for ever, and at 1 it settles without overshooting.
        #[param(default = 0.1, range = 0.0..=100.0, slider = 0.0..=2.0)]
        damping: f32,
        /// The shortest and the longest that the spring may be. Leave it unset for no limit.
        #[param(unit = "m", range = 0.0..=1e5)]
        limit: Option<Span>,
    },
}

/// Declares a motor whose speeds and targets are of one type and unit.
macro_rules! motor {
    (
        $(#[$doc:meta])*
        $name:ident($amount:ty),
        speed: $speed_unit:tt, $speed_doc:tt,
        target: $target_unit:tt, $target_doc:tt,
        $cap:ident: $cap_unit:tt,
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Param, PartialEq)]
        #[non_exhaustive]
        pub enum $name {
            /// No motor drives the joint.
            Off,
            /// The motor keeps up a set speed. At a speed of 0 it acts as a brake, or as friction in the joint.
            Speed {
                #[doc = $speed_doc]
                #[param(unit = $speed_unit, range = -1e5..=1e5)]
                speed: $amount,
                /// The most that the motor can exert. Lower it to let a load slow or stall the motor.
                #[param(default = 10_000.0, unit = $cap_unit, range = 0.0..=1e15)]
                $cap: f32,
            },
            /// The motor pulls the joint towards a target, like a spring.
            Servo {
                #[doc = $target_doc]
                #[param(unit = $target_unit, range = -1e5..=1e5)]
                target: $amount,
                /// The frequency of the servo's spring, whatever the two bodies weigh. Raise it to reach the target
                /// sooner.
                #[param(default = 4.0, unit = "Hz", range = 0.001..=1000.0, slider = 0.1..=20.0)]
                frequency: f32,
                /// The servo's damping ratio. At 0 it swings for ever, and at 1 it settles without overshooting.
                #[param(default = 1.0, range = 0.0..=100.0, slider = 0.0..=2.0)]
                damping: f32,
                /// The most that the motor can exert. Lower it to let a load push the joint off its target.
                #[param(default = 10_000.0, unit = $cap_unit, range = 0.0..=1e15)]
                $cap: f32,
            },
        }
    };
}

motor! {
    /// The motor of a ball joint.
    BallMotor([f32; 3]),
    speed: "°/s", "The spin to keep up, about the world's axes as authored, which then turn with the first body.",
    target: "°", "The rotation to reach, about the world's axes as authored, which then turn with the first body.",
    max_torque: "N·m",
}

motor! {
    /// The motor of a hinge.
    HingeMotor(f32),
    speed: "°/s", "The speed to keep up about the hinge's axis.",
    target: "°", "The angle to reach about the hinge's axis.",
    max_torque: "N·m",
}

motor! {
    /// The motor of a slider or a distance joint.
    LinearMotor(f32),
    speed: "m/s", "The speed to keep up along a slider's axis, or the rate at which a distance joint lengthens.",
    target: "m", "The position to reach along a slider's axis, or the length for a distance joint to reach.",
    max_force: "N",
}
