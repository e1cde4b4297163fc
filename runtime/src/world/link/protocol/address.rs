//! The file by which a game finds the editor.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::VERSION;

/// The folder in which the editor keeps a user's preferences, unsaved work and [`Address`].
pub fn home_folder() -> Option<PathBuf> {
    match std::env::var_os("FEELWRIGHT_HOME") {
        Some(folder) => Some(folder.into()),
        None => Some(dirs::data_local_dir()?.join("feelwright")),
    }
}

/// Where an editor listens, and the secrets of that one run of it.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Address {
    /// The editor's [`VERSION`].
    pub version: u32,
    /// The port on the loopback interface.
    pub port: u16,
    /// What a game must say to be let in.
    pub game_token: String,
    /// What the editor answers. A program that takes over the port of a killed editor does not know it.
    pub editor_token: String,
}

impl Address {
    /// The address file in a home folder.
    pub fn file(home: &Path) -> PathBuf {
        home.join("link.json")
    }

    /// The address of the editor that is open, or that was last open. It is `None` if there is no file.
    pub fn read(home: &Path) -> Result<Option<Self>, String> {
        let file = Self::file(home);
        let unreadable = |cause: String| format!("{} cannot be read ({cause})", file.display());
        let bytes = match std::fs::read(&file) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(unreadable(error.to_string())),
        };
        serde_json::from_slice(&bytes).map_err(|error| unreadable(error.to_string()))
    }

    /// An address of this version.
    pub fn new(port: u16, game_token: String, editor_token: String) -> Self {
        Self {
            version: VERSION,
            port,
            game_token,
            editor_token,
        }
    }
}
