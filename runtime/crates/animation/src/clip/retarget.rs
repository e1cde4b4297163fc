//! Clips that were made on another file's copy of a skeleton.

use feelwright_math::Vec3;
use feelwright_params::Named;

use super::{Channel, Clip, Interpolation, Property};
use crate::{JointId, Rig, Skeleton};

/// By joint: its name without case, punctuation, a namespace, or a prefix that most of the skeleton shares.
fn plain_names(skeleton: &Skeleton) -> Vec<String> {
    let words = |joint| {
        let name = skeleton
            .name(joint)
            .rsplit([':', '|'])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let name = name.strip_prefix("mixamorig").unwrap_or(&name);
        name.split(|letter: char| !letter.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let mut names: Vec<_> = skeleton.joints().map(words).collect();
    loop {
        let mut firsts: Vec<_> = names
            .iter()
            .filter(|name| name.len() > 1)
            .map(|name| name[0].clone())
            .collect();
        firsts.sort();
        let Some([prefix, ..]) = firsts.chunk_by(PartialEq::eq).find(|same| 2 * same.len() > names.len()) else {
            return names.iter().map(|name| name.concat()).collect();
        };
        names
            .iter_mut()
            .filter(|name| name.len() > 1 && name[0] == *prefix)
            .for_each(|name| _ = name.remove(0));
    }
}

impl Rig {
    /// Its clips, moving another skeleton's joints of the same names, and the animated bones that found no match.
    /// `given` names the match for any bone. Rotations are copied, so both must share a rest pose.
    pub fn clips_for(&self, skeleton: &Skeleton, given: &Named<String>) -> Result<(Named<Clip>, Vec<String>), String> {
        let (own, names) = (self.skeleton(), plain_names(skeleton));
        let matched = |(joint, plain): (JointId, String)| match given.get(own.name(joint)).filter(|it| !it.is_empty()) {
            Some(given) => skeleton.find(given).map(Some),
            None => {
                let exact = skeleton.joints().find(|it| skeleton.name(*it) == own.name(joint));
                Ok(exact.or_else(|| skeleton.joints().find(|it| names[it.index()] == plain)))
            }
        };
        let matches = own
            .joints()
            .zip(plain_names(own))
            .map(matched)
            .collect::<Result<Vec<_>, _>>()?;
        let lengths = own
            .joints()
            .zip(&matches)
            .filter_map(|(from, to)| Some([own.rest.get(from.index()), skeleton.rest.get((*to)?.index())]));
        let [theirs, ours] = lengths.fold([0.0; 2], |sums, rests| {
            [0, 1].map(|it| sums[it] + rests[it].translation.length())
        });
        let (ratio, mut unmatched) = (if theirs > 0.0 && ours > 0.0 { ours / theirs } else { 1.0 }, Vec::new());
        let mut convert = |channel: &Channel| {
            let Some(joint) = *matches.get(channel.joint.index())? else {
                unmatched.push(channel.joint);
                return None;
            };
            // Each bone keeps its own length, and how far it moves grows with the skeleton.
            let [from, to] =
                [own.rest.get(channel.joint.index()), skeleton.rest.get(joint.index())].map(|rest| rest.translation);
            let values = channel.values().enumerate().map(|(place, value @ [x, y, z, _])| {
                let is_slope = channel.interpolation == Interpolation::Cubic && place % 3 != 1;
                let moved = Vec3::from([x, y, z]) * ratio + if is_slope { Vec3::ZERO } else { to - from * ratio };
                if channel.property == Property::Translation {
                    [moved.x, moved.y, moved.z, 0.0]
                } else {
                    value
                }
            });
            Some(Channel::of_keys(
                joint,
                channel.property,
                channel.interpolation,
                channel.times.clone(),
                values.collect(),
            ))
        };
        let clips = self
            .clips()
            .iter()
            .map(|(name, clip)| (name, clip.remade(&mut convert)))
            .collect();
        unmatched.sort();
        unmatched.dedup();
        Ok((
            clips,
            unmatched.into_iter().map(|joint| own.name(joint).to_owned()).collect(),
        ))
    }
}
