//! The menu bar across the top of the window.

use eframe::egui::{Button, Label, MenuBar, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;

use crate::document::ItemKind;
use crate::io::paths;
use crate::io::picture::PictureFormat;
use crate::panels::compare::variant_picker;
use crate::panels::game;
use crate::playback::game::LinkedGame;
use crate::ui::{Menu, PanelContext, UiCommand, Workspace, theme, widgets};

pub fn show(ui: &mut Ui, context: &mut PanelContext, status: &str) {
    ui.add_space(2.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = theme::PADDING.into();
        for menu in Menu::bar(&context.preferences.recent) {
            ui.menu_button(menu.title, |ui| show_menu(ui, context, menu));
        }

        ui.separator();
        show_workspaces(ui, context);
        ui.separator();
        show_open_file(ui, context);
        variant_picker::show(ui, context);
        game::show_button(ui, context);

        widgets::from_right(ui, |ui| {
            if widgets::icon_button(ui, icons::MAGNIFYING_GLASS, &UiCommand::Palette.label()).clicked() {
                context.command(UiCommand::Palette);
            }
            ui.add(Label::new(theme::faint(status)).truncate());
        });
    });
}

fn show_workspaces(ui: &mut Ui, context: &mut PanelContext) {
    for workspace in Workspace::ALL {
        let command = UiCommand::SetWorkspace(workspace);
        let is_current = context.workspace == workspace;
        let button = Button::new(format!("{workspace:?}"))
            .selected(is_current)
            .frame_when_inactive(is_current);
        let keys = ui.ctx().format_shortcut(&command.shortcuts()[0]);
        let button = widgets::named(ui.add(button), &command.label());
        if button.on_hover_text(format!("{} ({keys})", command.label())).clicked() {
            context.command(command);
        }
    }
}

fn show_menu(ui: &mut Ui, context: &mut PanelContext, menu: Menu) {
    let groups = menu.groups.into_iter().filter(|group| !group.commands.is_empty());
    for (index, group) in groups.enumerate() {
        if let Some(title) = group.submenu {
            ui.menu_button(title, |ui| show_items(ui, context, group.commands));
        } else {
            if index > 0 {
                ui.separator();
            }
            show_items(ui, context, group.commands);
        }
    }
}

fn show_items(ui: &mut Ui, context: &mut PanelContext, commands: Vec<UiCommand>) {
    ui.set_min_width(220.0);
    for command in commands {
        if item(ui, context, &command, &command.label(), false).clicked() {
            context.command(command);
        }
    }
}

/// The open file's name, whether it has been edited, and the way back to the preset that it was reached from.
fn show_open_file(ui: &mut Ui, context: &mut PanelContext) {
    if let Some(parent) = context.project.parent_preset() {
        let label = format!("Back to {}", paths::file_name(parent));
        if widgets::button(ui, icons::ARROW_LEFT, &label).clicked() {
            context.command(UiCommand::Back);
        }
    }

    let file = context.project.file();
    let location = if file.is_absolute() {
        file.display().to_string()
    } else {
        "Not saved in a folder yet".to_owned()
    };
    ui.label(theme::strong(paths::file_name(file))).on_hover_text(location);
    if context.project.is_edited() {
        ui.label(theme::faint("Edited"));
    }
}

/// A command as a row of a menu or of the palette, with its shortcut.
pub fn item(ui: &mut Ui, context: &PanelContext, command: &UiCommand, label: &str, is_highlighted: bool) -> Response {
    let status = CommandStatus::of(context, command);
    let label = match status.history_step {
        Some(step) => format!("{label}: {step}"),
        None => label.to_owned(),
    };
    let text = if status.is_checked {
        format!("{label}  ✔")
    } else {
        label.clone()
    };
    let shortcut = command.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys));

    let button = Button::new(text)
        .shortcut_text(shortcut.unwrap_or_default())
        .selected(is_highlighted)
        .frame_when_inactive(is_highlighted);
    widgets::named(ui.add_enabled(status.is_enabled, button), &label)
}

/// Whether a command can be used now.
pub fn is_enabled(context: &PanelContext, command: &UiCommand) -> bool {
    CommandStatus::of(context, command).is_enabled
}

/// How a command is shown at this moment.
struct CommandStatus<'a> {
    is_enabled: bool,
    is_checked: bool,
    /// The label of the step that Undo or Redo would act on.
    history_step: Option<&'a str>,
}

impl<'a> CommandStatus<'a> {
    const PLAIN: Self = Self {
        is_enabled: true,
        is_checked: false,
        history_step: None,
    };

    fn of(context: &PanelContext<'a>, command: &UiCommand) -> Self {
        use UiCommand::*;
        let project = context.project;
        let selected = context.selection.primary();
        let enabled_if = |is_enabled| Self {
            is_enabled,
            ..Self::PLAIN
        };
        let checked_if = |is_checked| Self {
            is_checked,
            ..Self::PLAIN
        };
        let history = |step: Option<&'a str>| Self {
            history_step: step,
            ..enabled_if(step.is_some())
        };

        match command {
            _ if command.needs_own_run() && context.simulation.shown_game().is_some() => enabled_if(false),
            ShowGame | TuneLastSeconds => enabled_if(
                context
                    .simulation
                    .link()
                    .game()
                    .is_some_and(LinkedGame::runs_open_scene),
            ),
            Undo => history(project.undo_label()),
            Redo => history(project.redo_label()),
            Copy | Delete | Duplicate | Rename => enabled_if(project.can_remove(selected)),
            Array => enabled_if(project.can_remove(selected) && project.placement(selected).is_some()),
            Fold => enabled_if(ItemKind::at(selected) == ItemKind::State),
            Unfold => enabled_if(project.is_sub_machine(selected)),
            AddCharacter | AddLevel | BevySnippet => enabled_if(project.kind() == PresetKind::Scene),
            AddClips => enabled_if(project.kind() == PresetKind::Scene && !project.scene().characters.is_empty()),
            SaveComparison(format) => enabled_if(*format == PictureFormat::Png || context.simulation.marks().is_some()),
            FlipGhost | DropGhost => enabled_if(context.simulation.ghost().is_some()),
            NextVariant | PreviousVariant => enabled_if(!project.scene().variants.is_empty()),

            GameView => Self {
                is_checked: context.game_camera().is_some(),
                ..enabled_if(context.frame().camera(1.0).is_some())
            },
            TypePaths => checked_if(context.preferences.type_paths),
            Snap => checked_if(context.preferences.snaps),
            MirrorLimbs => checked_if(context.preferences.mirrors_limbs),
            Mute => checked_if(context.preferences.is_muted),
            UseTool(tool) => checked_if(context.view_state.tool == *tool),
            SetTheme(theme) => checked_if(context.preferences.theme == *theme),
            ShowLanes => checked_if(context.shows_lanes()),
            CountTicks => checked_if(context.preferences.counts_ticks),
            SetWorkspace(workspace) => checked_if(context.workspace == *workspace),
            FollowSelection => checked_if(context.preferences.follows_selection),
            Guide => checked_if(context.preferences.shows_guide),
            Loop => checked_if(context.simulation.is_looping()),
            SlowMotion => checked_if(context.simulation.pacer().pace().speed != 1.0),

            New | Open | OpenRecent(_) | OpenSample(_) | Save | Export | Snippet | Back | Quit | Paste
            | PlayOrPause | Step | StepBack | Restart | Hitch | PlayCharacter | TakeOver | MarkIn | MarkOut
            | PinGhost | Palette | FrameSelection | FrameScene | LookFrom(_) | ShowTab(_) | Maximise | StartView
            | BringCharacter | ResetLayout | Larger | Smaller | ActualSize | Timeline(_) => Self::PLAIN,
        }
    }
}
