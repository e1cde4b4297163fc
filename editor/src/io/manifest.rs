//! The list that an export keeps in its folder, by which the next export tells its own files from a designer's.

use std::collections::BTreeMap;
use std::path::Path;

use feelwright_params::{Disk, Problem, Source};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::save::Transaction;

const VERSION: u32 = 1;
const FILE_NAME: &str = "feelwright-export.json";

/// The file's contents, as JSON. The field names are its keys.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    version: u32,
    /// The hash of each file as an export last wrote it, by its path in the folder.
    files: BTreeMap<String, String>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            files: BTreeMap::new(),
        }
    }
}

impl Manifest {
    /// A folder whose manifest is missing, damaged or from a later release has no file that is known to be an export's.
    pub fn read(folder: &Path) -> Self {
        let bytes = Disk.read(&folder.join(FILE_NAME)).ok();
        bytes.and_then(|bytes| Self::parse(&bytes)).unwrap_or_default()
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let manifest: Self = serde_json::from_slice(bytes).ok()?;
        (manifest.version <= VERSION).then_some(manifest)
    }

    /// Whether an export wrote these bytes at a path in the folder.
    pub fn lists(&self, path: &Path, bytes: &[u8]) -> bool {
        self.files.get(&key(path)) == Some(&hash(bytes))
    }

    pub fn insert(&mut self, path: &Path, bytes: &[u8]) {
        self.files.insert(key(path), hash(bytes));
    }

    /// Plans to write the manifest together with the files that it lists.
    pub fn add_to(&self, transaction: &mut Transaction, folder: &Path) -> Result<(), Problem> {
        let file = folder.join(FILE_NAME);
        let json = serde_json::to_vec_pretty(self).map_err(|error| Problem::in_file(&file, error.to_string()))?;
        transaction.add(&file, &json, |old| Self::parse(old).is_some())?;
        Ok(())
    }
}

/// A path as it is spelt on every platform.
fn key(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}
