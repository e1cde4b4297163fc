//! A glTF file's meshes and skins, as meshes that share one palette.

use std::ops::Range;

use feelwright_animation::{JointId, Matrix, Skin};
use feelwright_math::{Affine, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Node};

use super::container::{Import, item};
use super::nodes::affine;
use super::surfaces::Mapped;
use super::{Mesh, Vertex};

#[derive(Default)]
pub struct Meshes {
    pub meshes: Vec<Mesh>,
    pub skin: Skin,
    pub skin_joints: Vec<JointId>,
}

impl Meshes {
    fn bind(&mut self, joint: JointId, inverse_bind: Matrix) -> Result<u16, String> {
        let place = u16::try_from(self.skin.push(joint, inverse_bind))
            .ok()
            .filter(|place| *place < u16::MAX);
        place.ok_or_else(|| "it has more than 65,535 joints and rigid meshes".to_owned())
    }
}

impl<'a> Import<'a> {
    pub fn meshes(&mut self, joints: &[JointId], surfaces: &[Mapped]) -> Result<Meshes, String> {
        let mut all = Meshes::default();
        let skins = self.root.skins.iter().map(|skin| self.skin(skin, joints, &mut all));
        let skins = skins.collect::<Result<Vec<_>, _>>()?;
        all.skin_joints.sort();
        all.skin_joints.dedup();
        for (place, node) in self.shown()? {
            let Some(mesh) = node.mesh else { continue };
            let skin = node.skin.map(|skin| item(&skins, skin, "skin")).transpose()?;
            let name = node.name.clone().unwrap_or_else(|| format!("Node {place}"));
            for primitive in &item(&self.root.meshes, mesh, "mesh")?.primitives {
                let mapped = primitive
                    .material
                    .map_or(Ok(&Mapped::PLAIN), |it| item(surfaces, it, "material"))?;
                let within = |cause| format!("in mesh `{name}`, {cause}");
                let Some(mut mesh) = self.primitive(primitive, mapped).map_err(within)? else {
                    continue;
                };
                match skin.filter(|_| has(primitive, Semantic::Joints(0)).is_some()) {
                    Some(skin) => self.weigh(primitive, skin, &name, &mut mesh).map_err(within)?,
                    None => {
                        let own = all.bind(joints[place], Affine::IDENTITY.into())?;
                        mesh.vertices
                            .iter_mut()
                            .for_each(|vertex| (vertex.joints[0], vertex.weights[0]) = (own, 1.0));
                    }
                }
                all.meshes.push(mesh);
            }
        }
        Ok(all)
    }

    /// Returns its places in the palette.
    fn skin(&mut self, skin: &json::Skin, joints: &[JointId], all: &mut Meshes) -> Result<Range<u16>, String> {
        let binds = skin
            .inverse_bind_matrices
            .map(|accessor| self.read::<f32, 16>(accessor))
            .transpose()?;
        let mut places: Option<Range<u16>> = None;
        for (nth, node) in skin.joints.iter().enumerate() {
            let bind = binds.as_ref().map_or(Some(Affine::IDENTITY.into()), |binds| {
                binds.get(nth).copied().map(affine)
            });
            let bind = bind.filter(|bind: &Matrix| bind.as_flattened().iter().all(|number| number.is_finite()));
            let joint = *item(joints, *node, "node")?;
            let place = all.bind(
                joint,
                bind.ok_or("the file is damaged: a skin lacks a usable bind matrix")?,
            )?;
            places.get_or_insert(place..place).end += 1;
            all.skin_joints.push(joint);
        }
        places.ok_or_else(|| "the file is damaged: a skin has no joints".to_owned())
    }

    /// The nodes of the default scene, or of the first, or all of them.
    fn shown(&self) -> Result<Vec<(usize, &'a Node)>, String> {
        let root = self.root;
        let scene = root
            .scene
            .map(|scene| item(&root.scenes, scene, "scene"))
            .transpose()?
            .or(root.scenes.first());
        let mut shown = vec![scene.is_none(); root.nodes.len()];
        let mut waiting = scene.map(|scene| scene.nodes.clone()).unwrap_or_default();
        while let Some(index) = waiting.pop() {
            let node = item(&root.nodes, index, "node")?;
            if !std::mem::replace(&mut shown[index.value()], true) {
                waiting.extend(node.children.iter().flatten());
            }
        }
        Ok(root
            .nodes
            .iter()
            .enumerate()
            .filter(|(place, _)| shown[*place])
            .collect())
    }

    fn attribute<T: super::accessor::Number, const N: usize>(
        &mut self,
        primitive: &Primitive,
        semantic: Semantic,
        count: usize,
    ) -> Result<Option<Vec<[T; N]>>, String> {
        let elements = has(primitive, semantic)
            .map(|accessor| self.read(accessor))
            .transpose()?;
        match elements {
            Some(elements) if elements.len() < count => Err("an attribute has fewer values than vertices".to_owned()),
            elements => Ok(elements),
        }
    }

    fn primitive(&mut self, primitive: &Primitive, mapped: &Mapped) -> Result<Option<Mesh>, String> {
        let Some(positions) = self.attribute::<f32, 3>(primitive, Semantic::Positions, 0)? else {
            return Ok(None);
        };
        if !positions.as_flattened().iter().all(|number| number.is_finite()) {
            return Err("a vertex has a position that is not finite".to_owned());
        }
        let count = positions.len();
        self.spend(count * size_of::<Vertex>() / 4)?;
        let Some(indices) = self.triangles(primitive, count)? else {
            return Ok(None);
        };
        if primitive.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
            self.warn("morph targets are skipped".to_owned());
        }
        let normals = self.attribute(primitive, Semantic::Normals, count)?;
        let normals = normals.unwrap_or_else(|| smooth_normals(&positions, &indices));
        let uvs = self.attribute(primitive, Semantic::TexCoords(mapped.uv_set), count)?;
        let colors = self.attribute::<f32, 4>(primitive, Semantic::Colors(0), count)?;
        let opaque = has(primitive, Semantic::Colors(0))
            .map(|accessor| self.width(accessor))
            .transpose()?
            == Some(3);
        let vertex = |(nth, position)| {
            let [red, green, blue, alpha] = colors.as_ref().map_or([1.0; 4], |colors| colors[nth]);
            Vertex {
                position,
                normal: Vec3::from(normals[nth]).normalized().unwrap_or(Vec3::Y).into(),
                uv: mapped.map(uvs.as_ref().map_or([0.0; 2], |uvs| uvs[nth])),
                color: [red, green, blue, if opaque { 1.0 } else { alpha }],
                ..Vertex::default()
            }
        };
        let vertices = (0..count).zip(positions).map(vertex).collect();
        Ok(Some(Mesh {
            vertices,
            indices,
            surface: mapped.surface,
            skinned: false,
        }))
    }

    /// `None` when there are none.
    fn triangles(&mut self, primitive: &Primitive, count: usize) -> Result<Option<Vec<u32>>, String> {
        let mut corners = match primitive.indices {
            Some(accessor) => self.read::<u32, 1>(accessor)?.into_flattened(),
            None => (0..count as u32).collect(),
        };
        if corners.iter().any(|corner| *corner as usize >= count) {
            return Err("a triangle refers to a vertex that is not there".to_owned());
        }
        let runs = corners.windows(3).zip([true, false].into_iter().cycle());
        let triangles = match primitive.mode {
            Checked::Valid(Mode::Triangles) => {
                corners.truncate(corners.len() / 3 * 3);
                corners
            }
            Checked::Valid(Mode::TriangleStrip) => runs
                .flat_map(|(run, even)| {
                    if even {
                        [run[0], run[1], run[2]]
                    } else {
                        [run[1], run[0], run[2]]
                    }
                })
                .collect(),
            Checked::Valid(Mode::TriangleFan) => runs.flat_map(|(run, _)| [corners[0], run[1], run[2]]).collect(),
            _ => {
                self.warn("points and lines are skipped".to_owned());
                Vec::new()
            }
        };
        Ok((!triangles.is_empty()).then_some(triangles))
    }

    /// Gives each vertex its strongest influences, from all sets, adding up to 1.
    fn weigh(&mut self, primitive: &Primitive, skin: &Range<u16>, name: &str, mesh: &mut Mesh) -> Result<(), String> {
        let (count, mut sets) = (mesh.vertices.len(), Vec::new());
        while let Some(joints) = self.attribute::<u32, 4>(primitive, Semantic::Joints(sets.len() as u32), count)? {
            let weights = self.attribute::<f32, 4>(primitive, Semantic::Weights(sets.len() as u32), count)?;
            sets.push((joints, weights.ok_or("it has joints with no weights")?));
        }
        let (mut influences, mut repaired, mut cut) = (Vec::new(), 0, 0);
        for (nth, vertex) in mesh.vertices.iter_mut().enumerate() {
            let given = sets
                .iter()
                .flat_map(|(joints, weights)| joints[nth].into_iter().zip(weights[nth]));
            influences.clear();
            influences.extend(
                given.filter(|(joint, weight)| (*joint as usize) < skin.len() && (1e-12..1e12).contains(weight)),
            );
            influences.sort_by(|a, b| b.1.total_cmp(&a.1));
            repaired += usize::from((influences.iter().map(|it| it.1).sum::<f32>() - 1.0).abs() > 0.01);
            cut += usize::from(influences.len() > vertex.joints.len());
            influences.truncate(vertex.joints.len());
            if influences.is_empty() {
                influences.push((0, 1.0));
            }
            let total: f32 = influences.iter().map(|it| it.1).sum();
            for (place, (joint, weight)) in influences.iter().enumerate() {
                (vertex.joints[place], vertex.weights[place]) = (skin.start + *joint as u16, weight / total);
            }
        }
        if repaired > 0 {
            self.warn(format!(
                "in mesh `{name}`, the weights of {repaired} vertices did not add up to 1 and were repaired"
            ));
        }
        if cut > 0 {
            self.warn(format!(
                "in mesh `{name}`, {cut} vertices keep only their 8 strongest influences"
            ));
        }
        mesh.skinned = true;
        Ok(())
    }
}

fn has(primitive: &Primitive, semantic: Semantic) -> Option<json::Index<json::Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// Each is the sum of the faces around it, by area, and is not yet of length 1.
fn smooth_normals(positions: &[[f32; 3]], indices: &[u32]) -> Vec<[f32; 3]> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|corner| Vec3::from(positions[corner as usize]));
        triangle
            .iter()
            .for_each(|corner| normals[*corner as usize] += (b - a).cross(c - a));
    }
    normals.into_iter().map(Into::into).collect()
}
