//! Each kind of joint as rows: single directions in which two bodies are held, driven or stopped.

use std::f32::consts::{PI, TAU};

use feelwright_math::{Mat3, Quat, Vec3, atan2};
use feelwright_params::Span;

use super::Softness;
use crate::array_vec::ArrayVec;
use crate::joint::{JointEnds, JointState, MAX_JOINT_ROWS, twist_angle};
use crate::{BallMotor, HingeMotor, JointKind, LinearMotor, State};

/// A grab is a spring of this frequency and damping, which can give its body this acceleration.
const GRAB: (f32, f32, f32) = (6.0, 0.8, 400.0);

/// It measures `linear · (v₂ - v₁) + angular₂ · ω₂ - angular₁ · ω₁`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub linear: Vec3,
    pub angular: [Vec3; 2],
    /// How far it is from where it should be. For a limit, how much room is left.
    pub error: f32,
}

/// What a joint's motor rows do.
#[derive(Clone, Copy, Default)]
pub(super) struct Drive {
    /// With none, each row's error is the speed that it wants, negated.
    pub spring: Option<Softness>,
    /// The most force or torque, over all of them.
    pub cap: f32,
}

/// How many rows hold, how many more drive, and how many more stop. They come in that order.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Form {
    pub locks: usize,
    pub drives: usize,
    pub limits: usize,
}

impl Form {
    pub fn len(self) -> usize {
        self.locks + self.drives + self.limits
    }
}

#[derive(Default)]
pub(super) struct Rows {
    pub rows: ArrayVec<Row, MAX_JOINT_ROWS>,
    pub form: Form,
    pub drive: Drive,
}

fn pull(direction: Vec3, arms: [Vec3; 2], error: f32) -> Row {
    Row {
        linear: direction,
        angular: arms.map(|arm| arm.cross(direction)),
        error,
    }
}

fn turn(axis: Vec3, error: f32) -> Row {
    Row {
        linear: Vec3::ZERO,
        angular: [axis; 2],
        error,
    }
}

/// The same angle, within half a turn of zero.
fn wrapped(radians: f32) -> f32 {
    radians - TAU * ((radians + PI) / TAU).floor()
}

/// Whether a joint's rows can be worked out for the bodies as they stand.
pub(crate) fn joint_is_finite(link: &JointState, state: &State) -> bool {
    let ends = link.ends(&state.bodies, |_, body| (body.position, body.rotation));
    Rows::new(link, &ends, 1.0, 1.0)
        .rows
        .iter()
        .all(|row| row.error.is_finite())
}

impl Rows {
    /// `mass` is the second body's.
    #[inline]
    pub fn new(link: &JointState, ends: &JointEnds, mass: f32, substep: f32) -> Self {
        let (mut made, span) = (Self::default(), ends.separation());
        let pin = || {
            Mat3::IDENTITY
                .columns()
                .map(|axis| pull(axis, ends.arms, span.dot(axis)))
        };
        let frame = |side: usize| Mat3::from(ends.rotations[side] * link.axis_frame);
        let weld = || {
            let askew = (ends.rotations[1] * ends.rotations[0].inverse()).logarithm();
            Mat3::IDENTITY.columns().map(|axis| turn(axis, askew.dot(axis)))
        };
        let stretch = || pull(span.normalized().unwrap_or(Vec3::Y), ends.arms, span.length());
        match link.settings.kind {
            _ if link.is_grab => made.spring(pin(), [GRAB.0, GRAB.1, GRAB.2 * mass], substep),
            JointKind::Ball {
                swing_limit,
                twist_limit,
                ref motor,
                ..
            } => {
                made.lock(pin());
                made.ball_motor(motor, link.servo_target, ends.rotations, substep);
                if swing_limit.is_some() || twist_limit.is_some() {
                    made.ball_limits(
                        [frame(0).x, frame(1).x],
                        ends.twist_angle(link.axis_frame),
                        swing_limit,
                        twist_limit,
                    );
                }
            }
            JointKind::Hinge { limit, ref motor, .. } => {
                let (first, angle) = (frame(0), ends.twist_angle(link.axis_frame));
                let askew = first.x.cross(frame(1).x);
                made.lock(pin());
                made.lock([first.y, first.z].map(|axis| turn(axis, askew.dot(axis))));
                match *motor {
                    HingeMotor::Off => {}
                    HingeMotor::Speed { speed, max_torque } => {
                        made.motor([turn(first.x, -speed.to_radians())], max_torque)
                    }
                    HingeMotor::Servo {
                        target,
                        frequency,
                        damping,
                        max_torque,
                    } => {
                        made.spring(
                            [turn(
                                first.x,
                                wrapped(
                                    angle
                                        - link
                                            .servo_target
                                            .map_or(target.to_radians(), |aim| twist_angle(aim, link.axis_frame)),
                                ),
                            )],
                            [frequency, damping, max_torque],
                            substep,
                        );
                    }
                }
                made.angle_limit(turn(first.x, angle), limit);
            }
            JointKind::Slider { limit, ref motor, .. } => {
                // The rail belongs to the first body, and is pushed on where the second now is.
                let [along, up, across] = frame(0)
                    .columns()
                    .map(|axis| pull(axis, [ends.arms[0] + span, ends.arms[1]], span.dot(axis)));
                made.lock([up, across]);
                made.lock(weld());
                made.linear_motor(along, motor, substep);
                made.limit(along, limit);
            }
            JointKind::Fixed { .. } => {
                made.lock(pin());
                made.lock(weld());
            }
            JointKind::Distance {
                limit: None,
                motor: LinearMotor::Off,
                ..
            } => made.lock([stretch().from(link.rest_length)]),
            JointKind::Distance { limit, ref motor, .. } => {
                made.linear_motor(stretch(), motor, substep);
                made.limit(stretch(), limit);
            }
            JointKind::Spring {
                length,
                frequency,
                damping,
                limit,
                ..
            } => {
                let cap = link.settings.max_force.unwrap_or(f32::MAX);
                made.spring(
                    [stretch().from(length.unwrap_or(link.rest_length))],
                    [frequency, damping, cap],
                    substep,
                );
                made.limit(stretch(), limit);
            }
        }
        made
    }

    fn lock<const N: usize>(&mut self, rows: [Row; N]) {
        rows.into_iter().for_each(|row| self.rows.push(row));
        self.form.locks += N;
    }

    fn motor<const N: usize>(&mut self, rows: [Row; N], cap: f32) {
        rows.into_iter().for_each(|row| self.rows.push(row));
        (self.form.drives, self.drive.cap) = (N, cap);
    }

    fn spring<const N: usize>(&mut self, rows: [Row; N], [frequency, damping, cap]: [f32; 3], substep: f32) {
        self.motor(rows, cap);
        self.drive.spring = Some(Softness::lively(frequency, damping, substep));
    }

    fn stop(&mut self, row: Row) {
        self.rows.push(row);
        self.form.limits += 1;
    }

    /// The row's error is where the joint is.
    fn limit(&mut self, row: Row, limit: Option<Span>) {
        if let Some(Span(low, high)) = limit {
            self.stop(row.from(low));
            self.stop(Row {
                linear: -row.linear,
                angular: row.angular.map(|it| -it),
                error: high - row.error,
            });
        }
    }

    /// Past a limit, the way back is towards the nearer end.
    fn angle_limit(&mut self, row: Row, degrees: Option<Span>) {
        let limit = degrees.map(|Span(low, high)| Span(low.to_radians(), high.to_radians()));
        let middle = limit.map_or(0.0, |Span(low, high)| 0.5 * (low + high));
        self.limit(
            Row {
                error: middle + wrapped(row.error - middle),
                ..row
            },
            limit,
        );
    }

    fn linear_motor(&mut self, row: Row, motor: &LinearMotor, substep: f32) {
        match *motor {
            LinearMotor::Off => {}
            LinearMotor::Speed { speed, max_force } => self.motor([Row { error: -speed, ..row }], max_force),
            LinearMotor::Servo {
                target,
                frequency,
                damping,
                max_force,
            } => self.spring([row.from(target)], [frequency, damping, max_force], substep),
        }
    }

    fn ball_motor(&mut self, motor: &BallMotor, aim: Option<Quat>, turns: [Quat; 2], substep: f32) {
        let rows = |errors: Vec3| Mat3::from(turns[0]).columns().map(|axis| turn(axis, errors.dot(axis)));
        match *motor {
            BallMotor::Off => {}
            BallMotor::Speed { speed, max_torque } => self.motor(
                rows(-turns[0].rotate(Vec3::from(speed).map(f32::to_radians))),
                max_torque,
            ),
            BallMotor::Servo {
                target,
                frequency,
                damping,
                max_torque,
            } => {
                let askew =
                    (turns[1] * (turns[0] * aim.unwrap_or_else(|| Quat::from_degrees(target))).inverse()).logarithm();
                self.spring(rows(askew), [frequency, damping, max_torque], substep);
            }
        }
    }

    fn ball_limits(
        &mut self,
        [first, second]: [Vec3; 2],
        twist: f32,
        swing_limit: Option<f32>,
        twist_limit: Option<Span>,
    ) {
        let (across, cosine) = (first.cross(second), first.dot(second));
        if let Some(degrees) = swing_limit {
            self.stop(turn(
                -across.normalized().unwrap_or(Vec3::ZERO),
                degrees.to_radians() - atan2(across.length(), cosine),
            ));
        }
        self.angle_limit(
            turn((first + second) * (1.0 / (1.0 + cosine).max(0.05)), twist),
            twist_limit,
        );
    }
}

impl Row {
    fn from(self, wanted: f32) -> Self {
        Self {
            error: self.error - wanted,
            ..self
        }
    }
}
