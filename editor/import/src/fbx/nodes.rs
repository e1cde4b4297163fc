//! An FBX scene's nodes, and the glTF node that each becomes.

use std::collections::HashSet;

use super::{to_quat, to_vec3};
use crate::glb::Node;

pub struct Hierarchy<'a> {
    /// Every node but the scene's root, which is only a container. A node's place here is its index in the GLB.
    nodes: Vec<&'a ufbx::Node>,
    /// That index for each of the scene's nodes.
    indices: Vec<Option<usize>>,
    /// The indices of the nodes that the file marks as bones, or that a skin uses.
    bones: HashSet<usize>,
}

impl<'a> Hierarchy<'a> {
    pub fn of(scene: &'a ufbx::Scene) -> Result<Self, String> {
        let mut hierarchy = Self {
            nodes: Vec::new(),
            indices: vec![None; scene.nodes.len()],
            bones: HashSet::new(),
        };
        for node in scene.nodes.into_iter().filter(|node| !node.is_root) {
            hierarchy.indices[node.element.typed_id as usize] = Some(hierarchy.nodes.len());
            hierarchy.nodes.push(node);
        }
        if hierarchy.nodes.is_empty() {
            return Err("it holds no meshes and no bones; export it again with them selected".to_owned());
        }

        let marked = scene.nodes.into_iter().filter(|node| node.bone.is_some());
        let clusters = scene.skin_clusters.into_iter();
        let skinned = clusters.filter_map(|cluster| cluster.bone_node.as_deref());
        hierarchy.bones = marked
            .chain(skinned)
            .filter_map(|bone| hierarchy.index_of(bone))
            .collect();
        Ok(hierarchy)
    }

    pub fn nodes(&self) -> &[&'a ufbx::Node] {
        &self.nodes
    }

    /// A node's index in the GLB. The scene's root has none.
    pub fn index_of(&self, node: &ufbx::Node) -> Option<usize> {
        self.index_of_id(node.element.typed_id)
    }

    /// The index in the GLB of the node that `ufbx` gives this number.
    pub fn index_of_id(&self, typed_id: u32) -> Option<usize> {
        self.indices[typed_id as usize]
    }

    pub fn is_bone(&self, index: usize) -> bool {
        self.bones.contains(&index)
    }

    pub fn rest_nodes(&self) -> Vec<Node> {
        let to_node = |node: &&ufbx::Node| Node {
            name: name_of(node),
            parent: node.parent.as_deref().and_then(|parent| self.index_of(parent)),
            translation: to_vec3(node.local_transform.translation),
            rotation: to_quat(node.local_transform.rotation),
            scale: to_vec3(node.local_transform.scale),
        };
        self.nodes.iter().map(to_node).collect()
    }
}

/// A node's own name. The helpers that `ufbx` adds for what glTF cannot express are named after their parents.
pub fn name_of(node: &ufbx::Node) -> String {
    match node.parent.as_deref() {
        Some(parent) if node.is_geometry_transform_helper => format!("{} geometry", parent.element.name),
        Some(parent) if node.is_scale_helper => format!("{} scale", parent.element.name),
        Some(_) | None => node.element.name.to_string(),
    }
}
