//! A pose of the skeleton, built from the hips outwards by forward kinematics and two-bone IK.

use glam::{DMat3, DQuat, DVec3};

use super::foot::FootTarget;
use crate::math::{pitch, roll, square, yaw};
use crate::skeleton::{
    BIND_ELBOW_BEND, FOREARM_LENGTH, Joint, Joint::*, PerJoint, Side, UPPER_ARM_LENGTH, forearm_frame, upper_arm_frame,
};

/// How far out from straight down the elbow points under IK, in degrees. Chosen by trial.
const ELBOW_POLE_ANGLE: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct Pose {
    /// The position of the root in model space. The root never turns.
    pub root: DVec3,
    /// The position of the hips in model space.
    pub hips: DVec3,
    /// Each joint's rotation relative to its parent.
    pub rotations: PerJoint<DQuat>,
}

/// An arm's angles in degrees. With all of them zero, it hangs straight down from the chest, palm inwards.
#[derive(Clone, Copy)]
pub struct ArmAngles {
    /// Raises the shoulder.
    pub shrug: f64,
    /// Brings the shoulder forward.
    pub reach: f64,
    /// Swings the arm forward.
    pub swing: f64,
    /// Lifts the arm sideways, away from the body.
    pub spread: f64,
    /// Turns a bent forearm in across the body.
    pub twist: f64,
    /// Bends the elbow.
    pub elbow: f64,
    /// Turns the palm to face backward.
    pub pronation: f64,
    /// Tips the hand towards the thumb.
    pub wrist: f64,
}

impl Pose {
    /// The bind pose, with the hips moved by `hips_offset` and turned by `hips_rotation`.
    pub fn new(hips_offset: DVec3, hips_rotation: DQuat) -> Self {
        let mut rotations = PerJoint::default();
        rotations[Hips] = hips_rotation;
        Self {
            root: DVec3::ZERO,
            hips: Hips.bind_position() + hips_offset,
            rotations,
        }
    }

    /// A joint's orientation in model space.
    pub fn orientation(&self, joint: Joint) -> DQuat {
        self.parent_orientation(joint) * self.rotations[joint]
    }

    /// A joint's position in model space.
    pub fn position(&self, joint: Joint) -> DVec3 {
        match joint.parent() {
            None => self.root,
            Some(Root) => self.hips,
            Some(parent) => self.position(parent) + self.orientation(parent) * joint.bind_offset(),
        }
    }

    /// The same pose with left and right exchanged.
    pub fn mirrored(&self) -> Self {
        Self {
            root: Side::Right.point(self.root),
            hips: Side::Right.point(self.hips),
            rotations: PerJoint::from_fn(|joint| Side::Right.rotation(self.rotations[joint.opposite()])),
        }
    }

    /// The same pose, turned as one rigid body about a point in model space.
    pub fn turned_about(mut self, pivot: DVec3, turn: DQuat) -> Self {
        self.hips = pivot + turn * (self.hips - pivot);
        self.rotations[Hips] = turn * self.rotations[Hips];
        self
    }

    /// Gives the chest and the head orientations in model space. The spine and the neck each take half of the turn.
    pub fn set_chest_and_head(&mut self, chest: DQuat, head: DQuat) {
        self.set_orientation(Spine, self.orientation(Hips).lerp(chest, 0.5));
        self.set_orientation(Chest, chest);
        self.set_orientation(Neck, self.orientation(Chest).lerp(head, 0.5));
        self.set_orientation(Head, head);
    }

    /// Poses an arm by forward kinematics.
    pub fn set_arm(&mut self, side: Side, angles: &ArmAngles) {
        // The upper arm's angles are measured from the chest, so undo both the shoulder's turn and the A-pose.
        let shoulder = yaw(-angles.reach) * roll(angles.shrug);
        let from_hanging = pitch(-angles.swing) * roll(angles.spread) * yaw(-angles.twist);
        let upper_arm = shoulder.inverse() * from_hanging * upper_arm_frame().inverse();

        // The forearm and the hand turn about the axes of a hanging arm, so their rotations are conjugated by the
        // forearm's frame. They share the pronation, so that neither joint wrings the skin.
        let frame = forearm_frame();
        let half_pronation = yaw(-angles.pronation / 2.0);
        let forearm = frame * pitch(BIND_ELBOW_BEND - angles.elbow) * half_pronation * frame.inverse();
        let hand = frame * half_pronation * pitch(-angles.wrist) * frame.inverse();

        self.rotations[Shoulder(side)] = side.rotation(shoulder);
        self.rotations[UpperArm(side)] = side.rotation(upper_arm);
        self.rotations[Forearm(side)] = side.rotation(forearm);
        self.rotations[Hand(side)] = side.rotation(hand);
    }

    /// Poses an arm by two-bone IK, with the elbow down and out. `wrist` is a position in model space, and `hand` turns
    /// the hand from hanging, palm inwards.
    ///
    /// # Panics
    ///
    /// Panics if the wrist is out of reach.
    pub fn solve_arm(&mut self, side: Side, wrist: DVec3, hand: DQuat) {
        self.solve_arm_with_pole(side, wrist, hand, roll(ELBOW_POLE_ANGLE) * DVec3::NEG_Y);
    }

    /// Poses an arm as [`Self::solve_arm`] does, with the elbow towards `pole`, which is given as for a left arm.
    pub fn solve_arm_with_pole(&mut self, side: Side, wrist: DVec3, hand: DQuat, pole: DVec3) {
        // Solve for a left arm, and mirror the result.
        let to_wrist = side.point(wrist - self.position(UpperArm(side)));
        let (direction, distance) = to_wrist.normalize_and_length();
        assert!(
            distance < UPPER_ARM_LENGTH + FOREARM_LENGTH,
            "the wrist at {wrist} is out of reach"
        );

        let bend_direction = pole.reject_from_normalized(direction).normalize();
        let elbow = MiddleJoint::solve(distance, square(UPPER_ARM_LENGTH), square(FOREARM_LENGTH));
        let to_elbow = direction * elbow.along + bend_direction * elbow.across;

        let hinge_axis = direction.cross(bend_direction);
        let upper_arm = bone_frame(to_elbow, hinge_axis) * upper_arm_frame().inverse();
        let forearm = bone_frame(to_wrist - to_elbow, hinge_axis) * forearm_frame().inverse();
        self.set_orientation(UpperArm(side), side.rotation(upper_arm));
        self.set_orientation(Forearm(side), side.rotation(forearm));
        self.set_orientation(Hand(side), hand * side.rotation(forearm_frame().inverse()));
    }

    /// Poses a leg by two-bone IK, with the knee pointing a little inside the foot's heading.
    pub fn solve_leg(&mut self, side: Side, foot: &FootTarget) {
        self.solve_leg_with_knee(side, foot, foot.heading / 2.0);
    }

    /// Poses a leg by two-bone IK, with the knee pointing `knee_heading` degrees to the left of +Z.
    ///
    /// # Panics
    ///
    /// Panics if the ankle is out of reach: a clamped leg would snap straight and drag its foot.
    pub fn solve_leg_with_knee(&mut self, side: Side, foot: &FootTarget, knee_heading: f64) {
        let bind_thigh = Shin(side).bind_offset();
        let bind_shin = Foot(side).bind_offset();
        let to_ankle = foot.ankle - self.position(Thigh(side));
        let (direction, distance) = to_ankle.normalize_and_length();
        let excess = distance - bind_thigh.length() - bind_shin.length();
        assert!(excess < 0.0, "the ankle at {} is {excess} m out of reach", foot.ankle);

        let sideways = yaw(knee_heading) * DVec3::X;
        let bend_direction = direction.cross(sideways).normalize();
        let knee = MiddleJoint::solve(distance, bind_thigh.length_squared(), bind_shin.length_squared());
        let to_knee = direction * knee.along + bend_direction * knee.across;

        // Turn each bone from where it lies in the bind pose, in which the knee hinges about X.
        let hinge_axis = bend_direction.cross(direction);
        let turn_bone = |bind, posed| bone_frame(posed, hinge_axis) * bone_frame(bind, DVec3::X).inverse();
        self.set_orientation(Thigh(side), turn_bone(bind_thigh, to_knee));
        self.set_orientation(Shin(side), turn_bone(bind_shin, to_ankle - to_knee));
        self.set_orientation(Foot(side), foot.orientation());
        self.rotations[Toe(side)] = pitch(-foot.toe_bend);
    }

    fn parent_orientation(&self, joint: Joint) -> DQuat {
        match joint.parent() {
            Some(parent) => self.orientation(parent),
            None => DQuat::IDENTITY,
        }
    }

    /// Sets a joint's orientation in model space. Its ancestors must be posed already.
    fn set_orientation(&mut self, joint: Joint, orientation: DQuat) {
        self.rotations[joint] = (self.parent_orientation(joint).inverse() * orientation).normalize();
    }
}

/// Where an elbow or a knee lies, relative to the line from the start of its limb to the IK target.
struct MiddleJoint {
    /// The distance along the line.
    along: f64,
    /// The distance out from the line.
    across: f64,
}

impl MiddleJoint {
    /// Solves the triangle of bones u and l and a target at distance d, by the law of cosines:
    /// along = (d² + u² − l²) / 2d, and across = √(u² − along²).
    fn solve(distance: f64, upper_length_squared: f64, lower_length_squared: f64) -> Self {
        let along = (square(distance) + upper_length_squared - lower_length_squared) / (2.0 * distance);
        let across = (upper_length_squared - square(along)).sqrt();
        Self { along, across }
    }
}

/// The rotation that lays -Y along `bone`, and X as near to `hinge_axis` as it can.
fn bone_frame(bone: DVec3, hinge_axis: DVec3) -> DQuat {
    let y = -bone.normalize();
    let z = hinge_axis.cross(y).normalize();
    DQuat::from_mat3(&DMat3::from_cols(y.cross(z), y, z))
}
