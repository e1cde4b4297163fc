//! The commands behind the menus, the palette and the shortcuts, with their labels and keys.

use std::path::PathBuf;

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::theme::Theme;
use super::{Pane, TimelineCommand, Tool, ViewSide, Workspace};
use crate::io::paths;
use crate::io::picture::PictureFormat;
use crate::playback::game::PULLED_SECONDS;
use crate::util::text::sentence;

/// Something that the designer can ask for by name. [`UiCommand::label`] says what each does.
#[derive(Clone, Debug, PartialEq)]
pub enum UiCommand {
    New,
    Open,
    OpenRecent(PathBuf),
    OpenSample(&'static str),
    /// A new project around the designer's own model.
    BringCharacter,
    AddCharacter,
    AddClips,
    AddLevel,
    Save,
    Export,
    Snippet,
    BevySnippet,
    SaveComparison(PictureFormat),
    TypePaths,
    Back,
    Quit,
    Undo,
    Redo,
    Copy,
    Paste,
    Duplicate,
    Array,
    Rename,
    Delete,
    Fold,
    Unfold,
    UseTool(Tool),
    Snap,
    MirrorLimbs,
    PlayOrPause,
    Step,
    StepBack,
    Restart,
    SlowMotion,
    Hitch,
    Mute,
    PlayCharacter,
    TakeOver,
    ShowGame,
    TuneLastSeconds,
    Timeline(TimelineCommand),
    ShowLanes,
    CountTicks,
    MarkIn,
    MarkOut,
    Loop,
    PinGhost,
    FlipGhost,
    DropGhost,
    NextVariant,
    PreviousVariant,
    Palette,
    FrameSelection,
    FrameScene,
    GameView,
    /// An orthographic view from a side, or with `None` the perspective view.
    LookFrom(Option<ViewSide>),
    SetWorkspace(Workspace),
    ShowTab(Pane),
    FollowSelection,
    Maximise,
    StartView,
    Guide,
    ResetLayout,
    SetTheme(Theme),
    Larger,
    Smaller,
    ActualSize,
}

impl UiCommand {
    /// What menus and the palette call the command.
    pub fn label(&self) -> String {
        let label = match self {
            Self::New => "New project",
            Self::Open => "Open…",
            Self::OpenRecent(file) => {
                return format!(
                    "{} in {}",
                    paths::file_name(file),
                    file.parent().unwrap_or(file).display()
                );
            }
            Self::OpenSample(file) => return sentence(&paths::file_stem(file.as_ref())),
            Self::AddCharacter => "Add a character…",
            Self::AddClips => "Add clip files…",
            Self::AddLevel => "Add a level…",
            Self::Save => "Save",
            Self::Export => "Export…",
            Self::Snippet => "Loader snippet…",
            Self::BevySnippet => "Bevy snippet…",
            Self::SaveComparison(PictureFormat::Png) => "Save the comparison as a picture…",
            Self::SaveComparison(PictureFormat::Gif) => "Save the comparison as a GIF…",
            Self::TypePaths => "Type paths",
            Self::Back => "Back",
            Self::Quit => "Quit",

            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Copy => "Copy",
            Self::Paste => "Paste",
            Self::Duplicate => "Duplicate",
            Self::Array => "Make an array…",
            Self::Rename => "Rename",
            Self::Delete => "Delete",
            Self::Fold => "Fold into a sub-machine",
            Self::Unfold => "Unfold the sub-machine",
            Self::UseTool(tool) => tool.label(),
            Self::Snap => "Snap to 25 cm, 15° and tenths",
            Self::MirrorLimbs => "Mirror edits to limbs",

            Self::PlayOrPause => "Play or pause",
            Self::Step => "Step forward",
            Self::StepBack => "Step back",
            Self::Restart => "Restart",
            Self::SlowMotion => "Slow motion",
            Self::Hitch => "Make a hitch",
            Self::Mute => "Mute sound and rumble",
            Self::PlayCharacter => "Play the character",
            Self::TakeOver => "Play over from the cursor",
            Self::ShowGame => "Show the linked game",
            Self::TuneLastSeconds => return format!("Tune the last {PULLED_SECONDS} seconds"),
            Self::Timeline(command) => return command.label(),
            Self::ShowLanes => "Show the lanes",
            Self::CountTicks => "Count the timeline in ticks",
            Self::MarkIn => "Set the in mark",
            Self::MarkOut => "Set the out mark",
            Self::Loop => "Loop between the marks",
            Self::PinGhost => "Pin this run as the ghost",
            Self::FlipGhost => "Flip between the run and the ghost",
            Self::DropGhost => "Drop the ghost",
            Self::NextVariant => "Next variant",
            Self::PreviousVariant => "Previous variant",

            Self::Palette => "Find a command…",
            Self::FrameSelection => "Frame the selection",
            Self::FrameScene => "Frame the scene",
            Self::GameView => "Game view",
            Self::LookFrom(Some(side)) => return format!("{side:?} view"),
            Self::LookFrom(None) => "Perspective view",
            Self::SetWorkspace(workspace) => return format!("{workspace:?} workspace"),
            Self::ShowTab(pane) => return format!("{} tab", pane.title()),
            Self::FollowSelection => "Workspace follows the selection",
            Self::Maximise => "Maximise the pane under the pointer",
            Self::StartView => "Start view",
            Self::Guide => "Guide",
            Self::BringCharacter => "Bring in my character…",
            Self::ResetLayout => "Reset this layout",
            Self::SetTheme(theme) => return format!("{theme:?} theme"),
            Self::Larger => "Larger interface",
            Self::Smaller => "Smaller interface",
            Self::ActualSize => "Usual interface size",
        };
        label.to_owned()
    }

    /// The command's shortcuts. Menus show the first.
    pub fn shortcuts(&self) -> Vec<KeyboardShortcut> {
        let plain = Modifiers::NONE;
        let command = Modifiers::COMMAND;
        let shift = Modifiers::SHIFT;

        let keys: &[_] = match self {
            Self::New => &[(command, Key::N)],
            Self::Open => &[(command, Key::O)],
            Self::Save => &[(command, Key::S)],
            Self::Export => &[(command, Key::E)],
            Self::Quit => &[(command, Key::Q)],

            Self::Undo => &[(command, Key::Z)],
            Self::Redo => &[(command, Key::Y), (command | shift, Key::Z)],
            Self::Copy => &[(command, Key::C)],
            Self::Paste => &[(command, Key::V)],
            Self::Duplicate => &[(command, Key::D)],
            Self::Array => &[(command | shift, Key::D)],
            Self::Rename => &[(plain, Key::F2)],
            Self::Delete => &[(plain, Key::Delete), (plain, Key::Backspace)],
            Self::Fold => &[(command, Key::G)],
            Self::Unfold => &[(command | shift, Key::G)],
            Self::UseTool(Tool::Select) => &[(plain, Key::Q)],
            Self::UseTool(Tool::Move) => &[(plain, Key::W)],
            Self::UseTool(Tool::Rotate) => &[(plain, Key::E)],
            Self::UseTool(Tool::Scale) => &[(plain, Key::R)],

            Self::PlayOrPause => &[(plain, Key::Space)],
            Self::Step => &[(plain, Key::ArrowRight), (plain, Key::Period)],
            Self::StepBack => &[(plain, Key::ArrowLeft), (plain, Key::Comma)],
            Self::Restart => &[(plain, Key::Home)],
            Self::SlowMotion => &[(plain, Key::M)],
            Self::PlayCharacter => &[(plain, Key::P)],
            Self::TakeOver => &[(shift, Key::P)],
            Self::Timeline(command) => return command.shortcut().into_iter().collect(),
            Self::SetWorkspace(workspace) => &[(command, workspace.key())],
            Self::Maximise => &[(shift, Key::Space)],
            Self::TuneLastSeconds => &[(shift, Key::T)],
            Self::ShowLanes => &[(plain, Key::T)],
            Self::CountTicks => &[],
            Self::MarkIn => &[(plain, Key::I)],
            Self::MarkOut => &[(plain, Key::O)],
            Self::Loop => &[(plain, Key::L)],
            Self::PinGhost => &[(shift, Key::G)],
            Self::FlipGhost => &[(plain, Key::G)],
            Self::NextVariant => &[(plain, Key::V), (plain, Key::F4)],
            Self::PreviousVariant => &[(shift, Key::V), (plain, Key::F3)],

            Self::Palette => &[(command, Key::K), (command | shift, Key::P)],
            Self::FrameSelection => &[(plain, Key::F)],
            Self::FrameScene => &[(shift, Key::F)],
            Self::LookFrom(Some(ViewSide::Front)) => &[(plain, Key::Num1)],
            Self::LookFrom(Some(ViewSide::Right)) => &[(plain, Key::Num3)],
            Self::LookFrom(Some(ViewSide::Top)) => &[(plain, Key::Num7)],
            Self::LookFrom(None) => &[(plain, Key::Num5)],
            Self::GameView => &[(plain, Key::Num0)],
            Self::Larger => &[(command, Key::Plus), (command, Key::Equals)],
            Self::Smaller => &[(command, Key::Minus)],
            Self::ActualSize => &[(command, Key::Num0)],

            Self::OpenRecent(_)
            | Self::OpenSample(_)
            | Self::AddCharacter
            | Self::AddClips
            | Self::AddLevel
            | Self::Snippet
            | Self::BevySnippet
            | Self::SaveComparison(_)
            | Self::TypePaths
            | Self::Back
            | Self::UseTool(Tool::Grab | Tool::Shoot | Tool::Ruler)
            | Self::Snap
            | Self::Hitch
            | Self::ShowGame
            | Self::Mute
            | Self::MirrorLimbs
            | Self::DropGhost
            | Self::ShowTab(_)
            | Self::FollowSelection
            | Self::StartView
            | Self::Guide
            | Self::BringCharacter
            | Self::ResetLayout
            | Self::SetTheme(_) => &[],
        };

        keys.iter()
            .map(|(modifiers, key)| KeyboardShortcut::new(*modifiers, *key))
            .collect()
    }

    /// Whether it needs a run that the editor can play again from its start, which a linked game's is not.
    pub fn needs_own_run(&self) -> bool {
        matches!(
            self,
            Self::TakeOver
                | Self::MarkIn
                | Self::MarkOut
                | Self::Loop
                | Self::PinGhost
                | Self::Hitch
                | Self::SaveComparison(_)
        )
    }

    /// Whether its shortcut works while the keyboard is being used for something else.
    pub fn interrupts(&self) -> bool {
        matches!(
            self,
            Self::Save | Self::Open | Self::Export | Self::Quit | Self::Palette
        )
    }
}
