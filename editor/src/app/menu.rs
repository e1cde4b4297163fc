//! The bar across the top.

use eframe::egui::{Button, Label, MenuBar, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;

use super::{Arrangement, Order};
use crate::panels::Desk;
use crate::{files, theme, widgets};

pub fn show(ui: &mut Ui, desk: &mut Desk, status: &str, type_paths: &mut bool) {
    ui.add_space(2.0);
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = theme::PADDING.into();
        ui.menu_button("File", |ui| {
            items(ui, desk, [Order::New, Order::Open]);
            let samples = feelwright_presets::FILES.iter().filter(|(file, _)| file.starts_with("presets/scenes/"));
            ui.menu_button("Open a sample", |ui| items(ui, desk, samples.map(|(file, _)| Order::OpenSample(file))));
            items(ui, desk, [Order::AddCharacter]);
            ui.separator();
            items(ui, desk, [Order::Save, Order::Export]);
            ui.separator();
            ui.checkbox(type_paths, "Type paths")
                .on_hover_text("Ask for paths as text, in place of the system's dialogs");
            items(ui, desk, [Order::Quit]);
        });
        ui.menu_button("Edit", |ui| {
            items(ui, desk, [Order::Undo, Order::Redo, Order::Copy, Order::Paste, Order::Duplicate, Order::Delete])
        });
        ui.menu_button("Run", |ui| {
            items(ui, desk, [Order::PlayOrPause, Order::Step, Order::StepBack, Order::Restart]);
            ui.separator();
            items(ui, desk, [Order::Drive, Order::TakeOver, Order::MarkIn, Order::MarkOut, Order::Loop]);
            ui.separator();
            items(ui, desk, [Order::Pin, Order::Flip, Order::DropGhost]);
        });
        ui.menu_button("View", |ui| {
            items(ui, desk, [Order::Frame]);
            ui.separator();
            items(ui, desk, Arrangement::ALL.map(Order::Arrange));
        });
        ui.add_space(theme::INDENT);
        whereabouts(ui, desk);
        widgets::from_right(ui, |ui| ui.add(Label::new(theme::faint(status)).truncate()));
    });
}

fn whereabouts(ui: &mut Ui, desk: &mut Desk) {
    if let Some(outer) = desk.project.reached_from()
        && widgets::button(ui, icons::ARROW_LEFT, &format!("Back to {}", files::name(outer))).clicked()
    {
        desk.order(Order::Back);
    }
    let file = desk.project.file();
    let place = if file.is_absolute() { file.display().to_string() } else { "Not saved in a folder yet".to_owned() };
    ui.label(theme::strong(files::name(file))).on_hover_text(place);
    if desk.project.is_edited() {
        ui.label(theme::faint("Edited"));
    }
}

fn items(ui: &mut Ui, desk: &mut Desk, orders: impl IntoIterator<Item = Order>) {
    ui.set_min_width(200.0);
    for order in orders {
        let (project, label) = (desk.project, order.label());
        let of_step = |step: Option<&str>| {
            (step.is_some(), step.map_or_else(|| label.clone(), |step| format!("{label}: {step}")))
        };
        let (enabled, text) = match order {
            Order::Undo => of_step(project.undo_label()),
            Order::Redo => of_step(project.redo_label()),
            Order::Copy | Order::Delete | Order::Duplicate => (project.can_remove(desk.selection), label),
            Order::AddCharacter => (project.kind() == PresetKind::Scene, label),
            Order::Flip | Order::DropGhost => (desk.simulation.ghost().is_some(), label),
            _ => (true, label),
        };
        let keys = order.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys)).unwrap_or_default();
        if widgets::named(ui.add_enabled(enabled, Button::new(&text).shortcut_text(keys)), &text).clicked() {
            desk.order(order);
        }
    }
}
