//! Making a ragdoll, and trying it.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_runtime::Command;

use super::link;
use crate::app::{Action, Order};
use crate::panels::Desk;
use crate::project::{Edit, Thing};
use crate::widgets::{Row, counted};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let name = desk.selected(Thing::Character).unwrap_or_default();
    let Some((character, model)) = desk.project.scene().characters.get(name).zip(desk.project.model(name)) else {
        return;
    };
    let limbs = &character.ragdoll.limbs;
    let summary = format!(
        "{}, {:.0} kg",
        counted(limbs.len(), "limb"),
        limbs.values().map(|it| it.mass).sum::<f32>() + 0.0
    );
    let row = Row {
        tooltip: "Replaces its limbs with capsules that are fitted to the model's skin.",
        ..Row::new(&summary, "")
    };
    if row.show(ui, |ui| link(ui, icons::MAGIC_WAND, "Fit limbs to the model")) {
        desk.edit(
            format!("Fit the limbs of {name}"),
            Edit::set(desk.selection.child("limbs"), &character.fit_limbs(model)),
        );
    }
    let limp = !desk.frame().characters().any(|it| it.name == name && it.limp);
    let (glyph, label) = if limp {
        (icons::ARROW_DOWN, "Go limp")
    } else {
        (icons::ARROW_UP, "Get up")
    };
    if !limbs.is_empty() && Row::new("Try it", "").show(ui, |ui| link(ui, glyph, label)) {
        desk.actions.push(Action::Live(Command::SetLimp {
            character: name.to_owned(),
            limp,
        }));
        desk.actions
            .extend((!desk.simulation.is_playing()).then_some(Action::Order(Order::PlayOrPause)));
    }
}
