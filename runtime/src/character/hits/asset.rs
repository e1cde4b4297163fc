//! A character's hitboxes and hurtboxes, checked against its skeleton and its graph.

use feelwright_animation::{JointId, Matrix, Skeleton};
use feelwright_math::{Affine, Vec3};
use feelwright_params::{Finding, ParamPath};
use feelwright_physics::{QueryShape, Shape};

use super::capsule::WorldCapsule;
use crate::character::settings::Character;

/// A pose can put a joint this many times as far from the origin as the rest pose puts any. Chosen by trial.
const POSE_REACH: f32 = 2.0;

/// A capsule that is bound to a joint.
#[derive(Debug)]
pub(crate) struct BoneCapsule {
    /// `None` for the character's origin.
    joint: Option<JointId>,
    ends: [Vec3; 2],
    radius: f32,
}

impl BoneCapsule {
    pub fn new(skeleton: &Skeleton, bone: &str, ends: [[f32; 3]; 2], radius: f32) -> Result<Self, String> {
        Ok(Self {
            joint: (!bone.is_empty()).then(|| skeleton.find(bone)).transpose()?,
            ends: ends.map(Vec3::from),
            radius,
        })
    }

    /// Where the capsule is, in a pose whose joint matrices are in the model's space. Its size is not scaled.
    pub fn placed(&self, model_to_world: Affine, joints: &[Matrix]) -> WorldCapsule {
        let joint_to_model = self
            .joint
            .map_or(Affine::IDENTITY, |joint| joints[joint.index()].into());
        let bone = (model_to_world * joint_to_model).to_transform();
        WorldCapsule {
            ends: self.ends.map(|end| bone.translation + bone.rotation.rotate(end)),
            radius: self.radius,
        }
    }

    /// The furthest that its surface is from its bone.
    fn extent(&self) -> f32 {
        self.ends[0].length().max(self.ends[1].length()) + self.radius
    }
}

/// One hitbox, bound to its joint.
#[derive(Debug)]
pub(crate) struct HitboxAsset {
    pub capsule: BoneCapsule,
    /// A sphere of its radius, which is swept against bodies.
    pub sphere: QueryShape,
}

/// A character's hit shapes, in the order of its settings.
#[derive(Debug)]
pub(crate) struct HitAsset {
    pub hitboxes: Vec<HitboxAsset>,
    pub hurtboxes: Vec<BoneCapsule>,
    /// No shape on which the character can be hit gets further than this from its origin.
    pub hurt_reach: f32,
}

impl HitAsset {
    /// The path of the finding starts at the character.
    pub fn new(character: &Character, skeleton: &Skeleton) -> Result<Self, Finding> {
        let at = |path: [&str; 3]| {
            let path = ParamPath::new(path);
            move |message: String| Finding::new(path, message)
        };
        let graph = &character.graph;

        let mut hitboxes = Vec::new();
        for (name, hitbox) in character.hitboxes.iter() {
            graph
                .check_window(&hitbox.window)
                .map_err(at(["hitboxes", name, "window"]))?;
            let capsule = BoneCapsule::new(skeleton, &hitbox.bone, [hitbox.start, hitbox.end], hitbox.radius);
            let sphere = QueryShape::new(&Shape::Sphere { radius: hitbox.radius });
            hitboxes.push(HitboxAsset {
                capsule: capsule.map_err(at(["hitboxes", name, "bone"]))?,
                sphere: sphere.map_err(|finding| at(["hitboxes", name, "radius"])(finding.message))?,
            });
        }

        let mut hurtboxes = Vec::new();
        for (name, hurtbox) in character.hurtboxes.iter() {
            let capsule = BoneCapsule::new(skeleton, &hurtbox.bone, [hurtbox.start, hurtbox.end], hurtbox.radius);
            hurtboxes.push(capsule.map_err(at(["hurtboxes", name, "bone"]))?);
        }

        // The other settings only name things.
        for (name, warp) in character.warps.iter() {
            graph
                .check_window(&warp.window)
                .map_err(at(["warps", name, "window"]))?;
        }
        if !character.invulnerable_in.is_empty() {
            let checked = graph.check_window(&character.invulnerable_in);
            checked.map_err(|message| Finding::new(ParamPath::new(["invulnerable_in"]), message))?;
        }
        if character.hurt_limbs && character.ragdoll.limbs.is_empty() {
            let message = "the ragdoll has no limbs to be hit on; fit some to the model";
            return Err(Finding::new(ParamPath::new(["hurt_limbs"]), message));
        }

        Ok(Self {
            hurt_reach: hurt_reach(character, skeleton, &hurtboxes),
            hitboxes,
            hurtboxes,
        })
    }
}

fn hurt_reach(character: &Character, skeleton: &Skeleton, hurtboxes: &[BoneCapsule]) -> f32 {
    let joints = skeleton.rest_matrices().into_iter();
    let furthest_joint = joints.map(|matrix| Vec3::from(matrix[3]).length()).fold(0.0, f32::max);

    let limbs = character.ragdoll.limbs.values();
    let of_limbs = limbs.map(|limb| Vec3::from(limb.start).length().max(Vec3::from(limb.end).length()) + limb.radius);
    let greatest_extent = of_limbs
        .chain(hurtboxes.iter().map(BoneCapsule::extent))
        .fold(0.0, f32::max);

    let controller = &character.controller;
    (POSE_REACH * furthest_joint * character.scale + greatest_extent).max(controller.height + 2.0 * controller.radius)
}
