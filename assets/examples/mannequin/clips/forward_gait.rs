//! Poses a forward walk or run, with a planted foot in the stance phase and keyed joint angles in the swing phase.
//!
//! Phases are fractions of a cycle from the left heel strike, and the right side mirrors the left half a cycle later.
//! Lengths are in metres and angles in degrees.

use glam::{DVec3, DVec4, FloatExt, dvec2, dvec4};

use super::gait_cycle::{ArmCycle, TrunkCycle, limb_phase};
use crate::math::{cos, linear_step, pitch, smoothstep, square};
use crate::posing::foot::FootTarget;
use crate::posing::pose::Pose;
use crate::skeleton::{Joint, Side};
use crate::spline::{Spline, key};

/// The share of the push-off for which the toes stay flat on the ground. Chosen by trial.
const FLAT_TOES_SHARE: f64 = 0.3;
/// The step in phase of the finite differences that measure the planted leg's angular speeds.
const PHASE_STEP: f64 = 1e-4;

/// How the left foot rolls from heel to toe while it is on the ground.
pub struct Stance {
    /// Where the footprint is at heel strike, in model space.
    pub footprint: DVec3,
    /// How far the foot points outwards.
    pub toe_out: f64,
    /// How far the toes point up at heel strike.
    pub strike_pitch: f64,
    /// The phase at which the foot comes flat.
    pub foot_flat: f64,
    /// The phase at which the heel starts to rise.
    pub heel_off: f64,
    /// The phase at which the foot leaves the ground.
    pub toe_off: f64,
    /// How far the toes point down at toe-off.
    pub push_pitch: f64,
    /// How much of `push_pitch` the toe joint takes.
    pub push_toe_bend: f64,
}

/// A key for the left leg in the air. It holds angles, since near full reach a millimetre of ankle travel moves the
/// knee by degrees.
pub struct SwingKey {
    pub phase: f64,
    /// How far the thigh is forward of the vertical.
    pub thigh: f64,
    /// How far the knee is bent from straight.
    pub knee: f64,
    /// How far the foot points down from the horizontal.
    pub foot_pitch: f64,
    /// How far the toes are bent up from the line of the foot.
    pub toe_bend: f64,
}

impl SwingKey {
    /// The angles as the four channels of a spline.
    fn angles(&self) -> DVec4 {
        dvec4(self.thigh, self.knee, self.foot_pitch, self.toe_bend)
    }
}

/// A gait that travels along +Z.
pub struct ForwardGait {
    /// The length of the cycle, in seconds.
    pub duration: f64,
    /// The velocity over the ground at which the feet do not slide, in metres a second.
    pub velocity: DVec3,
    pub stance: Stance,
    /// The keys between toe-off and the next heel strike.
    pub swing: &'static [SwingKey],
    /// The share of the planted leg's angular speeds that the swinging leg has as it lands. Below 1, the foot is still
    /// moving when it lands, and the ground stops it.
    pub landing_speed_share: f64,
    pub trunk: TrunkCycle,
    pub arm: ArmCycle,
}

impl ForwardGait {
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.trunk.pose(phase);
        for side in Side::BOTH {
            pose.solve_leg(side, &self.foot(side, phase));
            pose.set_arm(side, &self.arm.angles(limb_phase(side, phase)));
        }
        pose
    }

    /// Where one foot is at a phase of the cycle.
    pub fn foot(&self, side: Side, phase: f64) -> FootTarget {
        let left_foot = self.left_foot(limb_phase(side, phase));
        FootTarget {
            ankle: side.point(left_foot.ankle),
            heading: side.sign() * left_foot.heading,
            ..left_foot
        }
    }

    fn left_hip(&self, phase: f64) -> DVec3 {
        self.trunk.hips_pose(phase).position(Joint::Thigh(Side::Left))
    }

    fn left_foot(&self, phase: f64) -> FootTarget {
        if phase <= self.stance.toe_off {
            self.planted_foot(phase)
        } else {
            self.swinging_foot(phase)
        }
    }

    fn planted_foot(&self, phase: f64) -> FootTarget {
        // The clip plays in place, so the footprint moves backwards with the ground.
        let stance = &self.stance;
        let footprint = stance.footprint - self.velocity * (phase * self.duration);

        // The foot comes down from its heel, lies flat, and then pushes off. Squaring eases into and out of lying flat.
        let toes_up = stance.strike_pitch * square(linear_step(stance.foot_flat, 0.0, phase));
        let push_progress = square(linear_step(stance.heel_off, stance.toe_off, phase));
        let heel_up = stance.push_pitch * push_progress;

        // The toe joint takes all of the heel's rise at first. Later the foot rocks on to its tip.
        let tip_progress = square(linear_step(FLAT_TOES_SHARE, 1.0, push_progress));
        let tip_pitch = (stance.push_pitch - stance.push_toe_bend) * tip_progress;

        FootTarget::planted(footprint, stance.toe_out, heel_up - toes_up, heel_up - tip_pitch)
    }

    /// The planted leg's angles, in the order of [`SwingKey::angles`].
    fn planted_angles(&self, phase: f64) -> DVec4 {
        let foot = self.planted_foot(phase);
        let to_ankle = foot.ankle - self.left_hip(phase);

        // The thigh and the shin form an isosceles triangle, so cos(knee / 2) = distance to the ankle / leg length.
        let opposite = (square(leg_length()) - to_ankle.length_squared()).max(0.0).sqrt();
        let half_knee = dvec2(to_ankle.length(), opposite).to_angle().to_degrees();
        let ankle_forward = dvec2(-to_ankle.y, to_ankle.z).to_angle().to_degrees();
        dvec4(ankle_forward + half_knee, 2.0 * half_knee, foot.pitch, foot.toe_bend)
    }

    /// The spline of the leg's angles from toe-off, through the swing keys, to the next heel strike.
    fn swing_spline(&self) -> Spline {
        let toe_off = self.stance.toe_off;
        let leaving = self.planted_angles(toe_off);
        let landing = self.planted_angles(0.0);
        let mut keys = vec![key(toe_off, leaving)];
        keys.extend(self.swing.iter().map(|swing| key(swing.phase, swing.angles())));
        keys.push(key(1.0, landing));

        // Take the slopes at both ends from the stance, so that the leg does not snap as it leaves or lands.
        let leaving_slope = (leaving - self.planted_angles(toe_off - PHASE_STEP)) / PHASE_STEP;
        let landing_slope = (self.planted_angles(PHASE_STEP) - landing) / PHASE_STEP * self.landing_speed_share;
        Spline::new(keys, leaving_slope, landing_slope)
    }

    fn swinging_foot(&self, phase: f64) -> FootTarget {
        let [thigh, knee, foot_pitch, toe_bend] = self.swing_spline().sample(phase).to_array();

        // The angles describe only the side view. Sideways, the ankle eases from where it left to where it will land.
        let toe_off = self.stance.toe_off;
        let leaving_x = self.planted_foot(toe_off).ankle.x;
        let landing_x = self.planted_foot(0.0).ankle.x;
        let ankle_x = leaving_x.lerp(landing_x, smoothstep(toe_off, 1.0, phase));

        // The knee sets the ankle's distance from the hip. What the sideways offset leaves of it lies in the side view.
        let hip = self.left_hip(phase);
        let distance = leg_length() * cos((knee / 2.0).to_radians());
        let side_view_distance = (square(distance) - square(ankle_x - hip.x)).sqrt();
        let direction = pitch(knee / 2.0 - thigh) * DVec3::NEG_Y;

        FootTarget {
            ankle: (hip + direction * side_view_distance).with_x(ankle_x),
            heading: self.stance.toe_out,
            pitch: foot_pitch,
            toe_bend,
        }
    }
}

/// The length of a straight leg. The thigh and the shin are equally long, so each takes half of the knee's bend.
fn leg_length() -> f64 {
    2.0 * Joint::Shin(Side::Left).bind_offset().length()
}
