//! The bar across the top.

use eframe::egui::{Button, Label, MenuBar, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;

use crate::io::paths;
use crate::ui::{MenuGroup, UiCommand};
use crate::ui::{PanelContext, theme, widgets};

pub fn show(ui: &mut Ui, context: &mut PanelContext, status: &str) {
    ui.add_space(2.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = theme::PADDING.into();
        for (title, groups) in UiCommand::menus(&context.preferences.recent) {
            ui.menu_button(title, |ui| {
                for (place, MenuGroup(title, orders)) in groups.into_iter().filter(|it| !it.1.is_empty()).enumerate() {
                    match title {
                        Some(title) => _ = ui.menu_button(title, |ui| items(ui, context, orders)),
                        None => {
                            (place > 0).then(|| ui.separator());
                            items(ui, context, orders);
                        }
                    }
                }
            });
        }
        ui.add_space(theme::INDENT);
        whereabouts(ui, context);
        widgets::from_right(ui, |ui| {
            if widgets::icon_button(ui, icons::MAGNIFYING_GLASS, &UiCommand::Palette.label()).clicked() {
                context.command(UiCommand::Palette);
            }
            ui.add(Label::new(theme::faint(status)).truncate())
        });
    });
}

fn whereabouts(ui: &mut Ui, context: &mut PanelContext) {
    if let Some(outer) = context.project.parent_preset()
        && widgets::button(ui, icons::ARROW_LEFT, &format!("Back to {}", paths::file_name(outer))).clicked()
    {
        context.command(UiCommand::Back);
    }
    let file = context.project.file();
    let place = if file.is_absolute() {
        file.display().to_string()
    } else {
        "Not saved in a folder yet".to_owned()
    };
    ui.label(theme::strong(paths::file_name(file))).on_hover_text(place);
    if context.project.is_edited() {
        ui.label(theme::faint("Edited"));
    }
}

fn items(ui: &mut Ui, context: &mut PanelContext, orders: Vec<UiCommand>) {
    ui.set_min_width(220.0);
    for order in orders {
        if item(ui, context, &order, &order.label(), false).clicked() {
            context.command(order);
        }
    }
}

pub fn is_possible(context: &PanelContext, order: &UiCommand) -> bool {
    match order {
        UiCommand::Undo => context.project.undo_label().is_some(),
        UiCommand::Redo => context.project.redo_label().is_some(),
        UiCommand::Copy | UiCommand::Delete | UiCommand::Duplicate | UiCommand::Rename => {
            context.project.can_remove(context.selection.primary())
        }
        UiCommand::Array => {
            context.project.can_remove(context.selection.primary())
                && context.project.placed(context.selection.primary()).is_some()
        }
        UiCommand::AddCharacter | UiCommand::AddLevel => context.project.kind() == PresetKind::Scene,
        UiCommand::FlipGhost | UiCommand::DropGhost => context.simulation.ghost().is_some(),
        _ => true,
    }
}

fn is_on(context: &PanelContext, order: &UiCommand) -> bool {
    match order {
        UiCommand::TypePaths => context.preferences.type_paths,
        UiCommand::Snap => context.preferences.snaps,
        UiCommand::UseTool(tool) => context.view_state.tool == *tool,
        UiCommand::SetTheme(theme) => context.preferences.theme == *theme,
        UiCommand::Loop => context.simulation.is_looping(),
        UiCommand::SlowMotion => context.simulation.pacer.pace.speed != 1.0,
        _ => false,
    }
}

pub fn item(ui: &mut Ui, context: &PanelContext, order: &UiCommand, label: &str, is_current: bool) -> Response {
    let step = match order {
        UiCommand::Undo => context.project.undo_label(),
        UiCommand::Redo => context.project.redo_label(),
        _ => None,
    };
    let text = step.map_or_else(|| label.to_owned(), |step| format!("{label}: {step}"));
    let keys = order
        .shortcuts()
        .first()
        .map(|keys| ui.ctx().format_shortcut(keys))
        .unwrap_or_default();
    let face = if is_on(context, order) {
        format!("{text}  ✔")
    } else {
        text.clone()
    };
    let button = Button::new(face)
        .shortcut_text(keys)
        .selected(is_current)
        .frame_when_inactive(is_current);
    widgets::named(ui.add_enabled(is_possible(context, order), button), &text)
}
