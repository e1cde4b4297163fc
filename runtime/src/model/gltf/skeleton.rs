//! Converts a glTF file's node hierarchy to a skeleton, with a joint for every node.

use feelwright_animation::{JointId, JointRole, Skeleton};
use feelwright_math::Affine;
use gltf::json::animation::Property;
use gltf::json::validation::Checked;
use gltf::json::{Node, Root};

use super::{affine_part, all_finite, lookup};

/// A skeleton, and how the file's nodes map onto it.
pub struct Hierarchy {
    pub skeleton: Skeleton,
    /// The joint that each node became, in the file's order.
    pub node_joints: Vec<JointId>,
}

/// A node that the walk has found, but has not yet made into a joint.
struct PendingNode {
    index: usize,
    parent: Option<JointId>,
}

/// A node's transform in its parent's space.
struct LocalTransform {
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

impl LocalTransform {
    /// Reads a node's transform, which glTF gives either as a matrix or in three parts.
    fn of(node: &Node) -> Self {
        match node.matrix {
            Some(matrix) => {
                let decomposed = Affine::from(affine_part(matrix)).to_transform();
                Self {
                    translation: decomposed.translation.into(),
                    rotation: decomposed.rotation.into(),
                    scale: decomposed.scale.into(),
                }
            }
            None => Self {
                translation: node.translation.unwrap_or_default(),
                rotation: node.rotation.unwrap_or_default().0,
                scale: node.scale.unwrap_or([1.0; 3]),
            },
        }
    }

    fn is_finite(&self) -> bool {
        all_finite(&self.translation) && all_finite(&self.rotation) && all_finite(&self.scale)
    }
}

pub fn convert(root: &Root) -> Result<Hierarchy, String> {
    let nodes = &root.nodes;
    let roles = node_roles(root);
    let mut skeleton = Skeleton::default();
    let mut node_joints = vec![None; nodes.len()];

    // Walk depth first, because a skeleton needs parents before their children. The stack is explicit, so that a deep
    // hierarchy cannot overflow the thread's. Siblings are pushed in reverse, to come off in the file's order.
    let roots = root_nodes(nodes)?.into_iter().rev();
    let mut stack: Vec<_> = roots.map(|index| PendingNode { index, parent: None }).collect();
    while let Some(PendingNode { index, parent }) = stack.pop() {
        let node = &nodes[index];
        let local = LocalTransform::of(node);
        if !local.is_finite() {
            return Err(format!(
                "the file is damaged: node {index} has a transform that is not finite"
            ));
        }

        let name = node_name(node, index);
        let joint = skeleton.push(name, parent, local.translation, local.rotation, local.scale);
        skeleton.set_role(joint, roles[index]);
        node_joints[index] = Some(joint);
        for child in node.children.iter().flatten().rev() {
            stack.push(PendingNode {
                index: child.value(),
                parent: Some(joint),
            });
        }
    }

    // A node that the walk never reached has no root above it, so its ancestors form a cycle.
    let node_joints: Option<Vec<_>> = node_joints.into_iter().collect();
    let node_joints = node_joints.ok_or("the file is damaged: some of its nodes are their own ancestors")?;
    Ok(Hierarchy { skeleton, node_joints })
}

/// A node's own name, or else a name made from its index.
pub fn node_name(node: &Node, index: usize) -> String {
    match &node.name {
        Some(name) if !name.is_empty() => name.clone(),
        Some(_) | None => format!("Node {index}"),
    }
}

/// What each node stands for. The bones are the skins' joints or, in a file with no skin, the nodes that clips move.
fn node_roles(root: &Root) -> Vec<JointRole> {
    let role_unless_bone = |node: &Node| match node.mesh {
        Some(_) => JointRole::Mesh,
        None => JointRole::Helper,
    };
    let mut roles: Vec<_> = root.nodes.iter().map(role_unless_bone).collect();

    let mut bones: Vec<_> = root.skins.iter().flat_map(|skin| &skin.joints).collect();
    if bones.is_empty() {
        let channels = root.animations.iter().flat_map(|animation| &animation.channels);
        let moves = channels.filter(|channel| channel.target.path != Checked::Valid(Property::MorphTargetWeights));
        bones.extend(moves.map(|channel| &channel.target.node));
    }

    // An index that is out of range is reported when its skin or its clip is converted.
    for bone in bones {
        if let Some(role) = roles.get_mut(bone.value()) {
            *role = JointRole::Bone;
        }
    }
    roles
}

/// Finds the nodes that have no parent, and checks that every child exists and has only one parent.
fn root_nodes(nodes: &[Node]) -> Result<Vec<usize>, String> {
    let mut has_parent = vec![false; nodes.len()];
    for child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        if *lookup(&has_parent, *child, "node")? {
            return Err(format!("the file is damaged: node {} has two parents", child.value()));
        }
        has_parent[child.value()] = true;
    }
    Ok((0..nodes.len()).filter(|index| !has_parent[*index]).collect())
}
