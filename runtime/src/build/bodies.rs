//! A scene's bodies and joints, checked and ready to add to a world.

use std::sync::Arc;

use feelwright_math::Persist;
use feelwright_params::{Finding, Named, ParamPath, Problem, unknown_name};
use feelwright_physics::{Blueprint, Body, Joint, Mask, Material, Shape};

use super::body_array::add_heap;
use super::{finding_at, is_full, under_item};
use crate::load::Loader;
use crate::model::Model;
use crate::scene::Scene;

/// Where a body comes from.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Persist)]
#[non_exhaustive]
pub enum Origin {
    /// The body is one of the scene's own.
    Authored,
    /// The body belongs to the heap that has this index among the scene's heaps.
    Heap(usize),
    /// A command added the body.
    Spawned,
}

/// A body that is ready to be added to a world.
#[derive(Clone, Debug, Persist)]
pub(crate) struct BodyAsset {
    pub blueprint: Blueprint,
    /// The model that the triangles of a mesh shape came from.
    pub model: Option<Arc<Model>>,
    pub origin: Origin,
}

impl BodyAsset {
    /// Builds a body that a command adds. A running world reads no files, so a mesh shape is refused.
    pub fn spawned(scene: &Scene, body: &Body) -> Result<Self, Finding> {
        Self::without_model(scene, body, Origin::Spawned)
    }

    /// Builds a body of any shape.
    pub(super) fn load(scene: &Scene, body: &Body, origin: Origin, loader: &mut Loader) -> Result<Self, Finding> {
        let Shape::Mesh { model: file, scale } = &body.shape else {
            return Self::without_model(scene, body, origin);
        };

        let material = find_material(scene, body)?;
        check_layers(scene, body)?;
        if file.0.as_os_str().is_empty() {
            return Err(finding_at("shape", "no model is chosen; pick a .glb or .gltf file"));
        }

        let at_shape = |problem: Problem| finding_at("shape", problem.to_string());
        let model = loader.model(&file.0).map_err(at_shape)?;
        let mesh = loader.collision_mesh(&file.0, *scale).map_err(at_shape)?;
        Ok(Self {
            blueprint: Blueprint::of_mesh(body, &material, &mesh)?,
            model: Some(model),
            origin,
        })
    }

    fn without_model(scene: &Scene, body: &Body, origin: Origin) -> Result<Self, Finding> {
        let material = find_material(scene, body)?;
        check_layers(scene, body)?;
        Ok(Self {
            blueprint: Blueprint::new(body, &material)?,
            model: None,
            origin,
        })
    }
}

/// Builds the scene's own bodies and then those of its heaps, and checks the joints between them.
pub(super) fn build_bodies(scene: &Scene, loader: &mut Loader, findings: &mut Vec<Finding>) -> Named<BodyAsset> {
    let mut bodies = Named::default();
    for (name, body) in scene.bodies.iter() {
        if is_full(findings) {
            return bodies;
        }
        match BodyAsset::load(scene, body, Origin::Authored, loader) {
            Ok(asset) => bodies.insert(name, asset),
            Err(finding) => findings.push(under_item("bodies", name, finding)),
        }
    }
    for (index, (name, heap)) in scene.heaps.iter().enumerate() {
        if is_full(findings) {
            return bodies;
        }
        if let Err(finding) = add_heap(&mut bodies, scene, name, heap, Origin::Heap(index), loader) {
            findings.push(under_item("heaps", name, finding));
        }
    }

    // Every body has its name by this point, so references to bodies can be checked.
    let check_names = |field, names: &[String]| check_body_names(scene, &bodies, field, names);
    for (name, body) in scene.bodies.iter() {
        if is_full(findings) {
            return bodies;
        }
        if let Err(finding) = check_names("ignores", &body.ignores) {
            findings.push(under_item("bodies", name, finding));
        }
    }
    for (name, heap) in scene.heaps.iter() {
        if is_full(findings) {
            return bodies;
        }
        if let Err(finding) = check_names("ignores", &heap.body.ignores) {
            findings.push(finding.under(&ParamPath::new(["heaps", name, "body"])));
        }
    }
    for (name, joint) in scene.joints.iter() {
        if is_full(findings) {
            return bodies;
        }
        if let Err(finding) = check_names("bodies", &joint.bodies).and_then(|()| check_joint(joint)) {
            findings.push(under_item("joints", name, finding));
        }
    }

    bodies
}

/// The names of the layers that a mask lists, whether it admits them or excludes them.
pub(super) fn listed_layers(mask: &Mask) -> &[String] {
    if let Mask::Only { layers } | Mask::Except { layers } = mask {
        layers
    } else {
        &[]
    }
}

/// The material that a body names, or the default one if it names none.
fn find_material(scene: &Scene, body: &Body) -> Result<Material, Finding> {
    match scene.materials.get(&body.material) {
        Some(material) => Ok(material.clone()),
        None if body.material.is_empty() => Ok(Material::default()),
        None => Err(finding_at(
            "material",
            unknown_name("material", &body.material, scene.materials.names()),
        )),
    }
}

fn check_layers(scene: &Scene, body: &Body) -> Result<(), Finding> {
    let check = |field: &str, layer: &str| {
        if layer.is_empty() || scene.layers.get(layer).is_some() {
            return Ok(());
        }
        Err(finding_at(field, unknown_name("layer", layer, scene.layers.names())))
    };

    for layer in listed_layers(&body.mask) {
        check("mask", layer)?;
    }
    check("layer", &body.layer)
}

fn check_body_names(scene: &Scene, built: &Named<BodyAsset>, field: &str, names: &[String]) -> Result<(), Finding> {
    // A body that failed to build has its own finding, and still counts as existing.
    let exists = |name: &str| built.get(name).is_some() || scene.bodies.get(name).is_some();
    match names.iter().find(|name| !exists(name)) {
        Some(name) if name.is_empty() => Err(finding_at(field, "no body is chosen; pick one")),
        Some(name) => Err(finding_at(field, unknown_name("body", name, scene.bodies.names()))),
        None => Ok(()),
    }
}

fn check_joint(joint: &Joint) -> Result<(), Finding> {
    match joint.bodies.as_slice() {
        [first, second] if first == second => {
            Err(finding_at("bodies", format!("`{first}` cannot be joined to itself")))
        }
        [_] | [_, _] => joint.check(),
        [] | [_, _, _, ..] => Err(finding_at(
            "bodies",
            "a joint takes two bodies, or one to fasten to the world",
        )),
    }
}
