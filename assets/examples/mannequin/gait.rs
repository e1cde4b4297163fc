//! Turns a description of a gait into poses.
//!
//! Phases are fractions of a cycle from the left heel strike, and the right side repeats the left
//! half a cycle later. Lengths are in metres and angles in degrees.

use glam::{DVec2, DVec3, DVec4, FloatExt, dvec2, dvec3, dvec4};

use crate::foot::FootPose;
use crate::math::{Spline, ease, pitch, ramp, roll, square, wave, yaw};
use crate::pose::{ArmPose, Pose};
use crate::skeleton::{Joint, Side};

/// A value that swings about its mean.
#[derive(Clone, Copy)]
pub struct Sway {
    pub mean: f64,
    pub amplitude: f64,
    /// The phase at which the value is `mean + amplitude`.
    pub peak: f64,
}

impl Sway {
    /// Swings once a cycle.
    fn each_stride(self, phase: f64) -> f64 {
        self.mean + self.amplitude * wave(phase - self.peak)
    }

    /// Swings twice a cycle.
    fn each_step(self, phase: f64) -> f64 {
        self.mean + self.amplitude * wave(2.0 * (phase - self.peak))
    }
}

/// The left foot on the ground.
pub struct Stance {
    /// Where the footprint is at heel strike, in model space.
    pub print: DVec3,
    pub toe_out: f64,
    /// How far the toes point up at heel strike.
    pub strike_pitch: f64,
    /// The phase at which the foot comes flat.
    pub flat: f64,
    /// The phase at which the heel starts to rise.
    pub heel_off: f64,
    /// The phase at which the foot leaves the ground.
    pub toe_off: f64,
    /// How far the toes point down at toe-off.
    pub push_pitch: f64,
    /// How much of `push_pitch` the toe joint takes.
    pub push_toe_bend: f64,
}

/// The left leg in the air. It is keyed by angles, since near full reach a millimetre of ankle
/// travel moves the knee by degrees.
pub struct SwingKey {
    pub phase: f64,
    /// Forward of the vertical.
    pub thigh: f64,
    pub knee: f64,
    /// Toes down from the horizontal.
    pub foot_pitch: f64,
    pub toe_bend: f64,
}

pub struct Trunk {
    /// The hips' height above the bind pose, each step.
    pub bob: Sway,
    /// The hips' shift to the left.
    pub shift: Sway,
    pub hips_pitch: f64,
    pub hips_yaw: Sway,
    pub hips_roll: Sway,
    /// The chest's forward lean, each step.
    pub lean: Sway,
    pub chest_yaw: Sway,
    pub chest_roll: Sway,
    pub head_pitch: f64,
}

/// The left arm, in the terms of [`ArmPose`].
pub struct Arm {
    pub reach: Sway,
    pub swing: Sway,
    pub spread: Sway,
    pub twist: Sway,
    pub elbow: Sway,
    pub wrist: Sway,
    pub pronation: f64,
}

impl Trunk {
    fn hips(&self, phase: f64) -> Pose {
        Pose::new(
            dvec3(self.shift.each_stride(phase), self.bob.each_step(phase), 0.0),
            yaw(self.hips_yaw.each_stride(phase)) * roll(self.hips_roll.each_stride(phase)) * pitch(self.hips_pitch),
        )
    }

    /// The limbs are left as they are bound.
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.hips(phase);
        let turn = self.chest_yaw.each_stride(phase);
        let lean = self.lean.each_step(phase);
        pose.turn_upper_body(
            pitch(lean) * yaw(turn) * roll(self.chest_roll.each_stride(phase)),
            // A head that is perfectly still looks gimballed.
            yaw(0.12 * turn) * pitch(self.head_pitch + 0.4 * (lean - self.lean.mean)),
        );
        pose
    }
}

impl Arm {
    pub fn pose(&self, phase: f64) -> ArmPose {
        ArmPose {
            shrug: -3.0,
            reach: self.reach.each_stride(phase),
            swing: self.swing.each_stride(phase),
            spread: self.spread.each_stride(phase),
            twist: self.twist.each_stride(phase),
            elbow: self.elbow.each_stride(phase),
            pronation: self.pronation,
            wrist: self.wrist.each_stride(phase),
        }
    }
}

pub struct Gait {
    /// Seconds.
    pub duration: f64,
    /// The velocity over the ground at which the feet plant, in metres a second.
    pub velocity: DVec3,
    pub stance: Stance,
    pub swing: &'static [SwingKey],
    /// The share of the stance leg's angular speeds that the leg has as it lands. Below 1, the
    /// ground stops the foot.
    pub landing_match: f64,
    pub trunk: Trunk,
    pub arm: Arm,
}

impl Gait {
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.trunk.pose(phase);
        for (side, delay) in Side::BOTH.into_iter().zip([0.0, 0.5]) {
            let phase = (phase + delay).fract();
            let foot = self.left_foot(phase);
            let (ankle, heading) = (side.point(foot.ankle), side.sign() * foot.heading);
            pose.place_leg(side, &FootPose { ankle, heading, ..foot });
            pose.place_arm(side, &self.arm.pose(phase));
        }
        pose
    }

    fn left_hip(&self, phase: f64) -> DVec3 {
        self.trunk.hips(phase).position(Joint::Thigh(Side::Left))
    }

    fn left_foot(&self, phase: f64) -> FootPose {
        if phase <= self.stance.toe_off {
            self.planted(phase)
        } else {
            self.swinging(phase)
        }
    }

    fn planted(&self, phase: f64) -> FootPose {
        let stance = &self.stance;
        let rocking = square(ramp(stance.flat, 0.0, phase));
        let pushing = square(ramp(stance.heel_off, stance.toe_off, phase));
        let push = stance.push_pitch * pushing;
        // The toes stay flat until the last of the push.
        let tip = (stance.push_pitch - stance.push_toe_bend) * square(ramp(0.3, 1.0, pushing));
        FootPose::planted(
            stance.print - self.velocity * (phase * self.duration),
            stance.toe_out,
            push - stance.strike_pitch * rocking,
            push - tip,
        )
    }

    /// The planted leg as the channels of a [`SwingKey`].
    fn planted_angles(&self, phase: f64) -> DVec4 {
        let foot = self.planted(phase);
        let reach = foot.ankle - self.left_hip(phase);
        let slack = (square(leg_length()) - reach.length_squared()).max(0.0).sqrt();
        let half_knee = dvec2(reach.length(), slack).to_angle().to_degrees();
        let leg = dvec2(-reach.y, reach.z).to_angle().to_degrees();
        dvec4(leg + half_knee, 2.0 * half_knee, foot.pitch, foot.toe_bend)
    }

    fn swinging(&self, phase: f64) -> FootPose {
        const STEP: f64 = 1e-4;
        let toe_off = self.stance.toe_off;
        let (leaving, landing) = (self.planted_angles(toe_off), self.planted_angles(0.0));
        let slopes = [
            (leaving - self.planted_angles(toe_off - STEP)) / STEP,
            (self.planted_angles(STEP) - landing) / STEP * self.landing_match,
        ];
        let keys = self
            .swing
            .iter()
            .map(|key| (key.phase, dvec4(key.thigh, key.knee, key.foot_pitch, key.toe_bend)));
        let keys = [(toe_off, leaving)].into_iter().chain(keys).chain([(1.0, landing)]);
        let [thigh, knee, foot_pitch, toe_bend] = Spline::new(keys, slopes).sample(phase).to_array();

        let hip = self.left_hip(phase);
        let x = self
            .planted(toe_off)
            .ankle
            .x
            .lerp(self.planted(0.0).ankle.x, ease(toe_off, 1.0, phase));
        let distance = leg_length() * DVec2::from_angle((knee / 2.0).to_radians()).x;
        let in_plane = (square(distance) - square(x - hip.x)).sqrt();
        let ankle = (hip + pitch(knee / 2.0 - thigh) * DVec3::NEG_Y * in_plane).with_x(x);
        FootPose {
            ankle,
            heading: self.stance.toe_out,
            pitch: foot_pitch,
            toe_bend,
        }
    }
}

/// The thigh and the shin are equally long, so the knee's bend splits evenly between them.
fn leg_length() -> f64 {
    2.0 * Joint::Shin(Side::Left).offset().length()
}
