//! Converts FBX meshes, whose polygons index each attribute separately, to triangles with one index for a vertex.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::materials::{self, Materials};
use super::nodes::{self, Hierarchy};
use super::skins::{Binding, Skins};
use super::{MESHES_STAGE, morphs, textures, to_vec3};
use crate::context::{Context, LOADED_VERTEX_BYTES};
use crate::glb::{Glb, Shape};

const FACES_BETWEEN_REPORTS: usize = 4096;

/// Triangulating a polygon can take a time that grows with the square of its corners.
const MAX_POLYGON_CORNERS: u32 = 65_536;

/// What a corner of a polygon has. Corners that have all the same share a vertex.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Corner {
    /// FBX's own vertex, which has a position, skin weights and blend shape offsets.
    control_point: u32,
    normal: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
}

/// A corner's bits, by which equal corners are found.
type CornerKey = [u32; 10];

/// Converts the meshes of all the nodes, with their materials and their skins.
pub fn convert_all(context: &mut Context, glb: &mut Glb, hierarchy: &Hierarchy) -> Result<(), String> {
    let mut drawn = Vec::new();
    for (index, node) in hierarchy.nodes().iter().enumerate() {
        let Some(mesh) = node.mesh.as_deref() else { continue };
        if is_lower_detail(node) {
            context.warn("only the first level of each LOD group is kept".to_owned());
        } else if mesh.num_triangles > 0 {
            drawn.push((index, mesh));
        }
    }

    // Instances can make a small file large. The least that each needs is known before any is converted.
    let least_bytes = drawn.iter().map(|(_, mesh)| mesh.num_vertices * LOADED_VERTEX_BYTES);
    context.check_room(least_bytes.fold(0, usize::saturating_add))?;

    let mut converter = MeshConverter {
        hierarchy,
        materials: Materials::default(),
        skins: Skins::default(),
        faces_done: 0,
        face_count: drawn.iter().map(|(_, mesh)| mesh.num_faces).sum(),
        context,
        glb,
    };
    for (index, mesh) in drawn {
        converter.convert(index, mesh)?;
    }
    converter.skins.write(glb, hierarchy)
}

/// Whether a node is in a LOD group, at a level other than the first.
fn is_lower_detail(node: &ufbx::Node) -> bool {
    node.parent.as_deref().is_some_and(|parent| {
        let is_first = parent.children[0].element.typed_id == node.element.typed_id;
        parent.attrib_type == ufbx::ElementType::LodGroup && !is_first
    })
}

struct MeshConverter<'a, 'files> {
    context: &'a mut Context<'files>,
    glb: &'a mut Glb,
    hierarchy: &'a Hierarchy<'a>,
    materials: Materials,
    skins: Skins,
    faces_done: usize,
    face_count: usize,
}

impl MeshConverter<'_, '_> {
    /// Gives a node its mesh, with one primitive for each material.
    fn convert(&mut self, node_index: usize, mesh: &ufbx::Mesh) -> Result<(), String> {
        let node = self.hierarchy.nodes()[node_index];
        let name = nodes::name_of(node);
        let binding = self.skins.bind(self.context, self.hierarchy, node_index, mesh)?;
        let targets = morphs::targets_of(mesh);
        if targets.iter().any(|target| target.channel.keyframes.len() > 1) {
            let warning = format!("in mesh `{name}`, in-between blend shapes are skipped");
            self.context.warn(warning);
        }

        if !targets.iter().all(|target| target.rest_weight().is_finite()) {
            return Err(format!(
                "the file is damaged: a blend shape of `{name}` has a weight that is not finite"
            ));
        }

        let mut primitives = Vec::new();
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let material = node.materials.get(part.index as usize).map(AsRef::as_ref);
            let reader = CornerReader::new(mesh, material);
            let (corners, indices) = self.triangulate(&reader, part)?;

            let mut primitive = self.write_primitive(&reader, &corners, &indices, binding.as_ref())?;
            if let Some(material) = material {
                primitive["material"] = json!(self.materials.get_or_convert(self.context, self.glb, material));
            }
            if !targets.is_empty() {
                let control_points: Vec<_> = corners.iter().map(|corner| corner.control_point).collect();
                primitive["targets"] = morphs::write(self.context, self.glb, &targets, &control_points)?;
            }
            primitives.push(primitive);
        }

        let mut entry = json!({"name": name, "primitives": primitives});
        if !targets.is_empty() {
            let names: Vec<_> = targets.iter().map(morphs::Target::name).collect();
            entry["extras"] = json!({"targetNames": names});
            entry["weights"] = targets.iter().map(morphs::Target::rest_weight).collect();
        }

        let mesh_index = self.glb.push("meshes", entry);
        let node = &mut self.glb.list_mut("nodes")[node_index];
        node["mesh"] = json!(mesh_index);
        if let Some(binding) = binding {
            node["skin"] = json!(binding.skin);
        }
        Ok(())
    }

    /// Returns the vertices of one material's faces, and three indices for each triangle.
    fn triangulate(&mut self, reader: &CornerReader, part: &ufbx::MeshPart) -> Result<(Vec<Corner>, Vec<u32>), String> {
        let mesh = reader.mesh;
        self.context.reserve(part.num_triangles, size_of::<[u32; 3]>())?;

        let mut vertices = Vec::new();
        let mut indices = Vec::new();
        let mut known: HashMap<CornerKey, u32> = HashMap::new();
        let mut face_corners = Vec::new();
        for face in part.face_indices.iter().map(|face| mesh.faces[*face as usize]) {
            if self.faces_done.is_multiple_of(FACES_BETWEEN_REPORTS) {
                self.context
                    .report_step(MESHES_STAGE, self.faces_done, self.face_count)?;
            }
            self.faces_done += 1;
            if face.num_indices > MAX_POLYGON_CORNERS {
                return Err("a polygon has more than 65,536 corners; export it as triangles".to_owned());
            }

            let triangle_count = ufbx::triangulate_face_vec(&mut face_corners, mesh, face) as usize;
            for corner_index in &face_corners[..triangle_count * 3] {
                let corner = reader.read(*corner_index as usize);
                let next = vertices.len() as u32;
                let index = *known.entry(bytemuck::cast(corner)).or_insert(next);
                if index == next {
                    self.context.reserve(1, LOADED_VERTEX_BYTES)?;
                    vertices.push(corner);
                }
                indices.push(index);
            }
        }
        Ok((vertices, indices))
    }

    fn write_primitive(
        &mut self,
        reader: &CornerReader,
        corners: &[Corner],
        indices: &[u32],
        binding: Option<&Binding>,
    ) -> Result<Value, String> {
        let position_of = |corner: &Corner| to_vec3(reader.mesh.vertices[corner.control_point as usize]).to_array();
        let positions: Vec<_> = corners.iter().flat_map(position_of).collect();
        let normals: Vec<_> = corners.iter().flat_map(|corner| corner.normal).collect();
        let mut attributes = json!({
            "POSITION": self.glb.add_bounded_floats(&positions, Shape::Vec3)?,
            "NORMAL": self.glb.add_floats(&normals, Shape::Vec3)?,
        });

        if reader.uvs.exists {
            let uvs: Vec<_> = corners.iter().flat_map(|corner| corner.uv).collect();
            attributes["TEXCOORD_0"] = json!(self.glb.add_floats(&uvs, Shape::Vec2)?);
        }
        if reader.has_colors {
            let colors: Vec<_> = corners.iter().flat_map(|corner| corner.color).collect();
            attributes["COLOR_0"] = json!(self.glb.add_floats(&colors, Shape::Vec4)?);
        }
        if let Some(binding) = binding {
            let control_points: Vec<_> = corners.iter().map(|corner| corner.control_point).collect();
            binding.write(self.glb, &control_points, &mut attributes)?;
        }
        Ok(json!({"attributes": attributes, "indices": self.glb.add_indices(indices)}))
    }
}

/// Reads the attributes of a mesh's corners, as one material uses them.
struct CornerReader<'a> {
    mesh: &'a ufbx::Mesh,
    uvs: &'a ufbx::VertexVec2,
    /// The tiling and the offset of the material's texture, which are baked into the coordinates.
    uv_transform: Option<&'a ufbx::Matrix>,
    has_colors: bool,
}

impl<'a> CornerReader<'a> {
    fn new(mesh: &'a ufbx::Mesh, material: Option<&'a ufbx::Material>) -> Self {
        let texture = material.and_then(|material| textures::file_texture(materials::color_map(material)));
        let named_set = texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
        let transformed = texture.filter(|texture| texture.has_uv_transform);

        // glTF multiplies a texture by the vertex colours, but on a textured mesh those are usually a shader's masks.
        Self {
            mesh,
            uvs: named_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv),
            uv_transform: transformed.map(|texture| &texture.texture_to_uv),
            has_colors: mesh.vertex_color.exists && texture.is_none(),
        }
    }

    fn read(&self, index: usize) -> Corner {
        let mut corner = Corner {
            control_point: self.mesh.vertex_indices[index],
            normal: Vec3::Y.to_array(),
            uv: [0.0; 2],
            color: [1.0; 4],
        };
        if self.mesh.vertex_normal.exists {
            corner.normal = to_vec3(self.mesh.vertex_normal[index]).normalize_or(Vec3::Y).to_array();
        }

        // V runs up an image in FBX, and down it in glTF.
        if self.uvs.exists {
            let ufbx::Vec2 { x, y } = self.uvs[index];
            let stored = ufbx::Vec3 { x, y, z: 0.0 };
            let uv = self
                .uv_transform
                .map_or(stored, |matrix| ufbx::transform_position(matrix, stored));
            corner.uv = [uv.x as f32, 1.0 - uv.y as f32];
        }

        if self.has_colors {
            let ufbx::Vec4 { x, y, z, w } = self.mesh.vertex_color[index];
            corner.color = [srgb_to_linear(x), srgb_to_linear(y), srgb_to_linear(z), w as f32];
        }
        corner
    }
}

fn srgb_to_linear(channel: f64) -> f32 {
    let linear = if channel <= 0.04045 {
        channel / 12.92
    } else {
        ((channel + 0.055) / 1.055).powf(2.4)
    };
    linear.clamp(0.0, 1.0) as f32
}
