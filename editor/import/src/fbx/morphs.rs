//! Converts FBX blend shapes to glTF morph targets.

use glam::Vec3;
use serde_json::{Value, json};

use super::to_vec3;
use crate::context::Context;
use crate::glb::{Glb, Shape};

/// A blend channel, and the shape that it reaches at its full weight.
pub struct Target<'a> {
    pub channel: &'a ufbx::BlendChannel,
    shape: &'a ufbx::BlendShape,
    /// The channel's weight at which the shape is reached, which is usually 1.
    full_weight: f64,
}

impl Target<'_> {
    pub fn name(&self) -> &str {
        &self.channel.element.name
    }

    /// The morph target's weight when the channel has some weight.
    pub fn weight_at(&self, channel_weight: f64) -> f32 {
        (channel_weight / self.full_weight) as f32
    }

    pub fn rest_weight(&self) -> f32 {
        self.weight_at(self.channel.weight)
    }

    /// The offset of each vertex, from one of the shape's sparse lists.
    fn offsets(&self, stored: &[ufbx::Vec3], control_points: &[u32]) -> Vec<f32> {
        let offset_of = |point: &u32| {
            let index = ufbx::get_blend_shape_offset_index(self.shape, *point as usize) as usize;
            let weight = self
                .shape
                .offset_weights
                .get(index)
                .map_or(1.0, |weight| *weight as f32);
            stored.get(index).map_or(Vec3::ZERO, |offset| to_vec3(*offset) * weight)
        };
        control_points
            .iter()
            .flat_map(|point| offset_of(point).to_array())
            .collect()
    }
}

/// A mesh's morph targets, in the order that the GLB has them.
pub fn targets_of(mesh: &ufbx::Mesh) -> Vec<Target<'_>> {
    let channels = mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels);
    let mut targets = Vec::new();
    for channel in channels {
        if let Some(last) = channel.keyframes.last() {
            targets.push(Target {
                channel,
                shape: &last.shape,
                full_weight: if last.target_weight > 0.0 {
                    last.target_weight
                } else {
                    1.0
                },
            });
        }
    }
    targets
}

/// Returns the `targets` of a primitive whose vertices are at these control points.
pub fn write(
    context: &mut Context,
    glb: &mut Glb,
    targets: &[Target],
    control_points: &[u32],
) -> Result<Value, String> {
    // Blender writes offsets for the normals that are all zero.
    let moves_normals = |target: &Target| {
        target
            .shape
            .normal_offsets
            .iter()
            .any(|offset| to_vec3(*offset) != Vec3::ZERO)
    };
    let has_normals = targets.iter().any(moves_normals);
    let attribute_count = targets.len() * if has_normals { 2 } else { 1 };
    context.reserve(attribute_count * control_points.len(), size_of::<Vec3>())?;

    let mut entries = Vec::new();
    for target in targets {
        let positions = target.offsets(&target.shape.position_offsets, control_points);
        let mut entry = json!({"POSITION": glb.add_bounded_floats(&positions, Shape::Vec3)?});
        if has_normals {
            let normals = target.offsets(&target.shape.normal_offsets, control_points);
            entry["NORMAL"] = json!(glb.add_floats(&normals, Shape::Vec3)?);
        }
        entries.push(entry);
    }
    Ok(Value::Array(entries))
}
