//! Builds the rows of ball joints and hinges for a whole batch at once. Ragdolls are made of these *pivots*.
//!
//! The rows are those of [`joint_rows`](super::joint_rows), by the same operations in the same order, so a pivot gets
//! the same bits either way. The first three rows bring the anchors together, and all the others are about an axis.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Quat, Vec3, atan2, gather, vec3};
use feelwright_params::Span;

use super::body_gather::{BodyPairs, InverseMass, Wide3};
use super::joint_batch::WideRow;
use super::joint_prepare::MIN_RESPONSE_SHARE;
use super::joint_rows::{Drive, MIN_TWIST_DIVISOR, RowCounts, wrap_angle};
use super::softness::Softness;
use super::solver_bodies::{SolverBodies, SolverIndex};
use crate::joint::{JointState, twist_angle};
use crate::{BallMotor, HingeMotor, JointKind, State};

/// The rows that bring a pivot's anchors together. No other row of a pivot has a linear part.
pub(super) const POINT_ROWS: usize = 3;

/// An axis that is shorter than this has no direction, as for `Vec3::normalized`.
const MIN_AXIS_LENGTH: f32 = 1e-12;

/// Which rows a pivot has. The pivots of one batch have the same.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct PivotLayout {
    is_hinge: bool,
    motor: Motor,
    has_swing_limit: bool,
    /// A hinge's own limit counts as a twist limit.
    has_twist_limit: bool,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Motor {
    Off,
    Speed,
    Servo,
}

impl PivotLayout {
    /// The layout of a joint, if it is a pivot.
    #[inline]
    pub fn of(joint: &JointState) -> Option<Self> {
        match &joint.settings.kind {
            _ if joint.is_grab => None,
            JointKind::Ball {
                swing_limit,
                twist_limit,
                motor,
                ..
            } => Some(Self {
                is_hinge: false,
                motor: match motor {
                    BallMotor::Off => Motor::Off,
                    BallMotor::Speed { .. } => Motor::Speed,
                    BallMotor::Servo { .. } => Motor::Servo,
                },
                has_swing_limit: swing_limit.is_some(),
                has_twist_limit: twist_limit.is_some(),
            }),
            JointKind::Hinge { limit, motor, .. } => Some(Self {
                is_hinge: true,
                motor: match motor {
                    HingeMotor::Off => Motor::Off,
                    HingeMotor::Speed { .. } => Motor::Speed,
                    HingeMotor::Servo { .. } => Motor::Servo,
                },
                has_swing_limit: false,
                has_twist_limit: limit.is_some(),
            }),
            JointKind::Slider { .. }
            | JointKind::Fixed { .. }
            | JointKind::Distance { .. }
            | JointKind::Spring { .. } => None,
        }
    }

    #[inline]
    pub fn counts(self) -> RowCounts {
        let free_axes = if self.is_hinge { 1 } else { 3 };
        RowCounts {
            locks: POINT_ROWS + 3 - free_axes,
            drives: if self.motor == Motor::Off { 0 } else { free_axes },
            limits: usize::from(self.has_swing_limit) + 2 * usize::from(self.has_twist_limit),
        }
    }
}

/// What is constant through a tick about the pivots of a batch. Angles are in radians.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pivots {
    /// Each centre of mass at the start of the tick. The world's is the anchor.
    centres: [Vec3<Lanes>; 2],
    /// Each anchor from its centre of mass, in the body's own frame.
    ///
    /// Bodies that are not moving share a solver body with no rotation, so this and the next have theirs applied.
    local_arms: [Vec3<Lanes>; 2],
    inverse_rest_rotations: [WideQuat; 2],
    axis_frame: WideQuat,
    swing_limit: Lanes,
    /// The least twist, and the greatest.
    twist_limits: [Lanes; 2],
    /// A ball's servo has its target here, and its speed motor the spin in `v`. A hinge has either number in `w`.
    motor_goal: WideQuat,
}

/// A quaternion for each lane, in memory.
#[derive(Clone, Copy, Debug, Default)]
struct WideQuat {
    v: Vec3<Lanes>,
    w: Lanes,
}

impl WideQuat {
    #[inline(always)]
    fn on<S: Simd>(&self, simd: S) -> Quat<Wide<S>> {
        Quat {
            v: self.v.on(simd),
            w: self.w.on(simd),
        }
    }

    #[inline]
    fn set_lane(&mut self, lane: usize, Quat { v, w }: Quat) {
        self.v.set_lane(lane, v);
        self.w.0[lane] = w;
    }
}

impl Pivots {
    /// Puts a pivot in a lane, and returns its drive.
    #[inline]
    pub fn load(
        &mut self,
        lane: usize,
        joint: &JointState,
        pairs: &BodyPairs,
        state: &State,
        substep_seconds: f32,
    ) -> Drive {
        for side in 0..2 {
            let mut centre = joint.anchors[side];
            let mut arm = Vec3::ZERO;
            let mut from_rest = Quat::IDENTITY;
            if let Some(handle) = joint.bodies[side] {
                let body = &state.bodies[handle.slot.index()];
                centre = body.position;
                arm = joint.anchors[side] - body.blueprint.collider.centre_of_mass;
                from_rest = joint.inverse_rest_rotations[side];
                if pairs.body(side, lane) == SolverIndex::STATIC {
                    arm = body.rotation.rotate(arm);
                    from_rest = body.rotation * from_rest;
                }
            }
            self.centres[side].set_lane(lane, centre);
            self.local_arms[side].set_lane(lane, arm);
            self.inverse_rest_rotations[side].set_lane(lane, from_rest);
        }
        self.axis_frame.set_lane(lane, joint.axis_frame);

        let (swing_limit, twist_limit) = match joint.settings.kind {
            JointKind::Ball {
                swing_limit,
                twist_limit,
                ..
            } => (swing_limit, twist_limit),
            JointKind::Hinge { limit, .. } => (None, limit),
            JointKind::Slider { .. }
            | JointKind::Fixed { .. }
            | JointKind::Distance { .. }
            | JointKind::Spring { .. } => (None, None),
        };
        let Span(low, high) = twist_limit.unwrap_or(Span(0.0, 0.0));
        self.swing_limit.0[lane] = swing_limit.unwrap_or(0.0).to_radians();
        self.twist_limits[0].0[lane] = low.to_radians();
        self.twist_limits[1].0[lane] = high.to_radians();

        let (goal, drive) = motor_of(joint, substep_seconds);
        self.motor_goal.set_lane(lane, goal);
        drive
    }

    /// Writes the rows for the bodies' current poses.
    #[inline(always)]
    pub fn build_rows<S: Simd>(
        &self,
        simd: S,
        layout: PivotLayout,
        rows: &mut [WideRow],
        (pairs, bodies): (&BodyPairs, &SolverBodies),
        substep_seconds: f32,
    ) {
        let first = self.end(simd, 0, pairs, bodies, substep_seconds);
        let second = self.end(simd, 1, pairs, bodies, substep_seconds);
        let mut writer = RowWriter {
            rows,
            count: 0,
            inverse_masses: pairs.gather_inverse_masses(simd, &bodies.inverse_masses),
        };
        writer.add_point_rows(&first, &second);

        // X is the joint's axis, as each body carries it.
        let rotations = [first.rotation, second.rotation];
        let frame = (rotations[0] * self.axis_frame.on(simd)).axes();
        let second_axis = (rotations[1] * self.axis_frame.on(simd)).axes().x;
        let across = frame.x.cross(second_axis);
        let needs_twist = layout.has_twist_limit || (layout.is_hinge && layout.motor == Motor::Servo);
        let twist = if needs_twist {
            self.twist_angle(simd, rotations)
        } else {
            frame.x.x.like(0.0)
        };

        if layout.is_hinge {
            writer.add_row_about(frame.y, across.dot(frame.y));
            writer.add_row_about(frame.z, across.dot(frame.z));
            let goal = self.motor_goal.w.on(simd);
            match layout.motor {
                Motor::Off => {}
                Motor::Speed => writer.add_row_about(frame.x, -goal),
                Motor::Servo => writer.add_row_about(frame.x, wrap_angles(simd, twist - goal)),
            }
            if layout.has_twist_limit {
                self.add_twist_limits(simd, &mut writer, frame.x, twist);
            }
            return;
        }

        self.add_ball_motor(simd, &mut writer, layout.motor, rotations);
        let cosine = frame.x.dot(second_axis);
        if layout.has_swing_limit {
            let sine = across.length_squared().sqrt();
            let unit_across = across * (sine.like(1.0) / sine);
            let axis = unit_across.where_above(sine, sine.like(MIN_AXIS_LENGTH), Vec3::all(simd, Vec3::ZERO));
            writer.add_row_about(-axis, self.swing_limit.on(simd) - angles(simd, sine, cosine));
        }
        if layout.has_twist_limit {
            let divisor = (cosine + 1.0).max(cosine.like(MIN_TWIST_DIVISOR));
            let axis = (frame.x + second_axis) * (divisor.like(1.0) / divisor);
            self.add_twist_limits(simd, &mut writer, axis, twist);
        }
    }

    #[inline(always)]
    fn end<S: Simd>(
        &self,
        simd: S,
        side: usize,
        pairs: &BodyPairs,
        bodies: &SolverBodies,
        substep_seconds: f32,
    ) -> End<S> {
        let rotation = Quat::of(gather!(simd, lane => bodies.rotations[pairs.body(side, lane).index()]));
        let displacement = Vec3::of(gather!(simd, lane => bodies.motions[pairs.body(side, lane).index()].displacement));
        let spin = Vec3::of(gather!(simd, lane => bodies.motions[pairs.body(side, lane).index()].angular_velocity));
        let arm = rotation.rotate(self.local_arms[side].on(simd));

        // The centripetal acceleration fades beyond one radian in a substep, where it would feed on itself.
        let one = Wide::splat(simd, 1.0);
        let turn_squared = spin.length_squared() * substep_seconds * substep_seconds;
        End {
            centre: self.centres[side].on(simd) + displacement,
            arm,
            rotation: rotation * self.inverse_rest_rotations[side].on(simd),
            centripetal: spin.cross(spin.cross(arm)) * (one / turn_squared.max(one)),
        }
    }

    /// The angle of [`twist_angle`].
    #[inline(always)]
    fn twist_angle<S: Simd>(&self, simd: S, [first, second]: [Quat<Wide<S>>; 2]) -> Wide<S> {
        let relative = first.inverse() * second;
        let along_axis = relative
            .v
            .dot(self.axis_frame.on(simd).rotate(Vec3::all(simd, Vec3::X)));
        let signed = along_axis.like(0.0).if_above(relative.w, -along_axis, along_axis);
        angles(simd, signed, relative.w.abs()) * 2.0
    }

    #[inline(always)]
    fn add_ball_motor<S: Simd>(
        &self,
        simd: S,
        writer: &mut RowWriter<S>,
        motor: Motor,
        [first, second]: [Quat<Wide<S>>; 2],
    ) {
        let error = match motor {
            Motor::Off => return,
            Motor::Speed => -first.rotate(self.motor_goal.v.on(simd)),
            Motor::Servo => {
                let mut lag = Quat {
                    v: Vec3::<Lanes>::default(),
                    w: Lanes::ZERO,
                };
                lag.set::<S>(second * (first * self.motor_goal.on(simd)).inverse());
                let mut turn = Vec3::<Lanes>::default();
                for lane in 0..WIDTH {
                    let in_lane = Quat {
                        v: lag.v.lane(lane),
                        w: lag.w.0[lane],
                    };
                    turn.set_lane(lane, in_lane.logarithm());
                }
                turn.on(simd)
            }
        };

        let axes = first.axes();
        for axis in [axes.x, axes.y, axes.z] {
            writer.add_row_about(axis, error.dot(axis));
        }
    }

    #[inline(always)]
    fn add_twist_limits<S: Simd>(&self, simd: S, writer: &mut RowWriter<S>, axis: Wide3<S>, twist: Wide<S>) {
        let [low, high] = self.twist_limits.on(simd);
        let middle = (low + high) * 0.5;
        let angle = middle + wrap_angles(simd, twist - middle);
        writer.add_row_about(axis, angle - low);
        writer.add_row_about(-axis, high - angle);
    }
}

/// The goal of a pivot's motor, as [`Pivots::motor_goal`] holds it, and the motor's drive.
#[inline]
fn motor_of(joint: &JointState, substep_seconds: f32) -> (Quat, Drive) {
    let of_hinge = |w: f32| Quat { v: Vec3::ZERO, w };
    let speed_motor = |max_force| Drive {
        spring: None,
        max_force,
    };
    let servo = |frequency, damping, max_force| Drive {
        spring: Some(Softness::with_exact_damping(frequency, damping, substep_seconds)),
        max_force,
    };

    match joint.settings.kind {
        JointKind::Ball {
            motor: BallMotor::Speed { speed, max_torque },
            ..
        } => {
            let v = Vec3::from(speed).map(f32::to_radians);
            (Quat { v, w: 0.0 }, speed_motor(max_torque))
        }
        JointKind::Ball {
            motor:
                BallMotor::Servo {
                    target,
                    frequency,
                    damping,
                    max_torque,
                },
            ..
        } => {
            let target = joint.servo_target.unwrap_or_else(|| Quat::from_degrees(target));
            (target, servo(frequency, damping, max_torque))
        }
        JointKind::Hinge {
            motor: HingeMotor::Speed { speed, max_torque },
            ..
        } => (of_hinge(speed.to_radians()), speed_motor(max_torque)),
        JointKind::Hinge {
            motor:
                HingeMotor::Servo {
                    target,
                    frequency,
                    damping,
                    max_torque,
                },
            ..
        } => {
            let aimed = joint
                .servo_target
                .map(|rotation| twist_angle(rotation, joint.axis_frame));
            (
                of_hinge(aimed.unwrap_or(target.to_radians())),
                servo(frequency, damping, max_torque),
            )
        }
        _ => (Quat::IDENTITY, Drive::default()),
    }
}

/// The `atan2` of each lane.
#[inline(always)]
fn angles<S: Simd>(simd: S, sines: Wide<S>, cosines: Wide<S>) -> Wide<S> {
    let mut angles = Lanes::from(sines);
    for (angle, cosine) in angles.0.iter_mut().zip(Lanes::from(cosines).0) {
        *angle = atan2(*angle, cosine);
    }
    angles.on(simd)
}

#[inline(always)]
fn wrap_angles<S: Simd>(simd: S, radians: Wide<S>) -> Wide<S> {
    let mut angles = Lanes::from(radians);
    for angle in &mut angles.0 {
        *angle = wrap_angle(*angle);
    }
    angles.on(simd)
}

/// One side of a batch of pivots, in world space.
struct End<S: Simd> {
    centre: Wide3<S>,
    arm: Wide3<S>,
    /// How the body has rotated from the rest pose.
    rotation: Quat<Wide<S>>,
    /// The acceleration of the anchor from the body's rotation alone.
    centripetal: Wide3<S>,
}

/// Fills in a batch's rows, one after another.
struct RowWriter<'a, S: Simd> {
    rows: &'a mut [WideRow],
    count: usize,
    inverse_masses: [InverseMass<Wide<S>>; 2],
}

impl<S: Simd> RowWriter<'_, S> {
    #[inline(always)]
    fn add_point_rows(&mut self, first: &End<S>, second: &End<S>) {
        let separation = (second.centre - first.centre) + (second.arm - first.arm);
        let centripetal = second.centripetal - first.centripetal;
        let zero = separation.x.like(0.0);
        let one = zero.like(1.0);

        // Each row's angular part is the arm crossed with its direction.
        let [a, b] = [first.arm, second.arm];
        let rows = [
            (vec3(one, zero, zero), [vec3(zero, a.z, -a.y), vec3(zero, b.z, -b.y)]),
            (vec3(zero, one, zero), [vec3(-a.z, zero, a.x), vec3(-b.z, zero, b.x)]),
            (vec3(zero, zero, one), [vec3(a.y, -a.x, zero), vec3(b.y, -b.x, zero)]),
        ];
        let errors = [separation.x, separation.y, separation.z];
        let accelerations = [centripetal.x, centripetal.y, centripetal.z];
        let linear_bounds = [self.inverse_masses[0].linear().x, self.inverse_masses[1].linear().x];
        for (axis, (linear, angular)) in rows.into_iter().enumerate() {
            self.rows[axis].linear.set(linear);
            self.rows[axis].centripetal.set(accelerations[axis]);
            self.add_row(angular, linear_bounds, errors[axis]);
        }
    }

    #[inline(always)]
    fn add_row_about(&mut self, axis: Wide3<S>, error: Wide<S>) {
        self.add_row([axis; 2], [error.like(0.0); 2], error);
    }

    /// `linear_bounds` is each body's share of the row's response that its linear part can give.
    #[inline(always)]
    fn add_row(&mut self, angular: [Wide3<S>; 2], linear_bounds: [Wide<S>; 2], error: Wide<S>) {
        let [first, second] = [self.inverse_masses[0].angular, self.inverse_masses[1].angular];
        let first_bound = linear_bounds[0] + first.trace() * angular[0].length_squared();
        let second_bound = linear_bounds[1] + second.trace() * angular[1].length_squared();

        let row = &mut self.rows[self.count];
        row.angular.set(angular);
        row.angular_response
            .set([first.times(angular[0]), second.times(angular[1])]);
        row.min_response.set((first_bound + second_bound) * MIN_RESPONSE_SHARE);
        row.error.set(error);
        self.count += 1;
    }
}
