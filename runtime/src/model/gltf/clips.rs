//! Converts a glTF file's animations to clips.

use feelwright_animation::{Channel, Clip, Interpolation, JointId, Property};
use feelwright_params::Named;
use gltf::json::validation::Checked;
use gltf::json::{Animation, animation};

use super::importer::Importer;
use super::{accessor, lookup};

/// `dropped_channels` has, for each animation, the samplers of the channels that the container left out.
pub fn convert(
    importer: &mut Importer,
    node_joints: &[JointId],
    dropped_channels: &[Vec<usize>],
) -> Result<Named<Clip>, String> {
    let mut clips = Named::default();
    for (index, animation) in importer.root().animations.iter().enumerate() {
        let name = unique_name(animation, index, &clips);
        let mut channels = Vec::new();
        let mut skipped_samplers = dropped_channels.get(index).cloned().unwrap_or_default();
        for channel in &animation.channels {
            let converted = convert_channel(importer, animation, channel, node_joints)
                .map_err(|cause| format!("in clip `{name}`, {cause}"))?;
            match converted {
                Some(converted) => channels.push(converted),
                None => skipped_samplers.push(channel.sampler.value()),
            }
        }

        // A channel that moves no joint still counts towards the clip's duration.
        let skipped_end = last_key_time(importer, animation, &skipped_samplers);
        clips.insert(&name, Clip::new(channels).lasting_at_least(skipped_end));
    }
    Ok(clips)
}

/// The time of the last key of some of an animation's samplers. They play nothing, so a damaged one is passed over.
fn last_key_time(importer: &mut Importer, animation: &Animation, samplers: &[usize]) -> f32 {
    let samplers = samplers.iter().filter_map(|index| animation.samplers.get(*index));
    let mut inputs: Vec<_> = samplers.map(|sampler| sampler.input).collect();
    inputs.sort_by_key(|input| input.value());
    inputs.dedup_by_key(|input| input.value());

    let mut last = 0.0_f32;
    for input in inputs {
        let times = accessor::read::<f32, 1>(importer, input).unwrap_or_default();
        let finite_times = times.into_iter().flatten().filter(|time| time.is_finite());
        last = finite_times.fold(last, f32::max);
    }
    last
}

/// Presets refer to clips by name, but glTF lets a name be missing or repeated. The index makes it unique.
fn unique_name(animation: &Animation, index: usize, earlier_clips: &Named<Clip>) -> String {
    let mut name = match &animation.name {
        Some(name) if !name.is_empty() => name.clone(),
        Some(_) | None => format!("Clip {index}"),
    };
    while earlier_clips.get(&name).is_some() {
        name = format!("{name} {index}");
    }
    name
}

/// Returns `None` for a channel that animates anything but a node's transform.
fn convert_channel(
    importer: &mut Importer,
    animation: &Animation,
    channel: &animation::Channel,
    node_joints: &[JointId],
) -> Result<Option<Channel>, String> {
    let joint = *lookup(node_joints, channel.target.node, "node")?;
    let sampler = lookup(&animation.samplers, channel.sampler, "sampler")?;

    let property = match channel.target.path {
        Checked::Valid(animation::Property::Translation) => Property::Translation,
        Checked::Valid(animation::Property::Rotation) => Property::Rotation,
        Checked::Valid(animation::Property::Scale) => Property::Scale,
        // `morphs.rs` converts these.
        Checked::Valid(animation::Property::MorphTargetWeights) => return Ok(None),
        Checked::Invalid => {
            importer.warn("channels that animate an unknown property are skipped".to_owned());
            return Ok(None);
        }
    };
    let interpolation = interpolation_of(sampler)?;

    // A sampler's input is the time of each keyframe, and its output is the values.
    let times = accessor::read::<f32, 1>(importer, sampler.input)?.into_flattened();
    let values = accessor::read(importer, sampler.output)?;
    match Channel::new(joint, property, interpolation, times, values) {
        Ok(channel) => Ok(Some(channel)),
        Err(cause) => Err(format!("a channel is damaged: {cause}")),
    }
}

pub fn interpolation_of(sampler: &animation::Sampler) -> Result<Interpolation, String> {
    match sampler.interpolation {
        Checked::Valid(animation::Interpolation::Step) => Ok(Interpolation::Step),
        Checked::Valid(animation::Interpolation::Linear) => Ok(Interpolation::Linear),
        Checked::Valid(animation::Interpolation::CubicSpline) => Ok(Interpolation::Cubic),
        Checked::Invalid => Err("a channel has an unknown interpolation".to_owned()),
    }
}
