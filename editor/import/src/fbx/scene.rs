//! Loads an FBX file with `ufbx`, in metres with Y up, and with transforms that glTF can express.

use ufbx::{ErrorType, ProgressResult, SceneRoot, SpaceConversion};

use super::LOADING_STAGE;
use crate::context::{CANCELLED, Context, MAX_BYTES, TOO_LARGE};

/// How near two scales must be to count as the same, as a share of either.
const SCALE_TOLERANCE: f64 = 1e-3;

pub fn load(context: &mut Context, bytes: &[u8]) -> Result<SceneRoot, String> {
    // Scaling the geometry to metres leaves the bones of a file in centimetres with a scale of 1.
    let mut scene = load_with(context, bytes, SpaceConversion::ModifyGeometry)?;

    // Blender instead keeps metres, under nodes with a scale of 100. There the unit is best cancelled in those nodes.
    if has_unit_in_top_nodes(&scene) {
        drop(scene);
        scene = load_with(context, bytes, SpaceConversion::AdjustTransforms)?;
    }

    // Text in another encoding is common in paths and comments, and matters only in a name.
    let is_garbled = |element: &ufbx::Element| element.name.contains(char::REPLACEMENT_CHARACTER);
    if scene.elements.into_iter().any(is_garbled) {
        context.warn("some of its names are not UTF-8, and have lost letters".to_owned());
    }
    let warnings = scene.metadata.warnings.iter();
    for warning in warnings.filter(|warning| warning.type_ != ufbx::WarningType::BadUnicode) {
        context.warn(format!(
            "a fault in the file was worked around: {}",
            warning.description
        ));
    }
    Ok(scene)
}

/// The limit on the memory that `ufbx` takes for one job. Arrays are checked against it before they are inflated.
pub fn limited_allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts {
        memory_limit: MAX_BYTES,
        ..Default::default()
    }
}

fn load_with(context: &Context, bytes: &[u8], space_conversion: SpaceConversion) -> Result<SceneRoot, String> {
    let report =
        |progress: &ufbx::Progress| match context.report_step(LOADING_STAGE, progress.bytes_read as usize, bytes.len())
        {
            Ok(()) => ProgressResult::Continue,
            Err(_) => ProgressResult::Cancel,
        };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        temp_allocator: limited_allocator(),
        result_allocator: limited_allocator(),
        progress_cb: ufbx::ProgressCb::Ref(&report),

        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion,
        // A left-handed file is mirrored in its data, and not by a negative scale.
        handedness_conversion_axis: ufbx::MirrorAxis::X,

        // glTF has no transform that moves only a node's mesh, and a node always inherits its parent's scale.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,

        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..Default::default()
    };

    // An editor may have put a byte order mark before a text file.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    ufbx::load_memory(bytes, options).map_err(|error| describe(&error))
}

/// Whether a top-level node's scale is just what undoes the file's unit.
fn has_unit_in_top_nodes(scene: &ufbx::Scene) -> bool {
    let is_one = |scale: f64| (scale - 1.0).abs() < SCALE_TOLERANCE;
    let unit = scene.metadata.geometry_scale;
    let undoes_unit = |node: &ufbx::Node| {
        let is_in_model = node.mesh.is_some() || !node.children.is_empty();
        is_in_model && is_one(node.local_transform.scale.y * unit)
    };
    !is_one(unit) && scene.root_node.children.into_iter().any(undoes_unit)
}

pub fn describe(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::Cancelled => CANCELLED.to_owned(),
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => TOO_LARGE.to_owned(),
        ErrorType::TruncatedFile => "the file is cut short; export or copy it again".to_owned(),
        ErrorType::UnsupportedVersion => "its version of FBX is not supported; export it as FBX 2020".to_owned(),
        _ => format!(
            "the file is damaged ({}); export or copy it again",
            error.description.to_lowercase()
        ),
    }
}
