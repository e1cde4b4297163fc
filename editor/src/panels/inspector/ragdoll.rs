//! Making a ragdoll, and trying it.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_runtime::Command;

use super::link;
use crate::document::{Edit, ItemKind};
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, UiCommand};
use crate::util::text::counted;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Character).unwrap_or_default();
    let Some((character, model)) = context
        .project
        .scene()
        .characters
        .get(name)
        .zip(context.project.model(name))
    else {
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
        context.edit(
            format!("Fit the limbs of {name}"),
            Edit::set(context.selection.primary().child("limbs"), &character.fit_limbs(model)),
        );
    }
    let limp = !context.frame().characters().any(|it| it.name == name && it.limp);
    let (glyph, label) = if limp {
        (icons::ARROW_DOWN, "Go limp")
    } else {
        (icons::ARROW_UP, "Get up")
    };
    if !limbs.is_empty() && Row::new("Try it", "").show(ui, |ui| link(ui, glyph, label)) {
        context.request(Action::WorldCommand(Command::SetLimp {
            character: name.to_owned(),
            limp,
        }));
        context
            .requests
            .actions
            .extend((!context.simulation.is_playing()).then_some(Action::Command(UiCommand::PlayOrPause)));
    }
}
