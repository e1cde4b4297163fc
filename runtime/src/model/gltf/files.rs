//! The other files that a glTF file names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use feelwright_params::sibling;
use gltf::json;

/// The file of each buffer and image that is not embedded, or else why its URI is not followed.
pub fn named_by(root: &json::Root, model_file: &Path) -> Vec<Result<PathBuf, String>> {
    let buffer_uris = root.buffers.iter().map(|buffer| &buffer.uri);
    let image_uris = root.images.iter().map(|image| &image.uri);
    let files: BTreeSet<_> = buffer_uris
        .chain(image_uris)
        .flatten()
        .filter(|uri| !uri.starts_with("data:"))
        .map(|uri| relative_path(uri).map(|reference| sibling(model_file, &reference)))
        .collect();
    files.into_iter().collect()
}

/// The path that a URI spells, which must lead from the model.
pub fn relative_path(uri: &str) -> Result<String, String> {
    // A colon marks a URL or a Windows drive.
    let reference = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if reference.starts_with(['/', '\\']) || reference.contains(':') {
        return Err(format!(
            "`{reference}` is not a relative path; export the model as one .glb"
        ));
    }
    Ok(reference.into_owned())
}
