//! Converts a Biovision Hierarchy (BVH) motion capture to a skeleton with one clip.
//!
//! `lines` splits the text, `hierarchy` and `motion` parse the file's two sections, and `placement` finds the unit
//! and the vertical, which the format does not state.

mod hierarchy;
mod lines;
mod motion;
mod placement;

use feelwright_params::{Position, Problem};
use glam::{Mat4, Quat, Vec3};

use crate::context::Context;
use crate::glb::{Channel, Glb, Node, Property, Skin};
use hierarchy::{Joint, JointKind};
use lines::Lines;
use motion::Motion;
use placement::Placement;

/// What is wrong with a file, and on which line if that is known.
struct Error {
    message: String,
    line: Option<usize>,
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self { message, line: None }
    }
}

pub fn convert(context: &mut Context, bytes: &[u8]) -> Result<Glb, Problem> {
    read(context, bytes).map_err(|Error { message, line }| {
        let mut problem = Problem::in_file(context.file(), message);
        problem.position = line.map(|line| Position { line, column: 1 });
        problem
    })
}

fn read(context: &mut Context, bytes: &[u8]) -> Result<Glb, Error> {
    let text = lines::decode(bytes);
    let mut lines = Lines::new(&text);
    let joints = hierarchy::parse(&mut lines)?;
    let motion = motion::parse(context, &mut lines, &joints)?;

    let placement = Placement::find(&joints, &motion);
    if placement.is_turned() {
        context.warn("its figure stands along Z, and was turned to stand along Y".to_owned());
    }

    let mut glb = Glb::new();
    let nodes = rest_nodes(&joints, &placement);
    glb.set_nodes(&nodes)?;
    glb.add_skin(&skin_of(&joints, &nodes))?;

    // BVH does not name its motion, so the clip is named after the file.
    let channels = channels(&joints, &motion, &placement);
    if !channels.is_empty() {
        glb.add_clip(&context.file_stem(), &channels)?;
    }
    Ok(glb)
}

/// The joints with no rotation. A root that the motion places is raised or lowered to put the feet on the floor.
fn rest_nodes(joints: &[Joint], placement: &Placement) -> Vec<Node> {
    let to_node = |joint: &Joint| Node {
        name: joint.name.clone(),
        parent: joint.parent,
        translation: placement.translation(joint.offset),
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };
    let mut nodes: Vec<_> = joints.iter().map(to_node).collect();

    let heights = rest_positions(&nodes).into_iter().map(|position| position.y);
    let lowest = heights.fold(f32::MAX, f32::min);
    for (node, joint) in nodes.iter_mut().zip(joints) {
        if joint.parent.is_none() && joint.is_translated() {
            node.translation.y -= lowest;
        }
    }
    nodes
}

/// The model-space position of each node. No node is rotated, and parents come first.
fn rest_positions(nodes: &[Node]) -> Vec<Vec3> {
    let mut positions: Vec<Vec3> = Vec::new();
    for node in nodes {
        let parent_position = node.parent.map_or(Vec3::ZERO, |parent| positions[parent]);
        positions.push(parent_position + node.translation);
    }
    positions
}

/// A skin is how glTF says which nodes are bones, even if no mesh uses it.
fn skin_of(joints: &[Joint], nodes: &[Node]) -> Skin {
    let mut skin = Skin::default();
    for (index, position) in rest_positions(nodes).into_iter().enumerate() {
        if joints[index].kind == JointKind::Bone {
            skin.joints.push(index);
            skin.inverse_binds.push(Mat4::from_translation(-position));
        }
    }
    skin
}

fn channels(joints: &[Joint], motion: &Motion, placement: &Placement) -> Vec<Channel> {
    let times = motion.times();
    let mut channels = Vec::new();
    if times.is_empty() {
        return channels;
    }

    for (node, joint) in joints.iter().enumerate() {
        let mut add = |property, values| {
            let times = times.clone();
            channels.push(Channel {
                node,
                property,
                times,
                values,
            });
        };

        if joint.is_translated() {
            let translations = motion
                .frames()
                .map(|frame| placement.translation(joint.translation(frame)));
            add(
                Property::Translation,
                translations.flat_map(|it| it.to_array()).collect(),
            );
        }
        if joint.is_rotated() {
            let rotations = motion.frames().map(|frame| placement.rotation(joint.rotation(frame)));
            add(Property::Rotation, without_sign_flips(rotations));
        }
    }
    channels
}

/// A quaternion and its negative are one rotation. This picks for each key the one that is nearer to the key before.
fn without_sign_flips(rotations: impl Iterator<Item = Quat>) -> Vec<f32> {
    let mut values = Vec::new();
    let mut previous = Quat::IDENTITY;
    for rotation in rotations {
        previous = if rotation.dot(previous) < 0.0 {
            -rotation
        } else {
            rotation
        };
        values.extend(previous.to_array());
    }
    values
}
