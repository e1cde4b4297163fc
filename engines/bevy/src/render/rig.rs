//! Finding the entity that Bevy has made for each of a model's joints.
//!
//! Names need not be unique in a glTF file, so a joint is looked for only among the children of its parent's entity.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use feelwright_runtime::model::Model;

/// The entities of one instance of a model.
pub struct Rig {
    /// The root of Bevy's scene. A hot reload replaces it, and all below it.
    pub root: Entity,
    /// The entity of each joint. A node that is outside the file's scene has none.
    pub joints: Vec<Option<Entity>>,
    /// Each mesh primitive, with the name of the node that holds it.
    pub meshes: Vec<(String, Entity)>,
}

#[derive(SystemParam)]
pub struct RigFinder<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    nodes: Query<'w, 's, &'static Name, Without<Mesh3d>>,
    meshes: Query<'w, 's, (), With<Mesh3d>>,
}

impl RigFinder<'_, '_> {
    /// The root of the scene under a model's entity, once Bevy has spawned that.
    pub fn scene_root(&self, instance: Entity) -> Option<Entity> {
        self.children_of(instance).next()
    }

    pub fn find(&self, root: Entity, model: &Model) -> Rig {
        let skeleton = model.rig().skeleton();
        let mut node_indices = vec![0; skeleton.joints().len()];
        for (node_index, joint) in model.node_joints().iter().enumerate() {
            node_indices[joint.index()] = node_index;
        }

        // Parents come first. Siblings of one name are in the file's order on both sides.
        let mut joints: Vec<Option<Entity>> = Vec::new();
        let mut meshes = Vec::new();
        for joint in skeleton.joints() {
            let name = skeleton.name(joint);
            let is_same = |bevys: &Name| is_same_node(name, bevys, node_indices[joint.index()]);
            let parent = skeleton
                .parent(joint)
                .map_or(Some(root), |parent| joints[parent.index()]);
            let mut siblings = parent.into_iter().flat_map(|parent| self.children_of(parent));
            let entity =
                siblings.find(|child| self.nodes.get(*child).is_ok_and(is_same) && !joints.contains(&Some(*child)));
            joints.push(entity);

            let children = entity.into_iter().flat_map(|entity| self.children_of(entity));
            let primitives = children.filter(|child| self.meshes.contains(*child));
            meshes.extend(primitives.map(|primitive| (name.to_owned(), primitive)));
        }
        Rig { root, joints, meshes }
    }

    fn children_of(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        self.children.get(parent).into_iter().flatten().copied()
    }
}

/// A node with no name is `Node 3` to the runtime, and `GltfNode3` to Bevy. Bevy keeps a name that is empty.
fn is_same_node(ours: &str, bevys: &str, node_index: usize) -> bool {
    let is_unnamed = || ours == format!("Node {node_index}");
    ours == bevys || (is_unnamed() && (bevys.is_empty() || bevys == format!("GltfNode{node_index}")))
}
