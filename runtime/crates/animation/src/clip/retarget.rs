//! Retargeting: moving clips from one file's copy of a skeleton to another's, with joints matched by name.
//!
//! Rotations and scales are copied. A translation keeps the target's bone length, and its movement away from the rest
//! pose grows with the skeleton: `target rest + (translation − source rest) · size ratio`.

use std::collections::{BTreeMap, BTreeSet};

use feelwright_math::Vec3;
use feelwright_params::Named;

use super::{Channel, Clip, Interpolation, Property};
use crate::{JointId, JointRole, Rig, Skeleton};

impl Rig {
    /// Retargets this rig's clips to another skeleton, and lists the animated bones that found no match there.
    ///
    /// Bones are matched by name, and `given` overrides the match for any of them. Rotations are copied, so both
    /// skeletons must share a rest pose.
    #[doc(alias = "retarget")]
    pub fn clips_for(&self, skeleton: &Skeleton, given: &Named<String>) -> Result<(Named<Clip>, Vec<String>), String> {
        let source = self.skeleton();
        let targets = match_joints(source, skeleton, given)?;
        let size_ratio = size_ratio(source, skeleton, &targets);

        // Move each channel to its matching joint, and drop those that have none.
        let mut clips = Named::default();
        let mut unmatched = Vec::new();
        for (name, clip) in self.clips().iter() {
            let mut channels = Vec::new();
            for channel in clip.channels.iter() {
                match targets.get(channel.joint.index()) {
                    Some(&Some(target)) => {
                        let offset =
                            rest_translation(skeleton, target) - rest_translation(source, channel.joint) * size_ratio;
                        channels.push(retarget_channel(channel, target, size_ratio, offset));
                    }
                    Some(None) => unmatched.push(channel.joint),
                    // The channel's joint is not even in its own skeleton, so there is no name to report.
                    None => {}
                }
            }
            clips.insert(name, clip.with_channels(channels));
        }

        // List each bone once, in the skeleton's order.
        unmatched.sort();
        unmatched.dedup();
        let unmatched_names = unmatched.into_iter().map(|joint| source.name(joint).to_owned());
        Ok((clips, unmatched_names.collect()))
    }
}

/// Moves a channel to another joint. A translation becomes `translation * size_ratio + offset`.
fn retarget_channel(channel: &Channel, target: JointId, size_ratio: f32, offset: Vec3) -> Channel {
    let mut values: Vec<_> = channel.values().collect();

    if channel.property == Property::Translation {
        for (index, value) in values.iter_mut().enumerate() {
            // A tangent is a velocity, so it is scaled but not offset.
            let is_tangent = channel.interpolation == Interpolation::Cubic && index % 3 != 1;
            let offset = if is_tangent { Vec3::ZERO } else { offset };
            let [x, y, z, _] = *value;
            let moved = Vec3::from([x, y, z]) * size_ratio + offset;
            *value = [moved.x, moved.y, moved.z, 0.0];
        }
    }

    Channel::from_valid_keys(
        target,
        channel.property,
        channel.interpolation,
        channel.times.clone(),
        values,
    )
}

fn rest_translation(skeleton: &Skeleton, joint: JointId) -> Vec3 {
    skeleton.rest_pose().get(joint.index()).translation
}

/// How much larger the target skeleton is, by the total length of the bones that match.
fn size_ratio(source: &Skeleton, target: &Skeleton, targets: &[Option<JointId>]) -> f32 {
    let mut source_length = 0.0;
    let mut target_length = 0.0;
    for (source_joint, target_joint) in source.joints().zip(targets) {
        if let Some(target_joint) = *target_joint {
            source_length += rest_translation(source, source_joint).length();
            target_length += rest_translation(target, target_joint).length();
        }
    }

    if source_length > 0.0 && target_length > 0.0 {
        target_length / source_length
    } else {
        1.0
    }
}

/// The target joint, if any, for each source joint. It is an error for an override to name a bone that the target
/// lacks.
pub(super) fn match_joints(
    source: &Skeleton,
    target: &Skeleton,
    overrides: &Named<String>,
) -> Result<Vec<Option<JointId>>, String> {
    let mut targets_by_name: BTreeMap<String, Vec<JointId>> = BTreeMap::new();
    for (joint, name) in target.joints().zip(normalised_names(target)) {
        targets_by_name.entry(name).or_default().push(joint);
    }

    let is_mesh = |skeleton: &Skeleton, joint| skeleton.role(joint) == JointRole::Mesh;
    let mut targets = Vec::new();
    for (joint, normalised_name) in source.joints().zip(normalised_names(source)) {
        // An override comes first.
        let name = source.name(joint);
        if let Some(chosen) = overrides.get(name).filter(|chosen| !chosen.is_empty()) {
            targets.push(Some(target.find(chosen)?));
            continue;
        }

        // Otherwise a mesh goes with a mesh and a bone with a bone, and then the exact name beats the normalised one.
        let exact = target.joints().filter(|candidate| target.name(*candidate) == name);
        let similar = targets_by_name.get(&normalised_name).into_iter().flatten().copied();
        targets.push(exact.chain(similar).min_by_key(|candidate| {
            let is_unlike = is_mesh(target, *candidate) != is_mesh(source, joint);
            let is_inexact = target.name(*candidate) != name;
            (is_unlike, is_inexact, target.role(*candidate))
        }));
    }

    // A mesh gives way to a bone that has the same match.
    let bones = source.joints().filter(|joint| !is_mesh(source, *joint));
    let taken_by_bones: BTreeSet<JointId> = bones.filter_map(|joint| targets[joint.index()]).collect();
    for mesh in source.joints().filter(|joint| is_mesh(source, *joint)) {
        targets[mesh.index()].take_if(|matched| taken_by_bones.contains(matched));
    }
    Ok(targets)
}

/// Each joint's name without case, punctuation, a namespace, or a prefix that most of the skeleton shares.
fn normalised_names(skeleton: &Skeleton) -> Vec<String> {
    let mut names: Vec<_> = skeleton
        .joints()
        .map(|joint| split_words(skeleton.name(joint)))
        .collect();

    // A prefix may be several words long. A name of one word is never shortened.
    while let Some(prefix) = majority_prefix(&names) {
        for words in &mut names {
            if words.len() > 1 && words[0] == prefix {
                words.remove(0);
            }
        }
    }

    names.iter().map(|words| words.concat()).collect()
}

/// The lower-case words of a joint's name, after any namespace such as `Armature|` or `mixamorig:`.
fn split_words(name: &str) -> Vec<String> {
    let name = name.rsplit([':', '|']).next().unwrap_or_default().to_lowercase();

    // Mixamo's prefix also turns up with no separator after it.
    let name = name.strip_prefix("mixamorig").unwrap_or(&name);

    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The word, if any, that more than half of all names start with and have more words after.
fn majority_prefix(names: &[Vec<String>]) -> Option<String> {
    let mut first_words: Vec<_> = names
        .iter()
        .filter(|words| words.len() > 1)
        .map(|words| &words[0])
        .collect();
    first_words.sort();

    let majority = first_words
        .chunk_by(PartialEq::eq)
        .find(|run| 2 * run.len() > names.len())?;
    Some(majority[0].clone())
}
