//! A ragdoll, checked against its skeleton and ready to spawn.

use feelwright_animation::{JointId, Matrix, Skeleton};
use feelwright_math::{Affine, Mat3, Quat, Vec3, acos, atan2};
use feelwright_params::{Finding, ParamPath, unknown_name};
use feelwright_physics::{Blueprint, Body, BodyKind, Material, Part, QueryShape, Shape};

use super::settings::Limb;
use crate::character::rigid_transform::RigidTransform;
use crate::character::settings::Character;

/// The angular damping of every limb, which helps a fallen ragdoll come to rest. Chosen by trial.
const LIMB_ANGULAR_DAMPING: f32 = 1.0;

/// The position of a limb in [`RagdollAsset::limbs`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) struct LimbIndex(pub usize);

/// The limbs of a ragdoll, and how they hang on the skeleton.
#[derive(Debug, Default)]
pub(in crate::character) struct RagdollAsset {
    limbs: Vec<LimbAsset>,
    /// For each joint of the skeleton, the nearest limb at or above it.
    limb_of_joint: Vec<Option<LimbIndex>>,
}

impl RagdollAsset {
    /// Builds the limbs of a character's ragdoll. The path of a finding starts at the ragdoll.
    pub fn new(character: &Character, skeleton: &Skeleton, material: &Material) -> Result<Self, Finding> {
        let ragdoll = &character.ragdoll;
        let rest_pose = skeleton.rest_matrices();

        // Resolve the names of the bones, of the mask and of the states.
        let mut limb_joints = Vec::new();
        for name in ragdoll.limbs.names() {
            limb_joints.push(skeleton.find(name).map_err(|message| finding_at_limb(name, message))?);
        }
        let mask_weights = active_mask_weights(character, skeleton)?;
        check_get_up_states(character)?;

        // Visit the joints in the skeleton's order, so that a limb comes after its parent.
        let mut asset = Self::default();
        for joint in skeleton.joints() {
            let limb_above = skeleton
                .parent(joint)
                .and_then(|parent| asset.limb_of_joint[parent.index()]);
            let authored_index = limb_joints.iter().position(|limb_joint| *limb_joint == joint);
            let Some((name, limb)) = authored_index.and_then(|index| ragdoll.limbs.at(index)) else {
                asset.limb_of_joint.push(limb_above);
                continue;
            };

            // A bone that hangs from no limb, such as a foot on a control rig, is joined to the nearest one.
            let parent = limb_above.or_else(|| asset.nearest_limb(joint, &rest_pose));
            let is_in_mask = mask_weights.as_ref().is_none_or(|weights| weights[joint.index()] > 0.0);
            let is_held_root = parent.is_none() && ragdoll.active.hold_root;

            let shapes =
                LimbShapes::new(limb, character, material).map_err(|message| finding_at_limb(name, message))?;
            let rest = Affine::from(rest_pose[joint.index()]);
            asset.limb_of_joint.push(Some(LimbIndex(asset.limbs.len())));
            asset.limbs.push(LimbAsset {
                name: name.to_owned(),
                settings: limb.clone(),
                joint,
                parent,
                is_motorised: is_in_mask && !is_held_root,
                shapes,
                rest_linear: rest.linear.scaled(Vec3::splat(character.scale)),
                inverse_rest_rotation: rest.to_transform().rotation.inverse(),
            });
        }
        Ok(asset)
    }

    /// Every limb, parents first. The first is the root limb.
    pub fn limbs(&self) -> &[LimbAsset] {
        &self.limbs
    }

    /// Whether two ragdolls would put the same bodies in the physics world.
    pub fn has_same_bodies(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&LimbAsset, &LimbAsset)| {
            one.is_motorised == other.is_motorised
                && one.shapes.kinematic == other.shapes.kinematic
                && one.shapes.dynamic == other.shapes.dynamic
        };
        self.limbs.len() == other.limbs.len() && self.limbs.iter().zip(&other.limbs).all(is_same)
    }

    pub(super) fn limb(&self, index: LimbIndex) -> &LimbAsset {
        &self.limbs[index.0]
    }

    /// For each joint of the skeleton, the nearest limb at or above it.
    pub(super) fn limb_of_joint(&self) -> &[Option<LimbIndex>] {
        &self.limb_of_joint
    }

    /// The limb whose bone is nearest to a joint in the rest pose.
    fn nearest_limb(&self, joint: JointId, rest_pose: &[Matrix]) -> Option<LimbIndex> {
        let origin = |joint: JointId| Vec3::from(rest_pose[joint.index()][3]);
        let distance = |limb: &LimbIndex| (origin(self.limb(*limb).joint) - origin(joint)).length();
        (0..self.limbs.len())
            .map(LimbIndex)
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }
}

/// One limb, bound to a joint of the skeleton.
#[derive(Debug)]
pub(in crate::character) struct LimbAsset {
    /// The name of its bone.
    pub name: String,
    pub settings: Limb,
    pub(super) joint: JointId,
    /// The limb that it is joined to. Only the root limb has none.
    pub(super) parent: Option<LimbIndex>,
    /// Whether it is simulated in an active ragdoll.
    pub(super) is_motorised: bool,
    pub(super) shapes: LimbShapes,
    /// The rotation and scale of its joint in the rest pose, in metres.
    rest_linear: Mat3,
    inverse_rest_rotation: Quat,
}

impl LimbAsset {
    /// Where the limb is in the world, in a pose whose joint matrices are in the model's space.
    pub fn transform_in(&self, model_to_world: Affine, joints: &[Matrix]) -> RigidTransform {
        let joint = model_to_world * Affine::from(joints[self.joint.index()]);
        RigidTransform {
            position: joint.translation,
            rotation: (joint.to_transform().rotation * self.inverse_rest_rotation).normalized(),
        }
    }

    /// The matrix of the limb's joint in the world, when the limb is at `transform`.
    pub(super) fn joint_matrix(&self, transform: RigidTransform) -> Affine {
        Affine {
            linear: Mat3::from(transform.rotation) * self.rest_linear,
            translation: transform.position,
        }
    }

    /// The centre of the limb's capsule in the world, when the limb is at `transform`.
    pub(super) fn centre(&self, transform: RigidTransform) -> Vec3 {
        let local = (Vec3::from(self.settings.start) + self.settings.end.into()) * 0.5;
        transform.transform_point(local)
    }
}

/// A limb's capsule, in the three forms that the physics world takes.
#[derive(Debug)]
pub(super) struct LimbShapes {
    pub kinematic: Blueprint,
    pub dynamic: Blueprint,
    pub query: QueryShape,
}

impl LimbShapes {
    fn new(limb: &Limb, character: &Character, material: &Material) -> Result<Self, String> {
        if Vec3::from(limb.joint.axis()).normalized().is_none() {
            return Err("its joint's axis has no direction".to_owned());
        }

        let shape = capsule_shape(limb);
        let blueprint = |kind: BodyKind| {
            let mut body = Body::default();
            body.kind = kind;
            body.shape = shape.clone();
            body.material = character.ragdoll.material.clone();
            body.mass = Some(limb.mass);
            body.angular_damping = LIMB_ANGULAR_DAMPING;
            body.layer = character.controller.layer.clone();
            body.mask = character.controller.mask.clone();
            Blueprint::new(&body, material).map_err(|finding| finding.message)
        };

        Ok(Self {
            kinematic: blueprint(BodyKind::Kinematic)?,
            dynamic: blueprint(BodyKind::Dynamic)?,
            query: QueryShape::new(&shape).map_err(|finding| finding.message)?,
        })
    }
}

/// The capsule between a limb's two ends. It is a compound of one part, since it is not centred on the bone.
fn capsule_shape(limb: &Limb) -> Shape {
    let start = Vec3::from(limb.start);
    let span = Vec3::from(limb.end) - start;

    // A capsule lies along Y. Pitch it away from there, and then yaw it round to the limb's direction.
    let direction = span.normalized().unwrap_or(Vec3::Y);
    let pitch = acos(direction.y.clamp(-1.0, 1.0));
    let yaw = atan2(direction.x, direction.z);

    let mut part = Part::default();
    part.shape = Shape::Capsule {
        radius: limb.radius,
        length: span.length(),
    };
    part.position = (span * 0.5 + start).into();
    part.rotation = [pitch, yaw, 0.0].map(f32::to_degrees);
    Shape::Compound { parts: vec![part] }
}

/// Each joint's weight in the mask of the active ragdoll, or `None` if no mask is chosen.
fn active_mask_weights(character: &Character, skeleton: &Skeleton) -> Result<Option<Vec<f32>>, Finding> {
    let name = &character.ragdoll.active.mask;
    let masks = &character.graph.masks;
    match masks.get(name) {
        Some(mask) => Ok(Some(skeleton.weigh(mask))),
        None if name.is_empty() => Ok(None),
        None => Err(Finding::new(
            ParamPath::new(["active", "mask"]),
            unknown_name("mask", name, masks.names()),
        )),
    }
}

/// Finds the first state for getting up that the graph does not have.
fn check_get_up_states(character: &Character) -> Result<(), Finding> {
    let get_up = &character.ragdoll.get_up;
    let states = &character.graph.states;
    for (field, name) in [("face_up", &get_up.face_up), ("face_down", &get_up.face_down)] {
        if !name.is_empty() && character.graph.scope().locate(name).is_none() {
            let message = unknown_name("state", name, states.names());
            return Err(Finding::new(ParamPath::new(["get_up", field]), message));
        }
    }
    Ok(())
}

fn finding_at_limb(name: &str, message: String) -> Finding {
    Finding::new(ParamPath::new(["limbs", name]), message)
}
