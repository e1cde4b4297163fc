//! The commands that the timeline carries out.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TimelineCommand {
    GoTo(Landmark, Way),
    AddBookmark,
    /// Zooms out to the whole run.
    ShowAll,
}

/// Something in a run that the cursor can go to.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Landmark {
    Press,
    Event,
    Difference,
    Bookmark,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Way {
    Previous,
    Next,
}

impl TimelineCommand {
    /// Every command that goes to a landmark.
    pub fn jumps() -> impl Iterator<Item = Self> {
        let landmarks = [
            Landmark::Press,
            Landmark::Event,
            Landmark::Difference,
            Landmark::Bookmark,
        ];
        landmarks
            .into_iter()
            .flat_map(|landmark| [Way::Next, Way::Previous].map(|way| Self::GoTo(landmark, way)))
    }

    pub(super) fn label(self) -> String {
        match self {
            Self::GoTo(Landmark::Press, way) => format!("{way:?} press"),
            Self::GoTo(Landmark::Event, way) => format!("{way:?} event"),
            Self::GoTo(Landmark::Difference, way) => format!("{way:?} difference from the ghost"),
            Self::GoTo(Landmark::Bookmark, way) => format!("{way:?} bookmark"),
            Self::AddBookmark => "Add a bookmark".to_owned(),
            Self::ShowAll => "Show the whole run".to_owned(),
        }
    }

    pub(super) fn shortcut(self) -> Option<KeyboardShortcut> {
        let (modifiers, keys, way) = match self {
            Self::GoTo(Landmark::Press, way) => (Modifiers::COMMAND, [Key::ArrowLeft, Key::ArrowRight], way),
            Self::GoTo(Landmark::Event, way) => (Modifiers::SHIFT, [Key::ArrowLeft, Key::ArrowRight], way),
            Self::GoTo(Landmark::Difference, way) => (Modifiers::ALT, [Key::ArrowLeft, Key::ArrowRight], way),
            Self::GoTo(Landmark::Bookmark, way) => (Modifiers::NONE, [Key::PageUp, Key::PageDown], way),
            Self::AddBookmark => return Some(KeyboardShortcut::new(Modifiers::NONE, Key::B)),
            Self::ShowAll => return None,
        };
        Some(KeyboardShortcut::new(modifiers, keys[usize::from(way == Way::Next)]))
    }
}
