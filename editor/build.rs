//! Names the commit for `--version`, and gives the Windows program its icon and version.

use std::env;
use std::process::Command;

const WINDOWS_ICON: &str = "icon/feelwright.ico";

/// How many characters of a commit's hash are shown.
const HASH_LENGTH: usize = 10;

fn main() {
    let version = format!("{} ({})", env!("CARGO_PKG_VERSION"), describe_source());
    println!("cargo::rustc-env=FEELWRIGHT_VERSION={version}");
    println!("cargo::rerun-if-changed={WINDOWS_ICON}");

    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        let outcome = winresource::WindowsResource::new()
            .set_icon(WINDOWS_ICON)
            .set("ProductName", "Feelwright")
            .set("FileDescription", "Feelwright")
            .set("ProductVersion", &version)
            .compile();

        // Not every toolchain has a resource compiler, and the program runs without one.
        if let Err(error) = outcome {
            println!("cargo::warning=feelwright.exe will have no icon or version: {error}");
        }
    }
}

fn describe_source() -> String {
    // Naming the commit in a development build would build the editor again after every commit.
    if env::var("PROFILE").is_ok_and(|profile| profile != "release") {
        return "development build".to_owned();
    }
    match packaged_commit().or_else(checked_out_commit) {
        Some(hash) => format!("commit {}", hash.chars().take(HASH_LENGTH).collect::<String>()),
        None => "commit unknown".to_owned(),
    }
}

/// The commit that `cargo package` has noted, if this is a packaged crate.
fn packaged_commit() -> Option<String> {
    let note = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let (_, after_key) = note.split_once(r#""sha1": ""#)?;
    Some(after_key.to_owned())
}

fn checked_out_commit() -> Option<String> {
    // A copy of the source may lie inside somebody else's repository.
    git(&["ls-files", "--error-unmatch", "build.rs"])?;

    // Git adds to this log whenever another commit is checked out or made.
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    println!("cargo::rerun-if-changed={log}");
    git(&["rev-parse", "HEAD"])
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}
