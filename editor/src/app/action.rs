//! What the interface asks for. Panels only read; the application carries these out after they have been drawn.

use std::path::PathBuf;

use feelwright_params::ParamPath;
use feelwright_runtime::{Command, Settings};

use super::{Order, Pane};
use crate::files::Table;
use crate::project::Change;
use crate::sim::Pace;

/// A point of the world, and the body that it is on.
pub type Spot = (glam::Vec3, Option<String>);

#[derive(Clone, Debug)]
pub enum Action {
    Order(Order),
    Change(Change),
    /// Makes a change, then selects what it made.
    Make(Change, ParamPath),
    /// The inspector shows the first, and edits them all.
    Select(Vec<ParamPath>),
    /// Follows a body of the running world, which need not be one of the scene's.
    Follow(String),
    Remove(ParamPath),
    Seek(u64),
    Live(Command),
    /// Commands that can be undone: a label, the commands that take them back, and they.
    Steer(String, [Vec<Command>; 2]),
    /// Asks for a name, then moves a slot's values to a preset of that name.
    Extract(ParamPath),
    OpenAlone(PathBuf),
    /// Asks for a folder, then exports a preset that is in use.
    Export(PathBuf),
    /// Asks for a file, then writes CSV to it.
    ExportTable(Table),
    /// Asks for the file that a parameter refers to.
    ChooseFile(ParamPath),
    Reveal(Pane),
    /// Opens a file in place of the project.
    Open(PathBuf),
    /// Adds a preset or a model to the scene, where it was dropped or else where there is room.
    Place(PathBuf, Option<Spot>),
    /// Adds a model as a static mesh.
    Level(PathBuf),
    /// Undoes or redoes until so many steps are in effect.
    Travel(usize),
    Pace(Pace),
    /// Sets the in and the out mark.
    Mark([u64; 2]),
    /// Loops one of the scene's takes, or with none starts afresh.
    PlayTake(Option<String>),
    /// Keeps what is between the marks in the scene, under a name.
    KeepTake(String),
    /// Shows the run under other settings as the ghost.
    Haunt(Settings),
}
