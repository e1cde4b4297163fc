//! Builds the editor, and packs it with its manual and licences into `target/archives`.
//!
//! ```sh
//! cargo run --manifest-path release/Cargo.toml [TARGET [CARGO_OPTION]...]
//! ```
//!
//! With no target, the archive is for the system that this runs on.

mod contents;
mod licences;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use cargo_metadata::{Message, MetadataCommand};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::contents::{Entry, System};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The name of the editor's package, and of its program.
const PROGRAM: &str = "feelwright";

fn main() -> ExitCode {
    match make_archive() {
        Ok(archive) => {
            println!("{}", archive.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("no archive was made: {error}");
            ExitCode::FAILURE
        }
    }
}

fn make_archive() -> Result<PathBuf> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let target = match arguments.first() {
        Some(target) => target.clone(),
        None => output_of(Command::new("rustc").args(["--print", "host-tuple"]))?
            .trim()
            .to_owned(),
    };
    let system = System::of_target(&target)?;

    let metadata = MetadataCommand::new()
        .current_dir(workspace())
        .other_options(["--locked", "--filter-platform", &target].map(String::from))
        .exec()?;
    let editor = metadata.packages.iter().find(|package| *package.name == PROGRAM);
    let version = editor.ok_or("the workspace has no editor")?.version.to_string();

    // The licences come first, since a fault in them is found in a moment.
    let licences = licences::collect(&metadata, &target)?;
    let program = fs::read(build(&arguments)?)?;
    let entries = contents::list(workspace(), system, &version, program, licences)?;

    let name = format!("{PROGRAM}-{version}-{target}");
    let folder = metadata.target_directory.as_std_path().join("archives");
    fs::create_dir_all(&folder)?;
    let archive = folder.join(format!("{name}.zip"));
    write_zip(&archive, &name, &entries)?;
    Ok(archive)
}

fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace());
    cargo
}

/// Runs a command, lets its errors through to the terminal, and returns what it printed.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds the editor, and returns the program's path. The arguments are none, or a target and more options.
fn build(arguments: &[String]) -> Result<PathBuf> {
    let mut command = cargo();
    command.args(["build", "--release", "--locked", "--package", PROGRAM]);
    command.arg("--message-format=json-render-diagnostics");

    // Linked so, the Windows program needs no Visual C++ runtime to be installed.
    let static_runtime = r#"target.'cfg(target_env = "msvc")'.rustflags=["-Ctarget-feature=+crt-static"]"#;
    command.args(["--config", static_runtime]);
    if !arguments.is_empty() {
        command.arg("--target").args(arguments);
    }

    let messages = output_of(&mut command)?;
    let mut programs = Message::parse_stream(messages.as_bytes()).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
        _ => None,
    });
    Ok(programs.next().ok_or("Cargo built no program")?.into())
}

/// Writes the entries inside one folder, so that they do not scatter when they are unpacked.
fn write_zip(archive: &Path, folder: &str, entries: &[Entry]) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for entry in entries {
        let permissions = if entry.is_program { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(permissions);
        zip.start_file(format!("{folder}/{}", entry.path), options)?;
        zip.write_all(&entry.bytes)?;
    }
    zip.finish()?;
    Ok(())
}
