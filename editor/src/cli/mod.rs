//! The command line: its arguments, and the commands that need no window.

mod check;
mod check_table;
mod import;
mod inspect;
mod loading;
mod messages;
mod parameters;
mod progress;
mod record;
mod render;
mod report;
mod run;
mod solve;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use feelwright_params::{Disk, Memory, Param, Problem, unknown_name};
use feelwright_runtime::{Loader, PresetKind, Problems, Scene};
pub use progress::import_monitor;

use crate::document::templates;
use crate::io::export::Export;
use crate::io::import::{Batch, expand_folders};
use crate::io::source::EditorSource;
use crate::io::{export, paths, save, snippet, source};

/// Tune how a game feels: physics, animation and particles.
#[derive(Parser)]
#[command(name = "feelwright", version = env!("FEELWRIGHT_VERSION"), args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A project folder, a preset, a take or a model to open in the editor. With none, it opens the start view
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a starter project, with its scene in DIR/scene.ron
    New {
        /// The folder to write it in
        dir: PathBuf,
        /// A glTF, FBX or VRM character to use in place of the mannequin
        #[arg(long, value_name = "FILE")]
        model: Option<PathBuf>,
        /// A file with more clips for it, or a folder of such files. It can be given several times
        #[arg(long, value_name = "FILE")]
        clips: Vec<PathBuf>,
    },
    /// Convert a model or a clip file to one plain GLB
    Import(import::Arguments),
    /// Validate presets, or every preset under a folder, and test their targets
    Check(check::Arguments),
    /// Simulate a scene
    Run(run::Arguments),
    /// Draw a scene to a PNG file or a take to a GIF, alone or beside a ghost
    Render(render::Arguments),
    /// Write what a game loads: a preset and all that it refers to
    Export {
        /// A scene or any other preset
        preset: PathBuf,
        /// The folder to write in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Print Rust that loads a preset's export, with its parameters and events by name
    Snippet {
        /// A scene or any other preset
        preset: PathBuf,
        /// Write a Bevy game that plays a scene from its assets folder
        #[arg(long)]
        bevy: bool,
    },
    /// List a model's joints, clips and import warnings, or pose it
    Inspect(inspect::Arguments),
    /// Find the values of parameters that meet targets
    Solve(solve::Arguments),
    /// List every parameter with its default, unit and range, as Markdown
    Parameters,
    /// Time the frames of the window, on large scenes beside the playground
    #[cfg(feature = "benchmark")]
    Benchmark,
}

/// Why a command stopped.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Problems(#[from] Problems),
    #[error("{0}")]
    Input(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Problems(problem.into())
    }
}

/// A call that needs the editor's interface, which this module knows nothing of.
pub enum WindowRequest {
    /// Open the editor on a path, or on the start view.
    Editor { path: Option<PathBuf> },
    /// Time the window's frames.
    #[cfg(feature = "benchmark")]
    Benchmark,
}

/// Runs the command that the process's arguments name. Calls that need the interface go to `open_window`.
pub fn main(open_window: impl FnOnce(WindowRequest) -> Result<(), String>) -> ExitCode {
    let Arguments { path, command } = Arguments::parse();
    let out = &mut io::BufWriter::new(io::stdout());

    let outcome = match command {
        None => open_window(WindowRequest::Editor { path: path.clone() })
            .map_err(|cause| Failure::Input(with_command_advice(cause, path.as_deref()))),
        Some(Command::New { dir, model, clips }) => new_project(&dir, model.as_deref(), &clips, out),
        Some(Command::Import(arguments)) => import::import(&arguments, out),
        Some(Command::Check(arguments)) => check::check(&arguments, out),
        Some(Command::Run(arguments)) => run::run(&arguments, out),
        Some(Command::Render(arguments)) => render::render(&arguments, out),
        Some(Command::Export { preset, out: folder }) => export_preset(&preset, &folder, out),
        Some(Command::Snippet { preset, bevy }) => print_snippet(&preset, bevy, out),
        Some(Command::Inspect(arguments)) => inspect::inspect(&arguments, out),
        Some(Command::Solve(arguments)) => solve::solve(&arguments, out),
        #[cfg(feature = "benchmark")]
        Some(Command::Benchmark) => open_window(WindowRequest::Benchmark).map_err(Failure::Input),
        Some(Command::Parameters) => parameters::list(out).map_err(Failure::Output),
    };

    // What a failed command printed is flushed too.
    let flushed = out.flush().map_err(Failure::Output);
    match outcome.and(flushed) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            messages::say(failure);
            ExitCode::FAILURE
        }
    }
}

/// Adds to the reason why a path did not open, if the path is one word that may have been meant as a command.
fn with_command_advice(cause: String, path: Option<&Path>) -> String {
    let missing = path.filter(|path| !path.exists()).and_then(Path::to_str);
    let Some(word) = missing.filter(|text| text.chars().all(char::is_alphabetic)) else {
        return cause;
    };

    let program = Arguments::command();
    let commands = program.get_subcommands().map(clap::Command::get_name);
    format!("{cause}\n{}", unknown_name("command", word, commands))
}

fn new_project(folder: &Path, model: Option<&Path>, clips: &[PathBuf], out: &mut dyn Write) -> Result<(), Failure> {
    let mut sources = vec![match model {
        Some(file) => paths::absolute(file)?,
        None => source::MANNEQUIN.into(),
    }];
    sources.extend(expand_folders(clips)?);

    // Files are converted for their places in the folder, but until it is written they are in memory.
    let home = paths::absolute(folder)?;
    let batch = Batch::prepare(&sources, &home, &Memory::default(), &import_monitor())?;
    let batch = batch.into_memory(&home);
    let files = templates::project_with(batch.converted, &batch.files[0], &batch.files[1..])?;

    // The project is written as an export is, so that it has its own copy of each model.
    let mut loader = Loader::new(EditorSource::new(files));
    let preset = loader.open(templates::SCENE)?;
    for warning in loader.warnings(&preset) {
        messages::warn(warning);
    }
    if loader.model(&batch.files[0])?.meshes().is_empty() {
        let model = sources[0].display();
        messages::warn(format_args!(
            "{model}: has no mesh, so the character is invisible; give clips with `--clips`"
        ));
    }
    let bundle = export::bundle(&mut loader, &preset)?;
    save::write_new(folder, &bundle.files)?;
    for missing in &bundle.missing {
        messages::warn(missing);
    }
    writeln!(out, "{}", folder.join(templates::SCENE).display())?;
    Ok(())
}

fn export_preset(file: &Path, folder: &Path, out: &mut dyn Write) -> Result<(), Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open(paths::absolute(file)?)?;

    // Checking reads the models. Its problems are reported by the export, once those are up to date.
    loader.check(&preset);
    import::refresh_stale_models(&mut loader)?;
    let report = Export::new(&mut loader, &preset, folder)?.write()?;

    for missing in &report.missing {
        messages::warn(missing);
    }
    for set_aside in &report.set_aside {
        messages::warn(format_args!("{set_aside}, since no export wrote it"));
    }
    for written in &report.files {
        writeln!(out, "{}", written.display())?;
    }
    Ok(())
}

fn print_snippet(file: &Path, is_for_bevy: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let mut loader = Loader::new(Disk);
    let preset = loader.open(file)?;
    let problems = loader.check(&preset);
    if !problems.is_empty() {
        return Err(Problems(problems).into());
    }

    let scene = Scene::from_value(&preset.value).unwrap_or_default();
    let code = if !is_for_bevy {
        snippet::loader(&preset.file, preset.kind, &scene)
    } else if preset.kind == PresetKind::Scene {
        snippet::bevy_game(&preset.file, &scene)
    } else {
        let kind = preset.kind.record().name;
        return Err(Problem::in_file(
            file,
            format!("this holds `{kind}`, and a Bevy game is written for a `Scene`"),
        )
        .into());
    };
    write!(out, "{code}")?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_word_that_names_no_file_is_taken_for_a_mistyped_command() {
        let advise = |path: &str| with_command_advice("cannot be read".to_owned(), Some(path.as_ref()));

        assert_eq!(
            advise("chek"),
            "cannot be read\nthere is no command `chek`; did you mean `check`?"
        );
        assert_eq!(advise("chek.ron"), "cannot be read");
        assert_eq!(advise("src"), "cannot be read");
    }
}
