//! Bones that a rig lacks, and that masks, mounts, limbs, rules or root motion name.

use std::collections::{BTreeMap, BTreeSet};

use feelwright_params::{Finding, Param, Value};
use feelwright_runtime::animation::{ClipSettings, RootMotion, Skeleton};
use feelwright_runtime::{Character, Loader, Scene};
use glam::Vec3;

use super::likeness::{LIKELY, Pairing, Spelling};
use super::references::{self, Outcome, Reference};
use super::rig_history::bone_names;
use super::{Mend, MissingName, RigHistory, RigPart, Survey};
use crate::document::{ItemKind, key};
use crate::io::paths;

/// Two bones are in the same place if they are nearer than this share of the skeleton's reach. Chosen by trial.
const SAME_PLACE_SHARE: f32 = 0.01;

/// What it adds to a score that a new bone has the old one's index. It tells apart bones that are in one place.
const SAME_INDEX_SCORE: f32 = 0.4;

/// For each bone that a character lacks, the one that takes its place, if any does.
type Replacements = BTreeMap<String, Option<String>>;

impl Survey {
    /// Puts the likely bone in place of each missing one. With none, what names the bone is left out.
    pub(super) fn replace_bones(&mut self, loader: &mut Loader, history: &RigHistory) {
        let value = self.scene.to_value();
        let mut references = references::by_character(&value, RigPart::Bone);

        let mut replacements = BTreeMap::new();
        for name in self.character_names() {
            let mut references = references.remove(&name).unwrap_or_default();
            references.retain(|reference| !is_unused_root(&value, reference));
            let own = self.find_missing_bones(&name, references, loader, history);
            replacements.insert(name, own);
        }

        // Replace the names in fields.
        let changed = references::rewrite(&value, RigPart::Bone, |character, _, bone| {
            match replacements.get(character).and_then(|own| own.get(bone)) {
                Some(Some(new)) => Outcome::Replaced(new),
                Some(None) => Outcome::Dropped,
                None => Outcome::Kept,
            }
        });
        let mut value = value;
        for (path, new) in changed {
            if let Some(field) = value.get_mut(&path) {
                *field = new;
            }
        }
        if let Some(scene) = Scene::from_value(&value) {
            self.scene = scene;
        }

        // Limbs name their bones by their keys.
        for (name, own) in &replacements {
            if let Some(character) = self.scene.characters.get_mut(name) {
                rename_limbs(character, own);
            }
        }
    }

    /// Reports the bones that one character lacks, and chooses what takes their places.
    fn find_missing_bones(
        &mut self,
        name: &str,
        mut references: Vec<Reference>,
        loader: &mut Loader,
        history: &RigHistory,
    ) -> Replacements {
        let Some(character) = self.scene.characters.get(name) else {
            return Replacements::new();
        };
        let Ok(model) = loader.model(&character.model.0) else {
            return Replacements::new();
        };
        let skeleton = model.rig().skeleton();
        let file = paths::file_name(&character.model.0);

        let ragdoll = ItemKind::Ragdoll.slot_in(&ItemKind::Character.path(name));
        references.extend(character.ragdoll.limbs.names().map(|bone| Reference {
            path: ItemKind::Limb.path_in(&ragdoll, bone),
            name: bone.to_owned(),
        }));

        // Keep the first reference to each missing bone.
        let mut seen: BTreeSet<_> = bone_names(skeleton).map(str::to_owned).collect();
        references.retain(|reference| seen.insert(reference.name.clone()));
        let likely = likely_bones(&references, character, skeleton, |bone| {
            history.skeleton_with_bone(name, bone)
        });

        let mut replacements = Replacements::new();
        for Reference { path, name: bone } in &references {
            let new = likely.get(bone.as_str()).map(|new| (*new).to_owned());
            replacements.insert(bone.clone(), new.clone());
            if self.without_model.contains(name) {
                continue;
            }

            let missing = MissingName {
                part: RigPart::Bone,
                character: name.to_owned(),
                name: bone.clone(),
            };
            let lack = format!("`{file}` has no bone `{bone}`");
            match new {
                Some(new) => {
                    let message = format!("{lack}. `{new}` stands in for it");
                    self.report(path.clone(), message, Mend::Relink(missing, new));
                }
                None => {
                    let message = format!("{lack}. The scene plays without it");
                    self.report(path.clone(), message, Mend::Forget(missing));
                }
            }
        }
        replacements
    }
}

/// Whether a reference is the bone of a root motion that extracts nothing, and so is never looked up.
fn is_unused_root(scene: &Value, reference: &Reference) -> bool {
    let owner = reference.path.parent();
    owner.name() == key!(ClipSettings.root_motion)
        && scene
            .get(&owner)
            .and_then(RootMotion::from_value)
            .is_some_and(|motion| !(motion.x || motion.y || motion.z || motion.yaw))
}

/// Pairs missing bones with the skeleton's, by name and by their place in the last skeleton that had them.
fn likely_bones<'missing, 'new, 'old>(
    missing: &'missing [Reference],
    character: &Character,
    skeleton: &'new Skeleton,
    earlier_skeleton: impl Fn(&str) -> Option<&'old Skeleton>,
) -> BTreeMap<&'missing str, &'new str> {
    let spellings: Vec<_> = bone_names(skeleton).map(Spelling::new).collect();
    let places = rest_places(skeleton);
    let limbs = &character.ragdoll.limbs;

    let mut pairing = Pairing::default();
    for Reference { name: bone, .. } in missing.iter().take(Finding::MAX_REPORTED) {
        let spelling = Spelling::new(bone);
        let earlier = earlier_skeleton(bone);
        let earlier_names: BTreeSet<_> = earlier.into_iter().flat_map(bone_names).collect();
        let earlier_index = earlier.and_then(|earlier| bone_names(earlier).position(|name| name == bone));
        let earlier_place = earlier
            .zip(earlier_index)
            .map(|(earlier, index)| rest_places(earlier)[index]);

        for (index, candidate) in bone_names(skeleton).enumerate() {
            // A bone that was there beside the missing one is not that one, and no bone can have two limbs.
            let has_limb_too = limbs.get(bone).is_some() && limbs.get(candidate).is_some();
            if earlier_names.contains(candidate) || has_limb_too {
                continue;
            }

            let mut score = spelling.likeness(&spellings[index]);
            if earlier_place.is_some_and(|place| place.distance(places[index]) < SAME_PLACE_SHARE) {
                score += LIKELY;
                if earlier_index == Some(index) {
                    score += SAME_INDEX_SCORE;
                }
            }
            pairing.score(bone, candidate, score);
        }
    }
    pairing.best_pairs()
}

/// Where each joint is at rest, as a share of the furthest one's distance, so that the model's units do not matter.
fn rest_places(skeleton: &Skeleton) -> Vec<Vec3> {
    let positions: Vec<_> = skeleton
        .rest_matrices()
        .iter()
        .map(|matrix| Vec3::from(matrix[3]))
        .collect();
    let reach = positions
        .iter()
        .map(|position| position.length())
        .fold(f32::MIN_POSITIVE, f32::max);
    positions.into_iter().map(|position| position / reach).collect()
}

fn rename_limbs(character: &mut Character, replacements: &Replacements) {
    let limbs = std::mem::take(&mut character.ragdoll.limbs);
    for (bone, limb) in limbs.iter() {
        match replacements.get(bone) {
            Some(Some(new)) => character.ragdoll.limbs.insert(new, limb.clone()),
            Some(None) => {}
            None => character.ragdoll.limbs.insert(bone, limb.clone()),
        }
    }
}
