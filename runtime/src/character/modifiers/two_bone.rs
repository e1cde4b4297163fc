//! Analytic two-bone IK.
//!
//! The upper bone, of length `a`, and the lower one, of length `b`, form a triangle with the line of length `c` from
//! the limb's root to the target. By the law of cosines, the middle joint lies
//!
//! ```text
//! x = (a² − b² + c²) / 2c   along that line, and
//! y = √(a² − x²)            off it, on the side that the limb bends to.
//! ```
//!
//! Bones are only turned, never stretched, so a limb points straight at a target that is out of its reach.

use feelwright_animation::{BodyPart, JointId, Matrix, Rig, Skeleton};
use feelwright_math::{Quat, Vec3};

use super::bone::{Bone, across, angle_about, is_within, position, shortest_arc};
use super::root_space::{character_to_model, model_forward};
use super::settings::TwoBoneIk;
use crate::character::settings::Character;

/// A limb whose middle joint is off its line by less than this share of its length does not say which way it bends.
const STRAIGHT_SHARE: f32 = 0.02;

/// The limbs of a humanoid, each from its upper bone to its end.
const ARMS: [[BodyPart; 3]; 2] = [
    [BodyPart::LeftUpperArm, BodyPart::LeftForearm, BodyPart::LeftHand],
    [BodyPart::RightUpperArm, BodyPart::RightForearm, BodyPart::RightHand],
];
pub(super) const LEGS: [[BodyPart; 3]; 2] = [
    [BodyPart::LeftThigh, BodyPart::LeftShin, BodyPart::LeftFoot],
    [BodyPart::RightThigh, BodyPart::RightShin, BodyPart::RightFoot],
];

/// The three joints of a limb. Other joints, such as twist bones, may lie between them.
#[derive(Debug, PartialEq)]
pub(super) struct TwoBoneChain {
    pub upper: Bone,
    pub lower: Bone,
    pub end: Bone,
    /// The unit vector in model space towards which a straight limb bends.
    default_bend: Vec3,
}

/// A point in model space that the middle joint turns towards, and the share of that turn to make.
#[derive(Clone, Copy)]
pub(super) struct Pole {
    point: Vec3,
    weight: f32,
}

impl TwoBoneChain {
    /// Fails unless each joint is below the one before, and apart from it.
    pub fn new(skeleton: &Skeleton, [upper, lower, end]: [JointId; 3], default_bend: Vec3) -> Result<Self, String> {
        let rest = skeleton.rest_matrices();
        for (above, below) in [(upper, lower), (lower, end)] {
            let [above_name, below_name] = [above, below].map(|joint| skeleton.name(joint));
            if above == below || !is_within(skeleton, below, above) {
                return Err(format!(
                    "`{below_name}` is not below `{above_name}` in the skeleton, so they are not one limb"
                ));
            }
            if position(&rest, above) == position(&rest, below) {
                return Err(format!(
                    "`{above_name}` and `{below_name}` are in the same place, so the limb cannot bend"
                ));
            }
        }

        Ok(Self {
            upper: Bone::new(skeleton, upper),
            lower: Bone::new(skeleton, lower),
            end: Bone::new(skeleton, end),
            default_bend,
        })
    }

    /// The limb that a two-bone IK names. The error has the key of the field that is at fault.
    pub fn authored(character: &Character, ik: &TwoBoneIk, rig: &Rig) -> Result<Self, (&'static str, String)> {
        let skeleton = rig.skeleton();
        if ik.bone.is_empty() {
            return Err(("bone", "no bone is chosen; pick a hand or a foot".to_owned()));
        }
        let end = skeleton.find(&ik.bone).map_err(|message| ("bone", message))?;

        // A bone that is not named is the humanoid's, or else the parent of the one below it.
        let humanoid = rig.humanoid();
        let ends_here = |limb: &[BodyPart; 3]| humanoid.joint(limb[2]) == Some(end);
        let arm = ARMS.into_iter().find(ends_here);
        let limb = arm.or(LEGS.into_iter().find(ends_here));
        let find_above = |name: &str, place: usize, below: JointId| {
            if !name.is_empty() {
                return skeleton.find(name);
            }
            let found = limb.and_then(|limb| humanoid.joint(limb[place]));
            found.or(skeleton.parent(below)).ok_or_else(|| {
                let name = skeleton.name(below);
                format!("`{name}` has no bone above it, and two-bone IK needs two above the end")
            })
        };
        let lower = find_above(&ik.lower_bone, 1, end).map_err(|message| ("lower_bone", message))?;
        let upper = find_above(&ik.upper_bone, 0, lower).map_err(|message| ("upper_bone", message))?;

        // Elbows point back, and knees ahead.
        let forward = model_forward(character);
        let default_bend = if arm.is_some() { -forward } else { forward };
        Self::new(skeleton, [upper, lower, end], default_bend).map_err(|message| ("bone", message))
    }

    /// Applies an authored IK, whose target is in model space.
    pub fn apply(&self, character: &Character, ik: &TwoBoneIk, target: Vec3, weight: f32, joints: &mut [Matrix]) {
        let pole = ik.pole.map(|pole| Pole {
            point: character_to_model(character, pole.into()),
            weight,
        });
        let weighted_target = self.end.position(joints).lerp(target, weight);
        let end_turn = self.reach(joints, weighted_target, pole);
        if ik.keep_rotation {
            self.end.rotate(joints, end_turn.inverse());
        }
    }

    /// The length of the limb when it is straight, in the model's units.
    pub fn length(&self, joints: &[Matrix]) -> f32 {
        let middle = self.lower.position(joints);
        (middle - self.upper.position(joints)).length() + (self.end.position(joints) - middle).length()
    }

    /// Bends the limb to bring its end to a point in model space. Returns the rotation that the end has been given.
    pub fn reach(&self, joints: &mut [Matrix], target: Vec3, pole: Option<Pole>) -> Quat {
        let root = self.upper.position(joints);
        let to_middle = self.lower.position(joints) - root;
        let to_end = self.end.position(joints) - root;
        let to_target = target - root;
        let Some((old_line, line)) = to_end.normalized().zip(to_target.normalized()) else {
            return Quat::IDENTITY;
        };
        let upper_length = to_middle.length();
        let lower_length = (to_end - to_middle).length();

        // Find the side that the limb bends to. The straighter it is, the more the default counts.
        let off_line = across(to_middle, old_line);
        let straightness = (STRAIGHT_SHARE * (upper_length + lower_length) - off_line.length()).max(0.0);
        let old_bend = off_line + across(self.default_bend, old_line) * straightness;
        let old_bend = old_bend.normalized().unwrap_or_else(|| old_line.perpendicular());

        // Swing the whole limb onto the line to the target, and twist it about that line towards the pole.
        let mut swing = shortest_arc(old_line, line);
        if let Some(pole) = pole {
            let twist = angle_about(line, swing.rotate(old_bend), pole.point - root);
            swing = Quat::from_axis_angle(line, twist * pole.weight) * swing;
        }

        // Solve the triangle.
        let shortest = (upper_length - lower_length).abs();
        let distance = to_target.length().max(shortest).min(upper_length + lower_length);
        let upper_squared = upper_length * upper_length;
        let along = (upper_squared - lower_length * lower_length + distance * distance) / (2.0 * distance);
        let off = (upper_squared - along * along).max(0.0).sqrt();
        let new_middle = line * along + swing.rotate(old_bend) * off;

        // Turn each bone onto its side of the triangle.
        let upper_turn = shortest_arc(swing.rotate(to_middle), new_middle) * swing;
        let lower_turn = shortest_arc(upper_turn.rotate(to_end - to_middle), line * distance - new_middle);
        self.upper.rotate(joints, upper_turn);
        self.lower.rotate(joints, lower_turn);
        lower_turn * upper_turn
    }
}
