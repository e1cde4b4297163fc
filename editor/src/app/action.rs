//! What the interface asks for. Panels only read; the application carries these out after they have been drawn.

use std::path::PathBuf;

use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use feelwright_params::ParamPath;
use feelwright_runtime::{Command, Settings};

use super::{Arrangement, Pane};
use crate::files::Table;
use crate::project::Change;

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
    /// Sets the in and the out mark.
    Mark([u64; 2]),
    /// Loops one of the scene's takes, or with none starts afresh.
    PlayTake(Option<String>),
    /// Keeps what is between the marks in the scene, under a name.
    KeepTake(String),
    /// Shows the run under other settings as the ghost.
    Haunt(Settings),
}

/// What menus, buttons and shortcuts can order.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Order {
    New,
    Open,
    OpenSample(&'static str),
    AddCharacter,
    Save,
    Export,
    Back,
    Quit,
    Undo,
    Redo,
    Copy,
    Paste,
    Duplicate,
    Delete,
    PlayOrPause,
    Step,
    StepBack,
    Restart,
    Drive,
    TakeOver,
    MarkIn,
    MarkOut,
    Loop,
    Pin,
    Flip,
    DropGhost,
    Frame,
    Arrange(Arrangement),
}

impl Order {
    /// Those with shortcuts. One with more modifiers comes before the same key with fewer, which would match it too.
    pub const KEYED: &[Self] = &[
        Self::New,
        Self::Open,
        Self::Save,
        Self::Export,
        Self::Quit,
        Self::Redo,
        Self::Undo,
        Self::Copy,
        Self::Paste,
        Self::Duplicate,
        Self::Delete,
        Self::PlayOrPause,
        Self::Step,
        Self::StepBack,
        Self::Restart,
        Self::TakeOver,
        Self::Drive,
        Self::MarkIn,
        Self::MarkOut,
        Self::Loop,
        Self::Pin,
        Self::Flip,
        Self::Frame,
    ];

    pub fn label(self) -> String {
        let label = match self {
            Self::New => "New project",
            Self::Open => "Open…",
            Self::OpenSample(file) => return crate::widgets::sentence(&crate::files::stem(file.as_ref())),
            Self::AddCharacter => "Add a character…",
            Self::Save => "Save",
            Self::Export => "Export…",
            Self::Back => "Back",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Copy => "Copy",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate",
            Self::Delete => "Delete",
            Self::PlayOrPause => "Play or pause",
            Self::Step => "Step forward",
            Self::StepBack => "Step back",
            Self::Restart => "Restart",
            Self::Drive => "Play the character",
            Self::TakeOver => "Take over from here",
            Self::MarkIn => "Set the in mark",
            Self::MarkOut => "Set the out mark",
            Self::Loop => "Loop between the marks",
            Self::Pin => "Pin this run as the ghost",
            Self::Flip => "Flip between the run and the ghost",
            Self::DropGhost => "Drop the ghost",
            Self::Frame => "Frame the scene",
            Self::Arrange(arrangement) => return format!("{arrangement:?} layout"),
        };
        label.to_owned()
    }

    /// The first is the one that menus show.
    pub fn shortcuts(self) -> Vec<KeyboardShortcut> {
        let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
        let keys: &[_] = match self {
            Self::New => &[(command, Key::N)],
            Self::Open => &[(command, Key::O)],
            Self::Save => &[(command, Key::S)],
            Self::Export => &[(command, Key::E)],
            Self::Quit => &[(command, Key::Q)],
            Self::Undo => &[(command, Key::Z)],
            Self::Redo => &[(command, Key::Y), (command | Modifiers::SHIFT, Key::Z)],
            Self::Copy => &[(command, Key::C)],
            Self::Paste => &[(command, Key::V)],
            Self::Duplicate => &[(command, Key::D)],
            Self::Delete => &[(plain, Key::Delete)],
            Self::PlayOrPause => &[(plain, Key::Space)],
            Self::Step => &[(plain, Key::ArrowRight), (plain, Key::Period)],
            Self::StepBack => &[(plain, Key::ArrowLeft), (plain, Key::Comma)],
            Self::Restart => &[(plain, Key::Home)],
            Self::Drive => &[(plain, Key::P)],
            Self::TakeOver => &[(Modifiers::SHIFT, Key::P)],
            Self::MarkIn => &[(plain, Key::I)],
            Self::MarkOut => &[(plain, Key::O)],
            Self::Loop => &[(plain, Key::L)],
            Self::Pin => &[(Modifiers::SHIFT, Key::G)],
            Self::Flip => &[(plain, Key::G)],
            Self::Frame => &[(plain, Key::F)],
            Self::OpenSample(_) | Self::AddCharacter | Self::Back | Self::DropGhost | Self::Arrange(_) => &[],
        };
        keys.iter().map(|(modifiers, key)| KeyboardShortcut::new(*modifiers, *key)).collect()
    }
}
