//! Adding the hierarchy of nodes, and skins.

use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::{Glb, Shape};
use crate::context::MAX_NAME_BYTES;

/// A node in its rest pose.
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// The joints that meshes can be bound to.
#[derive(Default)]
pub struct Skin {
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// For each joint, the matrix from a mesh's space to the joint's.
    pub inverse_binds: Vec<Mat4>,
}

impl Glb {
    /// Sets all of the file's nodes, in this order, and a scene that shows them.
    pub fn set_nodes(&mut self, nodes: &[Node]) -> Result<(), String> {
        let mut roots = Vec::new();
        let mut children = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            match node.parent {
                Some(parent) => children[parent].push(index),
                None => roots.push(index),
            }
        }

        for (node, children) in nodes.iter().zip(children) {
            let name = &node.name;
            if name.len() > MAX_NAME_BYTES {
                return Err("a bone's name is longer than 4,096 bytes".to_owned());
            }
            if !(node.translation.is_finite() && node.rotation.is_finite() && node.scale.is_finite()) {
                return Err(format!("the file is damaged: the transform of `{name}` is not finite"));
            }

            let mut entry = json!({
                "name": name,
                "translation": node.translation.to_array(),
                "rotation": node.rotation.to_array(),
                "scale": node.scale.to_array(),
            });
            if !children.is_empty() {
                entry["children"] = json!(children);
            }
            self.push("nodes", entry);
        }

        let scene = self.push("scenes", json!({"nodes": roots}));
        self.json.insert("scene".to_owned(), json!(scene));
        Ok(())
    }

    pub fn add_skin(&mut self, skin: &Skin) -> Result<(), String> {
        let matrices = self.add_floats(bytemuck::cast_slice(&skin.inverse_binds), Shape::Mat4)?;
        self.push("skins", json!({"joints": skin.joints, "inverseBindMatrices": matrices}));
        Ok(())
    }
}
