//! A pose of the skeleton, built from the hips outwards.

use glam::{DMat3, DQuat, DVec3};

use crate::foot::FootPose;
use crate::math::{pitch, roll, square, yaw};
use crate::skeleton::{
    FOREARM_LENGTH, Joint, Joint::*, PerJoint, REST_ELBOW_BEND, Side, UPPER_ARM_LENGTH, forearm_frame, upper_arm_frame,
};

#[derive(Clone, Copy)]
pub struct Pose {
    /// The position of the root in model space. It never turns.
    pub root: DVec3,
    /// The position of the hips in model space.
    pub hips: DVec3,
    /// Relative to each joint's parent.
    pub rotations: PerJoint<DQuat>,
}

/// Degrees from an arm that hangs straight down from the chest, palm inwards.
#[derive(Clone, Copy, Default)]
pub struct ArmPose {
    /// Raises the shoulder.
    pub shrug: f64,
    /// Brings the shoulder forward.
    pub reach: f64,
    /// Forward.
    pub swing: f64,
    /// Away from the body.
    pub spread: f64,
    /// Turns a bent forearm in across the body.
    pub twist: f64,
    pub elbow: f64,
    /// Turns the palm to face backward.
    pub pronation: f64,
    /// Tips the hand towards the thumb.
    pub wrist: f64,
}

impl Pose {
    /// The bind pose, with the hips moved by `shift` and turned by `rotation`.
    pub fn new(shift: DVec3, rotation: DQuat) -> Self {
        let mut rotations = PerJoint::default();
        rotations[Hips] = rotation;
        Self {
            root: DVec3::ZERO,
            hips: Hips.rest() + shift,
            rotations,
        }
    }

    /// In model space.
    pub fn orientation(&self, joint: Joint) -> DQuat {
        self.parent_orientation(joint) * self.rotations[joint]
    }

    fn parent_orientation(&self, joint: Joint) -> DQuat {
        joint
            .parent()
            .map_or(DQuat::IDENTITY, |parent| self.orientation(parent))
    }

    /// In model space.
    pub fn position(&self, joint: Joint) -> DVec3 {
        match joint.parent() {
            None => self.root,
            Some(Root) => self.hips,
            Some(parent) => self.position(parent) + self.orientation(parent) * joint.offset(),
        }
    }

    /// Left for right.
    pub fn mirrored(&self) -> Self {
        let rotations = PerJoint(Joint::ALL.map(|joint| Side::Right.rotation(self.rotations[joint.opposite()])));
        Self {
            root: Side::Right.point(self.root),
            hips: Side::Right.point(self.hips),
            rotations,
        }
    }

    fn orient(&mut self, joint: Joint, orientation: DQuat) {
        self.rotations[joint] = (self.parent_orientation(joint).inverse() * orientation).normalize();
    }

    /// Gives the chest and the head orientations in model space. The spine and the neck each
    /// take half of the turn.
    pub fn turn_upper_body(&mut self, chest: DQuat, head: DQuat) {
        for (middle, end, orientation) in [(Spine, Chest, chest), (Neck, Head, head)] {
            self.orient(middle, self.parent_orientation(middle).lerp(orientation, 0.5));
            self.orient(end, orientation);
        }
    }

    pub fn place_arm(&mut self, side: Side, arm: &ArmPose) {
        let (upper, lower) = (upper_arm_frame(), forearm_frame());
        let shoulder = yaw(-arm.reach) * roll(arm.shrug);
        let hang = pitch(-arm.swing) * roll(arm.spread) * yaw(-arm.twist);
        // The forearm and the hand share the pronation, so that neither joint wrings the skin.
        let twist = yaw(-arm.pronation / 2.0);
        for (joint, left) in [
            (Shoulder(side), shoulder),
            (UpperArm(side), shoulder.inverse() * hang * upper.inverse()),
            (
                Forearm(side),
                lower * pitch(REST_ELBOW_BEND - arm.elbow) * twist * lower.inverse(),
            ),
            (Hand(side), lower * twist * pitch(-arm.wrist) * lower.inverse()),
        ] {
            self.rotations[joint] = side.rotation(left);
        }
    }

    /// Two-bone IK in model space, with the elbow down and out. `hand` turns the hand from hanging,
    /// palm inwards.
    pub fn reach_arm(&mut self, side: Side, wrist: DVec3, hand: DQuat) {
        // Solved as a left arm.
        let reach = side.point(wrist - self.position(UpperArm(side)));
        let (direction, distance) = reach.normalize_and_length();
        assert!(
            distance < UPPER_ARM_LENGTH + FOREARM_LENGTH,
            "the wrist at {wrist} is out of reach"
        );
        let outward = (roll(30.0) * DVec3::NEG_Y)
            .reject_from_normalized(direction)
            .normalize();
        let along = (square(distance) + square(UPPER_ARM_LENGTH) - square(FOREARM_LENGTH)) / (2.0 * distance);
        let elbow = direction * along + outward * (square(UPPER_ARM_LENGTH) - square(along)).sqrt();
        let hinge = direction.cross(outward);
        self.orient(
            UpperArm(side),
            side.rotation(bone_frame(elbow, hinge) * upper_arm_frame().inverse()),
        );
        self.orient(
            Forearm(side),
            side.rotation(bone_frame(reach - elbow, hinge) * forearm_frame().inverse()),
        );
        self.orient(Hand(side), hand * side.rotation(forearm_frame().inverse()));
    }

    /// Places a leg whose knee points a little inside the foot's heading.
    pub fn place_leg(&mut self, side: Side, foot: &FootPose) {
        self.place_turned_leg(side, foot, foot.heading / 2.0);
    }

    /// Two-bone IK, with the knee pointing `knee_heading` degrees to the left of +Z.
    ///
    /// # Panics
    ///
    /// If the ankle is out of reach: a clamped leg would snap straight and drag its foot.
    pub fn place_turned_leg(&mut self, side: Side, foot: &FootPose, knee_heading: f64) {
        let (thigh, shin) = (Shin(side).offset(), Foot(side).offset());
        let reach = foot.ankle - self.position(Thigh(side));
        let (direction, distance) = reach.normalize_and_length();
        let excess = distance - thigh.length() - shin.length();
        assert!(excess < 0.0, "the ankle at {} is {excess} m out of reach", foot.ankle);

        let hinge = yaw(knee_heading) * DVec3::X;
        let forward = direction.cross(hinge).normalize();
        let along = (square(distance) + thigh.length_squared() - shin.length_squared()) / (2.0 * distance);
        let knee = direction * along + forward * (thigh.length_squared() - square(along)).sqrt();
        let hinge = forward.cross(direction);
        for (joint, rest, posed) in [(Thigh(side), thigh, knee), (Shin(side), shin, reach - knee)] {
            self.orient(joint, bone_frame(posed, hinge) * bone_frame(rest, DVec3::X).inverse());
        }
        self.orient(Foot(side), foot.rotation());
        self.rotations[Toe(side)] = pitch(-foot.toe_bend);
    }
}

/// The rotation that lays -Y along `bone` and X as near `hinge` as it can.
fn bone_frame(bone: DVec3, hinge: DVec3) -> DQuat {
    let y = -bone.normalize();
    let z = hinge.cross(y).normalize();
    DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z))
}
