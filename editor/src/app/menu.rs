//! The bar across the top.

use eframe::egui::{Button, Label, MenuBar, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;

use super::Order;
use super::order::Group;
use crate::panels::Desk;
use crate::{files, theme, widgets};

pub fn show(ui: &mut Ui, desk: &mut Desk, status: &str) {
    ui.add_space(2.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = theme::PADDING.into();
        for (title, groups) in Order::menus(&desk.preferences.recent) {
            ui.menu_button(title, |ui| {
                for (place, Group(title, orders)) in groups.into_iter().filter(|it| !it.1.is_empty()).enumerate() {
                    match title {
                        Some(title) => _ = ui.menu_button(title, |ui| items(ui, desk, orders)),
                        None => {
                            (place > 0).then(|| ui.separator());
                            items(ui, desk, orders);
                        }
                    }
                }
            });
        }
        ui.add_space(theme::INDENT);
        whereabouts(ui, desk);
        widgets::from_right(ui, |ui| {
            if widgets::icon_button(ui, icons::MAGNIFYING_GLASS, &Order::Palette.label()).clicked() {
                desk.order(Order::Palette);
            }
            ui.add(Label::new(theme::faint(status)).truncate())
        });
    });
}

fn whereabouts(ui: &mut Ui, desk: &mut Desk) {
    if let Some(outer) = desk.project.reached_from()
        && widgets::button(ui, icons::ARROW_LEFT, &format!("Back to {}", files::name(outer))).clicked()
    {
        desk.order(Order::Back);
    }
    let file = desk.project.file();
    let place = if file.is_absolute() {
        file.display().to_string()
    } else {
        "Not saved in a folder yet".to_owned()
    };
    ui.label(theme::strong(files::name(file))).on_hover_text(place);
    if desk.project.is_edited() {
        ui.label(theme::faint("Edited"));
    }
}

fn items(ui: &mut Ui, desk: &mut Desk, orders: Vec<Order>) {
    ui.set_min_width(220.0);
    for order in orders {
        if item(ui, desk, &order, &order.label(), false).clicked() {
            desk.order(order);
        }
    }
}

pub fn is_possible(desk: &Desk, order: &Order) -> bool {
    match order {
        Order::Undo => desk.project.undo_label().is_some(),
        Order::Redo => desk.project.redo_label().is_some(),
        Order::Copy | Order::Delete | Order::Duplicate | Order::Rename => desk.project.can_remove(desk.selection),
        Order::Array => desk.project.can_remove(desk.selection) && desk.project.placed(desk.selection).is_some(),
        Order::AddCharacter | Order::AddLevel => desk.project.kind() == PresetKind::Scene,
        Order::Flip | Order::DropGhost => desk.simulation.ghost().is_some(),
        _ => true,
    }
}

fn is_on(desk: &Desk, order: &Order) -> bool {
    match order {
        Order::TypePaths => desk.preferences.type_paths,
        Order::Snap => desk.preferences.snaps,
        Order::Use(tool) => desk.viewing.tool == *tool,
        Order::Wear(theme) => desk.preferences.theme == *theme,
        Order::Loop => desk.simulation.is_looping(),
        Order::SlowMotion => desk.simulation.pacer.pace.speed != 1.0,
        _ => false,
    }
}

pub fn item(ui: &mut Ui, desk: &Desk, order: &Order, label: &str, is_current: bool) -> Response {
    let step = match order {
        Order::Undo => desk.project.undo_label(),
        Order::Redo => desk.project.redo_label(),
        _ => None,
    };
    let text = step.map_or_else(|| label.to_owned(), |step| format!("{label}: {step}"));
    let keys = order
        .shortcuts()
        .first()
        .map(|keys| ui.ctx().format_shortcut(keys))
        .unwrap_or_default();
    let face = if is_on(desk, order) {
        format!("{text}  ✔")
    } else {
        text.clone()
    };
    let button = Button::new(face)
        .shortcut_text(keys)
        .selected(is_current)
        .frame_when_inactive(is_current);
    widgets::named(ui.add_enabled(is_possible(desk, order), button), &text)
}
