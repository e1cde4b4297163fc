//! The channels of a clip that animate morph targets.
//!
//! A channel knows its targets by name, so it means the same on any skeleton. [`Rig::new`] matches those names to the
//! targets of the rig's skeleton, once, and sampling then goes by index.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use feelwright_params::Named;

use super::{Channel, Clip, Interpolation, Property};
use crate::{JointId, Pose, Rig, Skeleton};

/// The number of weights that one [`Channel`] holds, as the components of its values.
const WEIGHTS_PER_GROUP: usize = 4;

/// The keyframes of the weights of one mesh's morph targets.
#[derive(Clone, Debug)]
pub struct MorphChannel {
    /// The joint that holds the mesh, in the skeleton that the channel was made for.
    joint: JointId,
    mesh: Arc<str>,
    targets: Arc<[String]>,
    /// The weights, four targets at a time. Each group is stored as a scale, which is interpolated by component.
    groups: Vec<Channel>,
}

impl MorphChannel {
    /// Makes a channel for the mesh of a name, which `joint` holds. `weights` has a weight for each of `targets` at the
    /// first key, then the same for the next key. The error says what is wrong with the keys.
    pub fn new(
        joint: JointId,
        mesh: Arc<str>,
        targets: Arc<[String]>,
        interpolation: Interpolation,
        times: &[f32],
        weights: &[f32],
    ) -> Result<Self, String> {
        if targets.is_empty() || !weights.len().is_multiple_of(targets.len()) {
            return Err(format!(
                "its {} weights cannot be shared among {} morph targets",
                weights.len(),
                targets.len()
            ));
        }

        let mut groups = Vec::new();
        for first_target in (0..targets.len()).step_by(WEIGHTS_PER_GROUP) {
            // The last group is padded with zeros.
            let group_of = |row: &[f32]| std::array::from_fn(|lane| row.get(first_target + lane).map_or(0.0, |w| *w));
            let values = weights.chunks(targets.len()).map(group_of).collect();
            groups.push(Channel::new(
                joint,
                Property::Scale,
                interpolation,
                times.to_vec(),
                values,
            )?);
        }

        Ok(Self {
            joint,
            mesh,
            targets,
            groups,
        })
    }
}

/// A clip's morph channels, and the targets of a skeleton that they drive.
#[derive(Debug)]
pub(super) struct MorphTracks {
    channels: Arc<[MorphChannel]>,
    /// Sorted, so that the bindings of one group of weights are neighbours.
    bindings: Vec<Binding>,
}

/// Says that one weight of a channel drives one of the skeleton's morph targets.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct Binding {
    channel: usize,
    /// An index into that channel's targets.
    weight: usize,
    /// An index into the skeleton's targets.
    target: usize,
}

impl Binding {
    fn group(&self) -> usize {
        self.weight / WEIGHTS_PER_GROUP
    }
}

/// How well a channel's mesh matches the mesh of a target that has the right name. The least is the best.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum MeshMatch {
    SameNode,
    SameName,
    OtherMesh,
}

impl MeshMatch {
    fn between(channel: &MorphChannel, skeleton: &Skeleton, target: usize) -> Self {
        let joint = skeleton.morph_targets()[target].joint;
        if skeleton.name(joint) != &*channel.mesh {
            Self::OtherMesh
        } else if joint == channel.joint {
            Self::SameNode
        } else {
            Self::SameName
        }
    }
}

/// The indices of a skeleton's morph targets, by name.
type TargetsByName<'a> = BTreeMap<&'a str, Vec<usize>>;

impl MorphTracks {
    /// Writes the weights that the channels animate into a pose, at a time in seconds.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        let is_same_group =
            |one: &Binding, other: &Binding| one.channel == other.channel && one.group() == other.group();
        for bindings in self.bindings.chunk_by(is_same_group) {
            let first = bindings[0];
            let weights = self.channels[first.channel].groups[first.group()].sample(time);
            for binding in bindings {
                pose.set_morph_weight(binding.target, weights[binding.weight % WEIGHTS_PER_GROUP]);
            }
        }
    }

    /// The same channels, driving the targets of a skeleton.
    fn bound_to(&self, skeleton: &Skeleton, targets_by_name: &TargetsByName) -> Self {
        let mut drivers: BTreeMap<usize, (MeshMatch, Binding)> = BTreeMap::new();
        for (channel_index, channel) in self.channels.iter().enumerate() {
            for (weight, name) in channel.targets.iter().enumerate() {
                // A weight drives those of its namesakes whose meshes match its own best.
                let namesakes = targets_by_name.get(name.as_str()).into_iter().flatten().copied();
                let match_of = |target| MeshMatch::between(channel, skeleton, target);
                let Some(best) = namesakes.clone().map(match_of).min() else {
                    continue;
                };

                // A target that several weights would drive takes the best match, or else the first.
                for target in namesakes.filter(|target| match_of(*target) == best) {
                    let binding = Binding {
                        channel: channel_index,
                        weight,
                        target,
                    };
                    if drivers.get(&target).is_none_or(|(earlier, _)| best < *earlier) {
                        drivers.insert(target, (best, binding));
                    }
                }
            }
        }

        let mut bindings: Vec<_> = drivers.into_values().map(|(_, binding)| binding).collect();
        bindings.sort();
        Self {
            channels: Arc::clone(&self.channels),
            bindings,
        }
    }
}

/// Matches the morph channels of every clip to a skeleton's targets.
pub(crate) fn bind_morph_channels(clips: &mut Named<Clip>, skeleton: &Skeleton) {
    let mut targets_by_name = TargetsByName::new();
    for (index, target) in skeleton.morph_targets().iter().enumerate() {
        targets_by_name.entry(&target.name).or_default().push(index);
    }

    let with_morphs = clips.iter().filter(|(_, clip)| clip.morphs.is_some());
    let names: Vec<_> = with_morphs.map(|(name, _)| name.to_owned()).collect();
    for name in names {
        if let Some(tracks) = clips.get_mut(&name).and_then(|clip| clip.morphs.as_mut()) {
            *tracks = Arc::new(tracks.bound_to(skeleton, &targets_by_name));
        }
    }
}

impl Clip {
    /// The same clip with these morph channels, lasting at least until their last key. They play once the clip is
    /// part of a [`Rig`].
    pub fn with_morph_channels(self, channels: Vec<MorphChannel>) -> Self {
        let groups = channels.iter().flat_map(|channel| &channel.groups);
        let last_key_times = groups.filter_map(|group| group.times.last().copied());
        let duration = last_key_times.fold(self.duration, f32::max);

        let morphs = (!channels.is_empty()).then(|| {
            Arc::new(MorphTracks {
                channels: channels.into(),
                bindings: Vec::new(),
            })
        });
        Self {
            morphs,
            duration,
            ..self
        }
    }

    pub(crate) fn has_morph_channels(&self) -> bool {
        self.morphs.is_some()
    }
}

impl Rig {
    /// The names of the morph targets that the rig's clips animate and that another skeleton lacks, sorted.
    #[doc(hidden)]
    pub fn morph_targets_missing_from(&self, skeleton: &Skeleton) -> Vec<&str> {
        let tracks = self.clips().values().filter_map(|clip| clip.morphs.as_deref());
        let channels = tracks.flat_map(|tracks| tracks.channels.iter());
        let animated = channels.flat_map(|channel| channel.targets.iter());

        let mut unmatched: BTreeSet<_> = animated.map(String::as_str).collect();
        for target in skeleton.morph_targets() {
            unmatched.remove(target.name.as_str());
        }
        unmatched.into_iter().collect()
    }
}
