//! The record, in a converted GLB's `asset.extras`, of the files that it was made from.

use std::path::{Path, PathBuf};

use feelwright_params::{Source, relative, sibling};
use feelwright_runtime::model::split_glb;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::context::Report;
use crate::glb::Glb;

/// The record's key in `asset.extras`. The runtime reads the warnings under the same key.
const KEY: &str = "feelwright_import";

/// Raise this when a change to the converter should reach the files that it has made already.
const VERSION: u32 = 1;

/// What stands in the place of a GLB's checksum while that is computed.
const BLANK_CHECKSUM: &str = "0000000000000000";

/// The record as it is stored. The field names are its keys, and hashes are 64-bit XXH3 in hexadecimal.
#[derive(Debug, Deserialize, Serialize)]
struct Record {
    version: u32,
    /// The hash of the whole GLB, with zeros in place of this.
    checksum: String,
    source: Input,
    /// The buffers and textures that the source names.
    dependencies: Vec<Input>,
    warnings: Vec<String>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Input {
    /// The path from the GLB's folder.
    file: String,
    /// `None` for a texture that was not found.
    hash: Option<String>,
}

/// What a GLB was converted from.
#[derive(Debug)]
pub struct Origin {
    record: Record,
    glb_file: PathBuf,
}

impl Origin {
    /// Reads the origin from the bytes of the GLB at a path. A file that was not converted has none.
    pub fn read(bytes: &[u8], glb_file: &Path) -> Option<Self> {
        Some(Self {
            record: read_record(bytes)?,
            glb_file: glb_file.to_owned(),
        })
    }

    /// Whether some bytes are a converted GLB that nothing has changed since.
    pub fn is_untouched(bytes: &[u8]) -> bool {
        read_record(bytes).is_some_and(|record| {
            let start = find_checksum(bytes, &record.checksum);
            start.is_some_and(|start| checksum(bytes, start) == record.checksum)
        })
    }

    /// The file that was converted.
    pub fn source(&self) -> PathBuf {
        self.path_of(&self.record.source)
    }

    /// Every file that the GLB depends on: the source, and then its buffers and textures, found or not.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.all_inputs().map(|input| self.path_of(input)).collect()
    }

    /// Whether converting the source again would give a newer result.
    ///
    /// A file that is gone is no change, since a project must work without its sources. What a later release has
    /// converted is converted again only if its files have changed.
    pub fn is_stale(&self, files: &dyn Source) -> bool {
        let hash_now = |input: &Input| Some(hexadecimal(xxh3_64(&files.read(&self.path_of(input)).ok()?)));
        let Some(source_hash) = hash_now(&self.record.source) else {
            return false;
        };

        let has_changed = |input: &Input| hash_now(input).is_some_and(|hash| Some(hash) != input.hash);
        self.record.version < VERSION
            || Some(source_hash) != self.record.source.hash
            || self.record.dependencies.iter().any(has_changed)
    }

    fn all_inputs(&self) -> impl Iterator<Item = &Input> {
        std::iter::once(&self.record.source).chain(&self.record.dependencies)
    }

    fn path_of(&self, input: &Input) -> PathBuf {
        sibling(&self.glb_file, &input.file)
    }
}

fn read_record(bytes: &[u8]) -> Option<Record> {
    // Typed parsing skips the rest of the JSON without building it.
    #[derive(Deserialize)]
    struct Root {
        asset: Value,
    }

    let root: Root = serde_json::from_slice(split_glb(bytes).ok()?.json).ok()?;
    Record::deserialize(&root.asset["extras"][KEY]).ok()
}

/// The bytes of a GLB that is to be kept at `destination`, with its record.
pub fn write_with_origin(mut glb: Glb, report: Report, destination: &Path) -> Result<Vec<u8>, String> {
    let mut inputs = report.inputs.into_iter().map(|(file, hash)| Input {
        file: relative(destination, &file),
        hash: hash.map(hexadecimal),
    });
    let record = Record {
        version: VERSION,
        checksum: BLANK_CHECKSUM.to_owned(),
        source: inputs.next().expect("a conversion starts by reading its source"),
        dependencies: inputs.collect(),
        warnings: report.warnings,
    };
    let record = serde_json::to_value(record).expect("the record has only text and whole numbers");
    glb.set_asset_extra(KEY, record);

    // The checksum covers the bytes around it, so it is filled in last.
    let mut bytes = glb.into_bytes()?;
    let start = find_checksum(&bytes, BLANK_CHECKSUM).expect("the blank checksum has just been written");
    let checksum = checksum(&bytes, start);
    bytes[start..start + checksum.len()].copy_from_slice(checksum.as_bytes());
    Ok(bytes)
}

/// Where the digits of a GLB's checksum start.
fn find_checksum(bytes: &[u8], digits: &str) -> Option<usize> {
    const PREFIX: &str = r#""checksum":""#;
    if digits.len() != BLANK_CHECKSUM.len() {
        return None;
    }

    let wanted = format!("{PREFIX}{digits}");
    let mut windows = bytes.windows(wanted.len());
    Some(windows.position(|window| window == wanted.as_bytes())? + PREFIX.len())
}

/// The hash of a GLB, with zeros in place of the digits at `start`.
fn checksum(bytes: &[u8], start: usize) -> String {
    let mut hasher = Xxh3::new();
    hasher.update(&bytes[..start]);
    hasher.update(BLANK_CHECKSUM.as_bytes());
    hasher.update(&bytes[start + BLANK_CHECKSUM.len()..]);
    hexadecimal(hasher.digest())
}

fn hexadecimal(hash: u64) -> String {
    format!("{hash:016x}")
}
