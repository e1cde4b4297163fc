//! The buttons that fit a ragdoll to its model, and try it out.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_runtime::Command;

use super::wide_button;
use crate::document::{Edit, ItemKind};
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, UiCommand};
use crate::util::text::counted;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Character).unwrap_or_default();
    let Some(character) = context.project.scene().characters.get(name) else {
        return;
    };
    let Some(model) = context.project.model(name) else {
        return;
    };

    // The sum of no limbs is -0, and adding zero turns that into 0.
    let limbs = &character.ragdoll.limbs;
    let total_mass = limbs.values().map(|limb| limb.mass).sum::<f32>() + 0.0;
    let summary = format!("{}, {total_mass:.0} kg", counted(limbs.len(), "limb"));

    let row = Row {
        tooltip: "Fitting replaces the ragdoll's limbs with capsules that match the model's skin.",
        ..Row::new(&summary, "")
    };
    if row.show(ui, |ui| wide_button(ui, icons::MAGIC_WAND, "Fit limbs to the model")) {
        let limbs_path = ItemKind::Limb.slot_in(context.selection.primary());
        let edit = Edit::set(limbs_path, &character.fit_limbs(model));
        context.edit(format!("Fit the limbs of {name}"), edit);
    }

    if !limbs.is_empty() {
        show_limp_toggle(ui, context, name);
    }
}

/// A button that makes the character in the running world go limp, or get up.
fn show_limp_toggle(ui: &mut Ui, context: &mut PanelContext, name: &str) {
    let is_limp = context
        .frame()
        .characters()
        .any(|character| character.name == name && character.limp);
    let (icon, label) = if is_limp {
        (icons::ARROW_UP, "Get up")
    } else {
        (icons::ARROW_DOWN, "Go limp")
    };

    if Row::new("Try it", "").show(ui, |ui| wide_button(ui, icon, label)) {
        context.request(Action::WorldCommand(Command::SetLimp {
            character: name.to_owned(),
            limp: !is_limp,
        }));

        // A paused world would show nothing of it.
        if !context.simulation.is_playing() {
            context.command(UiCommand::PlayOrPause);
        }
    }
}
