//! The list of variants, and the name, the note and the values of the active one.

use eframe::egui::{Button, Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Param;
use feelwright_runtime::PresetKind;
use feelwright_runtime::tuning::Variant;

use super::variant_picker::BASE;
use super::variant_values;
use crate::document::{Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, theme, widgets};

pub fn show_list(ui: &mut Ui, context: &mut PanelContext) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut heading = new_row(ui);
    heading.label(theme::strong("Variants"));
    if context.project.kind() != PresetKind::Scene {
        return;
    }
    heading.label(theme::faint("V flips").small());
    widgets::from_right(&mut heading, |ui| {
        if widgets::icon_button(ui, icons::PLUS, "New empty variant").clicked() {
            add_and_use(context, "variant", &Variant::default());
        }
    });

    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        use_button(&mut new_row(ui), context, None, "No overrides");
        for (name, variant) in context.project.scene().variants.iter() {
            widgets::from_right(&mut new_row(ui), |ui| {
                ghost_toggle(ui, context, name);
                let room = ui.available_rect_before_wrap();
                use_button(&mut widgets::strip(ui, room), context, Some(name), &variant.note);
            });
        }
    });
}

pub fn show_active(ui: &mut Ui, context: &mut PanelContext) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let variants = &context.project.scene().variants;
    let active = context.project.active_variant();
    let Some((name, variant)) = active.and_then(|name| Some((name, variants.get(name)?))) else {
        let hint = if context.project.kind() != PresetKind::Scene {
            "Only a scene has variants."
        } else if variants.is_empty() {
            "A variant is a named set of changed values, such as heavy or floaty. Change some values while a take \
             loops and keep the changes, or add an empty variant."
        } else {
            "The base is active. Click a variant to play it and to edit its values."
        };
        return widgets::hint(ui, hint);
    };

    // Ids are scoped by the variant, so that half-typed text stays with it.
    ui.push_id(name, |ui| {
        widgets::from_right(&mut new_row(ui), |ui| title_bar(ui, context, name, variant));
        let hint = "A note: what it is for, and how it felt";
        if let Some(note) = widgets::text_field_with_hint(&mut new_row(ui), "Variant's note", &variant.note, hint) {
            let path = ItemKind::Variant.path(name).child(key!(Variant.note));
            context.edit(format!("Note of {name}"), Edit::set(path, &note));
        }
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| variant_values::show(ui, context, name));
    });
}

/// The variant's buttons, from the right, and its name in the room that they leave.
fn title_bar(ui: &mut Ui, context: &mut PanelContext, name: &str, variant: &Variant) {
    let item = ItemKind::Variant.path(name);
    if widgets::icon_button(ui, icons::TRASH, &format!("Delete {name}")).clicked() {
        context.request(Action::Remove(item.clone()));
    }
    if widgets::icon_button(ui, icons::COPY, &format!("Duplicate {name}")).clicked() {
        add_and_use(context, name, variant);
    }
    variant_values::apply_button(ui, context, name);
    if let Some(new_name) = widgets::text_field(ui, "Variant's name", name) {
        context.edit(format!("Rename {name}"), Edit::Rename(item, new_name));
    }
}

/// Adds a variant and makes it the active one. The selection stays, since its values are what will be edited next.
fn add_and_use(context: &mut PanelContext, name: &str, variant: &Variant) {
    let (change, item) = context
        .project
        .plan_add(&ItemKind::Variant.slot(), name, variant.to_value());
    context.request(Action::Change(change));
    context.request(Action::UseVariant(Some(item.name().to_owned())));
}

/// A row that makes a variant, or with `None` the base, the active one.
fn use_button(ui: &mut Ui, context: &mut PanelContext, variant: Option<&str>, note: &str) {
    let is_active = context.project.active_variant() == variant;
    let title = variant.unwrap_or(BASE);
    let mut text = RichText::new(title);
    if variant.is_some_and(|name| context.project.has_problem(&ItemKind::Variant.path(name))) {
        text = text.color(theme::colors().problem);
    }

    let button = Button::new(text).selected(is_active).frame_when_inactive(is_active);
    let label = variant.map_or("Use the base".to_owned(), |name| format!("Use {name}"));
    if widgets::named(ui.add(button.truncate()), &label).clicked() {
        context.request(Action::UseVariant(variant.map(str::to_owned)));
    }
    ui.add(Label::new(theme::faint(note).small()).truncate());
}

/// Shows or hides a variant's ghost. While it is shown, the button has the ghost's colour.
fn ghost_toggle(ui: &mut Ui, context: &mut PanelContext, name: &str) {
    let ghost = context.project.variant_ghosts().find(|(_, ghosted)| *ghosted == name);
    let color = ghost.map_or(theme::colors().faint, |(color, _)| theme::colors().variant_ghost(color));
    let button = Button::new(theme::icon(icons::GHOST).color(color)).frame_when_inactive(ghost.is_some());

    let verb = if ghost.is_some() { "Hide" } else { "Show" };
    let label = format!("{verb} the ghost of {name}");
    if widgets::named(ui.add(button), &label).on_hover_text(&label).clicked() {
        context.request(Action::ToggleVariantGhost(name.to_owned()));
    }
}

fn new_row(ui: &mut Ui) -> Ui {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    widgets::strip(ui, rect)
}
