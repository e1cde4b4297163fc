//! A glTF file's nodes and animations, as a skeleton and clips.

use feelwright_animation::{Channel, Clip, Interpolation, JointId, Matrix, Property, Skeleton};
use feelwright_math::Affine;
use feelwright_params::Named;
use gltf::json::validation::Checked;
use gltf::json::{Animation, animation};

use super::container::{Import, item};

/// A 4 × 4 matrix by columns, without its last row.
pub fn affine(matrix: [f32; 16]) -> Matrix {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[column * 4 + row]))
}

impl Import<'_> {
    /// Also returns the joint that each node became.
    pub fn skeleton(&mut self) -> Result<(Skeleton, Vec<JointId>), String> {
        let nodes = &self.root.nodes;
        let mut has_parent = vec![false; nodes.len()];
        for child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            item(nodes, *child, "node")?;
            if std::mem::replace(&mut has_parent[child.value()], true) {
                return Err(format!("the file is damaged: node {} has two parents", child.value()));
            }
        }
        let (mut skeleton, mut joints) = (Skeleton::default(), vec![None; nodes.len()]);
        let mut waiting: Vec<_> = (0..nodes.len())
            .rev()
            .filter(|it| !has_parent[*it])
            .map(|root| (root, None))
            .collect();
        while let Some((place, parent)) = waiting.pop() {
            let node = &nodes[place];
            let (translation, rotation, scale) = match node.matrix {
                Some(matrix) => {
                    let parts = Affine::from(affine(matrix)).to_transform();
                    (parts.translation.into(), parts.rotation.into(), parts.scale.into())
                }
                None => {
                    let rotation = node.rotation.unwrap_or_default().0;
                    (
                        node.translation.unwrap_or_default(),
                        rotation,
                        node.scale.unwrap_or([1.0; 3]),
                    )
                }
            };
            if !translation
                .iter()
                .chain(&rotation)
                .chain(&scale)
                .all(|number: &f32| number.is_finite())
            {
                return Err(format!(
                    "the file is damaged: node {place} has a transform that is not finite"
                ));
            }
            let name = node.name.clone().unwrap_or_else(|| format!("Node {place}"));
            joints[place] = Some(skeleton.push(name, parent, translation, rotation, scale));
            waiting.extend(
                node.children
                    .iter()
                    .flatten()
                    .rev()
                    .map(|child| (child.value(), joints[place])),
            );
        }
        let joints = joints.into_iter().collect::<Option<_>>();
        Ok((
            skeleton,
            joints.ok_or("the file is damaged: some of its nodes are their own ancestors")?,
        ))
    }

    pub fn clips(&mut self, joints: &[JointId]) -> Result<Named<Clip>, String> {
        let mut clips = Named::default();
        for (place, animation) in self.root.animations.iter().enumerate() {
            let given = animation.name.clone().filter(|name| !name.is_empty());
            let mut name = given.unwrap_or_else(|| format!("Clip {place}"));
            while clips.get(&name).is_some() {
                name = format!("{name} {place}");
            }
            let channels = animation
                .channels
                .iter()
                .map(|channel| self.channel(animation, channel, joints));
            let channels = channels.filter_map(Result::transpose).collect::<Result<_, _>>();
            clips.insert(
                &name,
                Clip::new(channels.map_err(|cause| format!("in clip `{name}`, {cause}"))?),
            );
        }
        Ok(clips)
    }

    fn channel(
        &mut self,
        animation: &Animation,
        channel: &animation::Channel,
        joints: &[JointId],
    ) -> Result<Option<Channel>, String> {
        let joint = *item(joints, channel.target.node, "node")?;
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let property = match channel.target.path {
            Checked::Valid(animation::Property::Translation) => Property::Translation,
            Checked::Valid(animation::Property::Rotation) => Property::Rotation,
            Checked::Valid(animation::Property::Scale) => Property::Scale,
            Checked::Valid(animation::Property::MorphTargetWeights) => {
                self.warn("channels that animate morph targets are skipped".to_owned());
                return Ok(None);
            }
            Checked::Invalid => {
                self.warn("channels that animate an unknown property are skipped".to_owned());
                return Ok(None);
            }
        };
        let interpolation = match sampler.interpolation {
            Checked::Valid(animation::Interpolation::Step) => Interpolation::Step,
            Checked::Valid(animation::Interpolation::Linear) => Interpolation::Linear,
            Checked::Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
            Checked::Invalid => return Err("a channel has an unknown interpolation".to_owned()),
        };
        let (times, values) = (
            self.read::<f32, 1>(sampler.input)?.into_flattened(),
            self.read(sampler.output)?,
        );
        let channel = Channel::new(joint, property, interpolation, times, values);
        channel
            .map(Some)
            .map_err(|cause| format!("a channel is damaged: {cause}"))
    }
}
