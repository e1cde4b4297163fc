//! New look-ats, two-bone IKs, spring chains and spring colliders.

use std::collections::BTreeSet;

use feelwright_runtime::CharacterView;
use feelwright_runtime::animation::{BodyPart, PoseScratch};
use feelwright_runtime::posing::{LookAt, PointTarget, PoseTarget, SpringChain, SpringCollider, TwoBoneIk};
use glam::{Quat, Vec3};

use super::NewItem;
use super::hit_items::bones_of;
use crate::document::Project;
use crate::ui::PanelContext;
use crate::util::with;

// A new target is put this far ahead of its bone, as a share of the character's height, so that it shows an effect.
const LOOK_AHEAD_SHARE: f32 = 0.6;
const REACH_AHEAD_SHARE: f32 = 0.15;

/// Where a new chain on a node with no length ends, in metres from that node.
const LONE_NODE_TIP: [f32; 3] = [0.0, 0.2, 0.0];

/// A look-at for each bone, with the head first.
pub fn look_ats(context: &PanelContext, character: &str) -> Vec<NewItem> {
    let on = |bone: &Bone| {
        let mut look = with!(LookAt {
            bone: bone.name.to_owned(),
            target: bone.target_ahead(LOOK_AHEAD_SHARE)
        });
        look.bone_count = look.bone_count.min(bone.depth + 1);
        NewItem::new(&format!("With {}", bone.name), &format!("{} look", bone.name), &look)
    };
    bones(context, character, &[BodyPart::Head]).iter().map(on).collect()
}

/// A two-bone IK for each bone that has two above it, with the hands and the feet first.
pub fn two_bone_iks(context: &PanelContext, character: &str) -> Vec<NewItem> {
    let on = |bone: &Bone| {
        let ik = with!(TwoBoneIk {
            bone: bone.name.to_owned(),
            target: bone.target_ahead(REACH_AHEAD_SHARE)
        });
        NewItem::new(&format!("With {}", bone.name), &format!("{} reach", bone.name), &ik)
    };
    let usual = [
        BodyPart::LeftHand,
        BodyPart::RightHand,
        BodyPart::LeftFoot,
        BodyPart::RightFoot,
    ];
    let bones = bones(context, character, &usual);
    bones.iter().filter(|bone| bone.depth >= 2).map(on).collect()
}

/// A chain from each bone. A lone node that moves no skin, such as a mesh, may have no length, so it gets a tip.
pub fn spring_chains(project: &Project, character: &str) -> Vec<NewItem> {
    let Some(model) = project.model(character) else {
        return Vec::new();
    };
    let skeleton = model.rig().skeleton();
    let parents = skeleton.joints().filter_map(|joint| skeleton.parent(joint));
    let limb_bones = parents.chain(model.skin_joints().iter().copied());
    let with_length: BTreeSet<_> = limb_bones.map(|joint| joint.index()).collect();

    let mut items = Vec::new();
    for joint in skeleton.joints() {
        let bone = skeleton.name(joint);
        let mut chain = with!(SpringChain { bone: bone.to_owned() });
        chain.tip = (!with_length.contains(&joint.index())).then_some(LONE_NODE_TIP);
        items.push(NewItem::new(&format!("From {bone}"), bone, &chain));
    }
    items
}

pub fn spring_colliders(project: &Project, character: &str) -> Vec<NewItem> {
    let on = |bone: &str| {
        let collider = with!(SpringCollider { bone: bone.to_owned() });
        NewItem::new(&format!("On {bone}"), bone, &collider)
    };
    bones_of(project, character).into_iter().map(on).collect()
}

/// A bone that a menu offers.
struct Bone<'a> {
    name: &'a str,
    /// How many bones are above it.
    depth: u32,
    /// Where it is in the world, and the character that it is in, if that is in the run.
    shown: Option<(Vec3, CharacterView<'a>)>,
}

impl Bone<'_> {
    /// A point ahead of the bone. A template is nowhere, so its target is left to the game.
    fn target_ahead(&self, height_share: f32) -> PoseTarget {
        let Some((position, character)) = self.shown else {
            return PoseTarget::Game;
        };
        let forward = Quat::from_rotation_y(character.facing.to_radians()) * Vec3::Z;
        let point = position + forward * height_share * character.authored.controller.height;
        let centimetres = (point * 100.0).round();
        PoseTarget::Point(with!(PointTarget {
            position: (centimetres / 100.0 + 0.0).into()
        }))
    }
}

/// Every bone of a character, starting with those that have the roles in `first`.
fn bones<'a>(context: &PanelContext<'a>, name: &str, first: &[BodyPart]) -> Vec<Bone<'a>> {
    let Some(model) = context.project.model(name) else {
        return Vec::new();
    };
    let skeleton = model.rig().skeleton();
    let humanoid = model.rig().humanoid();
    let usual: Vec<_> = first.iter().filter_map(|part| humanoid.joint(*part)).collect();
    let others = skeleton.joints().filter(|joint| !usual.contains(joint));

    let character = context.running_character(name);
    let mut scratch = PoseScratch::default();
    let pose = character.map(|character| character.joints(1.0, &mut scratch));

    let mut bones = Vec::new();
    for joint in usual.iter().copied().chain(others) {
        let matrix = pose.and_then(|pose| pose.get(joint.index()));
        let shown = character.zip(matrix).map(|(character, matrix)| {
            let model_to_world = glam::Affine3A::from_cols_array_2d(&character.placement(1.0));
            (model_to_world.transform_point3(matrix[3].into()), character)
        });
        let ancestors = std::iter::successors(skeleton.parent(joint), |above| skeleton.parent(*above));
        bones.push(Bone {
            name: skeleton.name(joint),
            depth: ancestors.count() as u32,
            shown,
        });
    }
    bones
}
