//! A joint, as it is authored. Angles and distances are measured from where the bodies were when it was made.

use feelwright_params::{Param, Span};

/// Holds two bodies together, or one to the world.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Two bodies, or one to fasten to the world.
    #[param(names = Bodies)]
    pub bodies: Vec<String>,
    /// What it lets them do.
    pub kind: JointKind,
    /// Let the two bodies collide with each other.
    pub collide: bool,
    /// The hardest that it can hold. Under more, it gives way until the load eases.
    #[param(unit = "N", range = 0.0..=1e15, slider = 0.0..=10_000.0)]
    pub max_force: Option<f32>,
}

/// What a joint lets the second body do, relative to the first.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// Turn any way about a point, like a shoulder.
    Ball {
        /// The point, in the world, with the bodies as authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The direction that swing is measured from and twist is measured about.
        #[param(default = [0.0, -1.0, 0.0])]
        axis: [f32; 3],
        /// How far it may swing from its axis.
        #[param(unit = "°", range = 0.0..=179.0, slider = 0.0..=179.0)]
        swing_limit: Option<f32>,
        /// How far it may twist each way.
        #[param(unit = "°", range = -179.0..=179.0)]
        twist_limit: Option<Span>,
        /// What drives it.
        motor: BallMotor,
    },
    /// Turn about one axis, like a door or a wheel.
    Hinge {
        /// A point on the axis, in the world, with the bodies as authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// Angles grow anticlockwise, seen from its tip.
        #[param(default = [0.0, 0.0, 1.0])]
        axis: [f32; 3],
        /// How far it may turn each way.
        #[param(unit = "°", range = -179.0..=179.0)]
        limit: Option<Span>,
        /// What drives it.
        motor: HingeMotor,
    },
    /// Move along one axis without turning, like a piston.
    Slider {
        /// A point on the axis, in the world, with the bodies as authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The direction that it moves in.
        #[param(default = [1.0, 0.0, 0.0])]
        axis: [f32; 3],
        /// How far it may move each way.
        #[param(unit = "m", range = -1e5..=1e5)]
        limit: Option<Span>,
        /// What drives it.
        motor: LinearMotor,
    },
    /// Nothing: they are welded.
    Fixed {
        /// Where the weld is, in the world, with the bodies as authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
    },
    /// Anything that keeps two points at a distance, like a rod or a rope.
    Distance {
        /// The point on the first body, in the world, with the bodies as authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The point on the second.
        #[param(unit = "m", range = -1e6..=1e6)]
        end: [f32; 3],
        /// Its shortest and its longest: from 0 for a rope. With no limit and no motor it is a rod.
        #[param(unit = "m", range = 0.0..=1e5)]
        limit: Option<Span>,
        /// What drives its length, like a winch.
        motor: LinearMotor,
    },
    /// Anything, while two points are drawn towards a distance.
    Spring {
        /// The point on the first body, in the world, with the bodies as authored.
        #[param(unit = "m", range = -1e6..=1e6)]
        anchor: [f32; 3],
        /// The point on the second.
        #[param(unit = "m", range = -1e6..=1e6)]
        end: [f32; 3],
        /// Its length at ease. With none, it is at ease as authored.
        #[param(unit = "m", range = 0.0..=1e5)]
        length: Option<f32>,
        /// How often it bounces, whatever the two bodies weigh. Raise it for a stiffer spring.
        #[param(default = 2.0, unit = "Hz", range = 0.001..=1000.0, slider = 0.1..=10.0)]
        frequency: f32,
        /// 0 bounces for ever, and 1 settles without overshooting.
        #[param(default = 0.1, range = 0.0..=100.0, slider = 0.0..=2.0)]
        damping: f32,
        /// Its shortest and its longest.
        #[param(unit = "m", range = 0.0..=1e5)]
        limit: Option<Span>,
    },
}

/// Declares a motor whose speeds and targets are of one type and unit.
macro_rules! motor {
    ($(#[$doc:meta])* $name:ident, $amount:ty, $unit:tt, $speed_unit:tt, $cap:ident, $cap_unit:tt, $measured:tt) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Param, PartialEq)]
        #[non_exhaustive]
        pub enum $name {
            /// Nothing.
            Off,
            /// Keeps up a speed. At a speed of 0 it is a brake, or friction.
            Speed {
                #[doc = $measured]
                #[param(unit = $speed_unit, range = -1e5..=1e5)]
                speed: $amount,
                /// The hardest that it drives.
                #[param(default = 10_000.0, unit = $cap_unit, range = 0.0..=1e15)]
                $cap: f32,
            },
            /// Springs towards a target.
            Servo {
                #[doc = $measured]
                #[param(unit = $unit, range = -1e5..=1e5)]
                target: $amount,
                /// How fast it springs, whatever the two bodies weigh.
                #[param(default = 4.0, unit = "Hz", range = 0.001..=1000.0, slider = 0.1..=20.0)]
                frequency: f32,
                /// 0 swings for ever, and 1 settles without overshooting.
                #[param(default = 1.0, range = 0.0..=100.0, slider = 0.0..=2.0)]
                damping: f32,
                /// The hardest that it drives.
                #[param(default = 10_000.0, unit = $cap_unit, range = 0.0..=1e15)]
                $cap: f32,
            },
        }
    };
}

motor! {
    /// What drives a ball joint.
    BallMotor, [f32; 3], "°", "°/s", max_torque, "N·m", "About the world's axes as authored, which then turn with the first body."
}
motor! {
    /// What drives a hinge.
    HingeMotor, f32, "°", "°/s", max_torque, "N·m", "About the hinge's axis."
}
motor! {
    /// What drives a slider or a distance joint.
    LinearMotor, f32, "m", "m/s", max_force, "N", "Along a slider's axis, or of a distance joint's length."
}
