//! Walks a glTF file's scene, and makes a mesh for each primitive of each node in it.

use feelwright_animation::JointId;
use gltf::json::Root;
use gltf::json::mesh::Primitive;

use super::importer::{Importer, WORD_BYTES};
use super::materials::Materials;
use super::skeleton::node_name;
use super::skins::{self, Palette};
use super::{lookup, primitives};
use crate::model::Mesh;

/// A mesh, and the parts of the file that it came from.
pub struct ConvertedMesh<'a> {
    pub mesh: Mesh,
    pub node_index: usize,
    pub primitive: &'a Primitive,
}

/// Converts the meshes in the order of their nodes, and adds an entry to `palette` for each rigid one.
pub fn convert<'a>(
    importer: &mut Importer<'a>,
    node_joints: &[JointId],
    materials: &Materials,
    palette: &mut Palette,
) -> Result<Vec<ConvertedMesh<'a>>, String> {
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

            importer.reserve_words(name.len() / WORD_BYTES)?;
            mesh.name.clone_from(&name);
            meshes.push(ConvertedMesh {
                mesh,
                node_index,
                primitive,
            });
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
