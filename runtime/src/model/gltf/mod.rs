//! Converts a glTF 2.0 file to a [`Model`].
//!
//! `container` parses the file. `importer` and `accessor` read its binary data. Each of the other files converts one
//! kind of glTF object.
//!
//! The `gltf` crate's own reader panics on some damaged files and follows any path, so only its JSON types are used,
//! and every index and offset is checked here. An error is a `String` that is shown after the file's name.

mod accessor;
mod clips;
pub(super) mod container;
mod extensions;
mod files;
mod importer;
mod materials;
mod meshes;
mod morphs;
mod primitives;
mod skeleton;
mod skins;
mod textures;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use feelwright_animation::{Matrix, Rig};
use feelwright_params::{Problem, Source};
use gltf::json::Index;

use super::{Footprint, Model};
use container::Container;
use importer::Importer;

/// Reads a .glb or .gltf file, and the buffers and images that it names.
pub fn load(source: &dyn Source, file: &Path) -> Result<Model, Problem> {
    let container = Container::open(source, file)?;
    convert(source, file, &container).map_err(|message| Problem::in_file(file, message))
}

fn convert(source: &dyn Source, file: &Path, container: &Container) -> Result<Model, String> {
    let mut importer = Importer::new(source, file, container)?;

    // Clips and skins refer to nodes, and meshes refer to materials, so those are converted first.
    let mut hierarchy = skeleton::convert(importer.root())?;
    let bytes_before_clips = importer.reserved_bytes();
    let mut clips = clips::convert(&mut importer, &hierarchy.node_joints, &container.dropped_channels)?;
    let clip_bytes = importer.reserved_bytes() - bytes_before_clips;
    let materials = materials::convert(&mut importer, &container.extensions.materials);
    let mut palette = skins::Palette::from_skins(&mut importer, &hierarchy.node_joints)?;
    let mut meshes = meshes::convert(&mut importer, &hierarchy.node_joints, &materials, &mut palette)?;

    // Morph targets come last, so that they get only the memory that the rest of the model leaves.
    let morphed_nodes = morphs::convert_targets(&mut importer, &container.target_names, &mut hierarchy, &mut meshes);
    morphs::convert_channels(&mut importer, &morphed_nodes, &mut clips);

    let footprint = Footprint {
        total: importer.reserved_bytes(),
        clips: clip_bytes,
    };
    let report = importer.into_report();
    Ok(Model {
        rig: Arc::new(Rig::new(hierarchy.skeleton, clips)),
        skin_joints: palette.skin_joints().to_vec(),
        skin: palette.into_skin(),
        meshes: meshes.into_iter().map(|converted| converted.mesh).collect(),
        images: materials.into_images(),
        node_joints: hierarchy.node_joints,
        sidecars: report.sidecars,
        named_files: files::named_by(&container.json, file),
        warnings: report.warnings,
        footprint,
        mesh_heights: OnceLock::new(),
    })
}

/// Looks up an index that the file gives. `noun` says in the error what the list holds.
fn lookup<'a, T, Of>(list: &'a [T], index: Index<Of>, noun: &str) -> Result<&'a T, String> {
    let index = index.value();
    let count = list.len();
    list.get(index)
        .ok_or_else(|| format!("the file is damaged: it refers to {noun} {index}, and has {count}"))
}

/// Drops the last row of a column-major 4 × 4 matrix.
fn affine_part(matrix: [f32; 16]) -> Matrix {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[column * 4 + row]))
}

fn all_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}
