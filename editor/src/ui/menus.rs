//! Which commands each menu has. The palette and the shortcuts know the same commands.

use std::path::PathBuf;

use super::theme::Theme;
use super::{Pane, TimelineCommand, Tool, UiCommand, ViewSide, Workspace};
use crate::io::picture::PictureFormat;

/// One menu of the menu bar.
pub struct Menu {
    pub title: &'static str,
    pub groups: Vec<MenuGroup>,
}

/// Commands that stand together in a menu.
pub struct MenuGroup {
    /// The title of the submenu that holds the commands. With `None` they are in the menu itself.
    pub submenu: Option<&'static str>,
    pub commands: Vec<UiCommand>,
}

impl Menu {
    /// The whole menu bar, given the files that were opened recently.
    pub fn bar(recent: &[PathBuf]) -> [Self; 4] {
        [file_menu(recent), edit_menu(), run_menu(), view_menu()]
    }

    /// Every command in the menu bar.
    pub fn all_commands(recent: &[PathBuf]) -> impl Iterator<Item = UiCommand> + use<> {
        let groups = Self::bar(recent).into_iter().flat_map(|menu| menu.groups);
        groups.flat_map(|group| group.commands)
    }
}

fn group(commands: impl IntoIterator<Item = UiCommand>) -> MenuGroup {
    MenuGroup {
        submenu: None,
        commands: commands.into_iter().collect(),
    }
}

fn submenu(title: &'static str, commands: impl IntoIterator<Item = UiCommand>) -> MenuGroup {
    MenuGroup {
        submenu: Some(title),
        ..group(commands)
    }
}

fn file_menu(recent: &[PathBuf]) -> Menu {
    use UiCommand::*;
    let sample_files = feelwright_presets::FILES.iter().map(|(file, _)| *file);
    let sample_scenes = sample_files.filter(|file| file.starts_with("presets/scenes/"));

    let groups = vec![
        group([StartView, New, BringCharacter, Open]),
        submenu("Open a recent project", recent.iter().cloned().map(OpenRecent)),
        submenu("Open a sample", sample_scenes.map(OpenSample)),
        group([AddCharacter, AddClips, AddLevel]),
        group([Save, Export, Snippet, BevySnippet]),
        group(PictureFormat::ALL.map(SaveComparison)),
        group([TypePaths, Quit]),
    ];
    Menu { title: "File", groups }
}

fn edit_menu() -> Menu {
    use UiCommand::*;
    let groups = vec![
        group([Undo, Redo]),
        group([Copy, Paste, Duplicate, Array, Rename, Delete]),
        group([Fold, Unfold]),
        group(Tool::ALL.map(UseTool)),
        group([Snap, MirrorLimbs]),
    ];
    Menu { title: "Edit", groups }
}

fn run_menu() -> Menu {
    use UiCommand::*;
    let groups = vec![
        group([PlayOrPause, Step, StepBack, Restart, SlowMotion, Hitch]),
        submenu("Go to", TimelineCommand::jumps().map(Timeline)),
        group([
            PlayCharacter,
            TakeOver,
            MarkIn,
            MarkOut,
            Loop,
            Timeline(TimelineCommand::AddBookmark),
        ]),
        group([ShowGame, TuneLastSeconds]),
        group([PinGhost, FlipGhost, DropGhost]),
        group([NextVariant, PreviousVariant]),
        group([Mute]),
    ];
    Menu { title: "Run", groups }
}

fn view_menu() -> Menu {
    use UiCommand::*;
    let sides = [Some(ViewSide::Front), Some(ViewSide::Right), Some(ViewSide::Top), None];

    let groups = vec![
        group([Palette, Guide]),
        group([FrameSelection, FrameScene]),
        group([ShowLanes, CountTicks, Timeline(TimelineCommand::ShowAll)]),
        group([GameView]),
        submenu("Look from", sides.map(LookFrom)),
        group(Workspace::ALL.map(SetWorkspace)),
        submenu("Go to a tab", Pane::TABS.map(ShowTab)),
        group([Maximise, FollowSelection, ResetLayout]),
        group([
            SetTheme(Theme::Dark),
            SetTheme(Theme::Light),
            Larger,
            Smaller,
            ActualSize,
        ]),
    ];
    Menu { title: "View", groups }
}
