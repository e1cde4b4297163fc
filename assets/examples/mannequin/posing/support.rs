//! A posture that has weight on its hands or on a knee, as a figure has while it gets up from the ground.

use glam::{DVec3, dvec3};

use super::hand::HandPlacement;
use super::pose::Pose;
use super::posture::Posture;
use super::timeline::Channels;
use crate::math::square;
use crate::skeleton::{Joint, Side};

/// The furthest that IK takes a wrist from its shoulder, in metres. It leaves the elbow a little bent, so that an arm
/// does not snap straight as the trunk lifts its hand off the ground.
const MAX_REACH: f64 = 0.54;
/// How far the curled fingers point up when the hand is on the ground, in degrees.
const PALM_ELEVATION: f64 = 10.0;
/// The height of the wrist at which the fingertips then touch the ground, in metres.
const WRIST_HEIGHT: f64 = 0.044;

/// A hand that IK can hold on a support.
#[derive(Clone, Copy)]
pub struct HandSupport {
    pub placement: HandPlacement,
    /// The IK's share of the arm's pose. At 0 the arm follows the posture's angles.
    pub weight: f64,
}

impl HandSupport {
    /// A hand with its palm on the ground. Like a [`HandPlacement`], it is given as for the left.
    pub const fn on_ground(x: f64, z: f64, heading: f64, elbow_direction: DVec3) -> Self {
        let placement = HandPlacement {
            wrist: dvec3(x, WRIST_HEIGHT, z),
            heading,
            elevation: PALM_ELEVATION,
            elbow_direction,
        };
        Self { placement, weight: 1.0 }
    }

    /// The same hand with its elbow pointing another way.
    pub const fn with_elbow(mut self, direction: DVec3) -> Self {
        self.placement.elbow_direction = direction;
        self
    }

    /// The same hand, moved by an offset in model space.
    pub fn moved_by(mut self, offset: DVec3) -> Self {
        self.placement.wrist += offset;
        self
    }

    /// The same hand once the arm has left it for the posture's angles.
    pub const fn released(self) -> Self {
        Self { weight: 0.0, ..self }
    }

    /// Blends an arm from the pose that it has towards its IK solution.
    fn apply(&self, pose: &mut Pose, side: Side) {
        let shoulder = side.point(pose.position(Joint::UpperArm(side)));
        let to_wrist = (self.placement.wrist - shoulder).clamp_length_max(MAX_REACH);
        let within_reach = HandPlacement {
            wrist: shoulder + to_wrist,
            ..self.placement
        };
        let mut solved = *pose;
        within_reach.apply(&mut solved, side);

        for joint in [Joint::UpperArm(side), Joint::Forearm(side), Joint::Hand(side)] {
            pose.rotations[joint] = pose.rotations[joint].lerp(solved.rotations[joint], self.weight);
        }
    }

    fn channels(&mut self) -> [&mut f64; 9] {
        let Self { placement, weight } = self;
        let HandPlacement {
            wrist: DVec3 { x, y, z },
            heading,
            elevation,
            elbow_direction: elbow,
        } = placement;
        [
            x,
            y,
            z,
            heading,
            elevation,
            &mut elbow.x,
            &mut elbow.y,
            &mut elbow.z,
            weight,
        ]
    }
}

/// Pins the right knee straight ahead of its planted foot, so that the hips swing about it.
#[derive(Clone, Copy)]
pub struct KneeSupport {
    /// The height of the knee joint, in metres. It is greater when the thigh lies flat than when it stands upright.
    pub height: f64,
    /// How firmly the knee is held there. At 0 the hips are where the posture puts them.
    pub weight: f64,
}

impl KneeSupport {
    /// For a clip that never kneels.
    pub const NONE: Self = Self::at_height(0.0).released();

    /// A knee on the ground.
    pub const fn at_height(height: f64) -> Self {
        Self { height, weight: 1.0 }
    }

    /// The same knee once it has left the ground.
    pub const fn released(self) -> Self {
        Self { weight: 0.0, ..self }
    }

    /// Moves the hips along the line from the knee until the hip joint is a thigh's length from it.
    fn apply(&self, pose: &mut Pose, ankle: DVec3) {
        if self.weight == 0.0 {
            return;
        }
        let thigh_length = Joint::Shin(Side::Right).bind_offset().length();
        let shin_length = Joint::Foot(Side::Right).bind_offset().length();

        // The shin is the hypotenuse of the knee's drop below the ankle and its distance ahead.
        let ahead = (square(shin_length) - square(ankle.y - self.height)).sqrt();
        let knee = dvec3(ankle.x, self.height, ankle.z + ahead);

        let to_hip = pose.position(Joint::Thigh(Side::Right)) - knee;
        let (direction, distance) = to_hip.normalize_and_length();
        pose.hips += direction * (thigh_length - distance) * self.weight;
    }

    fn channels(&mut self) -> [&mut f64; 2] {
        let Self { height, weight } = self;
        [height, weight]
    }
}

/// A [`Posture`] and the supports that hold it up.
#[derive(Clone, Copy)]
pub struct SupportedPosture {
    pub posture: Posture,
    /// The left hand, then the right.
    pub hands: [HandSupport; 2],
    pub knee: KneeSupport,
}

impl SupportedPosture {
    pub fn to_pose(self) -> Pose {
        // The knee moves the whole trunk, so it comes before the limbs that reach from the trunk to the ground.
        let mut pose = self.posture.to_upper_body_pose();
        let [_, right_foot] = self.posture.feet;
        self.knee.apply(&mut pose, right_foot.to_target().ankle);
        for (side, foot) in Side::BOTH.into_iter().zip(self.posture.feet) {
            pose.solve_leg(side, &foot.to_target());
        }
        for (side, hand) in Side::BOTH.into_iter().zip(self.hands) {
            hand.apply(&mut pose, side);
        }
        pose
    }
}

impl Channels for SupportedPosture {
    fn channels(&mut self) -> Vec<&mut f64> {
        let Self { posture, hands, knee } = self;

        let mut channels = posture.channels();
        for hand in hands {
            channels.extend(hand.channels());
        }
        channels.extend(knee.channels());
        channels
    }
}
