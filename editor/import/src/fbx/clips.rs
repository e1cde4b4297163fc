//! Converts FBX takes, which are layers of Euler curves, to clips of linear keys.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::keys::Keys;
use super::nodes::Hierarchy;
use super::{CLIPS_STAGE, morphs, scene, to_quat, to_vec3};
use crate::context::{Context, MAX_NAME_BYTES};
use crate::glb::{Channel, Glb, Property};

/// What Mixamo calls the take in every file.
const MIXAMO_TAKE: &str = "mixamo.com";

/// Curves are sampled at the file's own rate, since between its frames they were never seen. It is kept in this range.
const SAMPLE_RATES: RangeInclusive<f64> = 24.0..=120.0;
/// The most samples between two keys. A longer stretch is sampled more sparsely.
const MAX_SAMPLES_BETWEEN_KEYS: usize = 256;

/// The property of a blend channel that holds its weight, from 0 to 100.
const BLEND_WEIGHT: &str = "DeformPercent";

/// What the runtime keeps for one key of a joint: a time and four numbers.
const LOADED_KEY_BYTES: usize = 20;

pub fn convert_all(
    context: &mut Context,
    glb: &mut Glb,
    scene: &ufbx::Scene,
    hierarchy: &Hierarchy,
) -> Result<(), String> {
    for (index, take) in scene.anim_stacks.into_iter().enumerate() {
        context.report_step(CLIPS_STAGE, index, scene.anim_stacks.len())?;
        let name = if take.element.name == MIXAMO_TAKE {
            context.file_stem()
        } else {
            take.element.name.to_string()
        };
        if name.len() > MAX_NAME_BYTES {
            return Err("a clip's name is longer than 4,096 bytes".to_owned());
        }

        let baked = bake(scene, take)?;
        let baked = BakedTake::new(&baked);
        let mut channels = baked.node_channels(context, hierarchy)?;
        channels.extend(baked.morph_channels(context, glb, hierarchy)?);

        // Exporters leave takes with nothing in them, such as the `Take 001` in every file of Mixamo's.
        if !channels.is_empty() {
            glb.add_clip(&name, &channels)
                .map_err(|cause| format!("in clip `{name}`, {cause}"))?;
        }
    }
    Ok(())
}

fn bake(scene: &ufbx::Scene, take: &ufbx::AnimStack) -> Result<ufbx::BakedAnimRoot, String> {
    let file_rate = scene.settings.frames_per_second;
    let options = ufbx::BakeOpts {
        temp_allocator: scene::limited_allocator(),
        result_allocator: scene::limited_allocator(),
        resample_rate: file_rate.max(*SAMPLE_RATES.start()).min(*SAMPLE_RATES.end()),
        max_keyframe_segments: MAX_SAMPLES_BETWEEN_KEYS,
        key_reduction_enabled: true,
        ..Default::default()
    };
    ufbx::bake_anim(scene, &take.anim, options).map_err(|error| scene::describe(&error))
}

/// A take's keys, and the range of the timeline that it plays.
struct BakedTake<'a> {
    baked: &'a ufbx::BakedAnim,
    /// In seconds.
    start: f64,
    duration: f32,
}

impl<'a> BakedTake<'a> {
    fn new(baked: &'a ufbx::BakedAnim) -> Self {
        // A take that states no range plays all its keys.
        let [start, end] = if baked.playback_duration > 0.0 {
            [baked.playback_time_begin, baked.playback_time_end]
        } else {
            [baked.key_time_min, baked.key_time_max]
        };
        Self {
            baked,
            start,
            duration: (end - start).max(0.0) as f32,
        }
    }

    fn clip_time(&self, timeline_time: f64) -> f32 {
        (timeline_time - self.start) as f32
    }

    fn vector_keys(&self, keys: &[ufbx::BakedVec3]) -> Option<Keys<Vec3>> {
        let keys = keys.iter().map(|key| (self.clip_time(key.time), to_vec3(key.value)));
        Keys::within(self.duration, keys.collect())
    }

    /// Exporters key everything, so what only holds its rest value is left out. A bone's rotation is the exception:
    /// the clip may be played on another skeleton, whose rest pose differs.
    fn node_channels(&self, context: &mut Context, hierarchy: &Hierarchy) -> Result<Vec<Channel>, String> {
        let mut channels = Vec::new();
        for baked in &self.baked.nodes {
            let Some(node) = hierarchy.index_of_id(baked.typed_id) else {
                continue;
            };
            let rest = hierarchy.nodes()[node].local_transform;
            let key_count = baked.translation_keys.len() + baked.rotation_keys.len() + baked.scale_keys.len();
            context.reserve(key_count, LOADED_KEY_BYTES)?;

            if let Some(keys) = self.vector_keys(&baked.translation_keys)
                && !keys.stay_at(to_vec3(rest.translation))
            {
                channels.push(keys.into_channel(node, Property::Translation));
            }

            let rotations = baked.rotation_keys.iter();
            let rotations = rotations.map(|key| (self.clip_time(key.time), to_quat(key.value)));
            if let Some(keys) = Keys::within(self.duration, rotations.collect())
                && (hierarchy.is_bone(node) || !keys.stay_at(to_quat(rest.rotation)))
            {
                channels.push(keys.into_channel(node, Property::Rotation));
            }

            if let Some(keys) = self.vector_keys(&baked.scale_keys)
                && !keys.stay_at(to_vec3(rest.scale))
            {
                channels.push(keys.into_channel(node, Property::Scale));
            }
        }
        Ok(channels)
    }

    /// FBX has a curve for each blend shape, where glTF has one channel for all the morph targets of a mesh.
    fn morph_channels(&self, context: &mut Context, glb: &Glb, hierarchy: &Hierarchy) -> Result<Vec<Channel>, String> {
        // A baked property is a vector whatever its type, and a weight is its first component.
        let mut curves = HashMap::new();
        for element in &self.baked.elements {
            let weight = element.props.iter().find(|property| property.name == BLEND_WEIGHT);
            if let Some(keys) = weight.and_then(|weight| self.vector_keys(&weight.keys)) {
                curves.insert(element.element_id, keys);
            }
        }

        let mut channels = Vec::new();
        for (node, fbx_node) in hierarchy.nodes().iter().enumerate() {
            let was_converted = glb.list("nodes")[node].get("mesh").is_some();
            let Some(mesh) = fbx_node.mesh.as_deref().filter(|_| was_converted) else {
                continue;
            };
            let targets = morphs::targets_of(mesh);
            let curve_of = |target: &morphs::Target| curves.get(&target.channel.element.element_id);

            // The channel has a key wherever any of its curves has one.
            let mut times: Vec<_> = targets.iter().filter_map(curve_of).flat_map(Keys::times).collect();
            times.sort_by(f32::total_cmp);
            times.dedup();
            if times.is_empty() {
                continue;
            }

            context.reserve(times.len().saturating_mul(targets.len()), size_of::<f32>())?;
            let mut values = Vec::new();
            for time in &times {
                values.extend(targets.iter().map(|target| match curve_of(target) {
                    Some(curve) => target.weight_at(f64::from(curve.sample(*time).x) / 100.0),
                    None => target.rest_weight(),
                }));
            }
            channels.push(Channel {
                node,
                property: Property::Weights,
                times,
                values,
            });
        }
        Ok(channels)
    }
}
