//! The one list behind the menus, the command palette and the shortcuts.

use std::path::PathBuf;

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::Arrangement;
use crate::panels::{Side, Tool};
use crate::theme::Theme;
use crate::{files, widgets};

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    New,
    Open,
    OpenRecent(PathBuf),
    OpenSample(&'static str),
    AddCharacter,
    AddLevel,
    Save,
    Export,
    Snippet,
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
    Use(Tool),
    Snap,
    PlayOrPause,
    Step,
    StepBack,
    Restart,
    SlowMotion,
    Hitch,
    Drive,
    TakeOver,
    MarkIn,
    MarkOut,
    Loop,
    Pin,
    Flip,
    DropGhost,
    Palette,
    FrameSelection,
    Frame,
    /// From a side and without perspective, or with none in perspective again.
    Look(Option<Side>),
    Arrange(Arrangement),
    ResetLayout,
    Wear(Theme),
    Larger,
    Smaller,
    ActualSize,
}

/// Orders that stand together in a menu. With a title, they are a menu inside it.
pub struct Group(pub Option<&'static str>, pub Vec<Order>);

impl Order {
    pub fn menus(recent: &[PathBuf]) -> [(&'static str, Vec<Group>); 4] {
        use Order::*;
        let samples = feelwright_presets::FILES
            .iter()
            .filter(|(file, _)| file.starts_with("presets/scenes/"));
        let plain = |orders: &[Self]| Group(None, orders.to_vec());
        let file = vec![
            plain(&[New, Open]),
            Group(
                Some("Open a recent project"),
                recent.iter().cloned().map(OpenRecent).collect(),
            ),
            Group(
                Some("Open a sample"),
                samples.map(|(file, _)| OpenSample(file)).collect(),
            ),
            plain(&[AddCharacter, AddLevel]),
            plain(&[Save, Export, Snippet]),
            plain(&[TypePaths, Quit]),
        ];
        let edit = vec![
            plain(&[Undo, Redo]),
            plain(&[Copy, Paste, Duplicate, Array, Rename, Delete]),
            plain(&Tool::ALL.map(Use)),
            plain(&[Snap]),
        ];
        let run = vec![
            plain(&[PlayOrPause, Step, StepBack, Restart, SlowMotion, Hitch]),
            plain(&[Drive, TakeOver, MarkIn, MarkOut, Loop]),
            plain(&[Pin, Flip, DropGhost]),
        ];
        let view = vec![
            plain(&[Palette]),
            plain(&[FrameSelection, Frame]),
            plain(&[Some(Side::Front), Some(Side::Right), Some(Side::Top), None].map(Look)),
            Group(
                None,
                Arrangement::ALL.map(Arrange).into_iter().chain([ResetLayout]).collect(),
            ),
            plain(&[Wear(Theme::Dark), Wear(Theme::Light), Larger, Smaller, ActualSize]),
        ];
        [("File", file), ("Edit", edit), ("Run", run), ("View", view)]
    }

    pub fn all(recent: &[PathBuf]) -> impl Iterator<Item = Self> + use<> {
        Self::menus(recent)
            .into_iter()
            .flat_map(|(_, groups)| groups)
            .flat_map(|group| group.1)
    }

    pub fn label(&self) -> String {
        let label = match self {
            Self::New => "New project",
            Self::Open => "Open…",
            Self::OpenRecent(file) => {
                return format!("{} in {}", files::name(file), file.parent().unwrap_or(file).display());
            }
            Self::OpenSample(file) => return widgets::sentence(&files::stem(file.as_ref())),
            Self::AddCharacter => "Add a character…",
            Self::AddLevel => "Add a level…",
            Self::Save => "Save",
            Self::Export => "Export…",
            Self::Snippet => "Loader snippet…",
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
            Self::Use(tool) => tool.label(),
            Self::Snap => "Snap to 25 cm, 15° and tenths",
            Self::PlayOrPause => "Play or pause",
            Self::Step => "Step forward",
            Self::StepBack => "Step back",
            Self::Restart => "Restart",
            Self::SlowMotion => "Slow motion",
            Self::Hitch => "Make a hitch",
            Self::Drive => "Play the character",
            Self::TakeOver => "Take over from here",
            Self::MarkIn => "Set the in mark",
            Self::MarkOut => "Set the out mark",
            Self::Loop => "Loop between the marks",
            Self::Pin => "Pin this run as the ghost",
            Self::Flip => "Flip between the run and the ghost",
            Self::DropGhost => "Drop the ghost",
            Self::Palette => "Find a command…",
            Self::FrameSelection => "Frame the selection",
            Self::Frame => "Frame the scene",
            Self::Look(Some(side)) => return format!("{side:?} view"),
            Self::Look(None) => "Perspective view",
            Self::Arrange(arrangement) => return format!("{arrangement:?} layout"),
            Self::ResetLayout => "Reset this layout",
            Self::Wear(theme) => return format!("{theme:?} theme"),
            Self::Larger => "Larger interface",
            Self::Smaller => "Smaller interface",
            Self::ActualSize => "Usual interface size",
        };
        label.to_owned()
    }

    /// The first is the one that menus show.
    pub fn shortcuts(&self) -> Vec<KeyboardShortcut> {
        let (plain, command, shift) = (Modifiers::NONE, Modifiers::COMMAND, Modifiers::SHIFT);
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
            Self::Delete => &[(plain, Key::Delete)],
            Self::Use(Tool::Select) => &[(plain, Key::Q)],
            Self::Use(Tool::Move) => &[(plain, Key::W)],
            Self::Use(Tool::Rotate) => &[(plain, Key::E)],
            Self::Use(Tool::Scale) => &[(plain, Key::R)],
            Self::PlayOrPause => &[(plain, Key::Space)],
            Self::Step => &[(plain, Key::ArrowRight), (plain, Key::Period)],
            Self::StepBack => &[(plain, Key::ArrowLeft), (plain, Key::Comma)],
            Self::Restart => &[(plain, Key::Home)],
            Self::SlowMotion => &[(plain, Key::M)],
            Self::Drive => &[(plain, Key::P)],
            Self::TakeOver => &[(shift, Key::P)],
            Self::MarkIn => &[(plain, Key::I)],
            Self::MarkOut => &[(plain, Key::O)],
            Self::Loop => &[(plain, Key::L)],
            Self::Pin => &[(shift, Key::G)],
            Self::Flip => &[(plain, Key::G)],
            Self::Palette => &[(command, Key::K), (command | shift, Key::P)],
            Self::FrameSelection => &[(plain, Key::F)],
            Self::Frame => &[(shift, Key::F)],
            Self::Look(Some(Side::Front)) => &[(plain, Key::Num1)],
            Self::Look(Some(Side::Right)) => &[(plain, Key::Num3)],
            Self::Look(Some(Side::Top)) => &[(plain, Key::Num7)],
            Self::Look(None) => &[(plain, Key::Num5)],
            Self::Larger => &[(command, Key::Plus), (command, Key::Equals)],
            Self::Smaller => &[(command, Key::Minus)],
            Self::ActualSize => &[(command, Key::Num0)],
            _ => &[],
        };
        keys.iter()
            .map(|(modifiers, key)| KeyboardShortcut::new(*modifiers, *key))
            .collect()
    }

    /// Whether its shortcut works while the keyboard is being used for something else.
    pub fn interrupts(&self) -> bool {
        matches!(
            self,
            Self::Save | Self::Open | Self::Export | Self::Quit | Self::Palette
        )
    }
}
