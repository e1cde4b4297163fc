//! Describes each kind of joint as rows of a Jacobian: single directions in which two bodies are locked, driven or
//! limited.

use std::f32::consts::{PI, TAU};

use feelwright_math::{Mat3, Quat, Vec3, atan2};
use feelwright_params::Span;

use super::softness::Softness;
use crate::array_vec::ArrayVec;
use crate::joint::{JointEnds, JointState, MAX_JOINT_ROWS, twist_angle};
use crate::{BallMotor, HingeMotor, JointKind, LinearMotor, State};

/// A grab is a spring of this frequency, in hertz. It and the next two numbers were chosen by trial.
const GRAB_FREQUENCY: f32 = 6.0;
const GRAB_DAMPING_RATIO: f32 = 0.8;
/// The most that a grab can accelerate its body, in metres a second squared.
const GRAB_MAX_ACCELERATION: f32 = 400.0;
/// The Jacobian of a ball joint's twist divides by `1 + cos(swing)`, which is zero at a swing of 180°. This floor on
/// the divisor takes over at about 162°.
pub(super) const MIN_TWIST_DIVISOR: f32 = 0.05;

/// One row of a joint's Jacobian. It measures the speed `linear · (v₂ - v₁) + angular₂ · ω₂ - angular₁ · ω₁`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub linear: Vec3,
    pub angular: [Vec3; 2],
    /// The position error, in metres or radians. For a limit it is the room that is left, and negative beyond it.
    pub error: f32,
}

impl Row {
    /// A row for the motion of two anchors along a direction.
    fn along(direction: Vec3, arms: [Vec3; 2], error: f32) -> Self {
        Self {
            linear: direction,
            angular: arms.map(|arm| arm.cross(direction)),
            error,
        }
    }

    /// A row for rotation about an axis.
    fn about(axis: Vec3, error: f32) -> Self {
        Self {
            linear: Vec3::ZERO,
            angular: [axis; 2],
            error,
        }
    }

    /// Turns a row whose error is the joint's position into one whose error is measured from `target`.
    fn relative_to(self, target: f32) -> Self {
        Self {
            error: self.error - target,
            ..self
        }
    }
}

/// What a joint's drive rows have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Drive {
    /// This is `None` for a speed motor. Each row's error is then its target speed, negated.
    pub spring: Option<Softness>,
    /// The most force or torque, as the length of the vector of all the drive rows.
    pub max_force: f32,
}

/// The settings of a spring or a servo.
struct Spring {
    frequency: f32,
    damping_ratio: f32,
    max_force: f32,
}

/// How many rows of each type a joint has. They come in the order of these fields.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct RowCounts {
    /// A lock is an equality constraint: it removes a degree of freedom.
    pub locks: usize,
    /// A drive is a motor or a spring.
    pub drives: usize,
    /// A limit is an inequality constraint: it pushes one way only.
    pub limits: usize,
}

impl RowCounts {
    #[inline]
    pub fn first_limit(self) -> usize {
        self.locks + self.drives
    }

    #[inline]
    pub fn total(self) -> usize {
        self.locks + self.drives + self.limits
    }
}

/// All the rows of one joint, at one pose of its bodies.
#[derive(Default)]
pub(super) struct JointRows {
    /// A ball joint can fill this, with three locks, three drives and three limits. No other kind has as many.
    pub rows: ArrayVec<Row, MAX_JOINT_ROWS>,
    pub counts: RowCounts,
    pub drive: Drive,
}

/// Whether a joint's errors are finite with the bodies as they stand.
pub(crate) fn joint_is_finite(joint: &JointState, state: &State) -> bool {
    let ends = joint.ends(&state.bodies, |_, body| (body.position, body.rotation));

    // The mass and the substep affect only the drive, and no error.
    let built = JointRows::new(joint, &ends, 1.0, 1.0);
    built.rows.iter().all(|row| row.error.is_finite())
}

/// The same angle, within half a turn of zero.
#[inline(always)]
pub(super) fn wrap_angle(radians: f32) -> f32 {
    radians - TAU * ((radians + PI) / TAU).floor()
}

/// A joint at one pose of its bodies, and the rows that several kinds of joint share.
struct PosedJoint<'a> {
    joint: &'a JointState,
    ends: &'a JointEnds,
    /// The vector from the first anchor to the second.
    separation: Vec3,
    substep_seconds: f32,
}

impl PosedJoint<'_> {
    /// The joint's frame as one body carries it. X is the joint's axis.
    #[inline]
    fn frame(&self, side: usize) -> Mat3 {
        Mat3::from(self.ends.rotations[side] * self.joint.axis_frame)
    }

    #[inline]
    fn twist_angle(&self) -> f32 {
        self.ends.twist_angle(self.joint.axis_frame)
    }

    /// The three rows that bring the anchors together.
    #[inline]
    fn point_rows(&self) -> [Row; 3] {
        Mat3::IDENTITY
            .columns()
            .map(|axis| Row::along(axis, self.ends.arms, self.separation.dot(axis)))
    }

    /// The three rows that keep the bodies' relative rotation as it was when the joint was made.
    #[inline]
    fn rotation_rows(&self) -> [Row; 3] {
        let [first, second] = self.ends.rotations;
        let error = (second * first.inverse()).logarithm();
        Mat3::IDENTITY.columns().map(|axis| Row::about(axis, error.dot(axis)))
    }

    /// The row along the line between the anchors. Its error is their distance.
    #[inline]
    fn distance_row(&self) -> Row {
        let direction = self.separation.normalized().unwrap_or(Vec3::Y);
        Row::along(direction, self.ends.arms, self.separation.length())
    }
}

impl JointRows {
    /// `grabbed_mass` is the mass of the body that a grab holds. No other joint reads it.
    #[inline]
    pub fn new(joint: &JointState, ends: &JointEnds, grabbed_mass: f32, substep_seconds: f32) -> Self {
        let posed = &PosedJoint {
            joint,
            ends,
            separation: ends.separation(),
            substep_seconds,
        };

        let mut rows = Self::default();
        if joint.is_grab {
            let spring = Spring {
                frequency: GRAB_FREQUENCY,
                damping_ratio: GRAB_DAMPING_RATIO,
                max_force: GRAB_MAX_ACCELERATION * grabbed_mass,
            };
            rows.add_spring(posed.point_rows(), spring, substep_seconds);
        } else {
            rows.add_joint(posed);
        }
        rows
    }

    #[inline]
    fn add_joint(&mut self, posed: &PosedJoint) {
        let joint = posed.joint;
        match joint.settings.kind {
            JointKind::Ball {
                swing_limit,
                twist_limit,
                ref motor,
                ..
            } => {
                self.add_locks(posed.point_rows());
                self.add_ball_motor(posed, motor);
                if swing_limit.is_some() || twist_limit.is_some() {
                    self.add_ball_limits(posed, swing_limit, twist_limit);
                }
            }
            JointKind::Hinge { limit, ref motor, .. } => self.add_hinge(posed, motor, limit),
            JointKind::Slider { limit, ref motor, .. } => self.add_slider(posed, motor, limit),
            JointKind::Fixed { .. } => {
                self.add_locks(posed.point_rows());
                self.add_locks(posed.rotation_rows());
            }

            // With no limit and no motor, a distance joint is a rigid rod.
            JointKind::Distance {
                limit: None,
                motor: LinearMotor::Off,
                ..
            } => self.add_locks([posed.distance_row().relative_to(joint.rest_length)]),
            JointKind::Distance { limit, ref motor, .. } => {
                let row = posed.distance_row();
                self.add_linear_motor(row, motor, posed.substep_seconds);
                self.add_range(row, limit);
            }
            JointKind::Spring {
                length,
                frequency,
                damping,
                limit,
                ..
            } => {
                let row = posed.distance_row();
                let rest_length = length.unwrap_or(joint.rest_length);
                let spring = Spring {
                    frequency,
                    damping_ratio: damping,
                    max_force: joint.settings.max_force.unwrap_or(f32::MAX),
                };
                self.add_spring([row.relative_to(rest_length)], spring, posed.substep_seconds);
                self.add_range(row, limit);
            }
        }
    }

    #[inline]
    fn add_hinge(&mut self, posed: &PosedJoint, motor: &HingeMotor, limit: Option<Span>) {
        let frame = posed.frame(0);
        let angle = posed.twist_angle();

        // The cross product of the two bodies' axes is the small rotation that separates them.
        let misalignment = frame.x.cross(posed.frame(1).x);
        self.add_locks(posed.point_rows());
        self.add_locks([frame.y, frame.z].map(|axis| Row::about(axis, misalignment.dot(axis))));

        match *motor {
            HingeMotor::Off => {}
            HingeMotor::Speed { speed, max_torque } => {
                self.add_motor([Row::about(frame.x, -speed.to_radians())], max_torque);
            }
            HingeMotor::Servo {
                target,
                frequency,
                damping,
                max_torque,
            } => {
                let target = match posed.joint.servo_target {
                    Some(rotation) => twist_angle(rotation, posed.joint.axis_frame),
                    None => target.to_radians(),
                };
                let spring = Spring {
                    frequency,
                    damping_ratio: damping,
                    max_force: max_torque,
                };
                let row = Row::about(frame.x, wrap_angle(angle - target));
                self.add_spring([row], spring, posed.substep_seconds);
            }
        }

        self.add_angle_range(Row::about(frame.x, angle), limit);
    }

    #[inline]
    fn add_slider(&mut self, posed: &PosedJoint, motor: &LinearMotor, limit: Option<Span>) {
        // The rail belongs to the first body, and is pushed on at the second body's anchor.
        let arms = [posed.ends.arms[0] + posed.separation, posed.ends.arms[1]];
        let axes = posed.frame(0).columns();
        let [along, up, across] = axes.map(|axis| Row::along(axis, arms, posed.separation.dot(axis)));

        self.add_locks([up, across]);
        self.add_locks(posed.rotation_rows());
        self.add_linear_motor(along, motor, posed.substep_seconds);
        self.add_range(along, limit);
    }

    /// Drives a row whose error is the joint's position.
    fn add_linear_motor(&mut self, row: Row, motor: &LinearMotor, substep_seconds: f32) {
        match *motor {
            LinearMotor::Off => {}
            LinearMotor::Speed { speed, max_force } => self.add_motor([Row { error: -speed, ..row }], max_force),
            LinearMotor::Servo {
                target,
                frequency,
                damping,
                max_force,
            } => {
                let spring = Spring {
                    frequency,
                    damping_ratio: damping,
                    max_force,
                };
                self.add_spring([row.relative_to(target)], spring, substep_seconds);
            }
        }
    }

    fn add_ball_motor(&mut self, posed: &PosedJoint, motor: &BallMotor) {
        // The rows turn with the first body, so that their cached impulses stay valid as it turns.
        let [first, second] = posed.ends.rotations;
        let rows_for = |error: Vec3| {
            Mat3::from(first)
                .columns()
                .map(|axis| Row::about(axis, error.dot(axis)))
        };

        match *motor {
            BallMotor::Off => {}
            BallMotor::Speed { speed, max_torque } => {
                let angular_velocity = first.rotate(Vec3::from(speed).map(f32::to_radians));
                self.add_motor(rows_for(-angular_velocity), max_torque);
            }
            BallMotor::Servo {
                target,
                frequency,
                damping,
                max_torque,
            } => {
                let target = posed.joint.servo_target.unwrap_or_else(|| Quat::from_degrees(target));
                let error = (second * (first * target).inverse()).logarithm();
                let spring = Spring {
                    frequency,
                    damping_ratio: damping,
                    max_force: max_torque,
                };
                self.add_spring(rows_for(error), spring, posed.substep_seconds);
            }
        }
    }

    /// Limits the swing, which is the angle between the bodies' axes, and the twist about them. Both are in degrees.
    fn add_ball_limits(&mut self, posed: &PosedJoint, swing_limit: Option<f32>, twist_limit: Option<Span>) {
        let first = posed.frame(0).x;
        let second = posed.frame(1).x;
        let cosine = first.dot(second);

        if let Some(degrees) = swing_limit {
            let swing_axis = first.cross(second);
            let room = degrees.to_radians() - atan2(swing_axis.length(), cosine);
            self.add_limit(Row::about(-swing_axis.normalized().unwrap_or(Vec3::ZERO), room));
        }

        // The twist of a swing-twist decomposition changes at the rate (ω₂ - ω₁) · (x₁ + x₂) / (1 + x₁ · x₂).
        let twist_axis = (first + second) * (1.0 / (1.0 + cosine).max(MIN_TWIST_DIVISOR));
        self.add_angle_range(Row::about(twist_axis, posed.twist_angle()), twist_limit);
    }

    /// Keeps a row whose error is the joint's angle, in radians, within a range in degrees.
    fn add_angle_range(&mut self, row: Row, degrees: Option<Span>) {
        let Some(Span(low, high)) = degrees else { return };
        let low = low.to_radians();
        let high = high.to_radians();

        // Wrapped about the middle of the range, an angle outside it is pushed back to the nearer end.
        let middle = 0.5 * (low + high);
        let angle = middle + wrap_angle(row.error - middle);
        self.add_range(Row { error: angle, ..row }, Some(Span(low, high)));
    }

    /// Keeps a row whose error is the joint's position within a range, by one limit for each end.
    fn add_range(&mut self, row: Row, range: Option<Span>) {
        let Some(Span(low, high)) = range else { return };
        self.add_limit(row.relative_to(low));
        self.add_limit(Row {
            linear: -row.linear,
            angular: row.angular.map(|axis| -axis),
            error: high - row.error,
        });
    }

    fn add_locks<const N: usize>(&mut self, rows: [Row; N]) {
        for row in rows {
            self.rows.push(row);
        }
        self.counts.locks += N;
    }

    /// Adds all of the joint's drive rows, as a speed motor.
    fn add_motor<const N: usize>(&mut self, rows: [Row; N], max_force: f32) {
        for row in rows {
            self.rows.push(row);
        }
        self.counts.drives = N;
        self.drive.max_force = max_force;
    }

    /// Adds all of the joint's drive rows, as a spring.
    fn add_spring<const N: usize>(&mut self, rows: [Row; N], spring: Spring, substep_seconds: f32) {
        self.add_motor(rows, spring.max_force);
        let softness = Softness::with_exact_damping(spring.frequency, spring.damping_ratio, substep_seconds);
        self.drive.spring = Some(softness);
    }

    fn add_limit(&mut self, row: Row) {
        self.rows.push(row);
        self.counts.limits += 1;
    }
}
