//! The control in a row's value column, for each kind of value.
//!
//! Each `edit_` function changes a value in place, and returns whether it did.

use std::mem::discriminant;
use std::path::Path;

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::{Field, Kind, Record, Value};
use feelwright_runtime::TimedCommand;

use super::{Form, FormField, color, game_value, references};
use crate::document::key;
use crate::io::paths;
use crate::panels::inspector::wide_button;
use crate::ui::widgets::Number;
use crate::ui::{Action, theme, widgets};
use crate::util::text::sentence;

/// The commands that a world writes into its take by itself, and that nobody could fill in by hand.
const RECORDED_ONLY: [&str; 2] = ["Load", "Reload"];

impl Form<'_, '_> {
    pub(super) fn show_control(&mut self, ui: &mut Ui, field: &FormField, kind: &Kind, value: &mut Value) {
        let name = field.accessible_name.as_str();
        let own_range = game_value::scale_of(self.context.project, field).map(|scale| scale.range);
        let number = Number {
            label: name,
            range: own_range.clone().unwrap_or_else(|| field.declaration.range.clone()),
            slider: own_range.or_else(|| field.declaration.slider.clone()),
            width: ui.available_width(),
        };

        let has_changed = match (kind, &mut *value) {
            (_, Value::Bool(is_on)) => edit_bool(ui, name, is_on),
            (_, Value::Integer(integer)) => number.whole(ui, integer),
            (_, Value::Number(real)) => number.real(ui, real),
            (Kind::Color, Value::Vector(channels)) => color(ui, name, channels),
            (Kind::Span, Value::Vector(ends)) => edit_span(ui, &number, ends),
            (_, Value::Vector(components)) => show_components(ui, &number, &["x", "y", "z", "w"], components).is_some(),
            (_, Value::Text(text)) => self.edit_text(ui, field, text),
            (_, Value::File(file)) => {
                // The shell makes the edit, once a file has been chosen.
                self.show_file_button(ui, field, file);
                false
            }
            (Kind::Optional(inner_kind), Value::Optional(inner)) => self.edit_optional(ui, field, inner_kind, inner),
            (Kind::Choice(get_variants), _) => edit_variant(ui, field, get_variants(), value),
            // A record has no control of its own, only the rows of its fields.
            _ => false,
        };
        if has_changed {
            self.mark_changed(field);
        }
    }

    /// Text that names something is picked from a drop-down list. Other text is typed.
    fn edit_text(&self, ui: &mut Ui, field: &FormField, text: &mut String) -> bool {
        let options = match &self.command_character {
            Some(character) => references::live_options(self.context, field.declaration, character),
            None => field.declaration.names.map(|collection| {
                references::options(self.context.project, &field.path, collection).unwrap_or_default()
            }),
        };
        let new_text = if let Some(options) = options {
            widgets::choice(ui, &field.accessible_name, text, options.into_iter()).map(str::to_owned)
        } else {
            widgets::text_field(ui, &field.accessible_name, text)
        };

        let Some(new_text) = new_text else {
            return false;
        };
        *text = new_text;
        true
    }

    fn show_file_button(&mut self, ui: &mut Ui, field: &FormField, file: &Path) {
        // Only a mesh among a compound's parts has a file inside a list, and no choice of file would make that valid.
        if field.is_in_list {
            ui.label(theme::faint("A part cannot be a mesh"));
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
    fn edit_optional(&mut self, ui: &mut Ui, field: &FormField, kind: &Kind, inner: &mut Option<Box<Value>>) -> bool {
        let label = format!("Use {}", field.accessible_name.to_lowercase());
        let toggled = widgets::check(ui, &label, inner.is_some());
        if let Some(value) = inner {
            self.show_control(ui, field, kind, value);
        }

        if toggled {
            *inner = match inner {
                Some(_) => None,
                None => Some(Box::new(initial_value(field.declaration, kind))),
            };
        }
        toggled
    }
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

fn edit_bool(ui: &mut Ui, name: &str, is_on: &mut bool) -> bool {
    let toggled = widgets::check(ui, name, *is_on);
    if toggled {
        *is_on = !*is_on;
    }
    toggled
}

/// Divides a number field's width between the components of a vector. Returns the index of the one that changed.
fn show_components(ui: &mut Ui, vector: &Number, names: &[&str], components: &mut [f32]) -> Option<usize> {
    let width = (vector.width + theme::GAP) / components.len() as f32 - theme::GAP;

    let mut changed_index = None;
    for (index, (component, name)) in components.iter_mut().zip(names).enumerate() {
        let number = Number {
            label: &format!("{} {name}", vector.label),
            range: vector.range.clone(),
            slider: None,
            width,
        };
        if number.real(ui, component) {
            changed_index = Some(index);
        }
    }
    changed_index
}

fn edit_span(ui: &mut Ui, number: &Number, ends: &mut [f32]) -> bool {
    let Some(moved_end) = show_components(ui, number, &["from", "to"], ends) else {
        return false;
    };

    // An end that passes the other pushes it along.
    if !ends.is_sorted() {
        ends.fill(ends[moved_end]);
    }
    true
}

/// A drop-down list of an enum's variants.
fn edit_variant(ui: &mut Ui, form_field: &FormField, variants: &'static [Record], value: &mut Value) -> bool {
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
    let Some(picked_label) = widgets::choice(ui, name, &sentence(old_name), labels.iter().map(String::as_str)) else {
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
