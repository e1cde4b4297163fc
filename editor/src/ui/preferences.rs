//! What the editor remembers between its runs.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use feelwright_params::Problem;
use serde::{Deserialize, Serialize};

use super::theme::{self, Theme};
use super::{Dock, Workspace};
use crate::io::save;

const VERSION: u32 = 1;
const FILE_NAME: &str = "preferences.json";
const MAX_RECENT_FILES: usize = 10;

/// The contents of the preferences file. The field names are its keys.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub theme: Theme,
    /// How much the whole interface is enlarged.
    pub scale: f32,
    /// Whether to ask for paths in a dialog of our own, in place of the system's.
    pub type_paths: bool,
    /// Whether gizmos move, turn and scale in steps.
    pub snaps: bool,
    /// Whether an edit to a limb is mirrored to the limb on the other side.
    pub mirrors_limbs: bool,
    /// Whether a run plays no sounds and rumbles no gamepads.
    pub is_muted: bool,
    /// Whether each of the inspector's groups is open, for those that the designer has folded or unfolded.
    pub folds: BTreeMap<String, bool>,
    /// The files that were opened recently, the latest first.
    pub recent: Vec<PathBuf>,
    /// The layouts that the designer has rearranged.
    pub layouts: BTreeMap<Workspace, Dock>,
    /// The widths of the left and the right panel.
    pub widths: [f32; 2],
    /// The workspaces in which the designer has shown or hidden the timeline's lanes.
    lanes: BTreeMap<Workspace, bool>,
    /// Whether selecting an item in the outliner goes to its workspace.
    pub follows_selection: bool,
    /// Whether the guide for a first run has still to be dismissed.
    pub shows_guide: bool,
    /// Whether the guide has been followed to its end since the editor started. The next start then dismisses it.
    pub has_finished_guide: bool,
    /// The height of the timeline with its lanes, once that has been dragged.
    pub timeline_height: Option<f32>,
    /// Whether the timeline's ruler counts ticks, and not seconds.
    pub counts_ticks: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: Theme::default(),
            scale: 1.0,
            type_paths: false,
            snaps: true,
            mirrors_limbs: true,
            is_muted: false,
            folds: BTreeMap::new(),
            recent: Vec::new(),
            layouts: BTreeMap::new(),
            widths: [theme::OUTLINER_WIDTH, theme::INSPECTOR_WIDTH],
            lanes: BTreeMap::new(),
            follows_selection: true,
            shows_guide: true,
            has_finished_guide: false,
            timeline_height: None,
            counts_ticks: false,
        }
    }
}

impl Preferences {
    /// Reads the preferences in the editor's home folder. With no file there yet, they are the defaults.
    pub fn read(home: &Path) -> Result<Self, Problem> {
        let file = home.join(FILE_NAME);
        let unusable = |cause: &dyn Display| {
            Problem::in_file(&file, format!("{cause}; it is left alone, and no preferences are kept"))
        };

        let preferences: Self = match std::fs::read(&file) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| unusable(&error))?,
            Err(error) if error.kind() == ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(unusable(&error)),
        };
        if preferences.version > VERSION {
            return Err(unusable(&"this is from a later release"));
        }
        Ok(preferences)
    }

    pub fn write(&self, home: &Path) -> Result<(), Problem> {
        let file = home.join(FILE_NAME);
        let json = serde_json::to_vec_pretty(self).map_err(|error| Problem::in_file(&file, error.to_string()))?;
        save::write_own(&file, &json)
    }

    /// Whether the timeline has its lanes in a workspace. At first, only Play has them.
    pub fn shows_lanes(&self, workspace: Workspace) -> bool {
        self.lanes
            .get(&workspace)
            .copied()
            .unwrap_or(workspace == Workspace::Play)
    }

    pub fn toggle_lanes(&mut self, workspace: Workspace) {
        self.lanes.insert(workspace, !self.shows_lanes(workspace));
    }

    /// Puts a file first among the recent ones.
    pub fn note_recent(&mut self, file: &Path) {
        // A relative path is a file that is only in memory, and JSON cannot hold a path that is not Unicode.
        if !file.is_absolute() || file.to_str().is_none() {
            return;
        }
        self.recent.retain(|recent| recent != file);
        self.recent.insert(0, file.to_owned());
        self.recent.truncate(MAX_RECENT_FILES);
    }
}
