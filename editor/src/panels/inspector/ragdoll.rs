//! The controls that fit a ragdoll to its model, weigh it, mirror its limbs and try it out.

use eframe::egui::{Label, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Named};
use feelwright_runtime::{Command, Limb};

use super::wide_button;
use crate::document::{ItemKind, key};
use crate::ui::widgets::{Number, Row};
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};
use crate::util::round_to_digits;
use crate::util::text::counted;

/// The significant digits of the total mass that are shown. They hide the rounding of each limb's mass.
const TOTAL_MASS_DIGITS: usize = 4;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Character).unwrap_or_default();
    let Some(character) = context.project.scene().characters.get(name) else {
        return;
    };
    if context.project.model(name).is_none() {
        return;
    }

    let limbs = &character.ragdoll.limbs;
    let summary = counted(limbs.len(), "limb");
    let row = Row {
        tooltip: "Fitting replaces the ragdoll's limbs with capsules that match the model's skin.",
        ..Row::new(&summary, "")
    };
    if row.show(ui, |ui| wide_button(ui, icons::MAGIC_WAND, "Fit limbs to the model"))
        && let Some(change) = context.project.plan_fit_limbs(name)
    {
        context.request(Action::Change(change));
    }

    if !limbs.is_empty() {
        show_limp_toggle(ui, context, name);
        show_mirror_switch(ui, context, "Between left and right");
        show_total_mass(ui, context, name, limbs);
    }
}

/// The mirror switch for the selected limb, if it has an opposite.
pub fn show_opposite_limb(ui: &mut Ui, context: &mut PanelContext) {
    if let Some(opposite) = context.project.opposite_limb(context.selection.primary()) {
        show_mirror_switch(ui, context, &format!("To {}", opposite.name()));
    }
}

fn show_mirror_switch(ui: &mut Ui, context: &mut PanelContext, note: &str) {
    let row = Row {
        tooltip: "An edit to a left limb is also made to the right one, as its mirror image, and the other way round.",
        ..Row::new("Mirror edits", "")
    };
    let is_toggled = row.show(ui, |ui| {
        let is_toggled = widgets::check(ui, "Mirror edits", context.preferences.mirrors_limbs);
        ui.add(Label::new(theme::faint(note)).truncate());
        is_toggled
    });
    if is_toggled {
        context.command(UiCommand::MirrorLimbs);
    }
}

/// A field for the sum of the limbs' masses, which scales them all.
fn show_total_mass(ui: &mut Ui, context: &mut PanelContext, name: &str, limbs: &Named<Limb>) {
    let Some(legal) = Limb::record().field(key!(Limb.mass)).map(|mass| &mass.range) else {
        return;
    };
    let masses = || limbs.values().map(|limb| limb.mass);
    let total: f32 = masses().sum();
    let lightest = masses().fold(f32::MAX, f32::min);
    let heaviest = masses().fold(0.0, f32::max);

    // A mass that is not positive is a problem of its own, and no factor would mend it.
    if lightest <= 0.0 {
        return;
    }

    // The total can go as far as keeps every limb's mass legal.
    let range = total * legal.start() / lightest..=total * legal.end() / heaviest;
    let row = Row {
        tooltip: "The mass of all the limbs together. Changing it scales every limb, and keeps their proportions.",
        ..Row::new("Total mass", "kg")
    };
    let mut wanted = round_to_digits(total, TOTAL_MASS_DIGITS);
    let has_changed = row.show(ui, |ui| {
        let field = Number {
            label: "Total mass",
            range,
            slider: None,
            width: ui.available_width(),
        };
        field.real(ui, &mut wanted)
    });
    if has_changed && let Some(change) = context.project.plan_scale_mass(name, wanted / total) {
        context.request(Action::Change(change));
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
