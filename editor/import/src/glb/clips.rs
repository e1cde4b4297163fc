//! Adding clips.

use std::collections::HashMap;

use serde_json::json;

use super::{Glb, Shape};

/// What a channel animates.
#[derive(Clone, Copy)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// The weights of all of a mesh's morph targets.
    Weights,
}

/// The keys of one property of one node, which are interpolated linearly.
pub struct Channel {
    pub node: usize,
    pub property: Property,
    /// In seconds, and rising.
    pub times: Vec<f32>,
    /// The numbers of each key in turn.
    pub values: Vec<f32>,
}

impl Glb {
    pub fn add_clip(&mut self, name: &str, channels: &[Channel]) -> Result<(), String> {
        let mut inputs: HashMap<&[u8], usize> = HashMap::new();
        let mut samplers = Vec::new();
        let mut targets = Vec::new();
        for channel in channels {
            // Channels that have the same key times share their accessor.
            let time_bytes = bytemuck::cast_slice(&channel.times);
            let input = match inputs.get(time_bytes) {
                Some(input) => *input,
                None => self.add_bounded_floats(&channel.times, Shape::Scalar)?,
            };
            inputs.insert(time_bytes, input);

            let (path, shape) = match channel.property {
                Property::Translation => ("translation", Shape::Vec3),
                Property::Rotation => ("rotation", Shape::Vec4),
                Property::Scale => ("scale", Shape::Vec3),
                Property::Weights => ("weights", Shape::Scalar),
            };
            let output = self.add_floats(&channel.values, shape)?;
            targets.push(json!({"sampler": samplers.len(), "target": {"node": channel.node, "path": path}}));
            samplers.push(json!({"input": input, "output": output}));
        }

        let clip = json!({"name": name, "samplers": samplers, "channels": targets});
        self.push("animations", clip);
        Ok(())
    }
}
