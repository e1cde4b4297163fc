//! Takes the extensions out of a glTF file's JSON, and warns of those that are skipped.
//!
//! The `gltf` crate parses an extension differently if any crate in a game enables the Cargo feature of that name. Its
//! types are therefore never shown an extension, and those that we support are read from untyped JSON.

use std::collections::BTreeSet;

use serde_json::Value;

pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub const UNLIT: &str = "KHR_materials_unlit";
/// The channels that use this extension have a warning of their own.
const ANIMATION_POINTER: &str = "KHR_animation_pointer";
const GPU_INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// What a file holds beyond the core of glTF 2.0.
pub struct Extensions {
    /// The JSON of each material, with its extensions.
    pub materials: Vec<Value>,
    /// A message for each addition that is skipped.
    pub warnings: Vec<String>,
}

impl Extensions {
    /// Removes every `extensions` object from a file's JSON.
    pub fn take_from(root: &mut Value) -> Self {
        let materials = root["materials"].as_array().cloned().unwrap_or_default();
        let mut names = BTreeSet::new();
        remove_extensions(root, &mut names);

        // A GLB that the editor converted from another format says what the conversion skipped.
        let conversion_warnings = root["asset"]["extras"]["feelwright_import"]["warnings"].as_array();
        let conversion_warnings = conversion_warnings.into_iter().flatten().filter_map(Value::as_str);
        let mut warnings: Vec<_> = conversion_warnings.map(str::to_owned).collect();

        if let Some(version) = root["asset"]["minVersion"].as_str()
            && version != "2.0"
        {
            warnings.push(format!(
                "it needs glTF {version} (`minVersion`), and whatever that version adds to 2.0 is skipped"
            ));
        }
        warnings.extend(names.iter().filter_map(|name| warning_for(name)));
        Self { materials, warnings }
    }
}

/// Removes the extensions at every depth, and adds their names to `names`. The JSON parser has limited the depth.
fn remove_extensions(value: &mut Value, names: &mut BTreeSet<String>) {
    if let Some(items) = value.as_array_mut() {
        for item in items {
            remove_extensions(item, names);
        }
    } else if let Some(object) = value.as_object_mut() {
        if let Some(Value::Object(extensions)) = object.remove("extensions") {
            names.extend(extensions.into_iter().map(|(name, _)| name));
        }

        // `extras` belongs to the application that wrote the file, and may use any key.
        for (_, member) in object.iter_mut().filter(|(key, _)| *key != "extras") {
            remove_extensions(member, names);
        }
    }
}

fn warning_for(name: &str) -> Option<String> {
    match name {
        TEXTURE_TRANSFORM | SPECULAR_GLOSSINESS | EMISSIVE_STRENGTH | UNLIT | ANIMATION_POINTER => None,
        GPU_INSTANCING => Some(format!(
            "the extension {name} is skipped, so an instanced mesh appears only once; export it without instancing"
        )),
        _ => Some(format!("the extension {name} is skipped")),
    }
}

/// Reads a number, or gives the default if the file leaves it out.
pub fn number_or(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number as f32)
}

/// Reads an array of numbers, with the default for each that the file leaves out.
pub fn numbers_or<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number_or(&value[index], default))
}
