//! The control in a row's value column, for each kind of value.
//!
//! Each `edit_` function changes a value in place, and returns whether it did or which part. `others` are the values
//! that the other selected items have in its place.

use std::mem::discriminant;
use std::path::Path;

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::{Field, Kind, Record, Value};
use feelwright_runtime::TimedCommand;

use super::color_field::color_of_items;
use super::{Changed, Form, FormField, fill_names, game_value, multiple, references};
use crate::document::key;
use crate::io::paths;
use crate::panels::inspector::wide_button;
use crate::ui::widgets::{MIXED, Number};
use crate::ui::{Action, theme, widgets};
use crate::util::text::sentence;

/// The commands that a world writes into its take by itself, and that nobody could fill in by hand.
const RECORDED_ONLY: [&str; 2] = ["Load", "Reload"];

impl Form<'_, '_> {
    pub(super) fn show_control(
        &mut self,
        ui: &mut Ui,
        field: &FormField,
        kind: &Kind,
        value: &mut Value,
        others: &[&Value],
    ) {
        let name = field.accessible_name.as_str();
        let own_scale = game_value::scale_of(self.context.project, field);
        let unit = own_scale.as_ref().map_or(field.declaration.unit, |scale| scale.unit);
        let own_range = own_scale.map(|scale| scale.range);
        let number = Number {
            label: name,
            range: own_range.clone().unwrap_or_else(|| field.declaration.range.clone()),
            slider: own_range.or_else(|| field.declaration.slider.clone()),
            width: ui.available_width(),
        };

        let is_mixed = multiple::is_mixed(value, others);
        let whole = |has_changed: bool| has_changed.then_some(Changed::Whole);
        let changed = match (kind, &mut *value) {
            (_, Value::Bool(is_on)) => whole(edit_bool(ui, name, is_on, is_mixed)),
            (_, Value::Integer(integer)) => whole(number.in_unit(unit).mixed(is_mixed).whole(ui, integer)),
            (_, Value::Number(real)) => whole(number.in_unit(unit).mixed(is_mixed).real(ui, real)),
            (Kind::Color, Value::Vector(channels)) => whole(color_of_items(ui, name, channels, is_mixed)),
            (Kind::Span, Value::Vector(ends)) => edit_span(ui, &number, unit, ends, others).map(Changed::End),
            (_, Value::Vector(components)) => {
                show_components(ui, &number, unit, &["x", "y", "z", "w"], components, others).map(Changed::Component)
            }
            (_, Value::Text(text)) => whole(self.edit_text(ui, field, text, is_mixed)),
            (_, Value::File(file)) => {
                // The shell makes the edit, once a file has been chosen.
                self.show_file_button(ui, field, file, is_mixed);
                None
            }
            (Kind::Optional(inner_kind), Value::Optional(inner)) => self
                .edit_optional(ui, field, inner_kind, inner, others, is_mixed)
                .then_some(Changed::Variant),
            (Kind::Choice(get_variants), _) => {
                let has_changed = edit_variant(ui, field, get_variants(), value, is_mixed);

                // A command's names are those of the running world.
                if has_changed && self.command_character.is_none() {
                    fill_names(self.context.project, &field.path, kind, value);
                }
                has_changed.then_some(Changed::Variant)
            }
            // A record has no control of its own, only the rows of its fields.
            _ => None,
        };
        if let Some(changed) = changed {
            self.mark_changed(field, changed);
        }
    }

    /// Text that names something is picked from a drop-down list. Other text is typed.
    fn edit_text(&self, ui: &mut Ui, field: &FormField, text: &mut String, is_mixed: bool) -> bool {
        let options = match &self.command_character {
            Some(character) => references::live_options(self.context, field.declaration, &field.holder, character),
            None => references::options(self.context.project, &field.path, field.declaration, &field.holder),
        };
        let name = &field.accessible_name;
        let new_text = match options {
            Some(options) if options.is_empty() => {
                let shown = if text.is_empty() {
                    "Nothing to choose from"
                } else {
                    text.as_str()
                };
                ui.add_enabled_ui(false, |ui| widgets::choice(ui, name, shown, std::iter::empty()));
                None
            }
            Some(options) => {
                let shown = if is_mixed { MIXED } else { text.as_str() };
                widgets::choice(ui, name, shown, options.into_iter()).map(str::to_owned)
            }
            None if is_mixed => widgets::text_field_with_hint(ui, name, "", MIXED),
            None => widgets::text_field(ui, name, text),
        };

        let Some(new_text) = new_text else {
            return false;
        };
        *text = new_text;
        true
    }

    fn show_file_button(&mut self, ui: &mut Ui, field: &FormField, file: &Path, is_mixed: bool) {
        // Only a mesh among a compound's parts has a file inside a list, and no choice of file would make that valid.
        if field.is_in_list {
            ui.label(theme::faint("A part cannot be a mesh"));
            return;
        }

        // A file is chosen for one item at a time.
        if is_mixed {
            ui.label(MIXED).on_hover_text("Select one item to choose its file.");
            return;
        }

        let label = if file.as_os_str().is_empty() {
            "Choose…".to_owned()
        } else {
            paths::file_name(file)
        };
        if wide_button(ui, icons::FOLDER_OPEN, &label) {
            self.context.request(Action::ChooseFile(field.path.clone()));
        }
    }

    /// A check box, followed by the inner value's control while it is ticked. That control marks its own changes.
    fn edit_optional(
        &mut self,
        ui: &mut Ui,
        field: &FormField,
        kind: &Kind,
        inner: &mut Option<Box<Value>>,
        others: &[&Value],
        is_mixed: bool,
    ) -> bool {
        let label = format!("Use {}", field.accessible_name.to_lowercase());
        let switched = multiple::check(ui, &label, inner.is_some(), is_mixed);
        if let Some(value) = inner.as_mut().filter(|_| !is_mixed) {
            let other_contents: Vec<_> = others.iter().filter_map(|other| content_of(other)).collect();
            self.show_control(ui, field, kind, value, &other_contents);
        }

        match switched {
            Some(true) => _ = inner.get_or_insert_with(|| Box::new(initial_value(field.declaration, kind))),
            Some(false) => *inner = None,
            None => {}
        }
        switched.is_some()
    }
}

fn content_of(optional: &Value) -> Option<&Value> {
    let Value::Optional(content) = optional else {
        return None;
    };
    content.as_deref()
}

/// What an optional value starts as when it is switched on.
fn initial_value(declaration: &Field, kind: &Kind) -> Value {
    if matches!(kind, Kind::Number) {
        // The middle of the slider, rounded up to a whole number.
        match &declaration.slider {
            Some(slider) => Value::Number(slider.start().midpoint(*slider.end()).ceil()),
            None => Value::Number(1.0),
        }
    } else if matches!(kind, Kind::Span) {
        // The same distance either side of zero, as far as the legal range allows.
        let extent: f32 = if declaration.unit == "°" { 45.0 } else { 1.0 };
        Value::Vector(vec![declaration.range.start().max(-extent), extent])
    } else {
        kind.blank()
    }
}

fn edit_bool(ui: &mut Ui, name: &str, is_on: &mut bool, is_mixed: bool) -> bool {
    let switched = multiple::check(ui, name, *is_on, is_mixed);
    *is_on = switched.unwrap_or(*is_on);
    switched.is_some()
}

/// Divides a number field's width between the components of a vector. Returns the index of the one that changed.
fn show_components(
    ui: &mut Ui,
    vector: &Number,
    unit: &str,
    names: &[&str],
    components: &mut [f32],
    others: &[&Value],
) -> Option<usize> {
    let width = (vector.width + theme::GAP) / components.len() as f32 - theme::GAP;

    let mut changed_index = None;
    for (index, (component, name)) in components.iter_mut().zip(names).enumerate() {
        let number = Number {
            label: &format!("{} {name}", vector.label),
            range: vector.range.clone(),
            slider: None,
            width,
        };
        let differs = |other: &&Value| matches!(other, Value::Vector(other) if other.get(index) != Some(&*component));
        let is_mixed = others.iter().any(differs);
        if number.in_unit(unit).mixed(is_mixed).real(ui, component) {
            changed_index = Some(index);
        }
    }
    changed_index
}

fn edit_span(ui: &mut Ui, number: &Number, unit: &str, ends: &mut [f32], others: &[&Value]) -> Option<usize> {
    let moved_end = show_components(ui, number, unit, &["from", "to"], ends, others)?;

    // An end that passes the other pushes it along.
    if !ends.is_sorted() {
        ends.fill(ends[moved_end]);
    }
    Some(moved_end)
}

/// A drop-down list of an enum's variants.
fn edit_variant(
    ui: &mut Ui,
    form_field: &FormField,
    variants: &'static [Record],
    value: &mut Value,
    is_mixed: bool,
) -> bool {
    let Value::Variant(old_name, _) = *value else {
        return false;
    };

    // No file can be chosen inside a list, so a variant that needs one is not offered there.
    let needs_file = |variant: &Record| variant.fields.iter().any(|field| matches!(field.kind, Kind::File));
    let is_command = form_field.declaration.name == key!(TimedCommand.command);
    let is_recorded_only = |variant: &Record| is_command && RECORDED_ONLY.contains(&variant.name);
    let offered = variants
        .iter()
        .filter(|variant| !variant.is_catch_all() && !is_recorded_only(variant))
        .filter(|variant| !(form_field.is_in_list && needs_file(variant)));
    let labels: Vec<_> = offered.map(|variant| sentence(variant.name)).collect();
    let name = &form_field.accessible_name;
    let shown = if is_mixed { MIXED.to_owned() } else { sentence(old_name) };
    let Some(picked_label) = widgets::choice(ui, name, &shown, labels.iter().map(String::as_str)) else {
        return false;
    };
    let Some(new_variant) = variants.iter().find(|variant| sentence(variant.name) == picked_label) else {
        return false;
    };

    // A field that the two variants share keeps its value. The others start at their defaults.
    let old_variant = variants.iter().find(|variant| variant.name == old_name);
    let mut fields = Vec::new();
    for field in &new_variant.fields {
        let old_field = old_variant.and_then(|variant| variant.field(field.name));
        let is_shared = old_field.is_some_and(|old_field| is_compatible(old_field, field));
        let field_value = match value.child(field.name) {
            Some(old_value) if is_shared => old_value,
            Some(_) | None => &field.default,
        };
        fields.push((field.name, field_value.clone()));
    }

    *value = Value::Variant(new_variant.name, fields);
    true
}

/// Whether a value of one field can be carried over to another. Two choices may be of different enums, so never are.
fn is_compatible(old: &Field, new: &Field) -> bool {
    let is_same_kind = discriminant(&old.kind) == discriminant(&new.kind);
    is_same_kind && old.unit == new.unit && !matches!(old.kind, Kind::Choice(_))
}
