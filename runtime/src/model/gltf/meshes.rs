//! Walks a glTF file's scene, and makes a mesh for each primitive of each node in it.

use feelwright_animation::JointId;
use gltf::json::Root;

use super::importer::Importer;
use super::materials::Materials;
use super::skeleton::node_name;
use super::skins::{self, Palette};
use super::{lookup, primitives};
use crate::model::Mesh;

/// Converts the meshes, and adds an entry to `palette` for each rigid one.
pub fn convert(
    importer: &mut Importer,
    node_joints: &[JointId],
    materials: &Materials,
    palette: &mut Palette,
) -> Result<Vec<Mesh>, String> {
    let root = importer.root();
    let mut meshes = Vec::new();
    for node_index in nodes_in_scene(root)? {
        let node = &root.nodes[node_index];
        let Some(mesh_index) = node.mesh else { continue };
        let skin_entries = node.skin.map(|skin| palette.entries_of(skin)).transpose()?;
        let name = node_name(node, node_index);
        let in_this_mesh = |cause| format!("in mesh `{name}`, {cause}");

        for primitive in &lookup(&root.meshes, mesh_index, "mesh")?.primitives {
            let material = materials.get(primitive.material)?;
            let Some(mut mesh) = primitives::convert(importer, primitive, material).map_err(in_this_mesh)? else {
                continue;
            };

            // A primitive with no joints of its own is rigid, even on a node that has a skin.
            if let Some(entries) = &skin_entries
                && skins::has_joints(primitive)
            {
                skins::bind_skinned(importer, primitive, entries, &name, &mut mesh).map_err(in_this_mesh)?;
            } else {
                palette.bind_rigid(node_joints[node_index], &mut mesh)?;
            }
            meshes.push(mesh);
        }
    }
    Ok(meshes)
}

/// The indices, in order, of the nodes to draw. They are those of the default scene, or else of the first scene. In a
/// file with no scene, every node is drawn.
fn nodes_in_scene(root: &Root) -> Result<Vec<usize>, String> {
    let scene = match root.scene {
        Some(index) => Some(lookup(&root.scenes, index, "scene")?),
        None => root.scenes.first(),
    };
    let all_nodes = 0..root.nodes.len();
    let Some(scene) = scene else {
        return Ok(all_nodes.collect());
    };

    let mut in_scene = vec![false; root.nodes.len()];
    let mut stack = scene.nodes.clone();
    while let Some(index) = stack.pop() {
        let node = lookup(&root.nodes, index, "node")?;
        if !in_scene[index.value()] {
            in_scene[index.value()] = true;
            stack.extend(node.children.iter().flatten());
        }
    }
    Ok(all_nodes.filter(|index| in_scene[*index]).collect())
}
