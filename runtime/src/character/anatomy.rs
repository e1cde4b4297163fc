//! A character's ragdoll, checked and made ready.

use feelwright_animation::Skeleton;
use feelwright_math::{Affine, Digest, Mat3, Quat, Transform, Vec3, acos, atan2};
use feelwright_params::{Finding, ParamPath, unknown_name};
use feelwright_physics::{Blueprint, Body, BodyKind, Material, Part, Pose, Probe, Shape};

use crate::{Character, Limb, LimbJoint};

/// A limb's body: at its bone, and turned as that is from its rest pose.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Socket {
    pub position: Vec3,
    pub rotation: Quat,
}

impl From<Pose> for Socket {
    fn from(pose: Pose) -> Self {
        Self {
            position: pose.position.into(),
            rotation: pose.rotation.into(),
        }
    }
}

impl From<Socket> for Pose {
    fn from(socket: Socket) -> Self {
        Self {
            position: socket.position.into(),
            rotation: socket.rotation.into(),
        }
    }
}

impl Socket {
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(local)
    }

    pub fn lerp(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, amount),
            rotation: self.rotation.nlerp(other.rotation, amount),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Bone {
    pub name: String,
    pub joint: usize,
    /// A place among the bones. Only the first has none.
    pub parent: Option<usize>,
    pub limb: Limb,
    /// Whether it is simulated in an active ragdoll.
    pub is_muscled: bool,
    /// Kinematic, and dynamic.
    pub blueprints: [Blueprint; 2],
    pub probe: Probe,
    /// The joint's matrix at rest, in metres and without its translation, and the inverse of its rotation.
    rest: Mat3,
    unrest: Quat,
}

impl Bone {
    /// From its joint's matrix in the world.
    pub fn socket(&self, joint: Affine) -> Socket {
        Socket {
            position: joint.translation,
            rotation: (joint.to_transform().rotation * self.unrest).normalized(),
        }
    }

    /// The other way.
    pub fn matrix(&self, Socket { position, rotation }: Socket) -> Affine {
        Affine {
            linear: Mat3::from(rotation) * self.rest,
            translation: position,
        }
    }

    pub fn centre(&self) -> Vec3 {
        (Vec3::from(self.limb.start) + self.limb.end.into()) * 0.5
    }
}

#[derive(Debug, Default)]
pub(crate) struct Anatomy {
    /// Parents first.
    pub bones: Vec<Bone>,
    /// By joint: the place of the nearest bone at or above it.
    pub owners: Vec<Option<usize>>,
}

impl Anatomy {
    /// A finding's path starts at the ragdoll.
    pub fn new(character: &Character, skeleton: &Skeleton, material: &Material) -> Result<Self, Finding> {
        let (ragdoll, rest, mut made) = (&character.ragdoll, skeleton.rest_matrices(), Self::default());
        let at_limb = |name: &str, message| Finding::new(ParamPath::new(["limbs", name]), message);
        let joints = ragdoll
            .limbs
            .names()
            .map(|name| skeleton.find(name).map_err(|cause| at_limb(name, cause)));
        let joints = joints.collect::<Result<Vec<_>, _>>()?;
        let (mask, masks) = (&ragdoll.active.mask, &character.graph.masks);
        if !mask.is_empty() && masks.get(mask).is_none() {
            return Err(Finding::new(
                ParamPath::new(["active", "mask"]),
                unknown_name("mask", mask, masks.names()),
            ));
        }
        let weights = masks.get(mask).map(|mask| skeleton.weigh(mask));
        for joint in skeleton.joints() {
            let above = skeleton.parent(joint).and_then(|parent| made.owners[parent.index()]);
            let own = joints
                .iter()
                .position(|it| *it == joint)
                .and_then(|place| ragdoll.limbs.at(place));
            made.owners.push(own.map(|_| made.bones.len()).or(above));
            let Some((name, limb)) = own else { continue };
            let (LimbJoint::Ball { axis, .. } | LimbJoint::Hinge { axis, .. }) = limb.joint;
            Vec3::from(axis)
                .normalized()
                .ok_or_else(|| at_limb(name, "its joint's axis has no direction".to_owned()))?;
            // A bone that hangs from no limb, such as a foot on a control rig, is joined to the nearest.
            let away = |place: &usize| {
                (Vec3::from(rest[made.bones[*place].joint][3]) - rest[joint.index()][3].into()).length()
            };
            let parent = above.or_else(|| (0..made.bones.len()).min_by(|one, other| away(one).total_cmp(&away(other))));
            let (matrix, shape) = (Affine::from(rest[joint.index()]), shape(limb));
            let [kinematic, dynamic] = [BodyKind::Kinematic, BodyKind::Dynamic].map(|kind| {
                let mut body = Body::default();
                (body.kind, body.shape, body.mass, body.angular_damping) = (kind, shape.clone(), Some(limb.mass), 1.0);
                (body.layer, body.mask) = (character.controller.layer.clone(), character.controller.mask.clone());
                Blueprint::new(&body, material).map_err(|it| at_limb(name, it.message))
            });
            let Transform { rotation, .. } = matrix.to_transform();
            made.bones.push(Bone {
                name: name.to_owned(),
                joint: joint.index(),
                parent,
                limb: limb.clone(),
                is_muscled: weights.as_ref().is_none_or(|it| it[joint.index()] > 0.0)
                    && (parent.is_some() || !ragdoll.active.hold_root),
                blueprints: [kinematic?, dynamic?],
                probe: Probe::new(&shape).map_err(|it| at_limb(name, it.message))?,
                rest: matrix.linear.scaled(Vec3::splat(character.scale)),
                unrest: rotation.inverse(),
            });
        }
        Ok(made)
    }
}

fn shape(limb: &Limb) -> Shape {
    let (along, mut part) = (Vec3::from(limb.end) - limb.start.into(), Part::default());
    let way = along.normalized().unwrap_or(Vec3::Y);
    part.shape = Shape::Capsule {
        radius: limb.radius,
        length: along.length(),
    };
    part.position = (along * 0.5 + limb.start.into()).into();
    part.rotation = [acos(way.y.clamp(-1.0, 1.0)), atan2(way.x, way.z), 0.0].map(f32::to_degrees);
    Shape::Compound { parts: vec![part] }
}
