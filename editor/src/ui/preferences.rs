//! What the editor remembers between its runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use feelwright_params::Problem;
use serde::{Deserialize, Serialize};

use super::LayoutPreset;
use super::dock::Dock;
use crate::io::save;
use crate::ui::theme;
use crate::ui::theme::Theme;

const VERSION: u32 = 1;
const FILE: &str = "preferences.json";
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub theme: Theme,
    pub scale: f32,
    /// Whether to ask for paths in a dialog of our own, in place of the system's.
    pub type_paths: bool,
    pub snaps: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// Those that have been rearranged.
    pub layouts: BTreeMap<LayoutPreset, Dock>,
    /// Of the left panel and the right.
    pub widths: [f32; 2],
}

impl Default for Preferences {
    fn default() -> Self {
        let (theme, type_paths, recent, layouts) = Default::default();
        Self {
            version: VERSION,
            scale: 1.0,
            snaps: true,
            widths: [theme::OUTLINER_WIDTH, theme::INSPECTOR_WIDTH],
            theme,
            type_paths,
            recent,
            layouts,
        }
    }
}

impl Preferences {
    /// With no file there yet, the defaults.
    pub fn read(home: &Path) -> Result<Self, Problem> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Problem::in_file(
                &home.join(FILE),
                format!("{cause}; it is left alone, and no preferences are kept"),
            )
        };
        let read: Self = match std::fs::read(home.join(FILE)) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| unusable(&error))?,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(unusable(&error)),
        };
        if read.version > VERSION {
            Err(unusable(&"this is from a later release"))
        } else {
            Ok(read)
        }
    }

    pub fn write(&self, home: &Path) -> Result<(), Problem> {
        let text =
            serde_json::to_vec_pretty(self).map_err(|error| Problem::in_file(&home.join(FILE), error.to_string()))?;
        save::write_atomically(&home.join(FILE), &text)
    }

    pub fn note_recent(&mut self, file: &Path) {
        if file.is_absolute() && file.to_str().is_some() {
            self.recent.retain(|it| it != file);
            self.recent.insert(0, file.to_owned());
            self.recent.truncate(MOST_RECENT);
        }
    }
}
