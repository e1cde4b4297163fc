//! Builds and runs the program that plays the clips on ozz-animation-rs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clips::{KeyTimes, Run, Sampling};

use crate::{Result, cargo};

const CRATE: &str = "ozz-animation-rs";

/// What is replaced in a copy of the crate's source, and by what.
const PATCHES: [[&str; 2]; 2] = [
    // Rust 1.95 has renamed this method of `Mask`, so the crate does not compile as it is.
    [".to_int()", ".to_simd()"],
    // The sampler never clears these flags, and so decompresses every key in every frame. This makes it faster.
    ["= args.outdated[j];", "= std::mem::take(&mut args.outdated[j]);"],
];

pub struct Peer {
    program: PathBuf,
}

impl Peer {
    /// Builds the peer for this very processor.
    pub fn build() -> Result<Self> {
        let target_folder = std::env::current_exe()?.with_file_name("native-ozz");
        let source_folder = target_folder.join(CRATE);
        copy_patched(&published_source()?, &source_folder)?;

        // A path override leaves the lock file as it is. RUSTC_BOOTSTRAP lets a stable compiler use `portable_simd`.
        let status = cargo()
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .args(["build", "--quiet", "--package", "ozz", "--features", "ozz/nightly"])
            .args(["--profile", "peers", "--target-dir"])
            .arg(&target_folder)
            .args(["--config", &format!("paths = [{source_folder:?}]")])
            .env("RUSTFLAGS", "-C target-cpu=native --cap-lints allow")
            .env("RUSTC_BOOTSTRAP", "1")
            .status()?;
        if !status.success() {
            return Err(format!("{CRATE} could not be built").into());
        }
        Ok(Self {
            program: target_folder.join("peers").join("ozz"),
        })
    }

    pub fn measure(&self, key_times: KeyTimes, sampling: Sampling) -> Result<Run> {
        let output = Command::new(&self.program)
            .args([format!("{key_times:?}"), format!("{sampling:?}")])
            .output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        String::from_utf8(output.stdout)?.parse()
    }
}

/// Returns the folder into which Cargo has downloaded the crate.
fn published_source() -> Result<PathBuf> {
    let output = cargo()
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["metadata", "--format-version", "1", "--all-features"])
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }

    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == CRATE)
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or(format!("Cargo does not list {CRATE}"))?;
    Ok(Path::new(manifest).with_file_name(""))
}

/// Copies the crate's manifest and code, with the patches applied.
fn copy_patched(from: &Path, to: &Path) -> Result {
    let mut files = vec![PathBuf::from("Cargo.toml")];
    for entry in fs::read_dir(from.join("src"))? {
        files.push(Path::new("src").join(entry?.file_name()));
    }

    fs::create_dir_all(to.join("src"))?;
    for file in files {
        let mut text = fs::read_to_string(from.join(&file))?;
        for [old, new] in PATCHES {
            text = text.replace(old, new);
        }

        // Writing the same text again would make Cargo build it again.
        if !fs::read_to_string(to.join(&file)).is_ok_and(|existing| existing == text) {
            fs::write(to.join(&file), text)?;
        }
    }
    Ok(())
}
