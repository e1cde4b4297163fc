//! Times the editor's frames, by running the editor's own `benchmark` command.

use crate::{Result, cargo};

pub fn run() -> Result {
    let status = cargo()
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
        .args(["run", "--quiet", "--release", "--bin", "feelwright"])
        .args(["--features", "benchmark"])
        .arg("benchmark")
        .status()?;
    if !status.success() {
        return Err("the editor could not be timed".into());
    }
    Ok(())
}
