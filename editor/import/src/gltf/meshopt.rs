//! Decodes a buffer view that is compressed with meshopt.

use meshoptimizer_rs::{Workspace, codec};
use serde_json::Value;

use super::required_number;

/// The later, `KHR` form adds a version of the vertex codec and the colour filter.
pub const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extension's object in a buffer view, if the view is compressed.
pub fn extension_of(view: &Value) -> Option<&Value> {
    EXTENSIONS.iter().find_map(|name| view["extensions"].get(name))
}

/// `view_length` is the length that the view declares, for which memory has been reserved.
pub fn decode(extension: &Value, compressed: &[u8], view_length: usize) -> Result<Vec<u8>, String> {
    let count = required_number(extension, "count")?;
    let stride = required_number(extension, "byteStride")?;
    if count.checked_mul(stride) != Some(view_length) {
        return Err(format!(
            "{count} elements of {stride} bytes are not {view_length} bytes"
        ));
    }

    let workspace = &mut Workspace::default();
    let decoded = match extension["mode"].as_str() {
        Some("ATTRIBUTES") => codec::decode_vertex_buffer(count, stride, compressed, workspace),
        Some("TRIANGLES") => codec::decode_index_buffer(count, stride, compressed, workspace),
        Some("INDICES") => codec::decode_index_sequence(count, stride, compressed, workspace),
        Some(_) | None => return Err(format!("its mode, {}, is unknown", extension["mode"])),
    };
    let mut bytes = decoded.map_err(|error| error.to_string())?;

    // A filter undoes a lossy encoding that made the numbers compress better.
    let filtered = match extension["filter"].as_str() {
        Some("NONE") | None => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        Some(other) => return Err(format!("its filter, `{other}`, is unknown")),
    };
    filtered.map_err(|error| error.to_string())?;
    Ok(bytes)
}
