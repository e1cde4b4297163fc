//! What panels ask for. Panels only read; the shell carries these out after they have been drawn.

use std::path::PathBuf;

use feelwright_params::ParamPath;
use feelwright_runtime::{Command, Settings, Take};

use super::{Pane, UiCommand};
use crate::document::Change;
use crate::io::table::Table;
use crate::playback::Pace;

/// Where in the viewport a file was dropped.
#[derive(Clone, Debug)]
pub struct DropPoint {
    /// In world space.
    pub position: glam::Vec3,
    /// The body under the pointer, if there is one.
    pub body: Option<String>,
}

/// The run behind a cell of the table.
#[derive(Clone, Debug)]
pub struct TableRun {
    /// One of the scene's takes. With none, the scene is left to itself for `idle_seconds`.
    pub take: Option<String>,
    pub idle_seconds: f32,
    pub variant: Option<String>,
    pub tick_rate: u32,
}

/// A change to the project, the run or the window.
#[derive(Clone, Debug)]
pub enum Action {
    /// Does what a menu item does.
    Command(UiCommand),
    /// Edits the project, as one undo step.
    Change(Change),
    /// Edits the project, then selects the item that the edit created.
    Create(Change, ParamPath),
    /// Applies the mend of every problem that has one, as one undo step.
    MendAll,
    /// Selects items. The inspector shows the first, and edits them all.
    Select(Vec<ParamPath>),
    /// Makes the plots follow a body of the running world, which need not be one of the scene's.
    FollowBody(String),
    /// Opens or folds one of the inspector's groups, which is named as in the preferences.
    Fold(String, bool),
    /// Deletes an item.
    Remove(ParamPath),
    /// Pauses at a tick.
    Seek(u64),
    /// Sends a command to the running world. It cannot be undone.
    WorldCommand(Command),
    /// Sends commands to the running world, as an undo step.
    LiveEdit {
        label: String,
        commands: Vec<Command>,
        /// The commands that take the edit back.
        undo: Vec<Command>,
    },
    /// Asks for a name, then moves a slot's values to a preset of that name.
    Extract(ParamPath),
    /// Shows one of the presets in use by itself.
    OpenAlone(PathBuf),
    /// Asks for a folder, then exports a preset that is in use.
    Export(PathBuf),
    /// Asks for a file, then writes CSV to it.
    ExportTable(Table),
    /// Asks for the file that a parameter refers to.
    ChooseFile(ParamPath),
    /// Plays one of the scene's sounds once, also while the run is muted.
    Audition(String),
    /// Brings a pane's tab to the front.
    Reveal(Pane),
    /// Goes to the workspace and the tab in which an item is worked on.
    GoToWorkplace(ParamPath),
    /// Opens one of the project's own files.
    Open(PathBuf),
    /// Adds a preset or a model to the scene, where it was dropped or else where there is room.
    Place(PathBuf, Option<DropPoint>),
    /// Adds a model as a static mesh.
    AddLevel(PathBuf),
    /// Undoes or redoes until so many steps of the history are in effect.
    GoToHistoryStep(usize),
    /// Changes how real time is handed to the simulation.
    SetPace(Pace),
    /// Sets the in and the out mark.
    SetMarks([u64; 2]),
    /// Loops one of the scene's takes, or with `None` starts a live run.
    PlayTake(Option<String>),
    /// Loops a take under a variant and at a tick rate, without editing the scene.
    OpenTableRun(TableRun),
    /// Goes back from such a run to the base values, at the scene's own tick rate.
    LeaveTableRun,
    /// Keeps what is between the marks in the scene, under a name.
    KeepTake(String),
    /// Puts an edited take in place of the one that is playing, as an undo step with a label.
    EditTake(String, Box<Take>),
    /// Plays an edit of the take that is still being dragged, or with `None` goes back to the take as it is.
    PreviewTake(Option<Box<Take>>),
    /// Makes one of the scene's variants the active one, or with `None` the base.
    UseVariant(Option<String>),
    /// Starts or stops showing one of the scene's variants as a ghost.
    ToggleVariantGhost(String),
    /// Shows the run under other settings as the ghost, for the time being.
    PreviewAsGhost(Settings),
    /// Goes back to the ghost that there was before a preview.
    EndGhostPreview,
}
