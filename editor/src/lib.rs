//! The Feelwright editor and its commands.
//!
//! A game with mechanics of its own makes its own editor by registering them before it calls [`main`]:
//!
//! ```ignore
//! fn main() -> std::process::ExitCode {
//!     feelwright_runtime::register_mechanic::<my_game::Grapple>();
//!     feelwright::main()
//! }
//! ```
//!
//! Each module imports only those above it. Nothing above `ui` knows of egui.
//!
//! | Module | Holds |
//! | --- | --- |
//! | `util` | Text formatting and background jobs |
//! | `io` | Paths, atomic saves, imports, exports and CSV |
//! | `document` | The open project: its edits, undo history, recovery and templates |
//! | `playback` | The simulation's thread, looped takes, ghosts and pacing |
//! | `analysis` | Metrics, solving and the experiments behind the plots |
//! | `cli` | The commands that need no window |
//! | `ui` | What panels share: actions, commands, the selection, the theme and widgets |
//! | `panels` | The outliner, the inspector, the viewport and every tab |
//! | `shell` | The application: dispatch, menus, docking and dialogs |

// `eprintln!` panics if standard error is full or closed.
#![warn(clippy::print_stderr)]

mod analysis;
mod cli;
mod document;
mod io;
mod panels;
mod playback;
mod shell;
#[cfg(test)]
mod tests;
mod ui;
mod util;

use std::process::ExitCode;

use cli::WindowRequest;

/// Does what the process's arguments ask for: opens the editor, or runs one command.
pub fn main() -> ExitCode {
    #[cfg(feature = "tracy")]
    let _tracy = profiling::tracy_client::Client::start();

    cli::main(|request| match request {
        WindowRequest::Editor { path } => shell::launch(path.as_deref()),
        #[cfg(feature = "benchmark")]
        WindowRequest::Benchmark => shell::benchmark::run().map_err(|error| error.to_string()),
    })
}
