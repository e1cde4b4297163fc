//! A scene's bodies and joints, with every name checked.

use std::sync::Arc;

use feelwright_params::{Finding, Named, ParamPath, unknown_name};
use feelwright_physics::{Blueprint, Body, Joint, Mask, Material, Shape};

use crate::model::Model;
use crate::{Heap, Loader, Scene};

/// Where a body comes from.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Origin {
    /// It is one of the scene's bodies.
    Authored,
    /// It belongs to the heap at this place among the scene's.
    Heap(usize),
    /// A command added it.
    Spawned,
}

/// A body that is ready to be added.
#[derive(Clone, Debug)]
pub(crate) struct Prop {
    pub blueprint: Blueprint,
    /// What a mesh's triangles came from.
    pub model: Option<Arc<Model>>,
    pub origin: Origin,
}

fn at(field: &str, message: impl Into<String>) -> Finding {
    Finding::new(ParamPath::new([field]), message)
}

/// With no loader, a mesh is refused.
pub(crate) fn prop(scene: &Scene, body: &Body, origin: Origin, loader: Option<&mut Loader>) -> Result<Prop, Finding> {
    let plain = Material::default();
    let material = scene
        .materials
        .get(&body.material)
        .or(body.material.is_empty().then_some(&plain));
    let material = material.ok_or_else(|| {
        at(
            "material",
            unknown_name("material", &body.material, scene.materials.names()),
        )
    })?;
    let masked = if let Mask::Only { layers } | Mask::Except { layers } = &body.mask {
        &layers[..]
    } else {
        &[]
    };
    let mut layers = masked
        .iter()
        .map(|layer| ("mask", layer))
        .chain([("layer", &body.layer)]);
    if let Some((field, layer)) = layers.find(|(_, layer)| !layer.is_empty() && scene.layers.get(layer).is_none()) {
        return Err(at(field, unknown_name("layer", layer, scene.layers.names())));
    }
    let (Shape::Mesh { model, scale }, Some(loader)) = (&body.shape, loader) else {
        return Ok(Prop {
            blueprint: Blueprint::new(body, material)?,
            model: None,
            origin,
        });
    };
    if model.0.as_os_str().is_empty() {
        return Err(at("shape", "no model is chosen; pick a .glb or .gltf file"));
    }
    let (model, mesh) = loader
        .mesh(&model.0, *scale)
        .map_err(|problem| at("shape", problem.to_string()))?;
    Ok(Prop {
        blueprint: Blueprint::of_mesh(body, material, &mesh)?,
        model: Some(model),
        origin,
    })
}

/// Every body of a scene, those of its heaps last.
pub(crate) fn props(scene: &Scene, loader: &mut Loader, findings: &mut Vec<Finding>) -> Named<Prop> {
    let mut props = Named::default();
    let mut note = |list: &str, name: &str, outcome: Result<(), Finding>| {
        findings.extend(
            outcome
                .err()
                .map(|finding| finding.under(&ParamPath::new([list, name]))),
        );
    };
    for (name, body) in scene.bodies.iter() {
        note(
            "bodies",
            name,
            prop(scene, body, Origin::Authored, Some(loader)).map(|prop| props.insert(name, prop)),
        );
    }
    for (place, (name, heap)) in scene.heaps.iter().enumerate() {
        note(
            "heaps",
            name,
            add_heap(scene, (name, heap), Origin::Heap(place), loader, &mut props),
        );
    }
    let known = |field, names: &[String]| match names
        .iter()
        .find(|it| props.get(it).is_none() && scene.bodies.get(it).is_none())
    {
        Some(name) if name.is_empty() => Err(at(field, "no body is chosen; pick one")),
        Some(name) => Err(at(field, unknown_name("body", name, scene.bodies.names()))),
        None => Ok(()),
    };
    for (name, body) in scene.bodies.iter() {
        note("bodies", name, known("ignores", &body.ignores));
    }
    for (name, heap) in scene.heaps.iter() {
        note(
            "heaps",
            name,
            known("ignores", &heap.body.ignores).map_err(|it| it.under(&ParamPath::new(["body"]))),
        );
    }
    for (name, joint) in scene.joints.iter() {
        note(
            "joints",
            name,
            known("bodies", &joint.bodies).and_then(|()| check_joint(joint)),
        );
    }
    props
}

fn check_joint(joint: &Joint) -> Result<(), Finding> {
    match &joint.bodies[..] {
        [first, second] if first == second => Err(at("bodies", format!("`{first}` cannot be joined to itself"))),
        [_] | [_, _] => joint.check(),
        _ => Err(at("bodies", "a joint takes two bodies, or one to fasten to the world")),
    }
}

fn add_heap(
    scene: &Scene,
    (name, heap): (&str, &Heap),
    origin: Origin,
    loader: &mut Loader,
    props: &mut Named<Prop>,
) -> Result<(), Finding> {
    /// In a whole scene. Past it a heap is refused before its memory is asked for.
    const MOST_BODIES: usize = 1_000_000;
    if props.len() + heap.count as usize > MOST_BODIES {
        return Err(at("count", format!("a scene can have at most {MOST_BODIES} bodies")));
    }
    let in_body = |finding: Finding| match finding.path.name() {
        "shape" if !heap.shapes.is_empty() => at("shapes", finding.message),
        _ => finding.under(&ParamPath::new(["body"])),
    };
    let shapes = if heap.shapes.is_empty() {
        std::slice::from_ref(&heap.body.shape)
    } else {
        &heap.shapes
    };
    let kinds = shapes.iter().map(|shape| {
        let mut body = heap.body.clone();
        body.shape.clone_from(shape);
        prop(scene, &body, origin, Some(loader)).map_err(in_body)
    });
    let kinds = kinds.collect::<Result<Vec<_>, _>>()?;
    for ((number, position), kind) in (1..).zip(heap.positions()).zip(kinds.iter().cycle()) {
        let member = format!("{name} {number}");
        if props.get(&member).is_some() {
            return Err(at(
                "count",
                format!("its body `{member}` would have the name of another; rename one of them"),
            ));
        }
        props.insert(
            member,
            Prop {
                blueprint: kind.blueprint.moved(position).map_err(in_body)?,
                ..kind.clone()
            },
        );
    }
    Ok(())
}
