//! Makes a VRM avatar, which is a GLB with extensions, into an ordinary model.

use serde_json::{Value, json};

use super::{forget_extensions, items, items_mut};
use crate::context::Context;
use crate::glb::{Glb, set_extra, whole_number};

const VRM_0: &str = "VRM";
const VRM_1: &str = "VRMC_vrm";

/// Half a turn about the vertical, as a quaternion.
const HALF_TURN: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

/// Whether an extension is part of VRM.
pub fn is_extension(name: &str) -> bool {
    name == VRM_0 || name.starts_with("VRMC_")
}

/// Does nothing to a file that is not a VRM.
pub fn make_plain(context: &mut Context, glb: &mut Glb) {
    let extension = |name: &str| glb.json.get("extensions")?.get(name);
    let is_version_0 = extension(VRM_1).is_none();
    let Some(avatar) = extension(VRM_1).or(extension(VRM_0)) else {
        return;
    };

    // An avatar's author and licence stay with it.
    let meta = avatar["meta"].clone();
    glb.set_asset_extra("vrm_meta", meta);
    context.warn("the avatar's toon shading, expression presets, spring bones and constraints are skipped".to_owned());

    if is_version_0 {
        turn_round(glb);
        for mesh in glb.list_mut("meshes") {
            mend_morph_targets(mesh);
        }
    }

    let mut root = Value::Object(std::mem::take(&mut glb.json));
    remove_extensions(&mut root);
    if let Value::Object(json) = root {
        glb.json = json;
    }
    forget_extensions(glb, is_extension);
}

/// A VRM 0.x avatar faces -Z. This puts it under a node that makes it face +Z, as in VRM 1.0 and glTF.
fn turn_round(glb: &mut Glb) {
    let scene = glb.json.get("scene").and_then(whole_number).unwrap_or(0);
    let Some(roots) = glb.list("scenes").get(scene).and_then(|scene| scene.get("nodes")) else {
        return;
    };

    let node = json!({"name": "Avatar", "rotation": HALF_TURN, "children": roots});
    let node = glb.push("nodes", node);
    glb.list_mut("scenes")[scene]["nodes"] = json!([node]);
}

/// VRM 0.x exporters name morph targets in each primitive, and give -1 for an attribute that a target lacks.
fn mend_morph_targets(mesh: &mut Value) {
    let mut primitive_names = items(&mesh["primitives"]).iter();
    let names = primitive_names.find_map(|primitive| primitive["extras"].get("targetNames"));
    if let Some(names) = names.cloned()
        && mesh["extras"]["targetNames"].is_null()
    {
        set_extra(mesh, "targetNames", names);
    }

    for primitive in items_mut(mesh, "primitives") {
        for target in items_mut(primitive, "targets")
            .iter_mut()
            .filter_map(Value::as_object_mut)
        {
            target.retain(|_, accessor| whole_number(accessor).is_some());
        }
    }
}

/// Removes VRM's extensions at every depth. The JSON parser has limited the depth.
fn remove_extensions(value: &mut Value) {
    if let Some(items) = value.as_array_mut() {
        for item in items {
            remove_extensions(item);
        }
    } else if let Some(object) = value.as_object_mut() {
        if let Some(Value::Object(extensions)) = object.get_mut("extensions") {
            extensions.retain(|name, _| !is_extension(name));
        }
        for (_, member) in object.iter_mut().filter(|(key, _)| *key != "extras") {
            remove_extensions(member);
        }
    }
}
