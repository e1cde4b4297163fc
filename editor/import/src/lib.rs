//! Converts the model and clip files that designers have to plain GLB, which is all that the runtime reads.
//!
//! Only the editor links this crate. A file is converted once, so no game needs these decoders, and their results,
//! whose last bits differ between platforms, never reach a hash. Its interface may change in any release.
//!
//! | Module | Job |
//! | --- | --- |
//! | `fbx`, `bvh`, `gltf` | Each reads one family of formats into a `Glb` |
//! | `glb` | Builds a GLB, and writes its bytes |
//! | `context` | What one conversion shares: its files, its memory budget, its warnings and its progress |
//! | `picture` | Turns any texture into a PNG or a JPEG |
//! | `origin` | The record, inside a GLB, of the files that it was converted from |
//!
//! Inside the crate, an error is a `String` that is shown after the file's name.

mod bvh;
mod context;
mod fbx;
mod glb;
mod gltf;
mod origin;
mod picture;

use std::ops::ControlFlow;
use std::path::Path;

use feelwright_params::{Problem, Source};

use context::Context;
pub use origin::Origin;

/// The extensions of the files that [`convert`] takes, in lower case.
pub const EXTENSIONS: [&str; 5] = ["glb", "gltf", "fbx", "bvh", "vrm"];

/// Converts a model or a clip file to the bytes of one GLB, with its textures inside it.
///
/// `destination` is where the GLB will be kept. Nothing is written there, but the GLB's [`Origin`] names its source
/// by the path from there. The origin also lists what was skipped or repaired.
///
/// `progress` is told the share of the work that is done, from 0 to 1, and can cancel the rest.
pub fn convert(
    source: &dyn Source,
    file: &Path,
    destination: &Path,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<Vec<u8>, Problem> {
    let mut context = Context::new(source, file, progress);
    let in_file = |message: String| Problem::in_file(file, message);
    context.report(0.0).map_err(in_file)?;
    let bytes = context
        .read(file)
        .map_err(|error| Problem::in_file(file, format!("cannot be read: {error}")))?;

    let glb = match Format::of(&bytes, file).map_err(in_file)? {
        Format::Bvh => bvh::convert(&mut context, &bytes)?,
        Format::Fbx => fbx::convert(&mut context, &bytes).map_err(in_file)?,
        Format::Gltf => gltf::convert(&mut context, &bytes).map_err(in_file)?,
    };

    context.report(1.0).map_err(in_file)?;
    origin::write_with_origin(glb, context.into_report(), destination).map_err(in_file)
}

/// Whether the runtime needs a file to be converted. A plain glTF file can be used as it is.
///
/// A file that is named as glTF and is damaged also counts as plain, and the runtime says what is wrong with it.
pub fn needs_conversion(bytes: &[u8], file: &Path) -> bool {
    let is_named_as_gltf = has_extension(file, "glb") || has_extension(file, "gltf");
    match Format::of(bytes, file) {
        Ok(Format::Bvh | Format::Fbx) => true,
        Ok(Format::Gltf) => !is_named_as_gltf || gltf::needs_conversion(bytes),
        Err(_) => !is_named_as_gltf,
    }
}

enum Format {
    Bvh,
    Fbx,
    /// Also VRM, which is glTF with extensions.
    Gltf,
}

impl Format {
    /// How much of a file is looked at to tell its format.
    const HEAD_BYTES: usize = 1024;

    /// The contents decide, and the extension only where they do not.
    fn of(bytes: &[u8], file: &Path) -> Result<Self, String> {
        // Dropping whatever is not visible ASCII copes with white space, UTF-16 and byte order marks.
        let head = bytes.iter().take(Self::HEAD_BYTES).copied();
        let head: Vec<_> = head.filter(u8::is_ascii_graphic).collect();

        // A text FBX may start with any comment, but its first record is `FBXHeaderExtension`.
        let mentions_fbx = head.windows(3).any(|window| window == b"FBX");
        let is_fbx = head.starts_with(b"KaydaraFBX")
            || head.starts_with(b";FBX")
            || (mentions_fbx && has_extension(file, "fbx"));

        if bytes.is_empty() {
            Err("the file is empty".to_owned())
        } else if bytes.starts_with(b"version https://git-lfs") {
            Err("this is a Git LFS pointer; run `git lfs pull` for the model".to_owned())
        } else if bytes.starts_with(b"BLENDER") {
            Err("this is a Blender file; export it as glTF 2.0 (.glb) or FBX instead".to_owned())
        } else if bytes.starts_with(b"glTF") || head.starts_with(b"{") {
            Ok(Self::Gltf)
        } else if head.to_ascii_uppercase().starts_with(b"HIERARCHY") {
            Ok(Self::Bvh)
        } else if is_fbx {
            Ok(Self::Fbx)
        } else if has_extension(file, "bvh") {
            Ok(Self::Bvh)
        } else {
            Err("this is not a glTF, FBX, BVH or VRM file".to_owned())
        }
    }
}

fn has_extension(file: &Path, wanted: &str) -> bool {
    file.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
