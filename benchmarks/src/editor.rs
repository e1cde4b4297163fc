//! The editor's frames, which only the editor can time.

use std::process::Command;

use crate::Outcome;

pub fn frames() -> Outcome {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    cargo.args([
        "run",
        "--quiet",
        "--release",
        "--bin",
        "feelwright",
        "--features",
        "benchmark",
        "benchmark",
    ]);
    cargo
        .status()?
        .success()
        .then_some(())
        .ok_or_else(|| "the editor could not be timed".into())
}
