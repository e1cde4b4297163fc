//! A character's pose modifiers, checked against its skeleton and its graph.

use std::collections::HashSet;

use feelwright_animation::{Matrix, Rig};
use feelwright_math::Vec3;
use feelwright_params::{Finding, ParamPath};

use super::bone::Bone;
use super::feet::FeetAsset;
use super::goal::{GoalSettings, OwnTarget};
use super::look_at::LookChain;
use super::settings::PoseTarget;
use super::springs::SpringBone;
use super::two_bone::TwoBoneChain;
use super::weight::check_weight_parameter;
use crate::character::hits::BoneCapsule;
use crate::character::settings::Character;

/// The joints that each modifier moves. Every list is in the order of the settings.
///
/// The look-ats and then the two-bone IKs are together called the *goals*.
#[derive(Debug, Default)]
pub(crate) struct ModifierAsset {
    /// `None` if foot IK is not enabled.
    pub(super) feet: Option<FeetAsset>,
    pub(super) looks: Vec<LookChain>,
    pub(super) limbs: Vec<TwoBoneChain>,
    /// One for each goal.
    pub(super) own_targets: Vec<Option<OwnTarget>>,
    pub(super) springs: Vec<Vec<SpringBone>>,
    pub(super) colliders: Vec<BoneCapsule>,
}

impl ModifierAsset {
    /// The path of the finding starts at the character.
    pub fn new(character: &Character, rig: &Rig) -> Result<Self, Finding> {
        check_names(character)?;
        let mut asset = Self::default();

        let foot_ik = &character.foot_ik;
        if foot_ik.enabled {
            check_weight_parameter(&character.graph, &foot_ik.weight_by).map_err(at(&["foot_ik", "weight_by"]))?;
            asset.feet = Some(FeetAsset::new(character, rig).map_err(at(&["foot_ik", "enabled"]))?);
        }

        for (name, look) in character.look_at.iter() {
            let chain = LookChain::new(character, look, rig);
            let chain = chain.map_err(|(field, message)| at(&["look_at", name, field])(message))?;
            asset.looks.push(chain);
            asset.add_goal(["look_at", name], look.into(), character, rig)?;
        }
        for (name, ik) in character.two_bone_ik.iter() {
            let chain = TwoBoneChain::authored(character, ik, rig);
            let chain = chain.map_err(|(field, message)| at(&["two_bone_ik", name, field])(message))?;
            asset.limbs.push(chain);
            asset.add_goal(["two_bone_ik", name], ik.into(), character, rig)?;
        }

        asset.add_springs(character, rig)?;
        Ok(asset)
    }

    fn add_goal(
        &mut self,
        [list, name]: [&str; 2],
        goal: GoalSettings,
        character: &Character,
        rig: &Rig,
    ) -> Result<(), Finding> {
        check_weight_parameter(&character.graph, goal.weight_by).map_err(at(&[list, name, "weight_by"]))?;
        let own_target = OwnTarget::new(goal.target, rig.skeleton()).map_err(at(&[list, name, "target"]))?;
        self.own_targets.push(own_target);
        Ok(())
    }

    fn add_springs(&mut self, character: &Character, rig: &Rig) -> Result<(), Finding> {
        let skeleton = rig.skeleton();
        let mut swinging = HashSet::new();
        for (name, chain) in character.spring_bones.iter() {
            check_weight_parameter(&character.graph, &chain.weight_by).map_err(at(&[
                "spring_bones",
                name,
                "weight_by",
            ]))?;
            let at_bone = at(&["spring_bones", name, "bone"]);
            let bones = SpringBone::chain(chain, skeleton, character.scale).map_err(&at_bone)?;
            for bone in &bones {
                if !swinging.insert(bone.joint()) {
                    let shared = skeleton.name(bone.joint());
                    return Err(at_bone(format!("`{shared}` already swings in another chain")));
                }
            }
            self.springs.push(bones);
        }

        for (name, collider) in character.spring_colliders.iter() {
            let ends = [collider.start, collider.end];
            let capsule = BoneCapsule::new(skeleton, &collider.bone, ends, collider.radius);
            self.colliders
                .push(capsule.map_err(at(&["spring_colliders", name, "bone"]))?);
        }
        Ok(())
    }

    /// Whether the character has no modifier.
    pub fn is_empty(&self) -> bool {
        self.feet.is_none() && self.own_targets.is_empty() && self.springs.is_empty()
    }

    /// Whether state that was made for this asset fits another.
    pub(super) fn has_same_joints(&self, other: &Self) -> bool {
        self.feet == other.feet && self.springs == other.springs && self.colliders.len() == other.colliders.len()
    }

    /// The bones of the modifier with a name, each as a line in model space.
    pub fn segments(&self, character: &Character, name: &str, joints: &[Matrix]) -> Vec<[Vec3; 2]> {
        if let Some(index) = character.spring_bones.position(name) {
            return self.springs[index].iter().map(|bone| bone.ends(joints)).collect();
        }

        let bones: Vec<&Bone> = if let Some(index) = character.look_at.position(name) {
            self.looks[index].bones().collect()
        } else if let Some(index) = character.two_bone_ik.position(name) {
            let limb = &self.limbs[index];
            vec![&limb.upper, &limb.lower, &limb.end]
        } else {
            Vec::new()
        };

        // The last joint is a line of no length, so that a chain of one bone still has a place.
        let next_bones = bones.iter().skip(1).chain(bones.last());
        let pairs = bones.iter().zip(next_bones);
        pairs
            .map(|(bone, next)| [bone.position(joints), next.position(joints)])
            .collect()
    }

    /// Where each foot's heel and toe touch the ground in model space, if foot IK is enabled.
    pub fn soles(&self, joints: &[Matrix]) -> Option<[[Vec3; 2]; 2]> {
        Some(self.feet.as_ref()?.soles(joints))
    }
}

impl Character {
    /// The name and the authored target of each goal: the look-ats, and then the two-bone IKs.
    pub(crate) fn pose_targets(&self) -> impl Iterator<Item = (&str, &PoseTarget)> {
        let looks = self.look_at.iter().map(|(name, look)| (name, &look.target));
        looks.chain(self.two_bone_ik.iter().map(|(name, ik)| (name, &ik.target)))
    }

    /// The index among the goals of the one with a name.
    pub(crate) fn goal_index(&self, name: &str) -> Option<usize> {
        self.pose_targets().position(|(goal, _)| goal == name)
    }
}

/// A command finds a modifier by its name alone, so no two may share one.
fn check_names(character: &Character) -> Result<(), Finding> {
    let looks = character.look_at.names().map(|name| ["look_at", name]);
    let limbs = character.two_bone_ik.names().map(|name| ["two_bone_ik", name]);
    let springs = character.spring_bones.names().map(|name| ["spring_bones", name]);

    let mut seen = HashSet::new();
    for [list, name] in looks.chain(limbs).chain(springs) {
        if !seen.insert(name) {
            let message = format!("another of the character's pose modifiers is called `{name}`; rename one");
            return Err(at(&[list, name])(message));
        }
    }
    Ok(())
}

fn at(path: &[&str]) -> impl Fn(String) -> Finding + use<> {
    let path = ParamPath::new(path);
    move |message| Finding::new(path.clone(), message)
}
